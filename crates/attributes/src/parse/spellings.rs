//! A cache from source text to the type or attribute that it spells.
//!
//! Programs spell the same few types over and over, and comparing bytes is several times quicker
//! than parsing and interning them again.

use smallvec::SmallVec;
use terrace_source::{Result, Tokens};

use super::{Handle, Parser};

const SLOT_BITS: u32 = 8;
/// Keeps both the memory of the cache and the cost of a miss small.
const LONGEST_SPELLING: usize = 256;
const HASHED_WORDS: usize = 8;

/// Direct-mapped, and allocated on the first miss. No text spells both a type and an attribute here.
#[derive(Default)]
pub(super) struct Spellings(Vec<Slot>);

#[derive(Clone, Default)]
struct Slot {
    /// A copy, because pages of the source are released once they are parsed.
    text: SmallVec<[u8; 48]>,
    /// Where the text was read. The aliases that it uses may not be visible before that.
    offset: u32,
    handle: u32,
}

/// Picks a slot from `text` up to its first `>`, which is found without parsing.
#[inline]
fn slot_number(text: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let slot = |hash: u64| (hash >> (64 - SLOT_BITS)) as usize;
    let (words, tail) = text[..text.len().min(8 * HASHED_WORDS)].as_chunks::<8>();
    let mut hash = 0;
    for &word in words {
        let word = u64::from_le_bytes(word);
        let differences = word ^ (ONES * u64::from(b'>'));
        let closers = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        if closers != 0 {
            return slot(mix(hash, word & (closers ^ (closers - 1))));
        }
        hash = mix(hash, word);
    }
    slot(mix(hash, tail.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))))
}

impl Parser<'_> {
    /// Reads a compound value whose text ends with the `>` that closes it.
    #[inline]
    pub(super) fn bracketed<T: Handle>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<T> {
        self.remembered(self.rest(), |parser| parser.nested(read))
    }

    /// Reads a value that is all of `text`, or a prefix of it that ends with its closing `>`.
    #[inline]
    pub(super) fn remembered<T: Handle>(
        &mut self,
        text: &[u8],
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let number = slot_number(text);
        if let Some(slot) = self.spellings.0.get(number)
            && let Some(value) = T::unpack(slot.handle)
            && slot.offset <= self.cursor.offset()
            && text.starts_with(&slot.text)
            && (slot.text.ends_with(b">") || slot.text.len() == text.len())
        {
            self.cursor.advance(slot.text.len());
            return Ok(value);
        }
        self.read_into_slot(number, read)
    }

    #[inline(never)]
    fn read_into_slot<T: Handle>(
        &mut self,
        number: usize,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (offset, text) = (self.offset(), self.rest());
        let value = self.measured(read)?;
        let length = (self.previous_end() - offset) as usize;
        if length <= LONGEST_SPELLING {
            self.spellings.0.resize_with(1 << SLOT_BITS, Slot::default);
            self.spellings.0[number] = Slot { text: text[..length].into(), offset, handle: value.pack() };
        }
        Ok(value)
    }
}
