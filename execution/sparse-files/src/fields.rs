//! A cursor over lines of fields, which blanks separate.

use std::fmt::Display;
use std::ops::Range;

use crate::number::{Number, parse_digits};

/// The most that a size or a count can be.
pub const LARGEST: u64 = i64::MAX as u64;

/// What is wrong with a file, and at which of its bytes.
pub struct Fault {
    pub span: Range<usize>,
    pub message: String,
}

pub type Result<T = ()> = std::result::Result<T, Fault>;

#[derive(Clone)]
pub struct Fields<'a> {
    /// The file, up to where reading stops.
    pub text: &'a [u8],
    pub at: usize,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    fn skip_blanks(&mut self) {
        while matches!(self.text.get(self.at), Some(b' ' | b'\t' | b'\r')) {
            self.at += 1;
        }
    }

    /// Moves to the first field of the next line that is neither blank nor a comment, if there is one.
    #[inline(always)]
    pub fn next_line(&mut self) -> bool {
        loop {
            match self.text.get(self.at) {
                None => return false,
                Some(b'%' | b'#') => self.skip_line(),
                Some(byte) if byte.is_ascii_whitespace() => self.at += 1,
                Some(_) => return true,
            }
        }
    }

    pub fn skip_line(&mut self) {
        self.at = memchr::memchr(b'\n', &self.text[self.at..])
            .map_or(self.text.len(), |length| self.at + length + 1);
    }

    #[inline(always)]
    pub fn is_at_line_end(&mut self) -> bool {
        self.skip_blanks();
        matches!(self.text.get(self.at), None | Some(b'\n'))
    }

    #[inline(always)]
    pub fn end_line(&mut self) -> Result {
        if self.is_at_line_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// The next field of the line, or nothing at its end.
    fn peek(&mut self) -> &'a [u8] {
        self.skip_blanks();
        self.text[self.at..].split(u8::is_ascii_whitespace).next().unwrap_or_default()
    }

    /// How many fields are left in the line.
    pub fn count(&self) -> usize {
        let line = self.text[self.at..].split(|&byte| byte == b'\n').next().unwrap_or_default();
        line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty()).count()
    }

    /// Takes the next field if `parse` takes all of it.
    #[inline(always)]
    pub fn take<T>(&mut self, parse: impl FnOnce(&[u8]) -> Option<(T, usize)>) -> Option<T> {
        self.skip_blanks();
        let (value, length) = parse(&self.text[self.at..])?;
        self.text.get(self.at + length).is_none_or(u8::is_ascii_whitespace).then(|| {
            self.at += length;
            value
        })
    }

    /// Takes a whole number within `range`, which is `what`.
    #[inline(always)]
    pub fn number(&mut self, what: &str, range: std::ops::RangeInclusive<u64>) -> Result<u64> {
        let parse = |text: &[u8]| {
            let sign = usize::from(text.first() == Some(&b'+'));
            let (number, digits) = parse_digits(&text[sign..])?;
            range.contains(&number).then_some((number, sign + digits))
        };
        self.take(parse).ok_or_else(|| self.expected_within(what, *range.start(), *range.end()))
    }

    #[cold]
    fn expected_within(&mut self, what: &str, least: u64, most: u64) -> Fault {
        match most {
            LARGEST => self.expected(format_args!("{what} of {least} or more")),
            _ if least == most => self.expected(format_args!("{what} of {least}")),
            _ => self.expected(format_args!("{what} from {least} to {most}")),
        }
    }

    /// Takes the size of a dimension, which must be the one that is `known`.
    pub fn size(&mut self, known: Option<u64>) -> Result<u64> {
        let mut before = self.clone();
        let size = self.number("a size", 0..=LARGEST)?;
        match known.filter(|&known| known != size) {
            Some(known) => {
                Err(before.fault(format_args!("this size is {size}, but that of the tensor is {known}")))
            }
            None => Ok(size),
        }
    }

    /// Takes one of the words in `choices`, in any case, and gives what it stands for.
    pub fn word<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T> {
        let field = self.peek();
        let Some(&(_, meaning)) =
            choices.iter().find(|(word, _)| field.eq_ignore_ascii_case(word.as_bytes()))
        else {
            let words: Vec<_> = choices.iter().map(|(word, _)| format!("'{word}'")).collect();
            return Err(self.expected(words.join(" or ")));
        };
        self.at += field.len();
        Ok(meaning)
    }

    /// A fault at the next field.
    #[cold]
    pub fn fault(&mut self, message: impl Display) -> Fault {
        let length = self.peek().len();
        Fault { span: self.at..self.at + length, message: message.to_string() }
    }

    #[cold]
    pub fn expected(&mut self, what: impl Display) -> Fault {
        const LONGEST_QUOTE: usize = 40;
        let found = match self.peek() {
            _ if self.text.contains(&b'\r') && !self.text.contains(&b'\n') => {
                "the lines of the file end in CR, and not in LF or CRLF".to_owned()
            }
            [] if self.at == self.text.len() => "the file ends".to_owned(),
            [] => "the line ends".to_owned(),
            [0x1f, 0x8b, ..] => "the file is compressed with gzip".to_owned(),
            field => format!(
                "found '{}'",
                String::from_utf8_lossy(&field[..field.len().min(LONGEST_QUOTE)]).escape_debug()
            ),
        };
        self.fault(format_args!("expected {what}, but {found}"))
    }

    /// Takes a number of type `T`.
    #[inline(always)]
    pub fn real<T: Number>(&mut self) -> Result<T> {
        self.take(T::parse).map_or_else(|| self.unusual_real(), Ok)
    }

    #[cold]
    fn unusual_real<T: Number>(&mut self) -> Result<T> {
        let what = if T::FIELD == i64::FIELD { "an integer, as the tensor holds" } else { "a number" };
        self.take(parse_fortran).ok_or_else(|| self.expected(what))
    }
}

/// Fortran writes the exponent of a double as in `1.5D+03`.
fn parse_fortran<T: Number>(text: &[u8]) -> Option<(T, usize)> {
    let field = text.split(u8::is_ascii_whitespace).next()?;
    T::parse(
        &field
            .iter()
            .map(|&byte| if byte.eq_ignore_ascii_case(&b'd') { b'e' } else { byte })
            .collect::<Vec<_>>(),
    )
}
