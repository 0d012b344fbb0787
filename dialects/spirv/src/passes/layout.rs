//! Offsets and strides for the data in a buffer, by Vulkan's rules for storage buffers.

use terrace_api::prelude::*;

use crate::enums::Decoration;
use crate::*;

/// A type with all its offsets and strides.
struct LaidOut {
    ty: Type,
    /// `None` if only the running program knows.
    size: Option<u32>,
    alignment: u32,
    /// The bytes between the columns of a matrix that is this type, or lies in its arrays.
    matrix_stride: Option<u32>,
}

impl LaidOut {
    /// The bytes between neighbours in an array, unless `given` says.
    fn stride(&self, given: u32) -> Result<u32> {
        let padded = self.size.and_then(|size| size.checked_next_multiple_of(self.alignment));
        (given != 0).then_some(given).or(padded).ok_or_else(|| no_size(self.ty))
    }
}

fn no_size(ty: Type) -> Diagnostic {
    error!("{ty} has no size that is known and below 4 GiB, so nothing can follow it in a buffer")
}

/// `ty` with the offsets and strides that it lacks. Those that it has are kept.
pub fn with_layout(ty: Type) -> Result<Type> {
    lay_out(ty).map(|laid_out| laid_out.ty)
}

fn lay_out(ty: Type) -> Result<LaidOut> {
    let plain = |size, alignment| Ok(LaidOut { ty, size: Some(size), alignment, matrix_stride: None });
    if let Some(width @ 8..) = ty.element_or_self().bit_width().filter(|_| ty.def().is_none()) {
        let (bytes, count) = (width / 8, component_count(ty));
        plain(bytes * count, bytes * count.next_power_of_two())
    } else if PointerType::cast(ty).is_some() {
        plain(8, 8)
    } else if let Some(matrix) = MatrixType::cast(ty) {
        let column = lay_out(matrix.column())?;
        let stride = column.stride(0)?;
        Ok(LaidOut { ty, size: Some(stride * matrix.columns()), matrix_stride: Some(stride), ..column })
    } else if let Some(array) = ArrayType::cast(ty) {
        let element = lay_out(array.element())?;
        let stride = element.stride(array.stride())?;
        let size = stride.checked_mul(array.length()).filter(|&size| size > 0);
        Ok(LaidOut {
            ty: *ArrayType::new(element.ty, array.length(), stride, array.length_symbol()),
            size,
            ..element
        })
    } else if let Some(array) = RuntimeArrayType::cast(ty) {
        let element = lay_out(array.element())?;
        Ok(LaidOut {
            ty: *RuntimeArrayType::new(element.ty, element.stride(array.stride())?),
            size: None,
            ..element
        })
    } else {
        lay_out_struct(StructType::cast(ty).ok_or_else(|| error!("{ty} cannot lie in a buffer"))?)
    }
}

fn lay_out_struct(ty: StructType) -> Result<LaidOut> {
    let mut body = ty.body();
    let (mut end, mut alignment, mut previous) = (Some(0_u32), 1, *ty);
    for (position, &member) in ty.members().iter().enumerate() {
        let member = lay_out(member)?;
        if position == body.offsets.len() {
            let offset = end.and_then(|end| end.checked_next_multiple_of(member.alignment));
            body.offsets.push(offset.ok_or_else(|| no_size(previous))?);
        }
        if let Some(stride) = member.matrix_stride {
            decorate_matrix(&mut body, position as u32, stride);
        }
        end = member.size.and_then(|size| body.offsets[position].checked_add(size));
        (body.members[position], alignment, previous) =
            (member.ty, alignment.max(member.alignment), member.ty);
    }
    let laid_out = StructType::literal(&body);
    let is_unchanged = laid_out == StructType::literal(&ty.body());
    let size = end.and_then(|end| end.checked_next_multiple_of(alignment));
    Ok(LaidOut { ty: if is_unchanged { *ty } else { *laid_out }, size, alignment, matrix_stride: None })
}

/// Says that a member holds matrices by columns, unless its layout is given.
fn decorate_matrix(body: &mut StructBody, member: u32, stride: u32) {
    let has =
        |wanted| body.member_decorations.iter().any(|&(of, it)| (of, it.decoration) == (member, wanted));
    let order =
        (!has(Decoration::RowMajor) && !has(Decoration::ColMajor)).then_some((Decoration::ColMajor, None));
    let stride =
        (!has(Decoration::MatrixStride)).then(|| (Decoration::MatrixStride, Some(Attr::i64(stride.into()))));
    let added =
        order.into_iter().chain(stride).map(|(decoration, value)| (member, Decorated { decoration, value }));
    body.member_decorations.extend(added);
}
