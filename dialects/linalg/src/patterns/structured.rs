//! Patterns for any structured op.

use terrace_api::prelude::*;
use terrace_shaped::replace_if_valid;
use terrace_tensor::{CastOp, Container, SparseEncoding, Tensors};

use super::{is_acyclic_producer, replace_through_casts};
use crate::{Sizes, Structured, looped_shape, verify};

/// Erases an op on a buffer without elements.
pub fn erase_empty_loops(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let is_empty = |ty: Type| ty.is_memref() && looped_shape(ty).contains(&0);
    op.iter_operands(b).find(|operand| is_empty(operand.ty(b)))?;
    op.implements::<dyn Structured>(b).then(|| b.erase_op(op))
}

/// Whether `map`, which has each loop as a subscript, reaches every element of `ty`. A diagonal does not.
fn reaches_everything(map: AffineMap, ty: Type) -> bool {
    let dimensions = map.results().iter().zip(looped_shape(ty));
    dimensions.filter(|&(&subscript, &size)| subscript != AffineExpr::ZERO || size != 1).count()
        == map.dims() as usize
}

/// A sparse encoding that only one of two types has.
fn changed_storage(from: Type, to: Type) -> Option<&'static dyn SparseEncoding> {
    (from.encoding() != to.encoding()).then_some(())?;
    [to, from].into_iter().find_map(|ty| ty.encoding()?.interface())
}

/// Replaces an op that only hands on its operands' elements, unmoved, by those operands.
pub fn erase_identity(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let body = op.region(b, 0).only_block(b)?;
    let end = body.only_op(b).filter(|_| is_acyclic_producer(b, op))?;
    let view = op.interface::<dyn Structured>(b)?;
    let maps = view.operand_maps(b);
    maps.iter().all(|&map| map == maps[0]).then_some(())?;
    let source =
        |value: Value| (value.argument_of(b) == Some(body)).then(|| op.operand(b, value.position(b)));
    let sources: Values = end.iter_operands(b).map(source).collect::<Option<_>>()?;
    if view.has_pure_buffer_semantics(b) {
        return (view.dps_inputs(b) == sources && view.dps_inits(b) == sources).then(|| b.erase_op(op));
    }
    let types = op.result_types(b);
    (sources == view.dps_inits(b) || types.iter().all(|&ty| reaches_everything(maps[0], ty))).then_some(())?;
    if let ([source], [ty]) = (&sources[..], &types[..])
        && let Some(encoding) = changed_storage(source.ty(b), *ty)
    {
        let conversion = encoding.build_conversion(b, *ty, *source)?;
        return replace_if_valid(b, op, &[conversion]);
    }
    let is_castable = |(source, &ty): (&Value, &Type)| {
        let from = source.ty(b);
        from == ty
            || (from.is_tensor() && from.has_compatible_shape(ty) && changed_storage(from, ty).is_none())
    };
    sources.iter().zip(&types).all(is_castable).then_some(())?;
    let results: Values =
        sources.into_iter().zip(types).map(|(source, ty)| Tensors::cast_if_needed(b, ty, source)).collect();
    b.replace_op(op, &results);
    Some(())
}

/// The size of each loop that some operand shows, unless two disagree.
fn known_sizes(maps: &[AffineMap], types: &[Type]) -> Option<FxHashMap<AffineExpr, i64>> {
    let mut known = FxHashMap::default();
    let dimensions = maps.iter().zip(types).flat_map(|(map, &ty)| map.results().iter().zip(looped_shape(ty)));
    for (&subscript, &size) in
        dimensions.filter(|&(subscript, &size)| subscript.as_dim().is_some() && size != DYNAMIC)
    {
        (*known.entry(subscript).or_insert(size) == size).then_some(())?;
    }
    Some(known)
}

/// Copies `view`, with casts of its operands to these `types`, unless their sizes contradict one another.
fn with_operand_types(b: &mut Builder<'_>, view: &dyn Structured, types: &[Type]) -> Option<Op> {
    let (op, maps) = (view.as_op(), view.operand_maps(b));
    known_sizes(&maps, types).and(verify::loops_fit(&maps, view.loop_count(b), types).ok())?;
    let operands: Values = op
        .operands(b)
        .into_iter()
        .zip(types)
        .map(|(value, &ty)| Tensors::cast_if_needed(b, ty, value))
        .collect();
    let result_types = types[view.dps_init_range(b)].into();
    let region = b.create_detached_region(op.arena());
    b.clone_into(op.region(b, 0), region, None, &mut Mapping::new());
    Some(b.create(&OpSpec { operands, result_types, regions: smallvec![region], ..OpSpec::of(b, op) }))
}

/// Moves a cast that knows more about a result to the init that the result comes from.
pub fn cast_of_structured(cast: CastOp, b: &mut Builder<'_>) -> Option<()> {
    let (result, ty) = (cast.source(b), cast.dest(b).ty(b));
    // The cast may be wrong where it is not reached, so it stays in its block.
    let op = result.defining_op(b).filter(|op| op.parent_block(b) == cast.parent_block(b))?;
    let view = op.interface::<dyn Structured>(b).filter(|_| cast.can_fold_into_producer(b))?;
    let (position, mut types) = (result.position(b), op.operand_types(b));
    types[view.tied_init(b, position)?.index] = ty;
    (b.point, b.location) = (InsertPoint::before(op), op.location(b));
    let new = with_operand_types(b, &*view, &types)?;
    replace_through_casts(b, op, new);
    b.replace_op(cast, &[new.result(b, position)]);
    Some(())
}

/// Casts operands so that each shows the sizes that any of them has for the same loops, or had before a cast.
pub fn share_loop_sizes(op: Op, b: &mut Builder<'_>) -> Option<()> {
    op.iter_operands(b).find(|operand| operand.ty(b).is_tensor() && !operand.ty(b).has_static_shape())?;
    let view = op.interface::<dyn Structured>(b)?;
    let maps = view.operand_maps(b);
    maps.iter().all(|map| map.is_projected_permutation()).then_some(())?;
    let uncast = |operand| Tensors::foldable_cast_source(b, operand).unwrap_or(operand).ty(b);
    let known_types: Types = op.iter_operands(b).map(uncast).collect();
    let known = known_sizes(&maps, &known_types)?;
    let refine = |(map, ty): (&AffineMap, Type)| {
        let shape: Sizes =
            map.results().iter().map(|subscript| *known.get(subscript).unwrap_or(&DYNAMIC)).collect();
        if ty.is_tensor() { ty.with_shape(&shape) } else { ty }
    };
    let types: Types = maps.iter().zip(known_types).map(refine).collect();
    let new = (types != op.operand_types(b)).then(|| with_operand_types(b, &*view, &types))??;
    replace_through_casts(b, op, new);
    Some(())
}
