//! Functions, globals and the references to them.

use terrace_api::prelude::*;

use super::constants;
use crate::*;

/// The symbol that `user` means by `name`.
pub fn named(ir: &Ir, user: Op, name: Name) -> Result<Op> {
    user.lookup_symbol(ir, name).ok_or_else(|| {
        let symbols = user.nearest_symbol_table(ir).into_iter().flat_map(|table| table.children(ir));
        let known = symbols.filter_map(|symbol| symbol.symbol_name(ir).map(|name| name.to_string()));
        error!("there is no symbol '{name}'{}", did_you_mean(&name.as_str(), known))
    })
}

pub fn in_module(op: Op, ir: &Ir) -> Result {
    let module = Traits::SymbolTable.and(Traits::IsolatedFromAbove);
    ensure!(op.parent_op(ir).is_none_or(|parent| parent.has(ir, module)), "must be directly in a module");
    Ok(())
}

pub fn comdat_reference(op: Op, ir: &Ir) -> Result {
    let Some(reference) = op.attr(ir, "comdat") else { return Ok(()) };
    let is_selector =
        op.resolve_symbol(ir, reference).is_some_and(|symbol| symbol.is::<ComdatSelectorOp>(ir));
    ensure!(is_selector, "{reference} is no llvm.comdat_selector");
    Ok(())
}

pub fn comdat(op: ComdatOp, ir: &Ir) -> Result {
    match op.body(ir).ops(ir).find(|inner| !inner.is::<ComdatSelectorOp>(ir)) {
        Some(inner) => Err(inner.error(ir, "cannot be in an llvm.comdat, which holds only selectors")),
        None => Ok(()),
    }
}

pub fn function(op: LLVMFuncOp, ir: &Ir) -> Result {
    let linkage = op.linkage(ir);
    ensure!(linkage != Linkage::Common, "only a global can have 'common' linkage");
    if op.is_declaration(ir) {
        let is_external = matches!(linkage, Linkage::External | Linkage::ExternWeak);
        ensure!(
            is_external,
            "has no body, so its linkage must be 'external' or 'extern_weak', not '{linkage}'"
        );
        return Ok(());
    }
    ensure!(!(op.no_inline(ir) && op.always_inline(ir)), "cannot have both 'no_inline' and 'always_inline'");
    ensure!(op.no_inline(ir) || !op.optimize_none(ir), "'optimize_none' needs 'no_inline'");
    if let Some(ty) = op.function_type(ir).inputs().iter().find(|&&ty| !is_compatible(ty)) {
        bail!("takes {ty}, which LLVM does not have");
    }
    function_body(op, ir)
}

/// Checks what only an `llvm.func` demands of its ops, for a body that comes from another kind of function.
pub fn check_adopted_body(function: LLVMFuncOp, ir: &Ir) -> Result {
    let asks_function = |op: &Op| op.is::<ReturnOp>(ir) || op.is::<LandingpadOp>(ir);
    function.pre_order_in_body(ir).filter(asks_function).try_for_each(|op| op.verify(ir))?;
    function_body(function, ir)
}

/// Checks that exceptions have one type, and that no block tag is repeated.
fn function_body(function: LLVMFuncOp, ir: &Ir) -> Result {
    let (mut exception, mut tags) = (None, FxHashSet::default());
    for op in function.body(ir).ops(ir) {
        let thrown = op.cast::<ResumeOp>(ir).map(|resume| resume.value(ir));
        if let Some(value) = thrown.or_else(|| Some(op.cast::<LandingpadOp>(ir)?.result(ir))) {
            let (found, first) = (value.ty(ir), *exception.get_or_insert(value.ty(ir)));
            ensure!(found == first, "its exceptions must have one type, but there are {first} and {found}");
        } else if let Some(tag) = op.cast::<BlockTagOp>(ir).map(|op| op.tag(ir).id())
            && !tags.insert(tag)
        {
            return Err(op.error(ir, format!("the tag {tag} is already used in this function")));
        }
    }
    Ok(())
}

fn storable(ty: Type) -> Result {
    let is_function = LLVMFunctionType::cast(ty).is_some();
    ensure!(is_compatible_outer(ty) && (is_member(ty) || is_function), "a symbol cannot have type {ty}");
    Ok(())
}

fn is_zero(value: Attr) -> bool {
    if let Some(items) = value.as_array() {
        items.iter().copied().all(is_zero)
    } else if let Some(elements) = value.as_elements() {
        elements.splat_value().map_or_else(|| elements.iter().all(is_zero), is_zero)
    } else {
        value.as_apint().is_some_and(|integer| integer.is_zero())
            || value.as_float().is_some_and(|float| float.is_zero())
    }
}

pub fn global(op: GlobalOp, ir: &Ir) -> Result {
    let (ty, value) = (op.global_type(ir), op.value(ir));
    storable(ty)?;
    if let Some(text) = value.and_then(Attr::as_bytes) {
        constants::string(text, ty)?;
    }
    if let Some(target) = LLVMTargetExtType::cast(ty) {
        ensure!(target.is_plain_data(), "a global cannot have type {ty}");
        ensure!(value.is_none(), "no attribute has type {ty}; use a region with llvm.mlir.zero");
    }
    match op.linkage(ir) {
        Linkage::Common => {
            ensure!(value.is_none_or(is_zero), "with 'common' linkage, its value must be zero")
        }
        Linkage::Appending => {
            ensure!(LLVMArrayType::cast(ty).is_some(), "only an array can have 'appending' linkage")
        }
        _ => {}
    }
    if let Some(alignment) = op.alignment(ir) {
        ensure!(alignment.count_ones() == 1, "its alignment must be a power of two, but is {alignment}");
    }
    Ok(())
}

/// What the region of a global or alias gives.
fn initial_value(op: Op, ir: &Ir) -> Option<Value> {
    op.region(ir, 0).entry(ir)?.last_op(ir)?.cast::<ReturnOp>(ir)?.value(ir)
}

/// Checks that the region of `op` gives a value that `accept` takes, and has no effects.
fn initializer(op: Op, ir: &Ir, accept: impl FnOnce(Type) -> Result) -> Result {
    accept(initial_value(op, ir).ok_or_else(|| error!("its region must return a value"))?.ty(ir))?;
    match op.region(ir, 0).ops(ir).find(|&inner| !is_memory_effect_free(ir, inner)) {
        Some(inner) => Err(inner.error(ir, "may have effects, so it cannot be in an initializer")),
        None => Ok(()),
    }
}

pub fn global_initializer(op: GlobalOp, ir: &Ir) -> Result {
    if op.initializer(ir).is_empty(ir) {
        return Ok(());
    }
    initializer(*op, ir, |found| {
        ensure!(
            found == op.global_type(ir),
            "has type {}, but its region returns {found}",
            op.global_type(ir)
        );
        Ok(())
    })?;
    ensure!(op.value(ir).is_none(), "has both a value and a region; keep one");
    Ok(())
}

fn names_a_definition(linkage: Linkage) -> bool {
    !matches!(linkage, Linkage::Appending | Linkage::ExternWeak | Linkage::Common)
}

pub fn alias(op: AliasOp, ir: &Ir) -> Result {
    ensure!(names_a_definition(op.linkage(ir)), "cannot have '{}' linkage", op.linkage(ir));
    storable(op.alias_type(ir))
}

pub fn alias_initializer(op: Op, ir: &Ir) -> Result {
    initializer(op, ir, |found| {
        ensure!(is_pointer(found), "its region must return a pointer, not {found}");
        Ok(())
    })
}

/// The symbol whose plain address an alias stands for.
fn aliasee(alias: AliasOp, ir: &Ir) -> Option<Op> {
    alias.lookup_symbol(ir, initial_value(*alias, ir)?.defined_by::<AddressOfOp>(ir)?.global_name(ir))
}

pub fn ifunc(op: IFuncOp, ir: &Ir) -> Result {
    let linkage = op.linkage(ir);
    ensure!(
        names_a_definition(linkage) && linkage != Linkage::AvailableExternally,
        "cannot have '{linkage}' linkage"
    );
    ensure!(is_pointer(op.resolver_type(ir)), "the type of its resolver must be a pointer");
    Ok(())
}

pub fn resolver(op: IFuncOp, ir: &Ir) -> Result {
    let (mut symbol, mut seen) = (named(ir, *op, op.resolver(ir))?, FxHashSet::default());
    while let Some(alias) = symbol.cast::<AliasOp>(ir) {
        ensure!(seen.insert(symbol), "its resolver is an alias of itself");
        let Some(next) = aliasee(alias, ir) else { return Ok(()) };
        symbol = next;
    }
    let Some(function) = symbol.cast::<LLVMFuncOp>(ir) else { bail!("its resolver must be an llvm.func") };
    let is_defined = !function.is_declaration(ir) && function.linkage(ir) != Linkage::AvailableExternally;
    ensure!(is_defined, "its resolver must be defined in this module");
    ensure!(
        function.function_type(ir).result().is_some_and(is_pointer),
        "its resolver must return a pointer"
    );
    Ok(())
}

pub fn address_of(op: AddressOfOp, ir: &Ir) -> Result {
    let name = op.global_name(ir);
    let symbol = named(ir, *op, name)?;
    let wanted = if let Some(global) = symbol.cast::<GlobalOp>(ir) {
        Some(*LLVMPointerType::new(global.addr_space(ir).unsigned_abs()))
    } else if symbol.is::<AliasOp>(ir) {
        initial_value(symbol, ir).map(|address| address.ty(ir))
    } else {
        let is_function = symbol.is::<LLVMFuncOp>(ir) || symbol.is::<IFuncOp>(ir);
        ensure!(is_function, "@{name} is a {}, which has no LLVM address", symbol.name(ir));
        None
    };
    match (wanted, op.result(ir).ty(ir)) {
        (Some(wanted), found) if wanted != found => {
            bail!("the address of @{name} has type {wanted}, not {found}")
        }
        _ => Ok(()),
    }
}

pub fn local_equivalent(op: DSOLocalEquivalentOp, ir: &Ir) -> Result {
    let name = op.function_name(ir);
    let symbol = named(ir, *op, name)?;
    if let Some(function) = symbol.cast::<LLVMFuncOp>(ir) {
        ensure!(function.linkage(ir) != Linkage::ExternWeak, "@{name} is 'extern_weak', so it may not exist");
    } else {
        let target = symbol.cast(ir).and_then(|alias| aliasee(alias, ir));
        let is_function =
            target.is_some_and(|target| target.is::<LLVMFuncOp>(ir) || target.is::<AliasOp>(ir));
        ensure!(is_function, "@{name} is neither an LLVM function nor an alias of one");
    }
    Ok(())
}

pub fn block_address(op: BlockAddressOp, ir: &Ir) -> Result {
    let (name, tag) = (op.block_addr(ir).function(), op.block_addr(ir).tag());
    let Some(function) = named(ir, *op, name)?.cast::<LLVMFuncOp>(ir) else {
        bail!("@{name} is no llvm.func")
    };
    let mut tags = function.body(ir).pre_order(ir).filter_map(|inner| inner.cast::<BlockTagOp>(ir));
    ensure!(tags.any(|inner| inner.tag(ir) == tag), "@{name} has no block with the tag {}", tag.id());
    Ok(())
}

/// The functions, priorities and data of a list of constructors or destructors.
fn structor_lists(op: Op, ir: &Ir) -> [&'static [Attr]; 3] {
    let fields = [GlobalCtorsOp::CTORS, GlobalCtorsOp::PRIORITIES, GlobalCtorsOp::DATA];
    fields.map(|field| op.attr_of(ir, field).and_then(Attr::as_array).unwrap_or_default())
}

pub fn structors(op: Op, ir: &Ir) -> Result {
    let [functions, priorities, data] = structor_lists(op, ir);
    let is_even = functions.len() == priorities.len() && functions.len() == data.len();
    ensure!(is_even, "needs one priority and one entry of 'data' for each function");
    match data.iter().find(|&&entry| entry.as_flat_symbol().is_none() && ZeroAttr::cast(entry).is_none()) {
        Some(entry) => bail!("'data' holds symbols and #llvm.zero, not {entry}"),
        None => Ok(()),
    }
}

pub fn structor_functions(op: Op, ir: &Ir) -> Result {
    for name in structor_lists(op, ir)[0].iter().filter_map(|function| function.as_flat_symbol()) {
        let function = named(ir, op, name)?.cast::<LLVMFuncOp>(ir);
        ensure!(
            function.is_some_and(|function| !function.is_declaration(ir)),
            "@{name} must be an llvm.func with a body"
        );
    }
    Ok(())
}
