//! The table of attributes and types. An entry may refer to any other, so each is decoded when first needed.

use terrace_ir::{Attr, Ir, Location, Name, ParseEnv, Parser, Position, Type, TypeOrAttr};
use terrace_source::{Cursor, Result, ensure, error};
use terrace_support::limits::{MAX_EXPANDED_NODES, MAX_NESTING};

use super::File;
use super::bytes::Bytes;
use super::encodings::References;
use crate::format::{BUILTIN, PRODUCER, attr, section};

/// How many bytes the entries may take in memory: this many for each byte of the file, and a fixed allowance.
const MOST_GROWTH: usize = 64;
const ALLOWANCE: usize = 256 << 20;

/// The decoded table.
pub(super) struct Entries {
    /// Most attributes are the position of one op. Those stay out of the interner, as offsets into the module's
    /// positions. Any other is here as its bits, whether it is a location or not.
    attrs: Vec<Location>,
    types: Vec<Type>,
}

impl Entries {
    #[inline]
    pub fn ty(&self, bytes: &Bytes<'_>, number: u64) -> Result<Type> {
        Ok(self.types[bytes.below(number, self.types.len(), "type")?])
    }

    #[inline]
    pub fn attr(&self, ir: &Ir, bytes: &Bytes<'_>, number: u64) -> Result<Attr> {
        Ok(self.attrs[bytes.below(number, self.attrs.len(), "attribute")?].attr(ir))
    }

    #[inline]
    pub fn location(&self, ir: &Ir, bytes: &mut Bytes<'_>) -> Result<Location> {
        let location = *bytes.member(&self.attrs, "attribute")?;
        let is_location = location.offset().is_some() || location.attr(ir).is_location();
        bytes.require(is_location, "an attribute stands where a location belongs").map(|()| location)
    }
}

#[derive(Clone, Copy)]
enum State {
    Text,
    Binary,
    BeingDecoded,
    Done(TypeOrAttr),
}

/// An entry's bytes end where those of the next start.
struct Entry {
    start: u32,
    dialect: u32,
    state: State,
}

pub(super) struct Decoder<'a> {
    pub file: &'a File<'a>,
    pub resource_keys: &'a [Name],
    data: Bytes<'a>,
    /// The attributes, and then the types.
    entries: Vec<Entry>,
    attr_count: usize,
    names: Vec<Option<Name>>,
    parser: Parser<'a>,
    depth: u32,
    memory_left: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(file: &'a File<'a>, env: &'a ParseEnv<'a>, resource_keys: &'a [Name]) -> Result<Self> {
        let (mut sizes, data) = (file.section(section::ENTRY_SIZES)?, file.section(section::ENTRIES)?);
        let (attr_count, type_count) = (sizes.count()?, sizes.count()?);
        let (mut entries, mut rest) = (Vec::with_capacity(attr_count + type_count), data);
        while !sizes.is_empty() {
            let dialect = sizes.number()?;
            let dialect = sizes.below(dialect, file.dialects.len(), "dialect")? as u32;
            for _ in 0..sizes.count()? {
                let (size, is_binary) = sizes.flagged()?;
                let state = if is_binary { State::Binary } else { State::Text };
                entries.push(Entry { start: rest.part(size)?.range().start as u32, dialect, state });
            }
        }
        sizes.require(entries.len() == attr_count + type_count, "the entries are not as many as stated")?;
        Ok(Self {
            file,
            resource_keys,
            data,
            entries,
            attr_count,
            names: vec![None; file.strings.len()],
            parser: Parser::new(Cursor::over(""), env),
            depth: 0,
            memory_left: data.range().end.saturating_mul(MOST_GROWTH).saturating_add(ALLOWANCE),
        })
    }

    pub fn decode_all(mut self) -> Result<(Entries, Vec<Position>)> {
        let (mut attrs, mut types, mut positions) =
            (Vec::with_capacity(self.attr_count), Vec::new(), Vec::new());
        for index in 0..self.entries.len() {
            if let Some(position) = self.plain_position(index)? {
                attrs.push(Location::at_offset(positions.len() as u32));
                positions.push(position);
                continue;
            }
            match self.decode(index)? {
                TypeOrAttr::Attr(attr) => attrs.push(attr.into()),
                TypeOrAttr::Type(ty) => types.push(ty),
            }
        }
        Ok((Entries { attrs, types }, positions))
    }

    #[inline]
    fn bytes_of(&self, index: usize) -> Bytes<'a> {
        let end = self.entries.get(index + 1).map_or(self.data.range().end, |next| next.start as usize);
        self.data.within(self.entries[index].start as usize..end)
    }

    #[inline]
    fn plain_position(&mut self, index: usize) -> Result<Option<Position>> {
        let (Entry { dialect, state, .. }, mut bytes) = (&self.entries[index], self.bytes_of(index));
        let is_builtin = matches!(state, State::Binary) && self.file.dialects[*dialect as usize] == BUILTIN;
        if index >= self.attr_count || !is_builtin || bytes.number()? != attr::POSITION {
            return Ok(None);
        }
        let position = self.position(&mut bytes)?;
        bytes.expect_end().map(|()| Some(position))
    }

    #[inline]
    fn decode(&mut self, index: usize) -> Result<TypeOrAttr> {
        match self.entries[index].state {
            State::Done(value) => Ok(value),
            state => self.decode_first(index, state),
        }
    }

    fn decode_first(&mut self, index: usize, state: State) -> Result<TypeOrAttr> {
        let (mut bytes, is_attr) = (self.bytes_of(index), index < self.attr_count);
        let dialect = self.file.dialects[self.entries[index].dialect as usize];
        let too_deep = || error!("an attribute or type nests deeper than the limit of {MAX_NESTING} levels");
        // The innermost level may still refer to a name or a type, which does not count.
        if self.depth > MAX_NESTING + 2 {
            return Err(too_deep());
        }
        self.entries[index].state = State::BeingDecoded;
        self.depth += 1;
        let value = match state {
            State::Text => self.text(bytes.until_last_null()?, is_attr)?,
            State::Binary if dialect == BUILTIN && is_attr => self.builtin_attr(&mut bytes)?.into(),
            State::Binary if dialect == BUILTIN => self.builtin_type(&mut bytes)?.into(),
            State::Binary if is_attr => self.dialect_attr(dialect, &mut bytes)?.into(),
            State::Binary => return Err(self.file.private_encoding(format_args!("a type of '{dialect}'"))),
            _ => return Err(bytes.damaged("an attribute or type contains itself")),
        };
        bytes.expect_end()?;
        let (depth, nodes) = match value {
            TypeOrAttr::Attr(attr) => (attr.depth(), attr.expanded_nodes()),
            TypeOrAttr::Type(ty) => (ty.depth(), ty.expanded_nodes()),
        };
        if depth > MAX_NESTING {
            return Err(too_deep());
        }
        ensure!(
            nodes <= MAX_EXPANDED_NODES,
            "an attribute or type has more than the limit of {MAX_EXPANDED_NODES} parts"
        );
        self.depth -= 1;
        self.entries[index].state = State::Done(value);
        Ok(value)
    }

    fn text(&mut self, text: Bytes<'a>, is_attr: bool) -> Result<TypeOrAttr> {
        // Other producers print each entry by itself, so there `distinct[0]` means something new every time.
        if !self.file.producer.starts_with(PRODUCER.as_bytes())
            && memchr::memmem::find(text.rest(), b"distinct").is_some()
        {
            self.parser.env().forget_distinct();
            self.parser = Parser::new(Cursor::over(""), self.parser.env());
        }
        *self.parser = Cursor::over(text.rest());
        let value =
            if is_attr { self.parser.attr().map(Into::into) } else { self.parser.ty().map(Into::into) };
        let value = value.map_err(|error| {
            let start = String::from_utf8_lossy(&text.rest()[..text.len().min(100)]);
            error!(
                "cannot read '{}', written by {}: {}",
                start.escape_debug(),
                self.file.producer(),
                error.message()
            )
        })?;
        text.require(self.parser.at_end(), "there is text after an attribute or type").map(|()| value)
    }

    /// Accounts for data that is much larger in memory than the entry that asks for it.
    pub fn spend(&mut self, bytes: usize) -> Result {
        let left = self.memory_left.checked_sub(bytes);
        self.memory_left =
            left.ok_or_else(|| error!("the attributes need over {MOST_GROWTH} times the file's size"))?;
        Ok(())
    }

    pub fn ty(&mut self, bytes: &mut Bytes<'_>) -> Result<Type> {
        let number = bytes.number()?;
        match self
            .decode(self.attr_count + bytes.below(number, self.entries.len() - self.attr_count, "type")?)?
        {
            TypeOrAttr::Type(ty) => Ok(ty),
            TypeOrAttr::Attr(_) => unreachable!("the types follow the attributes"),
        }
    }
}

impl References for Decoder<'_> {
    #[inline]
    fn attr_numbered(&mut self, bytes: &Bytes<'_>, number: u64) -> Result<Attr> {
        match self.decode(bytes.below(number, self.attr_count, "attribute")?)? {
            TypeOrAttr::Attr(attr) => Ok(attr),
            TypeOrAttr::Type(_) => unreachable!("the attributes come first"),
        }
    }

    fn string(&mut self, bytes: &mut Bytes<'_>) -> Result<Name> {
        let number = bytes.number()?;
        let index = bytes.below(number, self.names.len(), "string")?;
        Ok(*self.names[index].get_or_insert_with(|| Name::new(self.file.strings[index])))
    }
}
