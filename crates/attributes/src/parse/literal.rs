//! The nested lists inside `dense<...>` and `sparse<...>`, read straight into their stored form.

use std::borrow::Cow;

use terrace_source::{Diagnostic, Number, Place, Result, Tokens, error};

use super::numbers::{NumberType, check_stored_size, float_value};
use super::{Dimensions, Parser};
use crate::{Attr, Name, Type, TypeKind};

/// One element of a literal, or one half of a complex element.
enum Scalar<'a> {
    Bool(bool),
    Number(Number<'a>),
    String(Cow<'a, [u8]>),
}

/// Where the text of a literal is.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The start of the attribute that holds it.
    pub owner: u32,
    pub start: u32,
    pub end: u32,
}

/// How the elements of a type are stored as bytes.
#[derive(Clone, Copy)]
pub(super) struct ElementLayout {
    pub scalar: NumberType,
    pub is_complex: bool,
    pub scalar_bytes: usize,
}

impl ElementLayout {
    /// `None` for a type whose elements are strings.
    pub fn of(element: Type) -> Option<Self> {
        let (scalar, is_complex) = match *element.kind() {
            TypeKind::Complex(part) => (NumberType::of(part)?, true),
            _ => (NumberType::of(element)?, false),
        };
        Some(Self { scalar, is_complex, scalar_bytes: scalar.width().div_ceil(8) as usize })
    }

    pub fn element_bytes(self) -> usize {
        self.scalar_bytes << usize::from(self.is_complex)
    }
}

/// Collects the elements of a literal in the form that their type is stored in.
pub(super) struct Encoder {
    element: Type,
    owner: u32,
    layout: Option<ElementLayout>,
    bytes: Vec<u8>,
    strings: Vec<Name>,
    /// The first element that its type cannot hold. Faults of syntax and shape are reported before it.
    refusal: Option<Diagnostic>,
}

impl Encoder {
    /// An encoder with room for `count` elements, unless `literal` is too short for so many.
    pub fn new(element: Type, count: u64, literal: Extent) -> Self {
        let layout = ElementLayout::of(element);
        let count = count.min(u64::from(literal.end - literal.start).div_ceil(2)) as usize;
        let capacity = layout.map_or(0, |layout| count * layout.element_bytes().min(size_of::<u128>()));
        Self {
            element,
            owner: literal.owner,
            layout,
            bytes: Vec::with_capacity(capacity),
            strings: Vec::new(),
            refusal: None,
        }
    }

    /// The attribute of type `ty` that has these elements.
    pub fn finish(self, ty: Type) -> Result<Attr> {
        match self.refusal {
            Some(refusal) => Err(refusal),
            None if self.layout.is_some() => Ok(Attr::dense_owned(ty, self.bytes)),
            None => Ok(Attr::dense_strings(ty, &self.strings)),
        }
    }

    #[inline]
    fn push(&mut self, scalar: &Scalar<'_>, in_pair: bool, offset: u32) {
        if self.refusal.is_none()
            && let Err(refusal) = self.encode(scalar, in_pair)
        {
            self.refusal = Some(refusal.or_at(|| Place::Offset(offset)));
        }
    }

    #[inline]
    fn encode(&mut self, scalar: &Scalar<'_>, in_pair: bool) -> Result {
        let layout = match (self.layout, scalar) {
            (Some(layout), _) if layout.is_complex == in_pair => layout,
            (None, Scalar::String(text)) if !in_pair => {
                self.strings.push(Name::new(text));
                return Ok(());
            }
            _ => return Err(self.wrong_kind().at(Place::Offset(self.owner))),
        };
        let bits = match (layout.scalar, scalar) {
            (NumberType::Float(format), Scalar::Number(number)) => float_value(format, number)?.bits(),
            (NumberType::Integer(integer), Scalar::Number(number)) if integer.width <= 64 => {
                integer.narrow(number)? as u128 & ((1 << integer.width) - 1)
            }
            (NumberType::Integer(integer), Scalar::Number(number)) => {
                check_stored_size(self.bytes.len() + layout.scalar_bytes)?;
                integer.wide(number)?.write_le_bytes(&mut self.bytes);
                return Ok(());
            }
            (NumberType::Integer(integer), &Scalar::Bool(value)) if integer.width == 1 => value.into(),
            _ => return Err(self.wrong_kind()),
        };
        // Copies of a constant length compile to single stores.
        let bytes = bits.to_le_bytes();
        match layout.scalar_bytes {
            1 => self.bytes.push(bytes[0]),
            4 => self.bytes.extend_from_slice(&bytes[..4]),
            8 => self.bytes.extend_from_slice(&bytes[..8]),
            length => self.bytes.extend_from_slice(&bytes[..length]),
        }
        Ok(())
    }

    #[cold]
    fn wrong_kind(&self) -> Diagnostic {
        let wanted = match self.layout {
            None => "a string",
            Some(layout) => match (layout.scalar, layout.is_complex) {
                (NumberType::Float(_), false) => "a float",
                (NumberType::Float(_), true) => "a pair of floats, as in (1.0, 2.0)",
                (NumberType::Integer(_), false) => "an integer",
                (NumberType::Integer(_), true) => "a pair of integers, as in (1, 2)",
            },
        };
        error!("an element of type '{}' must be {wanted}", self.element)
    }
}

/// Reads one element or nested lists of them, and returns their shape, which is empty for one element.
///
/// Without an `encoder` this checks the syntax alone. Lists are not read by recursion, so any rank will do.
pub(super) fn read_literal(parser: &mut Parser<'_>, mut encoder: Option<&mut Encoder>) -> Result<Dimensions> {
    const NOT_SEEN: i64 = -1;
    // The number of members so far in each open list.
    let mut open = Dimensions::new();
    let mut shape = None;
    loop {
        let (member, mut is_empty) = (parser.offset(), false);
        while parser.eat("[") {
            open.push(0);
            is_empty = parser.peek() == b']';
        }
        let shape = shape.get_or_insert_with(|| Dimensions::from_elem(NOT_SEEN, open.len()));
        if shape.len() != open.len() {
            return Err(misnested(parser, member));
        }
        let mut members = 0;
        if !is_empty {
            loop {
                read_element(parser, &mut encoder)?;
                members += 1;
                if open.is_empty() || !parser.eat(",") {
                    break;
                }
                if parser.peek() == b'[' {
                    return Err(misnested(parser, parser.offset()));
                }
            }
        }
        loop {
            let Some(earlier) = open.pop() else { return Ok(std::mem::take(shape)) };
            if !parser.eat("]") {
                return Err(parser.expected("',' or ']'"));
            }
            let (length, wanted) = (earlier + members, &mut shape[open.len()]);
            if *wanted != NOT_SEEN && *wanted != length {
                return Err(parser
                    .error(format!("the list before this has length {length}, but the first has {wanted}")));
            }
            (*wanted, members) = (length, 1);
            if let Some(parent) = open.last_mut()
                && parser.eat(",")
            {
                *parent += 1;
                break;
            }
        }
    }
}

/// The error for the list member at `start`, whose elements are not as deep as the literal's first.
#[cold]
fn misnested(parser: &mut Parser<'_>, start: u32) -> Diagnostic {
    parser.seek(start);
    match parser.nested(|parser| read_literal(parser, None)) {
        Ok(_) => parser.error_since(start, "the elements of a literal must all be nested to the same depth"),
        Err(error) => error,
    }
}

#[inline]
fn read_element(parser: &mut Parser<'_>, encoder: &mut Option<&mut Encoder>) -> Result {
    if !parser.eat("(") {
        return read_scalar(parser, encoder, false);
    }
    read_scalar(parser, encoder, true)?;
    parser.expect(",")?;
    read_scalar(parser, encoder, true)?;
    parser.expect(")")
}

#[inline]
fn read_scalar(parser: &mut Parser<'_>, encoder: &mut Option<&mut Encoder>, in_pair: bool) -> Result {
    let offset = parser.offset();
    let scalar = match parser.peek() {
        b'0'..=b'9' | b'-' => Scalar::Number(parser.number()?),
        b'"' => Scalar::String(parser.string()?),
        _ if parser.eat("true") => Scalar::Bool(true),
        _ if parser.eat("false") => Scalar::Bool(false),
        _ => return Err(parser.error("an element must be a number, a string, 'true' or 'false'")),
    };
    if let Some(encoder) = encoder {
        encoder.push(&scalar, in_pair, offset);
    }
    Ok(())
}
