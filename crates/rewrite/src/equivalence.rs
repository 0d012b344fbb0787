//! Whether two ops compute the same thing. Locations never matter.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use terrace_ir::{Block, Ir, Mapping, Op, Region, Traits, Values};

/// A hash that [equivalent](are_equivalent) ops share.
#[inline]
pub fn equivalence_hash(ir: &Ir, op: Op) -> u64 {
    let mut hasher = FxHasher::default();
    hash_kind(ir, op, &mut hasher);
    hash_operands(ir, op, &mut hasher, |value| value.number());
    // Without their regions, all the conditionals on one value would collide.
    for block in op.regions(ir).filter_map(|region| region.entry(ir)) {
        for inner in block.ops(ir) {
            hash_kind(ir, inner, &mut hasher);
            let is_outside = |value: terrace_ir::Value| value.parent_region(ir) != block.parent_region(ir);
            hash_operands(ir, inner, &mut hasher, |value| if is_outside(value) { value.number() } else { 0 });
        }
    }
    hasher.finish()
}

#[inline]
fn hash_operands(ir: &Ir, op: Op, hasher: &mut FxHasher, key: impl Fn(terrace_ir::Value) -> usize) {
    let keys = op.iter_operands(ir).map(key);
    if op.has(ir, Traits::Commutative) {
        let scatter =
            |key: usize| (key as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29).wrapping_pow(2);
        hasher.write_u64(keys.map(scatter).fold(0, u64::wrapping_add));
    } else {
        keys.for_each(|key| hasher.write_usize(key));
    }
}

/// Hashes what [`are_same_kind`] compares.
#[inline]
pub(crate) fn hash_kind(ir: &Ir, op: Op, hasher: &mut FxHasher) {
    (op.def(ir), op.discardable_dictionary(ir)).hash(hasher);
    op.inherent_slots(ir).for_each(|slot| hasher.write_u32(slot.map_or(0, |attr| attr.to_bits())));
    op.iter_results(ir).for_each(|result| result.ty(ir).hash(hasher));
}

/// Whether the ops agree in all but the identity of their operands, successors and regions.
#[inline]
pub(crate) fn are_same_kind(ir: &Ir, first: Op, second: Op) -> bool {
    let types = |op: Op| op.iter_results(ir).map(|result| result.ty(ir));
    let counts = |op: Op| (op.operand_count(ir), op.region_count(ir), op.successor_count(ir));
    first.def(ir) == second.def(ir)
        && first.discardable_dictionary(ir) == second.discardable_dictionary(ir)
        && first.inherent_slots(ir).eq(second.inherent_slots(ir))
        && types(first).eq(types(second))
        && counts(first) == counts(second)
}

/// Whether the ops have the same name, attributes, operands and result types, and regions that match.
pub fn are_equivalent(ir: &Ir, first: Op, second: Op) -> bool {
    ops_match(ir, first, second, &mut Mapping::new())
}

/// `twins` gives the counterpart in `second` of what the regions of `first` define.
fn ops_match(ir: &Ir, first: Op, second: Op, twins: &mut Mapping) -> bool {
    let operands = || first.iter_operands(ir).map(|value| twins.value(value));
    let sorted = |mut values: Values| {
        values.sort_unstable_by_key(|value| value.number());
        values
    };
    are_same_kind(ir, first, second)
        && (operands().eq(second.iter_operands(ir))
            || first.has(ir, Traits::Commutative)
                && sorted(operands().collect()) == sorted(second.operands(ir)))
        && first.successors(ir).map(|block| twins.block(block)).eq(second.successors(ir))
        && first
            .regions(ir)
            .zip(second.regions(ir))
            .all(|(left, right)| regions_match(ir, left, right, twins))
}

fn regions_match(ir: &Ir, first: Region, second: Region, twins: &mut Mapping) -> bool {
    let pairs = || first.blocks(ir).zip(second.blocks(ir));
    first.blocks(ir).count() == second.blocks(ir).count()
        && pairs().all(|(left, right)| pair_definitions(ir, left, right, twins))
        && pairs()
            .all(|(left, right)| left.ops(ir).zip(right.ops(ir)).all(|(a, b)| ops_match(ir, a, b, twins)))
}

/// Makes twins of what two blocks define, if their arguments and lengths agree.
fn pair_definitions(ir: &Ir, first: Block, second: Block, twins: &mut Mapping) -> bool {
    twins.map_block(first, second);
    twins.map_all(&first.arguments(ir), &second.arguments(ir));
    for (left, right) in first.ops(ir).zip(second.ops(ir)) {
        twins.map_all(&left.results(ir), &right.results(ir));
    }
    first.argument_types(ir) == second.argument_types(ir) && first.ops(ir).count() == second.ops(ir).count()
}
