//! Which types can be converted to which.

use terrace_api::prelude::*;

use super::{expect_type, total_width};
use crate::enums::{AddressingModel, StorageClass};
use crate::{ModuleOp, PointerType};

#[inline]
fn types(op: Op, ir: &Ir) -> (Type, Type) {
    (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir))
}

pub fn conversion(op: Op, ir: &Ir) -> Result {
    let (from, to) = types(op, ir);
    ensure!(
        from.is_vector() == to.is_vector(),
        "cannot convert {from} to {to}, which is another kind of type"
    );
    Ok(())
}

pub fn resize(op: Op, ir: &Ir) -> Result {
    conversion(op, ir)?;
    let (from, to) = types(op, ir);
    let changes = from.element_or_self().bit_width() != to.element_or_self().bit_width();
    ensure!(changes, "must change the width, but {from} and {to} have the same");
    Ok(())
}

pub fn bitcast(op: Op, ir: &Ir) -> Result {
    let (from, to) = types(op, ir);
    ensure!(from != to, "must change the type");
    let is_pointer = |ty| PointerType::cast(ty).is_some();
    ensure!(is_pointer(from) == is_pointer(to), "of {from} and {to}, both must be pointers or neither");
    ensure!(total_width(from) == total_width(to), "{from} and {to} must have the same number of bits");
    Ok(())
}

pub fn pointer_to_integer(op: Op, ir: &Ir) -> Result {
    let (pointer, integer) = types(op, ir);
    physical_address(op, ir, pointer, integer)
}

pub fn integer_to_pointer(op: Op, ir: &Ir) -> Result {
    let (integer, pointer) = types(op, ir);
    physical_address(op, ir, pointer, integer)
}

fn physical_address(op: Op, ir: &Ir, pointer: Type, integer: Type) -> Result {
    ensure!(integer.is_signless_integer(), "an address must be a signless integer, not {integer}");
    let Some(model) = op.enclosing::<ModuleOp>(ir).map(|module| module.addressing_model(ir)) else {
        return Ok(());
    };
    let class = PointerType::cast(pointer).map(PointerType::storage_class);
    let is_physical = match model {
        AddressingModel::Logical => false,
        AddressingModel::PhysicalStorageBuffer64 => class == Some(StorageClass::PhysicalStorageBuffer),
        AddressingModel::Physical32 | AddressingModel::Physical64 => true,
    };
    ensure!(is_physical, "{pointer} has no address under the addressing model {model}");
    Ok(())
}

pub fn to_generic(op: Op, ir: &Ir) -> Result {
    let (specific, generic) = types(op, ir);
    generic_cast(specific, generic)
}

pub fn from_generic(op: Op, ir: &Ir) -> Result {
    let (generic, specific) = types(op, ir);
    generic_cast(specific, generic)
}

fn generic_cast(specific: Type, generic: Type) -> Result {
    use StorageClass::{CrossWorkgroup, Function, Generic, Workgroup};
    let specific = PointerType::cast(specific).expect("the signature asks for a pointer");
    let class = specific.storage_class();
    ensure!(
        matches!(class, Workgroup | CrossWorkgroup | Function),
        "a generic pointer stands for one into Workgroup, CrossWorkgroup or Function, not {class}"
    );
    expect_type("the generic pointer", generic, *PointerType::new(specific.pointee(), Generic))
}
