//! Integer arithmetic and bitwise logic.

use terrace_api::prelude::*;

use super::replace;
use crate::fold::{pair, pair_of, width_of};
use crate::{
    AddIOp, AddUIExtendedOp, CmpIOp, CmpIPredicate, ConstantOp, ExtSIOp, IntBinaryOp, IntExtendOp,
    IntegerOverflowFlags, MulExtendedOp, MulIOp, MulSIExtendedOp, SubIOp, WrappingOp,
};

/// Where a sum or difference has its constant.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `x + c`
    Plus,
    /// `x - c`
    Minus,
    /// `c - x`
    From,
}

/// The sum or difference of a value and a scalar constant.
struct Offset {
    form: Form,
    value: Value,
    constant: ApInt,
}

impl Offset {
    fn of(op: WrappingOp, ir: &Ir) -> Option<Self> {
        let (lhs, rhs) = pair(op, ir);
        let with = |form, value, constant: Value| {
            Some(Self { form, value, constant: constant.constant(ir)?.as_apint()? })
        };
        if op.is::<AddIOp>(ir) {
            with(Form::Plus, lhs, rhs)
        } else if op.is::<SubIOp>(ir) {
            with(Form::Minus, lhs, rhs).or_else(|| with(Form::From, rhs, lhs))
        } else {
            None
        }
    }
}

/// The op that defines `value` for `user`. In a graph region that can be `user`, which is no chain.
fn feeder(user: WrappingOp, value: Value, ir: &Ir) -> Option<WrappingOp> {
    value.defined_by::<WrappingOp>(ir).filter(|&inner| inner != user)
}

/// The flags that both ops have, less those that a wrapped constant would make false.
fn shared_flags(
    ops: [WrappingOp; 2],
    ir: &Ir,
    keeps_signed: bool,
    keeps_unsigned: bool,
) -> IntegerOverflowFlags {
    let flag = |flag, is_kept| if is_kept { flag } else { IntegerOverflowFlags::NONE };
    let kept =
        flag(IntegerOverflowFlags::NSW, keeps_signed) | flag(IntegerOverflowFlags::NUW, keeps_unsigned);
    ops[0].overflow_flags(ir) & ops[1].overflow_flags(ir) & kept
}

fn build_with_flags(
    b: &mut Builder<'_>,
    def: &'static OpDef,
    (lhs, rhs): (Value, Value),
    flags: IntegerOverflowFlags,
) -> Op {
    let mut spec = WrappingOp::spec(def, b, lhs, rhs);
    spec.set_attr_of(WrappingOp::OVERFLOW_FLAGS, flags.attr());
    b.create(&spec)
}

/// Adds up the constants of two sums or differences in a row, as `(x - 1) + 3` to `x + 2`.
pub fn merge_offsets(op: WrappingOp, b: &mut Builder<'_>) -> Option<()> {
    use Form::{From, Minus, Plus};
    let outer = Offset::of(op, b)?;
    let inner_op = feeder(op, outer.value, b)?;
    let inner = Offset::of(inner_op, b)?;
    let (first, second) = (&inner.constant, &outer.constant);
    let sum = || (first.overflowing_sadd(second), first.overflowing_uadd(second).1);
    let difference = |x: &ApInt, y: &ApInt| (x.overflowing_ssub(y), x.overflowing_usub(y).1);
    // Where the last entry is true, a constant that wraps as unsigned means that one of the two ops always did.
    let (form, ((constant, wraps_signed), wraps_unsigned), is_harmless) = match (inner.form, outer.form) {
        (Plus, Plus) => (Plus, sum(), true),
        (Minus, Minus) => (Minus, sum(), true),
        (From, Plus) | (Minus, From) => (From, sum(), false),
        (Minus, Plus) | (From, From) => (Plus, difference(second, first), false),
        (Plus, Minus) => (Plus, difference(first, second), false),
        (Plus, From) => (From, difference(second, first), true),
        (From, Minus) => (From, difference(first, second), true),
    };
    let flags = match (inner.form, outer.form) {
        // MLIR keeps no flag in this one case.
        (Plus, Minus) => IntegerOverflowFlags::NONE,
        _ => shared_flags([op, inner_op], b, !wraps_signed, is_harmless || !wraps_unsigned),
    };
    let constant = ConstantOp::of(b, Attr::from_apint(inner.value.ty(b), &constant));
    let def = if form == Plus { AddIOp::def() } else { SubIOp::def() };
    let operands = if form == From { (constant, inner.value) } else { (inner.value, constant) };
    let merged = build_with_flags(b, def, operands, flags);
    replace(b, op, merged)
}

/// `(x * 2) * 3` is `x * 6`.
pub fn merge_factors(op: WrappingOp, b: &mut Builder<'_>) -> Option<()> {
    let second = op.rhs(b).constant(b)?.as_apint()?;
    let inner = feeder(op, op.lhs(b), b).filter(|inner| inner.is::<MulIOp>(b))?;
    let (factor, wraps_signed) = inner.rhs(b).constant(b)?.as_apint()?.overflowing_smul(&second);
    let (value, flags) = (inner.lhs(b), shared_flags([op, inner], b, !wraps_signed, true));
    let factor = ConstantOp::of(b, Attr::from_apint(value.ty(b), &factor));
    let merged = build_with_flags(b, MulIOp::def(), (value, factor), flags);
    replace(b, op, merged)
}

/// `x + y * -1` is `x - y`.
pub fn add_negated(op: AddIOp, b: &mut Builder<'_>) -> Option<()> {
    let (lhs, rhs) = pair(op, b);
    let negated = |value| pair_of::<MulIOp>(value, b).filter(|&(_, factor)| b.is_all_ones(factor));
    let (minuend, (subtrahend, _)) = Some(lhs).zip(negated(rhs)).or_else(|| Some(rhs).zip(negated(lhs)))?;
    let difference = SubIOp::build(b, minuend, subtrahend);
    replace(b, op, difference)
}

/// `(x - y) - x` is `0 - y`.
pub fn cancel_minuend(op: WrappingOp, b: &mut Builder<'_>) -> Option<()> {
    let inner =
        feeder(op, op.lhs(b), b).filter(|inner| inner.is::<SubIOp>(b) && inner.lhs(b) == op.rhs(b))?;
    let (subtrahend, flags) = (inner.rhs(b), shared_flags([op, inner], b, true, true));
    let zero = ConstantOp::number(b, subtrahend.ty(b), 0)?;
    let negation = build_with_flags(b, SubIOp::def(), (zero, subtrahend), flags);
    replace(b, op, negation)
}

/// Replaces an op whose second result is unused by a plain `def`, which gives the first.
fn keep_first_result(op: Op, b: &mut Builder<'_>, def: &'static OpDef) -> Option<()> {
    op.result(b, 1).is_unused(b).then(|| {
        let (lhs, rhs) = pair(op, b);
        let plain = WrappingOp::build(def, b, lhs, rhs).result(b);
        b.replace_uses(op.result(b, 0), plain);
        b.erase_op(op);
    })
}

/// An extended sum whose carry is unused is a plain one.
pub fn drop_unused_carry(op: AddUIExtendedOp, b: &mut Builder<'_>) -> Option<()> {
    keep_first_result(*op, b, AddIOp::def())
}

/// An extended product whose high half is unused is a plain one.
pub fn drop_unused_high_half(op: MulExtendedOp, b: &mut Builder<'_>) -> Option<()> {
    keep_first_result(*op, b, MulIOp::def())
}

/// The high half of a signed `x * 1` is the sign of `x`. In an `i1` that bit pattern means -1.
pub fn extend_product_with_one(op: MulSIExtendedOp, b: &mut Builder<'_>) -> Option<()> {
    let (value, ty) = (op.lhs(b), op.lhs(b).ty(b));
    if !b.is_one(op.rhs(b)) || ty.element_or_self().is_index() || width_of(value, b)? <= 1 {
        return None;
    }
    let zero = ConstantOp::number(b, ty, 0)?;
    let is_negative = CmpIOp::build(b, value, zero, CmpIPredicate::Slt).result(b);
    let high = ExtSIOp::build(b, ty, is_negative).result(b);
    b.replace_op(op, &[value, high]);
    Some(())
}

/// The sources of two values that are widened in the same way from one type, and that way.
pub fn common_extension((lhs, rhs): (Value, Value), ir: &Ir) -> Option<(Value, Value, &'static OpDef)> {
    let (left, right) = (lhs.defined_by::<IntExtendOp>(ir)?, rhs.defined_by::<IntExtendOp>(ir)?);
    let (def, x, y) = (left.def(ir), left.input(ir), right.input(ir));
    (def == right.def(ir) && x.ty(ir) == y.ty(ir)).then_some((x, y, def))
}

/// Bitwise logic on two widened values can be done before widening.
pub fn narrow_logic(op: IntBinaryOp, b: &mut Builder<'_>) -> Option<()> {
    let (x, y, extension) = common_extension(pair(op, b), b)?;
    let narrow = IntBinaryOp::build(op.def(b), b, x, y).result(b);
    let wide = IntExtendOp::build(extension, b, op.result(b).ty(b), narrow);
    replace(b, op, wide)
}
