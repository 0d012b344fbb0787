//! Calls the runtime for a sum of products.
//!
//! `terrace_contract_f32` and `terrace_contract_f64` take the addresses of the two factors and the result, that of
//! a table of the loops, their number, and whether to zero the result first. A row of the table holds the size of
//! a loop and how many elements a step of it moves in each of the three arrays.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, ConstantOp, FastMathFlags, MulIOp, materialize_index};
use terrace_func::{CallOp, FuncOp};
use terrace_linalg::{GenericOp, Structured};
use terrace_memref::{AllocaOp, ExtractAlignedPointerAsIndexOp, ExtractStridedMetadataOp, StoreOp};

use crate::contraction::Contraction;

/// Whether `op` is a sum of products that may be reordered and rounded as the runtime does.
pub fn can_compute(ir: &Ir, op: GenericOp) -> bool {
    let is_free = |Contraction { product, sum }| {
        product.fastmath(ir).contains(FastMathFlags::CONTRACT)
            && sum.fastmath(ir).contains(FastMathFlags::CONTRACT | FastMathFlags::REASSOC)
    };
    let is_plain = |ty: Type| ty.strides_and_offset().is_some() && ty.memory_space().is_none();
    Contraction::of(ir, op).is_some_and(is_free) && op.operand_types(ir).into_iter().all(is_plain)
}

/// Replaces an `op` that the runtime [can compute](can_compute), and with it a `fill` of its result with zeros.
pub fn call_runtime(b: &mut Builder<'_>, op: GenericOp, fill: Option<Op>) -> Option<()> {
    let (element, maps) = (op.operand(b, 0).ty(b).element_type()?, op.operand_maps(b));
    let moves: Vec<_> = maps.iter().map(|&map| moves_of(map)).collect::<Option<_>>()?;
    let (name, sizes) = (declare(b, *op, element)?, op.loop_sizes(b)?);

    let mut rows: Vec<Values> = sizes.iter().map(|&size| smallvec![materialize_index(b, size)]).collect();
    let mut arguments = Values::new();
    for (array, (origin, steps)) in op.operands(b).into_iter().zip(moves) {
        let layout = ExtractStridedMetadataOp::build(b, array);
        let (offset, strides, zero) = (layout.offset(b), layout.strides(b), ConstantOp::index(b, 0));
        rows.iter_mut().zip(steps).for_each(|(row, step)| row.push(weighted_sum(b, zero, &strides, &step)));
        let (first, start) = (weighted_sum(b, offset, &strides, &origin), address(b, array));
        arguments.push(weighted_sum(b, start, &[first], &[i64::from(element.bit_width()? / 8)]));
    }
    let table = AllocaOp::build(b, Type::memref(&[4 * rows.len() as i64], Type::INDEX), &[], &[]).memref(b);
    for (at, entry) in (0..).zip(rows.concat()) {
        let at = ConstantOp::index(b, at);
        StoreOp::build(b, entry, table, &[at]);
    }
    // The runtime zeroes only what the loops reach, and a fill does so to the whole buffer.
    let is_zero = |fill: &Op| {
        fill.operand(b, 0).constant(b).and_then(Attr::as_float).is_some_and(|zero| zero.bits() == 0)
    };
    let fill = fill.filter(is_zero).filter(|_| maps[2].is_projected_permutation());
    arguments.extend([
        address(b, table),
        ConstantOp::index(b, rows.len() as i64),
        ConstantOp::index(b, fill.is_some().into()),
    ]);
    CallOp::build(b, &[], &arguments, name);
    fill.into_iter().chain([*op]).for_each(|old| b.erase_op(old));
    Some(())
}

type Subscripts = SmallVec<[i64; 4]>;

/// The subscripts that a linear map starts at, and what a step of each loop adds to them.
fn moves_of(map: AffineMap) -> Option<(Subscripts, Vec<Subscripts>)> {
    let after_step =
        |moved| map.evaluate(&Vec::from_iter((0..map.dims()).map(|at| i64::from(Some(at) == moved)))).ok();
    let origin = after_step(None)?;
    let step = |moved| {
        after_step(Some(moved))?.iter().zip(&origin).map(|(to, from)| to.checked_sub(*from)).collect()
    };
    let steps = (0..map.dims()).map(step).collect::<Option<_>>()?;
    Some((origin, steps))
}

/// Gives `None` if the program has taken the name for something else.
fn declare(b: &mut Builder<'_>, user: Op, element: Type) -> Option<Name> {
    let (name, ty) =
        (Name::new(format!("terrace_contract_{element}")), Type::function(&[Type::INDEX; 6], &[]));
    let Some(existing) = user.lookup_symbol(b, name) else {
        let function = b.at(InsertPoint::before(user.parent_op(b)?), |b| FuncOp::build(b, name, ty));
        b.set_visibility(function, Visibility::Private);
        return Some(name);
    };
    existing.cast::<FuncOp>(b).filter(|it| it.function_type(b) == ty && it.body(b).is_empty(b)).map(|_| name)
}

fn address(b: &mut Builder<'_>, buffer: Value) -> Value {
    ExtractAlignedPointerAsIndexOp::build(b, Type::INDEX, buffer).results(b)[0]
}

fn weighted_sum(b: &mut Builder<'_>, start: Value, values: &[Value], weights: &[i64]) -> Value {
    values.iter().zip(weights).filter(|&(_, &weight)| weight != 0).fold(start, |total, (&value, &weight)| {
        let weight = ConstantOp::index(b, weight);
        let term = MulIOp::build(b, value, weight);
        let term = b.folded(term);
        let sum = AddIOp::build(b, term, total);
        b.folded(sum)
    })
}
