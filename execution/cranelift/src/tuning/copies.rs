//! Gives each loop without calls its own copies of the values that it takes from outside.
//!
//! A value that lives across a call belongs on the stack, and Cranelift's register allocator then tends to load
//! and store it in each iteration of a later loop. A copy that is made just ahead of the loop stays in a register.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::dominator_tree::DominatorTree;

use cranelift_codegen::ir::{Block, Function, InstBuilder, InstructionData, types};
use cranelift_codegen::loop_analysis::LoopAnalysis;
use terrace_api::prelude::{FxHashMap, FxHashSet, SmallVec};

use super::{block_before, block_of, definition, loops_around};

pub fn insert(function: &mut Function, dominators: &DominatorTree, loops: &LoopAnalysis) {
    let blocks: Vec<_> = function.layout.blocks().collect();
    // A block that ends the program, as a failed assertion does, keeps no value alive.
    let returns_from_call = |&&block: &&Block| {
        function.block_successors(block).next().is_some()
            && function.layout.block_insts(block).any(|inst| function.dfg.insts[inst].opcode().is_call())
    };
    let callers: Vec<_> = blocks.iter().filter(returns_from_call).collect();
    if callers.is_empty() {
        return;
    }
    let calling: FxHashSet<_> = callers.into_iter().flat_map(|&block| loops_around(loops, block)).collect();
    let mut copies = FxHashMap::default();
    for block in blocks {
        let Some(nest) = loops_around(loops, block).take_while(|it| !calling.contains(it)).last() else {
            continue;
        };
        let entry = function
            .layout
            .last_inst(block_before(dominators, loops, nest))
            .expect("a block has a terminator");
        for inst in function.layout.block_insts(block).collect::<Vec<_>>() {
            let mut operands: SmallVec<[_; 8]> = function.dfg.inst_values(inst).collect();
            for operand in &mut operands {
                let is_immediate =
                    matches!(definition(function, *operand), Some(InstructionData::UnaryImm { .. }));
                if !is_immediate
                    && function.dfg.value_type(*operand) != types::I128
                    && !loops.is_in_loop(block_of(function, *operand), nest)
                {
                    // The allocator would undo a plain move.
                    let copy = || FuncCursor::new(function).at_inst(entry).ins().bor(*operand, *operand);
                    *operand = *copies.entry((nest, *operand)).or_insert_with(copy);
                }
            }
            function.dfg.overwrite_inst_values(inst, operands.into_iter());
        }
    }
}
