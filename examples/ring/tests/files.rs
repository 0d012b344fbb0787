//! Runs the `.mlir` files beside this one, and keeps the tutorial true to the code.

use std::fs::read_to_string;

use terrace::Source;
use terrace::execution::{Array, Program};

fn main() -> std::process::ExitCode {
    terrace_testing::run_with(
        ring::opt(),
        terrace_testing::trials![the_tutorial_quotes_this_crate, powers_are_computed],
    )
}

fn powers_are_computed() {
    let source = Source::open("tests/powers.mlir".as_ref()).unwrap();
    let mut ir = terrace::parse_source(&ring::context(), &source).unwrap();
    let mut program =
        Program::compile(&mut ir, "main", &terrace::pass_registry(), &Default::default()).unwrap();
    for steps in 0..10 {
        let expected = (0..steps).fold(3i32, |x, _| (x.pow(5) + 3) % 17);
        let results = program.call(&[Array::scalar(steps as i64)]).unwrap().results;
        assert_eq!(results[0].to_vec::<i32>().unwrap(), [expected]);
    }
}

/// Each block of code that follows a line `<!-- PATH -->` must stand in that file, whatever its indentation.
fn the_tutorial_quotes_this_crate() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let tutorial = read_to_string("../../docs/tutorial.md").unwrap();
    let quotations: Vec<_> = tutorial.split("\n<!-- ").skip(1).collect();
    for quotation in &quotations {
        let (path, rest) = quotation.split_once(" -->\n```").unwrap();
        let (code, _) = rest.split_once('\n').unwrap().1.split_once("```").unwrap();
        assert!(
            words(&read_to_string(path).unwrap()).contains(&words(code)),
            "{path} does not hold:\n{code}"
        );
    }
    assert_eq!(quotations.len(), tutorial.matches("```rust").count() + tutorial.matches("```mlir").count());
}
