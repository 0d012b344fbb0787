//! Blocks, phis, branches, selections and loops.

use super::Wanted;
use super::blocks::{Step, deciding_block, divergence, order};
use super::code::number_words;
use super::function::{Encoder, Id};
use crate::prelude::*;

/// What is known about the control flow of the function that is being encoded.
#[derive(Default)]
pub struct Flow {
    /// The label of the block of the binary that is being written.
    pub label: Option<Id>,
    /// Whether that block may run several times in one call.
    pub may_repeat: bool,
    /// The values whose ids were needed before their definitions.
    pub mentioned_early: Vec<Value>,
    labels: FxHashMap<Block, Id>,
    /// For each block that has been written, the label of the last of the blocks that it became.
    last_labels: FxHashMap<Block, Id>,
    /// The words of phis that wait for one of those.
    unknown_labels: Vec<(usize, Block)>,
    /// The branches to each block with arguments, by the position of that among their successors.
    incoming: FxHashMap<Block, Vec<(Op, usize)>>,
    /// A phi has one value for each block before it, so a branch that passes others the second time takes a detour.
    detours: FxHashMap<(Op, usize), Id>,
    lost_merges: FxHashMap<Block, Id>,
}

/// The merge instruction that makes a block a header.
#[derive(Clone)]
struct Header {
    block: Block,
    opcode: Opcode,
    targets: SmallVec<[Id; 2]>,
    control: Vec<u32>,
}

fn passed(ir: &Ir, branch: Op, position: usize) -> Values {
    branch.interface::<dyn Branch>(ir).map(|branch| branch.forwarded_values(ir, position)).unwrap_or_default()
}

impl Encoder<'_> {
    pub fn function_body(&mut self, region: Region) -> Result {
        let ir = self.ir;
        let Some(entry) = region.entry(ir) else { return Ok(()) };
        let label = self.label(entry);
        self.head.add(Opcode::Label, &[label], &[])?;
        self.flow.label = Some(label);
        self.region(&order(ir, entry, &[]), None, false)?;

        for (position, block) in std::mem::take(&mut self.flow.unknown_labels) {
            self.body.code.0[position] = self.flow.last_labels[&block].0;
        }
        // An unreachable block that the structure needs may use values from one that is left out.
        for value in std::mem::take(&mut self.flow.mentioned_early) {
            if !self.flow.last_labels.contains_key(&value.parent_block(ir)) {
                let ids = [self.want(Wanted::Type(value.ty(ir))), self.value(value)];
                self.head.add(Opcode::Undef, &ids, &[])?;
            }
        }
        Ok(())
    }

    fn label(&mut self, block: Block) -> Id {
        self.flow.labels.get(&block).copied().unwrap_or_else(|| {
            let label = self.fresh_id();
            self.flow.labels.insert(block, label);
            label
        })
    }

    fn start_block(&mut self, label: Id) -> Result {
        self.flow.label = Some(label);
        self.body.add(Opcode::Label, &[label], &[])
    }

    fn continue_in(&mut self, label: Id) -> Result {
        self.body.add(Opcode::Branch, &[label], &[])?;
        self.start_block(label)
    }

    /// Writes the blocks of a region. The first goes on in the current block of the binary, and so does what follows
    /// a construct in its last.
    fn region(&mut self, steps: &[Step], header: Option<&Header>, is_loop: bool) -> Result {
        let ir = self.ir;
        let blocks = || {
            steps.iter().filter_map(|step| if let Step::Block(block) = *step { Some(block) } else { None })
        };
        blocks().filter_map(|block| block.last_op(ir)).for_each(|branch| self.note_edges(branch));
        let has_cycle = is_loop || has_cycle(ir, &blocks().collect::<Vec<_>>());
        let outer_may_repeat = self.flow.may_repeat;
        for (position, &step) in steps.iter().enumerate() {
            self.flow.may_repeat = outer_may_repeat || has_cycle && position > 0;
            match step {
                Step::Block(block) => {
                    if position > 0 {
                        let label = self.label(block);
                        self.start_block(label)?;
                        self.phis(block)?;
                    }
                    self.block(block, header.filter(|header| header.block == block))?;
                }
                Step::LostMerge(header) => {
                    self.start_block(self.flow.lost_merges[&header])?;
                    self.body.add(Opcode::Unreachable, &[], &[])?;
                }
            }
        }
        self.flow.may_repeat = outer_may_repeat;
        Ok(())
    }

    fn note_edges(&mut self, branch: Op) {
        let (ir, mut first_edges) = (self.ir, FxHashMap::default());
        for (position, target) in
            branch.successors(ir).enumerate().filter(|(_, target)| target.argument_count(ir) > 0)
        {
            let first = *first_edges.entry(target).or_insert(position);
            if first != position {
                if passed(ir, branch, first) == passed(ir, branch, position) {
                    continue;
                }
                let detour = self.fresh_id();
                self.flow.detours.insert((branch, position), detour);
            }
            self.flow.incoming.entry(target).or_default().push((branch, position));
        }
    }

    fn phis(&mut self, block: Block) -> Result {
        let ir = self.ir;
        let edges = self.flow.incoming.remove(&block).unwrap_or_default();
        let lists: Vec<_> = edges.iter().map(|&(branch, position)| passed(ir, branch, position)).collect();
        for (index, argument) in block.iter_arguments(ir).enumerate() {
            let start =
                self.body.code.start(if edges.is_empty() { Opcode::Undef } else { Opcode::Phi } as u32);
            for id in [self.want(Wanted::Type(argument.ty(ir))), self.define(argument)] {
                self.body.id(id);
            }
            for (edge, values) in edges.iter().zip(&lists) {
                let value = self
                    .value(*values.get(index).ok_or_else(|| edge.0.error(ir, "it passes too few values"))?);
                self.body.id(value);
                let detour = self.flow.detours.get(edge).copied();
                if detour.is_none() {
                    self.flow.unknown_labels.push((self.body.code.0.len(), edge.0.parent_block(ir)));
                }
                self.body.id(detour.unwrap_or(value));
            }
            self.body.code.end(start)?;
        }
        Ok(())
    }

    fn block(&mut self, block: Block, mut header: Option<&Header>) -> Result {
        let ir = self.ir;
        // A loop's merge instruction must be in the block that is branched back to, just before a plain branch.
        if let Some(of_loop) =
            header.take_if(|header| header.opcode == Opcode::LoopMerge && !is_plain(ir, block))
        {
            self.body.add(of_loop.opcode, &of_loop.targets, &of_loop.control)?;
            let label = self.fresh_id();
            self.continue_in(label)?;
        }
        for op in block.ops(ir) {
            if op.successor_count(ir) > 0 {
                self.user = op;
                let own = self.header_by_marker(block);
                if let Some(header) = header.or(own.as_ref()) {
                    ensure!(
                        own.as_ref().is_none_or(|own| own.targets == header.targets),
                        "a branch can head only one selection"
                    );
                    self.body.add(header.opcode, &header.targets, &header.control)?;
                }
                self.flow.last_labels.extend(self.flow.label.map(|label| (block, label)));
                return self.branch(op);
            }
            self.op(op)?;
        }
        self.flow.last_labels.extend(self.flow.label.map(|label| (block, label)));
        Ok(())
    }

    fn header_by_marker(&mut self, block: Block) -> Option<Header> {
        let (diverge, merge) = divergence(self.ir, block)?;
        let merge = merge.map(|merge| self.label(merge)).unwrap_or_else(|| {
            let label = self.fresh_id();
            self.flow.lost_merges.insert(block, label);
            label
        });
        let control = vec![diverge.selection_control(self.ir).value() as u32];
        Some(Header { block, opcode: Opcode::SelectionMerge, targets: smallvec![merge], control })
    }

    pub fn construct(&mut self, op: Op) -> Result {
        let ir = self.ir;
        let blocks: Vec<_> = op.region(ir, 0).blocks(ir).collect();
        let [entry, .., merge] = blocks[..] else { return Ok(()) };
        ensure!(entry.argument_count(ir) == 0, "its first block cannot have arguments");
        if let Some(selection) = op.cast::<SelectionOp>(ir) {
            let (targets, control) =
                (smallvec![self.label(merge)], vec![selection.selection_control(ir).value() as u32]);
            let header = deciding_block(ir, entry, merge).map(|block| Header {
                block,
                opcode: Opcode::SelectionMerge,
                targets,
                control,
            });
            let label = self.label(entry);
            self.continue_in(label)?;
            return self.region(&order(ir, entry, &[merge]), header.as_ref(), false);
        }
        let [_, block, .., back_edge, _] = blocks[..] else {
            bail!("it needs a header and a continue block")
        };
        let is_marked = |block: &Block| block.ops(ir).any(|op| op.is::<ContinueTargetOp>(ir));
        let marked = blocks[2..].iter().copied().find(is_marked).filter(|&marked| marked != back_edge);
        let targets = smallvec![self.label(merge), self.label(marked.unwrap_or(back_edge))];
        let header = Header { block, opcode: Opcode::LoopMerge, targets, control: loop_control(ir, op)? };
        let mut steps = order(ir, entry, &[marked.unwrap_or(back_edge), merge]);
        if !steps.iter().any(|step| matches!(*step, Step::Block(block) if block == back_edge)) {
            steps.insert(steps.len() - 1, Step::Block(back_edge));
        }
        self.region(&steps, Some(&header), true)
    }

    fn branch(&mut self, op: Op) -> Result {
        let ir = self.ir;
        let mut labels = SmallVec::<[Id; 2]>::new();
        for (position, target) in op.successors(ir).enumerate() {
            labels
                .push(self.flow.detours.get(&(op, position)).copied().unwrap_or_else(|| self.label(target)));
        }
        if op.is::<BranchOp>(ir) {
            self.body.add(Opcode::Branch, &labels, &[])?;
        } else if op.is::<BranchConditionalOp>(ir) {
            let weights = op
                .attr_of(ir, BranchConditionalOp::BRANCH_WEIGHTS)
                .and_then(Attr::as_array)
                .unwrap_or_default();
            let weights: Vec<u32> = weights.iter().map(|&weight| word_of(weight)).collect::<Result<_>>()?;
            let condition = self.value(op.operand(ir, 0));
            self.body.add(Opcode::BranchConditional, &[condition, labels[0], labels[1]], &weights)?;
        } else {
            ensure!(op.is::<SwitchOp>(ir), "this cannot be written as SPIR-V");
            self.switch(op, &labels)?;
        }
        for (position, target) in op.successors(ir).enumerate() {
            if let Some(&detour) = self.flow.detours.get(&(op, position)) {
                let target = self.label(target);
                self.start_block(detour)?;
                self.body.add(Opcode::Branch, &[target], &[])?;
            }
        }
        Ok(())
    }

    fn switch(&mut self, op: Op, labels: &[Id]) -> Result {
        let selector = op.operand(self.ir, 0);
        let cases = op.attr_of(self.ir, SwitchOp::LITERALS).and_then(Attr::as_elements);
        let start = self.body.code.start(Opcode::Switch as u32);
        for id in [self.value(selector), labels[0]] {
            self.body.id(id);
        }
        for (case, &label) in cases.into_iter().flat_map(Elements::iter).zip(&labels[1..]) {
            self.body.code.0.extend(number_words(case, selector.ty(self.ir))?);
            self.body.id(label);
        }
        self.body.code.end(start)
    }
}

/// Whether `block` becomes one block of the binary, whose branch is a jump or a choice of two, and heads no selection.
fn is_plain(ir: &Ir, block: Block) -> bool {
    let is_construct = |op: Op| op.is::<SelectionOp>(ir) || op.is::<LoopOp>(ir) || op.is::<DivergeOp>(ir);
    let is_plain_branch = |op: Op| op.is::<BranchOp>(ir) || op.is::<BranchConditionalOp>(ir);
    !block.ops(ir).any(is_construct) && block.last_op(ir).is_some_and(is_plain_branch)
}

/// Whether branches go round in a circle among `blocks`, which the first leads to.
fn has_cycle(ir: &Ir, blocks: &[Block]) -> bool {
    let mut entries: FxHashMap<Block, usize> = FxHashMap::default();
    blocks
        .iter()
        .flat_map(|block| block.successors(ir))
        .for_each(|target| *entries.entry(target).or_default() += 1);
    let mut free: Vec<_> = blocks.iter().copied().filter(|block| !entries.contains_key(block)).collect();
    while let Some(block) = free.pop() {
        for target in block.successors(ir) {
            let count = entries.entry(target).or_default();
            *count -= 1;
            free.extend((*count == 0).then_some(target));
        }
    }
    entries.values().any(|&count| count > 0)
}

/// The control of a loop, with the words that it takes.
fn loop_control(ir: &Ir, op: Op) -> Result<Vec<u32>> {
    let control = LoopOp::assume(op).loop_control(ir).value() as u32;
    let parameters = op.attr(ir, LOOP_PARAMETERS).and_then(Attr::as_array).unwrap_or_default();
    let count = GrammarEnum::of::<LoopControl>().parameters(control).len();
    ensure!(parameters.len() >= count, "its control needs {count} words in '{LOOP_PARAMETERS}'");
    [Ok(control)].into_iter().chain(parameters.iter().map(|&word| word_of(word))).collect()
}
