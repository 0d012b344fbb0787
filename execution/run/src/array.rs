//! The values that a program takes and gives.

use terrace_api::prelude::*;

use crate::Element;

/// Little-endian elements in row-major order, or the entries of a [sparse](Self::sparse) array.
///
/// A scalar has no dimensions.
#[derive(Clone, PartialEq, Debug)]
pub struct Array {
    pub(crate) element: Element,
    pub(crate) shape: Vec<i64>,
    pub(crate) bytes: Vec<u8>,
    pub(crate) coordinates: Option<Vec<u64>>,
}

impl Array {
    /// An array of `bytes`, of which there must be as many as the shape needs.
    pub fn new(element: Element, shape: &[i64], bytes: Vec<u8>) -> Result<Self> {
        element.require_known()?;
        let length = byte_count(element, shape);
        let array = Self { element, shape: shape.to_vec(), bytes, coordinates: None }.with_clean_bools();
        let found = array.bytes.len();
        ensure!(length == Some(found), "{found} bytes of data do not make {}", array.describe());
        Ok(array)
    }

    /// An empty vector that can take the bytes of such an array.
    pub(crate) fn room_for(element: Element, shape: &[i64]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let has_room = byte_count(element, shape).is_some_and(|count| bytes.try_reserve_exact(count).is_ok());
        ensure!(has_room, "there is no memory for all the elements of the shape {shape:?}");
        Ok(bytes)
    }

    /// Reads a number, `true`, `false` or `(real,imaginary)`. A signed integer may also be written as its unsigned bits.
    pub fn parse_scalar(element: Element, text: &str) -> Option<Self> {
        element.require_known().ok()?;
        let Element::Complex(size) = element else {
            return Some(Self::from_words(element, &[element.parse(text)?]));
        };
        let pair = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
        let parts = <[_; 2]>::from(pair.split_once(',').unwrap_or((pair, "0")));
        let [real, imaginary] = parts.map(|part| Element::Float(size / 2).parse(part.trim()));
        Some(Self::from_words(element, &[real?, imaginary?]))
    }

    /// A scalar, from a word for each of its parts.
    pub(crate) fn from_words(element: Element, parts: &[u64]) -> Self {
        let bytes = parts.iter().flat_map(|part| part.to_le_bytes().into_iter().take(element.part_size()));
        Self { element, shape: Vec::new(), bytes: bytes.collect(), coordinates: None }.with_clean_bools()
    }

    /// Machine code may leave anything in the upper bits of an `i1` that it gives, and trusts those that it takes.
    fn with_clean_bools(mut self) -> Self {
        if self.element == Element::Bool {
            self.bytes.iter_mut().for_each(|byte| *byte &= 1);
        }
        self
    }

    /// The type of the elements.
    pub fn element(&self) -> Element {
        self.element
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[i64] {
        &self.shape
    }

    /// The elements, or the values of the entries.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The elements, with a line for each row of the last dimension.
    ///
    /// A sparse array is spelled as a Matrix Market file, or above rank 2 as a FROSTT file.
    pub fn to_text(&self) -> String {
        if self.coordinates.is_some() {
            let mut text = Vec::new();
            self.write_sparse_file(&mut text, self.usual_format()).expect("the format suits the array");
            return String::from_utf8_lossy(&text).into_owned();
        }
        let size = self.element.size();
        let row_length = self.shape.last().map_or(1, |&length| length.max(1) as usize);
        let line = |row: &[u8]| {
            row.chunks(size).map(|bytes| self.element.text(bytes)).collect::<Vec<_>>().join(" ") + "\n"
        };
        self.bytes.chunks(size.saturating_mul(row_length)).map(line).collect()
    }

    /// The shape and the element type, for a message.
    pub(crate) fn describe(&self) -> String {
        match self.shape.iter().map(|size| format!("{size}x")).collect::<String>().as_str() {
            "" => format!("a scalar of {}", self.element),
            sizes if self.coordinates.is_some() => format!("a sparse array of {sizes}{}", self.element),
            sizes => format!("an array of {sizes}{}", self.element),
        }
    }
}

pub(crate) fn byte_count(element: Element, shape: &[i64]) -> Option<usize> {
    shape.iter().try_fold(element.size(), |all, &size| all.checked_mul(size.try_into().ok()?))
}

/// Visits the offset of each element of a strided array, in row-major order.
pub(crate) fn for_each_offset(shape: &[i64], strides: &[i64], start: i64, visit: &mut impl FnMut(i64)) {
    match (shape, strides) {
        _ if shape.contains(&0) => {}
        ([size, shape @ ..], [stride, strides @ ..]) => {
            (0..*size).for_each(|index| for_each_offset(shape, strides, start + index * stride, visit));
        }
        _ => visit(start),
    }
}
