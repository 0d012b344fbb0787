//! `linalg.pack` and `linalg.unpack`.

use terrace_api::prelude::*;

use super::spelled;
use crate::{PackOp, Tiling, UnPackOp, looped_shape};

pub fn pack(op: PackOp, ir: &Ir) -> Result {
    PackOp::TILES.verify(ir, op, op.inner_dims_pos(ir).len())?;
    let (plain, padding) = (op.source(ir).ty(ir), op.type_of(ir, PackOp::PADDING_VALUE));
    packable(&op.tiling(ir), plain, op.dest(ir).ty(ir), padding.is_some())?;
    match padding {
        Some(padding) if padding != plain.element_or_self() => bail!("cannot pad {plain} with {padding}"),
        _ => Ok(()),
    }
}

pub fn unpack(op: UnPackOp, ir: &Ir) -> Result {
    UnPackOp::TILES.verify(ir, op, op.inner_dims_pos(ir).len())?;
    packable(&op.tiling(ir), op.dest(ir).ty(ir), op.source(ir).ty(ir), true)
}

/// Checks that `tiling` turns `plain` into `packed`.
///
/// A tile that is an operand counts as unknown, since any pass may turn it into a constant in code that never runs.
pub fn packable(tiling: &Tiling, plain: Type, packed: Type, may_pad: bool) -> Result {
    let (rank, packed_shape) = (looped_shape(plain).len(), looped_shape(packed));
    let is_empty = |&tile: &ValueOrAttr| (DYNAMIC + 1..=0).contains(&static_or_dynamic(tile));
    ensure!(!tiling.tiles.iter().any(is_empty), "the size of a tile must be positive");
    for (name, dimensions) in [("inner_dims_pos", tiling.tiled), ("outer_dims_perm", tiling.outer_order)] {
        let mut is_listed: SmallVec<[bool; 16]> = smallvec![false; rank];
        for &dimension in dimensions {
            let Some(seen) = is_listed.get_mut(dimension as usize) else {
                bail!("'{name}' lists dimension {dimension}, which {plain} does not have");
            };
            ensure!(!std::mem::replace(seen, true), "'{name}' lists dimension {dimension} twice");
        }
    }
    let listed = tiling.outer_order.len();
    ensure!(listed == 0 || listed == rank, "'outer_dims_perm' must list all {rank} dimensions, not {listed}");
    let wanted = tiling.packed_shape(looped_shape(plain));
    let fits = are_compatible_shapes(&wanted, packed_shape) && wanted[rank..] == packed_shape[rank..];
    ensure!(fits, "packing {plain} gives the shape {}, not that of {packed}", spelled(&wanted));
    ensure!(
        may_pad || !tiling.needs_padding(plain, packed),
        "its tiles do not divide {plain} evenly, so it needs a 'padding_value'"
    );
    Ok(())
}
