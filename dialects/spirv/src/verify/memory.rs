//! Variables, memory operands and access chains.

use terrace_api::prelude::*;

use super::expect_type;
use crate::constraints::{SCALARS, component, pointee};
use crate::enums::{MemoryAccess, MemorySemantics, StorageClass};
use crate::syntax::alignment_after;
use crate::*;

fn pointer_of(value: Value, ir: &Ir) -> PointerType {
    PointerType::cast(value.ty(ir)).expect("the signature asks for a pointer")
}

pub fn has_one_ordering(semantics: MemorySemantics) -> bool {
    let orderings = MemorySemantics::ACQUIRE
        | MemorySemantics::RELEASE
        | MemorySemantics::ACQUIRE_RELEASE
        | MemorySemantics::SEQUENTIALLY_CONSISTENT;
    (semantics & orderings).value().count_ones() <= 1
}

/// Whether `ty` is a pointer into a physical storage buffer, or an array of them.
pub fn holds_physical_pointer(ty: Type) -> bool {
    let pointer = PointerType::cast(ArrayType::cast(ty).map_or(ty, ArrayType::element));
    pointer.is_some_and(PointerType::is_physical_buffer)
}

/// Whether `op` gives a value that a module declares once, outside its functions.
pub fn is_module_constant(op: Op, ir: &Ir) -> bool {
    op.is::<ReferenceOfOp>(ir)
        || op.is::<SpecConstantOperationOp>(ir)
        || op.is::<EXTConstantCompositeReplicateOp>(ir)
        || op.has(ir, Traits::ConstantLike) && op.def(ir).dialect == DIALECT.name
}

pub fn variable(op: VariableOp, ir: &Ir) -> Result {
    let pointer = pointer_of(op.pointer(ir), ir);
    let is_local = [op.storage_class(ir), pointer.storage_class()] == [StorageClass::Function; 2];
    ensure!(is_local, "its storage class must be Function; for the others, use spirv.GlobalVariable");
    if let Some(initializer) = op.initializer(ir) {
        let is_fine = |source: Op| is_module_constant(source, ir) || source.is::<AddressOfOp>(ir);
        ensure!(
            initializer.defining_op(ir).is_some_and(is_fine),
            "must start as a constant or as a global's address"
        );
        expect_type("the initializer", initializer.ty(ir), pointer.pointee())?;
    }
    let has = |name: &&str| op.discardable_attrs(ir).iter().any(|(key, _)| key == name);
    if let Some(name) = ["descriptor_set", "binding", "built_in"].into_iter().find(has) {
        bail!("only a spirv.GlobalVariable can have the attribute '{name}'");
    }
    ensure!(
        !holds_physical_pointer(pointer.pointee()) || has(&"aliased_pointer") != has(&"restrict_pointer"),
        "holds a physical pointer, so it needs one of 'aliased_pointer' and 'restrict_pointer'"
    );
    Ok(())
}

/// Checks that there is an alignment just if `access` asks for one, and gives its flags.
#[inline]
fn memory_operands(op: Op, ir: &Ir, access: Field) -> Result<MemoryAccess> {
    let flags = op.attr_of(ir, access).and_then(MemoryAccess::from_attr).unwrap_or_default();
    let (name, alignment) = (|field| op.def(ir).signature.name_of(field), alignment_after(access));
    match (flags.contains(MemoryAccess::ALIGNED), op.attr_of(ir, alignment)) {
        (true, None) => bail!("'{}' is Aligned, so '{}' must be given", name(access), name(alignment)),
        (false, Some(_)) => bail!("'{}' is given, so '{}' must be Aligned", name(alignment), name(access)),
        _ => Ok(flags),
    }
}

/// For a load or a store.
pub fn alignments(op: Op, ir: &Ir) -> Result {
    memory_operands(op, ir, LoadOp::MEMORY_ACCESS).map(drop)
}

pub fn copy(op: CopyMemoryOp, ir: &Ir) -> Result {
    let [target, source] = [op.target(ir), op.source(ir)].map(|pointer| pointer_of(pointer, ir).pointee());
    expect_type("what the source points to", source, target)?;
    memory_operands(*op, ir, CopyMemoryOp::MEMORY_ACCESS)?;
    memory_operands(*op, ir, CopyMemoryOp::SOURCE_MEMORY_ACCESS).map(drop)
}

pub fn matrix_load(op: Op, ir: &Ir) -> Result {
    matrix_access(op, ir, MemoryAccess::MAKE_POINTER_AVAILABLE)
}

pub fn matrix_store(op: Op, ir: &Ir) -> Result {
    matrix_access(op, ir, MemoryAccess::MAKE_POINTER_VISIBLE)
}

fn matrix_access(op: Op, ir: &Ir, forbidden: MemoryAccess) -> Result {
    let target = pointer_of(op.operand(ir, 0), ir).pointee();
    ensure!((SCALARS.accepts)(target), "the pointer must point to a scalar or vector, not to {target}");
    let flags = memory_operands(op, ir, KHRCooperativeMatrixLoadOp::MEMORY_OPERAND)?;
    ensure!(!flags.contains(forbidden), "cannot have the memory operand {forbidden}");
    Ok(())
}

pub fn block_read(op: INTELSubgroupBlockReadOp, ir: &Ir) -> Result {
    block_access(op.ptr(ir).ty(ir), op.value(ir).ty(ir))
}

pub fn block_write(op: INTELSubgroupBlockWriteOp, ir: &Ir) -> Result {
    block_access(op.ptr(ir).ty(ir), op.value(ir).ty(ir))
}

fn block_access(pointer: Type, value: Type) -> Result {
    let component = component(value);
    ensure!(pointee(pointer) == Some(component), "needs a pointer to {component}, not {pointer}");
    Ok(())
}

pub fn access_chain(op: Op, ir: &Ir) -> Result {
    chain(op, ir, AccessChainOp::INDICES)
}

pub fn offset_access_chain(op: Op, ir: &Ir) -> Result {
    chain(op, ir, OffsetAccessChainOp::INDICES)
}

fn chain(op: Op, ir: &Ir, indices: Field) -> Result {
    let base = pointer_of(op.operand(ir, 0), ir);
    let target = pointed_part(ir, base.pointee(), op.iter_values_of(ir, indices))?;
    let result = pointer_of(op.result(ir, 0), ir);
    if (result.pointee(), result.storage_class()) == (target, base.storage_class()) {
        return Ok(());
    }
    expect_type("the result", *result, *PointerType::new(target, base.storage_class()))
}
