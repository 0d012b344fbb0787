//! Mistakes in declarations.

use proc_macro2::TokenStream;

use crate::names::{pascal_case, snake_case};
use crate::{Family, enums, ops, parametric};

#[track_caller]
fn assert_refusals(expand: fn(TokenStream) -> syn::Result<TokenStream>, cases: &[(&str, &str)]) {
    for (declarations, wanted) in cases {
        let input = format!("dialect \"toy\"; {declarations}").parse().unwrap();
        let message = expand(input).expect_err(declarations).to_string();
        assert!(message.contains(wanted), "{declarations}: {message}");
    }
}

#[test]
fn spellings_become_rust_names() {
    let snake = ["addressSpace", "DIFile", "sizeInBits", "Int8Atomics", "v1.0", "nnan"].map(snake_case);
    assert_eq!(snake, ["address_space", "di_file", "size_in_bits", "int8_atomics", "v1_0", "nnan"]);
    assert_eq!(["to_nearest_even", "AOp", "a-b"].map(pascal_case), ["ToNearestEven", "AOp", "AB"]);
}

#[test]
fn mistakes_in_enums_are_refused() {
    assert_refusals(
        enums::expand,
        &[
            ("E {}", "either `cases(...)` or `flags(...)`"),
            ("E { cases(a, a) }", "declared twice"),
            ("E { cases(a, b = 0) }", "has the value 0"),
            ("E { cases(\"1d\") }", "needs a Rust name"),
            ("E { storage(i8) cases(a = 256) }", "does not fit in i8"),
            ("E { flags(a, all = a | b) }", "no earlier case"),
            ("E { separator(\";\") flags(a) }", "a comma or a bar"),
            ("E { quoted cases(a) }", "only flags"),
            ("E { cases(a) format(value) }", "with a mnemonic"),
            ("E { case(a) }", "`case` is not a clause"),
        ],
    );
}

#[test]
fn mistakes_in_types_are_refused() {
    assert_refusals(
        |input| parametric::expand(input, Family::Types),
        &[
            ("T {}", "mnemonic"),
            (r#"T = "t" {} U = "t" {}"#, "declared twice"),
            (r#"T = "t" { typed(f) }"#, "not a clause"),
            (r#"T = "t" { parameters(a: A, a: A) }"#, "declared twice"),
            (r#"T = "t" { parameters(a: optional A = 1) }"#, "either `optional` or a default"),
            (r#"T = "t" { parameters(a: A) format(b) }"#, "no parameter `b`"),
            (r#"T = "t" { parameters(a: A) format("<" ">") }"#, "leaves out the parameter `a`"),
            (r#"T = "t" { parameters(a: A) format(a struct(params)) }"#, "mentions `a` twice"),
            (r#"T = "t" { parameters(a: A) format(("x" a^)?) }"#, "needs `optional` or a default"),
            (r#"T = "t" { parameters(a: optional A) format(("x" a)?) }"#, "with `^`"),
            (r#"T = "t" { parameters(a: optional A) format(a^) }"#, "belongs in"),
            (r#"T = "t" { format("<>") }"#, "one keyword or one punctuation mark"),
            (r#"T = "t" { format() syntax(parse, print) }"#, "either `format` or `syntax`"),
        ],
    );
}

/// Each mistake, the message for it, and the word that the compiler underlines.
#[test]
fn mistakes_in_ops_are_refused_where_they_stand() {
    let cases = [
        (r#"operands(lhs: T) format(lsh attr_dict)"#, "the op has no `lsh`", "lsh"),
        (r#"operands(a: T, loose: T) format(a loose attr_dict type(a))"#, "cannot be inferred", "loose"),
        (r#"results(out: T) format(attr_dict)"#, "cannot be inferred", "out"),
        (r#"operands(hidden: exactly(T)) format(attr_dict)"#, "does not appear", "hidden"),
        (r#"operands(a: exactly(T)) format(a a attr_dict)"#, "appears twice", "a"),
        (r#"operands(a: exactly(T)) format(("x" a^)? attr_dict)"#, "must be optional", "a"),
        (r#"format("two words" attr_dict)"#, "one keyword", r#""two words""#),
        (r#"format("x")"#, "needs `attr_dict`", "format"),
        (r#"operands(a: T) same_type(a, absent)"#, "the op has no `absent`", "absent"),
        (r#"operands(a: T) effects(erase(a))"#, "the effects are", "erase"),
        (r#"operands(a: T) results(a: T)"#, "declared twice", "a"),
        (r#"family(Missing)"#, "no family", "Missing"),
        (r#"operand(a: T)"#, "not a clause", "operand"),
    ];
    for (clauses, message, word) in cases {
        let input = format!(r#"dialect "toy"; AnOp = "op" {{ {clauses} }}"#).parse().unwrap();
        let error = ops::expand(input).expect_err(clauses);
        assert!(error.to_string().contains(message), "{clauses}: {error}");
        assert_eq!(error.span().source_text().as_deref(), Some(word), "{clauses}");
    }
}
