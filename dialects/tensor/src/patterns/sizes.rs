//! Measuring tensors, and making their sizes static.

use terrace_api::prelude::*;
use terrace_shaped::{
    cast_source, dynamic_size, known_dimension, reroute, shape_of, to_index, with_constant_sizes,
};

use crate::*;

/// Measures the source of a cast.
pub fn dim_of_cast(op: DimOp, b: &mut Builder<'_>) -> Option<()> {
    let source = cast_source::<Tensors>(b, op.source(b)).filter(|source| source.ty(b).rank() != Some(0))?;
    let size = DimOp::build(b, source, op.index(b));
    b.replace_op_with(op, size);
    Some(())
}

/// Measures the destination that a result is tied to.
pub fn dim_of_destination(op: DimOp, b: &mut Builder<'_>) -> Option<()> {
    let source = op.source(b);
    let init =
        source.defining_op(b)?.interface::<dyn DestinationStyle>(b)?.tied_init(b, source.position(b))?;
    reroute(b, *op, 0, init.value(b)).map(drop)
}

/// Takes a size of a reshaped tensor from the shape.
pub fn dim_of_reshape(op: DimOp, b: &mut Builder<'_>) -> Option<()> {
    let shape = op.source(b).defined_by::<ReshapeOp>(b)?.shape(b);
    let size = ExtractOp::build(b, shape, &[op.index(b)]).result(b);
    let size = to_index(b, size);
    b.replace_op(op, &[size]);
    Some(())
}

/// Takes a size of an empty tensor from its operands.
pub fn dim_of_empty(op: DimOp, b: &mut Builder<'_>) -> Option<()> {
    let source = op.source(b);
    let (empty, dim) = (source.defined_by::<EmptyOp>(b)?, known_dimension(b, source.ty(b), op.index(b))?);
    let size = dynamic_size(shape_of(b, source), dim, empty.iter_operands(b))?;
    b.replace_op(op, &[size]);
    Some(())
}

/// Moves constant sizes into the type.
pub fn empty_with_static_sizes(op: EmptyOp, b: &mut Builder<'_>) -> Option<()> {
    let empty = b.create(&with_constant_sizes(b, *op, EmptyOp::DYNAMIC_SIZES)?);
    Tensors::replace_with_cast(b, op, empty)
}

/// Moves constant sizes into the type.
pub fn generate_with_static_sizes(op: GenerateOp, b: &mut Builder<'_>) -> Option<()> {
    let refined = GenerateOp::assume(b.create(&with_constant_sizes(b, *op, GenerateOp::DYNAMIC_EXTENTS)?));
    b.move_blocks(op.body(b), refined.body(b), None);
    let cast = Tensors::cast(b, op.result(b).ty(b), refined.result(b));
    b.replace_op_with(op, cast);
    Some(())
}
