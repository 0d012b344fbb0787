//! The parts of a binary, which get their final ids as they are copied into it.

use terrace_support::threads;

use super::code::Code;
use super::function::Id;

/// Below this many words, waking another thread costs more than it saves.
const WORDS_WORTH_THREADS: usize = 1 << 16;

/// Instructions in which some words are [`Id`]s.
#[derive(Default)]
pub struct MarkedCode {
    words: Vec<u32>,
    /// A bit for each word, set if that is an id.
    marks: Vec<u64>,
}

impl MarkedCode {
    pub fn new(words: Vec<u32>, id_positions: impl Iterator<Item = u32>) -> Self {
        let mut marks = vec![0; words.len().div_ceil(u64::BITS as usize)];
        id_positions
            .for_each(|position| marks[(position / u64::BITS) as usize] |= 1 << (position % u64::BITS));
        Self { words, marks }
    }
}

/// What the [`Id`]s of one function are in the module.
#[derive(Default)]
pub struct Numbering {
    pub wanted: Vec<u32>,
    pub first_local: u32,
}

impl Numbering {
    #[inline]
    pub fn resolve(&self, id: Id) -> u32 {
        id.wanted_position().map_or_else(|| self.first_local + id.0, |position| self.wanted[position])
    }
}

/// A section or a function.
pub struct Part(pub MarkedCode, pub Numbering);

impl From<Code> for Part {
    fn from(code: Code) -> Self {
        Self(MarkedCode { words: code.0, marks: Vec::new() }, Numbering::default())
    }
}

impl Part {
    fn copy_to(&self, out: &mut [[u8; 4]]) {
        let Self(MarkedCode { words, marks }, numbering) = self;
        out.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        for (chunk, mut marks) in out.chunks_mut(u64::BITS as usize).zip(marks.iter().copied()) {
            while marks != 0 {
                let bytes = &mut chunk[marks.trailing_zeros() as usize];
                *bytes = numbering.resolve(Id(u32::from_le_bytes(*bytes))).to_le_bytes();
                marks &= marks - 1;
            }
        }
    }
}

/// The bytes of `parts`, one after another.
pub fn join(parts: &[Part], uses_threads: bool) -> Vec<u8> {
    let length = |part: &Part| part.0.words.len();
    let total = parts.iter().map(length).sum();
    let mut binary = vec![[0; 4]; total];
    let mut rest = &mut binary[..];
    let jobs = parts.iter().filter_map(|part| Some((part, rest.split_off_mut(..length(part))?))).collect();
    threads::map(uses_threads && total >= WORDS_WORTH_THREADS, jobs, |(part, out)| part.copy_to(out));
    binary.into_flattened()
}
