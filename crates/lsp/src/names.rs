//! Which definition each `%value`, `^block`, `@symbol`, `#alias` and `!alias` means.

use std::ops::Range;

use terrace_ir::Types;
use terrace_source::Cursor;
use terrace_text::inspection::{Scope, SymbolOp};

use crate::document::Document;
use crate::tokens::{self, Token};

/// The scopes of a document, each before those inside it.
pub(crate) struct Names(Vec<Scope>);

#[derive(Clone)]
pub(crate) struct Definition<'a> {
    pub token: Token<'a>,
    /// Where the name is visible without qualification.
    pub scope: Range<u32>,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Value(&'a Types),
    Block,
    Symbol(&'a SymbolOp),
    Alias,
}

/// All the definitions of one name, in the order of their scopes.
pub(crate) struct Namesakes<'a> {
    document: &'a Document,
    names: &'a Names,
    definitions: Vec<Definition<'a>>,
    /// Positions in `definitions`, in the order of their tokens.
    by_token: Vec<usize>,
}

impl Names {
    pub fn new(mut scopes: Vec<Scope>) -> Self {
        scopes.sort_by_key(|scope| scope.range.start);
        Self(scopes)
    }

    pub fn scopes(&self) -> &[Scope] {
        &self.0
    }

    /// The scopes around `offset`, innermost first.
    pub fn around(&self, offset: u32) -> impl Iterator<Item = &Scope> {
        let started = &self.0[..self.0.partition_point(|scope| scope.range.start <= offset)];
        started.iter().rev().filter(move |scope| offset <= scope.range.end)
    }

    /// The definitions of the name that `token` has.
    pub fn namesakes<'a>(&'a self, document: &'a Document, token: &Token<'_>) -> Namesakes<'a> {
        let (sigil, name) = (token.text[0], token.name());
        let mut definitions = Vec::new();
        let mut outermost_end = 0;
        for scope in &self.0 {
            let is_top_level = scope.range.start >= outermost_end;
            outermost_end = outermost_end.max(scope.range.end);
            let may_be = |offset: u32| document.text()[offset as usize + 1..].starts_with(&name);
            match sigil {
                b'#' | b'!' if !is_top_level => {}
                b'@' => definitions.extend(
                    scope
                        .symbols
                        .iter()
                        .filter(|op| op.name.bytes() == &*name)
                        .filter_map(|op| symbol(document, scope, op)),
                ),
                _ => definitions.extend(
                    defined_in(document, scope, sigil, may_be).filter(|found| found.token.text == token.text),
                ),
            }
        }
        let mut by_token: Vec<_> = (0..definitions.len()).collect();
        by_token.sort_by_key(|&index| definitions[index].token.range.start);
        Namesakes { document, names: self, definitions, by_token }
    }

    /// The definition that `token` is, or means. The name of a symbol in the generic form is a plain string.
    pub fn resolve<'a>(&'a self, document: &'a Document, token: &Token<'_>) -> Option<Definition<'a>> {
        if token.sigil().is_some() {
            return self.namesakes(document, token).resolve(token).cloned();
        }
        let scope = self.around(token.range.start).next()?;
        let op = scope.symbols.iter().find(|op| op.range.contains(&token.range.start))?;
        symbol(document, scope, op).filter(|found| found.token.range == token.range)
    }
}

/// What `scope` itself defines with `sigil`. Only at the top level does it make sense to ask for aliases.
pub(crate) fn defined_in<'a>(
    document: &'a Document,
    scope: &'a Scope,
    sigil: u8,
    wanted: impl Fn(u32) -> bool + Copy,
) -> impl Iterator<Item = Definition<'a>> {
    let found = move |offset, kind| Definition {
        token: Token::starting_at(document, offset),
        scope: scope.range.clone(),
        kind,
    };
    let values = (sigil == b'%').then_some(&scope.values).into_iter().flatten();
    let labels = (sigil == b'^').then_some(&scope.labels).into_iter().flatten();
    let symbols = (sigil == b'@').then_some(&scope.symbols).into_iter().flatten();
    let aliases =
        matches!(sigil, b'#' | b'!').then(|| alias_definitions(document, scope.range.clone(), sigil));
    let offsets = (values.map(|(offset, types)| (*offset, Kind::Value(types))))
        .chain(labels.map(|&offset| (offset, Kind::Block)))
        .chain(aliases.into_iter().flatten().map(|offset| (offset, Kind::Alias)));
    let named =
        offsets.filter(move |&(offset, _)| wanted(offset)).map(move |(offset, kind)| found(offset, kind));
    named.chain(symbols.filter_map(move |op| symbol(document, scope, op)))
}

/// Nothing but the definition of an alias starts a line with such a name and `=`.
fn alias_definitions(document: &Document, range: Range<u32>, sigil: u8) -> impl Iterator<Item = u32> {
    let text = document.text();
    let sigils = memchr::memchr_iter(sigil, document.slice(&range)).map(move |at| at + range.start as usize);
    let is_definition = move |&at: &usize| {
        let mut cursor = Cursor::new(text, at..text.len());
        let starts_line =
            text[..at].iter().rev().find(|byte| !b" \t".contains(byte)).is_none_or(|&byte| byte == b'\n');
        starts_line && cursor.sigil_name(sigil).is_ok() && cursor.at("=")
    };
    sigils.filter(is_definition).map(|at| at as u32)
}

/// Finds the `@name` in an op's text, or else the string after `sym_name =`.
pub(crate) fn symbol<'a>(document: &'a Document, scope: &Scope, op: &'a SymbolOp) -> Option<Definition<'a>> {
    let is_generic = document.slice(&op.range).starts_with(b"\"");
    let mut tokens = tokens::within(document, op.range.clone())
        .skip_while(|token| is_generic && token.text != b"sym_name");
    let first = if is_generic { b'"' } else { b'@' };
    let token = tokens.find(|token| token.text[0] == first && token.name() == op.name.bytes())?;
    Some(Definition { token, scope: scope.range.clone(), kind: Kind::Symbol(op) })
}

impl<'a> Namesakes<'a> {
    pub fn all(&self) -> &[Definition<'a>] {
        &self.definitions
    }

    /// The one that `token`, which has their name, is or means.
    pub fn resolve(&self, token: &Token<'_>) -> Option<&Definition<'a>> {
        let offset = token.range.start;
        if let Ok(at) =
            self.by_token.binary_search_by_key(&offset, |&index| self.definitions[index].token.range.start)
        {
            return Some(&self.definitions[self.by_token[at]]);
        }
        if token.text[0] == b'@' && self.document.slice(&(0..offset)).trim_ascii_end().ends_with(b"::") {
            let before =
                tokens::on_line(self.document, offset).take_while(|other| other.range.start < offset);
            let parent =
                self.names.resolve(self.document, &before.filter(|other| other.text[0] == b'@').last()?)?;
            let Kind::Symbol(parent) = parent.kind else { return None };
            return self.definitions.iter().find(|found| parent.range.contains(&found.scope.start));
        }
        let started =
            &self.definitions[..self.definitions.partition_point(|found| found.scope.start <= offset)];
        started.iter().rev().find(|found| found.scope.contains(&offset))
    }
}
