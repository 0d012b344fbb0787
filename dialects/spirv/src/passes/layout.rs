//! Offsets and strides for the data in a buffer, by Vulkan's rules.

use terrace_api::prelude::*;

use crate::constraints::component;
use crate::enums::{Decoration, StorageClass};
use crate::*;

/// In a uniform buffer, every array, struct and matrix is aligned to this at least.
const UNIFORM_ALIGNMENT: u32 = 16;

/// How deeply SPIR-V lets structs nest. The limit also ends the layout of one that holds itself.
const MOST_NESTED_STRUCTS: u32 = 255;

/// A type with all its offsets and strides.
struct LaidOut {
    ty: Type,
    /// `None` if only the running program knows.
    size: Option<u32>,
    alignment: u32,
    /// The bytes between the columns or rows of a matrix that is this type, or lies in its arrays.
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

/// What a member of a struct says about the matrices in it.
#[derive(Clone, Copy, Default)]
struct MatrixDecorations {
    /// `RowMajor` or `ColMajor`.
    order: Option<Decoration>,
    stride: Option<u32>,
}

/// The rules of one kind of buffer.
#[derive(Clone, Copy)]
struct Rules {
    /// The least alignment of what is neither a scalar nor a vector.
    aggregate_alignment: u32,
    /// How many structs are around the type that is laid out.
    depth: u32,
}

/// The struct of a buffer in `class`, with the offsets and strides that it lacks. Those that it has are kept.
pub fn with_layout(ty: StructType, class: StorageClass) -> Result<Type> {
    let is_uniform = class == StorageClass::Uniform && !ty.has_decoration(Decoration::BufferBlock);
    let rules = Rules { aggregate_alignment: if is_uniform { UNIFORM_ALIGNMENT } else { 1 }, depth: 0 };
    rules.structure(ty).map(|laid_out| laid_out.ty)
}

impl Rules {
    fn lay_out(self, ty: Type, matrices: MatrixDecorations) -> Result<LaidOut> {
        let plain = |size, alignment| Ok(LaidOut { ty, size: Some(size), alignment, matrix_stride: None });
        if let Some(width @ (8 | 16 | 32 | 64)) = component(ty).bit_width() {
            let (bytes, count) = (width / 8, component_count(ty));
            plain(bytes * count, bytes * count.next_power_of_two())
        } else if PointerType::cast(ty).is_some() {
            plain(8, 8)
        } else if let Some(matrix) = MatrixType::cast(ty) {
            let (line, count) = match matrices.order {
                Some(Decoration::RowMajor) => (matrix.row(), matrix.rows()),
                _ => (matrix.column(), matrix.columns()),
            };
            let line = self.element(line, matrices)?;
            let stride = line.stride(matrices.stride.unwrap_or(0))?;
            Ok(LaidOut { ty, size: stride.checked_mul(count), matrix_stride: Some(stride), ..line })
        } else if let Some(array) = ArrayType::cast(ty) {
            let element = self.element(array.element(), matrices)?;
            let stride = element.stride(array.stride())?;
            let ty = *ArrayType::new(element.ty, array.length(), stride, array.length_symbol());
            Ok(LaidOut { ty, size: stride.checked_mul(array.length()).filter(|&size| size > 0), ..element })
        } else if let Some(array) = RuntimeArrayType::cast(ty) {
            let element = self.element(array.element(), matrices)?;
            let ty = *RuntimeArrayType::new(element.ty, element.stride(array.stride())?);
            Ok(LaidOut { ty, size: None, ..element })
        } else {
            self.structure(StructType::cast(ty).ok_or_else(|| error!("{ty} cannot lie in a buffer"))?)
        }
    }

    /// An element of an array, or a line of a matrix.
    fn element(self, ty: Type, matrices: MatrixDecorations) -> Result<LaidOut> {
        let alone = self.lay_out(ty, matrices)?;
        Ok(LaidOut { alignment: alone.alignment.max(self.aggregate_alignment), ..alone })
    }

    fn structure(mut self, ty: StructType) -> Result<LaidOut> {
        self.depth += 1;
        ensure!(
            self.depth <= MOST_NESTED_STRUCTS,
            "a buffer cannot nest more than {MOST_NESTED_STRUCTS} structs"
        );
        let mut body = ty.body();
        let (mut end, mut alignment, mut previous) = (Some(0_u32), self.aggregate_alignment, *ty);
        for (position, (&member, matrices)) in ty.members().iter().zip(matrix_decorations(ty)).enumerate() {
            let member = self.lay_out(member, matrices)?;
            if position == body.offsets.len() {
                let offset = end.and_then(|end| end.checked_next_multiple_of(member.alignment));
                body.offsets.push(offset.ok_or_else(|| no_size(previous))?);
            }
            let missing = member.matrix_stride.into_iter().flat_map(|stride| matrices.missing(stride));
            body.member_decorations.extend(missing.map(|decorated| (position as u32, decorated)));
            // Offsets that are given need not ascend.
            let own_end = member.size.and_then(|size| body.offsets[position].checked_add(size));
            end = end.zip(own_end).map(|(end, own_end)| end.max(own_end));
            (body.members[position], alignment, previous) =
                (member.ty, alignment.max(member.alignment), member.ty);
        }
        let laid_out = StructType::literal(&body);
        let is_unchanged = laid_out == StructType::literal(&ty.body());
        let size = end.and_then(|end| end.checked_next_multiple_of(alignment));
        Ok(LaidOut { ty: if is_unchanged { *ty } else { *laid_out }, size, alignment, matrix_stride: None })
    }
}

/// One for each member.
fn matrix_decorations(ty: StructType) -> Vec<MatrixDecorations> {
    let mut layouts = vec![MatrixDecorations::default(); ty.members().len()];
    for (member, Decorated { decoration, value }) in ty.member_decorations() {
        let layout = &mut layouts[member as usize];
        match decoration {
            Decoration::RowMajor | Decoration::ColMajor => layout.order = Some(decoration),
            Decoration::MatrixStride => layout.stride = value.and_then(|value| word_of(value).ok()),
            _ => {}
        }
    }
    layouts
}

impl MatrixDecorations {
    /// The decorations that complete it, for matrices by columns that are `stride` bytes apart.
    fn missing(self, stride: u32) -> impl Iterator<Item = Decorated> {
        let order = Decorated { decoration: Decoration::ColMajor, value: None };
        let stride =
            Decorated { decoration: Decoration::MatrixStride, value: Some(Attr::i64(stride.into())) };
        self.order.is_none().then_some(order).into_iter().chain(self.stride.is_none().then_some(stride))
    }
}
