use terrace_api::prelude::*;

use crate::{BaseOp, Variadicity, VariadicityArrayAttr};

/// A region with one block, left out when that is empty.
pub const BODY: Directive = Directive {
    parse: |p, fields| {
        let body = if p.at("{") { p.region(fields[0], &[])? } else { p.empty_region(fields[0]) };
        p.ensure_terminator(body);
        Ok(())
    },
    print: |op, ir, p, _| {
        if op.children(ir).next().is_some() {
            p.region(op.region(ir, 0), RegionStyle::FULL);
        }
    },
};

/// `(name: %constraint, ...)`. Given a third field, `optional` or `variadic` may precede a constraint.
pub const NAMED_LIST: Directive = Directive { parse: parse_named_list, print: print_named_list };

fn parse_named_list(p: &mut OpParser<'_>, fields: &[Field]) -> Result {
    let (mut names, mut variadicities) = (Vec::new(), Vec::new());
    let constraints = p.list("(", ")", |p| {
        names.push(Attr::string(p.keyword()?));
        p.expect(":")?;
        let is_given = fields.len() > 2 && p.at_keyword();
        variadicities.push(if is_given { Variadicity::parse(p)? } else { Variadicity::Single });
        p.operand()
    })?;
    p.set_operands(fields[0], &constraints);
    p.set_attr(fields[1], Attr::array(&names));
    if let Some(&field) = fields.get(2) {
        p.set_attr(field, Attr::from(VariadicityArrayAttr::new(&variadicities)));
    }
    Ok(())
}

fn print_named_list(op: Op, ir: &Ir, p: &mut OpPrinter<'_>, fields: &[Field]) {
    let variadicities = fields.get(2).and_then(|&field| VariadicityArrayAttr::cast(op.attr_of(ir, field)?));
    let mut variadicities = variadicities.into_iter().flat_map(VariadicityArrayAttr::value);
    p.text("(").join(", ", named_operands(op, ir, fields[1]), |p, (name, constraint)| {
        p.bytes(name.bytes()).text(": ");
        if let Some(variadicity) =
            variadicities.next().filter(|&variadicity| variadicity != Variadicity::Single)
        {
            p.text(&variadicity.to_string()).text(" ");
        }
        p.operand(constraint)
    });
    p.text(")");
}

/// `{"name" = %constraint, ...}`, or nothing.
pub const ATTRIBUTE_LIST: Directive = Directive {
    parse: |p, fields| {
        let (mut names, mut constraints) = (Vec::new(), Vec::new());
        if p.at("{") {
            constraints = p.list("{", "}", |p| {
                names.push(Attr::string(p.string()?));
                p.expect("=")?;
                p.operand()
            })?;
        }
        p.set_operands(fields[0], &constraints);
        p.set_attr(fields[1], Attr::array(&names));
        Ok(())
    },
    print: |op, ir, p, fields| {
        if op.operand_count(ir) > 0 {
            let entries = named_operands(op, ir, fields[1]);
            p.text("{")
                .join(", ", entries, |p, (name, value)| p.string(name.bytes()).text(" = ").operand(value))
                .text("}");
        }
    },
};

/// A symbol reference or a string.
pub const BASE: Directive = Directive {
    parse: |p, _| {
        if p.peek() == b'@' {
            p.field(BaseOp::BASE_REF)?;
        }
        p.field(BaseOp::BASE_NAME)
    },
    print: |op, _, p, _| _ = p.field(op, BaseOp::BASE_REF).field(op, BaseOp::BASE_NAME),
};

/// Each operand of `op`, with its entry in the array of strings `names`.
pub fn named_operands(op: Op, ir: &Ir, names: Field) -> impl Iterator<Item = (Name, Value)> {
    let names = op.attr_of(ir, names).and_then(Attr::as_array).unwrap_or_default();
    names.iter().copied().map(StrAttr::read).zip(op.iter_operands(ir))
}
