//! Canonicalizations of the tensors that the iterations of an `scf.forall` share.

use terrace_api::prelude::*;
use terrace_shaped::{Container, slice_numbers, verify_in_bounds};
use terrace_tensor::{CastOp, DimOp, InsertSliceOp, ParallelInsertSliceOp, Tensors};

use super::{rebuild_with_results, remove_results, without};
use crate::ForallOp;

/// A result has the shape of the tensor that it started as.
pub fn dim_of_shared_tensor(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let dim = op.cast::<DimOp>(b)?;
    let result = dim.source(b);
    let init = result.defined_by::<ForallOp>(b)?.inits(b)[result.position(b)];
    dim.set_source(b, init);
    Some(())
}

/// The ranked tensor that `value` is cast from, if its type says more about the shape.
pub fn more_static_source(ir: &Ir, value: Value) -> Option<Value> {
    let source = value.defined_by::<CastOp>(ir)?.source(ir);
    let (from, to) = (source.ty(ir), value.ty(ir));
    (from != to && Tensors::cast_only_forgets(from, to)).then_some(source)
}

/// Gives a block argument the type `ty`, and casts it to its old type for the uses that `needs_cast` chooses.
pub fn cast_argument_back(
    b: &mut Builder<'_>,
    argument: Value,
    ty: Type,
    needs_cast: impl Fn(&Ir, Use) -> bool,
) {
    let old_type = argument.ty(b);
    b.set_type(argument, ty);
    let cast = b.at(InsertPoint::after_value(b, argument), |b| CastOp::build(b, old_type, argument));
    b.replace_uses_if(argument, cast.dest(b), |ir, one| one.op != *cast && needs_cast(ir, one));
}

/// Replaces `old` by the results of `new`, cast to the types that they had.
pub fn cast_results_back(b: &mut Builder<'_>, old: Op, new: Op) {
    let mut results = new.results(b);
    for (result, ty) in results.iter_mut().zip(old.result_types(b)) {
        if result.ty(b) != ty {
            *result = CastOp::build(b, ty, *result).dest(b);
        }
    }
    b.replace_op(old, &results);
}

/// Whether a use of a shared tensor writes to it.
fn is_write(ir: &Ir, one: Use) -> bool {
    let write = one.op.interface::<dyn ParallelCombining>(ir);
    write.is_some_and(|write| one.op.range_of(ir, write.updated_destinations_field()).contains(&one.index))
}

/// Shares tensors with the more static types that they were cast from.
pub fn share_cast_sources(op: ForallOp, b: &mut Builder<'_>) -> Option<()> {
    let old = op.inits(b);
    let inits: Values = old.iter().map(|&init| more_static_source(b, init).unwrap_or(init)).collect();
    (inits != old).then_some(())?;
    // A slice that is out of bounds is invalid once the bounds are static.
    let (arguments, types) = (op.carried_arguments(b), types_of(b, &inits));
    arguments.iter().zip(&types).all(|(&argument, &ty)| writes_fit(b, argument, ty)).then_some(())?;
    op.set_inits(b, &inits);
    let new = rebuild_with_results(b, *op, types.clone());
    for (argument, ty) in arguments.into_iter().zip(types).rev() {
        if argument.ty(b) != ty {
            cast_argument_back(b, argument, ty, |ir, one| !is_write(ir, one));
        }
    }
    cast_results_back(b, *op, new);
    Some(())
}

/// Whether every slice that is written to `shared` might lie within a tensor of type `ty`.
fn writes_fit(ir: &Ir, shared: Value, ty: Type) -> bool {
    let mut writes = shared.users(ir).filter_map(|user| user.cast::<ParallelInsertSliceOp>(ir));
    writes.all(|write| write.dest(ir) != shared || verify_in_bounds(ty, slice_numbers(ir, &write)).is_ok())
}

/// Stops sharing the tensors that no iteration writes to, or whose results are unused.
pub fn remove_unwritten(op: ForallOp, b: &mut Builder<'_>) -> Option<()> {
    let (arguments, inits, results) = (op.carried_arguments(b), op.inits(b), op.results(b));
    let is_needless = |(argument, result): (&Value, &Value)| {
        result.is_unused(b) || !argument.uses(b).any(|one| is_write(b, one))
    };
    let needless: SmallVec<[bool; 4]> = arguments.iter().zip(&results).map(is_needless).collect();
    needless.contains(&true).then_some(())?;
    for index in (0..needless.len()).filter(|&index| needless[index]) {
        let writes: Vec<_> =
            arguments[index].uses(b).filter(|&one| is_write(b, one)).map(|one| one.op).collect();
        b.erase_ops(&writes);
        b.replace_uses(arguments[index], inits[index]);
        b.replace_uses(results[index], inits[index]);
    }
    let rank = op.rank(b);
    b.erase_arguments(op.block(b), |index| index >= rank && needless[index - rank]);
    op.set_inits(b, &without(&inits, &needless));
    remove_results(b, *op, &needless);
    Some(())
}

/// Whether [`inline_only_iteration`] knows a sequential form of each write.
pub fn writes_only_slices(ir: &Ir, op: ForallOp) -> bool {
    op.in_parallel_op(ir).children(ir).all(|write| write.is::<ParallelInsertSliceOp>(ir))
}

/// Replaces a loop, whose body has no induction variables left, by that body and its writes in order.
pub fn inline_only_iteration(b: &mut Builder<'_>, op: ForallOp) {
    let (exit, inits) = (op.in_parallel_op(b), op.inits(b));
    let writes = exit.children(b).filter_map(|write| write.cast::<ParallelInsertSliceOp>(b));
    let writes: Vec<_> = writes.map(|write| (write, write.dest(b).position(b))).collect();
    b.inline_block(op.block(b), b.point, &inits);
    let mut results = inits;
    for (write, index) in writes {
        // The two kinds of insertion have the same operands and attributes.
        let mut spec = OpSpec { def: InsertSliceOp::def(), ..OpSpec::of(b, write) };
        spec.operands[write.range_of(b, ParallelInsertSliceOp::DEST).start] = results[index];
        spec.result_types.push(results[index].ty(b));
        results[index] = b.create(&spec).result(b, 0);
    }
    b.erase_op(exit);
    b.replace_op(op, &results);
}
