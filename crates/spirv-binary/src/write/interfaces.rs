//! The `Block` decoration, which the struct of a buffer needs and MLIR's text may leave out.

use crate::prelude::*;

/// What decides which structs are the blocks of buffers.
#[derive(Default)]
pub struct Buffers {
    /// The structs that pointers into buffers lead to, each with whether a variable has such a pointer.
    candidates: Vec<(StructType, bool)>,
    /// The types that are parts of structs, which a block cannot be.
    parts: FxHashSet<Type>,
    /// Whether the module says itself which structs are blocks.
    is_explicit: bool,
}

impl Buffers {
    pub fn note_pointer(&mut self, pointer: PointerType, is_variable: bool) {
        use StorageClass::{PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
        if matches!(pointer.storage_class(), PhysicalStorageBuffer | PushConstant | StorageBuffer | Uniform) {
            self.candidates.extend(StructType::cast(pointer.pointee()).map(|ty| (ty, is_variable)));
        }
    }

    pub fn note_struct(&mut self, ty: StructType) {
        self.is_explicit |= ty.is_block();
        let element = |&ty: &Type| match Members::of(ty)? {
            Members::Alike(element, _) => Some(element),
            Members::Listed(_) => None,
        };
        self.parts.extend(
            ty.members().iter().filter_map(|&member| std::iter::successors(Some(member), element).last()),
        );
    }

    /// The structs that lack the decoration.
    pub fn undecorated_blocks(self) -> Vec<StructType> {
        let mut seen = FxHashSet::default();
        let blocks = self.candidates.into_iter().filter(|&(ty, is_variable)| {
            (is_variable || !self.is_explicit && !self.parts.contains(&*ty))
                && !ty.is_block()
                && seen.insert(*ty)
        });
        blocks.map(|(ty, _)| ty).collect()
    }
}
