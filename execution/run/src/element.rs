//! The types of the numbers that a program takes and gives, and their text.

use std::fmt;

use terrace_api::prelude::*;

/// The type of an [`Array`](crate::Array)'s elements. The numbers are sizes in bytes.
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

    pub(crate) fn text(self, bytes: &[u8]) -> String {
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
    pub(crate) fn parse(self, text: &str) -> Option<u64> {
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

/// As C's `%e` writes it.
fn scientific(value: f64) -> String {
    let text = format!("{value:.6e}").to_lowercase();
    match text.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => text,
    }
}
