//! The stock vocabulary of declarations: [`TypeConstraint`](crate::TypeConstraint) constants for operands
//! and results, and [`AttrSpec`](crate::AttrSpec) types for attributes and parameters.
//!
//! [`type_constraints!`](crate::type_constraints) and [`attr_spec!`](crate::attr_spec) declare more, one to a line.

mod attrs;
mod generic;
mod types;

pub use attrs::*;
pub use generic::{ArrayOf, Items, Keyword, List, Quoted};
pub use types::*;
