//! Copying a buffer of any rank.

use terrace_api::prelude::*;
use terrace_arith::{ConstantOp, MulIOp};
use terrace_bufferization::{MANUAL_DEALLOCATION, copy_as};
use terrace_memref::{AllocOp, CopyOp, DeallocOp, DimOp, RankOp, ReshapeOp, StoreOp};
use terrace_scf::{ForOp, YieldOp};

/// Copies `buffer` to a new heap buffer of the type `ty`.
pub fn clone_as(b: &mut Builder<'_>, buffer: Value, ty: Type) -> Result<Value> {
    let source = buffer.ty(b);
    if source == ty && ty.is_unranked() {
        return Ok(clone_unranked(b, buffer));
    }
    copy_as(b, buffer, ty, 0).ok_or_else(|| error!("cannot allocate a {ty} for a copy of {source}"))
}

/// Allocates as many elements as `buffer` has, and views them in its shape.
fn clone_unranked(b: &mut Builder<'_>, buffer: Value) -> Value {
    let (ty, rank) = (buffer.ty(b), RankOp::build(b, buffer).result(b));
    let [zero, one] = [0, 1].map(|number| ConstantOp::index(b, number));
    let allocation = AllocOp::build(b, Type::memref(&[DYNAMIC], Type::INDEX), &[rank], &[]);
    let shape = allocation.memref(b);
    let product = ForOp::build(b, &[Type::INDEX], zero, rank, one, &[one]);
    b.fill_block(product.body(b), &[Type::INDEX; 2], |b, arguments| {
        let size = DimOp::build(b, buffer, arguments[0]).result(b);
        StoreOp::build(b, size, shape, &arguments[..1]);
        let count = MulIOp::build(b, arguments[1], size).result(b);
        YieldOp::build(b, &[count]);
    });
    let flat = Type::memref_with(&[DYNAMIC], ty.element_or_self(), None, ty.memory_space());
    let elements = AllocOp::build(b, flat, &product.results(b), &[]).memref(b);
    let clone = ReshapeOp::build(b, ty, elements, shape).result(b);
    let release = DeallocOp::build(b, shape);
    b.set_attr(allocation, MANUAL_DEALLOCATION, Attr::UNIT);
    b.set_attr(release, MANUAL_DEALLOCATION, Attr::UNIT);
    CopyOp::build(b, buffer, clone);
    clone
}
