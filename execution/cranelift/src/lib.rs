//! Compiles the llvm dialect to machine code in this process, with Cranelift.
//!
//! Every value becomes a flat list of scalars, its *lanes*, or of 128-bit *packs* of them. Functions are translated and compiled in
//! parallel, then linked. Globals are placed first, so the code holds their addresses as constants.

mod constants;
mod function;
mod helpers;
mod lanes;
mod native;
mod symbols;
mod tuning;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, ModuleReloc, default_libcall_names};
use memmap2::MmapMut;
use rayon::prelude::*;
use terrace_api::prelude::*;

use crate::native::Code;
use crate::symbols::{Symbols, Unit};

/// Gives the address of an external symbol.
type Resolve<'a> = &'a (dyn Fn(&str) -> Option<usize> + Sync);

/// The code and the globals of a module.
pub struct Compiled {
    functions: FxHashMap<String, usize>,
    _code: Code,
    _globals: MmapMut,
}

impl Compiled {
    /// Where a function that the module defines starts. The address is valid until this is dropped.
    ///
    /// A function whose arguments and result are numbers and pointers follows the C ABI.
    pub fn address(&self, function: &str) -> Option<usize> {
        self.functions.get(function).copied()
    }
}

/// Compiles a verified `builtin.module` of the llvm dialect, and optimises it unless `opt_level` is 0.
///
/// `resolve` gives the address of an external symbol, including those of the C and math libraries. A missing
/// symbol or an op that cannot be compiled is an error at its location. Global constructors are not run.
pub fn compile(
    ir: &Ir,
    module: Op,
    opt_level: u8,
    resolve: &(dyn Fn(&str) -> Option<usize> + Sync),
) -> Result<Compiled> {
    let isa = host()?;
    let mut code = Code::new(JITModule::new(JITBuilder::with_isa(isa.clone(), default_libcall_names())));
    let (symbols, units, globals) = Symbols::declare(ir, module, code.module(), resolve)?;
    let bodies: Vec<_> =
        units.par_iter().map(|unit| Body::compile(ir, unit, &symbols, &*isa, opt_level)).collect();
    for (unit, body) in units.iter().zip(bodies) {
        let Body { alignment, bytes, relocations } = body?;
        code.module().define_function_bytes(unit.id, alignment, &bytes, &relocations).map_err(failure)?;
    }
    code.module().finalize_definitions().map_err(failure)?;

    let mut functions = FxHashMap::default();
    for unit in &units {
        if unit.initializes.is_some() {
            code.run_initializer(unit.id);
        } else if let Some(name) = unit.op.symbol_name(ir) {
            functions.insert(name.as_str().into_owned(), code.address(unit.id));
        }
    }
    Ok(Compiled { functions, _code: code, _globals: globals })
}

/// The machine code of one function, before linking.
struct Body {
    alignment: u64,
    bytes: Vec<u8>,
    relocations: Vec<ModuleReloc>,
}

impl Body {
    fn compile(
        ir: &Ir,
        unit: &Unit,
        symbols: &Symbols<'_>,
        isa: &dyn TargetIsa,
        opt_level: u8,
    ) -> Result<Self> {
        let function = function::translate(ir, unit, symbols, isa)?;
        let mut context = cranelift_codegen::Context::for_function(function);
        let failed = |cause| unit.op.error(ir, format_args!("cannot be compiled: {cause:?}"));
        if opt_level > 0 {
            tuning::optimize(&mut context, isa).map_err(failed)?;
        }
        context.compile(isa, &mut ControlPlane::default()).map_err(|error| failed(error.inner))?;
        Ok(Self::of(&context, unit.id))
    }

    fn of(context: &cranelift_codegen::Context, id: FuncId) -> Self {
        let buffer = &context.compiled_code().expect("the function was compiled").buffer;
        let relocations =
            buffer.relocs().iter().map(|at| ModuleReloc::from_mach_reloc(at, &context.func, id));
        Self {
            alignment: buffer.alignment.into(),
            bytes: buffer.data().to_vec(),
            relocations: relocations.collect(),
        }
    }
}

fn host() -> Result<OwnedTargetIsa> {
    let mut flags = settings::builder();
    for (name, value) in [
        // `tuning` runs Cranelift's optimiser itself, to have the last word.
        ("opt_level", "none"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        // For `i128` arguments and results.
        ("enable_llvm_abi_extensions", "true"),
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
