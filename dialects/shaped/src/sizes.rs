//! Static and dynamic sizes, and the rules of the ops that measure them.

use terrace_api::prelude::*;

/// The sizes of a shaped type, each of which may be [`DYNAMIC`].
pub type Shape = SmallVec<[i64; 6]>;

/// The shape of a ranked value. It is empty for any other.
#[inline]
pub fn shape_of(ir: &Ir, value: Value) -> &'static [i64] {
    value.ty(ir).shape().unwrap_or_default()
}

/// Whether `ty` has a layout other than the identity, which `strided<[1]>` is too.
#[inline]
pub fn has_custom_layout(ty: Type) -> bool {
    ty.layout().is_some_and(|layout| !matches!(layout.kind(), AttrKind::Strided { offset: 0, strides: [1] }))
}

/// The constants of a mixed list, with [`DYNAMIC`] for each value.
pub fn static_sizes(sizes: &[ValueOrAttr]) -> Shape {
    sizes.iter().copied().map(static_or_dynamic).collect()
}

/// Whether no size is negative.
pub fn is_valid_shape(shape: &[i64]) -> bool {
    shape.iter().all(|&size| size >= 0 || size == DYNAMIC)
}

/// Whether two shapes have one rank, and `precise` is static wherever `vague` is.
pub fn is_at_least_as_static(precise: &[i64], vague: &[i64]) -> bool {
    precise.len() == vague.len() && precise.iter().zip(vague).all(|(&a, &b)| a != DYNAMIC || b == DYNAMIC)
}

/// All that two shapes say of one value, unless they contradict each other.
pub fn join_shapes(left: &[i64], right: &[i64]) -> Option<Shape> {
    // DYNAMIC is less than any size.
    are_compatible_shapes(left, right).then(|| left.iter().zip(right).map(|(&a, &b)| a.max(b)).collect())
}

/// The one of `dynamic_sizes` that belongs to the dimension `dim` of `shape`, if that is dynamic.
pub fn dynamic_size(
    shape: &[i64],
    dim: usize,
    mut dynamic_sizes: impl Iterator<Item = Value>,
) -> Option<Value> {
    let (&size, before) = shape.get(..=dim)?.split_last()?;
    dynamic_sizes.nth(before.iter().filter(|&&size| size == DYNAMIC).count()).filter(|_| size == DYNAMIC)
}

/// `op` with those of its dynamic `sizes` that are constants moved into its result type, if any is.
pub fn with_constant_sizes(ir: &Ir, op: Op, sizes: Field) -> Option<OpSpec> {
    op.iter_values_of(ir, sizes).find_map(|size| size.constant(ir))?;
    let ty = op.result(ir, 0).ty(ir);
    let mut mixed = join_mixed(ty.shape()?, &op.values_of(ir, sizes));
    fold_mixed(ir, &mut mixed, |size| size >= 0).then_some(())?;
    let (shape, remaining) = split_mixed(&mixed);

    let groups = (0..op.def(ir).signature.operands.len() as u16).map(Field::Operands);
    let groups: SmallVec<[Values; 3]> = groups
        .map(|field| if field == sizes { remaining.clone() } else { op.values_of(ir, field) })
        .collect();
    let mut spec = OpSpec::of(ir, op);
    spec.operands = groups.iter().flatten().copied().collect();
    spec.set_operand_sizes(groups.iter().map(|group| group.len()));
    spec.result_types[0] = ty.with_shape(&shape);
    spec.discardable = Attr::EMPTY_DICTIONARY;
    Some(spec)
}

/// Checks that `op` has one of its `sizes` for each dynamic dimension of its result.
#[inline]
pub fn verify_dynamic_sizes(ir: &Ir, op: Op, sizes: Field) -> Result {
    let ty = op.result(ir, 0).ty(ir);
    let (wanted, found) = (ty.dynamic_dim_count(), op.range_of(ir, sizes).len());
    ensure!(found == wanted, "{ty} needs {wanted} dynamic sizes, not {found}");
    Ok(())
}

/// Checks that `op` has one of its `indices` for each dimension of `container`.
#[inline]
pub fn verify_subscripts(ir: &Ir, op: Op, container: Value, indices: Field) -> Result {
    let (wanted, found) = (shape_of(ir, container).len(), op.range_of(ir, indices).len());
    ensure!(found == wanted, "{} needs {wanted} subscripts, not {found}", container.ty(ir));
    Ok(())
}

/// Checks that two shaped types have one element type.
#[inline]
pub fn verify_same_element(first: Type, second: Type) -> Result {
    ensure!(
        first.element_type() == second.element_type(),
        "{first} and {second} must have the same element type"
    );
    Ok(())
}

/// Folds an op that gives the rank of its operand.
pub fn fold_rank(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    Some(Attr::index(op.operand(b, 0).ty(b).rank()? as i64).into())
}

/// Which dimension of `source` the value `index` names, if it is a constant and `source` has that one.
#[inline]
pub fn known_dimension(known: &impl Constants, source: Type, index: Value) -> Option<usize> {
    usize::try_from(known.constant_i64(index)?).ok().filter(|&dim| Some(dim) < source.rank())
}

/// Folds an op that measures a dimension of its first operand, which its second operand names.
///
/// `fold_dynamic` gets the dimension if that is known and its size is not.
#[inline]
pub fn fold_dim(
    op: Op,
    b: &mut Builder<'_>,
    fold_dynamic: impl FnOnce(&mut Builder<'_>, usize) -> Option<Folded>,
) -> Option<Folded> {
    let source = op.operand(b, 0).ty(b);
    let dim = known_dimension(b, source, op.operand(b, 1))?;
    match source.dim_size(dim)? {
        DYNAMIC => fold_dynamic(b, dim),
        size => Some(Attr::index(size).into()),
    }
}

/// `value`, an integer or an index, as an index.
pub fn to_index(b: &mut Builder<'_>, value: Value) -> Value {
    if value.ty(b).is_index() {
        value
    } else {
        terrace_arith::IndexCastOp::build(b, Type::INDEX, value).result(b)
    }
}
