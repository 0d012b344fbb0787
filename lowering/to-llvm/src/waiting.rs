//! Ops that cannot be lowered before the linalg or affine ops that depend on their form.

use terrace_api::prelude::*;

/// How many ops are looked at to find a use in an affine op.
const EFFORT: usize = 256;

/// Whether lowering `op` would make another op invalid.
pub fn must_wait(op: Op, ir: &Ir) -> bool {
    let Some(parent) = op.parent_op(ir).filter(|parent| !parent.has(ir, Traits::AffineScope)) else {
        return false;
    };
    // The body of a named op is part of its definition.
    let is_named = parent.def(ir).dialect == "linalg"
        && !matches!(parent.name(ir), "linalg.generic" | "linalg.map" | "linalg.reduce");
    is_named || feeds_affine_op(op, ir)
}

/// Inside a loop, what makes an index a valid symbol is the ops that compute it, which a cast would hide.
fn feeds_affine_op(op: Op, ir: &Ir) -> bool {
    let users = |op: Op| {
        op.iter_results(ir).filter(|result| result.ty(ir).is_index()).flat_map(|index| index.users(ir))
    };
    let mut pending: SmallVec<[Op; 8]> = users(op).collect();
    for _ in 0..EFFORT {
        match pending.pop() {
            Some(user) if user.def(ir).dialect == "affine" => return true,
            Some(user) => pending.extend(users(user).take(EFFORT)),
            None => break,
        }
    }
    false
}
