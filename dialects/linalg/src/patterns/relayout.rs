//! `linalg.pack` and `linalg.unpack`.

use terrace_api::prelude::*;
use terrace_tensor::{CastOp, Container, ExtractSliceOp, Tensors};

use super::{is_acyclic_producer, replace_through_casts};
use crate::{PackOp, Sizes, Tiling, UnPackOp, looped_shape, verify};

/// Whether `unpack` and `pack` are known to be inverses.
fn are_inverses(ir: &Ir, pack: PackOp, unpack: UnPackOp) -> bool {
    [*pack, *unpack].into_iter().all(|op| is_acyclic_producer(ir, op))
        && pack.padding_value(ir).is_none()
        && pack.tiling(ir).is_same(ir, &unpack.tiling(ir))
}

pub fn pack_of_unpack(op: PackOp, b: &mut Builder<'_>) -> Option<()> {
    let packed =
        op.source(b).defined_by::<UnPackOp>(b).filter(|&inner| are_inverses(b, op, inner))?.source(b);
    (packed.ty(b) == op.dest(b).ty(b)).then(|| b.replace_op(op, &[packed]))
}

pub fn drop_padding(op: PackOp, b: &mut Builder<'_>) -> Option<()> {
    let (tiling, plain) = (op.padding_value(b).map(|_| op.tiling(b))?, op.source(b).ty(b));
    let is_static = op.inner_tiles(b).is_empty()
        && tiling.tiled.iter().all(|&dimension| plain.dim_size(dimension as usize) != Some(DYNAMIC));
    (is_static && !tiling.needs_padding(plain, op.dest(b).ty(b))).then(|| op.set_padding_value(b, None))
}

/// The plain and the packed type, each with the sizes of untiled dimensions that only the other knew, if any.
fn with_shared_sizes(tiling: &Tiling, plain: Type, packed: Type) -> Option<(Type, Type)> {
    let (mut plain_shape, mut packed_shape) =
        (Sizes::from(looped_shape(plain)), Sizes::from(looped_shape(packed)));
    for (position, dimension, _) in
        tiling.outer_dimensions(plain_shape.len()).filter(|outer| outer.2.is_none())
    {
        // `DYNAMIC` is less than any size.
        let size = plain_shape[dimension].max(packed_shape[position]);
        (plain_shape[dimension], packed_shape[position]) = (size, size);
    }
    Some((plain.with_shape(&plain_shape), packed.with_shape(&packed_shape)))
        .filter(|&new| new != (plain, packed))
}

pub fn share_packed_sizes(op: PackOp, b: &mut Builder<'_>) -> Option<()> {
    let (result, old_type) = (op.result(b), op.dest(b).ty(b));
    let (plain, packed) = with_shared_sizes(&op.tiling(b), op.source(b).ty(b), old_type)?;
    let (source, dest) =
        (Tensors::cast_if_needed(b, plain, op.source(b)), Tensors::cast_if_needed(b, packed, op.dest(b)));
    op.set_source(b, source);
    op.set_dest(b, dest);
    if packed != old_type {
        b.set_type(result, packed);
        let cast = b.at(InsertPoint::after(b, op), |b| CastOp::build(b, old_type, result));
        b.replace_uses_if(result, cast.dest(b), |_, other| other.op != cast.into());
    }
    Some(())
}

/// An op's source and destination from before any casts that drop what is known of them, if there are such.
fn before_casts(ir: &Ir, op: Op) -> Option<[Value; 2]> {
    let operands = [0, 1].map(|index| op.operand(ir, index));
    let uncast = operands.map(|operand| Tensors::foldable_cast_source(ir, operand).unwrap_or(operand));
    (uncast != operands).then_some(uncast)
}

/// `tiling` with the tile sizes that the type `packed` shows.
fn with_tiles_of(mut tiling: Tiling, packed: Type) -> Tiling {
    for (tile, &size) in tiling.tiles.iter_mut().rev().zip(looped_shape(packed).iter().rev()) {
        if size != DYNAMIC {
            *tile = Attr::index(size).into();
        }
    }
    tiling
}

fn retiled(b: &mut Builder<'_>, op: Op, [source, dest]: [Value; 2], tiles: MixedList, tiling: &Tiling) {
    let mut spec = OpSpec { result_types: smallvec![dest.ty(b)], ..OpSpec::of(b, op) };
    spec.operands[..2].copy_from_slice(&[source, dest]);
    let new = b.create(&spec);
    tiles.set(b, new, &tiling.tiles);
    replace_through_casts(b, op, new);
}

pub fn pack_of_casts(op: PackOp, b: &mut Builder<'_>) -> Option<()> {
    let operands = before_casts(b, *op)?;
    let [plain, packed] = operands.map(|operand| operand.ty(b));
    let tiling = with_tiles_of(op.tiling(b), packed);
    verify::packable(&tiling, plain, packed, op.padding_value(b).is_some()).ok()?;
    retiled(b, *op, operands, PackOp::TILES, &tiling);
    Some(())
}

pub fn unpack_of_casts(op: UnPackOp, b: &mut Builder<'_>) -> Option<()> {
    let operands = before_casts(b, *op)?;
    let [packed, plain] = operands.map(|operand| operand.ty(b));
    let tiling = with_tiles_of(op.tiling(b), packed);
    verify::packable(&tiling, plain, packed, true).ok()?;
    retiled(b, *op, operands, UnPackOp::TILES, &tiling);
    Some(())
}

pub fn simplify_unpack(op: UnPackOp, b: &mut Builder<'_>) -> Option<()> {
    match op.source(b).defined_by::<PackOp>(b) {
        Some(inner) => {
            let plain = inner.source(b);
            (are_inverses(b, inner, op) && plain.ty(b) == op.dest(b).ty(b))
                .then(|| b.replace_op(op, &[plain]))
        }
        None => skip_overwritten(op, b)
            .or_else(|| unpack_into_slice(op, b))
            .or_else(|| share_unpacked_sizes(op, b)),
    }
}

/// Every element of the destination is overwritten, so whatever wrote to it before is not needed.
fn skip_overwritten(op: UnPackOp, b: &mut Builder<'_>) -> Option<()> {
    let dest = op.dest(b);
    let writer = dest.defining_op(b).filter(|&writer| is_acyclic_producer(b, writer))?;
    op.set_dest(b, writer.interface::<dyn DestinationStyle>(b)?.tied_init(b, dest.position(b))?.value(b));
    Some(())
}

/// Unpacks straight into a slice that cuts off less than a tile at the ends of tiled dimensions.
fn unpack_into_slice(op: UnPackOp, b: &mut Builder<'_>) -> Option<()> {
    let result = Some(op.result(b)).filter(|result| result.has_one_use(b))?;
    let slice = result.users(b).next()?.cast::<ExtractSliceOp>(b)?;
    let (tiling, ty, packed) = (op.tiling(b), slice.result(b).ty(b), looped_shape(op.source(b).ty(b)));
    let is_prefix =
        ty.rank() == result.ty(b).rank() && slice.has_zero_offsets(b) && slice.has_unit_strides(b);
    // Only constants are sure to be there before `op`.
    let is_static = slice.operand_count(b) == 1 && !packed.contains(&DYNAMIC);
    (is_prefix && is_static && tiling.packed_shape(looped_shape(ty))[..] == *packed).then_some(())?;
    let spec = OpSpec {
        operands: smallvec![op.dest(b)],
        discardable: Attr::EMPTY_DICTIONARY,
        ..OpSpec::of(b, slice)
    };
    let dest = b.create(&spec).result(b, 0);
    op.set_dest(b, dest);
    b.set_type(result, ty);
    b.replace_op(slice, &[result]);
    Some(())
}

fn share_unpacked_sizes(op: UnPackOp, b: &mut Builder<'_>) -> Option<()> {
    let (tiling, old_type) = (op.tiling(b), op.dest(b).ty(b));
    let (plain, packed) = with_shared_sizes(&tiling, old_type, op.source(b).ty(b))?;
    let operands =
        [Tensors::cast_if_needed(b, packed, op.source(b)), Tensors::cast_if_needed(b, plain, op.dest(b))];
    retiled(b, *op, operands, UnPackOp::TILES, &tiling);
    Some(())
}
