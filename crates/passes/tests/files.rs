//! Runs the `.mlir` files beside this one, and the tests whose input is generated.

mod call_graphs;

use terrace_testing::{Context, Opt, PassRegistry, trials};

fn opt() -> Opt {
    let dialects = [
        &terrace_affine::DIALECT,
        &terrace_builtin::DIALECT,
        &terrace_func::DIALECT,
        &terrace_memref::DIALECT,
        &terrace_scf::DIALECT,
    ];
    let mut passes = PassRegistry::new();
    terrace_passes::register(&mut passes);
    Opt::new(dialects.into_iter().fold(Context::new(), Context::with_dialect), passes)
}

fn main() -> std::process::ExitCode {
    let generated = trials![
        call_graphs::a_long_chain_ends_up_whole_in_its_root,
        call_graphs::a_chain_is_inlined_below_a_call_that_refuses,
        call_graphs::inlined_regions_can_be_read_back,
        call_graphs::a_long_block_is_split_at_each_call,
        call_graphs::a_constant_travels_down_a_long_chain,
        call_graphs::threads_do_not_change_the_result,
        call_graphs::calls_that_double_are_inlined_only_so_far,
    ];
    terrace_testing::run_with(opt(), generated)
}
