//! The ops that each kind of shaped value has its own version of.

use std::ops::Range;

use terrace_api::prelude::*;

use crate::{keep_if_valid, replace_if_valid, shape_of};

/// A kind of shaped value, tensors or memrefs, and the ops of its dialect.
///
/// Each of those ops has its source as its first operand.
pub trait Container {
    /// The op that adds or drops static information.
    type Cast: OpKind;
    /// The op that splits dimensions. It has the attribute `reassociation`.
    type Expand: OpKind;
    /// The op that merges dimensions. It has the attribute `reassociation`.
    type Collapse: OpKind;
    /// Where [`Container::Expand`] stores the sizes of its result.
    const OUTPUT_SHAPE: MixedList;

    /// Creates a cast of `source` to `ty`.
    fn cast(b: &mut Builder<'_>, ty: Type, source: Value) -> Op;

    /// Creates the op that measures the dimension `index` of `source`.
    fn dim(b: &mut Builder<'_>, source: Value, index: Value) -> Op;

    /// Creates an expansion of `source` to `ty`, which has these `sizes`.
    fn expand(
        b: &mut Builder<'_>,
        ty: Type,
        source: Value,
        groups: &[Range<usize>],
        sizes: &[ValueOrAttr],
    ) -> Op;

    /// Creates a collapse of `source` to `ty`.
    fn collapse(b: &mut Builder<'_>, ty: Type, source: Value, groups: &[Range<usize>]) -> Op;

    /// Whether a value of type `source` says all that it does once it is cast to `result`.
    fn cast_only_forgets(source: Type, result: Type) -> bool;

    /// What `value` is cast from, if the cast only forgets, so that a consumer does better without it.
    fn foldable_cast_source(ir: &Ir, value: Value) -> Option<Value> {
        let source = cast_source::<Self>(ir, value)?;
        Self::cast_only_forgets(source.ty(ir), value.ty(ir)).then_some(source)
    }

    /// `value` if it has the type `ty`, and otherwise a new cast of it.
    fn cast_if_needed(b: &mut Builder<'_>, ty: Type, value: Value) -> Value {
        if value.ty(b) == ty { value } else { Self::cast(b, ty, value).result(b, 0) }
    }

    /// The size of a dimension of `source` as a value, which is folded where it can be.
    fn size_value(b: &mut Builder<'_>, source: Value, dim: usize) -> Value {
        let index = terrace_arith::ConstantOp::index(b, dim as i64);
        let op = Self::dim(b, source, index);
        b.folded(op)
    }

    /// The size of a dimension of `source`: a constant if it is static, and otherwise a value.
    fn mixed_size(b: &mut Builder<'_>, source: Value, dim: usize) -> ValueOrAttr {
        match source.ty(b).dim_size(dim) {
            None | Some(DYNAMIC) => Self::size_value(b, source, dim).into(),
            Some(size) => Attr::index(size).into(),
        }
    }

    /// [`Container::mixed_size`] of each dimension of a ranked value.
    fn mixed_sizes(b: &mut Builder<'_>, source: Value) -> MixedValues {
        (0..shape_of(b, source).len()).map(|dim| Self::mixed_size(b, source, dim)).collect()
    }

    /// Replaces `old` by a cast of the result of `new`, which was just created.
    ///
    /// If `new` or the cast is invalid, they are erased instead.
    fn replace_with_cast(b: &mut Builder<'_>, old: impl Into<Op>, new: impl Into<Op>) -> Option<()> {
        let (old, new) = (old.into(), keep_if_valid(b, new.into())?);
        let cast = Self::cast(b, old.result(b, 0).ty(b), new.result(b, 0));
        replace_if_valid(b, old, &[new, cast])
    }

    /// [`Container::replace_with_cast`], but without the cast if the result types are equal.
    fn replace_casting_if_needed(b: &mut Builder<'_>, old: impl Into<Op>, new: impl Into<Op>) -> Option<()> {
        let (old, new) = (old.into(), new.into());
        if old.result_types(b) == new.result_types(b) {
            replace_if_valid(b, old, &[new])
        } else {
            Self::replace_with_cast(b, old, new)
        }
    }
}

/// Implements all of [`Container`] but `cast_only_forgets`, with the `CastOp`, `DimOp`, `ExpandShapeOp` and
/// `CollapseShapeOp` that are in scope.
#[macro_export]
macro_rules! container_ops {
    () => {
        type Cast = CastOp;
        type Expand = ExpandShapeOp;
        type Collapse = CollapseShapeOp;
        const OUTPUT_SHAPE: MixedList =
            MixedList::new(ExpandShapeOp::STATIC_OUTPUT_SHAPE, ExpandShapeOp::OUTPUT_SHAPE);

        fn cast(b: &mut Builder<'_>, ty: Type, source: Value) -> Op {
            CastOp::build(b, ty, source).into()
        }

        fn dim(b: &mut Builder<'_>, source: Value, index: Value) -> Op {
            DimOp::build(b, source, index).into()
        }

        fn expand(
            b: &mut Builder<'_>,
            ty: Type,
            source: Value,
            groups: &[std::ops::Range<usize>],
            sizes: &[ValueOrAttr],
        ) -> Op {
            let (numbers, values) = split_mixed(sizes);
            ExpandShapeOp::build(b, ty, source, &values, groups, &numbers).into()
        }

        fn collapse(b: &mut Builder<'_>, ty: Type, source: Value, groups: &[std::ops::Range<usize>]) -> Op {
            CollapseShapeOp::build(b, ty, source, groups).into()
        }
    };
}

/// What `value` is cast from, if a cast defines it.
#[inline]
pub fn cast_source<C: Container + ?Sized>(ir: &Ir, value: Value) -> Option<Value> {
    let cast: Op = value.defined_by::<C::Cast>(ir)?.into();
    Some(cast.operand(ir, 0)).filter(|&source| source != value)
}
