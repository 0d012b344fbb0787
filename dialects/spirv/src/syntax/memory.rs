//! The syntax of variables, loads and stores.

use terrace_api::prelude::*;

use super::*;
use crate::constraints::component;
use crate::enums::StorageClass;
use crate::{CopyMemoryOp, INTELSubgroupBlockWriteOp, LoadOp, PointerType, StoreOp, VariableOp};

/// Reads `"Function" %pointer` into `field`, and gives the storage class.
#[inline]
fn parse_pointer(p: &mut OpParser<'_>, field: Field) -> Result<StorageClass> {
    let class = parse_quoted(p)?;
    p.field(field).map(|()| class)
}

/// Writes ` "Function" %pointer`, and gives what it points to.
#[inline]
fn print_pointer(pointer: Value, ir: &Ir, p: &mut OpPrinter<'_>) -> Type {
    let ty = PointerType::cast(pointer.ty(ir)).expect("the operand was verified to be a pointer");
    print_quoted(ty.storage_class(), p.text(" "));
    p.text(" ").operand(pointer);
    ty.pointee()
}

/// Reads `{attributes} : type`.
#[inline]
fn parse_ending(p: &mut OpParser<'_>) -> Result<Type> {
    p.attr_dict()?;
    p.colon_type()
}

pub fn parse_load(p: &mut OpParser<'_>) -> Result {
    let class = parse_pointer(p, LoadOp::PTR)?;
    parse_memory_operands(p, LoadOp::MEMORY_ACCESS)?;
    let ty = parse_ending(p)?;
    p.set_type(LoadOp::PTR, *PointerType::new(ty, class));
    p.set_type(LoadOp::VALUE, ty);
    Ok(())
}

pub fn print_load(op: LoadOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let ty = print_pointer(op.ptr(ir), ir, p);
    print_memory_operands(*op, ir, p, LoadOp::MEMORY_ACCESS);
    p.attr_dict(op, &[LoadOp::MEMORY_ACCESS, LoadOp::ALIGNMENT]).text(" : ").ty(ty);
}

pub fn parse_store(p: &mut OpParser<'_>) -> Result {
    let class = parse_pointer(p, StoreOp::PTR)?;
    p.expect(",")?;
    p.field(StoreOp::VALUE)?;
    parse_memory_operands(p, StoreOp::MEMORY_ACCESS)?;
    let ty = p.colon_type()?;
    p.set_type(StoreOp::PTR, *PointerType::new(ty, class));
    p.set_type(StoreOp::VALUE, ty);
    p.attr_dict()
}

pub fn print_store(op: StoreOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let ty = print_pointer(op.ptr(ir), ir, p);
    print_memory_operands(*op, ir, p.text(", ").operand(op.value(ir)), StoreOp::MEMORY_ACCESS);
    p.text(" : ").ty(ty).attr_dict(op, &[StoreOp::MEMORY_ACCESS, StoreOp::ALIGNMENT]);
}

pub fn parse_copy(p: &mut OpParser<'_>) -> Result {
    let target_class = parse_pointer(p, CopyMemoryOp::TARGET)?;
    p.expect(",")?;
    let source_class = parse_pointer(p, CopyMemoryOp::SOURCE)?;
    parse_memory_operands(p, CopyMemoryOp::MEMORY_ACCESS)?;
    if p.eat(",") {
        parse_memory_operands(p, CopyMemoryOp::SOURCE_MEMORY_ACCESS)?;
    }
    let ty = parse_ending(p)?;
    p.set_type(CopyMemoryOp::TARGET, *PointerType::new(ty, target_class));
    p.set_type(CopyMemoryOp::SOURCE, *PointerType::new(ty, source_class));
    p.attr_dict()
}

pub fn print_copy(op: CopyMemoryOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let (access, source_access) = (CopyMemoryOp::MEMORY_ACCESS, CopyMemoryOp::SOURCE_MEMORY_ACCESS);
    let ty = print_pointer(op.target(ir), ir, p.text(" "));
    print_pointer(op.source(ir), ir, p.text(", "));
    print_memory_operands(*op, ir, p, access);
    // Without operands of its own, the source has those of the target.
    let of_source = if op.source_memory_access(ir).is_some() { source_access } else { access };
    print_memory_operands(*op, ir, p.text(", "), of_source);
    p.attr_dict(op, &[access, alignment_after(access), source_access, alignment_after(source_access)]);
    p.text(" : ").ty(ty);
}

/// The printed form leaves out the storage class, which then is that of the pointer's definition.
pub fn parse_block_write(p: &mut OpParser<'_>) -> Result {
    let class = (p.peek() == b'"').then(|| parse_quoted(p)).transpose()?;
    let pointer = p.operand()?;
    p.expect(",")?;
    p.field(INTELSubgroupBlockWriteOp::VALUE)?;
    let ty = parse_ending(p)?;
    let pointer_type = match class {
        Some(class) => *PointerType::new(component(ty), class),
        None => p.defined_type(pointer).ok_or_else(|| error!("needs the storage class of its pointer"))?,
    };
    p.set_operands(INTELSubgroupBlockWriteOp::PTR, &[pointer]);
    p.set_type(INTELSubgroupBlockWriteOp::PTR, pointer_type);
    p.set_type(INTELSubgroupBlockWriteOp::VALUE, ty);
    Ok(())
}

pub fn print_block_write(op: INTELSubgroupBlockWriteOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" ").operands(op.iter_operands(ir)).attr_dict(op, &[]).text(" : ").ty(op.value(ir).ty(ir));
}

/// Reads `bind(0, 1) built_in("Position") {attributes} : !spirv.ptr<...>`, of which only the type is required.
pub fn parse_decorated_pointer(p: &mut OpParser<'_>) -> Result<PointerType> {
    if p.eat("bind") {
        for (before, name) in [("(", "descriptor_set"), (",", "binding")] {
            p.expect(before)?;
            let number = p.constrained(I32Attr::CONSTRAINT)?;
            set_named(p, name, number);
        }
        p.expect(")")?;
    }
    if p.eat("built_in") {
        p.expect("(")?;
        let name = p.constrained(StrAttr::CONSTRAINT)?;
        set_named(p, "built_in", name);
        p.expect(")")?;
    }
    p.attr_dict()?;
    p.expect(":")?;
    let (start, ty) = (p.offset(), p.ty()?);
    PointerType::cast(ty).ok_or_else(|| p.error_at(start, format!("expected a !spirv.ptr, found {ty}")))
}

pub fn parse_variable(p: &mut OpParser<'_>) -> Result {
    if p.eat("init") {
        p.expect("(")?;
        let initializer = p.operand()?;
        p.set_operands(VariableOp::INITIALIZER, &[initializer]);
        p.expect(")")?;
    }
    let ty = parse_decorated_pointer(p)?;
    p.set_type(VariableOp::INITIALIZER, ty.pointee());
    p.set_type(VariableOp::POINTER, *ty);
    p.set_attr(VariableOp::STORAGE_CLASS, ty.storage_class().attr());
    Ok(())
}

pub fn print_variable(op: VariableOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    if let Some(initializer) = op.initializer(ir) {
        p.text(" init(").operand(initializer).text(")");
    }
    p.attr_dict(op, &[VariableOp::STORAGE_CLASS]).text(" : ").ty(op.pointer(ir).ty(ir));
}
