//! Allocating, casting and copying buffers.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, ConstantOp, MulIOp, materialize_index};
use terrace_memref::{AllocLikeOp, AllocOp, Container, CopyOp, MemRefs, ReinterpretCastOp, can_cast};
use terrace_shaped::Slice;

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
    let allocated = if ty.layout_map()?.symbols() == 0 { ty } else { ty.with_layout(None) };
    let copy = if cast_always_succeeds(allocated, ty) {
        let sizes = dynamic_sizes(b, buffer, ty);
        allocate(b, allocated, &sizes, alignment)?
    } else {
        allocate_with_gaps(b, buffer, ty, alignment)?
    };
    CopyOp::build(b, buffer, copy);
    Some(MemRefs::cast_if_needed(b, ty, copy))
}

/// Allocates room for the static strides of `ty` at the sizes of `like`, and views it as a `ty`.
fn allocate_with_gaps(b: &mut Builder<'_>, like: Value, ty: Type, alignment: u64) -> Option<Value> {
    let (strides, offset) =
        ty.strides_and_offset().filter(|&(_, offset)| offset >= 0 || offset == DYNAMIC)?;
    let sizes = join_mixed(ty.shape()?, &dynamic_sizes(b, like, ty));
    let dims: Vec<_> = sizes.iter().copied().zip(strides).collect();
    let mut reach = ConstantOp::index(b, 1);
    for &(size, stride) in dims.iter().filter(|&&(_, stride)| stride != DYNAMIC) {
        let [size, distance] =
            [size, Attr::index(stride.abs()).into()].map(|factor| materialize_index(b, factor));
        let extent = MulIOp::build(b, size, distance).result(b);
        reach = AddIOp::build(b, reach, extent).result(b);
    }
    // Starting that far in leaves room for negative strides.
    let offset = if offset == DYNAMIC { reach.into() } else { ValueOrAttr::from(Attr::index(offset)) };
    let start = materialize_index(b, offset);
    let mut length = AddIOp::build(b, start, reach).result(b);
    // Each dynamic stride steps over all that the others span.
    let mut strides = MixedValues::new();
    for (size, stride) in dims.into_iter().rev() {
        strides.insert(0, if stride == DYNAMIC { length.into() } else { Attr::index(stride).into() });
        if stride == DYNAMIC {
            let size = materialize_index(b, size);
            length = MulIOp::build(b, length, size).result(b);
        }
    }
    let flat = allocate(b, ty.with_layout(None).with_shape(&[DYNAMIC]), &[length], alignment)?;
    let layout = Slice { offsets: smallvec![offset], sizes, strides };
    Some(b.create(&layout.spec(ReinterpretCastOp::def(), &[flat], Some(ty))).result(b, 0))
}

/// `buffer` as the type `ty`: itself, a cast if that always succeeds, or else a copy.
pub fn cast_or_copy(b: &mut Builder<'_>, buffer: Value, ty: Type, alignment: u64) -> Option<Value> {
    match cast_always_succeeds(buffer.ty(b), ty) {
        true => Some(MemRefs::cast_if_needed(b, ty, buffer)),
        false => copy_as(b, buffer, ty, alignment),
    }
}
