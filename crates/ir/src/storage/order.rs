//! Labels that increase along a block, so that two ops compare in constant time.
//!
//! This is Dietz and Sleator's list labelling: an insertion relabels O(log n) ops, amortised.

use super::{NONE, OpData};

/// The gap that appending leaves.
const STRIDE: u64 = 1 << 28;

/// Labels an op that was just linked.
#[inline]
pub(super) fn assign(ops: &mut [OpData], op: u32) {
    let OpData { previous, next, .. } = ops[op as usize];
    let base = ops.get(previous as usize).map_or(0, |previous| previous.order);
    if next == NONE {
        ops[op as usize].order = base + STRIDE;
    } else {
        spread(ops, op, base);
    }
}

/// Finds the shortest run from `first` whose labels are sparse enough, and spaces it evenly.
fn spread(ops: &mut [OpData], first: u32, base: u64) {
    let (mut count, mut end) = (1, ops[first as usize].next);
    let step = loop {
        let Some(bound) = ops.get(end as usize) else { break STRIDE };
        if bound.order - base > count * count {
            break (bound.order - base) / (count + 1);
        }
        (count, end) = (count + 1, bound.next);
    };
    let (mut op, mut order) = (first, base);
    while op != end {
        order += step;
        ops[op as usize].order = order;
        op = ops[op as usize].next;
    }
}
