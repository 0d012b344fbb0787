//! Arithmetic, logic and shifts on integers.

use std::borrow::Borrow;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

use super::ApInt;

impl ApInt {
    /// Combines the words of two integers pairwise, least significant first.
    #[inline]
    fn zip_words(&self, other: &Self, mut combine: impl FnMut(u64, u64) -> u64) -> Self {
        debug_assert_eq!(self.width, other.width);
        Self::collect(self.width, self.words().iter().zip(other.words()).map(|(&a, &b)| combine(a, b)), 0)
    }

    /// Adds or subtracts, given the `step` that does so for one word and its carry.
    #[inline]
    fn ripple(&self, other: &Self, step: impl Fn(u64, u64, bool) -> (u64, bool)) -> Self {
        let mut carry = false;
        self.zip_words(other, |a, b| {
            let word;
            (word, carry) = step(a, b, carry);
            word
        })
    }

    #[inline]
    fn wrapping_mul(&self, other: &Self) -> Self {
        if self.width <= 64 {
            return self.zip_words(other, u64::wrapping_mul);
        }
        // Signed factors give the same low bits, and keep small negative values small.
        Self::from_big_signed(self.width, &(self.to_big_signed() * other.to_big_signed()))
    }

    /// The magnitude of the signed value. Read as unsigned, it is right for the most negative value too.
    #[inline]
    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The wrapped sum, and whether the signed sum overflowed.
    pub fn overflowing_sadd(&self, other: &Self) -> (Self, bool) {
        let sum = self + other;
        let overflow = self.is_negative() == other.is_negative() && sum.is_negative() != self.is_negative();
        (sum, overflow)
    }

    /// The wrapped sum, and whether the unsigned sum overflowed.
    pub fn overflowing_uadd(&self, other: &Self) -> (Self, bool) {
        let sum = self + other;
        let overflow = sum.unsigned_cmp(self).is_lt();
        (sum, overflow)
    }

    /// The wrapped difference, and whether the signed difference overflowed.
    pub fn overflowing_ssub(&self, other: &Self) -> (Self, bool) {
        let difference = self - other;
        let overflow =
            self.is_negative() != other.is_negative() && difference.is_negative() != self.is_negative();
        (difference, overflow)
    }

    /// The wrapped difference, and whether the unsigned difference is below zero.
    pub fn overflowing_usub(&self, other: &Self) -> (Self, bool) {
        (self - other, self.unsigned_cmp(other).is_lt())
    }

    /// The wrapped product, and whether the signed product overflowed.
    pub fn overflowing_smul(&self, other: &Self) -> (Self, bool) {
        let (low, high) = self.widening_smul(other);
        let fits = if low.is_negative() { high.is_all_ones() } else { high.is_zero() };
        (low, !fits)
    }

    /// The wrapped product, and whether the unsigned product overflowed.
    pub fn overflowing_umul(&self, other: &Self) -> (Self, bool) {
        let (low, high) = self.widening_umul(other);
        (low, !high.is_zero())
    }

    /// The low and the high half of the signed product.
    pub fn widening_smul(&self, other: &Self) -> (Self, Self) {
        let width = self.width;
        if width <= 64 {
            let product = i128::from(self.low_signed()) * i128::from(other.low_signed());
            return (Self::from_i128(width, product), Self::from_i128(width, product >> width));
        }
        let product = self.to_big_signed() * other.to_big_signed();
        (Self::from_big_signed(width, &product), Self::from_big_signed(width, &(product >> width)))
    }

    /// The low and the high half of the unsigned product.
    pub fn widening_umul(&self, other: &Self) -> (Self, Self) {
        let width = self.width;
        if width <= 64 {
            let product = u128::from(self.words()[0]) * u128::from(other.words()[0]);
            return (Self::from_u128(width, product), Self::from_u128(width, product >> width));
        }
        let product = self.to_big_unsigned() * other.to_big_unsigned();
        (Self::from_big_unsigned(width, &product), Self::from_big_unsigned(width, &(product >> width)))
    }

    /// The wrapped power, with `exponent` read as unsigned. Zero to the power of zero is one.
    pub fn pow(&self, exponent: &Self) -> Self {
        (0..exponent.active_bits()).rev().fold(Self::one(self.width), |power, index| {
            let square = &power * &power;
            if exponent.bit(index) { &square * self } else { square }
        })
    }

    /// The unsigned quotient; `None` for a zero divisor.
    pub fn udiv(&self, divisor: &Self) -> Option<Self> {
        debug_assert_eq!(self.width, divisor.width);
        (!divisor.is_zero()).then(|| match (self.words(), divisor.words()) {
            ([a], [b]) => Self::from_u64(self.width, a / b),
            _ => Self::from_big_unsigned(self.width, &(self.to_big_unsigned() / divisor.to_big_unsigned())),
        })
    }

    /// The unsigned remainder; `None` for a zero divisor.
    pub fn urem(&self, divisor: &Self) -> Option<Self> {
        Some(self - &(&self.udiv(divisor)? * divisor))
    }

    /// The unsigned quotient, rounded up; `None` for a zero divisor.
    pub fn ceil_udiv(&self, divisor: &Self) -> Option<Self> {
        let quotient = self.udiv(divisor)?;
        Some(if &quotient * divisor == *self { quotient } else { quotient + Self::one(self.width) })
    }

    /// The signed quotient, rounded toward zero; `None` for a zero divisor or on overflow.
    pub fn sdiv(&self, divisor: &Self) -> Option<Self> {
        let magnitude = self.abs().udiv(&divisor.abs())?;
        if self.is_negative() == divisor.is_negative() {
            (!magnitude.is_negative()).then_some(magnitude)
        } else {
            Some(-magnitude)
        }
    }

    /// The signed remainder, which has the sign of `self`; `None` for a zero divisor.
    pub fn srem(&self, divisor: &Self) -> Option<Self> {
        let magnitude = self.abs().urem(&divisor.abs())?;
        Some(if self.is_negative() { -magnitude } else { magnitude })
    }

    /// The signed quotient, rounded up; `None` for a zero divisor or on overflow.
    pub fn ceil_sdiv(&self, divisor: &Self) -> Option<Self> {
        let quotient = self.sdiv(divisor)?;
        let rounded_down = self.is_negative() == divisor.is_negative() && &quotient * divisor != *self;
        Some(if rounded_down { quotient + Self::one(self.width) } else { quotient })
    }

    /// The signed quotient, rounded down; `None` for a zero divisor or on overflow.
    pub fn floor_sdiv(&self, divisor: &Self) -> Option<Self> {
        let quotient = self.sdiv(divisor)?;
        let rounded_up = self.is_negative() != divisor.is_negative() && &quotient * divisor != *self;
        Some(if rounded_up { quotient - Self::one(self.width) } else { quotient })
    }

    /// The unsigned value as a shift amount, if it is less than the width.
    pub fn to_shift_amount(&self) -> Option<u32> {
        u32::try_from(self.to_u64()?).ok().filter(|&amount| amount < self.width)
    }

    /// Shifts left. Shifting by the width or more gives zero.
    pub fn shl(&self, amount: u32) -> Self {
        match self.words() {
            _ if amount >= self.width => Self::zero(self.width),
            [word] => Self::from_u64(self.width, word << amount),
            _ => Self::from_big_unsigned(self.width, &(self.to_big_unsigned() << amount)),
        }
    }

    /// Shifts right, bringing in zeros. Shifting by the width or more gives zero.
    pub fn lshr(&self, amount: u32) -> Self {
        match self.words() {
            _ if amount >= self.width => Self::zero(self.width),
            [word] => Self::from_u64(self.width, word >> amount),
            _ => Self::from_big_unsigned(self.width, &(self.to_big_unsigned() >> amount)),
        }
    }

    /// Shifts right, bringing in copies of the sign bit. Shifting by the width or more leaves only those.
    pub fn ashr(&self, amount: u32) -> Self {
        if self.is_negative() { !(!self).lshr(amount) } else { self.lshr(amount) }
    }
}

/// Implements an operator for every mix of owned and borrowed operands.
macro_rules! binary_operator {
    ($operator:ident, $method:ident, |$a:ident, $b:ident| $result:expr) => {
        binary_operator!(@one $operator, $method, ApInt, ApInt, $a, $b, $result);
        binary_operator!(@one $operator, $method, ApInt, &ApInt, $a, $b, $result);
        binary_operator!(@one $operator, $method, &ApInt, ApInt, $a, $b, $result);
        binary_operator!(@one $operator, $method, &ApInt, &ApInt, $a, $b, $result);
    };
    (@one $operator:ident, $method:ident, $left:ty, $right:ty, $a:ident, $b:ident, $result:expr) => {
        impl $operator<$right> for $left {
            type Output = ApInt;

            #[inline]
            fn $method(self, other: $right) -> ApInt {
                let ($a, $b): (&ApInt, &ApInt) = (self.borrow(), other.borrow());
                $result
            }
        }
    };
}

binary_operator!(Add, add, |a, b| a.ripple(b, u64::carrying_add));
binary_operator!(Sub, sub, |a, b| a.ripple(b, u64::borrowing_sub));
binary_operator!(Mul, mul, |a, b| a.wrapping_mul(b));
binary_operator!(BitAnd, bitand, |a, b| a.zip_words(b, u64::bitand));
binary_operator!(BitOr, bitor, |a, b| a.zip_words(b, u64::bitor));
binary_operator!(BitXor, bitxor, |a, b| a.zip_words(b, u64::bitxor));

impl Not for &ApInt {
    type Output = ApInt;

    #[inline]
    fn not(self) -> ApInt {
        ApInt::collect(self.width, self.words().iter().map(|word| !word), 0)
    }
}

impl Not for ApInt {
    type Output = ApInt;

    #[inline]
    fn not(self) -> ApInt {
        !&self
    }
}

impl Neg for &ApInt {
    type Output = ApInt;

    #[inline]
    fn neg(self) -> ApInt {
        ApInt::zero(self.width) - self
    }
}

impl Neg for ApInt {
    type Output = ApInt;

    #[inline]
    fn neg(self) -> ApInt {
        -&self
    }
}
