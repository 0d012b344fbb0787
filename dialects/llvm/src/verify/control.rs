//! Branches, calls, returns and exceptions.

use terrace_api::prelude::*;

use super::symbols::named;
use crate::*;

fn weights(op: Op, ir: &Ir, weights: Option<&[i64]>) -> Result {
    if let Some(weights @ [_, ..]) = weights {
        let (found, wanted) = (weights.len(), op.successor_count(ir));
        ensure!(found == wanted, "needs a weight for each of its {wanted} successors, but has {found}");
        ensure!(weights.iter().any(|&weight| weight != 0), "its weights cannot all be zero");
    }
    Ok(())
}

fn operand_lists(lists: Option<Attr>, successors: usize) -> Result {
    let lists = lists.and_then(Attr::as_dense_array).unwrap_or_default().len();
    ensure!(lists == successors, "has {lists} lists of operands for {successors} successors");
    Ok(())
}

pub fn cond_br(op: CondBrOp, ir: &Ir) -> Result {
    weights(*op, ir, op.branch_weights(ir))
}

pub fn switch(op: SwitchOp, ir: &Ir) -> Result {
    let (cases, listed) = (op.successor_count(ir) - 1, op.case_values(ir).and_then(Attr::ty));
    let values = listed.and_then(Type::element_count).unwrap_or(0);
    ensure!(values as usize == cases, "has {cases} cases, but {values} values for them");
    let ty = op.value(ir).ty(ir);
    ensure!(
        listed.is_none_or(|listed| listed.element_or_self() == ty),
        "its case values must have type {ty}"
    );
    operand_lists(op.attr_of(ir, SwitchOp::CASE_OPERAND_SEGMENTS), cases)?;
    weights(*op, ir, op.branch_weights(ir))
}

pub fn indirect_br(op: IndirectBrOp, ir: &Ir) -> Result {
    operand_lists(op.attr_of(ir, IndirectBrOp::INDBR_OPERAND_SEGMENTS), op.successor_count(ir))
}

fn same_result(found: Option<Type>, function: LLVMFunctionType) -> Result {
    match (found, function.result()) {
        (found, wanted) if found == wanted => Ok(()),
        (Some(found), _) => bail!("the function returns {}, not {found}", function.return_type()),
        (None, _) => bail!("lacks the {} that the function returns", function.return_type()),
    }
}

pub fn returned(op: ReturnOp, ir: &Ir) -> Result {
    let Some(function) = op.enclosing::<LLVMFuncOp>(ir) else { return Ok(()) };
    same_result(op.type_of(ir, ReturnOp::VALUE), function.function_type(ir))
}

/// Checks that each bundle has a tag.
pub fn bundles(op: Op, ir: &Ir) -> Result {
    let lists = op.attr(ir, "op_bundle_sizes").and_then(Attr::as_dense_array).unwrap_or_default().len();
    let tags = op.attr(ir, "op_bundle_tags").and_then(Attr::as_array).unwrap_or_default();
    ensure!(tags.iter().all(|tag| tag.as_bytes().is_some()), "the tag of a bundle must be a string");
    ensure!(tags.len() == lists, "has {lists} bundles, but {} tags", tags.len());
    Ok(())
}

/// Checks the arguments and the result of `call` against the type of its callee.
fn suits(call: Op, ir: &Ir, arguments: &[Value], function: LLVMFunctionType) -> Result {
    let (found, wanted) = (arguments.len(), function.inputs().len());
    let bound = if function.is_var_arg() { "at least " } else { "" };
    let is_enough = found == wanted || found > wanted && function.is_var_arg();
    ensure!(is_enough, "the function takes {bound}{wanted} arguments, but is given {found}");
    for (index, (argument, &wanted)) in arguments.iter().zip(function.inputs()).enumerate() {
        ensure!(
            argument.ty(ir) == wanted,
            "argument {index} of the function is {wanted}, not {}",
            argument.ty(ir)
        );
    }
    same_result(call.iter_results(ir).next().map(|result| result.ty(ir)), function)
}

/// Checks what a call or an invoke says about its callee, without looking that up.
fn target(call: Op, ir: &Ir, operands: Field, is_indirect: bool, vararg: Option<LLVMFunctionType>) -> Result {
    let mut operands = call.iter_values_of(ir, operands);
    if is_indirect {
        let is_addressed = operands.next().is_some_and(|address| is_pointer(address.ty(ir)));
        ensure!(is_addressed, "needs a 'callee', or a pointer to one as its first operand");
    }
    if let Some(function) = vararg {
        ensure!(function.is_var_arg(), "the type after 'vararg' must end in '...'");
        suits(call, ir, &operands.collect::<Values>(), function)?;
    }
    bundles(call, ir)
}

pub fn call(op: CallOp, ir: &Ir) -> Result {
    target(*op, ir, CallOp::CALLEE_OPERANDS, op.callee(ir).is_none(), op.var_callee_type(ir))
}

pub fn callee(op: CallOp, ir: &Ir) -> Result {
    let Some(name) = op.callee(ir) else { return Ok(()) };
    let symbol = named(ir, *op, name)?;
    let ty = match symbol.cast::<LLVMFuncOp>(ir) {
        Some(function) => Some(inlinable_location(op, ir, function).map(|()| function.function_type(ir))?),
        None => {
            symbol.cast::<IFuncOp>(ir).and_then(|function| LLVMFunctionType::cast(function.i_func_type(ir)))
        }
    };
    let Some(ty) = ty else { bail!("@{name} is a {}, not an LLVM function", symbol.name(ir)) };
    ensure!(
        !ty.is_var_arg() || op.var_callee_type(ir).is_some(),
        "@{name} is variadic, so add 'vararg({})'",
        *ty
    );
    suits(*op, ir, &op.callee_operands(ir), ty)
}

/// LLVM cannot inline one function with debug information into another without knowing where.
fn inlinable_location(call: CallOp, ir: &Ir, callee: LLVMFuncOp) -> Result {
    let is_described = |function: LLVMFuncOp| DISubprogramAttr::of(ir, *function).is_some();
    let needs_location =
        is_described(callee) && !callee.is_declaration(ir) && call.enclosing(ir).is_some_and(is_described);
    let is_located = || call.location(ir).attr(ir) != Attr::UNKNOWN_LOCATION;
    ensure!(!needs_location || is_located(), "needs a location, since both functions have debug information");
    Ok(())
}

pub fn invoke(op: InvokeOp, ir: &Ir) -> Result {
    target(*op, ir, InvokeOp::CALLEE_OPERANDS, op.callee(ir).is_none(), op.var_callee_type(ir))?;
    let lands = op.unwind_destination(ir).first_op(ir).is_some_and(|first| first.is::<LandingpadOp>(ir));
    ensure!(lands, "the block that it unwinds to must start with llvm.landingpad");
    weights(*op, ir, op.branch_weights(ir))
}

pub fn call_intrinsic(op: CallIntrinsicOp, ir: &Ir) -> Result {
    ensure!(op.intrin(ir).bytes().starts_with(b"llvm."), "the name of an intrinsic starts with 'llvm.'");
    bundles(*op, ir)
}

pub fn inline_asm(op: InlineAsmOp, ir: &Ir) -> Result {
    ensure!(op.tail_call_kind(ir) != TailCallKind::Musttail, "assembly cannot be a 'musttail' call");
    Ok(())
}

pub fn landingpad(op: LandingpadOp, ir: &Ir) -> Result {
    let function = op.enclosing::<LLVMFuncOp>(ir);
    ensure!(
        function.is_none_or(|function| function.personality(ir).is_some()),
        "its function needs a 'personality'"
    );
    ensure!(op.cleanup(ir) || op.operand_count(ir) > 0, "needs a clause or 'cleanup'");
    for (index, clause) in op.iter_operands(ir).enumerate() {
        let address = clause.defined_by::<BitcastOp>(ir).map_or(clause, |cast| cast.input(ir));
        let is_known =
            address.defined_by::<AddressOfOp>(ir).is_some() || clause.defined_by::<ZeroOp>(ir).is_some();
        let is_filter = LLVMArrayType::cast(clause.ty(ir)).is_some();
        ensure!(is_known || is_filter, "clause {index} must catch null or the address of a global");
    }
    Ok(())
}
