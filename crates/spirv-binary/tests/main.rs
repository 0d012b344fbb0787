//! Runs the `.mlir` files beside this one, whose `--round-trip` prints what a binary of them reads back as.

mod assemble;
mod damage;
mod flow;
mod imports;
mod vulkan;

use terrace_api::prelude::*;
use terrace_spirv_binary::{deserialize, serialize};
use terrace_testing::{Opt, PassRegistry, Translate, Translation};

fn main() -> std::process::ExitCode {
    let translations = [
        Translation { name: "serialize", doc: "", export: serialize },
        Translation {
            name: "round-trip",
            doc: "",
            export: |ir| Ok(text_of(&deserialize(ir.context(), &serialize(ir)?)?).into()),
        },
    ];
    let quick = terrace_testing::trials![
        imports::control_flow_of_every_shape,
        imports::declarations_that_text_cannot_spell,
        imports::addresses_and_code_that_never_runs,
        imports::the_command_prints_what_it_reads,
        imports::either_byte_order_reads,
        imports::ids_may_be_sparse,
        imports::every_instruction_of_a_block_has_an_op,
        imports::threads_do_not_change_the_binary,
        damage::errors_say_where_and_why,
        damage::nesting_has_a_limit,
        damage::truncated_binaries_are_errors,
        damage::flipped_bits_never_panic,
        flow::random_control_flow_keeps_its_meaning,
    ];
    let opt_in = terrace_testing::trials![vulkan::examples_give_the_right_numbers];
    let opt_in = opt_in.map(|trial| trial.with_ignored_flag(true));
    terrace_testing::run_with(Translate::new(context(), &translations), quick.into_iter().chain(opt_in))
}

fn context() -> Context {
    Context::new().with_dialect(&terrace_builtin::DIALECT).with_dialect(&terrace_spirv::DIALECT)
}

fn text_of(ir: &Ir) -> String {
    to_string(ir, ir.root(), &PrintOptions::default())
}

fn import(binary: &[u8]) -> String {
    text_of(&deserialize(&context(), binary).unwrap_or_else(|error| panic!("{}", error.message())))
}

fn export(text: &str) -> Vec<u8> {
    let translation = Translation { name: "serialize", doc: "", export: serialize };
    let run = Translate::new(context(), &[translation]).capture(["--serialize"], text);
    assert!(run.succeeded, "{}", run.messages);
    run.output
}

/// The binary after a trip through text and the usual passes.
fn optimized(binary: &[u8]) -> Vec<u8> {
    let mut passes = PassRegistry::new();
    terrace_passes::register(&mut passes);
    let run = Opt::new(context(), passes).capture(["--inline", "--canonicalize", "--cse"], import(binary));
    assert!(run.succeeded, "{}", run.messages);
    export(&String::from_utf8_lossy(&run.output))
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn words_of(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
