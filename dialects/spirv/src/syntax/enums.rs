//! The ways in which ops spell enums, besides `<Workgroup>`. All read them through their [`EnumDef`].

use std::marker::PhantomData;

use terrace_api::prelude::*;

use crate::PowerOfTwoAttr;
use crate::enums::{ImageOperands, MemoryAccess};

/// Accepts the attribute of the enum `E`, and writes just its names: `Logical`.
pub struct Unquoted<E>(PhantomData<E>);

impl<E: EnumSpec> AttrSpec for Unquoted<E> {
    type Value = E;
    type Input<'a> = E;
    const CONSTRAINT: &'static AttrConstraint = &AttrConstraint {
        form: AttrForm::Custom {
            parse: |p| E::parse(p).map(|value| Some(value.attr())),
            print: |p, attr| E::from_attr(attr).into_iter().for_each(|value| value.print(p)),
        },
        ..*Quoted::<E>::CONSTRAINT
    };

    fn read(attr: Attr) -> E {
        Quoted::<E>::read(attr)
    }

    fn make(value: E) -> Attr {
        value.attr()
    }
}

/// Reads `"Function"` or `"Volatile|Aligned"`.
#[inline]
pub fn parse_quoted<E: EnumSpec>(p: &mut Parser<'_>) -> Result<E> {
    if p.peek() == b'"' { E::parse(p) } else { Err(p.expected(format_args!("{} in quotes", E::SUMMARY))) }
}

/// Writes what [`parse_quoted`] reads. No name needs escaping.
#[inline]
pub fn print_quoted<E: EnumSpec>(value: E, p: &mut AttrPrinter<'_>) {
    E::DEF.write_names(value.value(), &mut p.text("\"").out);
    p.text("\"");
}

/// Reads `["Volatile|Aligned", 4]`, if that is next, into `access` and the attribute after it.
#[inline]
pub fn parse_memory_operands(p: &mut OpParser<'_>, access: Field) -> Result {
    if !p.eat("[") {
        return Ok(());
    }
    let flags: MemoryAccess = parse_quoted(p)?;
    p.set_attr(access, flags.attr());
    if flags.contains(MemoryAccess::ALIGNED) {
        p.expect(",")?;
        let alignment = p.constrained(PowerOfTwoAttr::CONSTRAINT)?;
        p.set_attr(alignment_after(access), alignment);
    }
    p.expect("]")
}

/// Writes what [`parse_memory_operands`] reads, after a space.
#[inline]
pub fn print_memory_operands(op: Op, ir: &Ir, p: &mut OpPrinter<'_>, access: Field) {
    let Some(flags) = op.attr_of(ir, access).and_then(MemoryAccess::from_attr) else { return };
    print_quoted(flags, p.text(" ["));
    if let Some(alignment) = op.attr_of(ir, alignment_after(access)).and_then(Attr::as_i64) {
        p.text(", ").int(alignment);
    }
    p.text("]");
}

/// Every op declares an alignment right after the memory access that it belongs to.
pub const fn alignment_after(access: Field) -> Field {
    Field::Attribute(access.index() as u16 + 1)
}

/// `["Bias|Offset"]`, or nothing.
pub const IMAGE_OPERANDS: Directive = Directive {
    parse: |p, fields| {
        if !p.eat("[") {
            return Ok(());
        }
        let flags: ImageOperands = parse_quoted(p)?;
        p.set_attr(fields[0], flags.attr());
        p.expect("]")
    },
    print: |op, ir, p, fields| {
        if let Some(flags) = op.attr_of(ir, fields[0]).and_then(ImageOperands::from_attr) {
            print_quoted(flags, p.text("["));
            p.text("]");
        }
    },
};
