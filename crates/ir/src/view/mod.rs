//! Reading the IR: the methods of each handle.

mod attributes;
mod block;
mod op;
mod region;
mod value;
mod walk;

pub use value::{Definition, types_of};
