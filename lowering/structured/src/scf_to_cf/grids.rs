//! Turns a loop over a grid into nested `scf.for` loops, which are returned outermost first.

use terrace_api::prelude::*;
use terrace_arith::materialize_indices;
use terrace_scf::{ForOp, ForallOp, ParallelOp, YieldOp};

pub fn nest_parallel(b: &mut Builder<'_>, op: ParallelOp) -> Vec<Op> {
    let ranges = ParallelOp::RANGES.map(|field| op.values_of(b, field));
    let (body, reduce, inits) = (op.block(b), op.reduce_op(b), op.inits(b));
    nest(b, *op, &ranges, &inits, |b, counters, carried| {
        b.inline_block(body, b.point, counters);
        let combiners: Vec<_> = reduce.regions(b).filter_map(|region| region.entry(b)).collect();
        let mut totals = Values::new();
        for ((combiner, &total), value) in combiners.into_iter().zip(carried).zip(reduce.values(b)) {
            let end = combiner.last_op(b).expect("a reduction ends by returning");
            b.inline_block(combiner, b.point, &[total, value]);
            totals.push(end.operand(b, 0));
            b.erase_op(end);
        }
        b.erase_op(reduce);
        totals
    })
}

pub fn nest_forall(b: &mut Builder<'_>, op: ForallOp) -> Result<Vec<Op>> {
    if op.result_count(b) > 0 {
        return Err(op.error(b, "writes to shared tensors, and must be bufferized before it is lowered"));
    }
    let ranges = ForallOp::RANGES.map(|list| list.get(b, op)).map(|list| materialize_indices(b, &list));
    let body = op.block(b);
    b.erase_op(op.in_parallel_op(b));
    Ok(nest(b, *op, &ranges, &[], |b, counters, _| {
        b.inline_block(body, b.point, counters);
        Values::new()
    }))
}

/// Replaces `op` by the loops. `fill` gets all counters and the carried values, and returns the next ones.
fn nest(
    b: &mut Builder<'_>,
    op: Op,
    [lower, upper, steps]: &[Values; 3],
    inits: &[Value],
    fill: impl FnOnce(&mut Builder<'_>, &[Value], &[Value]) -> Values,
) -> Vec<Op> {
    let (mut loops, mut counters, mut carried) = (Vec::new(), Values::new(), Values::from(inits));
    for ((&lower, &upper), &step) in lower.iter().zip(upper).zip(steps) {
        let inner = ForOp::with_empty_body(b, [lower, upper, step], &carried);
        b.point = InsertPoint::End(inner.block(b));
        counters.push(inner.induction_variable(b));
        carried = inner.block(b).iter_arguments(b).skip(1).collect();
        loops.push(inner);
    }
    let mut results = fill(b, &counters, &carried);
    for outer in loops.iter().rev() {
        b.point = InsertPoint::End(outer.block(b));
        YieldOp::build(b, &results);
        results = outer.results(b);
    }
    b.replace_op(op, &results);
    loops.into_iter().map(Op::from).collect()
}
