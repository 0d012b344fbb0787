//! Sparse kernels under `terrace run`, against the same programs without encodings.

mod formats;
mod kernels;

use fastrand::Rng;

use self::kernels::Kernel;
use crate::command::{feed, terrace, text};

const KERNELS_IN_A_PROGRAM: u64 = 6;

fn succeed(arguments: &[&str], input: &str) -> String {
    let output = feed(&mut terrace(arguments), input);
    assert!(output.status.success(), "{arguments:?}: {}\n{input}", text(&output.stderr));
    text(&output.stdout).to_owned()
}

fn program(kernels: &[Kernel], has_encodings: bool) -> String {
    let functions: String = kernels.iter().map(|kernel| kernel.functions(has_encodings)).collect();
    let calls: String = kernels.iter().map(Kernel::call).collect();
    format!("{functions}func.func @main() {{\n{calls}return\n}}\n")
}

/// `TERRACE_SPARSE_SEEDS=0..1000` makes it a long run.
#[test]
fn random_kernels_give_the_dense_answer() {
    let seeds = std::env::var("TERRACE_SPARSE_SEEDS").unwrap_or_else(|_| "0..8".to_owned());
    let bounds: Vec<u64> = seeds.split("..").map(|bound| bound.parse().expect("a number")).collect();
    for seed in bounds[0]..bounds[1] {
        let numbers = seed * KERNELS_IN_A_PROGRAM..(seed + 1) * KERNELS_IN_A_PROGRAM;
        let kernels: Vec<Kernel> =
            numbers.map(|number| Kernel::random(number, &mut Rng::with_seed(number))).collect();
        let wanted = succeed(&["run"], &program(&kernels, false));
        // The smallest tasks make small tensors take the paths of large ones.
        let tuning = ["", "runtime task-size=1", "runtime task-size=1 vector-bits=256"][seed as usize % 3];
        let loops = succeed(&["opt", &format!("--sparsification={tuning}")], &program(&kernels, true));
        let found = succeed(&["run", "--threads=3"], &loops);
        assert_eq!(found.lines().count(), kernels.len());
        for ((found, wanted), kernel) in found.lines().zip(wanted.lines()).zip(kernels) {
            assert_eq!(found, wanted, "with '{tuning}':\n{}", program(&[kernel], true));
        }
    }
}
