//! Permuted and skewed bands against the points of the original.

use fastrand::Rng;
use terrace_affine::{AppliedMap, ApplyOp, ForOp};
use terrace_api::prelude::*;
use terrace_loop_passes::{perfect_band, permute, transform};

const DEPTH: usize = 3;

/// The subscripts of each store that `block` runs, in order.
fn run(ir: &Ir, block: Block, values: &mut FxHashMap<Value, i64>, points: &mut Vec<Vec<i64>>) {
    let evaluate = |applied: AppliedMap, values: &FxHashMap<Value, i64>| {
        applied
            .map
            .evaluate(&applied.operands.iter().map(|operand| values[operand]).collect::<Vec<_>>())
            .unwrap()
    };
    for op in block.ops(ir) {
        if let Some(op) = op.cast::<ForOp>(ir) {
            let start = evaluate(op.lower_bound(ir), values).into_iter().max().unwrap();
            for counter in start..evaluate(op.upper_bound(ir), values).into_iter().min().unwrap() {
                values.insert(op.induction_variable(ir), counter);
                run(ir, op.block(ir), values, points);
            }
        } else if let Some(apply) = op.cast::<ApplyOp>(ir) {
            let result = evaluate(AppliedMap::new(apply.map(ir), &op.operands(ir)), values)[0];
            values.insert(apply.result(ir), result);
        } else if let Some(access) = terrace_affine::Access::of(ir, op) {
            points.push(evaluate(access.subscripts, values).to_vec());
        }
    }
}

fn random_band(rng: &mut Rng) -> Ir {
    let mut text = "func.func @f(%n: index, %x: f32, %a: memref<?x?x?xf32>) {\n".to_owned();
    for level in 0..DEPTH {
        let (dims, operands) = (["d0", "d1"][..level].join(", "), ["%i0", "%i1"][..level].join(", "));
        let mut bound = |results: &str| {
            let terms: String =
                (0..level).map(|dim| format!(" + d{dim} * {}", rng.i64(-1..=2) * rng.i64(0..2))).collect();
            format!("affine_map<({dims})[s0] -> ({results}{terms})>({operands})[%n]")
        };
        let (lower, upper) = (bound("-1, 0"), bound("s0 floordiv 2 + 3, s0"));
        text += &format!("affine.for %i{level} = max {lower} to min {upper} {{\n");
    }
    text += "affine.store %x, %a[%i0, %i1, %i2] : memref<?x?x?xf32>\n}}}\nreturn\n}";
    parse(&crate::context(), &Source::from_bytes("band", text.into()).unwrap(), &ParseOptions::default())
        .unwrap()
}

pub fn transformed_bands_keep_their_points() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut ir = random_band(rng);
        let body = ir.root().children(&ir).next().unwrap().region(&ir, 0).entry(&ir).unwrap();
        let points_at = |ir: &Ir, size: i64| {
            let mut points = Vec::new();
            run(ir, body, &mut [(body.argument(ir, 0), size)].into_iter().collect(), &mut points);
            points
        };
        let sizes = [-1, 0, 1, 5];
        let mut expected = sizes.map(|size| points_at(&ir, size));
        let mut order: Vec<_> = (0..DEPTH).collect();
        rng.shuffle(&mut order);
        let unit_row = |&level: &usize| (0..DEPTH).map(|other| i64::from(other == level)).collect();
        let mut rows: Vec<Vec<i64>> = order.iter().map(unit_row).collect();
        let band = perfect_band(&ir, body.first_op(&ir).unwrap().cast(&ir).unwrap());
        if seed % 3 == 0 {
            permute(&mut ir, &band, &order).unwrap();
        } else {
            for _ in 0..3 {
                let (to, factor) = (rng.usize(..DEPTH), rng.i64(-2..=2));
                let added = rows[(to + rng.usize(1..DEPTH)) % DEPTH].clone();
                rows[to].iter_mut().zip(added).for_each(|(weight, added)| *weight += factor * added);
            }
            transform(&mut ir, &band, &rows).unwrap();
        }
        ir.root().verify(&ir).unwrap();
        let time = |point: &Vec<i64>| -> Vec<i64> {
            rows.iter()
                .map(|row| row.iter().zip(point).map(|(weight, counter)| weight * counter).sum())
                .collect()
        };
        expected.iter_mut().for_each(|points| points.sort_by_key(time));
        assert_eq!(sizes.map(|size| points_at(&ir, size)), expected, "seed {seed}");
    }
}
