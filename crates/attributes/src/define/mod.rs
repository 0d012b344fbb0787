//! The tables that define a dialect's types, attributes and enums, and the constraints that ops place on them.

mod constraint;
pub mod constraints;
mod enums;
mod format;
mod interfaces;
mod parametric;
mod spacing;

pub use constraint::{AttrConstraint, AttrForm, AttrSpec, TypeConstraint};
pub use enums::{EnumCache, EnumCase, EnumDef, EnumSpec};
pub use format::ParamFormat;
pub use interfaces::{MemRefElement, MemRefLayout, TensorEncoding, VectorElement};
pub use parametric::{ParamDef, ParamPresence, ParamSyntax, ParametricDef, Params, join_def_lists};
pub use spacing::Spacing;
// Declarations reach the library through one path, so it has all that they expand to.
pub use terrace_macros::{attributes, enums, types};
pub use terrace_source::Result;
pub use terrace_support::Interfaces;
