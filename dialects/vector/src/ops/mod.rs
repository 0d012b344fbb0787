//! The declarations of the ops.

mod compute;
mod lanes;
mod masks;
mod memory;

pub use compute::*;
pub use lanes::*;
pub use masks::*;
pub use memory::*;
use terrace_api::prelude::*;

type_constraints! {
    MASK = "a vector of i1 of rank 1 or more", |ty| (ANY_MASK.accepts)(ty) && ty.rank() != Some(0);
    ANY_MASK = "a vector of i1", |ty| ty.is_vector() && ty.element_or_self() == Type::I1;
}
