//! `<{ map = ..., posWidth = 32 }>`

use terrace_api::prelude::*;
use terrace_tensor::overhead_width;

use super::{EncodingAttr, map};
use crate::{Level, LevelFormat, SparseFormat};

pub fn parse(p: &mut Parser<'_>) -> Result<EncodingAttr> {
    let mut format = SparseFormat::new([]);
    p.expect("<")?;
    p.expect("{")?;
    while let Some(key) = p.eat_keyword() {
        p.expect("=")?;
        match key {
            "map" => map::parse(p, &mut format)?,
            "posWidth" => format.position_width = overhead_width(key, p.attr()?)?,
            "crdWidth" => format.coordinate_width = overhead_width(key, p.attr()?)?,
            "explicitVal" => format.explicit_value = Some(p.attr()?),
            "implicitVal" => format.implicit_value = Some(p.attr()?),
            _ => bail!(
                "a sparse encoding has no key '{key}'; expected map, posWidth, crdWidth, explicitVal or implicitVal"
            ),
        }
        if !p.eat(",") {
            break;
        }
    }
    p.expect("}")?;
    p.expect(">").map(|()| EncodingAttr::from_format(&format))
}

pub fn print(encoding: EncodingAttr, p: &mut AttrPrinter<'_>) {
    p.text("<{ map = ");
    print_map(encoding, p);
    for (key, width) in [("posWidth", encoding.position_width()), ("crdWidth", encoding.coordinate_width())] {
        if width != 0 {
            p.text(", ").text(key).text(" = ").int(width);
        }
    }
    for (key, value) in
        [("explicitVal", encoding.explicit_value()), ("implicitVal", encoding.implicit_value())]
    {
        if let Some(value) = value {
            p.text(", ").text(key).text(" = ").attr(value);
        }
    }
    p.text(" }>");
}

fn print_map(encoding: EncodingAttr, p: &mut AttrPrinter<'_>) {
    let map = encoding.dim_to_level();
    // Any other inverse is inferred again when the text is read.
    let inverse = encoding.level_to_dim().filter(|_| map.symbols() > 0);
    if map.symbols() > 0 {
        p.text("[").join(", ", 0..map.symbols(), |p, symbol| p.text("s").int(symbol)).text("]");
    }
    if inverse.is_some() {
        p.text(" {").join(", ", 0..map.results().len(), |p, level| p.text("l").int(level)).text("} ");
    }
    let mut slices = encoding.slices();
    p.text("(").join(", ", 0..map.dims() as usize, |p, dim| {
        p.text("d").int(dim);
        if let Some(expr) = inverse.and_then(|inverse| inverse.results().get(dim)) {
            expr.write_with(&mut p.text(" = ").out, &mut write_level_or_symbol);
        }
        if let Some(slice) = slices.next() {
            p.text(" : ").attr(*slice);
        }
        p
    });
    p.text(") -> (").join(
        ", ",
        map.results().iter().zip(encoding.levels()).enumerate(),
        |p, (index, (expr, level))| {
            if inverse.is_some() {
                p.text("l").int(index).text(" = ");
            }
            expr.write(&mut p.out);
            print_level(level, p.text(" : "));
            p
        },
    );
    p.text(")");
}

fn write_level_or_symbol(out: &mut Vec<u8>, leaf: AffineExprKind) {
    match leaf {
        AffineExprKind::Dim(level) => out.extend(format!("l{level}").bytes()),
        AffineExprKind::Symbol(symbol) => AffineExpr::symbol(symbol).write(out),
        AffineExprKind::Constant(_) | AffineExprKind::Binary(..) => {}
    }
}

fn print_level(level: Level, p: &mut AttrPrinter<'_>) {
    p.text(level.format.keyword());
    if let LevelFormat::Structured { n, m } = level.format {
        p.text("[").int(n).text(", ").int(m).text("]");
    }
    if level != Level::new(level.format) {
        let properties =
            [(!level.is_unique, "nonunique"), (!level.is_ordered, "nonordered"), (level.is_soa, "soa")];
        let present = properties.into_iter().filter(|&(is_present, _)| is_present);
        p.text("(").join(", ", present, |p, (_, name)| p.text(name)).text(")");
    }
}
