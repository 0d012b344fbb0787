//! Reads the header and the tables, and then the ops.

mod attributes;
mod builtin;
mod bytes;
mod encodings;
mod entries;
mod ops;
mod resources;
mod values;

use std::sync::Arc;

use terrace_ir::{Attr, Context, Ir, Name, OpDef, ParseEnv, Traits};
use terrace_source::{Diagnostic, Place, Result, Source, bail, ensure, error};
use terrace_support::threads::with_deep_stack;
use terrace_text::ParseOptions;

use self::bytes::Bytes;
use self::entries::{Decoder, Entries};
use crate::format::{VERSION, section, since};
use crate::properties::{self, Layout};

/// No op of any dialect comes near this. It keeps a small file from spelling a huge list of names.
const LONGEST_OP_NAME: usize = 1024;

/// What the start of a file says, and where its sections are.
struct File<'a> {
    context: &'a Context,
    version: u64,
    producer: &'a [u8],
    sections: [Option<Bytes<'a>>; section::COUNT],
    strings: Vec<&'a [u8]>,
    dialects: Vec<&'a str>,
}

/// An entry of the table of op names.
struct OpName {
    def: &'static OpDef,
    /// Whether the producer knew the op. If not, its properties are one attribute.
    was_registered: bool,
    layout: Layout,
}

/// All that ops refer to by number.
struct Tables<'a> {
    file: &'a File<'a>,
    op_names: Vec<OpName>,
    entries: Entries,
    properties: Vec<Bytes<'a>>,
}

pub(crate) fn read(context: &Context, source: &Arc<Source>, options: &ParseOptions) -> Result<Ir> {
    let read = || {
        let mut file = File::open(context, source.bytes())?;
        let op_names = file.read_dialects()?;
        let (resources, keys) = resources::read(&file, source)?;
        let (entries, positions) = Decoder::new(&file, &ParseEnv::new(context), &keys)?.decode_all()?;
        let properties = file.read_properties()?;
        let mut ir = Ir::with_positions(context, positions);
        *ir.resources_mut() = resources;
        let block = ops::read(&mut ir, &Tables { file: &file, op_names, entries, properties })?;
        options.choose_root(&mut ir, block, Attr::file_location(Name::new(source.name()), 0, 0).into())?;
        Ok(ir)
    };
    // Bytecode has no lines, so an error is placed at the file as a whole.
    with_deep_stack(read)
        .map_err(|error: Diagnostic| error.at(Place::File { name: source.name().into(), line: 0, column: 0 }))
}

impl<'a> File<'a> {
    fn open(context: &'a Context, contents: &'a [u8]) -> Result<Self> {
        let mut bytes = Bytes::new(contents, Source::BYTECODE_MAGIC.len()..contents.len());
        let (version, producer) = (bytes.number()?, bytes.until_null()?.rest());
        let mut file = Self {
            context,
            version,
            producer,
            sections: [None; _],
            strings: Vec::new(),
            dialects: Vec::new(),
        };
        ensure!(
            version <= VERSION,
            "this is version {version} of MLIR's bytecode, written by {}, and the newest that Terrace reads is {VERSION}",
            file.producer()
        );
        while !bytes.is_empty() {
            let (kind, contents) = bytes.section()?;
            let slot = &mut file.sections[contents.below(kind.into(), section::COUNT, "kind of section")?];
            contents.require(slot.replace(contents).is_none(), "a section appears twice")?;
        }
        file.read_strings()?;
        Ok(file)
    }

    fn producer(&self) -> String {
        format!("'{}'", self.producer[..self.producer.len().min(100)].escape_ascii())
    }

    /// The error for data that only the producer's own version of a dialect can decode.
    #[cold]
    fn private_encoding(&self, what: std::fmt::Arguments<'_>) -> Diagnostic {
        error!(
            "{} stored {what} in an encoding that Terrace does not have; have it write text instead",
            self.producer()
        )
    }

    fn section(&self, kind: u8) -> Result<Bytes<'a>> {
        self.sections[usize::from(kind)]
            .ok_or_else(|| error!("the bytecode is damaged: section {kind} is missing"))
    }

    /// The lengths come first, last string first. Each string ends with a null.
    fn read_strings(&mut self) -> Result {
        let mut bytes = self.section(section::STRINGS)?;
        for length in bytes.list(Bytes::number)?.into_iter().rev() {
            let Some((_, string)) = bytes.part(length)?.rest().split_last() else {
                return Err(bytes.damaged("a string has no end"));
            };
            self.strings.push(string);
        }
        bytes.expect_end()
    }

    fn string(&self, bytes: &mut Bytes<'_>) -> Result<&'a [u8]> {
        bytes.member(&self.strings, "string").copied()
    }

    /// The name of a dialect or an op. From version `flagged_since` on, it comes with a flag.
    fn name(&self, bytes: &mut Bytes<'_>, flagged_since: u64) -> Result<(&'a str, bool)> {
        let (number, flag) =
            if self.version >= flagged_since { bytes.flagged()? } else { (bytes.number()?, false) };
        let name = self.strings[bytes.below(number, self.strings.len(), "string")?];
        ensure!(name.len() <= LONGEST_OP_NAME, "a name is longer than the limit of {LONGEST_OP_NAME} bytes");
        let name = std::str::from_utf8(name).ok().filter(|name| !name.contains('\0'));
        Ok((name.ok_or_else(|| bytes.damaged("a name is not text"))?, flag))
    }

    fn dialect(&self, bytes: &mut Bytes<'_>) -> Result<&'a str> {
        bytes.member(&self.dialects, "dialect").copied()
    }

    fn read_dialects(&mut self) -> Result<Vec<OpName>> {
        let mut bytes = self.section(section::DIALECTS)?;
        for _ in 0..bytes.count()? {
            let (name, has_version) = self.name(&mut bytes, since::DIALECT_VERSIONS)?;
            if has_version {
                bytes.section_of(section::DIALECT_VERSION)?;
                // The ops of an unknown dialect are kept as they are, but a known one would have to upgrade them.
                if self.context.dialect(name).is_some() {
                    bail!(
                        "{} wrote a version of the dialect '{name}' that Terrace does not know",
                        self.producer()
                    );
                }
            }
            self.dialects.push(name);
        }
        if self.version >= since::OP_NAME_COUNT {
            bytes.number()?;
        }
        let mut op_names = Vec::new();
        while !bytes.is_empty() {
            let dialect = self.dialect(&mut bytes)?;
            for _ in 0..bytes.count()? {
                let (name, was_registered) = self.name(&mut bytes, since::PROPERTIES)?;
                let name = if name.is_empty() { dialect.to_owned() } else { format!("{dialect}.{name}") };
                bytes.require(!name.is_empty(), "an op has no name")?;
                let def = self.context.op_or_unregistered(&name).map_err(|error| {
                    error.with_note(Place::Unknown, format!("the file was written by {}", self.producer()))
                })?;
                let layout = properties::layout(self.context, def, self.version);
                op_names.push(OpName { def, was_registered, layout });
            }
        }
        Ok(op_names)
    }

    fn read_properties(&self) -> Result<Vec<Bytes<'a>>> {
        let mut bytes = self.sections[usize::from(section::PROPERTIES)].unwrap_or_default();
        if bytes.is_empty() {
            return Ok(Vec::new());
        }
        let properties = bytes.list(Bytes::sized_part)?;
        bytes.expect_end().map(|()| properties.into_vec())
    }
}

impl OpName {
    /// Whether the producer knew the op, and gave its properties a layout that is not known here.
    fn has_private_properties(&self) -> bool {
        self.was_registered && (self.def.has(Traits::Unregistered) || self.layout.is_empty())
    }
}
