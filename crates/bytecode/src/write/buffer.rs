//! The forms in which numbers and lists are written.

use crate::format::{PADDING, section};

#[derive(Default)]
pub(super) struct Buffer(pub Vec<u8>);

impl Buffer {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) -> &mut Self {
        self.0.push(byte);
        self
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// A length, and that many bytes.
    pub fn sized(&mut self, bytes: &[u8]) -> &mut Self {
        self.count(bytes.len()).bytes(bytes)
    }

    /// A number whose first byte has as many trailing zeros as there are further bytes.
    #[inline]
    pub fn number(&mut self, number: u64) -> &mut Self {
        let length = (number | 1).ilog2() as usize / 7 + 1;
        if length > 8 {
            return self.byte(0).bytes(&number.to_le_bytes());
        }
        // A whole word is quicker to copy than a varying part of one.
        let end = self.len() + length;
        self.0.extend_from_slice(&((number << 1 | 1) << (length - 1)).to_le_bytes());
        self.0.truncate(end);
        self
    }

    #[inline]
    pub fn count(&mut self, count: usize) -> &mut Self {
        self.number(count as u64)
    }

    pub fn signed(&mut self, number: i64) -> &mut Self {
        self.number((number << 1 ^ number >> 63) as u64)
    }

    #[inline]
    pub fn flagged(&mut self, count: usize, flag: bool) -> &mut Self {
        self.count(count << 1 | usize::from(flag))
    }

    /// How many `numbers` there are, and then each.
    #[inline]
    pub fn list(&mut self, numbers: impl ExactSizeIterator<Item = usize>) -> &mut Self {
        self.count(numbers.len());
        numbers.fold(self, Self::count)
    }

    pub fn signed_list(&mut self, numbers: &[i64]) -> &mut Self {
        self.count(numbers.len());
        numbers.iter().copied().fold(self, Self::signed)
    }

    /// Pads until the end of this buffer, which follows `before` bytes, is at a multiple of `alignment`.
    pub fn pad(&mut self, before: usize, alignment: usize) -> &mut Self {
        self.0.resize((before + self.len()).next_multiple_of(alignment) - before, PADDING);
        self
    }

    /// What precedes the contents of a section, if this buffer follows `before` bytes.
    pub fn section_header(&mut self, before: usize, kind: u8, length: usize, alignment: usize) -> &mut Self {
        match alignment {
            1 => self.byte(kind).count(length),
            _ => self.byte(kind | section::IS_ALIGNED).count(length).count(alignment).pad(before, alignment),
        }
    }
}
