//! Tests of the command, and of all the dialects together.

#![cfg(all(feature = "cli", feature = "all-dialects"))]

mod bytecode;
mod command;
#[cfg(feature = "lsp")]
mod editor;
#[cfg(unix)]
mod output_files;
mod parallel_parsing;
#[cfg(feature = "run")]
mod programs;
mod random;
#[cfg(all(feature = "run", feature = "lsp"))]
mod reference;
mod released;
#[cfg(feature = "run")]
mod run;
#[cfg(feature = "run")]
mod sparsifier;
#[cfg(feature = "run")]
mod storage;
