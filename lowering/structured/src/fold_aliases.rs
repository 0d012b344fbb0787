//! `--fold-memref-alias-ops`.

use terrace_affine::{self as affine, Basis, make_composed_folded_expr};
use terrace_api::prelude::*;
use terrace_arith::materialize_index;
use terrace_memref::{
    self as memref, CollapseShapeOp, Container, ExpandShapeOp, ExtractStridedMetadataOp, MemRefs, SubViewOp,
};
use terrace_rewrite::{Greedy, Pass, PassContext};
use terrace_shaped::{Slice, shape_of};
use terrace_vector::{
    self as vector, MaskOp, MaskedLoadOp, MaskedStoreOp, Transfer, TransferReadOp, TransferWriteOp,
};

use crate::arithmetic::Arithmetic;
use crate::folds;

/// Makes loads and stores go past subviews and reshapes, to the memrefs that those view.
#[derive(Clone, Debug, Default)]
pub struct FoldMemRefAliases;

impl Pass for FoldMemRefAliases {
    const NAME: &str = "fold-memref-alias-ops";
    const DOC: &str = "Makes loads and stores go past subviews and reshapes to the underlying memref";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let patterns = folds()
            .with(|op: memref::LoadOp, b| {
                bypass(*op, b, [memref::LoadOp::MEMREF, memref::LoadOp::INDICES], true)
            })
            .with(|op: memref::StoreOp, b| {
                bypass(*op, b, [memref::StoreOp::MEMREF, memref::StoreOp::INDICES], true)
            })
            .with(|op: vector::LoadOp, b| {
                bypass_run(*op, b, [vector::LoadOp::BASE, vector::LoadOp::INDICES], op.result(b))
            })
            .with(|op: vector::StoreOp, b| {
                bypass_run(*op, b, [vector::StoreOp::BASE, vector::StoreOp::INDICES], op.value_to_store(b))
            })
            .with(|op: MaskedLoadOp, b| {
                bypass_run(*op, b, [MaskedLoadOp::BASE, MaskedLoadOp::INDICES], op.result(b))
            })
            .with(|op: MaskedStoreOp, b| {
                bypass_run(*op, b, [MaskedStoreOp::BASE, MaskedStoreOp::INDICES], op.value_to_store(b))
            })
            .with(bypass_transfer::<TransferReadOp>)
            .with(bypass_transfer::<TransferWriteOp>)
            .with(merge_subviews);
        Greedy::default().apply(ir, op, &patterns);
        Ok(())
    }
}

/// Moves an access from a view to the source of that view.
fn bypass(op: Op, b: &mut Builder<'_>, [buffer, indices]: [Field; 2], is_in_bounds: bool) -> Option<()> {
    let (view, subscripts) = (view_behind(b, op, buffer)?, op.values_of(b, indices));
    let subscripts = source_subscripts(b, view, &subscripts, is_in_bounds)?;
    b.set_values_of(op, buffer, &[view.operand(b, 0)]);
    b.set_values_of(op, indices, &subscripts);
    Some(())
}

/// [`bypass`] for an op that moves `vector` along the last dimensions of its memref.
fn bypass_run(op: Op, b: &mut Builder<'_>, fields: [Field; 2], vector: Value) -> Option<()> {
    let (view, ty) = (view_behind(b, op, fields[0])?, vector.ty(b));
    let rank = if ty.element_count() == Some(1) && !ty.is_scalable() { 0 } else { ty.rank()? };
    let rank = rank.min(op.type_of(b, fields[0])?.rank()?);
    (keeps_last_dimensions(b, view, rank)? && view.operand(b, 0).ty(b).has_unit_last_stride())
        .then_some(())?;
    bypass(op, b, fields, false)
}

/// Whether a step along each of the last `count` dimensions of a view is one along that of its source.
fn keeps_last_dimensions(ir: &Ir, view: Op, count: usize) -> Option<bool> {
    if let Some(subview) = view.cast::<SubViewOp>(ir) {
        let (steps, kept) = (subview.mixed_strides(ir), subview.kept_dims(ir)?);
        let last = steps.len().checked_sub(count)?..steps.len();
        return Some(last.into_iter().all(|dim| ir.is_one(steps[dim]) && kept.positions().contains(&dim)));
    }
    let groups = match view.cast::<ExpandShapeOp>(ir) {
        Some(expansion) => expansion.reassociation(ir),
        None => view.cast::<CollapseShapeOp>(ir)?.reassociation(ir),
    };
    Some(groups[groups.len().checked_sub(count)?..].iter().skip(1).all(|group| group.len() == 1))
}

/// Only a transfer that stays within the view can do without its bounds.
fn bypass_transfer<T: Transfer>(op: T, b: &mut Builder<'_>) -> Option<()> {
    let view = view_behind(b, op.into(), T::BASE_FIELD).filter(|_| !op.may_be_out_of_bounds(b))?;
    let (old, rank) = (op.transfer_map(b), view.iter_operands(b).next()?.ty(b).rank()? as u32);
    let map = if let Some(subview) = view.cast::<SubViewOp>(b) {
        let kept = subview.kept_dims(b).filter(|_| subview.has_unit_strides(b))?;
        old.compose(AffineMap::projection(rank, kept.positions().iter().map(|&dim| dim as u32)))
    } else {
        let count = old.results().len();
        let is_plain_read = op.into().is::<TransferReadOp>(b) && old.is_minor_identity();
        (is_plain_read && view.is::<ExpandShapeOp>(b) && keeps_last_dimensions(b, view, count)?)
            .then_some(())?;
        AffineMap::minor_identity(rank, count as u32)
    };
    // A `vector.mask` has room for nothing but the transfer.
    if let Some(mask) = op.into().parent_op(b).filter(|parent| parent.is::<MaskOp>(b)) {
        b.point = InsertPoint::Before(mask);
    }
    bypass(op.into(), b, [T::BASE_FIELD, T::INDICES_FIELD], false)?;
    b.set_attr_of(op, T::MAP_FIELD, Attr::affine_map(map));
    Some(())
}

/// The op that makes the memref of an access, unless it is part of a cycle.
fn view_behind(ir: &Ir, op: Op, buffer: Field) -> Option<Op> {
    op.value_of(ir, buffer)?
        .defining_op(ir)
        .filter(|_| op.parent_region(ir).is_some_and(|region| region.has_dominance(ir)))
}

/// Where an element of a subview, an expansion or a collapse is in its source.
fn source_subscripts(
    b: &mut Builder<'_>,
    view: Op,
    subscripts: &[Value],
    is_in_bounds: bool,
) -> Option<Values> {
    if let Some(subview) = view.cast::<SubViewOp>(b) {
        let subscripts: MixedValues = subscripts.iter().copied().map(ValueOrAttr::from).collect();
        through_subview(b, subview, &subscripts)
    } else if let Some(expansion) = view.cast::<ExpandShapeOp>(b) {
        Some(through_expansion(b, expansion, subscripts, is_in_bounds))
    } else {
        Some(through_collapse(b, view.cast(b)?, subscripts))
    }
}

fn through_subview(b: &mut Builder<'_>, op: SubViewOp, subscripts: &[ValueOrAttr]) -> Option<Values> {
    let slice = Slice::of(b, &op);
    let mut positions = MixedValues::from_elem(Attr::index(0).into(), slice.offsets.len());
    for (&dim, &subscript) in op.kept_dims(b)?.positions().iter().zip(subscripts) {
        positions[dim] = subscript;
    }
    let [start, position, step] = [0, 1, 2].map(AffineExpr::symbol);
    let locate = |dim: usize| {
        let operands = [slice.offsets[dim], positions[dim], slice.strides[dim]];
        let subscript = make_composed_folded_expr(b, start + position * step, &operands);
        materialize_index(b, subscript)
    };
    Some((0..positions.len()).map(locate).collect())
}

fn through_expansion(
    b: &mut Builder<'_>,
    op: ExpandShapeOp,
    subscripts: &[Value],
    is_in_bounds: bool,
) -> Values {
    let basis: Basis = MemRefs::OUTPUT_SHAPE.get(b, op).into_iter().map(Some).collect();
    let groups = op.reassociation(b).into_iter();
    groups
        .map(|group| match &subscripts[group.clone()] {
            &[only] => only,
            digits => {
                affine::LinearizeIndexOp::with_basis(b, digits, &basis[group], is_in_bounds).linear_index(b)
            }
        })
        .collect()
}

fn through_collapse(b: &mut Builder<'_>, op: CollapseShapeOp, subscripts: &[Value]) -> Values {
    let source = op.src(b);
    let shape = shape_of(b, source);
    if subscripts.is_empty() {
        return shape.iter().map(|_| b.index(0)).collect();
    }
    let measured = ExtractStridedMetadataOp::build(b, source).sizes(b);
    let size = |(&known, value): (&i64, Value)| {
        Some(if known == DYNAMIC { value.into() } else { Attr::index(known).into() })
    };
    let basis: Basis = shape.iter().zip(measured).map(size).collect();
    let mut digits = Values::new();
    for (group, &subscript) in op.reassociation(b).into_iter().zip(subscripts) {
        match &basis[group] {
            [_] => digits.push(subscript),
            // No element is ever accessed, and a size of 0 is no basis.
            sizes if sizes.iter().flatten().any(|&size| b.is_zero(size)) => {
                digits.extend(sizes.iter().map(|_| subscript))
            }
            sizes => digits.extend(affine::DelinearizeIndexOp::with_basis(b, subscript, sizes).results(b)),
        }
    }
    digits
}

fn merge_subviews(op: SubViewOp, b: &mut Builder<'_>) -> Option<()> {
    let outer = view_behind(b, *op, SubViewOp::SOURCE)?.cast::<SubViewOp>(b)?;
    (op.has_unit_strides(b) && outer.has_unit_strides(b)).then_some(())?;
    let (inner, mut merged) = (Slice::of(b, &op), Slice::of(b, &outer));
    for (&dim, size) in outer.kept_dims(b)?.positions().iter().zip(inner.sizes) {
        merged.sizes[dim] = size;
    }
    merged.offsets = through_subview(b, outer, &inner.offsets)?.into_iter().map(ValueOrAttr::from).collect();
    fold_mixed(b, &mut merged.offsets, |offset| offset >= 0);
    let view = b.create(&merged.spec(SubViewOp::def(), &[outer.source(b)], Some(op.result(b).ty(b))));
    terrace_shaped::replace_if_valid(b, op, &[view])
}
