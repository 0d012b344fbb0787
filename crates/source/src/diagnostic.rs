//! Errors, warnings and remarks, with the places that they point to.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::{Renderer, Source};

/// The result of anything that can fail because of its input.
pub type Result<T = (), E = Diagnostic> = std::result::Result<T, E>;

/// How serious a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The job cannot be done.
    Error,
    /// The job was done, but perhaps not as meant.
    Warning,
    /// More about another diagnostic.
    Note,
    /// Information that was asked for.
    Remark,
}

impl Severity {
    /// Every severity.
    pub const ALL: [Severity; 4] = [Severity::Error, Severity::Warning, Severity::Note, Severity::Remark];

    /// The word that labels a diagnostic of this severity.
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
            Severity::Remark => "remark",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What a diagnostic points to.
#[derive(Clone, Debug, Default)]
pub enum Place {
    /// Nothing, or nothing yet.
    #[default]
    Unknown,
    /// A token of the source being parsed, which [`Diagnostic::in_source`] names later.
    Offset(u32),
    /// A range of bytes in a source.
    Span {
        /// The source.
        source: Arc<Source>,
        /// The offset of the first byte.
        start: u32,
        /// The offset after the last byte. If it equals `start`, the token there is meant.
        end: u32,
    },
    /// A position in a file that need not be at hand, as a `loc(...)` gives it.
    File {
        /// The name of the file.
        name: String,
        /// The line, from 1.
        line: u32,
        /// The column in bytes, from 1.
        column: u32,
    },
}

impl Place {
    /// The token of `source` that starts at `offset`.
    pub fn token(source: &Arc<Source>, offset: u32) -> Place {
        Place::Span { source: Arc::clone(source), start: offset, end: offset }
    }

    /// The bytes of `source` in `range`.
    pub fn span(source: &Arc<Source>, range: Range<usize>) -> Place {
        Place::Span { source: Arc::clone(source), start: range.start as u32, end: range.end as u32 }
    }

    /// The file name, line and column, if they are known.
    pub fn position(&self) -> Option<(&str, u32, u32)> {
        match self {
            Place::Unknown | Place::Offset(_) => None,
            Place::Span { source, start, .. } => {
                let (line, column) = source.line_column(*start);
                Some((source.name(), line, column))
            }
            Place::File { name, line, column } => Some((name, *line, *column)),
        }
    }

    fn bind(&mut self, source: &Arc<Source>) {
        let offset = match self {
            Place::Offset(offset) => Some(*offset),
            Place::File { name, line, column } if name == source.name() && !source.is_bytecode() => {
                source.offset_of(*line, *column)
            }
            _ => None,
        };
        if let Some(offset) = offset {
            *self = Place::token(source, offset);
        }
    }
}

/// A message about the input, with a place and notes.
///
/// It is one pointer wide, so that a [`Result`] costs next to nothing when all is well. `Display` gives
/// what a [`Renderer`] without colour gives.
#[derive(Clone)]
pub struct Diagnostic(Box<Content>);

#[derive(Clone)]
struct Content {
    severity: Severity,
    place: Place,
    message: String,
    notes: Vec<Diagnostic>,
}

impl Diagnostic {
    /// A diagnostic without notes.
    #[cold]
    pub fn new(severity: Severity, place: Place, message: impl Into<String>) -> Self {
        Diagnostic(Box::new(Content { severity, place, message: message.into(), notes: Vec::new() }))
    }

    /// An error that has no place yet.
    #[cold]
    pub fn error(message: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Error, Place::Unknown, message)
    }

    /// What [`error!`](crate::error) calls, so that formatting stays out of its caller.
    #[cold]
    #[inline(never)]
    pub fn formatted_error(message: fmt::Arguments) -> Self {
        Diagnostic::error(fmt::format(message))
    }

    /// Sets the place.
    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        self.0.place = place;
        self
    }

    /// Sets the place unless there is one.
    #[must_use]
    pub fn or_at(self, place: impl FnOnce() -> Place) -> Self {
        if self.has_place() { self } else { self.at(place()) }
    }

    /// Sets the severity.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Adds a note.
    #[must_use]
    pub fn with_note(mut self, place: Place, message: impl Into<String>) -> Self {
        self.0.notes.push(Diagnostic::new(Severity::Note, place, message));
        self
    }

    /// Puts `text` directly before the message.
    #[must_use]
    pub fn prefixed(mut self, text: impl fmt::Display) -> Self {
        self.0.message.insert_str(0, &text.to_string());
        self
    }

    /// Turns offsets, and file positions that name `source`, into spans of it, in the notes too.
    #[must_use]
    pub fn in_source(mut self, source: &Arc<Source>) -> Self {
        self.0.place.bind(source);
        for note in &mut self.0.notes {
            note.0.place.bind(source);
        }
        self
    }

    /// Whether the place is anything but [`Place::Unknown`].
    pub fn has_place(&self) -> bool {
        !matches!(self.0.place, Place::Unknown)
    }

    /// How serious this is.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What this points to.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The text, without place or severity.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The notes, in the order of their adding. They have no notes of their own.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.0.notes
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(Renderer::PLAIN.render(self).trim_end_matches('\n'))
    }
}

/// The same as `Display`, since `unwrap` and a `main` that returns an error show this one to people.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

/// Makes an error without a place from a format string.
#[macro_export]
macro_rules! error {
    ($($format:tt)+) => {
        $crate::Diagnostic::formatted_error(::std::format_args!($($format)+))
    };
}

/// Returns an error without a place, made from a format string.
#[macro_export]
macro_rules! bail {
    ($($format:tt)+) => {
        return ::std::result::Result::Err($crate::error!($($format)+))
    };
}

/// Returns an error without a place unless a condition holds. The message is formatted only then.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($format:tt)+) => {
        if !$condition {
            $crate::bail!($($format)+);
        }
    };
}
