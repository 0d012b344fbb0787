//! What memory does when it is written as one type and read as another.

use terrace_api::prelude::*;

use super::*;

/// The bits of `ty`, if it can be cast to an integer that fills whole bytes.
pub fn width(ty: Type) -> Option<u32> {
    const WIDEST: u64 = 1 << 16;
    let is_plain = is_compatible(ty) && !(ty.is_vector() && is_pointer(ty.element_or_self()));
    bit_size(ty)
        .filter(|&bits| is_plain && bits > 0 && bits <= WIDEST && bits % 8 == 0)
        .map(|bits| bits as u32)
}

/// Whether a value of type `part` can stand for the first bytes of one of type `whole`.
pub fn is_prefix(ir: &Ir, op: Op, part: Type, whole: Type) -> bool {
    part == whole
        || width(part).zip(width(whole)).is_some_and(|(part, whole)| part <= whole)
            && Layout::holds_at(ir, op)
}

fn integer_like(ty: Type) -> Type {
    Type::integer(width(ty).expect("only types with a width are reinterpreted"))
}

fn to_integer(b: &mut Builder<'_>, value: Value) -> Value {
    let (ty, integer) = (value.ty(b), integer_like(value.ty(b)));
    let cast = if is_pointer(ty) {
        *PtrToIntOp::build(b, integer, value)
    } else {
        *BitcastOp::build(b, integer, value)
    };
    b.folded(cast)
}

pub fn from_integer(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    let cast =
        if is_pointer(ty) { *IntToPtrOp::build(b, ty, value) } else { *BitcastOp::build(b, ty, value) };
    b.folded(cast)
}

/// The first bytes of `whole`, as a value of type `ty`.
pub fn read(b: &mut Builder<'_>, whole: Value, ty: Type) -> Value {
    if whole.ty(b) == ty {
        return whole;
    }
    let mut bits = to_integer(b, whole);
    if bits.ty(b) != integer_like(ty) {
        bits = TruncOp::build(b, integer_like(ty), bits).result(b);
    }
    from_integer(b, bits, ty)
}

/// `whole` with its first bytes replaced by `part`.
pub fn write(b: &mut Builder<'_>, whole: Value, part: Value) -> Value {
    let (ty, part_type) = (whole.ty(b), part.ty(b));
    let Some((all, written)) = width(ty).zip(width(part_type)).filter(|(all, written)| written < all) else {
        return read(b, part, ty);
    };
    let (old, new, integer) = (to_integer(b, whole), to_integer(b, part), Type::integer(all));
    let new = ZExtOp::build(b, integer, new);
    let new = b.folded(new);
    let mask = ConstantOp::build(b, integer, Attr::from_apint(integer, &ApInt::all_ones(all).shl(written)))
        .result(b);
    let kept = AndOp::build(b, old, mask).result(b);
    let merged = OrOp::build(b, kept, new).result(b);
    from_integer(b, merged, ty)
}

/// The integer of `bits` bits each of whose bytes is `byte`.
pub fn repeat(b: &mut Builder<'_>, byte: Value, bits: u32) -> Value {
    let ty = Type::integer(bits);
    if let Some(byte) = fold::integer(b, byte).and_then(|byte| byte.to_u64()) {
        let pattern = ApInt::from_le_bytes(bits, &vec![byte as u8; bits as usize / 8]);
        return ConstantOp::build(b, ty, Attr::from_apint(ty, &pattern)).result(b);
    }
    let (mut value, mut filled) = (if bits == 8 { byte } else { ZExtOp::build(b, ty, byte).result(b) }, 8);
    while filled < bits {
        let amount = ConstantOp::integer(b, ty, filled.into());
        let shifted = ShlOp::build(b, value, amount).result(b);
        (value, filled) = (OrOp::build(b, value, shifted).result(b), filled * 2);
    }
    value
}
