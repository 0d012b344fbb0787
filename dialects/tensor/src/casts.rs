//! Which casts are allowed, and which of them their neighbours can do without.

use terrace_api::prelude::*;
use terrace_shaped::{Container, container_ops, improve_operands, is_at_least_as_static};

use crate::{BitcastOp, CastOp, CollapseShapeOp, DimOp, ExpandShapeOp};

/// Tensors as a [`Container`], which measures them and looks through their casts.
pub struct Tensors;

impl Container for Tensors {
    container_ops!();

    fn cast_only_forgets(source: Type, result: Type) -> bool {
        source.shape().zip(result.shape()).is_some_and(|(from, to)| is_at_least_as_static(from, to))
            && source.element_type() == result.element_type()
            && source.encoding() == result.encoding()
    }
}

impl CastOp {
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
