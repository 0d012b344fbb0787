//! What composites of all kinds have in common.

use terrace_api::prelude::*;

use super::*;
use crate::constraints::is_vector;

/// The members of a vector, array, struct, matrix or tensor.
#[derive(Clone, Copy)]
pub enum Members {
    /// Any number of one type. The count is `None` unless it is known.
    Alike(Type, Option<u64>),
    /// Those of a struct.
    Listed(&'static [Type]),
}

impl Members {
    /// The members of `ty`, if it is a composite.
    pub fn of(ty: Type) -> Option<Self> {
        let counted = |element, count: u32| Some(Self::Alike(element, (count > 0).then_some(count.into())));
        if ty.def().is_none() {
            counted(ty.element_type().filter(|_| is_vector(ty))?, component_count(ty))
        } else if let Some(structure) = StructType::cast(ty) {
            Some(Self::Listed(structure.members()))
        } else if let Some(array) = ArrayType::cast(ty) {
            counted(array.element(), array.length())
        } else if let Some(array) = RuntimeArrayType::cast(ty) {
            Some(Self::Alike(array.element(), None))
        } else if let Some(matrix) = MatrixType::cast(ty) {
            counted(matrix.column(), matrix.columns())
        } else if let Some(matrix) = CooperativeMatrixType::cast(ty) {
            Some(Self::Alike(matrix.element(), None))
        } else {
            let tensor = TensorArmType::cast(ty)?.tensor();
            Some(Self::Alike(tensor.element_or_self(), tensor.element_count().map(|count| count as u64)))
        }
    }

    /// How many there are, if that is known.
    pub fn count(self) -> Option<u64> {
        match self {
            Self::Alike(_, count) => count,
            Self::Listed(types) => Some(types.len() as u64),
        }
    }

    /// Their types, with just one for members that are alike.
    pub fn types(self) -> Types {
        match self {
            Self::Alike(ty, _) => smallvec![ty],
            Self::Listed(types) => types.into(),
        }
    }

    /// The type of the one at `index`, unless that is out of bounds.
    pub fn get(self, index: i64) -> Option<Type> {
        let index =
            u64::try_from(index).ok().filter(|&index| self.count().is_none_or(|count| index < count))?;
        Some(match self {
            Self::Alike(ty, _) => ty,
            Self::Listed(types) => types[index as usize],
        })
    }
}

/// The type that `indices` lead to inside nested composites.
pub fn type_at(composite: Type, indices: impl IntoIterator<Item = i32>) -> Result<Type> {
    indices.into_iter().try_fold(composite, |ty, index| {
        let member = Members::of(ty).and_then(|members| members.get(index.into()));
        member.ok_or_else(|| error!("{ty} has no member at index {index}"))
    })
}

/// The length of a vector, and 1 for any other type.
#[inline]
pub fn component_count(ty: Type) -> u32 {
    match *ty.kind() {
        TypeKind::Vector { shape: &[length], .. } => u32::try_from(length).unwrap_or(u32::MAX),
        _ => 1,
    }
}
