//! Vectors, tensors and memrefs, with their dimension lists and layouts.

use smallvec::SmallVec;
use terrace_source::{Result, Tokens};

use super::Parser;
use super::types::verified;
use crate::{Attr, DYNAMIC, Type};

/// The sizes of a shape, with [`DYNAMIC`] for `?`.
pub type Dimensions = SmallVec<[i64; 6]>;

impl Parser<'_> {
    /// Reads sizes such as `4x?x8`, perhaps none. With `trailing_x`, an `x` follows the last one too.
    pub fn dimensions(&mut self, allow_dynamic: bool, trailing_x: bool) -> Result<Dimensions> {
        let mut shape = Dimensions::new();
        while matches!(self.peek(), b'0'..=b'9' | b'?') {
            shape.push(self.dimension(allow_dynamic)?);
            if !trailing_x && self.peek() != b'x' {
                break;
            }
            self.times()?;
            if !trailing_x && !matches!(self.peek(), b'0'..=b'9' | b'?') {
                return Err(self.expected("a size after 'x'"));
            }
        }
        Ok(shape)
    }

    /// Sizes are always decimal: `0x4` is two of them.
    fn dimension(&mut self, allow_dynamic: bool) -> Result<i64> {
        if self.peek() == b'?' {
            if !allow_dynamic {
                return Err(self.error("this size must be a number, not '?'"));
            }
            self.advance(1);
            return Ok(DYNAMIC);
        }
        let text = self.rest();
        let digits = &text[..text.iter().take_while(|byte| byte.is_ascii_digit()).count()];
        if digits.is_empty() {
            return Err(self.expected("a size"));
        }
        let append = |size: i64, digit: &u8| size.checked_mul(10)?.checked_add(i64::from(digit - b'0'));
        let Some(size) = digits.iter().try_fold(0, append) else {
            return Err(self.error(format!("a size can be at most {}", i64::MAX)));
        };
        self.advance(digits.len());
        Ok(size)
    }

    /// Reads the `x` after a size, which runs into whatever follows it.
    fn times(&mut self) -> Result {
        if self.peek() != b'x' {
            return Err(self.expected("'x' after the size"));
        }
        self.advance(1);
        Ok(())
    }

    /// Reads `<` and the sizes of a tensor or memref, which has none if it is unranked.
    fn open_shape(&mut self) -> Result<Option<Dimensions>> {
        self.expect("<")?;
        if self.eat("*") { self.times().map(|()| None) } else { self.dimensions(true, true).map(Some) }
    }

    pub(super) fn vector_type(&mut self) -> Result<Type> {
        let start = self.offset();
        self.expect("vector")?;
        self.expect("<")?;
        let (mut shape, mut scalable) = (Dimensions::new(), SmallVec::<[bool; 16]>::new());
        while matches!(self.peek(), b'0'..=b'9' | b'[' | b'?') {
            let is_scalable = self.eat("[");
            shape.push(self.dimension(false)?);
            scalable.push(is_scalable);
            if is_scalable {
                self.expect("]")?;
            }
            self.times()?;
        }
        let element = self.ty()?;
        self.expect(">")?;
        verified(Type::scalable_vector(&shape, &scalable, element), start)
    }

    pub(super) fn tensor_type(&mut self) -> Result<Type> {
        self.expect("tensor")?;
        let shape = self.open_shape()?;
        let element_start = self.offset();
        let element = self.ty()?;
        let encoding_start = self.offset();
        let encoding = if self.eat(",") { self.optional_attr()? } else { None };
        let close = self.offset();
        self.expect(">")?;
        let Some(shape) = shape else {
            if encoding.is_some() {
                return Err(self.error_since(encoding_start, "an unranked tensor cannot have an encoding"));
            }
            return verified(Type::unranked_tensor(element), element_start);
        };
        let plain = verified(Type::tensor(&shape, element), element_start)?;
        if encoding.is_none() {
            return Ok(plain);
        }
        verified(Type::encoded_tensor(&shape, element, encoding), close)
    }

    pub(super) fn memref_type(&mut self) -> Result<Type> {
        let start = self.offset();
        self.expect("memref")?;
        let shape = self.open_shape()?;
        let element = self.ty()?;
        let (mut layout, mut space) = (None, None);
        while self.eat(",") {
            let attr_start = self.offset();
            let attr = self.attr()?;
            let problem = match (attr.is_memref_layout(), space) {
                (true, _) if shape.is_none() => "an unranked memref cannot have a layout",
                (true, Some(_)) => "the layout of a memref comes before its memory space",
                (false, Some(_)) => "a memref can have only one memory space",
                (true, None) => {
                    layout = Some(attr);
                    continue;
                }
                (false, None) => {
                    space = Some(attr);
                    continue;
                }
            };
            return Err(self.error_since(attr_start, problem));
        }
        self.expect(">")?;
        let ty = match shape {
            Some(shape) => Type::memref_with(&shape, element, layout, space),
            None => Type::unranked_memref(element, space),
        };
        verified(ty, start)
    }

    /// Reads `strided<[stride, ...], offset: offset>`.
    pub(super) fn strided_layout(&mut self) -> Result<Attr> {
        self.expect("strided")?;
        self.expect("<")?;
        let mut strides = Dimensions::new();
        self.delimited("[", "]", |parser| parser.stride_or_offset().map(|stride| strides.push(stride)))?;
        let mut offset = 0;
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = self.stride_or_offset()?;
        }
        self.expect(">")?;
        Ok(Attr::strided(offset, &strides))
    }

    fn stride_or_offset(&mut self) -> Result<i64> {
        if self.eat("?") {
            return Ok(DYNAMIC);
        }
        let start = self.offset();
        if !self.at_integer() {
            return Err(self.error("a stride or offset is an integer or '?'"));
        }
        match self.integer()? {
            DYNAMIC => {
                Err(self.error_at(start, format!("a stride or offset can be no less than {}", -i64::MAX)))
            }
            value => Ok(value),
        }
    }
}
