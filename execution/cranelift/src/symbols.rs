//! Where the functions and globals that code names are.

use cranelift_codegen::ir::UserExternalName;
use cranelift_module::{FuncId, Module};
use terrace_api::prelude::*;
use terrace_llvm::{GlobalOp, LLVMFuncOp, Linkage};

use crate::{failure, lanes};

/// On x86-64 a variadic callee reads from `al` how many vector registers may hold arguments. Cranelift cannot
/// set it, so such a function is reached through a stub that starts with this instruction, `mov al, 8`.
pub const VARIADIC_STUB_START: &[u8] = &[0xb0, 8];

/// Where a symbol is.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// Wherever the linker puts it, which knows it by a kind and a number.
    Linked(Kind, u32),
    /// At a known address.
    Address(usize),
}

/// The first two are the namespaces of `cranelift_module`.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    Data,
    Import,
}

impl Kind {
    pub fn name(self, number: u32) -> UserExternalName {
        UserExternalName::new(self as u32, number)
    }
}

impl From<FuncId> for Target {
    fn from(id: FuncId) -> Self {
        Self::Linked(Kind::Function, id.as_u32())
    }
}

/// A region to compile.
pub struct Unit {
    /// A function or a global.
    pub op: Op,
    pub id: FuncId,
    /// For a global, where to store the region's result.
    pub initializes: Option<Target>,
}

/// A symbol that a module defines or declares.
pub enum Item {
    Function(LLVMFuncOp),
    Global { op: GlobalOp, size: usize, alignment: usize },
    External { name: Name, is_weak: bool, needs_stub: bool },
}

pub fn items(ir: &Ir, module: Op) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for op in module.children(ir) {
        let external = |name, linkage, needs_stub| Item::External {
            name,
            is_weak: linkage == Linkage::ExternWeak,
            needs_stub,
        };
        if let Some(function) = op.cast::<LLVMFuncOp>(ir) {
            let needs_stub = cfg!(target_arch = "x86_64") && function.function_type(ir).is_var_arg();
            items.push(match function.body(ir).is_empty(ir) {
                true => external(function.sym_name(ir), function.linkage(ir), needs_stub),
                false => Item::Function(function),
            });
        } else if let Some(global) = op.cast::<GlobalOp>(ir) {
            let is_empty = global.value(ir).is_none() && global.initializer(ir).is_empty(ir);
            if is_empty && matches!(global.linkage(ir), Linkage::External | Linkage::ExternWeak) {
                items.push(external(global.sym_name(ir), global.linkage(ir), false));
                continue;
            }
            let layout = lanes::layout(global.global_type(ir)).map_err(|cause| locate(ir, op, cause))?;
            let alignment = layout.alignment.max(global.alignment(ir).map_or(16, i64::unsigned_abs));
            items.push(Item::Global {
                op: global,
                size: layout.stride() as usize,
                alignment: alignment as usize,
            });
        } else if !op.name(ir).starts_with("llvm.") && !op.is_symbol(ir) {
            return Err(op.error(ir, "cannot be compiled: it is not in the llvm dialect"));
        }
    }
    Ok(items)
}

/// The symbols that code can name.
pub struct Symbols<'a> {
    pub targets: FxHashMap<Name, Target>,
    functions: FxHashMap<Name, LLVMFuncOp>,
    library: &'a (dyn Fn(&str) -> Option<Target> + Sync),
}

impl<'a> Symbols<'a> {
    /// `library` finds the functions that the back end itself calls.
    pub fn new(ir: &Ir, module: Op, library: &'a (dyn Fn(&str) -> Option<Target> + Sync)) -> Self {
        let functions = module.children(ir).filter_map(|op| op.cast::<LLVMFuncOp>(ir));
        Self {
            targets: FxHashMap::default(),
            functions: functions.map(|op| (op.sym_name(ir), op)).collect(),
            library,
        }
    }

    /// A symbol that is missing is an error only where it is used.
    pub fn target(&self, name: Name) -> Result<Target> {
        self.targets.get(&name).copied().ok_or_else(|| missing(&name.as_str()))
    }

    pub fn function(&self, name: Name) -> Option<LLVMFuncOp> {
        self.functions.get(&name).copied()
    }

    /// A function of the C library, the math library or the compiler's support library.
    pub fn library(&self, name: &str) -> Result<Target> {
        (self.library)(name).ok_or_else(|| missing(name))
    }
}

fn missing(name: &str) -> Diagnostic {
    error!("needs the symbol '{name}', which neither the module nor a loaded library defines")
}

/// The linker only places bytes, so the signature that it is told does not matter.
pub fn new_function(linker: &mut impl Module) -> Result<FuncId> {
    let signature = linker.make_signature();
    linker.declare_anonymous_function(&signature).map_err(failure)
}

/// Blames `op` for an error that has no place yet.
pub fn locate(ir: &Ir, op: Op, cause: Diagnostic) -> Diagnostic {
    op.error(ir, cause.message())
}
