use terrace_ir::{DYNAMIC, Ir, Op, OpInterface};
use terrace_source::{Result, bail};

use crate::any_op::check;
use crate::{AnyOp, Constants, MixedList, MixedValues};

/// An op that picks a slice by an offset, a size and a stride in each dimension.
pub trait OffsetSizeStride: AnyOp {
    /// Where the op stores its offsets, its sizes and its strides.
    fn slice_lists(&self) -> [MixedList; 3];

    /// How many offsets, sizes and strides the op's types call for.
    fn slice_lengths(&self, ir: &Ir) -> [usize; 3];

    /// The offsets.
    fn mixed_offsets(&self, ir: &Ir) -> MixedValues {
        self.slice_lists()[0].get(ir, self.as_op())
    }

    /// The sizes.
    fn mixed_sizes(&self, ir: &Ir) -> MixedValues {
        self.slice_lists()[1].get(ir, self.as_op())
    }

    /// The strides.
    fn mixed_strides(&self, ir: &Ir) -> MixedValues {
        self.slice_lists()[2].get(ir, self.as_op())
    }

    /// Whether every offset is known to be 0.
    fn has_zero_offsets(&self, ir: &Ir) -> bool {
        self.mixed_offsets(ir).into_iter().all(|offset| ir.is_zero(offset))
    }

    /// Whether every stride is known to be 1.
    fn has_unit_strides(&self, ir: &Ir) -> bool {
        self.mixed_strides(ir).into_iter().all(|stride| ir.is_one(stride))
    }
}

impl OpInterface for dyn OffsetSizeStride {
    fn verify(op: Op, ir: &Ir) -> Result {
        check::<Self>(op, ir, |slice| {
            let lists = slice.slice_lists();
            for (list, length) in lists.into_iter().zip(slice.slice_lengths(ir)) {
                list.verify(ir, op, length)?;
            }
            for (list, what) in lists.into_iter().zip(["an offset", "a size"]) {
                if let Some(number) = list.numbers(ir, op).iter().find(|&&n| n < 0 && n != DYNAMIC) {
                    bail!("{what} cannot be negative, but one is {number}");
                }
            }
            Ok(())
        })
    }
}
