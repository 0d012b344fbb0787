//! Sparse tensors as plain lists of entries, which is how they travel to and from files and callers.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Eq, Sge, Sle};
use terrace_arith::ConstantOp;
use terrace_sparse_tensor::{ConvertOp, EncodingAttr, Level, LevelFormat, SparseFormat};
use terrace_tensor::{CastOp, DimOp, ExtractOp, FromElementsOp};

use crate::entries::Entries;
use crate::{Emit, Storage};

/// The type that a list has for values of type `element`: `f32`, `f64`, `i64`, or a complex `f32` or `f64`.
pub fn listed_element(element: Type) -> Type {
    match element.as_complex() {
        Some(Type::F32) => element,
        Some(_) => Type::complex(Type::F64),
        None if element == Type::F32 => element,
        None if element.is_float() => Type::F64,
        None => Type::I64,
    }
}

/// The format whose arrays are one range, the coordinates of each entry in turn, and the values.
///
/// If it `is_canonical`, the entries are in order and none repeats.
pub(crate) fn list_format(rank: usize, is_canonical: bool) -> SparseFormat {
    SparseFormat::new((0..rank).map(|level| Level {
        is_unique: is_canonical && level + 1 == rank,
        is_ordered: is_canonical,
        ..Level::new(if level == 0 { LevelFormat::Compressed } else { LevelFormat::Singleton })
    }))
}

fn list_type(like: Type, is_canonical: bool) -> Type {
    let shape = like.shape().unwrap_or_default();
    let encoding = EncodingAttr::from_format(&list_format(shape.len(), is_canonical));
    Type::encoded_tensor(shape, listed_element(like.element_or_self()), Some(*encoding))
}

/// The types of the tensors that list the sparse type `ty`: its sizes, each entry's coordinates, and the values.
pub fn list_types(ty: Type) -> [Type; 3] {
    [Type::INDEX, Type::INDEX, listed_element(ty.element_or_self())]
        .map(|element| Type::tensor(&[DYNAMIC], element))
}

/// The tensor of type `ty` with the entries in tensors of [`list_types`]. They have any order, and repeats add up.
pub fn from_list(b: &mut Builder<'_>, ty: Type, [sizes, coordinates, values]: [Value; 3]) -> Value {
    let size = |dim| {
        let dim = b.index(dim as i64);
        ExtractOp::build(b, sizes, &[dim]).result(b)
    };
    let sizes: Values = (0..ty.rank().unwrap_or(0)).map(size).collect();
    let first = b.index(0);
    let (count, listed) = (DimOp::build(b, values, first).result(b), b.view(values));
    check_integers(b, listed, ty.element_or_self());
    let arrays = smallvec![tensor_of(b, &[first, count]), coordinates, values];
    let list = Storage { arrays, ..Storage::unfilled(b, list_type(ty, false), &sizes) }.tensor(b);
    ConvertOp::build(b, ty, list).result(b)
}

/// The entries of a sparse tensor, in order and without repeats, as tensors of [`list_types`].
pub fn to_list(b: &mut Builder<'_>, tensor: Value) -> [Value; 3] {
    let ty = list_type(tensor.ty(b), true);
    let list = ConvertOp::build(b, ty, tensor).result(b);
    let storage = Storage::of(b, list);
    [tensor_of(b, &storage.sizes), storage.arrays[1], storage.arrays[2]]
}

fn tensor_of(b: &mut Builder<'_>, numbers: &[Value]) -> Value {
    let exact =
        FromElementsOp::build(b, Type::tensor(&[numbers.len() as i64], Type::INDEX), numbers).result(b);
    CastOp::build(b, Type::tensor(&[DYNAMIC], Type::INDEX), exact).dest(b)
}

/// The arrays of `tensor` as entries for `target`, if they are just that already.
pub(crate) fn own_entries(b: &mut Builder<'_>, tensor: Value, target: &Storage) -> Option<Entries> {
    let (ty, rank, map) = (tensor.ty(b), target.sizes.len(), target.format.dim_to_level);
    let fits = ty == list_type(ty, false)
        && ty.element_type() == target.ty.element_type()
        && map.is_permutation()
        && target.windows.is_empty();
    let levels = fits.then(|| Storage::of(b, tensor).levels(b))?;
    let ([start, end], coordinates) = (levels.range(b, 0, 0), levels.column(0)?.buffer);
    let starts_at_zero = b.compare(Eq, start, 0);
    b.assert(starts_at_zero, "the positions of a compressed level must start at 0");
    let permutation = (!map.is_identity()).then_some(map);
    Some(Entries { permutation, ..Entries::in_buffers(b, rank, end, [coordinates, levels.values]) })
}

/// Asserts that listed `values` fit `element`, if that is a narrow integer. Without a sign, either reading will do.
pub(crate) fn check_integers(b: &mut Builder<'_>, values: Value, element: Type) {
    let Some(width @ 1..64) = element.bit_width().filter(|_| element.is_integer()) else { return };
    let least = if element.is_unsigned_integer() { 0 } else { -1 << (width - 1) };
    let most = i64::MAX >> (63 - width + u32::from(element.is_signed_integer()));
    let [least, most] = [least, most].map(|bound| ConstantOp::integer(b, Type::I64, bound));
    let count = b.length(values);
    b.for_each(0, count, |b, entry| {
        let value = b.load(values, entry);
        let (is_above, is_below) = (b.compare(Sge, value, least), b.compare(Sle, value, most));
        let fits = b.and(is_above, is_below);
        b.assert(fits, &format!("the sparse tensor is given a value that does not fit {element}"));
    });
}
