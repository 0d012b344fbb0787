//! Ops without effects, each built once where an earlier one is not in scope.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, CmpIOp, CmpIPredicate, ConstantOp, FloorDivSIOp, MulIOp, SubIOp};
use terrace_integer_sets::Linear;
use terrace_vector::{BroadcastOp, ExtractOp, FromElementsOp};

use super::Emitter;
use crate::tables::{LANE, OperationId, Var, Variable};
use crate::tree;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Constant(i64),
    Binary(&'static OpDef, Value, Value),
    Apply(OperationId, Values),
    Broadcast(Value, i64),
    Vector(Values),
    Lane(Value, i64),
}

/// The values that are in scope, by how they are computed.
#[derive(Default)]
pub struct Numbering {
    values: FxHashMap<Key, Value>,
    order: Vec<Key>,
}

impl Numbering {
    pub fn mark(&self) -> usize {
        self.order.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        self.order.drain(mark..).for_each(|key| _ = self.values.remove(&key));
    }
}

impl Emitter<'_, '_> {
    fn once(&mut self, key: Key, build: impl FnOnce(&mut Builder<'_>) -> Value) -> Value {
        *self.known.values.entry(key).or_insert_with_key(|key| {
            self.known.order.push(key.clone());
            build(self.b)
        })
    }

    pub fn constant(&mut self, value: i64) -> Value {
        self.once(Key::Constant(value), |b| ConstantOp::index(b, value))
    }

    pub fn binary(&mut self, def: &'static OpDef, lhs: Value, rhs: Value) -> Value {
        self.once(Key::Binary(def, lhs, rhs), |b| binary(b, def, lhs, rhs))
    }

    pub fn combine(&mut self, def: &'static OpDef, values: &[Value]) -> Option<Value> {
        values.iter().copied().reduce(|lhs, rhs| self.binary(def, lhs, rhs))
    }

    pub fn compare(&mut self, predicate: CmpIPredicate, lhs: Value, rhs: Value) -> Value {
        CmpIOp::build(self.b, lhs, rhs, predicate).result(self.b)
    }

    fn variable(&mut self, var: Var) -> Value {
        match &self.tables.variables[var] {
            Variable::Counter => self.counters[&var],
            Variable::Symbol(value) => *value,
            Variable::Quotient(dividend, divisor) => {
                let (dividend, divisor) = (self.index(dividend), self.constant(*divisor));
                self.binary(FloorDivSIOp::def(), dividend, divisor)
            }
        }
    }

    /// The constant is added last, so that forms which differ only in it share the rest.
    pub fn index(&mut self, form: &Linear) -> Value {
        let mut terms = form.terms().to_vec();
        terms.sort_by_key(|term| term.1 < 0);
        let mut sum = None;
        for (var, factor) in terms {
            let (value, is_subtracted) = (self.variable(var), factor < 0 && sum.is_some());
            let term = match if is_subtracted { -factor } else { factor } {
                1 => value,
                factor => {
                    let factor = self.constant(factor);
                    self.binary(MulIOp::def(), value, factor)
                }
            };
            let add = if is_subtracted { SubIOp::def() } else { AddIOp::def() };
            sum = Some(sum.map_or(term, |sum| self.binary(add, sum, term)));
        }
        match (sum, form.constant()) {
            (Some(sum), 0) => sum,
            (_, constant) => {
                let constant = self.constant(constant);
                sum.map_or(constant, |sum| self.binary(AddIOp::def(), sum, constant))
            }
        }
    }

    /// `form` in the lane `lane`.
    pub fn index_at(&mut self, form: &Linear, lane: i64) -> Value {
        let mut form = form.clone();
        tree::substitute(&mut form, LANE, &lane.into());
        self.index(&form)
    }

    /// `form` in each of `width` lanes, or as a scalar if it is the same in all.
    pub fn indices(&mut self, form: &Linear, width: i64) -> Value {
        let (first, stride) = (self.index_at(form, 0), form.coefficient(LANE));
        if stride == 0 {
            return first;
        }
        let offsets = (0..width).map(|lane| self.constant(lane * stride)).collect();
        let (first, offsets) = (self.widened(first, width), self.vector(offsets));
        self.binary(AddIOp::def(), first, offsets)
    }

    /// `value` with `width` lanes.
    pub fn widened(&mut self, value: Value, width: i64) -> Value {
        let ty = value.ty(self.b);
        if width == 1 || ty.is_vector() {
            return value;
        }
        self.once(Key::Broadcast(value, width), |b| {
            BroadcastOp::build(b, Type::vector(&[width], ty), value).vector(b)
        })
    }

    pub fn vector(&mut self, lanes: Values) -> Value {
        let ty = Type::vector(&[lanes.len() as i64], lanes[0].ty(self.b));
        self.once(Key::Vector(lanes.clone()), |b| FromElementsOp::build(b, ty, &lanes).dest(b))
    }

    pub fn lane(&mut self, value: Value, lane: i64) -> Value {
        if !value.ty(self.b).is_vector() {
            return value;
        }
        match value.defined_by::<FromElementsOp>(self.b) {
            Some(op) => op.operand(self.b, lane as usize),
            None => self.once(Key::Lane(value, lane), |b| ExtractOp::at(b, value, &[lane]).result(b)),
        }
    }

    /// The operation on `operands`, of which some may be vectors of `width` lanes.
    pub fn apply(&mut self, id: OperationId, mut operands: Values, width: i64) -> Value {
        let operation = self.tables.operation(id);
        let mut spec = operation.spec.clone();
        if operands.iter().any(|operand| operand.ty(self.b).is_vector()) {
            if !operation.takes_vectors {
                let in_lane = |lane| {
                    let scalars = operands.iter().map(|&operand| self.lane(operand, lane)).collect();
                    self.apply(id, scalars, 1)
                };
                let lanes = (0..width).map(in_lane).collect();
                return self.vector(lanes);
            }
            operands.iter_mut().for_each(|operand| *operand = self.widened(*operand, width));
            spec.result_types[0] = Type::vector(&[width], operation.ty());
        }
        spec.operands = operands.clone();
        self.once(Key::Apply(id, operands), |b| {
            let op = b.create(&spec);
            b.set_location(op, operation.location);
            op.result(b, 0)
        })
    }
}

/// An op whose operands and result have one type.
pub fn binary(b: &mut Builder<'_>, def: &'static OpDef, lhs: Value, rhs: Value) -> Value {
    let mut spec = OpSpec::new(def);
    spec.operands.extend([lhs, rhs]);
    spec.result_types.push(lhs.ty(b));
    b.create(&spec).result(b, 0)
}
