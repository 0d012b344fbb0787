//! Writing types, attributes and locations as text.
//!
//! A file is printed in two passes over the same code. A collecting [`AttrPrinter`] notes what is
//! mentioned, [`AliasTable`] gives names to those mentions, and a second printer writes the text.

mod aliases;
mod attrs;
mod elements;
mod locations;
mod mentions;
mod types;

use std::cell::Cell;
use std::fmt;

use rustc_hash::FxHashMap;
use terrace_source::{is_bare_identifier, write_escaped};
use terrace_support::threads::with_deep_stack;

pub use aliases::AliasTable;
pub use mentions::Mentions;
use mentions::{Collector, Usage};

use crate::{Attr, DYNAMIC, Name, Type, TypeOrAttr};

/// The choices that change how attributes are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttrPrintOptions {
    /// Constants with more elements than this are left out, unless they are splats.
    pub elide_elements_above: Option<u64>,
    /// Constants with more elements than this are one hexadecimal string. The default is 100.
    pub hex_elements_above: Option<u64>,
    /// Whether locations take a form that is easier to read but cannot be parsed.
    pub pretty_locations: bool,
}

impl Default for AttrPrintOptions {
    fn default() -> Self {
        Self { elide_elements_above: None, hex_elements_above: Some(100), pretty_locations: false }
    }
}

/// Appends the text of types and attributes to a buffer.
///
/// ```
/// use terrace_attributes::{Attr, AttrPrintOptions, AttrPrinter, Type};
///
/// let mut printer = AttrPrinter::new(AttrPrintOptions::default(), None);
/// printer.attr(Attr::i32(7)).text(" in ").ty(Type::tensor(&[2], Type::I32));
/// assert_eq!(printer.out, b"7 : i32 in tensor<2xi32>");
/// ```
pub struct AttrPrinter<'a> {
    /// The text so far.
    pub out: Vec<u8>,
    options: AttrPrintOptions,
    aliases: Option<&'a AliasTable>,
    collector: Option<Box<Collector>>,
    /// Set by anything whose text depends on this printer, and so may not be cached.
    used_state: Cell<bool>,
    /// The recursive values whose bodies are being printed, outermost first.
    open_cycles: Vec<TypeOrAttr>,
    /// The numbers of the distinct attributes that `aliases` does not know.
    local_distinct_numbers: FxHashMap<Attr, usize>,
}

impl<'a> AttrPrinter<'a> {
    /// A printer that uses the names in `aliases`, or else writes everything in place.
    pub fn new(options: AttrPrintOptions, aliases: Option<&'a AliasTable>) -> Self {
        Self {
            out: Vec::new(),
            options,
            aliases,
            collector: None,
            used_state: Cell::new(false),
            open_cycles: Vec::new(),
            local_distinct_numbers: FxHashMap::default(),
        }
    }

    /// The options that this printer was made with.
    pub fn options(&self) -> AttrPrintOptions {
        self.used_state.set(true);
        self.options
    }

    /// Writes `text` as it is.
    #[inline(always)]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    /// Writes `bytes` as they are.
    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.out.extend_from_slice(bytes);
        self
    }

    /// Writes an integer in decimal.
    #[inline]
    pub fn int(&mut self, value: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(value))
    }

    /// Writes a size, stride or offset: `?` if it is [`DYNAMIC`].
    #[inline]
    pub fn size(&mut self, size: i64) -> &mut Self {
        if size == DYNAMIC { self.text("?") } else { self.int(size) }
    }

    /// Writes `4x?x8`.
    pub fn shape(&mut self, shape: &[i64]) -> &mut Self {
        self.join("x", shape, |printer, &size| printer.size(size))
    }

    /// Writes each item with `print`, and `separator` between them.
    #[inline]
    pub fn join<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.text(separator);
            }
            print(self, item);
        }
        self
    }

    /// Writes a quoted string.
    pub fn string(&mut self, bytes: &[u8]) -> &mut Self {
        self.out.push(b'"');
        write_escaped(&mut self.out, bytes);
        self.text("\"")
    }

    /// Writes a bare identifier if `bytes` is one, and otherwise a quoted string.
    pub fn keyword_or_string(&mut self, bytes: &[u8]) -> &mut Self {
        if is_bare_identifier(bytes) { self.bytes(bytes) } else { self.string(bytes) }
    }

    /// Writes `@name`.
    pub fn symbol_name(&mut self, name: Name) -> &mut Self {
        self.text("@").keyword_or_string(name.bytes())
    }

    /// Runs `print_body` and gives true, unless this is a call from inside `value`'s own body.
    ///
    /// An identified type that contains itself prints only its name when this gives false.
    pub fn unless_cyclic(
        &mut self,
        value: impl Into<TypeOrAttr>,
        print_body: impl FnOnce(&mut Self),
    ) -> bool {
        let value = value.into();
        self.used_state.set(true);
        if self.open_cycles.contains(&value) {
            return false;
        }
        self.open_cycles.push(value);
        print_body(self);
        self.open_cycles.pop();
        true
    }

    /// Deals with `value` if it need not be spelled out, by noting the mention or writing its alias.
    #[inline]
    fn refer_to(&mut self, value: impl Into<TypeOrAttr>, usage: Usage) -> bool {
        let value = value.into();
        if value.may_have_alias() { self.refer_to_aliasable(value, usage) } else { self.is_collecting() }
    }

    fn refer_to_aliasable(&mut self, value: TypeOrAttr, usage: Usage) -> bool {
        self.used_state.set(true);
        if let Some(collector) = &mut self.collector {
            collector.record(value, usage);
            return true;
        }
        self.aliases.and_then(|aliases| aliases.name_of(value)).map(|name| self.bytes(name)).is_some()
    }

    /// Writes `!dialect.body` if the body would read back that way, and otherwise `!dialect<body>`.
    fn dialect_symbol(&mut self, sigil: &str, dialect: &[u8], body: impl FnOnce(&mut Self)) -> &mut Self {
        let dot = self.text(sigil).bytes(dialect).out.len();
        body(self.text("."));
        if !is_pretty_body(&self.out[dot + 1..]) {
            self.out[dot] = b'<';
            self.out.push(b'>');
        }
        self
    }

    /// Writes a dialect value without its prefix, or gives false if that leaves nothing.
    fn stripped_body(&mut self, def: &crate::ParametricDef, params: &[Option<Attr>]) -> bool {
        let start = self.out.len();
        def.print_body(params, self);
        self.out.len() > start
    }
}

/// Whether `body` is a name, followed by nothing or by `<..>`.
fn is_pretty_body(body: &[u8]) -> bool {
    let is_name_part = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_');
    let name_length = body.iter().take_while(is_name_part).count();
    body.first().is_some_and(u8::is_ascii_alphabetic) && matches!(body[name_length..], [] | [b'<', .., b'>'])
}

/// Values up to this depth are printed on whatever stack the caller has.
const SHALLOW_DEPTH: u32 = 64;

fn display(value: TypeOrAttr, depth: u32, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let print = || {
        let mut printer = AttrPrinter::new(AttrPrintOptions::default(), None);
        match value {
            TypeOrAttr::Type(ty) => printer.ty(ty),
            TypeOrAttr::Attr(attr) => printer.attr(attr),
        };
        printer.out
    };
    let text = if depth <= SHALLOW_DEPTH { print() } else { with_deep_stack(print) };
    formatter.pad(&String::from_utf8_lossy(&text))
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        display((*self).into(), self.depth(), formatter)
    }
}

impl fmt::Display for Attr {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        display((*self).into(), self.depth(), formatter)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl fmt::Debug for Attr {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
