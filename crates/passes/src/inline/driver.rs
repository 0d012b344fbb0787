//! The order of inlining and simplifying.
//!
//! Cycles of calls are visited callees first, and each alternates between simplifying and inlining. That
//! order is sequential, but simplifying is most of the work, and it runs in parallel wherever the outcome
//! is the same: for every function before the first visit, and for those that call nothing any more, once
//! somebody needs them.

use terrace_ir::{Builder, Ir, Op};
use terrace_source::Result;

use super::Inline;
use super::call_graph::{CallGraph, References};
use super::call_sites::{CallSite, Surroundings, find_calls};
use super::legality::{Summary, fits_at};
use super::splice::Splice;

/// Copies of functions that stay may add this many ops, and [`GROWTH_FACTOR`] times those of the input.
const GROWTH_ALLOWANCE: usize = 1 << 18;
const GROWTH_FACTOR: usize = 32;

/// A body that has moved up through this many callers waits for the end of the chain, or else a long chain
/// of functions with one use each would take quadratic time.
const LONG_CHAIN: usize = 16;

#[derive(Default)]
struct State {
    summary: Option<Summary>,
    /// What the function refers to since it was first simplified. The graph learns of it at its visit.
    new_references: Option<References>,
    /// Whether it is yet to be simplified after its last inlining.
    is_rough: bool,
    /// Through how many functions, which were then erased, some of its ops have come.
    chain_length: usize,
    /// Whether it has left a call for its own caller to inline.
    has_postponed: bool,
}

struct Driver<'a> {
    options: &'a Inline,
    graph: CallGraph,
    states: Vec<State>,
    /// How many more ops may be added.
    budget: usize,
    may_postpone: bool,
}

pub(super) fn inline_all(options: &Inline, ir: &mut Ir, root: Op) -> Result {
    let (graph, order) = CallGraph::new(ir, root);
    let size: usize = graph.functions.iter().map(|function| function.op.size_estimate(ir)).sum();
    let all: Vec<_> = (0..graph.functions.len()).collect();
    let states = all.iter().map(|_| State::default()).collect();
    let budget = GROWTH_ALLOWANCE + GROWTH_FACTOR * size;
    let mut driver = Driver { options, graph, states, budget, may_postpone: true };
    driver.simplify(ir, &all)?;
    for cycle in &order {
        driver.visit(ir, cycle)?;
    }
    driver.may_postpone = false;
    for &function in order.iter().rev().flatten() {
        if driver.states[function].has_postponed {
            driver.visit(ir, &[function])?;
        }
    }
    driver.smooth(ir, all)
}

impl Driver<'_> {
    fn exists(&self, ir: &Ir, function: usize) -> bool {
        !self.graph.functions[function].op.is_erased(ir)
    }

    /// Runs the pipelines on `functions`, and notes what each then refers to.
    fn simplify(&mut self, ir: &mut Ir, functions: &[usize]) -> Result {
        let (graph, options) = (&self.graph, self.options);
        let has_work = |&function: &usize| {
            let function = &graph.functions[function];
            !function.op.is_erased(ir)
                && !function.holds_functions
                && options.pipeline_for(ir, function.op).is_some()
        };
        let chosen: Vec<_> = functions.iter().copied().filter(has_work).collect();
        let ops: Vec<_> = chosen.iter().map(|&function| graph.functions[function].op).collect();
        let work = |ir: &mut Ir, op: Op| -> Result<References> {
            options.pipeline_for(ir, op).map_or(Ok(()), |pipeline| pipeline.run_on(ir, op))?;
            let refers = graph.position_of(op).is_some_and(|function| graph.refers_to_any(function));
            Ok(if refers { graph.scan(ir, op).1 } else { References::default() })
        };
        let outcomes = match ops[..] {
            [only] => vec![work(ir, only)],
            _ => ir.for_each_isolated(&ops, work),
        };
        for (function, references) in chosen.into_iter().zip(outcomes) {
            let state = &mut self.states[function];
            (state.summary, state.new_references) = (None, Some(references?));
        }
        Ok(())
    }

    /// Simplifies those of `functions` that are rough.
    fn smooth(&mut self, ir: &mut Ir, mut functions: Vec<usize>) -> Result {
        functions.retain(|&function| std::mem::take(&mut self.states[function].is_rough));
        if functions.is_empty() { Ok(()) } else { self.simplify(ir, &functions) }
    }

    fn update_references(&mut self, function: usize) {
        if let Some(references) = self.states[function].new_references.take() {
            self.graph.set_references(function, references);
        }
    }

    fn visit(&mut self, ir: &mut Ir, cycle: &[usize]) -> Result {
        for rounds_left in (0..self.options.max_iterations.max(1)).rev() {
            cycle.iter().for_each(|&function| self.update_references(function));
            if !self.inline_into(ir, cycle)? || rounds_left == 0 {
                break;
            }
            if let [only] = *cycle
                && !self.graph.refers_to_any(only)
            {
                self.states[only].is_rough = true;
                break;
            }
            self.simplify(ir, cycle)?;
        }
        Ok(())
    }

    /// Inlines the calls in the functions of `cycle`, and those that this brings in. Says whether any was.
    fn inline_into(&mut self, ir: &mut Ir, cycle: &[usize]) -> Result<bool> {
        let mut sites = Vec::new();
        for &caller in cycle {
            if !self.exists(ir, caller) {
                continue;
            }
            let function = &self.graph.functions[caller];
            if self.graph.is_discardable_with_uses(caller, 0) {
                ir.builder().erase_op(function.op);
            } else if self.graph.refers_to_any(caller) {
                let blocks: Vec<_> = function.body.blocks(ir).collect();
                find_calls(
                    ir,
                    &self.graph,
                    &blocks,
                    Surroundings::default(),
                    |call, callee, surroundings| {
                        sites.push(CallSite { call, caller, callee, surroundings, origin: None });
                    },
                );
            }
        }
        self.smooth(ir, sites.iter().map(|site| site.callee).collect())?;
        let (mut inlined_any, mut index) = (false, 0);
        while let Some(&CallSite { caller, callee, .. }) = sites.get(index) {
            if self.exists(ir, caller) && self.exists(ir, callee) {
                self.smooth(ir, vec![callee])?;
                self.update_references(callee);
                inlined_any |= self.should_inline(ir, &sites, index) && self.inline(ir, &mut sites, index);
            }
            index += 1;
        }
        Ok(inlined_any)
    }

    fn summary(&mut self, ir: &Ir, function: usize) -> Summary {
        let body = self.graph.functions[function].body;
        *self.states[function].summary.get_or_insert_with(|| Summary::of(ir, body))
    }

    fn should_inline(&mut self, ir: &Ir, sites: &[CallSite], index: usize) -> bool {
        let site @ CallSite { caller, callee, .. } = sites[index];
        if caller == callee || self.graph.had_edge(callee, callee) || self.graph.had_edge(callee, caller) {
            return false;
        }
        let summary = self.summary(ir, callee);
        let is_last_use = self.graph.is_discardable_with_uses(callee, 1);
        if !(is_last_use || summary.op_count <= self.budget)
            || !fits_at(ir, &site, &self.graph.functions[callee], summary)
            || !self.is_small_enough(ir, summary, caller)
        {
            return false;
        }
        if is_last_use && self.states[callee].chain_length.min(summary.op_count) >= LONG_CHAIN {
            let postpones = self.may_postpone && self.graph.is_discardable_with_uses(caller, 1);
            self.states[caller].has_postponed |= postpones;
            return !postpones;
        }
        // A call that came out of its own callee would be inlined for ever.
        let mut origins = std::iter::successors(site.origin, |&origin| sites[origin].origin);
        origins.all(|origin| sites[origin].callee != callee)
    }

    fn is_small_enough(&mut self, ir: &Ir, callee: Summary, caller: usize) -> bool {
        match self.options.threshold {
            0 => false,
            u32::MAX => true,
            percent => callee.op_count * 100 / self.summary(ir, caller).op_count.max(1) <= percent as usize,
        }
    }

    /// Inlines one site, unless a dialect objects, and appends the sites that come with the body.
    fn inline(&mut self, ir: &mut Ir, sites: &mut Vec<CallSite>, index: usize) -> bool {
        let CallSite { call, caller, callee, surroundings, .. } = sites[index];
        let (size, is_last_use) =
            (self.summary(ir, callee).op_count, self.graph.is_discardable_with_uses(callee, 1));
        let b = &mut Builder::before(ir, call);
        let Some(splice) = Splice::prepare(b, call, &self.graph.functions[callee]) else { return false };
        if self.graph.refers_to_any(callee) {
            find_calls(b, &self.graph, &splice.blocks, surroundings, |call, callee, surroundings| {
                sites.push(CallSite { call, caller, callee, surroundings, origin: Some(index) });
            });
        }
        self.graph.record_inlining(b, call, caller, callee);
        splice.connect(b);
        self.states[caller].summary = None;
        if is_last_use {
            self.graph.set_references(callee, References::default());
            b.erase_op(self.graph.functions[callee].op);
            let length = self.states[callee].chain_length + 1;
            self.states[caller].chain_length = self.states[caller].chain_length.max(length);
        } else {
            self.budget -= size;
        }
        true
    }
}
