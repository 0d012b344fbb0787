//! Parsing, printing, and the limits on input.

use terrace_maps::{AffineExpr, AffineExprKind, AffineMap, IntegerSet, parse_affine_expr};
use terrace_source::{Cursor, Result};
use terrace_support::limits::MAX_NESTING;
use terrace_support::threads::with_deep_stack;

use crate::{check_table, cursor, expr, map, try_expr, try_map};

#[test]
fn expressions_are_simplified_as_they_are_built() {
    check_table(include_str!("construction.txt"), |expr| expr);
}

#[test]
fn declared_names_become_positions() {
    assert_eq!(map("(i, mod)[n] -> (mod mod n, i)").to_string(), "(d0, d1)[s0] -> (d1 mod s0, d0)");
    assert_eq!(map("()[] -> ()").to_string(), "() -> ()");
    assert_eq!(map("(a, b) -> (a, b)"), AffineMap::identity(2));
}

#[test]
fn constraints_are_compared_with_zero() {
    let set = |text| IntegerSet::parse(&mut cursor(text)).map(|set| set.to_string());
    let printed = "(d0)[s0] : (-d0 + 3 >= 0, d0 - s0 >= 0, d0 - 4 == 0)";
    assert_eq!(set("(i)[n] : (i <= 3, i >= n, i = = 4)").unwrap(), printed);
    assert_eq!(set("(i) : ()").unwrap(), "(d0) : (0 == 0)");
    assert!(set("(i) : (i > 0)").unwrap_err().message().contains("'>='"));
}

#[test]
fn callers_supply_and_print_their_own_names() {
    fn read_value(cursor: &mut Cursor<'_>) -> Result<AffineExpr> {
        if !cursor.eat("symbol") {
            return cursor.sigil_name(b'%').map(|_| AffineExpr::dim(0));
        }
        cursor.expect("(")?;
        cursor.sigil_name(b'%')?;
        cursor.expect(")").map(|()| AffineExpr::symbol(0))
    }
    let text = "(%i + symbol(%n)) floordiv 3 + 11";
    let parsed = parse_affine_expr(&mut cursor(text), &mut read_value).unwrap();
    assert_eq!(parsed, expr("(d0 + s0) floordiv 3 + 11"));
    let mut printed = Vec::new();
    parsed.write_with(&mut printed, &mut |out, name| {
        out.extend(if name == AffineExprKind::Dim(0) { "%i" } else { "symbol(%n)" }.bytes());
    });
    assert_eq!(printed, text.as_bytes());
}

#[test]
fn mistakes_name_their_cause() {
    for (text, cause) in [
        ("(i, i) -> (i)", "declared twice"),
        ("(i)[i] -> (i)", "declared twice"),
        ("(row) -> (rov)", "did you mean 'row'"),
        ("(i) -> (%i)", "not SSA values"),
        ("(i, j) -> (i * j)", "both sides of '*'"),
        ("(i, j) -> (i mod j)", "right side of 'mod'"),
        ("(i) -> (i +)", "an affine expression"),
        ("(i) -> (())", "an affine expression"),
        ("(1) -> ()", "a name"),
        ("(i) -> (9223372036854775808)", "outside the range"),
    ] {
        let error = try_map(text).unwrap_err();
        assert!(error.message().contains(cause), "{text}: {}", error.message());
    }
}

#[test]
fn extreme_constants_survive_printing() {
    let (d0, d1) = (AffineExpr::dim(0), AffineExpr::dim(1));
    for value in [i64::MIN, i64::MIN + 1, -(1 << 29) - 1, -(1 << 29), (1 << 29) - 1, 1 << 29, i64::MAX] {
        let constant = AffineExpr::constant(value);
        assert_eq!(constant.as_constant(), Some(value));
        for built in
            [constant, -constant, d0 + value, d0 * value, d0 + d1 * value, d0 - value, d0.floor_div(value)]
        {
            assert_eq!(expr(&built.to_string()), built);
        }
    }
}

#[test]
fn nesting_is_limited() {
    fn sum(terms: usize) -> String {
        (0..terms).map(|term| format!("d{} floordiv {}", term % 2, term + 2)).collect::<Vec<_>>().join(" + ")
    }
    let shapes: [fn(usize) -> String; 5] = [
        sum,
        |levels| format!("({}) + ({})", sum(levels / 2), sum(levels / 2 + 1)),
        |levels| format!("{}d0{}", "(".repeat(levels), ")".repeat(levels)),
        |levels| format!("{}d0", "- ".repeat(levels)),
        |levels| format!("d0{}", " floordiv 3 * -1".repeat(levels / 2)),
    ];
    with_deep_stack(|| {
        for shape in shapes {
            let printed = expr(&shape(2000)).to_string();
            assert_eq!(expr(&printed).to_string(), printed);
            assert!(expr(&printed).simplify().depth() <= MAX_NESTING);
            for levels in [3000, 100_000] {
                assert!(try_expr(&shape(levels)).unwrap_err().message().contains("2048"));
            }
        }
    });
}

#[test]
fn a_map_may_have_many_dimensions() {
    let reversal = AffineMap::projection(50_000, (0..50_000).rev());
    assert_eq!(map(&reversal.to_string()), reversal);
    assert_eq!(reversal.inverse_permutation(), Some(reversal));
    assert!(reversal.compose(reversal).compress_unused_dims().is_identity());
}
