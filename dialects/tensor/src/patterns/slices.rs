//! Extracting and inserting slices.

use terrace_api::prelude::*;
use terrace_shaped::{KeptDims, Slice, has_constant_entries, replace_if_valid, shape_of, slice_numbers};

use crate::build::slice_type;
use crate::{Container, ExtractSliceOp, Tensors};

/// Moves constant operands into the type.
pub fn extract_with_constants(op: ExtractSliceOp, b: &mut Builder<'_>) -> Option<()> {
    let slice = Slice::with_constants(b, &op, |_| true)?;
    let refined = ExtractSliceOp::of_slice(b, op.source(b), &slice, Some(&op.kept_dims(b)?));
    Tensors::replace_casting_if_needed(b, op, refined)
}

/// Slices the source of a cast that only forgets.
pub fn slice_of_cast(op: ExtractSliceOp, b: &mut Builder<'_>) -> Option<()> {
    let source = Tensors::foldable_cast_source(b, op.source(b)).filter(|_| !has_constant_entries(b, &op))?;
    let extraction =
        b.create(&Slice::of(b, &op).spec(ExtractSliceOp::def(), &[source], Some(op.result(b).ty(b))));
    replace_if_valid(b, op, &[extraction])
}

/// Creates an op like `old` that inserts `source` as `slice` of `dest`.
fn insert_like(b: &mut Builder<'_>, old: Op, source: Value, dest: Value, slice: &Slice) -> Op {
    let result = (old.result_count(b) > 0).then(|| dest.ty(b));
    b.create(&slice.spec(old.def(b), &[source, dest], result))
}

/// The dimensions of its slice that the source of an insertion has.
fn inserted_dims(ir: &Ir, op: &impl OffsetSizeStride) -> Option<KeptDims> {
    let [_, sizes, _] = slice_numbers(ir, op);
    KeptDims::of(sizes, shape_of(ir, op.as_op().operand(ir, 0)))
}

/// Moves constant operands into the type of the source.
pub fn insert_with_constants<Insertion: OpKind + OffsetSizeStride>(
    op: Op,
    b: &mut Builder<'_>,
) -> Option<()> {
    let view = Insertion::assume(op);
    let slice = Slice::with_constants(b, &view, |stride| stride != 0)?;
    let (mut source, dest) = (op.operand(b, 0), op.operand(b, 1));
    let ty = slice_type(source.ty(b), &slice, Some(&inserted_dims(b, &view)?));
    let mut created = SmallVec::<[Op; 2]>::new();
    if ty != source.ty(b) {
        // The terminator of a parallel loop holds nothing but insertions.
        let place = op.parent_op(b).filter(|parent| parent.implements::<dyn InParallel>(b)).unwrap_or(op);
        created.push(b.at(InsertPoint::before(place), |b| Tensors::cast(b, ty, source)));
        source = created[0].result(b, 0);
    }
    created.push(insert_like(b, op, source, dest, &slice));
    replace_if_valid(b, op, &created)
}

/// Inserts from and into the sources of casts that only forget.
pub fn insert_of_casts<Insertion: OpKind + OffsetSizeStride>(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let (view, old) = (Insertion::assume(op), [op.operand(b, 0), op.operand(b, 1)]);
    let [source, dest] = old.map(|operand| Tensors::foldable_cast_source(b, operand).unwrap_or(operand));
    ([source, dest] != old && !has_constant_entries(b, &view)).then_some(())?;
    let mut slice = Slice::of(b, &view);
    // As in MLIR, a size that follows a dynamic one is not learnt, so the cast that forgets it stays.
    let leading_sizes = shape_of(b, source).iter().take_while(|&&size| size != DYNAMIC);
    for (&dim, &size) in inserted_dims(b, &view)?.positions().iter().zip(leading_sizes) {
        slice.sizes[dim] = Attr::index(size).into();
    }
    let insertion = insert_like(b, op, source, dest, &slice);
    Tensors::replace_casting_if_needed(b, op, insertion)
}
