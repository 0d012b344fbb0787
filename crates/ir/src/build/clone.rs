use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Builder;
use crate::{Block, InsertPoint, Op, OpSpec, Region, Value};

/// What stands for each value and block in a copy. Anything that is not listed stands for itself.
#[derive(Clone, Default)]
pub struct Mapping {
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
}

impl Mapping {
    /// A mapping that lists nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `new` stand for `old`.
    pub fn map(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    /// Makes each of `new` stand for the matching one of `old`.
    pub fn map_all(&mut self, old: &[Value], new: &[Value]) {
        self.values.extend(old.iter().copied().zip(new.iter().copied()));
    }

    /// Makes `new` stand for the block `old`.
    pub fn map_block(&mut self, old: Block, new: Block) {
        self.blocks.insert(old, new);
    }

    /// What is listed for `old`.
    pub fn get(&self, old: Value) -> Option<Value> {
        self.values.get(&old).copied()
    }

    /// What stands for `old`.
    pub fn value(&self, old: Value) -> Value {
        self.get(old).unwrap_or(old)
    }

    /// What stands for the block `old`.
    pub fn block(&self, old: Block) -> Block {
        self.blocks.get(&old).copied().unwrap_or(old)
    }
}

/// Copying, within a body or from one to another. Copies keep their originals' locations.
impl Builder<'_> {
    /// Copies an op and everything nested in it to the insertion point, and maps its results.
    pub fn clone_op(&mut self, op: impl Into<Op>, mapping: &mut Mapping) -> Op {
        let op = op.into();
        let mut spec = OpSpec::of(self, op);
        spec.operands.iter_mut().for_each(|operand| *operand = mapping.value(*operand));
        let mut copies = Vec::new();
        let copy = self.copy_with_regions(op, spec, mapping, &mut copies);
        self.connect(&copies, mapping);
        self.notify(|listener, ir| listener.op_inserted(ir, copy));
        copy
    }

    /// Copies the blocks of `from` into `to`, before the block `before` or at the end.
    ///
    /// A block argument that is already mapped is left out of the copy. Returns the copied entry block.
    pub fn clone_into(
        &mut self,
        from: Region,
        to: Region,
        before: Option<Block>,
        mapping: &mut Mapping,
    ) -> Option<Block> {
        let mut copies = Vec::new();
        self.copy_blocks(from, (to, before), true, mapping, &mut copies);
        self.connect(&copies, mapping);
        from.entry(self).map(|entry| mapping.block(entry))
    }

    /// Creates the copy of `op` from `spec`. Nested copies get no operands yet and are added to `copies`.
    fn copy_with_regions(
        &mut self,
        op: Op,
        mut spec: OpSpec,
        mapping: &mut Mapping,
        copies: &mut Vec<(Op, Op)>,
    ) -> Op {
        spec.successors.iter_mut().for_each(|block| *block = mapping.block(*block));
        if spec.region_count > 0 {
            let home = if op.inner_arena(self).is_some() {
                self.create_arena()
            } else {
                self.point.block(self).body
            };
            for from in op.regions(self).collect::<SmallVec<[Region; 2]>>() {
                let to = self.create_detached_region(home);
                self.copy_blocks(from, (to, None), false, mapping, copies);
                spec.regions.push(to);
            }
        }
        // The listener hears of a copy only once it is whole.
        let (listener, location) = (self.listener.take(), self.location);
        self.location = op.location(self);
        let copy = self.create(&spec);
        (self.listener, self.location) = (listener, location);
        mapping.values.extend(op.iter_results(self).zip(copy.iter_results(self)));
        copy
    }

    fn copy_blocks(
        &mut self,
        from: Region,
        (to, before): (Region, Option<Block>),
        skip_mapped_arguments: bool,
        mapping: &mut Mapping,
        copies: &mut Vec<(Op, Op)>,
    ) {
        let blocks: SmallVec<[Block; 2]> = from.blocks(self).collect();
        for &block in &blocks {
            let copy = self.create_detached_block(to.body);
            self.move_block(copy, to, before);
            mapping.map_block(block, copy);
            for argument in block.arguments(self) {
                if !skip_mapped_arguments || mapping.get(argument).is_none() {
                    let new = self.add_argument(copy, argument.ty(self));
                    self.set_value_location(new, argument.location(self));
                    mapping.map(argument, new);
                }
            }
        }
        for block in blocks {
            self.at(InsertPoint::End(mapping.block(block)), |b| {
                let mut next = block.first_op(b);
                while let Some(op) = next {
                    let mut spec = OpSpec::of(b, op);
                    spec.operands.clear();
                    let copy = b.copy_with_regions(op, spec, mapping, copies);
                    copies.push((op, copy));
                    next = op.next(b);
                }
            });
        }
    }

    /// Gives the copies their operands. This comes last, because a use may precede its definition.
    fn connect(&mut self, copies: &[(Op, Op)], mapping: &Mapping) {
        for &(op, copy) in copies {
            let operands: crate::Values = op.iter_operands(self).map(|value| mapping.value(value)).collect();
            operands.iter().for_each(|&operand| self.check_usable(operand, copy.body));
            let body = self.ir.body_mut(copy.body);
            let data = &mut body.ops[copy.number()];
            (data.first_operand, data.operand_count) = (body.uses.len(), operands.len() as u32);
            operands.iter().for_each(|operand| body.push_operand(copy.index, operand.index));
        }
        for &(_, copy) in copies {
            self.notify(|listener, ir| listener.op_inserted(ir, copy));
        }
    }
}
