//! The dialect's attributes, by subject.

mod aliasing;
mod enums;
mod general;
mod loops;

pub use aliasing::*;
pub use enums::*;
pub use general::*;
pub use loops::*;
