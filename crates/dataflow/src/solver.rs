//! The rounds in which bodies are solved and tell each other of calls and returns.

use rustc_hash::FxHashMap;
use terrace_ir::{BodyId, Ir, Op};

use crate::body::{BodyState, Incoming, Outgoing, Returned};
use crate::survey::{self, Unit};
use crate::{ForwardAnalysis, Solution};

/// What every body may read during a round.
pub(crate) struct Program<F> {
    pub units: Vec<Unit>,
    by_arena: FxHashMap<BodyId, usize>,
    /// What each unit was known to return when the round began.
    pub returned: Vec<Returned<F>>,
}

impl<F> Program<F> {
    /// The position of the unit that `op` owns.
    pub fn unit_of(&self, ir: &Ir, op: Op) -> Option<usize> {
        self.by_arena.get(&op.inner_arena(ir)?).copied()
    }
}

/// Runs `analysis` to a fixed point on everything inside `root`.
///
/// The IR is borrowed mutably only so that the analysis can try folds. It comes back as it was.
pub fn solve<A: ForwardAnalysis>(ir: &mut Ir, root: Op, analysis: &A) -> Solution<A::Fact> {
    let units = survey::units(ir, root);
    let arena_of = |unit: &Unit| unit.owner.inner_arena(ir).unwrap_or(unit.owner.arena());
    let mut states: Vec<_> =
        units.iter().map(|unit| Some(Box::new(BodyState::new(ir, unit.owner, arena_of(unit))))).collect();
    let mut program = Program {
        by_arena: units.iter().map(arena_of).zip(0..).collect(),
        returned: vec![Returned::Never; units.len()],
        units,
    };
    let mut mail = Mail { inboxes: states.iter().map(|_| Vec::new()).collect(), awake: Vec::new() };
    let mut callers = vec![Vec::new(); states.len()];
    mail.send(0, Incoming::Enter(None));
    while !mail.awake.is_empty() {
        let job = |unit: usize| {
            let Unit { owner, has_inner_bodies, .. } = program.units[unit];
            let state = states[unit].take().expect("a unit is woken once a round");
            (owner, has_inner_bodies, (unit, state, std::mem::take(&mut mail.inboxes[unit])))
        };
        let jobs = mail.awake.drain(..).map(job).collect();
        let finished = run_jobs(ir, jobs, |ir, (unit, mut state, inbox)| {
            let outbox = state.run(ir, analysis, &program, inbox);
            (unit, state, outbox)
        });
        // Returns go out last, so that they reach the calls that were first seen in this round.
        let mut returns = Vec::new();
        for (unit, state, outbox) in finished {
            states[unit] = Some(state);
            for message in outbox {
                match message {
                    Outgoing::Enter { target, arguments } => mail.send(target, Incoming::Enter(arguments)),
                    Outgoing::Await { callee, call } => callers[callee].push((unit, call)),
                    Outgoing::Return(returned) => returns.push((unit, returned)),
                }
            }
        }
        for (unit, returned) in returns {
            program.returned[unit] = returned;
            callers[unit].iter().for_each(|&(caller, call)| mail.send(caller, Incoming::Revisit(call)));
        }
    }
    Solution {
        bodies: states.into_iter().flatten().map(|state| state.found).collect(),
        by_arena: program.by_arena,
    }
}

/// The messages for the next round.
struct Mail<F> {
    inboxes: Vec<Vec<Incoming<F>>>,
    /// The units whose inboxes are not empty.
    awake: Vec<usize>,
}

impl<F> Mail<F> {
    fn send(&mut self, unit: usize, message: Incoming<F>) {
        if self.inboxes[unit].is_empty() {
            self.awake.push(unit);
        }
        self.inboxes[unit].push(message);
    }
}

/// Runs jobs, each with its body's owner and whether that holds other bodies. Those that do come last.
fn run_jobs<T: Send, R: Send>(
    ir: &mut Ir,
    mut jobs: Vec<(Op, bool, T)>,
    work: impl Fn(&mut Ir, T) -> R + Sync,
) -> Vec<R> {
    jobs.sort_by_key(|&(_, has_inner_bodies, _)| has_inner_bodies);
    let leaves = jobs.partition_point(|&(_, has_inner_bodies, _)| !has_inner_bodies);
    let mut results = Vec::new();
    if leaves > 1 && ir.is_worth_threads(jobs[..leaves].iter().map(|&(owner, ..)| owner)) {
        let leaves = jobs.drain(..leaves).map(|(owner, _, job)| (owner, job)).collect();
        results = ir.for_each_isolated_with(true, leaves, || (), |(), ir, job| work(ir, job));
    }
    results.extend(jobs.into_iter().map(|(_, _, job)| work(ir, job)));
    results
}
