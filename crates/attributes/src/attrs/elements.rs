//! Reading the elements of dense and sparse attributes.

use std::borrow::Cow;

use terrace_numbers::{ApInt, Float};

use super::ScalarCodec;
use crate::{Attr, AttrKind, Name, Type};

/// A view of a `dense<..>` attribute. Elements are numbered in row-major order.
#[derive(Clone, Copy)]
pub struct Elements {
    attr: Attr,
    ty: Type,
    len: usize,
    splat: bool,
    storage: Storage,
}

#[derive(Clone, Copy)]
enum Storage {
    Numbers { codec: ScalarCodec, is_complex: bool, data: &'static [u8] },
    Strings(&'static [Name]),
}

impl Attr {
    /// Whether this is a `dense`, `dense_resource` or `sparse` attribute.
    pub fn is_elements(self) -> bool {
        use AttrKind::{Dense, DenseResource, DenseStrings, Sparse};
        matches!(self.kind(), Dense { .. } | DenseStrings { .. } | DenseResource { .. } | Sparse { .. })
    }

    /// The elements of a `dense<..>` attribute.
    pub fn as_elements(self) -> Option<Elements> {
        let (ty, splat, storage) = match *self.kind() {
            AttrKind::Dense { ty, data, splat } => {
                let element = ty.element_type()?;
                let codec = ScalarCodec::new(element)?;
                (ty, splat, Storage::Numbers { codec, is_complex: element.is_complex(), data })
            }
            AttrKind::DenseStrings { ty, strings } => (ty, strings.len() == 1, Storage::Strings(strings)),
            _ => return None,
        };
        // Only a splat can have more elements than fit a count.
        let len = ty.element_count().and_then(|count| usize::try_from(count).ok()).unwrap_or(usize::MAX);
        Some(Elements { attr: self, ty, len, splat, storage })
    }

    /// The value of every element of a splat.
    pub fn splat_value(self) -> Option<Attr> {
        self.as_elements()?.splat_value()
    }

    /// The value of every element of a splat, and any other attribute itself.
    pub fn splat_value_or_self(self) -> Attr {
        self.splat_value().unwrap_or(self)
    }

    /// The element of a `dense` or `sparse` attribute at these subscripts, if they are in bounds.
    pub fn element_at(self, subscripts: &[i64]) -> Option<Attr> {
        let position = crate::row_major_position(self.ty()?.shape()?, subscripts)?;
        let AttrKind::Sparse { ty, indices, values } = *self.kind() else {
            return self.as_elements()?.get(position);
        };
        let (indices, values) = (indices.as_elements()?, values.as_elements()?);
        let is_wanted = |&row: &usize| {
            (row * subscripts.len()..)
                .zip(subscripts)
                .all(|(at, &wanted)| indices.get_i64(at) == Some(wanted))
        };
        match (0..values.len()).find(is_wanted) {
            Some(row) => values.get(row),
            None => Some(Attr::zero(ty.element_type()?).unwrap_or_else(|| Attr::string(""))),
        }
    }
}

impl Elements {
    /// The attribute that this is a view of.
    pub fn attr(self) -> Attr {
        self.attr
    }

    /// The shaped type.
    pub fn ty(self) -> Type {
        self.ty
    }

    /// The type of one element.
    pub fn element_type(self) -> Type {
        self.ty.element_or_self()
    }

    /// The number of elements, however many are stored.
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// Whether one stored element stands for all.
    pub fn is_splat(self) -> bool {
        self.splat
    }

    /// The value of every element of a splat.
    pub fn splat_value(self) -> Option<Attr> {
        self.splat.then(|| self.value(0))
    }

    /// The stored bytes, laid out as [`AttrKind::Dense`] says. Strings have none.
    pub fn data(self) -> Option<&'static [u8]> {
        match self.storage {
            Storage::Numbers { data, .. } => Some(data),
            Storage::Strings(_) => None,
        }
    }

    /// The numbers as files store them: as [`data`](Self::data), but with eight booleans to a byte.
    pub fn packed(self) -> Option<Cow<'static, [u8]>> {
        let data = self.data()?;
        let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | bit & 1);
        Some(match data {
            _ if self.element_type().bit_width() != Some(1) => data.into(),
            &[bit] if self.is_splat() => vec![0u8.wrapping_sub(bit & 1)].into(),
            _ => data.chunks(8).map(pack).collect(),
        })
    }

    /// One element. A complex number is an array of its two parts.
    pub fn get(self, position: usize) -> Option<Attr> {
        (position < self.len).then(|| self.value(position))
    }

    /// One integer element of up to 64 bits, extended as [`AttrKind::Integer`] says.
    pub fn get_i64(self, position: usize) -> Option<i64> {
        let codec = self.scalar_codec().filter(is_narrow_integer)?;
        (position < self.len).then(|| codec.read_i64(self.bytes(position, codec.size())))
    }

    /// Every element, as [`get`](Self::get) gives it.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Attr> + Clone {
        (0..self.len).map(move |position| self.value(position))
    }

    /// Every element, if they are integers of up to 64 bits.
    pub fn i64s(self) -> Option<impl ExactSizeIterator<Item = i64> + Clone> {
        let codec = self.scalar_codec().filter(is_narrow_integer)?;
        Some(self.each_bytes(codec).map(move |bytes| codec.read_i64(bytes)))
    }

    /// Every element, if they are integers.
    pub fn apints(self) -> Option<impl ExactSizeIterator<Item = ApInt> + Clone> {
        let codec = self.scalar_codec().filter(|codec| codec.format.is_none())?;
        Some(self.each_bytes(codec).map(move |bytes| codec.read_apint(bytes)))
    }

    /// Every element, if they are floats.
    pub fn floats(self) -> Option<impl ExactSizeIterator<Item = Float> + Clone> {
        let codec = self.scalar_codec()?;
        let format = codec.format?;
        Some(self.each_bytes(codec).map(move |bytes| super::dense::read_float(format, bytes)))
    }

    /// The same elements under another shape. `None` if the element type, or the count of a
    /// non-splat, would change.
    pub fn reshape(self, ty: Type) -> Option<Attr> {
        let keeps_count =
            if self.splat { ty.has_static_shape() } else { ty.element_count() == self.ty.element_count() };
        (keeps_count && ty.element_type() == self.ty.element_type()).then(|| self.with_type(ty))
    }

    /// The same bits read as another element type. `None` unless both are scalars of one width.
    pub fn bitcast(self, element: Type) -> Option<Attr> {
        (element.storage_width()? == self.scalar_codec()?.width)
            .then(|| self.with_type(self.ty.with_element(element)))
    }

    /// The attribute that holds `change` of each element, of type `element`. `None` if any change is.
    ///
    /// # Panics
    /// If a result does not suit `element`.
    pub fn map(self, element: Type, change: impl FnMut(Attr) -> Option<Attr>) -> Option<Attr> {
        let stored = (0..self.stored_len()).map(|position| self.value(position));
        let values: Vec<Attr> = stored.map(change).collect::<Option<_>>()?;
        Some(Attr::dense_from_attrs(self.ty.with_element(element), &values))
    }

    /// The attribute of type `ty` whose elements are those of this one at `positions`.
    ///
    /// `None` if a position is out of bounds, or their number or the element type does not suit `ty`.
    pub fn gather(self, ty: Type, positions: impl IntoIterator<Item = usize>) -> Option<Attr> {
        if self.splat {
            return self.reshape(ty);
        }
        let positions: Vec<usize> = positions.into_iter().collect();
        if ty.element_type() != self.ty.element_type()
            || ty.element_count() != i64::try_from(positions.len()).ok()
            || positions.iter().any(|&at| at >= self.len)
        {
            return None;
        }
        Some(match self.storage {
            Storage::Strings(strings) => {
                Attr::dense_strings(ty, &positions.iter().map(|&at| strings[at]).collect::<Vec<_>>())
            }
            Storage::Numbers { .. } => {
                let size = self.element_type().storage_bytes()?;
                Attr::dense_owned(
                    ty,
                    positions.iter().flat_map(|&at| self.bytes(at, size)).copied().collect(),
                )
            }
        })
    }

    fn stored_len(self) -> usize {
        if self.splat { 1 } else { self.len }
    }

    fn with_type(self, ty: Type) -> Attr {
        match self.storage {
            Storage::Strings(strings) => Attr::dense_strings(ty, strings),
            Storage::Numbers { data, .. } if self.splat => Attr::dense(ty, data),
            Storage::Numbers { data, .. } => {
                // The data is interned already, so the new attribute shares it.
                let kind = AttrKind::Dense { ty, data, splat: false };
                Attr::find_or_add(terrace_support::hash_of(&kind), |known| *known == kind, || kind)
            }
        }
    }

    fn scalar_codec(self) -> Option<ScalarCodec> {
        match self.storage {
            Storage::Numbers { codec, is_complex: false, .. } => Some(codec),
            _ => None,
        }
    }

    #[inline]
    fn bytes(self, position: usize, size: usize) -> &'static [u8] {
        let start = if self.splat { 0 } else { position * size };
        &self.data().unwrap_or_default()[start..start + size]
    }

    fn each_bytes(self, codec: ScalarCodec) -> impl ExactSizeIterator<Item = &'static [u8]> + Clone {
        (0..self.len).map(move |position| self.bytes(position, codec.size()))
    }

    fn value(self, position: usize) -> Attr {
        match self.storage {
            Storage::Strings(strings) => strings[if self.splat { 0 } else { position }].attr(),
            Storage::Numbers { codec, is_complex: false, .. } => {
                codec.read(self.bytes(position, codec.size()))
            }
            Storage::Numbers { codec, .. } => {
                let (real, imaginary) = self.bytes(position, 2 * codec.size()).split_at(codec.size());
                Attr::array(&[codec.read(real), codec.read(imaginary)])
            }
        }
    }
}

fn is_narrow_integer(codec: &ScalarCodec) -> bool {
    codec.format.is_none() && codec.width <= 64
}
