//! Writes a module as an object file.

use std::sync::{Mutex, PoisonError};

use cranelift_codegen::binemit::Reloc;
use cranelift_module::{
    self as clif, DataDescription, FuncId, Module, ModuleReloc, ModuleRelocTarget, default_libcall_names,
};
use cranelift_object::{ObjectBuilder, ObjectModule};
use terrace_api::prelude::*;
use terrace_llvm::{GlobalOp, Linkage};

use crate::lanes::unsupported;
use crate::symbols::{Item, Kind, Symbols, Target, Unit, VARIADIC_STUB_START, items, locate, new_function};
use crate::{compile_units, constants, failure, host};

/// The sections of the functions that run before `main` and after it.
const HOOK_SECTIONS: [&str; 2] = match cfg!(target_vendor = "apple") {
    true => ["__DATA,__mod_init_func,mod_init_funcs", "__DATA,__mod_term_func,mod_term_funcs"],
    false => [".init_array", ".fini_array"],
};

/// A symbol from elsewhere. It enters the file only if code refers to it.
#[derive(Default)]
struct Import {
    name: String,
    is_weak: bool,
    needs_stub: bool,
    id: Option<FuncId>,
}

/// A position-independent object file of a verified `builtin.module` of the llvm dialect, for the host's processor.
///
/// `hooks` name the functions that run before `main` and after it, in place of the module's own lists of global
/// constructors and destructors. They are not exported.
pub fn emit_object(ir: &Ir, module: Op, opt_level: u8, hooks: [Name; 2]) -> Result<Vec<u8>> {
    let isa = host(true)?;
    let mut file = ObjectModule::new(
        ObjectBuilder::new(isa.clone(), "module", default_libcall_names()).map_err(failure)?,
    );
    let imports = Mutex::new(Vec::new());
    let import = |import: Import| {
        let imports = &mut *imports.lock().unwrap_or_else(PoisonError::into_inner);
        imports.push(import);
        Target::Linked(Kind::Import, imports.len() as u32 - 1)
    };
    let library = |name: &str| Some(import(Import { name: name.to_owned(), ..Import::default() }));
    let (mut symbols, mut units) = (Symbols::new(ir, module, &library), Vec::new());
    for item in items(ir, module)? {
        let (name, target) = match item {
            Item::Function(op) => {
                let name = op.sym_name(ir);
                let linkage =
                    if hooks.contains(&name) { clif::Linkage::Local } else { linkage(op.linkage(ir)) };
                let id =
                    declare(&mut file, &name.as_str(), linkage).map_err(|cause| locate(ir, *op, cause))?;
                units.push(Unit { op: *op, id, initializes: None });
                (name, id.into())
            }
            Item::Global { op, size, alignment } => {
                let target = define_global(&mut file, ir, op, size, alignment)
                    .map_err(|cause| locate(ir, *op, cause))?;
                if !op.initializer(ir).is_empty(ir) {
                    units.push(Unit { op: *op, id: new_function(&mut file)?, initializes: Some(target) });
                }
                (op.sym_name(ir), target)
            }
            Item::External { name, is_weak, needs_stub } => {
                (name, import(Import { name: name.as_str().into_owned(), is_weak, needs_stub, id: None }))
            }
        };
        symbols.targets.insert(name, target);
    }

    let bodies = compile_units(ir, &units, &symbols, &*isa, opt_level)?;
    let mut imports = imports.into_inner().unwrap_or_else(PoisonError::into_inner);
    for (unit, mut body) in units.iter().zip(bodies) {
        for relocation in &mut body.relocations {
            if let ModuleRelocTarget::User { namespace, index } = relocation.name
                && namespace == Kind::Import as u32
            {
                relocation.name = imports[index as usize].declare(&mut file)?.into();
            }
        }
        file.define_function_bytes(unit.id, body.alignment, &body.bytes, &body.relocations)
            .map_err(failure)?;
    }
    let [start, finish] = hooks.map(|hook| units.iter().find(|unit| unit.op.symbol_name(ir) == Some(hook)));
    let initializers = units.iter().filter(|unit| unit.initializes.is_some());
    list_functions(&mut file, HOOK_SECTIONS[0], initializers.chain(start))?;
    list_functions(&mut file, HOOK_SECTIONS[1], finish.into_iter())?;

    let mut product = file.finish();
    for import in imports.iter().filter(|import| import.is_weak) {
        if let Some(symbol) = product.object.symbol_id(import.name.as_bytes()) {
            product.object.symbol_mut(symbol).weak = true;
        }
    }
    product.emit().map_err(failure)
}

fn linkage(linkage: Linkage) -> clif::Linkage {
    match linkage {
        Linkage::External => clif::Linkage::Export,
        Linkage::Private | Linkage::Internal | Linkage::AvailableExternally | Linkage::Appending => {
            clif::Linkage::Local
        }
        _ => clif::Linkage::Preemptible,
    }
}

fn checked_name(name: &str) -> Result<&str> {
    ensure!(!name.is_empty() && !name.contains('\0'), "an object file cannot hold the name {name:?}");
    Ok(name)
}

fn declare(file: &mut ObjectModule, name: &str, linkage: clif::Linkage) -> Result<FuncId> {
    let signature = file.make_signature();
    file.declare_function(checked_name(name)?, linkage, &signature).map_err(failure)
}

fn define_global(
    file: &mut ObjectModule,
    ir: &Ir,
    op: GlobalOp,
    size: usize,
    alignment: usize,
) -> Result<Target> {
    if op.attr(ir, "thread_local_").is_some() {
        return Err(unsupported("a thread-local global"));
    }
    let mut data = DataDescription::new();
    ensure!(alignment.is_power_of_two(), "its alignment must be a power of two");
    data.set_align(alignment as u64);
    match op.value(ir) {
        Some(value) => {
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(size).map_err(|_| error!("cannot get {size} bytes for it"))?;
            bytes.resize(size, 0);
            constants::write(ir, value, op.global_type(ir), &mut bytes)?;
            data.define(bytes.into());
        }
        None => data.define_zeroinit(size),
    }
    let is_writable = op.attr_of(ir, GlobalOp::CONSTANT).is_none() || op.value(ir).is_none();
    let name = op.sym_name(ir).as_str();
    let id = file
        .declare_data(checked_name(&name)?, linkage(op.linkage(ir)), is_writable, false)
        .map_err(failure)?;
    file.define_data(id, &data).map_err(failure)?;
    Ok(Target::Linked(Kind::Data, id.as_u32()))
}

impl Import {
    fn declare(&mut self, file: &mut ObjectModule) -> Result<FuncId> {
        const JMP: &[u8] = &[0xe9, 0, 0, 0, 0];
        if let Some(id) = self.id {
            return Ok(id);
        }
        let mut id = declare(file, &self.name, clif::Linkage::Import)?;
        if self.needs_stub {
            let stub = [VARIADIC_STUB_START, JMP].concat();
            let jump = ModuleReloc {
                offset: stub.len() as u32 - 4,
                kind: Reloc::X86CallPLTRel4,
                name: id.into(),
                addend: -4,
            };
            id = new_function(file)?;
            file.define_function_bytes(id, 16, &stub, &[jump]).map_err(failure)?;
        }
        Ok(*self.id.insert(id))
    }
}

fn list_functions<'a>(
    file: &mut ObjectModule,
    section: &str,
    units: impl Iterator<Item = &'a Unit>,
) -> Result {
    let (mut list, mut size) = (DataDescription::new(), 0);
    for unit in units {
        let function = file.declare_func_in_data(unit.id, &mut list);
        list.write_function_addr(size as u32, function);
        size += size_of::<usize>();
    }
    list.define(vec![0; size].into());
    list.set_align(size_of::<usize>() as u64);
    list.set_custom_section(section);
    let id = file.declare_anonymous_data(true, false).map_err(failure)?;
    file.define_data(id, &list).map_err(failure)
}
