//! Sparse forward data-flow analysis: one fact for each SSA value, across branches, regions and calls.
//!
//! Implement [`ForwardAnalysis`] to say what an op makes of the facts about its operands, and call
//! [`solve`]. The solver is optimistic: code counts as dead until control is shown to reach it, and
//! facts that are [constants](ForwardAnalysis::constant) decide branches. [`ConstantPropagation`] is
//! the analysis behind `--sccp`.
//!
//! Each body is solved by itself, in parallel with the others. What calls pass and return travels
//! between bodies in rounds, until nothing changes.

mod analysis;
mod body;
mod constants;
mod solution;
mod solver;
mod survey;

pub use analysis::ForwardAnalysis;
pub use body::Facts;
pub use constants::{Constant, ConstantPropagation};
pub use solution::{BodySolution, Solution};
pub use solver::solve;
