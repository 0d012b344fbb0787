//! Programs with sparse tensors: their lowering, their arguments and results, and the files of those.

mod calls;
mod files;
mod lowering;

pub use calls::{add_listing_entry, gather_results, spread_arguments};
pub use lowering::{Sparsifier, take_over_memory};
