//! The attributes of one op: its dictionary and its properties.

use terrace_ir::{Attr, Field, Ir, Name, OpSpec, Traits};
use terrace_source::Result;

use super::bytes::Bytes;
use super::encodings::{References, group_sizes};
use super::{OpName, Tables};
use crate::properties::Property;

pub(super) struct Attributes<'a> {
    pub tables: &'a Tables<'a>,
    pub ir: &'a Ir,
}

impl References for Attributes<'_> {
    #[inline]
    fn attr_numbered(&mut self, bytes: &Bytes<'_>, number: u64) -> Result<Attr> {
        self.tables.entries.attr(self.ir, bytes, number)
    }

    fn string(&mut self, bytes: &mut Bytes<'_>) -> Result<Name> {
        self.tables.file.string(bytes).map(Name::new)
    }
}

impl Attributes<'_> {
    /// Before version 5, and for ops that the producer did not know, this holds inherent attributes too.
    pub fn dictionary(&mut self, bytes: &mut Bytes<'_>, spec: &mut OpSpec) -> Result {
        let dictionary = self.attr(bytes)?;
        let entries =
            dictionary.as_dictionary().ok_or_else(|| bytes.damaged("an attribute is not a dictionary"))?;
        if spec.discardable == Attr::EMPTY_DICTIONARY
            && entries.iter().all(|&(name, _)| spec.def.inherent_field(name).is_none())
        {
            spec.discardable = dictionary;
        } else {
            spec.set_attrs(entries.iter().copied());
        }
        Ok(())
    }

    #[inline]
    pub fn properties(&mut self, mut bytes: Bytes<'_>, name: &OpName, spec: &mut OpSpec) -> Result {
        if name.has_private_properties() {
            return Err(self
                .tables
                .file
                .private_encoding(format_args!("the properties of '{}'", name.def.name)));
        }
        if name.def.has(Traits::Unregistered) {
            spec.set_attr_of(Field::Attribute(0), self.attr(&mut bytes)?);
        } else if !name.was_registered {
            self.dictionary(&mut bytes, spec)?;
        } else {
            for &(field, property) in &name.layout {
                let value = match property {
                    Property::Plain(encoding) => self.encoded(&mut bytes, encoding)?,
                    Property::GroupSizes(count) => Some(group_sizes(&mut bytes, count)?),
                };
                if value.is_some() {
                    spec.set_attr_of(field, value);
                }
            }
        }
        if bytes.is_empty() {
            return Ok(());
        }
        Err(self.tables.file.private_encoding(format_args!("the properties of '{}'", name.def.name)))
    }
}
