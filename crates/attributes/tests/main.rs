//! The tests of this crate, in one binary.

mod define;
mod model;
mod parse;
mod print;
