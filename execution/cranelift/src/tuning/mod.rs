//! Cranelift's optimiser, and after it what numeric loops need and it does not do.

mod addresses;
mod inline;
mod schedule;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{Function, InstructionData, Opcode, Value};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{CodegenResult, Context};
pub use inline::SmallFunctions;

pub fn optimize(context: &mut Context, isa: &dyn TargetIsa, small: &SmallFunctions) -> CodegenResult<()> {
    context.inline(small)?;
    let control = &mut ControlPlane::default();
    context.optimize(isa, control)?;
    context.egraph_pass(isa, control)?;
    context.compute_loop_analysis();
    if context.loop_analysis.loops().next().is_some() {
        addresses::simplify(&mut context.func, &context.domtree, &context.loop_analysis);
    }
    schedule::reorder(&mut context.func);
    Ok(())
}

fn definition(function: &Function, value: Value) -> Option<InstructionData> {
    Some(function.dfg.insts[function.dfg.value_def(value).inst()?])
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
