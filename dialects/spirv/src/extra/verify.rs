//! The rules of the additions.

use terrace_api::prelude::*;

use super::grammar::{GrammarEnum, Instruction, InstructionSet, Role};
use super::operands::{check_id, check_items};
use super::*;
use crate::{BranchConditionalOp, SwitchOp};

pub fn instruction(op: InstructionOp, ir: &Ir) -> Result {
    let instruction = Instruction::of(op.def(ir)).ok_or_else(|| error!("there is no such instruction"))?;
    let has_result = op.output(ir).is_some();
    ensure!(instruction.has_type || !has_result, "{instruction} has no result");
    // Only these two can be of the type `void`, which is written as no result.
    let may_be_void = instruction.name().starts_with("ExtInst") || instruction.set != InstructionSet::Core;
    ensure!(!instruction.has_type || has_result || may_be_void, "{instruction} needs a result");
    for_each_item(instruction.operands(), op.iter_operands(ir), op.literals(ir).unwrap_or_default(), |_| {
        Ok(())
    })
}

pub fn id(op: IdOp, ir: &Ir) -> Result {
    check_id(op.target(ir))
}

fn core_instruction(
    name: Name,
    is_allowed: impl Fn(&Instruction) -> bool,
    what: &str,
) -> Result<&'static Instruction> {
    let found = Instruction::named(InstructionSet::Core, &name.as_str()).filter(|it| is_allowed(it));
    found.ok_or_else(|| {
        let allowed = Instruction::all().iter().filter(|it| it.set == InstructionSet::Core && is_allowed(it));
        error!(
            "'{name}' is no instruction that defines {what}{}",
            did_you_mean(&name.as_str(), allowed.map(Instruction::name))
        )
    })
}

pub fn global_value(op: GlobalValueOp, ir: &Ir) -> Result {
    let is_allowed = |it: &Instruction| {
        it.role == Role::Global || it.name().starts_with("ExtInst") || it.name() == "UntypedVariableKHR"
    };
    let instruction = core_instruction(op.instruction(ir), is_allowed, "a value outside a function")?;
    check_items(instruction.operands(), &op.ids(ir).collect::<Vec<_>>(), op.literals(ir).unwrap_or_default())
}

pub fn opaque_type(ty: OpaqueType) -> Result {
    let instruction = core_instruction(ty.instruction(), |it| it.role == Role::Type, "a type")?;
    check_items(instruction.operands(), &ty.ids().collect::<Vec<_>>(), ty.literals().unwrap_or_default())
}

pub fn execution_mode(op: ExecutionModeIdOp, ir: &Ir) -> Result {
    let parameters = GrammarEnum::of::<ExecutionMode>().parameters(op.execution_mode(ir).value() as u32);
    check_items(&parameters, &op.ids(ir).collect::<Vec<_>>(), &[])
}

pub fn symbols(op: Op, ir: &Ir) -> Result {
    let mut missing = None;
    op.for_each_symbol_reference(ir, |reference| {
        missing = missing.or(op.resolve_symbol(ir, reference).is_none().then_some(reference));
    });
    missing.map_or(Ok(()), |reference| Err(error!("{reference} is not defined")))
}

pub fn diverge(op: DivergeOp, ir: &Ir) -> Result {
    let is_header =
        op.next(ir).is_some_and(|next| next.is::<BranchConditionalOp>(ir) || next.is::<SwitchOp>(ir));
    ensure!(is_header, "a spirv.BranchConditional or a spirv.Switch must come next");
    let mut users = op.users(ir);
    let is_fine = users.next().is_none_or(|user| user.is::<ConvergeOp>(ir)) && users.next().is_none();
    ensure!(is_fine, "its only user may be one spirv.mlir.converge");
    Ok(())
}

pub fn converge(op: ConvergeOp, ir: &Ir) -> Result {
    let header = op.selection(ir).defined_by::<DivergeOp>(ir);
    let is_fine = header.is_some_and(|header| {
        header.parent_region(ir) == op.parent_region(ir) && header.parent_block(ir) != op.parent_block(ir)
    });
    ensure!(is_fine, "its operand must come from a spirv.mlir.diverge in another block of the same region");
    Ok(())
}
