//! Reads types, attributes and locations from text.
//!
//! A [`Parser`] belongs to one thread. What a whole file shares, such as its aliases, lives in the
//! [`ParseEnv`] behind it.

mod alias_map;
mod attrs;
mod constrained;
mod dense_array;
mod dialect;
mod elements;
mod env;
mod hex;
mod literal;
mod locations;
mod numbers;
mod shaped;
mod sparse;
mod spellings;
mod types;

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;
use terrace_source::{Cursor, Diagnostic, Place, Result, Tokens};
use terrace_support::limits::{MAX_EXPANDED_NODES, MAX_NESTING};

pub use self::env::{AliasDefinition, AliasValue, DialectLookup, ParseEnv};
pub use self::hex::decode_hex;
pub use self::shaped::Dimensions;
use self::spellings::Spellings;
use crate::{Attr, Type};

/// A short list of types.
pub type Types = SmallVec<[Type; 6]>;

/// A [`Cursor`] that also reads types, attributes and locations.
///
/// It remembers the spellings that it has read, so keep one for as much of a file as possible.
pub struct Parser<'a> {
    cursor: Cursor<'a>,
    env: &'a ParseEnv<'a>,
    spellings: Spellings,
    in_dialect_symbol: bool,
}

impl<'a> Parser<'a> {
    /// A parser that starts where `cursor` is.
    pub fn new(cursor: Cursor<'a>, env: &'a ParseEnv<'a>) -> Self {
        Self { cursor, env, spellings: Spellings::default(), in_dialect_symbol: false }
    }

    /// What this parser shares with the others that read the same file.
    #[inline]
    pub fn env(&self) -> &'a ParseEnv<'a> {
        self.env
    }

    /// Reads a type or attribute that holds others, as one more level of nesting.
    #[inline]
    fn compound<T: Handle>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.measured(|parser| parser.nested(read))
    }

    /// Checks what `read` gives against the limits, since aliases let a short text name a deep or huge value.
    #[inline]
    fn measured<T: Handle>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.offset();
        let value = read(self)?;
        let (depth, nodes) = value.extent();
        if depth > MAX_NESTING || nodes > MAX_EXPANDED_NODES {
            return Err(self.past_limit(start, depth));
        }
        Ok(value)
    }

    #[cold]
    fn past_limit(&self, start: u32, depth: u32) -> Diagnostic {
        let excess = if depth > MAX_NESTING {
            format!("nests deeper than the limit of {MAX_NESTING} levels")
        } else {
            format!("has more than the limit of {MAX_EXPANDED_NODES} parts")
        };
        self.error_at(start, format!("with its aliases written out, this {excess}"))
    }

    /// An error about the text from `start`, which MLIR reports on the line of the next token.
    ///
    /// Tests that expect errors by line rely on that line; within it, `start` is the better place.
    #[cold]
    fn error_since(&self, start: u32, message: impl Into<String>) -> Diagnostic {
        if self.text_between(start, self.offset()).contains(&b'\n') {
            return self.error(message);
        }
        self.error_at(start, message)
    }

    fn text_between(&self, start: u32, end: u32) -> &'a [u8] {
        self.bytes().get(start as usize..end as usize).unwrap_or_default()
    }
}

impl<'a> Deref for Parser<'a> {
    type Target = Cursor<'a>;

    #[inline]
    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl<'a> DerefMut for Parser<'a> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }
}

impl<'a> Tokens<'a> for Parser<'a> {
    #[inline]
    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }
}

/// What reading a [`Type`] and reading an [`Attr`] have in common.
trait Handle: Copy {
    fn pack(self) -> u32;
    fn unpack(bits: u32) -> Option<Self>;
    /// The depth and the number of nodes, with aliases written out.
    fn extent(self) -> (u32, u32);
}

macro_rules! handle {
    ($($handle:ty),*) => {$(
        impl Handle for $handle {
            #[inline]
            fn pack(self) -> u32 {
                self.to_bits()
            }

            #[inline]
            fn unpack(bits: u32) -> Option<Self> {
                Self::from_bits(bits)
            }

            #[inline]
            fn extent(self) -> (u32, u32) {
                (self.depth(), self.expanded_nodes())
            }
        }
    )*};
}
handle!(Type, Attr);

/// Places an error that has no place yet at `offset`.
fn placed<T>(result: Result<T>, offset: u32) -> Result<T> {
    result.map_err(|error| error.or_at(|| Place::Offset(offset)))
}
