//! Small stack buffers as memory slots, for `--mem2reg` and `--sroa`.

use terrace_api::prelude::*;
use terrace_shaped::{Shape, shape_of};
use terrace_ub::PoisonOp;

use crate::{AllocaOp, LoadOp, StoreOp};

/// The most elements that a buffer may have and still be split into one slot for each.
const MAX_PARTS: i64 = 16;

impl PromotableAllocation for AllocaOp {
    fn promotable_slots(&self, ir: &Ir) -> Vec<MemorySlot> {
        let (pointer, ty) = (self.memref(ir), self.memref(ir).ty(ir));
        Vec::from_iter(
            (ty.element_count() == Some(1)).then(|| MemorySlot { pointer, element: ty.element_or_self() }),
        )
    }

    fn default_value(&self, b: &mut Builder<'_>, slot: MemorySlot) -> Value {
        PoisonOp::build(b, slot.element).result(b)
    }
}

impl DestructurableAllocation for AllocaOp {
    fn destructurable_slots(&self, ir: &Ir) -> Vec<DestructurableSlot> {
        let (pointer, ty) = (self.memref(ir), self.memref(ir).ty(ir));
        // Under another layout, two subscripts may name one element.
        let Some(count @ 2..=MAX_PARTS) = ty.element_count().filter(|_| ty.is_contiguous()) else {
            return Vec::new();
        };
        let parts = (0..count).map(|position| (Attr::index(position), ty.element_or_self())).collect();
        vec![DestructurableSlot { slot: MemorySlot { pointer, element: ty }, parts }]
    }

    fn allocate_part(
        &self,
        b: &mut Builder<'_>,
        _: &DestructurableSlot,
        _: Attr,
        element: Type,
    ) -> MemorySlot {
        MemorySlot { pointer: AllocaOp::build(b, Type::memref(&[], element), &[], &[]).memref(b), element }
    }
}

/// The index of the part at `indices`, if those are constants within the shape of `memref`.
fn part_at(ir: &Ir, memref: Value, indices: &[Value]) -> Option<Attr> {
    let subscripts: Shape = indices.iter().map(|&index| ir.constant_i64(index)).collect::<Option<_>>()?;
    Some(Attr::index(row_major_position(shape_of(ir, memref), &subscripts)? as i64))
}

/// Whether the only one of the `blocking` uses is that of the slot as the operand at `index`.
fn only_addresses(ir: &Ir, slot: MemorySlot, blocking: &[Use], index: usize) -> bool {
    matches!(blocking, [only] if only.index == index && only.value(ir) == slot.pointer)
}

impl PromotableAccess for LoadOp {
    fn loads_from(&self, ir: &Ir, slot: MemorySlot) -> bool {
        self.memref(ir) == slot.pointer
    }

    fn can_promote(&self, ir: &Ir, slot: MemorySlot, blocking: &[Use], _: &mut Vec<Use>) -> bool {
        only_addresses(ir, slot, blocking, Self::MEMREF.index())
    }
}

impl PromotableAccess for StoreOp {
    fn stores_to(&self, ir: &Ir, slot: MemorySlot) -> bool {
        self.memref(ir) == slot.pointer
    }

    fn stored_value(&self, b: &mut Builder<'_>, _: MemorySlot, _: Value) -> Value {
        self.value(b)
    }

    fn can_promote(&self, ir: &Ir, slot: MemorySlot, blocking: &[Use], _: &mut Vec<Use>) -> bool {
        only_addresses(ir, slot, blocking, Self::MEMREF.index())
    }
}

macro_rules! element_accessors {
    ($($op:ident),*) => {$(
        impl DestructurableAccessor for $op {
            fn can_rewire(&self, ir: &Ir, slot: &DestructurableSlot, used: &mut Vec<Attr>, _: &mut Vec<MemorySlot>) -> bool {
                let memref = self.memref(ir);
                memref == slot.slot.pointer && part_at(ir, memref, &self.indices(ir)).map(|part| used.push(part)).is_some()
            }

            fn rewire(&self, b: &mut Builder<'_>, _: &DestructurableSlot, subslots: &Subslots) -> Disposal {
                if let Some(part) = part_at(b, self.memref(b), &self.indices(b)) {
                    self.set_memref(b, subslots[&part].pointer);
                    self.set_indices(b, &[]);
                }
                Disposal::Keep
            }
        }
    )*};
}

element_accessors!(LoadOp, StoreOp);
