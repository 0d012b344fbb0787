//! The verifier.
//!
//! Each isolated op is one unit of work, checked in two walks. The first compares every op in it with
//! its signature, so that the hand-written checks of the second may use any op's accessors freely.

mod memo;
mod passed;
mod signature;
mod structure;
mod traits;

use terrace_source::{Diagnostic, Result};
use terrace_support::threads;

pub use self::memo::{verifier_memo, with_verifier_memos};
use self::passed::Passed;
use crate::{Block, Dominance, Ir, Op, Run, Traits, VerifyHook};

/// A function with more ops than this is itself shared among threads, in so many runs.
const OPS_IN_A_LARGE_BODY: usize = 20_000;
const RUNS_IN_A_LARGE_BLOCK: usize = 8;

type Errors = Vec<Diagnostic>;

impl Op {
    /// Checks this op and everything nested in it, and returns the first error.
    pub fn verify(self, ir: &Ir) -> Result {
        self.verification_errors(ir).into_iter().next().map_or(Ok(()), Err)
    }

    /// Checks this op and everything nested in it, and returns the first error of each invalid function.
    pub fn verification_errors(self, ir: &Ir) -> Vec<Diagnostic> {
        threads::with_deep_stack(|| match self.verify_signature(ir) {
            Ok(()) => Unit::check(ir, self).err().unwrap_or_default(),
            Err(error) => vec![error],
        })
    }

    /// Checks only that the op's parts agree with its signature, which makes its accessors safe to call.
    #[inline]
    pub fn verify_signature(self, ir: &Ir) -> Result {
        signature::check(ir, self).map_err(|error| self.blame(ir, error))
    }
}

/// The state of checking one op, down to the isolated ops nested in it.
struct Unit<'a> {
    ir: &'a Ir,
    dominance: Dominance,
    /// Held back until all else is checked, since it is the least telling.
    dominance_error: Option<Diagnostic>,
    /// Ops whose symbol checks wait for the end of their symbol table.
    symbol_users: Vec<Op>,
    /// The parts of the root's one block, if that is to be shared among threads.
    runs: Option<Vec<Run>>,
}

impl<'a> Unit<'a> {
    fn new(ir: &'a Ir) -> Self {
        Self { ir, dominance: Dominance::new(), dominance_error: None, symbol_users: Vec::new(), runs: None }
    }

    /// Checks `root`, whose own signature is known to hold. Returns the ops whose symbol checks remain.
    fn check(ir: &'a Ir, root: Op) -> Result<Vec<Op>, Errors> {
        let runs = runs_to_share(ir, root);
        let signatures = match &runs {
            Some(runs) => threads::map(true, runs.clone(), |run| {
                Passed::with(|passed| check_signatures(ir, run, passed))
            })
            .into_iter()
            .collect(),
            None => Passed::with(|passed| check_signatures_inside(ir, root, passed)),
        };
        signatures.map_err(|error| vec![error])?;
        let mut unit = Self { runs, ..Self::new(ir) };
        with_verifier_memos(|| unit.check_op(root))?;
        unit.dominance_error.map_or(Ok(unit.symbol_users), |error| Err(vec![error]))
    }

    fn check_op(&mut self, op: Op) -> Result<(), Errors> {
        let ir = self.ir;
        let def = op.def(ir);
        let blame = |error| vec![op.blame(ir, error)];
        structure::check_dialect_attributes(ir, op).map_err(blame)?;
        traits::check(ir, op, def).map_err(blame)?;
        run_hooks(ir, op, def.verifiers).map_err(blame)?;
        traits::check_inferred_results(ir, op, def).map_err(blame)?;
        if !def.symbol_verifiers.is_empty() {
            self.symbol_users.push(op);
        }
        let outer_users = self.symbol_users.len();
        if op.region_count(ir) > 0 {
            self.check_regions(op)?;
            traits::check_regions(ir, op, def).map_err(blame)?;
        }
        run_hooks(ir, op, def.region_verifiers).map_err(blame)?;
        if def.has(Traits::SymbolTable) {
            for user in self.symbol_users.drain(outer_users..) {
                run_hooks(ir, user, user.def(ir).symbol_verifiers)
                    .map_err(|error| vec![user.blame(ir, error)])?;
            }
        }
        Ok(())
    }

    fn check_regions(&mut self, op: Op) -> Result<(), Errors> {
        let ir = self.ir;
        structure::check_regions(ir, op).map_err(|error| vec![op.blame(ir, error)])?;
        let mut isolated = Vec::new();
        for block in op.regions(ir).flat_map(|region| region.blocks(ir)) {
            self.check_block(block, &mut isolated)?;
        }
        if isolated.is_empty() {
            return Ok(());
        }
        let mut errors = Errors::new();
        for outcome in ir.map_ops(isolated, |op| Unit::check(ir, op)) {
            match outcome {
                Ok(users) => self.symbol_users.extend(users),
                Err(found) => errors.extend(found),
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn check_block(&mut self, block: Block, isolated: &mut Vec<Op>) -> Result<(), Errors> {
        let ir = self.ir;
        match self.runs.take() {
            Some(runs) => self.check_runs_in_parallel(runs, isolated)?,
            None => {
                self.check_run(block.run_until(ir, None), self.dominance.is_reachable(ir, block), isolated)?
            }
        }
        structure::check_block_end(ir, block).map_err(|error| vec![error])
    }

    fn check_runs_in_parallel(&mut self, runs: Vec<Run>, isolated: &mut Vec<Op>) -> Result<(), Errors> {
        let ir = self.ir;
        let check = |run| {
            let (mut part, mut isolated) = (Unit::new(ir), Vec::new());
            with_verifier_memos(|| part.check_run(run, true, &mut isolated))?;
            Ok::<_, Errors>((part.dominance_error, part.symbol_users, isolated))
        };
        for outcome in threads::map(true, runs, check) {
            let (dominance_error, symbol_users, more_isolated) = outcome?;
            self.dominance_error = self.dominance_error.take().or(dominance_error);
            self.symbol_users.extend(symbol_users);
            isolated.extend(more_isolated);
        }
        Ok(())
    }

    fn check_run(&mut self, run: Run, is_reachable: bool, isolated: &mut Vec<Op>) -> Result<(), Errors> {
        let ir = self.ir;
        for op in run.ops(ir) {
            structure::check_position(ir, op).map_err(|error| vec![op.blame(ir, error)])?;
            if is_reachable && self.dominance_error.is_none() {
                self.dominance_error = structure::check_operands_dominate(ir, &self.dominance, op).err();
            }
            if op.inner_arena(ir).is_some() {
                isolated.push(op);
            } else {
                self.check_op(op)?;
            }
        }
        Ok(())
    }
}

/// The parts of the one block of `root`, if it is large enough to share among threads.
fn runs_to_share(ir: &Ir, root: Op) -> Option<Vec<Run>> {
    let size = root.size_estimate(ir);
    let is_worth_it = size > OPS_IN_A_LARGE_BODY && root.region_count(ir) == 1 && ir.context().uses_threads();
    let block = is_worth_it.then(|| root.region(ir, 0).only_block(ir))??;
    let weight = |op: Op| if op.inner_arena(ir).is_some() { 1 } else { op.size_estimate(ir) };
    block.run_until(ir, None).split(ir, OPS_IN_A_LARGE_BODY / 2, weight, |_| size / RUNS_IN_A_LARGE_BLOCK)
}

fn check_signatures_inside(ir: &Ir, op: Op, passed: &mut Passed) -> Result {
    let mut blocks = op.regions(ir).flat_map(|region| region.blocks(ir));
    blocks.try_for_each(|block| check_signatures(ir, block.run_until(ir, None), passed))
}

fn check_signatures(ir: &Ir, run: Run, passed: &mut Passed) -> Result {
    for op in run.ops(ir) {
        passed.check(ir, op)?;
        if op.region_count(ir) > 0 && op.inner_arena(ir).is_none() {
            check_signatures_inside(ir, op, passed)?;
        }
    }
    Ok(())
}

#[inline]
fn run_hooks(ir: &Ir, op: Op, hooks: &[VerifyHook]) -> Result {
    hooks.iter().try_for_each(|hook| hook(op, ir))
}
