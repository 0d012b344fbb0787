//! The LLVM back end: optimises a module of the llvm dialect for the host and links it into this process.
//!
//! LLVM's shared library is loaded on first use, so nothing of LLVM is needed to build this crate. The
//! module goes to LLVM as text and comes back as an object file, whose undefined symbols say exactly what
//! the caller has to supply, the calls that LLVM itself adds among them.

#[allow(unsafe_code, reason = "loads LLVM")]
mod api;
#[allow(unsafe_code, reason = "calls LLVM")]
mod codegen;
mod failure;
#[allow(unsafe_code, reason = "calls LLVM")]
mod linker;

use terrace_api::prelude::*;

use crate::api::Api;
use crate::codegen::Object;
use crate::linker::Linker;

/// Machine code in this process, which lives until this is dropped.
pub struct Compiled {
    addresses: FxHashMap<String, usize>,
    _code: Linker,
}

impl Compiled {
    /// The address of a function that the module exports, or names as a global constructor or destructor.
    pub fn address(&self, function: &str) -> Option<usize> {
        self.addresses.get(function).copied()
    }
}

/// Whether LLVM's shared library is installed.
pub fn is_available() -> bool {
    Api::get().is_ok()
}

/// Compiles `module`, the verified root of `ir`, at an `opt_level` from 0 to 3.
///
/// `resolve` gives the address of an external symbol. A missing symbol or an op that cannot be compiled is
/// an error at its location. Running global constructors and destructors is left to the caller.
pub fn compile(
    ir: &Ir,
    module: Op,
    opt_level: u8,
    resolve: &(dyn Fn(&str) -> Option<usize> + Sync),
) -> Result<Compiled> {
    // The linker would accept these, and give them memory that belongs to the process.
    if let Some(global) = module.children(ir).find(|op| op.attr(ir, "thread_local_").is_some()) {
        return Err(global.error(ir, "a thread-local global cannot be run in place; use --emit-object"));
    }
    let object = generate(ir, module, opt_level, codegen::Purpose::Jit)?;
    let failed = |cause| module.error(ir, format_args!("LLVM cannot link the module: {cause}"));
    let linker = Linker::new(Api::get().map_err(Diagnostic::error)?).map_err(failed)?;
    for name in linker.undefined_symbols(&object.bytes).map_err(failed)? {
        match (resolve(&name), module.symbol_named(ir, Name::new(&name))) {
            (Some(address), _) => linker.define(&name, address).map_err(failed)?,
            (None, Some(declaration)) if !object.weak_imports.contains(&name) => {
                return Err(declaration.error(
                    ir,
                    format_args!("nothing defines `{name}`; name the library that does with --shared-libs"),
                ));
            }
            // The linker makes its own symbols, and looks in this process for the compiler's helpers.
            (None, _) => {}
        }
    }
    linker.add(&object.bytes).map_err(failed)?;
    let located =
        object.functions.into_iter().map(|name| linker.lookup(&name).map(|address| (name, address)));
    let addresses = located.collect::<Result<_, _>>().map_err(failed)?;
    Ok(Compiled { addresses, _code: linker })
}

/// A position-independent object file of `module`, the verified root of `ir`, for the host's processor.
pub fn emit_object(ir: &Ir, module: Op, opt_level: u8) -> Result<Vec<u8>> {
    Ok(generate(ir, module, opt_level, codegen::Purpose::File)?.bytes)
}

fn generate(ir: &Ir, module: Op, opt_level: u8, purpose: codegen::Purpose) -> Result<Object> {
    if module != ir.root() {
        return Err(module.error(ir, "the LLVM back end compiles only the outermost module"));
    }
    let api = Api::get().map_err(Diagnostic::error)?;
    let source = terrace_llvm_ir::export(ir)?;
    failure::contain(move || codegen::generate(api, &source, opt_level.min(3), purpose)).map_err(|cause| {
        let reason = cause.lines().next().unwrap_or_default();
        failure::culprit(ir, module, &cause).error(ir, format_args!("LLVM cannot compile this: {reason}"))
    })
}
