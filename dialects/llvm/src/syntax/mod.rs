//! The syntax that formats cannot describe.

mod calls;
mod instructions;
mod symbols;

pub use calls::*;
pub use instructions::*;
pub use symbols::*;
use terrace_api::prelude::*;

/// Reads one of the keywords of `E`, if it is there, and gives its attribute or that of `default`.
fn keyword_or<E: EnumSpec>(p: &mut OpParser<'_>, default: E) -> Attr {
    let found = p.peek_keyword().and_then(E::from_name);
    if found.is_some() {
        p.eat_keyword();
    }
    found.unwrap_or(default).attr()
}

/// Writes a space and the keyword of `value`, unless that is `default`.
fn print_unless<E: EnumSpec + PartialEq>(p: &mut OpPrinter<'_>, value: E, default: E) {
    if value != default {
        value.print(p.text(" "));
    }
}

/// Reads `keyword(...)`, if it is there.
fn keyword_group<'a, T>(
    p: &mut OpParser<'a>,
    keyword: &str,
    inner: impl FnOnce(&mut OpParser<'a>) -> Result<T>,
) -> Result<Option<T>> {
    if !p.eat(keyword) {
        return Ok(None);
    }
    p.expect("(")?;
    let value = inner(p)?;
    p.expect(")")?;
    Ok(Some(value))
}
