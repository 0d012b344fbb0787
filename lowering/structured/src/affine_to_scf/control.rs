//! Affine loops and conditions.

use terrace_affine as affine;
use terrace_api::prelude::*;
use terrace_arith::{self as arith, AtomicRMWKind, CmpIPredicate, ConstantOp, MaxSIOp, MinSIOp};
use terrace_conversion::Converter;
use terrace_scf as scf;

use super::expand::{expand, expand_extreme};
use crate::arithmetic::Arithmetic;

/// Moves the body `from` into `to`, and lets `finish` end it with what it yielded.
fn move_body(b: &mut Builder<'_>, from: Region, to: Region, finish: impl FnOnce(&mut Builder<'_>, &[Value])) {
    b.move_blocks(from, to, None);
    if let Some(end) = to.entry(b).and_then(|block| block.last_op(b)) {
        let values = end.operands(b);
        b.at(InsertPoint::Before(end), |b| {
            b.location = end.location(b);
            finish(b, &values);
        });
        b.erase_op(end);
    }
}

fn move_regions(c: &mut Converter<'_>, old: Op, new: Op) {
    for index in 0..old.region_count(c) {
        let (from, to) = (old.region(c, index), new.region(c, index));
        move_body(c, from, to, |b, values| _ = scf::YieldOp::build(b, values));
    }
    c.replace_with(old, new);
}

pub fn lower_for(op: affine::ForOp, c: &mut Converter<'_>) -> Option<()> {
    let (lower, upper, step) = (op.lower_bound(c), op.upper_bound(c), op.step(c));
    let lower = expand_extreme(c, lower.map, &lower.operands, MaxSIOp::def())?;
    let upper = expand_extreme(c, upper.map, &upper.operands, MinSIOp::def())?;
    let (step, types, inits) = (c.index(step), op.result_types(c), op.inits(c));
    let new = scf::ForOp::build(c, &types, lower, upper, step, &inits);
    move_regions(c, *op, *new);
    Some(())
}

pub fn lower_if(op: affine::IfOp, c: &mut Converter<'_>) -> Option<()> {
    let (set, operands, types) = (op.condition(c), op.condition_operands(c), op.result_types(c));
    let (zero, mut all_hold) = (c.index(0), None);
    for constraint in set.constraints() {
        let value = expand(c, constraint.expr, set.dims(), &operands)?;
        let holds = c.compare(
            if constraint.is_equality { CmpIPredicate::Eq } else { CmpIPredicate::Sge },
            value,
            zero,
        );
        all_hold = Some(all_hold.map_or(holds, |earlier| c.binary(arith::AndIOp::def(), earlier, holds)));
    }
    let condition = all_hold.unwrap_or_else(|| ConstantOp::bool(c, true));
    let new = scf::IfOp::build(c, &types, condition);
    move_regions(c, *op, *new);
    Some(())
}

pub fn lower_parallel(op: affine::ParallelOp, c: &mut Converter<'_>) -> Option<()> {
    op.steps(c).all(|step| step > 0).then_some(())?;
    let types = op.result_types(c);
    let reductions: Vec<_> =
        op.reductions(c).zip(&types).map(|(kind, &ty)| reduction(kind, ty)).collect::<Option<_>>()?;
    let (lower, upper) = (op.lower_bounds(c), op.upper_bounds(c));
    let (mut starts, mut ends) = (Values::new(), Values::new());
    for (start, end) in lower.groups().zip(upper.groups()) {
        let sides = [(&mut starts, &lower, start, MaxSIOp::def()), (&mut ends, &upper, end, MinSIOp::def())];
        for (values, side, group, choose) in sides {
            let map = side.bounds.map.with_results(group.iter().copied());
            values.push(expand_extreme(c, map, &side.bounds.operands, choose)?);
        }
    }
    let mut steps: Values = op.steps(c).map(|step| c.index(step)).collect();
    if steps.is_empty() {
        // A box without dimensions has one point, but `scf.parallel` needs a dimension.
        let (zero, one, body) = (c.index(0), c.index(1), op.body(c).entry(c)?);
        (starts, ends, steps) = (smallvec![zero], smallvec![one], smallvec![one]);
        c.add_argument(body, Type::INDEX);
    }
    let inits: Values = reductions.iter().map(|&(_, identity)| ConstantOp::of(c, identity)).collect();
    let new = scf::ParallelOp::build(c, &types, &starts, &ends, &steps, &inits);
    let (from, to) = (op.body(c), new.body(c));
    move_body(c, from, to, |b, values| {
        let reduce = scf::ReduceOp::build(b, values, values.len());
        for (index, (&(combine, _), &ty)) in reductions.iter().zip(&types).enumerate() {
            b.fill_block(reduce.region(b, index), &[ty, ty], |b, pair| {
                let combined = b.binary(combine, pair[0], pair[1]);
                scf::ReduceReturnOp::build(b, combined);
            });
        }
    });
    c.replace_with(op, new);
    Some(())
}

/// The op that combines two values of type `ty`, and the value that changes nothing when it is combined.
fn reduction(kind: AtomicRMWKind, ty: Type) -> Option<(&'static OpDef, Attr)> {
    use AtomicRMWKind as Kind;
    let element = ty.element_or_self();
    let format = element.float_format();
    let integer = |make: fn(u32) -> ApInt| {
        let width = element.storage_width().filter(|_| element.is_signless_integer_or_index())?;
        Some(Attr::from_apint(element, &make(width)))
    };
    let farthest = |negative| {
        format.map(|format| Float::infinity(format, negative).unwrap_or(Float::largest(format, negative)))
    };
    let nan_or_farthest = |negative: bool| match format.and_then(Float::nan) {
        Some(nan) => Some(if negative { -nan } else { nan }),
        None => farthest(negative),
    };
    let (combine, identity) = match kind {
        Kind::Addf => (arith::AddFOp::def(), Attr::float(Float::zero(format?, false))),
        Kind::Mulf => (arith::MulFOp::def(), Attr::float(Float::one(format?))),
        Kind::Maximumf => (arith::MaximumFOp::def(), Attr::float(farthest(true)?)),
        Kind::Minimumf => (arith::MinimumFOp::def(), Attr::float(farthest(false)?)),
        Kind::Maxnumf => (arith::MaxNumFOp::def(), Attr::float(nan_or_farthest(true)?)),
        Kind::Minnumf => (arith::MinNumFOp::def(), Attr::float(nan_or_farthest(false)?)),
        Kind::Addi => (arith::AddIOp::def(), integer(ApInt::zero)?),
        Kind::Muli => (arith::MulIOp::def(), integer(ApInt::one)?),
        Kind::Andi => (arith::AndIOp::def(), integer(ApInt::all_ones)?),
        Kind::Ori => (arith::OrIOp::def(), integer(ApInt::zero)?),
        Kind::Xori => (arith::XOrIOp::def(), integer(ApInt::zero)?),
        Kind::Maxs => (MaxSIOp::def(), integer(ApInt::signed_min)?),
        Kind::Mins => (MinSIOp::def(), integer(ApInt::signed_max)?),
        Kind::Maxu => (arith::MaxUIOp::def(), integer(ApInt::zero)?),
        Kind::Minu => (arith::MinUIOp::def(), integer(ApInt::all_ones)?),
        Kind::Assign => return None,
    };
    match ty.is_shaped() {
        true => ty.has_static_shape().then(|| (combine, Attr::splat(ty, identity))),
        false => Some((combine, identity)),
    }
}
