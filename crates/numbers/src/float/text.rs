//! Reading and writing floats as MLIR does.

use std::fmt;

use rustc_apfloat::Float as _;
use rustc_apfloat::ieee::{Quad, X87DoubleExtended};

use super::codec::Class;
use super::digits::{Binary, Decimal};
use super::{Float, FloatFormat};

/// The number of significant digits in the short form.
const SHORT_PRECISION: u32 = 6;

/// How many zeros the long form may add to its digits before it takes an exponent.
const MAX_PADDING: i32 = 3;

impl Float {
    /// Reads a decimal literal with no sign, such as `1.5e-3`, rounding to `f64` first as MLIR does.
    ///
    /// Returns `None` if it is malformed, or if nothing in `format` can stand for it.
    #[inline]
    pub fn parse_decimal(format: FloatFormat, negative: bool, digits: &[u8]) -> Option<Self> {
        digits.first().filter(|first| first.is_ascii_digit())?;
        let magnitude: f64 = str::from_utf8(digits).ok()?.parse().ok()?;
        Self::checked_from_f64(format, if negative { -magnitude } else { magnitude })
    }

    /// Appends the text that MLIR prints, and returns whether that is hexadecimal.
    ///
    /// The text is the first of these that reads back as the same float: six digits with an exponent
    /// (`1.500000e+00`), as many digits as the format needs (`0.333333343`), the bits (`0x7FC00000`).
    pub fn write(self, out: &mut Vec<u8>) -> bool {
        let start = out.len();
        if self.write_decimal(out) {
            return false;
        }
        out.truncate(start);
        out.extend_from_slice(b"0x");
        let bits = self.bits();
        let digit = |index: u32| b"0123456789ABCDEF"[(bits >> (4 * index)) as usize & 15];
        out.extend((0..=(bits | 1).ilog2() / 4).rev().map(digit));
        true
    }

    /// Appends a decimal form, or returns false and leaves the caller to discard what was written.
    #[inline]
    fn write_decimal(self, out: &mut Vec<u8>) -> bool {
        if self.is_negative() {
            out.push(b'-');
        }
        let value = match self.class() {
            Class::Nan { .. } | Class::Infinite => return false,
            Class::Zero => {
                out.extend_from_slice(b"0.000000e+00");
                return true;
            }
            Class::Finite { significand, exponent } => Binary::new(significand, exponent),
        };
        let start = out.len();
        write_short(out, value.to_decimal(SHORT_PRECISION));
        if self.abs().is_nearest_to(&out[start..]) {
            return true;
        }
        out.truncate(start);
        let precision = 2 + self.format.precision() * 59 / 196;
        write_long(out, value.to_decimal(precision), precision)
    }

    /// Whether the decimal `text` rounds to this float.
    fn is_nearest_to(self, text: &[u8]) -> bool {
        let wide = || str::from_utf8(text).unwrap_or_default();
        match self.format {
            FloatFormat::F80 => {
                wide().parse().is_ok_and(|read: X87DoubleExtended| read.to_bits() == self.bits())
            }
            FloatFormat::F128 => wide().parse().is_ok_and(|read: Quad| read.to_bits() == self.bits()),
            format => Self::parse_decimal(format, false, text) == Some(self),
        }
    }
}

fn write_short(out: &mut Vec<u8>, decimal: Decimal<u128>) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(decimal.digits as u32).as_bytes();
    let mut text = *b"0.000000e";
    text[0] = digits[0];
    text[2..digits.len() + 1].copy_from_slice(&digits[1..]);
    out.extend_from_slice(&text);
    write_exponent(out, decimal.exponent + digits.len() as i32 - 1, true);
}

/// Returns false for a whole number that needs no exponent, which would read back as an integer.
fn write_long(out: &mut Vec<u8>, decimal: Decimal<u128>, precision: u32) -> bool {
    let mut buffer = itoa::Buffer::new();
    let digits = match u64::try_from(decimal.digits) {
        Ok(digits) => buffer.format(digits).as_bytes(),
        Err(_) => buffer.format(decimal.digits).as_bytes(),
    };
    let whole_digits = decimal.exponent + digits.len() as i32;
    if (0..=MAX_PADDING).contains(&decimal.exponent) && whole_digits <= precision as i32 {
        return false;
    }
    if decimal.exponent >= 0 || whole_digits <= -MAX_PADDING {
        out.extend_from_slice(&[digits[0], b'.']);
        out.extend_from_slice(if digits.len() == 1 { b"0" } else { &digits[1..] });
        out.push(b'E');
        write_exponent(out, whole_digits - 1, false);
    } else if whole_digits > 0 {
        let (whole, fraction) = digits.split_at(whole_digits as usize);
        out.extend_from_slice(whole);
        out.push(b'.');
        out.extend_from_slice(fraction);
    } else {
        out.extend_from_slice(&b"0.00"[..(2 - whole_digits) as usize]);
        out.extend_from_slice(digits);
    }
    true
}

fn write_exponent(out: &mut Vec<u8>, exponent: i32, pad: bool) {
    out.push(if exponent < 0 { b'-' } else { b'+' });
    if pad && exponent.abs() < 10 {
        out.push(b'0');
    }
    out.extend_from_slice(itoa::Buffer::new().format(exponent.unsigned_abs()).as_bytes());
}

/// Shows the text of [`Float::write`].
impl fmt::Display for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text);
        formatter.pad(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self} : {}", self.format)
    }
}
