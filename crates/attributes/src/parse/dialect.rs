//! Everything that starts with `!` or `#`: aliases, and the types and attributes of dialects.

use terrace_source::{MlirName, Result, did_you_mean, is_identifier_part};

use super::Parser;
use crate::{Attr, AttrKind, Name, ParametricDef, Params, Type, TypeKind};

/// The token that starts at a sigil.
enum Symbol<'a> {
    /// `#name`
    Alias(&'a [u8]),
    /// `#dialect.mnemonic`
    Word(&'a [u8]),
    /// `#dialect.mnemonic<...>` or `#dialect<...>`
    WithBody,
}

enum Parsed<'a> {
    Known(&'static ParametricDef, Params),
    Opaque(Name, &'a [u8]),
}

impl<'a> Parser<'a> {
    /// Reads a type that starts with `!`.
    pub(super) fn extended_type(&mut self) -> Result<Type> {
        match self.classify_symbol()? {
            Symbol::Alias(spelling) => self.alias_use(&self.env.type_aliases, spelling),
            Symbol::Word(spelling) => self.remembered(spelling, Self::dialect_type),
            Symbol::WithBody => self.remembered(self.rest(), Self::dialect_type),
        }
    }

    /// Reads an attribute that starts with `#`, where the context implies the type `implied`.
    pub(super) fn extended_attr(&mut self, implied: Option<Type>) -> Result<Attr> {
        let start = self.offset();
        let attr = match self.classify_symbol()? {
            Symbol::Alias(spelling) => {
                let attr = self.alias_use(&self.env.attr_aliases, spelling)?;
                return self.check_implied_type(attr, implied, start);
            }
            Symbol::Word(spelling) => self.remembered(spelling, Self::dialect_attr)?,
            Symbol::WithBody => self.remembered(self.rest(), Self::dialect_attr)?,
        };
        let written = if self.eat(":") { Some(self.ty()?) } else { None };
        let Some(ty) = written.or(implied) else { return Ok(attr) };
        let attr = match *attr.kind() {
            AttrKind::Opaque { dialect, data, .. } => {
                let ty = (ty != Type::NONE).then_some(ty);
                self.measured(|_| Ok(Attr::new(AttrKind::Opaque { dialect, data, ty })))?
            }
            _ => attr,
        };
        self.check_implied_type(attr, implied, start)
    }

    #[inline]
    fn check_implied_type(&self, attr: Attr, implied: Option<Type>, start: u32) -> Result<Attr> {
        if let Some(implied) = implied
            && let Some(actual) = attr.ty()
            && actual != implied
        {
            return Err(self.error_since(
                start,
                format!("this attribute has type '{actual}', but '{implied}' is needed"),
            ));
        }
        Ok(attr)
    }

    #[inline]
    fn classify_symbol(&self) -> Result<Symbol<'a>> {
        let (text, mut ahead) = (self.rest(), self.cursor.clone());
        let name = ahead.sigil_name(self.peek())?;
        let (spelling, after) = text.split_at(1 + name.len());
        Ok(match after {
            [b'<', ..] => Symbol::WithBody,
            _ if name.contains(&b'.') => Symbol::Word(spelling),
            _ => Symbol::Alias(spelling),
        })
    }

    fn dialect_type(&mut self) -> Result<Type> {
        Ok(match self.dialect_symbol(b'!')? {
            Parsed::Known(def, params) => def.make_type(&params),
            Parsed::Opaque(dialect, data) => Type::new(TypeKind::Opaque { dialect, data }),
        })
    }

    fn dialect_attr(&mut self) -> Result<Attr> {
        Ok(match self.dialect_symbol(b'#')? {
            Parsed::Known(def, params) => def.make_attr(&params),
            Parsed::Opaque(dialect, data) => Attr::new(AttrKind::Opaque { dialect, data, ty: None }),
        })
    }

    fn dialect_symbol(&mut self, sigil: u8) -> Result<Parsed<'a>> {
        let (start, text) = (self.offset(), self.rest());
        let name = str::from_utf8(self.sigil_name(sigil)?).unwrap_or_default();
        let name_end = self.previous_end();
        let has_body = text.get(1 + name.len()) == Some(&b'<');
        let (dialect, mnemonic) =
            name.split_once('.').map_or((name, None), |(dialect, rest)| (dialect, Some(rest)));

        if !self.env.dialects().is_loaded(dialect) {
            let body = if has_body { self.balanced_body()? } else { &[] };
            self.check_unregistered(dialect, start)?;
            let data = match mnemonic {
                Some(_) => &text[dialect.len() + 2..1 + name.len() + body.len()],
                None => &body[1..body.len() - 1],
            };
            return Ok(Parsed::Opaque(Name::new(dialect), data));
        }

        let is_outermost = !std::mem::replace(&mut self.in_dialect_symbol, true);
        let parsed = self.known_symbol(sigil, dialect, mnemonic, start);
        self.in_dialect_symbol = !is_outermost;
        if !has_body {
            // A body must touch the name, so a `<` after a blank belongs to the enclosing syntax.
            self.seek(name_end);
        } else if parsed.is_err() && is_outermost {
            // Brackets that do not pair up are the likelier cause. Checking once keeps failure linear.
            self.seek(name_end);
            self.balanced_body()?;
        } else if parsed.is_ok() && self.offset() == name_end {
            return Err(self.error(format!("'{}{name}' takes no parameters", char::from(sigil))));
        }
        parsed
    }

    fn check_unregistered(&self, dialect: &str, start: u32) -> Result {
        let is_valid = dialect.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && dialect.bytes().all(is_identifier_part);
        if !is_valid {
            return Err(self.error_at(start, format!("'{dialect}' cannot be the name of a dialect")));
        }
        if !self.env.dialects().allows_unregistered() {
            let advice = "pass --allow-unregistered-dialect to keep its types and attributes as text";
            let hint = MlirName::Dialect.hint(dialect, [""; 0]);
            return Err(self.error_at(start, format!("there is no dialect '{dialect}'{hint}; {advice}")));
        }
        Ok(())
    }

    /// Reads what follows the name. Without a `mnemonic` in the name, that is `<mnemonic ...>`.
    fn known_symbol(
        &mut self,
        sigil: u8,
        dialect: &str,
        mnemonic: Option<&str>,
        start: u32,
    ) -> Result<Parsed<'a>> {
        let is_wrapped = mnemonic.is_none();
        let (start, mnemonic) = match mnemonic {
            Some(mnemonic) => (start, mnemonic),
            None => {
                self.expect("<")?;
                (self.offset(), self.keyword()?)
            }
        };
        let (dialects, is_type) = (self.env.dialects(), sigil == b'!');
        let def =
            if is_type { dialects.type_def(dialect, mnemonic) } else { dialects.attr_def(dialect, mnemonic) };
        let Some(def) = def else {
            let kind = if is_type { "type" } else { "attribute" };
            let hint = did_you_mean(mnemonic, dialects.mnemonics(dialect, is_type));
            return Err(
                self.error_at(start, format!("the {dialect} dialect has no {kind} '{mnemonic}'{hint}"))
            );
        };
        let params = def.parse_body(self)?;
        if is_wrapped {
            self.expect(">")?;
        }
        Ok(Parsed::Known(def, params))
    }

    /// Reads a type of `def`, whose `!dialect.mnemonic` may be left out.
    pub fn stripped_type(&mut self, def: &'static ParametricDef) -> Result<Type> {
        if self.peek() != b'!' {
            return self.measured(|parser| Ok(def.make_type(&def.parse_body(parser)?)));
        }
        let start = self.offset();
        let ty = self.ty()?;
        if def.type_params(ty).is_none() {
            return Err(self.error_at(start, format!("expected a type '!{def}', found '{ty}'")));
        }
        Ok(ty)
    }

    /// Reads an attribute of `def`, whose `#dialect.mnemonic` may be left out.
    pub fn stripped_attr(&mut self, def: &'static ParametricDef) -> Result<Attr> {
        if self.peek() != b'#' {
            return self.measured(|parser| Ok(def.make_attr(&def.parse_body(parser)?)));
        }
        let start = self.offset();
        let attr = self.attr()?;
        if def.attr_params(attr).is_none() {
            return Err(self.error_at(start, format!("expected an attribute '#{def}', found '{attr}'")));
        }
        Ok(attr)
    }
}
