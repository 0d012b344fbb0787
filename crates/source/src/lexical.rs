//! MLIR's lexical rules, as functions from the start of a token to its end.

const BLANK: u8 = 1 << 0;
/// A blank, or the slash that may open a comment.
const MAY_BE_SKIPPED: u8 = 1 << 1;
const IDENTIFIER_START: u8 = 1 << 2;
const IDENTIFIER_PART: u8 = 1 << 3;
/// Allowed in the name after `%`, `^`, `#` or `!`.
const SUFFIX_PART: u8 = 1 << 4;
const DIGIT: u8 = 1 << 5;
const HEX_DIGIT: u8 = 1 << 6;
/// Printed in a string without an escape.
const VERBATIM: u8 = 1 << 7;

const fn classify(byte: u8) -> u8 {
    let mut class = match byte {
        b' ' | b'\t' | b'\n' | b'\r' | 0 => BLANK | MAY_BE_SKIPPED,
        b'/' => MAY_BE_SKIPPED,
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => IDENTIFIER_START | IDENTIFIER_PART | SUFFIX_PART,
        b'0'..=b'9' => DIGIT | IDENTIFIER_PART | SUFFIX_PART,
        b'$' | b'.' => IDENTIFIER_PART | SUFFIX_PART,
        b'-' => SUFFIX_PART,
        _ => 0,
    };
    if byte.is_ascii_hexdigit() {
        class |= HEX_DIGIT;
    }
    if matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\' {
        class |= VERBATIM;
    }
    class
}

const CLASSES: &[u8; 256] = &{
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = classify(byte as u8);
        byte += 1;
    }
    classes
};

#[inline(always)]
fn is(byte: u8, class: u8) -> bool {
    CLASSES[byte as usize] & class != 0
}

#[inline(always)]
fn is_at(bytes: &[u8], at: usize, class: u8) -> bool {
    bytes.get(at).is_some_and(|&byte| is(byte, class))
}

#[inline(always)]
fn run_end(bytes: &[u8], mut at: usize, class: u8) -> usize {
    while is_at(bytes, at, class) {
        at += 1;
    }
    at
}

#[inline(always)]
pub(crate) fn is_identifier_start(byte: u8) -> bool {
    is(byte, IDENTIFIER_START)
}

/// Whether `byte` may continue a bare identifier: a letter, a digit, or one of `_$.`.
#[inline(always)]
pub fn is_identifier_part(byte: u8) -> bool {
    is(byte, IDENTIFIER_PART)
}

/// Whether `name` can be written as a keyword or a symbol name without quotes.
#[inline]
pub fn is_bare_identifier(name: &[u8]) -> bool {
    !name.is_empty() && identifier_end(name, 0) == name.len()
}

/// Whether `name` can follow `%`, `^`, `#` or `!`.
#[inline]
pub fn is_suffix_identifier(name: &[u8]) -> bool {
    !name.is_empty() && suffix_end(name, 0) == name.len()
}

/// Appends `text` as the inside of a string literal, without the quotes.
pub fn write_escaped(out: &mut Vec<u8>, mut text: &[u8]) {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    loop {
        let (verbatim, rest) = text.split_at(run_end(text, 0, VERBATIM));
        out.extend_from_slice(verbatim);
        let Some((&byte, rest)) = rest.split_first() else { return };
        match byte {
            b'\\' => out.extend_from_slice(b"\\\\"),
            _ => out.extend_from_slice(&[b'\\', DIGITS[byte as usize >> 4], DIGITS[byte as usize & 15]]),
        }
        text = rest;
    }
}

/// The start of the first token at or after `at`.
///
/// Printed IR has at most one space between the tokens of a line, so only that case is inline.
#[inline(always)]
pub(crate) fn token_start(bytes: &[u8], mut at: usize) -> usize {
    if bytes.get(at) == Some(&b' ') {
        at += 1;
    }
    if is_at(bytes, at, MAY_BE_SKIPPED) { skip_blanks_and_comments(bytes, at) } else { at }
}

#[inline(never)]
fn skip_blanks_and_comments(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at = run_end(bytes, at, BLANK);
        let Some(comment @ [b'/', b'/', ..]) = bytes.get(at..) else { return at };
        at += memchr::memchr2(b'\n', b'\r', comment).unwrap_or(comment.len());
    }
}

/// The end of the bare identifier at `start`, or `start` if there is none.
#[inline]
pub(crate) fn identifier_end(bytes: &[u8], start: usize) -> usize {
    if is_at(bytes, start, IDENTIFIER_START) { run_end(bytes, start + 1, IDENTIFIER_PART) } else { start }
}

/// The end of the name that follows a sigil, or `start` if there is none.
#[inline]
pub(crate) fn suffix_end(bytes: &[u8], start: usize) -> usize {
    match run_end(bytes, start, DIGIT) {
        end if end > start => end,
        _ => run_end(bytes, start, SUFFIX_PART),
    }
}

/// The three ways to write a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    /// `42`
    Decimal,
    /// `0x2A`
    Hex,
    /// `4.2e1`; the point is required.
    Float,
}

/// The kind and the end of the unsigned number at `start`.
#[inline]
pub(crate) fn number_end(bytes: &[u8], start: usize) -> Option<(NumberKind, usize)> {
    let end = run_end(bytes, start, DIGIT);
    if end == start {
        return None;
    }
    Some(match bytes.get(end) {
        // Without a hex digit after it, as in `0xi32`, the `x` belongs to the next token.
        Some(b'x') if &bytes[start..end] == b"0" && is_at(bytes, end + 1, HEX_DIGIT) => {
            (NumberKind::Hex, run_end(bytes, end + 1, HEX_DIGIT))
        }
        Some(b'.') => (NumberKind::Float, exponent_end(bytes, run_end(bytes, end + 1, DIGIT))),
        _ => (NumberKind::Decimal, end),
    })
}

#[inline]
fn exponent_end(bytes: &[u8], start: usize) -> usize {
    let digits = match bytes.get(start..) {
        Some([b'e' | b'E', b'+' | b'-', ..]) => start + 2,
        Some([b'e' | b'E', ..]) => start + 1,
        _ => return start,
    };
    if is_at(bytes, digits, DIGIT) { run_end(bytes, digits, DIGIT) } else { start }
}

/// Why a string literal is malformed, with the offset of the fault.
pub(crate) enum StringFault {
    Unclosed(usize),
    BadEscape(usize),
}

/// The end of the string whose opening quote is at `start`, and whether it holds an escape.
#[inline]
pub(crate) fn string_end(bytes: &[u8], start: usize) -> Result<(usize, bool), StringFault> {
    let mut at = start + 1;
    let mut has_escapes = false;
    loop {
        at += plain_length(&bytes[at..]);
        match bytes.get(at) {
            Some(b'"') => return Ok((at + 1, has_escapes)),
            Some(b'\\') => {
                at += escape(&bytes[at..]).ok_or(StringFault::BadEscape(at))?.1;
                has_escapes = true;
            }
            _ => return Err(StringFault::Unclosed(at)),
        }
    }
}

/// How many bytes come before the first quote, backslash or line break.
#[inline]
fn plain_length(text: &[u8]) -> usize {
    /// Most strings are op names, which end before a vector search has paid for its start.
    const SHORT: usize = 32;
    let head = run_end(&text[..text.len().min(SHORT)], 0, VERBATIM);
    if matches!(text.get(head), Some(b'"' | b'\\')) { head } else { head + long_plain_length(&text[head..]) }
}

fn long_plain_length(text: &[u8]) -> usize {
    /// Constants run to gigabytes; in blocks, the second search finds its bytes in the cache.
    const BLOCK: usize = 16 << 10;
    let found = text.chunks(BLOCK).enumerate().find_map(|(index, block)| {
        let end = memchr::memchr3(b'"', b'\\', b'\n', block);
        // Vertical tabs and form feeds break lines too.
        let end = memchr::memchr2(0x0B, 0x0C, &block[..end.unwrap_or(block.len())]).or(end)?;
        Some(index * BLOCK + end)
    });
    found.unwrap_or(text.len())
}

/// The value and the length of the escape that `text` starts with.
#[inline]
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    match *text {
        [_, byte @ (b'"' | b'\\'), ..] => Some((byte, 2)),
        [_, b'n', ..] => Some((b'\n', 2)),
        [_, b't', ..] => Some((b'\t', 2)),
        [_, high, low, ..] if is(high, HEX_DIGIT) && is(low, HEX_DIGIT) => {
            Some((digit_value(high) << 4 | digit_value(low), 3))
        }
        _ => None,
    }
}

/// The value of a decimal or hex digit.
#[inline(always)]
pub(crate) fn digit_value(digit: u8) -> u8 {
    (digit & 0xF) + 9 * (digit >> 6)
}

/// Resolves the escapes in the inside of a string that [`string_end`] accepted.
pub(crate) fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut value = Vec::with_capacity(text.len());
    while let Some(at) = memchr::memchr(b'\\', text)
        && let Some((byte, length)) = escape(&text[at..])
    {
        value.extend_from_slice(&text[..at]);
        value.push(byte);
        text = &text[at + length..];
    }
    value.extend_from_slice(text);
    value
}

/// The end of the token at `start`, or `None` if no well-formed token starts there.
pub fn token_end(bytes: &[u8], start: usize) -> Option<usize> {
    let name_end = |end: usize| (end > start + 1).then_some(end);
    match bytes.get(start..)? {
        [b'{', b'-', b'#', ..] | [b'#', b'-', b'}', ..] | [b'.', b'.', b'.', ..] => Some(start + 3),
        [b'-', b'>', ..] => Some(start + 2),
        [b'"', ..] => string_end(bytes, start).ok().map(|(end, _)| end),
        [b'@', b'"', ..] => token_end(bytes, start + 1),
        [b'@', ..] => name_end(identifier_end(bytes, start + 1)),
        [b'%' | b'^' | b'#' | b'!', ..] => name_end(suffix_end(bytes, start + 1)),
        [b'0'..=b'9', ..] => number_end(bytes, start).map(|(_, end)| end),
        [first, ..] if is_identifier_start(*first) => Some(identifier_end(bytes, start)),
        [first, ..] if b"()[]{}<>:,=+-*/?|".contains(first) => Some(start + 1),
        _ => None,
    }
}
