//! Moves expansions up and collapses down, past the ops that keep them from meeting.

use std::ops::Range;

use terrace_api::prelude::*;
use terrace_shaped::{Shape, groups_of_lengths, shape_of, static_sizes};
use terrace_tensor::{CollapseShapeOp, Container, ExpandShapeOp, PadOp, Tensors, YieldOp};

use super::expansion::stated_sizes;
use super::private_producer;

/// Swaps a collapse and an expansion that work on different dimensions.
pub fn expand_before_collapse(expansion: ExpandShapeOp, b: &mut Builder<'_>) -> Option<()> {
    let collapse = expansion.src(b).defined_by::<CollapseShapeOp>(b)?;
    let (source, ty, stated) = (collapse.src(b), expansion.result(b).ty(b), stated_sizes(b, expansion));
    let pairs: Vec<_> = collapse.reassociation(b).into_iter().zip(expansion.reassociation(b)).collect();
    let are_apart =
        !pairs.is_empty() && pairs.iter().all(|(merged, split)| merged.len() == 1 || split.len() == 1);
    (are_apart && expansion.parent_region(b)?.has_dominance(b)).then_some(())?;

    let given = Tensors::mixed_sizes(b, source);
    let (mut sizes, mut shape, mut splits, mut merges) =
        (MixedValues::new(), Shape::new(), Vec::new(), Vec::new());
    for (merged, split) in pairs {
        if merged.len() > 1 {
            splits.extend(merged.clone().map(|_| 1));
            merges.push(merged.len());
            shape.extend_from_slice(&shape_of(b, source)[merged.clone()]);
            sizes.extend_from_slice(&given[merged]);
        } else {
            splits.push(split.len());
            merges.extend(split.clone().map(|_| 1));
            shape.extend_from_slice(&ty.shape()?[split.clone()]);
            sizes.extend_from_slice(&stated[split]);
        }
    }
    let mut value = source;
    if splits.len() < sizes.len() {
        value =
            Tensors::expand(b, ty.with_shape(&shape), value, &groups_of_lengths(splits), &sizes).result(b, 0);
    }
    if merges.len() < sizes.len() {
        value = Tensors::collapse(b, ty, value, &groups_of_lengths(merges)).result(b, 0);
    }
    let value = Tensors::cast_if_needed(b, ty, value);
    b.replace_op(expansion, &[value]);
    Some(())
}

/// A uniform padding, restated for a tensor with more dimensions.
struct Padding {
    amounts: [MixedValues; 2],
    value: Value,
    nofold: bool,
}

impl Padding {
    /// The padding of `op` once its dimensions are split into `groups`, unless one that is padded is split.
    fn spread(ir: &Ir, op: PadOp, groups: &[Range<usize>]) -> Option<Self> {
        let value =
            op.uniform_padding(ir).filter(|value| !value.is_defined_inside(ir, op) && !groups.is_empty())?;
        let spread = |amounts: MixedValues| {
            let mut spread = MixedValues::new();
            for (group, amount) in groups.iter().zip(amounts) {
                (group.len() == 1 || ir.is_zero(amount)).then_some(())?;
                spread.extend(
                    group.clone().map(|_| if group.len() == 1 { amount } else { Attr::index(0).into() }),
                );
            }
            Some(spread)
        };
        let [low, high] = op.amounts(ir).map(spread);
        Some(Self { amounts: [low?, high?], value, nofold: op.nofold(ir) })
    }

    fn apply(&self, b: &mut Builder<'_>, source: Value, ty: Type) -> Value {
        let [low, high] = &self.amounts;
        let pad = PadOp::of_amounts(b, ty, source, low, high);
        pad.set_nofold(b, self.nofold);
        b.fill_block(pad.body(b), &Types::from_elem(Type::INDEX, low.len()), |b, _| {
            YieldOp::build(b, self.value)
        });
        pad.result(b)
    }
}

pub fn pad_before_collapse(pad: PadOp, b: &mut Builder<'_>) -> Option<()> {
    let collapse = private_producer(b, pad.source(b), pad)?.cast::<CollapseShapeOp>(b)?;
    let (source, groups, ty) = (collapse.src(b), collapse.reassociation(b), pad.result(b).ty(b));
    let padding = Padding::spread(b, pad, &groups)?;
    let mut shape = Shape::from(shape_of(b, source));
    for (group, &size) in groups.iter().zip(ty.shape()?).filter(|(group, _)| group.len() == 1) {
        shape[group.start] = size;
    }
    (terrace_shaped::collapsed_shape(&shape, &groups)[..] == *ty.shape()?).then_some(())?;
    let padded = padding.apply(b, source, ty.with_shape(&shape));
    let collapsed = Tensors::collapse(b, ty, padded, &groups);
    b.replace_op_with(pad, collapsed);
    Some(())
}

pub fn expand_before_pad(expansion: ExpandShapeOp, b: &mut Builder<'_>) -> Option<()> {
    let pad = private_producer(b, expansion.src(b), expansion)?.cast::<PadOp>(b)?;
    let (source, groups, ty) = (pad.source(b), expansion.reassociation(b), expansion.result(b).ty(b));
    let padding = Padding::spread(b, pad, &groups)?;
    let mut sizes = stated_sizes(b, expansion);
    for (dim, group) in groups.iter().enumerate().filter(|(_, group)| group.len() == 1) {
        sizes[group.start] = Tensors::mixed_size(b, source, dim);
    }
    let expanded = Tensors::expand(b, ty.with_shape(&static_sizes(&sizes)), source, &groups, &sizes);
    let expanded = terrace_shaped::keep_if_valid(b, expanded)?.result(b, 0);
    let padded = padding.apply(b, expanded, ty);
    b.replace_op(expansion, &[padded]);
    Some(())
}
