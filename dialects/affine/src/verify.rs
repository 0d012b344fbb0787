use terrace_api::prelude::*;
use terrace_arith::AtomicRMWKind;

use crate::access::{dma_buffers, dma_map_names};
use crate::validity::{Role, role_at};
use crate::*;

#[inline]
fn operand_count(map: AffineMap, count: usize) -> Result {
    ensure!(count == map.inputs(), "needs {} operands for {map}, but has {count}", map.inputs());
    Ok(())
}

#[inline]
fn dim(op: Op, ir: &Ir, value: Value) -> Result {
    if is_valid_dim(ir, value, op) {
        return Ok(());
    }
    let rule = "a dimension must be an index that is a symbol, an affine loop's induction variable, or an affine function of those";
    Err(misuse(ir, value, rule))
}

#[inline]
pub fn symbol(op: Op, ir: &Ir, value: Value) -> Result {
    if is_valid_symbol(ir, value, op) { Ok(()) } else { Err(misuse(ir, value, SYMBOL_RULE)) }
}

const SYMBOL_RULE: &str = "a symbol must be an index that stays the same throughout its affine scope";

#[cold]
fn misuse(ir: &Ir, value: Value, rule: &str) -> Diagnostic {
    Diagnostic::error(rule).with_note(value.location(ir).place(ir), "this operand is not one")
}

/// Checks that `operands` are the dimensions and symbols of `map`.
#[inline]
fn inputs(op: Op, ir: &Ir, map: AffineMap, operands: impl ExactSizeIterator<Item = Value>) -> Result {
    operand_count(map, operands.len())?;
    let dims = map.dims();
    operands
        .zip(0..)
        .try_for_each(|(value, input)| if input < dims { dim(op, ir, value) } else { symbol(op, ir, value) })
}

pub fn apply(op: ApplyOp, ir: &Ir) -> Result {
    let map = op.map(ir);
    operand_count(map, op.operand_count(ir))?;
    ensure!(map.results().len() == 1, "its map must have one result, but has {}", map.results().len());
    Ok(())
}

/// Outside loop nests the op computes on any index, so only a dimension passed off as a symbol is refused.
impl LimitedOperands for ApplyOp {
    fn limited_operands_field(&self) -> Field {
        MapOp::MAP_OPERANDS
    }

    fn check_operand(&self, ir: &Ir, operand: Use) -> Result {
        let (value, is_symbol) = (operand.value(ir), operand.index >= self.map(ir).dims() as usize);
        if is_symbol && role_at(ir, value, operand.op) == Role::Dim {
            return Err(misuse(ir, value, SYMBOL_RULE));
        }
        Ok(())
    }
}

pub fn min_max(op: MapOp, ir: &Ir) -> Result {
    operand_count(op.map(ir), op.operand_count(ir))?;
    ensure!(!op.map(ir).results().is_empty(), "its map needs at least one result");
    Ok(())
}

pub fn delinearize(op: DelinearizeIndexOp, ir: &Ir) -> Result {
    basis(*op, ir, DelinearizeIndexOp::SIZES, op.result_count(ir), "results")?;
    let bad = op.static_basis(ir).iter().find(|&&size| size <= 0 && size != DYNAMIC);
    bad.map_or(Ok(()), |size| bail!("the sizes of its basis must be positive, but one is {size}"))
}

pub fn linearize(op: LinearizeIndexOp, ir: &Ir) -> Result {
    basis(*op, ir, LinearizeIndexOp::SIZES, op.range_of(ir, LinearizeIndexOp::MULTI_INDEX).len(), "indices")
}

fn basis(op: Op, ir: &Ir, list: MixedList, digits: usize, noun: &str) -> Result {
    let sizes = list.numbers(ir, op).len();
    ensure!(
        digits == sizes || digits == sizes + 1,
        "a basis of {sizes} sizes goes with {sizes} or {} {noun}, not {digits}",
        sizes + 1
    );
    list.verify(ir, op, sizes)
}

fn counters(ir: &Ir, mut counters: impl Iterator<Item = Value>) -> Result {
    let other = counters.find(|counter| counter.ty(ir) != Type::INDEX);
    other.map_or(Ok(()), |counter| bail!("an induction variable must be an index, not {}", counter.ty(ir)))
}

pub fn for_loop(op: ForOp, ir: &Ir) -> Result {
    ensure!(op.block(ir).argument_count(ir) > 0, "its body needs an argument for the induction variable");
    counters(ir, op.block(ir).iter_arguments(ir).take(1))?;
    ensure!(op.step(ir) >= 0, "its step cannot be negative, but is {}", op.step(ir));
    let bounds = [
        ("lower", op.lower_bound_map(ir), ForOp::LOWER_BOUND_OPERANDS),
        ("upper", op.upper_bound_map(ir), ForOp::UPPER_BOUND_OPERANDS),
    ];
    for (side, map, operands) in bounds {
        inputs(*op, ir, map, op.iter_values_of(ir, operands))?;
        ensure!(!map.results().is_empty(), "the map of its {side} bound needs at least one result");
    }
    Ok(())
}

pub fn parallel(op: ParallelOp, ir: &Ir) -> Result {
    let variables = op.induction_variables(ir);
    let count = |attr: Attr| attr.ty().and_then(Type::element_count).unwrap_or(i64::MAX) as usize;
    let counts = [
        ("lower bounds", count(op.lower_bounds_groups(ir))),
        ("upper bounds", count(op.upper_bounds_groups(ir))),
        ("steps", op.steps(ir).len()),
    ];
    for (noun, count) in counts {
        ensure!(count == variables.len(), "has {} induction variables, but {count} {noun}", variables.len());
    }
    counters(ir, variables.into_iter())?;
    for (side, BoundGroups { bounds, sizes }) in
        [("lower", op.lower_bounds(ir)), ("upper", op.upper_bounds(ir))]
    {
        ensure!(
            sizes.iter().all(|&size| size > 0),
            "each induction variable needs at least one {side} bound"
        );
        let (wanted, found) = (sizes.iter().sum::<i64>(), bounds.map.results().len());
        ensure!(
            wanted == found as i64,
            "the groups of its {side} bounds need {wanted} results, but the map has {found}"
        );
        inputs(*op, ir, bounds.map, bounds.operands.into_iter())?;
    }
    let (reductions, results) = (op.reductions(ir), op.iter_results(ir));
    ensure!(
        reductions.len() == results.len(),
        "has {} results, but {} reductions",
        results.len(),
        reductions.len()
    );
    for (kind, ty) in reductions.zip(results.map(|result| result.ty(ir))) {
        ensure!(can_reduce(kind, ty), "\"{kind}\" cannot reduce values of type {ty}");
    }
    Ok(())
}

fn can_reduce(kind: AtomicRMWKind, ty: Type) -> bool {
    use AtomicRMWKind::*;
    match kind {
        Assign => true,
        Addf | Mulf | Maximumf | Minimumf | Maxnumf | Minnumf => ty.is_float(),
        Addi | Muli | Andi | Ori | Xori => ty.is_integer(),
        Maxs | Mins => ty.is_signed_integer(),
        Maxu | Minu => ty.is_unsigned_integer(),
    }
}

pub fn condition(op: IfOp, ir: &Ir) -> Result {
    inputs(*op, ir, op.condition(ir).as_map(), op.iter_operands(ir))
}

pub fn yielded(op: YieldOp, ir: &Ir) -> Result {
    let Some(parent) = op.parent_op(ir) else { return Ok(()) };
    let (values, results) = (op.iter_operands(ir), parent.iter_results(ir));
    ensure!(
        values.len() == results.len(),
        "yields {} values, but its {} has {} results",
        values.len(),
        parent.name(ir),
        results.len()
    );
    for (position, (value, result)) in values.zip(results).enumerate() {
        let (found, wanted) = (value.ty(ir), result.ty(ir));
        ensure!(
            found == wanted,
            "value {position} is {found}, but that result of its {} is {wanted}",
            parent.name(ir)
        );
    }
    Ok(())
}

#[inline]
fn rank(memref: Type, map: AffineMap) -> Result {
    let (rank, subscripts) = (memref.rank().unwrap_or(0), map.results().len());
    ensure!(subscripts == rank, "{memref} needs {rank} subscripts, but is given {subscripts}");
    Ok(())
}

pub fn subscripts<T: Subscripted>(access: T, ir: &Ir) -> Result {
    let (op, map, memref): (Op, _, _) = (access.into(), access.affine_map(ir), T::MEMREF_FIELD.index());
    rank(op.operand(ir, memref).ty(ir), map)?;
    inputs(op, ir, map, op.operands_in(ir, memref + 1..op.operand_count(ir)))
}

pub fn vector_load(op: VectorLoadOp, ir: &Ir) -> Result {
    same_element(op.memref(ir).ty(ir), op.result(ir).ty(ir))
}

pub fn vector_store(op: VectorStoreOp, ir: &Ir) -> Result {
    same_element(op.memref(ir).ty(ir), op.value(ir).ty(ir))
}

fn same_element(memref: Type, vector: Type) -> Result {
    ensure!(
        memref.element_type() == vector.element_type(),
        "{memref} and {vector} must have the same element type"
    );
    Ok(())
}

/// Like a transfer, a prefetch may take a dimension as a symbol.
pub fn prefetch(op: PrefetchOp, ir: &Ir) -> Result {
    rank(op.memref(ir).ty(ir), op.map(ir))?;
    operand_count(op.map(ir), op.operand_count(ir) - 1)?;
    op.iter_values_of(ir, PrefetchOp::INDICES).try_for_each(|value| dim(*op, ir, value))
}

pub fn dma(op: Op, ir: &Ir) -> Result {
    let (buffers, count) = (dma_buffers(ir, op), op.operand_count(ir));
    if let Some(name) = dma_map_names(op.def(ir)).get(buffers.clone().count()) {
        bail!("needs an affine map in its attribute '{name}'");
    }
    let end = buffers.clone().last().map_or(0, |buffer| buffer.end());
    let is_strided = op.is::<DmaStartOp>(ir) && count == end + 3;
    ensure!(
        count == end + 1 || is_strided,
        "needs {} operands, and a transfer two more for strides, but has {count}",
        end + 1
    );
    for buffer in buffers {
        let ty = op.operand(ir, buffer.position).ty(ir);
        ensure!(ty.is_ranked_memref(), "operand {} must be a ranked memref, but is {ty}", buffer.position);
        op.operands_in(ir, buffer.position + 1..buffer.end()).try_for_each(|value| dim(op, ir, value))?;
    }
    ensure!(
        op.operands_in(ir, end..count).all(|value| value.ty(ir).is_index()),
        "its element count and strides must be indices"
    );
    Ok(())
}
