//! Gives number literals the value that they have in a type.

use terrace_numbers::{ApInt, Float, FloatFormat};
use terrace_source::{Diagnostic, Number, NumberKind, Place, Result, ensure, error};
use terrace_support::limits::MAX_SOURCE_BYTES;

use super::Parser;
use crate::{Attr, Signedness, Type, TypeKind};

/// A type that a number literal can have, taken apart once for the many literals of a list.
#[derive(Clone, Copy)]
pub(super) enum NumberType {
    Integer(IntegerType),
    Float(FloatFormat),
}

#[derive(Clone, Copy)]
pub(super) struct IntegerType {
    ty: Type,
    pub width: u32,
    pub signedness: Signedness,
}

impl NumberType {
    #[inline]
    pub fn of(ty: Type) -> Option<Self> {
        match *ty.kind() {
            TypeKind::Integer { width, signedness } => {
                Some(Self::Integer(IntegerType { ty, width, signedness }))
            }
            TypeKind::Index => Some(Self::Integer(IntegerType {
                ty,
                width: Type::INDEX_WIDTH,
                signedness: Signedness::Signed,
            })),
            TypeKind::Float(format) => Some(Self::Float(format)),
            _ => None,
        }
    }

    pub fn width(self) -> u32 {
        match self {
            Self::Integer(integer) => integer.width,
            Self::Float(format) => format.width(),
        }
    }
}

#[cold]
fn refuse(number: &Number<'_>, error: Diagnostic) -> Diagnostic {
    error.at(Place::Offset(number.offset))
}

impl IntegerType {
    /// The value of `number`, for a width of at most 64. Bits past the width copy the sign as written.
    #[inline]
    pub fn narrow(self, number: &Number<'_>) -> Result<i64> {
        self.check_form(number)?;
        let values = 1i128 << self.width;
        let range = match self.signedness {
            _ if number.negative => -values / 2..0,
            Signedness::Signed => 0..(values + 1) / 2,
            _ => 0..values,
        };
        match number.to_integer::<i128>() {
            Some(value) if range.contains(&value) => Ok(value as i64),
            _ => Err(self.out_of_range(number)),
        }
    }

    /// The value of `number`, for a width of more than 64.
    pub fn wide(self, number: &Number<'_>) -> Result<ApInt> {
        self.check_form(number)?;
        let radix = if number.kind == NumberKind::Hex { 16 } else { 10 };
        let Some(magnitude) = ApInt::parse(number.digits, radix) else {
            return Err(refuse(number, error!("this integer has more digits than can be read")));
        };
        if magnitude.active_bits() > self.width {
            return Err(self.out_of_range(number));
        }
        let magnitude = magnitude.zext_or_trunc(self.width);
        let value = if number.negative { -magnitude } else { magnitude };
        let is_signed = number.negative || self.signedness == Signedness::Signed;
        if is_signed && value.is_negative() != number.negative {
            return Err(self.out_of_range(number));
        }
        Ok(value)
    }

    #[inline]
    fn check_form(self, number: &Number<'_>) -> Result {
        if number.kind == NumberKind::Float {
            return Err(refuse(number, error!("a value of type '{}' must be an integer", self.ty)));
        }
        if number.negative && self.signedness == Signedness::Unsigned {
            return Err(refuse(number, error!("a value of type '{}' cannot be negative", self.ty)));
        }
        Ok(())
    }

    #[cold]
    fn out_of_range(self, number: &Number<'_>) -> Diagnostic {
        if number.negative && number.to_integer() == Some(0) {
            return refuse(number, error!("an integer zero has no sign; write 0"));
        }
        refuse(number, error!("this integer does not fit in type '{}'", self.ty))
    }
}

/// The value of a decimal literal, or the bits that a hexadecimal one gives.
#[inline]
pub(super) fn float_value(format: FloatFormat, number: &Number<'_>) -> Result<Float> {
    let problem = match number.kind {
        NumberKind::Float => match Float::parse_decimal(format, number.negative, number.digits) {
            Some(value) => return Ok(value),
            None => error!("type '{}' cannot hold this number", format.name()),
        },
        NumberKind::Decimal => error!("a value of type '{}' needs a decimal point, as in 1.0", format.name()),
        NumberKind::Hex if number.negative => {
            error!("a float in hexadecimal gives its bits, so it takes no '-'")
        }
        NumberKind::Hex => {
            let bits =
                str::from_utf8(number.digits).ok().and_then(|digits| u128::from_str_radix(digits, 16).ok());
            match bits.filter(|bits| u128::BITS - bits.leading_zeros() <= format.width()) {
                Some(bits) => return Ok(Float::from_bits(format, bits)),
                None => error!("this has more than the {} bits of type '{}'", format.width(), format.name()),
            }
        }
    };
    Err(refuse(number, problem))
}

/// Bounds the stored form of a list: one digit of a very wide type can stand for megabytes.
#[inline]
pub(super) fn check_stored_size(bytes: usize) -> Result {
    ensure!(bytes <= MAX_SOURCE_BYTES, "these elements take more than the limit of {MAX_SOURCE_BYTES} bytes");
    Ok(())
}

impl Parser<'_> {
    /// Reads a number, and then its `: type` unless the context implies one.
    pub(super) fn number_attr(&mut self, implied: Option<Type>) -> Result<Attr> {
        let number = self.number()?;
        let is_float = number.kind == NumberKind::Float;
        let ty = match implied {
            Some(ty) => ty,
            None if self.eat(":") => self.ty()?,
            None if is_float => Type::F64,
            None => Type::I64,
        };
        match NumberType::of(ty) {
            Some(NumberType::Float(format)) => float_value(format, &number).map(Attr::float),
            _ if is_float => Err(self.error_since(number.offset, format!("a float cannot have type '{ty}'"))),
            Some(NumberType::Integer(integer)) if integer.width <= 64 => {
                Ok(Attr::integer(ty, integer.narrow(&number)?))
            }
            Some(NumberType::Integer(integer)) => Ok(Attr::from_apint(ty, &integer.wide(&number)?)),
            None => Err(self.error_at(number.offset, format!("an integer cannot have type '{ty}'"))),
        }
    }
}
