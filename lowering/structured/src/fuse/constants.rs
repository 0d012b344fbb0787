//! Inputs whose elements are known.

use terrace_api::prelude::*;
use terrace_arith::ConstantOp;
use terrace_linalg::{FillOp, GenericOp, Structured};

use super::operands::keep_operands;
use super::{covers_loops, private_producer, tensor_body};

/// Lets the body use the value that an input was filled with.
pub fn read_fill_values(op: GenericOp, b: &mut Builder<'_>) -> Option<()> {
    let (body, mut changed) = (tensor_body(b, &op)?, false);
    for (input, argument) in op.inputs(b).into_iter().zip(body.arguments(b)) {
        let value = input.defined_by::<FillOp>(b).map(|fill| fill.operand(b, 0));
        if let Some(value) = value.filter(|value| !argument.is_unused(b) && value.ty(b) == argument.ty(b)) {
            b.replace_uses(argument, value);
            changed = true;
        }
    }
    changed.then_some(())
}

/// Lets the body use a constant in place of an input that is a constant scalar or splat.
pub fn inline_uniform_input(op: GenericOp, b: &mut Builder<'_>) -> Option<()> {
    let body = tensor_body(b, &op)?;
    let (position, value) = op.inputs(b).into_iter().enumerate().find_map(|(position, input)| {
        let (value, ty) = (input.constant(b)?.splat_value_or_self(), body.argument(b, position).ty(b));
        let is_number = ty.is_integer_or_float() || input.ty(b).is_index();
        (is_number && ConstantOp::can_hold(value, ty)).then_some((position, value))
    })?;
    let mut maps = op.operand_maps(b);
    maps.remove(position);
    covers_loops(maps, op.loop_count(b)).then_some(())?;
    let constant = ConstantOp::of(b, value);
    b.replace_uses(body.argument(b, position), constant);
    keep_operands(b, op, |index| (index != position).then_some(index))
}

/// Replaces an op that only reorders the dimensions of a constant by another constant.
pub fn transpose_constant(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let input = (op.operand_count(b) == 2 && op.result_count(b) == 1).then(|| op.operand(b, 0))?;
    let elements = private_producer(b, input, op)?.constant_value(b)?.as_elements()?;
    let view = op.interface::<dyn Structured>(b)?;
    let (body, maps, ty) = (tensor_body(b, &*view)?, view.operand_maps(b), op.result(b, 0).ty(b));
    let is_copy = body.only_op(b)?.iter_operands(b).eq(body.iter_arguments(b).take(1));
    let is_dense =
        ty.has_static_shape() && ty.element_or_self().is_integer_or_float() && ty.encoding().is_none();
    (is_copy && is_dense && input.ty(b).is_tensor() && maps.iter().all(|map| map.is_permutation()))
        .then_some(())?;

    // Which dimension of the input each one of the result runs along.
    let sources = maps[1].compose(maps[0].inverse_permutation()?).dim_positions()?;
    let (shape, strides) = (ty.shape()?, row_major_strides(input.ty(b).shape()?));
    let source_position = |mut rest: usize| {
        let term = |(&size, &dim): (&i64, &u32)| {
            let subscript = rest % size as usize;
            rest /= size as usize;
            subscript * strides[dim as usize] as usize
        };
        shape.iter().zip(&sources).rev().map(term).sum()
    };
    let transposed = elements.gather(ty, (0..elements.len()).map(source_position))?;
    let transposed = ConstantOp::can_hold(transposed, ty).then(|| ConstantOp::of(b, transposed))?;
    b.replace_op(op, &[transposed]);
    Some(())
}
