//! The tensor ops that measure, view or update an operand.

use std::ops::Range;

use terrace_api::prelude::*;
use terrace_memref::{self as memref, CopyOp, MemRefs, SubViewOp};
use terrace_shaped::{KeptDims, Slice, is_whole_slice, shape_of, static_sizes};
use terrace_tensor::*;

use super::attach_to;
use crate::{Access, Bufferizable, Environment, Layout, Pairing, Placement, Rewriter, Storage};

pub fn attach() {
    attach_to!(CastOp, CollapseShapeOp, DimOp, ExpandShapeOp, ExtractOp, ExtractSliceOp, InsertOp);
    attach_to!(InsertSliceOp, ParallelInsertSliceOp, RankOp, ReshapeOp);
}

/// Views `slice` of `buffer` in `shape`, which may leave out dimensions of size 1.
fn subview(b: &mut Builder<'_>, buffer: Value, slice: &Slice, shape: &[i64]) -> Result<Value> {
    let kept = KeptDims::of(&static_sizes(&slice.sizes), shape);
    let view = SubViewOp::of_slice(b, buffer, slice, kept.as_ref());
    view.map(|view| view.result(b)).ok_or_else(|| error!("cannot take a slice of {}", buffer.ty(b)))
}

/// Copies `source` to `slice` of `target`.
pub fn copy_to_slice(b: &mut Builder<'_>, source: Value, target: Value, slice: &Slice) -> Result {
    let view = subview(b, target, slice, shape_of(b, source))?;
    CopyOp::build(b, source, view);
    Ok(())
}

impl Bufferizable for DimOp {
    fn access(&self, _: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access::default()
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let size = memref::DimOp::build(b, self.source(b), self.index(b)).result(b);
        rewriter.replace(b, *self, size)
    }
}

impl Bufferizable for RankOp {
    fn access(&self, _: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access::default()
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let rank = memref::RankOp::build(b, self.tensor(b)).result(b);
        rewriter.replace(b, *self, rank)
    }
}

impl Bufferizable for ExtractOp {
    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let element = memref::LoadOp::build(b, self.tensor(b), &self.indices(b)).result(b);
        rewriter.replace(b, *self, element)
    }
}

impl Bufferizable for InsertOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access::update([self.result(ir)])
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        memref::StoreOp::build(b, self.scalar(b), self.dest(b), &self.indices(b));
        rewriter.replace(b, *self, self.dest(b))
    }
}

impl Bufferizable for CastOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access::forward([self.dest(ir)])
    }

    fn storage(&self, ir: &Ir, _: &Environment<'_>, _: Value) -> Storage {
        Storage { has_identity_layout: !self.source(ir).ty(ir).is_unranked(), ..Storage::NEW }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let (source, tensor) = (self.source(b), self.dest(b).ty(b));
        let ty = match tensor.shape() {
            Some(shape) if source.ty(b).is_ranked_memref() => source.ty(b).with_shape(shape),
            _ => Layout::Dynamic.buffer_type(tensor, source.ty(b).memory_space()),
        };
        let cast = MemRefs::cast_if_needed(b, ty, source);
        rewriter.replace(b, *self, cast)
    }
}

impl Bufferizable for ExtractSliceOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access { slice: Some(Box::new(Slice::of(ir, self))), ..Access::view(self.result(ir)) }
    }

    fn storage(&self, _: &Ir, _: &Environment<'_>, _: Value) -> Storage {
        Storage { has_identity_layout: false, ..Storage::NEW }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let view = subview(b, self.source(b), &Slice::of(b, self), shape_of(b, self.result(b)))?;
        rewriter.replace(b, *self, view)
    }
}

/// The access of an op that inserts its first operand into its second.
fn insertion_access(ir: &Ir, insertion: &impl OffsetSizeStride, index: usize) -> Access {
    let op = insertion.as_op();
    if index == 0 {
        return Access { pairing: Pairing::CopiedTo(1), ..Access::read() };
    }
    Access {
        reads: !is_whole_slice(ir, insertion, shape_of(ir, op.operand(ir, 1))),
        slice: Some(Box::new(Slice::of(ir, insertion))),
        placement: if op.result_count(ir) == 0 { Placement::Fixed } else { Placement::Free },
        ..Access::update(op.iter_results(ir))
    }
}

fn rewrite_insertion(
    b: &mut Builder<'_>,
    rewriter: &Rewriter<'_>,
    insertion: &impl OffsetSizeStride,
) -> Result {
    let op = insertion.as_op();
    let (source, target) = (op.operand(b, 0), op.operand(b, 1));
    if !rewriter.is_copy_needless(b) {
        copy_to_slice(b, source, target, &Slice::of(b, insertion))?;
    }
    b.replace_op(op, &[target][..op.result_count(b)]);
    Ok(())
}

macro_rules! insertions {
    ($($view:ident),*) => {$(
        impl Bufferizable for $view {
            fn access(&self, ir: &Ir, _: &Environment<'_>, index: usize) -> Access {
                insertion_access(ir, self, index)
            }

            fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
                rewrite_insertion(b, rewriter, self)
            }
        }
    )*};
}

insertions!(InsertSliceOp, ParallelInsertSliceOp);

/// Unlike the ops on tensors, those on memrefs cannot relate a single element to any other number of them.
fn check_single_element(ir: &Ir, expanded: Value, collapsed: Value) -> Result {
    let shape = shape_of(ir, expanded);
    ensure!(
        !shape_of(ir, collapsed).is_empty() || shape.iter().all(|&size| size == 1),
        "cannot be bufferized, since only sizes of 1 match a tensor of rank 0"
    );
    Ok(())
}

impl Bufferizable for ExpandShapeOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access::view(self.result(ir))
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let (source, groups) = (self.src(b), self.reassociation(b));
        check_single_element(b, self.result(b), source)?;
        let Some(ty) = memref::expanded_type(source.ty(b), shape_of(b, self.result(b)), &groups) else {
            bail!("cannot split the dimensions of {}", source.ty(b))
        };
        let mut sizes = Tensors::OUTPUT_SHAPE.get(b, *self);
        // Unlike the tensor op, the memref op takes no value for a size that its type gives.
        for (size, &known) in
            sizes.iter_mut().zip(shape_of(b, self.result(b))).filter(|(_, known)| **known != DYNAMIC)
        {
            *size = Attr::index(known).into();
        }
        let view = MemRefs::expand(b, ty, source, &groups, &sizes).result(b, 0);
        rewriter.replace(b, *self, view)
    }
}

/// Whether the type shows that the elements of each group of dimensions are evenly spaced.
fn is_collapsible(buffer: Type, groups: &[Range<usize>]) -> bool {
    let (Some(sizes), Some((strides, _))) = (buffer.shape(), buffer.strides_and_offset()) else {
        return false;
    };
    let is_even = |group: &Range<usize>| {
        let dims: SmallVec<[usize; 6]> = group.clone().filter(|&dim| sizes[dim] != 1).collect();
        let follow = |pair: &[usize]| {
            strides[pair[0]] != DYNAMIC && strides[pair[0]] == dynamic_mul(strides[pair[1]], sizes[pair[1]])
        };
        dims.windows(2).all(follow)
    };
    buffer.has_identity_layout() || groups.iter().all(is_even)
}

impl Bufferizable for CollapseShapeOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access::view(self.result(ir))
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let (given, groups) = (self.src(b), self.reassociation(b));
        check_single_element(b, given, self.result(b))?;
        let source = if is_collapsible(given.ty(b), &groups) { given } else { rewriter.copy(b, given)? };
        let Some(ty) = memref::collapsed_type(source.ty(b), &groups) else {
            bail!("cannot merge the dimensions of {}", source.ty(b))
        };
        let view = MemRefs::collapse(b, ty, source, &groups).result(b, 0);
        rewriter.replace(b, *self, view)
    }
}

impl Bufferizable for ReshapeOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, index: usize) -> Access {
        if index == 0 { Access::view(self.result(ir)) } else { Access::read() }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let given = self.source(b);
        let is_contiguous = given.ty(b).is_ranked_memref() && given.ty(b).has_identity_layout();
        let source = if is_contiguous { given } else { rewriter.copy(b, given)? };
        let ty = Layout::Identity.buffer_type(self.result(b).ty(b), source.ty(b).memory_space());
        let view = memref::ReshapeOp::build(b, ty, source, self.shape(b)).result(b);
        rewriter.replace(b, *self, view)
    }
}
