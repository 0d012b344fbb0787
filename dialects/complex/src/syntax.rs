use terrace_api::prelude::*;

use crate::NumberAttr;

/// `<:f32 1.0, 2.0>`. Each part is read as an `f64`, and then rounded.
pub fn parse_number(p: &mut Parser<'_>) -> Result<NumberAttr> {
    p.expect("<")?;
    p.expect(":")?;
    let ty = p.ty()?;
    let Some(format) = ty.float_format() else { bail!("the parts of a complex number are floats, not {ty}") };
    let real = parse_part(p, format)?;
    p.expect(",")?;
    let imag = parse_part(p, format)?;
    p.expect(">")?;
    Ok(NumberAttr::new(real, imag))
}

/// Bits in hexadecimal are those of an `f64` too, unless they are few enough to be the part's own.
fn parse_part(p: &mut Parser<'_>, format: FloatFormat) -> Result<Float> {
    let start = p.offset();
    if let Some(part) = p.attr_of_type(Type::float(format)).ok().and_then(Attr::as_float) {
        return Ok(part);
    }
    p.seek(start);
    let double = p.attr_of_type(Type::F64)?.as_float();
    let part = double.and_then(|double| double.convert(format, Rounding::NearestEven));
    part.map(|part| part.value).ok_or_else(|| p.error_at(start, format!("expected a value of {format}")))
}

pub fn print_number(number: NumberAttr, p: &mut AttrPrinter<'_>) {
    p.text("<:").text(number.real().format().name()).text(" ");
    p.attr_without_type(Attr::float(number.real())).text(", ");
    p.attr_without_type(Attr::float(number.imag())).text(">");
}
