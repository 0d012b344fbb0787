//! Addresses within a slot.

use terrace_api::prelude::*;

use super::*;

impl GEPOp {
    /// How many bytes it adds to `base`, if that is a constant and not negative.
    fn offset_from(self, ir: &Ir, base: Value) -> Option<u64> {
        (self.base(ir) == base && self.operand_count(ir) == 1 && Layout::holds_at(ir, *self)).then_some(())?;
        let mut indices = self.raw_constant_indices(ir).iter().map(|&index| u64::try_from(index).ok());
        let mut ty = self.elem_type(ir);
        let mut offset = Layout::of(ty)?.stride().checked_mul(indices.next()??)?;
        for index in indices {
            let step;
            (step, ty) = match LLVMArrayType::cast(ty).map(LLVMArrayType::element) {
                Some(element) => (Layout::of(element)?.stride().checked_mul(index?)?, element),
                None => (*Layout::offsets(ty)?.get(index? as usize)?, member_type(ty, index? as i64)?),
            };
            offset = offset.checked_add(step)?;
        }
        Some(offset)
    }

    /// The member that it points into, and how far.
    fn target(self, ir: &Ir, whole: &DestructurableSlot) -> Option<(Member, i32)> {
        let offset = self.offset_from(ir, whole.slot.pointer)?;
        let holds = |member: &Member| (member.start..member.start + member.size).contains(&offset);
        let member = members(ir, *self, whole)?.into_iter().find(holds)?;
        let inside = i32::try_from(offset - member.start).ok()?;
        Some((member, inside))
    }

    fn bytes_ahead(self, ir: &Ir, count: u64) -> MemorySlot {
        MemorySlot { pointer: self.result(ir), element: *LLVMArrayType::new(Type::I8, count) }
    }
}

impl PromotableUser for GEPOp {
    fn can_remove_uses(&self, ir: &Ir, _: &[Use], more: &mut Vec<Use>) -> bool {
        more.extend(self.result(ir).uses(ir));
        self.raw_constant_indices(ir).iter().all(|&index| index == 0)
    }
}

impl SafeSlotAccess for GEPOp {
    fn stays_within(&self, ir: &Ir, slot: MemorySlot, derived: &mut Vec<MemorySlot>) -> bool {
        let bounds = self.offset_from(ir, slot.pointer).zip(Layout::of(slot.element));
        let ahead = bounds
            .filter(|(offset, layout)| *offset < layout.size)
            .map(|(offset, layout)| layout.size - offset);
        derived.extend(ahead.map(|count| self.bytes_ahead(ir, count)));
        ahead.is_some()
    }
}

impl DestructurableAccessor for GEPOp {
    fn can_rewire(
        &self,
        ir: &Ir,
        whole: &DestructurableSlot,
        used: &mut Vec<Attr>,
        derived: &mut Vec<MemorySlot>,
    ) -> bool {
        let Some((member, inside)) = self.target(ir, whole) else { return false };
        used.push(member.index);
        derived.push(self.bytes_ahead(ir, member.size - inside as u64));
        true
    }

    fn rewire(&self, b: &mut Builder<'_>, whole: &DestructurableSlot, subslots: &Subslots) -> Disposal {
        let (member, inside) = self.target(b, whole).expect("the op agreed to be rewired");
        let (old, base) = (self.result(b), subslots[&member.index].pointer);
        let new = Self::with_indices(b, old.ty(b), Type::I8, base, &[inside.into()], self.no_wrap_flags(b));
        let new = b.folded(new);
        b.replace_uses(old, new);
        Disposal::Erase
    }
}
