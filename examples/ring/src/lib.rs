//! A dialect of integers modulo n. `docs/tutorial.md` walks through it.

mod expand;
mod ops;
mod simplify;
mod types;

pub use expand::ExpandPowers;
pub use ops::*;
use terrace::prelude::*;
pub use types::*;

/// The ring dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    types: &[TYPES],
    attributes: &[ATTRIBUTES],
    materialize_constant: Some(|b, value, _| Some(ConstantOp::build(b, ResidueAttr::cast(value)?).into())),
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("ring", "Integers modulo n.")
};

/// `terrace opt`, with this dialect and its pass.
pub fn opt() -> terrace::Opt {
    let mut passes = terrace::pass_registry();
    passes.register::<ExpandPowers>();
    terrace::opt_with(terrace::context().with_dialect(&DIALECT), passes).named("ring-opt", "0.1.0")
}
