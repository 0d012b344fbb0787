//! Casts, and the ops that can take their place.

use terrace_api::prelude::*;
use terrace_shaped::{
    Shape, Slice, cast_source, is_at_least_as_static, join_shapes, keep_if_valid, replace_if_valid, shape_of,
};

use crate::*;

/// Makes one bitcast of two.
pub fn merge_bitcasts(op: BitcastOp, b: &mut Builder<'_>) -> Option<()> {
    let earlier = op.source(b).defined_by::<BitcastOp>(b).filter(|&earlier| earlier != op)?;
    let merged = BitcastOp::build(b, op.dest(b).ty(b), earlier.source(b));
    replace_if_valid(b, op, &[*merged])
}

/// Makes one cast of two, unless the type between them says something that the outer two do not.
pub fn merge_casts(op: CastOp, b: &mut Builder<'_>) -> Option<()> {
    let source = cast_source::<Tensors>(b, op.source(b))?;
    let ty = op.dest(b).ty(b);
    if let Some(middle) = op.source(b).ty(b).shape() {
        let outer = match (source.ty(b).shape(), ty.shape()) {
            (Some(first), Some(last)) => join_shapes(first, last)?,
            (first, last) => first.or(last)?.into(),
        };
        (are_compatible_shapes(&outer, middle) && is_at_least_as_static(&outer, middle)).then_some(())?;
    }
    let merged = Tensors::cast(b, ty, source);
    replace_if_valid(b, op, &[merged])
}

/// `sizes`, where those at `positions` are constants if `shape` has them static.
fn refined_sizes(
    mut sizes: MixedValues,
    positions: impl Iterator<Item = usize>,
    shape: &[i64],
) -> MixedValues {
    for (position, &size) in positions.zip(shape).filter(|&(_, &size)| size != DYNAMIC) {
        sizes[position] = Attr::index(size).into();
    }
    sizes
}

/// Extracts a slice with the static sizes that a cast gives it.
pub fn cast_of_slice(op: CastOp, b: &mut Builder<'_>) -> Option<()> {
    let extraction = op.source(b).defined_by::<ExtractSliceOp>(b).filter(|_| op.can_fold_into_producer(b))?;
    let shape = shape_of(b, op.dest(b));
    (shape != shape_of(b, op.source(b))).then_some(())?;
    let mut slice = Slice::of(b, &extraction);
    slice.sizes = refined_sizes(slice.sizes, extraction.kept_dims(b)?.positions().iter().copied(), shape);
    let refined =
        b.create(&slice.spec(ExtractSliceOp::def(), &[extraction.source(b)], Some(op.dest(b).ty(b))));
    replace_if_valid(b, op, &[refined])
}

/// Makes an empty tensor with the static sizes that a cast gives it.
pub fn cast_of_empty(op: CastOp, b: &mut Builder<'_>) -> Option<()> {
    let empty = op.source(b).defined_by::<EmptyOp>(b).filter(|_| op.can_fold_into_producer(b))?;
    let ty = op.dest(b).ty(b);
    let sizes = refined_sizes(empty.result_sizes(b), 0.., ty.shape()?);
    let refined = EmptyOp::of_sizes(b, &sizes, ty.element_or_self(), ty.encoding());
    b.replace_op_with(op, refined);
    Some(())
}

/// Gives a destination-style op the sources of casts that only forget, and casts its results back.
pub fn absorb_operand_casts(op: Op, b: &mut Builder<'_>) -> Option<()> {
    op.iter_operands(b).find_map(|operand| Tensors::foldable_cast_source(b, operand))?;
    // The arguments of a loop's body would have to change their types too.
    let style = op.interface::<dyn DestinationStyle>(b).filter(|_| !op.implements::<dyn LoopLike>(b))?;
    style.absorbs_operand_casts().then_some(())?;
    let mut spec = OpSpec::of(b, op);
    for (index, operand) in spec.operands.iter_mut().enumerate() {
        *operand = Tensors::foldable_cast_source(b, *operand).unwrap_or(*operand);
        if let Some(result) = style.tied_result(b, index) {
            spec.result_types[result.position(b)] = operand.ty(b);
        }
    }
    let new = b.create(&spec);
    for index in 0..spec.region_count {
        b.clone_into(op.region(b, index), new.region(b, index), None, &mut Mapping::new());
    }
    let results = keep_if_valid(b, new)?.results(b).into_iter().zip(op.result_types(b));
    let results: Values = results.map(|(result, ty)| Tensors::cast_if_needed(b, ty, result)).collect();
    b.replace_op(op, &results);
    Some(())
}

fn inferred_shape(ir: &Ir, op: ConcatOp) -> Option<Shape> {
    concatenated_shape(op.iter_operands(ir).map(|input| input.ty(ir)), op.dim(ir) as usize).ok()
}

/// Replaces the concatenation of one input by a cast.
pub fn concat_of_one(op: ConcatOp, b: &mut Builder<'_>) -> Option<()> {
    (op.operand_count(b) == 1).then_some(())?;
    let cast = Tensors::cast(b, op.result(b).ty(b), op.operand(b, 0));
    replace_if_valid(b, op, &[cast])
}

/// Casts each input to the static sizes that it must share with the others.
pub fn refine_concat_inputs(op: ConcatOp, b: &mut Builder<'_>) -> Option<()> {
    let (mut shape, dim, mut changed) = (inferred_shape(b, op)?, op.dim(b) as usize, false);
    for (index, input) in op.inputs(b).into_iter().enumerate() {
        shape[dim] = shape_of(b, input)[dim];
        if shape[..] != *shape_of(b, input) {
            let refined = Tensors::cast_if_needed(b, input.ty(b).with_shape(&shape), input);
            b.set_operand(op, index, refined);
            changed = true;
        }
    }
    changed.then_some(())
}

/// Gives the result the static sizes that follow from the inputs.
pub fn refine_concat_result(op: ConcatOp, b: &mut Builder<'_>) -> Option<()> {
    let shape =
        inferred_shape(b, op).filter(|shape| !is_at_least_as_static(shape_of(b, op.result(b)), shape))?;
    let refined = ConcatOp::build(b, op.result(b).ty(b).with_shape(&shape), &op.inputs(b), op.dim(b));
    Tensors::replace_with_cast(b, op, refined)
}
