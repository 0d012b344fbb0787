//! Assertions for what the verifier cannot tell. They go into the program as it was written, so that each names
//! the user's own op, and no optimisation can hide a fault.

mod accesses;
mod lanes;
mod lifetimes;
mod shapes;

use std::fmt::Display;
use std::ops::{Deref, DerefMut};

pub use lifetimes::guard_lifetimes;
use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{self, Eq, Ult};
use terrace_arith::{AddIOp, AndIOp, CmpIOp, ConstantOp, MulIOp, OrIOp, SubIOp};
use terrace_cf::AssertOp;
use terrace_linalg::looped_shape;
use terrace_memref::{Container, MemRefs};
use terrace_rewrite::{for_each_body, ops_in_body};
use terrace_tensor::Tensors;

/// Guards each structured op and each reshape whose sizes are not all known.
pub fn guard_shapes(ir: &mut Ir, module: Op) {
    guard_each(ir, module, shapes::check);
}

/// Guards each op that reads, writes or views an array at a place that it is given, and each integer division.
pub fn guard_accesses(ir: &mut Ir, module: Op) {
    guard_each(ir, module, |guard| _ = accesses::check(guard).or_else(|| lanes::check(guard)));
}

fn guard_each(ir: &mut Ir, module: Op, check: impl Fn(&mut Guard<'_>) + Sync) {
    for_each_body(ir, module, |ir, root| {
        for op in ops_in_body(ir, root) {
            // Nothing may be added to the region of these.
            let holder = op.parent_op(ir).filter(|parent| {
                parent.is::<terrace_vector::MaskOp>(ir) || parent.implements::<dyn InParallel>(ir)
            });
            let mut builder = Builder::before(ir, holder.unwrap_or(op));
            builder.location = op.location(&builder);
            check(&mut Guard { builder, op });
        }
    });
}

/// A builder in front of `op`. What it computes is folded, so a check that holds by the types leaves no assertion.
struct Guard<'a> {
    builder: Builder<'a>,
    op: Op,
}

impl<'a> Deref for Guard<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl<'a> DerefMut for Guard<'a> {
    fn deref_mut(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }
}

impl Guard<'_> {
    fn require(&mut self, holds: Value, complaint: impl Display) {
        if self.constant(holds) != Some(Attr::TRUE) {
            let message = format!("{}: {complaint}", self.op.name(self));
            AssertOp::build(self, holds, &message);
        }
    }

    fn require_equal(&mut self, left: Value, right: Value, complaint: impl Display) {
        let holds = self.compare(left, Eq, right);
        self.require(holds, complaint);
    }

    /// Whether `index` is a valid subscript of `array` in `dimension`.
    fn is_within(&mut self, index: Value, array: Value, dimension: usize) -> Value {
        let size = self.size(array, dimension);
        self.compare(index, Ult, size)
    }

    /// Requires that both `ends` of a range are valid subscripts, unless the range `is_empty`.
    fn require_range(&mut self, ends: [Value; 2], is_empty: Value, array: Value, dimension: usize) {
        let holds = self.is_range_within(ends, is_empty, array, dimension);
        self.require(holds, out_of_bounds(dimension));
    }

    fn is_range_within(
        &mut self,
        ends: [Value; 2],
        is_empty: Value,
        array: Value,
        dimension: usize,
    ) -> Value {
        let [first, last] = ends.map(|end| self.is_within(end, array, dimension));
        let both = self.and(first, last);
        self.or(both, is_empty)
    }

    fn index(&mut self, value: i64) -> Value {
        ConstantOp::index(self, value)
    }

    fn size(&mut self, array: Value, dimension: usize) -> Value {
        match looped_shape(array.ty(self)).get(dimension) {
            Some(&size) if size != DYNAMIC => self.index(size),
            _ if array.ty(self).is_memref() => MemRefs::size_value(self, array, dimension),
            _ => Tensors::size_value(self, array, dimension),
        }
    }

    fn sizes(&mut self, array: Value) -> Values {
        (0..looped_shape(array.ty(self)).len()).map(|dimension| self.size(array, dimension)).collect()
    }

    fn product(&mut self, factors: &[Value]) -> Value {
        let one = self.index(1);
        factors.iter().fold(one, |product, &factor| self.multiply(product, factor))
    }

    fn compare(&mut self, left: Value, predicate: CmpIPredicate, right: Value) -> Value {
        let comparison = CmpIOp::build(self, left, right, predicate);
        self.folded(comparison)
    }

    fn create_folded(&mut self, def: &'static OpDef, operands: &[Value], ty: Type) -> Value {
        let mut spec = OpSpec::new(def);
        spec.operands.extend_from_slice(operands);
        spec.result_types.push(ty);
        let op = self.create(&spec);
        self.folded(op)
    }

    fn add(&mut self, left: Value, right: Value) -> Value {
        self.create_folded(AddIOp::def(), &[left, right], left.ty(self))
    }

    fn decrement(&mut self, value: Value) -> Value {
        let one = self.index(1);
        self.create_folded(SubIOp::def(), &[value, one], Type::INDEX)
    }

    fn multiply(&mut self, left: Value, right: Value) -> Value {
        self.create_folded(MulIOp::def(), &[left, right], left.ty(self))
    }

    fn and(&mut self, left: Value, right: Value) -> Value {
        self.create_folded(AndIOp::def(), &[left, right], left.ty(self))
    }

    fn or(&mut self, left: Value, right: Value) -> Value {
        self.create_folded(OrIOp::def(), &[left, right], left.ty(self))
    }

    fn is_zero(&mut self, value: Value) -> Value {
        let ty = value.ty(self);
        let zero = ConstantOp::integer(self, ty, 0);
        self.compare(value, Eq, zero)
    }
}

fn out_of_bounds(dimension: usize) -> String {
    format!("out of bounds in dimension {dimension}")
}
