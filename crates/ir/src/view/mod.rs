//! Reading the IR: the methods of each handle.

mod attributes;
mod batches;
mod block;
mod op;
mod region;
mod value;
mod walk;

pub use batches::Run;
pub use value::{Definition, types_of};
