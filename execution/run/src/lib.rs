//! Takes IR at any level to machine code, and calls it.
//!
//! [`LowerToLlvm`] is the pipeline of passes, a [`Program`] is a compiled function that takes and gives
//! [`Array`]s, and [`Run`] is the command around them. A [`TrustedProgram`] saves a process by being `unsafe`.

mod array;
mod checks;
mod command;
mod element;
mod entry;
mod flags;
mod isolated;
#[expect(unsafe_code, reason = "it runs generated code")]
mod native;
mod npy;
mod ownership;
mod pipeline;
#[expect(unsafe_code, reason = "it sets up a process for generated code")]
mod process;
mod program;
mod settings;
mod signature;
mod sparse;
mod typed;

pub use array::Array;
pub use command::Run;
pub use element::Element;
pub use isolated::Program;
pub use native::TrustedProgram;
pub use pipeline::LowerToLlvm;
pub use program::Outcome;
pub use settings::{Backend, Settings};
pub use signature::Signature;
use terrace_rewrite::PassRegistry;
pub use terrace_sparse_files::Format as SparseFileFormat;
pub use typed::ArrayElement;

/// Adds [`LowerToLlvm`] to `registry`, which must also get the passes that it runs.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<LowerToLlvm>();
    registry.register::<sparse::Sparsifier>();
}
