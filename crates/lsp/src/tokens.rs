//! The names and words on a line. Strings and comments end with their line, so no more need be read.

use std::borrow::Cow;
use std::ops::Range;

use terrace_source::{Cursor, token_end};

use crate::document::Document;

/// What starts a name of each kind.
pub(crate) const SIGILS: &[u8] = b"%^@#!";

#[derive(Clone, PartialEq)]
pub(crate) struct Token<'a> {
    pub range: Range<u32>,
    pub text: &'a [u8],
}

impl<'a> Token<'a> {
    /// The token that starts at `offset`.
    pub fn starting_at(document: &'a Document, offset: u32) -> Self {
        let (text, start) = (document.text(), offset as usize);
        let end = token_end(text, start).unwrap_or(start + 1);
        Self { range: offset..end as u32, text: &text[start..end] }
    }

    /// The token that holds `offset`. At the end of a name or word, that counts too.
    pub fn at(document: &'a Document, offset: u32) -> Option<Self> {
        let mut touching =
            on_line(document, offset).filter(|token| (token.range.start..=token.range.end).contains(&offset));
        let (first, second) = (touching.next()?, touching.next());
        Some(second.filter(Token::is_name_or_word).unwrap_or(first))
    }

    pub fn is_name_or_word(&self) -> bool {
        self.text.len() > 1 || self.text[0].is_ascii_alphabetic() || self.sigil().is_some()
    }

    pub fn sigil(&self) -> Option<u8> {
        Some(self.text[0]).filter(|first| SIGILS.contains(first))
    }

    /// The text without its sigil, quotes and escapes.
    pub fn name(&self) -> Cow<'a, [u8]> {
        let rest = &self.text[usize::from(self.sigil().is_some())..];
        rest.starts_with(b"\"").then(|| Cursor::over(rest).string().ok()).flatten().unwrap_or(rest.into())
    }
}

/// The tokens of the line that holds `offset`.
pub(crate) fn on_line(document: &Document, offset: u32) -> impl Iterator<Item = Token<'_>> {
    within(document, document.line_at(offset))
}

/// The tokens in `range`, which starts outside any string or comment.
pub(crate) fn within(document: &Document, range: Range<u32>) -> impl Iterator<Item = Token<'_>> {
    let mut cursor = Cursor::new(document.text(), range.start as usize..range.end as usize);
    std::iter::from_fn(move || {
        let token = (!cursor.at_end()).then(|| Token::starting_at(document, cursor.offset()))?;
        cursor.seek(token.range.end);
        Some(token)
    })
}

/// The tokens in `range` that have this sigil and name, in order.
pub(crate) fn named<'a>(document: &'a Document, range: Range<u32>, sigil: u8, name: &[u8]) -> Vec<Token<'a>> {
    let (text, mut found, mut searched) = (document.text(), Vec::new(), 0);
    let may_be =
        |&at: &usize| text[at + 1..].starts_with(name) || sigil == b'@' && text[at + 1..].starts_with(b"\"");
    let sigils = memchr::memchr_iter(sigil, document.slice(&range)).map(|at| at + range.start as usize);
    for offset in sigils.filter(may_be).map(|at| at as u32) {
        if offset >= searched {
            searched = document.line_at(offset).end;
            let is_wanted =
                |token: &Token<'_>| token.sigil() == Some(sigil) && range.contains(&token.range.start);
            found.extend(on_line(document, offset).filter(|token| is_wanted(token) && token.name() == name));
        }
    }
    found
}
