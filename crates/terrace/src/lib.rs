//! MLIR in Rust: read it, check it, rewrite it and print it.
//!
//! ```
//! let mut ir = terrace::parse_str(
//!     "func.func @twice(%x: i32) -> i32 {
//!        %sum = arith.addi %x, %x : i32
//!        %same = arith.addi %x, %x : i32
//!        return %same : i32
//!      }",
//! )?;
//! terrace::run_pipeline(&mut ir, "builtin.module(func.func(cse))")?;
//! assert_eq!(terrace::to_text(&ir).matches("arith.addi").count(), 1);
//! # Ok::<(), terrace::Diagnostic>(())
//! ```
//!
//! # The IR
//!
//! An [`Ir`] owns one module. [`Op`](api::Op), [`Value`](api::Value), [`Block`](api::Block) and
//! [`Region`](api::Region) are `Copy` handles into it, so their methods take the IR, and every change goes through a
//! [`Builder`](api::Builder). A [`Type`](api::Type) or an [`Attr`](api::Attr) belongs to the whole process and needs
//! neither. An error is a [`Diagnostic`], which knows its place in the source.
//!
//! `use terrace::prelude::*` brings in all of these.
#![cfg_attr(feature = "all-dialects", doc = "Read the examples in [`guide`] next.")]
//!
//! # Where things are
//!
//! | To | Use |
//! |---|---|
//! | read, transform and print with everything built in | [`parse_file`], [`run_pipeline`], [`to_text`], [`to_bytecode`] |
//! | walk, build or change IR | [`api`] |
//! | name the ops of a built-in dialect | [`dialects`] |
//! | define a dialect | [`ops!`](api::ops), or `dialects::irdl::load` at run time |
//! | write a pass or build a pipeline | [`rewrite`], [`passes`] |
//! | write a data-flow analysis | [`dataflow`] |
//! | make your own `opt` tool | [`opt_with`], given [`context`] and [`pass_registry`] with your additions |
#![cfg_attr(
    feature = "run",
    doc = "| compile a function and call it | [`compile`], [`execution::Program`] |"
)]
#![cfg_attr(
    feature = "lowering",
    doc = "| lower your ops | [`bufferize::Bufferizable`], [`to_llvm::Conversion`] |"
)]
#![cfg_attr(feature = "loops", doc = "| analyse or change loops | [`dependence`], [`loop_passes`] |")]
#![cfg_attr(feature = "llvm", doc = "| export LLVM IR | [`llvm_ir::export`] |")]
#![cfg_attr(feature = "spirv", doc = "| read and write SPIR-V binaries | [`spirv_binary`] |")]
#![cfg_attr(feature = "lsp", doc = "| embed the language server | [`language_server_with`] |")]
//!
//! # Features
//!
//! All are on by default. Without them, only the builtin dialect and the passes that know no dialect are built.
//!
//! | Feature | Adds |
//! |---|---|
//! | `arith`, `func` and so on | that dialect |
//! | `all-dialects` | every dialect |
//! | `lowering` | the passes that lower dialects, and the dialects that they build |
//! | `loops` | `lowering`, dependence analysis, and the passes that optimise loops and linalg |
//! | `run` | `loops`, and the back ends |
//! | `ndarray` | `run`, with arguments and results as arrays of the `ndarray` crate |
//! | `lsp` | the language server |
//! | `cli` | the `terrace` command |

pub mod dialects;
#[cfg(feature = "all-dialects")]
pub mod guide;

use std::path::Path;
use std::sync::Arc;

pub use terrace_api as api;
pub use terrace_api::{Context, Diagnostic, Ir, Source};
use terrace_api::{ParseOptions, PrintOptions};
#[cfg(feature = "lowering")]
pub use terrace_bufferize as bufferize;
pub use terrace_bytecode as bytecode;
pub use terrace_dataflow as dataflow;
#[cfg(feature = "loops")]
pub use terrace_dependence as dependence;
pub use terrace_driver as driver;
use terrace_driver::{Import, Translation};
pub use terrace_driver::{Opt, Translate};
#[cfg(feature = "loops")]
pub use terrace_integer_sets as integer_sets;
#[cfg(feature = "llvm")]
pub use terrace_llvm_ir as llvm_ir;
#[cfg(feature = "loops")]
pub use terrace_loop_passes as loop_passes;
#[cfg(feature = "lsp")]
pub use terrace_lsp as lsp;
pub use terrace_passes as passes;
pub use terrace_reference as reference;
pub use terrace_rewrite as rewrite;
use terrace_rewrite::{PassManager, PassRegistry, Pipeline};
#[cfg(feature = "run")]
pub use terrace_run as execution;
pub use terrace_source::Result;
#[cfg(feature = "spirv")]
pub use terrace_spirv_binary as spirv_binary;
#[cfg(feature = "lowering")]
pub use terrace_structured as structured;
#[cfg(feature = "lowering")]
pub use terrace_to_llvm as to_llvm;

/// The names for working with IR and for writing dialects and passes: `use terrace::prelude::*`.
pub mod prelude {
    pub use terrace_api::prelude::*;
    pub use terrace_rewrite::{Anchor, Pass, PassContext, PassManager, PassOption, PassRegistry, Pipeline};
}

/// A context with every dialect that is compiled in.
pub fn context() -> Context {
    dialects::ALL.iter().copied().fold(Context::new(), Context::with_dialect)
}

/// A registry of every pass that is compiled in.
pub fn pass_registry() -> PassRegistry {
    let mut registry = PassRegistry::new();
    passes::register(&mut registry);
    #[cfg(feature = "loops")]
    terrace_linalg_optimizer::register(&mut registry);
    #[cfg(feature = "loops")]
    terrace_loop_optimizer::register(&mut registry);
    #[cfg(feature = "loops")]
    loop_passes::register(&mut registry);
    #[cfg(feature = "lowering")]
    structured::register(&mut registry);
    #[cfg(feature = "lowering")]
    terrace_threads::register(&mut registry);
    #[cfg(feature = "lowering")]
    to_llvm::register(&mut registry);
    #[cfg(feature = "lowering")]
    bufferize::register(&mut registry);
    #[cfg(feature = "lowering")]
    terrace_sparse_storage::register(&mut registry);
    #[cfg(feature = "lowering")]
    terrace_sparsifier::register(&mut registry);
    #[cfg(feature = "run")]
    execution::register(&mut registry);
    dialects::PASS_REGISTRARS.iter().for_each(|register| register(&mut registry));
    registry
}

/// `terrace opt`, to run in this process.
///
/// ```
/// let run = terrace::opt().capture(["--mlir-print-op-generic"], "module {}");
/// assert!(run.output.starts_with(br#""builtin.module"() ({"#));
/// ```
///
/// A tool with more dialects or passes is made in the same way:
///
/// ```no_run
/// use terrace::api::Dialect;
///
/// static TOY: Dialect = Dialect::new("toy", "A dialect of our own.");
///
/// fn main() -> std::process::ExitCode {
///     let context = terrace::context().with_dialect(&TOY);
///     terrace::opt_with(context, terrace::pass_registry()).named("toy-opt", "1.0").main()
/// }
/// ```
pub fn opt() -> Opt {
    opt_with(context(), pass_registry()).named("terrace opt", env!("CARGO_PKG_VERSION"))
}

/// A tool like `terrace opt`, over your own choice of dialects and passes.
pub fn opt_with(context: Context, passes: PassRegistry) -> Opt {
    with_irdl(Opt::new(context, passes))
}

/// Every translation that is compiled in.
pub const TRANSLATIONS: &[Translation] = &[
    #[cfg(feature = "llvm")]
    Translation { name: "mlir-to-llvmir", doc: "Write the llvm dialect as LLVM IR", export: llvm_ir::export },
    #[cfg(feature = "spirv")]
    Translation {
        name: "serialize-spirv",
        doc: "Write a spirv.module as a binary",
        export: spirv_binary::serialize,
    },
];

/// Every import that is compiled in.
pub const IMPORTS: &[Import] = &[
    #[cfg(feature = "spirv")]
    Import { name: "deserialize-spirv", doc: "Read a SPIR-V binary", import: spirv_binary::deserialize },
];

/// `terrace translate`, to run in this process.
pub fn translate() -> Translate {
    let tool = Translate::new(context(), TRANSLATIONS).with_imports(IMPORTS);
    with_irdl(tool).named("terrace translate", env!("CARGO_PKG_VERSION"))
}

/// Compiles the function `entry` of `text`, which may be at any level, with the default settings.
///
/// ```
/// use terrace::execution::Array;
///
/// let mut square = terrace::compile(
///     "func.func @square(%x: tensor<?xf32>) -> tensor<?xf32> {
///        %y = arith.mulf %x, %x : tensor<?xf32>
///        return %y : tensor<?xf32>
///      }",
///     "square",
/// )?;
/// let outcome = square.call(&[Array::from_slice(&[3], &[1f32, 2., 3.])?])?;
/// assert_eq!(outcome.results[0].to_vec::<f32>()?, [1., 4., 9.]);
/// # Ok::<(), terrace::Diagnostic>(())
/// ```
#[cfg(feature = "run")]
pub fn compile(text: &str, entry: &str) -> Result<execution::Program> {
    execution::Program::compile(&mut parse_str(text)?, entry, &pass_registry(), &Default::default())
}

/// `terrace run`, for the `main` of a command. To call a function from a larger program, use [`compile`].
#[cfg(feature = "run")]
pub fn run() -> execution::Run {
    execution::Run::new(context(), pass_registry())
}

/// `terrace lsp`.
#[cfg(feature = "lsp")]
pub fn language_server() -> lsp::Server {
    language_server_with(context())
}

/// A server like `terrace lsp`, over your own choice of dialects.
#[cfg(feature = "lsp")]
pub fn language_server_with(context: Context) -> lsp::Server {
    IRDL_LOADER.into_iter().fold(lsp::Server::new(context), lsp::Server::with_irdl_loader)
}

/// What reads the files of `--irdl-file`, if that dialect is compiled in.
pub const IRDL_LOADER: Option<driver::IrdlLoader> = cfg_select! {
    feature = "irdl" => Some(dialects::irdl::load),
    _ => None,
};

fn with_irdl<W: driver::Work>(tool: driver::Tool<W>) -> driver::Tool<W> {
    IRDL_LOADER.into_iter().fold(tool, driver::Tool::with_irdl_loader)
}

/// Parses and verifies `text`, with the built-in dialects.
///
/// ```
/// let error = terrace::parse_str("module { oops }").err().unwrap();
/// assert_eq!(error.place().position(), Some(("<string>", 1, 10)));
/// ```
pub fn parse_str(text: &str) -> Result<Ir> {
    parse_source(&context(), &Source::from_bytes("<string>", text.into())?)
}

/// Parses and verifies the text or bytecode at `path`, with the built-in dialects.
///
/// A large file is mapped, so it must not be rewritten in place while the IR lives.
/// [`OutputFile`](driver::OutputFile) replaces it safely.
pub fn parse_file(path: impl AsRef<Path>) -> Result<Ir> {
    parse_source(&context(), &Source::open(path.as_ref())?)
}

/// Parses and verifies `source`, with the dialects and options of `context`.
///
/// ```
/// let context = terrace::context().with_unregistered(true);
/// let ir = terrace::parse_source(&context, &terrace::Source::from_text("toy.mlir", r#""toy.nop"() : () -> ()"#))?;
/// assert_eq!(ir.root().children(&ir).count(), 1);
/// # Ok::<(), terrace::Diagnostic>(())
/// ```
pub fn parse_source(context: &Context, source: &Arc<Source>) -> Result<Ir> {
    let ir = bytecode::parse(context, source, &ParseOptions::default())?;
    ir.root().verify(&ir)?;
    Ok(ir)
}

/// Runs a pipeline of built-in passes, written as for `--pass-pipeline`, on valid IR.
///
/// A failure gives the first error. What passes print goes to standard error, and their warnings wait in
/// [`Ir::take_notices`]. A [`PassManager`] gives more control.
pub fn run_pipeline(ir: &mut Ir, pipeline: &str) -> Result {
    let manager = PassManager::new(Pipeline::parse(pipeline, &pass_registry())?);
    manager.run(ir, &mut std::io::stderr()).or_else(|errors| errors.into_iter().next().map_or(Ok(()), Err))
}

/// The text of valid IR, as `terrace opt` prints it. [`api::print`] takes options and a writer.
pub fn to_text(ir: &Ir) -> String {
    api::to_string(ir, ir.root(), &PrintOptions::default())
}

/// The bytecode of valid IR, as `terrace opt --emit-bytecode` writes it. [`bytecode::write`] takes a writer.
///
/// ```
/// let bytes = terrace::to_bytecode(&terrace::parse_str("module @m {}")?);
/// let ir = terrace::parse_source(&terrace::context(), &terrace::Source::from_bytes("m.mlirbc", bytes)?)?;
/// assert!(terrace::to_text(&ir).starts_with("module @m"));
/// # Ok::<(), terrace::Diagnostic>(())
/// ```
pub fn to_bytecode(ir: &Ir) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytecode::write(ir, ir.root(), &Default::default(), &mut bytes)
        .expect("a vector takes all that is written");
    bytes
}
