//! Functions and strings that lowered code needs, declared on first use.

use std::hash::BuildHasher;

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_func as func;
use terrace_llvm::{self as llvm, LLVMFuncOp, LLVMFunctionType, Linkage};

/// Calls the function `name`, which is declared unless the module has it. The result is the call.
pub fn call_library(c: &mut Converter<'_>, name: &str, arguments: &[Value], result: Option<Type>) -> Op {
    call_declaring(c, name, arguments, result, |_, _| {})
}

/// [`call_library`], where `complete` adds attributes or a body to a new declaration.
pub(crate) fn call_declaring(
    c: &mut Converter<'_>,
    name: &str,
    arguments: &[Value],
    result: Option<Type>,
    complete: fn(&mut Builder<'_>, LLVMFuncOp),
) -> Op {
    let (name, ty) = (Name::new(name), LLVMFunctionType::of(result, &types_of(c, arguments), false));
    let existing = c.point.block(c).parent_op(c).and_then(|parent| parent.lookup_symbol(c, name));
    // The module's own declaration may have another type, or not be lowered yet. A call by address suits both.
    let address = if let Some(function) = existing.and_then(|op| op.cast::<func::FuncOp>(c)) {
        let signature = function.function_type(c);
        let function = func::ConstantOp::build(c, signature, name).result(c);
        Some(c.value(function))
    } else {
        let other = existing.and_then(|op| op.cast::<LLVMFuncOp>(c)).filter(|op| op.function_type(c) != ty);
        other.map(|_| llvm::AddressOfOp::build(c, llvm::pointer_type(), name).result(c))
    };
    if let Some(address) = address {
        return llvm::CallOp::indirect(c, ty, address, arguments).into();
    }
    c.require_symbol(name, move |b| {
        let function = LLVMFuncOp::build(b, name, ty);
        complete(b, function);
    });
    llvm::CallOp::direct(c, ty, name, arguments).into()
}

/// Tells LLVM that a function touches no memory, so that its calls may move and merge.
pub(crate) fn mark_as_pure(b: &mut Builder<'_>, function: LLVMFuncOp) {
    let none = llvm::ModRefInfo::None;
    let effects = llvm::MemoryEffectsAttr::new(none, none, none, none, none, none);
    b.set_attr_of(function, LLVMFuncOp::MEMORY_EFFECTS, *effects);
}

/// The address of a constant that holds `text` and a zero byte.
pub fn c_string(c: &mut Converter<'_>, text: &[u8]) -> Value {
    // Functions are lowered in parallel, so the name cannot be a count.
    let name = Name::new(format!("string_{:016x}", rustc_hash::FxBuildHasher.hash_one(text)));
    let (ty, value) =
        (llvm::LLVMArrayType::new(Type::I8, text.len() as u64 + 1), Attr::string([text, &[0]].concat()));
    c.require_symbol(name, move |b| {
        let mut global = llvm::GlobalOp::spec(b, *ty, name, Linkage::Private);
        global.set_attr_of(llvm::GlobalOp::CONSTANT, Attr::UNIT);
        global.set_attr_of(llvm::GlobalOp::VALUE, value);
        b.create(&global);
    });
    llvm::AddressOfOp::build(c, llvm::pointer_type(), name).result(c)
}
