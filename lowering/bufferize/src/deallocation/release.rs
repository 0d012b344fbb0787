//! Freeing the buffers that nothing retains. Addresses are compared only where the IR does not settle it.

use terrace_api::prelude::*;
use terrace_arith::{AndIOp, CmpIOp, CmpIPredicate, ConstantOp, OrIOp, XOrIOp};
use terrace_memref::{DeallocOp, ExtractAlignedPointerAsIndexOp, ExtractStridedMetadataOp, GetGlobalOp};
use terrace_scf::{IfOp, YieldOp};

/// An `i1`, which may be known.
pub type Flag = ValueOrAttr;

pub const NO: Flag = ValueOrAttr::Attr(Attr::FALSE);
pub const YES: Flag = ValueOrAttr::Attr(Attr::TRUE);

/// A memref, and whether the duty to free the buffer that it views goes with it.
#[derive(Clone, Copy)]
pub struct Ownership {
    pub buffer: Value,
    pub flag: Flag,
}

pub fn flag_value(b: &mut Builder<'_>, flag: Flag) -> Value {
    flag.as_value().unwrap_or_else(|| ConstantOp::bool(b, flag == YES))
}

fn or(b: &mut Builder<'_>, left: Flag, right: Flag) -> Flag {
    match (left, right) {
        (ValueOrAttr::Value(left), ValueOrAttr::Value(right)) => {
            OrIOp::build(b, left, right).result(b).into()
        }
        (NO, flag) | (flag, NO) => flag,
        _ => YES,
    }
}

fn and(b: &mut Builder<'_>, left: Flag, right: Flag) -> Flag {
    match (left, right) {
        (ValueOrAttr::Value(left), ValueOrAttr::Value(right)) => {
            AndIOp::build(b, left, right).result(b).into()
        }
        (YES, flag) | (flag, YES) => flag,
        _ => NO,
    }
}

fn and_not(b: &mut Builder<'_>, left: Flag, right: Flag) -> Flag {
    let Some(right) = right.as_value() else { return if right == NO { left } else { NO } };
    let all = ConstantOp::bool(b, true);
    let inverse = XOrIOp::build(b, right, all).result(b);
    and(b, left, inverse.into())
}

/// Whether `value` is a buffer that the op which defines it allocates.
pub fn is_allocation(ir: &Ir, value: Value, accept: impl Fn(Effect) -> bool) -> bool {
    let effects = value.defining_op(ir).and_then(|op| own_effects(ir, op)).unwrap_or_default();
    effects.iter().any(|&effect| effect.on == Some(value) && accept(effect))
}

/// Whether `new` is allocated by its op, and `other`, which is no view, cannot have come from it.
fn is_apart(ir: &Ir, new: Value, other: Value) -> bool {
    let Some(allocation) = new.defining_op(ir).filter(|_| is_allocation(ir, new, Effect::is_allocation))
    else {
        return false;
    };
    let is_older = || match (other.parent_block(ir).ancestor_of(ir, allocation), other.defining_op(ir)) {
        (Some(holder), Some(op)) => op.is_before(ir, holder),
        (holder, _) => holder.is_some(),
    };
    is_allocation(ir, other, Effect::is_allocation)
        || other.defined_by::<GetGlobalOp>(ir).is_some()
        || is_older()
}

/// Whether `flag` holds and two memrefs view one buffer.
fn holds_for_alias(b: &mut Builder<'_>, flag: Flag, first: Value, second: Value) -> Flag {
    let [first, second] = [first, second].map(|memref| viewed_buffer(b, memref));
    if flag == NO || first == second {
        return flag;
    }
    if is_apart(b, first, second) || is_apart(b, second, first) {
        return NO;
    }
    let [left, right] = [first, second]
        .map(|memref| ExtractAlignedPointerAsIndexOp::build(b, Type::INDEX, memref).aligned_pointer(b));
    let is_same = CmpIOp::build(b, left, right, CmpIPredicate::Eq).result(b);
    and(b, flag, is_same.into())
}

/// Clears each flag for a buffer that an earlier entry already owns.
pub fn keep_first_owners(b: &mut Builder<'_>, entries: &mut [Ownership]) {
    for later in 0..entries.len() {
        for earlier in 0..later {
            let is_taken =
                holds_for_alias(b, entries[earlier].flag, entries[earlier].buffer, entries[later].buffer);
            entries[later].flag = and_not(b, entries[later].flag, is_taken);
        }
    }
}

/// Sets each flag for a buffer that another entry owns.
pub fn share_among_aliases(b: &mut Builder<'_>, entries: &mut [Ownership]) {
    let owners = entries.to_vec();
    for (position, entry) in entries.iter_mut().enumerate() {
        for (_, owner) in owners.iter().enumerate().filter(|&(other, _)| other != position) {
            if entry.flag != YES {
                let is_shared = holds_for_alias(b, owner.flag, owner.buffer, entry.buffer);
                entry.flag = or(b, entry.flag, is_shared);
            }
        }
    }
}

/// Hands each owned buffer to one of the `retained` memrefs that views it, or frees it if none does.
///
/// No buffer may be owned twice, and none is in the result.
pub fn release(b: &mut Builder<'_>, owned: &[Ownership], retained: &[Value]) -> Vec<Ownership> {
    let mut kept: Vec<_> = retained.iter().map(|&buffer| Ownership { buffer, flag: NO }).collect();
    let heirs: FxHashMap<_, _> =
        retained.iter().enumerate().map(|(position, &memref)| (viewed_buffer(b, memref), position)).collect();
    let mut dropped = Vec::new();
    for &Ownership { buffer, mut flag } in owned {
        if let Some(&heir) = heirs.get(&viewed_buffer(b, buffer)) {
            kept[heir].flag = or(b, kept[heir].flag, flag);
            continue;
        }
        for heir in &mut kept {
            let inherits = holds_for_alias(b, flag, buffer, heir.buffer);
            heir.flag = or(b, heir.flag, inherits);
            flag = and_not(b, flag, inherits);
        }
        dropped.push(Ownership { buffer, flag });
    }
    dropped.into_iter().for_each(|ownership| free_if_owned(b, ownership));
    kept
}

fn free_if_owned(b: &mut Builder<'_>, Ownership { buffer, flag }: Ownership) {
    match b.constant_bool(flag) {
        Some(false) => {}
        Some(true) => free(b, buffer),
        None => {
            let condition = flag_value(b, flag);
            let guard = IfOp::build(b, &[], condition);
            b.fill_block(guard.then_region(b), &[], |b, _| {
                free(b, buffer);
                YieldOp::build(b, &[]);
            });
        }
    }
}

/// Frees the buffer that `memref` views.
pub fn free(b: &mut Builder<'_>, memref: Value) {
    let ty = memref.ty(b);
    let is_whole = ty.is_unranked() || !ty.is_strided() || is_allocation(b, memref, Effect::is_allocation);
    let buffer = if is_whole { memref } else { ExtractStridedMetadataOp::build(b, memref).base_buffer(b) };
    DeallocOp::build(b, buffer);
}
