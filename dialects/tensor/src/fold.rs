use terrace_api::prelude::*;
use terrace_shaped::{Shape, dynamic_size, fold_dim, has_same_entries, is_whole_slice, reroute, shape_of};

use crate::verify::may_have_same_count;
use crate::*;

/// The constant that `value` is, if dense elements can hold it.
fn element_constant(b: &Builder<'_>, value: Value) -> Option<Attr> {
    let (constant, ty) = (b.constant(value)?, value.ty(b));
    let is_number =
        |attr: Attr, ty: Type| (attr.is_integer() || attr.as_float().is_some()) && attr.ty() == Some(ty);
    let fits = match (constant.as_array(), ty.as_complex()) {
        (Some(&[real, imaginary]), Some(part)) => is_number(real, part) && is_number(imaginary, part),
        _ => is_number(constant, ty),
    };
    fits.then_some(constant)
}

pub fn from_elements(op: FromElementsOp, b: &mut Builder<'_>) -> Option<Folded> {
    let ty = op.result(b).ty(b);
    ty.element_or_self().storage_bytes()?;
    let elements: SmallVec<[Attr; 8]> =
        op.iter_operands(b).map(|element| element_constant(b, element)).collect::<Option<_>>()?;
    Some(Attr::dense_from_attrs(ty, &elements).into())
}

pub fn splat(op: SplatOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (ty, element) = (op.aggregate(b).ty(b), element_constant(b, op.input(b))?);
    (ty.has_static_shape() && ty.element_or_self().is_scalar()).then(|| Attr::splat(ty, element).into())
}

/// Folds an op that only picks or rearranges elements of its first operand, if that is a constant splat.
pub fn same_splat(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let splat = b.constant(op.operand(b, 0))?.as_elements().filter(|elements| elements.is_splat())?;
    splat.reshape(op.result(b, 0).ty(b)).map(Folded::from)
}

pub fn dim(op: DimOp, b: &mut Builder<'_>) -> Option<Folded> {
    fold_dim(*op, b, |b, dim| {
        size_operand(b, op.source(b), dim).map(Folded::from).or_else(|| fold_casts(*op, b))
    })
}

/// The operand that gave `tensor` its dynamic size in the dimension `dim`.
fn size_operand(ir: &Ir, tensor: Value, dim: usize) -> Option<Value> {
    let (producer, shape) = (tensor.defining_op(ir)?, shape_of(ir, tensor));
    let sizes = match producer.cast::<ExtractSliceOp>(ir) {
        Some(slice) => (slice.static_sizes(ir).len() == shape.len()).then_some(ExtractSliceOp::SIZES)?,
        None => producer.is::<GenerateOp>(ir).then_some(GenerateOp::DYNAMIC_EXTENTS)?,
    };
    dynamic_size(shape, dim, producer.iter_values_of(ir, sizes))
}

pub fn extract(op: ExtractOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (tensor, constant) = (op.tensor(b), b.constant(op.tensor(b)));
    if let Some(element) = constant.and_then(Attr::splat_value) {
        return Some(element.into());
    }
    let subscripts = |op: Op, indices| {
        op.iter_values_of(b, indices).map(|index| b.constant_i64(index)).collect::<Option<Shape>>()
    };
    let wanted = subscripts(*op, ExtractOp::INDICES)?;
    if let Some(listed) = tensor.defined_by::<FromElementsOp>(b) {
        let position = row_major_position(shape_of(b, tensor), &wanted)?;
        return Some(listed.operand(b, position).into());
    }
    if let Some(insertion) = tensor.defined_by::<InsertOp>(b) {
        return (subscripts(*insertion, InsertOp::INDICES)? == wanted).then(|| insertion.scalar(b).into());
    }
    constant?.element_at(&wanted).map(Folded::from)
}

/// Only a splat that stays one is folded, so that no large constant is ever written out.
pub fn insert(op: InsertOp, b: &mut Builder<'_>) -> Option<Folded> {
    let dest = b.constant(op.dest(b))?;
    (dest.splat_value()? == b.constant(op.scalar(b))?).then(|| dest.into())
}

pub fn extract_slice(op: ExtractSliceOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, ty) = (op.source(b), op.result(b).ty(b));
    if let Some(splat) = same_splat(*op, b) {
        return Some(splat);
    }
    if source.ty(b) == ty && is_whole_slice(b, &op, shape_of(b, source)) {
        return Some(source.into());
    }
    let insertion = source.defined_by::<InsertSliceOp>(b)?;
    (insertion.source(b).ty(b) == ty && has_same_entries(b, &insertion, &op))
        .then(|| insertion.source(b).into())
}

pub fn insert_slice(op: InsertSliceOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, dest) = (op.source(b), op.dest(b));
    if source.ty(b) == dest.ty(b) && is_whole_slice(b, &op, shape_of(b, dest)) {
        return Some(source.into());
    }
    let is_overwritten = |earlier: &InsertSliceOp| {
        earlier.source(b).ty(b) == source.ty(b) && has_same_entries(b, earlier, &op)
    };
    if let Some(earlier) = dest.defined_by(b).filter(is_overwritten) {
        return reroute(b, *op, InsertSliceOp::DEST.index(), earlier.dest(b));
    }
    let is_put_back = |taken: ExtractSliceOp| taken.source(b) == dest && has_same_entries(b, &taken, &op);
    (source.defined_by(b).is_some_and(is_put_back) || op.static_sizes(b).contains(&0)).then(|| dest.into())
}

pub fn pad(op: PadOp, b: &mut Builder<'_>) -> Option<Folded> {
    let source = op.source(b);
    let keeps_size = source.ty(b) == op.result(b).ty(b) && source.ty(b).has_static_shape();
    // Padding one end and cutting the other keeps the size, but shifts the elements.
    (keeps_size && !op.nofold(b) && !op.is_known_to_cut(b)).then(|| source.into())
}

/// Folds a cast, or a concatenation of one input, that gives the type that it takes.
pub fn identity(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    fold_identity_cast(op, b)
}

pub fn reshape(op: ReshapeOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, ty) = (op.source(b), op.result(b).ty(b));
    if let Some(splat) = same_splat(*op, b) {
        return Some(splat);
    }
    if let Some(earlier) =
        source.defined_by::<ReshapeOp>(b).filter(|earlier| may_have_same_count(earlier.source(b).ty(b), ty))
    {
        return reroute(b, *op, 0, earlier.source(b));
    }
    let shape = ty.shape().filter(|_| source.ty(b) == ty)?;
    let is_own_size = |(dim, size): (usize, Value)| match size.defined_by::<DimOp>(b) {
        Some(measure) => measure.source(b) == source && b.constant_i64(measure.index(b)) == Some(dim as i64),
        None => b.constant_i64(size).is_some_and(|size| shape.get(dim) == Some(&size)),
    };
    let lists_own_sizes = |sizes: FromElementsOp| sizes.iter_operands(b).enumerate().all(is_own_size);
    (shape.len() <= 1 || op.shape(b).defined_by(b).is_some_and(lists_own_sizes)).then(|| source.into())
}
