//! A cache from the spelling of an op's name to its definition.
//!
//! Names vary in length from op to op, so a loop over their bytes mispredicts. This compares whole words.

use terrace_ir::OpDef;

const WORDS: usize = 4;
const SLOT_BITS: u32 = 9;

/// A name, padded with zeros. That of a generic op includes its opening quote.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) struct Spelling([u64; WORDS]);

impl Spelling {
    /// The name at the start of `text`, and its length, if it is short enough and clearly ended.
    #[inline(always)]
    pub fn at(text: &[u8]) -> Option<(Self, usize)> {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let (chunks, _) = text.first_chunk::<{ 8 * WORDS }>()?.as_chunks::<8>();
        let (mut words, mut length, mut is_open) = ([0; WORDS], 0, u64::MAX);
        for (index, (word, &chunk)) in words.iter_mut().zip(chunks).enumerate() {
            let bytes = u64::from_le_bytes(chunk);
            // The lowest set bit marks the first byte below '.', which blanks, quotes and most punctuation are.
            let searched = if index == 0 { bytes | u64::from(b'@') } else { bytes };
            let ends = searched.wrapping_sub(ONES * u64::from(b'.')) & !searched & (ONES << 7);
            let kept = if ends == 0 { u64::MAX } else { ((ends & ends.wrapping_neg()) >> 7) - 1 } & is_open;
            (*word, length) = (bytes & kept, length + kept.count_ones() as usize / 8);
            is_open = if ends == 0 { is_open } else { 0 };
        }
        text.get(length).filter(|&&next| is_open == 0 && next != b'$').map(|_| (Self(words), length))
    }

    #[inline(always)]
    fn slot(self) -> usize {
        let mixed = self.0.iter().fold(0u64, |mixed, &word| mixed.rotate_left(17) ^ word);
        (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - SLOT_BITS)) as usize
    }
}

#[derive(Clone, Copy)]
struct Known {
    spelling: Spelling,
    def: &'static OpDef,
    /// Whether the spelling leaves out the dialect, and so holds only where that is the default.
    is_short: bool,
}

/// Direct-mapped. The slots hold positions, so that they start out as untouched zeros.
pub(super) struct OpNames {
    slots: [u16; 1 << SLOT_BITS],
    known: Vec<Known>,
}

impl OpNames {
    pub fn new() -> Self {
        Self { slots: [0; _], known: Vec::new() }
    }

    #[inline(always)]
    pub fn get(&self, spelling: Spelling, default_dialect: &str) -> Option<&'static OpDef> {
        let known = self.known.get(usize::from(self.slots[spelling.slot()]).wrapping_sub(1))?;
        (known.spelling == spelling && (!known.is_short || known.def.dialect == default_dialect))
            .then_some(known.def)
    }

    pub fn insert(&mut self, spelling: Spelling, def: &'static OpDef, is_short: bool) {
        let (slot, known) = (&mut self.slots[spelling.slot()], Known { spelling, def, is_short });
        match self.known.get_mut(usize::from(*slot).wrapping_sub(1)) {
            Some(evicted) => *evicted = known,
            None => {
                self.known.push(known);
                *slot = self.known.len() as u16;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelling(name: &str, after: &str) -> Option<(Spelling, usize)> {
        Spelling::at(format!("{name}{after}{:40}", "").as_bytes())
    }

    #[test]
    fn a_name_ends_at_a_blank_a_quote_or_a_bracket() {
        for length in 1..8 * WORDS {
            let name = &"linalg.depthwise_conv_2d_nhwc_hwcm"[..length];
            let alone = spelling(name, "").unwrap();
            assert_eq!(alone.1, length);
            assert!(["(%0)", "\n}", "%x"].iter().all(|after| spelling(name, after) == Some(alone)));
            assert!(spelling(name, "x") != Some(alone) && spelling(name, "$x").is_none());
        }
        assert_eq!(spelling("\"arith.addi", "\"()").unwrap().1, 11);
    }
}
