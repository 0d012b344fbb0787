use terrace_api::prelude::*;

use crate::{CallIndirectOp, CallOp, ConstantOp, FuncOp, ReturnOp};

pub fn return_types(op: ReturnOp, ir: &Ir) -> Result {
    let Some(function) = op.enclosing::<FuncOp>(ir) else { return Ok(()) };
    check_types(ir, "result", op.iter_operands(ir), function.callable_types(ir).1)
}

pub fn call(op: CallOp, ir: &Ir) -> Result {
    check_call(ir, *op, CallOp::ARGUMENTS, function_named(ir, *op, op.callee(ir))?.function_type(ir))
}

pub fn indirect_call(op: CallIndirectOp, ir: &Ir) -> Result {
    check_call(ir, *op, CallIndirectOp::ARGUMENTS, op.callee(ir).ty(ir))
}

pub fn constant(op: ConstantOp, ir: &Ir) -> Result {
    let (name, ty) = (op.value(ir), op.result(ir).ty(ir));
    let actual = function_named(ir, *op, name)?.function_type(ir);
    ensure!(actual == ty, "@{name} has type {actual}, not {ty}");
    Ok(())
}

fn function_named(ir: &Ir, user: Op, name: Name) -> Result<FuncOp> {
    let Some(symbol) = user.lookup_symbol(ir, name) else {
        let siblings = user.nearest_symbol_table(ir).into_iter().flat_map(|table| table.children(ir));
        let names = siblings.filter_map(|sibling| Some(sibling.symbol_name(ir)?.to_string()));
        bail!("there is no function '{name}'{}", did_you_mean(&name.as_str(), names));
    };
    symbol.cast(ir).ok_or_else(|| error!("@{name} is a {}, not a func.func", symbol.name(ir)))
}

fn check_call(ir: &Ir, call: Op, arguments: Field, function_type: Type) -> Result {
    let (inputs, results) = function_type.as_function().unwrap_or_default();
    check_types(ir, "argument", call.iter_values_of(ir, arguments), inputs)?;
    check_types(ir, "result", call.iter_results(ir), results)
}

fn check_types(ir: &Ir, noun: &str, values: impl ExactSizeIterator<Item = Value>, wanted: &[Type]) -> Result {
    ensure!(values.len() == wanted.len(), "the function has {} {noun}s, not {}", wanted.len(), values.len());
    for (index, (value, &wanted)) in values.zip(wanted).enumerate() {
        let found = value.ty(ir);
        ensure!(found == wanted, "{noun} {index} of the function has type {wanted}, not {found}");
    }
    Ok(())
}
