//! Which casts are allowed, and which of them their neighbours can do without.

use std::ops::Range;

use terrace_api::prelude::*;
use terrace_shaped::{Container, improve_operands, is_at_least_as_static};

use crate::{BitcastOp, CastOp, CollapseShapeOp, DimOp, ExpandShapeOp};

/// Tensors as a [`Container`], which measures them and looks through their casts.
pub struct Tensors;

impl Container for Tensors {
    type Cast = CastOp;
    type Expand = ExpandShapeOp;
    type Collapse = CollapseShapeOp;
    const OUTPUT_SHAPE: MixedList =
        MixedList::new(ExpandShapeOp::STATIC_OUTPUT_SHAPE, ExpandShapeOp::OUTPUT_SHAPE);

    fn cast(b: &mut Builder<'_>, ty: Type, source: Value) -> Op {
        *CastOp::build(b, ty, source)
    }

    fn dim(b: &mut Builder<'_>, source: Value, index: Value) -> Op {
        *DimOp::build(b, source, index)
    }

    fn expand(
        b: &mut Builder<'_>,
        ty: Type,
        source: Value,
        groups: &[Range<usize>],
        sizes: &[ValueOrAttr],
    ) -> Op {
        let (numbers, values) = split_mixed(sizes);
        *ExpandShapeOp::build(b, ty, source, &values, groups, &numbers)
    }

    fn collapse(b: &mut Builder<'_>, ty: Type, source: Value, groups: &[Range<usize>]) -> Op {
        *CollapseShapeOp::build(b, ty, source, groups)
    }

    fn cast_only_forgets(source: Type, result: Type) -> bool {
        source.shape().zip(result.shape()).is_some_and(|(from, to)| is_at_least_as_static(from, to))
            && source.element_type() == result.element_type()
            && source.encoding() == result.encoding()
    }
}

impl CastOp {
    /// Whether the cast only forgets sizes, so that a consumer does better with its source.
    pub fn can_fold_into_consumer(self, ir: &Ir) -> bool {
        Tensors::cast_only_forgets(self.source(ir).ty(ir), self.dest(ir).ty(ir))
    }

    /// Whether the cast only learns sizes, so that its producer does better to give the new type.
    pub fn can_fold_into_producer(self, ir: &Ir) -> bool {
        Tensors::cast_only_forgets(self.dest(ir).ty(ir), self.source(ir).ty(ir))
    }
}

impl Cast for CastOp {
    fn can_cast(&self, from: &[Type], to: &[Type]) -> bool {
        from[0].element_type() == to[0].element_type() && from[0].has_compatible_shape(to[0])
    }
}

impl Cast for BitcastOp {
    fn can_cast(&self, from: &[Type], to: &[Type]) -> bool {
        from[0].element_or_self().bit_width() == to[0].element_or_self().bit_width()
            && from[0].has_compatible_shape(to[0])
    }
}

/// Folds an op that takes tensors of any sizes, by giving it the sources of casts that only forget.
pub fn fold_casts(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    improve_operands(b, op, Tensors::foldable_cast_source)
}
