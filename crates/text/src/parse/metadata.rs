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
        let group = Name::new(self.keyword_or_string()?);
        self.expect(":")?;
        self.delimited("{", "}", |p| {
            let key = Name::new(p.keyword_or_string()?);
            p.expect(":")?;
            let (start, resource) = (p.offset(), p.resource()?);
            match (resource, is_dialect) {
                (Resource::Blob(blob), true) => _ = p.ir.resources_mut().blobs.insert(key, blob),
                (_, true) => {
                    return Err(p.error_at(
                        start,
                        format!("the resource '{key}' must be a string of hex digits after 0x"),
                    ));
                }
                (resource, false) => {
                    _ = p.ir.resources_mut().external.entry(group).or_default().insert(key, resource)
                }
            }
            Ok(())
        })?;
        if is_dialect && group != "builtin" {
            return Err(
                self.error_at(start, format!("only the builtin dialect has resources, not '{group}'"))
            );
        }
        Ok(())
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
