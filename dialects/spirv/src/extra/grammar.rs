//! The instructions of SPIR-V, and what their operands are.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use terrace_api::prelude::*;

use crate::enums::*;

include!(concat!(env!("OUT_DIR"), "/instructions.rs"));

/// A set of instructions with opcodes of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum InstructionSet {
    /// Those of SPIR-V itself.
    Core,
    /// The mathematics of shaders.
    Glsl,
    /// The built-in functions of OpenCL.
    OpenCl,
}

impl InstructionSet {
    /// The name by which a module imports it.
    pub fn import_name(self) -> Option<&'static str> {
        match self {
            Self::Core => None,
            Self::Glsl => Some("GLSL.std.450"),
            Self::OpenCl => Some("OpenCL.std"),
        }
    }

    /// The inverse of [`import_name`](Self::import_name).
    pub fn imported_as(name: &[u8]) -> Option<Self> {
        [Self::Glsl, Self::OpenCl].into_iter().find(|set| set.import_name().map(str::as_bytes) == Some(name))
    }
}

/// What an instruction is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// It runs inside a block.
    Step,
    /// It ends a block, and control goes on nowhere in the function.
    Terminator,
    /// It defines a type.
    Type,
    /// It defines a value for the whole module.
    Global,
    /// It describes the module, or the shape of a function.
    Structure,
}

/// A part of one of the tables, which hold no pointers so that they cost nothing at start-up.
#[derive(Clone, Copy, Debug)]
struct Span(u16, u16);

impl Span {
    #[inline]
    fn range(self) -> Range<usize> {
        self.0.into()..self.1.into()
    }
}

/// One kind of instruction.
#[derive(Debug)]
pub struct Instruction {
    name: Span,
    operands: Span,
    /// The set that it belongs to.
    pub set: InstructionSet,
    /// Its number within that set.
    pub opcode: u16,
    /// What it is for.
    pub role: Role,
    /// Whether it starts with the id of its result's type.
    pub has_type: bool,
    /// Whether it defines an id.
    pub has_result: bool,
    required_ids: Option<u8>,
}

impl Instruction {
    /// Every instruction.
    #[inline]
    pub fn all() -> &'static [Self] {
        INSTRUCTIONS
    }

    /// The instruction with this opcode.
    #[inline]
    pub fn with_opcode(set: InstructionSet, opcode: u32) -> Option<&'static Self> {
        INSTRUCTIONS.get(usize::from(*BY_OPCODE[set as usize].get(opcode as usize)?))
    }

    /// The instruction with this [`name`](Self::name).
    pub fn named(set: InstructionSet, name: &str) -> Option<&'static Self> {
        static BY_NAME: OnceLock<FxHashMap<(InstructionSet, &str), usize>> = OnceLock::new();
        let index =
            || INSTRUCTIONS.iter().enumerate().map(|(index, it)| ((it.set, it.name()), index)).collect();
        BY_NAME.get_or_init(index).get(&(set, name)).map(|&index| &INSTRUCTIONS[index])
    }

    /// Its name in the specification, without `Op`.
    pub fn name(&self) -> &'static str {
        &NAMES[self.name.range()]
    }

    /// Whether `count` plain ids, and nothing else, are all that it needs. Most instructions are that simple.
    #[inline]
    pub fn is_complete_with_ids(&self, count: usize) -> bool {
        self.required_ids.is_some_and(|required| usize::from(required) == count)
    }

    /// Its operands, other than the result and the result's type.
    #[inline]
    pub fn operands(&self) -> &'static [Operand] {
        &OPERANDS[self.operands.range()]
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.set.import_name() {
            Some(set) => write!(f, "{} of {set}", self.name()),
            None => write!(f, "Op{}", self.name()),
        }
    }
}

/// One of the [enums](mod@crate::enums) that the grammar has.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct GrammarEnum(u8);

impl GrammarEnum {
    /// The one for `E`.
    ///
    /// # Panics
    /// If `E` is not from the grammar.
    pub fn of<E: EnumSpec>() -> Self {
        Self(ENUMS.iter().position(|&(def, _)| std::ptr::eq(def, E::DEF)).expect("the grammar has this enum")
            as u8)
    }

    /// Its cases.
    #[inline]
    pub fn def(self) -> &'static EnumDef {
        ENUMS[usize::from(self.0)].0
    }

    /// The operands that follow `value`. Those of flags come lowest bit first.
    pub fn parameters(self, value: u32) -> SmallVec<[Operand; 4]> {
        let (def, cases) = ENUMS[usize::from(self.0)];
        let mut parameters = SmallVec::new();
        for &(case, span) in &PARAMETERS[cases.range()] {
            let is_present = if def.separator.is_some() { value & case != 0 } else { value == case };
            if is_present {
                parameters.extend_from_slice(&OPERANDS[span.range()]);
            }
        }
        parameters
    }
}

/// What the words of an operand mean.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// The id of anything.
    Id,
    /// The id of a type.
    TypeId,
    /// The id of an integer constant that holds a case of an enum.
    EnumId(GrammarEnum),
    /// The id of an imported instruction set.
    Set,
    /// A word.
    Word,
    /// A case of an enum, or a set of flags, which its parameters follow.
    Enum(GrammarEnum),
    /// A string.
    Text,
    /// A number of the result's type.
    Number,
    /// The opcode of another instruction, whose operands follow.
    Opcode,
}

impl Kind {
    /// Whether it is an id that a derived op takes as a value, and not as a literal.
    pub fn is_value(self) -> bool {
        matches!(self, Self::Id | Self::TypeId | Self::EnumId(_))
    }
}

/// How often an operand occurs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Count {
    /// Once.
    One,
    /// At most once. If it is absent, so are all later operands.
    Optional,
    /// Up to the end of the instruction.
    Any,
}

/// An operand of an instruction, or a parameter of a case.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// What it is.
    pub kind: Kind,
    /// How often it occurs.
    pub count: Count,
}

/// Goes through the operands that an instruction should have, which depend on the values of earlier ones.
pub struct OperandWalk<'a> {
    rest: &'a [Operand],
    /// These come before `rest`, last first.
    inserted: SmallVec<[Operand; 4]>,
}

impl<'a> OperandWalk<'a> {
    /// A walk that starts before `operands`.
    #[inline]
    pub fn new(operands: &'a [Operand]) -> Self {
        Self { rest: operands, inserted: SmallVec::new() }
    }

    /// The next operand, if `is_there` says that the caller has one of its kind. A required one that is not there
    /// is an error.
    #[inline]
    pub fn next_operand(&mut self, is_there: impl FnOnce(Kind) -> bool) -> Result<Option<Operand>> {
        let Some(&operand) = self.inserted.last().or(self.rest.first()) else { return Ok(None) };
        if !is_there(operand.kind) {
            ensure!(operand.count != Count::One, "an operand is missing");
            return Ok(None);
        }
        if operand.count != Count::Any && self.inserted.pop().is_none() {
            self.rest = &self.rest[1..];
        }
        Ok(Some(operand))
    }

    /// Checks the value of an enum that was just passed, and expects its parameters next.
    pub fn enter_case(&mut self, kind: GrammarEnum, value: u32) -> Result {
        ensure!(kind.def().is_valid(value.into()), "{value} is not {}", kind.def().summary);
        kind.parameters(value).iter().rev().for_each(|&parameter| self.inserted.push(parameter));
        Ok(())
    }

    /// Checks the instruction of a [`Kind::Opcode`] that was just passed, and expects its operands next.
    pub fn enter_instruction(&mut self, inner: Option<&'static Instruction>) -> Result<&'static Instruction> {
        let inner = inner.filter(|inner| inner.role == Role::Step && inner.has_type);
        let inner =
            inner.ok_or_else(|| error!("the operation must be an instruction that computes a value"))?;
        self.rest = inner.operands();
        Ok(inner)
    }
}
