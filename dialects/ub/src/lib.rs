//! The ub dialect: poison values and unreachable code.

mod attributes;
mod ops;

pub use attributes::*;
pub use ops::*;
use terrace_api::prelude::*;

/// The ub dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    attributes: &[ATTRIBUTES],
    materialize_constant: Some(materialize_constant),
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("ub", "Poison values and unreachable code.")
};

/// Creates the `ub.poison` of type `ty` for `value`, if that stands for poison.
pub fn materialize_constant(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Op> {
    is_poison(value).then(|| {
        let mut spec = PoisonOp::spec(b, ty);
        spec.set_attr_of(PoisonOp::VALUE, value);
        b.create(&spec)
    })
}
