//! A reader of tokens that builds none: parsers ask whether the text they want comes next.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use smallvec::SmallVec;
use terrace_support::limits::MAX_NESTING;

pub use crate::lexical::NumberKind;
use crate::lexical::{self, StringFault};
use crate::{Diagnostic, Place, Result, Severity};

/// A number as written, before any type gives it a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number<'a> {
    /// Whether a minus sign came first.
    pub negative: bool,
    /// How the number is written.
    pub kind: NumberKind,
    /// Its text, without the sign and without `0x`.
    pub digits: &'a [u8],
    /// Where it starts, sign included.
    pub offset: u32,
}

impl Number<'_> {
    /// The value of an integer, or `None` for a float or an integer that `T` cannot hold.
    #[inline]
    pub fn to_integer<T: TryFrom<i128>>(&self) -> Option<T> {
        /// No 15 digits overflow an `i64`, in either radix.
        const SHORT: usize = 15;
        let radix: u8 = match self.kind {
            NumberKind::Decimal => 10,
            NumberKind::Hex => 16,
            NumberKind::Float => return None,
        };
        let mut digits = self.digits.iter().map(|&digit| lexical::digit_value(digit));
        let magnitude = if self.digits.len() <= SHORT {
            digits.fold(0, |sum, digit| sum * i64::from(radix) + i64::from(digit)).into()
        } else {
            digits.try_fold(0i128, |sum, digit| sum.checked_mul(radix.into())?.checked_add(digit.into()))?
        };
        T::try_from(if self.negative { -magnitude } else { magnitude }).ok()
    }
}

/// A position in MLIR text.
///
/// A cursor always rests on the start of a token or at the end: whatever consumes a token also skips
/// the blanks and comments after it. To look ahead, clone it. Its errors have [`Place::Offset`] places,
/// which [`Diagnostic::in_source`] binds.
#[derive(Clone)]
pub struct Cursor<'a> {
    /// Cut at the end of the range but not at its start, so that offsets are those of the whole source.
    bytes: &'a [u8],
    /// Never past the end of `bytes`.
    position: usize,
    previous_end: usize,
    start: u32,
    depth: u32,
}

impl<'a> Cursor<'a> {
    /// A cursor over `range` of `bytes`. Offsets count from the start of `bytes`.
    pub fn new(bytes: &'a [u8], range: Range<usize>) -> Self {
        let bytes = &bytes[..range.end.min(bytes.len())];
        let start = range.start.min(bytes.len());
        let position = lexical::token_start(bytes, start);
        Cursor { bytes, position, previous_end: start, start: start as u32, depth: 0 }
    }

    /// A cursor over the whole of `text`.
    pub fn over(text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Cursor::new(text.as_ref(), 0..usize::MAX)
    }

    /// Where the next token starts.
    #[inline]
    pub fn offset(&self) -> u32 {
        self.position as u32
    }

    /// Where the last token consumed ends. It equals [`offset`](Self::offset) if the two tokens touch.
    #[inline]
    pub fn previous_end(&self) -> u32 {
        self.previous_end as u32
    }

    /// The text up to the end of the range, to be indexed by offsets.
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The text from the next token on.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    /// Moves to the first token at or after `offset`.
    #[inline]
    pub fn seek(&mut self, offset: u32) {
        self.consume_to((offset as usize).min(self.bytes.len()));
    }

    /// Consumes `count` bytes, whatever they are.
    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.consume_to(self.position.saturating_add(count).min(self.bytes.len()));
    }

    #[inline(always)]
    fn consume_to(&mut self, end: usize) {
        self.previous_end = end;
        self.position = lexical::token_start(self.bytes, end);
    }

    /// Whether no token is left.
    #[inline]
    pub fn at_end(&self) -> bool {
        self.position >= self.bytes.len()
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.bytes.get(self.position).copied().unwrap_or(0)
    }

    /// Whether the punctuation or keyword `token` is next, and not just the start of a longer token.
    #[inline(always)]
    pub fn at(&self, token: &str) -> bool {
        let token = token.as_bytes();
        if let [only] = *token {
            return self.peek() == only && !continues(token, self.rest().get(1..).unwrap_or_default());
        }
        self.rest().strip_prefix(token).is_some_and(|after| !continues(token, after))
    }

    /// Consumes `token` if it is next.
    #[inline(always)]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.at(token);
        if found {
            self.consume_to(self.position + token.len());
        }
        found
    }

    /// Consumes `token`, which must be next.
    #[inline(always)]
    pub fn expect(&mut self, token: &str) -> Result {
        if self.eat(token) { Ok(()) } else { Err(self.expected_token(token)) }
    }

    /// Whether a bare identifier is next.
    #[inline]
    pub fn at_keyword(&self) -> bool {
        lexical::is_identifier_start(self.peek())
    }

    /// The bare identifier that is next, or nothing. Cheaper than [`peek_keyword`](Self::peek_keyword).
    #[inline]
    pub fn peek_keyword_bytes(&self) -> &'a [u8] {
        let rest = self.rest();
        &rest[..lexical::identifier_end(rest, 0)]
    }

    /// The bare identifier that is next, if any.
    #[inline]
    pub fn peek_keyword(&self) -> Option<&'a str> {
        match self.peek_keyword_bytes() {
            [] => None,
            word => str::from_utf8(word).ok(),
        }
    }

    /// Consumes a bare identifier if one is next.
    #[inline]
    pub fn eat_keyword(&mut self) -> Option<&'a str> {
        let word = self.peek_keyword()?;
        self.consume_to(self.position + word.len());
        Some(word)
    }

    /// Reads a bare identifier.
    #[inline]
    pub fn keyword(&mut self) -> Result<&'a str> {
        self.eat_keyword().ok_or_else(|| self.expected("a keyword"))
    }

    /// Reads a bare identifier or a string.
    #[inline]
    pub fn keyword_or_string(&mut self) -> Result<Cow<'a, [u8]>> {
        match self.peek_keyword_bytes() {
            [] if self.peek() == b'"' => self.string_at(self.position),
            [] => Err(self.expected("a name or a string")),
            word => {
                self.consume_to(self.position + word.len());
                Ok(Cow::Borrowed(word))
            }
        }
    }

    /// Reads a name that starts with `sigil` (one of `%^#!`), and gives it without the sigil.
    #[inline(always)]
    pub fn sigil_name(&mut self, sigil: u8) -> Result<&'a [u8]> {
        let start = self.position + 1;
        let end = lexical::suffix_end(self.bytes, start);
        if self.peek() != sigil || end == start {
            return Err(self.bad_name(sigil));
        }
        self.consume_to(end);
        Ok(&self.bytes[start..end])
    }

    /// Reads `@name` or `@"name"`, and gives the name.
    #[inline]
    pub fn symbol_name(&mut self) -> Result<Cow<'a, [u8]>> {
        let start = self.position + 1;
        match self.rest() {
            [b'@', b'"', ..] => self.string_at(start),
            [b'@', first, ..] if lexical::is_identifier_start(*first) => {
                let end = lexical::identifier_end(self.bytes, start);
                self.consume_to(end);
                Ok(Cow::Borrowed(&self.bytes[start..end]))
            }
            _ => Err(self.bad_name(b'@')),
        }
    }

    /// Reads a string literal. Its value is borrowed unless it holds an escape.
    #[inline]
    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.peek() == b'"' { self.string_at(self.position) } else { Err(self.expected("a string")) }
    }

    fn string_at(&mut self, quote: usize) -> Result<Cow<'a, [u8]>> {
        let (end, has_escapes) =
            lexical::string_end(self.bytes, quote).map_err(|fault| self.bad_string(fault))?;
        let inside = &self.bytes[quote + 1..end - 1];
        self.consume_to(end);
        Ok(if has_escapes { Cow::Owned(lexical::unescape(inside)) } else { Cow::Borrowed(inside) })
    }

    /// The number that is next, and its end.
    #[inline(always)]
    fn peek_number(&self) -> Option<(Number<'a>, usize)> {
        let negative = self.peek() == b'-';
        // The sign is a token of its own, so blanks may follow it.
        let start =
            if negative { lexical::token_start(self.bytes, self.position + 1) } else { self.position };
        let (kind, end) = lexical::number_end(self.bytes, start)?;
        let digits = &self.bytes[if kind == NumberKind::Hex { start + 2 } else { start }..end];
        Some((Number { negative, kind, digits, offset: self.offset() }, end))
    }

    /// Whether a number of any kind is next, with or without a minus sign.
    #[inline]
    pub fn at_number(&self) -> bool {
        self.peek_number().is_some()
    }

    /// Whether a decimal or hex integer is next, with or without a minus sign.
    #[inline]
    pub fn at_integer(&self) -> bool {
        self.peek_number().is_some_and(|(number, _)| number.kind != NumberKind::Float)
    }

    /// Reads a number of any kind and size.
    #[inline]
    pub fn number(&mut self) -> Result<Number<'a>> {
        let (number, end) = self.peek_number().ok_or_else(|| self.expected("a number"))?;
        self.consume_to(end);
        Ok(number)
    }

    /// Reads a decimal or hex integer that `T` can hold.
    #[inline]
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        if let Some((number, end)) = self.peek_number()
            && let Some(value) = number.to_integer()
        {
            self.consume_to(end);
            return Ok(value);
        }
        Err(self.bad_integer(std::any::type_name::<T>()))
    }

    /// Reads the `<...>` of a dialect type or attribute without understanding it, brackets included.
    pub fn balanced_body(&mut self) -> Result<&'a [u8]> {
        if self.peek() != b'<' {
            return Err(self.expected_token("<"));
        }
        let start = self.position;
        let mut closers = SmallVec::<[u8; 16]>::from_slice(b">");
        let mut at = start + 1;
        while let Some(&closer) = closers.last() {
            match &self.bytes[at..] {
                [b'<', ..] => closers.push(b'>'),
                [b'(', ..] => closers.push(b')'),
                [b'[', ..] => closers.push(b']'),
                [b'{', ..] => closers.push(b'}'),
                [byte, ..] if *byte == closer => closers.truncate(closers.len() - 1),
                [b'-', b'>', ..] => at += 1,
                [b'"', ..] => {
                    at = lexical::string_end(self.bytes, at).map_err(|fault| self.bad_string(fault))?.0 - 1;
                }
                [] | [b'>' | b')' | b']' | b'}' | 0, ..] => return Err(self.unbalanced(closer, at)),
                _ => {}
            }
            at += 1;
        }
        self.consume_to(at);
        Ok(&self.bytes[start..at])
    }

    /// Counts one more level of nesting, and fails past [`MAX_NESTING`].
    #[inline]
    pub fn enter(&mut self) -> Result {
        if self.depth >= MAX_NESTING {
            return Err(self.too_deep());
        }
        self.depth += 1;
        Ok(())
    }

    /// Undoes one successful [`enter`](Self::enter).
    #[inline]
    pub fn leave(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }

    /// How many levels have been entered and not left.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// Starts the count of levels at `depth`, for a cursor that reads a part of some larger construct.
    pub fn with_depth(self, depth: u32) -> Self {
        Cursor { depth, ..self }
    }
}

/// Whether `after` makes `token` the start of a longer token.
#[inline(always)]
fn continues(token: &[u8], after: &[u8]) -> bool {
    match token {
        b"-" => after.first() == Some(&b'>'),
        b"{" => after.starts_with(b"-#"),
        b"#" => after.starts_with(b"-}"),
        [first, ..] if lexical::is_identifier_start(*first) => {
            after.first().is_some_and(|&next| lexical::is_identifier_part(next))
        }
        _ => false,
    }
}

/// Errors. All are out of line, which keeps the readers above small enough to inline.
impl Cursor<'_> {
    /// An error at the next token, or on the last line if none is left.
    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        let is_past_text = self.at_end() && self.offset() > self.start;
        self.error_at(self.offset() - u32::from(is_past_text), message)
    }

    /// An error at the token that starts at `offset`.
    #[cold]
    pub fn error_at(&self, offset: u32, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, Place::Offset(offset), message)
    }

    /// The error "expected `what`, found ...".
    ///
    /// If the line has no more tokens, the mistake is most likely something missing from it, so the
    /// error goes at its end and not on the innocent line that follows.
    #[cold]
    #[inline(never)]
    pub fn expected(&self, what: impl Display) -> Diagnostic {
        let end = lexical::token_end(self.bytes, self.position);
        let message = format!("expected {what}, found {}", self.describe_next(end));
        let is_malformed = end.is_none() && !self.at_end();
        let gap = &self.bytes[self.previous_end..self.position];
        let ends_line = self.at_end() || gap.contains(&b'\n') || gap.contains(&b'\r');
        if ends_line && !is_malformed && self.previous_end() > self.start {
            self.error_at(self.previous_end(), message)
        } else {
            self.error(message)
        }
    }

    fn describe_next(&self, token_end: Option<usize>) -> String {
        const LONGEST_QUOTE: usize = 40;
        let rest = self.rest();
        if let Some(end) = token_end {
            let length = end - self.position;
            let shown = String::from_utf8_lossy(&rest[..length.min(LONGEST_QUOTE)]);
            return format!("'{shown}{}'", if length > LONGEST_QUOTE { "..." } else { "" });
        }
        let Some(&first) = rest.first() else { return "the end of the input".into() };
        let longest_character = &rest[..rest.len().min(4)];
        match longest_character.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
            Some('"') => "a malformed string".into(),
            Some(character) if character.is_ascii_graphic() => format!("'{character}'"),
            // Pasted no-break spaces and curly quotes look like their ASCII twins, so give the number.
            Some(character) => format!("the character U+{:04X}", u32::from(character)),
            None => format!("the byte 0x{first:02X}"),
        }
    }

    #[cold]
    #[inline(never)]
    fn expected_token(&self, token: &str) -> Diagnostic {
        let error = self.expected(format_args!("'{token}'"));
        // A keyword may well start a line, so what stands in its place is to blame.
        if lexical::is_bare_identifier(token.as_bytes()) { self.error(error.message()) } else { error }
    }

    #[cold]
    #[inline(never)]
    fn bad_name(&self, sigil: u8) -> Diagnostic {
        let what = match sigil {
            b'%' => "a value name",
            b'^' => "a block name",
            b'@' => "a symbol name",
            _ => "a name",
        };
        match char::from(sigil) {
            '@' if self.peek() == sigil => self.error("a letter, '_' or a string must follow '@'"),
            mark if self.peek() == sigil => self.error(format!("a name must follow '{mark}'")),
            mark => self.expected(format_args!("{what} that starts with '{mark}'")),
        }
    }

    #[cold]
    #[inline(never)]
    fn bad_string(&self, fault: StringFault) -> Diagnostic {
        match fault {
            StringFault::Unclosed(at) => {
                self.error_at(at as u32, "the line ends inside a string; add a '\"'")
            }
            StringFault::BadEscape(at) => self.error_at(
                at as u32,
                r#"a backslash must be followed by '"', '\', 'n', 't' or two hex digits"#,
            ),
        }
    }

    #[cold]
    #[inline(never)]
    fn bad_integer(&self, type_name: &str) -> Diagnostic {
        if self.at_integer() {
            self.error(format!("this integer is outside the range of {type_name}"))
        } else {
            self.expected("an integer")
        }
    }

    #[cold]
    fn unbalanced(&self, closer: u8, at: usize) -> Diagnostic {
        let closer = char::from(closer);
        let error = self.error(format!("the brackets in this body do not pair up: a '{closer}' is missing"));
        match self.bytes.get(at) {
            Some(byte) => {
                let message = format!("expected '{closer}' before this '{}'", byte.escape_ascii());
                error.with_note(Place::Offset(at as u32), message)
            }
            None => error,
        }
    }

    #[cold]
    #[inline(never)]
    fn too_deep(&self) -> Diagnostic {
        self.error(format!("nesting is deeper than the limit of {MAX_NESTING} levels"))
    }
}
