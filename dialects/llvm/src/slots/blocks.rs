//! Copying and filling blocks of memory.

use terrace_api::prelude::*;

use super::*;

/// Any of the intrinsics that copy or fill. Each takes the destination, then the source or the byte.
#[derive(Clone, Copy)]
struct Transfer {
    op: Op,
    destination: Value,
    source: Value,
    is_fill: bool,
}

impl Transfer {
    fn new(ir: &Ir, op: impl Into<Op>) -> Self {
        let op = op.into();
        let source = op.operand(ir, 1);
        Self { op, destination: op.operand(ir, 0), source, is_fill: !is_pointer(source.ty(ir)) }
    }

    /// The length, as an operand unless the op is an inline one.
    fn length_operand(self, ir: &Ir) -> Option<Value> {
        self.op.iter_operands(ir).nth(2)
    }

    fn length(self, ir: &Ir) -> Option<u64> {
        self.length_operand(ir)
            .map_or_else(|| self.op.attr(ir, "len"), |length| length.constant(ir))?
            .as_apint()?
            .to_u64()
    }

    fn fits(self, ir: &Ir, slot: MemorySlot) -> bool {
        self.length(ir).zip(size_at(ir, self.op, slot.element)).is_some_and(|(length, size)| length <= size)
    }

    fn covers(self, ir: &Ir, slot: MemorySlot) -> bool {
        self.length(ir).is_some_and(|length| Some(length) == size_at(ir, self.op, slot.element))
    }

    fn can_change(self, ir: &Ir) -> bool {
        self.source != self.destination
            && self.op.attr(ir, "isVolatile").and_then(Attr::as_bool) == Some(false)
    }

    fn can_promote(self, ir: &Ir, slot: MemorySlot, blocking: &[Use]) -> bool {
        let keeps_every_bit = || match self.is_fill {
            true => slot.element.is_integer_or_float() && reinterpret::width(slot.element).is_some(),
            false => is_dense(slot.element),
        };
        let is_direct = blocking.iter().all(|one| one.value(ir) == slot.pointer);
        is_direct && self.can_change(ir) && self.covers(ir, slot) && keeps_every_bit()
    }

    fn stored_value(self, b: &mut Builder<'_>, slot: MemorySlot) -> Value {
        if let Some(bits) = reinterpret::width(slot.element).filter(|_| self.is_fill) {
            let pattern = reinterpret::repeat(b, self.source, bits);
            return reinterpret::from_integer(b, pattern, slot.element);
        }
        let load = LoadOp::build(b, slot.element, self.source);
        load.set_alignment(b, alignment_for(b, self.source, slot.element));
        load.result(b)
    }

    fn promote(self, b: &mut Builder<'_>, slot: MemorySlot, reaching: Value) -> Disposal {
        if self.source == slot.pointer {
            let store = StoreOp::build(b, reaching, self.destination);
            store.set_alignment(b, alignment_for(b, self.destination, slot.element));
        }
        Disposal::Erase
    }

    fn can_rewire(self, ir: &Ir, whole: &DestructurableSlot, used: &mut Vec<Attr>) -> bool {
        let Some(members) = members(ir, self.op, whole).filter(|_| self.can_change(ir)) else { return false };
        let is_read = self.source == whole.slot.pointer;
        // The members alone would lose the bytes between them.
        let loses_bytes = is_read && Some(members.iter().map(|member| member.size).sum()) != self.length(ir);
        let can = !loses_bytes
            && if self.is_fill { self.fits(ir, whole.slot) } else { self.covers(ir, whole.slot) };
        if can && is_read {
            used.extend(members.iter().map(|member| member.index));
        }
        can
    }

    fn rewire(self, b: &mut Builder<'_>, whole: &DestructurableSlot, subslots: &Subslots) -> Disposal {
        let (members, length) =
            members(b, self.op, whole).zip(self.length(b)).expect("the op agreed to be rewired");
        for (position, member) in (0..).zip(members).filter(|(_, member)| member.start < length) {
            let Some(part) = subslots.get(&member.index) else { continue };
            let mut narrow = |pointer: Value| match pointer.ty(b) {
                _ if pointer == whole.slot.pointer => part.pointer,
                Type::I8 => pointer,
                ty => {
                    let indices = [0, position].map(GEPIndex::Constant);
                    GEPOp::with_indices(b, ty, whole.slot.element, pointer, &indices, GEPNoWrapFlags::NONE)
                        .result(b)
                }
            };
            let operands = [narrow(self.destination), narrow(self.source)];
            self.repeat_on(b, operands, member.size.min(length - member.start) as i64);
        }
        Disposal::Erase
    }

    /// Creates an op of the same kind. What the attributes promised about the whole is dropped.
    fn repeat_on(self, b: &mut Builder<'_>, operands: [Value; 2], length: i64) {
        let mut spec = OpSpec::new(self.op.def(b));
        spec.operands.extend(operands);
        let inline_length = match self.length_operand(b) {
            Some(old) => {
                spec.operands.push(ConstantOp::integer(b, old.ty(b), length));
                None
            }
            None => self
                .op
                .attr(b, "len")
                .and_then(Attr::ty)
                .map(|ty| (Name::new("len"), Attr::integer(ty, length))),
        };
        spec.set_attrs(inline_length.into_iter().chain([(Name::new("isVolatile"), Attr::bool(false))]));
        b.create(&spec);
    }
}

/// Whether a value of `ty`, which has a layout, holds every bit of its memory.
fn is_dense(ty: Type) -> bool {
    let size = |ty| Layout::of(ty).map(|layout| layout.size);
    if let Some(array) = LLVMArrayType::cast(ty) {
        is_dense(array.element()) && size(array.element()).map(|one| one * array.length()) == size(ty)
    } else if let Some(fields) = LLVMStructType::cast(ty).map(LLVMStructType::fields) {
        fields.iter().copied().all(is_dense)
            && fields.iter().copied().map(size).sum::<Option<u64>>() == size(ty)
    } else {
        bit_size(ty).is_some_and(|bits| bits % 8 == 0)
    }
}

/// A copy needs no alignment, but a load or store assumes that of its type unless it is told otherwise.
fn alignment_for(ir: &Ir, pointer: Value, ty: Type) -> Option<i64> {
    let is_natural = |alloca: AllocaOp| alloca.elem_type(ir) == ty && alloca.alignment(ir).is_none();
    (!pointer.defined_by(ir).is_some_and(is_natural)).then_some(1)
}

macro_rules! transfers {
    ($($op:ty),*) => {$(
        impl PromotableAccess for $op {
            fn loads_from(&self, ir: &Ir, slot: MemorySlot) -> bool {
                self.operand(ir, 1) == slot.pointer
            }

            fn stores_to(&self, ir: &Ir, slot: MemorySlot) -> bool {
                self.dst(ir) == slot.pointer
            }

            fn stored_value(&self, b: &mut Builder<'_>, slot: MemorySlot, _: Value) -> Value {
                Transfer::new(b, *self).stored_value(b, slot)
            }

            fn can_promote(&self, ir: &Ir, slot: MemorySlot, blocking: &[Use], _: &mut Vec<Use>) -> bool {
                Transfer::new(ir, *self).can_promote(ir, slot, blocking)
            }

            fn promote(&self, b: &mut Builder<'_>, slot: MemorySlot, _: &[Use], reaching: Value) -> Disposal {
                Transfer::new(b, *self).promote(b, slot, reaching)
            }
        }

        impl SafeSlotAccess for $op {
            fn stays_within(&self, ir: &Ir, slot: MemorySlot, _: &mut Vec<MemorySlot>) -> bool {
                Transfer::new(ir, *self).fits(ir, slot)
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
                Transfer::new(ir, *self).can_rewire(ir, whole, used)
            }

            fn rewire(&self, b: &mut Builder<'_>, whole: &DestructurableSlot, subslots: &Subslots) -> Disposal {
                Transfer::new(b, *self).rewire(b, whole, subslots)
            }
        }
    )*};
}

transfers!(MemcpyOp, MemmoveOp, MemcpyInlineOp, MemsetOp, MemsetInlineOp);
