//! The instructions, constants and symbols.

mod control;
mod memory;
mod symbols;
mod values;

pub use control::*;
pub use memory::*;
pub use symbols::*;
pub use values::*;
