use terrace_api::prelude::*;
use terrace_memref::{GetGlobalOp, GlobalOp, fold_casts, fold_casts_except};

use crate::*;

pub fn apply(op: ApplyOp, b: &mut Builder<'_>) -> Option<Folded> {
    op.applied_map(b).evident_result(b).map(Folded::from)
}

pub fn min_max(op: MapOp, b: &mut Builder<'_>) -> Option<Folded> {
    let applied = op.applied_map(b);
    applied.evident_extreme(b, op.is::<MaxOp>(b)).map(Folded::from).or_else(|| {
        let map = applied.map.fold_results(&applied.constant_operands(b));
        (map != applied.map).then(|| op.set_map(b, map)).map(|()| Folded::InPlace)
    })
}

/// Makes constant sizes static. One that is not positive stays a value, since it is no valid static size.
fn constant_sizes(op: Op, b: &mut Builder<'_>, list: MixedList) -> Option<Folded> {
    op.value_of(b, list.dynamics)?;
    let mut sizes = list.get(b, op);
    fold_mixed(b, &mut sizes, |size| size > 0).then(|| list.set(b, op, &sizes)).map(|()| Folded::InPlace)
}

pub fn delinearize(op: DelinearizeIndexOp, b: &mut Builder<'_>) -> Option<Folded> {
    constant_sizes(*op, b, DelinearizeIndexOp::SIZES).or_else(|| {
        let inner_digits = op.result_count(b).checked_sub(1)?;
        if inner_digits == 0 {
            return Some(op.linear_index(b).into());
        }
        let mut rest = b.constant_i64(op.linear_index(b)).filter(|_| op.operand_count(b) == 1)?;
        let mut digits = SmallVec::<[i64; 4]>::new();
        for &size in op.static_basis(b).iter().rev().take(inner_digits) {
            digits.push(AffineOp::Mod.apply(rest, size)?);
            rest = AffineOp::FloorDiv.apply(rest, size)?;
        }
        Some(digits.into_iter().chain([rest]).rev().map(Attr::index).collect())
    })
}

pub fn linearize(op: LinearizeIndexOp, b: &mut Builder<'_>) -> Option<Folded> {
    constant_sizes(*op, b, LinearizeIndexOp::SIZES).or_else(|| match op.multi_index(b)[..] {
        [] => Some(Attr::index(0).into()),
        [only] => Some(only.into()),
        [first, ref rest @ ..] => {
            let sizes = Some(op.static_basis(b)).filter(|sizes| !sizes.contains(&DYNAMIC))?;
            let mut digits = rest.iter().zip(&sizes[sizes.len() - rest.len()..]);
            let append =
                |total: i64, (&digit, &size)| total.checked_mul(size)?.checked_add(b.constant_i64(digit)?);
            Some(Attr::index(digits.try_fold(b.constant_i64(first)?, append)?).into())
        }
    })
}

pub fn for_loop(op: ForOp, b: &mut Builder<'_>) -> Option<Folded> {
    let lower = simpler_bound(b, op.lower_bound(b), true).inspect(|bound| op.set_lower_bound(b, bound));
    let upper = simpler_bound(b, op.upper_bound(b), false).inspect(|bound| op.set_upper_bound(b, bound));
    known_loop_results(op, b).map(Folded::from_iter).or(lower.or(upper).map(|_| Folded::InPlace))
}

fn simpler_bound(ir: &Ir, mut bound: AppliedMap, is_lower: bool) -> Option<AppliedMap> {
    let old = bound.map;
    if old.inputs() == 0 && old.as_single_constant().is_some() {
        return None;
    }
    if let Some(constant) = bound.constant_extreme(ir, is_lower) {
        return Some(AppliedMap::constant(constant));
    }
    // MLIR prunes a lower bound after composing it and an upper bound before, which decides what survives.
    if !is_lower {
        bound.drop_dominated_results(ir, false);
    }
    bound.compose(ir);
    bound.canonicalize(ir);
    if is_lower {
        bound.drop_dominated_results(ir, true);
    }
    bound.map = bound.map.dedup_results();
    (bound.map != old).then_some(bound)
}

/// The results of a loop that never runs, or whose body only yields.
fn known_loop_results(op: ForOp, ir: &Ir) -> Option<Values> {
    op.iter_results(ir).next()?;
    let (trips, block, inits) = (op.static_trip_count(ir), op.block(ir), op.inits(ir));
    if trips == Some(0) {
        return Some(inits);
    }
    let result = |(position, value): (usize, Value)| match value.definition(ir) {
        Definition::Argument(owner, argument) if owner == block => {
            let carried = argument.checked_sub(1)?;
            inits.get(carried).copied().filter(|_| carried == position || trips == Some(1))
        }
        _ => trips.map(|_| value),
    };
    block.only_op(ir)?.iter_operands(ir).enumerate().map(result).collect()
}

pub fn parallel(op: ParallelOp, b: &mut Builder<'_>) -> Option<Folded> {
    let old = [op.lower_bounds(b).bounds, op.upper_bounds(b).bounds];
    let mut new = old.clone();
    new.iter_mut().for_each(|bounds| bounds.compose(b));
    (new != old).then(|| op.set_bounds(b, &new[0], &new[1])).map(|()| Folded::InPlace)
}

pub fn condition(op: IfOp, b: &mut Builder<'_>) -> Option<Folded> {
    let old = op.constraints(b);
    let mut new = old.clone();
    if new.operands.iter().any(|operand| operand.defined_by::<ApplyOp>(b).is_some()) {
        new.compose(b);
    }
    new.canonicalize(b);
    (new != old).then(|| {
        b.set_operands(op, &new.operands);
        op.set_condition(b, op.condition(b).with_map(new.map));
        Folded::InPlace
    })
}

pub fn load(op: LoadOp, b: &mut Builder<'_>) -> Option<Folded> {
    fold_casts(*op, b).or_else(|| {
        let name = op.memref(b).defined_by::<GetGlobalOp>(b)?.name(b);
        let global = op.lookup_symbol(b, name)?.cast::<GlobalOp>(b).filter(|global| global.constant(b))?;
        let contents = global.initial_value(b)?;
        contents.splat_value().or_else(|| contents.element_at(&op.map(b).as_constants()?)).map(Folded::from)
    })
}

pub fn store(op: StoreOp, b: &mut Builder<'_>) -> Option<Folded> {
    fold_casts_except(*op, b, op.value(b))
}
