//! The operands of an instruction as the additions keep them: ids in one list, and literals in another.

use terrace_api::prelude::*;

use super::grammar::{GrammarEnum, Instruction, InstructionSet, Kind, Operand, OperandWalk};

/// One operand, ready to be encoded.
pub enum Item<Id> {
    /// One of the ids.
    Id(Id),
    /// A word.
    Word(u32),
    /// A case of an enum, or a set of flags.
    Case(GrammarEnum, u32),
    /// A string.
    Text(Name),
    /// The name of an instruction set.
    Set(Name),
    /// The value of a constant.
    Number(Attr),
}

impl<Id> Item<Id> {
    /// The same operand, with another kind of id.
    pub fn try_map_id<New>(self, change: impl FnOnce(Id) -> Result<New>) -> Result<Item<New>> {
        Ok(match self {
            Self::Id(id) => Item::Id(change(id)?),
            Self::Word(word) => Item::Word(word),
            Self::Case(kind, value) => Item::Case(kind, value),
            Self::Text(text) => Item::Text(text),
            Self::Set(name) => Item::Set(name),
            Self::Number(value) => Item::Number(value),
        })
    }
}

/// The word that an integer attribute holds, whether it reads as signed or as unsigned.
pub fn word_of(literal: Attr) -> Result<u32> {
    let word = literal.as_i64().filter(|&value| (i32::MIN.into()..=u32::MAX.into()).contains(&value));
    word.map(|value| value as u32)
        .ok_or_else(|| error!("expected an integer of 32 bits, but found {literal}"))
}

/// The value of a case that is given by its name, its attribute or its number.
pub(crate) fn case_of(def: &EnumDef, literal: Attr) -> Result<u32> {
    let Some(names) = literal.as_str() else {
        return def.value(literal).map_or_else(|| word_of(literal), |value| Ok(value as u32));
    };
    let most = if def.separator.is_some() { usize::MAX } else { 1 };
    names.splitn(most, '|').try_fold(0, |value, name| {
        let guess = || did_you_mean(name, def.cases.iter().map(|case| case.name));
        let case = def
            .case_named(name.as_bytes())
            .ok_or_else(|| error!("'{name}' is not {}{}", def.summary, guess()))?;
        Ok(value | case as u32)
    })
}

/// Merges `ids` and `literals` into the order of `grammar`, and checks that they are what that asks for.
pub fn for_each_item<Id>(
    grammar: &[Operand],
    ids: impl IntoIterator<Item = Id>,
    literals: &[Attr],
    mut visit: impl FnMut(Item<Id>) -> Result,
) -> Result {
    let (mut ids, mut literals) = (ids.into_iter().peekable(), literals.iter().copied().peekable());
    let mut walk = OperandWalk::new(grammar);
    while let Some(Operand { kind, .. }) = walk
        .next_operand(|kind| if kind.is_value() { ids.peek().is_some() } else { literals.peek().is_some() })?
    {
        if let Some(id) = ids.next_if(|_| kind.is_value()) {
            visit(Item::Id(id))?;
            continue;
        }
        let Some(literal) = literals.next() else { break };
        let text = || literal.as_name().ok_or_else(|| error!("expected a string, but found {literal}"));
        visit(match kind {
            Kind::Text => Item::Text(text()?),
            Kind::Set => Item::Set(text()?),
            Kind::Number => Item::Number(literal),
            Kind::Opcode => {
                let inner = Instruction::named(InstructionSet::Core, &text()?.as_str());
                Item::Word(walk.enter_instruction(inner)?.opcode.into())
            }
            Kind::Enum(kind) => {
                let value = case_of(kind.def(), literal)?;
                walk.enter_case(kind, value)?;
                Item::Case(kind, value)
            }
            _ => Item::Word(word_of(literal)?),
        })?;
    }
    ensure!(ids.peek().is_none() && literals.peek().is_none(), "there are too many operands");
    Ok(())
}

/// Checks the operands of an instruction outside all functions, whose ids are attributes.
pub(super) fn check_items(grammar: &[Operand], ids: &[Attr], literals: &[Attr]) -> Result {
    for_each_item(grammar, ids, literals, |item| match item {
        Item::Id(&id) => check_id(id),
        _ => Ok(()),
    })
}

/// An attribute stands for the id of a symbol, a type, a string, or a constant that has a type of its own.
pub(super) fn check_id(id: Attr) -> Result {
    let is_fine = id.as_flat_symbol().is_some()
        || id.as_type().is_some()
        || id.as_name().is_some()
        || id.ty().is_some();
    ensure!(is_fine, "expected a symbol, a type, a string or a number, but found {id}");
    Ok(())
}
