//! Arithmetic on sizes, strides and offsets that builds ops only for what is unknown.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm::{self as llvm, GEPIndex, IntegerOverflowFlags};

use crate::build::{apply, distance, emit_with, splat};

/// A size, stride, offset or subscript.
///
/// Sums and products must not overflow. Known ones saturate, so that a huge buffer is never a small one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Extent {
    /// A number that is known now.
    Static(i64),
    /// A value of the type that `index` becomes.
    Dynamic(Value),
}

impl Extent {
    /// What stands for a number, or for a value of type `index` that may have been converted already.
    pub fn of(c: &mut Converter<'_>, item: impl Into<ValueOrAttr>) -> Self {
        let item = item.into();
        match (c.constant_i64(item), item.as_value()) {
            (None, Some(value)) => Self::Dynamic(c.value(value)),
            (number, _) => Self::Static(number.unwrap_or_default()),
        }
    }

    /// [`Extent::of`] each of `items`.
    pub fn list<T: Into<ValueOrAttr> + Copy>(c: &mut Converter<'_>, items: &[T]) -> SmallVec<[Self; 4]> {
        items.iter().map(|&item| Self::of(c, item)).collect()
    }

    /// How many bytes apart the elements of an array of the LLVM type `ty` are.
    pub fn size_of(c: &mut Converter<'_>, ty: Type) -> Self {
        match ty.bit_width() {
            Some(width @ (1 | 8 | 16 | 32 | 64)) => Self::Static(width.div_ceil(8).into()),
            _ => Self::Dynamic(distance(c, ty, &[1.into()])),
        }
    }

    /// The extent as a value.
    pub fn value(self, c: &mut Converter<'_>) -> Value {
        match self {
            Self::Dynamic(value) => value,
            Self::Static(number) => {
                let index = c.ty(Type::INDEX);
                splat(c, index, number)
            }
        }
    }

    /// The extent as an index of an `llvm.getelementptr`.
    pub fn as_index(self, c: &mut Converter<'_>) -> GEPIndex {
        // MLIR keeps a constant index in 29 bits.
        const LIMIT: i64 = 1 << 28;
        match self {
            Self::Static(number) if (-LIMIT..LIMIT).contains(&number) => GEPIndex::Constant(number as i32),
            _ => GEPIndex::Dynamic(self.value(c)),
        }
    }

    /// The sum.
    #[must_use]
    pub fn plus(self, c: &mut Converter<'_>, other: Self) -> Self {
        match (self, other) {
            (Self::Static(lhs), Self::Static(rhs)) => Self::Static(lhs.saturating_add(rhs)),
            (Self::Static(0), rest) | (rest, Self::Static(0)) => rest,
            _ => self.combine(c, llvm::AddOp::def(), other),
        }
    }

    /// The product.
    #[must_use]
    pub fn times(self, c: &mut Converter<'_>, other: Self) -> Self {
        match (self, other) {
            (Self::Static(lhs), Self::Static(rhs)) => Self::Static(lhs.saturating_mul(rhs)),
            (Self::Static(0), _) | (_, Self::Static(0)) => Self::Static(0),
            (Self::Static(1), rest) | (rest, Self::Static(1)) => rest,
            _ => self.combine(c, llvm::MulOp::def(), other),
        }
    }

    /// The greater of this and zero.
    pub(crate) fn at_least_zero(self, c: &mut Converter<'_>) -> Self {
        match self {
            Self::Static(number) => Self::Static(number.max(0)),
            Self::Dynamic(value) => {
                let zero = Self::Static(0).value(c);
                Self::Dynamic(apply(c, llvm::SMaxOp::def(), &[value, zero]))
            }
        }
    }

    fn combine(self, c: &mut Converter<'_>, def: &'static OpDef, other: Self) -> Self {
        let operands = [self.value(c), other.value(c)];
        let flags = Keyword::<IntegerOverflowFlags>::make(IntegerOverflowFlags::NSW).into();
        let result =
            emit_with(c, def, &operands, operands[0].ty(c), &[(llvm::WrappingOp::OVERFLOW_FLAGS, flags)]);
        Self::Dynamic(c.spare(result))
    }
}
