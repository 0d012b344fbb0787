//! Conversions between float formats, to and from integers, and to and from Rust's floats.

use super::codec::Class;
use super::{Float, FloatFormat, Rounded, Rounding};
use crate::ApInt;

impl From<f32> for Float {
    #[inline]
    fn from(value: f32) -> Self {
        Self::from_bits(FloatFormat::F32, value.to_bits().into())
    }
}

impl From<f64> for Float {
    #[inline]
    fn from(value: f64) -> Self {
        Self::from_bits(FloatFormat::F64, value.to_bits().into())
    }
}

impl Float {
    /// Rounds to another format. A NaN comes out quiet, unless the format is the same.
    ///
    /// Where there is no infinity, NaN stands in for it; where there is no NaN either, finite values
    /// that overflow saturate. Returns `None` if nothing can stand for the value: an infinity or a
    /// NaN in a format that is all finite, or a negative number in one with no sign.
    pub fn convert(self, format: FloatFormat, rounding: Rounding) -> Option<Rounded<Self>> {
        if format == self.format {
            return Some(Rounded { value: self, inexact: false });
        }
        let class = self.class();
        // The NaN that replaces negative zero has its sign bit set, but no sign.
        let unsigned = matches!(class, Class::Nan { .. }) && !self.format.has_negative_zero();
        Self::encode(format, self.is_negative() && !unsigned, class, rounding)
    }

    /// The nearest value of `format`, or `None` where [`convert`](Self::convert) has none.
    #[inline]
    pub fn checked_from_f64(format: FloatFormat, value: f64) -> Option<Self> {
        match format {
            FloatFormat::F64 => Some(value.into()),
            FloatFormat::F32 if !value.is_nan() => Some((value as f32).into()),
            _ => Some(Self::from(value).convert(format, Rounding::NearestEven)?.value),
        }
    }

    /// The nearest value of `format`. Where nothing can stand for `value`, this gives NaN, or
    /// the largest value if the format has no NaN.
    #[inline]
    pub fn from_f64(format: FloatFormat, value: f64) -> Self {
        Self::checked_from_f64(format, value)
            .or_else(|| Self::nan(format))
            .unwrap_or_else(|| Self::largest(format, value < 0.0))
    }

    /// The nearest `f64`, which is exact for every format but `f80` and `f128`.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.format {
            FloatFormat::F64 => f64::from_bits(self.low),
            FloatFormat::F32 if !f32::from_bits(self.low as u32).is_nan() => {
                f32::from_bits(self.low as u32).into()
            }
            _ => self
                .convert(FloatFormat::F64, Rounding::NearestEven)
                .map_or(f64::NAN, |double| f64::from_bits(double.value.low)),
        }
    }

    /// The nearest `f32`.
    #[inline]
    pub fn to_f32(self) -> f32 {
        self.convert(FloatFormat::F32, Rounding::NearestEven)
            .map_or(f32::NAN, |single| f32::from_bits(single.value.low as u32))
    }

    /// Rounds a signed or an unsigned integer; `None` for a negative one in a format with no sign.
    pub fn from_int(
        format: FloatFormat,
        value: &ApInt,
        signed: bool,
        rounding: Rounding,
    ) -> Option<Rounded<Self>> {
        let negative = signed && value.is_negative();
        let magnitude = if negative { -value } else { value.clone() };
        // No format has 128 bits of precision, so the lowest bit can stand for all that are dropped.
        let dropped = magnitude.active_bits().saturating_sub(128);
        let sticky = magnitude.trailing_zeros() < dropped;
        let class = match magnitude.lshr(dropped).to_u128()? | u128::from(sticky) {
            0 => Class::Zero,
            significand => Class::Finite { significand, exponent: dropped as i32 },
        };
        Self::encode(format, negative, class, rounding)
    }

    /// Rounds to a signed or an unsigned integer; `None` for a NaN or if the result is out of range.
    pub fn to_int(self, width: u32, signed: bool, rounding: Rounding) -> Option<Rounded<ApInt>> {
        let negative = self.is_negative();
        let (Rounded { value: significand, inexact }, shift) = match self.class() {
            Class::Nan { .. } | Class::Infinite => return None,
            Class::Zero => (Rounded { value: 0, inexact: false }, 0),
            Class::Finite { significand, exponent } => {
                let fraction_bits = exponent.min(0).unsigned_abs();
                (rounding.shift_right(negative, significand, fraction_bits), exponent.max(0).unsigned_abs())
            }
        };
        if significand == 0 {
            return Some(Rounded { value: ApInt::zero(width), inexact });
        }
        if significand.ilog2() + shift >= width || (negative && !signed) {
            return None;
        }
        let magnitude = ApInt::from_u128(width, significand).shl(shift);
        let value = if negative { -magnitude } else { magnitude };
        (!signed || value.is_negative() == negative).then_some(Rounded { value, inexact })
    }

    /// Rounds to a whole number of the same format and sign: floor, ceiling, truncation and so on.
    ///
    /// Returns `None` if the format lacks that number, as `f6E2M3FN` lacks the ceiling of 7.5.
    pub fn round_to_integral(self, rounding: Rounding) -> Option<Self> {
        let negative = self.is_negative();
        match self.class() {
            Class::Nan { .. } => Self::first_nan(&[self]),
            Class::Finite { significand, exponent } if exponent < 0 => {
                match rounding.shift_right(negative, significand, exponent.unsigned_abs()).value {
                    0 => self.format.has_zero().then(|| Self::zero(self.format, negative)),
                    significand => {
                        let whole = Class::Finite { significand, exponent: 0 };
                        let rounded = Self::encode(self.format, negative, whole, rounding)?;
                        rounded.exact().or(rounded.value.is_infinite().then_some(rounded.value))
                    }
                }
            }
            _ => Some(self),
        }
    }

    /// The bits, as an integer as wide as the format.
    pub fn to_bit_pattern(self) -> ApInt {
        ApInt::from_u128(self.format.width(), self.bits())
    }

    /// The float with the bits of an integer. Those past the width of the format are ignored.
    pub fn from_bit_pattern(format: FloatFormat, bits: &ApInt) -> Self {
        let words = bits.words();
        Self::from_bits(format, u128::from(words[0]) | words.get(1).map_or(0, |&high| u128::from(high) << 64))
    }
}
