//! Which casts are allowed, and which of them their consumers can do without.

use terrace_api::prelude::*;
use terrace_shaped::{Container, cast_source, container_ops, improve_operands, is_at_least_as_static};

use crate::{CastOp, CollapseShapeOp, DimOp, ExpandShapeOp, MemorySpaceCastOp};

/// Memrefs as a [`Container`], which measures them and looks through their casts.
pub struct MemRefs;

impl Container for MemRefs {
    container_ops!();

    fn cast_only_forgets(source: Type, result: Type) -> bool {
        compare_descriptors(source, result, is_at_least_as_static)
    }
}

/// Whether both are strided memrefs whose sizes, strides and offsets `agree`.
fn compare_descriptors(left: Type, right: Type, agree: fn(&[i64], &[i64]) -> bool) -> bool {
    let layouts = left.strides_and_offset().zip(right.strides_and_offset());
    layouts.is_some_and(|(a, b)| agree(&a.0, &b.0) && agree(&[a.1], &[b.1]))
        && left.shape().zip(right.shape()).is_some_and(|(a, b)| agree(a, b))
}

/// Whether `memref.cast` can turn one type into the other.
pub fn can_cast(from: Type, to: Type) -> bool {
    let has_compatible_layout = match (from.is_unranked(), to.is_unranked()) {
        (true, true) => false,
        (false, false) if from.layout() != to.layout() => {
            compare_descriptors(from, to, are_compatible_shapes)
        }
        _ => from.has_compatible_shape(to),
    };
    has_compatible_layout
        && from.element_type() == to.element_type()
        && from.memory_space() == to.memory_space()
}

impl Cast for CastOp {
    fn can_cast(&self, from: &[Type], to: &[Type]) -> bool {
        can_cast(from[0], to[0])
    }
}

impl Cast for MemorySpaceCastOp {
    fn can_cast(&self, from: &[Type], to: &[Type]) -> bool {
        from[0].with_memory_space(to[0].memory_space()) == to[0]
    }
}

/// What `value` is cast from, if that has a rank.
#[inline]
pub fn ranked_cast_source(ir: &Ir, value: Value) -> Option<Value> {
    cast_source::<MemRefs>(ir, value).filter(|source| source.ty(ir).is_ranked_memref())
}

/// Folds an op that takes memrefs of any layout and sizes, by giving it the ranked sources of casts.
#[inline]
pub fn fold_casts(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    improve_operands(b, op, ranked_cast_source)
}

/// [`fold_casts`], but for the operand `kept`, whose type matters.
#[inline]
pub fn fold_casts_except(op: Op, b: &mut Builder<'_>, kept: Value) -> Option<Folded> {
    improve_operands(b, op, |ir, value| ranked_cast_source(ir, value).filter(|_| value != kept))
}
