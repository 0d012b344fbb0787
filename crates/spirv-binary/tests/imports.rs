//! Binaries as other tools write them.

use terrace_api::prelude::*;
use terrace_spirv::grammar::{Instruction, Role};
use terrace_spirv_binary::{deserialize, serialize};
use terrace_testing::{Import, Translate};

use crate::assemble::{assemble, function};
use crate::{bytes_of, context, export, import, optimized, text_of};

pub const CONTROL_FLOW: &str = include_str!("inputs/control_flow.spvasm");
pub const DECLARATIONS: &str = include_str!("inputs/declarations.spvasm");

/// The text must also read back, and survive the passes.
fn check(assembly: &str, expected: &str) {
    let binary = bytes_of(&assemble(assembly));
    assert_eq!(import(&binary), expected);
    import(&export(expected));
    import(&optimized(&binary));
}

pub fn control_flow_of_every_shape() {
    check(CONTROL_FLOW, include_str!("inputs/control_flow.mlir"));
}

pub fn declarations_that_text_cannot_spell() {
    check(DECLARATIONS, include_str!("inputs/declarations.mlir"));
}

pub fn addresses_and_code_that_never_runs() {
    check(include_str!("inputs/addresses.spvasm"), include_str!("inputs/addresses.mlir"));
}

pub fn the_command_prints_what_it_reads() {
    let tool =
        Translate::new(context(), &[]).with_imports(&[Import { name: "read", doc: "", import: deserialize }]);
    let binary = bytes_of(&assemble(DECLARATIONS));
    assert_eq!(tool.capture(["--read"], &binary).output, import(&binary).as_bytes());
    let located = tool.capture(["--read", "--mlir-print-debuginfo"], &binary).output;
    assert!(String::from_utf8_lossy(&located).contains(r#"loc("shader.comp":3:5)"#));
    let failed = tool.capture(["--read"], &binary[..12]);
    assert!(!failed.succeeded);
    assert_eq!(failed.messages, "error: <stdin>: word 3: the binary ends inside its header\n");
}

pub fn either_byte_order_reads() {
    let words = assemble(DECLARATIONS);
    let swapped: Vec<_> = words.iter().map(|word| word.swap_bytes()).collect();
    assert_eq!(import(&bytes_of(&swapped)), import(&bytes_of(&words)));
}

/// A table of four billion ids would not fit in memory.
pub fn ids_may_be_sparse() {
    let mut words = function("%entry = OpLabel\n%sum = OpIAdd %int %n %n\nOpReturnValue %sum");
    let (expected, sum, end) = (import(&bytes_of(&words)), words[3] - 1, words.len());
    words[3] = u32::MAX;
    for position in [end - 6, end - 2] {
        assert_eq!(std::mem::replace(&mut words[position], u32::MAX - 1), sum);
    }
    assert_eq!(import(&bytes_of(&words)), expected);
}

pub fn every_instruction_of_a_block_has_an_op() {
    let context = context();
    for instruction in Instruction::all().iter().filter(|it| matches!(it.role, Role::Step | Role::Terminator))
    {
        let def = instruction.derived_op().unwrap();
        assert_eq!(context.op(def.name), Some(def));
        assert!(Instruction::of(def).is_some_and(|found| std::ptr::eq(found, instruction)), "{instruction}");
        let is_terminator = |def: &OpDef| def.has(Traits::Terminator);
        assert!(instruction.dedicated_op().is_none_or(|other| is_terminator(other) == is_terminator(def)));
    }
    assert_eq!(context.op("spirv.raw.ImageQueryLod"), None);
}

pub fn threads_do_not_change_the_binary() {
    let function = |n: usize| {
        format!(
            "spirv.func @f{n}(%x: i32, %p: !spirv.ptr<!spirv.array<{n} x i32>, Function>) -> i32 \"None\" {{
               %c = spirv.Constant {n} : i32
               %y = spirv.IAdd %x, %c : i32
               spirv.ReturnValue %y : i32
             }}\n"
        )
    };
    let functions: String = (1..=500).map(function).collect();
    let binary = export(&format!(
        "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {{ {functions} }}"
    ));
    let [parallel, serial] =
        [true, false].map(|threads| deserialize(&context().with_threads(threads), &binary).unwrap());
    assert!(text_of(&parallel) == text_of(&serial));
    assert!(serialize(&parallel).unwrap() == binary && serialize(&serial).unwrap() == binary);
}
