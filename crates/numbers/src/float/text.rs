//! Reading and writing floats as MLIR does.

use std::fmt;
use std::str::FromStr;

use rustc_apfloat::Float as SoftFloat;
use rustc_apfloat::ieee::{Quad, X87DoubleExtended};

use super::codec::Class;
use super::digits::{Binary, Decimal};
use super::{Float, FloatFormat, Rounding};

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
    /// The text is the first of these that identifies the float: six digits with an exponent
    /// (`1.500000e+00`), as many digits as the format needs (`0.333333343`), the bits (`0x7FC00000`).
    /// Literals are read through `f64`, so an `f80` or `f128` that is no `f64` gets the bits, where MLIR loses some.
    pub fn write(self, out: &mut Vec<u8>) -> bool {
        let start = out.len();
        // With the format a constant, these two get code of their own, free of table lookups.
        let is_decimal = match self.format {
            FloatFormat::F32 => Self::from_bits(FloatFormat::F32, self.bits()).write_decimal(out),
            FloatFormat::F64 => Self::from_bits(FloatFormat::F64, self.bits()).write_decimal(out),
            FloatFormat::F80 | FloatFormat::F128 => self.fits_f64() && self.write_decimal(out),
            _ => self.write_decimal(out),
        };
        if is_decimal {
            return false;
        }
        out.truncate(start);
        out.extend_from_slice(b"0x");
        let bits = self.canonical_bits();
        let digit = |index: u32| b"0123456789ABCDEF"[(bits >> (4 * index)) as usize & 15];
        out.extend((0..=(bits | 1).ilog2() / 4).rev().map(digit));
        true
    }

    fn fits_f64(self) -> bool {
        self.convert(FloatFormat::F64, Rounding::NearestEven).is_some_and(|double| !double.inexact)
    }

    /// Appends a decimal form, or returns false and leaves the caller to discard what was written.
    #[inline(always)]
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
        let short = value.to_decimal(SHORT_PRECISION);
        if self.is_nearest_to(short) {
            write_short(out, short);
            return true;
        }
        let precision = 2 + self.format.precision() * 59 / 196;
        write_long(out, value.to_decimal(precision), precision)
    }

    /// Whether a decimal of the short form rounds to the magnitude of this float.
    #[inline(always)]
    fn is_nearest_to(self, short: Decimal<u128>) -> bool {
        let read = match self.format {
            FloatFormat::F80 => read_in_software::<X87DoubleExtended>(short),
            FloatFormat::F128 => read_in_software::<Quad>(short),
            format => {
                short_to_f64(short).and_then(|read| Self::checked_from_f64(format, read)).map(Self::bits)
            }
        };
        read == Some(self.bits() & !self.format.sign_mask())
    }
}

/// The powers of ten that an `f64` holds exactly.
const EXACT_TENS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
    1e19, 1e20, 1e21, 1e22,
];

#[inline]
fn short_to_f64(short: Decimal<u128>) -> Option<f64> {
    let digits = f64::from(short.digits as u32);
    // One operation on two exact values rounds correctly.
    match EXACT_TENS.get(short.exponent.unsigned_abs() as usize) {
        Some(scale) if short.exponent < 0 => Some(digits / scale),
        Some(scale) => Some(digits * scale),
        None => reread(short),
    }
}

fn read_in_software<F: SoftFloat>(short: Decimal<u128>) -> Option<u128> {
    reread(short).map(F::to_bits)
}

/// Passes a decimal of the short form through the parser of `F`.
fn reread<F: FromStr>(short: Decimal<u128>) -> Option<F> {
    let mut text = *b"000000e+0000";
    fill_digits(&mut text[..6], short.digits as u32);
    text[7] = exponent_sign(short.exponent);
    fill_digits(&mut text[8..], short.exponent.unsigned_abs());
    str::from_utf8(&text).ok()?.parse().ok()
}

/// Fills `text` with the last digits of `value`.
#[inline]
fn fill_digits(text: &mut [u8], mut value: u32) {
    for digit in text.iter_mut().rev() {
        *digit = b'0' + (value % 10) as u8;
        value /= 10;
    }
}

fn exponent_sign(exponent: i32) -> u8 {
    if exponent < 0 { b'-' } else { b'+' }
}

fn write_short(out: &mut Vec<u8>, short: Decimal<u128>) {
    let digits = short.digits as u32;
    let fraction_digits = digits.ilog10();
    let exponent = short.exponent + fraction_digits as i32;
    let mut text = *b"0.000000e+00";
    fill_digits(&mut text[1..7], digits * 10u32.pow(SHORT_PRECISION - 1 - fraction_digits));
    (text[0], text[1], text[9]) = (text[1], b'.', exponent_sign(exponent));
    if exponent.abs() < 100 {
        fill_digits(&mut text[10..], exponent.unsigned_abs());
        out.extend_from_slice(&text);
    } else {
        out.extend_from_slice(&text[..9]);
        write_exponent(out, exponent);
    }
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
        write_exponent(out, whole_digits - 1);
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

fn write_exponent(out: &mut Vec<u8>, exponent: i32) {
    out.push(exponent_sign(exponent));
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
