use terrace_attributes::Types;

use crate::storage::{ERASED, NONE};
use crate::{Block, Ir, Op, Region, Traits, Use, Value, Values};

impl Block {
    /// How many arguments there are.
    #[inline]
    pub fn argument_count(self, ir: &Ir) -> usize {
        ir.block(self).1.arguments.len()
    }

    /// The argument at `index`.
    #[inline]
    pub fn argument(self, ir: &Ir, index: usize) -> Value {
        Value { body: self.body, index: ir.block(self).1.arguments[index] }
    }

    /// The arguments, without collecting them.
    #[inline]
    pub fn iter_arguments(
        self,
        ir: &Ir,
    ) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone {
        ir.block(self).1.arguments.iter().map(move |&index| Value { body: self.body, index })
    }

    /// The arguments.
    pub fn arguments(self, ir: &Ir) -> Values {
        self.iter_arguments(ir).collect()
    }

    /// The type of each argument.
    pub fn argument_types(self, ir: &Ir) -> Types {
        self.iter_arguments(ir).map(|argument| argument.ty(ir)).collect()
    }

    /// The first op.
    #[inline]
    pub fn first_op(self, ir: &Ir) -> Option<Op> {
        Op::at(self.body, ir.block(self).1.first_op)
    }

    /// The last op.
    #[inline]
    pub fn last_op(self, ir: &Ir) -> Option<Op> {
        Op::at(self.body, ir.block(self).1.last_op)
    }

    /// The last op, if it is or might be a terminator.
    pub fn terminator(self, ir: &Ir) -> Option<Op> {
        self.last_op(ir).filter(|op| op.might_have(ir, Traits::Terminator))
    }

    /// The op, if there is exactly one.
    pub fn only_op(self, ir: &Ir) -> Option<Op> {
        self.first_op(ir).filter(|&first| Some(first) == self.last_op(ir))
    }

    /// Whether there are no ops.
    #[inline]
    pub fn is_empty(self, ir: &Ir) -> bool {
        self.first_op(ir).is_none()
    }

    /// The ops, first to last.
    #[inline]
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        let body = ir.block(self).0;
        std::iter::successors(self.first_op(ir), move |op| Op::at(self.body, body.ops[op.number()].next))
    }

    /// The ops, last to first.
    pub fn ops_reversed(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        std::iter::successors(self.last_op(ir), |op| op.previous(ir))
    }

    /// The ops before the terminator.
    pub fn ops_without_terminator(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        let terminator = self.terminator(ir);
        self.ops(ir).take_while(move |&op| Some(op) != terminator)
    }

    /// The region that holds the block.
    #[inline]
    pub fn parent_region(self, ir: &Ir) -> Option<Region> {
        Region::at(self.body, ir.block(self).1.region)
    }

    /// The op that holds the block.
    #[inline]
    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        self.parent_region(ir)?.parent_op(ir)
    }

    /// The next block in the region.
    #[inline]
    pub fn next(self, ir: &Ir) -> Option<Block> {
        Block::at(self.body, ir.block(self).1.next)
    }

    /// The previous block in the region.
    pub fn previous(self, ir: &Ir) -> Option<Block> {
        Block::at(self.body, ir.block(self).1.previous)
    }

    /// Whether this is the first block of its region.
    #[inline]
    pub fn is_entry(self, ir: &Ir) -> bool {
        ir.block(self).1.previous == NONE
    }

    /// Whether the block was erased: the one question that a stale handle may be asked.
    pub fn is_erased(self, ir: &Ir) -> bool {
        ir.body(self.body).blocks.get(self.number()).is_none_or(|data| data.region == ERASED)
    }

    /// The op of this block that is `op` or encloses it.
    pub fn ancestor_of(self, ir: &Ir, op: impl Into<Op>) -> Option<Op> {
        op.into().ancestors(ir).find(|op| op.parent_block(ir) == self)
    }

    /// The places where a terminator names this block, newest first.
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> + Clone {
        let (body, data) = ir.block(self);
        body.edges.list(data.first_use).map(move |edge| {
            let op = body.edges[edge].op;
            // An op's edges are allocated together.
            let index = (edge - body.nested(&body.ops[op as usize]).edges[0]) as usize;
            Use { op: Op { body: self.body, index: op }, index }
        })
    }

    /// The block of each use. One that branches here twice comes twice.
    pub fn predecessors(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone {
        self.uses(ir).map(|edge| edge.op.parent_block(ir))
    }

    /// The predecessor, if exactly one edge leads here.
    pub fn single_predecessor(self, ir: &Ir) -> Option<Block> {
        let mut predecessors = self.predecessors(ir);
        predecessors.next().filter(|_| predecessors.next().is_none())
    }

    /// The successors of the last op.
    pub fn successors(self, ir: &Ir) -> impl DoubleEndedIterator<Item = Block> + Clone {
        self.last_op(ir).into_iter().flat_map(|op| op.successors(ir))
    }
}
