//! `tensor.pad`.

use terrace_api::prelude::*;
use terrace_shaped::{Shape, Slice, is_valid_shape, known_entries, replace_if_valid, shape_of, static_sizes};

use crate::interfaces::sum;
use crate::*;

/// Creates an op with the attributes and the body of `op`, which pads `source` to `ty`.
fn pad_like(b: &mut Builder<'_>, op: PadOp, ty: Type, source: Value, [low, high]: &[MixedValues; 2]) -> Op {
    let new = PadOp::of_amounts(b, ty, source, low, high);
    new.set_nofold(b, op.nofold(b));
    b.set_discardable_dictionary(new, op.discardable_dictionary(b));
    b.clone_into(op.body(b), new.body(b), None, &mut Mapping::new());
    *new
}

/// The result type of `op`, with the sizes that follow from padding `source` by these amounts made static.
fn refined_type(ir: &Ir, op: PadOp, source: Value, [low, high]: &[MixedValues; 2]) -> Option<Type> {
    let ty = op.result(ir).ty(ir);
    let inferred = padded_shape(shape_of(ir, source), &static_sizes(low), &static_sizes(high));
    let shape: Shape =
        ty.shape()?.iter().zip(inferred).map(|(&old, new)| if old == DYNAMIC { new } else { old }).collect();
    is_valid_shape(&shape).then(|| ty.with_shape(&shape))
}

fn is_zero(ir: &Ir, op: PadOp, list: MixedList) -> bool {
    known_entries(ir, *op, list).all(|amount| amount == Some(0))
}

/// Replaces a padding by nothing with a cast.
pub fn drop_empty_padding(op: PadOp, b: &mut Builder<'_>) -> Option<()> {
    (!op.nofold(b) && is_zero(b, op, PadOp::LOW_PADDING) && is_zero(b, op, PadOp::HIGH_PADDING))
        .then_some(())?;
    let cast = Tensors::cast(b, op.result(b).ty(b), op.source(b));
    replace_if_valid(b, op, &[cast])
}

/// Pads the source of a cast that only forgets.
pub fn pad_of_cast(op: PadOp, b: &mut Builder<'_>) -> Option<()> {
    let (source, amounts) = (Tensors::foldable_cast_source(b, op.source(b))?, op.amounts(b));
    let ty = refined_type(b, op, source, &amounts)?;
    let refined = pad_like(b, op, ty, source, &amounts);
    Tensors::replace_casting_if_needed(b, op, refined)
}

/// Pads to the type that the only user, a cast, learns.
pub fn pad_into_cast(op: PadOp, b: &mut Builder<'_>) -> Option<()> {
    let cast = op.users(b).next()?.cast::<CastOp>(b)?;
    (op.result(b).has_one_use(b) && cast.can_fold_into_producer(b)).then_some(())?;
    let refined = pad_like(b, op, cast.dest(b).ty(b), op.source(b), &op.amounts(b));
    replace_if_valid(b, cast, &[refined])?;
    b.erase_op(op);
    Some(())
}

/// Moves constant amounts into the type, if that makes a size static.
pub fn pad_with_constants(op: PadOp, b: &mut Builder<'_>) -> Option<()> {
    (!op.result(b).ty(b).has_static_shape()).then_some(())?;
    let mut amounts = op.amounts(b);
    amounts.iter_mut().for_each(|list| _ = fold_mixed(b, list, |_| true));
    let ty = refined_type(b, op, op.source(b), &amounts).filter(|&ty| ty != op.result(b).ty(b))?;
    let refined = pad_like(b, op, ty, op.source(b), &amounts);
    Tensors::replace_with_cast(b, op, refined)
}

/// Makes one padding of two with the same value.
pub fn merge_paddings(op: PadOp, b: &mut Builder<'_>) -> Option<()> {
    let earlier = op.source(b).defined_by::<PadOp>(b).filter(|&earlier| earlier != op)?;
    let is_plain = |pad: PadOp| !pad.nofold(b) && !pad.is_known_to_cut(b);
    (is_plain(op) && is_plain(earlier) && op.uniform_padding(b)? == earlier.uniform_padding(b)?)
        .then_some(())?;
    let ([low, high], [earlier_low, earlier_high]) = (op.amounts(b), earlier.amounts(b));
    let mut add = |left: MixedValues, right: MixedValues| -> MixedValues {
        left.into_iter().zip(right).map(|(left, right)| sum(b, &[left, right])).collect()
    };
    let (high, low) = (add(high, earlier_high), add(low, earlier_low));
    let amounts = [low, high];
    let ty = refined_type(b, op, earlier.source(b), &amounts)?;
    let merged = pad_like(b, op, ty, earlier.source(b), &amounts);
    Tensors::replace_casting_if_needed(b, op, merged)
}

/// A slice of full rank and with unit strides that is padded with a constant, at its high ends only.
struct PaddedSlice {
    source: Value,
    slice: Slice,
    high: MixedValues,
    constant: Attr,
}

impl PaddedSlice {
    fn of(ir: &Ir, pad: PadOp) -> Option<Self> {
        let extraction = pad.source(ir).defined_by::<ExtractSliceOp>(ir)?;
        let (source, constant) = (extraction.source(ir), pad.uniform_padding(ir)?.constant(ir)?);
        let is_simple = source.ty(ir).rank() == pad.source(ir).ty(ir).rank()
            && extraction.has_unit_strides(ir)
            && is_zero(ir, pad, PadOp::LOW_PADDING);
        is_simple.then(|| Self {
            source,
            slice: Slice::of(ir, &extraction),
            high: PadOp::HIGH_PADDING.get(ir, pad),
            constant,
        })
    }
}

/// Slices and pads once, where that is done twice in different dimensions.
pub fn merge_padded_slices(op: PadOp, b: &mut Builder<'_>) -> Option<()> {
    let second = PaddedSlice::of(b, op)?;
    let earlier =
        second.source.defined_by::<PadOp>(b).filter(|earlier| *earlier != op && !earlier.nofold(b))?;
    let first = PaddedSlice::of(b, earlier).filter(|first| first.constant == second.constant)?;
    let (mut slice, mut high) = (second.slice, second.high);
    for (dim, &padded_size) in shape_of(b, second.source).iter().enumerate() {
        let (first_pads, second_pads) = (!b.is_zero(first.high[dim]), !b.is_zero(high[dim]));
        if !second_pads && b.is_zero(slice.offsets[dim]) {
            slice.offsets[dim] = first.slice.offsets[dim];
        } else if first_pads || !b.is_zero(first.slice.offsets[dim]) {
            return None;
        }
        if first_pads {
            (b.constant_i64(slice.sizes[dim]) == Some(padded_size)).then_some(())?;
            (slice.sizes[dim], high[dim]) = (first.slice.sizes[dim], first.high[dim]);
        } else if !second_pads {
            high[dim] = Attr::index(0).into();
        }
    }
    let extraction = *ExtractSliceOp::of_slice(b, first.source, &slice, None);
    let merged =
        pad_like(b, op, op.result(b).ty(b), extraction.result(b, 0), &[PadOp::LOW_PADDING.get(b, op), high]);
    replace_if_valid(b, op, &[extraction, merged])
}
