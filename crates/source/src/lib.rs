//! Source files, the tokens in them, and diagnostics that point into them.
//!
//! ```
//! use terrace_source::{Cursor, Source, Tokens};
//!
//! let source = Source::from_text("sizes.mlir", "[2, 3, four]");
//! let mut cursor = Cursor::new(source.bytes(), 0..source.bytes().len());
//! let error = cursor.list("[", "]", |cursor| cursor.integer::<i64>()).unwrap_err();
//! assert_eq!(
//!     error.in_source(&source).to_string(),
//!     "sizes.mlir:1:8: error: expected an integer, found 'four'\n\
//!      1 | [2, 3, four]\n  \
//!        |        ^~~~"
//! );
//! ```

mod cursor;
mod diagnostic;
mod expectations;
mod lexical;
#[allow(unsafe_code, reason = "the compiler cannot check what happens to a mapped file")]
mod mapping;
mod mlir_names;
mod render;
mod source;
mod split;
mod suggest;
#[cfg(test)]
mod tests;
mod tokens;

pub use cursor::{Cursor, Number, NumberKind};
pub use diagnostic::{Diagnostic, Place, Result, Severity};
pub use expectations::{Unexpected, verify_diagnostics};
pub use lexical::{is_bare_identifier, is_identifier_part, is_suffix_identifier, token_end, write_escaped};
pub use mlir_names::MlirName;
pub use render::Renderer;
pub use source::Source;
pub use split::{DEFAULT_SPLIT_MARKER, Pieces, split};
pub use suggest::did_you_mean;
pub use tokens::Tokens;
