//! When inlining keeps dimensions and symbols valid.
//!
//! Every index directly in a function is a symbol there, but need not be one once it is inside a loop.

use terrace_api::prelude::*;

use crate::build::mend_symbols;
use crate::validity::{Role, exact_role};
use crate::{Access, ApplyOp, ForOp, IfOp, ParallelOp, affine_scope, is_top_level};

pub struct InlineRules;

impl Inliner for InlineRules {
    fn can_inline_region(&self, ir: &Ir, source: Region, destination: Region, arguments: &[Value]) -> bool {
        let owner = destination.parent_op(ir).filter(|&op| is_affine_control(ir, op));
        let (Some(owner), Some(block)) = (owner, source.only_block(ir)) else { return false };
        let scope = affine_scope(ir, owner);
        let roles = arguments.iter().map(|&argument| exact_role(ir, argument, scope)).collect();
        let callee = Callee { ir, block, arguments, roles };
        block.ops(ir).all(|op| is_understood(ir, op)) && block.pre_order(ir).all(|op| callee.stays_valid(op))
    }

    fn can_inline_op(&self, ir: &Ir, _: Op, destination: Region) -> bool {
        destination
            .parent_op(ir)
            .is_some_and(|op| op.has(ir, Traits::AffineScope) || is_affine_control(ir, op))
    }

    /// An `affine.apply` that took an argument as a symbol may now have an induction variable there.
    fn adapt_to_destination(&self, b: &mut Builder<'_>, blocks: &[Block]) {
        let inlined = blocks.iter().flat_map(|block| block.pre_order(b));
        for apply in inlined.filter_map(|op| op.cast::<ApplyOp>(b)).collect::<Vec<_>>() {
            mend_symbols(b, apply);
        }
    }
}

fn is_affine_control(ir: &Ir, op: Op) -> bool {
    op.is::<ForOp>(ir) || op.is::<ParallelOp>(ir) || op.is::<IfOp>(ir)
}

/// Whether `op` is an affine access, or says of itself that it leaves memory alone.
fn is_understood(ir: &Ir, op: Op) -> bool {
    let speaks_for_itself = !op.has(ir, Traits::RecursiveMemoryEffects)
        || op.has(ir, Traits::NoMemoryEffect)
        || op.implements::<dyn MemoryEffects>(ir);
    op.implements::<dyn crate::AffineAccess>(ir)
        || (speaks_for_itself && own_effects(ir, op).is_some_and(|effects| effects.is_empty()))
}

struct Callee<'a> {
    ir: &'a Ir,
    block: Block,
    arguments: &'a [Value],
    /// The role of each argument at the call.
    roles: Vec<Role>,
}

impl Callee<'_> {
    fn stays_valid(&self, op: Op) -> bool {
        let ir = self.ir;
        if let Some(access) = Access::of(ir, op) {
            let subscripts = access.subscripts;
            return subscripts.dims().iter().all(|&value| self.least_role(value) >= Role::Dim)
                && subscripts.symbols().iter().all(|&value| self.least_role(value) == Role::Symbol);
        }
        !is_affine_control(ir, op)
    }

    /// A role that `value` is sure to have after inlining.
    fn least_role(&self, value: Value) -> Role {
        let ir = self.ir;
        let Some(op) = value.defining_op(ir) else {
            return self.position(value).map_or(Role::Neither, |position| self.roles[position]);
        };
        let measured = op.interface::<dyn ShapedDim>(ir).and_then(|dim| self.position(dim.shaped_value(ir)));
        let is_fixed = op.has(ir, Traits::ConstantLike)
            || measured.is_some_and(|position| is_top_level(ir, self.arguments[position]));
        if is_fixed { Role::Symbol } else { Role::Neither }
    }

    /// Which of the callee's arguments `value` is.
    fn position(&self, value: Value) -> Option<usize> {
        let Definition::Argument(block, position) = value.definition(self.ir) else { return None };
        (block == self.block && position < self.arguments.len()).then_some(position)
    }
}
