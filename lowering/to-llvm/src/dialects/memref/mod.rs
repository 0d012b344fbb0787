//! `--expand-strided-metadata` and `--expand-realloc` remove the ops that have no pattern here, but for DMA.

mod access;
mod storage;
mod views;

use terrace_api::prelude::*;
use terrace_conversion::{Conversion, Converter};
use terrace_memref as memref;

use crate::types::require_lowered_types;
use crate::{MemRef, Options, UnrankedMemRef};

pub fn add_rules(conversion: &mut Conversion, options: Options) {
    add(conversion, memref::AllocOp::def(), move |op, c| storage::allocate(op, c, options));
    add(conversion, memref::DeallocOp::def(), move |op, c| storage::free(op, c, options));
    add(conversion, memref::AllocaOp::def(), storage::allocate_on_stack);
    add(conversion, memref::GlobalOp::def(), storage::global);
    add(conversion, memref::GetGlobalOp::def(), storage::get_global);
    conversion.pattern(memref::AllocaScopeOp::def(), storage::scope);

    add(conversion, memref::LoadOp::def(), access::load);
    add(conversion, memref::StoreOp::def(), access::store);
    add(conversion, memref::CopyOp::def(), access::copy);
    add(conversion, memref::PrefetchOp::def(), access::prefetch);
    add(conversion, memref::AtomicRMWOp::def(), access::atomic_update);
    add(conversion, memref::GenericAtomicRMWOp::def(), access::generic_atomic_update);
    add(conversion, memref::AssumeAlignmentOp::def(), access::assume_alignment);
    add(conversion, memref::DistinctObjectsOp::def(), access::assume_distinct);

    add(conversion, memref::DimOp::def(), views::dim);
    add(conversion, memref::RankOp::def(), views::rank);
    add(conversion, memref::ExtractAlignedPointerAsIndexOp::def(), views::aligned_pointer);
    add(conversion, memref::ExtractStridedMetadataOp::def(), views::metadata);
    add(conversion, memref::CastOp::def(), views::cast);
    add(conversion, memref::MemorySpaceCastOp::def(), views::cast_memory_space);
    add(conversion, memref::ReinterpretCastOp::def(), views::reinterpret);
    add(conversion, memref::ReshapeOp::def(), views::reshape);
    add(conversion, memref::TransposeOp::def(), views::transpose);
    add(conversion, memref::ViewOp::def(), views::view);
}

/// Adds a pattern that may assume that all the types of its op can be lowered.
fn add<T: OpKind>(
    conversion: &mut Conversion,
    def: &'static OpDef,
    pattern: impl Fn(T, &mut Converter<'_>) -> Option<()> + Send + Sync + 'static,
) {
    conversion.pattern(def, move |op: Op, c| {
        require_lowered_types(c, op)?;
        pattern(T::assume(op), c)
    });
}

/// The allocated and the aligned pointer of a memref, ranked or not.
fn pointers_of(c: &mut Converter<'_>, memref: Value) -> Option<[Value; 2]> {
    match MemRef::of(c, memref) {
        Some(ranked) => Some(ranked.pointers(c)),
        None => Some(UnrankedMemRef::of(c, memref)?.pointers(c)),
    }
}
