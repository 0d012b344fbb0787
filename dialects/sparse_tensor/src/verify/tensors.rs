//! The ops on whole tensors, their sizes and their coordinates.

use terrace_api::prelude::*;

use super::{format_of, in_range, shape_of};
use crate::{
    ConcatenateOp, ConvertOp, Direction, LevelSizeOp, ReinterpretMapOp, ReorderCooOp, SliceBoundOp,
    SparseFormat, TranslateOp,
};

pub fn convert(op: ConvertOp, ir: &Ir) -> Result {
    let (from, to) = (op.source(ir).ty(ir), op.result(ir).ty(ir));
    ensure!(from.rank() == to.rank(), "keeps the rank, but {from} and {to} differ in it");
    ensure!(SparseFormat::of(to).is_none_or(|format| format.slices.is_empty()), "cannot make a slice");
    for (dim, (&old, &new)) in shape_of(from).iter().zip(shape_of(to)).enumerate() {
        ensure!(
            new == old || new == DYNAMIC,
            "dimension {dim} of the result must be that of the source, or dynamic"
        );
    }
    Ok(())
}

/// The formats of two tensors whose arrays must have the same types.
fn alike_formats(from: Type, to: Type) -> Result<(SparseFormat, SparseFormat)> {
    let (old, new) = (format_of(from)?, format_of(to)?);
    ensure!(old.position_width == new.position_width, "cannot change the width of positions");
    ensure!(old.coordinate_width == new.coordinate_width, "cannot change the width of coordinates");
    ensure!(from.element_type() == to.element_type(), "cannot change the element type");
    Ok((old, new))
}

pub fn reinterpret_map(op: ReinterpretMapOp, ir: &Ir) -> Result {
    let (from, to) = (op.source(ir).ty(ir), op.result(ir).ty(ir));
    let (old, new) = alike_formats(from, to)?;
    ensure!(old.levels == new.levels, "cannot change the number, formats or properties of the levels");
    ensure!(
        old.level_shape(shape_of(from)) == new.level_shape(shape_of(to)),
        "cannot change the sizes of the levels"
    );
    Ok(())
}

pub fn reorder_coo(op: ReorderCooOp, ir: &Ir) -> Result {
    let (old, new) = alike_formats(op.source(ir).ty(ir), op.result(ir).ty(ir))?;
    ensure!(
        old.is_coo() && new.is_coo(),
        "needs COO tensors: a compressed level, then singletons, the last unique"
    );
    ensure!(old.dim_to_level == new.dim_to_level, "cannot change the map from dimensions to levels");
    Ok(())
}

pub fn concatenate(op: ConcatenateOp, ir: &Ir) -> Result {
    let (inputs, shape) = (op.types_of(ir, ConcatenateOp::INPUTS), shape_of(op.result(ir).ty(ir)));
    ensure!(inputs.len() >= 2, "needs at least two tensors");
    let joined = in_range("dimension", op.dimension(ir), shape.len())?;
    for &input in &inputs {
        ensure!(input.has_static_shape(), "needs tensors of static shape, but has {input}");
        ensure!(
            input.rank() == Some(shape.len()),
            "the result has rank {}, but {input} has not",
            shape.len()
        );
    }
    for (dim, &size) in shape.iter().enumerate() {
        let mut sizes = inputs.iter().map(|&input| i128::from(shape_of(input)[dim]));
        let wanted = if dim == joined { sizes.by_ref().sum() } else { sizes.next().unwrap_or_default() };
        ensure!(
            sizes.all(|other| other == wanted),
            "the tensors differ in dimension {dim}, which is not joined"
        );
        ensure!(
            size == DYNAMIC || wanted == size.into(),
            "dimension {dim} of the result must be {wanted}, but is {size}"
        );
    }
    Ok(())
}

impl LimitedOperands for LevelSizeOp {
    fn limited_operands_field(&self) -> Field {
        Self::LEVEL
    }

    fn check_operand(&self, ir: &Ir, operand: Use) -> Result {
        let Some(level) = ir.constant_i64(operand.value(ir)) else { return Ok(()) };
        in_range("level", level, format_of(self.source(ir).ty(ir))?.levels.len()).map(drop)
    }
}

pub fn translate(op: TranslateOp, ir: &Ir) -> Result {
    let map = op.encoder(ir).dim_to_level();
    let (dims, levels) = (map.dims() as usize, map.results().len());
    let (from, to) = if op.direction(ir) == Direction::DimToLevel { (dims, levels) } else { (levels, dims) };
    let (inputs, outputs) = (op.operand_count(ir), op.result_count(ir));
    ensure!(
        (inputs, outputs) == (from, to),
        "the encoding turns {from} coordinates into {to}, not {inputs} into {outputs}"
    );
    Ok(())
}

pub fn slice_bound(op: SliceBoundOp, ir: &Ir) -> Result {
    in_range("dimension", op.dim(ir), shape_of(op.slice(ir).ty(ir)).len()).map(drop)
}
