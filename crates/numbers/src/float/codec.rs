//! Takes the bits of any format apart, and rounds an exact value into them.
//!
//! A *magnitude* here is the exponent field followed by the fraction field. Magnitudes order as the
//! values do, so adding one steps to the next value, also from one power of two to the next.

use super::format::Specials;
use super::{Float, FloatFormat};

/// Which neighbour a value becomes when the result cannot hold it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// The nearer one, and the even one on a tie.
    #[default]
    NearestEven,
    /// The nearer one, and the one farther from zero on a tie.
    NearestAway,
    /// The one nearer to zero.
    TowardZero,
    /// The greater one.
    Upward,
    /// The lesser one.
    Downward,
}

/// The result of a conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rounded<T> {
    /// The converted value.
    pub value: T,
    /// Whether it differs from the original.
    pub inexact: bool,
}

impl<T> Rounded<T> {
    /// The value, if nothing was lost.
    pub fn exact(self) -> Option<T> {
        (!self.inexact).then_some(self.value)
    }
}

/// What a float is, apart from its sign and format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Zero,
    /// `significand * 2^exponent`, with a significand that is not zero.
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    /// The fraction is aligned to the top, so its first bit says whether the NaN is quiet.
    Nan {
        fraction: u128,
    },
}

/// The bit of a NaN's aligned fraction that makes it quiet.
pub(super) const QUIET: u128 = 1 << 127;

/// The leading bit of the significand, which only `f80` stores.
const X87_LEADING_BIT: u128 = 1 << 63;

impl Rounding {
    /// Drops the low `count` bits of the magnitude of a value.
    pub(super) fn shift_right(self, negative: bool, magnitude: u128, count: u32) -> Rounded<u128> {
        let kept = magnitude.unbounded_shr(count);
        let dropped = magnitude - kept.unbounded_shl(count);
        if dropped == 0 {
            return Rounded { value: kept, inexact: false };
        }
        let against_half =
            1u128.checked_shl(count - 1).map_or(std::cmp::Ordering::Less, |half| dropped.cmp(&half));
        let away = match self {
            Self::NearestEven => against_half.is_gt() || (against_half.is_eq() && kept & 1 == 1),
            Self::NearestAway => against_half.is_ge(),
            _ => self.can_grow(negative),
        };
        Rounded { value: kept + u128::from(away), inexact: true }
    }

    /// Whether a value of this sign can round away from zero.
    fn can_grow(self, negative: bool) -> bool {
        match self {
            Self::NearestEven | Self::NearestAway => true,
            Self::TowardZero => false,
            Self::Upward => !negative,
            Self::Downward => negative,
        }
    }
}

impl Float {
    #[inline(always)]
    pub(super) fn class(self) -> Class {
        let format = self.format;
        let layout = format.layout();
        let mut magnitude = self.bits() & !format.sign_mask();
        let fraction = magnitude & ((1 << layout.fraction_bits) - 1);
        let nan = || Class::Nan { fraction: fraction.unbounded_shl(128 - layout.fraction_bits) };
        if format == FloatFormat::F80 {
            let field = magnitude >> 64;
            let leading = magnitude & X87_LEADING_BIT != 0;
            if field != 0 && !leading {
                return nan();
            }
            magnitude = field.max(leading.into()) << 63 | fraction;
        }
        if magnitude > format.largest_magnitude() {
            return match layout.specials {
                Specials::Ieee if fraction == 0 => Class::Infinite,
                _ if fraction == 0 => Class::Nan { fraction: QUIET },
                _ => nan(),
            };
        }
        let field = (magnitude >> layout.fraction_bits) as i32;
        let exponent = field - layout.bias - layout.fraction_bits as i32;
        if field != 0 || !format.has_zero() {
            Class::Finite { significand: fraction | 1 << layout.fraction_bits, exponent }
        } else if fraction != 0 {
            Class::Finite { significand: fraction, exponent: exponent + 1 }
        } else if layout.specials == Specials::NegativeZeroNan && self.is_negative() {
            Class::Nan { fraction: QUIET }
        } else {
            Class::Zero
        }
    }

    /// The bits as MLIR keeps them. It gives the top exponent to `f80` values that lack their leading
    /// bit, which the x87 takes for NaNs.
    pub(super) fn canonical_bits(self) -> u128 {
        if self.format == FloatFormat::F80 && self.is_nan() {
            self.bits() | 0x7FFF << 64
        } else {
            self.bits()
        }
    }

    /// Puts a sign, which is ignored if the format has none, on a magnitude.
    pub(super) fn from_magnitude(format: FloatFormat, negative: bool, mut magnitude: u128) -> Self {
        if format == FloatFormat::F80 {
            let field = magnitude >> 63;
            let leading = if field == 0 { 0 } else { X87_LEADING_BIT };
            magnitude = field << 64 | leading | magnitude & (X87_LEADING_BIT - 1);
        }
        Self::from_bits(format, if negative { magnitude | format.sign_mask() } else { magnitude })
    }

    /// The quiet NaN that keeps the most of an aligned fraction, if the format has NaNs.
    pub(super) fn quiet_nan(format: FloatFormat, negative: bool, fraction: u128) -> Option<Self> {
        let layout = format.layout();
        let past_finite = format.largest_magnitude() + 1;
        match layout.specials {
            Specials::Ieee => {
                let fraction = (fraction | QUIET) >> (128 - layout.fraction_bits);
                Some(Self::from_magnitude(format, negative, past_finite | fraction))
            }
            Specials::AllOnesNan => Some(Self::from_magnitude(format, negative, past_finite)),
            Specials::NegativeZeroNan => Some(Self::from_magnitude(format, true, 0)),
            Specials::FiniteOnly => None,
        }
    }

    /// Rounds a value into `format`. [`Float::convert`] says what becomes of those that it lacks.
    pub(super) fn encode(
        format: FloatFormat,
        negative: bool,
        class: Class,
        rounding: Rounding,
    ) -> Option<Rounded<Self>> {
        match class {
            Class::Nan { fraction } => {
                let value = Self::quiet_nan(format, negative, fraction)?;
                Some(Rounded { value, inexact: value.class() != Class::Nan { fraction: fraction | QUIET } })
            }
            Class::Zero => {
                let value = Self::zero(format, negative);
                Some(Rounded { value, inexact: !format.has_zero() || value.is_negative() != negative })
            }
            _ if negative && !format.has_sign() => None,
            Class::Infinite => Some(Rounded {
                value: Self::infinity(format, negative).or_else(|| Self::quiet_nan(format, negative, 0))?,
                inexact: !format.has_infinity(),
            }),
            Class::Finite { significand, exponent } => {
                Some(Self::encode_finite(format, negative, significand, exponent, rounding))
            }
        }
    }

    fn encode_finite(
        format: FloatFormat,
        negative: bool,
        significand: u128,
        exponent: i32,
        rounding: Rounding,
    ) -> Rounded<Self> {
        let layout = format.layout();
        let leading_exponent = (exponent + significand.ilog2() as i32).max(format.min_exponent());
        let excess_bits = leading_exponent - layout.fraction_bits as i32 - exponent;
        let Rounded { value: significand, inexact } = match u32::try_from(excess_bits) {
            Ok(count) => rounding.shift_right(negative, significand, count),
            Err(_) => Rounded { value: significand << -excess_bits, inexact: false },
        };
        if significand == 0 {
            return Rounded { value: Self::zero(format, negative), inexact };
        }
        if leading_exponent <= format.max_exponent() {
            // The leading bit of a normal significand adds one to the exponent field, so take one off.
            let field = (leading_exponent + layout.bias) as u128;
            let magnitude = (field << layout.fraction_bits) + significand - (1 << layout.fraction_bits);
            if magnitude <= format.largest_magnitude() {
                return Rounded { value: Self::from_magnitude(format, negative, magnitude), inexact };
            }
        }
        let beyond =
            Self::encode(format, negative, Class::Infinite, rounding).filter(|_| rounding.can_grow(negative));
        Rounded {
            value: beyond.map_or(Self::largest(format, negative), |beyond| beyond.value),
            inexact: true,
        }
    }
}
