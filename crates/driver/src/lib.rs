//! The `opt` tool as a library: mlir-opt's command line over any dialects and passes.
//!
//! [`Opt::main`] is a whole program, and [`Opt::run`] and [`Opt::capture`] run inside another:
//!
//! ```
//! use terrace_driver::Opt;
//! use terrace_ir::Context;
//! use terrace_rewrite::PassRegistry;
//!
//! let opt = Opt::new(Context::new(), PassRegistry::new()).named("toy-opt", "1.0");
//! let run = opt.capture(["-allow-unregistered-dialect", "-no-implicit-module"], r#""toy.nop"( ) : ()->()"#);
//! assert!(run.succeeded);
//! assert_eq!(run.output, b"\"toy.nop\"() : () -> ()\n\n");
//! ```

pub mod arguments;
mod help;
mod job;
mod opt;
mod options;
mod output;
mod passes;
mod roundtrip;
mod timing;

pub use opt::{Captured, IrdlLoader, Opt, Streams};
pub use output::{OutputFile, standard_output};
pub use roundtrip::verify_roundtrip;
