//! Dense operands that repeat their elements along some dimension.

use terrace_api::prelude::*;
use terrace_linalg::{IndexOp, Structured};
use terrace_memref::Container;
use terrace_sparse_tensor::SparseFormat;
use terrace_tensor::{EmptyOp, Tensors};

use super::kernel::{Loops, loops_of};

/// A tensor that has each repeated element of `tensor` once, and the map that stands for `map` in reading it.
///
/// It is computed where `tensor` is, so the kernel does no more work, and it gathers from far less memory.
pub fn narrow(b: &mut Builder<'_>, tensor: Value, map: AffineMap) -> Option<(Value, AffineMap)> {
    let producer = tensor.defining_op(b)?;
    let repeats = repeated_dimensions(b, producer).filter(|repeats| repeats.contains(&true))?;
    let narrowed = b.at(InsertPoint::Before(producer), |b| {
        let (last, ty) = (producer.operand_count(b) - 1, tensor.ty(b));
        let mut shape = ty.shape().unwrap_or_default().to_vec();
        let mut sizes = Values::new();
        for (dimension, size) in shape.iter_mut().enumerate() {
            if repeats[dimension] {
                *size = 1;
            } else if *size == DYNAMIC {
                sizes.push(Tensors::size_value(b, producer.operand(b, last), dimension));
            }
        }
        let ty = Type::tensor(&shape, ty.element_or_self());
        let (init, copy) =
            (EmptyOp::build(b, ty, &sizes).result(b), b.clone_op(producer, &mut Mapping::new()));
        b.set_operand(copy, last, init);
        b.set_type(copy.result(b, 0), ty);
        copy.result(b, 0)
    });
    let subscripts = map.results().iter().zip(repeats);
    let subscripts = subscripts.map(|(&own, repeats)| if repeats { AffineExpr::constant(0) } else { own });
    Some((narrowed, AffineMap::from_results(map.dims(), map.symbols(), subscripts)))
}

/// For each dimension of the one result of `producer`, whether it computes the same all along that.
fn repeated_dimensions(ir: &Ir, producer: Op) -> Option<Vec<bool>> {
    let structured = producer.interface::<dyn Structured>(ir)?;
    let (body, maps) = (structured.scalar_body(ir)?, structured.operand_maps(ir));
    let (output, inputs) = maps.split_last()?;
    let is_plain = |ty: Type| !ty.is_memref() && !SparseFormat::describes(ty);
    // The body will run even if a repeated dimension is empty.
    let can_be_narrowed = producer.result_count(ir) == 1
        && output.is_permutation()
        && !structured.uses_elements_of(ir, inputs.len())
        && producer.operand_types(ir).into_iter().all(is_plain)
        && body.ops_without_terminator(ir).all(|op| op.region_count(ir) == 0 && is_pure(ir, op));
    if !can_be_narrowed || output.dims() > Loops::BITS {
        return None;
    }
    let counters = body.ops(ir).filter_map(|op| op.cast::<IndexOp>(ir)).map(|index| 1 << index.dim(ir));
    let varying =
        inputs.iter().map(|map| loops_of(map.results())).chain(counters).fold(0, |all, own| all | own);
    let sizes = producer.result(ir, 0).ty(ir).shape()?;
    let repeats = |(&own, &size): (&AffineExpr, &i64)| loops_of(&[own]) & varying == 0 && size != 1;
    Some(output.results().iter().zip(sizes).map(repeats).collect())
}
