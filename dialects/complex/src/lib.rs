//! The complex dialect: constants, arithmetic and elementary functions on complex numbers.

mod attributes;
mod fold;
mod ops;
mod patterns;
mod syntax;
mod verify;

pub use attributes::*;
pub use ops::*;
use terrace_api::prelude::*;

/// The complex dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    attributes: &[ATTRIBUTES],
    dependencies: &[&terrace_arith::DIALECT],
    materialize_constant: Some(materialize_constant),
    patterns: &[Pattern { name: "merge_bitcasts", apply: patterns::merge_bitcasts }],
    pattern_roots: |def| def == terrace_arith::BitcastOp::def(),
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("complex", "Constants, arithmetic and elementary functions on complex numbers.")
};

/// Creates the `complex.constant` for a pair of parts, or else what the arith dialect would for `value`.
pub fn materialize_constant(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Op> {
    match (value.as_array(), ty.as_complex()) {
        (Some(parts), Some(part_type)) if verify::are_parts(parts, part_type) => {
            Some(ConstantOp::build(b, ty, parts).into())
        }
        _ => terrace_arith::materialize_constant(b, value, ty),
    }
}
