//! Tests of affine expressions, maps and sets.

mod algebra;
mod properties;
mod text;

use terrace_maps::{AffineExpr, AffineMap};
use terrace_source::{Cursor, Result};

fn cursor(text: &str) -> Cursor<'_> {
    Cursor::new(text.as_bytes(), 0..text.len())
}

fn try_map(text: &str) -> Result<AffineMap> {
    AffineMap::parse(&mut cursor(text))
}

fn map(text: &str) -> AffineMap {
    try_map(text).unwrap()
}

fn try_expr(text: &str) -> Result<AffineExpr> {
    Ok(try_map(&format!("(d0, d1, d2)[s0, s1] -> ({text})"))?.results()[0])
}

fn expr(text: &str) -> AffineExpr {
    try_expr(text).unwrap()
}

/// Checks that `change` turns the left side of each `before => after` line into the right side.
fn check_table(table: &str, change: impl Fn(AffineExpr) -> AffineExpr) {
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let (before, after) = line.split_once(" => ").unwrap();
        assert_eq!(change(expr(before)).to_string(), after, "for {before}");
    }
}
