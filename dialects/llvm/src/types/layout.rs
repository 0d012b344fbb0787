//! Sizes and offsets on a 64-bit little-endian target that aligns each number to its size.

use terrace_api::prelude::*;

use super::*;

/// The room that the values of a type take, in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Layout {
    /// What a load or store touches.
    pub size: u64,
    /// What an address must be a multiple of.
    pub alignment: u64,
}

impl Layout {
    /// The layout of `ty`, if it has a fixed size.
    pub fn of(ty: Type) -> Option<Self> {
        Self::nested(ty, limits::MAX_NESTING)
    }

    /// The distance between the elements of an array.
    pub fn stride(self) -> u64 {
        self.size.next_multiple_of(self.alignment)
    }

    /// Where each member of `aggregate` starts. The caller bounds the length of an array.
    pub fn offsets(aggregate: Type) -> Option<Vec<u64>> {
        let mut offsets = Vec::new();
        match LLVMArrayType::cast(aggregate) {
            Some(array) => {
                let stride = Self::of(aggregate).and(Self::of(array.element()))?.stride();
                offsets.extend((0..array.length()).map(|index| index * stride));
            }
            None => {
                _ = Self::of_struct(LLVMStructType::cast(aggregate)?, limits::MAX_NESTING, &mut |at| {
                    offsets.push(at)
                })?
            }
        }
        Some(offsets)
    }

    /// `depth` runs out in a struct that contains itself.
    fn nested(ty: Type, depth: u32) -> Option<Self> {
        const LARGEST_SCALAR_ALIGNMENT: u64 = 16;
        let depth = depth.checked_sub(1)?;
        if let Some(array) = LLVMArrayType::cast(ty) {
            let element = Self::nested(array.element(), depth)?;
            Self::bounded(element.stride().checked_mul(array.length())?, element.alignment)
        } else if let Some(record) = LLVMStructType::cast(ty) {
            Self::of_struct(record, depth, &mut |_| {})
        } else {
            let size = bit_size(ty)?.div_ceil(8);
            let alignment = size.checked_next_power_of_two()?;
            Self::bounded(
                size,
                if ty.is_vector() { alignment } else { alignment.min(LARGEST_SCALAR_ALIGNMENT) },
            )
        }
    }

    fn of_struct(record: LLVMStructType, depth: u32, on_field: &mut dyn FnMut(u64)) -> Option<Self> {
        let mut whole = (!record.is_opaque()).then_some(Self { size: 0, alignment: 1 })?;
        for &field in record.fields() {
            let field = Self::nested(field, depth)?;
            let alignment = if record.is_packed() { 1 } else { field.alignment };
            let start = whole.size.next_multiple_of(alignment);
            on_field(start);
            whole = Self::bounded(start + field.stride(), whole.alignment.max(alignment))?;
        }
        Self::bounded(whole.stride(), whole.alignment)
    }

    /// Leaves room to add and round up sizes without overflow.
    fn bounded(size: u64, alignment: u64) -> Option<Self> {
        (size < 1 << 60).then_some(Self { size, alignment })
    }

    /// Whether the modules around `op` state no data layout, or one that agrees with this.
    pub fn holds_at(ir: &Ir, op: Op) -> bool {
        op.ancestors(ir).all(|module| match module.attr(ir, "llvm.data_layout").and_then(Attr::as_str) {
            Some("") => true,
            Some(layout) => {
                let differs =
                    |entry: &str| entry == "E" || entry.starts_with("p:") && !entry.starts_with("p:64:64");
                layout.split('-').any(|entry| entry == "i64:64") && !layout.split('-').any(differs)
            }
            None => module.attr(ir, "dlti.dl_spec").is_none(),
        })
    }
}

/// The bits in a number, a pointer of the default address space, or a fixed vector of them.
pub fn bit_size(ty: Type) -> Option<u64> {
    let lanes = if ty.is_vector() { ty.element_count().filter(|_| !ty.is_scalable())? } else { 1 };
    let element = if ty.is_vector() { ty.element_or_self() } else { ty };
    let bits = if element == pointer_type() {
        64
    } else {
        element.bit_width().filter(|_| element.is_integer_or_float())?
    };
    lanes.unsigned_abs().checked_mul(bits.into())
}
