//! What may be typed at a place.

use gen_lsp_types::{CompletionItem, CompletionItemKind as ItemKind, CompletionList, TextEdit};
use terrace_ir::Context;
use terrace_numbers::FloatFormat;
use terrace_reference::{first_line, parametric_defs};

use crate::names::{Definition, Kind, defined_in};
use crate::navigation::Subject;
use crate::tokens::{self, Token};

/// With more candidates than this, the editor is told to ask again as the name grows.
const MOST_ITEMS: usize = 3000;

const BUILTIN_TYPES: &str = "i1 i8 i16 i32 i64 index none complex memref tensor tuple vector";
const BUILTIN_ATTRIBUTES: &str =
    "affine_map affine_set array dense dense_resource distinct false loc sparse strided true unit";

/// A label, its kind, and a line about it.
type Candidate = (String, ItemKind, String);

impl Subject<'_> {
    pub fn completions(self, context: &Context) -> CompletionList {
        let Some(typed) = self.typed() else { return CompletionList::default() };
        let candidates = match typed.text.first() {
            Some(&sigil) if tokens::SIGILS.contains(&sigil) => self.named(context, sigil),
            _ if self.may_start_op(typed.range.start) => self.ops(context),
            _ => builtins(),
        };
        let (typed_text, range) = (String::from_utf8_lossy(typed.text), self.document.range(&typed.range));
        let is_incomplete = candidates.len() > MOST_ITEMS;
        let kept =
            candidates.into_iter().filter(|(label, ..)| !is_incomplete || label.starts_with(&*typed_text));
        let item = |(label, kind, detail): Candidate| CompletionItem {
            text_edit: Some(TextEdit::new(range, label.clone()).into()),
            label,
            kind: Some(kind),
            detail: Some(detail).filter(|detail| !detail.is_empty()),
            ..CompletionItem::default()
        };
        CompletionList {
            is_incomplete,
            items: kept.take(MOST_ITEMS).map(item).collect(),
            ..CompletionList::default()
        }
    }

    /// The start of a name or word up to the cursor, which may be empty. There is none in a string or a comment.
    fn typed(&self) -> Option<Token<'_>> {
        let line = self.document.line_at(self.offset);
        let last = tokens::on_line(self.document, self.offset)
            .take_while(|token| token.range.start < self.offset)
            .last();
        let end = last.as_ref().map_or(line.start, |token| token.range.end.min(self.offset));
        self.document.slice(&(end..self.offset)).trim_ascii().is_empty().then_some(())?;
        let range = match last.filter(|token| end == self.offset && token.is_name_or_word()) {
            Some(token) if token.text[0] == b'"' => return None,
            Some(token) => token.range.start..self.offset,
            None => self.offset..self.offset,
        };
        Some(Token { text: self.document.slice(&range), range })
    }

    fn named(self, context: &Context, sigil: u8) -> Vec<Candidate> {
        let mut scopes: Vec<_> = self.names.around(self.offset).collect();
        match sigil {
            b'%' => {}
            b'^' => scopes.truncate(1),
            b'@' => scopes = scopes.into_iter().find(|scope| !scope.symbols.is_empty()).into_iter().collect(),
            _ => scopes = scopes.pop().into_iter().collect(),
        }
        let line_start = self.document.line_at(self.offset).start;
        let is_usable = |offset: u32| sigil != b'%' || offset < line_start;
        let defined = scopes.into_iter().flat_map(|scope| defined_in(self.document, scope, sigil, is_usable));
        let of_dialects = context.dialects().into_iter().flat_map(parametric_defs);
        let of_dialects = of_dialects.filter(|&(own, _)| own == char::from(sigil));
        let of_dialects = of_dialects
            .map(|(sigil, def)| (format!("{sigil}{def}"), ItemKind::Struct, first_line(def.doc).to_owned()));
        defined.map(|definition| candidate(sigil, &definition)).chain(of_dialects).collect()
    }

    fn ops(self, context: &Context) -> Vec<Candidate> {
        let default_dialect = self.default_dialect();
        let defs = context.dialects().into_iter().flat_map(|dialect| dialect.op_defs());
        let spellings = defs.flat_map(|def| {
            let short = (def.dialect == default_dialect).then(|| &def.name[def.dialect.len() + 1..]);
            short
                .filter(|short| !short.contains('.'))
                .into_iter()
                .chain([def.name])
                .map(move |name| (name, def.doc))
        });
        spellings
            .map(|(name, doc)| (name.to_owned(), ItemKind::Function, first_line(doc).to_owned()))
            .collect()
    }
}

fn candidate(sigil: u8, Definition { token, kind, .. }: &Definition<'_>) -> Candidate {
    let spelling = String::from_utf8_lossy(token.text);
    let label = if token.sigil().is_some() {
        spelling.into_owned()
    } else {
        format!("{}{spelling}", char::from(sigil))
    };
    match kind {
        Kind::Value(types) => {
            (label, ItemKind::Variable, types.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
        }
        Kind::Symbol(op) => (label, ItemKind::Reference, op.def.name.to_owned()),
        Kind::Block => (label, ItemKind::Reference, String::new()),
        Kind::Alias => (label, ItemKind::Constant, String::new()),
    }
}

fn builtins() -> Vec<Candidate> {
    let types = BUILTIN_TYPES
        .split(' ')
        .chain(FloatFormat::ALL.map(FloatFormat::name))
        .map(|name| (name, ItemKind::Struct));
    let attributes = BUILTIN_ATTRIBUTES.split(' ').map(|name| (name, ItemKind::Keyword));
    types.chain(attributes).map(|(name, kind)| (name.to_owned(), kind, String::new())).collect()
}
