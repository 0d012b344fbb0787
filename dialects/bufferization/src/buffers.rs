//! Allocating, casting and copying buffers.

use terrace_api::prelude::*;
use terrace_memref::{AllocLikeOp, AllocOp, Container, CopyOp, MemRefs, can_cast};

/// Whether a `memref.cast` between the types is valid and claims nothing new about strides or the offset.
pub fn cast_always_succeeds(from: Type, to: Type) -> bool {
    let keeps_layout = || {
        let (Some((strides, offset)), Some((wanted_strides, wanted_offset))) =
            (from.strides_and_offset(), to.strides_and_offset())
        else {
            return false;
        };
        let mut entries = strides.iter().zip(&wanted_strides).chain([(&offset, &wanted_offset)]);
        let is_known = entries.all(|(&entry, &wanted)| entry != DYNAMIC || wanted == DYNAMIC);
        is_known && (!to.has_identity_layout() || from.is_contiguous())
    };
    from == to
        || can_cast(from, to)
            && (to.is_unranked()
                || from.is_ranked_memref() && (from.layout() == to.layout() || keeps_layout()))
}

/// The sizes of `buffer` in the dimensions where the type `like` is dynamic.
pub fn dynamic_sizes(b: &mut Builder<'_>, buffer: Value, like: Type) -> Values {
    let dims = like.shape().unwrap_or_default().iter().enumerate().filter(|&(_, &size)| size == DYNAMIC);
    dims.map(|(dim, _)| MemRefs::size_value(b, buffer, dim)).collect()
}

/// Allocates a buffer of a ranked type, if one without symbols in its layout can have that type.
///
/// An `alignment` of 0 asks for none.
pub fn allocate(b: &mut Builder<'_>, ty: Type, sizes: &[Value], alignment: u64) -> Option<Value> {
    (ty.is_ranked_memref() && ty.layout_map()?.symbols() == 0).then_some(())?;
    let mut spec = AllocLikeOp::spec(AllocOp::def(), b, ty, sizes, &[]);
    spec.set_attr_of(AllocLikeOp::ALIGNMENT, (alignment > 0).then(|| Attr::i64(alignment as i64)));
    Some(b.create(&spec).result(b, 0))
}

/// Copies `buffer` to a new buffer of the type `ty`, if such a buffer can be allocated.
pub fn copy_as(b: &mut Builder<'_>, buffer: Value, ty: Type, alignment: u64) -> Option<Value> {
    let source = buffer.ty(b);
    (source.is_ranked_memref() && source.has_compatible_shape(ty) && ty.is_ranked_memref()).then_some(())?;
    let plain = ty.with_layout(None);
    let allocated = if ty.layout_map()?.symbols() == 0 { ty } else { plain };
    cast_always_succeeds(allocated, ty).then_some(())?;
    let sizes = dynamic_sizes(b, buffer, ty);
    let copy = allocate(b, allocated, &sizes, alignment)?;
    CopyOp::build(b, buffer, copy);
    Some(MemRefs::cast_if_needed(b, ty, copy))
}

/// `buffer` as the type `ty`: itself, a cast if that always succeeds, or else a copy.
pub fn cast_or_copy(b: &mut Builder<'_>, buffer: Value, ty: Type, alignment: u64) -> Option<Value> {
    match cast_always_succeeds(buffer.ty(b), ty) {
        true => Some(MemRefs::cast_if_needed(b, ty, buffer)),
        false => copy_as(b, buffer, ty, alignment),
    }
}
