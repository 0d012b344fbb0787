//! Definitions, references, renaming and the outline of a document.

use std::collections::HashMap;
use std::ops::Range;

use gen_lsp_types::{DocumentSymbol, Location, SymbolKind, TextEdit, WorkspaceEdit};
use terrace_ir::Traits;
use terrace_source::{Result, bail, ensure, is_bare_identifier, is_suffix_identifier, write_escaped};

use crate::document::Document;
use crate::names::{self, Definition, Kind, Names};
use crate::tokens::{self, Token};

/// A place in a document that a request is about.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub document: &'a Document,
    pub names: &'a Names,
    pub offset: u32,
}

impl<'a> Subject<'a> {
    /// The token here. On the `#1` of `%name#1`, it is the name.
    pub fn token(self) -> Option<Token<'a>> {
        let token = Token::at(self.document, self.offset)?;
        let value =
            || tokens::on_line(self.document, self.offset).find(|other| other.range.end == token.range.start);
        Some(
            (token.text[0] == b'#')
                .then(value)
                .flatten()
                .filter(|value| value.text[0] == b'%')
                .unwrap_or(token),
        )
    }

    pub fn definition(self) -> Option<Definition<'a>> {
        self.names.resolve(self.document, &self.token()?)
    }

    pub fn references(self, with_definition: bool) -> Option<Vec<Location>> {
        let definition = self.definition()?;
        let all = with_definition.then(|| definition.token.clone()).into_iter().chain(self.uses(&definition));
        Some(all.map(|token| self.document.location(&token.range)).collect())
    }

    fn uses(self, definition: &Definition<'_>) -> Vec<Token<'a>> {
        let (sigil, name) = (definition.token.sigil().unwrap_or(b'@'), definition.token.name());
        // A symbol can be named from outside its table.
        let range =
            if sigil == b'@' { 0..self.document.text().len() as u32 } else { definition.scope.clone() };
        let mut uses = tokens::named(self.document, range, sigil, &name);
        if let Some(namesakes) = uses.first().map(|token| self.names.namesakes(self.document, token)) {
            let means_it = |token: &Token<'_>| {
                namesakes.resolve(token).is_some_and(|found| found.token == definition.token)
            };
            uses.retain(|token| *token != definition.token && means_it(token));
        }
        uses
    }

    /// The part of the name here that a new name replaces.
    pub fn renamable(self) -> Option<Range<u32>> {
        self.definition().and(self.token()).map(|token| without_sigil(&token))
    }

    pub fn rename(self, new_name: &str) -> Result<WorkspaceEdit> {
        let Some(definition) = self.definition() else {
            bail!("there is no value, block, symbol or alias here")
        };
        let sigil = definition.token.sigil().unwrap_or(b'@');
        let typed = new_name.strip_prefix(char::from(sigil)).unwrap_or(new_name).as_bytes();
        let name = Token { range: 0..0, text: &[&[sigil], typed].concat() }.name().into_owned();
        let is_valid = match definition.kind {
            Kind::Symbol(_) => !name.is_empty(),
            Kind::Alias => is_suffix_identifier(&name) && !name.contains(&b'.'),
            Kind::Value(_) | Kind::Block => is_suffix_identifier(&name),
        };
        ensure!(is_valid, "'{new_name}' cannot follow '{}'", char::from(sigil));
        ensure!(!self.is_taken(&definition, sigil, &name), "the name '{new_name}' is already in use there");

        let mut quoted = vec![b'"'];
        write_escaped(&mut quoted, &name);
        quoted.push(b'"');
        let edit = |token: Token<'_>| {
            let is_bare = token.sigil().is_some_and(|sigil| sigil != b'@' || is_bare_identifier(&name));
            let text = String::from_utf8_lossy(if is_bare { &name } else { &quoted });
            TextEdit::new(self.document.range(&without_sigil(&token)), text.into_owned())
        };
        let edits = [definition.token.clone()].into_iter().chain(self.uses(&definition)).map(edit).collect();
        let changes = Some(HashMap::from([(self.document.uri.clone(), edits)]));
        Ok(WorkspaceEdit { changes, ..WorkspaceEdit::default() })
    }

    /// Whether another definition has `name`, in a scope that it could not share with `definition`.
    fn is_taken(self, definition: &Definition<'_>, sigil: u8, name: &[u8]) -> bool {
        let probe = Token { range: 0..0, text: &[&[sigil], name].concat() };
        let clashes = |other: &Definition<'_>| match definition.kind {
            Kind::Value(_) => {
                other.scope.start < definition.scope.end && definition.scope.start < other.scope.end
            }
            _ => other.scope == definition.scope,
        };
        let namesakes = self.names.namesakes(self.document, &probe);
        namesakes.all().iter().any(|other| other.token != definition.token && clashes(other))
    }
}

fn without_sigil(token: &Token<'_>) -> Range<u32> {
    token.range.start + u32::from(token.sigil().is_some())..token.range.end
}

/// The symbols of a document, each with those that it holds.
pub(crate) fn outline(document: &Document, names: &Names) -> Vec<DocumentSymbol> {
    let ops = names.scopes().iter().flat_map(|scope| scope.symbols.iter().map(move |op| (scope, op)));
    let mut symbols: Vec<_> =
        ops.filter_map(|(scope, op)| Some((op, names::symbol(document, scope, op)?))).collect();
    symbols.sort_by_key(|(op, _)| std::cmp::Reverse(op.range.start));
    // Going backwards, what an op holds is complete before the op is reached. The earliest is on top.
    let mut finished: Vec<(u32, DocumentSymbol)> = Vec::new();
    for (op, definition) in symbols {
        let outside = finished.partition_point(|&(start, _)| start >= op.range.end);
        let children = finished.drain(outside..).rev().map(|(_, child)| child).collect();
        let kind = match (op.def.has(Traits::SymbolTable), op.def.signature.attribute_named(b"function_type"))
        {
            (true, _) => SymbolKind::Module,
            (_, Some(_)) => SymbolKind::Function,
            _ => SymbolKind::Variable,
        };
        #[expect(deprecated, reason = "the struct has no default")]
        let symbol = DocumentSymbol {
            name: format!("@{}", op.name),
            detail: Some(op.def.name.to_owned()),
            kind,
            tags: None,
            deprecated: None,
            range: document.range(&op.range),
            selection_range: document.range(&definition.token.range),
            children: Some(children),
        };
        finished.push((op.range.start, symbol));
    }
    finished.into_iter().rev().map(|(_, symbol)| symbol).collect()
}
