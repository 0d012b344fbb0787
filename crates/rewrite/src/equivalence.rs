//! Whether two ops compute the same thing. Locations never matter.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};
use terrace_ir::{Block, Ir, Mapping, Op, Region, Traits};

/// A hash that [equivalent](are_equivalent) ops share.
#[inline]
pub fn equivalence_hash(ir: &Ir, op: Op) -> u64 {
    let mut hasher = FxHasher::default();
    hash_kind(ir, op, &mut hasher);
    let numbers = op.iter_operands(ir).map(|value| value.number() as u64);
    if op.has(ir, Traits::Commutative) {
        let scatter =
            |number: u64| number.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29).wrapping_pow(2);
        hasher.write_u64(numbers.map(scatter).fold(0, u64::wrapping_add));
    } else {
        numbers.for_each(|number| hasher.write_u64(number));
    }
    if op.region_count(ir) > 0 {
        hash_regions(ir, op, &mut hasher);
    }
    hasher.finish()
}

/// Without this, all the conditionals on one value would collide.
fn hash_regions(ir: &Ir, op: Op, hasher: &mut FxHasher) {
    let mut inner_regions: FxHashSet<Region> = op.regions(ir).collect();
    for inner in op.pre_order(ir).skip(1) {
        hash_kind(ir, inner, hasher);
        for value in inner.iter_operands(ir) {
            if value.parent_region(ir).is_some_and(|region| !inner_regions.contains(&region)) {
                hasher.write_usize(value.number());
            }
        }
        inner_regions.extend(inner.regions(ir));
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
///
/// If the ops themselves are commutative, the order of their operands does not matter.
pub fn are_equivalent(ir: &Ir, first: Op, second: Op) -> bool {
    let sorted_operands = |op: Op| {
        let mut values = op.operands(ir);
        values.sort_unstable_by_key(|value| value.number());
        values
    };
    let same_operands = first.iter_operands(ir).eq(second.iter_operands(ir))
        || first.has(ir, Traits::Commutative) && sorted_operands(first) == sorted_operands(second);
    same_operands && match_but_for_operands(ir, first, second, &mut Mapping::new())
}

/// `twins` gives the counterpart in `second` of what the regions of `first` define.
fn match_but_for_operands(ir: &Ir, first: Op, second: Op, twins: &mut Mapping) -> bool {
    are_same_kind(ir, first, second)
        && first.successors(ir).map(|block| twins.block(block)).eq(second.successors(ir))
        && first
            .regions(ir)
            .zip(second.regions(ir))
            .all(|(left, right)| regions_match(ir, left, right, twins))
}

fn regions_match(ir: &Ir, first: Region, second: Region, twins: &mut Mapping) -> bool {
    first.blocks(ir).count() == second.blocks(ir).count()
        && first
            .blocks(ir)
            .zip(second.blocks(ir))
            .all(|(left, right)| pair_definitions(ir, left, right, twins))
        && first.ops(ir).zip(second.ops(ir)).all(|(left, right)| {
            left.iter_operands(ir).map(|value| twins.value(value)).eq(right.iter_operands(ir))
                && match_but_for_operands(ir, left, right, twins)
        })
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
