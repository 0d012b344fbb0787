//! Hand-written syntax. Unlike MLIR's, it never leaves out an op's further attributes, which are its decorations.

pub mod control;
mod enums;
pub mod memory;
pub mod structure;
mod values;

pub use enums::*;
use terrace_api::prelude::*;
pub use values::*;

/// Reads an attribute of the kind `S`, in its short form.
pub fn parse_param<S: AttrSpec>(p: &mut Parser<'_>) -> Result<S::Value> {
    p.constrained(S::CONSTRAINT).map(S::read)
}

/// Sets an attribute, inherent or not, that the syntax spells out.
fn set_named(p: &mut OpParser<'_>, name: &str, value: Attr) {
    p.spec_mut().set_attrs([(Name::new(name), value)]);
}

/// Writes the dictionary of the attributes whose names are not among `shown`.
fn print_other_attrs(op: Op, ir: &Ir, p: &mut OpPrinter<'_>, shown: &[&str]) {
    let mut others = op.attrs(ir);
    others.retain(|(name, _)| !shown.iter().any(|shown| name == shown));
    p.dictionary(" ", &others);
}
