//! Finding the bodies to solve, and the functions that may be called from where the solver cannot see.

use rustc_hash::FxHashSet;
use terrace_interfaces::{Call, as_callable};
use terrace_ir::{Ir, Op, Traits};

/// The op that was given to the solver, or an isolated op inside it.
pub(crate) struct Unit {
    pub owner: Op,
    pub has_inner_bodies: bool,
    /// Whether control only enters through calls that the solver sees.
    pub has_known_callers: bool,
}

/// Lists the units, each after the one that holds it.
pub(crate) fn units(ir: &Ir, root: Op) -> Vec<Unit> {
    let (mut units, mut level) = (Vec::new(), vec![root]);
    while !level.is_empty() {
        let first = units.len();
        units.extend(level.drain(..).map(|owner| Unit {
            owner,
            has_inner_bodies: false,
            has_known_callers: owner != root
                && owner.is_symbol(ir)
                && owner.is_hidden_within(ir, root)
                && as_callable(ir, owner).is_some(),
        }));
        for unit in &mut units[first..] {
            let count = level.len();
            level.extend(unit.owner.isolated_ops_inside(ir));
            unit.has_inner_bodies = level.len() > count;
        }
    }
    if units.iter().any(|unit| unit.has_known_callers) {
        let escaped = escaped_symbols(ir, &units);
        for unit in &mut units {
            unit.has_known_callers &= escaped.as_ref().is_some_and(|escaped| !escaped.contains(&unit.owner));
        }
    }
    units
}

/// The symbols that are referred to other than as the target of a call, or `None` if that is not known.
fn escaped_symbols(ir: &Ir, units: &[Unit]) -> Option<FxHashSet<Op>> {
    let owners: Vec<_> = units.iter().map(|unit| unit.owner).collect();
    let mut escaped = FxHashSet::default();
    for found in ir.map_ops(owners, |owner| escaped_in(ir, owner)) {
        escaped.extend(found?);
    }
    Some(escaped)
}

fn escaped_in(ir: &Ir, owner: Op) -> Option<Vec<Op>> {
    let mut escaped = Vec::new();
    for op in owner.pre_order_in_body(ir) {
        if op.has(ir, Traits::Unregistered) && op.region_count(ir) == 1 {
            return None;
        }
        let mut callee = op.interface::<dyn Call>(ir).and_then(|call| call.resolve_target(ir));
        op.for_each_referenced_symbol(ir, |symbol| {
            if callee.take_if(|callee| *callee == symbol).is_none() {
                escaped.push(symbol);
            }
        });
    }
    Some(escaped)
}
