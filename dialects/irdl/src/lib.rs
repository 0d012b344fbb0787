//! The irdl dialect, which describes other dialects, and [`load`], which turns such descriptions into
//! dialects at run time.

mod load;
mod ops;
mod syntax;
mod types;
mod verify;

pub use load::{MAX_SEARCH_STEPS, load};
pub use ops::*;
use terrace_api::prelude::*;
pub use types::*;

/// The irdl dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    types: &[TYPES],
    attributes: &[ATTRIBUTES, ENUM_ATTRIBUTES],
    ..Dialect::new("irdl", "Describes the ops, types and attributes of other dialects.")
};
