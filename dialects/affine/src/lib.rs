//! The affine dialect: loops, conditions and subscripts that are affine functions of dimensions and symbols.
//!
//! - [`is_valid_dim`] and [`is_valid_symbol`] say which values those functions may take.
//! - An [`AppliedMap`] is a map with its operands, and can be composed and put in canonical form.
//! - [`make_composed_folded_apply`] and its kin build index arithmetic for other dialects.
//! - [`AffineAccess`] tells loop passes what an op reads or writes.

mod access;
mod applied;
mod basis;
mod build;
mod control;
mod fold;
mod inline;
mod numbering;
mod ops;
mod patterns;
mod syntax;
mod validity;
mod verify;

pub use access::{Access, AffineAccess, DmaBuffer, dma_buffers};
pub use applied::{AppliedMap, induction_bounds, is_acyclic_producer};
pub use basis::Basis;
pub use build::*;
pub use control::*;
pub use ops::*;
use terrace_api::prelude::*;
pub use validity::{affine_scope, is_top_level, is_valid_dim, is_valid_symbol, may_be_needed_as_symbol};

/// The affine dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    dependencies: &[&terrace_arith::DIALECT, &terrace_ub::DIALECT],
    materialize_constant: Some(terrace_arith::materialize_constant),
    interfaces: Interfaces::new(&[
        &(&inline::InlineRules as &dyn Inliner),
        TAKES_AFFINE_OPERANDS,
        &&BytecodeEncodings { attributes: &[], properties: &[("disjoint", Encoding::Flag)] },
    ]),
    ..Dialect::new("affine", "Loops, conditions and subscripts that are affine functions.")
};
