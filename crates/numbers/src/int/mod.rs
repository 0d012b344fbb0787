//! Two's complement integers of a fixed width: storage, queries and changes of width.

mod arithmetic;
mod text;

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};

pub use text::MAX_LITERAL_BITS;

/// An integer of a fixed number of bits, which each operation reads as signed or as unsigned.
///
/// The operands of a binary operation must have the same width. Operators wrap, and nothing
/// allocates up to 64 bits.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ApInt {
    width: u32,
    words: Words,
}

/// Inline exactly when the width is at most 64. Bits past the width are always zero.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Words {
    Inline(u64),
    Heap(Box<[u64]>),
}

/// A word with its lowest `count` bits set.
#[inline]
fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shr(64 - count).unwrap_or(0)
}

impl ApInt {
    /// The width of MLIR's widest integer type.
    pub const MAX_WIDTH: u32 = (1 << 24) - 1;

    /// Takes as many words as the width needs, least significant first, and pads with `fill`.
    #[inline]
    fn collect(width: u32, words: impl IntoIterator<Item = u64>, fill: u64) -> Self {
        let mut words = words.into_iter();
        if width <= 64 {
            return Self { width, words: Words::Inline(words.next().unwrap_or(fill) & low_bits(width)) };
        }
        let count = width.div_ceil(64) as usize;
        let mut words: Box<[u64]> = words.chain(std::iter::repeat(fill)).take(count).collect();
        words[count - 1] &= low_bits((width - 1) % 64 + 1);
        Self { width, words: Words::Heap(words) }
    }

    /// `value`, zero-extended or truncated to `width`.
    #[inline]
    pub fn from_u64(width: u32, value: u64) -> Self {
        Self::collect(width, [value], 0)
    }

    /// `value`, sign-extended or truncated to `width`.
    #[inline]
    pub fn from_i64(width: u32, value: i64) -> Self {
        Self::collect(width, [value as u64], (value >> 63) as u64)
    }

    /// `value`, zero-extended or truncated to `width`.
    #[inline]
    pub fn from_u128(width: u32, value: u128) -> Self {
        Self::collect(width, [value as u64, (value >> 64) as u64], 0)
    }

    /// `value`, sign-extended or truncated to `width`.
    #[inline]
    pub fn from_i128(width: u32, value: i128) -> Self {
        Self::collect(width, [value as u64, (value >> 64) as u64], (value >> 127) as u64)
    }

    /// The one-bit integer for a truth value.
    #[inline]
    pub fn from_bool(value: bool) -> Self {
        Self::from_u64(1, value.into())
    }

    /// Reads words, least significant first, zero-extended or truncated to `width`.
    #[inline]
    pub fn from_words(width: u32, words: &[u64]) -> Self {
        Self::collect(width, words.iter().copied(), 0)
    }

    /// Reads little-endian bytes, zero-extended or truncated to `width`.
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Self {
        let word = |chunk: &[u8]| chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        Self::collect(width, bytes.chunks(8).map(word), 0)
    }

    /// Appends the value as `width.div_ceil(8)` little-endian bytes, with any spare bits zero.
    #[inline]
    pub fn write_le_bytes(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.width.div_ceil(8) as usize;
        for word in self.words() {
            let wanted = (end - out.len()).min(8);
            out.extend_from_slice(&word.to_le_bytes()[..wanted]);
        }
    }

    /// Zero.
    #[inline]
    pub fn zero(width: u32) -> Self {
        Self::from_u64(width, 0)
    }

    /// One.
    #[inline]
    pub fn one(width: u32) -> Self {
        Self::from_u64(width, 1)
    }

    /// Minus one, which is also the largest unsigned value.
    #[inline]
    pub fn all_ones(width: u32) -> Self {
        Self::from_i64(width, -1)
    }

    /// The most negative signed value.
    pub fn signed_min(width: u32) -> Self {
        !Self::signed_max(width)
    }

    /// The largest signed value.
    pub fn signed_max(width: u32) -> Self {
        Self::all_ones(width).lshr(1)
    }

    /// The number of bits.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The zero-extended value, least significant word first. There is always at least one word.
    #[inline]
    pub fn words(&self) -> &[u64] {
        match &self.words {
            Words::Inline(word) => std::slice::from_ref(word),
            Words::Heap(words) => words,
        }
    }

    /// The low 64 bits of the sign-extended value.
    #[inline]
    fn low_signed(&self) -> i64 {
        let spare = 64u32.saturating_sub(self.width);
        (self.words()[0] as i64).wrapping_shl(spare).wrapping_shr(spare)
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        (self.width <= 64 || self.significant_bits() <= 64).then(|| self.low_signed())
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        (self.width <= 64 || self.active_bits() <= 64).then(|| self.words()[0])
    }

    /// The signed value, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        (self.significant_bits() <= 128).then(|| match *self.words() {
            [low, high, ..] => {
                let spare = 128u32.saturating_sub(self.width);
                (i128::from(high) << 64 | i128::from(low)) << spare >> spare
            }
            _ => self.low_signed().into(),
        })
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        let join = |value: u128, &word: &u64| value << 64 | u128::from(word);
        (self.active_bits() <= 128).then(|| self.words().iter().take(2).rfold(0, join))
    }

    /// Whether bit `index` is set. Bits past the width are not.
    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        self.words().get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.words().iter().all(|&word| word == 0)
    }

    /// Whether the unsigned value is one.
    #[inline]
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    /// Whether every bit is set.
    #[inline]
    pub fn is_all_ones(&self) -> bool {
        self.count_ones() == self.width
    }

    /// Whether the sign bit is set.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.width > 0 && self.bit(self.width - 1)
    }

    /// Whether this is the most negative signed value.
    pub fn is_signed_min(&self) -> bool {
        self.is_negative() && self.is_power_of_two()
    }

    /// Whether this is the largest signed value.
    pub fn is_signed_max(&self) -> bool {
        !self.is_negative() && self.count_ones() + 1 == self.width
    }

    /// Whether exactly one bit is set.
    pub fn is_power_of_two(&self) -> bool {
        self.count_ones() == 1
    }

    /// The number of set bits.
    #[inline]
    pub fn count_ones(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// The number of bits that the unsigned value needs; none for zero.
    #[inline]
    pub fn active_bits(&self) -> u32 {
        let words = self.words();
        let top = words.iter().rposition(|&word| word != 0);
        top.map_or(0, |top| (top as u32 + 1) * 64 - words[top].leading_zeros())
    }

    /// The number of bits that the signed value needs, its sign included.
    pub fn significant_bits(&self) -> u32 {
        1 + if self.is_negative() { (!self).active_bits() } else { self.active_bits() }
    }

    /// The number of clear bits above the highest set one; the width for zero.
    pub fn leading_zeros(&self) -> u32 {
        self.width - self.active_bits()
    }

    /// The number of clear bits below the lowest set one; the width for zero.
    pub fn trailing_zeros(&self) -> u32 {
        let words = self.words();
        let bottom = words.iter().position(|&word| word != 0);
        bottom.map_or(self.width, |bottom| bottom as u32 * 64 + words[bottom].trailing_zeros())
    }

    /// Orders by unsigned value.
    #[inline]
    pub fn unsigned_cmp(&self, other: &Self) -> Ordering {
        debug_assert_eq!(self.width, other.width);
        self.words().iter().rev().cmp(other.words().iter().rev())
    }

    /// Orders by signed value.
    #[inline]
    pub fn signed_cmp(&self, other: &Self) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.unsigned_cmp(other))
    }

    /// The greater of the two by signed value.
    #[must_use]
    pub fn smax(&self, other: &Self) -> Self {
        std::cmp::max_by(self, other, |x, y| x.signed_cmp(y)).clone()
    }

    /// The lesser of the two by signed value.
    #[must_use]
    pub fn smin(&self, other: &Self) -> Self {
        std::cmp::min_by(self, other, |x, y| x.signed_cmp(y)).clone()
    }

    /// The greater of the two by unsigned value.
    #[must_use]
    pub fn umax(&self, other: &Self) -> Self {
        std::cmp::max_by(self, other, |x, y| x.unsigned_cmp(y)).clone()
    }

    /// The lesser of the two by unsigned value.
    #[must_use]
    pub fn umin(&self, other: &Self) -> Self {
        std::cmp::min_by(self, other, |x, y| x.unsigned_cmp(y)).clone()
    }

    /// Widens with copies of the sign bit.
    #[inline]
    pub fn sext(&self, width: u32) -> Self {
        debug_assert!(width >= self.width);
        self.sext_or_trunc(width)
    }

    /// Widens with zeros.
    #[inline]
    pub fn zext(&self, width: u32) -> Self {
        debug_assert!(width >= self.width);
        self.zext_or_trunc(width)
    }

    /// Keeps the low `width` bits.
    #[inline]
    pub fn trunc(&self, width: u32) -> Self {
        debug_assert!(width <= self.width);
        self.zext_or_trunc(width)
    }

    /// Widens with copies of the sign bit, or keeps the low `width` bits.
    #[inline]
    pub fn sext_or_trunc(&self, width: u32) -> Self {
        if self.width <= 64 {
            Self::from_i64(width, self.low_signed())
        } else if self.is_negative() {
            !(!self).zext_or_trunc(width)
        } else {
            self.zext_or_trunc(width)
        }
    }

    /// Widens with zeros, or keeps the low `width` bits.
    #[inline]
    pub fn zext_or_trunc(&self, width: u32) -> Self {
        Self::from_words(width, self.words())
    }

    pub(crate) fn to_big_unsigned(&self) -> BigUint {
        BigUint::new(self.words().iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
    }

    fn to_big_signed(&self) -> BigInt {
        let sign = if self.is_negative() { Sign::Minus } else { Sign::Plus };
        BigInt::from_biguint(sign, self.abs().to_big_unsigned())
    }

    fn from_big_unsigned(width: u32, value: &BigUint) -> Self {
        Self::collect(width, value.iter_u64_digits(), 0)
    }

    fn from_big_signed(width: u32, value: &BigInt) -> Self {
        let magnitude = Self::from_big_unsigned(width, value.magnitude());
        if value.sign() == Sign::Minus { -magnitude } else { magnitude }
    }
}
