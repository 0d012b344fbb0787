//! Ops that cannot be lowered before the linalg, affine or sparse ops that depend on their form.

use terrace_api::prelude::*;

/// How many ops are looked at to find a use in an affine op.
const EFFORT: usize = 256;

/// Whether lowering `op` would make another op invalid.
pub fn must_wait(op: Op, ir: &Ir) -> bool {
    if op.has(ir, Traits::ConstantLike) && op.result(ir, 0).users(ir).any(|user| needs_constant(user, ir)) {
        return true;
    }
    let Some(parent) = op.parent_op(ir).filter(|parent| !parent.has(ir, Traits::AffineScope)) else {
        return false;
    };
    // The body of a named op is part of its definition.
    let is_named = parent.def(ir).dialect == "linalg"
        && !matches!(parent.name(ir), "linalg.generic" | "linalg.map" | "linalg.reduce");
    is_named || feeds_affine_op(op, ir)
}

/// Whether `op` may yield the value of absent entries, or measure a dimension that has to be known.
fn needs_constant(op: Op, ir: &Ir) -> bool {
    match op.has(ir, Traits::Terminator) {
        true => op.def(ir).dialect == "sparse_tensor",
        false => is_size_query(op, ir) && must_wait(op, ir),
    }
}

fn is_size_query(op: Op, ir: &Ir) -> bool {
    op.interface::<dyn ShapedDim>(ir).is_some()
}

/// Inside a loop, what makes an index a valid symbol is the ops that compute it, which a cast would hide.
fn feeds_affine_op(op: Op, ir: &Ir) -> bool {
    // The size of a buffer is traced to the op that makes it.
    let depends = |value: Value, user: Op| {
        value.ty(ir).is_index() || is_size_query(user, ir) || user.is::<terrace_memref::CastOp>(ir)
    };
    let users = |op: Op| {
        let results =
            op.iter_results(ir).filter(|result| result.ty(ir).is_index() || result.ty(ir).is_memref());
        results.flat_map(move |result| result.users(ir).filter(move |&user| depends(result, user)))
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
