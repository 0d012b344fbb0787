//! Calls, and what they call.

use terrace_ir::{Attr, Field, Ir, Op, OpInterface, Region, Type, ValueOrAttr, Values};

use crate::{AnyOp, FunctionLike};

/// An op that passes control to a [`Callable`] and gets its results back.
pub trait Call: AnyOp {
    /// What is called: a symbol reference, or a value.
    fn call_target(&self, ir: &Ir) -> ValueOrAttr;

    /// The group of operands that holds the arguments.
    fn call_arguments_field(&self) -> Field;

    /// The arguments.
    fn call_arguments(&self, ir: &Ir) -> Values {
        self.as_op().values_of(ir, self.call_arguments_field())
    }

    /// The op that the symbol names, or that defines the called value.
    fn resolve_target(&self, ir: &Ir) -> Option<Op> {
        match self.call_target(ir) {
            ValueOrAttr::Attr(symbol) => self.as_op().resolve_symbol(ir, symbol),
            ValueOrAttr::Value(value) => value.defining_op(ir),
        }
    }
}

impl OpInterface for dyn Call {}

/// An op whose region can be called.
///
/// The provided methods suit an op with one region and a builtin function type in `function_type`.
pub trait Callable: AnyOp {
    /// The region that runs, unless this only declares something that is defined elsewhere.
    fn callable_region(&self, ir: &Ir) -> Option<Region> {
        self.as_op().get_region(ir, 0).filter(|region| !region.is_empty(ir))
    }

    /// The types of the arguments and of the results.
    fn callable_types(&self, ir: &Ir) -> (&'static [Type], &'static [Type]) {
        let ty = self.as_op().attr(ir, "function_type").and_then(Attr::as_type);
        ty.and_then(Type::as_function).unwrap_or_default()
    }
}

impl OpInterface for dyn Callable {}

/// `op` as a [`Callable`], whether it lists that or [`FunctionLike`].
pub fn as_callable(ir: &Ir, op: Op) -> Option<Box<dyn Callable>> {
    op.interface::<dyn Callable>(ir).or_else(|| Some(op.interface::<dyn FunctionLike>(ir)?))
}
