use smallvec::SmallVec;
use terrace_attributes::Type;

use super::Builder;
use crate::storage::{ARGUMENT, ArgumentData, BlockData, Body, NONE, Nested, ValueData, push_record};
use crate::{Block, BodyId, InsertPoint, Op, Region, Value};

/// Blocks, their arguments, and regions.
impl Builder<'_> {
    /// Creates a block at the end of `region`. The insertion point stays where it is.
    pub fn append_block(&mut self, region: Region, argument_types: &[Type]) -> Block {
        let block = self.create_detached_block(region.body);
        self.move_block(block, region, None);
        for &ty in argument_types {
            self.add_argument(block, ty);
        }
        block
    }

    /// Creates a block at the end of `region`, and runs `fill` inside it with its arguments.
    pub fn fill_block<R>(
        &mut self,
        region: Region,
        argument_types: &[Type],
        fill: impl FnOnce(&mut Self, &[Value]) -> R,
    ) -> R {
        let block = self.append_block(region, argument_types);
        self.at(InsertPoint::End(block), |b| fill(b, &block.arguments(b)))
    }

    /// Creates a block that is in no region until it is [moved](Builder::move_block) into one.
    pub fn create_detached_block(&mut self, body: BodyId) -> Block {
        let record = BlockData {
            first_op: NONE,
            last_op: NONE,
            previous: NONE,
            next: NONE,
            region: NONE,
            first_use: NONE,
            arguments: SmallVec::new(),
        };
        Block { body, index: push_record(&mut self.ir.body_mut(body).blocks, record) }
    }

    /// Moves a block into a region of the same body, before the block `before` or to the end.
    pub fn move_block(&mut self, block: Block, region: Region, before: Option<Block>) {
        self.ir.block(block);
        self.ir.region(region);
        assert!(block.body == region.body, "a block cannot move across an op that is isolated from above");
        assert!(
            before.is_none_or(|next| next.parent_region(self) == Some(region)),
            "not a block of this region"
        );
        if before != Some(block) {
            let body = self.ir.body_mut(block.body);
            body.unlink_block(block.index);
            body.link_block(block.index, region.index, before.map_or(NONE, |next| next.index));
        }
    }

    /// Moves all blocks of `from` into `to`, in the same body, before the block `before` or to the end.
    pub fn move_blocks(&mut self, from: Region, to: Region, before: Option<Block>) {
        assert!(from != to, "a region cannot move into itself");
        while let Some(block) = from.entry(self) {
            self.move_block(block, to, before);
        }
    }

    /// Exchanges the bodies of two isolated ops with equally many regions, in constant time.
    pub fn swap_isolated_regions(&mut self, first: impl Into<Op>, second: impl Into<Op>) {
        let ops = [first.into(), second.into()];
        assert!(ops[0].region_count(self) == ops[1].region_count(self), "the ops' regions do not correspond");
        let tables = ops.map(|op| {
            let (body, data) = self.ir.op(op);
            let nested = body.nested(data);
            (
                op.inner_arena(self).expect("the op owns no body"),
                nested.regions.to_vec(),
                nested.edges.to_vec(),
            )
        });
        for (index, op) in ops.into_iter().enumerate() {
            let ((inner, regions, _), (_, _, edges)) = (&tables[1 - index], &tables[index]);
            self.set_owner(*inner, op);
            self.body_of(op).replace_nested(op.index, Nested { body: inner.0.get(), regions, edges });
        }
    }

    /// Adds an argument after the others.
    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        self.insert_argument(block, block.argument_count(self), ty)
    }

    /// Adds an argument at `position`.
    pub fn insert_argument(&mut self, block: Block, position: usize, ty: Type) -> Value {
        self.ir.block(block);
        let body = self.ir.body_mut(block.body);
        let index = body.values.len() as u32;
        body.values.push(ValueData { ty, first_use: NONE, owner: body.arguments.len() as u32 | ARGUMENT });
        body.arguments.push(ArgumentData { block: block.index, position: 0, location: self.location });
        body.blocks[block.number()].arguments.insert(position, index);
        renumber_arguments(body, block, position);
        Value { body: block.body, index }
    }

    /// Erases the arguments, which must be unused, at the positions that `erase` chooses.
    pub fn erase_arguments(&mut self, block: Block, mut erase: impl FnMut(usize) -> bool) {
        self.ir.block(block);
        let body = self.ir.body_mut(block.body);
        let mut positions = 0..;
        body.blocks[block.number()].arguments.retain(|&mut argument| {
            let keep = !positions.next().is_some_and(&mut erase);
            if !keep {
                let data = &mut body.values[argument as usize];
                assert!(data.first_use == NONE, "a block argument was erased while it was still used");
                data.owner = NONE;
            }
            keep
        });
        renumber_arguments(body, block, 0);
    }

    /// Moves the ops from `at` on into a new block, which follows theirs.
    pub fn split_block(&mut self, at: InsertPoint) -> Block {
        let block = at.block(self);
        let tail = self.create_detached_block(block.body);
        self.move_block(
            tail,
            block.parent_region(self).expect("the block is in no region"),
            block.next(self),
        );
        if let InsertPoint::Before(first) = at {
            self.move_ops_from(first, InsertPoint::End(tail));
        }
        tail
    }

    /// Moves the ops of `block` to `to`, gives its arguments' uses to `values`, and erases it.
    ///
    /// `values` may be empty if no argument is used.
    pub fn inline_block(&mut self, block: Block, to: InsertPoint, values: &[Value]) {
        for (argument, &value) in block.arguments(self).into_iter().zip(values) {
            self.replace_uses(argument, value);
        }
        if let Some(first) = block.first_op(self) {
            self.move_ops_from(first, to);
        }
        if self.point == InsertPoint::End(block) {
            self.point = to;
        }
        self.erase_blocks(&[block]);
    }

    /// Moves `first` and the rest of its block. An insertion point among them goes along.
    fn move_ops_from(&mut self, first: Op, to: InsertPoint) {
        let point = self.point;
        let mut next = Some(first);
        while let Some(op) = next {
            next = op.next(self);
            self.move_op(op, to);
        }
        self.point = point;
    }
}

fn renumber_arguments(body: &mut Body, block: Block, from: usize) {
    for (position, &argument) in body.blocks[block.number()].arguments.iter().enumerate().skip(from) {
        let record = body.values[argument as usize].owner & !ARGUMENT;
        body.arguments[record as usize].position = position as u32;
    }
}
