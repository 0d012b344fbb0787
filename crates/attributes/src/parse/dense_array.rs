//! `array<type: ...>`, the flat list of numbers.

use smallvec::SmallVec;
use terrace_source::{Result, Tokens, bail, ensure};

use super::numbers::{NumberType, check_stored_size, float_value};
use super::{Parser, placed};
use crate::{Attr, Signedness, Type};

type Words = SmallVec<[i64; 8]>;

impl Attr {
    /// `array<element: ..>` from the little-endian bytes of its members, which are checked.
    pub fn dense_array_from_bytes(element: Type, bytes: &[u8]) -> Result<Attr> {
        let scalar = array_element(element)?;
        let (width, size) = (scalar.width(), scalar.width().div_ceil(8) as usize);
        ensure!(bytes.len().is_multiple_of(size), "{} bytes are not a list of '{element}'", bytes.len());
        let mut words = Words::new();
        for word in bytes.chunks(size.max(1)).flat_map(|member| member.chunks(8)) {
            let bits = word.iter().rev().fold(0, |bits, &byte| bits << 8 | i64::from(byte));
            words.push(match scalar {
                NumberType::Integer(_) if width == 1 => i64::from(bits != 0),
                NumberType::Integer(_) if width < 64 => bits << (64 - width) >> (64 - width),
                _ => bits,
            });
        }
        Ok(Attr::dense_array(element, &words))
    }
}

impl Parser<'_> {
    /// Reads `array<type>` or `array<type: element, ...>`.
    pub(super) fn dense_array(&mut self) -> Result<Attr> {
        self.expect("array")?;
        self.expect("<")?;
        let start = self.offset();
        let element = self.ty()?;
        let scalar = placed(array_element(element), start)?;
        let mut words = Words::new();
        if self.eat(":") {
            self.separated(|parser| parser.array_member(scalar, &mut words))?;
        }
        self.expect(">")?;
        Ok(Attr::dense_array(element, &words))
    }

    /// Reads `[element, ...]`, the form that a dense array has where its `element` type is known.
    pub fn stripped_dense_array(&mut self, element: Type) -> Result<Attr> {
        let scalar = placed(array_element(element), self.offset())?;
        let mut words = Words::new();
        self.delimited("[", "]", |parser| parser.array_member(scalar, &mut words))?;
        Ok(Attr::dense_array(element, &words))
    }

    fn array_member(&mut self, scalar: NumberType, words: &mut Words) -> Result {
        match scalar {
            NumberType::Integer(integer) if integer.width == 1 => {
                let value = self.eat("true");
                if !value && !self.eat("false") {
                    return Err(self.error("an element of a boolean array must be 'true' or 'false'"));
                }
                words.push(value.into());
            }
            _ if !self.at_number() => return Err(self.error("an element of this array must be a number")),
            NumberType::Integer(mut integer) => {
                // Unlike other constants, an unsigned array may give its bits as negative numbers.
                if integer.signedness == Signedness::Unsigned {
                    integer.signedness = Signedness::Signless;
                }
                let number = self.number()?;
                if let Some(padding) = 64u32.checked_sub(integer.width) {
                    words.push(integer.narrow(&number)?.wrapping_shl(padding).wrapping_shr(padding));
                } else {
                    words.extend(integer.wide(&number)?.words().iter().map(|&word| word as i64));
                }
            }
            NumberType::Float(format) => {
                let bits = float_value(format, &self.number()?)?.bits();
                words.extend((0..format.width().div_ceil(64)).map(|word| (bits >> (64 * word)) as i64));
            }
        }
        placed(check_stored_size(size_of_val(&words[..])), self.offset())
    }
}

fn array_element(element: Type) -> Result<NumberType> {
    match NumberType::of(element) {
        Some(scalar) if !element.is_index() && (scalar.width() == 1 || scalar.width().is_multiple_of(8)) => {
            Ok(scalar)
        }
        _ => bail!("an array holds booleans, or integers or floats of whole bytes, not '{element}'"),
    }
}
