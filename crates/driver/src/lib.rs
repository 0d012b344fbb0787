//! The `opt` and `translate` tools as a library, over any dialects, passes and translations.
//!
//! [`Tool::main`] is a whole program, and [`Tool::run`] and [`Tool::capture`] run inside another:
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
mod command;
mod help;
mod job;
mod opt;
mod options;
mod output;
mod passes;
mod reproducer;
mod roundtrip;
mod timing;
mod tool;
mod translate;

pub use command::{IrdlLoader, check_written, exit_status, load_irdl, named_file, print, show};
pub use opt::Opt;
pub use output::{OutputFile, standard_output};
pub use roundtrip::verify_roundtrip;
pub use tool::{Captured, Streams, Tool, Work};
pub use translate::{Import, Translate, Translation, Translations};
