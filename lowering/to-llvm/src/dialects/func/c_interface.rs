//! The twin that `llvm.emit_c_interface` asks for, `_mlir_ciface_NAME`.
//!
//! It takes each memref as the address of its descriptor. A result that is a struct goes to an address that comes first.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_func::FuncOp;
use terrace_llvm::{self as llvm, LLVMFuncOp, LLVMFunctionType, LLVMStructType};

use super::{Convention, copy_attributes, signature_attrs};
use crate::build::{load, spill, stack_slot};

struct Twins {
    convention: Convention,
    /// The types of the arguments before lowering.
    inputs: &'static [Type],
    /// The type of a result that goes through memory.
    stored_result: Option<Type>,
    function: LLVMFuncOp,
    twin_name: Name,
    twin_type: LLVMFunctionType,
}

/// Makes the twin call `new` if that has a body, and otherwise makes `new` call the twin, which C defines.
pub fn add(c: &mut Converter<'_>, old: FuncOp, new: LLVMFuncOp, convention: Convention) {
    let (inputs, _) = old.function_type(c).as_function().unwrap_or_default();
    let result = new.function_type(c).result();
    let stored_result = result.filter(|&ty| LLVMStructType::cast(ty).is_some());
    let mut types: Types = stored_result.iter().map(|_| llvm::pointer_type()).collect();
    types.extend(inputs.iter().map(|&ty| if ty.is_memref() { llvm::pointer_type() } else { c.ty(ty) }));
    let twin_type = LLVMFunctionType::of(result.filter(|_| stored_result.is_none()), &types, false);
    let twin_name = Name::new([b"_mlir_ciface_", new.sym_name(c).bytes()].concat());
    let twins = Twins { convention, inputs, stored_result, function: new, twin_name, twin_type };
    if !new.body(c).is_empty(c) {
        let twin = twins.declare_twin(c, old);
        return twins.call_function_from(c, twin);
    }
    if old.lookup_symbol(c, twin_name).is_none() {
        twins.declare_twin(c, old);
    }
    new.set_linkage(c, llvm::Linkage::Private);
    twins.call_twin(c);
}

impl Twins {
    fn declare_twin(&self, c: &mut Converter<'_>, old: FuncOp) -> LLVMFuncOp {
        let mut spec = LLVMFuncOp::spec(c, self.twin_name, self.twin_type);
        copy_attributes(c, old, &mut spec);
        let scalars = &self.twin_type.inputs()[self.stored_result.iter().len()..];
        let own = signature_attrs(c, old.attr_of(c, FuncOp::ARG_ATTRS), &vec![1; scalars.len()], scalars);
        let all = own.and_then(Attr::as_array).map(|own| {
            Attr::array_of(
                self.stored_result.map(|_| Attr::EMPTY_DICTIONARY).into_iter().chain(own.iter().copied()),
            )
        });
        spec.set_attr_of(LLVMFuncOp::ARG_ATTRS, all);
        if self.stored_result.is_none() {
            spec.set_attr_of(LLVMFuncOp::RES_ATTRS, self.function.attr_of(c, LLVMFuncOp::RES_ATTRS));
        }
        LLVMFuncOp::assume(c.create(&spec))
    }

    fn call_function_from(&self, c: &mut Converter<'_>, twin: LLVMFuncOp) {
        let received = enter(c, twin);
        let (destination, received) = received.split_at(self.stored_result.iter().len());
        let mut arguments = Values::new();
        for (&ty, &value) in self.inputs.iter().zip(received) {
            let lowered = c.ty(ty);
            let value = if ty.is_memref() { load(c, lowered, value) } else { value };
            self.convention.pass_argument(c, ty, value, &mut arguments);
        }
        let mut result = self.call(c, self.function.sym_name(c), self.function.function_type(c), &arguments);
        if let Some(&address) = destination.first()
            && let Some(value) = result.take()
        {
            llvm::StoreOp::build(c, value, address);
        }
        llvm::ReturnOp::build(c, result);
    }

    fn call_twin(&self, c: &mut Converter<'_>) {
        let scalars = enter(c, self.function);
        let received = self.convention.receive_arguments(c, self.inputs, &scalars);
        let mut arguments: Values = self.stored_result.iter().map(|&ty| stack_slot(c, ty)).collect();
        let passed = self.inputs.iter().zip(received);
        arguments.extend(passed.map(|(ty, value)| if ty.is_memref() { spill(c, value) } else { value }));
        let returned = self.call(c, self.twin_name, self.twin_type, &arguments);
        let result = self.stored_result.map(|ty| load(c, ty, arguments[0])).or(returned);
        llvm::ReturnOp::build(c, result);
    }

    fn call(
        &self,
        c: &mut Converter<'_>,
        name: Name,
        ty: LLVMFunctionType,
        arguments: &[Value],
    ) -> Option<Value> {
        let (call, convention) = (llvm::CallOp::direct(c, ty, name, arguments), self.function.c_conv(c));
        call.set_c_conv(c, convention);
        call.result(c)
    }
}

/// Starts the body of `function`, and gives its arguments.
fn enter(c: &mut Converter<'_>, function: LLVMFuncOp) -> Values {
    let (body, ty) = (function.body(c), function.function_type(c));
    let entry = c.append_block(body, ty.inputs());
    c.point = InsertPoint::End(entry);
    entry.arguments(c)
}
