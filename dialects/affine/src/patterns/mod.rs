//! The canonicalizations.

pub mod delinearize;
pub mod linearize;
pub mod min_max;

use terrace_api::prelude::*;

use crate::applied::Inlined;
use crate::build::mend_symbols;
use crate::{AppliedMap, ApplyOp, HasMap, IfOp, MapOp};

/// Once a map has taken in more ops than this, those are simplified too.
const LONG_CHAIN: usize = 16;

/// Composes an op's map with the ops that its operands come from, and simplifies it.
pub fn simplify<T: HasMap>(op: T, b: &mut Builder<'_>) -> Option<()> {
    let mut inlined = Inlined::new();
    simplify_noting(op, b, &mut inlined)?;
    if inlined.len() > LONG_CHAIN {
        shorten_chain(b, &inlined);
    }
    Some(())
}

fn simplify_noting<T: HasMap>(op: T, b: &mut Builder<'_>, inlined: &mut Inlined) -> Option<()> {
    let old = AppliedMap::of(b, op);
    let mut new = old.clone();
    new.compose_noting(b, inlined);
    if new != old {
        new.canonicalize(b);
    }
    new.simplify_divisions(b);
    (new != old && new.is_affine()).then(|| rebuild(b, op, &new))
}

/// Simplifies a chain from its start. Taken from its end, each link would walk all those before it again.
fn shorten_chain(b: &mut Builder<'_>, links: &[ApplyOp]) {
    for link in links.iter().rev().map(|&link| MapOp::assume(link.into())) {
        if !link.is_erased(b) {
            (b.point, b.location) = (InsertPoint::before(link), link.location(b));
            simplify_noting(link, b, &mut Inlined::new());
        }
    }
}

/// Keeps a product or a quotient valid whose symbols have turned out to vary with a loop.
pub fn mend_varying_product(op: ApplyOp, b: &mut Builder<'_>) -> Option<()> {
    op.map(b).results().iter().find(|result| !result.is_pure_affine())?;
    mend_symbols(b, op)
}

/// Replaces an op by one with another map. Its discardable attributes described the old one, and go.
fn rebuild<T: HasMap>(b: &mut Builder<'_>, op: T, applied: &AppliedMap) {
    let op: Op = op.into();
    let mut spec = OpSpec::of(b, op);
    spec.operands.truncate(op.range_of(b, T::OPERANDS_FIELD).start);
    spec.operands.extend_from_slice(&applied.operands);
    spec.set_attr_of(T::MAP_FIELD, Attr::affine_map(applied.map));
    spec.discardable = Attr::EMPTY_DICTIONARY;
    let new = b.create(&spec);
    b.replace_op_with(op, new);
}

/// Removes an `else` that does nothing.
pub fn drop_empty_else(op: IfOp, b: &mut Builder<'_>) -> Option<()> {
    let region = op.else_region(b);
    region.entry(b)?.only_op(b).filter(|_| op.result_count(b) == 0)?;
    b.clear_region(region);
    b.touch(op);
    Some(())
}

/// Replaces an `affine.if` on `0 == 0` or `1 == 0` by the branch that runs.
pub fn take_known_branch(op: IfOp, b: &mut Builder<'_>) -> Option<()> {
    let condition = op.condition(b);
    let region = match condition.constraints() {
        _ if condition.is_canonical_empty() => op.else_region(b),
        [only] if *only == Constraint::zero(AffineExpr::ZERO) => op.then_region(b),
        _ => return None,
    };
    let Some(block) = region.entry(b) else {
        b.erase_op(op);
        return Some(());
    };
    let terminator = block.terminator(b)?;
    b.inline_block(block, InsertPoint::before(op), &[]);
    b.replace_op(op, &terminator.operands(b));
    b.erase_op(terminator);
    Some(())
}
