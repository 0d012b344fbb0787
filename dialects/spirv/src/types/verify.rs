//! What the types may be made of.

use terrace_api::prelude::*;

use super::*;
use crate::constraints::{is_of_dialect, is_vector};

fn part(ty: Type) -> Result {
    let is_fine = match *ty.kind() {
        TypeKind::Vector { shape, .. } => matches!(shape, [..=4]),
        TypeKind::Integer { width, .. } => matches!(width, 1 | 8 | 16 | 32 | 64),
        _ => ty.is_float() || is_of_dialect(ty),
    };
    ensure!(is_fine, "{ty} cannot be part of a SPIR-V type");
    Ok(())
}

pub fn pointer(ty: PointerType) -> Result {
    part(ty.pointee())
}

pub fn array(ty: ArrayType) -> Result {
    ensure!((ty.length() > 0) != ty.length_symbol().is_some(), "an array needs at least one element");
    part(ty.element())
}

pub fn runtime_array(ty: RuntimeArrayType) -> Result {
    part(ty.element())
}

pub fn matrix(ty: MatrixType) -> Result {
    let (column, columns) = (ty.column(), ty.columns());
    ensure!((2..=4).contains(&columns), "a matrix has 2, 3 or 4 columns, not {columns}");
    let is_fine = is_vector(column) && ty.rows() <= 4 && ty.element().is_float();
    ensure!(is_fine, "a column must be a vector of 2, 3 or 4 floats, not {column}");
    Ok(())
}

pub fn cooperative_matrix(ty: CooperativeMatrixType) -> Result {
    part(ty.element())
}

pub fn image(ty: ImageType) -> Result {
    part(ty.element())
}

pub fn sampled_image(ty: SampledImageType) -> Result {
    let dim = ty.image().dim();
    ensure!(
        !matches!(dim, Dim::SubpassData | Dim::Buffer),
        "an image of dimensionality {dim} cannot be sampled"
    );
    Ok(())
}

pub fn tensor(ty: TensorArmType) -> Result {
    if let Some(shape) = ty.shape() {
        ensure!(!shape.is_empty() && !shape.contains(&0), "a tensor needs a dimension, and no size may be 0");
        let dynamic = ty.dynamic_dim_count();
        ensure!(dynamic == 0 || dynamic == shape.len(), "either all sizes of a tensor are '?' or none is");
    }
    part(ty.element_or_self())
}
