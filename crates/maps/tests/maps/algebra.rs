//! Operations on expressions, maps and sets, by example.

use terrace_maps::Variable::{Dim, Local, Symbol};
use terrace_maps::{AffineExpr, AffineMap, Bounds, Flattener, IntegerSet, MAX_GROWN_NODES, NoValue};

use crate::{check_table, cursor, expr, map};

#[test]
fn simplification_collects_terms() {
    check_table(include_str!("simplification.txt"), AffineExpr::simplify);
}

#[test]
fn facts_are_stored() {
    let product = expr("(d1 * 6 + s0 * 9) * 2");
    assert_eq!((product.largest_known_divisor(), product.depth(), product.expanded_nodes()), (6, 4, 9));
    assert_eq!((product.dims_needed(), product.symbols_needed()), (2, 1));
    assert!(product.is_pure_affine() && !expr("d0 * s0").is_pure_affine());
    assert!(product.uses_dim(1) && !product.uses_dim(0) && product.uses_symbol(0));
    assert_eq!(map("(i) -> (i * 8, 12)").largest_known_divisor(), 4);
}

#[test]
fn composition_puts_outer_symbols_first() {
    let composed = map("(i, j)[n] -> (i + n, j * 2)").compose(map("(k)[m] -> (k + m, k - 1)"));
    assert_eq!(composed.to_string(), "(d0)[s0, s1] -> (d0 + s1 + s0, (d0 - 1) * 2)");
}

#[test]
fn doubling_compositions_become_unaffordable() {
    let step = map("(d) -> (d floordiv 2 + d mod 3)");
    let chain = std::iter::successors(Some(step), |&inner| Some(step.compose(inner)));
    let last = chain.take_while(|composed| composed.is_affordable_for(step)).last().unwrap();
    assert!((MAX_GROWN_NODES / 4..=MAX_GROWN_NODES).contains(&last.expanded_nodes()));
}

#[test]
fn inputs_are_renumbered() {
    let sparse = map("(a, b, c)[m, n] -> (c + n, a)");
    assert_eq!(sparse.used_inputs(), [true, false, true, false, true]);
    assert_eq!(sparse.compress_unused_dims(), map("(a, c)[m, n] -> (c + n, a)"));
    assert_eq!(sparse.drop_dims(|dim| dim == 0), map("(b, c)[m, n] -> (c + n, 0)"));
    assert_eq!(sparse.shift_dims(1, 1), map("(a, x, b, c)[m, n] -> (c + n, a)"));
    assert_eq!(
        sparse.substitute_constants(&[None, None, Some(3), Some(1), None]),
        map("(a, b)[n] -> (n + 3, a)")
    );
    assert_eq!(expr("d0 mod 4 + d1").replace(expr("d0 mod 4"), expr("d1")), expr("d1 * 2"));
}

#[test]
fn results_are_selected_and_joined() {
    let four = map("(a, b) -> (a, a, b, a)");
    assert_eq!(four.sub_map([2, 0]), map("(a, b) -> (b, a)"));
    assert_eq!(four.slice(2..9), map("(a, b) -> (b, a)"));
    assert_eq!(four.dedup_results(), map("(a, b) -> (a, b, a)"));
    assert_eq!(four.slice(0..1).insert_result(0, AffineExpr::ONE), map("(a, b) -> (1, a)"));
    let joined = AffineMap::concat(&[map("(a)[n] -> (a + n)"), map("(a, b)[m] -> (b, m)")]);
    assert_eq!(joined, map("(a, b)[n, m] -> (a + n, b, m)"));
}

#[test]
fn folding_says_why_it_fails() {
    let folded = map("(i)[n] -> (i floordiv n, i + 1)");
    assert_eq!(folded.evaluate(&[-7, 2]).unwrap()[..], [-4, -6]);
    assert_eq!(folded.evaluate(&[1, 0]), Err(NoValue::Undefined));
    assert_eq!(folded.evaluate(&[i64::MIN, -1]), Err(NoValue::Overflow));
    assert_eq!(folded.evaluate(&[Some(1), None]), Err(NoValue::Unknown));
    assert_eq!(folded.fold_results(&[Some(1), None]), map("(i)[n] -> (i floordiv n, 2)"));
}

#[test]
fn bounds_follow_from_operands() {
    let inputs = [Bounds::between(8, 10), Bounds { lower: Some(0), upper: None }];
    let bounds = |text| expr(text).bounds(3, &inputs);
    assert_eq!(bounds("(d0 * 3 + 1) floordiv 2"), Bounds::between(12, 15));
    assert_eq!(bounds("d0 - d1"), Bounds { lower: None, upper: Some(10) });
    assert_eq!(bounds("d0 mod 7"), Bounds::between(1, 3));
    assert_eq!(bounds("d1 mod 7"), Bounds::between(0, 6));
    assert_eq!(bounds("d0 * 9223372036854775807"), Bounds::default());
}

#[test]
fn flattened_expressions_share_locals() {
    let mut flattener = Flattener::default();
    let sums = ["d0 mod 4 + s0", "d0 floordiv 4 + d1 ceildiv 3 - 2"]
        .map(|text| flattener.flatten(expr(text)).unwrap());
    assert_eq!(sums[0].terms(), [(Dim(0), 1), (Symbol(0), 1), (Local(0), -4)]);
    assert_eq!((sums[1].terms(), sums[1].constant()), (&[(Local(0), 1), (Local(1), 1)][..], -2));
    let (dividend, divisor) = flattener.locals()[1].quotient.clone().unwrap();
    assert_eq!((dividend.terms(), dividend.constant(), divisor), (&[(Dim(1), 1)][..], 2, 3));
}

#[test]
fn permutations_are_recognized() {
    let kinds = |text| {
        let map = map(text);
        [map.is_permutation(), map.is_projected_permutation(), map.is_minor_identity()]
    };
    assert_eq!(kinds("(a, b) -> (a, b)"), [true, true, true]);
    assert_eq!(kinds("(a, b) -> (b, a)"), [true, true, false]);
    assert_eq!(kinds("(a, b) -> (b)"), [false, true, true]);
    assert_eq!(kinds("(a, b) -> (0, b)"), [false, false, false]);
    assert_eq!(kinds("(a, b) -> (b, b)"), [false; 3]);
    assert_eq!(AffineMap::permutation(&[1, 0]), Some(map("(a, b) -> (b, a)")));
    assert_eq!([AffineMap::permutation(&[0, 2]), AffineMap::permutation(&[-1])], [None, None]);
    assert_eq!(map("(a, b, c) -> (0, c)").minor_identity_broadcasts().unwrap()[..], [0]);
}

#[test]
fn permutations_are_inverted_and_applied() {
    assert_eq!(map("(a, b) -> (a + b, b, a, b)").inverse_permutation(), Some(map("(w, x, y, z) -> (y, x)")));
    assert_eq!(map("(a, b) -> (a)").inverse_permutation(), None);
    let projection = map("(a, b, c) -> (c, 0, a)");
    assert_eq!(projection.permute(&[4, 5, 6], 0), Some(vec![6, 0, 4]));
}

#[test]
fn layouts_convert_to_and_from_strides() {
    let layout = AffineMap::strided(None, [None, Some(4)]);
    assert_eq!(layout.to_string(), "(d0, d1)[s0, s1] -> (d0 * s1 + s0 + d1 * 4)");
    let (strides, offset) = layout.strides_and_offset().unwrap();
    assert_eq!((&strides[..], offset), (&[None, Some(4)][..], None));
    assert_eq!(map("(i) -> (i floordiv 2)").strides_and_offset(), None);
    let dense = |sizes: &[Option<i64>]| AffineMap::identity(3).linearize(sizes).to_string();
    assert_eq!(dense(&[None, Some(3), Some(4)]), "(d0, d1, d2) -> (d0 * 12 + d1 * 4 + d2)");
    assert_eq!(dense(&[Some(2), None, Some(4)]), "(d0, d1, d2)[s0] -> (d0 * s0 + d1 * 4 + d2)");
}

#[test]
fn sets_use_the_algebra_of_maps() {
    let set = IntegerSet::parse(&mut cursor("(i)[n] : (i >= n, i mod 2 == 0)")).unwrap();
    assert_eq!([[4, 3], [3, 3], [2, 3]].map(|point| set.contains(&point)), [Ok(true), Ok(false), Ok(false)]);
    let fixed = set.with_map(set.as_map().substitute_constants(&[None, Some(5)]));
    assert_eq!(fixed.to_string(), "(d0) : (d0 - 5 >= 0, d0 mod 2 == 0)");
    assert!(IntegerSet::empty(1, 0).is_canonical_empty() && !set.is_canonical_empty());
}
