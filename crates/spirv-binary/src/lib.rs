//! SPIR-V binaries, read into the spirv dialect and written from it.
//!
//! Both directions take an ordinary instruction from the grammar and the table of its op, and both do the module's
//! declarations in order and its functions in parallel. Only what gives a module its structure is written by hand.

mod read;
mod write;

pub use read::deserialize;
pub use write::serialize;

/// The words before the first instruction: the magic number, the version, the generator, the bound on ids and a 0.
const HEADER_WORDS: usize = 5;

/// How deeply types, constants and control flow may nest. SPIR-V itself allows 255 structs and 1023 constructs.
const MAX_DEPTH: u32 = 1023;

/// The names for working with the dialect and its grammar.
mod prelude {
    pub use spirv::Op as Opcode;
    pub use terrace_api::prelude::*;
    pub use terrace_spirv::enums::*;
    pub use terrace_spirv::grammar::*;
    pub use terrace_spirv::*;

    /// The grammar of a core instruction.
    #[inline]
    pub fn grammar_of(opcode: Opcode) -> &'static Instruction {
        Instruction::with_opcode(InstructionSet::Core, opcode as u32).expect("the grammar has every opcode")
    }

    /// Whether `instruction` is the core one with this opcode.
    #[inline]
    pub fn is(instruction: &Instruction, opcode: Opcode) -> bool {
        instruction.opcode == opcode as u16 && instruction.set == InstructionSet::Core
    }

    /// Whether the instruction counts in elements of the size that its first operand's pointer type is decorated with.
    /// The dialect's pointers have no such stride, so the op carries it.
    #[inline]
    pub fn uses_pointer_stride(instruction: &Instruction) -> bool {
        let users = [Opcode::PtrAccessChain, Opcode::InBoundsPtrAccessChain, Opcode::PtrDiff];
        users.into_iter().any(|opcode| is(instruction, opcode))
    }
}
