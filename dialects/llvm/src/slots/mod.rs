//! How stack memory becomes values (`--mem2reg`) and is split into its members (`--sroa`).

mod access;
mod address;
mod allocation;
mod blocks;
mod reinterpret;

use terrace_api::prelude::*;

use crate::*;

/// The bytes that `ty` takes at `op`, if that is known.
fn size_at(ir: &Ir, op: Op, ty: Type) -> Option<u64> {
    Layout::of(ty).filter(|_| Layout::holds_at(ir, op)).map(|layout| layout.size)
}

/// One member of a slot, and the bytes of the slot that it takes.
struct Member {
    index: Attr,
    start: u64,
    size: u64,
}

fn members(ir: &Ir, op: Op, whole: &DestructurableSlot) -> Option<Vec<Member>> {
    let offsets = Layout::offsets(whole.slot.element).filter(|_| Layout::holds_at(ir, op))?;
    let member = |(&(index, ty), start)| Some(Member { index, start, size: Layout::of(ty)?.size });
    whole.parts.iter().zip(offsets).map(member).collect()
}
