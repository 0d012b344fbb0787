//! Slices, reshapes and views of bytes.

use terrace_api::prelude::*;
use terrace_shaped::{
    Slice, cast_source, collapsed_shape, has_constant_entries, is_valid_shape, is_whole_slice,
    replace_if_valid, reshapes, shape_of, static_sizes, to_index, with_constant_sizes,
};

use crate::*;

fn reslice(op: SubViewOp, b: &mut Builder<'_>, source: Value, slice: &Slice) -> Option<()> {
    let view = SubViewOp::of_slice(b, source, slice, Some(&op.kept_dims(b)?))?;
    MemRefs::replace_with_cast(b, op, view)
}

/// Moves constant operands into the type.
pub fn subview_with_constants(op: SubViewOp, b: &mut Builder<'_>) -> Option<()> {
    reslice(op, b, op.source(b), &Slice::with_constants(b, &op, |stride| stride != 0)?)
}

/// Slices the source of a cast that only forgets.
pub fn subview_of_cast(op: SubViewOp, b: &mut Builder<'_>) -> Option<()> {
    let source = MemRefs::foldable_cast_source(b, op.source(b)).filter(|_| !has_constant_entries(b, &op))?;
    reslice(op, b, source, &Slice::of(b, &op))
}

/// Replaces a view of everything by its source.
pub fn subview_of_everything(op: SubViewOp, b: &mut Builder<'_>) -> Option<()> {
    let (source, ty) = (op.source(b), op.result(b).ty(b));
    (source.ty(b).rank() == ty.rank() && is_whole_slice(b, &op, shape_of(b, source))).then_some(())?;
    if source.ty(b) == ty {
        b.replace_op(op, &[source]);
        return Some(());
    }
    let cast = MemRefs::cast(b, ty, source);
    replace_if_valid(b, op, &[cast])
}

/// Collapses the source of a cast that only forgets.
pub fn collapse_of_cast(op: Op, b: &mut Builder<'_>) -> Option<()> {
    reshapes::collapse_cast_source::<MemRefs>(op, b, collapsed_type)
}

/// Expands the source of a cast that only forgets, if constant sizes account for what it forgot.
pub fn expansion_of_cast(op: ExpandShapeOp, b: &mut Builder<'_>) -> Option<()> {
    let source = MemRefs::foldable_cast_source(b, op.src(b))?;
    let (mut sizes, groups) = (MemRefs::OUTPUT_SHAPE.get(b, op), op.reassociation(b));
    fold_mixed(b, &mut sizes, |size| size >= 0);
    let shape = static_sizes(&sizes);
    (is_valid_shape(&shape) && collapsed_shape(&shape, &groups)[..] == *shape_of(b, source)).then_some(())?;
    let ty = expanded_type(source.ty(b), &shape, &groups)?;
    if ty == op.result(b).ty(b) {
        op.set_src(b, source);
        return Some(());
    }
    let expansion = MemRefs::expand(b, ty, source, &groups, &sizes);
    MemRefs::replace_with_cast(b, op, expansion)
}

/// Moves constant sizes into the type.
pub fn view_static_sizes(op: ViewOp, b: &mut Builder<'_>) -> Option<()> {
    let view = b.create(&with_constant_sizes(b, *op, ViewOp::SIZES)?);
    MemRefs::replace_with_cast(b, op, view)
}

/// Views an allocation, rather than a cast of it.
pub fn view_of_cast_allocation(op: ViewOp, b: &mut Builder<'_>) -> Option<()> {
    let buffer = cast_source::<MemRefs>(b, op.source(b))?.defined_by::<AllocOp>(b)?.memref(b);
    let view = ViewOp::build(b, op.result(b).ty(b), buffer, op.byte_shift(b), &op.sizes(b));
    replace_if_valid(b, op, &[*view])
}

/// Reads a size of a reshaped memref from the shape, right after the reshape, before it can change.
pub fn dim_of_reshape(op: DimOp, b: &mut Builder<'_>) -> Option<()> {
    let (reshape, index) = (op.source(b).defined_by::<ReshapeOp>(b)?, op.index(b));
    let block = reshape.parent_block(b);
    let is_available = if index.parent_block(b) == block {
        index.defining_op(b).is_none_or(|producer| producer.is_before(b, reshape))
    } else {
        let (outer, inner) = (index.parent_region(b)?, reshape.parent_region(b)?);
        let encloses = outer != inner && outer.contains(b, inner);
        op.parent_block(b) == block || encloses
    };
    is_available.then_some(())?;
    let size = b.at(InsertPoint::after(b, reshape), |b| {
        let size = LoadOp::build(b, reshape.shape(b), &[index]).result(b);
        to_index(b, size)
    });
    b.replace_op(op, &[size]);
    Some(())
}
