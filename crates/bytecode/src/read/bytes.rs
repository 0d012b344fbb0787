//! A cursor over a part of the file. Nothing that it reads is trusted.

use std::fmt::Display;
use std::ops::Range;

use smallvec::SmallVec;
use terrace_source::{Diagnostic, Result, error};

use crate::format::{PADDING, section};

#[derive(Clone, Copy, Default)]
pub(super) struct Bytes<'a> {
    /// The whole file, so that offsets count from its start.
    file: &'a [u8],
    at: usize,
    end: usize,
}

impl<'a> Bytes<'a> {
    pub fn new(file: &'a [u8], range: Range<usize>) -> Self {
        Self { file, at: range.start, end: range.end }
    }

    /// A part of this part.
    #[inline]
    pub fn within(&self, range: Range<usize>) -> Self {
        Self::new(self.file, range)
    }

    pub fn range(&self) -> Range<usize> {
        self.at..self.end
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.file[self.range()]
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.end - self.at
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[cold]
    pub fn damaged(&self, problem: impl Display) -> Diagnostic {
        error!("the bytecode is damaged near byte {}: {problem}", self.at)
    }

    /// Reports a broken rule of the IR as damage here.
    pub fn checked<T>(&self, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|error| self.damaged(error.message()))
    }

    #[inline]
    pub fn require(&self, holds: bool, problem: &str) -> Result {
        if holds { Ok(()) } else { Err(self.damaged(problem)) }
    }

    pub fn expect_end(&self) -> Result {
        self.require(self.is_empty(), "there are bytes left over")
    }

    /// The next `length` bytes, as a part of their own.
    #[inline]
    pub fn part(&mut self, length: u64) -> Result<Self> {
        self.require(length <= self.len() as u64, "the data ends too soon")?;
        let start = self.at;
        self.at += length as usize;
        Ok(Self::new(self.file, start..self.at))
    }

    /// A length, and that many bytes.
    #[inline]
    pub fn sized_part(&mut self) -> Result<Self> {
        let length = self.number()?;
        self.part(length)
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        let byte = *self.rest().first().ok_or_else(|| self.damaged("the data ends too soon"))?;
        self.at += 1;
        Ok(byte)
    }

    /// A number whose first byte has as many trailing zeros as there are further bytes.
    #[inline(always)]
    pub fn number(&mut self) -> Result<u64> {
        let word = self.file.get(self.at..self.at + 8).and_then(|word| word.try_into().ok());
        let word = word.map_or(0, u64::from_le_bytes);
        let length = word.trailing_zeros() as usize + 1;
        if length > self.len().min(8) {
            return self.number_by_bytes();
        }
        self.at += length;
        Ok(word << (64 - 8 * length) >> (64 - 7 * length))
    }

    #[cold]
    fn number_by_bytes(&mut self) -> Result<u64> {
        let first = self.byte()?;
        let further = first.trailing_zeros();
        let high =
            self.part(further.into())?.rest().iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte));
        Ok(if first == 0 { high } else { (high << 8 | u64::from(first)) >> (further + 1) })
    }

    pub fn signed(&mut self) -> Result<i64> {
        self.number().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    #[inline]
    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        self.number().map(|number| (number >> 1, number & 1 != 0))
    }

    /// Checks the number of things that follow, each of which takes at least a byte.
    #[inline]
    pub fn plausible(&self, count: u64) -> Result<usize> {
        self.require(count <= self.len() as u64, "a count is larger than the data that follows")?;
        Ok(count as usize)
    }

    #[inline]
    pub fn count(&mut self) -> Result<usize> {
        let count = self.number()?;
        self.plausible(count)
    }

    /// A count, and that many items.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<SmallVec<[T; 8]>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    /// Checks a number that refers to one of `count` things.
    #[inline]
    pub fn below(&self, number: u64, count: usize, what: &str) -> Result<usize> {
        if number < count as u64 { Ok(number as usize) } else { Err(self.missing(what, number)) }
    }

    #[cold]
    fn missing(&self, what: &str, number: u64) -> Diagnostic {
        self.damaged(format_args!("there is no {what} {number}"))
    }

    /// The member of `table` that the next number refers to.
    #[inline]
    pub fn member<'t, T>(&mut self, table: &'t [T], what: &str) -> Result<&'t T> {
        let number = self.number()?;
        Ok(&table[self.below(number, table.len(), what)?])
    }

    pub fn align(&mut self, alignment: u64) -> Result {
        self.require(alignment.is_power_of_two(), "an alignment is not a power of two")?;
        let padding = self.part((self.at as u64).wrapping_neg() % alignment)?;
        self.require(
            padding.rest().iter().all(|&byte| byte == PADDING),
            "there is data where padding belongs",
        )
    }

    /// The kind and the contents of a section.
    pub fn section(&mut self) -> Result<(u8, Self)> {
        let (kind, length) = (self.byte()?, self.number()?);
        if kind & section::IS_ALIGNED != 0 {
            let alignment = self.number()?;
            self.align(alignment)?;
        }
        Ok((kind & !section::IS_ALIGNED, self.part(length)?))
    }

    pub fn section_of(&mut self, wanted: u8) -> Result<Self> {
        let (kind, contents) = self.section()?;
        contents.require(kind == wanted, "a section is of the wrong kind").map(|()| contents)
    }

    /// All the bytes but the null that ends them. A string in the text of an unknown attribute may hold others.
    pub fn until_last_null(&mut self) -> Result<Self> {
        self.string_of(memchr::memrchr(0, self.rest()))
    }

    /// The bytes before the next null, which is skipped.
    pub fn until_null(&mut self) -> Result<Self> {
        self.string_of(memchr::memchr(0, self.rest()))
    }

    fn string_of(&mut self, length: Option<usize>) -> Result<Self> {
        let length = length.ok_or_else(|| self.damaged("a string has no end"))?;
        let text = self.part(length as u64)?;
        self.at += 1;
        Ok(text)
    }
}
