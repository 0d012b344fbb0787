//! Making attributes that hold the elements of a shaped type, and the bytes of one element.

use std::cell::RefCell;

use smallvec::SmallVec;
use terrace_numbers::{ApInt, Float, FloatFormat};
use terrace_support::hash_of;

use super::builtin::extend;
use crate::{Attr, AttrKind, Name, Type};

/// How one integer, index or float is laid out in dense data.
#[derive(Clone, Copy)]
pub(crate) struct ScalarCodec {
    pub(crate) ty: Type,
    pub(crate) width: u32,
    pub(crate) format: Option<FloatFormat>,
    pub(crate) unsigned: bool,
}

impl ScalarCodec {
    /// The codec of a scalar type, or of each part of a complex one.
    pub(crate) fn new(element: Type) -> Option<Self> {
        let ty = element.as_complex().unwrap_or(element);
        Some(Self {
            ty,
            width: ty.storage_width()?,
            format: ty.float_format(),
            unsigned: ty.has_unsigned_values(),
        })
    }

    #[inline]
    pub(crate) fn size(self) -> usize {
        self.width.div_ceil(8) as usize
    }

    /// The low 64 bits of an integer, extended as [`AttrKind::Integer`] says.
    #[inline]
    pub(crate) fn read_i64(self, bytes: &[u8]) -> i64 {
        extend(low_bits(bytes) as i64, self.width, self.unsigned)
    }

    pub(crate) fn read_apint(self, bytes: &[u8]) -> ApInt {
        ApInt::from_le_bytes(self.width, bytes)
    }

    #[inline]
    pub(crate) fn read_float(self, bytes: &[u8]) -> Option<Float> {
        self.format.map(|format| read_float(format, bytes))
    }

    pub(crate) fn read(self, bytes: &[u8]) -> Attr {
        match self.read_float(bytes) {
            Some(value) => Attr::float(value),
            None if self.width <= 64 => Attr::integer(self.ty, self.read_i64(bytes)),
            None => Attr::from_apint(self.ty, &self.read_apint(bytes)),
        }
    }

    /// Appends the low bits of `bits`, for a type of at most 128 bits.
    fn write_bits(self, bits: u128, data: &mut Vec<u8>) {
        let mask = u128::MAX.checked_shr(128 - self.width).unwrap_or(0);
        data.extend_from_slice(&(bits & mask).to_le_bytes()[..self.size()]);
    }

    fn write_apint(self, value: &ApInt, data: &mut Vec<u8>) {
        let resized =
            if self.unsigned { value.zext_or_trunc(self.width) } else { value.sext_or_trunc(self.width) };
        resized.write_le_bytes(data);
    }

    fn write_i64(self, value: i64, data: &mut Vec<u8>) {
        if self.width <= 128 {
            self.write_bits(i128::from(value) as u128, data);
        } else {
            ApInt::from_i64(self.width, value).write_le_bytes(data);
        }
    }

    fn write(self, value: Attr, data: &mut Vec<u8>) {
        match *value.kind() {
            AttrKind::Float(value) if Some(value.format()) == self.format => {
                self.write_bits(value.bits(), data)
            }
            AttrKind::Integer { value, .. } if self.format.is_none() => self.write_i64(value, data),
            AttrKind::Array(parts) => parts.iter().for_each(|&part| self.write(part, data)),
            _ => match value.as_apint().filter(|_| self.format.is_none()) {
                Some(value) => self.write_apint(&value, data),
                None => panic!("{value} is not an element of type {}", self.ty),
            },
        }
    }
}

#[inline]
pub(super) fn read_float(format: FloatFormat, bytes: &[u8]) -> Float {
    Float::from_bits(format, low_bits(bytes))
}

#[inline]
fn low_bits(bytes: &[u8]) -> u128 {
    bytes.iter().take(16).rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}

/// The one element that `data` repeats, if it does. Elements with no bytes are all equal.
fn repeated_element(ty: Type, data: &[u8]) -> Option<&[u8]> {
    let size = ty.element_or_self().storage_bytes()?;
    let (first, rest) = data.split_at_checked(size)?;
    (*rest == data[..rest.len()] && (size > 0 || ty.element_count() != Some(0))).then_some(first)
}

impl Attr {
    /// The elements of `ty` from their bytes, laid out as [`AttrKind::Dense`] says.
    ///
    /// `data` holds every element, or one that stands for all.
    pub fn dense(ty: Type, data: &[u8]) -> Attr {
        let repeated = repeated_element(ty, data);
        Attr::intern(AttrKind::Dense { ty, data: repeated.unwrap_or(data), splat: repeated.is_some() })
    }

    /// [`Attr::dense`], without copying the data.
    pub fn dense_owned(ty: Type, data: Vec<u8>) -> Attr {
        if let Some(element) = repeated_element(ty, &data) {
            return Attr::dense(ty, element);
        }
        let hash = hash_of(&AttrKind::Dense { ty, data: &data, splat: false });
        let data = RefCell::new(data);
        Attr::find_or_add(
            hash,
            |known| *known == AttrKind::Dense { ty, data: &data.borrow(), splat: false },
            || AttrKind::Dense { ty, data: Box::leak(data.take().into_boxed_slice()), splat: false },
        )
    }

    /// The elements of `ty` from one attribute each, or from one for all.
    ///
    /// A complex element is an array of its two parts, and one that is not a number is a string.
    ///
    /// # Panics
    /// If a value does not suit the element type.
    pub fn dense_from_attrs(ty: Type, values: &[Attr]) -> Attr {
        let element = ty.element_or_self();
        if ScalarCodec::new(element).is_some() {
            return Attr::encode(ty, values, |codec, &value, data| codec.write(value, data));
        }
        let as_string = |value: &Attr| {
            value.as_name().unwrap_or_else(|| panic!("{value} is not an element of type {element}"))
        };
        Attr::dense_strings(ty, &values.iter().map(as_string).collect::<SmallVec<[Name; 4]>>())
    }

    /// The elements of a `ty` that holds integers or indices, each truncated or sign-extended.
    pub fn dense_from_i64s(ty: Type, values: impl IntoIterator<Item = i64>) -> Attr {
        Attr::encode(ty, values, ScalarCodec::write_i64)
    }

    /// The elements of a `ty` that holds integers or indices, each brought to their width.
    pub fn dense_from_apints(ty: Type, values: impl IntoIterator<Item = ApInt>) -> Attr {
        Attr::encode(ty, values, |codec, value, data| codec.write_apint(&value, data))
    }

    /// The elements of a `ty` that holds floats, from values of the same format.
    pub fn dense_from_floats(ty: Type, values: impl IntoIterator<Item = Float>) -> Attr {
        Attr::encode(ty, values, |codec, value, data| {
            assert!(Some(value.format()) == codec.format, "a float's format is not that of {ty}");
            codec.write_bits(value.bits(), data);
        })
    }

    fn encode<T>(
        ty: Type,
        values: impl IntoIterator<Item = T>,
        write: impl Fn(ScalarCodec, T, &mut Vec<u8>),
    ) -> Attr {
        let Some(codec) = ScalarCodec::new(ty.element_or_self()) else {
            panic!("{ty} does not hold numbers")
        };
        let values = values.into_iter();
        let mut data = Vec::with_capacity(values.size_hint().0 * codec.size());
        values.for_each(|value| write(codec, value, &mut data));
        Attr::dense_owned(ty, data)
    }

    /// `value` in every element of `ty`.
    ///
    /// # Panics
    /// If `value` does not suit the element type.
    pub fn splat(ty: Type, value: Attr) -> Attr {
        Attr::dense_from_attrs(ty, &[value])
    }

    /// The elements of `ty` from one string each, or from one for all.
    pub fn dense_strings(ty: Type, strings: &[Name]) -> Attr {
        let strings = match strings {
            [first, rest @ ..] if rest.iter().all(|other| other == first) => &strings[..1],
            _ => strings,
        };
        Attr::intern(AttrKind::DenseStrings { ty, strings })
    }

    /// `dense_resource<key> : ty`.
    pub fn dense_resource(ty: Type, key: Name) -> Attr {
        Attr::intern(AttrKind::DenseResource { ty, key })
    }

    /// `sparse<indices, values> : ty`. It is not checked.
    pub fn sparse(ty: Type, indices: Attr, values: Attr) -> Attr {
        Attr::intern(AttrKind::Sparse { ty, indices, values })
    }
}
