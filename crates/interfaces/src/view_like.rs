use terrace_ir::{Ir, OpInterface, Value};

use crate::AnyOp;

/// An op whose result is another view of the memory of an operand.
pub trait ViewLike: AnyOp {
    /// The buffer that is viewed. By default, the first operand.
    fn view_source(&self, ir: &Ir) -> Value {
        self.as_op().operand(ir, 0)
    }

    /// The view. By default, the first result.
    fn view_result(&self, ir: &Ir) -> Value {
        self.as_op().result(ir, 0)
    }
}

impl OpInterface for dyn ViewLike {}

/// The buffer at the root of a chain of views, which is `value` if that is no view.
pub fn viewed_buffer(ir: &Ir, value: Value) -> Value {
    let source = |&value: &Value| {
        let view = value.defining_op(ir)?.interface::<dyn ViewLike>(ir)?;
        (view.view_result(ir) == value).then(|| view.view_source(ir))
    };
    // Views can form a cycle in a graph region or in unreachable code.
    let longest = ir.value_capacity(value.arena());
    std::iter::successors(Some(value), source).take(longest).last().unwrap_or(value)
}
