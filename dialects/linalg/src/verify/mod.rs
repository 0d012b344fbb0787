//! The rules that signatures do not express.

mod arrays;
mod named;
mod relayout;
mod structured;
mod winograd;

pub use arrays::*;
pub use named::*;
pub use relayout::*;
pub use structured::*;
use terrace_api::prelude::*;
pub use winograd::*;

use crate::body::MEMOIZED_MAPS;

pub fn dialect_attribute(_: Op, _: &Ir, name: Name, _: Attr) -> Result {
    ensure!(name == MEMOIZED_MAPS, "the linalg dialect has no attribute '{name}'");
    Ok(())
}

/// A shape as a type spells it, for a message.
fn spelled(shape: &[i64]) -> String {
    let sizes = shape.iter().map(|&size| if size == DYNAMIC { "?".into() } else { size.to_string() });
    format!("[{}]", sizes.collect::<Vec<_>>().join(", "))
}
