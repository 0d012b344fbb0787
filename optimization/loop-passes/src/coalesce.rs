//! `--affine-loop-coalescing`.

use terrace_affine::{self as affine, AppliedMap, DelinearizeIndexOp, MapOp, MaxOp, MinOp};
use terrace_affine::{is_valid_dim, is_valid_symbol, make_composed_folded_apply};
use terrace_api::prelude::*;
use terrace_arith::{ConstantOp, materialize_index};
use terrace_dependence::{Obstacle, Space, Verdict};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption};
use terrace_scf as scf;

use crate::bounds::{apply, is_never_negative, only_op_in};
use crate::function::{FUNCTIONS, explained, remarks_option};

/// The most loops that become one.
const MAX_BAND: usize = 32;

/// Makes one loop of each perfect nest of `affine.for` or `scf.for` whose bounds are independent.
#[derive(Clone, Default, Debug)]
pub struct LoopCoalescing {
    /// Whether to say why a nest stays as it is.
    pub remarks: bool,
}

impl Pass for LoopCoalescing {
    const NAME: &str = "affine-loop-coalescing";
    const DOC: &str = "Makes one loop of each perfect nest whose bounds are independent";
    const ANCHOR: Anchor = FUNCTIONS;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![remarks_option(&mut self.remarks)]
    }

    fn run(&self, ir: &mut Ir, function: Op, _: &mut PassContext) -> Result {
        let is_loop = |op: &Op| op.is::<affine::ForOp>(ir) || op.is::<scf::ForOp>(ir);
        for op in function.pre_order_in_body(ir).filter(is_loop).collect::<Vec<_>>() {
            if op.is_erased(ir) {
                continue;
            }
            let nest: Vec<_> =
                std::iter::successors(Some(op), |&op| inner_loop(ir, op)).take(MAX_BAND).collect();
            for band in independent_bands(ir, &nest) {
                let b = &mut Builder::before(ir, band[0]);
                let verdict =
                    if op.is::<scf::ForOp>(b) { coalesce_scf(b, band) } else { coalesce_affine(b, band) };
                // A band further in comes up again when its own outermost loop does.
                explained(ir, self.remarks && band[0] == op, op, "coalesced", verdict);
            }
        }
        Ok(())
    }
}

fn body(ir: &Ir, op: Op) -> Block {
    op.region(ir, 0).entry(ir).expect("a loop has a block")
}

fn counter(ir: &Ir, op: Op) -> Value {
    body(ir, op).argument(ir, 0)
}

/// The operands of a loop but for its initial values.
fn bound_operands(ir: &Ir, op: Op) -> impl Iterator<Item = Value> {
    op.operands_in(ir, 0..op.operand_count(ir) - op.result_count(ir))
}

/// The loop of the same kind that is all that `outer` does, and that takes over any values that it carries.
fn inner_loop(ir: &Ir, outer: Op) -> Option<Op> {
    let inner = only_op_in(ir, body(ir, outer)).filter(|inner| inner.def(ir) == outer.def(ir))?;
    let (outside, inside) = (outer.interface::<dyn LoopLike>(ir)?, inner.interface::<dyn LoopLike>(ir)?);
    let carried = outside.carried_arguments(ir);
    let is_chained =
        carried == inside.loop_inits(ir) && outside.yielded_values(ir) == Some(inner.results(ir));
    (is_chained && carried.iter().all(|value| value.has_one_use(ir))).then_some(inner)
}

/// The longest parts of `nest` whose bounds come from outside them, from the inside out.
fn independent_bands<'n>(ir: &Ir, nest: &'n [Op]) -> Vec<&'n [Op]> {
    let first_possible = |(level, &op): (usize, &Op)| {
        let is_counted_by = |&outer: &Op| bound_operands(ir, op).any(|value| value == counter(ir, outer));
        nest[..level].iter().rposition(is_counted_by).map_or(0, |outer| outer + 1)
    };
    let starts: Vec<_> = nest.iter().enumerate().map(first_possible).collect();
    let (mut bands, mut end) = (Vec::new(), nest.len());
    while end > 1 {
        let start = (0..end - 1).find(|&start| starts[start..end].iter().all(|&first| first <= start));
        bands.extend(start.map(|start| &nest[start..end]));
        end = start.unwrap_or(end - 1);
    }
    bands
}

/// Fails if the product of the trip counts that are known does not fit.
fn check_product(counts: impl Iterator<Item = Option<u64>>) -> Verdict {
    let product =
        counts.flatten().try_fold(1_i64, |product, count| product.checked_mul(count.try_into().ok()?));
    product.map(drop).ok_or(Obstacle::TooLarge)
}

/// Which trip counts to raise to 0, so that the product is positive only if all are. One may stay negative.
fn clamps(may_be_negative: impl Iterator<Item = bool>) -> Vec<bool> {
    let mut seen = false;
    may_be_negative.map(|may| may && std::mem::replace(&mut seen, true)).collect()
}

fn at_least_zero(b: &mut Builder<'_>, count: Value) -> Value {
    let map = AffineMap::new(0, 1, &[AffineExpr::symbol(0), AffineExpr::ZERO]);
    MapOp::build(MaxOp::def(), b, &[count], map).result(b)
}

/// Replaces the loops in the outermost of `band` by the body of the innermost.
fn flatten(b: &mut Builder<'_>, band: &[Op]) {
    for &op in band[1..].iter().rev() {
        let (body, inits) = (body(b, op), op.operands(b));
        let Some(terminator) = body.terminator(b) else { continue };
        let arguments = [&[counter(b, op)], &inits[inits.len() - op.result_count(b)..]].concat();
        b.inline_block(body, InsertPoint::Before(op), &arguments);
        b.replace_op(op, &terminator.operands(b));
        b.erase_op(terminator);
    }
}

fn coalesce_affine(b: &mut Builder<'_>, band: &[Op]) -> Verdict {
    let loops: Vec<_> = band.iter().copied().map(affine::ForOp::assume).collect();
    if loops.iter().any(|op| op.step(b) != 1 || op.constant_lower_bound(b) != Some(0)) {
        return Err(Obstacle::Shape("a loop does not count from 0 in steps of 1"));
    }
    if !band.iter().all(|&op| bound_operands(b, op).all(|value| is_valid_symbol(b, value, op))) {
        return Err(Obstacle::Shape("a bound changes with a loop further out"));
    }
    // The size of an inner loop is a divisor, and MLIR does not lower one that folds to 0 or less.
    let mut space = Space::new(b);
    let ends: Vec<_> = loops[1..].iter().flat_map(|op| space.forms(&op.upper_bound(b))).collect();
    if ends.into_iter().any(|end| space.proves_non_negative(&-end)) {
        return Err(Obstacle::Shape("an inner loop never runs"));
    }
    check_product(loops.iter().map(|op| op.static_trip_count(b)))?;
    let with_size = |b: &mut Builder<'_>, op: AffineOp, value: Value, size: Value| {
        let expr = AffineExpr::binary(op, AffineExpr::dim(0), AffineExpr::symbol(0));
        apply(b, &AppliedMap::new(AffineMap::new(1, 1, &[expr]), &[value, size]))
    };
    let (mut sizes, mut total) = (Values::new(), None);
    for (op, clamp) in
        loops.iter().zip(clamps(loops.iter().map(|op| !is_never_negative(b, &op.upper_bound(b)))))
    {
        let upper = op.upper_bound(b);
        let def = if upper.map.results().len() == 1 { affine::ApplyOp::def() } else { MinOp::def() };
        let size = MapOp::build(def, b, &upper.operands, upper.map).result(b);
        let size = if clamp { at_least_zero(b, size) } else { size };
        total = Some(total.map_or(size, |total| with_size(b, AffineOp::Mul, total, size)));
        sizes.push(size);
    }
    loops[0].set_upper_bound(b, &AppliedMap::new(AffineMap::symbol_identity(), total.as_slice()));
    b.point = InsertPoint::start(b, body(b, band[0]));
    let mut rest = counter(b, band[0]);
    let outer_uses: Vec<_> = rest.uses(b).collect();
    for (&op, &size) in band.iter().zip(&sizes).skip(1).rev() {
        let digit = with_size(b, AffineOp::Mod, rest, size);
        b.replace_uses(counter(b, op), digit);
        rest = with_size(b, AffineOp::FloorDiv, rest, size);
    }
    outer_uses.into_iter().for_each(|one| b.set_operand(one.op, one.index, rest));
    flatten(b, band);
    Ok(())
}

fn coalesce_scf(b: &mut Builder<'_>, band: &[Op]) -> Verdict {
    let loops: Vec<_> = band.iter().copied().map(scf::ForOp::assume).collect();
    if loops.iter().any(|op| op.unsigned_cmp(b) || op.step(b).ty(b) != Type::INDEX) {
        return Err(Obstacle::Shape("a counter is not a signed index"));
    }
    let is_affine_counter = |value, op| is_valid_dim(b, value, op) && !is_valid_symbol(b, value, op);
    if band.iter().any(|&op| bound_operands(b, op).any(|value| is_affine_counter(value, op))) {
        return Err(Obstacle::Shape("a bound changes with an affine loop further out"));
    }
    if loops.iter().any(|op| b.constant_i64(op.step(b)).is_some_and(|step| step <= 0)) {
        return Err(Obstacle::Shape("a step is not positive"));
    }
    check_product(loops.iter().map(|op| op.static_trip_count(b)))?;
    let clamps = {
        let mut space = Space::new(b);
        clamps(loops.iter().map(|op| {
            let span = space.form(op.upper_bound(b)) - &space.form(op.lower_bound(b));
            !space.proves_non_negative(&span)
        }))
    };
    let (dim, symbol) = (AffineExpr::dim(0), AffineExpr::symbol);
    let count = AffineMap::new(0, 3, &[(symbol(1) - symbol(0)).ceil_div(symbol(2))]);
    let old_counter = AffineMap::new(1, 2, &[dim * symbol(1) + symbol(0)]);
    let (innermost, mut sizes) = (body(b, band[band.len() - 1]), MixedValues::new());
    for (&op, clamp) in loops.iter().zip(clamps) {
        let [lower, upper, step] = [op.lower_bound(b), op.upper_bound(b), op.step(b)].map(ValueOrAttr::Value);
        let mut size = make_composed_folded_apply(b, count, &[lower, upper, step]);
        if op.static_trip_count(b) == Some(0) {
            size = Attr::index(0).into();
        }
        let (zero, size) = (ConstantOp::index(b, 0), materialize_index(b, size));
        let size = if clamp { at_least_zero(b, size) } else { size };
        let one = ConstantOp::index(b, 1);
        [zero, size, one]
            .into_iter()
            .enumerate()
            .for_each(|(position, value)| b.set_operand(op, position, value));
        sizes.push(size.into());
        if !(b.is_zero(lower) && b.is_one(step)) {
            let counter = op.induction_variable(b);
            let uses: Vec<_> = counter.uses(b).collect();
            let value = b.at(InsertPoint::start(b, innermost), |b| {
                let value = make_composed_folded_apply(b, old_counter, &[counter.into(), lower, step]);
                materialize_index(b, value)
            });
            uses.into_iter().for_each(|one| b.set_operand(one.op, one.index, value));
        }
    }
    let product = AffineMap::new(0, 2, &[symbol(0) * symbol(1)]);
    let multiply = |total, &size| make_composed_folded_apply(b, product, &[total, size]);
    let total = sizes.iter().fold(Attr::index(1).into(), multiply);
    let total = materialize_index(b, total);
    b.set_operand(band[0], 1, total);
    fold_mixed(b, &mut sizes, |size| size > 0);
    b.point = InsertPoint::start(b, innermost);
    let uses: Vec<Vec<_>> = band.iter().map(|&op| counter(b, op).uses(b).collect()).collect();
    let digits = DelinearizeIndexOp::with_basis(
        b,
        counter(b, band[0]),
        &sizes.into_iter().map(Some).collect::<Vec<_>>(),
    );
    for (uses, digit) in uses.into_iter().zip(digits.results(b)) {
        uses.into_iter().for_each(|one| b.set_operand(one.op, one.index, digit));
    }
    flatten(b, band);
    Ok(())
}
