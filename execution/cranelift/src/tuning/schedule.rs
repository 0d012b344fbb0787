//! Orders each block so that loaded values are used up soon.
//!
//! Cranelift leaves loads where they are and delays arithmetic until a store or a branch needs it, so in an
//! unrolled loop all loaded values are alive at once, and spill. Here arithmetic follows the last load that it
//! depends on, and a load waits for its first user, of which it can then become an operand.

use cranelift_codegen::entity::{EntitySet, SecondaryMap};
use cranelift_codegen::ir::{Block, Function, Inst, InstructionData};

use super::is_pure;

pub fn reorder(function: &mut Function) {
    let mut scheduler = Scheduler::default();
    let mut next = function.layout.entry_block();
    while let Some(block) = next {
        scheduler.reorder(function, block);
        next = function.layout.next_block(block);
    }
}

#[derive(Default)]
struct Scheduler {
    /// The position in its block, from 1, of the last instruction with an effect that this one is or depends on.
    stages: SecondaryMap<Inst, u32>,
    /// The instructions of the block at hand that have no place yet.
    waiting: EntitySet<Inst>,
    /// Instructions to place, each with whether its operands have been seen to.
    stack: Vec<(Inst, bool)>,
}

fn producers(function: &Function, inst: Inst) -> impl DoubleEndedIterator<Item = Inst> {
    function.dfg.inst_values(inst).filter_map(|value| function.dfg.value_def(value).inst())
}

impl Scheduler {
    fn reorder(&mut self, function: &mut Function, block: Block) {
        let mut insts: Vec<_> = function.layout.block_insts(block).collect();
        let end = insts.pop().expect("a block has a terminator");
        for (position, &inst) in (1..).zip(&insts) {
            self.stages[inst] = match is_pure(function.dfg.insts[inst].opcode()) {
                true => producers(function, inst)
                    .filter(|&producer| self.waiting.contains(producer))
                    .map(|producer| self.stages[producer])
                    .max()
                    .unwrap_or(0),
                false => position,
            };
            self.waiting.insert(inst);
            function.layout.remove_inst(inst);
        }
        // What depends on no effect waits for a user, since it would only hold a register until then.
        insts.sort_by_key(|&inst| self.stages[inst].wrapping_sub(1));
        let mut loads = Vec::new();
        for inst in insts {
            let data = function.dfg.insts[inst];
            if matches!(data, InstructionData::Load { .. }) {
                loads.push(inst);
                continue;
            }
            if !is_pure(data.opcode()) {
                loads.drain(..).for_each(|load| self.place(function, load, end));
            }
            self.place(function, inst, end);
        }
        loads.into_iter().for_each(|load| self.place(function, load, end));
    }

    /// Puts `inst` ahead of `end`, after those of its producers that are waiting.
    fn place(&mut self, function: &mut Function, inst: Inst, end: Inst) {
        self.stack.push((inst, false));
        while let Some((inst, is_ready)) = self.stack.pop() {
            if is_ready {
                function.layout.insert_inst(inst, end);
            } else if self.waiting.remove(inst) {
                self.stack.push((inst, true));
                self.stack.extend(producers(function, inst).rev().map(|producer| (producer, false)));
            }
        }
    }
}
