//! Deciding which operands of a function are used in place.
//!
//! This is register coalescing for buffers. Each tensor starts in a class of its own, which knows when its
//! elements are still needed. Using an operand in place merges its class with that of its aliases, and adds
//! the op's write if it has one. That is allowed if no write of the merged class happens while elements that
//! it could change are needed. The smaller class is checked against the larger, so n ops take O(n log² n).

mod classes;
mod liveness;
mod origins;
mod survey;
mod windows;

use classes::Classes;
use origins::Origins;
pub use survey::{Node, Operand, Step, Survey};
use terrace_api::prelude::*;
use windows::Windows;

use crate::{Environment, Heuristic, Pairing, Placement, Relation};

/// The decisions for one function.
pub struct Plan {
    pub survey: Survey,
    /// For each tensor, the first one that is certain to have the very same buffer.
    pub origins: Origins,
    /// For each tensor, whether anything depends on its elements.
    pub is_needed: Vec<bool>,
    classes: Classes,
}

impl Plan {
    pub fn new(ir: &Ir, root: Op, environment: &Environment<'_>) -> Result<Self> {
        let mut survey = Survey::new(ir, root, environment)?;
        let origins = Origins::new(&survey, |_| true);
        let windows = Windows::new(ir, &survey, &origins);
        let is_needed = liveness::needed_tensors(&survey);
        survey.mark_contents(&is_needed);
        let mut classes = Classes::new(&survey, liveness::timelines(&survey, &origins, &windows), &windows);

        let options = environment.options;
        let is_listed =
            |name: Name| options.no_analysis_func_filter.iter().any(|listed| name == listed.as_str());
        let always_copies = options.copy_before_write || root.symbol_name(ir).is_some_and(is_listed);
        for index in decision_order(ir, &survey, options.analysis_heuristic) {
            let operand = &survey.operands[index];
            let (access, step) = (&operand.access, &survey.steps[operand.step]);
            let write = access.writes.then(|| (step.write_time(), windows.written_by(index, operand)));
            let is_safe = !classes.conflict(operand, write, &windows);
            let is_in_place = match access.placement {
                Placement::Free => is_safe && !(always_copies && access.writes),
                Placement::Required if !is_safe => {
                    return Err(step
                        .op
                        .error(ir, "its destination is read-only, or its old elements are needed later"));
                }
                Placement::Required | Placement::Fixed => true,
            };
            if is_in_place {
                classes.join(operand, write, &windows);
            }
            survey.operands[index].is_in_place = is_in_place;
        }
        survey.spread_layouts();
        let origins = Origins::new(&survey, |operand| operand.is_in_place);
        Ok(Self { survey, origins, is_needed, classes })
    }

    /// A number that tensors share if their buffers may overlap.
    pub fn class_of(&self, node: Node) -> usize {
        self.classes.leader(node)
    }

    /// Whether the buffer of a tensor may be written to.
    pub fn is_written(&self, node: Node) -> bool {
        self.classes.is_written(node)
    }

    /// Whether the buffer of a tensor may be one that nothing must write to.
    pub fn is_read_only(&self, node: Node) -> bool {
        self.classes.is_read_only(node)
    }

    /// Whether the op would copy elements to the place where they are.
    pub fn copies_onto_itself(&self, ir: &Ir, step: &Step) -> bool {
        let is_idle = |source: &Operand| {
            let Pairing::CopiedTo(index) = source.access.pairing else { return None };
            let target = self.survey.operand_at(step, index).filter(|target| target.is_in_place)?;
            let (from, to) = (self.origins.of(source.node), self.origins.of(target.node));
            let Some(slice) = &target.access.slice else { return Some(from == to) };
            let view = &self.survey.operands[self.survey.only_source(from)?];
            let is_in_target = view.is_in_place
                && view.access.relation == Relation::View
                && self.origins.of(view.node) == to;
            Some(
                is_in_target
                    && windows::entries(ir, view.access.slice.as_ref()?) == windows::entries(ir, slice),
            )
        };
        self.survey.operands_of(step).iter().any(|source| is_idle(source) == Some(true))
    }
}

/// The operands that need a decision. Those that leave no choice come first, so that the rest make way,
/// and those for which a new buffer would need no copy come last.
fn decision_order(ir: &Ir, survey: &Survey, heuristic: Heuristic) -> Vec<usize> {
    let mut order: Vec<_> =
        (0..survey.operands.len()).filter(|&index| survey.operands[index].is_link()).collect();
    if heuristic != Heuristic::TopDown {
        order.sort_by_key(|&index| std::cmp::Reverse(survey.operands[index].step));
    }
    order.sort_by_cached_key(|&index| {
        let operand = &survey.operands[index];
        let is_terminator = || survey.steps[operand.step].op.has(ir, Traits::Terminator);
        (
            operand.access.placement == Placement::Free,
            !operand.needs_contents,
            !(heuristic == Heuristic::TerminatorsFirst && is_terminator()),
        )
    });
    order
}
