//! Which encodings are valid, and which tensors they suit.

use terrace_api::prelude::*;
use terrace_complex::NumberAttr;
use terrace_tensor::overhead_width;

use super::{DimSliceAttr, EncodingAttr, EncodingAttrDef, inverse};
use crate::{Level, LevelFormat, SparseFormat};

pub fn slice(slice: DimSliceAttr) -> Result {
    ensure!(slice.offset().is_none_or(|offset| offset >= 0), "the offset of a slice cannot be negative");
    for (what, bound) in [("size", slice.size()), ("stride", slice.stride())] {
        ensure!(bound.is_none_or(|bound| bound > 0), "the {what} of a slice must be positive or '?'");
    }
    Ok(())
}

pub fn encoding(encoding: EncodingAttr) -> Result {
    let format = encoding.format();
    overhead_width("posWidth", Attr::i64(format.position_width.into()))?;
    overhead_width("crdWidth", Attr::i64(format.coordinate_width.into()))?;
    for (key, value) in values(encoding) {
        let is_number = value.is_integer() || value.as_float().is_some() || NumberAttr::cast(value).is_some();
        ensure!(is_number, "'{key}' must be an integer, a float or a complex number, but is {value}");
    }
    ensure!(!format.levels.is_empty(), "a sparse encoding needs a 'map' with at least one level");
    for index in 0..format.levels.len() {
        level(&format, index)?;
    }
    map(&format)
}

/// The values that are given, with their keys.
fn values(encoding: EncodingAttr) -> impl Iterator<Item = (&'static str, Attr)> {
    let values = [("explicitVal", encoding.explicit_value()), ("implicitVal", encoding.implicit_value())];
    values.into_iter().filter_map(|(key, value)| Some((key, value?)))
}

/// Checks that a level may follow those above it.
fn level(format: &SparseFormat, index: usize) -> Result {
    let (level, above) = (format.levels[index], &format.levels[..index]);
    ensure!(!level.is_soa || level.format == LevelFormat::Singleton, "only a singleton level can be 'soa'");
    match (level.format, above.last()) {
        (LevelFormat::Singleton, Some(&Level { format: LevelFormat::Singleton, is_soa, .. })) => {
            ensure!(is_soa == level.is_soa, "of adjacent singleton levels, all or none must be 'soa'");
        }
        (LevelFormat::Singleton, parent) => ensure!(
            parent.is_some_and(|parent| parent.format.has_positions()),
            "a singleton level must follow a compressed, loose_compressed or singleton level"
        ),
        (LevelFormat::Batch, Some(parent)) => {
            ensure!(parent.format == LevelFormat::Batch, "batch levels must come before all others");
        }
        (LevelFormat::Structured { m, .. }, _) => {
            ensure!(index + 1 == format.levels.len(), "a structured level must be the last");
            ensure!(
                above.iter().all(|level| level.format == LevelFormat::Dense),
                "the levels above a structured one must be dense"
            );
            blocks_have_size(format.dim_to_level, m.into())?;
        }
        _ => {}
    }
    Ok(())
}

fn blocks_have_size(map: AffineMap, wanted: i64) -> Result {
    let mut sizes =
        map.results().iter().filter_map(|level| level.as_binary_with_constant(AffineOp::Mod)).peekable();
    ensure!(
        map.dims() as usize == map.results().len()
            || (sizes.peek().is_some() && sizes.all(|(_, size)| size == wanted)),
        "a level that is structured[n, {wanted}] needs a map whose blocks have {wanted} elements"
    );
    Ok(())
}

fn map(format: &SparseFormat) -> Result {
    let map = format.dim_to_level;
    let (dims, levels, slices) = (map.dims() as usize, format.levels.len(), format.slices.len());
    ensure!(map.results().len() == levels, "the map must have a result for each of the {levels} levels");
    ensure!(dims <= levels, "the map has {dims} dimensions, so it needs as many levels, but has {levels}");
    if map.symbols() == 0 {
        let inferred = inverse::infer(map);
        ensure!(
            inferred.is_some(),
            "the map has no known inverse: each dimension 'i' must be one level, or 'i floordiv n' and later 'i mod n'"
        );
        ensure!(format.level_to_dim == inferred, "the map from levels to dimensions is not the inverse");
    }
    ensure!(
        slices == 0 || (slices == dims && dims == levels),
        "a slice needs as many levels as dimensions, but has {levels} and {dims}"
    );
    Ok(())
}

fn is_zero(value: Attr) -> bool {
    let parts = NumberAttr::cast(value).map(|number| [number.real(), number.imag()]);
    value.as_apint().is_some_and(|value| value.is_zero())
        || value.as_float().is_some_and(|value| value.is_zero())
        || parts.is_some_and(|parts| parts.iter().all(|part| part.is_zero()))
}

impl TensorEncoding for EncodingAttrDef {
    fn verify(&self, encoding: Attr, shape: &[i64], element: Type) -> Result {
        let encoding = EncodingAttr::read(encoding);
        let (dims, rank) = (encoding.dim_to_level().dims() as usize, shape.len());
        ensure!(rank > 0, "a tensor of rank 0 cannot have levels");
        ensure!(dims == rank, "the encoding is for a tensor of rank {dims}, but this one has rank {rank}");
        for (key, value) in values(encoding) {
            ensure!(
                value.ty() == Some(element),
                "'{key}' must have the element type {element}, but is {value}"
            );
        }
        if let Some(value) = encoding.implicit_value() {
            ensure!(is_zero(value), "'implicitVal' must be zero, but is {value}");
        }
        Ok(())
    }
}
