//! The patterns for each dialect.

pub mod arith;
pub mod cf;
pub mod complex;
pub mod func;
pub mod index;
pub mod libm;
pub mod math;
pub mod memref;
pub mod ub;
pub mod vector;
