//! The ops. Operands are declared in the order of their instruction, and so are attributes.
//!
//! An op whose result depends on which invocations reach it is never `Pure`. Declared as a read, it goes when
//! unused, but it neither moves nor merges with one in another block.

mod arithmetic;
mod composite;
mod control;
mod conversion;
mod glsl;
mod group;
mod image;
mod logical;
mod memory;
mod opencl;
mod structure;

pub use arithmetic::*;
pub use composite::*;
pub use control::*;
pub use conversion::*;
pub use glsl::*;
pub use group::*;
pub use image::*;
pub use logical::*;
pub use memory::*;
pub use opencl::*;
pub use structure::*;
