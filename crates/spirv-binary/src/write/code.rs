//! Sequences of instructions.

use crate::prelude::*;

/// The most words that an instruction can have, with its first.
pub const LONGEST_INSTRUCTION: usize = 0xffff;

/// Instructions, as words.
#[derive(Default)]
pub struct Code(pub Vec<u32>);

impl Code {
    /// Starts an instruction, and gives what [`end`](Self::end) needs.
    #[inline]
    pub fn start(&mut self, opcode: u32) -> usize {
        self.0.push(opcode);
        self.0.len() - 1
    }

    #[inline]
    pub fn end(&mut self, start: usize) -> Result {
        let count = self.0.len() - start;
        ensure!(count <= LONGEST_INSTRUCTION, "an instruction cannot have {count} words");
        self.0[start] |= (count as u32) << 16;
        Ok(())
    }

    /// Adds an instruction whose operands are the concatenation of `parts`.
    pub fn add(&mut self, opcode: Opcode, parts: &[&[u32]]) -> Result {
        let start = self.start(opcode as u32);
        parts.iter().for_each(|part| self.0.extend_from_slice(part));
        self.end(start)
    }
}

/// The words of a string, which a zero byte ends.
pub fn text_words(text: &[u8]) -> Result<Vec<u32>> {
    ensure!(!text.contains(&0), "a string in SPIR-V cannot hold a zero byte");
    let (whole, rest) = text.as_chunks();
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    Ok(whole.iter().chain([&last]).map(|&bytes| u32::from_le_bytes(bytes)).collect())
}

/// The words of a number, lowest first. Only a signed integer has its sign in the bits that it does not fill.
pub fn number_words(value: Attr, ty: Type) -> Result<SmallVec<[u32; 2]>> {
    let bits = match ty.float_format() {
        Some(format) => {
            value.as_float().filter(|float| float.format() == format).map(|float| float.bits() as u64)
        }
        None => value.as_i64().map(|integer| integer as u64),
    };
    let (Some(mut bits), Some(width @ 1..=64)) = (bits, ty.bit_width()) else {
        bail!("{value} is not a number of type {ty} that SPIR-V has")
    };
    if !ty.is_signed_integer() {
        bits &= u64::MAX >> (64 - width);
    }
    Ok(if width > 32 { smallvec![bits as u32, (bits >> 32) as u32] } else { smallvec![bits as u32] })
}
