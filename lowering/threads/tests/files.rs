//! Runs the `.mlir` files beside this one.

use terrace_testing::{Context, Opt, PassRegistry};

fn main() -> std::process::ExitCode {
    let dialects = [
        &terrace_arith::DIALECT,
        &terrace_builtin::DIALECT,
        &terrace_func::DIALECT,
        &terrace_llvm::DIALECT,
        &terrace_memref::DIALECT,
        &terrace_scf::DIALECT,
    ];
    let context = dialects.into_iter().fold(Context::new(), Context::with_dialect);
    let mut passes = PassRegistry::new();
    terrace_threads::register(&mut passes);
    terrace_testing::run(Opt::new(context, passes))
}
