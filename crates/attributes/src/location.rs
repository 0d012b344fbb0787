//! Locations: attributes that say where a piece of IR came from.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use terrace_support::leak_slice;

use crate::{Attr, AttrKind, Name};

/// The structure of a location. The attributes inside it are locations too, except for metadata.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LocationKind<'a> {
    /// `unknown`.
    Unknown,
    /// `"file":1:2` or `"file":1:2 to 3:4`. A point ends where it starts.
    File {
        /// The name of the file.
        file: Name,
        /// The first line, counted from 1.
        line: u32,
        /// The first column, counted from 1.
        column: u32,
        /// The last line.
        end_line: u32,
        /// The last column.
        end_column: u32,
    },
    /// `"name"` or `"name"(child)`.
    Named {
        /// The name.
        name: Name,
        /// The location that it labels, which may be unknown.
        child: Attr,
    },
    /// `callsite(callee at caller)`.
    CallSite {
        /// The place in the function that was called.
        callee: Attr,
        /// The place of the call.
        caller: Attr,
    },
    /// `fused<metadata>[parts]`.
    Fused {
        /// The locations that were merged.
        parts: &'a [Attr],
        /// Any attribute that describes the merge.
        metadata: Option<Attr>,
    },
}

impl LocationKind<'_> {
    pub(crate) fn for_each_child(&self, mut visit: impl FnMut(Attr)) {
        match *self {
            Self::Unknown | Self::File { .. } | Self::Named { child: Attr::UNKNOWN_LOCATION, .. } => {}
            Self::Named { child, .. } => visit(child),
            Self::CallSite { callee, caller } => [callee, caller].into_iter().for_each(visit),
            Self::Fused { parts, metadata } => metadata.iter().chain(parts).copied().for_each(visit),
        }
    }

    pub(crate) fn leak(&self) -> LocationKind<'static> {
        match *self {
            Self::Unknown => LocationKind::Unknown,
            Self::File { file, line, column, end_line, end_column } => {
                LocationKind::File { file, line, column, end_line, end_column }
            }
            Self::Named { name, child } => LocationKind::Named { name, child },
            Self::CallSite { callee, caller } => LocationKind::CallSite { callee, caller },
            Self::Fused { parts, metadata } => LocationKind::Fused { parts: leak_slice(parts), metadata },
        }
    }
}

impl Attr {
    /// The location with exactly this structure.
    pub fn location(kind: LocationKind<'_>) -> Attr {
        Attr::new(AttrKind::Location(kind))
    }

    /// `loc("file":line:column)`.
    pub fn file_location(file: Name, line: u32, column: u32) -> Attr {
        Attr::location(LocationKind::File { file, line, column, end_line: line, end_column: column })
    }

    /// `loc("name"(child))`.
    pub fn named_location(name: Name, child: Attr) -> Attr {
        Attr::location(LocationKind::Named { name, child })
    }

    /// `loc(callsite(callee at caller))`.
    pub fn call_site_location(callee: Attr, caller: Attr) -> Attr {
        Attr::location(LocationKind::CallSite { callee, caller })
    }

    /// The location that merges `parts`.
    ///
    /// Unknown and repeated parts are dropped, and fused ones with the same metadata are opened.
    /// Without metadata, a single part is the result itself.
    pub fn fused_location(parts: &[Attr], metadata: Option<Attr>) -> Attr {
        let mut flat: SmallVec<[Attr; 8]> = SmallVec::new();
        for &part in parts {
            match part.as_location() {
                Some(&LocationKind::Fused { parts, metadata: inner }) if inner == metadata => {
                    flat.extend_from_slice(parts);
                }
                Some(LocationKind::Unknown) => {}
                _ => flat.push(part),
            }
        }
        drop_repeats(&mut flat);
        match (&flat[..], metadata) {
            ([], None) => Attr::UNKNOWN_LOCATION,
            (&[only], None) => only,
            ([], _) => Attr::location(LocationKind::Fused { parts: &[Attr::UNKNOWN_LOCATION], metadata }),
            (parts, _) => Attr::location(LocationKind::Fused { parts, metadata }),
        }
    }

    /// The structure of a location.
    #[inline]
    pub fn as_location(self) -> Option<&'static LocationKind<'static>> {
        match self.kind() {
            AttrKind::Location(kind) => Some(kind),
            _ => None,
        }
    }

    /// Whether this attribute is a location.
    #[inline]
    pub fn is_location(self) -> bool {
        self.as_location().is_some()
    }

    /// The file, line and column that best stand for this location: the first in it, callee before caller.
    pub fn file_position(self) -> Option<(Name, u32, u32)> {
        let mut seen = FxHashSet::default();
        let mut pending = vec![self];
        while let Some(next) = pending.pop() {
            match *next.as_location()? {
                LocationKind::File { file, line, column, .. } => return Some((file, line, column)),
                _ if !seen.insert(next) => {}
                LocationKind::Unknown => {}
                LocationKind::Named { child, .. } => pending.push(child),
                LocationKind::CallSite { callee, caller } => pending.extend([caller, callee]),
                LocationKind::Fused { parts, .. } => pending.extend(parts.iter().rev()),
            }
        }
        None
    }
}

/// Keeps the first of each location, in order. Short lists, which are the rule, allocate nothing.
fn drop_repeats(parts: &mut SmallVec<[Attr; 8]>) {
    if parts.spilled() || (1..parts.len()).any(|at| parts[..at].contains(&parts[at])) {
        let mut seen = FxHashSet::default();
        parts.retain(|part| seen.insert(*part));
    }
}
