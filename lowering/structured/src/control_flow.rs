//! Shorthand for building loops and conditionals that pass one value along.

use terrace_api::prelude::*;
use terrace_scf::{ForOp, IfOp, YieldOp};

use crate::arithmetic::Arithmetic;

/// A loop from 0 to `count`. `body` gets the counter and the carried value, and gives the next one.
pub fn repeat(
    b: &mut Builder<'_>,
    count: Value,
    carried: Option<Value>,
    body: impl FnOnce(&mut Builder<'_>, Value, Option<Value>) -> Option<Value>,
) -> Option<Value> {
    let range = [b.index(0), count, b.index(1)];
    let op = ForOp::with_empty_body(b, range, carried.as_slice());
    let block = op.block(b);
    b.at(InsertPoint::End(block), |b| {
        let (counter, carried) = (block.argument(b, 0), block.iter_arguments(b).nth(1));
        let next = body(b, counter, carried);
        YieldOp::build(b, next.as_slice());
    });
    op.iter_results(b).next()
}

/// Runs `body` unless there is a `condition` and it is false. Gives its value, or else `otherwise`.
pub fn guard(
    b: &mut Builder<'_>,
    condition: Option<Value>,
    otherwise: Option<Value>,
    body: impl FnOnce(&mut Builder<'_>) -> Option<Value>,
) -> Option<Value> {
    let Some(condition) = condition else { return body(b) };
    let op = IfOp::build(b, &types_of(b, otherwise.as_slice()), condition);
    b.fill_block(op.then_region(b), &[], |b, _| {
        let value = body(b);
        YieldOp::build(b, value.as_slice());
    });
    let otherwise = otherwise?;
    b.fill_block(op.else_region(b), &[], |b, _| YieldOp::build(b, &[otherwise]));
    op.iter_results(b).next()
}
