//! Types in general, and the builtin ones that have no shape.

use terrace_numbers::FloatFormat;
use terrace_source::{Diagnostic, Result, Tokens, did_you_mean, is_identifier_part};

use super::{Parser, Types, placed};
use crate::{MAX_INTEGER_WIDTH, Signedness, Type, TypeKind};

const KEYWORDS: [&str; 7] = ["complex", "index", "memref", "none", "tensor", "tuple", "vector"];

/// Splits `i8`, `si8` or `ui8` into its signedness and the digits of its width.
fn integer_spelling(word: &str) -> Option<(Signedness, &str)> {
    let (prefix, digits) = word.split_once('i')?;
    let signedness = match prefix {
        "" => Signedness::Signless,
        "s" => Signedness::Signed,
        "u" => Signedness::Unsigned,
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())).then_some((signedness, digits))
}

impl Parser<'_> {
    /// Reads a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        match self.optional_type()? {
            Some(ty) => Ok(ty),
            None => Err(self.expected_type()),
        }
    }

    /// Reads a type if one starts here.
    pub fn optional_type(&mut self) -> Result<Option<Type>> {
        let (ty, length) = match *self.rest() {
            [b'f', b'3', b'2', next, ..] if !is_identifier_part(next) => (Type::F32, 3),
            [b'f', b'6', b'4', next, ..] if !is_identifier_part(next) => (Type::F64, 3),
            [b'i', b'3', b'2', next, ..] if !is_identifier_part(next) => (Type::I32, 3),
            [b'i', b'6', b'4', next, ..] if !is_identifier_part(next) => (Type::I64, 3),
            [b'f', b'1', b'6', next, ..] if !is_identifier_part(next) => (Type::F16, 3),
            [b'b', b'f', b'1', b'6', next, ..] if !is_identifier_part(next) => (Type::BF16, 4),
            [b'i', b'1', next, ..] if !is_identifier_part(next) => (Type::I1, 2),
            [b'i', b'8', next, ..] if !is_identifier_part(next) => (Type::I8, 2),
            [b'i', b'n', b'd', b'e', b'x', next, ..] if !is_identifier_part(next) => (Type::INDEX, 5),
            _ => return self.other_type(),
        };
        self.advance(length);
        Ok(Some(ty))
    }

    #[inline(never)]
    fn other_type(&mut self) -> Result<Option<Type>> {
        let read: fn(&mut Self) -> Result<Type> = match self.peek() {
            b'!' => return self.extended_type().map(Some),
            b'(' => return self.compound(Self::function_type).map(Some),
            b't' if self.at("tensor") => Self::tensor_type,
            b'm' if self.at("memref") => Self::memref_type,
            b'v' if self.at("vector") => Self::vector_type,
            b'c' if self.at("complex") => Self::complex_type,
            b't' if self.at("tuple") => Self::tuple_type,
            _ => return self.scalar_type(),
        };
        self.bracketed(read).map(Some)
    }

    fn scalar_type(&mut self) -> Result<Option<Type>> {
        let Some(word) = self.peek_keyword() else { return Ok(None) };
        let ty = if let Some((signedness, digits)) = integer_spelling(word) {
            let Some(width) = digits.parse().ok().filter(|&width| width <= MAX_INTEGER_WIDTH) else {
                return Err(self.error(format!("an integer type can have at most {MAX_INTEGER_WIDTH} bits")));
            };
            Type::new(TypeKind::Integer { width, signedness })
        } else if let Some(format) = FloatFormat::from_name(word) {
            Type::float(format)
        } else {
            match word {
                "index" => Type::INDEX,
                "none" => Type::NONE,
                _ => return Ok(None),
            }
        };
        self.advance(word.len());
        Ok(Some(ty))
    }

    #[cold]
    fn expected_type(&self) -> Diagnostic {
        self.expected_one_of("a type", &[])
    }

    /// The error for a token that is not `what`, suggesting a type's name or one of `keywords`.
    #[cold]
    pub(super) fn expected_one_of(&self, what: &str, keywords: &[&'static str]) -> Diagnostic {
        let error = self.expected(what);
        let Some(word) = self.peek_keyword() else { return error };
        let floats = FloatFormat::ALL.iter().map(|format| format.name());
        let hint = did_you_mean(word, keywords.iter().copied().chain(KEYWORDS).chain(floats));
        Diagnostic::error(format!("{}{hint}", error.message())).at(error.place().clone())
    }

    /// Reads one or more types, separated by commas.
    pub fn types(&mut self) -> Result<Types> {
        let mut types = Types::new();
        self.separated(|parser| parser.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    /// Reads `(type, ...)`, which may be empty.
    pub fn parenthesized_types(&mut self) -> Result<Types> {
        let mut types = Types::new();
        self.delimited("(", ")", |parser| parser.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    /// Reads `: type`.
    #[inline]
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// Reads what follows a `->`: one type, or any number in parentheses.
    pub fn function_results(&mut self) -> Result<Types> {
        if self.peek() == b'(' {
            return self.parenthesized_types();
        }
        let mut types = Types::new();
        types.push(self.ty()?);
        Ok(types)
    }

    /// Reads `-> results`, if there is an arrow.
    pub fn optional_arrow_types(&mut self) -> Result<Types> {
        if self.eat("->") { self.function_results() } else { Ok(Types::new()) }
    }

    fn function_type(&mut self) -> Result<Type> {
        let inputs = self.parenthesized_types()?;
        self.expect("->")?;
        Ok(Type::function(&inputs, &self.function_results()?))
    }

    fn complex_type(&mut self) -> Result<Type> {
        self.expect("complex")?;
        self.expect("<")?;
        let start = self.offset();
        let element = self.ty()?;
        self.expect(">")?;
        verified(Type::complex(element), start)
    }

    fn tuple_type(&mut self) -> Result<Type> {
        self.expect("tuple")?;
        let mut members = Types::new();
        self.delimited("<", ">", |parser| parser.ty().map(|ty| members.push(ty)))?;
        Ok(Type::tuple(&members))
    }
}

/// `ty` if it obeys the rules of its kind, and otherwise an error at `offset`.
pub(super) fn verified(ty: Type, offset: u32) -> Result<Type> {
    placed(ty.verified(), offset)
}
