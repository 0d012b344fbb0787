//! MLIR's text: [`parse()`] reads it and [`print()`] writes it.
//!
//! An op's custom syntax is a [`Format`], which one engine interprets, or a pair of hand-written
//! functions over [`OpParser`] and [`OpPrinter`].
//!
//! ```
//! use terrace_text::{ParseOptions, PrintOptions, parse, to_string};
//!
//! let context = terrace_ir::Context::new().with_unregistered(true);
//! let source = terrace_source::Source::from_text("demo.mlir", r#"%answer = "demo.ask"() : () -> i32"#);
//! let ir = parse(&context, &source, &ParseOptions { no_implicit_module: true, ..ParseOptions::default() })?;
//! let text = to_string(&ir, ir.root(), &PrintOptions { debug_info: true, local_scope: true, ..PrintOptions::default() });
//! assert_eq!(text, "%0 = \"demo.ask\"() : () -> i32 loc(\"demo.mlir\":1:11)\n");
//! # Ok::<(), terrace_source::Diagnostic>(())
//! ```

mod format;
mod function;
mod lists;
mod parse;
mod print;
mod switch;
mod syntax;

pub use format::{Directive, Element, Format};
pub use function::FunctionHeader;
pub use lists::{DYNAMIC_INDEX_LIST, MixedRefs};
pub use parse::{Argument, OpParser, OperandCheck, ParseOptions, ValueRef, ValueRefs, inspection, parse};
pub use print::{Namer, OpPrinter, PrintOptions, RegionStyle, print, to_string};
pub use switch::{JUMP_TABLE, switch_case_values};
pub use syntax::{CustomForm, NameHook, OpSyntax};
