//! Canonicalizations.

mod fill;
mod rearrange;
mod relayout;
mod structured;

pub use fill::*;
pub use rearrange::*;
pub use relayout::*;
pub use structured::*;
use terrace_affine::is_acyclic_producer;
use terrace_api::prelude::*;
use terrace_tensor::{Container, Tensors};

use crate::Structured;

/// Lists the patterns that take any op and, after a `;`, those that take one kind.
macro_rules! patterns {
    ($($any:ident),*; $($typed:ident),*) => {&[
        $(Pattern { name: stringify!($any), apply: $any },)*
        $(Pattern { name: stringify!($typed), apply: |op, b| $typed(op.cast(b)?, b) },)*
    ]};
}

/// The patterns that start from a tensor op or from any structured op, or that must come before those of tensor.
pub const OF_DIALECT: &[Pattern] = patterns![
    erase_empty_loops, share_loop_sizes;
    cast_of_structured, pack_of_casts, unpack_of_casts,
    concat_of_fills, element_of_fill, pad_of_fill, collapse_of_fill, expand_of_fill, padding_into_fill
];

pub fn is_root(def: &OpDef) -> bool {
    matches!(def.dialect, "linalg" | "tensor")
        || def.interfaces.get::<InterfaceSlot<dyn Structured>>().is_some()
}

/// The op of kind `T` that defines `value`, unless it is part of a cycle, which a graph region allows.
fn producer<T: OpKind>(ir: &Ir, value: Value) -> Option<T> {
    value.defined_by::<T>(ir).filter(|&op| is_acyclic_producer(ir, op.into()))
}

/// Replaces `old` by `new`, with a cast for each result whose type differs.
fn replace_through_casts(b: &mut Builder<'_>, old: Op, new: Op) {
    let pairs = new.results(b).into_iter().zip(old.result_types(b));
    let results: Values = pairs.map(|(result, ty)| Tensors::cast_if_needed(b, ty, result)).collect();
    b.replace_op(old, &results);
}
