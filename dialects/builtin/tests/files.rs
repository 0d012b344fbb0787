//! Runs the `.mlir` files beside this one.

use terrace_testing::{Context, Opt, PassRegistry};

fn main() -> std::process::ExitCode {
    let context = Context::new().with_dialect(&terrace_builtin::DIALECT);
    terrace_testing::run(Opt::new(context, PassRegistry::new()))
}
