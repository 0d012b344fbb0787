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
    /// The upper half of an `f32`.
    BFloat,
    /// Two IEEE floats.
    Complex(usize),
}

impl Element {
    /// All that a program can take or give.
    pub(crate) const ALL: [Self; 15] = [
        Self::Bool,
        Self::Signed(1),
        Self::Signed(2),
        Self::Signed(4),
        Self::Signed(8),
        Self::Unsigned(1),
        Self::Unsigned(2),
        Self::Unsigned(4),
        Self::Unsigned(8),
        Self::Float(2),
        Self::Float(4),
        Self::Float(8),
        Self::BFloat,
        Self::Complex(8),
        Self::Complex(16),
    ];

    /// What stands for the scalar type `ty`, if anything does.
    pub fn of(ty: Type) -> Option<Self> {
        if let Some(part) = ty.as_complex() {
            return [Type::F32, Type::F64]
                .contains(&part)
                .then_some(Self::Complex(2 * part.storage_bytes()?));
        }
        Some(match ty.bit_width() {
            _ if ty == Type::BF16 => Self::BFloat,
            _ if ty.is_index() => Self::Signed(8),
            _ if [Type::F16, Type::F32, Type::F64].contains(&ty) => Self::Float(ty.storage_bytes()?),
            _ if !ty.is_integer() => return None,
            Some(1) => Self::Bool,
            Some(8 | 16 | 32 | 64) if ty.is_unsigned_integer() => Self::Unsigned(ty.storage_bytes()?),
            Some(8 | 16 | 32 | 64) => Self::Signed(ty.storage_bytes()?),
            _ => return None,
        })
    }

    pub(crate) fn require_known(self) -> Result {
        ensure!(Self::ALL.contains(&self), "no array holds {self:?}");
        Ok(())
    }

    /// The size in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::BFloat => 2,
            Self::Signed(size) | Self::Unsigned(size) | Self::Float(size) | Self::Complex(size) => size,
        }
    }

    /// The size of each part of a complex number, and otherwise of the whole.
    pub(crate) fn part_size(self) -> usize {
        if let Self::Complex(size) = self { size / 2 } else { self.size() }
    }

    pub(crate) fn with_sign(self) -> Self {
        if let Self::Unsigned(size) = self { Self::Signed(size) } else { self }
    }

    pub(crate) fn float_format(self) -> Option<FloatFormat> {
        [Type::F16, Type::BF16, Type::F32, Type::F64]
            .into_iter()
            .find(|&ty| Self::of(ty) == Some(self))?
            .float_format()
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
        match (self, self.float_format()) {
            (_, Some(format)) => scientific(float_value(format, bytes)),
            (Self::Complex(size), _) => {
                let (part, (real, imaginary)) = (Self::Float(size / 2), bytes.split_at(size / 2));
                format!("({},{})", part.text(real), part.text(imaginary))
            }
            (Self::Bool | Self::Signed(_), _) => self.integer(bytes).to_string(),
            _ => word(bytes).to_string(),
        }
    }

    /// The bits of a number that has one part.
    fn parse(self, text: &str) -> Option<u64> {
        let integer = |range: std::ops::Range<i128>| text.parse().ok().filter(|value| range.contains(value));
        Some(match self {
            Self::Bool => text.parse::<bool>().ok().map(i128::from).or_else(|| integer(0..2))? as u64,
            Self::Signed(size @ 1..=8) => integer(-(1 << (8 * size - 1))..1 << (8 * size))? as u64,
            Self::Unsigned(size @ 1..=8) => integer(0..1 << (8 * size))? as u64,
            Self::Float(4) => text.parse::<f32>().ok()?.to_bits().into(),
            _ => float_bits(self.float_format()?, text.parse().ok()?),
        })
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Bool => write!(f, "i1"),
            Self::Signed(size) => write!(f, "i{}", 8 * size),
            Self::Unsigned(size) => write!(f, "ui{}", 8 * size),
            Self::Float(size) => write!(f, "f{}", 8 * size),
            Self::BFloat => write!(f, "bf16"),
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

/// The value of up to eight little-endian bytes.
pub(crate) fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

pub(crate) fn float_value(format: FloatFormat, bytes: &[u8]) -> f64 {
    Float::from_bits(format, word(bytes).into()).to_f64()
}

pub(crate) fn float_bits(format: FloatFormat, value: f64) -> u64 {
    Float::from_f64(format, value).bits() as u64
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
