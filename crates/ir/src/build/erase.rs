//! Erasing happens in two steps, since ops that are erased together may use one another in any order:
//! first all of them let go of what they use, and then each must itself be unused.

use smallvec::SmallVec;

use super::Builder;
use crate::storage::{Body, ERASED, NONE};
use crate::{Block, Op, Region};

impl Builder<'_> {
    /// Erases an op and everything nested in it.
    ///
    /// # Panics
    /// If a result is still used.
    pub fn erase_op(&mut self, op: impl Into<Op>) {
        self.erase_ops(&[op.into()]);
    }

    /// Erases ops that only one another may use.
    pub fn erase_ops(&mut self, ops: &[Op]) {
        ops.iter().for_each(|&op| self.release_op(op));
        ops.iter().for_each(|&op| self.destroy_op(op));
    }

    /// Erases blocks that only one another may branch to or use values of.
    pub fn erase_blocks(&mut self, blocks: &[Block]) {
        blocks.iter().for_each(|&block| self.release_block(block));
        blocks.iter().for_each(|&block| self.destroy_block(block));
    }

    /// Erases every block of a region.
    pub fn clear_region(&mut self, region: Region) {
        self.erase_blocks(&region.blocks(self).collect::<Vec<_>>());
    }

    fn nested_blocks(&self, op: Op) -> SmallVec<[Block; 4]> {
        op.regions(self).flat_map(|region| region.blocks(self)).collect()
    }

    fn release_op(&mut self, op: Op) {
        if op.region_count(self) > 0 {
            self.nested_blocks(op).into_iter().rev().for_each(|block| self.release_block(block));
        }
        self.notify(|listener, ir| listener.op_erased(ir, op));
        let body = self.body_of(op);
        let data = &mut body.ops[op.number()];
        let operands = data.operands();
        data.operand_count = 0;
        operands.for_each(|link| body.set_use(link, NONE));
        for index in 0..body.nested(&body.ops[op.number()]).edges.len() {
            body.set_edge(body.nested(&body.ops[op.number()]).edges[index], NONE);
        }
    }

    fn release_block(&mut self, block: Block) {
        let mut next = block.last_op(self);
        while let Some(op) = next {
            next = op.previous(self);
            self.release_op(op);
        }
    }

    fn destroy_op(&mut self, op: Op) {
        assert!(op.is_unused(self), "{} was erased while its results were still used", op.name(self));
        if op.region_count(self) > 0 {
            self.nested_blocks(op).into_iter().for_each(|block| self.destroy_block(block));
            for region in op.regions(self).collect::<SmallVec<[Region; 2]>>() {
                self.ir.body_mut(region.body).regions[region.number()].op = ERASED;
            }
            if let Some(inner) = op.inner_arena(self) {
                *self.ir.body_mut(inner) = Body::default();
            }
        }
        self.step_past(op);
        let body = self.ir.body_mut(op.body);
        body.unlink_op(op.index);
        body.ops[op.number()].block = ERASED;
        for result in body.ops[op.number()].results() {
            body.values[result as usize].owner = NONE;
        }
    }

    fn destroy_block(&mut self, block: Block) {
        assert!(block.uses(self).next().is_none(), "a block was erased while an op still branched to it");
        while let Some(op) = block.last_op(self) {
            self.destroy_op(op);
        }
        self.erase_arguments(block, |_| true);
        let body = self.ir.body_mut(block.body);
        body.unlink_block(block.index);
        body.blocks[block.number()].region = ERASED;
    }
}
