//! The functions that the lowering adds to a module, each once.

use terrace_api::prelude::*;
use terrace_func::{CallOp, FuncOp, ReturnOp};

/// What holds for the whole module, and the functions that have been added to it so far.
pub struct Helpers {
    /// See [`LowerSparseStorage::has_runtime`](crate::LowerSparseStorage::has_runtime).
    pub has_runtime: bool,
    /// Whether the program may write through a view of an array, so that a new tensor must not share an old one's.
    pub may_write_arrays: bool,
    defined: FxHashMap<(Op, String), (Name, Types)>,
}

impl Helpers {
    pub fn new(has_runtime: bool, may_write_arrays: bool) -> Self {
        Self { has_runtime, may_write_arrays, defined: FxHashMap::default() }
    }

    /// Calls the function that `body` builds. `base` starts its name, and `variant` tells it from others of that base.
    pub fn call(
        &mut self,
        b: &mut Builder<'_>,
        base: &str,
        variant: impl std::fmt::Display,
        arguments: &[Value],
        body: impl FnOnce(&mut Builder<'_>, &mut Self, &[Value]) -> Values,
    ) -> Values {
        let key = (module_at(b), format!("{base} {variant}"));
        if !self.defined.contains_key(&key) {
            let (name, inputs) = (key.0.unused_symbol_name(b, base), types_of(b, arguments));
            let function = declare(b, name, Type::function(&inputs, &[]));
            let results = b.fill_block(function.body(b), &inputs, |b, arguments| {
                let results = body(b, self, arguments);
                ReturnOp::build(b, &results);
                types_of(b, &results)
            });
            function.set_function_type(b, Type::function(&inputs, &results));
            self.defined.insert(key.clone(), (name, results));
        }
        let (name, results) = &self.defined[&key];
        CallOp::build(b, results, arguments, *name).results(b)
    }
}

/// Calls the C function `name`. It takes memrefs as pointers to their descriptors.
pub fn call_external(b: &mut Builder<'_>, name: &str, arguments: &[Value], results: &[Type]) -> CallOp {
    let (name, inputs) = (Name::new(name), types_of(b, arguments));
    if module_at(b).symbol_named(b, name).is_none() {
        let function = declare(b, name, Type::function(&inputs, results));
        let has_memrefs = inputs.iter().any(|ty| ty.is_memref());
        b.set_attr(function, "llvm.emit_c_interface", has_memrefs.then_some(Attr::UNIT));
    }
    CallOp::build(b, results, arguments, name)
}

fn module_at(b: &Builder<'_>) -> Op {
    let holder = b.point.block(b).parent_op(b);
    holder.and_then(|op| op.nearest_symbol_table(b)).unwrap_or_else(|| b.root())
}

fn declare(b: &mut Builder<'_>, name: Name, ty: Type) -> FuncOp {
    let block = module_at(b).region(b, 0).entry(b).expect("a module that holds ops has a block");
    let function = b.at(InsertPoint::End(block), |b| FuncOp::build(b, name, ty));
    b.set_visibility(function, Visibility::Private);
    function
}
