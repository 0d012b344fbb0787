//! Runs the `.mlir` files beside this one. The command's tests run what the pass makes.

use terrace_testing::{Context, Opt, PassRegistry};

fn main() -> std::process::ExitCode {
    let dialects = [
        &terrace_bufferization::DIALECT,
        &terrace_builtin::DIALECT,
        &terrace_func::DIALECT,
        &terrace_linalg::DIALECT,
        &terrace_scf::DIALECT,
        &terrace_sparse_tensor::DIALECT,
        &terrace_vector::DIALECT,
    ];
    let context = dialects.into_iter().fold(Context::new(), Context::with_dialect);
    let mut passes = PassRegistry::new();
    terrace_passes::register(&mut passes);
    terrace_sparsifier::register(&mut passes);
    terrace_testing::run(Opt::new(context, passes))
}
