//! The stack memory of an inlined function, which no longer has a frame of its own.

use terrace_api::prelude::*;

use crate::*;

/// The start of the region whose frame holds what is allocated at `op`.
fn frame_start(ir: &Ir, op: Op) -> InsertPoint {
    let owns_frame = |op: Op| {
        op.might_have(ir, Traits::IsolatedFromAbove) || op.might_have(ir, Traits::AutomaticAllocationScope)
    };
    let mut regions = std::iter::successors(op.parent_region(ir), |region| region.parent_region(ir));
    let frame = regions.find(|region| region.parent_op(ir).is_none_or(owns_frame));
    frame
        .and_then(|region| region.entry(ir))
        .map_or(InsertPoint::before(op), |entry| InsertPoint::start(ir, entry))
}

/// Gives the callee its own copy of what `pointer` addresses, unless it could not tell the difference.
pub fn pass_by_value(
    b: &mut Builder<'_>,
    call: Op,
    callee: LLVMFuncOp,
    pointer: Value,
    attrs: Attr,
) -> Value {
    let Some(ty) = attrs.get("llvm.byval").and_then(Attr::as_type) else { return pointer };
    let Some(layout) = Layout::of(ty) else { return pointer };
    let natural = layout.alignment as i64;
    let alignment =
        attrs.get("llvm.align").and_then(Attr::as_i64).map_or(natural, |asked| asked.max(natural));
    let only_reads = callee.memory_effects(b).is_some_and(|effects| {
        [effects.arg_mem(), effects.other()]
            .iter()
            .all(|access| matches!(access, ModRefInfo::None | ModRefInfo::Read))
    });
    let known_alignment = pointer.defined_by::<AllocaOp>(b).and_then(|alloca| alloca.alignment(b));
    if only_reads && alignment <= known_alignment.unwrap_or(natural) {
        return pointer;
    }
    let copy = b.at(frame_start(b, call), |b| {
        let one = ConstantOp::integer(b, Type::I64, 1);
        AllocaOp::build(b, pointer.ty(b), one, ty)
    });
    copy.set_alignment(b, Some(alignment));
    let size = ConstantOp::integer(b, Type::I64, layout.size as i64);
    MemcpyOp::build(b, copy.result(b), pointer, size, false);
    copy.result(b)
}

fn has_lifetime_markers(ir: &Ir, pointer: Value) -> bool {
    pointer.users(ir).any(|user| user.is::<LifetimeStartOp>(ir) || user.is::<LifetimeEndOp>(ir))
}

fn fixed_size(ir: &Ir, alloca: AllocaOp) -> Option<Attr> {
    alloca.array_size(ir).defining_op(ir)?.constant_value(ir).filter(|size| size.is_integer())
}

fn allocates_on_stack(ir: &Ir, op: Op) -> bool {
    own_effects(ir, op).is_some_and(|all| all.iter().any(|effect| effect.kind == EffectKind::AllocateOnStack))
}

/// Moves allocations of a fixed size to the caller's entry, and frees the others where the callee returns.
pub fn contain_allocations(b: &mut Builder<'_>, call: Op, blocks: &[Block], ops: &[Op]) {
    let Some(&entry) = blocks.first() else { return };
    let (mut fixed, mut grows) = (Vec::new(), false);
    let runs_once = frame_start(b, call).block(b) == call.parent_block(b);
    for &op in ops {
        match op.cast::<AllocaOp>(b).and_then(|alloca| Some((alloca, fixed_size(b, alloca)?))) {
            Some(sized) if op.parent_block(b) == entry => fixed.push(sized),
            Some(_) => grows |= !runs_once,
            None => grows |= allocates_on_stack(b, op),
        }
    }
    b.location = call.location(b);
    let top = grows
        .then(|| b.at(InsertPoint::start(b, entry), |b| StackSaveOp::build(b, pointer_type()).result(b)));
    let (start, mut marked) = (frame_start(b, call), Vec::new());
    for (alloca, size) in fixed {
        let pointer = alloca.result(b);
        if size.as_i64() != Some(0) && !has_lifetime_markers(b, pointer) {
            b.at(InsertPoint::before(alloca), |b| LifetimeStartOp::build(b, pointer));
            marked.push(pointer);
        }
        let size = b.at(start, |b| ConstantOp::build(b, alloca.array_size(b).ty(b), size).result(b));
        b.move_op(alloca, start);
        alloca.set_array_size(b, size);
    }
    for block in blocks {
        let Some(exit) = block.last_op(b).filter(|last| last.has(b, Traits::ReturnLike)) else { continue };
        b.at(InsertPoint::before(exit), |b| {
            top.into_iter().for_each(|top| _ = StackRestoreOp::build(b, top));
            marked.iter().for_each(|&pointer| _ = LifetimeEndOp::build(b, pointer));
        });
    }
}

/// A tail call promises to use none of its caller's stack, and those inlined for `call` have a new caller.
pub fn demote_tail_calls(b: &mut Builder<'_>, call: CallOp, ops: &[Op]) {
    if matches!(call.tail_call_kind(b), TailCallKind::Tail | TailCallKind::Musttail) {
        return;
    }
    for &op in ops {
        if let Some(inner) =
            op.cast::<CallOp>(b).filter(|inner| inner.tail_call_kind(b) == TailCallKind::Tail)
        {
            inner.set_tail_call_kind(b, TailCallKind::None);
        }
    }
}
