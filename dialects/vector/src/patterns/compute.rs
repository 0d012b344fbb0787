//! Canonicalizations of reductions, contractions and steps.

use terrace_api::prelude::*;
use terrace_arith::{AddFOp, AddIOp, CmpIOp, CmpIPredicate, FastMathFlags, SelectOp};

use super::replace_by_constant;
use crate::*;

/// Whether `def` is an op that [`accumulate_in_contraction`] takes.
pub fn is_addition(def: &OpDef) -> bool {
    def == AddIOp::def() || def == AddFOp::def()
}

/// `contract(a, b, 0) + c` is `contract(a, b, c)`.
pub fn accumulate_in_contraction(op: Op, b: &mut Builder<'_>) -> Option<()> {
    if !is_addition(op.def(b)) {
        return None;
    }
    let (contraction, addend) = [(0, 1), (1, 0)].into_iter().find_map(|(product, addend)| {
        let contraction = op.operand(b, product).defined_by::<ContractionOp>(b)?;
        let acc = contraction.acc(b);
        let starts_at_zero = b.constant(acc)? == Attr::zero(acc.ty(b))?;
        (starts_at_zero && contraction.kind(b) == CombiningKind::Add)
            .then(|| (contraction, op.operand(b, addend)))
    })?;
    let mut spec = OpSpec::of(b, contraction);
    spec.operands[2] = addend;
    b.location = contraction.location(b);
    let new = b.create(&spec);
    b.replace_op_with(op, new);
    Some(())
}

/// A reduction of one element for each result, which only has to combine that with its accumulator.
struct Trivial {
    source: Value,
    acc: Option<Value>,
    /// Whether the accumulator is the first operand of the combination.
    is_acc_first: bool,
    kind: CombiningKind,
    fastmath: FastMathFlags,
}

impl Trivial {
    fn replace(self, b: &mut Builder<'_>, op: Op) -> Option<()> {
        let (ty, masking) = (op.result(b, 0).ty(b), MaskOp::around(b, op));
        let (root, combiner) = (masking.map_or(op, Op::from), self.kind.arith_op(lane_of(ty))?);
        let is_computable = lane_of(ty).is_float() || lane_of(ty).is_signless_integer_or_index();
        if if self.acc.is_some() { !is_computable } else { masking.is_some() } {
            return None;
        }
        b.point = InsertPoint::before(root);
        let squeeze = |b: &mut Builder<'_>, vector: Value| {
            let from = vector.ty(b);
            if ty.is_vector() {
                ShapeCastOp::build(b, ty.with_element(lane_of(from)), vector).result(b)
            } else {
                ExtractOp::at(b, vector, &vec![0; sizes_of(from).len()]).result(b)
            }
        };
        let mask = masking.map(|masking| squeeze(b, masking.mask(b)));
        let mut result = squeeze(b, self.source);
        if let Some(acc) = self.acc {
            let mut spec = OpSpec::new(combiner);
            spec.operands.extend(if self.is_acc_first { [acc, result] } else { [result, acc] });
            spec.result_types.push(ty);
            if lane_of(ty).is_float() {
                spec.set_attrs([(Name::new("fastmath"), self.fastmath.attr())]);
            }
            let combined = b.create(&spec);
            result = b.folded(combined);
            result = mask.map_or(result, |mask| SelectOp::build(b, mask, result, acc).result(b));
        }
        b.replace_op(root, &[result]);
        Some(())
    }
}

pub fn reduce_one_element(op: ReductionOp, b: &mut Builder<'_>) -> Option<()> {
    let (source, acc) = (op.vector(b), op.acc(b));
    let trivial = Trivial { source, acc, is_acc_first: false, kind: op.kind(b), fastmath: op.fastmath(b) };
    dims_of(source.ty(b)).iter().all(|&dim| dim == Dim::UNIT).then(|| trivial.replace(b, *op))?
}

pub fn reduce_unit_dims(op: MultiDimReductionOp, b: &mut Builder<'_>) -> Option<()> {
    let (source, acc) = (op.source(b), Some(op.acc(b)));
    let trivial =
        Trivial { source, acc, is_acc_first: true, kind: op.kind(b), fastmath: FastMathFlags::NONE };
    let dims = dims_of(source.ty(b));
    op.reduction_dims(b)
        .iter()
        .all(|&dim| dims[dim as usize] == Dim::UNIT)
        .then(|| trivial.replace(b, *op))?
}

/// Decides a comparison of a step with a constant that it does not pass.
pub fn compare_step(op: StepOp, b: &mut Builder<'_>) -> Option<()> {
    let step = op.result(b);
    let [Dim { size, is_scalable: false }] = dims_of(step.ty(b))[..] else { return None };
    let (compare, answer) = step.users(b).find_map(|user| {
        let compare = user.cast::<CmpIOp>(b).filter(|compare| compare.lhs(b) == step)?;
        let (least_bound, answer) = match compare.predicate(b) {
            CmpIPredicate::Ult | CmpIPredicate::Ne => (size, true),
            CmpIPredicate::Uge | CmpIPredicate::Eq => (size, false),
            CmpIPredicate::Ule => (size - 1, true),
            CmpIPredicate::Ugt => (size - 1, false),
            _ => return None,
        };
        (b.constant_scalar(compare.rhs(b))?.as_i64()? >= least_bound).then_some((compare, answer))
    })?;
    (b.point, b.location) = (InsertPoint::before(compare), compare.location(b));
    replace_by_constant(b, compare, Attr::splat(compare.result(b).ty(b), Attr::bool(answer)))
}
