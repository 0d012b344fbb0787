//! Locations.

use smallvec::SmallVec;
use terrace_source::{Result, Tokens};

use super::Parser;
use crate::{Attr, LocationKind, Name};

impl Parser<'_> {
    /// Reads `loc(...)`. Aliases in it must already be defined.
    pub fn location(&mut self) -> Result<Attr> {
        self.expect("loc")?;
        self.parenthesized_location()
    }

    /// Reads what is between the parentheses of `loc(...)`.
    pub fn location_body(&mut self) -> Result<Attr> {
        match self.peek() {
            b'"' => self.file_or_named_location(),
            b'#' => self.location_by_symbol(),
            _ if self.eat("unknown") => Ok(Attr::UNKNOWN_LOCATION),
            _ if self.at("callsite") => self.compound(Self::call_site_location),
            _ if self.at("fused") => self.compound(Self::fused_location),
            _ => Err(self.expected("a location")),
        }
    }

    fn parenthesized_location(&mut self) -> Result<Attr> {
        self.expect("(")?;
        let location = self.location_body()?;
        self.expect(")")?;
        Ok(location)
    }

    fn location_by_symbol(&mut self) -> Result<Attr> {
        let start = self.offset();
        let attr = self.extended_attr(None)?;
        if !attr.is_location() {
            return Err(self.error_since(start, format!("expected a location, found '{attr}'")));
        }
        Ok(attr)
    }

    fn file_or_named_location(&mut self) -> Result<Attr> {
        let name = Name::new(self.string()?);
        match self.peek() {
            b':' => self.file_location(name),
            b'(' => self.compound(|parser| Ok(Attr::named_location(name, parser.parenthesized_location()?))),
            _ => Ok(Attr::named_location(name, Attr::UNKNOWN_LOCATION)),
        }
    }

    /// Reads `:line`, `:line:column`, `:line:column to :column` or `:line:column to line:column`.
    fn file_location(&mut self, file: Name) -> Result<Attr> {
        self.expect(":")?;
        let line = self.integer()?;
        let has_column = self.eat(":");
        let column = if has_column { self.integer()? } else { 0 };
        let (mut end_line, mut end_column) = (line, column);
        if has_column && self.eat("to") {
            if self.at_integer() {
                end_line = self.integer()?;
            }
            self.expect(":")?;
            end_column = self.integer()?;
        }
        Ok(Attr::location(LocationKind::File { file, line, column, end_line, end_column }))
    }

    fn call_site_location(&mut self) -> Result<Attr> {
        self.expect("callsite")?;
        self.expect("(")?;
        let callee = self.location_body()?;
        self.expect("at")?;
        let caller = self.location_body()?;
        self.expect(")")?;
        Ok(Attr::call_site_location(callee, caller))
    }

    fn fused_location(&mut self) -> Result<Attr> {
        self.expect("fused")?;
        let mut metadata = None;
        if self.eat("<") {
            metadata = Some(self.attr()?);
            self.expect(">")?;
        }
        let mut parts = SmallVec::<[Attr; 8]>::new();
        self.delimited("[", "]", |parser| parser.location_body().map(|part| parts.push(part)))?;
        Ok(Attr::fused_location(&parts, metadata))
    }
}
