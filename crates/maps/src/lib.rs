//! Affine expressions, maps and integer sets.
//!
//! All three are interned for the life of the process: they are `Copy`, need no context, and are equal
//! exactly when they have the same structure. Expressions are simplified as they are built, to the
//! forms that MLIR gives them. A rule whose arithmetic would overflow is not applied.

mod expr;
mod map;
mod operators;
mod parse;
mod print;
mod set;

pub use expr::{AffineExpr, AffineExprKind, AffineOp};
pub use map::{AffineExprs, AffineMap};
pub use parse::{AffineNames, DeclaredNames, parse_affine_expr};
pub use set::{Constraint, IntegerSet};
