//! LLVM's intrinsic functions, as ops. What LLVM passes as an immediate argument is an attribute here.

mod coroutines;
mod hints;
mod math;
mod memory;
mod predicated;
mod vector;

pub use coroutines::*;
pub use hints::*;
pub use math::*;
pub use memory::*;
pub use predicated::*;
pub use vector::*;
