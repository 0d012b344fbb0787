//! A wrong guess at where a function ends costs only time, so these tests count how often ops are read.

use std::sync::atomic::{AtomicUsize, Ordering};

use terrace::prelude::*;

const FUNCTIONS: usize = 1000;

static READS: AtomicUsize = AtomicUsize::new(0);
static DIALECT: Dialect =
    Dialect { ops: &[&counted::OPS], ..Dialect::new("counted", "Counts how often it is read.") };

mod counted {
    use super::*;

    ops! { dialect "counted";
        /// Counts as it is read.
        TickOp = "tick" { syntax(parse, print) }
    }

    fn parse(p: &mut OpParser<'_>) -> Result {
        READS.fetch_add(1, Ordering::Relaxed);
        p.attr_dict()
    }

    fn print(op: Op, _: &Ir, p: &mut OpPrinter<'_>) {
        p.attr_dict(op, &[]);
    }
}

/// How many ticks were read, and the printed module or the error, given the body of the last function.
fn read(indent: &str, last: &str) -> (usize, String) {
    let function =
        |number, body: &str| format!("func.func @f{number}() {{\n{indent}{body}\n{indent}return\n}}\n");
    let mut text: String = (1..FUNCTIONS).map(|number| function(number, "counted.tick {a = {}}")).collect();
    text += &function(0, last);
    READS.store(0, Ordering::Relaxed);
    let ir = terrace::parse_source(
        &terrace::context().with_dialect(&DIALECT),
        &Source::from_text("many.mlir", text),
    );
    (
        READS.load(Ordering::Relaxed),
        ir.map_or_else(|error| error.message().to_owned(), |ir| terrace::to_text(&ir)),
    )
}

#[test]
fn each_op_is_read_once_unless_a_guess_is_wrong() {
    let tidy = read("  ", "counted.tick {a = \"{\", b = \"}\"}");
    assert_eq!(tidy.0, FUNCTIONS);
    assert_eq!(read("", "counted.tick {a = \"{\", b = \"}\"}"), tidy);

    // In each of these, the last function seems to end early.
    let misleading = read("  ", "counted.tick {a = \"{\", b = \"}\"\n}");
    assert_eq!(misleading.1, tidy.1);
    assert_eq!(read("", "counted.tick {a = \"{\", b = \"}\"} // }").1, tidy.1);

    // Only the function that has an error is read again.
    let (reads, error) = read("  ", "counted.tick\n  counted.tock");
    assert_eq!(reads, FUNCTIONS + 1);
    assert!(error.contains("counted.tock"), "{error}");
}

#[test]
fn the_first_of_several_errors_is_reported() {
    let function = |number| {
        let op = if number % 300 == 299 { "unknown" } else { "return" };
        format!("func.func @f{number}() {{\n  {op}\n}}\n")
    };
    for end in ["", "func.func @cut_off("] {
        let text = (0..2 * FUNCTIONS).map(function).collect::<String>() + end;
        let error = terrace::parse_str(&text).err().unwrap();
        assert_eq!(error.place().position(), Some(("<string>", 3 * 299 + 2, 3)));
    }
}

#[test]
fn locations_are_the_same_whenever_their_aliases_are_read() {
    let function = |number| format!("func.func @f{number}() {{\n  return loc(#l{number})\n}} loc(#l0)\n");
    let alias = |number| format!("#l{number} = loc(\"model.py\":{number}:1)\n");
    let text: String = (0..10_000).map(function).chain((0..10_000).rev().map(alias)).collect();
    let ir = terrace::parse_str(&text).unwrap();
    for (line, function) in (0..).zip(ir.root().children(&ir)) {
        let place = function.children(&ir).next().unwrap().place(&ir);
        assert_eq!(place.position(), Some(("model.py", line, 1)));
    }
}
