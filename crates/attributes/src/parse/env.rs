//! What the parsers of one file share: its dialects, aliases and distinct attributes.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use terrace_source::{Diagnostic, Place, Result, did_you_mean, error};

use super::Parser;
use super::alias_map::AliasMap;
use crate::{Attr, ParametricDef, Type};

/// The dialects whose types and attributes a text may use.
pub trait DialectLookup: Sync {
    /// Whether the dialect is known, so that its types and attributes must be too.
    fn is_loaded(&self, dialect: &str) -> bool;
    /// The definition of `!dialect.mnemonic`.
    fn type_def(&self, dialect: &str, mnemonic: &str) -> Option<&'static ParametricDef>;
    /// The definition of `#dialect.mnemonic`.
    fn attr_def(&self, dialect: &str, mnemonic: &str) -> Option<&'static ParametricDef>;
    /// The mnemonics of the dialect's types, or else of its attributes, for suggestions.
    fn mnemonics(&self, dialect: &str, types: bool) -> Vec<&'static str>;
    /// Whether types and attributes of unknown dialects are kept as opaque text.
    fn allows_unregistered(&self) -> bool;
}

/// What an alias stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasValue {
    /// `#name = attribute`
    Attr(Attr),
    /// `!name = type`
    Type(Type),
}

/// An alias that has been read, and that [`ParseEnv::define`] makes usable.
#[derive(Clone, Copy, Debug)]
pub struct AliasDefinition<'a> {
    /// The name, without its sigil.
    pub name: &'a [u8],
    /// What the name stands for.
    pub value: AliasValue,
    /// The offset of the sigil.
    pub start: u32,
    /// The offset past the value, from which the alias is visible.
    pub end: u32,
}

/// The state of reading one file, shared by all the parsers that work on it.
pub struct ParseEnv<'a> {
    dialects: &'a dyn DialectLookup,
    pub(super) attr_aliases: AliasMap<Attr>,
    pub(super) type_aliases: AliasMap<Type>,
    /// For each number in `distinct[N]`, the distinct attribute and its referent.
    distinct: Mutex<FxHashMap<u64, (Attr, Attr)>>,
    id: u64,
}

impl<'a> ParseEnv<'a> {
    /// The state at the start of a file.
    pub fn new(dialects: &'a dyn DialectLookup) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self {
            dialects,
            attr_aliases: AliasMap::default(),
            type_aliases: AliasMap::default(),
            distinct: Mutex::default(),
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
        }
    }

    /// The dialects that the file may use.
    pub fn dialects(&self) -> &'a dyn DialectLookup {
        self.dialects
    }

    /// A number that no other parse has, to keep the identified types of two files apart.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Makes an alias visible to the text that follows its definition. Fails if the name is taken.
    pub fn define(&self, definition: AliasDefinition<'_>) -> Result {
        let AliasDefinition { name, value, start, end } = definition;
        let (sigil, earlier) = match value {
            AliasValue::Attr(attr) => {
                ('#', self.attr_aliases.insert(name, start, end, attr).map(|alias| alias.start))
            }
            AliasValue::Type(ty) => {
                ('!', self.type_aliases.insert(name, start, end, ty).map(|alias| alias.start))
            }
        };
        let Some(earlier) = earlier else { return Ok(()) };
        Err(error!("the alias '{sigil}{}' is defined twice", name.escape_ascii())
            .at(Place::Offset(start.max(earlier)))
            .with_note(Place::Offset(start.min(earlier)), "the first definition is here"))
    }

    /// What `#name` stands for, wherever in the file it is defined.
    #[inline]
    pub fn attr_alias(&self, name: &[u8]) -> Option<Attr> {
        self.attr_aliases.get(name).map(|alias| alias.value)
    }

    /// Makes the numbers in `distinct[..]` start afresh, for a text that was written by itself.
    pub fn forget_distinct(&self) {
        self.distinct.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// The attribute that `distinct[number]` names in this file, and the referent that it was first given.
    pub(super) fn distinct(&self, number: u64, referent: Attr) -> (Attr, Attr) {
        let mut known = self.distinct.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(number).or_insert_with(|| (Attr::distinct(referent), referent))
    }
}

impl<'a> Parser<'a> {
    /// Reads `#name = attribute` or `!name = type`.
    pub fn alias_definition(&mut self) -> Result<AliasDefinition<'a>> {
        let start = self.offset();
        let sigil = if self.peek() == b'!' { b'!' } else { b'#' };
        let name = self.sigil_name(sigil)?;
        if name.contains(&b'.') {
            return Err(
                self.error_at(start, "an alias cannot have a '.' in its name; such names belong to dialects")
            );
        }
        self.expect("=")?;
        let value = if sigil == b'!' { AliasValue::Type(self.ty()?) } else { AliasValue::Attr(self.attr()?) };
        Ok(AliasDefinition { name, value, start, end: self.previous_end() })
    }

    /// Reads the use of an alias, given its `spelling` with the sigil.
    #[inline]
    pub(super) fn alias_use<T: Copy>(&mut self, aliases: &AliasMap<T>, spelling: &[u8]) -> Result<T> {
        let start = self.offset();
        self.advance(spelling.len());
        match aliases.get(&spelling[1..]) {
            Some(alias) if alias.end <= start => Ok(alias.value),
            _ => Err(self.undefined_alias(aliases, spelling, start)),
        }
    }

    #[cold]
    fn undefined_alias<T>(&self, aliases: &AliasMap<T>, spelling: &[u8], start: u32) -> Diagnostic {
        let (sigil, word) = (char::from(spelling[0]), String::from_utf8_lossy(spelling));
        let visible = aliases.names_before(start).map(|name| format!("{sigil}{}", name.escape_ascii()));
        let message =
            format!("no alias '{word}' is defined before this point{}", did_you_mean(&word, visible));
        self.error_at(start, message)
    }
}
