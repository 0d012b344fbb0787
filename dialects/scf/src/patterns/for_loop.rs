//! Canonicalizations of `scf.for`.

use terrace_api::prelude::*;
use terrace_tensor::{CastOp, Container, Tensors};

use super::shared_tensors::{cast_argument_back, cast_results_back, more_static_source};
use super::{does_nothing, rebuild_with_results, replace_with_block, replace_yield};
use crate::{ForOp, IfOp};

/// Removes a loop that runs at most once, or that only yields values from outside.
pub fn remove_trivial_loop(op: ForOp, b: &mut Builder<'_>) -> Option<()> {
    let block = op.block(b);
    match op.static_trip_count(b)? {
        0 => b.replace_op(op, &op.inits(b)),
        1 => {
            let arguments: Values = [op.lower_bound(b)].into_iter().chain(op.inits(b)).collect();
            replace_with_block(b, *op, block, &arguments);
        }
        _ => {
            let values = does_nothing(b, block).then(|| op.yield_op(b).values(b))?;
            values.iter().all(|value| value.parent_block(b) != block).then_some(())?;
            b.replace_op(op, &values);
        }
    }
    Some(())
}

/// Carries a tensor with the more static type that it was cast from, if no iteration changes its shape.
pub fn carry_cast_source(op: ForOp, b: &mut Builder<'_>) -> Option<()> {
    let (index, source) = op.iter_values_of(b, ForOp::INITS).enumerate().find_map(|(index, init)| {
        let source = more_static_source(b, init).filter(|_| op.result(b, index).has_one_use(b))?;
        keeps_shape(b, op, index, source.ty(b)).then_some((index, source))
    })?;
    let (ty, block, exit) = (source.ty(b), op.block(b), op.yield_op(b));
    b.splice_group(op, ForOp::INITS, index..index + 1, &[source]);
    let new = rebuild_with_results(b, *op, types_of(b, &op.inits(b)));
    cast_argument_back(b, block.argument(b, index + 1), ty, |_, _| true);
    let mut values = exit.values(b);
    values[index] = b.at(InsertPoint::before(exit), |b| CastOp::build(b, ty, values[index])).dest(b);
    replace_yield(b, block, &values);
    cast_results_back(b, *op, new);
    Some(())
}

/// Whether the carried value at `index` has the shape of `ty` after an iteration, if it had that before.
fn keeps_shape(ir: &Ir, op: ForOp, index: usize, ty: Type) -> bool {
    let says_as_much = |own: Type| Tensors::cast_only_forgets(own, ty) && own.has_compatible_shape(ty);
    let mut seen = FxHashSet::from_iter([op.block(ir).argument(ir, index + 1)]);
    let mut pending = vec![op.yield_op(ir).operand(ir, index)];
    while let Some(value) = pending.pop() {
        if seen.insert(value) && !says_as_much(value.ty(ir)) {
            let Some(origins) = shape_origins(ir, value) else { return false };
            pending.extend(origins);
        }
    }
    true
}

/// Tensors of which `value` is known to have the shape of one.
fn shape_origins(ir: &Ir, value: Value) -> Option<Values> {
    let (owner, index) = match value.definition(ir) {
        Definition::Result(owner, index) => (owner, index),
        Definition::Argument(block, index) => {
            (*block.parent_op(ir)?.cast::<ForOp>(ir)?, index.checked_sub(1)?)
        }
    };
    if let Some(cast) = owner.cast::<CastOp>(ir) {
        Some(smallvec![cast.source(ir)])
    } else if let Some(inner) = owner.cast::<ForOp>(ir) {
        Some(smallvec![inner.inits(ir)[index], inner.yield_op(ir).operand(ir, index)])
    } else if let Some(choice) = owner.cast::<IfOp>(ir) {
        Some(smallvec![choice.then_values(ir)[index], choice.else_values(ir)[index]])
    } else {
        Some(smallvec![owner.interface::<dyn DestinationStyle>(ir)?.tied_init(ir, index)?.value(ir)])
    }
}
