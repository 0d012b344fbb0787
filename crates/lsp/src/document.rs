//! One version of an open file, and the way between its offsets and the protocol's positions.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use gen_lsp_types::{self as lsp, Position, TextDocumentContentChangeEvent as Change, Uri};
use terrace_ir::Context;
use terrace_source::{DEFAULT_SPLIT_MARKER, Result, Source, split};
use terrace_text::inspection::{Inspection, Question, inspect};

use crate::names::Names;

pub(crate) struct Document {
    pub uri: Uri,
    pub version: i32,
    pub source: Arc<Source>,
    /// Set once there is a later version, or the file is closed.
    is_stale: AtomicBool,
    names: OnceLock<Names>,
}

impl Document {
    pub fn new(uri: Uri, version: i32, text: Vec<u8>) -> Result<Self> {
        // A source would drop a byte-order mark, which the editor counts as one column, as it does a blank.
        let text = text.strip_prefix("\u{FEFF}".as_bytes()).map(|rest| [b" ", rest].concat()).unwrap_or(text);
        let source = Source::from_bytes(uri.0.as_str(), text)?;
        Ok(Self { uri, version, source, is_stale: AtomicBool::new(false), names: OnceLock::new() })
    }

    pub fn changed(&self, version: i32, change: Change) -> Result<Self> {
        let text = match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => whole.text.into_bytes(),
            Change::TextDocumentContentChangePartial(part) => {
                let start = self.offset(part.range.start) as usize;
                let end = start.max(self.offset(part.range.end) as usize);
                [&self.text()[..start], part.text.as_bytes(), &self.text()[end..]].concat()
            }
        };
        Self::new(self.uri.clone(), version, text)
    }

    pub fn text(&self) -> &[u8] {
        self.source.bytes()
    }

    pub fn slice(&self, range: &Range<u32>) -> &[u8] {
        &self.text()[range.start as usize..range.end as usize]
    }

    pub fn retire(&self) {
        self.is_stale.store(true, Ordering::Relaxed);
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale.load(Ordering::Relaxed)
    }

    /// Inspects each piece between `// -----` markers by itself.
    pub fn inspect(&self, context: &Context, question: Question<'_>) -> Inspection {
        let mut all = Inspection::default();
        for range in split(&self.source, DEFAULT_SPLIT_MARKER).ranges {
            let piece = inspect(context, &self.source, range, question);
            all.errors.extend(piece.errors);
            all.scopes.extend(piece.scopes);
        }
        all
    }

    pub fn names(&self, context: &Context) -> &Names {
        self.names.get_or_init(|| Names::new(self.inspect(context, Question::Scopes).scopes))
    }

    /// The line that holds `offset`, without its end.
    pub fn line_at(&self, offset: u32) -> Range<u32> {
        let line = self.source.line_range(self.source.line_column(offset).0).unwrap_or_default();
        line.start as u32..line.end as u32
    }

    /// A position past the end of its line, or of the file, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let Some(line) = self.source.line_range(position.line.saturating_add(1)) else {
            return self.text().len() as u32;
        };
        let mut units = 0;
        let reaches = |&byte: &u8| {
            units += utf16_units(byte);
            units > position.character
        };
        (line.start + self.text()[line.clone()].iter().position(reaches).unwrap_or(line.len())) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = offset.min(self.text().len() as u32);
        let (line, column) = self.source.line_column(offset);
        Position::new(
            line - 1,
            self.slice(&(offset + 1 - column..offset)).iter().copied().map(utf16_units).sum(),
        )
    }

    pub fn range(&self, range: &Range<u32>) -> lsp::Range {
        lsp::Range::new(self.position(range.start), self.position(range.end))
    }

    pub fn location(&self, range: &Range<u32>) -> lsp::Location {
        lsp::Location::new(self.uri.clone(), self.range(range))
    }
}

/// The protocol counts columns in UTF-16. A character is counted at its first byte.
fn utf16_units(byte: u8) -> u32 {
    match byte {
        0x80..0xC0 => 0,
        0xF0.. => 2,
        _ => 1,
    }
}
