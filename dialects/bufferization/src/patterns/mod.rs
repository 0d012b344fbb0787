//! Folds and canonicalizations.

pub mod clones;
pub mod deallocations;
pub mod tensors;

use terrace_api::prelude::*;

/// How many users of a buffer a pattern looks at, which keeps it from being quadratic.
const USERS_EXAMINED: usize = 256;

/// The patterns that start from an op of another dialect.
pub const OF_DIALECT: &[Pattern] = &[
    Pattern { name: "measure_across_border", apply: tensors::measure_across_border },
    Pattern { name: "load_from_tensor", apply: tensors::load_from_tensor },
];

/// Whether one of [`OF_DIALECT`] may apply to such an op.
pub fn is_root(def: &OpDef) -> bool {
    [terrace_tensor::DimOp::def(), terrace_memref::DimOp::def(), terrace_memref::LoadOp::def()].contains(&def)
}
