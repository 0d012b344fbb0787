//! Short ways to build common ops of the llvm dialect.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm::{self as llvm, GEPIndex, GEPNoWrapFlags, ICmpPredicate};

/// Creates an op of `def` that has one result and no attribute but its defaults.
pub(crate) fn emit(c: &mut Converter<'_>, def: &'static OpDef, operands: &[Value], ty: Type) -> Value {
    emit_with(c, def, operands, ty, &[])
}

pub(crate) fn emit_with(
    c: &mut Converter<'_>,
    def: &'static OpDef,
    operands: &[Value],
    ty: Type,
    attributes: &[(Field, Option<Attr>)],
) -> Value {
    let mut spec = OpSpec::new(def);
    spec.operands.extend_from_slice(operands);
    spec.result_types.push(ty);
    attributes.iter().for_each(|&(field, value)| spec.set_attr_of(field, value));
    c.create(&spec).result(c, 0)
}

/// [`emit`] for an op whose result has the type of its first operand.
pub(crate) fn apply(c: &mut Converter<'_>, def: &'static OpDef, operands: &[Value]) -> Value {
    emit(c, def, operands, operands[0].ty(c))
}

/// The constant of a scalar or vector type `ty` that is `number` throughout. Each function has it once.
///
/// # Panics
/// If `ty` holds neither integers nor floats.
pub fn splat(c: &mut Converter<'_>, ty: Type, number: i64) -> Value {
    let scalar = Attr::number(ty.element_or_self(), number).expect("the type holds no numbers");
    let value = if ty.is_vector() { Attr::splat(ty, scalar) } else { scalar };
    c.once(value, |c| llvm::ConstantOp::build(c, ty, value).result(c))
}

/// The number or the elements `value`, with the type of a number changed to what it becomes.
pub fn lowered_constant(c: &mut Converter<'_>, value: Attr) -> Attr {
    let Some(old) = value.ty().map(Type::element_or_self).filter(|ty| ty.is_scalar()) else { return value };
    let new = c.ty(old);
    let convert = |number: Attr| {
        let bits = number.as_float().map(|float| float.bits() as i64).or_else(|| number.as_i64());
        bits.map(|bits| Attr::integer(new, bits))
    };
    let lowered = match value.as_elements() {
        _ if old == new => None,
        Some(elements) if old.is_integer() => elements.bitcast(new),
        Some(elements) => elements.map(new, convert),
        None => convert(value),
    };
    lowered.unwrap_or(value)
}

pub(crate) fn poison(c: &mut Converter<'_>, ty: Type) -> Value {
    c.once(Attr::from_type(ty), |c| emit(c, llvm::PoisonOp::def(), &[], ty))
}

/// The value of type `ty` that has each of `members` at its position.
pub(crate) fn aggregate<P: AsRef<[i64]>>(
    c: &mut Converter<'_>,
    ty: Type,
    members: impl IntoIterator<Item = (P, Value)>,
) -> Value {
    let empty = poison(c, ty);
    members.into_iter().fold(empty, |whole, (position, member)| {
        llvm::InsertValueOp::build(c, whole, member, position.as_ref()).result(c)
    })
}

/// The struct of `fields`.
pub(crate) fn record(c: &mut Converter<'_>, fields: &[Value]) -> Value {
    let ty = *llvm::LLVMStructType::literal(&types_of(c, fields));
    aggregate(c, ty, (0..).map(|position| [position]).zip(fields.iter().copied()))
}

/// The member of `whole` at `position`: the value that was put there, if that is in plain sight.
pub(crate) fn member(c: &mut Converter<'_>, whole: Value, position: &[i64]) -> Value {
    /// Enough for the descriptor of any usual memref. Without a bound, long rows of insertions take quadratic time.
    const MOST_STEPS: usize = 32;
    let mut rest = whole;
    for _ in 0..MOST_STEPS {
        let Some(insertion) = rest.defined_by::<llvm::InsertValueOp>(c) else { break };
        let written = insertion.position(c);
        if written == position {
            return insertion.value(c);
        }
        if written.starts_with(position) || position.starts_with(written) {
            break;
        }
        rest = insertion.container(c);
    }
    c.once_after(whole, Attr::i64_array(position), |c| {
        llvm::ExtractValueOp::build(c, whole, position).result(c)
    })
}

/// The address that `indices` lead to from `base`, which points at an `element`.
pub(crate) fn advance(c: &mut Converter<'_>, element: Type, base: Value, indices: &[GEPIndex]) -> Value {
    let ty = base.ty(c);
    llvm::GEPOp::with_indices(c, ty, element, base, indices, GEPNoWrapFlags::NONE).result(c)
}

/// How many bytes [`advance`] moves a pointer.
pub(crate) fn distance(c: &mut Converter<'_>, element: Type, indices: &[GEPIndex]) -> Value {
    let null = emit(c, llvm::ZeroOp::def(), &[], llvm::pointer_type());
    let end = advance(c, element, null, indices);
    address_as_index(c, end)
}

pub(crate) fn address_as_index(c: &mut Converter<'_>, pointer: Value) -> Value {
    let index = c.ty(Type::INDEX);
    emit(c, llvm::PtrToIntOp::def(), &[pointer], index)
}

/// `pointer` in the address space of the pointer type `ty`.
pub(crate) fn in_address_space(c: &mut Converter<'_>, pointer: Value, ty: Type) -> Value {
    if pointer.ty(c) == ty { pointer } else { emit(c, llvm::AddrSpaceCastOp::def(), &[pointer], ty) }
}

pub(crate) fn load(c: &mut Converter<'_>, ty: Type, address: Value) -> Value {
    emit(c, llvm::LoadOp::def(), &[address], ty)
}

/// The address of a copy of `value` on the stack.
pub(crate) fn spill(c: &mut Converter<'_>, value: Value) -> Value {
    let address = stack_slot(c, value.ty(c));
    llvm::StoreOp::build(c, value, address);
    address
}

pub(crate) fn stack_slot(c: &mut Converter<'_>, ty: Type) -> Value {
    let one = splat(c, Type::I64, 1);
    llvm::AllocaOp::build(c, llvm::pointer_type(), one, ty).result(c)
}

/// Runs `work`, and then gives back the stack that it took.
pub(crate) fn with_scoped_stack(c: &mut Converter<'_>, work: impl FnOnce(&mut Converter<'_>)) {
    let top = emit(c, llvm::StackSaveOp::def(), &[], llvm::pointer_type());
    work(c);
    llvm::StackRestoreOp::build(c, top);
}

pub(crate) fn compare(c: &mut Converter<'_>, predicate: ICmpPredicate, lhs: Value, rhs: Value) -> Value {
    llvm::ICmpOp::build(c, lhs, rhs, predicate).result(c)
}

pub(crate) fn select(c: &mut Converter<'_>, condition: Value, if_true: Value, if_false: Value) -> Value {
    llvm::SelectOp::build(c, condition, if_true, if_false).result(c)
}

/// Truncates the integers `value` to `ty`, or widens them with `extend`.
pub(crate) fn resize(c: &mut Converter<'_>, value: Value, ty: Type, extend: &'static OpDef) -> Value {
    let [old, new] = [value.ty(c), ty].map(|ty| ty.element_or_self().bit_width());
    if old == new {
        value
    } else {
        emit(c, if old < new { extend } else { llvm::TruncOp::def() }, &[value], ty)
    }
}

/// The region of `op`, if it may have more than one block.
pub(crate) fn region_with_branches(ir: &Ir, op: Op) -> Option<Region> {
    op.parent_region(ir).filter(|region| region.may_have_several_blocks(ir))
}

/// Moves what follows the insertion point to a new block, and leaves the point at the end of the old one.
pub(crate) fn split_here(c: &mut Converter<'_>) -> Block {
    let (point, head) = (c.point, c.point.block(c));
    let tail = c.unheard(|b| b.split_block(point));
    c.point = InsertPoint::End(head);
    tail
}
