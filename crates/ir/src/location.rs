//! Where an op or argument came from, in four bytes.

use std::sync::Arc;

use terrace_attributes::{Attr, Name};
use terrace_source::{Diagnostic, Place, Source};

use crate::{Ir, Op};

const IS_OFFSET: u32 = 1 << 31;

/// A line and a column in a file.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Position {
    /// The name of the file.
    pub file: Name,
    /// The line, from 1.
    pub line: u32,
    /// The column in bytes, from 1.
    pub column: u32,
}

impl Position {
    /// `loc("file":line:column)`.
    pub fn attr(self) -> Attr {
        Attr::file_location(self.file, self.line, self.column)
    }
}

/// What the offsets of a module's locations point into.
pub(crate) enum Origin {
    Text { source: Arc<Source>, name: Name },
    Table(Vec<Position>),
}

/// A byte offset in the module's source, or a location attribute.
///
/// An offset becomes a line and column only when somebody asks.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Location(u32);

impl Default for Location {
    /// `loc(unknown)`.
    fn default() -> Self {
        Attr::UNKNOWN_LOCATION.into()
    }
}

impl From<Attr> for Location {
    #[inline]
    fn from(attr: Attr) -> Self {
        Self(attr.to_bits())
    }
}

impl Location {
    /// A position in [`Ir::source`].
    #[inline]
    pub fn at_offset(offset: u32) -> Self {
        Self(offset | IS_OFFSET)
    }

    /// The position in [`Ir::source`], unless the location was given as an attribute.
    #[inline]
    pub fn offset(self) -> Option<u32> {
        (self.0 & IS_OFFSET != 0).then_some(self.0 & !IS_OFFSET)
    }

    /// The position of an offset. A location that was given as an attribute has none.
    #[inline]
    pub fn position(self, ir: &Ir) -> Option<Position> {
        self.position_near(ir, u32::MAX)
    }

    /// [`Location::position`], which is quicker if that is on `line` or soon after.
    #[inline]
    pub fn position_near(self, ir: &Ir, line: u32) -> Option<Position> {
        let offset = self.offset()?;
        match &ir.shared.origin {
            Origin::Text { source, name } => {
                let (line, column) = source.line_column_near(offset, line);
                Some(Position { file: *name, line, column })
            }
            Origin::Table(positions) => positions.get(offset as usize).copied(),
        }
    }

    /// The file of [`Location::position`], without the search for its line.
    #[inline]
    pub fn file(self, ir: &Ir) -> Option<Name> {
        match ir.shared.origin {
            Origin::Text { name, .. } => self.offset().map(|_| name),
            Origin::Table(_) => self.position(ir).map(|position| position.file),
        }
    }

    /// This location as an attribute.
    #[inline]
    pub fn attr(self, ir: &Ir) -> Attr {
        let resolved = match self.offset() {
            None => Attr::from_bits(self.0),
            Some(_) => self.position(ir).map(Position::attr),
        };
        resolved.unwrap_or(Attr::UNKNOWN_LOCATION)
    }

    /// One location that stands for all of `parts`.
    pub fn fused(ir: &Ir, parts: &[Location]) -> Self {
        Attr::fused_location(&parts.iter().map(|part| part.attr(ir)).collect::<Vec<_>>(), None).into()
    }

    /// Where a diagnostic about this location points.
    pub fn place(self, ir: &Ir) -> Place {
        match (self.offset(), ir.source()) {
            (Some(start), Some(source)) => Place::Span { source: Arc::clone(source), start, end: start },
            _ => self.attr(ir).file_position().map_or(Place::Unknown, |(file, line, column)| Place::File {
                name: file.to_string(),
                line,
                column,
            }),
        }
    }
}

impl Op {
    /// Where a diagnostic about this op points.
    pub fn place(self, ir: &Ir) -> Place {
        self.location(ir).place(ir)
    }

    /// An error at this op, whose message starts with the op's name.
    #[cold]
    pub fn error(self, ir: &Ir, message: impl std::fmt::Display) -> Diagnostic {
        self.blame(ir, Diagnostic::error(message.to_string()))
    }

    /// Places a diagnostic at this op and names the op, unless it already has a place.
    #[cold]
    pub fn blame(self, ir: &Ir, diagnostic: Diagnostic) -> Diagnostic {
        if diagnostic.has_place() {
            return diagnostic;
        }
        // An op without a position of its own is shown at the nearest enclosing op that has one.
        let mut places = self.ancestors(ir).map(|op| op.place(ir));
        let place = places.find(|place| !matches!(place, Place::Unknown)).unwrap_or(Place::Unknown);
        diagnostic.prefixed(format!("{}: ", self.name(ir))).at(place)
    }
}
