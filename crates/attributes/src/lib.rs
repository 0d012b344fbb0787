//! Types, attributes and locations, with their text.
//!
//! [`Type`], [`Attr`] and [`Name`] are four-byte handles into process-wide tables. Equal values have
//! equal handles, need no context and live until the process ends. [`Parser`] reads them,
//! [`AttrPrinter`] writes them, and [`ParametricDef`] describes those that a dialect adds.

mod attrs;
mod define;
mod handle;
mod location;
mod parse;
mod print;
mod types;
mod walk;

pub use attrs::{Attr, AttrKind, Elements, Name};
pub use define::*;
pub use location::LocationKind;
pub use parse::*;
pub use print::{AliasTable, AttrPrintOptions, AttrPrinter, Mentions};
pub use types::{
    DYNAMIC, MAX_INTEGER_WIDTH, Signedness, Strides, Type, TypeKind, are_compatible_shapes, broadcast_shapes,
    dynamic_add, dynamic_mul, element_count, row_major_position, row_major_strides,
};
pub use walk::{Replacer, TypeOrAttr};
