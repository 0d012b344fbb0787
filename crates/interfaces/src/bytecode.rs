//! How a dialect departs from the default encodings of bytecode.

use terrace_ir::{ParametricDef, Type};

/// A dialect's own encodings. Without them, its attributes are stored as text and its properties as attributes.
pub struct BytecodeEncodings {
    /// The attributes that have a binary form, each with the encoding of every parameter. A position is a code
    /// in the file, so the list may only grow.
    pub attributes: &'static [(&'static ParametricDef, &'static [Encoding])],
    /// The inherent attributes, of any op of the dialect, that are stored as bare values.
    pub properties: &'static [(&'static str, Encoding)],
}

/// How one parameter or property is stored.
#[derive(Clone, Copy)]
pub enum Encoding {
    /// A reference to an attribute.
    Attr,
    /// A reference to an attribute, or none.
    OptionalAttr,
    /// The members of an array, which may be empty.
    Attrs,
    /// A string.
    String,
    /// A boolean.
    Bool,
    /// A boolean whose attribute is `unit` when it is set, and else `false`.
    Flag,
    /// An integer of this type. Zero stands for an absent one.
    Number(fn() -> Type),
    /// An integer of this type, or none.
    OptionalNumber(fn() -> Type),
    /// The members of an `array<i64>`, which may be empty.
    Numbers,
    /// Nothing: an attribute that has this parameter is stored as text.
    Absent,
}
