//! Affine expressions, maps and integer sets.
//!
//! All three are interned for the life of the process: they are `Copy`, need no context, and are equal
//! exactly when they have the same structure. Expressions are simplified as they are built, to the
//! forms that MLIR gives them. A rule whose arithmetic would overflow is not applied.

mod evaluate;
mod expr;
mod flatten;
mod map;
mod operators;
mod parse;
mod permutation;
mod print;
mod results;
mod set;
mod simplify;
mod strides;
mod substitute;

pub use evaluate::{Bounds, NoValue};
pub use expr::{AffineExpr, AffineExprKind, AffineOp};
pub use flatten::{Flattener, LinearSum, Local, Variable};
pub use map::{AffineExprs, AffineMap};
pub use parse::{AffineNames, DeclaredNames, parse_affine_expr};
pub use permutation::Positions;
pub use set::{Constraint, IntegerSet};
pub use strides::KnownStrides;
pub use substitute::MAX_GROWN_NODES;
