//! The steps that compute a stored value.

use terrace_affine::{self as affine, AppliedMap};
use terrace_api::prelude::*;
use terrace_arith::{self as arith, CmpIOp, CmpIPredicate, SelectOp};
use terrace_memref as memref;

use super::element_access;
use super::indices::Indices;
use crate::tables::OperationId;
use crate::tree::{Access, Statement, Step};

/// The statement `target = value`. `loads` has the element that holds each value that need not be computed.
pub fn statement(
    indices: &mut Indices<'_>,
    loads: &FxHashMap<Value, Access>,
    target: Access,
    value: Value,
) -> Option<Statement> {
    let mut steps = Steps { indices, loads, steps: Vec::new(), positions: FxHashMap::default() };
    steps.value(value)?;
    Some(Statement::new(target, steps.steps))
}

/// The operation `op` if `statement` is `target = target op value`, and reads its target nowhere else.
pub fn update(statement: &Statement) -> Option<OperationId> {
    let Step::Apply(operation, operands) = statement.steps.last()? else { return None };
    let is_target =
        |&at: &usize| matches!(&statement.steps[at], Step::Load(access) if *access == statement.target);
    let uses = statement.steps.iter().map(|step| match step {
        Step::Apply(_, operands) => operands.iter().filter(|at| is_target(at)).count(),
        _ => 0,
    });
    let is_update = operands.iter().any(is_target) && uses.sum::<usize>() == 1;
    is_update.then_some(*operation)
}

/// The op that gives the least or the greatest of two integers, if that is what `select` does.
fn extremum(ir: &Ir, select: SelectOp) -> Option<&'static OpDef> {
    use CmpIPredicate::*;
    let compare = select.condition(ir).defined_by::<CmpIOp>(ir)?;
    let (compared, arms) =
        ((compare.lhs(ir), compare.rhs(ir)), (select.operand(ir, 1), select.operand(ir, 2)));
    let predicate = match compare.predicate(ir) {
        predicate if arms == compared => predicate,
        predicate if (arms.1, arms.0) == compared => predicate.swapped(),
        _ => return None,
    };
    match predicate {
        Slt | Sle => Some(arith::MinSIOp::def()),
        Sgt | Sge => Some(arith::MaxSIOp::def()),
        Ult | Ule => Some(arith::MinUIOp::def()),
        Ugt | Uge => Some(arith::MaxUIOp::def()),
        Eq | Ne => None,
    }
}

struct Steps<'a, 'ir> {
    indices: &'a mut Indices<'ir>,
    loads: &'a FxHashMap<Value, Access>,
    steps: Vec<Step>,
    positions: FxHashMap<Value, usize>,
}

impl Steps<'_, '_> {
    fn push(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn value(&mut self, value: Value) -> Option<usize> {
        if let Some(&known) = self.positions.get(&value) {
            return Some(known);
        }
        let step = if let Some(element) = self.loads.get(&value) {
            Step::Load(element.clone())
        } else if !self.indices.is_inside(value) {
            // In a tree, a vector always holds one value for each of several iterations.
            (!value.ty(self.indices.ir).is_vector()).then_some(Step::Input(value))?
        } else if let Some(form) = self.indices.form(value) {
            Step::Index(form)
        } else {
            self.computed(value)?
        };
        let position = self.push(step);
        self.positions.insert(value, position);
        Some(position)
    }

    fn computed(&mut self, value: Value) -> Option<Step> {
        let ir = self.indices.ir;
        let op = value.defining_op(ir).filter(|_| value.ty(ir).is_scalar())?;
        if let Some(load) = element_access(ir, op) {
            let AppliedMap { map, operands } = &load.subscripts;
            let (mut positions, mut types) = (smallvec![self.value(load.memref)?], vec![load.memref.ty(ir)]);
            for result in 0..map.results().len() {
                let mut spec = new_spec(affine::ApplyOp::def(), Type::INDEX);
                spec.set_attr_of(affine::MapOp::MAP, Attr::affine_map(map.sub_map([result])));
                let subscript = self.apply(op, spec, operands)?;
                SmallVec::push(&mut positions, self.push(subscript));
                types.push(Type::INDEX);
            }
            let spec = new_spec(memref::LoadOp::def(), value.ty(ir));
            return Some(Step::Apply(
                self.indices.tables.add_operation(spec, &types, op.location(ir)),
                positions,
            ));
        }
        match op.cast::<SelectOp>(ir).and_then(|select| extremum(ir, select)) {
            Some(def) => self.apply(op, new_spec(def, value.ty(ir)), &op.operands(ir)[1..]),
            None => self.apply(op, OpSpec::of(ir, op), &op.operands(ir)),
        }
    }

    fn apply(&mut self, origin: Op, spec: OpSpec, operands: &[Value]) -> Option<Step> {
        let ir = self.indices.ir;
        let positions = operands.iter().map(|&operand| self.value(operand)).collect::<Option<_>>()?;
        let operation = self.indices.tables.add_operation(spec, &types_of(ir, operands), origin.location(ir));
        Some(Step::Apply(operation, positions))
    }
}

fn new_spec(def: &'static OpDef, result: Type) -> OpSpec {
    let mut spec = OpSpec::new(def);
    spec.result_types.push(result);
    spec
}
