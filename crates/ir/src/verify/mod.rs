//! The verifier.
//!
//! Each isolated op is one unit of work, checked in two walks. The first compares every op in it with
//! its signature, so that the hand-written checks of the second may use any op's accessors freely.

mod memo;
mod signature;
mod structure;
mod traits;

use terrace_source::{Diagnostic, Result};
use terrace_support::threads;

pub use self::memo::{verifier_memo, with_verifier_memos};
use crate::{Block, Dominance, Ir, Op, Traits, VerifyHook};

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
}

impl<'a> Unit<'a> {
    /// Checks `root`, whose own signature is known to hold. Returns the ops whose symbol checks remain.
    fn check(ir: &'a Ir, root: Op) -> Result<Vec<Op>, Errors> {
        check_signatures_inside(ir, root).map_err(|error| vec![error])?;
        let mut unit =
            Self { ir, dominance: Dominance::new(), dominance_error: None, symbol_users: Vec::new() };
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
        let is_reachable = self.dominance.is_reachable(ir, block);
        for op in block.ops(ir) {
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
        structure::check_block_end(ir, block).map_err(|error| vec![error])
    }
}

fn check_signatures_inside(ir: &Ir, op: Op) -> Result {
    for block in op.regions(ir).flat_map(|region| region.blocks(ir)) {
        for op in block.ops(ir) {
            op.verify_signature(ir)?;
            if op.region_count(ir) > 0 && op.inner_arena(ir).is_none() {
                check_signatures_inside(ir, op)?;
            }
        }
    }
    Ok(())
}

#[inline]
fn run_hooks(ir: &Ir, op: Op, hooks: &[VerifyHook]) -> Result {
    hooks.iter().try_for_each(|hook| hook(op, ir))
}
