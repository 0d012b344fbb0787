//! Writes a module of the llvm dialect as the text of LLVM IR.
//!
//! Each op of the module is written on its own, on any thread, into a `Piece`. What pieces share (named
//! structs, declarations of intrinsics, numbered metadata) is gathered when they are joined, in the order
//! of the module, so the text does not depend on the number of threads.

#[macro_use]
mod writer;

mod attributes;
mod calls;
mod constants;
mod debug;
mod functions;
mod globals;
mod initializers;
mod instructions;
mod intrinsics;
mod metadata;
mod module;
mod types;

pub use constants::element_bytes;
pub use module::export;
