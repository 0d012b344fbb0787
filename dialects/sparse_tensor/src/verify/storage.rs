//! The ops on the arrays that store a tensor.

use terrace_api::prelude::*;

use super::{format_of, in_range, shape_of};
use crate::{
    AssembleOp, CompressOp, DisassembleOp, GetSpecifierOp, LevelArrayOp, LevelFormat, PositionsOp,
    PushBackOp, SetSpecifierOp, SortOp, SparseFormat, SpecifierKind, SpecifierType, StorageArray, ValuesOp,
};

/// Checks that tensors of these types can be the arrays of `tensor`.
fn arrays(tensor: Type, levels: &[Type], values: Type) -> Result {
    let format = format_of(tensor)?;
    let (wanted, found) = (format.arrays().count(), levels.len());
    ensure!(
        found == wanted,
        "the encoding has {wanted} arrays of positions and coordinates, but {found} are given"
    );
    for (array, &ty) in format.arrays().zip(levels) {
        let (noun, level, element) = match array {
            StorageArray::Positions(level) => ("positions", level, format.position_type()),
            StorageArray::Coordinates(level) => ("coordinates", level, format.coordinate_type()),
        };
        ensure!(
            ty.element_or_self() == element,
            "the {noun} of level {level} must be of {element}, but are {ty}"
        );
        if let Some(run) =
            format.interleaved_levels().find(|run| array == StorageArray::Coordinates(run.start))
        {
            let columns = run.len() as i64;
            ensure!(
                matches!(shape_of(ty), &[_, size] if size == columns),
                "the coordinates from level {level} on must be a matrix of {columns} columns, but are {ty}"
            );
        }
    }
    let element = tensor.element_or_self();
    ensure!(values.element_or_self() == element, "the values must be of {element}, but are {values}");
    Ok(())
}

pub fn assemble(op: AssembleOp, ir: &Ir) -> Result {
    let tensor = op.result(ir).ty(ir);
    ensure!(tensor.has_static_shape(), "the result must have a static shape");
    arrays(tensor, &op.types_of(ir, AssembleOp::LEVELS), op.values(ir).ty(ir))
}

pub fn disassemble(op: DisassembleOp, ir: &Ir) -> Result {
    let (levels, values) = (op.types_of(ir, DisassembleOp::LEVELS), op.values(ir).ty(ir));
    ensure!(
        levels == op.types_of(ir, DisassembleOp::LEVEL_INITS) && values == op.value_init(ir).ty(ir),
        "the arrays that it returns must have the types of those that it is given"
    );
    arrays(op.tensor(ir).ty(ir), &levels, values)
}

/// The tensor of which an op views an array.
struct Viewed {
    ty: Type,
    format: SparseFormat,
}

impl Viewed {
    fn by(spec: &OpSpec, ir: &Ir) -> Result<Self> {
        let ty = spec.operands.first().map_or(Type::NONE, |tensor| tensor.ty(ir));
        Ok(Self { ty, format: format_of(ty)? })
    }

    /// A memref with a dimension for each batch level, and one more.
    fn array(&self, element: Type, is_strided: bool) -> Types {
        let mut shape = self.format.level_shape(shape_of(self.ty));
        shape.truncate(self.format.batch_rank());
        shape.push(DYNAMIC);
        let layout = is_strided.then(|| Attr::strided(DYNAMIC, &vec![DYNAMIC; shape.len()]));
        smallvec![Type::memref_with(&shape, element, layout, None)]
    }
}

pub fn array_type(spec: &OpSpec, ir: &Ir) -> Result<Types> {
    let tensor = Viewed::by(spec, ir)?;
    if ValuesOp::matches(spec.def) {
        return Ok(tensor.array(tensor.ty.element_or_self(), false));
    }
    ensure!(
        tensor.format.interleaved_levels().next().is_some(),
        "the tensor has no singleton level that is not 'soa'"
    );
    Ok(tensor.array(tensor.format.coordinate_type(), false))
}

pub fn level_array_type(spec: &OpSpec, ir: &Ir) -> Result<Types> {
    let tensor = Viewed::by(spec, ir)?;
    let Some(level) = spec.attr_of(LevelArrayOp::LEVEL).and_then(Attr::as_i64) else {
        bail!("needs a 'level'")
    };
    let level = in_range("level", level, tensor.format.levels.len())?;
    if PositionsOp::matches(spec.def) {
        return Ok(tensor.array(tensor.format.position_type(), false));
    }
    let is_strided = tensor.format.interleaved_levels().any(|run| run.start <= level);
    Ok(tensor.array(tensor.format.coordinate_type(), is_strided))
}

/// Checks that a specifier of type `ty` holds this number.
fn specifier_entry(ty: Type, kind: SpecifierKind, level: Option<i64>) -> Result {
    let Some(encoding) = SpecifierType::cast(ty).map(SpecifierType::encoding) else { return Ok(()) };
    let Some(level) = level else {
        ensure!(kind == SpecifierKind::ValueCount, "'{kind}' needs a level");
        return Ok(());
    };
    let level = encoding.levels().nth(in_range("level", level, encoding.levels().len())?);
    match kind {
        SpecifierKind::ValueCount => bail!("'{kind}' takes no level"),
        SpecifierKind::DimOffset | SpecifierKind::DimStride => {
            ensure!(encoding.slices().len() > 0, "only a slice has a '{kind}'");
        }
        SpecifierKind::PositionCount => {
            ensure!(
                level.is_none_or(|level| level.format != LevelFormat::Singleton),
                "a singleton level has no positions"
            );
        }
        SpecifierKind::LevelSize | SpecifierKind::CoordinateCount => {}
    }
    Ok(())
}

pub fn get_specifier(op: GetSpecifierOp, ir: &Ir) -> Result {
    specifier_entry(op.specifier(ir).ty(ir), op.specifier_kind(ir), op.level(ir))
}

pub fn set_specifier(op: SetSpecifierOp, ir: &Ir) -> Result {
    specifier_entry(op.specifier(ir).ty(ir), op.specifier_kind(ir), op.level(ir))
}

impl LimitedOperands for PushBackOp {
    fn limited_operands_field(&self) -> Field {
        Self::COUNT
    }

    fn check_operand(&self, ir: &Ir, operand: Use) -> Result {
        let Some(count) = ir.constant_i64(operand.value(ir)) else { return Ok(()) };
        ensure!(count >= 1, "must append at least one value, but appends {count}");
        Ok(())
    }
}

pub fn compress(op: CompressOp, ir: &Ir) -> Result {
    let (levels, found) = (format_of(op.tensor(ir).ty(ir))?.levels.len(), op.coordinates(ir).len());
    ensure!(
        found + 1 == levels,
        "needs a coordinate for all but the last of {levels} levels, but has {found}"
    );
    Ok(())
}

pub fn sort(op: SortOp, ir: &Ir) -> Result {
    let (keys, others) = (op.perm_map(ir), op.ny(ir).unwrap_or(0));
    ensure!(keys.dims() > 0 && keys.is_permutation(), "'perm_map' must be a permutation of one key or more");
    ensure!(others >= 0, "'ny' cannot be negative");
    Ok(())
}

impl LimitedOperands for SortOp {
    fn limited_operands_field(&self) -> Field {
        Self::COUNT
    }

    fn check_operand(&self, ir: &Ir, operand: Use) -> Result {
        let Some(count) = ir.constant_i64(operand.value(ir)) else { return Ok(()) };
        let holds = |buffer: Value, width: i128| {
            let (ty, wanted) = (buffer.ty(ir), i128::from(count).saturating_mul(width));
            let is_enough = ty.element_count().is_none_or(|size| i128::from(size) >= wanted);
            ensure!(is_enough, "sorting {count} records needs {wanted} elements, which {ty} does not have");
            Ok(())
        };
        holds(self.records(ir), i128::from(self.perm_map(ir).dims()) + i128::from(self.ny(ir).unwrap_or(0)))?;
        self.iter_values_of(ir, SortOp::COMPANIONS).try_for_each(|buffer| holds(buffer, 1))
    }
}
