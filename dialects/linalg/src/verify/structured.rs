//! What every structured op must meet.

use terrace_api::prelude::*;

use crate::structured::looped_element;
use crate::{IndexOp, Sizes, Structured, looped_shape};

pub fn inside_structured(op: Op, ir: &Ir) -> Result {
    let is_inside = op.parent_op(ir).is_some_and(|parent| parent.implements::<dyn Structured>(ir));
    ensure!(is_inside, "must be directly inside a structured op, such as linalg.generic");
    Ok(())
}

pub fn index(op: IndexOp, ir: &Ir) -> Result {
    let Some(parent) = op.parent_op(ir).and_then(|parent| parent.interface::<dyn Structured>(ir)) else {
        return Ok(());
    };
    let (dim, count) = (op.dim(ir), parent.loop_count(ir));
    ensure!(dim < count as i64, "asks for loop {dim}, but the op around it has {count} loops");
    Ok(())
}

pub fn structured(view: &dyn Structured, ir: &Ir) -> Result {
    let (op, body) = (view.as_op(), view.scalar_body(ir));
    let types = op.operand_types(ir);
    if let Some(end) = body.and_then(|body| body.last_op(ir)) {
        yielded(ir, end, &types[view.dps_init_range(ir)]).map_err(|error| end.blame(ir, error))?;
    }
    let (has_tensors, has_buffers) =
        (types.iter().any(|ty| ty.is_tensor()), types.iter().any(|ty| ty.is_memref()));
    ensure!(!(has_tensors && has_buffers), "cannot mix tensors and memrefs");
    ensure!(has_tensors || has_buffers || types.is_empty(), "needs a tensor or a memref among its operands");
    loops_fit(&view.operand_maps(ir), view.loop_count(ir), &types)?;

    let Some(body) = body else { bail!("needs a body of one block") };
    let (found, wanted) = (body.argument_count(ir), types.len());
    ensure!(found == wanted, "its body needs {wanted} arguments, one for each operand, but has {found}");
    for (index, (argument, &ty)) in body.iter_arguments(ir).zip(&types).enumerate() {
        let (found, wanted) = (argument.ty(ir), looped_element(ty));
        ensure!(
            found == wanted,
            "argument {index} of its body is {found}, but operand {index} gives {wanted}"
        );
    }
    Ok(())
}

fn yielded(ir: &Ir, end: Op, inits: &[Type]) -> Result {
    let (found, wanted) = (end.operand_count(ir), inits.len());
    ensure!(found == wanted, "gives {found} values, but the op around it has {wanted} inits");
    for (index, (value, &init)) in end.iter_operands(ir).zip(inits).enumerate() {
        let (found, wanted) = (value.ty(ir), looped_element(init));
        ensure!(found == wanted, "value {index} is {found}, but its init holds {wanted}");
    }
    Ok(())
}

/// Checks that `maps` give each of `count` loops a size, and stay within operands of these `types`.
pub fn loops_fit(maps: &[AffineMap], count: usize, types: &[Type]) -> Result {
    ensure!(maps.len() == types.len(), "has {} operands but {} indexing maps", types.len(), maps.len());
    let mut sizes: SmallVec<[Option<i64>; 10]> = smallvec![None; count];
    let mut is_plainly_within = true;
    for (index, (&map, &ty)) in maps.iter().zip(types).enumerate() {
        let (subscripts, shape) = (map.results(), looped_shape(ty));
        ensure!(!(shape.is_empty() && ty.is_unranked()), "operand {index} must have a rank, but is {ty}");
        ensure!(map.symbols() == 0, "indexing map {index} cannot have symbols");
        ensure!(
            map.dims() as usize == count,
            "has {count} loops, but indexing map {index} takes {}",
            map.dims()
        );
        ensure!(
            subscripts.len() == shape.len(),
            "indexing map {index} gives {} subscripts, but its operand {ty} takes {}",
            subscripts.len(),
            shape.len()
        );
        for (&subscript, &size) in subscripts.iter().zip(shape) {
            is_plainly_within &=
                match subscript.as_dim().and_then(|position| sizes.get_mut(position as usize)) {
                    Some(known) => *known.get_or_insert(size) == size,
                    None => subscript == AffineExpr::ZERO,
                };
        }
    }
    if let Some(position) = sizes.iter().position(Option::is_none).filter(|_| !maps.is_empty()) {
        bail!("nothing gives the size of loop {position}, since no map has d{position} alone as a subscript");
    }
    if is_plainly_within || sizes.contains(&Some(DYNAMIC)) {
        return Ok(());
    }
    let last: Sizes = sizes.iter().flatten().map(|size| size - 1).collect();
    for (index, (map, &ty)) in maps.iter().zip(types).enumerate() {
        for (dimension, (&subscript, &size)) in map.results().iter().zip(looped_shape(ty)).enumerate() {
            if size > 0 {
                stays_within(subscript, &last, size)
                    .map_err(|error| error.prefixed(format!("dimension {dimension} of operand {index} ")))?;
            }
        }
    }
    Ok(())
}

/// Checks a subscript at the first iteration of the loops, and at the `last`.
#[inline]
fn stays_within(subscript: AffineExpr, last: &[i64], size: i64) -> Result {
    if let Some(position) = subscript.as_dim() {
        let iterations = last.get(position as usize).map_or(size, |last| last + 1);
        ensure!(iterations == size, "has size {size}, but its loop d{position} runs {iterations} times");
        return Ok(());
    }
    let first: Sizes = smallvec![0; last.len()];
    for point in [&first, last] {
        let Ok(value) = subscript.evaluate(last.len() as u32, point) else {
            bail!("has the subscript {subscript}, which overflows or divides by zero");
        };
        ensure!((0..size).contains(&value), "has size {size}, but its subscript {subscript} reaches {value}");
    }
    Ok(())
}
