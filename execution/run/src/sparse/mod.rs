//! Programs with sparse tensors: their pipeline, their arguments and results, and the files of those.

mod calls;
mod files;
mod pipeline;

pub use calls::{Argument, add_listing_entry, gather_results, spread_arguments};
pub use pipeline::Sparsifier;
