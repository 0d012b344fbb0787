//! The Winograd transforms. Each leaves an axis alone if the filter has size 1 along it.

use terrace_api::prelude::*;

use super::spelled;
use crate::{WinogradFilterTransformOp, WinogradInputTransformOp, WinogradOutputTransformOp, looped_shape};

fn output_is(output: Type, wanted: &[i64]) -> Result {
    let is_compatible = are_compatible_shapes(looped_shape(output), wanted);
    ensure!(is_compatible, "its output must have the shape {}, but is {output}", spelled(wanted));
    Ok(())
}

pub fn winograd_filter(op: WinogradFilterTransformOp, ir: &Ir) -> Result {
    let &[filters, height, width, channels] = looped_shape(op.filter(ir).ty(ir)) else { return Ok(()) };
    let (tile, filter) = op.fmr(ir).sizes();
    let is_allowed = [[filter, filter], [filter, 1], [1, filter]].contains(&[height, width]);
    ensure!(
        is_allowed,
        "a filter must be {filter}x{filter}, {filter}x1 or 1x{filter}, not {}",
        spelled(&[height, width])
    );
    let transformed = |size| if size == 1 { 1 } else { tile + filter - 1 };
    output_is(op.output(ir).ty(ir), &[transformed(height), transformed(width), channels, filters])
}

pub fn winograd_input(op: WinogradInputTransformOp, ir: &Ir) -> Result {
    let &[images, height, width, channels] = looped_shape(op.input(ir).ty(ir)) else { return Ok(()) };
    let ((tile, filter), output) = (op.fmr(ir).sizes(), op.output(ir).ty(ir));
    let tiles = |axis, size| match size {
        DYNAMIC => (tile + filter - 1, DYNAMIC),
        _ if output.dim_size(axis) == Some(1) => (1, size),
        _ => (tile + filter - 1, (size - (filter - 1)) / tile),
    };
    let ((tile_height, rows), (tile_width, columns)) = (tiles(0, height), tiles(1, width));
    output_is(output, &[tile_height, tile_width, rows, columns, images, channels])
}

pub fn winograd_output(op: WinogradOutputTransformOp, ir: &Ir) -> Result {
    let &[tile_height, tile_width, rows, columns, images, filters] = looped_shape(op.value(ir).ty(ir)) else {
        return Ok(());
    };
    let (tile, filter) = op.fmr(ir).sizes();
    let extent = |size, count| match size {
        _ if size == DYNAMIC || count == DYNAMIC => Ok(DYNAMIC),
        1 => Ok(count),
        _ if size == tile + filter - 1 => Ok(count.saturating_mul(tile)),
        _ => Err(error!("the tiles of its input must have size {} or 1, not {size}", tile + filter - 1)),
    };
    output_is(
        op.output(ir).ty(ir),
        &[images, extent(tile_height, rows)?, extent(tile_width, columns)?, filters],
    )
}
