//! Runs the `.mlir` files beside this one.

use terrace_testing::{Context, Opt, PassRegistry};

fn main() -> std::process::ExitCode {
    let context = Context::new()
        .with_dialect(&terrace_builtin::DIALECT)
        .with_dialect(&terrace_func::DIALECT)
        .with_dialect(&terrace_memref::DIALECT)
        .with_dialect(&terrace_affine::DIALECT);
    let mut passes = PassRegistry::new();
    terrace_passes::register(&mut passes);
    terrace_testing::run(Opt::new(context, passes))
}
