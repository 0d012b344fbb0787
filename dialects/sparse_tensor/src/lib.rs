//! The sparse_tensor dialect: the storage of sparse tensors, and the ops that fill and traverse it.
//!
//! The ops take tensors with any [`SparseEncoding`], and learn their storage from [`SparseFormat::of`].

mod attributes;
mod bit_set;
mod encoding;
mod fold;
mod interfaces;
mod ops;
mod syntax;
mod types;
mod verify;

pub use attributes::*;
pub use encoding::*;
pub use ops::*;
use terrace_api::prelude::*;
pub use terrace_tensor::{DimSlice, Level, LevelFormat, SparseEncoding, SparseFormat, StorageArray};
pub use types::*;

/// The sparse_tensor dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    types: &[TYPES],
    attributes: &[ATTRIBUTES, ENUM_ATTRIBUTES],
    dependencies: &[&terrace_arith::DIALECT, &terrace_complex::DIALECT, &terrace_tensor::DIALECT],
    materialize_constant: Some(terrace_complex::materialize_constant),
    ..Dialect::new("sparse_tensor", "The storage of sparse tensors, and the ops that fill and traverse it.")
};
