//! Folds, and the one canonicalization.

use terrace_api::prelude::*;

use crate::{
    Direction, GetSpecifierOp, IterateOp, LevelSizeOp, ReinterpretMapOp, SetSpecifierOp, SparseFormat,
    TranslateOp, bit_set,
};

/// An op that only changes the type of its operand does nothing if the type stays.
pub fn unchanged_type(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let source = op.operand(b, 0);
    (source.ty(b) == op.result(b, 0).ty(b)).then(|| source.into())
}

pub fn reinterpret_map(op: ReinterpretMapOp, b: &mut Builder<'_>) -> Option<Folded> {
    unchanged_type(*op, b).or_else(|| {
        let origin = op.source(b).defined_by::<ReinterpretMapOp>(b)?.source(b);
        (origin.ty(b) == op.result(b).ty(b)).then(|| origin.into())
    })
}

pub fn level_size(op: LevelSizeOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (level, ty) = (op.known_level(b, b.constant_i64(op.level(b)))?, op.source(b).ty(b));
    let size = *SparseFormat::of(ty)?.level_shape(ty.shape()?).get(level)?;
    (size != DYNAMIC).then(|| Attr::index(size).into())
}

pub fn translate(op: TranslateOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (inputs, encoding, direction) = (op.inputs(b), op.encoder(b), op.direction(b));
    let map = encoding.dim_to_level();
    if map.is_permutation() {
        let map = if direction == Direction::DimToLevel { map } else { map.inverse_permutation()? };
        return map.dim_positions()?.iter().map(|&position| inputs.get(position as usize).copied()).collect();
    }
    let earlier = inputs.first()?.defined_by::<TranslateOp>(b)?;
    let is_undone = earlier.direction(b) != direction
        && earlier.encoder(b).dim_to_level() == map
        && earlier.outputs(b) == inputs;
    is_undone.then(|| earlier.inputs(b).into_iter().collect())
}

/// Keeps the search linear, and ends it in a graph region, where the chain may be a cycle.
const SETTERS_SEARCHED: usize = 1024;

/// Finds the number where it was last set.
pub fn get_specifier(op: GetSpecifierOp, b: &mut Builder<'_>) -> Option<Folded> {
    let setter = |specifier: Value| specifier.defined_by::<SetSpecifierOp>(b);
    let mut setters =
        std::iter::successors(setter(op.specifier(b)), |set| setter(set.specifier(b))).take(SETTERS_SEARCHED);
    let set =
        setters.find(|set| set.specifier_kind(b) == op.specifier_kind(b) && set.level(b) == op.level(b))?;
    Some(set.value(b).into())
}

pub fn drop_unused_coordinates(op: IterateOp, b: &mut Builder<'_>) -> Option<()> {
    let (block, first, levels) = (op.body(b).entry(b)?, op.result_count(b), op.crd_used_lvls(b));
    let (mut kept_levels, mut unused) = (levels, Vec::new());
    for (position, level) in (first..).zip(bit_set::members(levels)) {
        if block.argument(b, position).is_unused(b) {
            kept_levels &= !(1 << level);
            unused.push(position);
        }
    }
    (!unused.is_empty()).then(|| {
        b.erase_arguments(block, |position| unused.contains(&position));
        op.set_crd_used_lvls(b, kept_levels);
    })
}
