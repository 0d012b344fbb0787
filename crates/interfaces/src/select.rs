use terrace_ir::{Ir, OpInterface, Value};

use crate::AnyOp;

/// An op whose result is one of two operands, as a third decides.
pub trait SelectLike: AnyOp {
    /// The condition, the value if it holds, and the value if not. By default, the operands in order.
    fn select_operands(&self, ir: &Ir) -> [Value; 3] {
        [0, 1, 2].map(|index| self.as_op().operand(ir, index))
    }
}

impl OpInterface for dyn SelectLike {}
