//! Removes what nothing with an effect depends on, loads and the parameters of blocks among it.
//!
//! Most fields of a memref's descriptor are never read. Cranelift would load them all the same, and keep them in
//! registers from block to block.

use cranelift_codegen::entity::EntitySet;
use cranelift_codegen::ir::{BlockCall, Function, Inst, Opcode, Value, ValueDef};
use terrace_api::prelude::{FxHashMap, SmallVec};

use super::is_pure;

/// The function must have no aliases.
pub fn remove(function: &mut Function) {
    let blocks: Vec<_> = function.layout.blocks().collect();
    let insts: Vec<_> = blocks.iter().flat_map(|&block| function.layout.block_insts(block)).collect();
    // Only the fences around a volatile load tell it from others.
    let keeps_loads = insts.iter().any(|&inst| function.dfg.insts[inst].opcode() == Opcode::Fence);
    let (optional, required): (Vec<_>, Vec<_>) = insts.into_iter().partition(|&inst| {
        let opcode = function.dfg.insts[inst].opcode();
        is_pure(opcode) || opcode == Opcode::Load && !keeps_loads
    });
    let used = used_values(function, &required);

    for inst in optional {
        if !function.dfg.inst_results(inst).iter().any(|&result| used.contains(result)) {
            function.layout.remove_inst(inst);
        }
    }
    required.into_iter().for_each(|inst| drop_arguments(function, inst, &used));
    // The parameters of the first block are those of the function.
    for &block in &blocks[1..] {
        let mut parameters = function.dfg.block_params(block).to_vec();
        if parameters.extract_if(.., |parameter| !used.contains(*parameter)).count() > 0 {
            function.dfg.detach_block_params(block);
            parameters.into_iter().for_each(|parameter| function.dfg.attach_block_param(block, parameter));
        }
    }
}

fn edges(function: &Function, inst: Inst) -> &[BlockCall] {
    function.dfg.insts[inst].branch_destination(&function.dfg.jump_tables, &function.dfg.exception_tables)
}

/// Each parameter that `edge` leads to, with the value that it gets.
fn bindings(function: &Function, edge: BlockCall) -> impl Iterator<Item = (Value, Value)> {
    let dfg = &function.dfg;
    let arguments = edge.args(&dfg.value_lists).map(|it| it.as_value().expect("no call is a branch"));
    dfg.block_params(edge.block(&dfg.value_lists)).iter().copied().zip(arguments)
}

fn used_values(function: &Function, required: &[Inst]) -> EntitySet<Value> {
    let (mut pending, mut sources) = (Vec::new(), FxHashMap::<Value, SmallVec<[Value; 4]>>::default());
    for &inst in required {
        pending.extend_from_slice(function.dfg.inst_args(inst));
        for (parameter, argument) in edges(function, inst).iter().flat_map(|&edge| bindings(function, edge)) {
            sources.entry(parameter).or_default().push(argument);
        }
    }
    let mut used = EntitySet::with_capacity(function.dfg.num_values());
    while let Some(value) = pending.pop() {
        if used.insert(value) {
            match function.dfg.value_def(value) {
                ValueDef::Result(inst, _) => pending.extend_from_slice(function.dfg.inst_args(inst)),
                _ => pending.extend(sources.remove(&value).unwrap_or_default()),
            }
        }
    }
    used
}

/// Makes `inst`, if it is a branch, pass values only to the parameters that are `used`.
fn drop_arguments(function: &mut Function, inst: Inst, used: &EntitySet<Value>) {
    for position in 0..edges(function, inst).len() {
        let edge = edges(function, inst)[position];
        let kept = bindings(function, edge).filter(|&(parameter, _)| used.contains(parameter));
        let (kept, dfg): (SmallVec<[_; 8]>, _) =
            (kept.map(|(_, argument)| argument.into()).collect(), &mut function.dfg);
        if kept.len() < edge.len(&dfg.value_lists) {
            dfg.insts[inst].branch_destination_mut(&mut dfg.jump_tables, &mut dfg.exception_tables)
                [position] = BlockCall::new(edge.block(&dfg.value_lists), kept, &mut dfg.value_lists);
        }
    }
}
