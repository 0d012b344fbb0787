//! The bufferization dialect: the border between tensors and the buffers that hold them.

mod buffers;
mod interfaces;
mod ops;
mod patterns;
mod verify;

pub use buffers::{allocate, cast_always_succeeds, cast_or_copy, copy_as, dynamic_sizes};
pub use ops::*;
use terrace_api::prelude::*;

/// The attribute of a function's argument that says whether its buffer may be overwritten.
pub const WRITABLE: &str = "bufferization.writable";
/// The attribute of a function's argument that says what the function does to its buffer.
pub const ACCESS: &str = "bufferization.access";
/// The attribute of a function's argument that gives the layout of its buffer.
pub const BUFFER_LAYOUT: &str = "bufferization.buffer_layout";
/// The attribute of an allocation or a deallocation that automatic deallocation is to leave alone.
pub const MANUAL_DEALLOCATION: &str = "bufferization.manual_deallocation";

/// The bufferization dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    dependencies: &[&terrace_arith::DIALECT, &terrace_memref::DIALECT, &terrace_tensor::DIALECT],
    verify_attribute: Some(verify::dialect_attribute),
    patterns: patterns::OF_DIALECT,
    pattern_roots: patterns::is_root,
    interfaces: Interfaces::new(&[ALWAYS_INLINE, &(&verify::ArgumentAttributes as &dyn SignatureAttributes)]),
    ..Dialect::new("bufferization", "The border between tensors and the buffers that hold them.")
};
