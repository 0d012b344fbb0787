//! Runs the `.mlir` files beside this one.

mod reordering;

use terrace_testing::{Context, Opt, PassRegistry};

fn context() -> Context {
    let dialects = [
        &terrace_affine::DIALECT,
        &terrace_builtin::DIALECT,
        &terrace_cf::DIALECT,
        &terrace_func::DIALECT,
        &terrace_memref::DIALECT,
        &terrace_scf::DIALECT,
        &terrace_vector::DIALECT,
    ];
    dialects.into_iter().fold(Context::new(), Context::with_dialect)
}

fn main() -> std::process::ExitCode {
    let mut passes = PassRegistry::new();
    terrace_loop_passes::register(&mut passes);
    let others = terrace_testing::trials![reordering::transformed_bands_keep_their_points];
    terrace_testing::run_with(Opt::new(context(), passes), others)
}
