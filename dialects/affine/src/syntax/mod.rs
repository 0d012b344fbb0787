//! The hand-written syntax.

pub mod control;
pub mod indexing;
pub mod memory;
mod subscripts;

use terrace_api::prelude::*;

/// Reads `(%d0, %d1)` and an optional `[%s0]`. Also returns how many operands are in the parentheses.
fn parse_inputs(p: &mut OpParser<'_>) -> Result<(ValueRefs, usize)> {
    let mut operands = p.operands_between("(", ")")?;
    let dims = operands.len();
    if p.peek() == b'[' {
        operands.extend(p.operands_between("[", "]")?);
    }
    Ok((operands, dims))
}

/// [`parse_inputs`], which must be as many of each kind as `map` takes.
fn parse_inputs_of(p: &mut OpParser<'_>, map: AffineMap) -> Result<ValueRefs> {
    let (operands, dims) = parse_inputs(p)?;
    let symbols = operands.len() - dims;
    ensure!(dims == map.dims() as usize, "needs {} dimensions, but is given {dims}", map.dims());
    ensure!(symbols == map.symbols() as usize, "needs {} symbols, but is given {symbols}", map.symbols());
    Ok(operands)
}

/// Writes a map or set with `dims` dimensions, and its operands.
fn print_applied(
    p: &mut OpPrinter<'_>,
    attr: Attr,
    dims: u32,
    mut operands: impl ExactSizeIterator<Item = Value>,
) {
    p.attr(attr).text("(").operands(operands.by_ref().take(dims as usize)).text(")");
    if operands.len() > 0 {
        p.text("[").operands(operands).text("]");
    }
}
