//! Gives each function and global of a module its place.

use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use memmap2::MmapMut;
use terrace_api::prelude::*;
use terrace_llvm::{GlobalOp, LLVMFuncOp, Linkage};

use crate::{Resolve, constants, failure, lanes};

/// Where a symbol is.
#[derive(Clone, Copy)]
pub enum Target {
    /// In code that is yet to be linked.
    Code(FuncId),
    /// At a known address.
    Address(usize),
}

/// A region to compile.
pub struct Unit {
    /// A function or a global.
    pub op: Op,
    pub id: FuncId,
    /// For a global, the address at which to store the region's result.
    pub initializes: Option<usize>,
}

/// The symbols that code can name.
pub struct Symbols<'a> {
    targets: FxHashMap<Name, Target>,
    functions: FxHashMap<Name, LLVMFuncOp>,
    resolve: Resolve<'a>,
}

impl<'a> Symbols<'a> {
    /// Returns the symbols, the regions to compile, and the memory of the globals.
    pub fn declare(
        ir: &Ir,
        module: Op,
        jit: &mut JITModule,
        resolve: Resolve<'a>,
    ) -> Result<(Self, Vec<Unit>, MmapMut)> {
        let mut symbols = Self { targets: FxHashMap::default(), functions: FxHashMap::default(), resolve };
        let (mut units, mut globals, mut size) = (Vec::new(), Vec::new(), 1usize);
        for op in module.children(ir) {
            if let Some(function) = op.cast::<LLVMFuncOp>(ir) {
                let name = function.sym_name(ir);
                symbols.functions.insert(name, function);
                if function.body(ir).is_empty(ir) {
                    symbols.import(name, function.linkage(ir));
                    symbols.adapt_variadic(ir, function, jit)?;
                } else {
                    let id = new_function(jit)?;
                    symbols.targets.insert(name, Target::Code(id));
                    units.push(Unit { op, id, initializes: None });
                }
            } else if let Some(global) = op.cast::<GlobalOp>(ir) {
                let is_empty = global.value(ir).is_none() && global.initializer(ir).is_empty(ir);
                if is_empty && matches!(global.linkage(ir), Linkage::External | Linkage::ExternWeak) {
                    symbols.import(global.sym_name(ir), global.linkage(ir));
                    continue;
                }
                let layout = lanes::layout(global.global_type(ir)).map_err(|cause| locate(ir, op, cause))?;
                let alignment = layout.alignment.max(global.alignment(ir).map_or(16, i64::unsigned_abs));
                size = size.saturating_add(layout.stride() as usize).saturating_add(alignment as usize);
                globals.push((global, layout.stride() as usize, alignment as usize));
            } else if !op.name(ir).starts_with("llvm.") && !op.is_symbol(ir) {
                return Err(op.error(ir, "cannot be compiled: it is not in the llvm dialect"));
            }
        }

        let mut memory = MmapMut::map_anon(size).map_err(|cause| {
            module.error(ir, format_args!("cannot get {size} bytes for its globals: {cause}"))
        })?;
        let base = memory.as_mut_ptr().expose_provenance();
        let mut next = base;
        for (global, size, alignment) in globals {
            let address = next.next_multiple_of(alignment);
            next = address + size;
            symbols.targets.insert(global.sym_name(ir), Target::Address(address));
            if let Some(value) = global.value(ir) {
                constants::write(ir, value, global.global_type(ir), &mut memory[address - base..next - base])
                    .map_err(|cause| locate(ir, *global, cause))?;
            } else if !global.initializer(ir).is_empty(ir) {
                units.push(Unit { op: *global, id: new_function(jit)?, initializes: Some(address) });
            }
        }
        Ok((symbols, units, memory))
    }

    /// A symbol that is missing is an error only where it is used.
    fn import(&mut self, name: Name, linkage: Linkage) {
        let address = (self.resolve)(&name.as_str()).or((linkage == Linkage::ExternWeak).then_some(0));
        self.targets.extend(address.map(|address| (name, Target::Address(address))));
    }

    /// On x86-64 a variadic callee reads from `al` how many vector registers may hold arguments. Cranelift
    /// cannot set it, so such a function is reached through a stub that does.
    fn adapt_variadic(&mut self, ir: &Ir, function: LLVMFuncOp, jit: &mut JITModule) -> Result {
        const MOV_AL_8: &[u8] = &[0xb0, 8];
        const MOV_R11: &[u8] = &[0x49, 0xbb];
        const JMP_R11: &[u8] = &[0x41, 0xff, 0xe3];
        if cfg!(target_arch = "x86_64")
            && function.function_type(ir).is_var_arg()
            && let Some(target) = self.targets.get_mut(&function.sym_name(ir))
            && let Target::Address(address @ 1..) = *target
        {
            let id = new_function(jit)?;
            let stub = [MOV_AL_8, MOV_R11, &address.to_le_bytes(), JMP_R11].concat();
            jit.define_function_bytes(id, 16, &stub, &[]).map_err(failure)?;
            *target = Target::Code(id);
        }
        Ok(())
    }

    pub fn target(&self, name: Name) -> Result<Target> {
        self.targets.get(&name).copied().ok_or_else(|| missing(&name.as_str()))
    }

    pub fn function(&self, name: Name) -> Option<LLVMFuncOp> {
        self.functions.get(&name).copied()
    }

    /// The address of a function of the C or the math library.
    pub fn library(&self, name: &str) -> Result<usize> {
        (self.resolve)(name).ok_or_else(|| missing(name))
    }
}

fn missing(name: &str) -> Diagnostic {
    error!("needs the symbol '{name}', which neither the module nor a loaded library defines")
}

/// The linker only places bytes, so the signature that it is told does not matter.
fn new_function(jit: &mut JITModule) -> Result<FuncId> {
    let signature = jit.make_signature();
    jit.declare_anonymous_function(&signature).map_err(failure)
}

/// Blames `op` for an error that has no place yet.
pub fn locate(ir: &Ir, op: Op, cause: Diagnostic) -> Diagnostic {
    op.error(ir, cause.message())
}
