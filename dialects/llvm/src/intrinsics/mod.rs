//! LLVM's intrinsic functions, as ops. What LLVM passes as an immediate argument is an attribute here.

mod math;
mod memory;
mod vector;

pub use math::*;
pub use memory::*;
pub use vector::*;
