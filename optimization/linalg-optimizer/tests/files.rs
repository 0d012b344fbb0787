//! Runs the `.mlir` files beside this one.

use terrace_testing::{Context, Opt, PassRegistry};

fn main() -> std::process::ExitCode {
    let dialects =
        [&terrace_builtin::DIALECT, &terrace_func::DIALECT, &terrace_linalg::DIALECT, &terrace_math::DIALECT];
    let context = dialects.into_iter().fold(Context::new(), Context::with_dialect);
    let mut passes = PassRegistry::new();
    terrace_linalg_optimizer::register(&mut passes);
    terrace_passes::register(&mut passes);
    terrace_testing::run(Opt::new(context, passes))
}
