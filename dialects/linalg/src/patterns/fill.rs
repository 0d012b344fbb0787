//! Patterns that follow the one value of a `linalg.fill` through its users, and those of `linalg.copy`.

use terrace_api::prelude::*;
use terrace_shaped::Slice;
use terrace_tensor::{
    CollapseShapeOp, ConcatOp, Container, EmptyOp, ExpandShapeOp, ExtractOp, InsertSliceOp, PadOp, Tensors,
};

use super::{is_acyclic_producer, producer, replace_through_casts};
use crate::{CopyOp, FillOp, PackOp, TransposeOp};

/// How many earlier insertions to look past. It keeps the search linear, and ends it on a cycle.
const LONGEST_CHAIN: usize = 256;

/// A tensor that holds one value throughout.
struct Filled {
    value: Value,
    /// The tensor that it was written into.
    init: Value,
    location: Location,
}

fn filled(ir: &Ir, tensor: Value) -> Option<Filled> {
    let fill = producer::<FillOp>(ir, tensor)?;
    Some(Filled { value: fill.operand(ir, 0), init: fill.operand(ir, 1), location: fill.location(ir) })
}

fn replace_by_fill(b: &mut Builder<'_>, op: Op, value: Value, init: Value) -> Option<()> {
    (value.ty(b) == init.ty(b).element_or_self()).then_some(())?;
    let fill = FillOp::of(b, value, init);
    b.replace_op_with(op, fill);
    Some(())
}

/// Applies `op` to other `operands`, and fills its result with `value` instead.
fn fill_afterwards(b: &mut Builder<'_>, op: Op, operands: Values, value: Value) -> Option<()> {
    let init =
        b.create(&OpSpec { operands, discardable: Attr::EMPTY_DICTIONARY, ..OpSpec::of(b, op) }).result(b, 0);
    b.location = op.location(b);
    replace_by_fill(b, op, value, init)
}

fn reshape_of_fill(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let (source, mut operands) = (filled(b, op.operand(b, 0))?, op.operands(b));
    (operands[0], b.location) = (source.init, source.location);
    fill_afterwards(b, op, operands, source.value)
}

pub fn collapse_of_fill(op: CollapseShapeOp, b: &mut Builder<'_>) -> Option<()> {
    reshape_of_fill(op.into(), b)
}

pub fn expand_of_fill(op: ExpandShapeOp, b: &mut Builder<'_>) -> Option<()> {
    reshape_of_fill(op.into(), b)
}

pub fn concat_of_fills(op: ConcatOp, b: &mut Builder<'_>) -> Option<()> {
    let value = filled(b, op.iter_operands(b).next()?)?.value;
    let constant = b.constant(value);
    let is_same = |other| other == value || (constant.is_some() && b.constant(other) == constant);
    let init_of = |input| filled(b, input).filter(|input| is_same(input.value)).map(|input| input.init);
    let inits = op.iter_operands(b).map(init_of).collect::<Option<_>>()?;
    fill_afterwards(b, *op, inits, value)
}

pub fn element_of_fill(op: ExtractOp, b: &mut Builder<'_>) -> Option<()> {
    let value = filled(b, op.tensor(b))?.value;
    (value != op.result(b)).then(|| b.replace_op(op, &[value]))
}

/// Padding with the same value makes a larger fill.
pub fn pad_of_fill(op: PadOp, b: &mut Builder<'_>) -> Option<()> {
    let source = filled(b, op.source(b)).filter(|source| op.uniform_padding(b) == Some(source.value))?;
    let ty = op.result(b).ty(b);
    let sizes = op.reify_shapes(b)?.pop()?;
    let init = EmptyOp::of_sizes(b, &sizes, ty.element_or_self(), ty.encoding()).result(b);
    b.location = source.location;
    let fill = FillOp::of(b, source.value, init);
    replace_through_casts(b, *op, fill.into());
    Some(())
}

/// The least and the greatest subscript that `op` writes to along `dimension`, if they are constant.
fn written_range(ir: &Ir, op: InsertSliceOp, dimension: usize) -> Option<(i64, i64)> {
    let lists = [op.static_offsets(ir), op.static_sizes(ir), op.static_strides(ir)];
    let [offset, size, stride] =
        lists.map(|list| list.get(dimension).copied().filter(|&number| number != DYNAMIC));
    let (first, last) = (offset?, offset?.checked_add((size? - 1).checked_mul(stride?)?)?);
    Some((first.min(last), first.max(last)))
}

fn are_disjoint(ir: &Ir, first: InsertSliceOp, second: InsertSliceOp) -> bool {
    (0..first.static_offsets(ir).len()).any(|dimension| {
        let ranges = written_range(ir, first, dimension).zip(written_range(ir, second, dimension));
        ranges.is_some_and(|(first, second)| first.1 < second.0 || second.1 < first.0)
    })
}

/// Inserts only the inside of a padded tensor where the padding's value is there already.
pub fn padding_into_fill(op: InsertSliceOp, b: &mut Builder<'_>) -> Option<()> {
    let keeps_rank = |op: &InsertSliceOp| op.source(b).ty(b).rank() == op.dest(b).ty(b).rank();
    let pad = op.source(b).defined_by::<PadOp>(b).filter(|pad| keeps_rank(&op) && !pad.is_known_to_cut(b))?;
    let beneath = |tensor: &Value| {
        let earlier = tensor.defined_by::<InsertSliceOp>(b).filter(keeps_rank)?;
        are_disjoint(b, op, earlier).then(|| earlier.dest(b))
    };
    let background = std::iter::successors(Some(op.dest(b)), beneath).take(LONGEST_CHAIN).last()?;
    filled(b, background).filter(|fill| pad.uniform_padding(b) == Some(fill.value))?;
    (!op.static_strides(b).contains(&DYNAMIC)).then_some(())?;

    let (source, lows) = (pad.source(b), PadOp::LOW_PADDING.get(b, pad));
    let starts = lows.into_iter().zip(op.mixed_offsets(b)).zip(op.static_strides(b));
    let offsets: MixedValues = starts
        .map(|((low, offset), &stride)| {
            let shifted = AffineExpr::symbol(0) * stride + AffineExpr::symbol(1);
            terrace_affine::make_composed_folded_apply(b, AffineMap::new(0, 2, &[shifted]), &[low, offset])
        })
        .collect();
    let slice = Slice { offsets, sizes: Tensors::mixed_sizes(b, source), strides: op.mixed_strides(b) };
    let slice = slice.fitted(b, op.dest(b).ty(b));
    let new = InsertSliceOp::of_slice(b, source, op.dest(b), &slice);
    b.replace_op_with(op, new);
    Some(())
}

pub fn transpose_of_fill(op: TransposeOp, b: &mut Builder<'_>) -> Option<()> {
    replace_by_fill(b, *op, filled(b, op.input(b))?.value, op.init(b))
}

pub fn pack_of_fill(op: PackOp, b: &mut Builder<'_>) -> Option<()> {
    let (value, dest) = (filled(b, op.source(b))?.value, op.dest(b));
    let pads_alike = op.padding_value(b).is_none_or(|padding| b.is_same_integer(padding, value));
    (pads_alike && dest.has_one_use(b)).then(|| replace_by_fill(b, *op, value, dest))?
}

pub fn erase_self_copy(op: CopyOp, b: &mut Builder<'_>) -> Option<()> {
    let results = &[op.operand(b, 0)][..op.result_count(b)];
    (op.operand(b, 0) == op.operand(b, 1) && is_acyclic_producer(b, op.into()))
        .then(|| b.replace_op(op, results))
}

/// A copy of a fill is a fill, and a fill that a copy overwrites is not needed.
pub fn copy_with_fill(op: CopyOp, b: &mut Builder<'_>) -> Option<()> {
    let (input, output) = (op.operand(b, 0), op.operand(b, 1));
    filled(b, input).and_then(|input| replace_by_fill(b, op.into(), input.value, output)).or_else(|| {
        b.set_operand(op, 1, filled(b, output)?.init);
        Some(())
    })
}
