//! Expansions and collapses of what only tensors can be made of.

use terrace_api::prelude::*;
pub use terrace_shaped::reshapes::*;
use terrace_shaped::{Shape, collapsed_shape, replace_if_valid, shape_of, static_sizes};

use crate::*;

/// Makes a splat or a list of elements in the new shape straight away.
pub fn reshape_of_elements(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let (source, ty) = (op.operand(b, 0), op.result(b, 0).ty(b));
    let producer = source.defining_op(b).filter(|op| op.is::<SplatOp>(b) || op.is::<FromElementsOp>(b))?;
    (source.ty(b).has_static_shape() && ty.has_static_shape()).then_some(())?;
    let mut spec = OpSpec::new(producer.def(b));
    spec.operands = producer.operands(b);
    spec.result_types.push(ty);
    let reshaped = b.create(&spec);
    replace_if_valid(b, op, &[reshaped])
}

/// Collapses the source of a cast that only forgets.
pub fn collapse_of_cast(op: Op, b: &mut Builder<'_>) -> Option<()> {
    collapse_cast_source::<Tensors>(op, b, collapsed_type)
}

/// Makes constant sizes static, in the groups whose product a cast has forgotten.
pub fn expansion_of_cast(op: ExpandShapeOp, b: &mut Builder<'_>) -> Option<()> {
    let (source, ty) = (op.src(b), op.result(b).ty(b));
    let before_cast = shape_of(b, Tensors::foldable_cast_source(b, source)?);
    let (groups, old_shape) = (op.reassociation(b), ty.shape()?);
    let mut sizes = Tensors::OUTPUT_SHAPE.get(b, op);
    let mut shape = Shape::from(old_shape);
    for (group, _) in groups.iter().zip(before_cast).filter(|&(_, &size)| size != DYNAMIC) {
        fold_mixed(b, &mut sizes[group.clone()], |size| size >= 0);
        for (size, given) in shape[group.clone()].iter_mut().zip(static_sizes(&sizes[group.clone()])) {
            if *size == DYNAMIC && given >= 0 {
                *size = given;
            }
        }
    }
    (shape[..] != *old_shape).then_some(())?;
    let input = Tensors::cast(b, source.ty(b).with_shape(&collapsed_shape(&shape, &groups)), source);
    let expansion = Tensors::expand(b, ty.with_shape(&shape), input.result(b, 0), &groups, &sizes);
    let output = Tensors::cast(b, ty, expansion.result(b, 0));
    replace_if_valid(b, op, &[input, expansion, output])
}
