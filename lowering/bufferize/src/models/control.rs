//! The control flow of scf, affine and cf.

use terrace_api::prelude::*;
use terrace_scf::{
    ConditionOp, ExecuteRegionOp, ForOp, ForallOp, IfOp, InParallelOp, IndexSwitchOp, WhileOp, YieldOp,
};

use super::attach_to;
use crate::{Access, Bufferizable, Environment, Rewriter, Runs, Storage};

pub fn attach() {
    attach_to!(ConditionOp, ForallOp, InParallelOp);
    for def in [ExecuteRegionOp::def(), IfOp::def(), IndexSwitchOp::def(), terrace_affine::IfOp::def()] {
        def.attach::<dyn Bufferizable>(|op| Box::new(Choice(op)));
    }
    for def in [ForOp::def(), WhileOp::def(), terrace_affine::ForOp::def()] {
        def.attach::<dyn Bufferizable>(|op| Box::new(Loop(op)));
    }
    for def in [YieldOp::def(), terrace_affine::YieldOp::def()] {
        def.attach::<dyn Bufferizable>(|op| Box::new(Yield(op)));
    }
    for def in [terrace_cf::BranchOp::def(), terrace_cf::CondBranchOp::def(), terrace_cf::SwitchOp::def()] {
        def.attach::<dyn Bufferizable>(|op| Box::new(Jump(op)));
    }
}

super::wrappers!(Choice, Loop, Yield, Jump);

impl Bufferizable for Choice {
    fn regions_run(&self) -> Runs {
        Runs::Once
    }
}

/// What the operand of `op` at `index` becomes when it starts an iteration of the loop `owner`.
///
/// The carried values are the last operands of `op`, and the last arguments and results of the loop.
fn carried(ir: &Ir, op: Op, index: usize, owner: Op) -> Access {
    let from_end = op.operand_count(ir) - 1 - index;
    let argument = owner.region(ir, 0).entry(ir).and_then(|body| body.iter_arguments(ir).nth_back(from_end));
    let result = owner.iter_results(ir).nth_back(from_end).filter(|_| !owner.is::<WhileOp>(ir));
    Access::forward(argument.into_iter().chain(result))
}

impl Bufferizable for Loop {
    fn access(&self, ir: &Ir, _: &Environment<'_>, index: usize) -> Access {
        carried(ir, self.0, index, self.0)
    }

    fn regions_run(&self) -> Runs {
        Runs::Repeatedly
    }
}

impl Bufferizable for Yield {
    fn is_supported(&self, ir: &Ir) -> bool {
        self.0.parent_op(ir).is_some_and(|parent| parent.implements::<dyn Bufferizable>(ir))
    }

    fn access(&self, ir: &Ir, _: &Environment<'_>, index: usize) -> Access {
        match self.0.parent_op(ir) {
            Some(parent) if parent.implements::<dyn LoopLike>(ir) => carried(ir, self.0, index, parent),
            parent => Access::forward(parent.map(|parent| parent.result(ir, index))),
        }
    }
}

impl Bufferizable for ConditionOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, index: usize) -> Access {
        let targets =
            |owner: WhileOp| [owner.after_block(ir).argument(ir, index - 1), owner.result(ir, index - 1)];
        Access::forward(self.enclosing(ir).into_iter().flat_map(targets))
    }
}

impl Bufferizable for Jump {
    fn access(&self, ir: &Ir, _: &Environment<'_>, index: usize) -> Access {
        let argument = |branch: Box<dyn Branch>| {
            self.0.successors(ir).enumerate().find_map(|(successor, block)| {
                let range = branch.forwarded_range(ir, successor);
                range.contains(&index).then(|| block.argument(ir, index - range.start))
            })
        };
        Access::forward(self.0.interface::<dyn Branch>(ir).and_then(argument))
    }
}

impl Bufferizable for ForallOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, index: usize) -> Access {
        Access::update(carried(ir, **self, index, **self).aliases)
    }

    fn storage(&self, ir: &Ir, _: &Environment<'_>, value: Value) -> Storage {
        // Nothing in the body shows that a shared tensor which no iteration contributes to must stay as it is.
        let is_updated =
            || value.uses(ir).any(|user| user.op.implements::<dyn ParallelCombining>(ir) && user.index == 1);
        Storage { is_writable: value.defining_op(ir).is_some() || is_updated(), ..Storage::NEW }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let new = Self::assume(rewriter.drop_results(b, **self));
        b.set_values_of(new, Self::INITS, &[]);
        let rank = new.rank(b);
        b.erase_arguments(new.block(b), |index| index >= rank);
        Ok(())
    }
}

impl Bufferizable for InParallelOp {
    fn regions_run(&self) -> Runs {
        Runs::Once
    }

    fn has_closed_region(&self) -> bool {
        true
    }
}
