//! Tests of the pass manager and the drivers, with passes and patterns of their own.

mod drivers;
mod pipelines;

use terrace_ir::{Context, Ir, Op};
use terrace_source::Source;
use terrace_text::{ParseOptions, PrintOptions};

fn parse(text: &str) -> Ir {
    let dialects = [&terrace_builtin::DIALECT, &terrace_func::DIALECT, &terrace_arith::DIALECT];
    let context = dialects.into_iter().fold(Context::new(), Context::with_dialect).with_unregistered(true);
    terrace_text::parse(&context, &Source::from_text("test.mlir", text), &ParseOptions::default()).unwrap()
}

fn text_of(ir: &Ir, op: Op) -> String {
    terrace_text::to_string(ir, op, &PrintOptions::default())
}
