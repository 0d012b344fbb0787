//! `--expand-strided-metadata`.

mod descriptor;

use descriptor::Descriptor;
use terrace_api::prelude::*;
use terrace_arith::{materialize_index, materialize_indices};
use terrace_memref::{
    AllocLikeOp, AssumeAlignmentOp, CollapseShapeOp, DimOp, ExpandShapeOp, ExtractAlignedPointerAsIndexOp,
    ExtractStridedMetadataOp, GetGlobalOp, MemorySpaceCastOp, ReinterpretCastOp, SubViewOp, ViewOp,
};
use terrace_rewrite::{Greedy, Pass, PassContext};
use terrace_shaped::Slice;

use crate::arithmetic::Arithmetic;
use crate::folds;

/// Turns subviews and reshapes of memrefs into index arithmetic and a `memref.reinterpret_cast`.
#[derive(Clone, Debug, Default)]
pub struct ExpandStridedMetadata;

impl Pass for ExpandStridedMetadata {
    const NAME: &str = "expand-strided-metadata";
    const DOC: &str = "Computes the offsets, sizes and strides of memref views with affine ops";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let patterns = folds()
            .with_root(SubViewOp::def(), reinterpret_view)
            .with_root(ExpandShapeOp::def(), reinterpret_view)
            .with_root(CollapseShapeOp::def(), reinterpret_view)
            .with(metadata_of_producer)
            .with(pointer_of_view);
        Greedy::default().apply(ir, op, &patterns);
        Ok(())
    }
}

fn reinterpret_view(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let ty = op.result(b, 0).ty(b);
    // A cast must repeat a static offset, and takes no negative one.
    ty.strides_and_offset().filter(|&(_, offset)| offset >= 0 || offset == DYNAMIC)?;
    let Descriptor { base, layout } = Descriptor::of_view(b, op)?;
    if op.is::<SubViewOp>(b) {
        replace_size_queries(b, op.result(b, 0), &layout.sizes);
    }
    let layout = layout.fitted(b, base.ty(b));
    let view = b.create(&layout.spec(ReinterpretCastOp::def(), &[base], Some(ty)));
    b.replace_op_with(op, view);
    Some(())
}

/// The size of a subview can be an affine symbol, which that of the cast that replaces it cannot.
fn replace_size_queries(b: &mut Builder<'_>, view: Value, sizes: &[ValueOrAttr]) {
    for query in view.users(b).filter_map(|user| user.cast::<DimOp>(b)).collect::<Vec<_>>() {
        let dim = b.constant_i64(query.index(b)).and_then(|dim| usize::try_from(dim).ok());
        if let Some(&size) = dim.and_then(|dim| sizes.get(dim)) {
            let size = materialize_index(b, size);
            b.replace_op(query, &[size]);
        }
    }
}

/// Takes the metadata of a memref from the op that makes it.
fn metadata_of_producer(op: ExtractStridedMetadataOp, b: &mut Builder<'_>) -> Option<()> {
    let (source, old_base) = (op.source(b), op.base_buffer(b));
    let producer = source.defining_op(b).filter(|producer| *producer != *op)?;
    let Descriptor { base, layout } = if producer.is::<AllocLikeOp>(b) || producer.is::<GetGlobalOp>(b) {
        let is_base_needed = !old_base.is_unused(b);
        Descriptor::of_buffer(b, producer, is_base_needed.then(|| old_base.ty(b)))?
    } else if let Some(cast) = producer.cast::<ReinterpretCastOp>(b) {
        let original = cast.source(b);
        Descriptor { base: Descriptor::extract(b, original)?.base, layout: Slice::of(b, &cast) }
    } else if producer.is::<AssumeAlignmentOp>(b) || producer.is::<MemorySpaceCastOp>(b) {
        return look_through(op, b, producer.operand(b, 0));
    } else if producer.is::<ExtractStridedMetadataOp>(b) {
        let zero = b.index(0);
        b.replace_op(op, &[source, zero]);
        return Some(());
    } else {
        Descriptor::of_view(b, producer)?
    };
    let mut results: Values = smallvec![base];
    for list in [layout.offsets, layout.sizes, layout.strides] {
        results.extend(materialize_indices(b, &list));
    }
    b.replace_op(op, &results);
    Some(())
}

/// Takes the metadata from `original`, which differs from the source at most in its memory space.
fn look_through(op: ExtractStridedMetadataOp, b: &mut Builder<'_>, original: Value) -> Option<()> {
    original.ty(b).is_strided().then_some(())?;
    let (mut results, base) = (ExtractStridedMetadataOp::build(b, original).results(b), op.base_buffer(b));
    let ty = base.ty(b);
    if !base.is_unused(b) && results[0].ty(b) != ty {
        results[0] = MemorySpaceCastOp::build(b, ty, results[0]).dest(b);
    }
    b.replace_op(op, &results);
    Some(())
}

/// A view has the pointer of its source, unless it is a `memref.view` that starts further on.
fn pointer_of_view(op: ExtractAlignedPointerAsIndexOp, b: &mut Builder<'_>) -> Option<()> {
    let source = op.source(b);
    let producer = source.defining_op(b)?;
    let is_shifted = producer.cast::<ViewOp>(b).is_some_and(|view| !b.is_zero(view.byte_shift(b)));
    let view =
        producer.interface::<dyn ViewLike>(b).filter(|view| !is_shifted && view.view_result(b) == source)?;
    let original =
        Some(view.view_source(b)).filter(|&original| original != source && original.ty(b).is_memref())?;
    op.set_source(b, original);
    Some(())
}
