//! The values of constants, and folds.

use terrace_api::prelude::*;

use crate::*;

pub fn undef(_: Op, _: &Ir) -> Attr {
    *UndefAttr::new()
}

pub fn poison(_: Op, _: &Ir) -> Attr {
    *PoisonAttr::new()
}

pub fn zero(op: ZeroOp, ir: &Ir) -> Attr {
    Attr::zero(op.result(ir).ty(ir)).unwrap_or_else(|| *ZeroAttr::new())
}

pub fn local_equivalent(op: DSOLocalEquivalentOp, ir: &Ir) -> Attr {
    *DSOLocalEquivalentAttr::new(op.function_name(ir))
}

/// The constant that `value` is, if that is a scalar integer.
pub fn integer(b: &Builder<'_>, value: Value) -> Option<ApInt> {
    b.constant(value)?.as_apint()
}

fn integer_result(b: &Builder<'_>, op: Op, value: &ApInt) -> Option<Folded> {
    Some(Attr::from_apint(op.result(b, 0).ty(b), value).into())
}

pub fn or(op: OrOp, b: &mut Builder<'_>) -> Option<Folded> {
    integer_result(b, *op, &(&integer(b, op.lhs(b))? | &integer(b, op.rhs(b))?))
}

pub fn shl(op: ShlOp, b: &mut Builder<'_>) -> Option<Folded> {
    integer_result(b, op.into(), &integer(b, op.lhs(b))?.shl(integer(b, op.rhs(b))?.to_shift_amount()?))
}

pub fn zext(op: ZExtOp, b: &mut Builder<'_>) -> Option<Folded> {
    integer_result(b, *op, &integer(b, op.input(b))?.zext_or_trunc(op.result(b).ty(b).bit_width()?))
}

pub fn icmp(op: ICmpOp, b: &mut Builder<'_>) -> Option<Folded> {
    let holds_if_equal = match op.predicate(b) {
        ICmpPredicate::Eq => true,
        ICmpPredicate::Ne => false,
        _ => return None,
    };
    let (lhs, rhs, ty) = (op.lhs(b), op.rhs(b), op.result(b).ty(b));
    // Outside the default address space, null can be a valid address.
    let is_stack_and_null = |stack: Value, null: Value| {
        stack.defined_by::<AllocaOp>(b).is_some()
            && null.defined_by::<ZeroOp>(b).is_some()
            && null.ty(b) == pointer_type()
    };
    (lhs == rhs || is_stack_and_null(lhs, rhs) || is_stack_and_null(rhs, lhs)).then_some(())?;
    let truth = Attr::bool((lhs == rhs) == holds_if_equal);
    Some(if ty.is_vector() { Attr::splat(ty, truth) } else { truth }.into())
}

/// Drops a cast to the same type, and skips a cast of the same kind before this one.
pub fn chained_cast(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let (input, ty) = (op.operand(b, 0), op.result(b, 0).ty(b));
    if input.ty(b) == ty {
        return Some(input.into());
    }
    let source = input.defining_op(b).filter(|earlier| earlier.def(b) == op.def(b))?.operand(b, 0);
    if source.ty(b) == ty {
        return Some(source.into());
    }
    (source != input).then(|| {
        b.set_operand(op, 0, source);
        Folded::InPlace
    })
}

pub fn gep(op: GEPOp, b: &mut Builder<'_>) -> Option<Folded> {
    /// MLIR keeps larger constants as operands.
    const INLINE_BITS: u32 = 29;
    let inlined = |index| match index {
        GEPIndex::Dynamic(value) => {
            let small = integer(b, value).filter(|integer| integer.significant_bits() <= INLINE_BITS);
            small.and_then(|small| small.to_i64()).map_or(index, |small| GEPIndex::Constant(small as i32))
        }
        GEPIndex::Constant(_) => index,
    };
    let indices: SmallVec<[_; 4]> = op.indices(b).map(inlined).collect();
    if indices[..] == [GEPIndex::Constant(0)] && op.base(b).ty(b) == op.result(b).ty(b) {
        return Some(op.base(b).into());
    }
    let (operands, raw) = split_indices(&indices);
    (raw[..] != *op.raw_constant_indices(b)).then(|| {
        op.set_dynamic_indices(b, &operands);
        op.set_raw_constant_indices(b, &raw);
        Folded::InPlace
    })
}

pub fn shuffle(op: ShuffleVectorOp, b: &mut Builder<'_>) -> Option<Folded> {
    let ty = op.v1(b).ty(b);
    (op.mask(b) == [0] && op.result(b).ty(b) == ty && !ty.is_scalable()).then(|| op.v1(b).into())
}

/// Keeps the search linear, and ends it in unreachable code, where insertions can form a cycle.
const INSERTIONS_SEARCHED: usize = 1024;

pub fn extract_value(op: ExtractValueOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (start, position) = (op.container(b), op.position(b));
    if let Some(outer) = start.defined_by::<ExtractValueOp>(b).filter(|outer| outer.container(b) != start) {
        return Some(redirect(op, b, outer.container(b), &[outer.position(b), position].concat()));
    }
    if let Some(aggregate) = b.constant(start) {
        let member =
            position.iter().try_fold(aggregate, |aggregate, &index| constant_member(aggregate, index))?;
        return member.ty().is_none_or(|ty| ty == op.result(b).ty(b)).then(|| member.into());
    }
    // `nearest` follows `container` until the search goes inside an inserted member.
    let (mut container, mut nearest, mut rest) = (start, start, position);
    for _ in 0..INSERTIONS_SEARCHED {
        match container.defined_by::<InsertValueOp>(b).map(|insert| (insert, insert.position(b))) {
            Some((insert, written)) if written == rest => return Some(insert.value(b).into()),
            Some((insert, written)) if rest.starts_with(written) => {
                (container, rest) = (insert.value(b), &rest[written.len()..]);
            }
            Some((insert, written)) if !written.starts_with(rest) => {
                container = insert.container(b);
                nearest = if rest.len() == position.len() { container } else { nearest };
            }
            _ => return (nearest != start).then(|| redirect(op, b, nearest, position)),
        }
    }
    None
}

fn redirect(op: ExtractValueOp, b: &mut Builder<'_>, container: Value, position: &[i64]) -> Folded {
    op.set_position(b, position);
    op.set_container(b, container);
    Folded::InPlace
}

fn constant_member(aggregate: Attr, index: i64) -> Option<Attr> {
    if aggregate.is_elements() {
        return aggregate.element_at(&[index]).filter(|_| aggregate.ty().and_then(Type::rank) == Some(1));
    }
    let is_uniform =
        [UndefAttr::def(), PoisonAttr::def(), ZeroAttr::def()].map(Some).contains(&aggregate.def());
    if is_uniform {
        Some(aggregate)
    } else {
        aggregate.as_array()?.get(usize::try_from(index).ok()?).copied()
    }
}
