//! Enums and sets of flags: their names, their text and the attributes that store them.

use std::sync::atomic::{AtomicU64, Ordering};

use terrace_source::{Cursor, Diagnostic, Result, did_you_mean, is_bare_identifier, write_escaped};

use super::ParametricDef;
use crate::{Attr, AttrKind, AttrPrinter, Type};

/// A prime, so that single flags fall into different slots.
const CACHE_SLOTS: usize = 19;
/// An error lists the valid cases if there are no more than this.
const MOST_CASES_LISTED: usize = 20;

/// An enum, or a set of flags.
///
/// `enums!` writes these as statics; one made at run time is leaked.
pub struct EnumDef {
    /// A noun phrase that completes "must be ...", such as "a comparison predicate".
    pub summary: &'static str,
    /// The named values.
    ///
    /// Among flags, the case of value 0 names the empty set. A case with several bits, or with the value of
    /// an earlier case, is a group: it is printed in place of its members, later groups first.
    pub cases: &'static [EnumCase],
    /// What is printed between flags: `,` or `|`, with any spaces. `None` for a plain enum.
    pub separator: Option<&'static str>,
    /// Whether several flags are written as one string, `"a|b"`.
    pub quoted: bool,
    /// The integer type that stores a value.
    pub storage: Type,
    /// The dialect attribute whose one parameter is that integer, if the enum has one.
    pub wrapper: Option<&'static ParametricDef>,
    /// The attributes made so far.
    pub cache: EnumCache,
}

/// One named value of an [`EnumDef`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EnumCase {
    /// Its spelling. One that is not a bare identifier is written as a string.
    pub name: &'static str,
    /// Its value.
    pub value: u64,
}

/// The attributes that an [`EnumDef`] made recently, which spare it the interner.
#[derive(Default)]
pub struct EnumCache {
    integers: Slots,
    wrapped: Slots,
}

/// A direct-mapped table of `value << 32 | attribute`.
type Slots = [AtomicU64; CACHE_SLOTS];

impl EnumCache {
    /// An empty cache.
    pub const fn new() -> Self {
        const fn empty() -> Slots {
            [const { AtomicU64::new(0) }; CACHE_SLOTS]
        }
        Self { integers: empty(), wrapped: empty() }
    }
}

#[inline]
fn cached(slots: &Slots, value: u64, make: impl FnOnce() -> Attr) -> Attr {
    let slot = &slots[value as usize % CACHE_SLOTS];
    let entry = slot.load(Ordering::Acquire);
    if entry >> 32 == value
        && let Some(attr) = Attr::from_bits(entry as u32)
    {
        return attr;
    }
    let attr = make();
    if value >> 32 == 0 {
        slot.store(value << 32 | u64::from(attr.to_bits()), Ordering::Release);
    }
    attr
}

impl EnumDef {
    /// A plain enum stored as an `i32`, to adjust with struct update syntax.
    pub const fn new(summary: &'static str, cases: &'static [EnumCase]) -> Self {
        let cache = EnumCache::new();
        Self { summary, cases, separator: None, quoted: false, storage: Type::I32, wrapper: None, cache }
    }

    /// The position in [`cases`](Self::cases) of a case with this value.
    #[inline]
    pub fn position(&self, value: u64) -> Option<usize> {
        match self.cases.get(value as usize) {
            Some(case) if case.value == value => Some(value as usize),
            _ => self.cases.iter().position(|case| case.value == value),
        }
    }

    /// Whether `value` is a case or, for flags, a union of cases.
    #[inline]
    pub fn is_valid(&self, value: u64) -> bool {
        if self.separator.is_none() {
            return self.position(value).is_some();
        }
        let (mut within, mut left) = (self.cases.iter().filter(|case| case.value & !value == 0), value);
        while left != 0
            && let Some(case) = within.next()
        {
            left &= !case.value;
        }
        left == 0
    }

    /// The integer attribute that holds `value`.
    #[inline]
    pub fn integer_attr(&self, value: u64) -> Attr {
        cached(&self.cache.integers, value, || Attr::integer(self.storage, value as i64))
    }

    /// The value in an integer attribute, if it has the enum's type and is valid.
    #[inline]
    pub fn integer_value(&self, attr: Attr) -> Option<u64> {
        let AttrKind::Integer { ty, value } = *attr.kind() else { return None };
        // Only a value with its top bit set was extended.
        let unused_bits = if value < 0 { 64 - ty.bit_width()? } else { 0 };
        let value = (value as u64) << unused_bits >> unused_bits;
        (ty == self.storage && self.is_valid(value)).then_some(value)
    }

    /// The attribute that holds `value`: the wrapper if there is one, or else the integer.
    #[inline]
    pub fn attr(&self, value: u64) -> Attr {
        let Some(def) = self.wrapper else { return self.integer_attr(value) };
        cached(&self.cache.wrapped, value, || def.make_attr(&[Some(self.integer_attr(value))]))
    }

    /// The inverse of [`attr`](Self::attr).
    #[inline]
    pub fn value(&self, attr: Attr) -> Option<u64> {
        match self.wrapper {
            Some(def) => self.integer_value((*def.attr_params(attr)?.first()?)?),
            None => self.integer_value(attr),
        }
    }

    /// The value of the case with this name.
    #[inline]
    pub fn case_named(&self, name: &[u8]) -> Option<u64> {
        self.cases.iter().find(|case| case.name.as_bytes() == name).map(|case| case.value)
    }

    /// Whether the next token is a string or names a case.
    #[inline]
    pub fn starts(&self, cursor: &Cursor<'_>) -> bool {
        cursor.peek() == b'"'
            || cursor.peek_keyword().is_some_and(|word| self.case_named(word.as_bytes()).is_some())
    }

    /// Reads a case, or flags with separators between them. Each may be a keyword or a string.
    pub fn parse(&self, cursor: &mut Cursor<'_>) -> Result<u64> {
        let mut value = self.parse_token(cursor)?;
        if let Some(separator) = self.separator_byte().filter(|_| !self.quoted) {
            while cursor.peek() == separator {
                cursor.advance(1);
                value |= self.parse_token(cursor)?;
            }
        }
        Ok(value)
    }

    /// Reads one keyword, or one string that may hold several flags.
    pub fn parse_token(&self, cursor: &mut Cursor<'_>) -> Result<u64> {
        let start = cursor.offset();
        if let Some(word) = cursor.eat_keyword().map(str::as_bytes) {
            return self.case_named(word).ok_or_else(|| self.unknown_case(word, cursor, start));
        }
        if cursor.peek() != b'"' {
            return Err(cursor.expected(self.summary));
        }
        let text = cursor.string()?;
        let case = |name: &[u8]| self.case_named(name).ok_or_else(|| self.unknown_case(name, cursor, start));
        match self.separator_byte() {
            None => case(&text),
            Some(_) if text.is_empty() => Ok(0),
            Some(separator) => text
                .split(|&byte| byte == separator)
                .try_fold(0, |value, name| Ok(value | case(name.trim_ascii())?)),
        }
    }

    /// Reads a value as [`parse`](Self::parse) does, and gives its integer attribute.
    #[inline]
    pub fn parse_attr(&self, cursor: &mut Cursor<'_>) -> Result<Attr> {
        self.parse(cursor).map(|value| self.integer_attr(value))
    }

    /// Writes the value of an integer attribute as [`parse`](Self::parse) reads it, or else the attribute itself.
    #[inline]
    pub fn print_attr(&self, attr: Attr, printer: &mut AttrPrinter<'_>) {
        match self.integer_value(attr) {
            Some(value) => self.write(value, &mut printer.out),
            None => _ = printer.attr(attr),
        }
    }

    /// Writes a valid value as [`parse`](Self::parse) reads it.
    pub fn write(&self, value: u64, out: &mut Vec<u8>) {
        let start = out.len();
        let mut all_bare = true;
        self.visit_names(value, out, |name| all_bare &= is_bare_identifier(name.as_bytes()));
        let several = self.quoted && value.count_ones() > 1 && self.position(value).is_none();
        if several || !all_bare || out.len() == start {
            out.truncate(start);
            self.write_string(value, out);
        }
    }

    /// Writes a valid value as one string.
    pub fn write_string(&self, value: u64, out: &mut Vec<u8>) {
        out.push(b'"');
        write_escaped(out, self.spelling(value).as_bytes());
        out.push(b'"');
    }

    /// The name of a valid value, or the names of its flags with separators between them.
    pub fn spelling(&self, value: u64) -> String {
        let mut out = Vec::new();
        self.write_names(value, &mut out);
        String::from_utf8_lossy(&out).into_owned()
    }

    /// Writes the [`spelling`](Self::spelling) of a valid value as it is, without quotes or escapes.
    #[inline]
    pub fn write_names(&self, value: u64, out: &mut Vec<u8>) {
        let only = match self.separator {
            None => self.position(value),
            // A later case of the same value is a group, and so takes its place.
            Some(_) if value.is_power_of_two() => self.cases.iter().rposition(|case| case.value == value),
            Some(_) => None,
        };
        match only {
            Some(position) => out.extend_from_slice(self.cases[position].name.as_bytes()),
            None => self.visit_names(value, out, |_| {}),
        }
    }

    fn visit_names(&self, value: u64, out: &mut Vec<u8>, mut visit: impl FnMut(&str)) {
        let start = out.len();
        let mut write = |case: &EnumCase| {
            if out.len() > start {
                out.extend_from_slice(self.separator.unwrap_or_default().as_bytes());
            }
            out.extend_from_slice(case.name.as_bytes());
            visit(case.name);
        };
        if self.separator.is_none() || value == 0 {
            return self.position(value).into_iter().for_each(|position| write(&self.cases[position]));
        }
        let is_within = |case: &EnumCase, bits: u64| case.value != 0 && case.value & !bits == 0;
        let mut left = value;
        for (position, case) in self.cases.iter().enumerate().rev() {
            if is_within(case, left) && self.is_group(position) {
                left &= !case.value;
                write(case);
            }
        }
        // A group comes up again only for bits that have no name of their own.
        for case in self.cases {
            if case.value & left != 0 && is_within(case, value) {
                left &= !case.value;
                write(case);
            }
        }
    }

    fn is_group(&self, position: usize) -> bool {
        let value = self.cases[position].value;
        value.count_ones() > 1 || self.cases[..position].iter().any(|earlier| earlier.value == value)
    }

    #[inline]
    fn separator_byte(&self) -> Option<u8> {
        self.separator?.bytes().find(|&byte| byte != b' ')
    }

    #[cold]
    fn unknown_case(&self, name: &[u8], cursor: &Cursor<'_>, offset: u32) -> Diagnostic {
        let name = String::from_utf8_lossy(name);
        let names = self.cases.iter().map(|case| case.name);
        let mut advice = did_you_mean(&name, names.clone());
        if advice.is_empty() && self.cases.len() <= MOST_CASES_LISTED {
            advice = format!("; the choices are {}", names.collect::<Vec<_>>().join(", "));
        }
        cursor.error_at(offset, format!("'{}' is not {}{advice}", name.escape_debug(), self.summary))
    }
}

/// A Rust type that `enums!` declared.
pub trait EnumSpec: Copy + 'static {
    /// Its table.
    const DEF: &'static EnumDef;
    /// The summary in its table, which constants cannot read from there.
    const SUMMARY: &'static str;

    /// Its number.
    fn value(self) -> u64;

    /// The case, or set of flags, with this number.
    fn from_value(value: u64) -> Option<Self>;

    /// The case with this name.
    fn from_name(name: &str) -> Option<Self> {
        Self::from_value(Self::DEF.case_named(name.as_bytes())?)
    }

    /// The attribute that holds it.
    #[inline]
    fn attr(self) -> Attr {
        Self::DEF.attr(self.value())
    }

    /// The value in `attr`, if that is an attribute of this enum.
    #[inline]
    fn from_attr(attr: Attr) -> Option<Self> {
        Self::from_value(Self::DEF.value(attr)?)
    }

    /// Reads its names, for hand-written syntax.
    fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let value = Self::DEF.parse(cursor)?;
        Self::from_value(value).ok_or_else(|| cursor.expected(Self::DEF.summary))
    }

    /// Writes its names, for hand-written syntax.
    fn print(self, printer: &mut AttrPrinter<'_>) {
        Self::DEF.write(self.value(), &mut printer.out);
    }
}
