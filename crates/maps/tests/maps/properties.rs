//! Random expressions keep their values through everything that rewrites them.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use terrace_maps::{AffineExpr, AffineExprKind, AffineOp, Bounds};

use crate::expr;

/// An expression as it was written, before any simplification.
#[derive(Clone, Debug)]
enum Tree {
    Leaf(AffineExpr),
    Node(AffineOp, Box<Tree>, Box<Tree>),
}

impl Tree {
    fn node(op: AffineOp, lhs: Self, rhs: Self) -> Self {
        Self::Node(op, Box::new(lhs), Box::new(rhs))
    }

    fn of(expr: AffineExpr) -> Self {
        match expr.kind() {
            AffineExprKind::Binary(op, lhs, rhs) => Self::node(op, Self::of(lhs), Self::of(rhs)),
            _ => Self::Leaf(expr),
        }
    }

    fn build(&self) -> AffineExpr {
        match self {
            Self::Leaf(leaf) => *leaf,
            Self::Node(op, lhs, rhs) => AffineExpr::binary(*op, lhs.build(), rhs.build()),
        }
    }

    /// The value in 128 bits, by arithmetic that shares nothing with the crate's.
    fn value(&self, point: &[i64]) -> Option<i128> {
        let (op, lhs, rhs) = match self {
            Self::Leaf(leaf) => {
                return leaf.as_constant().or_else(|| Some(point[leaf.input_position(2)?])).map(i128::from);
            }
            Self::Node(op, lhs, rhs) => (op, lhs.value(point)?, rhs.value(point)?),
        };
        let floor =
            |dividend: i128| dividend.checked_mul(rhs.signum())?.checked_div_euclid(rhs.checked_abs()?);
        match op {
            AffineOp::Add => lhs.checked_add(rhs),
            AffineOp::Mul => lhs.checked_mul(rhs),
            AffineOp::Mod => (rhs > 0).then(|| lhs.rem_euclid(rhs)),
            AffineOp::FloorDiv => floor(lhs),
            AffineOp::CeilDiv => floor(lhs.checked_neg()?)?.checked_neg(),
        }
    }
}

const SMALL: &[i64] = &[-4, -1, -1, 0, 1, 2, 2, 3, 4, 4, 6, 8, 12];
const EXTREME: &[i64] = &[i64::MIN, i64::MIN + 1, -2, -1, 1, 2, 3, 1 << 32, 1 << 62, i64::MAX];

fn trees(constants: &'static [i64]) -> impl Strategy<Value = Tree> {
    use AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
    let constant = select(constants).prop_map(AffineExpr::constant);
    let symbol = (0..2u32).prop_map(AffineExpr::symbol);
    let symbolic = prop_oneof![2 => constant, 1 => symbol].prop_map(Tree::Leaf);
    let leaf = prop_oneof![symbolic.clone(), (0..2u32).prop_map(|dim| Tree::Leaf(AffineExpr::dim(dim)))];
    leaf.prop_recursive(5, 48, 2, move |inner| {
        let op = select(&[Mul, Mul, Mod, FloorDiv, CeilDiv][..]);
        // `e - (e op q) op q`, the shape that the rules for remainders look for.
        let near_remainder = |(tree, first, second, by): (Tree, _, _, Tree)| {
            let part = Tree::node(second, Tree::node(first, tree.clone(), by.clone()), by);
            Tree::node(Add, tree, Tree::node(Mul, part, Tree::Leaf((-1).into())))
        };
        let node = |(op, lhs, rhs)| Tree::node(op, lhs, rhs);
        prop_oneof![
            3 => (inner.clone(), inner.clone()).prop_map(|(lhs, rhs)| Tree::node(Add, lhs, rhs)),
            5 => (op.clone(), inner.clone(), symbolic.clone()).prop_map(node),
            1 => (inner, op, select(&[Add, Mul][..]), symbolic.clone()).prop_map(near_remainder),
        ]
    })
}

/// Two dimensions, and two symbols that are positive because they may divide.
fn points() -> impl Strategy<Value = [i64; 4]> {
    [-40..40i64, -40..40, 1..9, 1..9]
}

fn rewritten_forms(tree: &Tree) -> [AffineExpr; 3] {
    let built = tree.build();
    [built, built.simplify(), expr(&built.to_string())]
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn building_simplifying_and_printing_keep_values(tree in trees(SMALL), point in points()) {
        if let Some(value) = tree.value(&point) {
            for form in rewritten_forms(&tree) {
                prop_assert_eq!(form.evaluate(2, &point).map(i128::from), Ok(value), "{}", form);
            }
        }
    }

    #[test]
    fn extreme_constants_never_wrap(tree in trees(EXTREME), point in points()) {
        for form in rewritten_forms(&tree) {
            if let (Some(before), Some(after)) = (tree.value(&point), Tree::of(form).value(&point)) {
                prop_assert_eq!(before, after, "{}", form);
            }
        }
    }

    #[test]
    fn divisors_and_bounds_hold(tree in trees(SMALL), point in points(), slack in 0..4i64) {
        let built = tree.build();
        if let Ok(value) = built.evaluate(2, &point) {
            prop_assert!(value.unsigned_abs().is_multiple_of(built.largest_known_divisor()));
            let bounds = built.bounds(2, &point.map(|input| Bounds::between(input - slack, input + 1)));
            prop_assert!((bounds.lower.unwrap_or(value)..=bounds.upper.unwrap_or(value)).contains(&value));
        }
    }
}
