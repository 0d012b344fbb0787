use smallvec::SmallVec;
use terrace_attributes::{Attr, Name};

use crate::{Field, Ir, Op, Traits};

/// Attributes. Inherent ones are declared by the op and sit in fixed slots; the rest are discardable.
impl Op {
    /// An inherent attribute, as stored.
    #[inline(always)]
    pub fn attr_of(self, ir: &Ir, field: Field) -> Option<Attr> {
        debug_assert!(matches!(field, Field::Attribute(_)), "the field is not an attribute");
        Attr::from_bits(ir.attributes(self).0[field.index()])
    }

    /// An inherent attribute, or its default.
    ///
    /// # Panics
    /// If it has neither, which the verifier rules out for a required attribute.
    #[inline]
    pub fn required_attr_of(self, ir: &Ir, field: Field) -> Attr {
        self.attr_of(ir, field).unwrap_or_else(|| self.default_of(ir, field))
    }

    #[cold]
    #[inline(never)]
    fn default_of(self, ir: &Ir, field: Field) -> Attr {
        let signature = self.def(ir).signature;
        let default = signature.default_of(field);
        default.unwrap_or_else(|| panic!("{} lacks '{}'", self.name(ir), signature.name_of(field)))
    }

    /// The slot of each inherent attribute, in declaration order.
    #[inline(always)]
    pub fn inherent_slots(self, ir: &Ir) -> impl ExactSizeIterator<Item = Option<Attr>> + Clone {
        ir.attributes(self).0.iter().map(|&bits| Attr::from_bits(bits))
    }

    /// The dictionary of discardable attributes.
    #[inline(always)]
    pub fn discardable_dictionary(self, ir: &Ir) -> Attr {
        ir.attributes(self).1
    }

    /// The discardable attributes, sorted by name.
    #[inline]
    pub fn discardable_attrs(self, ir: &Ir) -> &'static [(Name, Attr)] {
        match self.discardable_dictionary(ir) {
            Attr::EMPTY_DICTIONARY => &[],
            dictionary => dictionary.as_dictionary().unwrap_or_default(),
        }
    }

    /// The inherent attributes that are present, sorted by name.
    pub fn inherent_attrs(self, ir: &Ir) -> impl Iterator<Item = (Name, Attr)> {
        let def = self.def(ir);
        let fields = if def.has(Traits::Unregistered) { &[] } else { def.signature.attributes_by_name() };
        let (names, slots) = (def.signature.attribute_names(), ir.attributes(self).0);
        fields.iter().filter_map(|field| Some((names[field.index()], Attr::from_bits(slots[field.index()])?)))
    }

    /// The inherent and discardable attributes together, sorted by name.
    pub fn attrs(self, ir: &Ir) -> SmallVec<[(Name, Attr); 8]> {
        let mut all: SmallVec<_> = self.inherent_attrs(ir).collect();
        if let discardable @ [_, ..] = self.discardable_attrs(ir) {
            all.extend_from_slice(discardable);
            all.sort_by_key(|(name, _): &(Name, Attr)| name.bytes());
        }
        all
    }

    /// The inherent or discardable attribute with this name.
    pub fn attr(self, ir: &Ir, name: &str) -> Option<Attr> {
        match self.def(ir).signature.attribute_named(name.as_bytes()) {
            Some(field) => self.attr_of(ir, field),
            None => self.discardable_dictionary(ir).get(name),
        }
    }

    /// What an unregistered op was given between `<` and `>`.
    pub fn unregistered_properties(self, ir: &Ir) -> Option<Attr> {
        self.has(ir, Traits::Unregistered).then(|| self.attr_of(ir, Field::Attribute(0)))?
    }

    /// The value of a [`Traits::ConstantLike`] op.
    #[inline]
    pub fn constant_value(self, ir: &Ir) -> Option<Attr> {
        let def = self.def(ir);
        if !def.has(Traits::ConstantLike) {
            return None;
        }
        Some(match def.constant {
            Some(value) => value(self, ir),
            None => self.required_attr_of(ir, Field::Attribute(0)),
        })
    }
}
