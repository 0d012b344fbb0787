//! The sizes of shaped values, as values.

use terrace_ir::{Builder, Ir, OpInterface, Value, ValueOrAttr};

use crate::{AnyOp, MixedValues};

/// An op that gives the size of one dimension of a shaped value.
pub trait ShapedDim: AnyOp {
    /// The value that is measured. By default, the first operand.
    fn shaped_value(&self, ir: &Ir) -> Value {
        self.as_op().operand(ir, 0)
    }

    /// Which dimension is. By default, the second operand.
    fn measured_dimension(&self, ir: &Ir) -> ValueOrAttr {
        self.as_op().operand(ir, 1).into()
    }
}

impl OpInterface for dyn ShapedDim {}

/// An op that can compute the shapes of its ranked results from its operands.
pub trait ReifyShapes: AnyOp {
    /// The sizes of each result, built at the insertion point. A static size is a constant.
    fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>>;

    /// One size of one result.
    fn reify_dimension(&self, b: &mut Builder<'_>, result: usize, dimension: usize) -> Option<ValueOrAttr> {
        self.reify_shapes(b)?.get(result)?.get(dimension).copied()
    }
}

impl OpInterface for dyn ReifyShapes {}
