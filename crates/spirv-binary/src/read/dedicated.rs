//! The words of an instruction, divided into the operands and the attributes of its dedicated op.

use super::module::Module;
use super::words::Words;
use crate::prelude::*;

type Slots = SmallVec<[Option<Attr>; 4]>;

/// A dedicated op has its operands in the order of the instruction's ids, and its attributes in that of the rest.
#[derive(Default)]
pub struct Parts {
    pub ids: SmallVec<[u32; 4]>,
    pub slots: Slots,
}

/// Remembers the attributes of instructions that are ids and then one or two other words, such as aligned loads.
#[derive(Default)]
pub struct Splits(FxHashMap<(u16, u32, Option<u32>), Slots>);

impl Splits {
    /// `None` if `def` cannot say what `words` do.
    pub fn split(
        &mut self,
        module: &Module<'_>,
        def: &OpDef,
        instruction: &Instruction,
        words: Words<'_>,
    ) -> Result<Option<Parts>> {
        let count = instruction
            .operands()
            .iter()
            .take_while(|it| (it.kind, it.count) == (Kind::Id, Count::One))
            .count();
        let (ids, key) = match words.0.split_at_checked(count) {
            Some((ids, &[first])) => (ids, (instruction.opcode, first, None)),
            Some((ids, &[first, second])) => (ids, (instruction.opcode, first, Some(second))),
            _ => return split(module, def, instruction, words),
        };
        let is_core = instruction.set == InstructionSet::Core;
        if let Some(slots) = self.0.get(&key).filter(|_| is_core) {
            return Ok(Some(Parts { ids: SmallVec::from_slice(ids), slots: SmallVec::from_slice(slots) }));
        }
        let parts = split(module, def, instruction, words)?;
        if let Some(parts) = parts.as_ref().filter(|parts| is_core && parts.ids.len() == count) {
            self.0.insert(key, parts.slots.clone());
        }
        Ok(parts)
    }
}

fn split(
    module: &Module<'_>,
    def: &OpDef,
    instruction: &Instruction,
    mut words: Words<'_>,
) -> Result<Option<Parts>> {
    let mut parts = Parts::default();
    let mut walk = OperandWalk::new(instruction.operands());
    while let Some(Operand { kind, count }) = walk.next_operand(|_| !words.is_empty())? {
        let word = words.word()?;
        let value = match kind {
            Kind::Id => {
                parts.ids.push(word);
                continue;
            }
            // The type of its result says the same.
            Kind::Enum(_) if def == GenericCastToPtrExplicitOp::def() => continue,
            Kind::Enum(kind) => {
                walk.enter_case(kind, word)?;
                parts.slots.push(Some(kind.def().attr(word.into())));
                if std::ptr::eq(kind.def(), MemoryAccess::DEF)
                    && u64::from(word) & MemoryAccess::ALIGNED.value() == 0
                {
                    parts.slots.push(None);
                }
                continue;
            }
            Kind::EnumId(kind) => module
                .integer(word)
                .filter(|&case| kind.def().is_valid(case))
                .map(|case| kind.def().attr(case)),
            Kind::TypeId => Some(Attr::from_type(module.ty(word)?)),
            Kind::Word if count == Count::Any => {
                let all = [word].into_iter().chain(std::mem::take(&mut words.0).iter().copied());
                Some(Attr::array_of(all.map(|word| Attr::i32(word as i32))))
            }
            Kind::Word => Some(Attr::i32(word as i32)),
            Kind::Set | Kind::Text | Kind::Number | Kind::Opcode => None,
        };
        if value.is_none() {
            return Ok(None);
        }
        parts.slots.push(value);
    }
    words.finish().map(|()| (parts.slots.len() <= def.signature.attributes.len()).then_some(parts))
}
