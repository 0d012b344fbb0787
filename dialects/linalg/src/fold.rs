use terrace_api::prelude::*;
use terrace_memref::MemRefs;
use terrace_shaped::cast_source;

use crate::{IndexOp, PackOp, Structured, TransposeOp, UnPackOp, verify};

/// Takes the operands from before memref casts, unless the sizes that they then show contradict one another.
pub fn buffer_casts(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let uncast =
        |operand| cast_source::<MemRefs>(b, operand).filter(|source| source.ty(b).is_ranked_memref());
    op.iter_operands(b).find_map(uncast)?;
    let types: Types = op.iter_operands(b).map(|operand| uncast(operand).unwrap_or(operand).ty(b)).collect();
    let fits = match op.interface::<dyn Structured>(b) {
        Some(view) => verify::loops_fit(&view.operand_maps(b), view.loop_count(b), &types).is_ok(),
        None => types.windows(2).all(|pair| pair[0].has_compatible_shape(pair[1])),
    };
    fits.then(|| terrace_memref::fold_casts(op, b))?
}

/// A loop that runs once is at 0.
pub fn index(op: IndexOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (array, dimension) =
        op.parent_op(b)?.interface::<dyn Structured>(b)?.loop_source(b, op.dim(b) as usize)?;
    (array.ty(b).dim_size(dimension) == Some(1)).then(|| Attr::index(0).into())
}

pub fn transpose(op: TransposeOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (input, result) = (op.input(b), op.type_of(b, TransposeOp::RESULT_TENSORS)?);
    (op.permutation(b).is_sorted() && input.ty(b) == result).then(|| input.into())
}

/// A splat in any layout is that splat.
fn same_splat(b: &Builder<'_>, source: Value, ty: Type) -> Option<Attr> {
    let element = b.constant(source)?.splat_value().filter(|element| element.ty() == ty.element_type())?;
    ty.has_static_shape().then(|| Attr::splat(ty, element))
}

pub fn pack(op: PackOp, b: &mut Builder<'_>) -> Option<Folded> {
    let splat = same_splat(b, op.source(b), op.dest(b).ty(b))?;
    op.padding_value(b).is_none_or(|padding| b.constant(padding) == splat.splat_value()).then(|| splat.into())
}

pub fn unpack(op: UnPackOp, b: &mut Builder<'_>) -> Option<Folded> {
    same_splat(b, op.source(b), op.dest(b).ty(b)).map(Folded::from)
}
