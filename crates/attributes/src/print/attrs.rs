//! The text of attributes.

use terrace_numbers::ApInt;

use super::{AttrPrinter, Usage};
use crate::{Attr, AttrConstraint, AttrForm, AttrKind, Name, Type};

/// When a typed attribute is followed by ` : type`. The type `none` never is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TypeSuffix {
    Always,
    /// Unless it is the type that a bare number gets: `i64` or `f64`.
    UnlessDefault,
    Never,
}

impl AttrPrinter<'_> {
    /// Writes an attribute, or its alias.
    #[inline]
    pub fn attr(&mut self, attr: Attr) -> &mut Self {
        self.attr_with(attr, TypeSuffix::Always)
    }

    /// Writes an attribute without its trailing ` : type`.
    #[inline]
    pub fn attr_without_type(&mut self, attr: Attr) -> &mut Self {
        self.attr_with(attr, TypeSuffix::Never)
    }

    /// Writes `name = value`, or only the name if the value is `unit`.
    pub fn named_attr(&mut self, name: Name, value: Attr) -> &mut Self {
        self.keyword_or_string(name.bytes());
        if value == Attr::UNIT { self } else { self.text(" = ").attr(value) }
    }

    /// Writes a dialect attribute without `#dialect.mnemonic`, unless it has an alias or nothing else.
    pub fn stripped_attr(&mut self, attr: Attr) -> &mut Self {
        match *attr.kind() {
            AttrKind::Dialect { def, params }
                if self.refer_to(attr, Usage::Plain) || self.stripped_body(def, params) =>
            {
                self
            }
            _ => self.attr(attr),
        }
    }

    /// Writes an attribute as assembly formats do, without what its constraint implies.
    ///
    /// One that does not have the constraint's form is written in full.
    pub fn constrained(&mut self, attr: Attr, constraint: &AttrConstraint) -> &mut Self {
        if self.is_collecting() && !attr.may_have_alias() {
            return self;
        }
        match (constraint.form, attr.kind()) {
            (AttrForm::Typed(implied), _) if attr.ty() == Some(implied) => self.attr_without_type(attr),
            (AttrForm::SymbolName, AttrKind::String { bytes, .. }) => self.text("@").keyword_or_string(bytes),
            (AttrForm::DenseArray(implied), &AttrKind::DenseArray { element, words })
                if element == implied =>
            {
                self.text("[").array_elements(element, words).text("]")
            }
            (AttrForm::Dialect(implied), &AttrKind::Dialect { def, .. }) if def == implied => {
                self.stripped_attr(attr)
            }
            (AttrForm::Enum(def), _) => {
                def.print_attr(attr, self);
                self
            }
            (AttrForm::Custom { print, .. }, _) => {
                print(self, attr);
                self
            }
            _ => self.attr(attr),
        }
    }

    #[inline]
    pub(super) fn attr_with(&mut self, attr: Attr, suffix: TypeSuffix) -> &mut Self {
        let usage = if suffix == TypeSuffix::Never { Usage::Untyped } else { Usage::Plain };
        if self.refer_to(attr, usage) { self } else { self.spell_attr(attr, suffix) }
    }

    /// Writes the outermost level of an attribute itself, never its alias.
    pub(super) fn spell_attr(&mut self, attr: Attr, suffix: TypeSuffix) -> &mut Self {
        let has_default_type = self.attr_value(attr);
        match suffix {
            TypeSuffix::Never => self,
            TypeSuffix::UnlessDefault if has_default_type => self,
            _ => match attr.ty() {
                Some(ty) if ty != Type::NONE && attr.as_bool().is_none() => self.text(" : ").ty(ty),
                _ => self,
            },
        }
    }

    /// Writes what comes before the type, and tells whether that alone would read back the same.
    fn attr_value(&mut self, attr: Attr) -> bool {
        match *attr.kind() {
            AttrKind::Unit => self.text("unit"),
            AttrKind::Integer { ty: Type::I1, value } => self.bool(value != 0),
            AttrKind::Integer { ty: Type::I64, value } => {
                self.int(value);
                return true;
            }
            AttrKind::Integer { ty, value } if value < 0 && ty.is_unsigned_integer() => {
                self.int(value as u64)
            }
            AttrKind::Integer { value, .. } => self.int(value),
            AttrKind::WideInteger { ty, words } => {
                let value = ApInt::from_words(ty.bit_width().unwrap_or_default(), words);
                self.apint(&value, !ty.is_unsigned_integer())
            }
            AttrKind::Float(value) => {
                let is_hex = value.write(&mut self.out);
                return !is_hex && Type::float(value.format()) == Type::F64;
            }
            AttrKind::String { bytes, .. } => self.string(bytes),
            AttrKind::Type(ty) => self.ty(ty),
            AttrKind::Array(items) => self
                .text("[")
                .join(", ", items, |printer, &item| printer.attr_with(item, TypeSuffix::UnlessDefault))
                .text("]"),
            AttrKind::Dictionary(entries) => self
                .text("{")
                .join(", ", entries, |printer, &(name, value)| printer.named_attr(name, value))
                .text("}"),
            AttrKind::SymbolRef { root, nested } => nested
                .iter()
                .fold(self.symbol_name(root), |printer, &name| printer.text("::").symbol_name(name)),
            AttrKind::AffineMap(map) => {
                map.write(&mut self.text("affine_map<").out);
                self.text(">")
            }
            AttrKind::IntegerSet(set) => {
                set.write(&mut self.text("affine_set<").out);
                self.text(">")
            }
            AttrKind::DenseArray { element, words: [] } => self.text("array<").ty(element).text(">"),
            AttrKind::DenseArray { element, words } => {
                self.text("array<").ty(element).text(": ").array_elements(element, words).text(">")
            }
            AttrKind::Dense { .. } | AttrKind::DenseStrings { .. } => self.dense(attr),
            AttrKind::DenseResource { key, .. } => {
                self.text("dense_resource<").keyword_or_string(key.bytes()).text(">")
            }
            AttrKind::Sparse { indices, values, .. } => self.sparse(indices, values),
            AttrKind::Strided { offset, strides } => self.strided(offset, strides),
            AttrKind::Distinct { referent, .. } => self.distinct(attr, referent),
            AttrKind::Opaque { dialect, data, .. } => {
                self.dialect_symbol("#", dialect.bytes(), |printer| _ = printer.bytes(data))
            }
            AttrKind::Location(_) => self.spell_location(attr),
            AttrKind::Dialect { def, params } => {
                self.dialect_symbol("#", def.dialect.as_bytes(), |printer| {
                    def.print_body(params, printer.text(def.mnemonic));
                })
            }
        };
        false
    }

    /// Writes `true` or `false`.
    pub fn bool(&mut self, value: bool) -> &mut Self {
        self.text(if value { "true" } else { "false" })
    }

    pub(super) fn apint(&mut self, value: &ApInt, signed: bool) -> &mut Self {
        value.write_decimal(&mut self.out, signed);
        self
    }

    fn strided(&mut self, offset: i64, strides: &[i64]) -> &mut Self {
        self.text("strided<[").join(", ", strides, |printer, &stride| printer.size(stride)).text("]");
        if offset != 0 {
            self.text(", offset: ").size(offset);
        }
        self.text(">")
    }

    fn distinct(&mut self, attr: Attr, referent: Attr) -> &mut Self {
        let number = self.aliases.and_then(|aliases| aliases.distinct_number(attr)).unwrap_or_else(|| {
            let next = self.aliases.map_or(0, |aliases| aliases.distinct_count())
                + self.local_distinct_numbers.len();
            *self.local_distinct_numbers.entry(attr).or_insert(next)
        });
        self.text("distinct[").int(number).text("]<");
        if referent != Attr::UNIT {
            self.attr(referent);
        }
        self.text(">")
    }
}
