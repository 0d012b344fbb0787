//! Sparse kernels under `terrace run`, against the same programs without encodings.

mod formats;
mod kernels;

use std::path::Path;

use fastrand::Rng;

use self::formats::join;
use self::kernels::Kernel;
use crate::command::{feed, terrace, text};
use crate::run::first_error;
use crate::storage::run_programs_in;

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

#[test]
fn programs_print_what_is_expected() {
    run_programs_in("sparsifier");
}

/// Sums 160,000 numbers that round differently in each order, into rows, into columns and into one number.
#[test]
fn results_do_not_depend_on_the_thread_count() {
    let program = include_str!("rounding.mlir");
    let [one, two, seven] =
        ["--threads=1", "--threads=2", "--threads=7"].map(|threads| succeed(&["run", threads], program));
    assert_eq!(one.lines().count(), 3);
    assert_eq!((&one, &one), (&two, &seven));
}

#[test]
fn the_pipeline_s_options_choose_vectors_and_the_order_of_sums() {
    // Added one after another, each of the ones is too small to change the sum.
    let terms = format!("16777216.0{}", ", 1.0".repeat(31));
    let program = format!(
        "!T = tensor<1xf32, #sparse_tensor.encoding<{{ map = (i) -> (i : compressed) }}>>
         func.func @main() -> f32 {{
           %one = arith.constant dense<1.0> : tensor<1xf32>
           %a = sparse_tensor.convert %one : tensor<1xf32> to !T
           %x = arith.constant dense<[{terms}]> : tensor<32xf32>
           %zero = arith.constant dense<0.0> : tensor<f32>
           %total = linalg.generic {{
               indexing_maps = [affine_map<(i, k) -> (i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> ()>],
               iterator_types = [\"reduction\", \"reduction\"]
             }} ins(%a, %x : !T, tensor<32xf32>) outs(%zero : tensor<f32>) {{
             ^bb0(%factor: f32, %term: f32, %before: f32):
               %product = arith.mulf %factor, %term : f32
               %after = arith.addf %before, %product : f32
               linalg.yield %after : f32
           }} -> tensor<f32>
           %sum = tensor.extract %total[] : tensor<f32>
           %first = arith.constant 16777216.0 : f32
           %rest = arith.subf %sum, %first : f32
           return %rest : f32
         }}"
    );
    let lowered = |options: &str| succeed(&["opt", &format!("--sparsifier={options}")], &program);
    let rest = |options: &str| succeed(&["run"], &lowered(options)).trim().parse::<f32>().unwrap();
    assert!(lowered("vl=4").contains("vector<8xf32>") && !lowered("").contains("vector<8xf32>"));
    assert!(rest("vl=4") > 0.0);
    assert_eq!(rest("vl=4 reassociate-fp-reductions=false"), 0.0);
}

#[test]
fn an_operand_that_is_written_through_a_view_is_converted_on_each_run() {
    assert_eq!(succeed(&["run"], include_str!("written_in_loop.mlir")), "599\n");
}

/// With many columns, a compressed top level is packed from a list, and otherwise by counting.
#[test]
fn a_matrix_is_transposed_into_either_top_level() {
    for (columns, top) in [(5, "dense"), (5, "compressed"), (500, "compressed")] {
        let ty = |levels: &str| {
            format!(
                "tensor<3x{columns}xi32, #sparse_tensor.encoding<{{ map = (i, j) -> ({levels}), posWidth = 8 }}>>"
            )
        };
        let (rows, wanted) = (ty("i : dense, j : compressed"), ty(&format!("j : {top}, i : compressed")));
        let printed = |first: &str| {
            let program = format!(
                "func.func @main() {{
                   %dense = arith.constant sparse<[[0, 1], [0, 4], [2, 1], [2, 3]], [1, 2, 3, 4]> : tensor<3x{columns}xi32>
                   %first = call @store(%dense) : (tensor<3x{columns}xi32>) -> {first}
                   %second = sparse_tensor.convert %first : {first} to {wanted}
                   sparse_tensor.print %second : {wanted}
                   return
                 }}
                 func.func @store(%dense: tensor<3x{columns}xi32>) -> {first} {{
                   %stored = sparse_tensor.convert %dense : tensor<3x{columns}xi32> to {first}
                   return %stored : {first}
                 }}"
            );
            succeed(&["run"], &program)
        };
        assert!(printed(&wanted).contains("values : ( 1, 3, 4, 2 )"));
        assert_eq!(printed(&rows), printed(&wanted));
    }
}

/// Each format of a matrix, in products from either side, once and in a loop.
#[test]
fn tuned_products_give_the_dense_answer() {
    let kernels = Kernel::products(&mut Rng::with_seed(1));
    check_against_dense(&kernels, "runtime task-size=1 conversion-cost=2");
}

#[test]
fn a_result_that_does_not_fit_its_widths_is_an_error() {
    for (widths, complaint) in [
        ("posWidth = 8", "too many entries for posWidth = 8"),
        ("crdWidth = 8", "too large for crdWidth = 8"),
    ] {
        let program = format!(
            "!T = tensor<257xf32, #sparse_tensor.encoding<{{ map = (i) -> (i : compressed), {widths} }}>>
             func.func @main(%x: f32) -> index {{
               %blank = tensor.empty() : !T
               %full = linalg.fill ins(%x : f32) outs(%blank : !T) -> !T
               %count = sparse_tensor.number_of_entries %full : !T
               return %count : index
             }}"
        );
        assert_eq!(succeed(&["run", "--input=0"], &program), "0\n");
        let error = first_error(Path::new("."), "--input=1", &program);
        assert!(error.starts_with("<stdin>:4:24: error: ") && error.ends_with(complaint), "{error}");
    }
}

/// The code for a sum of sparse tensors grows with their number, though its lattice doubles with each.
#[test]
fn a_long_sum_gives_little_code() {
    let lines = |count: usize| {
        let format = "map = (i, j, k) -> (i : compressed, j : compressed, k : compressed)";
        let parameters = join((0..count).map(|index| format!("%t{index}: !T")));
        let elements = join((0..count).map(|index| format!("%a{index}: f32")));
        let sums: String = (0..count)
            .map(|index| format!("%s{} = arith.addf %s{index}, %a{index} : f32\n", index + 1))
            .collect();
        let program = format!(
            "!T = tensor<?x?x?xf32, #sparse_tensor.encoding<{{ {format} }}>>
             func.func @sum({parameters}, %out: !T) -> !T {{
               %sum = linalg.map ins({} : {}) outs(%out : !T) ({elements}, %s0: f32) {{
                 {sums} linalg.yield %s{count} : f32
               }}
               return %sum : !T
             }}",
            join((0..count).map(|index| format!("%t{index}"))),
            join(vec!["!T"; count]),
        );
        let loops = succeed(&["opt", "--sparsification"], &program);
        assert!(!loops.contains("linalg."));
        loops.lines().count()
    };
    assert!(lines(40) < 5 * lines(10));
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
        // The smallest costs make small tensors take the paths of large ones.
        let tunings = ["", "runtime task-size=1", "runtime task-size=1 vector-bits=256 conversion-cost=1"];
        check_against_dense(&kernels, tunings[seed as usize % 3]);
    }
}

fn check_against_dense(kernels: &[Kernel], tuning: &str) {
    let wanted = succeed(&["run"], &program(kernels, false));
    let loops = succeed(&["opt", &format!("--sparsification={tuning}")], &program(kernels, true));
    let found = succeed(&["run", "--threads=3"], &loops);
    assert_eq!(found.lines().count(), kernels.len());
    for ((found, wanted), kernel) in found.lines().zip(wanted.lines()).zip(kernels.chunks(1)) {
        assert_eq!(found, wanted, "with '{tuning}':\n{}", program(kernel, true));
    }
}
