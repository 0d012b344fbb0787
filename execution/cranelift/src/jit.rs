//! Links a module into this process. Globals are placed first, so the code holds their addresses as constants.

use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use memmap2::MmapMut;
use terrace_api::prelude::*;

use crate::native::Code;
use crate::symbols::{Item, Symbols, Target, Unit, VARIADIC_STUB_START, items, locate, new_function};
use crate::{compile_units, constants, failure, helpers, host};

/// The code and the globals of a module.
pub struct Compiled {
    functions: FxHashMap<String, usize>,
    initializers: Vec<usize>,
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

    /// The C functions without arguments that give globals the values of their regions. Call them before any other.
    pub fn initializers(&self) -> &[usize] {
        &self.initializers
    }
}

/// Compiles a verified `builtin.module` of the llvm dialect, and optimises it unless `opt_level` is 0.
///
/// `resolve` gives the address of an external symbol, including those of the C and math libraries. A missing
/// symbol or an op that cannot be compiled is an error at its location. None of the code is run.
pub fn compile(
    ir: &Ir,
    module: Op,
    opt_level: u8,
    resolve: &(dyn Fn(&str) -> Option<usize> + Sync),
) -> Result<Compiled> {
    let (isa, items) = (host(false)?, items(ir, module)?);
    let mut code = Code::new(JITModule::new(JITBuilder::with_isa(isa.clone(), default_libcall_names())));
    let library = |name: &str| helpers::address(name).or_else(|| resolve(name)).map(Target::Address);
    let (mut symbols, mut units) = (Symbols::new(ir, module, &library), Vec::new());

    let size = items.iter().fold(1_usize, |total, item| match *item {
        Item::Global { size, alignment, .. } => total.saturating_add(size).saturating_add(alignment),
        _ => total,
    });
    let mut globals = MmapMut::map_anon(size).map_err(|cause| {
        module.error(ir, format_args!("cannot get {size} bytes for its globals: {cause}"))
    })?;
    let base = globals.as_mut_ptr().expose_provenance();
    let mut next = base;
    for item in items {
        let (name, target) = match item {
            Item::Function(op) => {
                let id = new_function(code.module())?;
                units.push(Unit { op: *op, id, initializes: None });
                (op.sym_name(ir), id.into())
            }
            Item::Global { op, size, alignment } => {
                let address = next.next_multiple_of(alignment);
                next = address + size;
                if let Some(value) = op.value(ir) {
                    let memory = &mut globals[address - base..next - base];
                    constants::write(ir, value, op.global_type(ir), memory)
                        .map_err(|cause| locate(ir, *op, cause))?;
                } else if !op.initializer(ir).is_empty(ir) {
                    units.push(Unit {
                        op: *op,
                        id: new_function(code.module())?,
                        initializes: Some(Target::Address(address)),
                    });
                }
                (op.sym_name(ir), Target::Address(address))
            }
            Item::External { name, is_weak, needs_stub } => {
                match resolve(&name.as_str()).or(is_weak.then_some(0)) {
                    Some(address @ 1..) if needs_stub => (name, variadic_stub(code.module(), address)?),
                    Some(address) => (name, Target::Address(address)),
                    None => continue,
                }
            }
        };
        symbols.targets.insert(name, target);
    }

    for (unit, body) in units.iter().zip(compile_units(ir, &units, &symbols, &*isa, opt_level)?) {
        code.module()
            .define_function_bytes(unit.id, body.alignment, &body.bytes, &body.relocations)
            .map_err(failure)?;
    }
    code.module().finalize_definitions().map_err(failure)?;
    let (mut functions, mut initializers) = (FxHashMap::default(), Vec::new());
    for unit in &units {
        if unit.initializes.is_some() {
            initializers.push(code.address(unit.id));
        } else if let Some(name) = unit.op.symbol_name(ir) {
            functions.insert(name.as_str().into_owned(), code.address(unit.id));
        }
    }
    Ok(Compiled { functions, initializers, _code: code, _globals: globals })
}

fn variadic_stub(jit: &mut JITModule, callee: usize) -> Result<Target> {
    const MOV_R11: &[u8] = &[0x49, 0xbb];
    const JMP_R11: &[u8] = &[0x41, 0xff, 0xe3];
    let (id, stub) =
        (new_function(jit)?, [VARIADIC_STUB_START, MOV_R11, &callee.to_le_bytes(), JMP_R11].concat());
    jit.define_function_bytes(id, 16, &stub, &[]).map_err(failure)?;
    Ok(id.into())
}
