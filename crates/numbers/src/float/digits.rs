//! Finds the decimal digits that MLIR prints for a float.
//!
//! They are neither the shortest digits nor always correctly rounded. MLIR writes the value exactly as
//! an integer times a power of ten, cuts off as many digits as the integer's length in bits shows to be
//! spare, and only then rounds half up if too many are left.

use std::sync::OnceLock;

use num_bigint::BigUint;

/// The number `digits * 10^exponent`.
#[derive(Clone, Copy)]
pub(super) struct Decimal<T> {
    pub digits: T,
    pub exponent: i32,
}

/// The powers of five that are kept: enough for any `f64`.
const FIVES: std::ops::RangeInclusive<i32> = -310..=1074;

/// A power of five as `mantissa * 2^exponent`, with the mantissa's top bit set and its tail cut off.
struct PowerOfFive {
    mantissa: u128,
    exponent: i32,
}

impl PowerOfFive {
    #[inline]
    fn get(power: i32) -> Option<&'static Self> {
        const COUNT: usize = (*FIVES.end() - *FIVES.start() + 1) as usize;
        static TABLE: [OnceLock<PowerOfFive>; COUNT] = [const { OnceLock::new() }; COUNT];
        let slot = TABLE.get(usize::try_from(power - FIVES.start()).ok()?)?;
        Some(slot.get_or_init(|| Self::compute(power)))
    }

    fn compute(power: i32) -> Self {
        let bits = five_to(power.unsigned_abs()).bits() as i32;
        let exponent = if power < 0 { -bits - 127 } else { bits - 128 };
        Self { mantissa: scale_exactly(1, -exponent, power), exponent }
    }

    /// The top 128 bits of the product with a word whose top bit is set. The true product is at least
    /// this, and less than this plus two.
    #[inline]
    fn times(&self, word: u64) -> u128 {
        let word = u128::from(word);
        word * (self.mantissa >> 64) + ((word * u128::from(self.mantissa as u64)) >> 64)
    }
}

fn five_to(power: u32) -> BigUint {
    BigUint::from(5u8).pow(power)
}

/// The whole part of `value * 2^twos * 5^fives`, which must fit.
fn scale_exactly(value: u128, twos: i32, fives: i32) -> u128 {
    let above = |power: i32| power.max(0).unsigned_abs();
    let numerator = (five_to(above(fives)) * value) << above(twos);
    let whole = (numerator >> above(-twos)) / five_to(above(-fives));
    whole.try_into().expect("scaling leaves at most 128 bits")
}

/// The power of ten of the last digit that survives the cut to `precision` digits.
///
/// `bits` is the length of the integer that, times `10^min(exponent, 0)`, is the exact value.
#[inline]
fn cut_position(bits: u32, exponent: i32, precision: u32) -> i32 {
    // 196/59 is just above the number of bits in a digit.
    let spare_bits = bits.saturating_sub((precision * 196).div_ceil(59));
    exponent.min(0) + (spare_bits * 59 / 196) as i32
}

/// A positive binary value, ready to be written to any precision.
pub(super) struct Binary {
    /// Always odd.
    significand: u128,
    exponent: i32,
}

impl Binary {
    /// The value `significand * 2^exponent`, which must not be zero.
    #[inline]
    pub fn new(significand: u128, exponent: i32) -> Self {
        let zeros = significand.trailing_zeros();
        Self { significand: significand >> zeros, exponent: exponent + zeros as i32 }
    }

    /// At most `precision` digits, the last of which is not zero.
    #[inline(always)]
    pub fn to_decimal(&self, precision: u32) -> Decimal<u128> {
        match self.cut_quickly(precision) {
            Some(cut) => cut.round(precision).widen(),
            None => self.to_decimal_exactly(precision),
        }
    }

    /// The cut in fixed-width arithmetic; `None` if that is too narrow or too coarse to be sure.
    #[inline(always)]
    fn cut_quickly(&self, precision: u32) -> Option<Decimal<u64>> {
        let significand = u64::try_from(self.significand).ok().filter(|_| precision <= 17)?;
        let zeros = significand.leading_zeros() as i32;
        let normalized = significand << zeros;
        let bits = if self.exponent >= 0 {
            64 - zeros + self.exponent
        } else {
            let five = PowerOfFive::get(-self.exponent)?;
            let product = five.times(normalized);
            if product == i128::MAX as u128 {
                return None;
            }
            127 + (product >> 127) as i32 + 64 + five.exponent - zeros
        };
        let position = cut_position(bits as u32, self.exponent, precision);
        let five = PowerOfFive::get(-position)?;
        let product = five.times(normalized);
        let shift = (position + zeros - self.exponent - five.exponent - 64) as u32;
        let mut digits = (product >> shift) as u64;
        if digits != ((product + 1) >> shift) as u64 {
            // All but one in 2^64 of these are whole quotients that the inexact power fell just short of.
            let divisor = 5u64.checked_pow(u32::try_from(position).ok()?)?;
            if significand % divisor != 0 || self.exponent < position {
                return None;
            }
            digits += 1;
        }
        Some(Decimal { digits, exponent: position })
    }

    #[cold]
    fn to_decimal_exactly(&self, precision: u32) -> Decimal<u128> {
        let integer = match u32::try_from(self.exponent) {
            Ok(shift) => BigUint::from(self.significand) << shift,
            Err(_) => five_to(self.exponent.unsigned_abs()) * self.significand,
        };
        let position = cut_position(integer.bits() as u32, self.exponent, precision);
        let digits = scale_exactly(self.significand, self.exponent - position, -position);
        Decimal { digits, exponent: position }.round(precision)
    }
}

/// Rounding is written once for both widths, as dividing a `u128` is many times slower.
macro_rules! round_half_up {
    ($($word:ty),*) => {$(
        impl Decimal<$word> {
            /// Rounds half up to `precision` digits, and drops trailing zeros.
            #[inline(always)]
            fn round(mut self, precision: u32) -> Self {
                let limit = <$word>::pow(10, precision);
                // The cut leaves at most two digits too many.
                let excess = usize::from(self.digits >= limit) + usize::from(self.digits >= limit * 10);
                self.digits = [self.digits, (self.digits + 5) / 10, (self.digits + 50) / 100][excess];
                self.exponent += excess as i32;
                debug_assert!(self.digits <= limit);
                while self.digits.is_multiple_of(10) {
                    self = Self { digits: self.digits / 10, exponent: self.exponent + 1 };
                }
                self
            }
        }
    )*};
}

round_half_up!(u64, u128);

impl Decimal<u64> {
    fn widen(self) -> Decimal<u128> {
        Decimal { digits: self.digits.into(), exponent: self.exponent }
    }
}
