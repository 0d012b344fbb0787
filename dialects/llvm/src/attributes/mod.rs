//! The dialect's attributes, by subject.

mod aliasing;
pub(crate) mod bytecode;
mod debug;
mod dwarf;
mod enums;
mod general;
mod loops;

pub use aliasing::*;
pub use debug::*;
pub use dwarf::*;
pub use enums::*;
pub use general::*;
pub use loops::*;
