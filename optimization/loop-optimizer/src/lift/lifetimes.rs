//! How long loaded values and scalar variables live.

use terrace_api::prelude::*;
use terrace_memref::AllocaOp;

use super::{element_access, is_loop};

/// The most loads and stores of a scalar variable that is examined.
const MAX_SCALAR_USES: usize = 128;

/// The position of an op in a nest and, for a terminator, of one of its operands.
type Time = (usize, usize);

/// Which values of a nest are still needed after the element that they came from may have changed.
pub struct Lifetimes {
    outliving: FxHashSet<Value>,
    stores: FxHashMap<Value, Vec<Time>>,
}

impl Lifetimes {
    /// For the `ops` of a nest, in pre-order.
    pub fn new(ir: &Ir, ops: &[Op]) -> Self {
        let positions: FxHashMap<Op, usize> = ops.iter().copied().zip(0..).collect();
        let mut stores = FxHashMap::<Value, Vec<Time>>::default();
        // For each op, the position after all that it holds. For each value, the last statement that needs it.
        let (mut ends, mut last_uses) =
            (FxHashMap::<Op, usize>::default(), FxHashMap::<Value, Time>::default());
        let mut outliving = FxHashSet::default();
        for (position, &op) in ops.iter().enumerate().rev() {
            let end = *ends.entry(op).or_insert(position + 1);
            if let Some(parent) = op.parent_op(ir) {
                ends.entry(parent).or_insert(end);
            }
            let last_use = |value: Value, last_uses: &FxHashMap<Value, Time>| {
                let time = |used: Use| {
                    let user = value.parent_block(ir).ancestor_of(ir, used.op)?;
                    let position = *positions.get(&user)?;
                    match user.iter_results(ir).next() {
                        _ if user != used.op => Some((*ends.get(&user)?, 0)),
                        Some(result) if user.region_count(ir) == 0 => last_uses.get(&result).copied(),
                        _ if user.has(ir, Traits::Terminator) => Some((position, used.index)),
                        _ => Some((position, 0)),
                    }
                };
                value.uses(ir).filter_map(time).max().unwrap_or_default()
            };
            for result in op.iter_results(ir) {
                last_uses.insert(result, last_use(result, &last_uses));
            }
            match element_access(ir, op) {
                Some(store) if store.is_write => stores.entry(store.memref).or_default().push((position, 0)),
                Some(load) => {
                    let next_store = stores.get(&load.memref).and_then(|later| later.last());
                    outliving.extend(
                        next_store.filter(|&&time| time < last_uses[&load.value]).map(|_| load.value),
                    );
                }
                None if is_loop(ir, op) => {
                    let carried = op.region(ir, 0).arguments(ir).into_iter().skip(1).enumerate();
                    let late =
                        carried.filter(|&(index, value)| (end - 1, index) < last_use(value, &last_uses));
                    outliving.extend(late.map(|(_, value)| value));
                }
                None => {}
            }
        }
        Self { outliving, stores }
    }

    /// Whether a loaded or carried `value` needs a copy of its own.
    pub fn outlives_its_source(&self, value: Value) -> bool {
        self.outliving.contains(&value)
    }

    pub fn is_written(&self, memref: Value) -> bool {
        self.stores.contains_key(&memref)
    }
}

/// The scalar variables from outside the loop `op` that carry no value into, out of or between its iterations.
pub fn private_scalars(ir: &Ir, op: Op) -> Values {
    let mut seen = FxHashSet::default();
    let accessed = op.pre_order(ir).filter_map(|inner| Some(element_access(ir, inner)?.memref));
    let is_scalar = |memref: Value| {
        let ty = memref.ty(ir);
        memref.defined_by::<AllocaOp>(ir).is_some()
            && ty.element_count() == Some(1)
            && ty.has_identity_layout()
    };
    accessed
        .filter(|&memref| seen.insert(memref) && is_scalar(memref) && !memref.is_defined_inside(ir, op))
        .filter(|&memref| is_private(ir, memref, op))
        .collect()
}

fn is_private(ir: &Ir, scalar: Value, within: Op) -> bool {
    let (mut loads, mut stores) = (Vec::new(), Vec::new());
    for user in scalar.users(ir) {
        match element_access(ir, user) {
            Some(access) if access.value != scalar && loads.len() + stores.len() < MAX_SCALAR_USES => {
                if access.is_write { &mut stores } else { &mut loads }.push(user);
            }
            _ => return false,
        }
    }
    // A store shields a load if it always comes first, and the loop cannot run or repeat between the two.
    let shields = |store: Op, load: Op| {
        let block = store.parent_block(ir);
        let Some(reader) = block.ancestor_of(ir, load).filter(|&reader| store.is_before(ir, reader)) else {
            return false;
        };
        block
            .ancestor_of(ir, within)
            .is_none_or(|holder| holder.is_before(ir, store) || reader.is_before(ir, holder))
    };
    loads.iter().all(|&load| stores.iter().any(|&store| shields(store, load)))
}
