//! The order and encodings in which an op's inherent attributes are stored.

use terrace_interfaces::{BytecodeEncodings, Encoding};
use terrace_ir::{Context, Field, OpDef, Presence, Signature, Traits};

use crate::format::since;

/// How one inherent attribute is stored.
#[derive(Clone, Copy)]
pub(crate) enum Property {
    Plain(Encoding),
    /// The sizes of so many groups of operands or results, as a list that may leave out zeros.
    GroupSizes(usize),
}

pub(crate) type Layout = Vec<(Field, Property)>;

/// The encodings that a dialect declares.
pub(crate) fn encodings_of(context: &Context, dialect: &str) -> Option<&'static BytecodeEncodings> {
    context.dialect(dialect)?.interfaces.get()
}

/// References to attributes come first, by name. Then come bare values, and last the sizes of groups.
pub(crate) fn layout(context: &Context, def: &'static OpDef, version: u64) -> Layout {
    if def.has(Traits::AttributesInDictionary) {
        return Layout::new();
    }
    if def.has(Traits::Unregistered) {
        return vec![(Field::Attribute(0), Property::Plain(Encoding::Attr))];
    }
    let signature = def.signature;
    let bare = encodings_of(context, def.dialect).map_or(&[][..], |encodings| encodings.properties);
    let property = |field: Field| {
        let attribute = &signature.attributes[field.index()];
        match attribute.name {
            Signature::OPERAND_SIZES if version >= since::BARE_GROUP_SIZES => {
                Property::GroupSizes(signature.operands.len())
            }
            Signature::RESULT_SIZES if version >= since::BARE_GROUP_SIZES => {
                Property::GroupSizes(signature.results.len())
            }
            name => Property::Plain(match bare.iter().find(|(bare, _)| *bare == name) {
                Some(&(_, encoding)) => encoding,
                None if matches!(attribute.presence, Presence::Required) => Encoding::Attr,
                None => Encoding::OptionalAttr,
            }),
        }
    };
    let mut layout: Layout =
        signature.attributes_by_name().iter().map(|&field| (field, property(field))).collect();
    layout.sort_by_key(|(_, property)| match property {
        Property::Plain(Encoding::Attr | Encoding::OptionalAttr) => 0,
        Property::Plain(_) => 1,
        Property::GroupSizes(_) => 2,
    });
    layout
}
