//! The loops around a kernel, ahead of which its operands are converted once.

use terrace_api::prelude::*;
use terrace_sparse_tensor::{Level, LevelFormat, SparseFormat, infer_inverse};

use super::kernel::{Kernel, loops_of};

/// The loops that run an op a known number of times, from the inside out.
#[derive(Clone, Default)]
pub struct Repeats(Vec<(Op, u64)>);

impl Repeats {
    pub fn of(ir: &Ir, op: Op) -> Self {
        let parents = std::iter::successors(op.parent_op(ir), |op| op.parent_op(ir));
        let count = |op: Op| op.interface::<dyn LoopLike>(ir)?.static_trip_count(ir);
        Self(parents.map_while(|op| Some((op, count(op).filter(|&count| count > 0)?))).collect())
    }

    /// The outermost of the loops in which `value` stays the same, and how often that runs the op.
    pub fn with_same(&self, ir: &Ir, value: Value) -> Option<(Op, u64)> {
        let is_outside =
            |op: Op| op.interface::<dyn LoopLike>(ir).is_some_and(|op| op.is_defined_outside(ir, value));
        let loops = self.0.iter().copied().take_while(|&(op, _)| is_outside(op));
        loops.reduce(|(_, inner), (op, count)| (op, inner.saturating_mul(count)))
    }
}

/// The format in which the operand at `index` gives each element of the result its terms together, if its own does not.
pub fn gathering_format(ir: &Ir, kernel: &Kernel, index: usize) -> Option<SparseFormat> {
    let (operand, reductions) = (&kernel.operands[index], kernel.reduction_loops());
    let (format, loops) = (operand.format.as_ref()?, operand.distinct_loops()?);
    let is_reduction = |level: usize| reductions >> loops[level] & 1 == 1;
    let scatters = is_reduction(0) && loops_of(&operand.subscripts) & !reductions != 0;
    if !scatters || !format.dim_to_level.is_permutation() || !format.levels.last()?.format.has_coordinates() {
        return None;
    }
    let mut order: Vec<usize> = (0..loops.len()).collect();
    order.sort_by_key(|&level| is_reduction(level));
    let dim_to_level = format.dim_to_level.sub_map(order);

    // The coordinates of a dense level have never had to fit the width.
    let fits = |(level, &position): (&Level, &usize)| {
        let bits = |size: i64| i64::BITS - (size - 1).max(0).leading_zeros();
        level.format.has_coordinates()
            || ir
                .constant_i64(kernel.sizes[position])
                .is_some_and(|size| bits(size) <= format.coordinate_width)
    };
    Some(SparseFormat {
        dim_to_level,
        level_to_dim: infer_inverse(dim_to_level),
        position_width: format.position_width,
        coordinate_width: if format.levels.iter().zip(&loops).all(fits) {
            format.coordinate_width
        } else {
            0
        },
        ..SparseFormat::new(vec![Level::new(LevelFormat::Compressed); loops.len()])
    })
}
