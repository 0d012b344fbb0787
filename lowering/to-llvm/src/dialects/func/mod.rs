mod c_interface;
mod convention;

use convention::Convention;
use terrace_api::prelude::*;
use terrace_conversion::{Conversion, Converter};
use terrace_func as func;
use terrace_llvm::{self as llvm, LLVMFuncOp, Linkage};

use crate::Options;
use crate::library::mark_as_pure;

pub fn add_rules(conversion: &mut Conversion, options: Options) {
    conversion
        .pattern(func::FuncOp::def(), move |op, c| function(op, c, options))
        .pattern(func::ReturnOp::def(), move |op, c| return_values(op, c, options))
        .pattern(func::CallOp::def(), move |op, c| call(op, c, options))
        .pattern(func::CallIndirectOp::def(), move |op, c| call(op, c, options))
        .pattern(func::ConstantOp::def(), move |op, c| address(op, c, options));
}

fn function(op: func::FuncOp, c: &mut Converter<'_>, options: Options) -> Option<()> {
    let (inputs, results) = op.function_type(c).as_function()?;
    let convention = Convention::of(c, Some(*op), options);
    let ty = convention.function_type(c, inputs, results)?;
    let mut spec = LLVMFuncOp::spec(c, op.sym_name(c), ty);
    copy_attributes(c, op, &mut spec);
    let widths: Vec<_> = inputs.iter().map(|&input| convention.width(input)).collect();
    let argument_attrs = signature_attrs(c, op.attr_of(c, func::FuncOp::ARG_ATTRS), &widths, ty.inputs());
    spec.set_attr_of(LLVMFuncOp::ARG_ATTRS, argument_attrs);
    if let [result] = *results
        && convention.width(result) == 1
    {
        let result_attrs =
            signature_attrs(c, op.attr_of(c, func::FuncOp::RES_ATTRS), &[1], ty.result().as_slice());
        spec.set_attr_of(LLVMFuncOp::RES_ATTRS, result_attrs);
    }
    let new = LLVMFuncOp::assume(c.create(&spec));
    if op.attr(c, "llvm.readnone").is_some() {
        mark_as_pure(c, new);
    }
    c.swap_isolated_regions(op, new);
    if let Err(error) = llvm::check_adopted_body(new, c) {
        c.fail(error);
    }
    // Other kinds of linkage describe a body, and only weakness means something without one.
    if new.is_declaration(c) {
        match new.linkage(c) {
            Linkage::External | Linkage::ExternWeak => {}
            Linkage::Weak | Linkage::WeakOdr => new.set_linkage(c, Linkage::ExternWeak),
            _ => new.set_linkage(c, Linkage::External),
        }
    }
    if let Some(entry) = new.body(c).entry(c).filter(|_| inputs != ty.inputs()) {
        c.replace_arguments(entry, ty.inputs(), |c, arguments| {
            convention.receive_arguments(c, inputs, arguments)
        });
    }
    if op.attr(c, "llvm.emit_c_interface").is_some() && !convention.has_bare_pointers {
        c_interface::add(c, op, new, convention);
    }
    c.replace(op, &[]);
    Some(())
}

/// An attribute that `llvm.func` declares fills its slot, with or without the prefix `llvm.`.
fn copy_attributes(ir: &Ir, old: func::FuncOp, new: &mut OpSpec) {
    new.set_attr_of(LLVMFuncOp::SYM_VISIBILITY, old.attr_of(ir, func::FuncOp::SYM_VISIBILITY));
    new.set_attr_of(LLVMFuncOp::NO_INLINE, old.attr_of(ir, func::FuncOp::NO_INLINE));
    let signature = new.def.signature;
    let mut rest = Vec::new();
    for &(name, value) in old.discardable_attrs(ir) {
        let slot = signature.attribute_named(name.bytes().strip_prefix(b"llvm.").unwrap_or(name.bytes()));
        match slot {
            Some(field) if (signature.attributes[field.index()].constraint.accepts)(value) => {
                new.set_attr_of(field, value);
            }
            None if name != "func.varargs" && name != "llvm.readnone" => rest.push((name, value)),
            _ => {}
        }
    }
    new.discardable = Attr::dictionary(rest);
}

/// The dictionaries of arguments that become `widths` of the `scalars` each.
///
/// One that is taken apart loses its own, and any loses the attributes that mean nothing for its new type.
fn signature_attrs(
    c: &mut Converter<'_>,
    dictionaries: Option<Attr>,
    widths: &[usize],
    scalars: &[Type],
) -> Option<Attr> {
    let mut converted = Vec::new();
    for (dictionary, &width) in dictionaries?.as_array()?.iter().zip(widths) {
        let entries = dictionary.as_dictionary().filter(|_| width == 1).unwrap_or_default();
        let scalar = scalars.get(converted.len());
        let entries =
            entries.iter().filter(|entry| scalar.is_none_or(|&ty| llvm::suits_parameter(entry.0, ty)));
        let entries = entries.map(|&(name, value)| match value.as_type() {
            Some(ty) if name.bytes().starts_with(b"llvm.") => (name, Attr::from_type(c.ty(ty))),
            _ => (name, value),
        });
        converted.extend(std::iter::repeat_n(Attr::dictionary(entries), width));
    }
    converted.iter().any(|&dictionary| dictionary != Attr::EMPTY_DICTIONARY).then(|| Attr::array(&converted))
}

fn return_values(op: Op, c: &mut Converter<'_>, options: Options) -> Option<()> {
    let function = op.parent_op(c).filter(|parent| parent.is::<LLVMFuncOp>(c))?;
    let packed = Convention::of(c, Some(function), options).pack_results(c, &op.operands(c));
    llvm::ReturnOp::build(c, packed);
    c.replace(op, &[]);
    Some(())
}

fn call(op: Op, c: &mut Converter<'_>, options: Options) -> Option<()> {
    let name = op.cast::<func::CallOp>(c).map(|call| call.callee(c));
    let callee = name.and_then(|name| op.lookup_symbol(c, name));
    let convention = Convention::of(c, callee, options);
    let (operands, results) = (op.operands(c), op.result_types(c));
    let (address, operands) = operands.split_at(name.is_none().into());
    let ty = convention.function_type(c, &types_of(c, operands), &results)?;
    let mut arguments = Values::new();
    for &operand in operands {
        let (ty, value) = (operand.ty(c), c.value(operand));
        convention.pass_argument(c, ty, value, &mut arguments);
    }
    let new = match name {
        Some(name) => llvm::CallOp::direct(c, ty, name, &arguments),
        None => {
            let address = c.value(address[0]);
            llvm::CallOp::indirect(c, ty, address, &arguments)
        }
    };
    let widths: Vec<_> = operands.iter().map(|operand| convention.width(operand.ty(c))).collect();
    let attributes = [
        (llvm::CallOp::ARG_ATTRS, signature_attrs(c, op.attr(c, "arg_attrs"), &widths, ty.inputs())),
        (llvm::CallOp::NO_INLINE, op.attr(c, "no_inline")),
        (
            llvm::CallOp::C_CONV,
            callee.and_then(|callee| callee.cast::<LLVMFuncOp>(c)?.attr_of(c, LLVMFuncOp::C_CONV)),
        ),
    ];
    for (field, value) in attributes.into_iter().filter(|(_, value)| value.is_some()) {
        c.set_attr_of(new, field, value);
    }
    let values = new.result(c).map(|packed| convention.unpack_results(c, &results, packed));
    c.replace(op, &values.unwrap_or_default());
    Some(())
}

fn address(op: func::ConstantOp, c: &mut Converter<'_>, options: Options) -> Option<()> {
    let (name, (inputs, results)) = (op.value(c), op.result(c).ty(c).as_function()?);
    Convention::of(c, op.lookup_symbol(c, name), options).function_type(c, inputs, results)?;
    let address = llvm::AddressOfOp::build(c, llvm::pointer_type(), name);
    c.replace_with(op, address);
    Some(())
}
