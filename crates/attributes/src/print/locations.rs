//! The text of locations.

use super::{AttrPrinter, Usage};
use crate::{Attr, LocationKind};

impl AttrPrinter<'_> {
    /// Writes `loc(..)` as after an op: with the location's alias inside, if it has one.
    pub fn location(&mut self, location: Attr) -> &mut Self {
        if self.is_collecting() {
            self.mention_location(location)
        } else if self.options.pretty_locations {
            self.location_body(location)
        } else {
            self.text("loc(").nested_location(location).text(")")
        }
    }

    /// Writes `loc(..)` as after a block argument: only the locations inside it may be aliases.
    pub fn location_inline(&mut self, location: Attr) -> &mut Self {
        if self.is_collecting() { self.attr(location) } else { self.spell_location(location) }
    }

    pub(super) fn spell_location(&mut self, location: Attr) -> &mut Self {
        if self.options().pretty_locations {
            self.location_body(location)
        } else {
            self.text("loc(").location_body(location).text(")")
        }
    }

    fn nested_location(&mut self, location: Attr) -> &mut Self {
        if self.refer_to(location, Usage::Plain) { self } else { self.location_body(location) }
    }

    fn location_body(&mut self, location: Attr) -> &mut Self {
        let pretty = self.options.pretty_locations;
        let Some(&kind) = location.as_location() else { return self.attr(location) };
        match kind {
            LocationKind::Unknown => self.text(if pretty { "[unknown]" } else { "unknown" }),
            LocationKind::File { file, line, column, end_line, end_column } => {
                if pretty {
                    self.bytes(file.bytes())
                } else {
                    self.string(file.bytes())
                };
                self.text(":").int(line).text(":").int(column);
                if end_line != line {
                    self.text(" to ").int(end_line).text(":").int(end_column);
                } else if end_column != column {
                    self.text(" to :").int(end_column);
                }
                self
            }
            LocationKind::Named { name, child: Attr::UNKNOWN_LOCATION } => self.string(name.bytes()),
            LocationKind::Named { name, child } => {
                self.string(name.bytes()).text("(").nested_location(child).text(")")
            }
            LocationKind::CallSite { callee, caller } if pretty => {
                let fits_one_line =
                    matches!(callee.as_location(), Some(LocationKind::Named { .. })) && is_point(caller);
                self.nested_location(callee)
                    .text(if fits_one_line { " at " } else { "\n at " })
                    .nested_location(caller)
            }
            LocationKind::CallSite { callee, caller } => {
                self.text("callsite(").nested_location(callee).text(" at ").nested_location(caller).text(")")
            }
            LocationKind::Fused { parts, metadata } => {
                if !pretty {
                    self.text("fused");
                }
                if let Some(metadata) = metadata {
                    self.text("<").attr(metadata).text(">");
                }
                self.text("[").join(", ", parts, |printer, &part| printer.nested_location(part)).text("]")
            }
        }
    }
}

fn is_point(location: Attr) -> bool {
    matches!(location.as_location(), Some(LocationKind::File { line, column, end_line, end_column, .. })
        if (line, column) == (end_line, end_column))
}
