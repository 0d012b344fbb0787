//! The bits of constant attributes.

use terrace_api::prelude::*;
use terrace_llvm::{LLVMArrayType, PoisonAttr, UndefAttr, ZeroAttr, member_type};
use terrace_llvm_ir::element_bytes;

use crate::lanes::{self, Scalar, low_bits};

fn is_zero(value: Attr) -> bool {
    ZeroAttr::cast(value).is_some() || UndefAttr::cast(value).is_some() || PoisonAttr::cast(value).is_some()
}

/// The type of the numbers in nested arrays and vectors.
fn innermost(mut ty: Type) -> Type {
    while let Some(array) = LLVMArrayType::cast(ty) {
        ty = array.element();
    }
    ty.element_or_self()
}

fn number(value: Attr, ty: Type) -> Result<u128> {
    let width = Scalar::of(ty)?.width();
    let bits = match (value.as_float(), value.as_apint()) {
        (Some(float), _) => Some(match ty.float_format() {
            Some(format) if format != float.format() => Float::from_f64(format, float.to_f64()).bits(),
            _ => float.bits(),
        }),
        (_, Some(int)) if int.width() == 1 || value.ty().is_some_and(Type::is_unsigned_integer) => {
            int.zext_or_trunc(width).to_u128()
        }
        (_, int) => int.and_then(|int| int.sext_or_trunc(width).to_u128()),
    };
    bits.ok_or_else(|| error!("{value} is no value of type {ty}"))
}

fn push_bits(value: Attr, ty: Type, bits: &mut Vec<u128>) -> Result {
    let end = bits.len() + lanes::count(ty) as usize;
    if is_zero(value) {
        bits.resize(end, 0);
    } else if let Some(text) = value.as_bytes() {
        bits.extend(text.iter().map(|&byte| u128::from(byte)));
    } else if let Some(items) = value.as_array() {
        for (index, &item) in (0..).zip(items) {
            push_bits(
                item,
                member_type(ty, index).ok_or_else(|| error!("{value} does not fit {ty}"))?,
                bits,
            )?;
        }
    } else if let Some(elements) = value.as_elements().filter(|elements| !elements.is_splat()) {
        let element = innermost(ty);
        for item in elements.iter() {
            match item.as_array() {
                Some(_) => push_bits(item, element, bits)?,
                None => bits.push(number(item, element)?),
            }
        }
    } else {
        let (item, element) = (value.splat_value_or_self(), innermost(ty));
        if item.as_array().is_some() {
            while bits.len() < end {
                push_bits(item, element, bits)?;
            }
        } else if bits.len() < end {
            bits.resize(end, number(item, element)?);
        }
    }
    ensure!(bits.len() == end, "its value does not have as many elements as {ty}");
    Ok(())
}

/// The bits of each lane of a constant.
pub fn lane_bits(ir: &Ir, value: Attr, ty: Type) -> Result<Vec<u128>> {
    let value = match *value.kind() {
        AttrKind::DenseResource { ty, .. } | AttrKind::Sparse { ty, .. } => {
            Attr::dense(ty, &element_bytes(ir, value)?)
        }
        _ => value,
    };
    let mut bits = Vec::new();
    push_bits(value, ty, &mut bits)?;
    Ok(bits)
}

/// Writes a constant to `memory`, which is zeroed and has the size of `ty`.
pub fn write(ir: &Ir, value: Attr, ty: Type, memory: &mut [u8]) -> Result {
    if is_zero(value) {
        return Ok(());
    }
    let element = innermost(ty);
    let whole_bytes =
        element.bit_width().filter(|width| width.is_multiple_of(8)).map(|width| width as usize / 8);
    if let Some(size) = whole_bytes.filter(|&size| lanes::count(ty) * size as u64 == memory.len() as u64)
        && let AttrKind::Dense { ty: written, .. } | AttrKind::DenseResource { ty: written, .. } =
            *value.kind()
        && written.element_or_self() == element
        && let data = element_bytes(ir, value)?
        && (data.len() == size || data.len() == memory.len())
    {
        // Untouched pages cost nothing, so zeros are not written.
        if data.iter().any(|&byte| byte != 0) {
            memory.chunks_exact_mut(data.len()).for_each(|chunk| chunk.copy_from_slice(&data));
        }
        return Ok(());
    }
    let mut bits = lane_bits(ir, value, ty)?.into_iter();
    lanes::for_each(ty, 0, &mut |lane| {
        let bits = (bits.next().unwrap_or(0) & low_bits(lane.scalar.width())) << lane.packed_at.unwrap_or(0);
        let place = &mut memory[lane.byte as usize..][..lane.span() as usize];
        place.iter_mut().zip(bits.to_le_bytes()).for_each(|(byte, new)| *byte |= new);
    })
}
