//! Floats of every format: storage, special values, signs and comparison.

mod arithmetic;
mod codec;
mod convert;
mod digits;
mod format;
mod text;

use std::cmp::Ordering;
use std::ops::Neg;

use codec::{Class, QUIET};
pub use codec::{Rounded, Rounding};
pub use format::FloatFormat;

/// A value of one of the float formats.
///
/// Equality and hashing go by format and bits, so a NaN equals itself and the two zeros differ;
/// [`compare`](Self::compare) goes by value. The operands of an operation must have the same format.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float {
    // Two words and not a `u128`, whose alignment would pad every attribute.
    low: u64,
    high: u64,
    format: FloatFormat,
}

impl Float {
    /// The float with these bits. Those past the width of the format are ignored.
    #[inline]
    pub const fn from_bits(format: FloatFormat, bits: u128) -> Self {
        let bits = bits & u128::MAX >> (128 - format.width());
        Self { low: bits as u64, high: (bits >> 64) as u64, format }
    }

    /// The bits, zero-extended.
    #[inline]
    pub const fn bits(self) -> u128 {
        (self.high as u128) << 64 | self.low as u128
    }

    /// The format.
    #[inline]
    pub const fn format(self) -> FloatFormat {
        self.format
    }

    /// The zero of this sign, or the nearest value in a format that lacks it.
    pub fn zero(format: FloatFormat, negative: bool) -> Self {
        Self::from_magnitude(format, negative && format.has_negative_zero(), 0)
    }

    /// One.
    pub fn one(format: FloatFormat) -> Self {
        let layout = format.layout();
        Self::from_magnitude(format, false, (layout.bias as u128) << layout.fraction_bits)
    }

    /// The infinity of this sign, if the format has it.
    pub fn infinity(format: FloatFormat, negative: bool) -> Option<Self> {
        format.has_infinity().then(|| Self::from_magnitude(format, negative, format.largest_magnitude() + 1))
    }

    /// The default quiet NaN, if the format has NaNs.
    pub fn nan(format: FloatFormat) -> Option<Self> {
        Self::quiet_nan(format, false, 0)
    }

    /// The finite value farthest from zero. A format with no sign ignores `negative`.
    pub fn largest(format: FloatFormat, negative: bool) -> Self {
        Self::from_magnitude(format, negative, format.largest_magnitude())
    }

    /// The value nearest to zero that is not zero. A format with no sign ignores `negative`.
    pub fn smallest(format: FloatFormat, negative: bool) -> Self {
        Self::from_magnitude(format, negative, format.has_zero().into())
    }

    /// The normal value nearest to zero. A format with no sign ignores `negative`.
    pub fn smallest_normal(format: FloatFormat, negative: bool) -> Self {
        Self::from_magnitude(format, negative, u128::from(format.has_zero()) << format.layout().fraction_bits)
    }

    /// Whether the sign bit is set, which it may be in a zero or a NaN.
    #[inline]
    pub fn is_negative(self) -> bool {
        self.bits() & self.format.sign_mask() != 0
    }

    /// Whether this is a zero of either sign.
    pub fn is_zero(self) -> bool {
        self.class() == Class::Zero
    }

    /// Whether this is `+0.0`.
    pub fn is_positive_zero(self) -> bool {
        self.is_zero() && !self.is_negative()
    }

    /// Whether this is `-0.0`.
    pub fn is_negative_zero(self) -> bool {
        self.is_zero() && self.is_negative()
    }

    /// Whether this is `1.0`.
    pub fn is_one(self) -> bool {
        self == Self::one(self.format)
    }

    /// Whether this is an infinity of either sign.
    pub fn is_infinite(self) -> bool {
        self.class() == Class::Infinite
    }

    /// Whether this is a NaN.
    pub fn is_nan(self) -> bool {
        matches!(self.class(), Class::Nan { .. })
    }

    /// Whether this is a NaN that is not quiet.
    pub fn is_signaling(self) -> bool {
        matches!(self.class(), Class::Nan { fraction } if fraction & QUIET == 0)
    }

    /// Whether this is neither an infinity nor a NaN.
    pub fn is_finite(self) -> bool {
        matches!(self.class(), Class::Zero | Class::Finite { .. })
    }

    /// Whether this is finite, and neither zero nor subnormal.
    pub fn is_normal(self) -> bool {
        matches!(self.class(), Class::Finite { significand, .. } if significand.ilog2() + 1 == self.format.precision())
    }

    /// Whether this lies strictly between zero and the smallest normal value of its sign.
    pub fn is_subnormal(self) -> bool {
        matches!(self.class(), Class::Finite { .. }) && !self.is_normal()
    }

    /// Whether this is a whole number.
    pub fn is_integer(self) -> bool {
        match self.class() {
            Class::Finite { significand, exponent } => exponent + significand.trailing_zeros() as i32 >= 0,
            class => class == Class::Zero,
        }
    }

    /// This value with a clear sign.
    pub fn abs(self) -> Self {
        if self.is_negative() { -self } else { self }
    }

    /// This value with the sign of `sign`.
    pub fn copy_sign(self, sign: Self) -> Self {
        if self.is_negative() == sign.is_negative() { self } else { -self }
    }

    /// Orders by value, with the zeros equal; `None` if either is a NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        debug_assert_eq!(self.format, other.format);
        Some(self.rank()?.cmp(&other.rank()?))
    }

    /// An integer that orders as the values of one format do.
    fn rank(self) -> Option<i128> {
        let layout = self.format.layout();
        let magnitude = match self.class() {
            Class::Nan { .. } => return None,
            Class::Zero => 0,
            Class::Infinite => i128::MAX,
            Class::Finite { significand, exponent } => {
                let steps = exponent + layout.fraction_bits as i32 - self.format.min_exponent();
                (i128::from(steps) << layout.fraction_bits) + significand as i128
            }
        };
        Some(if self.is_negative() { -magnitude } else { magnitude })
    }

    /// The lesser value, with `-0.0` below `+0.0`; a NaN if either is one (`arith.minimumf`).
    pub fn minimum(self, other: Self) -> Self {
        Self::first_nan(&[self, other]).unwrap_or_else(|| self.min_num(other))
    }

    /// The greater value, with `+0.0` above `-0.0`; a NaN if either is one (`arith.maximumf`).
    pub fn maximum(self, other: Self) -> Self {
        Self::first_nan(&[self, other]).unwrap_or_else(|| self.max_num(other))
    }

    /// The lesser value, with `-0.0` below `+0.0`; a NaN only if both are (`arith.minnumf`).
    pub fn min_num(self, other: Self) -> Self {
        self.extreme_number(other, Ordering::Less)
    }

    /// The greater value, with `+0.0` above `-0.0`; a NaN only if both are (`arith.maxnumf`).
    pub fn max_num(self, other: Self) -> Self {
        self.extreme_number(other, Ordering::Greater)
    }

    fn extreme_number(self, other: Self, wanted: Ordering) -> Self {
        let keep = match self.compare(other) {
            Some(order) => order.then(other.is_negative().cmp(&self.is_negative())) == wanted,
            None => !self.is_nan(),
        };
        if keep { self } else { other }
    }

    /// The first NaN among the operands, made quiet.
    fn first_nan(operands: &[Self]) -> Option<Self> {
        operands.iter().find_map(|operand| match operand.class() {
            Class::Nan { fraction } => Self::quiet_nan(operand.format, operand.is_negative(), fraction),
            _ => None,
        })
    }
}

/// Flips the sign. A value stays as it is if its format has no opposite for it.
impl Neg for Float {
    type Output = Self;

    fn neg(self) -> Self {
        let sign = self.format.sign_mask();
        if !self.format.has_negative_zero() && self.bits() & !sign == 0 {
            return self;
        }
        Self::from_bits(self.format, self.bits() ^ sign)
    }
}
