//! Edges between blocks, and shortcuts past *forwarders*: blocks that only jump on.

use terrace_api::prelude::*;

use crate::BranchOp;

/// A chain of jumps up to this long is walked again for each edge into it. A longer one is shortened.
const SHORT_CHAIN: usize = 32;

/// A successor with the values that it is given.
#[derive(Clone, PartialEq, Eq)]
pub struct Edge {
    pub block: Block,
    pub values: Values,
}

impl Edge {
    /// The edge to the successor of `op` at `index`.
    pub fn of(ir: &Ir, op: impl Branch, index: usize) -> Self {
        Self { block: op.as_op().successor(ir, index), values: op.forwarded_values(ir, index) }
    }

    /// Replaces `terminator` by a jump along this edge.
    pub fn take(&self, b: &mut Builder<'_>, terminator: impl Into<Op>) {
        BranchOp::build(b, &self.values, self.block);
        b.erase_op(terminator);
    }

    /// Leads the edge past its block if that is a forwarder, and returns whether it did.
    ///
    /// The caller must then use the new edge, since the blocks ahead of it may have been changed too.
    pub fn skip_forwarder(&mut self, b: &mut Builder<'_>) -> bool {
        if forwarding_jump(b, self.block).is_none() {
            return false;
        }
        let chain =
            std::iter::successors(Some(self.block), |&block| Some(final_jump(b, block)?.destination(b)));
        let chain: SmallVec<[Block; 4]> = chain.take(SHORT_CHAIN).collect();
        // Going round a cycle would never end.
        if chain.split_last().is_some_and(|(last, earlier)| earlier.contains(last)) {
            return false;
        }
        if chain.len() == SHORT_CHAIN {
            shorten_chain(b, self.block);
        }
        self.advance(b);
        true
    }

    /// Follows the jump that ends the block, which must be a forwarder.
    fn advance(&mut self, ir: &Ir) {
        let Some(jump) = final_jump(ir, self.block) else { return };
        let passed = |value: Value| match value.definition(ir) {
            Definition::Argument(block, index) if block == self.block => self.values[index],
            _ => value,
        };
        *self = Self { block: jump.destination(ir), values: jump.iter_operands(ir).map(passed).collect() };
    }
}

fn final_jump(ir: &Ir, block: Block) -> Option<BranchOp> {
    block.last_op(ir)?.cast(ir)
}

/// The jump that is all there is to `block`, provided that nothing else needs the block's arguments.
fn forwarding_jump(ir: &Ir, block: Block) -> Option<BranchOp> {
    let jump = block.only_op(ir)?.cast::<BranchOp>(ir)?;
    let is_private = |argument: Value| argument.users(ir).all(|user| user == *jump);
    (jump.destination(ir) != block && block.iter_arguments(ir).all(is_private)).then_some(jump)
}

/// Makes each forwarder from `first` on jump straight to the end of the chain.
fn shorten_chain(b: &mut Builder<'_>, first: Block) {
    let (mut jumps, mut seen, mut block) = (Vec::new(), FxHashSet::default(), first);
    while let Some(jump) = forwarding_jump(b, block) {
        seen.insert(block);
        if seen.contains(&jump.destination(b)) {
            // A cycle of forwarders spins for ever, and one block can do that alone.
            redirect(b, jump, &Edge { block, values: block.arguments(b) });
            break;
        }
        jumps.push(jump);
        block = jump.destination(b);
    }
    for jump in jumps.into_iter().rev().skip(1) {
        let mut edge = Edge::of(b, jump, 0);
        edge.advance(b);
        redirect(b, jump, &edge);
    }
}

fn redirect(b: &mut Builder<'_>, jump: BranchOp, edge: &Edge) {
    b.set_successor(jump, 0, edge.block);
    b.set_operands(jump, &edge.values);
}

/// The terminator of type `T` that is the only way into the block of `op`, and which of its successors that is.
pub fn only_way_in<T: OpKind>(ir: &Ir, op: Op) -> Option<(T, usize)> {
    let mut edges = op.parent_block(ir).uses(ir);
    let edge = edges.next().filter(|_| edges.next().is_none())?;
    Some((edge.op.cast(ir)?, edge.index))
}
