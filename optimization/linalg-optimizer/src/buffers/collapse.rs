//! Gives an op the fewest and longest loops that visit its elements in the same order.

use std::ops::Range;

use terrace_api::prelude::*;
use terrace_arith::ConstantOp;
use terrace_linalg::{GenericOp, IndexOp, Structured, looped_shape};
use terrace_memref::{Container, MemRefs};
use terrace_shaped::{collapsed_shape, groups_of_lengths};

/// Drops the loops that run once, and merges each loop into the one around it where the buffers allow.
pub fn merge_loops(b: &mut Builder<'_>, op: GenericOp) {
    let (sizes, kinds, operands) = (op.static_loop_sizes(b), op.loop_kinds(b), op.operands(b));
    let count = sizes.len() as u32;
    let kept: Vec<u32> = (0..count).filter(|&at| sizes[at as usize] != 1).collect();
    let or_zero: Vec<_> = (0..count)
        .map(|at| if kept.contains(&at) { AffineExpr::dim(at) } else { AffineExpr::ZERO })
        .collect();
    let maps: Vec<_> = op.operand_maps(b).iter().map(|map| map.substitute(&or_zero, &[], count, 0)).collect();
    if changes_sizes(b, op, &maps) {
        return;
    }
    let indices = op.find_all::<IndexOp>(b);

    let continues = |outer: u32, inner: u32| {
        let is_named = indices.iter().any(|index| [outer, inner].contains(&(index.dim(b) as u32)));
        let are_neighbours = |(operand, map): (&Value, &AffineMap)| {
            let moved = (0..)
                .zip(map.results())
                .filter(|(_, subscript)| subscript.uses_dim(outer) || subscript.uses_dim(inner));
            match moved.map(|(at, subscript)| (at, subscript.as_dim())).collect::<Vec<(usize, _)>>()[..] {
                [] => true,
                [(at, first), second] => {
                    first == Some(outer)
                        && second == (at + 1, Some(inner))
                        && operand.ty(b).has_identity_layout()
                }
                _ => false,
            }
        };
        !is_named
            && kinds[outer as usize] == kinds[inner as usize]
            && operands.iter().zip(&maps).all(are_neighbours)
    };
    let merged: Vec<u32> =
        kept.array_windows().filter(|&&[outer, inner]| continues(outer, inner)).map(|pair| pair[1]).collect();
    let leaders: Vec<u32> = kept.into_iter().filter(|at| !merged.contains(at)).collect();
    if leaders.len() == sizes.len() {
        return;
    }

    let new_position = |at: u32| leaders.iter().position(|&leader| leader == at);
    let renamed: Vec<_> = (0..count)
        .map(|at| new_position(at).map_or(AffineExpr::ZERO, |at| AffineExpr::dim(at as u32)))
        .collect();
    let is_merged = |subscript: AffineExpr| subscript.as_dim().is_some_and(|at| merged.contains(&at));
    // An op that works in place must still be seen to, so equal views are made once.
    let mut views = FxHashMap::default();
    let collapse = |(&operand, map): (&Value, &AffineMap)| {
        let groups = groups_of_lengths(map.results().chunk_by(|_, &next| is_merged(next)).map(<[_]>::len));
        let view = *views.entry((operand, groups.clone())).or_insert_with(|| collapsed(b, operand, &groups));
        (
            view,
            map.drop_results(|_, subscript| is_merged(subscript)).substitute(
                &renamed,
                &[],
                leaders.len() as u32,
                0,
            ),
        )
    };
    let (operands, maps): (Values, Vec<_>) = operands.iter().zip(&maps).map(collapse).collect();
    let (inputs, inits) = operands.split_at(op.dps_init_range(b).start);
    let kinds: Vec<_> = leaders.iter().map(|&at| kinds[at as usize]).collect();
    let new = GenericOp::with_empty_region(b, inputs, inits, &maps, &kinds);
    b.move_blocks(op.body(b), new.body(b), None);
    b.erase_op(op);
    for index in indices {
        b.point = InsertPoint::before(index);
        let counter = match new_position(index.dim(b) as u32) {
            Some(at) => IndexOp::build(b, at as i64).result(b),
            None => ConstantOp::index(b, 0),
        };
        b.replace_op(index, &[counter]);
    }
}

/// Whether `new_maps` may give a loop another size. A loop is as long as any dimension that it alone indexes, but
/// one that had a subscript such as `i + j` may be longer.
fn changes_sizes(ir: &Ir, op: GenericOp, new_maps: &[AffineMap]) -> bool {
    let sizes = op.static_loop_sizes(ir);
    op.iter_operands(ir).zip(op.operand_maps(ir)).zip(new_maps).any(|((operand, old), new)| {
        let subscripts = old.results().iter().zip(new.results());
        subscripts.zip(looped_shape(operand.ty(ir))).any(|((old, new), &size)| {
            old != new && new.as_dim().is_some_and(|at| size == DYNAMIC || size != sizes[at as usize])
        })
    })
}

fn collapsed(b: &mut Builder<'_>, operand: Value, groups: &[Range<usize>]) -> Value {
    let ty = operand.ty(b);
    match ty.shape().filter(|shape| shape.len() > groups.len()) {
        Some(shape) => {
            MemRefs::collapse(b, ty.with_shape(&collapsed_shape(shape, groups)), operand, groups).result(b, 0)
        }
        None => operand,
    }
}
