//! Who frees what. The buffers that the lowering makes are freed for the program, and its own memrefs are left to it.

use terrace_api::prelude::*;
use terrace_bufferization::{
    DeallocOp, DeallocTensorOp, MANUAL_DEALLOCATION, MaterializeInDestinationOp, ToBufferOp, WRITABLE,
    copy_as,
};
use terrace_func::{CallIndirectOp, FuncOp, ReturnOp};
use terrace_memref::{AllocOp, RankOp};
use terrace_sparse_tensor::{ArrayOp, LevelArrayOp};

/// Marks the program's own memrefs for the deallocation pass to leave alone, and tells whether that may run.
pub fn set_program_buffers_apart(ir: &mut Ir, module: Op) -> bool {
    for op in module.pre_order(ir).filter(|&op| shows_tensor(ir, op)).collect::<Vec<_>>() {
        // The program may keep or free such a buffer, so it gets one of its own.
        let buffer = op.result(ir, 0);
        if !escapes(ir, buffer).is_empty() {
            let uses: Vec<_> = buffer.uses(ir).collect();
            let (point, ty, b) = (InsertPoint::after(ir, op), buffer.ty(ir), &mut Builder::before(ir, op));
            let Some(copy) = b.at(point, |b| copy_as(b, buffer, ty, ALIGNMENT)) else { return false };
            uses.into_iter().for_each(|user| b.set_operand(user.op, user.index, copy));
        }
    }
    let needless: Vec<Op> = module.find_all::<DeallocTensorOp>(ir).into_iter().map(Op::from).collect();
    ir.builder().erase_ops(&needless);
    for op in module.pre_order(ir).filter(|&op| manages_memory(ir, op)).collect::<Vec<_>>() {
        ir.builder().set_attr(op, MANUAL_DEALLOCATION, Attr::UNIT);
    }
    edit_memref_results(ir, module, |marks| marks.with_entry(Name::new(MANUAL_DEALLOCATION), Attr::UNIT));
    true
}

/// Forbids `function` to write to its tensor arguments, so that a call need not copy them, and tells for each
/// argument whether that was done. A program that asks for writes in place is left as it is.
pub fn protect_tensors(ir: &mut Ir, function: FuncOp) -> Vec<bool> {
    let is_in_place = |op: Op| op.is::<MaterializeInDestinationOp>(ir);
    let may_protect = !ir.root().pre_order(ir).any(is_in_place);
    let inputs = function.function_type(ir).as_function().unwrap_or_default().0;
    let protect = |(index, ty): (usize, &Type)| {
        let marks = function.part_attrs(ir, SignaturePart::Argument, index);
        let is_protected = may_protect && ty.is_tensor() && marks.get(WRITABLE) != Some(Attr::TRUE);
        (is_protected, if is_protected { marks.with_entry(Name::new(WRITABLE), Attr::FALSE) } else { marks })
    };
    let (protected, marks): (Vec<_>, Vec<_>) = inputs.iter().enumerate().map(protect).collect();
    if protected.contains(&true) {
        ir.builder().set_attr_of(function, FuncOp::ARG_ATTRS, Attr::array(&marks));
    }
    protected
}

/// Removes the marks from functions and calls, on which they mean nothing to later passes.
pub fn remove_marks(ir: &mut Ir, module: Op) {
    for op in module.find_all::<CallIndirectOp>(ir) {
        ir.builder().set_attr(op, MANUAL_DEALLOCATION, None);
    }
    edit_memref_results(ir, module, |marks| marks.without_entry(MANUAL_DEALLOCATION));
}

/// Whether nothing but the caller of `function` can reach the buffer that it returns at `position`.
pub fn gives_away(ir: &Ir, function: FuncOp, position: usize) -> bool {
    let is_return = |op: Op| op.is::<ReturnOp>(ir) && op.parent_op(ir) == Some(*function);
    function.children(ir).filter(|&op| is_return(op)).all(|exit| {
        let buffer = viewed_buffer(ir, exit.operand(ir, position));
        let is_new = buffer.defining_op(ir).is_some_and(|op| op.is::<AllocOp>(ir) || shows_tensor(ir, op));
        buffer.ty(ir).is_tensor() || is_new && escapes(ir, buffer).into_iter().all(is_return)
    })
}

/// What bufferization gives the buffer of a tensor.
const ALIGNMENT: u64 = 64;

/// Whether `op` gives the buffer of a tensor, or of one of the arrays of a sparse tensor.
fn shows_tensor(ir: &Ir, op: Op) -> bool {
    op.is::<ToBufferOp>(ir) || op.is::<ArrayOp>(ir) || op.is::<LevelArrayOp>(ir)
}

fn manages_memory(ir: &Ir, op: Op) -> bool {
    let is_on_memref = |effect: &Effect| effect.on.is_some_and(|on| on.ty(ir).is_memref());
    let manages = |effect: &Effect| matches!(effect.kind, EffectKind::Allocate | EffectKind::Free);
    op.is::<CallIndirectOp>(ir)
        || op.is::<DeallocOp>(ir)
        || own_effects(ir, op)
            .is_some_and(|effects| effects.iter().any(|one| manages(one) && is_on_memref(one)))
}

fn edit_memref_results(ir: &mut Ir, module: Op, edit: impl Fn(Attr) -> Attr) {
    for function in module.find_all::<FuncOp>(ir) {
        for (index, ty) in function.part_types(ir, SignaturePart::Result).iter().enumerate() {
            if ty.is_memref() {
                let marks = edit(function.part_attrs(ir, SignaturePart::Result, index));
                function.set_part_attrs(&mut ir.builder(), SignaturePart::Result, index, marks);
            }
        }
    }
}

/// The ops that may free `buffer` or keep its address. An external function does neither, unless it returns a memref.
fn escapes(ir: &Ir, buffer: Value) -> Vec<Op> {
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![buffer], FxHashSet::default());
    while let Some(view) = pending.pop() {
        for Use { op, index } in seen.insert(view).then(|| view.uses(ir)).into_iter().flatten() {
            let mut memrefs = op.iter_results(ir).filter(|result| result.ty(ir).is_memref());
            let is_only_accessed = || {
                let effects = own_effects(ir, op).unwrap_or_default();
                let mut own = effects.iter().filter(|effect| effect.on == Some(view)).peekable();
                own.peek().is_some() && own.all(|effect| effect.kind != EffectKind::Free)
            };
            let callee =
                op.interface::<dyn Call>(ir).and_then(|call| call.resolve_target(ir)?.cast::<FuncOp>(ir));
            if op.implements::<dyn ViewLike>(ir) {
                pending.extend(memrefs);
            } else if let Some(callee) = callee {
                match callee.body(ir).entry(ir) {
                    Some(entry) => pending.extend(entry.iter_arguments(ir).nth(index)),
                    None => found.extend(memrefs.next().map(|_| op)),
                }
            } else if !(op.implements::<dyn ShapedDim>(ir) || op.is::<RankOp>(ir) || is_only_accessed()) {
                found.push(op);
            }
        }
    }
    found
}
