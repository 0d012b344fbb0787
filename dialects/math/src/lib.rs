//! The math dialect: the functions of a maths library, on scalars and on each element of vectors and tensors.

mod fold;
mod ops;

pub use ops::*;
use terrace_api::prelude::*;

/// The math dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    dependencies: &[&terrace_arith::DIALECT],
    materialize_constant: Some(terrace_arith::materialize_constant),
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("math", "The functions of a maths library.")
};
