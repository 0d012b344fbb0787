//! Solving one body.
//!
//! A block is swept once, when it becomes live. After that, an op is visited again only when a fact
//! that it read has changed.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use terrace_interfaces::{
    Branch, Call, RegionBranch, RegionPoint, as_callable, forwarded_operands, terminator_successors,
};
use terrace_ir::{Attr, Block, BodyId, Builder, Ir, Op, Traits, Type, Value};

use crate::solver::Program;
use crate::{BodySolution, ForwardAnalysis};

/// What a function is known to return.
#[derive(Clone, PartialEq)]
pub(crate) enum Returned<F> {
    /// No return has been reached.
    Never,
    Facts(Vec<F>),
    Anything,
}

pub(crate) enum Incoming<F> {
    /// Control enters, with facts about the arguments or with nothing known.
    Enter(Option<Vec<F>>),
    /// More is known of what this call returns.
    Revisit(Op),
}

pub(crate) enum Outgoing<F> {
    Enter { target: usize, arguments: Option<Vec<F>> },
    Await { callee: usize, call: Op },
    Return(Returned<F>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// The sweep of its block has yet to come to the op.
    Unreached,
    Visited,
    Queued,
}

/// What lasts from one round to the next.
pub(crate) struct BodyState<F> {
    owner: Op,
    pub found: BodySolution<F>,
    progress: Vec<Progress>,
    /// The next op of each block that is being swept.
    sweeps: Vec<Op>,
    revisits: VecDeque<Op>,
    /// The ops that read the fact about a value which is not their operand.
    watchers: FxHashMap<Value, SmallVec<[Op; 2]>>,
    /// The unit that each call which has been visited goes to.
    callees: FxHashMap<Op, Option<usize>>,
    returned: Returned<F>,
}

impl<F: Clone + PartialEq> BodyState<F> {
    pub fn new(ir: &Ir, owner: Op, arena: BodyId) -> Self {
        Self {
            owner,
            found: BodySolution { facts: Vec::new(), live_blocks: vec![false; ir.block_capacity(arena)] },
            progress: Vec::new(),
            sweeps: Vec::new(),
            revisits: VecDeque::new(),
            watchers: FxHashMap::default(),
            callees: FxHashMap::default(),
            returned: Returned::Never,
        }
    }

    /// Takes in the news from other bodies, reaches a fixed point, and gives the news for them.
    pub fn run<A: ForwardAnalysis<Fact = F>>(
        &mut self,
        ir: &mut Ir,
        analysis: &A,
        program: &Program<F>,
        inbox: Vec<Incoming<F>>,
    ) -> Vec<Outgoing<F>> {
        let owner = self.owner;
        let arena = owner.inner_arena(ir).unwrap_or(owner.arena());
        self.found.facts.resize(ir.value_capacity(arena), None);
        self.progress.resize(ir.op_capacity(arena), Progress::Unreached);
        let mut facts = Facts { analysis, program, state: self, outbox: Vec::new() };
        for message in inbox {
            match message {
                Incoming::Enter(Some(arguments)) => facts.enter_by_call(ir, arguments),
                Incoming::Enter(None) => facts.enter_regions(ir, owner),
                Incoming::Revisit(call) => facts.state.revisit(call),
            }
        }
        let b = &mut Builder::before(ir, owner);
        while let Some(op) = facts.state.next_op(b) {
            facts.visit(b, op);
        }
        let mut outbox = facts.outbox;
        if program.unit_of(ir, owner).is_some_and(|unit| program.returned[unit] != self.returned) {
            outbox.push(Outgoing::Return(self.returned.clone()));
        }
        outbox
    }

    /// Revisits come first, so that a loop settles before the code after it is seen.
    #[inline]
    fn next_op(&mut self, ir: &Ir) -> Option<Op> {
        let op = self.revisits.pop_front().or_else(|| {
            let op = self.sweeps.pop()?;
            self.sweeps.extend(op.next(ir));
            Some(op)
        })?;
        self.progress[op.number()] = Progress::Visited;
        Some(op)
    }

    #[inline]
    fn revisit(&mut self, op: Op) {
        if self.progress[op.number()] == Progress::Visited {
            self.progress[op.number()] = Progress::Queued;
            self.revisits.push_back(op);
        }
    }
}

/// The facts of the body that is being solved.
pub struct Facts<'a, A: ForwardAnalysis> {
    analysis: &'a A,
    program: &'a Program<A::Fact>,
    state: &'a mut BodyState<A::Fact>,
    outbox: Vec<Outgoing<A::Fact>>,
}

impl<A: ForwardAnalysis> Facts<'_, A> {
    /// The fact about an operand or result of the op that is being visited, if it has one yet.
    #[inline]
    pub fn get(&self, value: Value) -> Option<&A::Fact> {
        self.state.found.fact(value)
    }

    /// The constant that an operand is known to be.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Attr> {
        self.analysis.constant(self.get(value)?)
    }

    /// The fact about any value of the body. `reader` is visited again whenever that changes.
    pub fn watch(&mut self, ir: &Ir, value: Value, reader: Op) -> Option<&A::Fact> {
        if !reader.iter_operands(ir).any(|operand| operand == value) {
            let readers = self.state.watchers.entry(value).or_default();
            if readers.last() != Some(&reader) {
                readers.push(reader);
            }
        }
        self.get(value)
    }

    /// Joins `fact` into what is known about `value`.
    #[inline]
    pub fn add(&mut self, ir: &Ir, value: Value, fact: A::Fact) {
        let state = &mut *self.state;
        let known = &mut state.found.facts[value.number()];
        let joined = Some(known.as_ref().map(|old| self.analysis.join(old, &fact)).unwrap_or(fact));
        if *known != joined {
            *known = joined;
            value.users(ir).for_each(|user| state.revisit(user));
            if !state.watchers.is_empty() {
                state.watchers.remove(&value).into_iter().flatten().for_each(|reader| state.revisit(reader));
            }
        }
    }

    /// Gives up on knowing anything about `values`.
    pub fn add_unknown(&mut self, ir: &Ir, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.add(ir, value, self.analysis.unknown(value.ty(ir)));
        }
    }

    /// The fact about `value`, which has one, as it holds for something of the type `ty`.
    fn passed_as(&self, ir: &Ir, value: Value, ty: Type) -> A::Fact {
        let fact = self.get(value).filter(|_| value.ty(ir) == ty);
        fact.cloned().unwrap_or_else(|| self.analysis.unknown(ty))
    }

    /// The facts about `values` as they hold for `types`, if there are equally many.
    fn all_passed_as(&self, ir: &Ir, values: &[Value], types: &[Type]) -> Option<Vec<A::Fact>> {
        let facts = values.iter().zip(types).map(|(&value, &ty)| self.passed_as(ir, value, ty));
        (values.len() == types.len()).then(|| facts.collect())
    }

    fn pass(&mut self, ir: &Ir, (from, operands): (Op, Range<usize>), to: impl IntoIterator<Item = Value>) {
        let mut values = from.operands_in(ir, operands);
        for input in to {
            match values.next() {
                Some(value) => self.add(ir, input, self.passed_as(ir, value, input.ty(ir))),
                None => self.add_unknown(ir, [input]),
            }
        }
    }

    fn mark_live(&mut self, ir: &Ir, block: Block) {
        if !std::mem::replace(&mut self.state.found.live_blocks[block.number()], true) {
            self.state.sweeps.extend(block.first_op(ir));
        }
    }

    /// Enters every region of `op`, knowing nothing.
    fn enter_regions(&mut self, ir: &Ir, op: Op) {
        for entry in op.regions(ir).filter_map(|region| region.entry(ir)) {
            self.add_unknown(ir, entry.iter_arguments(ir));
            self.mark_live(ir, entry);
        }
    }

    fn enter_by_call(&mut self, ir: &Ir, arguments: Vec<A::Fact>) {
        let owner = self.state.owner;
        let entry = as_callable(ir, owner).and_then(|callable| callable.callable_region(ir)?.entry(ir));
        match entry.filter(|entry| owner.region_count(ir) == 1 && entry.argument_count(ir) == arguments.len())
        {
            Some(entry) => {
                entry.iter_arguments(ir).zip(arguments).for_each(|(value, fact)| self.add(ir, value, fact));
                self.mark_live(ir, entry);
            }
            None => self.enter_regions(ir, owner),
        }
    }

    fn constants_of(&self, ir: &Ir, op: Op) -> SmallVec<[Option<Attr>; 4]> {
        op.iter_operands(ir).map(|operand| self.constant(operand)).collect()
    }

    #[inline]
    fn visit(&mut self, b: &mut Builder<'_>, op: Op) {
        if !op.iter_operands(b).all(|operand| self.get(operand).is_some()) {
            // In a graph, an operand may wait for this very op, and its calls must not be overlooked.
            let leads_elsewhere = op.region_count(b) > 0 || op.implements::<dyn Call>(b);
            if leads_elsewhere && op.parent_region(b).is_some_and(|region| !region.has_dominance(b)) {
                self.add_unknown(b, op.iter_operands(b));
            }
            return;
        }
        if op.region_count(b) > 0 && self.visit_regions(b, op) {
            // Its results are passed to it by its regions.
        } else if let Some(call) = op.interface::<dyn Call>(b) {
            self.visit_call(b, &*call);
        } else if op.result_count(b) > 0 {
            let analysis = self.analysis;
            analysis.transfer(b, op, self);
        }
        if op.next(b).is_none() {
            match op.successor_count(b) {
                0 => self.visit_exit(b, op),
                _ => self.visit_branch(b, op),
            }
        }
    }

    /// Enters the regions that may run. Returns whether control flow accounts for the op's results.
    fn visit_regions(&mut self, ir: &Ir, op: Op) -> bool {
        if let Some(target) = self.program.unit_of(ir, op) {
            if !self.program.units[target].has_known_callers {
                self.outbox.push(Outgoing::Enter { target, arguments: None });
            }
            return false;
        }
        let Some(branch) = op.interface::<dyn RegionBranch>(ir) else {
            self.enter_regions(ir, op);
            return false;
        };
        for to in branch.entry_successors(ir, &self.constants_of(ir, op)) {
            self.follow_edge(ir, &*branch, (op, branch.entry_operand_range(ir, to)), to);
        }
        true
    }

    fn follow_edge(&mut self, ir: &Ir, branch: &dyn RegionBranch, from: (Op, Range<usize>), to: RegionPoint) {
        let (op, inputs) = (branch.as_op(), branch.successor_inputs(ir, to));
        let receivers = match to {
            RegionPoint::Parent => op.results(ir),
            RegionPoint::Region(index) => {
                let Some(entry) = op.region(ir, index).entry(ir) else {
                    return self.add_unknown(ir, op.iter_results(ir));
                };
                self.mark_live(ir, entry);
                entry.arguments(ir)
            }
        };
        if receivers.len() > inputs.len() {
            let mut is_input = vec![false; receivers.len()];
            inputs.iter().for_each(|input| is_input[input.position(ir)] = true);
            self.add_unknown(ir, receivers.into_iter().filter(|value| !is_input[value.position(ir)]));
        }
        self.pass(ir, from, inputs);
    }

    fn visit_call(&mut self, ir: &Ir, call: &dyn Call) {
        let op = call.as_op();
        let callee = *self.state.callees.entry(op).or_insert_with(|| {
            let callee = self.program.unit_of(ir, call.resolve_target(ir)?)?;
            self.outbox.push(Outgoing::Await { callee, call: op });
            Some(callee)
        });
        let callable = callee.and_then(|callee| as_callable(ir, self.program.units[callee].owner));
        let Some((target, callable)) = callee.zip(callable.filter(|it| it.callable_region(ir).is_some()))
        else {
            return self.add_unknown(ir, op.iter_results(ir));
        };
        let (argument_types, result_types) = callable.callable_types(ir);
        if self.program.units[target].has_known_callers {
            let arguments = self.all_passed_as(ir, &call.call_arguments(ir), argument_types);
            self.outbox.push(Outgoing::Enter { target, arguments });
        }
        match &self.program.returned[target] {
            Returned::Never => {}
            Returned::Facts(facts) if op.result_types(ir)[..] == *result_types => {
                op.iter_results(ir).zip(facts).for_each(|(result, fact)| self.add(ir, result, fact.clone()));
            }
            _ => self.add_unknown(ir, op.iter_results(ir)),
        }
    }

    fn visit_branch(&mut self, ir: &Ir, op: Op) {
        let branch = op.interface::<dyn Branch>(ir);
        let taken = branch.as_ref().and_then(|branch| branch.successor_for(ir, &self.constants_of(ir, op)));
        for (index, block) in op.successors(ir).enumerate().rev() {
            if taken.is_some_and(|taken| taken != block) {
                continue;
            }
            let (produced, forwarded) = branch.as_ref().map_or((0, 0..0), |branch| {
                (branch.successor_operands(ir, index).produced, branch.forwarded_range(ir, index))
            });
            self.add_unknown(ir, block.iter_arguments(ir).take(produced));
            self.pass(ir, (op, forwarded), block.iter_arguments(ir).skip(produced));
            self.mark_live(ir, block);
        }
    }

    /// Visits the last op of a block that has no successors.
    fn visit_exit(&mut self, ir: &Ir, op: Op) {
        let Some(region) = op.parent_region(ir) else { return };
        let Some(parent) = region.parent_op(ir) else { return };
        if parent == self.state.owner {
            return self.visit_return(ir, op);
        }
        let Some(branch) = parent.interface::<dyn RegionBranch>(ir) else { return };
        let (passed, targets) = match forwarded_operands(ir, op) {
            Some(passed) => (passed, terminator_successors(ir, &*branch, op, &self.constants_of(ir, op))),
            None => (0..0, branch.region_successors(ir, RegionPoint::Region(region.position(ir)))),
        };
        for to in targets {
            self.follow_edge(ir, &*branch, (op, passed.clone()), to);
        }
    }

    fn visit_return(&mut self, ir: &Ir, op: Op) {
        let Some(callable) = as_callable(ir, self.state.owner) else { return };
        let facts = self.all_passed_as(ir, &op.operands(ir), callable.callable_types(ir).1);
        self.state.returned = match (&self.state.returned, facts.filter(|_| op.has(ir, Traits::ReturnLike))) {
            (Returned::Never, Some(new)) => Returned::Facts(new),
            (Returned::Facts(old), Some(new)) => {
                Returned::Facts(old.iter().zip(&new).map(|(old, new)| self.analysis.join(old, new)).collect())
            }
            _ => Returned::Anything,
        };
    }
}
