//! The values that a program takes and gives.

use std::fmt;

use terrace_api::prelude::*;

/// The type of an [`Array`]'s elements. The numbers are sizes in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Element {
    /// A byte whose lowest bit counts.
    Bool,
    /// A two's complement integer.
    Signed(usize),
    /// An integer without a sign.
    Unsigned(usize),
    /// An IEEE float.
    Float(usize),
    /// Two IEEE floats.
    Complex(usize),
}

impl Element {
    /// What stands for the scalar type `ty`, if anything does.
    pub fn of(ty: Type) -> Option<Self> {
        if let Some(part) = ty.as_complex() {
            return [Type::F32, Type::F64]
                .contains(&part)
                .then_some(Self::Complex(2 * part.storage_bytes()?));
        }
        Some(match ty.bit_width() {
            _ if ty.is_index() => Self::Signed(8),
            _ if [Type::F16, Type::F32, Type::F64].contains(&ty) => Self::Float(ty.storage_bytes()?),
            _ if !ty.is_integer() => return None,
            Some(1) => Self::Bool,
            Some(8 | 16 | 32 | 64) if ty.is_unsigned_integer() => Self::Unsigned(ty.storage_bytes()?),
            Some(8 | 16 | 32 | 64) => Self::Signed(ty.storage_bytes()?),
            _ => return None,
        })
    }

    /// The size in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Signed(size) | Self::Unsigned(size) | Self::Float(size) | Self::Complex(size) => size,
        }
    }

    /// Whether [`Array::parse_scalar`] and [`Array::to_text`] handle this type.
    pub fn has_text(self) -> bool {
        !matches!(self, Self::Float(2) | Self::Complex(_))
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::Bool | Self::Signed(_) | Self::Unsigned(_))
    }

    /// The value of an integer. An unsigned one of 64 bits keeps its bits.
    pub(crate) fn integer(self, bytes: &[u8]) -> i64 {
        let (bits, unused) = (word(bytes).cast_signed(), 64 - 8 * bytes.len());
        match self {
            Self::Bool => bits & 1,
            Self::Signed(_) => bits << unused >> unused,
            _ => bits,
        }
    }

    fn text(self, bytes: &[u8]) -> String {
        let bits = word(bytes);
        match self {
            Self::Bool | Self::Signed(_) => self.integer(bytes).to_string(),
            Self::Float(4) => scientific(f32::from_bits(bits as u32).into()),
            Self::Float(8) => scientific(f64::from_bits(bits)),
            _ => bits.to_string(),
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Bool => write!(f, "i1"),
            Self::Signed(size) => write!(f, "i{}", 8 * size),
            Self::Unsigned(size) => write!(f, "ui{}", 8 * size),
            Self::Float(size) => write!(f, "f{}", 8 * size),
            Self::Complex(size) => write!(f, "complex<f{}>", 4 * size),
        }
    }
}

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
        let length =
            shape.iter().try_fold(element.size(), |all, &size| all.checked_mul(size.try_into().ok()?));
        let array = Self { element, shape: shape.to_vec(), bytes, coordinates: None };
        let found = array.bytes.len();
        ensure!(length == Some(found), "{found} bytes of data do not make {}", array.describe());
        Ok(array)
    }

    /// Reads a number, or `true` or `false`. A signed integer may also be written as its unsigned bits.
    pub fn parse_scalar(element: Element, text: &str) -> Option<Self> {
        let integer = |range: std::ops::Range<i128>| text.parse().ok().filter(|value| range.contains(value));
        let bits = match element {
            Element::Bool => text.parse::<bool>().ok().map(i128::from).or_else(|| integer(0..2))? as u64,
            Element::Signed(size @ 1..=8) => integer(-(1 << (8 * size - 1))..1 << (8 * size))? as u64,
            Element::Unsigned(size @ 1..=8) => integer(0..1 << (8 * size))? as u64,
            Element::Float(4) => text.parse::<f32>().ok()?.to_bits().into(),
            Element::Float(8) => text.parse::<f64>().ok()?.to_bits(),
            _ => return None,
        };
        Some(Self::from_word(element, bits))
    }

    pub(crate) fn from_word(element: Element, bits: u64) -> Self {
        let bits = if element == Element::Bool { bits & 1 } else { bits };
        Self {
            element,
            shape: Vec::new(),
            bytes: bits.to_le_bytes()[..element.size()].to_vec(),
            coordinates: None,
        }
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

    /// The elements, with a line for each row of the last dimension, if they [have text](Element::has_text).
    ///
    /// A sparse array is spelled as a Matrix Market file, or above rank 2 as a FROSTT file.
    pub fn to_text(&self) -> Option<String> {
        if self.coordinates.is_some() {
            let mut text = Vec::new();
            self.write_sparse_file(&mut text, self.usual_format()).ok()?;
            return String::from_utf8(text).ok();
        }
        let size = self.element.size();
        let row_length = self.shape.last().map_or(1, |&length| length.max(1) as usize);
        let line = |row: &[u8]| {
            row.chunks(size).map(|bytes| self.element.text(bytes)).collect::<Vec<_>>().join(" ") + "\n"
        };
        self.element
            .has_text()
            .then(|| self.bytes.chunks(size.saturating_mul(row_length)).map(line).collect())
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

/// The value of up to eight little-endian bytes.
pub(crate) fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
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

/// As C's `%e` writes it.
fn scientific(value: f64) -> String {
    let text = format!("{value:.6e}").to_lowercase();
    match text.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => text,
    }
}
