//! Loops over stored entries, and the spaces that they run over.

use terrace_api::prelude::*;

use super::regions::signature;
use super::{format_of, shape_of};
use crate::{
    CoIterateOp, EncodingAttr, ExtractSpaceOp, ExtractValueOp, ForeachOp, IterSpaceType, IterateOp,
    IteratorType, SparseFormat, bit_set,
};

/// The types of the values that a loop carries.
fn carried_types(op: Op, ir: &Ir, inits: Field) -> Result<Types> {
    let types = op.types_of(ir, inits);
    ensure!(types == op.result_types(ir), "its results must match its initial values in number and type");
    Ok(types)
}

pub fn foreach(op: ForeachOp, ir: &Ir) -> Result {
    let ty = op.tensor(ir).ty(ir);
    let rank = shape_of(ty).len();
    if let Some(order) = op.order(ir) {
        let levels = SparseFormat::of(ty).map_or(rank, |format| format.levels.len());
        ensure!(order.dims() as usize == levels, "the order must be one of the tensor's {levels} levels");
    }
    let carried = carried_types(*op, ir, ForeachOp::INITS)?;
    let mut arguments: Types = smallvec![Type::INDEX; rank];
    arguments.push(ty.element_or_self());
    arguments.extend_from_slice(&carried);
    signature(ir, "loop's", op.body(ir), &arguments, &carried)
}

pub fn space_type(spec: &OpSpec, ir: &Ir) -> Result<Types> {
    let level = |field| u32::try_from(spec.attr_of(field)?.as_i64()?).ok();
    let encoding = spec.type_of(ir, ExtractSpaceOp::TENSOR).and_then(EncodingAttr::of);
    match (encoding, level(ExtractSpaceOp::LO_LVL), level(ExtractSpaceOp::HI_LVL)) {
        (Some(encoding), Some(start), Some(end)) if start < end => {
            Ok(smallvec![*IterSpaceType::new(encoding, start, end)])
        }
        _ => bail!("needs a sparse tensor, and a range of one level or more"),
    }
}

/// The level below those of `iterator`, which must suit `tensor`.
fn level_below(ir: &Ir, iterator: Value, tensor: Value) -> Result<i64> {
    let iterator = IteratorType::cast(iterator.ty(ir));
    match iterator.filter(|iterator| Some(iterator.encoding()) == EncodingAttr::of(tensor.ty(ir))) {
        Some(iterator) => Ok(iterator.end().into()),
        None => bail!("the iterator and the tensor must have the same encoding"),
    }
}

pub fn extract_space(op: ExtractSpaceOp, ir: &Ir) -> Result {
    let (start, end) = (op.lo_lvl(ir), op.hi_lvl(ir));
    let count = format_of(op.tensor(ir).ty(ir))?.levels.len();
    ensure!(end <= count as i64, "the levels end at {end}, but the tensor has only {count}");
    match op.parent(ir) {
        None => ensure!(start == 0, "starts at level {start}, so it needs an iterator over the level above"),
        Some(parent) => {
            let below = level_below(ir, parent, op.tensor(ir))?;
            ensure!(start == below, "starts at level {start}, but the level below the iterator is {below}");
        }
    }
    Ok(())
}

pub fn extract_value(op: ExtractValueOp, ir: &Ir) -> Result {
    let count = format_of(op.tensor(ir).ty(ir))?.levels.len();
    ensure!(
        level_below(ir, op.iterator(ir), op.tensor(ir))? == count as i64,
        "the iterator must be over the last level"
    );
    Ok(())
}

fn spaces_of(op: Op, ir: &Ir, field: Field) -> SmallVec<[IterSpaceType; 4]> {
    op.iter_values_of(ir, field).filter_map(|space| IterSpaceType::cast(space.ty(ir))).collect()
}

/// Checks a region that runs where the `present` ones of the `spaces` have an entry.
fn body(
    ir: &Ir,
    region: Region,
    carried: &[Type],
    used_levels: i64,
    spaces: &[IterSpaceType],
    present: i64,
) -> Result {
    let count = spaces.first().map_or(0, |space| space.level_count());
    ensure!(
        bit_set::members(used_levels).all(|level| level < count),
        "takes a coordinate past the {count} levels of its space"
    );
    let mut arguments = Types::from_slice(carried);
    arguments.extend(bit_set::members(used_levels).map(|_| Type::INDEX));
    arguments.extend(bit_set::select(present, spaces).map(|space| *space.iterator()));
    signature(ir, "loop's", region, &arguments, carried)
}

pub fn iterate(op: IterateOp, ir: &Ir) -> Result {
    let carried = carried_types(*op, ir, IterateOp::INITS)?;
    body(ir, op.body(ir), &carried, op.crd_used_lvls(ir), &spaces_of(*op, ir, IterateOp::SPACE), 1)
}

pub fn coiterate(op: CoIterateOp, ir: &Ir) -> Result {
    let (carried, spaces) =
        (carried_types(*op, ir, CoIterateOp::INITS)?, spaces_of(*op, ir, CoIterateOp::SPACES));
    ensure!((1..=bit_set::CAPACITY).contains(&spaces.len()), "needs from 1 to {} spaces", bit_set::CAPACITY);
    ensure!(op.region_count(ir) > 0, "needs at least one case");
    ensure!(op.cases(ir).len() == op.region_count(ir), "needs one region for each case");
    let mut seen = FxHashSet::default();
    for (position, (case, region)) in op.cases(ir).zip(op.regions(ir)).enumerate() {
        ensure!(
            bit_set::members(case).all(|space| space < spaces.len()),
            "case {position} names too many spaces"
        );
        ensure!(seen.insert(case), "case {position} repeats an earlier one");
        body(ir, region, &carried, op.crd_used_lvls(ir), &spaces, case)?;
    }
    Ok(())
}
