//! The words of a binary, cut into instructions.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use crate::HEADER_WORDS;
use crate::prelude::*;

/// Says where in the binary an error is.
pub fn at_word(offset: impl Display, error: Diagnostic) -> Diagnostic {
    error.prefixed(format_args!("word {offset}: "))
}

/// Says why the word at `offset`, with its `count` and its `opcode`, starts no instruction.
#[cold]
fn no_instruction(offset: usize, count: usize, opcode: u32) -> Diagnostic {
    let error = match Opcode::from_u32(opcode) {
        _ if count == 0 => error!("an instruction cannot be 0 words long"),
        None => error!("there is no instruction with the opcode {opcode}"),
        Some(_) => error!("the binary ends inside an instruction of {count} words"),
    };
    at_word(offset, error)
}

/// A binary whose header is sound, in this machine's byte order.
pub struct Binary<'b> {
    pub words: Cow<'b, [u32]>,
    pub version: Version,
    /// Every id is below this. It is only a claim, and says nothing about how much memory is needed.
    pub bound: u32,
}

impl<'b> Binary<'b> {
    pub fn new(bytes: &'b [u8]) -> Result<Self> {
        let (chunks, rest) = bytes.as_chunks();
        let words = match chunks.first().map(|&first| u32::from_ne_bytes(first)) {
            Some(spirv::MAGIC_NUMBER) => bytemuck::try_cast_slice(chunks).map_or_else(
                |_| chunks.iter().map(|&word| u32::from_ne_bytes(word)).collect(),
                Cow::Borrowed,
            ),
            Some(first) if first.swap_bytes() == spirv::MAGIC_NUMBER => {
                chunks.iter().map(|&word| u32::from_ne_bytes(word).swap_bytes()).collect()
            }
            _ => return Err(at_word(0, error!("this is not a SPIR-V binary, as it lacks the magic number"))),
        };
        if !rest.is_empty() || words.len() < HEADER_WORDS {
            let part = if rest.is_empty() { "its header" } else { "a word" };
            return Err(at_word(words.len(), error!("the binary ends inside {part}")));
        }
        let [_, major, minor, _] = words[1].to_be_bytes();
        let version = Version::from_value(minor.into()).filter(|_| major == 1);
        let version = version
            .ok_or_else(|| at_word(1, error!("version {major}.{minor} of SPIR-V is not supported")))?;
        Ok(Self { bound: words[3], version, words })
    }

    /// The instruction that starts at `offset`, which is inside the binary.
    #[inline]
    pub fn instruction_at(&self, offset: usize) -> Result<Encoded<'_>> {
        let (count, number) = ((self.words[offset] >> 16) as usize, self.words[offset] & 0xffff);
        let instruction = Instruction::with_opcode(InstructionSet::Core, number);
        match (instruction, self.words.get(offset + 1..offset + count)) {
            (Some(instruction), Some(operands)) => {
                Ok(Encoded { offset, instruction, operands: Words(operands) })
            }
            _ => Err(no_instruction(offset, count, number)),
        }
    }

    /// Calls `visit` with each instruction in `range`, and says which one an error is about.
    #[inline]
    pub fn for_each<'w>(
        &'w self,
        range: Range<usize>,
        mut visit: impl FnMut(Encoded<'w>) -> Result,
    ) -> Result {
        let mut offset = range.start;
        while offset < range.end {
            let encoded = self.instruction_at(offset)?;
            visit(encoded).map_err(|error| encoded.blame(error))?;
            offset = encoded.end();
        }
        Ok(())
    }

    /// Where the first instruction from `offset` on with this opcode starts, unless the binary is damaged before it.
    pub fn find(&self, mut offset: usize, opcode: Opcode) -> Option<usize> {
        loop {
            let first = *self.words.get(offset).filter(|&first| first >> 16 != 0)?;
            if first & 0xffff == opcode as u32 {
                return Some(offset);
            }
            offset += (first >> 16) as usize;
        }
    }

    #[inline]
    pub fn check_id(&self, id: u32) -> Result<u32> {
        ensure!(
            id != 0 && id < self.bound,
            "%{id} is no id, as ids start at 1 and stay below {}",
            self.bound
        );
        Ok(id)
    }
}

/// One instruction of a binary.
#[derive(Clone, Copy)]
pub struct Encoded<'w> {
    pub offset: usize,
    pub instruction: &'static Instruction,
    pub operands: Words<'w>,
}

impl Encoded<'_> {
    pub fn opcode(&self) -> Opcode {
        Opcode::from_u32(self.instruction.opcode.into()).expect("it is a core instruction")
    }

    /// The offset of the next instruction.
    pub fn end(&self) -> usize {
        self.offset + 1 + self.operands.0.len()
    }

    /// The id that it defines.
    pub fn result(&self) -> Option<u32> {
        let Instruction { has_type, has_result, .. } = *self.instruction;
        self.operands.0.get(usize::from(has_type)).copied().filter(|_| has_result)
    }

    #[cold]
    pub fn blame(&self, error: Diagnostic) -> Diagnostic {
        at_word(self.offset, error.prefixed(format_args!("{}: ", self.instruction)))
    }
}

/// The words of an instruction that are yet to be read.
#[derive(Clone, Copy)]
pub struct Words<'w>(pub &'w [u32]);

impl Words<'_> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn take<const N: usize>(&mut self) -> Result<[u32; N]> {
        let (&first, rest) = self.0.split_first_chunk().ok_or_else(|| error!("an operand is missing"))?;
        self.0 = rest;
        Ok(first)
    }

    #[inline]
    pub fn word(&mut self) -> Result<u32> {
        self.take().map(|[word]| word)
    }

    /// All the remaining words, of which there must be `N`.
    pub fn exactly<const N: usize>(mut self) -> Result<[u32; N]> {
        let words = self.take()?;
        self.finish().map(|()| words)
    }

    #[inline]
    pub fn finish(self) -> Result {
        ensure!(self.is_empty(), "there are too many operands");
        Ok(())
    }

    pub fn text(&mut self) -> Result<Name> {
        let bytes: Vec<u8> =
            self.0.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
        self.0 = self.0.get(bytes.len() / 4 + 1..).ok_or_else(|| error!("a string has no end"))?;
        Ok(Name::new(bytes))
    }

    /// A number of the type `ty`, which takes two words if it is wider than one.
    pub fn number(&mut self, ty: Type) -> Result<Attr> {
        let width = ty
            .bit_width()
            .filter(|_| ty != Type::I1)
            .ok_or_else(|| error!("{ty} is not a type of numbers"))?;
        let low = u64::from(self.word()?);
        let bits = if width > 32 { low | u64::from(self.word()?) << 32 } else { low };
        Ok(match ty.float_format() {
            Some(format) => Attr::float(Float::from_bits(format, bits.into())),
            None => Attr::integer(ty, bits as i64),
        })
    }

    pub fn case<E: EnumSpec>(&mut self) -> Result<E> {
        case_of(self.word()?)
    }
}

pub fn case_of<E: EnumSpec>(word: u32) -> Result<E> {
    E::from_value(word.into()).ok_or_else(|| error!("{word} is not {}", E::SUMMARY))
}
