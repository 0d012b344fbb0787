//! Recognising constants.

use terrace_ir::{Attr, Builder, Ir, Value, ValueOrAttr};
use terrace_numbers::{ApInt, Float};

/// Marks an attribute that stands for a poison value, which element-wise folds pass on.
pub trait Poison: Sync {}

/// Whether `attr` stands for a poison value.
#[inline]
pub fn is_poison(attr: Attr) -> bool {
    attr.interface::<dyn Poison>().is_some()
}

/// Questions about a value or an attribute, put to an [`Ir`] or, in a fold, to its [`Builder`].
pub trait Constants {
    /// The constant that `value` is known to be.
    fn known_constant(&self, value: Value) -> Option<Attr>;

    /// The constant itself, or the constant that the value is known to be.
    #[inline]
    fn constant_attr(&self, item: impl Into<ValueOrAttr>) -> Option<Attr> {
        match item.into() {
            ValueOrAttr::Value(value) => self.known_constant(value),
            ValueOrAttr::Attr(attr) => Some(attr),
        }
    }

    /// A scalar integer that fits in 64 bits. `true` is 1.
    #[inline]
    fn constant_i64(&self, item: impl Into<ValueOrAttr>) -> Option<i64> {
        self.constant_attr(item)?.as_i64()
    }

    /// A scalar, or the one element of a splat.
    #[inline]
    fn constant_scalar(&self, item: impl Into<ValueOrAttr>) -> Option<Attr> {
        let attr = self.constant_attr(item)?;
        if attr.is_elements() { attr.splat_value() } else { Some(attr) }
    }

    /// An integer, or a splat of one.
    #[inline]
    fn constant_int(&self, item: impl Into<ValueOrAttr>) -> Option<ApInt> {
        self.constant_scalar(item)?.as_apint()
    }

    /// A float, or a splat of one.
    #[inline]
    fn constant_float(&self, item: impl Into<ValueOrAttr>) -> Option<Float> {
        self.constant_scalar(item)?.as_float()
    }

    /// An `i1`, or a splat of one.
    #[inline]
    fn constant_bool(&self, item: impl Into<ValueOrAttr>) -> Option<bool> {
        self.constant_scalar(item)?.as_bool()
    }

    /// Whether this is the integer 0, or a splat of it.
    #[inline]
    fn is_zero(&self, item: impl Into<ValueOrAttr>) -> bool {
        self.constant_int(item).is_some_and(|number| number.is_zero())
    }

    /// Whether this is the integer 1, or a splat of it.
    #[inline]
    fn is_one(&self, item: impl Into<ValueOrAttr>) -> bool {
        self.constant_int(item).is_some_and(|number| number.is_one())
    }

    /// Whether this is an integer with every bit set, or a splat of one.
    #[inline]
    fn is_all_ones(&self, item: impl Into<ValueOrAttr>) -> bool {
        self.constant_int(item).is_some_and(|number| number.is_all_ones())
    }

    /// Whether this is poison.
    #[inline]
    fn is_poison(&self, item: impl Into<ValueOrAttr>) -> bool {
        self.constant_attr(item).is_some_and(is_poison)
    }

    /// Whether the two are one value, or equal scalar integers.
    fn is_same_integer(&self, left: impl Into<ValueOrAttr>, right: impl Into<ValueOrAttr>) -> bool {
        let (left, right) = (left.into(), right.into());
        left == right || self.constant_i64(left).is_some_and(|left| Some(left) == self.constant_i64(right))
    }
}

impl Constants for Ir {
    #[inline]
    fn known_constant(&self, value: Value) -> Option<Attr> {
        value.constant(self)
    }
}

impl Constants for Builder<'_> {
    #[inline]
    fn known_constant(&self, value: Value) -> Option<Attr> {
        self.constant(value)
    }
}
