//! Arrays from and to Rust's numbers, slices and `ndarray` arrays.

use terrace_api::prelude::*;

use crate::element::{float_bits, float_value};
use crate::{Array, Element};

/// A Rust type that an [`Array`] can hold. Implement it for your own 16-bit floats, or use [`Array::to_floats`].
pub trait ArrayElement: Copy {
    /// The type that programs know it as.
    const ELEMENT: Element;

    /// Appends the little-endian bytes.
    fn write(self, bytes: &mut Vec<u8>);

    /// Reads what [`ArrayElement::write`] wrote.
    fn read(bytes: &[u8]) -> Self;
}

macro_rules! numbers {
    ($($kind:ident: $($ty:ty),*;)*) => {$($(
        impl ArrayElement for $ty {
            const ELEMENT: Element = Element::$kind(size_of::<Self>());

            fn write(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("one element's bytes"))
            }
        }
    )*)*};
}

numbers! {
    Signed: i8, i16, i32, i64, isize;
    Unsigned: u8, u16, u32, u64, usize;
    Float: f32, f64;
}

impl ArrayElement for bool {
    const ELEMENT: Element = Element::Bool;

    fn write(self, bytes: &mut Vec<u8>) {
        bytes.push(self.into());
    }

    fn read(bytes: &[u8]) -> Self {
        bytes[0] & 1 == 1
    }
}

macro_rules! complex_numbers {
    ($($part:ty),*) => {$(
        /// The real and the imaginary part.
        impl ArrayElement for ($part, $part) {
            const ELEMENT: Element = Element::Complex(2 * size_of::<$part>());

            fn write(self, bytes: &mut Vec<u8>) {
                self.0.write(bytes);
                self.1.write(bytes);
            }

            fn read(bytes: &[u8]) -> Self {
                let (real, imaginary) = bytes.split_at(size_of::<$part>());
                (<$part>::read(real), <$part>::read(imaginary))
            }
        }
    )*};
}

complex_numbers!(f32, f64);

impl Array {
    /// A scalar.
    pub fn scalar<T: ArrayElement>(value: T) -> Self {
        Self::from_slice(&[], &[value]).expect("an element writes as many bytes as its type has")
    }

    /// An array of `shape`, which `elements` must fill in row-major order.
    pub fn from_slice<T: ArrayElement>(shape: &[usize], elements: &[T]) -> Result<Self> {
        Self::from_elements(shape, elements.iter())
    }

    fn from_elements<'a, T: ArrayElement + 'a>(
        shape: &[usize],
        elements: impl ExactSizeIterator<Item = &'a T>,
    ) -> Result<Self> {
        let mut bytes = Vec::with_capacity(elements.len() * T::ELEMENT.size());
        elements.for_each(|element| element.write(&mut bytes));
        Self::new(T::ELEMENT, &Vec::from_iter(shape.iter().map(|&size| size as i64)), bytes)
    }

    /// The elements in row-major order, or the values of a sparse array.
    ///
    /// They must be `T`s, though an integer may be read with or without its sign.
    pub fn to_vec<T: ArrayElement>(&self) -> Result<Vec<T>> {
        let is_same = self.element.with_sign() == T::ELEMENT.with_sign();
        ensure!(is_same, "{} cannot be read as {}", self.describe(), T::ELEMENT);
        Ok(self.bytes.chunks(self.element.size()).map(T::read).collect())
    }

    /// The same floats in another format, each rounded to the nearest.
    pub fn to_floats(&self, element: Element) -> Result<Self> {
        let (Some(from), Some(to)) = (self.element.float_format(), element.float_format()) else {
            bail!("{} cannot be converted to {element}: both must be floats", self.describe())
        };
        ensure!(self.coordinates.is_none(), "{} cannot be converted", self.describe());
        let convert = |bytes| {
            let bits = float_bits(to, float_value(from, bytes));
            bits.to_le_bytes().into_iter().take(element.size())
        };
        Self::new(element, &self.shape, self.bytes.chunks(self.element.size()).flat_map(convert).collect())
    }
}

#[cfg(feature = "ndarray")]
impl Array {
    /// A copy of an `ndarray` array or view, whatever its layout.
    pub fn from_ndarray<T: ArrayElement, D: ndarray::Dimension>(array: &ndarray::ArrayRef<T, D>) -> Self {
        Self::from_elements(array.shape(), array.iter())
            .expect("an element writes as many bytes as its type has")
    }

    /// [`Array::to_vec`] in the array's shape, whose rank `D` must allow.
    pub fn to_ndarray<T: ArrayElement, D: ndarray::Dimension>(&self) -> Result<ndarray::Array<T, D>> {
        if self.coordinates.is_some() {
            return self.to_dense(self.element)?.to_ndarray();
        }
        let shape: Vec<_> = self.shape.iter().map(|&size| size as usize).collect();
        let array =
            ndarray::ArrayD::from_shape_vec(shape, self.to_vec()?).and_then(|all| all.into_dimensionality());
        array.map_err(|_| error!("{} has another rank than the one asked for", self.describe()))
    }
}
