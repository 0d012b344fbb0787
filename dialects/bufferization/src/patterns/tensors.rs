//! Looking through the ops that turn tensors into buffers and back.

use terrace_api::prelude::*;
use terrace_memref::{LoadOp, MemRefs, can_cast};
use terrace_shaped::{Container, cast_source, dynamic_size, known_dimension, with_constant_sizes};
use terrace_tensor::{ExtractOp, Tensors};

use super::USERS_EXAMINED;
use crate::{AllocTensorOp, ToBufferOp, ToTensorOp, cast_or_copy};

/// Cancels against the op just before, since anything in between could write to the buffer.
pub fn fold_to_tensor(op: ToTensorOp, b: &mut Builder<'_>) -> Option<Folded> {
    let tensor =
        op.buffer(b).defined_by::<ToBufferOp>(b).filter(|source| source.next(b) == Some(*op))?.tensor(b);
    (tensor.ty(b) == op.result(b).ty(b)).then(|| tensor.into())
}

/// The buffer that the tensor was made from, unless bufferization has yet to keep its readers and writers apart.
fn original_buffer(ir: &Ir, op: ToBufferOp) -> Option<Value> {
    let tensor = op.tensor(ir);
    let source = tensor.defined_by::<ToTensorOp>(ir)?;
    let is_alone = tensor.has_one_use(ir) && source.parent_block(ir) == op.parent_block(ir);
    let is_safe = if source.writable(ir) { is_alone } else { op.read_only(ir) };
    (is_safe || !source.restrict(ir)).then(|| source.buffer(ir))
}

pub fn fold_to_buffer(op: ToBufferOp, b: &mut Builder<'_>) -> Option<Folded> {
    let buffer = original_buffer(b, op)?;
    (buffer.ty(b) == op.buffer(b).ty(b)).then(|| buffer.into())
}

/// Moves constant sizes into the type.
pub fn allocate_static_sizes(op: AllocTensorOp, b: &mut Builder<'_>) -> Option<()> {
    let refined = b.create(&with_constant_sizes(b, *op, AllocTensorOp::DYNAMIC_SIZES)?);
    Tensors::replace_with_cast(b, op, refined)
}

/// Casts the buffer in place of the tensor.
pub fn buffer_of_cast(op: ToBufferOp, b: &mut Builder<'_>) -> Option<()> {
    let (source, wanted) = (cast_source::<Tensors>(b, op.tensor(b))?, op.buffer(b).ty(b));
    let mut spec = OpSpec::of(b, op);
    spec.operands[0] = source;
    spec.result_types[0] = wanted.with_shape(source.ty(b).shape()?);
    spec.discardable = Attr::EMPTY_DICTIONARY;
    can_cast(spec.result_types[0], wanted).then_some(())?;
    let buffer = b.create(&spec);
    MemRefs::replace_with_cast(b, op, buffer)
}

/// Takes the buffer that the tensor was made from, in the type that is wanted.
pub fn buffer_of_buffer(op: ToBufferOp, b: &mut Builder<'_>) -> Option<()> {
    let buffer = original_buffer(b, op)?;
    (buffer != op.buffer(b)).then_some(())?;
    let converted = cast_or_copy(b, buffer, op.buffer(b).ty(b), 0)?;
    b.replace_op(op, &[converted]);
    Some(())
}

/// Measures what a tensor or a buffer was made from.
pub fn measure_across_border(op: Op, b: &mut Builder<'_>) -> Option<()> {
    op.implements::<dyn ShapedDim>(b).then_some(())?;
    let (source, index) = (op.operand(b, 0), op.operand(b, 1));
    let size = if let Some(conversion) = source.defined_by::<ToTensorOp>(b) {
        MemRefs::dim(b, conversion.buffer(b), index).result(b, 0)
    } else if let Some(conversion) = source.defined_by::<ToBufferOp>(b) {
        Tensors::dim(b, conversion.tensor(b), index).result(b, 0)
    } else {
        let (allocation, ty) = (source.defined_by::<AllocTensorOp>(b)?, source.ty(b));
        let dim = known_dimension(b, ty, index).filter(|&dim| ty.dim_size(dim) == Some(DYNAMIC))?;
        match allocation.copy(b).filter(|&original| original != source) {
            Some(original) => Tensors::size_value(b, original, dim),
            None => {
                dynamic_size(ty.shape()?, dim, allocation.iter_values_of(b, AllocTensorOp::DYNAMIC_SIZES))?
            }
        }
    };
    b.replace_op(op, &[size]);
    Some(())
}

/// Reads an element of the tensor, if nothing can have written to its buffer.
pub fn load_from_tensor(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let load = op.cast::<LoadOp>(b)?;
    let buffer = load.memref(b);
    let conversion = buffer.defined_by::<ToBufferOp>(b)?;
    let only_reads = |(count, user): (usize, Op)| {
        count < USERS_EXAMINED && (user.is::<LoadOp>(b) || user.implements::<dyn ShapedDim>(b))
    };
    (conversion.read_only(b) || buffer.users(b).enumerate().all(only_reads)).then_some(())?;
    let element = ExtractOp::build(b, conversion.tensor(b), &load.indices(b));
    b.replace_op_with(op, element);
    Some(())
}
