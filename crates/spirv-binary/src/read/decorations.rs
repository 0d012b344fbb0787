//! Operands and decorations, as attributes.

use super::ids::Global;
use super::module::Module;
use super::outline::Annotation;
use super::words::{Words, case_of};
use crate::prelude::*;

/// The operands of an instruction, in the two lists that the additions to the dialect have.
#[derive(Default)]
pub struct Operands {
    pub ids: SmallVec<[u32; 8]>,
    pub literals: Vec<Attr>,
}

impl Operands {
    pub fn literals_attr(&self) -> Option<Attr> {
        (!self.literals.is_empty()).then(|| Attr::array(&self.literals))
    }
}

/// Whether all that a set's instructions take are ids, so that they can be read without its grammar.
fn takes_only_ids(set: Name) -> bool {
    ["NonSemantic.", "SPV_AMD_", "TOSA.", "Arm."]
        .iter()
        .any(|start| set.bytes().starts_with(start.as_bytes()))
}

impl Module<'_> {
    /// Whether `set` is one of the two older sets of debug information, which are left out.
    pub fn is_left_out(&self, set: u32) -> bool {
        let Some(Global::Set(name, _)) = self.globals.get(set) else { return false };
        matches!(name.bytes(), b"DebugInfo" | b"OpenCL.DebugInfo.100")
    }

    pub fn operands(&self, grammar: &[Operand], mut words: Words<'_>) -> Result<Operands> {
        let (mut found, mut walk) = (Operands::default(), OperandWalk::new(grammar));
        while let Some(Operand { kind, .. }) = walk.next_operand(|_| !words.is_empty())? {
            let literal = match kind {
                Kind::Id | Kind::TypeId | Kind::EnumId(_) => {
                    found.ids.push(words.word()?);
                    continue;
                }
                Kind::Word | Kind::Number => Attr::i32(words.word()? as i32),
                Kind::Text => words.text()?.attr(),
                Kind::Set => match self.global(words.word()?)? {
                    Global::Set(name, _) if takes_only_ids(name) => name.attr(),
                    Global::Set(name, _) => bail!("the instruction set '{name}' is not supported here"),
                    _ => bail!("the first operand must be an imported instruction set"),
                },
                Kind::Enum(kind) => {
                    let value = words.word()?;
                    walk.enter_case(kind, value)?;
                    Attr::string(kind.def().spelling(value.into()))
                }
                Kind::Opcode => {
                    let inner = Instruction::with_opcode(InstructionSet::Core, words.word()?);
                    Attr::string(walk.enter_instruction(inner)?.name())
                }
            };
            found.literals.push(literal);
        }
        words.finish().map(|()| found)
    }

    /// What stands for `id` in an attribute, if that needs no new symbol.
    pub fn attr_for(&self, id: u32) -> Option<Attr> {
        match self.globals.get(id) {
            Some(Global::Type(ty)) => Some(Attr::from_type(ty)),
            Some(Global::Text(text)) => Some(text.attr()),
            Some(Global::Constant(value, _)) if value.ty().is_some() => Some(value),
            _ => self.symbols.get(&id).map(|&name| Attr::symbol(name)),
        }
    }

    /// The parameters of a decoration.
    fn parameters(&self, annotation: &Annotation<'_>) -> Result<Vec<Attr>> {
        let grammar = GrammarEnum::of::<Decoration>().parameters(annotation.decoration.value() as u32);
        let found = self.operands(&grammar, annotation.parameters);
        let Operands { ids, literals } = found
            .map_err(|error| error.prefixed(format_args!("its decoration {}: ", annotation.decoration)))?;
        let as_attr = |id| self.attr_for(id).ok_or_else(|| error!("a decoration cannot refer to %{id}"));
        ids.into_iter().map(as_attr).chain(literals.into_iter().map(Ok)).collect()
    }

    /// The same for an op, where some decorations have attributes of their own.
    fn parameters_for_op(&self, annotation: &Annotation<'_>) -> Result<Vec<Attr>> {
        let (plain, mut words) = (self.parameters(annotation)?, annotation.parameters);
        Ok(vec![match annotation.decoration {
            Decoration::FPRoundingMode => words.case::<FPRoundingMode>()?.attr(),
            Decoration::FPFastMathMode => words.case::<FPFastMathMode>()?.attr(),
            Decoration::LinkageAttributes => {
                *LinkageAttributesAttr::new(&words.text()?.as_str(), words.case()?)
            }
            Decoration::CacheControlLoadINTEL => *CacheControlLoadAttr::new(words.word()?, words.case()?),
            Decoration::CacheControlStoreINTEL => *CacheControlStoreAttr::new(words.word()?, words.case()?),
            _ => return Ok(plain),
        }])
    }

    /// The decorations of `id`, as attributes of the op that defines it.
    pub fn decorations(&self, id: u32) -> Result<Vec<(Name, Attr)>> {
        let mut annotations: Vec<_> = self.outline.annotations_of(id).iter().collect();
        annotations.sort_by_key(|annotation| annotation.decoration.value());
        annotations.dedup_by_key(|annotation| (annotation.decoration, annotation.parameters.0));
        let attribute = |alike: &[&Annotation<'_>]| {
            let decoration = alike[0].decoration;
            let lists: Result<Vec<_>> =
                alike.iter().map(|annotation| self.parameters_for_op(annotation)).collect();
            let values = lists?.concat();
            let value = match decoration {
                Decoration::CacheControlLoadINTEL | Decoration::CacheControlStoreINTEL => {
                    Attr::array(&values)
                }
                _ => one_value(&values).unwrap_or(Attr::UNIT),
            };
            Ok((Name::new(decoration.attribute_name()), value))
        };
        annotations.chunk_by(|left, right| left.decoration == right.decoration).map(attribute).collect()
    }

    /// A decoration of a struct or of a member.
    pub fn decorated(&self, annotation: &Annotation<'_>) -> Result<Decorated> {
        let value = match (annotation.decoration, annotation.parameters.0) {
            (Decoration::BuiltIn, &[word]) => {
                case_of::<BuiltIn>(word).map(|_| Some(Attr::i32(word as i32)))?
            }
            _ => one_value(&self.parameters(annotation)?),
        };
        Ok(Decorated { decoration: annotation.decoration, value })
    }
}

fn one_value(values: &[Attr]) -> Option<Attr> {
    match values {
        [] => None,
        &[only] => Some(only),
        _ => Some(Attr::array(values)),
    }
}
