//! The `{-# ... #-}` section.

use terrace_ir::{Blob, Name, Resource, decode_hex};
use terrace_source::{Result, Tokens, did_you_mean};

use super::OpParser;

const SECTIONS: [&str; 2] = ["dialect_resources", "external_resources"];

/// Decoded hex that starts with the four bytes of its alignment.
struct AfterAlignment(Vec<u8>);

impl AsRef<[u8]> for AfterAlignment {
    fn as_ref(&self) -> &[u8] {
        &self.0[4..]
    }
}

impl OpParser<'_> {
    /// Reads from just after `{-#`.
    pub(super) fn metadata(&mut self) -> Result {
        if !self.at("#-}") {
            self.separated(Self::section)?;
        }
        self.expect("#-}")
    }

    fn section(&mut self) -> Result {
        let (start, name) = (self.offset(), self.keyword()?);
        if !SECTIONS.contains(&name) {
            return Err(
                self.error_at(start, format!("unknown section '{name}'{}", did_you_mean(name, SECTIONS)))
            );
        }
        self.expect(":")?;
        self.delimited("{", "}", |p| p.resource_group(name == SECTIONS[0]))
    }

    fn resource_group(&mut self, is_dialect: bool) -> Result {
        let start = self.offset();
        let group = self.resource_name()?;
        let is_builtin = is_dialect && group == "builtin";
        self.expect(":")?;
        self.delimited("{", "}", |p| {
            let key = p.resource_name()?;
            p.expect(":")?;
            let (start, resource) = (p.offset(), p.resource()?);
            match resource {
                Resource::Blob(blob) if is_builtin => _ = p.ir.resources_mut().blobs.insert(key, blob),
                _ if is_builtin => {
                    return Err(p.error_at(
                        start,
                        format!("the resource '{key}' must be a string of hex digits after 0x"),
                    ));
                }
                _ => _ = p.ir.resources_mut().external.entry(group).or_default().insert(key, resource),
            }
            Ok(())
        })?;
        if is_dialect && !is_builtin {
            let message = format!(
                "only the builtin dialect has resources, not '{group}'; those of other tools go in '{}'",
                SECTIONS[1]
            );
            return Err(self.error_at(start, message));
        }
        Ok(())
    }

    /// Each entry has a line of its own, so a bad name is no fault of the line before.
    fn resource_name(&mut self) -> Result<Name> {
        let start = self.offset();
        self.keyword_or_string().map(Name::new).map_err(|error| self.error_at(start, error.message()))
    }

    fn resource(&mut self) -> Result<Resource> {
        if let Some(flag) = [false, true].into_iter().find(|flag| self.eat(&flag.to_string())) {
            return Ok(Resource::Bool(flag));
        }
        let (start, is_blob, text) = (self.offset(), self.rest().starts_with(b"\"0x"), self.string()?);
        if !is_blob {
            return Ok(Resource::String(text.into_owned()));
        }
        let bytes =
            decode_hex(&text).ok_or_else(|| self.error_at(start, "expected pairs of hex digits after 0x"))?;
        match bytes.first_chunk().copied().map(u32::from_le_bytes) {
            Some(alignment) if alignment == 0 || alignment.is_power_of_two() => {
                Ok(Resource::Blob(Blob::new(alignment, AfterAlignment(bytes))))
            }
            _ => Err(self.error_at(
                start,
                "a blob must start with its alignment: a power of two, in four little-endian bytes",
            )),
        }
    }
}
