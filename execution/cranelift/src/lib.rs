//! Compiles the llvm dialect with Cranelift, to machine code in this process or to an object file.
//!
//! Every value becomes a flat list of scalars, its *lanes*, or of 128-bit *packs* of them. Functions are
//! translated, tuned and compiled in parallel, then linked.

mod constants;
mod function;
mod helpers;
mod jit;
mod lanes;
#[expect(unsafe_code, reason = "it unmaps generated code")]
mod native;
mod object;
mod placement;
mod symbols;
mod tuning;

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_module::ModuleReloc;
pub use jit::{Compiled, compile};
pub use object::emit_object;
use terrace_api::prelude::*;
use terrace_support::threads;

use crate::symbols::{Symbols, Unit};
use crate::tuning::SmallFunctions;

/// The machine code of one function, before linking.
struct Body {
    alignment: u64,
    bytes: Vec<u8>,
    relocations: Vec<ModuleReloc>,
}

/// Gives a body for each unit, or the error of the first that has one.
fn compile_units(
    ir: &Ir,
    units: &[Unit],
    symbols: &Symbols<'_>,
    isa: &dyn TargetIsa,
    opt_level: u8,
) -> Result<Vec<Body>> {
    let translate = |unit: &Unit| function::translate(ir, unit, symbols, isa);
    let small = (opt_level > 0).then(|| SmallFunctions::among(ir, units, translate));
    let compile = |context: &mut Context, unit: &Unit| {
        context.clear();
        context.func = translate(unit)?;
        let failed = |cause| unit.op.error(ir, format_args!("cannot be compiled: {cause:?}"));
        if let Some(small) = &small {
            tuning::optimize(context, isa, small).map_err(failed)?;
        }
        context.compile(isa, &mut ControlPlane::default()).map_err(|error| failed(error.inner))?;
        let code = context.compiled_code().expect("the function was compiled");
        let buffer = &code.buffer;
        let relocations =
            buffer.relocs().iter().map(|at| ModuleReloc::from_mach_reloc(at, &context.func, unit.id));
        let mut body = Body {
            alignment: buffer.alignment.into(),
            bytes: buffer.data().to_vec(),
            relocations: relocations.collect(),
        };
        if opt_level > 0 && cfg!(target_arch = "x86_64") {
            placement::shift_loops(&mut body, code);
        }
        Ok(body)
    };
    // The largest go first, so that no thread is left with one at the end.
    let mut jobs: Vec<_> = units.iter().enumerate().collect();
    jobs.sort_by_key(|(_, unit)| std::cmp::Reverse(unit.op.size_estimate(ir)));
    let mut bodies =
        threads::map_with(ir.context().uses_threads(), jobs, Context::new, |context, (index, unit)| {
            (index, compile(context, unit))
        });
    bodies.sort_by_key(|&(index, _)| index);
    bodies.into_iter().map(|(_, body)| body).collect()
}

fn host(is_position_independent: bool) -> Result<OwnedTargetIsa> {
    let mut flags = settings::builder();
    for (name, value) in [
        // `tuning` runs Cranelift's optimiser itself, to have the last word.
        ("opt_level", "none"),
        ("is_pic", if is_position_independent { "true" } else { "false" }),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        // For `i128` arguments and results.
        ("enable_llvm_abi_extensions", "true"),
        // For `placement`.
        ("machine_code_cfg_info", "true"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).map_err(failure)?;
    }
    cranelift_native::builder().map_err(failure)?.finish(settings::Flags::new(flags)).map_err(failure)
}

fn failure(cause: impl std::fmt::Display) -> Diagnostic {
    error!("cannot generate code: {cause}")
}
