//! The types of values that files are read into and written from.

use std::io::Write;

/// A real and an imaginary part.
pub type Complex<T> = [T; 2];

/// The value of an entry: `f32`, `f64`, `i64`, or a [`Complex`] of floats.
pub trait Number: bytemuck::Pod + Default + PartialEq + Send + Sync {
    /// The word for it in a Matrix Market header.
    const FIELD: &str;

    /// The number nearest to `integer`, which fits an `i64` or a `u64`.
    fn from_integer(integer: i128) -> Self;

    /// The real number that starts `text`, and the length of its spelling.
    fn parse(text: &[u8]) -> Option<(Self, usize)>;

    /// This real number plus `imaginary` times i, if the type can hold that.
    fn with_imaginary(self, _imaginary: Self) -> Option<Self> {
        None
    }

    /// Zero minus the number.
    fn negated(self) -> Self;

    /// The number with the other sign of its imaginary part.
    fn conjugate(self) -> Self {
        self
    }

    /// The sum, which wraps around for integers.
    fn plus(self, other: Self) -> Self;

    /// Appends the shortest text that reads back as this number.
    fn spell(self, text: &mut Vec<u8>);
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Number for $float {
            const FIELD: &str = "real";

            #[inline(always)]
    fn from_integer(integer: i128) -> Self {
                if integer < 0 { integer as i64 as Self } else { integer as u64 as Self }
            }

            #[inline(always)]
            fn parse(text: &[u8]) -> Option<(Self, usize)> {
                // The sign is as likely one as the other, so no branch may depend on it.
                let sign = usize::from(text.first() == Some(&b'-'));
                let (size, length) = fast_float2::parse_partial::<Self, _>(&text[sign..]).ok()?;
                let has_two_signs = matches!(text[sign], b'-' | b'+') && sign == 1;
                // Entries add up from zero, so none is -0.
                (!has_two_signs).then(|| (size * [1.0, -1.0][sign] + 0.0, sign + length))
            }

            fn negated(self) -> Self {
                0.0 - self
            }

            fn plus(self, other: Self) -> Self {
                self + other
            }

            fn spell(self, text: &mut Vec<u8>) {
                // Unlike `Display`, this uses an exponent for very large and very small numbers.
                _ = write!(text, "{self:?}");
            }
        }
    )*};
}

floats!(f32, f64);

impl Number for i64 {
    const FIELD: &str = "integer";

    #[inline(always)]
    fn from_integer(integer: i128) -> Self {
        integer as Self
    }

    fn parse(text: &[u8]) -> Option<(Self, usize)> {
        parse_integer(text).and_then(|(integer, length)| Some((integer.try_into().ok()?, length)))
    }

    fn negated(self) -> Self {
        self.wrapping_neg()
    }

    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    fn spell(self, text: &mut Vec<u8>) {
        text.extend(itoa::Buffer::new().format(self).as_bytes());
    }
}

impl<T: Number> Number for Complex<T> {
    const FIELD: &str = "complex";

    #[inline(always)]
    fn from_integer(integer: i128) -> Self {
        [T::from_integer(integer), T::default()]
    }

    fn parse(text: &[u8]) -> Option<(Self, usize)> {
        T::parse(text).map(|(real, length)| ([real, T::default()], length))
    }

    fn with_imaginary(self, imaginary: Self) -> Option<Self> {
        Some([self[0], imaginary[0]])
    }

    fn negated(self) -> Self {
        self.map(T::negated)
    }

    fn conjugate(self) -> Self {
        [self[0], self[1].negated()]
    }

    fn plus(self, other: Self) -> Self {
        [self[0].plus(other[0]), self[1].plus(other[1])]
    }

    fn spell(self, text: &mut Vec<u8>) {
        self[0].spell(text);
        text.push(b' ');
        self[1].spell(text);
    }
}

/// The digits that start `text` as a number, if it fits, and how many there are.
#[inline(always)]
pub(crate) fn parse_digits(text: &[u8]) -> Option<(u64, usize)> {
    if let Some(short) = text.first_chunk().and_then(|&word| parse_short(word)) {
        return Some(short);
    }
    let (mut number, mut length) = (0_u64, 0);
    while let Some(digit @ 0..=9) = text.get(length).map(|byte| byte.wrapping_sub(b'0')) {
        number = number.checked_mul(10)?.checked_add(digit.into())?;
        length += 1;
    }
    (length > 0).then_some((number, length))
}

/// Reads from one to seven digits at once, so that no branch depends on how many there are.
#[inline(always)]
fn parse_short(word: [u8; 8]) -> Option<(u64, usize)> {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let digits = u64::from_le_bytes(word) ^ (EACH_BYTE * u64::from(b'0'));
    let others = (digits | digits.wrapping_add(EACH_BYTE * (0x80 - 10))) & (EACH_BYTE * 0x80);
    let length @ 1..8 = others.trailing_zeros() as usize / 8 else { return None };
    // Each step joins neighbours: digits into pairs, pairs into fours, and those into the number.
    let join =
        |parts: u64, bits: u32, scale: u64, mask: u64| (parts.wrapping_mul(scale << bits | 1) >> bits) & mask;
    let pairs = join(digits << (64 - 8 * length), 8, 10, 0x00ff_00ff_00ff_00ff);
    let fours = join(pairs, 16, 100, 0x0000_ffff_0000_ffff);
    Some((join(fours, 32, 10_000, u64::MAX), length))
}

/// The whole number that starts `text`. It may be spelled as a float, up to the size at which floats skip integers.
#[inline(always)]
pub(crate) fn parse_integer(text: &[u8]) -> Option<(i128, usize)> {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let sign = usize::from(matches!(text.first(), Some(b'-' | b'+')));
    match parse_digits(&text[sign..]) {
        Some((magnitude, digits)) if !matches!(text.get(sign + digits), Some(b'.' | b'e' | b'E')) => {
            Some((if text[0] == b'-' { -i128::from(magnitude) } else { magnitude.into() }, sign + digits))
        }
        _ => {
            let (float, length) = f64::parse(text)?;
            (float.fract() == 0.0 && float.abs() < EXACT).then_some((float as i128, length))
        }
    }
}
