//! Storage specifiers, which become their numbers.

use terrace_api::prelude::*;
use terrace_sparse_tensor::{GetSpecifierOp, InitSpecifierOp, SetSpecifierOp, SpecifierKind, SpecifierType};

use crate::Emit;
use crate::flatten::{join, split};

/// The numbers that each level has, after the count of values.
const PER_LEVEL: [SpecifierKind; 5] = [
    SpecifierKind::LevelSize,
    SpecifierKind::PositionCount,
    SpecifierKind::CoordinateCount,
    SpecifierKind::DimOffset,
    SpecifierKind::DimStride,
];

/// The types of the fields of `ty`, if it is a specifier.
pub fn field_types(ty: Type) -> Option<Types> {
    let levels = SpecifierType::cast(ty)?.encoding().levels().len();
    Some(smallvec![Type::INDEX; 1 + PER_LEVEL.len() * levels])
}

fn field(kind: SpecifierKind, level: Option<i64>) -> usize {
    let offset = PER_LEVEL.iter().position(|&other| other == kind);
    offset.zip(level).map_or(0, |(offset, level)| 1 + PER_LEVEL.len() * level as usize + offset)
}

pub fn init(b: &mut Builder<'_>, op: InitSpecifierOp) -> Value {
    let (ty, zero) = (op.result(b).ty(b), b.index(0));
    let mut fields = op.source(b).map(|source| split(b, source)).unwrap_or_default();
    fields.resize(field_types(ty).map_or(0, |types| types.len()), zero);
    join(b, ty, &fields)
}

pub fn get(b: &mut Builder<'_>, op: GetSpecifierOp) -> Value {
    split(b, op.specifier(b))[field(op.specifier_kind(b), op.level(b))]
}

pub fn set(b: &mut Builder<'_>, op: SetSpecifierOp) -> Value {
    let mut fields = split(b, op.specifier(b));
    fields[field(op.specifier_kind(b), op.level(b))] = op.value(b);
    join(b, op.result(b).ty(b), &fields)
}
