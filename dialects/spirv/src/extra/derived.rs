//! The ops that are derived from the grammar, each when it is first needed.
//!
//! An instruction without a dedicated op gets the name that such an op would have. For one with a dedicated op, the
//! derived `spirv.raw.*` takes the uses that SPIR-V allows and that op does not, such as operands of mixed signedness.

use std::sync::OnceLock;

use terrace_api::prelude::*;

use super::grammar::{Instruction, InstructionSet, Role};
use super::{ExtInstOp, InstructionOp};
use crate::DIALECT;

const RAW: &str = "raw.";

/// The vendors that the name of a dedicated op has in front, and the name of its instruction behind.
const VENDORS: &[&str] = &["EXT", "INTEL", "KHR", "NV", "ARM"];

/// Core instructions that only compute, by the start of their names.
const COMPUTING: &str = "\
    All Any ArrayLength CompositeConstructReplicate ConvertUToAcceleration CopyLogical CopyObject ExpectKHR \
    FmaKHR ImageQueryFormat ImageQueryLevels ImageQueryOrder ImageQuerySamples ImageQuerySize \
    ImageSparseTexelsResident ImageTexelPointer InBoundsAccessChain IsNormal LessOrGreater OuterProduct PtrDiff \
    PtrEqual PtrNotEqual QuantizeToF16 SatConvert SignBitSet SizeOf UntypedAccessChain UntypedArrayLength \
    UntypedInBounds UntypedPtrAccessChain";

/// Core instructions that at most read, or depend on which invocations reach them.
const READING: &str = "\
    DPd Fwidth ImageDrefGather ImageFetch ImageGather ImageQueryLod ImageSample ImageSparseDrefGather \
    ImageSparseFetch ImageSparseGather ImageSparseSample RayQueryGet RayQueryIs SampledImage";

/// Extended instructions that go through a pointer. Those that end in `*` stand for all that start alike.
const USING_POINTERS: &str =
    "Frexp InterpolateAt* Modf fract frexp lgamma_r modf prefetch printf remquo sincos vload* vstore*";

fn prefix(set: InstructionSet) -> &'static str {
    match set {
        InstructionSet::Core => "",
        InstructionSet::Glsl => "GL.",
        InstructionSet::OpenCl => "CL.",
    }
}

fn instruction_named(op_name: &str) -> Option<&'static Instruction> {
    let mnemonic = op_name.strip_prefix("spirv.")?;
    let mnemonic = mnemonic.strip_prefix(RAW).unwrap_or(mnemonic);
    for set in [InstructionSet::Glsl, InstructionSet::OpenCl] {
        if let Some(name) = mnemonic.strip_prefix(prefix(set)) {
            return Instruction::named(set, name);
        }
    }
    match mnemonic.split_once('.').filter(|(vendor, _)| VENDORS.contains(vendor)) {
        Some((vendor, name)) => Instruction::named(InstructionSet::Core, &format!("{name}{vendor}")),
        None => Instruction::named(InstructionSet::Core, mnemonic),
    }
}

/// The ops of one instruction.
struct Ops {
    dedicated: Option<&'static OpDef>,
    derived: OnceLock<Box<OpDef>>,
}

struct Table {
    /// In the order of [`Instruction::all`].
    ops: Vec<Ops>,
    of_dedicated: FxHashMap<&'static OpDef, &'static Instruction>,
}

#[inline]
fn table() -> &'static Table {
    static TABLE: OnceLock<Table> = OnceLock::new();
    TABLE.get_or_init(|| {
        let mut ops: Vec<_> =
            Instruction::all().iter().map(|_| Ops { dedicated: None, derived: OnceLock::new() }).collect();
        let mut of_dedicated = FxHashMap::default();
        for def in DIALECT.op_defs().filter(|def| !InstructionOp::matches(def)) {
            if let Some(instruction) = instruction_named(def.name) {
                ops[instruction.position()].dedicated = Some(def);
                of_dedicated.insert(def, instruction);
            }
        }
        Table { ops, of_dedicated }
    })
}

impl Instruction {
    #[inline]
    fn position(&self) -> usize {
        Self::all().element_offset(self).expect("every instruction is in the table")
    }

    /// The instruction that an op stands for. Modules, functions and `spirv.mlir.*` have none.
    pub fn of(def: &'static OpDef) -> Option<&'static Self> {
        if InstructionOp::matches(def) {
            instruction_named(def.name)
        } else {
            table().of_dedicated.get(def).copied()
        }
    }

    /// The op with a syntax and rules of its own for this instruction, if there is one.
    #[inline]
    pub fn dedicated_op(&self) -> Option<&'static OpDef> {
        table().ops[self.position()].dedicated
    }

    /// The [`InstructionOp`] for this instruction, if that belongs in a block.
    pub fn derived_op(&self) -> Option<&'static OpDef> {
        if !matches!(self.role, Role::Step | Role::Terminator) {
            return None;
        }
        if self.name() == "ExtInst" {
            return Some(ExtInstOp::def());
        }
        Some(table().ops[self.position()].derived.get_or_init(|| Box::new(self.derive())))
    }

    fn derive(&self) -> OpDef {
        let raw = if self.dedicated_op().is_some() { RAW } else { "" };
        let name = format!("spirv.{raw}{}{}", prefix(self.set), self.name());
        let (traits, effects) = self.behaviour();
        let model = ExtInstOp::def();
        OpDef {
            doc: format!("The instruction {self}.").leak(),
            traits,
            effects,
            verifiers: model.verifiers,
            syntax: model.syntax,
            ..OpDef::new(model.dialect, name.leak(), model.signature)
        }
    }

    /// With neither traits nor effects, an op may do anything.
    fn behaviour(&self) -> (Traits, &'static [DeclaredEffect]) {
        const READS: &[DeclaredEffect] = &[DeclaredEffect { kind: EffectKind::Read, on: None }];
        let name = self.name();
        let starts_with_any = |list: &str| list.split(' ').any(|start| name.starts_with(start));
        let is_meant = |pattern: &str| {
            pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
        };
        let only_computes = match self.set {
            InstructionSet::Core if starts_with_any(READING) => return (Traits::NONE, READS),
            InstructionSet::Core => match self.dedicated_op() {
                Some(dedicated) => dedicated.has(Traits::NoMemoryEffect),
                None => starts_with_any(COMPUTING) && !name.starts_with("Allocate"),
            },
            _ => !USING_POINTERS.split(' ').any(is_meant),
        };
        match self.role {
            Role::Terminator => (Traits::Terminator, &[]),
            _ if only_computes => (Traits::NoMemoryEffect, &[]),
            _ => (Traits::NONE, &[]),
        }
    }
}

/// The derived op with this full name.
pub(crate) fn op_named(name: &str) -> Option<&'static OpDef> {
    instruction_named(name)?.derived_op().filter(|def| def.name == name)
}
