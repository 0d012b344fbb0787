//! Whether the value of a constant suits its type.

use terrace_api::prelude::*;

use crate::*;

pub fn zero(op: ZeroOp, ir: &Ir) -> Result {
    let ty = op.result(ir).ty(ir);
    ensure!(LLVMTargetExtType::cast(ty).is_none_or(LLVMTargetExtType::is_plain_data), "{ty} has no zero");
    Ok(())
}

pub fn constant(op: ConstantOp, ir: &Ir) -> Result {
    let (value, ty) = (op.value(ir), op.result(ir).ty(ir));
    if value.is_integer() {
        ensure!(ty.is_integer(), "an integer cannot have type {ty}");
        Ok(())
    } else if let Some(text) = value.as_bytes() {
        string(text, ty)
    } else if let Some(record) = LLVMStructType::cast(ty) {
        fields(value, record)
    } else if LLVMTargetExtType::cast(ty).is_some() {
        bail!("cannot have the target's type {ty}; llvm.mlir.zero can")
    } else if let Some(float) = value.ty().filter(|_| value.as_float().is_some()) {
        float_fits(float, ty)
    } else if let Some(written) = value.ty().filter(|_| value.is_elements()) {
        elements(value, written, ty)
    } else if value.as_array().is_some() {
        structs(value, ty)
    } else {
        bail!("its value must be a number, a string, elements or an array, but is {value}")
    }
}

pub fn string(text: &[u8], ty: Type) -> Result {
    let wanted = *LLVMArrayType::new(Type::I8, text.len() as u64);
    ensure!(ty == wanted, "this string has type {wanted}, not {ty}");
    Ok(())
}

/// A float may also stand for an integer with its bits, since LLVM lacks most small formats.
fn float_fits(float: Type, ty: Type) -> Result {
    let fits =
        if ty.is_integer() { ty.bit_width() == float.bit_width() } else { ty == float || !ty.is_float() };
    ensure!(fits, "a value of {float} cannot have type {ty}");
    Ok(())
}

fn items(value: Attr, count: u64, ty: Type) -> Result<&'static [Attr]> {
    let items = value.as_array().filter(|items| items.len() as u64 == count);
    items.ok_or_else(|| error!("a value of {ty} must be an array of {count} attributes, but is {value}"))
}

fn fields(value: Attr, record: LLVMStructType) -> Result {
    for (item, &field) in items(value, record.fields().len() as u64, *record)?.iter().zip(record.fields()) {
        ensure!(
            field.is_signless_integer_or_index() || field.is_float(),
            "a constant struct holds numbers, not {field}"
        );
        let is_number = item.is_integer() || item.as_float().is_some();
        ensure!(is_number && item.ty() == Some(field), "{item} is no value for a field of type {field}");
    }
    Ok(())
}

fn elements(value: Attr, written: Type, ty: Type) -> Result {
    let (mut element, mut count) = (ty, Some(1u64));
    while let Some(array) = LLVMArrayType::cast(element) {
        (element, count) = (array.element(), count.and_then(|count| count.checked_mul(array.length())));
    }
    if element.is_scalable() {
        ensure!(value.splat_value().is_some(), "all lanes of a scalable constant must be equal");
        return Ok(());
    }
    ensure!(element != ty || ty.is_vector(), "elements need a vector or an array type, not {ty}");
    let lanes = if element.is_vector() { element.element_count() } else { Some(1) };
    let count = count.zip(lanes).and_then(|(count, lanes)| count.checked_mul(lanes.unsigned_abs()));
    let is_complete = count == written.element_count().map(i64::unsigned_abs);
    ensure!(is_complete, "{written} and {ty} differ in their number of elements");
    let (given, wanted) = (written.element_or_self(), element.element_or_self());
    ensure!(!given.is_integer() || wanted.is_integer(), "integers cannot be the elements of {ty}");
    if given.is_float() { float_fits(given, wanted) } else { Ok(()) }
}

/// Checks nested arrays that end in structs.
fn structs(value: Attr, ty: Type) -> Result {
    let Some(array) = LLVMArrayType::cast(ty) else { bail!("an array of attributes cannot have type {ty}") };
    let (items, element) = (items(value, array.length(), ty)?, array.element());
    ensure!(is_aggregate(element), "an array of attributes is for structs; write numbers as dense elements");
    let mut spelled =
        items.iter().filter(|&&item| ZeroAttr::cast(item).is_none() && UndefAttr::cast(item).is_none());
    spelled.try_for_each(|&item| match LLVMStructType::cast(element) {
        Some(record) => self::items(item, record.fields().len() as u64, element).map(drop),
        None => structs(item, element),
    })
}
