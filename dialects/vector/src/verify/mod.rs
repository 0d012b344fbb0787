//! The rules that the ops' signatures do not express.

pub mod compute;
pub mod lanes;
pub mod masks;
pub mod memory;

use terrace_api::prelude::*;

fn expect_type(ir: &Ir, what: &str, value: Value, wanted: Type) -> Result {
    let found = value.ty(ir);
    ensure!(found == wanted, "{what} must be {wanted}, but is {found}");
    Ok(())
}

fn same_element(first: Type, second: Type) -> Result {
    ensure!(
        crate::lane_of(first) == crate::lane_of(second),
        "{first} and {second} must have one element type"
    );
    Ok(())
}

/// The number of bits in one row of a vector, or in a scalar, if that is known.
fn row_bits(ty: Type) -> Option<i128> {
    let element = crate::lane_of(ty);
    let width = if element.is_index() { 64 } else { element.bit_width()? };
    Some(i128::from(width) * i128::from(*crate::sizes_of(ty).last().unwrap_or(&1)))
}
