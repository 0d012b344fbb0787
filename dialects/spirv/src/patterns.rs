//! Canonicalizations.

use terrace_api::prelude::*;

use crate::constraints::SCALARS;
use crate::enums::Version;
use crate::fold::free_operands;
use crate::*;

/// An access chain that starts at another becomes one, unless a decoration would be lost.
pub fn join_access_chains(op: AccessChainOp, b: &mut Builder<'_>) -> Option<()> {
    let outer = op.base_ptr(b).defined_by::<AccessChainOp>(b).filter(|&outer| outer != op)?;
    if !op.discardable_attrs(b).is_empty() || !outer.discardable_attrs(b).is_empty() {
        return None;
    }
    let indices: Values = outer.indices(b).into_iter().chain(op.indices(b)).collect();
    let joined = AccessChainOp::build(b, op.component_ptr(b).ty(b), outer.base_ptr(b), &indices);
    b.replace_op_with(op, joined);
    Some(())
}

/// `x % a % b` is `x % b` if `b` divides `a`.
pub fn merge_modulos(op: UModOp, b: &mut Builder<'_>) -> Option<()> {
    let [inner, divisor] = free_operands(op, b)?;
    let inner = inner.defined_by::<UModOp>(b).filter(|&inner| inner != op)?;
    let divisors = [inner.operand2(b).constant(b)?, divisor.constant(b)?];
    let rests = map_constants(divisors, divisor.ty(b), |[first, second]: [ApInt; 2]| first.urem(&second))?;
    b.is_zero(rests).then(|| {
        let merged = UModOp::build(b, inner.operand1(b), divisor);
        b.replace_op_with(op, merged);
    })
}

/// The opposite of an equality is an inequality, and the other way round.
pub fn invert_equality(op: LogicalNotOp, b: &mut Builder<'_>) -> Option<()> {
    let [operand] = free_operands(op, b)?;
    let comparison = operand.defining_op(b)?;
    let pairs = [(IEqualOp::def(), INotEqualOp::def()), (LogicalEqualOp::def(), LogicalNotEqualOp::def())];
    let mut both_ways = pairs.into_iter().flat_map(|(equal, unequal)| [(equal, unequal), (unequal, equal)]);
    let (_, def) = both_ways.find(|&(def, _)| def == comparison.def(b))?;
    let opposite = b.create(&OpSpec { def, ..OpSpec::of(b, comparison) });
    b.replace_op_with(op, opposite);
    Some(())
}

fn replace_by_pair(op: ExtendedArithmeticOp, b: &mut Builder<'_>, pair: [Value; 2]) {
    let pair = CompositeConstructOp::build(b, op.result(b).ty(b), &pair);
    b.replace_op_with(op, pair);
}

/// Replaces `op`, if its operands are constants, by the pair that `compute` makes of them.
fn compute_pair(
    op: ExtendedArithmeticOp,
    b: &mut Builder<'_>,
    compute: fn(&ApInt, &ApInt) -> (ApInt, ApInt),
) -> Option<()> {
    let (operands, ty) = ([op.operand1(b).constant(b)?, op.operand2(b).constant(b)?], op.operand1(b).ty(b));
    let low = map_constants(operands, ty, |[x, y]| Some(compute(&x, &y).0)).filter(|&low| !is_poison(low))?;
    let high = map_constants(operands, ty, |[x, y]| Some(compute(&x, &y).1))?;
    let halves = [low, high].map(|half| ConstantOp::build(b, ty, half).constant(b));
    let mut pair = UndefOp::build(b, op.result(b).ty(b)).result(b);
    for (index, half) in (0..).zip(halves) {
        pair = CompositeInsertOp::build(b, half, pair, &[index]).result(b);
    }
    b.replace_op(op, &[pair]);
    Some(())
}

pub fn simplify_add_with_carry(op: ExtendedArithmeticOp, b: &mut Builder<'_>) -> Option<()> {
    let (left, right) = (op.operand1(b), op.operand2(b));
    b.is_zero(right).then(|| replace_by_pair(op, b, [left, right])).or_else(|| {
        compute_pair(op, b, |x, y| {
            let (sum, carry) = x.overflowing_uadd(y);
            (sum, ApInt::from_u64(x.width(), carry.into()))
        })
    })
}

fn multiply_by_zero(op: ExtendedArithmeticOp, b: &mut Builder<'_>) -> Option<()> {
    let right = op.operand2(b);
    b.is_zero(right).then(|| replace_by_pair(op, b, [right; 2]))
}

pub fn simplify_signed_wide_product(op: ExtendedArithmeticOp, b: &mut Builder<'_>) -> Option<()> {
    multiply_by_zero(op, b).or_else(|| compute_pair(op, b, ApInt::widening_smul))
}

pub fn simplify_unsigned_wide_product(op: ExtendedArithmeticOp, b: &mut Builder<'_>) -> Option<()> {
    multiply_by_zero(op, b).or_else(|| compute_pair(op, b, ApInt::widening_umul)).or_else(|| {
        let (left, ty) = (op.operand1(b), op.operand1(b).ty(b));
        let zero = Attr::zero(ty).filter(|_| b.is_one(op.operand2(b)))?;
        let zero = ConstantOp::build(b, ty, zero).constant(b);
        replace_by_pair(op, b, [left, zero]);
        Some(())
    })
}

/// The store that is all that `block` does before it goes to `merge`.
fn only_store(block: Block, merge: Block, ir: &Ir) -> Option<StoreOp> {
    let store = block.first_op(ir)?.cast::<StoreOp>(ir)?;
    let branch = store.next(ir)?.cast::<BranchOp>(ir)?;
    (block.argument_count(ir) == 0 && branch.target(ir) == merge).then_some(store)
}

/// A selection whose two sides only store to one place becomes a store of a `spirv.Select`.
pub fn select_stored_value(op: SelectionOp, b: &mut Builder<'_>) -> Option<()> {
    let [header, _, _, merge] = op.body(b).blocks(b).take(5).collect::<SmallVec<[_; 5]>>()[..] else {
        return None;
    };
    let branch = header.only_op(b)?.cast::<BranchConditionalOp>(b)?;
    let (if_true, if_false) =
        (only_store(branch.true_target(b), merge, b)?, only_store(branch.false_target(b), merge, b)?);
    let (pointer, ty) = (if_true.ptr(b), if_true.value(b).ty(b));
    // One condition picks between whole vectors only since SPIR-V 1.4.
    let triple = op.enclosing::<ModuleOp>(b).and_then(|module| module.vce_triple(b));
    let can_select =
        (SCALARS.accepts)(ty) && (!ty.is_vector() || triple.is_none_or(|it| it.version() >= Version::V1_4));
    let are_alike = if_false.ptr(b) == pointer && if_true.attrs(b) == if_false.attrs(b);
    if !can_select || !are_alike || op.result_count(b) > 0 || header.argument_count(b) > 0 {
        return None;
    }
    let value = SelectOp::build(b, branch.condition(b), if_true.value(b), if_false.value(b)).result(b);
    let store = b.create(&OpSpec::of(b, if_true));
    b.set_operands(store, &[pointer, value]);
    b.erase_op(op);
    Some(())
}
