//! The spirv dialect: shaders and kernels as SPIR-V has them, with structured control flow as regions.

mod attributes;
pub mod availability;
pub mod constraints;
mod extra;
mod fold;
mod inline;
mod interfaces;
mod ops;
mod passes;
mod patterns;
mod syntax;
mod types;
mod verify;

pub use attributes::*;
pub use extra::*;
pub use ops::*;
pub use passes::*;
use terrace_api::prelude::*;
pub use types::*;

/// The spirv dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[
        &ARITHMETIC_OPS,
        &COMPOSITE_OPS,
        &CONTROL_OPS,
        &CONVERSION_OPS,
        &EXTRA_OPS,
        &GLSL_OPS,
        &GROUP_OPS,
        &IMAGE_OPS,
        &LOGICAL_OPS,
        &MEMORY_OPS,
        &OPENCL_OPS,
        &STRUCTURE_OPS,
    ],
    late_op: extra::op_named,
    types: &[TYPES, EXTRA_TYPES],
    attributes: &[ATTRIBUTES, enums::ENUM_ATTRIBUTES, enums::GRAMMAR_ENUM_ATTRIBUTES],
    dependencies: &[&terrace_ub::DIALECT],
    materialize_constant: Some(materialize_constant),
    verify_attribute: Some(verify::attributes::on_op),
    interfaces: Interfaces::new(&[
        &(&inline::InlineRules as &dyn Inliner),
        &(&verify::attributes::ParameterRules as &dyn SignatureAttributes),
    ]),
    ..Dialect::new("spirv", "Shaders and kernels as SPIR-V has them.")
};

fn materialize_constant(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Op> {
    terrace_ub::materialize_constant(b, value, ty).or_else(|| {
        let fits = constraints::is_spirv_type(ty) && verify::values::constant_fits(value, ty).is_ok();
        fits.then(|| ConstantOp::build(b, ty, value).into())
    })
}
