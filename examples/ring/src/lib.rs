//! A dialect of integers modulo n. `docs/tutorial.md` walks through it.

mod expand;
mod lower;
mod ops;
mod simplify;
mod types;

pub use expand::ExpandPowers;
pub use ops::*;
use terrace::prelude::*;
use terrace::to_llvm::ConvertToLlvm;
pub use types::*;

/// The ring dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    types: &[TYPES],
    attributes: &[ATTRIBUTES],
    materialize_constant: Some(|b, value, _| Some(ConstantOp::build(b, ResidueAttr::cast(value)?).into())),
    interfaces: Interfaces::new(&[ALWAYS_INLINE, &(&lower::Lowering as &dyn ConvertToLlvm)]),
    ..Dialect::new("ring", "Integers modulo n.")
};

/// The built-in dialects, and this one.
pub fn context() -> Context {
    terrace::context().with_dialect(&DIALECT)
}

/// `terrace opt`, with this dialect and its pass.
pub fn opt() -> terrace::Opt {
    let mut passes = terrace::pass_registry();
    passes.register::<ExpandPowers>();
    terrace::opt_with(context(), passes).named("ring-opt", "0.1.0")
}
