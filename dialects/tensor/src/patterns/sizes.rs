//! Measuring tensors, and making their sizes static.

use terrace_affine::{is_top_level, may_be_needed_as_symbol};
use terrace_api::prelude::*;
use terrace_shaped::{cast_source, dynamic_size, known_dimension, shape_of, to_index, with_constant_sizes};

use crate::*;

/// Measures the source of a cast.
pub fn dim_of_cast(op: DimOp, b: &mut Builder<'_>) -> Option<()> {
    let source = cast_source::<Tensors>(b, op.source(b)).filter(|source| source.ty(b).rank() != Some(0))?;
    let size = DimOp::build(b, source, op.index(b));
    b.replace_op_with(op, size);
    Some(())
}

/// The destination that `result` is tied to.
fn destination_of(ir: &Ir, result: Value) -> Option<Value> {
    let producer = result.defining_op(ir)?.interface::<dyn DestinationStyle>(ir)?;
    Some(producer.tied_init(ir, result.position(ir))?.value(ir))
}

/// Measures the first destination in a chain of results that are each tied to the one before.
///
/// The ops that measure later results follow at once, or each would walk the whole chain again.
pub fn dim_of_destination(op: DimOp, b: &mut Builder<'_>) -> Option<()> {
    let source = op.source(b);
    let chain = std::iter::successors(destination_of(b, source), |&result| destination_of(b, result));
    // In a graph region or in unreachable code, the chain may be a cycle.
    let first = chain.take(b.value_capacity(source.arena())).last()?;
    destination_of(b, first).is_none().then_some(())?;
    let mut pending = vec![source];
    while let Some(tensor) = pending.pop() {
        for Use { op: user, index } in tensor.uses(b).collect::<Vec<_>>() {
            if user.is::<DimOp>(b) {
                b.set_operand(user, index, first);
            } else if let Some(writer) = user.interface::<dyn DestinationStyle>(b) {
                pending.extend(writer.tied_result(b, index));
            }
        }
    }
    Some(())
}

/// Takes a size of a reshaped tensor from the shape.
pub fn dim_of_reshape(op: DimOp, b: &mut Builder<'_>) -> Option<()> {
    let shape = op.source(b).defined_by::<ReshapeOp>(b)?.shape(b);
    // Inside a loop, the size of a tensor from outside is an affine symbol, but an element of one is not.
    let is_symbol_as_size = is_top_level(b, op.source(b)) && !is_top_level(b, op.result(b));
    (!is_symbol_as_size || !may_be_needed_as_symbol(b, op.result(b))).then_some(())?;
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
