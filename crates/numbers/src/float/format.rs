//! The float formats, and how each lays out its bits.

use std::fmt;

/// Which values besides finite numbers a format has, and where it keeps them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Specials {
    /// The top exponent holds the infinities and NaNs.
    Ieee,
    /// No infinity. NaN has every exponent and fraction bit set.
    AllOnesNan,
    /// No infinity. The only NaN takes the place of negative zero.
    NegativeZeroNan,
    /// Neither infinity nor NaN.
    FiniteOnly,
}

/// From the top, a float holds a sign, a biased exponent and a fraction.
pub(super) struct Layout {
    name: &'static str,
    pub exponent_bits: u32,
    /// Does not count the leading bit of the significand, even in `f80`, which stores it.
    pub fraction_bits: u32,
    pub bias: i32,
    pub specials: Specials,
}

macro_rules! formats {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $exponent:literal, $fraction:literal, $bias:literal,
       $specials:ident;)*) => {
        /// One of MLIR's float types.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FloatFormat {
            $($(#[$doc])* $variant,)*
        }

        impl FloatFormat {
            /// Every format, in the order of the enum.
            pub const ALL: [Self; 18] = [$(Self::$variant),*];

            /// The format that a type keyword such as `bf16` names.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        const LAYOUTS: [Layout; 18] = [$(Layout {
            name: $name,
            exponent_bits: $exponent,
            fraction_bits: $fraction,
            bias: $bias,
            specials: Specials::$specials,
        }),*];
    };
}

// Each row has the keyword, the exponent bits, the fraction bits, the bias and the special values.
formats! {
    /// IEEE 754 half precision.
    F16 = "f16", 5, 10, 15, Ieee;
    /// The upper half of an `f32`.
    BF16 = "bf16", 8, 7, 127, Ieee;
    /// IEEE 754 single precision.
    F32 = "f32", 8, 23, 127, Ieee;
    /// IEEE 754 double precision.
    F64 = "f64", 11, 52, 1023, Ieee;
    /// The x87 extended format.
    F80 = "f80", 15, 63, 16383, Ieee;
    /// IEEE 754 quadruple precision.
    F128 = "f128", 15, 112, 16383, Ieee;
    /// 19 bits, with the range of `f32` and the precision of `f16`.
    TF32 = "tf32", 8, 10, 127, Ieee;
    /// 8 bits, up to 57344, with infinities and NaNs.
    F8E5M2 = "f8E5M2", 5, 2, 15, Ieee;
    /// 8 bits, up to 240, with infinities and NaNs.
    F8E4M3 = "f8E4M3", 4, 3, 7, Ieee;
    /// 8 bits, up to 448, with no infinity.
    F8E4M3FN = "f8E4M3FN", 4, 3, 7, AllOnesNan;
    /// 8 bits, up to 57344, with no infinity or negative zero.
    F8E5M2FNUZ = "f8E5M2FNUZ", 5, 2, 16, NegativeZeroNan;
    /// 8 bits, up to 240, with no infinity or negative zero.
    F8E4M3FNUZ = "f8E4M3FNUZ", 4, 3, 8, NegativeZeroNan;
    /// 8 bits, up to 30, with no infinity or negative zero.
    F8E4M3B11FNUZ = "f8E4M3B11FNUZ", 4, 3, 11, NegativeZeroNan;
    /// 8 bits, up to 15.5, with infinities and NaNs.
    F8E3M4 = "f8E3M4", 3, 4, 3, Ieee;
    /// 8 bits of scale factor: a power of two or NaN, with no sign and no zero.
    F8E8M0FNU = "f8E8M0FNU", 8, 0, 127, AllOnesNan;
    /// 6 bits, up to 7.5, all finite.
    F6E2M3FN = "f6E2M3FN", 2, 3, 1, FiniteOnly;
    /// 6 bits, up to 28, all finite.
    F6E3M2FN = "f6E3M2FN", 3, 2, 3, FiniteOnly;
    /// 4 bits, up to 6, all finite.
    F4E2M1FN = "f4E2M1FN", 2, 1, 1, FiniteOnly;
}

impl FloatFormat {
    #[inline]
    pub(super) const fn layout(self) -> &'static Layout {
        &LAYOUTS[self as usize]
    }

    /// The keyword of the type.
    #[inline]
    pub const fn name(self) -> &'static str {
        self.layout().name
    }

    /// The number of bits in a value.
    #[inline]
    pub const fn width(self) -> u32 {
        let layout = self.layout();
        let stores_leading_bit = matches!(self, Self::F80);
        self.has_sign() as u32 + layout.exponent_bits + stores_leading_bit as u32 + layout.fraction_bits
    }

    /// The number of bits in the significand, the leading one included.
    #[inline]
    pub const fn precision(self) -> u32 {
        self.layout().fraction_bits + 1
    }

    /// The power of two of the smallest normal value.
    #[inline]
    pub const fn min_exponent(self) -> i32 {
        self.has_zero() as i32 - self.layout().bias
    }

    /// The power of two of the leading bit of the largest value.
    pub const fn max_exponent(self) -> i32 {
        (self.largest_magnitude() >> self.layout().fraction_bits) as i32 - self.layout().bias
    }

    /// Whether there are negative values.
    #[inline]
    pub const fn has_sign(self) -> bool {
        !matches!(self, Self::F8E8M0FNU)
    }

    /// Whether there is a zero.
    #[inline]
    pub const fn has_zero(self) -> bool {
        !matches!(self, Self::F8E8M0FNU)
    }

    /// Whether there is a negative zero as well as a positive one.
    pub const fn has_negative_zero(self) -> bool {
        self.has_zero() && !matches!(self.layout().specials, Specials::NegativeZeroNan)
    }

    /// Whether there are infinities.
    pub const fn has_infinity(self) -> bool {
        matches!(self.layout().specials, Specials::Ieee)
    }

    /// Whether there is a NaN.
    pub const fn has_nan(self) -> bool {
        !matches!(self.layout().specials, Specials::FiniteOnly)
    }

    /// The sign bit as a mask; zero if there is none.
    #[inline]
    pub(super) const fn sign_mask(self) -> u128 {
        (self.has_sign() as u128) << (self.width() - 1)
    }

    /// The exponent and fraction fields of the largest finite value, side by side.
    #[inline]
    pub(super) const fn largest_magnitude(self) -> u128 {
        let layout = self.layout();
        let all_ones = (1 << (layout.exponent_bits + layout.fraction_bits)) - 1;
        match layout.specials {
            Specials::Ieee => all_ones - (1 << layout.fraction_bits),
            Specials::AllOnesNan => all_ones - 1,
            Specials::NegativeZeroNan | Specials::FiniteOnly => all_ones,
        }
    }
}

impl fmt::Display for FloatFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
