//! Gives loops their own copies of the values that they take from outside.
//!
//! Once a call or a crowded stretch has sent a value to the stack, Cranelift's register allocator tends to load
//! and store it in each iteration of every loop that uses it. A copy made just ahead of a loop stays in a register.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::ir::{Block, Function, InstBuilder, InstructionData, types};
use cranelift_codegen::loop_analysis::LoopAnalysis;
use terrace_api::prelude::{FxHashMap, FxHashSet, SmallVec};

use super::{block_before, block_of, definition, end_of, loops_around};

/// Floats and vectors, which are slow to pass through memory, are copied for each innermost loop. Integers are
/// many, so they are copied for a whole nest without calls, and only if the function has a call elsewhere.
pub fn insert(function: &mut Function, dominators: &DominatorTree, loops: &LoopAnalysis) {
    let blocks: Vec<_> = function.layout.blocks().collect();
    // A block that ends the program, as a failed assertion does, keeps no value alive.
    let returns_from_call = |&block: &Block| {
        function.block_successors(block).next().is_some()
            && function.layout.block_insts(block).any(|inst| function.dfg.insts[inst].opcode().is_call())
    };
    let callers: Vec<_> = blocks.iter().copied().filter(returns_from_call).collect();
    let calling: FxHashSet<_> = callers.iter().flat_map(|&block| loops_around(loops, block)).collect();
    let parents: FxHashSet<_> = loops.loops().filter_map(|inner| loops.loop_parent(inner)).collect();
    let mut copies = FxHashMap::default();
    for block in blocks {
        let around = || loops_around(loops, block).take_while(|it| !calling.contains(it));
        let innermost = around().next().filter(|it| !parents.contains(it));
        let nest = around().last().filter(|_| !callers.is_empty());
        if innermost.or(nest).is_none() {
            continue;
        }
        for inst in function.layout.block_insts(block).collect::<Vec<_>>() {
            let mut operands: SmallVec<[_; 8]> = function.dfg.inst_values(inst).collect();
            for operand in &mut operands {
                let is_immediate =
                    matches!(definition(function, *operand), Some(InstructionData::UnaryImm { .. }));
                let owner = match function.dfg.value_type(*operand) {
                    ty if is_immediate || ty == types::I128 => None,
                    ty if ty.is_int() => nest,
                    _ => innermost,
                };
                if let Some(owner) =
                    owner.filter(|&owner| !loops.is_in_loop(block_of(function, *operand), owner))
                {
                    let entry = end_of(function, block_before(dominators, loops, owner));
                    // The allocator would undo a plain move.
                    let copy = || FuncCursor::new(function).at_inst(entry).ins().bor(*operand, *operand);
                    *operand = *copies.entry((owner, *operand)).or_insert_with(copy);
                }
            }
            function.dfg.overwrite_inst_values(inst, operands.into_iter());
        }
    }
}
