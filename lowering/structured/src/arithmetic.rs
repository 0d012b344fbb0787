//! Shorthand for building arith ops.

use terrace_api::prelude::*;
use terrace_arith::{CmpIOp, CmpIPredicate, ConstantOp, IntegerOverflowFlags, SelectOp, WrappingOp};

/// Each method creates one op, unfolded, and gives its result.
pub(crate) trait Arithmetic {
    fn index(&mut self, value: i64) -> Value;

    /// An op whose operands and result have one type.
    fn binary(&mut self, def: &'static OpDef, lhs: Value, rhs: Value) -> Value;

    /// A sum or product that promises not to wrap around in the ways that `flags` name.
    fn exact(&mut self, def: &'static OpDef, lhs: Value, rhs: Value, flags: IntegerOverflowFlags) -> Value;

    fn compare(&mut self, predicate: CmpIPredicate, lhs: Value, rhs: Value) -> Value;

    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value;
}

impl Arithmetic for Builder<'_> {
    fn index(&mut self, value: i64) -> Value {
        ConstantOp::index(self, value)
    }

    fn binary(&mut self, def: &'static OpDef, lhs: Value, rhs: Value) -> Value {
        let mut spec = OpSpec::new(def);
        spec.operands.extend([lhs, rhs]);
        spec.result_types.push(lhs.ty(self));
        self.create(&spec).result(self, 0)
    }

    fn exact(&mut self, def: &'static OpDef, lhs: Value, rhs: Value, flags: IntegerOverflowFlags) -> Value {
        let op = WrappingOp::build(def, self, lhs, rhs);
        op.set_overflow_flags(self, flags);
        op.result(self)
    }

    fn compare(&mut self, predicate: CmpIPredicate, lhs: Value, rhs: Value) -> Value {
        CmpIOp::build(self, lhs, rhs, predicate).result(self)
    }

    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        SelectOp::build(self, condition, if_true, if_false).result(self)
    }
}
