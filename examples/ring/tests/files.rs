//! Runs the `.mlir` files beside this one, and keeps the tutorial true to the code.

use std::fs::read_to_string;

fn main() -> std::process::ExitCode {
    terrace_testing::run_with(ring::opt(), terrace_testing::trials![the_tutorial_quotes_this_crate])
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
