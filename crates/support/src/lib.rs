//! Small mechanisms that every layer of Terrace shares.

mod interfaces;
mod interner;
pub mod limits;
pub mod progress;
pub mod threads;

pub use interfaces::{Implementation, Interfaces};
pub use interner::{Interner, hash_of, leak_slice};
