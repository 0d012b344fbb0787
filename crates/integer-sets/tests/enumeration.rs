//! The solver against enumeration, on seeded random systems.

use fastrand::Rng;
use terrace_integer_sets::{Emptiness, Linear, System};
use terrace_maps::{AffineExpr, Bounds, Constraint, IntegerSet};

const RADIUS: i64 = 4;
const INPUTS: usize = 3;

fn random_expr(rng: &mut Rng, depth: u32) -> AffineExpr {
    let inputs = [AffineExpr::dim(0), AffineExpr::dim(1), AffineExpr::symbol(0)];
    let spread = if rng.bool() { 2 } else { 13 };
    let constant = AffineExpr::constant(rng.i64(-12..=12));
    let sum = inputs.into_iter().fold(constant, |sum, input| sum + input * rng.i64(-spread..=spread));
    if depth == 0 {
        return sum;
    }
    let (inner, divisor) = (random_expr(rng, depth - 1), rng.i64(2..8));
    match rng.u8(0..8) {
        0 => sum + inner.floor_div(divisor) * rng.i64(-3..=3),
        1 => sum + inner.ceil_div(divisor),
        2 => inner % divisor - rng.i64(0..divisor),
        _ => sum,
    }
}

/// A set within a box, and its points.
fn random_set(rng: &mut Rng) -> (IntegerSet, Vec<[i64; INPUTS]>) {
    let inputs = [AffineExpr::dim(0), AffineExpr::dim(1), AffineExpr::symbol(0)];
    let walls = inputs.into_iter().flat_map(|input| [input + RADIUS, -input + RADIUS]);
    let mut constraints: Vec<_> = walls.map(Constraint::non_negative).collect();
    for _ in 0..rng.u8(1..4) {
        let expr = random_expr(rng, 2);
        match rng.u8(0..4) {
            0 => constraints.push(Constraint::zero(expr)),
            // A thin slab is where rational and integer points part ways.
            1 => constraints.extend([expr, -expr + rng.i64(0..4)].map(Constraint::non_negative)),
            _ => constraints.push(Constraint::non_negative(expr)),
        }
    }
    let set = IntegerSet::new(2, 1, &constraints);
    let side = || -RADIUS..=RADIUS;
    let all = side().flat_map(|x| side().flat_map(move |y| side().map(move |z| [x, y, z])));
    (set, all.filter(|point| set.contains(point) == Ok(true)).collect())
}

fn value_at(form: &Linear, point: &[i64]) -> i64 {
    form.terms().iter().map(|&(variable, factor)| factor * point[variable]).sum::<i64>() + form.constant()
}

#[test]
fn emptiness_agrees_with_enumeration() {
    let (mut empty, mut inhabited, mut unknown) = (0, 0, 0);
    for seed in 0..2000 {
        let (set, points) = random_set(&mut Rng::with_seed(seed));
        let (count, has_points) = match System::of_set(set).emptiness() {
            Emptiness::Empty => (&mut empty, false),
            Emptiness::NotEmpty => (&mut inhabited, true),
            Emptiness::Unknown => (&mut unknown, !points.is_empty()),
        };
        *count += 1;
        assert_eq!(has_points, !points.is_empty(), "seed {seed}: {set}");
    }
    assert!(empty > 100 && inhabited > 100 && unknown < 20, "{empty}, {inhabited} and {unknown}");
}

#[test]
fn ranges_and_shadows_hold_every_point() {
    let mut loose = 0;
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let (set, points) = random_set(rng);
        let system = System::of_set(set);
        let form = Linear::new((0..INPUTS).map(|variable| (variable, rng.i64(-3..=3))), 1);
        let values = points.iter().map(|point| value_at(&form, point));
        let Some((least, greatest)) = values.clone().min().zip(values.max()) else { continue };
        let range = system.range(&form).expect("the set has points");
        assert!(range.lower.is_none_or(|lower| lower <= least), "seed {seed}");
        assert!(range.upper.is_none_or(|upper| upper >= greatest), "seed {seed}");
        loose += usize::from(range != Bounds::between(least, greatest));
        let shadow = system.project(&[2, 0]);
        for point in &points {
            assert!(shadow.equalities().iter().all(|form| value_at(form, point) == 0), "seed {seed}");
            assert!(shadow.inequalities().iter().all(|form| value_at(form, point) >= 0), "seed {seed}");
        }
        assert!(shadow.inequalities().iter().all(|form| form.coefficient(1) == 0));
    }
    assert!(loose < 12, "{loose} ranges were not tight");
}

#[test]
fn a_parallelogram_between_lattice_points_is_empty() {
    let mut system = System::new(2);
    for (x, y, least, greatest) in [(11, 13, 27, 45), (7, -9, -10, 4)] {
        let form = Linear::new([(0, x), (1, y)], 0);
        system.require_non_negative(form.clone() - least);
        system.require_non_negative(-form + greatest);
    }
    assert_eq!(system.emptiness(), Emptiness::Empty);
}

#[test]
fn an_unbounded_side_has_no_limit() {
    let mut system = System::new(2);
    system.require_non_negative(Linear::variable(0) - 4);
    system.require_zero(Linear::variable(0) - &(Linear::variable(1) * 3));
    assert_eq!(system.range(&Linear::variable(0)), Some(Bounds { lower: Some(6), upper: None }));
}

#[test]
fn overflow_and_products_leave_the_answer_open() {
    let mut system = System::new(1);
    system.require_zero(Linear::variable(0) * i64::MAX * 2 + 1);
    assert_eq!(system.emptiness(), Emptiness::Unknown);
    let square = AffineExpr::symbol(0) * AffineExpr::symbol(0);
    let set = IntegerSet::new(0, 1, &[Constraint::zero(square - 2)]);
    assert_eq!(System::of_set(set).emptiness(), Emptiness::Unknown);
}
