//! The tests of this crate, in one binary.

mod model;
mod parse;
mod print;
