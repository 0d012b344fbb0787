//! The cost of each op through the public API, on one core.

use std::time::{Duration, Instant};

use terrace::dialects::arith::{AddIOp, MulIOp, SubIOp};
use terrace::dialects::builtin::ModuleOp;
use terrace::dialects::func::{FuncOp, ReturnOp};
use terrace::prelude::*;
use terrace::rewrite::{PatternSet, rewrite_in_one_walk};

use crate::Settings;

const STEPS: [&str; 4] = ["library: build", "library: walk", "library: rewrite", "library: verify"];

/// A function is itself, its return, and this many pairs of a sum and a product.
const PAIRS: usize = 499;
const OPS_PER_FUNCTION: usize = 2 * PAIRS + 2;

pub fn report(settings: &Settings) -> crate::Result {
    if !STEPS.iter().any(|step| settings.selects(step)) {
        return Ok(());
    }
    let functions = (4 * settings.ops).div_ceil(OPS_PER_FUNCTION).max(1);
    let mut best = [Duration::MAX; STEPS.len()];
    for _ in 0..settings.runs {
        for (best, time) in best.iter_mut().zip(measure(functions)?) {
            *best = time.min(*best);
        }
    }
    let ops = functions * OPS_PER_FUNCTION;
    println!("\n| On one core | Ops | Time | Each op |\n|---|--:|--:|--:|");
    for (step, time) in STEPS.iter().zip(best) {
        let seconds = time.as_secs_f64();
        println!("| {step} | {ops} | {:.1} ms | {:.0} ns |", seconds * 1e3, seconds * 1e9 / ops as f64);
    }
    Ok(())
}

/// The time of each of [`STEPS`].
fn measure(functions: usize) -> Result<[Duration; STEPS.len()]> {
    let context = terrace::context().with_threads(false);
    let (mut ir, building) = timed(|| build(&context, functions));
    let root = ir.root();
    let sums = |ir: &Ir| root.pre_order(ir).filter(|op| op.is::<AddIOp>(ir)).count();
    let (count, walking) = timed(|| sums(&ir));
    assert_eq!(count, functions * PAIRS);

    let patterns = PatternSet::new().with(subtract_instead);
    let (_, rewriting) = timed(|| rewrite_in_one_walk(&mut ir, root, &patterns));
    assert_eq!(sums(&ir), 0);
    let (verdict, verifying) = timed(|| root.verify(&ir));
    verdict.map(|()| [building, walking, rewriting, verifying])
}

fn build(context: &Context, functions: usize) -> Ir {
    let mut ir = Ir::new(context);
    let b = &mut ir.builder();
    let module = ModuleOp::build_with_block(b);
    b.point = InsertPoint::End(module.block(b));
    let inputs = [Type::I32; 2];
    for index in 0..functions {
        let function =
            FuncOp::build(b, Name::new(format!("f{index}")), Type::function(&inputs, &[Type::I32]));
        b.fill_block(function.body(b), &inputs, |b, arguments| {
            let mut value = arguments[0];
            for _ in 0..PAIRS {
                let sum = AddIOp::build(b, value, arguments[1]).result(b);
                value = MulIOp::build(b, sum, value).result(b);
            }
            ReturnOp::build(b, &[value]);
        });
    }
    ir
}

fn subtract_instead(sum: AddIOp, b: &mut Builder<'_>) -> Option<()> {
    let difference = SubIOp::build(b, sum.lhs(b), sum.rhs(b));
    b.replace_op_with(sum, difference);
    Some(())
}

fn timed<R>(work: impl FnOnce() -> R) -> (R, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}
