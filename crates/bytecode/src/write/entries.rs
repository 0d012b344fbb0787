//! The tables. Encoding an entry numbers whatever it refers to, which is then encoded in its turn.

use terrace_interfaces::Encoding;
use terrace_ir::{
    Attr, AttrKind, AttrPrintOptions, AttrPrinter, Ir, Name, OpDef, Traits, Type, TypeKind, TypeOrAttr,
};

use super::buffer::Buffer;
use super::survey::{Numbered, Survey};
use crate::format::{BUILTIN, VERSION};
use crate::properties::{Layout, Property, encodings_of, layout};

/// Encoded attributes or types.
#[derive(Default)]
pub(super) struct EntryList {
    pub count: usize,
    pub data: Buffer,
    /// For each run of entries of one dialect: its name, their number, and their sizes.
    runs: Vec<(&'static [u8], usize, Buffer)>,
}

impl EntryList {
    #[inline]
    pub fn add(
        &mut self,
        dialect: &'static (impl AsRef<[u8]> + ?Sized),
        is_binary: bool,
        write: impl FnOnce(&mut Buffer),
    ) {
        let (dialect, start) = (dialect.as_ref(), self.data.len());
        write(&mut self.data);
        if self.runs.last().is_none_or(|run| !std::ptr::eq(run.0, dialect) && run.0 != dialect) {
            self.runs.push((dialect, 0, Buffer::default()));
        }
        let (_, count, sizes) = self.runs.last_mut().expect("there is a run");
        sizes.flagged(self.data.len() - start, is_binary);
        *count += 1;
        self.count += 1;
    }

    pub fn append(&mut self, other: Self) {
        self.count += other.count;
        self.data.bytes(&other.data.0);
        self.runs.extend(other.runs);
    }
}

pub(super) struct Encoder<'a> {
    pub ir: &'a Ir,
    pub survey: Survey,
    pub resource_keys: Numbered<Name>,
    strings: Numbered<&'static [u8]>,
    dialects: Numbered<&'static [u8]>,
    /// One printer writes all text, so that a distinct attribute has one number throughout.
    printer: AttrPrinter<'a>,
}

impl<'a> Encoder<'a> {
    pub fn new(ir: &'a Ir, survey: Survey) -> Self {
        let (resource_keys, strings, dialects) = Default::default();
        let printer = AttrPrinter::new(AttrPrintOptions::default(), None);
        Self { ir, survey, resource_keys, strings, dialects, printer }
    }

    pub fn attr(&mut self, attr: Attr) -> usize {
        self.survey.attrs.insert_full(attr).0
    }

    pub fn ty(&mut self, ty: Type) -> usize {
        self.survey.types.insert_full(ty).0
    }

    pub fn string(&mut self, string: &'static [u8]) -> usize {
        self.strings.insert_full(string).0
    }

    pub fn dialect(&mut self, name: &'static [u8]) -> usize {
        self.dialects.insert_full(name).0
    }

    pub fn op_names(&mut self) -> Buffer {
        let (mut out, defs): (_, Vec<&OpDef>) =
            (Buffer::default(), self.survey.op_defs.iter().copied().collect());
        out.count(defs.len());
        for run in defs.chunk_by(|first, second| first.dialect == second.dialect) {
            out.count(self.dialect(run[0].dialect.as_bytes())).count(run.len());
            for def in run {
                let name = def.name.split_once('.').map_or("", |(_, name)| name);
                out.flagged(self.string(name.as_bytes()), !def.has(Traits::Unregistered));
            }
        }
        out
    }

    pub fn properties(&mut self) -> Buffer {
        let layouts: Vec<Layout> =
            self.survey.op_defs.iter().map(|def| layout(self.ir.context(), def, VERSION)).collect();
        let (mut out, mut one, all) =
            (Buffer::default(), Buffer::default(), std::mem::take(&mut self.survey.properties));
        out.count(all.len());
        for (def, slots) in &all {
            one.0.clear();
            for &(field, property) in &layouts[super::survey::number_of(&self.survey.op_defs, def)] {
                let value = slots[field.index()];
                match property {
                    Property::Plain(encoding) => self.encoded(&mut one, encoding, value),
                    Property::GroupSizes(_) => {
                        let sizes = value.and_then(Attr::as_dense_array).unwrap_or_default();
                        sizes
                            .iter()
                            .fold(one.flagged(sizes.len(), false), |out, &size| out.number(size as u64));
                    }
                }
            }
            out.sized(&one.0);
        }
        self.survey.properties = all;
        out
    }

    fn encoded(&mut self, out: &mut Buffer, encoding: Encoding, value: Option<Attr>) {
        // An enum may be wrapped in an attribute of its dialect.
        let number = |value: Attr| match value.kind() {
            AttrKind::Dialect { params: [Some(number)], .. } => number.as_i64(),
            _ => value.as_i64(),
        };
        let bits = || value.and_then(number).unwrap_or(0) as u64;
        match (encoding, value) {
            (Encoding::Attr, value) => out.count(self.attr(value.unwrap_or(Attr::UNIT))),
            (Encoding::OptionalAttr, Some(value)) => out.flagged(self.attr(value), true),
            (Encoding::OptionalAttr, None) => out.flagged(0, false),
            (Encoding::Attrs, _) => match value.and_then(Attr::as_array) {
                Some(members @ [_, ..]) => {
                    members.iter().fold(out.byte(1).count(members.len()), |out, &member| {
                        out.flagged(self.attr(member), true)
                    })
                }
                _ => out.byte(0),
            },
            (Encoding::Numbers, _) => match value.and_then(Attr::as_dense_array) {
                Some(numbers @ [_, ..]) => numbers
                    .iter()
                    .fold(out.byte(1).count(numbers.len()), |out, &number| out.number(number as u64)),
                _ => out.byte(0),
            },
            (Encoding::String, _) => {
                out.count(self.string(value.and_then(Attr::as_bytes).unwrap_or_default()))
            }
            (Encoding::Bool | Encoding::Flag, _) => {
                out.byte(value.is_some_and(|value| value != Attr::FALSE).into())
            }
            (Encoding::Number(_), _) => out.number(bits()),
            (Encoding::OptionalNumber(_), _) => out.flagged(bits() as usize, value.is_some()),
            (Encoding::Absent, _) => out,
        };
    }

    /// Writes an attribute in the binary form that its dialect declares, if it has one that keeps all of it.
    fn dialect_attr(&mut self, out: &mut Buffer, attr: Attr) -> Option<()> {
        let AttrKind::Dialect { def, params } = *attr.kind() else { return None };
        let known = encodings_of(self.ir.context(), def.dialect)?.attributes;
        let code = known.iter().position(|&(known, _)| known == def)?;
        let mut fields = known[code].1.iter().zip(params);
        fields.clone().all(|field| !matches!(field, (Encoding::Absent, Some(_)))).then_some(())?;
        out.count(code);
        fields.by_ref().for_each(|(&encoding, &value)| self.encoded(out, encoding, value));
        Some(())
    }

    /// Encodes all attributes and all types.
    pub fn entries(&mut self) -> (EntryList, EntryList) {
        let (mut attrs, mut types, mut binary) =
            (EntryList::default(), EntryList::default(), Buffer::default());
        loop {
            binary.0.clear();
            let (list, entry, outcome) = if let Some(&attr) = self.survey.attrs.get_index(attrs.count) {
                let outcome =
                    self.builtin_attr(&mut binary, attr).or_else(|| self.dialect_attr(&mut binary, attr));
                (&mut attrs, TypeOrAttr::Attr(attr), outcome)
            } else if let Some(&ty) = self.survey.types.get_index(types.count) {
                (&mut types, TypeOrAttr::Type(ty), self.builtin_type(&mut binary, ty))
            } else {
                return (attrs, types);
            };
            let bytes = if outcome.is_some() { &binary.0 } else { self.text(entry) };
            list.add(dialect_of(entry), outcome.is_some(), |out| _ = out.bytes(bytes));
        }
    }

    fn text(&mut self, entry: TypeOrAttr) -> &Vec<u8> {
        if entry.may_have_alias() {
            entry.walk(|part| {
                if let TypeOrAttr::Attr(attr) = part
                    && let AttrKind::DenseResource { key, .. } = *attr.kind()
                {
                    self.resource_keys.insert(key);
                }
            });
        }
        self.printer.out.clear();
        match entry {
            TypeOrAttr::Attr(attr) => self.printer.attr(attr),
            TypeOrAttr::Type(ty) => self.printer.ty(ty),
        };
        &self.printer.text("\0").out
    }

    pub fn entry_sizes(&mut self, list: &EntryList) -> Buffer {
        let mut out = Buffer::default();
        for (dialect, count, sizes) in &list.runs {
            out.count(self.dialect(dialect)).count(*count).bytes(&sizes.0);
        }
        out
    }

    /// The list of dialects, once nothing more will name one.
    pub fn dialects(&mut self) -> Buffer {
        let (mut out, dialects) = (Buffer::default(), std::mem::take(&mut self.dialects));
        out.count(dialects.len());
        dialects.into_iter().for_each(|name| _ = out.flagged(self.string(name), false));
        out
    }

    /// The strings, once all else is encoded. Their lengths come first, last string first.
    pub fn strings(&self) -> Buffer {
        let mut out = Buffer::default();
        out.list(self.strings.iter().rev().map(|string| string.len() + 1));
        self.strings.iter().for_each(|string| _ = out.bytes(string).byte(0));
        out
    }
}

fn dialect_of(entry: TypeOrAttr) -> &'static [u8] {
    match entry {
        TypeOrAttr::Attr(attr) => match attr.kind() {
            AttrKind::Dialect { def, .. } => def.dialect.as_bytes(),
            AttrKind::Opaque { dialect, .. } => dialect.bytes(),
            _ => BUILTIN.as_bytes(),
        },
        TypeOrAttr::Type(ty) => match ty.kind() {
            TypeKind::Dialect { def, .. } => def.dialect.as_bytes(),
            TypeKind::Opaque { dialect, .. } => dialect.bytes(),
            _ => BUILTIN.as_bytes(),
        },
    }
}
