//! The text of the types. Inside one of them, those that LLVM has leave out `!llvm.`.

use std::cell::RefCell;

use terrace_api::prelude::*;

use super::*;

fn parse_inner(p: &mut Parser<'_>) -> Result<Type> {
    let keyword = p.peek_keyword();
    match TYPES.iter().find(|def| Some(def.mnemonic) == keyword) {
        Some(def) => {
            p.keyword()?;
            Ok(def.make_type(&def.parse_body(p)?))
        }
        None => p.ty(),
    }
}

fn print_inner<'p, 'a>(p: &'p mut AttrPrinter<'a>, ty: Type) -> &'p mut AttrPrinter<'a> {
    match *ty.kind() {
        TypeKind::Dialect { def, params } if def != LLVMPPCFP128Type::def() && is_compatible(ty) => {
            def.print_body(params, p.text(def.mnemonic));
            p
        }
        _ => p.ty(ty),
    }
}

pub fn parse_array(p: &mut Parser<'_>) -> Result<LLVMArrayType> {
    p.expect("<")?;
    let length = p.integer()?;
    p.expect("x")?;
    let element = parse_inner(p)?;
    p.expect(">")?;
    Ok(LLVMArrayType::new(element, length))
}

pub fn print_array(ty: LLVMArrayType, p: &mut AttrPrinter<'_>) {
    print_inner(p.text("<").int(ty.length()).text(" x "), ty.element()).text(">");
}

pub fn parse_function(p: &mut Parser<'_>) -> Result<LLVMFunctionType> {
    p.expect("<")?;
    let (result, mut inputs, mut is_var_arg) = (parse_inner(p)?, Types::new(), false);
    p.delimited("(", ")", |p| {
        if is_var_arg {
            return Err(p.error("nothing may follow '...'"));
        }
        is_var_arg = p.eat("...");
        if !is_var_arg {
            inputs.push(parse_inner(p)?);
        }
        Ok(())
    })?;
    p.expect(">")?;
    Ok(LLVMFunctionType::of(Some(result), &inputs, is_var_arg))
}

pub fn print_function(ty: LLVMFunctionType, p: &mut AttrPrinter<'_>) {
    print_inner(p.text("<"), ty.return_type()).text(" (").join(
        ", ",
        ty.inputs().iter().copied(),
        print_inner,
    );
    if ty.is_var_arg() {
        p.text(if ty.inputs().is_empty() { "..." } else { ", ..." });
    }
    p.text(")>");
}

pub fn parse_target(p: &mut Parser<'_>) -> Result<LLVMTargetExtType> {
    p.expect("<")?;
    let (name, mut types, mut integers) = (Name::new(p.string()?), Types::new(), Vec::new());
    while p.eat(",") {
        if p.at_integer() || !integers.is_empty() {
            integers.push(p.integer::<u32>()?.into());
        } else {
            types.push(parse_inner(p)?);
        }
    }
    p.expect(">")?;
    Ok(LLVMTargetExtType::new(name, &types, &integers))
}

pub fn print_target(ty: LLVMTargetExtType, p: &mut AttrPrinter<'_>) {
    p.text("<").string(ty.name().bytes());
    ty.type_params().iter().for_each(|&inner| _ = p.text(", ").ty(inner));
    ty.int_params().iter().for_each(|&integer| _ = p.text(", ").int(integer));
    p.text(">");
}

thread_local! {
    /// The identified structs whose fields are being read, which alone may be mentioned without their fields.
    static OPEN_STRUCTS: RefCell<Vec<Type>> = const { RefCell::new(Vec::new()) };
}

pub fn parse_struct(p: &mut Parser<'_>) -> Result<LLVMStructType> {
    p.expect("<")?;
    let ty = if p.peek() == b'"' { parse_identified(p)? } else { parse_literal(p)? };
    p.expect(">")?;
    Ok(ty)
}

fn parse_literal(p: &mut Parser<'_>) -> Result<LLVMStructType> {
    if p.at("opaque") {
        return Err(p.error("an opaque struct needs a name"));
    }
    let is_packed = p.eat("packed");
    let fields = p.list("(", ")", |p| {
        let (start, field) = (p.offset(), parse_inner(p)?);
        if verify::is_member(field) {
            Ok(field)
        } else {
            Err(p.error_at(start, format!("a struct cannot hold {field}")))
        }
    })?;
    Ok(LLVMStructType::new(None, 0, &fields, is_packed))
}

fn parse_identified(p: &mut Parser<'_>) -> Result<LLVMStructType> {
    let (start, name) = (p.offset(), Name::new(p.string()?));
    let ty = LLVMStructType::identified(name, p.env().id());
    let is_open = OPEN_STRUCTS.with_borrow(|open| open.contains(&ty));
    let fault = match (p.eat(","), is_open) {
        (false, true) => return Ok(ty),
        (false, false) => "needs its fields, unless it is mentioned among them",
        (true, true) => "is defined again among its own fields",
        (true, false) if ty.set_late_body(parse_body(p, ty)?) => return Ok(ty),
        (true, false) => "is defined differently elsewhere",
    };
    Err(p.error_at(start, format!("the struct '{name}' {fault}")))
}

fn parse_body(p: &mut Parser<'_>, ty: LLVMStructType) -> Result<Attr> {
    if p.eat("opaque") {
        return Ok(Attr::UNIT);
    }
    OPEN_STRUCTS.with_borrow_mut(|open| open.push(*ty));
    let body = parse_literal(p);
    OPEN_STRUCTS.with_borrow_mut(Vec::pop);
    Ok(Attr::from_type(*body?))
}

pub fn print_struct(ty: LLVMStructType, p: &mut AttrPrinter<'_>) {
    p.text("<");
    match ty.name() {
        Some(name) => _ = p.string(name.bytes()).unless_cyclic(*ty, |p| print_fields(ty, p.text(", "))),
        None => print_fields(ty, p),
    }
    p.text(">");
}

fn print_fields(ty: LLVMStructType, p: &mut AttrPrinter<'_>) {
    if ty.is_opaque() {
        p.text("opaque");
    } else {
        p.text(if ty.is_packed() { "packed (" } else { "(" });
        p.join(", ", ty.fields().iter().copied(), print_inner).text(")");
    }
}
