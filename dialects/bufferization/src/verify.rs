use terrace_api::prelude::*;
use terrace_shaped::verify_dynamic_sizes;

use crate::*;

pub fn alloc_tensor(op: AllocTensorOp, ir: &Ir) -> Result {
    if op.copy(ir).is_none() {
        return verify_dynamic_sizes(ir, *op, AllocTensorOp::DYNAMIC_SIZES);
    }
    ensure!(
        op.range_of(ir, AllocTensorOp::DYNAMIC_SIZES).is_empty(),
        "a copy takes its sizes from the original"
    );
    Ok(())
}

pub fn materialization(op: MaterializeInDestinationOp, ir: &Ir) -> Result {
    let (source, dest) = (op.source(ir).ty(ir), op.dest(ir).ty(ir));
    ensure!(source.rank() == dest.rank(), "{source} and {dest} must have the same rank");
    ensure!(dest.is_memref() || !op.restrict(ir), "only a memref destination can be 'restrict'");
    ensure!(dest.is_memref() == op.writable(ir), "a memref destination, and no other, must be 'writable'");
    Ok(())
}

pub fn same_shape(op: Op, ir: &Ir) -> Result {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir));
    ensure!(from.shape() == to.shape(), "{from} and {to} must have the same shape");
    Ok(())
}

pub fn dealloc(op: DeallocOp, ir: &Ir) -> Result {
    let [wanted, found] =
        [DeallocOp::MEMREFS, DeallocOp::CONDITIONS].map(|field| op.range_of(ir, field).len());
    ensure!(found == wanted, "needs a condition for each of its {wanted} buffers, but has {found}");
    Ok(())
}

pub fn dialect_attribute(op: Op, ir: &Ir, name: Name, _: Attr) -> Result {
    ensure!(name == MANUAL_DEALLOCATION, "the bufferization dialect has no attribute '{name}' for ops");
    let manages_memory = |effect: &Effect| effect.is_allocation() || effect.kind == EffectKind::Free;
    ensure!(
        own_effects(ir, op).is_some_and(|effects| effects.iter().any(manages_memory)),
        "'{name}' is only for ops that allocate or free"
    );
    Ok(())
}

pub struct ArgumentAttributes;

impl SignatureAttributes for ArgumentAttributes {
    fn verify(
        &self,
        function: Op,
        ir: &Ir,
        part: SignaturePart,
        _: usize,
        name: Name,
        value: Attr,
    ) -> Result {
        if part == SignaturePart::Result {
            return Ok(());
        }
        if name == WRITABLE {
            ensure!(value.as_bool().is_some(), "'{name}' must be true or false");
            ensure!(
                function.regions(ir).any(|body| !body.is_empty(ir)),
                "'{name}' needs a function with a body"
            );
        } else if name == ACCESS {
            let is_known = matches!(value.as_str(), Some("none" | "read" | "write" | "read-write"));
            ensure!(is_known, r#"'{name}' must be "none", "read", "write" or "read-write""#);
        } else {
            ensure!(
                name == BUFFER_LAYOUT,
                "the bufferization dialect has no attribute '{name}' for arguments"
            );
            ensure!(value.is_memref_layout(), "'{name}' must be the layout of a memref");
        }
        Ok(())
    }
}
