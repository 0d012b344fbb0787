use std::ops::Range;

use terrace_ir::{Field, Ir, Op, OpInterface, Use, Value, Values};
use terrace_source::{Result, ensure};

use crate::AnyOp;
use crate::any_op::check;

/// An op that writes into some of its operands, its *inits*. Each tensor init is tied to one result.
pub trait DestinationStyle: AnyOp {
    /// The group of operands that holds the inits.
    fn dps_inits_field(&self) -> Field;

    /// Whether any tensor operand may be given a more static type, with only its tied result following.
    fn absorbs_operand_casts(&self) -> bool {
        true
    }

    /// Where the inits lie among all the operands.
    fn dps_init_range(&self, ir: &Ir) -> Range<usize> {
        self.as_op().range_of(ir, self.dps_inits_field())
    }

    /// The inits.
    fn dps_inits(&self, ir: &Ir) -> Values {
        self.as_op().operands_in(ir, self.dps_init_range(ir)).collect()
    }

    /// The other operands.
    fn dps_inputs(&self, ir: &Ir) -> Values {
        let mut operands = self.as_op().operands(ir);
        operands.drain(self.dps_init_range(ir));
        operands
    }

    /// The result that is tied to the operand at `index`, if that is a tensor init.
    fn tied_result(&self, ir: &Ir, index: usize) -> Option<Value> {
        let op = self.as_op();
        let position = tensor_inits(ir, op, self.dps_init_range(ir)).position(|init| init == index)?;
        op.iter_results(ir).nth(position)
    }

    /// The init that is tied to the result at `index`.
    fn tied_init(&self, ir: &Ir, index: usize) -> Option<Use> {
        let op = self.as_op();
        tensor_inits(ir, op, self.dps_init_range(ir)).nth(index).map(|index| Use { op, index })
    }

    /// Whether some operand is a tensor and none is a memref.
    fn has_pure_tensor_semantics(&self, ir: &Ir) -> bool {
        let mut types = self.as_op().iter_operands(ir).map(|operand| operand.ty(ir));
        types.clone().any(|ty| ty.is_tensor()) && !types.any(|ty| ty.is_memref())
    }

    /// Whether some operand is a memref and none is a tensor.
    fn has_pure_buffer_semantics(&self, ir: &Ir) -> bool {
        let mut types = self.as_op().iter_operands(ir).map(|operand| operand.ty(ir));
        types.clone().any(|ty| ty.is_memref()) && !types.any(|ty| ty.is_tensor())
    }
}

fn tensor_inits(ir: &Ir, op: Op, inits: Range<usize>) -> impl Iterator<Item = usize> + Clone {
    inits.filter(move |&index| op.operand(ir, index).ty(ir).is_tensor())
}

impl OpInterface for dyn DestinationStyle {
    fn verify_regions(op: Op, ir: &Ir) -> Result {
        check::<Self>(op, ir, |this| {
            let inits = this.dps_init_range(ir);
            for (index, init) in inits.clone().zip(op.operands_in(ir, inits.clone())) {
                let ty = init.ty(ir);
                ensure!(
                    ty.is_tensor() || ty.is_memref(),
                    "operand {index} is written to, so it must be a tensor or a memref, but is {ty}"
                );
            }
            let tensors = tensor_inits(ir, op, inits);
            let (found, wanted) = (op.result_count(ir), tensors.clone().count());
            ensure!(found == wanted, "writes to {wanted} tensors, but has {found} results");
            for (position, index) in tensors.enumerate() {
                let (found, wanted) = (op.result(ir, position).ty(ir), op.operand(ir, index).ty(ir));
                ensure!(found == wanted, "result {position} is {found}, but its destination is {wanted}");
            }
            Ok(())
        })
    }
}
