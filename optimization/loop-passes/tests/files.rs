//! Runs the `.mlir` files beside this one.

use terrace_testing::{Context, Opt, PassRegistry};

fn main() -> std::process::ExitCode {
    let dialects = [
        &terrace_affine::DIALECT,
        &terrace_builtin::DIALECT,
        &terrace_func::DIALECT,
        &terrace_memref::DIALECT,
        &terrace_scf::DIALECT,
        &terrace_vector::DIALECT,
    ];
    let context = dialects.into_iter().fold(Context::new(), Context::with_dialect);
    let mut passes = PassRegistry::new();
    terrace_loop_passes::register(&mut passes);
    terrace_testing::run(Opt::new(context, passes))
}
