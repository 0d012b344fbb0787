//! The drivers, which decide in what order ops are offered to a [`PatternSet`](crate::PatternSet).

mod dead_ops;
mod greedy;
mod walk;
mod worklist;

pub use greedy::{Greedy, Rewritten};
pub use walk::rewrite_in_one_walk;
