//! MLIR's text: [`parse`] reads it and [`print`] writes it.
//!
//! An op's custom syntax is a [`Format`], which one engine interprets, or a pair of hand-written
//! functions over [`OpParser`] and [`OpPrinter`].

mod format;
mod function;
mod lists;
mod parse;
mod print;
mod syntax;

pub use format::{Directive, Element, Format};
pub use function::FunctionHeader;
pub use lists::{DYNAMIC_INDEX_LIST, MixedRefs};
pub use parse::{Argument, OpParser, OperandCheck, ParseOptions, ValueRef, ValueRefs, parse};
pub use print::{Namer, OpPrinter, PrintOptions, RegionStyle, print, to_string};
pub use syntax::{CustomForm, NameHook, OpSyntax};
