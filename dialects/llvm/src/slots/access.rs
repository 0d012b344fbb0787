//! Loads and stores.

use terrace_api::prelude::*;

use super::*;

/// What loads and stores have in common.
struct Access {
    op: Op,
    address: Value,
    ty: Type,
    /// Whether it is volatile, or stores its own address.
    is_pinned: bool,
}

impl Access {
    fn can_promote(&self, ir: &Ir, slot: MemorySlot, blocking: &[Use]) -> bool {
        let only_addresses =
            matches!(blocking, [only] if only.value(ir) == slot.pointer) && self.address == slot.pointer;
        only_addresses && !self.is_pinned && reinterpret::is_prefix(ir, self.op, self.ty, slot.element)
    }

    fn stays_within(&self, ir: &Ir, slot: MemorySlot) -> bool {
        let sizes = || size_at(ir, self.op, self.ty).zip(size_at(ir, self.op, slot.element));
        let is_only_use = self.op.iter_operands(ir).filter(|&operand| operand == slot.pointer).count() == 1;
        self.address == slot.pointer
            && is_only_use
            && (self.ty == slot.element || sizes().is_some_and(|(accessed, available)| accessed <= available))
    }
}

impl LoadOp {
    fn access(self, ir: &Ir) -> Access {
        Access {
            op: *self,
            address: self.addr(ir),
            ty: self.result(ir).ty(ir),
            is_pinned: self.volatile_(ir),
        }
    }
}

impl StoreOp {
    fn access(self, ir: &Ir) -> Access {
        let (address, value) = (self.addr(ir), self.value(ir));
        Access { op: *self, address, ty: value.ty(ir), is_pinned: self.volatile_(ir) || value == address }
    }
}

impl PromotableAccess for LoadOp {
    fn loads_from(&self, ir: &Ir, slot: MemorySlot) -> bool {
        self.addr(ir) == slot.pointer
    }

    fn can_promote(&self, ir: &Ir, slot: MemorySlot, blocking: &[Use], _: &mut Vec<Use>) -> bool {
        self.access(ir).can_promote(ir, slot, blocking)
    }

    fn promote(&self, b: &mut Builder<'_>, _: MemorySlot, _: &[Use], reaching: Value) -> Disposal {
        let loaded = self.result(b);
        let value = reinterpret::read(b, reaching, loaded.ty(b));
        b.replace_uses(loaded, value);
        Disposal::Erase
    }
}

impl PromotableAccess for StoreOp {
    fn stores_to(&self, ir: &Ir, slot: MemorySlot) -> bool {
        self.addr(ir) == slot.pointer
    }

    fn stored_value(&self, b: &mut Builder<'_>, _: MemorySlot, reaching: Value) -> Value {
        reinterpret::write(b, reaching, self.value(b))
    }

    fn can_promote(&self, ir: &Ir, slot: MemorySlot, blocking: &[Use], _: &mut Vec<Use>) -> bool {
        self.access(ir).can_promote(ir, slot, blocking)
    }
}

/// An access through the address of an aggregate goes to its first member.
macro_rules! accessors {
    ($($op:ty),*) => {$(
        impl SafeSlotAccess for $op {
            fn stays_within(&self, ir: &Ir, slot: MemorySlot, _: &mut Vec<MemorySlot>) -> bool {
                self.access(ir).stays_within(ir, slot)
            }
        }

        impl DestructurableAccessor for $op {
            fn can_rewire(
                &self,
                ir: &Ir,
                whole: &DestructurableSlot,
                used: &mut Vec<Attr>,
                _: &mut Vec<MemorySlot>,
            ) -> bool {
                let access = self.access(ir);
                let fits = |part: &&(Attr, Type)| access.stays_within(ir, MemorySlot { element: part.1, ..whole.slot });
                let first = whole.parts.first().filter(|_| !access.is_pinned).filter(fits);
                used.extend(first.map(|part| part.0));
                first.is_some()
            }

            fn rewire(&self, b: &mut Builder<'_>, whole: &DestructurableSlot, subslots: &Subslots) -> Disposal {
                self.set_addr(b, subslots[&whole.parts[0].0].pointer);
                Disposal::Keep
            }
        }
    )*};
}

accessors!(LoadOp, StoreOp);
