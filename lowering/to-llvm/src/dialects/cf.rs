use terrace_api::prelude::*;
use terrace_cf as cf;
use terrace_conversion::{Conversion, Converter};
use terrace_llvm as llvm;

use crate::build::{region_with_branches, split_here};
use crate::types::require_lowered_types;
use crate::{Options, c_string, call_library, lowered_constant};

pub fn add_rules(conversion: &mut Conversion, options: Options) {
    conversion
        .pattern(cf::AssertOp::def(), move |op, c| assert(cf::AssertOp::assume(op), c, options))
        .pattern(cf::BranchOp::def(), |op, c| branch(op, c, llvm::BrOp::def()))
        .pattern(cf::CondBranchOp::def(), |op, c| branch(op, c, llvm::CondBrOp::def()))
        .pattern(cf::SwitchOp::def(), |op, c| branch(op, c, llvm::SwitchOp::def()));
}

fn branch(op: Op, c: &mut Converter<'_>, def: &'static OpDef) -> Option<()> {
    if require_lowered_types(c, op).is_none() {
        pass_converted_values(op, c);
        return Some(());
    }
    let annotation = op.attr(c, "loop_annotation").or_else(|| op.attr(c, "llvm.loop_annotation"));
    let new = c.recreate_as(op, def)?;
    if let Some(annotation) = annotation.filter(|&attr| llvm::LoopAnnotationAttr::cast(attr).is_some()) {
        let rest = new
            .discardable_dictionary(c)
            .without_entry("loop_annotation")
            .without_entry("llvm.loop_annotation");
        c.set_discardable_dictionary(new, rest);
        c.set_attr(new, "loop_annotation", annotation);
    }
    if let Some(cases) = new.cast::<llvm::SwitchOp>(c).and_then(|switch| switch.case_values(c)) {
        let cases = lowered_constant(c, cases);
        c.set_attr_of(new, llvm::SwitchOp::CASE_VALUES, cases);
    }
    Some(())
}

/// Keeps a branch that passes a type which LLVM lacks in step with its blocks, which other branches convert.
fn pass_converted_values(op: Op, c: &mut Converter<'_>) {
    let mut operands = c.operands(op);
    if op.is::<cf::SwitchOp>(c) {
        operands[0] = op.operand(c, 0);
    }
    c.set_operands(op, &operands);
    op.successors(c).collect::<Vec<_>>().into_iter().for_each(|block| c.convert_block(block));
}

fn assert(op: cf::AssertOp, c: &mut Converter<'_>, options: Options) -> Option<()> {
    let region = region_with_branches(c, *op)?;
    let failure = c.append_block(region, &[]);
    c.point = InsertPoint::End(failure);
    let message = op.required_attr_of(c, cf::AssertOp::MSG).as_bytes().unwrap_or_default();
    if let Some(handler) = options.assertion_handler {
        let place = op.place(c).position().map(|(file, line, column)| format!("{file}:{line}:{column}: "));
        let text = c_string(
            c,
            &[place.unwrap_or_default().as_bytes(), b"error: assertion failed: ", message].concat(),
        );
        call_library(c, handler, &[text], None);
    } else {
        let text = c_string(c, message);
        call_library(c, "puts", &[text], None);
        call_library(c, "abort", &[], None);
    }
    llvm::UnreachableOp::build(c);
    c.defer(op, move |c| {
        let (condition, success) = (op.condition(c), split_here(c));
        llvm::CondBrOp::build(c, condition, &[], &[], success, failure);
        c.replace(op, &[]);
    });
    Some(())
}
