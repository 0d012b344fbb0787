//! Runs the `.mlir` files beside this one, and checks what the cost model chooses for typical kernels.
//!
//! That the results stay the same is tested where programs can run, in `crates/terrace/tests`.

use terrace_testing::{Context, Opt, PassRegistry};

/// Each function in `inputs/kernels.mlir` follows a line with the changes that it gets.
const KERNELS: &str = include_str!("inputs/kernels.mlir");

fn main() -> std::process::ExitCode {
    let (context, passes) = parts();
    let others = terrace_testing::trials![kernels_get_their_changes, bad_shapes_are_refused];
    terrace_testing::run_with(Opt::new(context, passes), others)
}

fn parts() -> (Context, PassRegistry) {
    let dialects = [
        &terrace_affine::DIALECT,
        &terrace_builtin::DIALECT,
        &terrace_func::DIALECT,
        &terrace_math::DIALECT,
        &terrace_memref::DIALECT,
        &terrace_scf::DIALECT,
        &terrace_vector::DIALECT,
    ];
    let mut passes = PassRegistry::new();
    terrace_loop_optimizer::register(&mut passes);
    (dialects.into_iter().fold(Context::new(), Context::with_dialect), passes)
}

/// Whether `opt` succeeds with `flag`, and its messages.
fn messages(flag: &str, input: &str) -> (bool, String) {
    let (context, passes) = parts();
    let captured =
        Opt::new(context, passes).capture([flag, "--mlir-pass-statistics"].map(str::to_owned), input);
    (captured.succeeded, captured.messages)
}

fn kernels_get_their_changes() {
    let mut wrong = Vec::new();
    for kernel in KERNELS.split("// CHANGES:").skip(1) {
        let (expected, function) = kernel.split_once('\n').expect("a function follows");
        let (succeeded, report) = messages("--optimize-loops=runtime", function);
        assert!(succeeded, "{report}");
        let counts = report.lines().filter_map(|line| line.split_once(" - ")?.0.trim().split_once(' '));
        let changes: Vec<_> = counts.filter(|count| count.0 != "0").map(|count| count.1).collect();
        if changes.join(" ") != expected.trim() {
            wrong.push(format!("{changes:?} for {}", function.split('(').next().unwrap_or_default()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn bad_shapes_are_refused() {
    for (options, complaint) in [
        ("virtual-vector-size=0", "above 0"),
        ("virtual-vector-size=1024,1024", "at most"),
        ("virtual-vector-size=4 test-fastest-varying=1,0", "one entry for each"),
        ("virtual-vector-size=4,4 vectorize-reductions", "exactly one size"),
    ] {
        let (succeeded, report) = messages(&format!("--affine-super-vectorize={options}"), "");
        assert!(!succeeded && report.contains(complaint), "{options}: {report}");
    }
}
