//! Where an op or argument came from, in four bytes.

use std::sync::Arc;

use terrace_attributes::{Attr, AttrKind, LocationKind, Name};
use terrace_source::{Diagnostic, Place};

use crate::{Ir, Op};

const IS_OFFSET: u32 = 1 << 31;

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

    /// This location as an attribute.
    #[inline]
    pub fn attr(self, ir: &Ir) -> Attr {
        let resolved = match self.offset() {
            None => Attr::from_bits(self.0),
            Some(offset) => ir.source().map(|source| {
                let (line, column) = source.line_column(offset);
                let file = Name::new(source.name());
                let kind = LocationKind::File { file, line, column, end_line: line, end_column: column };
                Attr::new(AttrKind::Location(kind))
            }),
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
            _ => first_file_position(self.attr(ir)).unwrap_or(Place::Unknown),
        }
    }
}

fn first_file_position(location: Attr) -> Option<Place> {
    let AttrKind::Location(kind) = location.kind() else { return None };
    match *kind {
        LocationKind::Unknown => None,
        LocationKind::File { file, line, column, .. } => {
            Some(Place::File { name: file.to_string(), line, column })
        }
        LocationKind::Named { child, .. } => first_file_position(child),
        LocationKind::CallSite { callee, caller } => {
            first_file_position(callee).or_else(|| first_file_position(caller))
        }
        LocationKind::Fused { parts, .. } => parts.iter().copied().find_map(first_file_position),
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
