//! Cranelift's optimiser, and after it what numeric loops need and it does not do.

mod addresses;
mod copies;
mod inline;
mod schedule;
mod unused;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::ir::{Block, Function, Inst, InstructionData, Opcode, Value, ValueDef};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::loop_analysis::{Loop, LoopAnalysis};
use cranelift_codegen::{CodegenResult, Context};
pub use inline::SmallFunctions;

pub fn optimize(context: &mut Context, isa: &dyn TargetIsa, small: &SmallFunctions) -> CodegenResult<()> {
    context.inline(small)?;
    let control = &mut ControlPlane::default();
    context.optimize(isa, control)?;
    unused::remove(&mut context.func);
    context.egraph_pass(isa, control)?;
    context.compute_loop_analysis();
    let Context { func: function, domtree, loop_analysis, .. } = context;
    addresses::simplify(function, domtree, loop_analysis);
    schedule::reorder(function);
    copies::insert(function, domtree, loop_analysis);
    Ok(())
}

fn definition(function: &Function, value: Value) -> Option<InstructionData> {
    Some(function.dfg.insts[function.dfg.value_def(value).inst()?])
}

fn block_of(function: &Function, value: Value) -> Block {
    match function.dfg.value_def(value) {
        ValueDef::Param(block, _) => block,
        result => function.layout.inst_block(result.unwrap_inst()).expect("a used value is computed"),
    }
}

fn end_of(function: &Function, block: Block) -> Inst {
    function.layout.last_inst(block).expect("a block has a terminator")
}

/// Innermost first.
fn loops_around(loops: &LoopAnalysis, block: Block) -> impl Iterator<Item = Loop> {
    std::iter::successors(loops.innermost_loop(block), |&inner| loops.loop_parent(inner))
}

/// The last block on every way into a loop. A value that the loop uses and does not define is known at its end.
fn block_before(dominators: &DominatorTree, loops: &LoopAnalysis, entered: Loop) -> Block {
    dominators.idom(loops.loop_header(entered)).expect("the prologue is in no loop")
}

/// Whether an instruction may go wherever its operands are known, and may be dropped if it is not used.
fn is_pure(opcode: Opcode) -> bool {
    !(opcode.is_call()
        || opcode.is_terminator()
        || opcode.can_trap()
        || opcode.can_load()
        || opcode.can_store()
        || opcode.other_side_effects())
}
