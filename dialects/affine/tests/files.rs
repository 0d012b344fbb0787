//! Runs the `.mlir` files beside this one, and the tests of the library.

mod library;

use terrace_testing::{Context, Opt, PassRegistry, trials};

fn context() -> Context {
    let dialects = [
        &terrace_builtin::DIALECT,
        &terrace_func::DIALECT,
        &terrace_memref::DIALECT,
        &terrace_affine::DIALECT,
    ];
    dialects.into_iter().fold(Context::new(), Context::with_dialect)
}

fn main() -> std::process::ExitCode {
    let mut passes = PassRegistry::new();
    terrace_passes::register(&mut passes);
    terrace_testing::run_with(
        Opt::new(context(), passes),
        trials![
            library::builders_compose_and_fold,
            library::accesses_can_be_read_and_redirected,
            library::long_chains_are_judged_by_their_start,
            library::composition_stops_before_it_blows_up,
            library::long_chains_are_shortened_at_once,
            library::simplifying_keeps_values,
        ],
    )
}
