//! The binary forms of builtin attributes and types. They pass the same checks as their text does.

use smallvec::SmallVec;
use terrace_ir::{Attr, AttrKind, LocationKind, MAX_INTEGER_WIDTH, Name, Position, Type, TypeKind};
use terrace_numbers::{ApInt, Float};
use terrace_source::Result;

use super::bytes::Bytes;
use super::encodings::References;
use super::entries::Decoder;
use crate::format::{FLOATS, SIGNEDNESS, attr, ty};

impl Decoder<'_> {
    pub fn builtin_attr(&mut self, bytes: &mut Bytes<'_>) -> Result<Attr> {
        Ok(match bytes.number()? {
            attr::ARRAY => Attr::array(&bytes.list(|bytes| self.attr(bytes))?),
            attr::DICTIONARY => self.dictionary(bytes)?,
            attr::STRING => self.string(bytes)?.attr(),
            attr::TYPED_STRING => {
                let (text, ty) = (self.string(bytes)?.bytes(), self.ty(bytes)?);
                self.spend(text.len())?;
                Attr::new(AttrKind::String { bytes: text, ty: (ty != Type::NONE).then_some(ty) })
            }
            attr::FLAT_SYMBOL => Attr::symbol(self.name(bytes)?),
            attr::SYMBOL => {
                let root = self.name(bytes)?;
                let nested = bytes.list(|bytes| self.attr_that(bytes, "a symbol", Attr::as_flat_symbol))?;
                Attr::nested_symbol(root, &nested)
            }
            attr::TYPE => Attr::from_type(self.ty(bytes)?),
            attr::UNIT => Attr::UNIT,
            attr::INTEGER => self.integer(bytes)?,
            attr::FLOAT => self.float(bytes)?,
            attr::CALL_SITE => Attr::call_site_location(self.location(bytes)?, self.location(bytes)?),
            attr::POSITION => self.position(bytes)?.attr(),
            code @ (attr::FUSED | attr::FUSED_WITH_METADATA) => {
                let parts = bytes.list(|bytes| self.location(bytes))?;
                let metadata = (code == attr::FUSED_WITH_METADATA).then(|| self.attr(bytes)).transpose()?;
                Attr::location(LocationKind::Fused { parts: &parts, metadata })
            }
            attr::NAMED => Attr::named_location(self.name(bytes)?, self.location(bytes)?),
            attr::UNKNOWN_LOCATION => Attr::UNKNOWN_LOCATION,
            attr::RESOURCE => {
                let ty = self.ty(bytes)?;
                bytes.require(ty.is_shaped(), "a resource has a type without elements")?;
                Attr::dense_resource(ty, *bytes.member(self.resource_keys, "resource")?)
            }
            attr::DENSE_ARRAY => {
                let (element, count, data) = (self.ty(bytes)?, bytes.number()?, bytes.sized_part()?);
                let length = element.storage_bytes().and_then(|size| count.checked_mul(size as u64));
                data.require(length == Some(data.len() as u64), "an array is not as long as stated")?;
                data.checked(Attr::dense_array_from_bytes(element, data.rest()))?
            }
            attr::DENSE => {
                let (ty, data) = (self.ty(bytes)?, bytes.sized_part()?);
                data.checked(Attr::from_packed(ty, data.rest().to_vec()))?
            }
            attr::DENSE_STRINGS => self.dense_strings(bytes)?,
            attr::SPARSE => {
                let ty = self.ty(bytes)?;
                let mut part = || self.attr_that(bytes, "dense", |attr| attr.as_elements().map(|_| attr));
                let (indices, values) = (part()?, part()?);
                let is_alike = values.ty().and_then(Type::element_type) == ty.element_type();
                bytes.require(is_alike, "a sparse constant has values of another type")?;
                bytes.checked(Attr::checked_sparse(ty, indices, values))?
            }
            attr::DISTINCT => Attr::distinct(self.attr(bytes)?),
            attr::RANGE => self.range(bytes)?,
            code => {
                return Err(self.file.private_encoding(format_args!("a builtin attribute, of code {code},")));
            }
        })
    }

    #[inline]
    fn attr_that<T>(&mut self, bytes: &mut Bytes<'_>, what: &str, view: fn(Attr) -> Option<T>) -> Result<T> {
        view(self.attr(bytes)?).ok_or_else(|| bytes.damaged(format_args!("an attribute is not {what}")))
    }

    #[inline]
    fn name(&mut self, bytes: &mut Bytes<'_>) -> Result<Name> {
        self.attr_that(bytes, "a string", Attr::as_name)
    }

    fn location(&mut self, bytes: &mut Bytes<'_>) -> Result<Attr> {
        self.attr_that(bytes, "a location", |attr| attr.is_location().then_some(attr))
    }

    #[inline]
    pub fn position(&mut self, bytes: &mut Bytes<'_>) -> Result<Position> {
        Ok(Position { file: self.name(bytes)?, line: bytes.number()? as u32, column: bytes.number()? as u32 })
    }

    fn range(&mut self, bytes: &mut Bytes<'_>) -> Result<Attr> {
        let file = self.name(bytes)?;
        let [line, column, end_line, end_column] = match bytes.list(|bytes| Ok(bytes.number()? as u32))?[..] {
            [] => [0; 4],
            [line] => [line, 0, line, 0],
            [line, column] => [line, column, line, column],
            [line, column, end_column] => [line, column, line, end_column],
            [line, column, end_line, end_column] => [line, column, end_line, end_column],
            _ => return Err(bytes.damaged("a range has more than four numbers")),
        };
        Ok(Attr::location(LocationKind::File { file, line, column, end_line, end_column }))
    }

    fn dictionary(&mut self, bytes: &mut Bytes<'_>) -> Result<Attr> {
        let entries = bytes.list(|bytes| Ok((self.name(bytes)?, self.attr(bytes)?)))?;
        let dictionary = Attr::dictionary(entries.iter().copied());
        let kept = dictionary.as_dictionary().unwrap_or_default();
        let is_valid =
            kept.len() == entries.len() && kept.first().is_none_or(|(name, _)| !name.bytes().is_empty());
        bytes.require(is_valid, "a dictionary has an empty or repeated key").map(|()| dictionary)
    }

    fn integer(&mut self, bytes: &mut Bytes<'_>) -> Result<Attr> {
        let ty = self.ty(bytes)?;
        let width = ty.storage_width().filter(|_| ty.is_integer_or_index());
        let width = width.ok_or_else(|| bytes.damaged("an integer has another type"))?;
        let words = words(bytes, width)?;
        if let (..=64, [word]) = (width, &words[..]) {
            return Ok(Attr::integer(ty, *word as i64));
        }
        self.spend(width as usize / 8)?;
        Ok(Attr::from_apint(ty, &ApInt::from_words(width, &words)))
    }

    fn float(&mut self, bytes: &mut Bytes<'_>) -> Result<Attr> {
        let format =
            self.ty(bytes)?.float_format().ok_or_else(|| bytes.damaged("a float has another type"))?;
        let bits = words(bytes, format.width())?
            .iter()
            .take(2)
            .rev()
            .fold(0, |bits, &word| bits << 64 | u128::from(word));
        Ok(Attr::float(Float::from_bits(format, bits & (u128::MAX >> (128 - format.width())))))
    }

    fn dense_strings(&mut self, bytes: &mut Bytes<'_>) -> Result<Attr> {
        let (ty, is_splat) = (self.ty(bytes)?, bytes.number()? != 0);
        let holds_strings = ty.element_type().is_some_and(|element| element.storage_bytes().is_none());
        let count = ty.element_count().filter(|_| holds_strings);
        let count = count.ok_or_else(|| bytes.damaged("a list of strings has an unsuitable type"))?;
        let count = bytes.plausible(if is_splat { 1 } else { count as u64 })?;
        Ok(Attr::dense_strings(ty, &(0..count).map(|_| self.string(bytes)).collect::<Result<Vec<_>>>()?))
    }

    pub fn builtin_type(&mut self, bytes: &mut Bytes<'_>) -> Result<Type> {
        let code = bytes.number()?;
        let has_attr =
            matches!(code, ty::MEMREF_IN_SPACE | ty::UNRANKED_MEMREF_IN_SPACE | ty::ENCODED_TENSOR);
        let attr = has_attr.then(|| self.attr(bytes)).transpose()?;
        let ty = match code {
            ty::INTEGER => {
                let number = bytes.number()?;
                let signedness = SIGNEDNESS[bytes.below(number % 4, SIGNEDNESS.len(), "signedness")?];
                let width =
                    bytes.below(number / 4, MAX_INTEGER_WIDTH as usize + 1, "integer of width")? as u32;
                Type::new(TypeKind::Integer { width, signedness })
            }
            ty::INDEX => Type::INDEX,
            ty::FUNCTION => Type::function(&self.types(bytes)?, &self.types(bytes)?),
            ty::FIRST_FLOAT..ty::COMPLEX => Type::float(FLOATS[(code - ty::FIRST_FLOAT) as usize]),
            ty::COMPLEX => Type::complex(self.ty(bytes)?),
            ty::MEMREF | ty::MEMREF_IN_SPACE => {
                Type::memref_with(&bytes.list(Bytes::signed)?, self.ty(bytes)?, Some(self.attr(bytes)?), attr)
            }
            ty::NONE => Type::NONE,
            ty::TENSOR | ty::ENCODED_TENSOR => {
                Type::encoded_tensor(&bytes.list(Bytes::signed)?, self.ty(bytes)?, attr)
            }
            ty::TUPLE => Type::tuple(&self.types(bytes)?),
            ty::UNRANKED_MEMREF | ty::UNRANKED_MEMREF_IN_SPACE => {
                Type::unranked_memref(self.ty(bytes)?, attr)
            }
            ty::UNRANKED_TENSOR => Type::unranked_tensor(self.ty(bytes)?),
            ty::VECTOR => Type::vector(&bytes.list(Bytes::signed)?, self.ty(bytes)?),
            ty::SCALABLE_VECTOR => {
                let (scalable, shape) =
                    (bytes.list(|bytes| Ok(bytes.byte()? != 0))?, bytes.list(Bytes::signed)?);
                bytes
                    .require(scalable.len() == shape.len(), "a vector has not one flag for each dimension")?;
                Type::scalable_vector(&shape, &scalable, self.ty(bytes)?)
            }
            _ => return Err(self.file.private_encoding(format_args!("a builtin type, of code {code},"))),
        };
        bytes.checked(ty.verified())
    }

    fn types(&mut self, bytes: &mut Bytes<'_>) -> Result<SmallVec<[Type; 8]>> {
        bytes.list(|bytes| self.ty(bytes))
    }
}

/// The bits of a number of a known width, lowest word first.
fn words(bytes: &mut Bytes<'_>, width: u32) -> Result<SmallVec<[u64; 8]>> {
    let word = |bytes: &mut Bytes<'_>| Ok(bytes.signed()? as u64);
    match width {
        ..=8 => Ok(SmallVec::from_elem(bytes.byte()?.into(), 1)),
        9..=64 => Ok(SmallVec::from_elem(word(bytes)?, 1)),
        _ => bytes.list(word),
    }
}
