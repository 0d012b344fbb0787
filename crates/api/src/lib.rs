//! Everything that the author of a dialect needs, in one place. The built-in dialects use nothing else.
//!
//! Start each file of a dialect with `use terrace_api::prelude::*`, and see [`ops!`].

pub use terrace_interfaces::*;
pub use terrace_ir::*;
pub use terrace_macros::ops;
pub use terrace_maps::*;
pub use terrace_numbers::*;
pub use terrace_source::{
    Cursor, Diagnostic, Place, Severity, Source, Tokens, bail, did_you_mean, ensure, error,
};
pub use terrace_support::{Implementation, limits};
pub use terrace_text::*;

/// The whole API with the stock constraints, and the name through which the macros reach it.
pub mod prelude {
    pub use rustc_hash::{FxHashMap, FxHashSet};
    pub use smallvec::{SmallVec, smallvec};

    pub use crate as terrace_api;
    pub use crate::constraints::*;
    pub use crate::*;
}
