//! Names and decorations.

use super::Wanted;
use super::code::text_words;
use super::module::Writer;
use crate::prelude::*;

/// What a function leaves to be decorated.
#[derive(Clone, Copy)]
pub struct Targets<Id> {
    pub result: Option<Id>,
    /// The type of a pointer whose stride the op has.
    pub pointer_type: Option<Id>,
}

impl<Id> Targets<Id> {
    pub fn map(self, resolve: impl Fn(Id) -> u32) -> Targets<u32> {
        Targets { result: self.result.map(&resolve), pointer_type: self.pointer_type.map(&resolve) }
    }
}

/// The parameters that a decoration's attribute holds, for all the times that it is given.
fn parameters_of(value: Attr) -> Vec<Attr> {
    if let Some(linkage) = LinkageAttributesAttr::cast(value) {
        vec![linkage.linkage_name().attr(), linkage.linkage_type().attr()]
    } else if let Some(control) = CacheControlLoadAttr::cast(value) {
        vec![Attr::i64(control.cache_level().into()), control.load_cache_control().attr()]
    } else if let Some(control) = CacheControlStoreAttr::cast(value) {
        vec![Attr::i64(control.cache_level().into()), control.store_cache_control().attr()]
    } else if let Some(parts) = value.as_array() {
        parts.iter().flat_map(|&part| parameters_of(part)).collect()
    } else if value == Attr::UNIT || Decoration::from_attr(value).is_some() {
        Vec::new()
    } else {
        vec![value]
    }
}

fn takes_ids(decoration: Decoration) -> bool {
    let grammar = GrammarEnum::of::<Decoration>().parameters(decoration.value() as u32);
    grammar.first().is_some_and(|first| first.kind.is_value())
}

impl Writer<'_> {
    pub fn name(&mut self, id: u32, name: Name) -> Result {
        self.sections.names.add(Opcode::Name, &[&[id], &text_words(name.bytes())?])
    }

    fn parameter_ids(&mut self, parameters: &[Attr]) -> Result<Vec<u32>> {
        parameters.iter().map(|&parameter| self.id_ahead(Wanted::of_attr(parameter)?)).collect()
    }

    /// Declares the types and constants that a decoration refers to, which must come before a declaration that has it.
    pub fn declare_parameters(&mut self, decoration: Decoration, value: Option<Attr>) -> Result {
        let value = value.filter(|_| takes_ids(decoration));
        value.map_or(Ok(()), |value| self.parameter_ids(&parameters_of(value)).map(drop))
    }

    /// Adds one decoration.
    pub fn decorate(
        &mut self,
        id: u32,
        member: Option<u32>,
        decoration: Decoration,
        parameters: &[Attr],
    ) -> Result {
        let grammar = GrammarEnum::of::<Decoration>().parameters(decoration.value() as u32);
        let takes_ids = takes_ids(decoration);
        let takes_text = !grammar.is_empty() && grammar.iter().all(|operand| operand.kind == Kind::Text);
        let words = if takes_ids {
            self.parameter_ids(parameters)
        } else {
            self.operand_words(&grammar, [], parameters)
        };
        let opcode = match (member.is_some(), takes_ids, takes_text) {
            (false, true, _) => Opcode::DecorateId,
            (false, _, true) => Opcode::DecorateString,
            (false, ..) => Opcode::Decorate,
            (true, true, _) => Opcode::MemberDecorateIdEXT,
            (true, _, true) => Opcode::MemberDecorateString,
            (true, ..) => Opcode::MemberDecorate,
        };
        let words: Vec<u32> =
            words.map_err(|error| error.prefixed(format_args!("the decoration {decoration}: ")))?;
        self.sections
            .decorations
            .add(opcode, &[&[id], member.as_slice(), &[decoration.value() as u32], &words])
    }

    /// Adds a decoration as often as `value` has parameters for it.
    pub fn decorate_with(
        &mut self,
        id: u32,
        member: Option<u32>,
        decoration: Decoration,
        value: Attr,
    ) -> Result {
        let count = GrammarEnum::of::<Decoration>().parameters(decoration.value() as u32).len();
        let parameters = parameters_of(value);
        if count == 0 || parameters.is_empty() {
            ensure!(count == 0, "the decoration {decoration} needs a value");
            return self.decorate(id, member, decoration, &parameters);
        }
        parameters.chunks(count).try_for_each(|chunk| self.decorate(id, member, decoration, chunk))
    }

    pub fn decoration_named(&mut self, key: Name) -> Option<Decoration> {
        *self.decoration_keys.entry(key).or_insert_with(|| Decoration::from_attribute_name(&key.as_str()))
    }

    /// Adds those of `attributes` that are decorations. One that has a dialect's prefix is not for a binary, and with
    /// `is_strict` any other is an error.
    pub fn decorate_by_attributes(
        &mut self,
        id: Option<u32>,
        attributes: &[(Name, Attr)],
        is_strict: bool,
    ) -> Result {
        for &(key, value) in attributes {
            match (self.decoration_named(key), id) {
                (Some(decoration), Some(id)) => self.decorate_with(id, None, decoration, value)?,
                (Some(_), None) => bail!("'{key}' is a decoration, but there is no result to decorate"),
                (None, _) => {
                    ensure!(
                        !is_strict || key.bytes().contains(&b'.'),
                        "'{key}' is not the name of a decoration"
                    )
                }
            }
        }
        Ok(())
    }

    pub fn decorate_result(&mut self, op: Op, targets: Targets<u32>) -> Result {
        let mut attributes = op.discardable_attrs(self.ir).to_vec();
        let is_stride =
            |(key, _): &mut (Name, Attr)| key.as_str() == Decoration::ArrayStride.attribute_name();
        if let Some(pointer) = targets.pointer_type
            && let Some((_, stride)) = attributes.extract_if(.., is_stride).next()
        {
            match self.pointer_strides.insert(pointer, word_of(stride)?) {
                None => self.decorate(pointer, None, Decoration::ArrayStride, &[stride])?,
                Some(other) => ensure!(
                    other == word_of(stride)?,
                    "another op gives its pointer's type the stride {other}"
                ),
            }
        }
        self.decorate_by_attributes(targets.result, &attributes, true)
    }

    /// Names and decorates a function and its parameters. A graph has a name only as an entry point.
    pub fn describe_routine(&mut self, op: Op, id: u32, parameters: impl Iterator<Item = u32>) -> Result {
        let Some(function) = op.cast::<FuncOp>(self.ir) else { return Ok(()) };
        self.name(id, function.sym_name(self.ir))?;
        self.decorate_by_attributes(Some(id), &op.attrs(self.ir), false)?;
        let arguments = op.attr_of(self.ir, FuncOp::ARG_ATTRS).and_then(Attr::as_array).unwrap_or_default();
        for (id, attributes) in parameters.zip(arguments) {
            if let Some(decoration) = attributes.get(Decoration::KEY).and_then(Decoration::from_attr) {
                self.decorate_with(id, None, decoration, Attr::UNIT)?;
            }
            let others =
                attributes.get(ARGUMENT_DECORATIONS).and_then(Attr::as_dictionary).unwrap_or_default();
            self.decorate_by_attributes(Some(id), others, true)?;
        }
        Ok(())
    }
}
