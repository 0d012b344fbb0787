//! Declared assembly formats, and the one engine that reads and writes them.

mod read;
mod write;

use std::sync::OnceLock;

use terrace_ir::{Field, Ir, Op};
use terrace_source::Result;

use crate::{OpParser, OpPrinter};

/// An op's custom syntax, as a table. `ops!` checks it at compile time.
pub struct Format {
    elements: &'static [Element],
    printing: OnceLock<write::Program>,
}

impl Format {
    /// The format that consists of `elements`.
    pub const fn new(elements: &'static [Element]) -> Self {
        Self { elements, printing: OnceLock::new() }
    }

    /// Its parts, in order.
    pub fn elements(&self) -> &'static [Element] {
        self.elements
    }
}

/// One part of a [`Format`].
pub enum Element {
    /// A keyword or punctuation.
    Literal(&'static str),
    /// `""`, `" "` or `"\n"`, printed in place of the usual space.
    Blank(&'static str),
    /// Operands, an attribute, regions or successors.
    Field(Field),
    /// An attribute, with its dialect's prefix.
    QualifiedAttr(Field),
    /// A unit attribute that is set by the presence of the group around it.
    Flag(Field),
    /// The types of these operands or results.
    Types(&'static [Field]),
    /// The types of these operands or results, with their dialect's prefix.
    QualifiedTypes(&'static [Field]),
    /// `(inputs) -> results`.
    FunctionalType(&'static [Field], &'static [Field]),
    /// The attributes that appear nowhere else, in braces, after `attributes` if `keyword` is set.
    AttrDict {
        /// Whether the word `attributes` comes first.
        keyword: bool,
    },
    /// Elements that are read if the first of them is there, and written if an anchor is present.
    Optional {
        /// The elements.
        then: &'static [Element],
        /// What stands in their place.
        otherwise: &'static [Element],
        /// The fields that decide whether to write `then`.
        anchors: &'static [Field],
    },
    /// [`Element::Optional`]s that start with keywords, and may come in any order.
    Clauses(&'static [Element]),
    /// Hand-written syntax for these fields.
    Custom(&'static Directive, &'static [Field]),
}

/// A piece of hand-written syntax that formats can share. It works on the fields that the format gives it.
pub struct Directive {
    /// Reads the fields.
    pub parse: fn(&mut OpParser<'_>, &[Field]) -> Result,
    /// Writes the fields.
    pub print: fn(Op, &Ir, &mut OpPrinter<'_>, &[Field]),
}
