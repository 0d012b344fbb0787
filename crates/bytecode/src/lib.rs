//! MLIR's bytecode: versions 0 to 6 are read, and version 6 is written.
//!
//! A file is a header and a few sections. Most are tables: of strings, op names, attributes, types, properties and
//! resources. The ops refer to those by number. Each function's ops are a section of their own, so functions are read
//! and written in parallel.

mod format;
mod properties;
mod read;
mod write;

use std::sync::Arc;

pub use format::VERSION;
use terrace_ir::{Context, Ir};
use terrace_source::{Result, Source};
use terrace_text::ParseOptions;
pub use write::{WriteOptions, write};

/// Reads `source`, be it bytecode or text, into an IR that is not yet verified.
///
/// Bytecode is always read whole. Its blobs are not copied: they keep `source` alive.
pub fn parse(context: &Context, source: &Arc<Source>, options: &ParseOptions) -> Result<Ir> {
    let parse = if source.is_bytecode() { read::read } else { terrace_text::parse };
    parse(context, source, options)
}
