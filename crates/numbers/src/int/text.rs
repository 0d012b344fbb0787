//! Reading and writing the digits of integers.

use std::fmt;

use num_bigint::BigUint;

use super::ApInt;

/// How many bits the value of an integer literal may need: as many as the widest type has.
pub const MAX_LITERAL_BITS: u32 = ApInt::MAX_WIDTH;

/// The value of digits, most significant first.
///
/// Reading them one by one takes quadratic time, so long runs are split in halves.
fn join_digits(values: &[u8], radix: u32) -> Option<BigUint> {
    if values.len() <= 4096 || radix.is_power_of_two() {
        return BigUint::from_radix_be(values, radix);
    }
    let (high, low) = values.split_at(values.len() / 2);
    let (twos, places) = (radix.trailing_zeros(), low.len() as u32);
    let scaled = (join_digits(high, radix)? * BigUint::from(radix >> twos).pow(places)) << (twos * places);
    Some(scaled + join_digits(low, radix)?)
}

impl ApInt {
    /// Reads unsigned digits in a radix from 2 to 36, into the least width that holds them (one for zero).
    ///
    /// Returns `None` if there are no digits, one is invalid, or the value is past [`MAX_LITERAL_BITS`].
    #[inline]
    pub fn parse(digits: &[u8], radix: u32) -> Option<Self> {
        let mut value = 0u64;
        for &digit in digits {
            let digit = char::from(digit).to_digit(radix)?;
            match value.checked_mul(radix.into()).and_then(|value| value.checked_add(digit.into())) {
                Some(next) => value = next,
                None => return Self::parse_wide(digits, radix),
            }
        }
        (!digits.is_empty()).then(|| Self::from_u64((value | 1).ilog2() + 1, value))
    }

    #[cold]
    fn parse_wide(digits: &[u8], radix: u32) -> Option<Self> {
        let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
        // The length alone refuses a huge literal before any costly work.
        if digits.len() as f64 > f64::from(MAX_LITERAL_BITS) / f64::from(radix).log2() + 2.0 {
            return None;
        }
        let digit_value = |&digit: &u8| Some(char::from(digit).to_digit(radix)? as u8);
        let values: Vec<u8> = digits.iter().map(digit_value).collect::<Option<_>>()?;
        let value = join_digits(&values, radix)?;
        let width = u32::try_from(value.bits()).ok().filter(|&width| width <= MAX_LITERAL_BITS)?;
        Some(Self::from_big_unsigned(width, &value))
    }

    /// Appends the signed or the unsigned value in decimal.
    #[inline]
    pub fn write_decimal(&self, out: &mut Vec<u8>, signed: bool) {
        if signed && self.is_negative() {
            out.push(b'-');
            (-self).write_unsigned(out);
        } else {
            self.write_unsigned(out);
        }
    }

    fn write_unsigned(&self, out: &mut Vec<u8>) {
        match self.to_u64() {
            Some(value) => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
            None => out.extend_from_slice(self.to_big_unsigned().to_str_radix(10).as_bytes()),
        }
    }
}

/// Shows the signed value.
impl fmt::Display for ApInt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_big_signed().fmt(formatter)
    }
}

impl fmt::Debug for ApInt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self} : i{}", self.width)
    }
}
