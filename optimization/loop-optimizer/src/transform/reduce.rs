//! Gives each lane its own partial result of a reduction that may be reordered.

use terrace_api::prelude::*;
use terrace_arith::ConstantOp;
use terrace_dependence::{Conflict, Instances};
use terrace_integer_sets::Linear;

use super::lockstep::{self, Blocked, Blocking};
use crate::order::{self, Facts};
use crate::tables::{BufferId, OperationId, Tables};
use crate::tree::{self, Access, Branch, Loop, Node, Statement, Step};

/// The partial results of the reductions of one loop.
pub struct Partials {
    buffers: Vec<BufferId>,
    start: Vec<Node>,
    finish: Vec<Node>,
    /// The forms that are at least 0 if the loop runs at all. If it does not, its targets may not exist.
    conditions: Vec<Linear>,
}

impl Partials {
    /// Puts the start and the finish around `nodes`, which the loop has become.
    pub fn around(self, tables: &mut Tables, nodes: Vec<Node>) -> Vec<Node> {
        let scope = Loop::counted(tables.add_counter(), 1, [self.start, nodes, self.finish].concat());
        Branch::guard(self.conditions, vec![Loop { locals: self.buffers, ..scope }.into()])
    }
}

/// [`lockstep::block`] for a loop whose body updates elements that stay the same, and that nothing else touches.
pub fn block(
    tables: &mut Tables,
    facts: &Facts,
    root: &Loop,
    blocking: Blocking,
) -> Option<(Blocked, Partials)> {
    let is_reduction = |statement: &Statement| {
        statement.update.is_some()
            && !statement.target.uses(root.var)
            && !root.locals.contains(&statement.target.buffer)
    };
    let is_direct = |site: &order::Site<'_>| root.body[site.part].as_statement().is_some_and(is_reduction);
    let is_observed = |conflict: &order::Pair<'_>| {
        let is_itself = conflict.source.position == conflict.target.position && conflict.commutes();
        conflict.source_writes
            && is_direct(conflict.source)
            && !is_itself
            && conflict.is_possible(&Instances::all())
    };
    if !root.body.iter().filter_map(Node::as_statement).any(is_reduction)
        || order::any_conflict(facts, root, is_observed)
    {
        return None;
    }

    // Until the loop is in blocks, each iteration has a partial result of its own.
    let (mut spread, mut reductions) = (root.clone(), Vec::new());
    for node in &mut spread.body {
        let Node::Statement(statement) = node else { continue };
        let Some(operation) = statement.update.filter(|_| is_reduction(statement)) else { continue };
        let target = statement.target.clone();
        let buffer = tables.add_local(&[blocking.size()], tables.buffer(target.buffer).element());
        statement.change_accesses(&mut |access| {
            if *access == target {
                *access = Access { buffer, subscripts: vec![root.counter()] };
            }
        });
        reductions.push((buffer, target, operation));
    }
    let mut blocked = lockstep::block(tables, facts, &spread, blocking)?;
    let lane = tables.add_counter();
    let (mut start, mut finish) = (Vec::new(), Vec::new());
    for (buffer, target, operation) in &reductions {
        let redirect = |body: &mut [Node], to: &Access| {
            tree::change_accesses(body, |access| {
                if access.buffer == *buffer {
                    *access = to.clone();
                }
            });
        };
        let partial = |lane| Access { buffer: *buffer, subscripts: vec![Linear::variable(lane)] };
        blocked.parts.iter_mut().for_each(|(lanes, _)| redirect(&mut lanes.body, &partial(lanes.var)));
        blocked.rest.iter_mut().for_each(|rest| redirect(&mut rest.body, target));
        start.push(Statement::new(partial(lane), vec![neutral(tables, *operation, target)?]).into());
        let operands = [Step::Load(target.clone()), Step::Load(partial(lane))];
        let steps = [&operands[..], &[Step::Apply(*operation, smallvec![0, 1])]].concat();
        finish.push(Statement::new(target.clone(), steps).into());
    }
    let start = lockstep::merge(tables, &Loop::counted(lane, blocking.size(), start), blocking)?;
    let finish = vec![Loop::counted(lane, blocking.size(), finish).into()];
    let conditions = root.room_for(1).filter(|gap| !facts.imply(gap)).collect();
    let buffers = reductions.iter().map(|reduction| reduction.0).collect();
    Some((blocked, Partials { buffers, start, finish, conditions }))
}

/// A value that does not change `target` when `operation` combines the two.
fn neutral(tables: &mut Tables, operation: OperationId, target: &Access) -> Option<Step> {
    let operation = tables.operation(operation);
    if operation.is_idempotent() {
        return Some(Step::Load(target.clone()));
    }
    let (ty, location, is_product) =
        (operation.ty(), operation.location, operation.spec.def.name.starts_with("arith.mul"));
    let value = match ty.float_format() {
        Some(format) => Attr::float(if is_product { Float::one(format) } else { Float::zero(format, true) }),
        None => Attr::from_apint(ty, &if is_product { ApInt::one } else { ApInt::zero }(ty.storage_width()?)),
    };
    let mut spec = OpSpec::new(ConstantOp::def());
    spec.set_attr_of(ConstantOp::VALUE, value);
    spec.result_types.push(ty);
    Some(Step::Apply(tables.add_operation(spec, &[], location), SmallVec::new()))
}
