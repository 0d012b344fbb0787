//! What other dialects and passes use.

use fastrand::Rng;
use terrace_affine::*;
use terrace_api::prelude::*;

/// Runs `test` at the end of a function with the arguments `%memref` and `%n`, and verifies what it built.
fn in_function(test: impl FnOnce(&mut Builder<'_>, Value, Value)) {
    let source = Source::from_text("test", "func.func @f(%memref: memref<?xf32>, %n: index) { return }");
    let mut ir = parse(&crate::context(), &source, &ParseOptions::default()).unwrap();
    let end = ir.root().find_all::<terrace_func::ReturnOp>(&ir)[0];
    let arguments = end.parent_block(&ir).arguments(&ir);
    test(&mut Builder::before(&mut ir, end), arguments[0], arguments[1]);
    ir.root().verify(&ir).unwrap();
}

/// Runs `fill` in a loop from `start` to below `end`, with its induction variable.
fn in_loop(
    b: &mut Builder<'_>,
    (start, end, step): (i64, i64, i64),
    fill: impl FnOnce(&mut Builder<'_>, Value),
) {
    ForOp::with_body(
        b,
        (&AppliedMap::constant(start), &AppliedMap::constant(end), step),
        &[],
        |b, counter, _| {
            fill(b, counter);
            Values::new()
        },
    );
}

fn map(text: &str) -> AffineMap {
    AffineMap::parse(&mut Cursor::over(text)).unwrap()
}

/// Applies `step` to `start`, then to that result, and so on.
fn chain(b: &mut Builder<'_>, step: &str, start: Value, length: usize) -> Value {
    let step = map(step);
    (0..length).fold(start, |value, _| ApplyOp::build(b, &[value], step).result(b))
}

pub fn builders_compose_and_fold() {
    in_function(|b, _, n| {
        let (next, three) = (chain(b, "(d) -> (d + 1)", n, 1).into(), Attr::index(3).into());
        let applied_map = |b: &Ir, result: ValueOrAttr| {
            result.as_value().and_then(|value| value.defined_by::<MapOp>(b)).unwrap().applied_map(b)
        };
        assert_eq!(make_composed_folded_apply(b, map("(d) -> (d - 1)"), &[next]), n.into());
        let product = make_composed_folded_apply(b, map("(d)[s] -> (d * s)"), &[next, three]);
        assert_eq!(applied_map(b, product), AppliedMap::new(map("()[s] -> (s * 3 + 3)"), &[n]));
        in_loop(b, (0, 4, 1), |b, i| {
            let sum = make_composed_folded_apply(b, map("()[s, t] -> (s + t)"), &[i.into(), n.into()]);
            assert_eq!(applied_map(b, sum), AppliedMap::new(map("(d)[s] -> (d + s)"), &[i, n]));
            let square = make_composed_apply(b, map("()[s, t] -> (s * t)"), &[i.into(), i.into()]);
            assert!(square.is::<MinOp>(b));
            assert_eq!(square.applied_map(b), AppliedMap::new(map("()[s] -> (s * s)"), &[i]));
        });
    });
}

pub fn accesses_can_be_read_and_redirected() {
    in_function(|b, memref, n| {
        let load = LoadOp::build(b, memref, &[n], map("(d) -> (d + 1)"));
        let value = load.result(b);
        let store = StoreOp::build(b, value, memref, &[], map("() -> (0)"));
        let subscripts = Access::of(b, load).filter(|read| !read.is_write).unwrap().subscripts;
        store.redirect(b, memref, &subscripts);
        assert_eq!(Access::of(b, store), Some(Access { memref, subscripts, value, is_write: true }));
    });
}

pub fn long_chains_are_judged_by_their_start() {
    in_function(|b, memref, n| {
        in_loop(b, (0, 4, 1), |b, i| {
            let [varying, fixed] = [i, n].map(|start| chain(b, "(d) -> (d + 1)", start, 20_000));
            let load = LoadOp::build(b, memref, &[varying, fixed], map("(d)[s] -> (d + s)"));
            assert!(is_valid_dim(b, varying, load) && !is_valid_symbol(b, varying, load));
            assert!(is_valid_symbol(b, fixed, load));
        });
    });
}

pub fn composition_stops_before_it_blows_up() {
    in_function(|b, _, n| {
        let end = chain(b, "(d) -> (d floordiv 2 + d mod 3)", n, 60);
        let mut applied = AppliedMap::new(AffineMap::identity(1), &[end]);
        applied.compose(b);
        assert!(applied.map.expanded_nodes() <= MAX_GROWN_NODES + 1);
        assert!(applied.operands[0] != end && applied.operands[0] != n);
    });
}

pub fn long_chains_are_shortened_at_once() {
    let links =
        (1..=40).map(|link| format!("%v{link} = affine.apply affine_map<(d) -> (d + 1)>(%v{})\n", link - 1));
    let text =
        format!("func.func @f(%v0: index) -> index {{ {} return %v40 : index }}", links.collect::<String>());
    let mut ir =
        parse(&crate::context(), &Source::from_text("test", text), &ParseOptions::default()).unwrap();
    let last = *ir.root().find_all::<ApplyOp>(&ir).last().unwrap();
    (ApplyOp::def().patterns[0].apply)(last.into(), &mut Builder::before(&mut ir, last)).unwrap();
    for (link, steps) in ir.root().find_all::<ApplyOp>(&ir).into_iter().zip(1..) {
        assert_eq!(link.map(&ir).results(), [AffineExpr::symbol(0) + steps as i64]);
    }
}

fn random_expr(rng: &mut Rng, depth: u32) -> AffineExpr {
    let Some(depth) = depth.checked_sub(1) else { return AffineExpr::dim(rng.u32(..2)) };
    let (lhs, constant) = (random_expr(rng, depth), 1_i64 << rng.u32(..5));
    match rng.u32(..7) {
        0 => lhs * constant,
        1 => lhs % constant,
        2 => lhs.floor_div(constant),
        3 => lhs.ceil_div(constant),
        4 => lhs - constant,
        _ => lhs + random_expr(rng, depth),
    }
}

/// The least result of a map over two counters is the same, at every point, after every simplification.
pub fn simplifying_keeps_values() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..300 {
        let [outer, inner] = [(); 2].map(|()| (rng.i64(-1..3) * 4, rng.i64(9..20), 1 << rng.u32(..3)));
        let first = AffineMap::new(2, 0, &[random_expr(&mut rng, 2)]);
        let second = AffineMap::from_results(2, 0, [1, 2, 2].map(|depth| random_expr(&mut rng, depth)));
        let points = |(start, end, step): (i64, i64, i64)| (start..end).step_by(step as usize);
        let check = |b: &mut Builder<'_>, i: Value, j: Value| {
            let mut applied = AppliedMap::new(second, &[ApplyOp::build(b, &[i, j], first).result(b), j]);
            applied.compose(b);
            applied.simplify_divisions(b);
            applied.drop_dominated_results(b, false);
            for (x, y) in points(outer).flat_map(|x| points(inner).map(move |y| (x, y))) {
                let wanted = second.evaluate(&[first.evaluate(&[x, y]).unwrap()[0], y]).unwrap();
                let inputs: Vec<_> =
                    applied.operands.iter().map(|&operand| if operand == i { x } else { y }).collect();
                let found = applied.map.evaluate(&inputs).unwrap();
                assert_eq!(found.iter().min(), wanted.iter().min(), "{second} after {first} at ({x}, {y})");
            }
        };
        in_function(|b, _, _| in_loop(b, outer, |b, i| in_loop(b, inner, |b, j| check(b, i, j))));
    }
}
