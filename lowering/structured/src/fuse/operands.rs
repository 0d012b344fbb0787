//! Operands and results that a generic op can do without.

use terrace_api::prelude::*;
use terrace_linalg::{GenericOp, Structured};
use terrace_tensor::{Container, EmptyOp, Tensors};

use super::tensor_body;

/// Writes to a new tensor in place of an init of which no element is read or left as it was.
pub fn forget_overwritten_inits(op: GenericOp, b: &mut Builder<'_>) -> Option<()> {
    let mut changed = false;
    for index in op.dps_init_range(b) {
        let (init, ty) = (op.operand(b, index), op.operand(b, index).ty(b));
        let is_candidate =
            ty.is_ranked_tensor() && ty.encoding().is_none() && init.defined_by::<EmptyOp>(b).is_none();
        if is_candidate && !op.uses_elements_of(b, index) && writes_everything(b, op, index) {
            let sizes = Tensors::mixed_sizes(b, init);
            let dynamic: Values = sizes.into_iter().filter_map(ValueOrAttr::as_value).collect();
            let empty = EmptyOp::build(b, ty, &dynamic).result(b);
            b.set_operand(op, index, empty);
            changed = true;
        }
    }
    changed.then_some(())
}

/// A diagonal leaves elements out, and so does a loop that the init lacks, if it runs no times.
fn writes_everything(ir: &Ir, op: GenericOp, index: usize) -> bool {
    let (map, ty) = (op.operand_maps(ir)[index], op.operand(ir, index).ty(ir));
    let map = map.drop_results(|dim, subscript| subscript == AffineExpr::ZERO && ty.dim_size(dim) == Some(1));
    let mut loops = op.static_loop_sizes(ir).into_iter().zip(0..);
    map.is_projected_permutation() && loops.all(|(size, position)| size > 0 || map.uses_dim(position))
}

/// Drops operands that repeat others, and those that matter to nothing unless they give a loop its size.
pub fn drop_needless_operands(op: GenericOp, b: &mut Builder<'_>) -> Option<()> {
    let (body, maps, inits) = (op.scalar_body(b)?, op.operand_maps(b), op.dps_init_range(b));
    let (end, has_results) = (body.last_op(b)?, op.has_pure_tensor_semantics(b));
    let loops_of = |index: usize| maps[index].results().iter().filter_map(|subscript| subscript.as_dim());
    // How many of the operands that remain run along each loop.
    let mut witnesses = vec![0_usize; op.loop_count(b)];
    (0..maps.len()).flat_map(loops_of).for_each(|position| witnesses[position as usize] += 1);
    let (mut firsts, mut stand_ins) = (FxHashMap::default(), Vec::new());
    for (index, argument) in body.iter_arguments(b).enumerate() {
        let yielded = index.checked_sub(inits.start).map(|result| end.operand(b, result));
        let is_unread = argument.is_unused(b);
        let is_idle = match yielded {
            None => is_unread,
            Some(yielded) => {
                let is_only_kept = is_unread || (yielded == argument && argument.has_one_use(b));
                has_results && is_only_kept && op.result(b, index - inits.start).is_unused(b)
            }
        };
        loops_of(index).for_each(|position| witnesses[position as usize] -= 1);
        let stand_in = if is_idle && loops_of(index).all(|position| witnesses[position as usize] > 0) {
            None
        } else {
            let first = *firsts.entry((op.operand(b, index), maps[index], yielded)).or_insert(index);
            Some(if yielded.is_none() || (has_results && is_unread) { first } else { index })
        };
        if stand_in == Some(index) {
            loops_of(index).for_each(|position| witnesses[position as usize] += 1);
        }
        stand_ins.push(stand_in);
    }
    stand_ins.iter().enumerate().find(|&(index, &stand_in)| stand_in != Some(index))?;
    keep_operands(b, op, |index| stand_ins[index])
}

/// Rebuilds `op` with only the operands that stand for themselves.
///
/// `stand_in` gives the position of an operand, that of an earlier one that serves as well, or nothing.
pub fn keep_operands(
    b: &mut Builder<'_>,
    op: GenericOp,
    stand_in: impl Fn(usize) -> Option<usize>,
) -> Option<()> {
    let (body, maps, first_init) = (op.scalar_body(b)?, op.operand_maps(b), op.dps_init_range(b).start);
    let end = body.last_op(b)?;
    let kept: Vec<_> = (0..maps.len()).filter(|&index| stand_in(index) == Some(index)).collect();
    let (inputs, inits) = kept.split_at(kept.partition_point(|&index| index < first_init));

    let mut spec = OpSpec::of(b, op);
    spec.operands = kept.iter().map(|&index| op.operand(b, index)).collect();
    spec.result_types =
        types_of(b, &spec.operands[inputs.len()..]).into_iter().filter(|ty| ty.is_tensor()).collect();
    spec.set_operand_sizes([inputs.len(), inits.len()]);
    spec.set_attr_of(
        GenericOp::INDEXING_MAPS,
        Attr::array_of(kept.iter().map(|&index| Attr::affine_map(maps[index]))),
    );
    let new = b.create(&spec);
    b.move_blocks(op.body(b), new.region(b, 0), None);

    let yielded: Values = inits.iter().map(|index| end.operand(b, index - first_init)).collect();
    b.set_operands(end, &yielded);
    for (index, other) in (0..maps.len()).filter_map(|index| Some((index, stand_in(index)?))) {
        if other != index {
            b.replace_uses(body.argument(b, index), body.argument(b, other));
        }
    }
    b.erase_arguments(body, |index| stand_in(index) != Some(index));
    let tensors: Vec<_> =
        (first_init..maps.len()).filter(|&index| op.operand(b, index).ty(b).is_tensor()).collect();
    let kept_tensors: Vec<_> =
        tensors.iter().copied().filter(|&index| stand_in(index) == Some(index)).collect();
    for (result, index) in op.results(b).into_iter().zip(tensors) {
        if let Some(position) = stand_in(index).and_then(|other| kept_tensors.binary_search(&other).ok()) {
            b.replace_uses(result, new.result(b, position));
        }
    }
    b.erase_op(op);
    Some(())
}

/// Erases an op of the body that only updates an init whose result is unused.
pub fn break_unused_cycles(op: GenericOp, b: &mut Builder<'_>) -> Option<()> {
    let (body, mut changed) = (tensor_body(b, &op)?, false);
    let end = body.last_op(b)?;
    for (position, index) in op.dps_init_range(b).enumerate() {
        let (argument, yielded) = (body.argument(b, index), end.operand(b, position));
        let update = yielded.defining_op(b).filter(|&update| {
            argument.users(b).eq([update]) && update.result_count(b) == 1 && is_memory_effect_free(b, update)
        });
        if let Some(update) = update.filter(|_| op.result(b, position).is_unused(b) && yielded.has_one_use(b))
        {
            b.replace_op(update, &[argument]);
            changed = true;
        }
    }
    changed.then(|| b.touch(op))
}
