//! Runs the `.mlir` files beside this one, and the properties of folds.

mod properties;

use terrace_testing::{Context, Opt, PassRegistry, trials};

fn main() -> std::process::ExitCode {
    let dialects = [&terrace_builtin::DIALECT, &terrace_func::DIALECT, &terrace_arith::DIALECT];
    let mut passes = PassRegistry::new();
    terrace_passes::register(&mut passes);
    let opt = Opt::new(dialects.into_iter().fold(Context::new(), Context::with_dialect), passes);
    terrace_testing::run_with(
        opt,
        trials![
            properties::i8_folds,
            properties::i32_folds,
            properties::i64_folds,
            properties::i128_folds,
            properties::f32_folds,
            properties::f64_folds
        ],
    )
}
