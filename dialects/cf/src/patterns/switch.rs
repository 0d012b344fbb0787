//! Canonicalizations of `cf.switch`.

use terrace_api::prelude::*;

use super::edge::{Edge, only_way_in};
use crate::SwitchOp;

/// Where a switch goes.
struct Table {
    default: Edge,
    cases: Vec<(ApInt, Edge)>,
}

impl Table {
    fn of(ir: &Ir, op: SwitchOp) -> Self {
        let edges = op
            .successors(ir)
            .skip(1)
            .zip(op.case_arguments(ir))
            .map(|(block, values)| Edge { block, values });
        Self { default: Edge::of(ir, op, 0), cases: op.cases(ir).into_iter().zip(edges).collect() }
    }

    /// Replaces `op` by a switch on the same flag with this table.
    fn replace(self, b: &mut Builder<'_>, op: SwitchOp) {
        let flag = op.flag(b);
        let lists: Vec<_> = self.cases.iter().map(|(_, edge)| &edge.values[..]).collect();
        let blocks: Vec<_> = self.cases.iter().map(|(_, edge)| edge.block).collect();
        let values: Vec<_> =
            self.cases.iter().map(|(value, _)| Attr::from_apint(flag.ty(b), value)).collect();
        let new = SwitchOp::build(b, flag, &self.default.values, &lists, self.default.block, &blocks);
        b.set_attr_of(new, SwitchOp::CASE_VALUES, switch_case_values(flag.ty(b), &values));
        b.erase_op(op);
    }

    /// Replaces `op` by a switch without the cases that `is_needless` chooses, if there are any.
    fn drop_cases(b: &mut Builder<'_>, op: SwitchOp, is_needless: impl Fn(&ApInt) -> bool) -> Option<()> {
        let mut table = Self::of(b, op);
        let count = table.cases.len();
        table.cases.retain(|(value, _)| !is_needless(value));
        (table.cases.len() < count).then(|| table.replace(b, op))
    }
}

fn take_case(op: SwitchOp, b: &mut Builder<'_>, flag: &ApInt) -> Option<()> {
    Edge::of(b, op, op.successor_index_for(b, flag)).take(b, op);
    Some(())
}

/// A switch without cases is a jump.
pub fn take_only_default(op: SwitchOp, b: &mut Builder<'_>) -> Option<()> {
    (op.successor_count(b) == 1).then(|| Edge::of(b, op, 0).take(b, op))
}

/// Drops the cases that do what the default does.
pub fn drop_cases_like_default(op: SwitchOp, b: &mut Builder<'_>) -> Option<()> {
    let default = Edge::of(b, op, 0);
    op.successors(b).skip(1).find(|&block| block == default.block)?;
    // A case that hides a later one of the same value has to stay.
    let others = Table::of(b, op).cases.into_iter().filter(|(_, edge)| *edge != default);
    let others: FxHashSet<_> = others.map(|(value, _)| value).collect();
    Table::drop_cases(b, op, |value| !others.contains(value))
}

/// Jumps to the case of a constant flag.
pub fn take_constant_case(op: SwitchOp, b: &mut Builder<'_>) -> Option<()> {
    take_case(op, b, &b.constant_int(op.flag(b))?)
}

/// Branches straight to where the successors jump.
pub fn skip_case_forwarders(op: SwitchOp, b: &mut Builder<'_>) -> Option<()> {
    op.successors(b).find(|block| block.only_op(b).is_some())?;
    let (mut table, mut changed) = (Table::of(b, op), false);
    for edge in table.cases.iter_mut().map(|(_, edge)| edge).chain([&mut table.default]) {
        changed |= edge.skip_forwarder(b);
    }
    changed.then(|| table.replace(b, op))
}

/// Uses what the only predecessor, a switch on the same flag, has found out about that flag.
pub fn repeat_predecessor_case(op: SwitchOp, b: &mut Builder<'_>) -> Option<()> {
    let (earlier, index) = only_way_in::<SwitchOp>(b, *op)?;
    (earlier.flag(b) == op.flag(b)).then_some(())?;
    let cases = earlier.cases(b);
    if let Some(case) = index.checked_sub(1) {
        return take_case(op, b, cases.get(case)?);
    }
    let excluded: FxHashSet<_> = cases.into_iter().collect();
    Table::drop_cases(b, op, |value| excluded.contains(value))
}
