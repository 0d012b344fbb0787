//! What is shown for the token under the pointer.

use gen_lsp_types::{Hover, MarkupContent, MarkupKind};
use terrace_ir::{Context, DialectLookup, OpDef};
use terrace_source::Cursor;

use crate::names::{Definition, Kind};
use crate::navigation::Subject;
use crate::tokens::{self, Token};

/// More of a defining line than this is not shown.
const LONGEST_EXCERPT: u32 = 400;

pub(crate) fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

impl Subject<'_> {
    pub fn hover(self, context: &Context) -> Option<Hover> {
        let token = self.token()?;
        let text = match self.definition() {
            Some(definition) => code_block(&self.describe(&token, &definition)),
            None => self.documentation(context, &token)?,
        };
        Some(Hover { contents: markdown(text).into(), range: Some(self.document.range(&token.range)) })
    }

    fn describe(self, token: &Token<'_>, definition: &Definition<'_>) -> String {
        let Kind::Value(types) = definition.kind else {
            let line = self.document.line_at(definition.token.range.start);
            let excerpt = self.document.slice(&(line.start..line.end.min(line.start + LONGEST_EXCERPT)));
            return String::from_utf8_lossy(excerpt).trim().trim_end_matches(" {").to_owned();
        };
        let name = String::from_utf8_lossy(token.text);
        let after = self.document.text()[token.range.end as usize..].strip_prefix(b"#");
        match after.and_then(|number| Cursor::over(number).integer::<usize>().ok()) {
            Some(number) if number < types.len() => format!("{name}#{number} : {}", types[number]),
            _ => format!("{name} : {}", types.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")),
        }
    }

    fn documentation(self, context: &Context, token: &Token<'_>) -> Option<String> {
        let name = String::from_utf8(token.name().into_owned()).ok()?;
        let parts = || name.split_once('.');
        match token.sigil() {
            Some(b'!') => Some(terrace_reference::parametric('!', context.type_def(parts()?.0, parts()?.1)?)),
            Some(b'#') => Some(terrace_reference::parametric('#', context.attr_def(parts()?.0, parts()?.1)?)),
            Some(_) => None,
            None => {
                context.op(&name).or_else(|| self.short_op(context, token, &name)).map(terrace_reference::op)
            }
        }
    }

    fn short_op(self, context: &Context, token: &Token<'_>, name: &str) -> Option<&'static OpDef> {
        self.may_start_op(token.range.start)
            .then(|| context.op(&format!("{}.{name}", self.default_dialect())))?
    }

    pub fn default_dialect(self) -> &'static str {
        self.names.around(self.offset).next().map_or("builtin", |scope| scope.default_dialect)
    }

    /// Whether nothing but the names of results precedes `offset` on its line.
    pub fn may_start_op(self, offset: u32) -> bool {
        let before: Vec<_> =
            tokens::on_line(self.document, offset).take_while(|token| token.range.start < offset).collect();
        let names_results = |token: &Token<'_>| matches!(token.text[0], b'%' | b',' | b':' | b'0'..=b'9');
        before.split_last().is_none_or(|(last, names)| last.text == b"=" && names.iter().all(names_results))
    }
}

/// The fence is longer than any run of backquotes in `code`, so that the user's text cannot end the block.
fn code_block(code: &str) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}mlir\n{code}\n{fence}")
}
