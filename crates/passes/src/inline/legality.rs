//! Whether a call may be inlined.

use terrace_interfaces::{Inliner, own_effects};
use terrace_ir::{EffectKind, Ir, Op, Region, Traits, Value, types_of};
use terrace_support::limits::MAX_NESTING;

use super::call_graph::Function;
use super::call_sites::{CallSite, frees_stack};

/// Inlining nests regions no deeper than this, which leaves room for the modules and types around them.
const MAX_DEPTH: usize = MAX_NESTING as usize / 2;

/// The rules for inlining that the dialect of `op` has.
pub(super) fn rules_of(ir: &Ir, op: Op) -> Option<&'static dyn Inliner> {
    op.dialect(ir).filter(|_| !op.has(ir, Traits::Unregistered))?.interfaces.get::<dyn Inliner>()
}

/// What matters about a function's body wherever it is called.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub op_count: usize,
    depth: usize,
    leaves_stack_allocated: bool,
    /// Whether each op that is asked has a dialect with rules for inlining.
    has_rules: bool,
}

impl Summary {
    pub fn of(ir: &Ir, body: Region) -> Self {
        let mut summary = Self { op_count: 0, depth: 0, leaves_stack_allocated: false, has_rules: true };
        let mut pending = vec![(body, 0, true, true)];
        while let Some((region, depth, is_asked, outlives)) = pending.pop() {
            summary.depth = summary.depth.max(depth);
            for op in region.ops(ir) {
                let rules = rules_of(ir, op);
                summary.op_count += 1;
                summary.has_rules &= !is_asked || rules.is_some();
                summary.leaves_stack_allocated |= outlives && allocates_on_stack(ir, op);
                if op.region_count(ir) > 0 {
                    let is_asked = is_asked && rules.is_some_and(|rules| rules.checks_nested_ops(ir, op));
                    let outlives = outlives && !frees_stack(ir, op);
                    pending.extend(op.regions(ir).map(|region| (region, depth + 1, is_asked, outlives)));
                }
            }
        }
        summary
    }
}

fn allocates_on_stack(ir: &Ir, op: Op) -> bool {
    own_effects(ir, op).is_some_and(|all| all.iter().any(|effect| effect.kind == EffectKind::AllocateOnStack))
}

/// Whether the result would be well formed and within limits, and the dialect of the call agrees.
pub(super) fn fits_at(ir: &Ir, site: &CallSite, callee: &Function, summary: Summary) -> bool {
    let (call, around) = (site.call, site.surroundings);
    let Some((rules, destination)) = rules_of(ir, call).zip(call.parent_region(ir)) else { return false };
    let grows_stack = summary.leaves_stack_allocated && around.is_in_loop && !rules.contains_stack_growth();
    let has_room = match sole_return(ir, callee) {
        Some(_) => true,
        None => destination.may_have_several_blocks(ir) && can_branch_out(ir, callee),
    };
    summary.has_rules
        && has_room
        && !grows_stack
        && !callee.holds_functions
        && !call.has(ir, Traits::Terminator)
        && (summary.depth == 0 || around.depth + summary.depth <= MAX_DEPTH)
        && rules.can_inline_call(ir, call, callee.op)
}

/// The terminator of a body of one block, if the body can be spliced in without it.
pub(super) fn sole_return(ir: &Ir, callee: &Function) -> Option<Op> {
    let terminator = callee.body.only_block(ir)?.terminator(ir)?;
    let rules = rules_of(ir, terminator).filter(|rules| rules.can_drop_terminator(ir, terminator))?;
    let returns = terminator.has(ir, Traits::ReturnLike) || !is_foreign(ir, terminator, callee);
    let wanted = terrace_interfaces::as_callable(ir, callee.op)?.callable_types(ir).1;
    (returns && types_of(ir, &rules.returned_values(ir, terminator))[..] == *wanted).then_some(terminator)
}

fn is_foreign(ir: &Ir, terminator: Op, callee: &Function) -> bool {
    terminator.def(ir).dialect != callee.op.def(ir).dialect
}

/// Whether each return can become a branch. Only the function's own dialect has vouched for its returns.
fn can_branch_out(ir: &Ir, callee: &Function) -> bool {
    let is_fine =
        |terminator: Op| !terminator.has(ir, Traits::ReturnLike) || !is_foreign(ir, terminator, callee);
    callee.body.blocks(ir).all(|block| block.terminator(ir).is_some_and(is_fine))
}

/// Whether the dialects of the destination and of each op in `body` agree to the move.
pub(super) fn dialects_agree(ir: &Ir, body: Region, destination: Region, arguments: &[Value]) -> bool {
    let host = destination.parent_op(ir).and_then(|op| rules_of(ir, op));
    let enters = |op: Op| rules_of(ir, op).is_some_and(|rules| rules.checks_nested_ops(ir, op));
    host.is_some_and(|rules| rules.can_inline_region(ir, body, destination, arguments))
        && body
            .ops(ir)
            .flat_map(|op| op.pre_order_where(ir, enters))
            .all(|op| rules_of(ir, op).is_some_and(|rules| rules.can_inline_op(ir, op, destination)))
}
