//! The rules that declarations cannot state.

pub mod attributes;
pub mod constants;
pub mod control;
pub mod memory;
pub mod symbols;
pub mod values;
