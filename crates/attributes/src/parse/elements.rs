//! `dense<...>` and `dense_resource<...>`.

use terrace_source::{Result, bail};

use super::literal::{ElementLayout, Encoder, Extent, read_literal};
use super::{Parser, decode_hex, placed};
use crate::{Attr, DYNAMIC, Name, Type};

/// A type with a static shape, as a literal needs.
#[derive(Clone, Copy)]
pub(super) struct LiteralType {
    pub ty: Type,
    pub shape: &'static [i64],
    pub element: Type,
    count: u64,
}

impl LiteralType {
    pub fn new(ty: Type) -> Result<Self> {
        let (Some(shape), Some(element)) =
            (ty.shape().filter(|shape| !shape.contains(&DYNAMIC)), ty.element_type())
        else {
            bail!("a list of elements needs a tensor, vector or memref of static shape, not '{ty}'");
        };
        let Some(count) = ty.element_count() else {
            bail!("a constant can have at most {} elements", i64::MAX);
        };
        Ok(Self { ty, shape, element, count: count as u64 })
    }
}

/// Turns the bytes of a hexadecimal literal into stored elements, if they are one element or `count`.
fn unpack(mut bytes: Vec<u8>, layout: ElementLayout, count: u64) -> Option<Vec<u8>> {
    let width = layout.scalar.width();
    if width == 1 && !layout.is_complex {
        // Booleans are packed eight to a byte, and a splat fills its one byte.
        if let [byte @ (0 | 0xFF)] = bytes[..] {
            return Some(vec![byte & 1]);
        }
        let bit = |index: usize| bytes[index / 8] >> (index % 8) & 1;
        return (bytes.len() as u64 == count.div_ceil(8)).then(|| (0..count as usize).map(bit).collect());
    }
    let size = layout.element_bytes();
    if bytes.len() != size && Some(bytes.len() as u64) != count.checked_mul(size as u64) {
        return None;
    }
    if !width.is_multiple_of(8) {
        // Padding is cleared so that equal values have equal bytes.
        for top in bytes.iter_mut().skip(layout.scalar_bytes - 1).step_by(layout.scalar_bytes) {
            *top &= (1 << (width % 8)) - 1;
        }
    }
    Some(bytes)
}

impl Attr {
    /// The numbers of `ty` from the bytes that [`Elements::packed`](crate::Elements::packed) gives, which are checked.
    pub fn from_packed(ty: Type, bytes: Vec<u8>) -> Result<Attr> {
        let (LiteralType { element, count, .. }, length) = (LiteralType::new(ty)?, bytes.len());
        let Some(layout) = ElementLayout::of(element) else { bail!("'{ty}' does not hold numbers") };
        match unpack(bytes, layout, count) {
            Some(bytes) => Ok(Attr::dense_owned(ty, bytes)),
            None => bail!("{length} bytes are neither one element of '{ty}' nor all of them"),
        }
    }
}

impl Parser<'_> {
    /// Reads `dense<literal> : type`.
    ///
    /// The type comes first, so that each element can be converted as it is read.
    pub(super) fn dense_attr(&mut self, implied: Option<Type>) -> Result<Attr> {
        let owner = self.offset();
        self.expect("dense")?;
        self.expect("<")?;
        let start = self.offset();
        self.skip_literal()?;
        let literal = Extent { owner, start, end: self.previous_end() };
        let ty = self.expect(">").and_then(|()| self.literal_type(implied, owner));
        let attr_end = self.previous_end();
        let ty = ty.or_else(|error| {
            // What was skipped may hold an earlier fault.
            self.seek(start);
            if self.peek() != b'>' {
                read_literal(self, None)?;
            }
            self.expect(">").and(Err(error))
        })?;
        let attr = self.elements(literal, ty, true)?;
        self.seek(attr_end);
        Ok(attr)
    }

    /// Moves to the `>` that ends a literal, looking at as little as possible.
    fn skip_literal(&mut self) -> Result {
        let text = self.rest();
        let quick = match text {
            [b'"', string @ ..] => memchr::memchr3(b'"', b'\\', b'\n', string)
                .filter(|&end| string[end] == b'"')
                .map(|end| end + 2),
            _ => memchr::memchr3(b'>', b'"', b'/', text)
                .filter(|&end| text[end] == b'>')
                .map(|end| text[..end].trim_ascii_end().len()),
        };
        match quick {
            Some(length) => self.advance(length),
            None => _ = read_literal(self, None)?,
        }
        Ok(())
    }

    pub(super) fn literal_type(&mut self, implied: Option<Type>, owner: u32) -> Result<LiteralType> {
        let ty = implied.map_or_else(|| self.colon_type(), Ok)?;
        placed(LiteralType::new(ty), owner)
    }

    /// Goes back to a literal and reads it as a value of a type. Leaves the cursor anywhere.
    pub(super) fn elements(&mut self, literal: Extent, ty: LiteralType, allow_hex: bool) -> Result<Attr> {
        self.seek(literal.start);
        if allow_hex && self.peek() == b'"' && ElementLayout::of(ty.element).is_some() {
            return self.hex_elements(literal, ty.ty);
        }
        let mut encoder = Encoder::new(ty.element, ty.count, literal);
        if literal.start == literal.end {
            if ty.count != 0 {
                let message = format!("no elements are given, but '{}' has {}", ty.ty, ty.count);
                return Err(self.error_at(literal.owner, message));
            }
            return encoder.finish(ty.ty);
        }
        let shape = read_literal(self, Some(&mut encoder))?;
        if self.previous_end() != literal.end {
            return Err(self.expected("'>'"));
        }
        if !shape.is_empty() && *shape != *ty.shape {
            let message = format!("the elements have shape {:?}, but {:?} is needed", &*shape, ty.shape);
            return Err(self.error_at(literal.owner, message));
        }
        encoder.finish(ty.ty)
    }

    fn hex_elements(&mut self, literal: Extent, ty: Type) -> Result<Attr> {
        let inside = self.text_between(literal.start + 1, literal.end);
        let digits = inside.strip_suffix(b"\"").unwrap_or_default();
        let Some(bytes) = decode_hex(digits) else {
            return Err(self.error("a string of numbers must be \"0x\" and then pairs of hexadecimal digits"));
        };
        placed(Attr::from_packed(ty, bytes), literal.owner)
    }

    /// Reads `dense_resource<key> : type`.
    pub(super) fn dense_resource_attr(&mut self, implied: Option<Type>) -> Result<Attr> {
        self.expect("dense_resource")?;
        self.expect("<")?;
        let key = Name::new(self.keyword_or_string()?);
        self.expect(">")?;
        let start = self.offset();
        let ty = implied.map_or_else(|| self.colon_type(), Ok)?;
        if !ty.is_shaped() {
            return Err(
                self.error_at(start, format!("a resource must be a tensor, vector or memref, not '{ty}'"))
            );
        }
        Ok(Attr::dense_resource(ty, key))
    }
}
