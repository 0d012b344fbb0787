//! Names every value and block, as MLIR does.
//!
//! A region is named whole before the regions in it, which continue from its counters and avoid its
//! names. Those are taken last first, which shows when counters run on from one region to the next.

use std::fmt::Display;
use std::io::Write;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use terrace_ir::{AttrKind, Block, BodyId, Ir, LocationKind, Op, Region, Value};
use terrace_support::hash_of;

use super::PrintOptions;
use crate::OpSyntax;

/// A number, or the position of a word in [`Words`], told apart by the lowest bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ValueName(u32);

impl ValueName {
    const NONE: Self = Self(u32::MAX);

    fn number(number: u32) -> Self {
        Self(number << 1)
    }

    fn word(self) -> Option<u32> {
        (self.0 & 1 == 1 && self != Self::NONE).then_some(self.0 >> 1)
    }
}

/// The names in one body, by the numbers of its values and blocks.
#[derive(Clone, Copy, Default)]
pub(super) struct BodyNames<'a> {
    pub body: Option<BodyId>,
    values: &'a [ValueName],
    blocks: &'a [Option<u32>],
}

/// Where the names of a body lie among those of all.
#[derive(Clone, Default)]
struct Share {
    values: Range<usize>,
    blocks: Range<usize>,
}

impl BodyNames<'_> {
    #[inline]
    pub fn value(&self, value: Value) -> ValueName {
        self.values.get(value.number()).copied().unwrap_or(ValueName::NONE)
    }

    pub fn block(&self, block: Block) -> Option<u32> {
        *self.blocks.get(block.number())?
    }
}

/// Names that are not numbers, end to end, and after them the one that is being spelled.
#[derive(Default)]
struct Words {
    text: Vec<u8>,
    ends: Vec<u32>,
}

impl Words {
    #[inline]
    fn start(&self, word: usize) -> usize {
        word.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize)
    }

    #[inline]
    fn get(&self, word: u32) -> &[u8] {
        &self.text[self.start(word as usize)..self.ends[word as usize] as usize]
    }

    #[inline]
    fn write(&self, name: ValueName, out: &mut Vec<u8>) {
        out.push(b'%');
        match name.word() {
            Some(word) => out.extend_from_slice(self.get(word)),
            None if name == ValueName::NONE => out.extend_from_slice(b"<unknown>"),
            None => out.extend_from_slice(itoa::Buffer::new().format(name.0 >> 1).as_bytes()),
        }
    }

    fn pending(&self) -> &[u8] {
        &self.text[self.start(self.ends.len())..]
    }

    fn push_number(&mut self, separator: &[u8], number: u32) {
        self.text.extend_from_slice(separator);
        self.text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }

    fn finish(&mut self) -> ValueName {
        self.ends.push(self.text.len() as u32);
        ValueName((self.ends.len() as u32 - 1) << 1 | 1)
    }

    /// Makes the pending word one that reads back as a name and cannot clash with a number.
    fn sanitize(&mut self) {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"$._-".contains(byte);
        if self.pending().first().is_some_and(u8::is_ascii_digit) || !self.pending().iter().all(is_plain) {
            let start = self.start(self.ends.len());
            let raw = self.text.split_off(start);
            for byte in raw {
                match byte {
                    b' ' => self.text.push(b'_'),
                    _ if is_plain(&byte) => self.text.push(byte),
                    _ => self.text.extend(format!("{byte:X}").bytes()),
                }
            }
            // An escape can start with a digit too, and a name that does would be read as a number.
            if self.text[start].is_ascii_digit() {
                self.text.insert(start, b'_');
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Names {
    shares: FxHashMap<BodyId, Share>,
    values: Vec<ValueName>,
    blocks: Vec<Option<u32>>,
    words: Words,
    /// The numbers of ops without results, when comments list users.
    pub op_numbers: FxHashMap<Op, u32>,
}

impl Names {
    pub fn new(ir: &Ir, root: Op, options: &PrintOptions) -> Self {
        let mut namer = Namer {
            ir,
            options,
            names: Self::default(),
            body: None,
            share: Share::default(),
            region: None,
            counters: Counters::default(),
            taken: HashTable::new(),
            taken_in_order: Vec::new(),
            waiting: Vec::new(),
        };
        namer.enter_body(root.arena());
        namer.name_results(root);
        if !options.generic && !options.unique_ids {
            namer.counters = Counters::default();
        }
        namer.waiting.extend(root.regions(ir));
        namer.name_waiting_regions(0);
        namer.names
    }

    /// A body outside the op that was named has no names.
    pub fn of_body(&self, body: BodyId) -> BodyNames<'_> {
        let Share { values, blocks } = self.shares.get(&body).cloned().unwrap_or_default();
        BodyNames { body: Some(body), values: &self.values[values], blocks: &self.blocks[blocks] }
    }

    #[inline]
    pub fn write(&self, name: ValueName, out: &mut Vec<u8>) {
        self.words.write(name, out);
    }

    /// Whether `name` is a later member of a group of results, such as `%0#1`.
    pub fn continues_group(&self, name: ValueName) -> bool {
        name.word()
            .map(|word| self.words.get(word))
            .is_some_and(|word| word.contains(&b'#') && !word.ends_with(b"#0"))
    }
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    clash: u32,
}

/// Takes an op's suggestions for the names of its values.
pub struct Namer<'a> {
    ir: &'a Ir,
    options: &'a PrintOptions,
    names: Names,
    /// The body that is being named, and its share.
    body: Option<BodyId>,
    share: Share,
    region: Option<Region>,
    counters: Counters,
    /// The words in use in the current region and those around it.
    taken: HashTable<u32>,
    taken_in_order: Vec<(u64, u32)>,
    waiting: Vec<Region>,
}

impl Namer<'_> {
    /// The region whose arguments are being named.
    ///
    /// # Panics
    /// While results are being named.
    pub fn region(&self) -> Region {
        self.region.expect("results are being named, not arguments")
    }

    /// Suggests a name. A suffix is added if it is taken. A named result starts a group with those after it.
    pub fn name(&mut self, value: Value, name: impl Display) {
        if !self.name_by_location(value) {
            write!(self.names.words.text, "{name}").expect("writing to memory cannot fail");
            self.names.words.sanitize();
            self.give_pending_word(value);
        }
    }

    /// Suggests a fixed name for the first result of `op`, which the others share.
    pub fn name_first_result(&mut self, op: Op, ir: &Ir, name: &str) {
        if let Some(first) = op.iter_results(ir).next().filter(|&first| !self.name_by_location(first)) {
            self.names.words.text.extend_from_slice(name.as_bytes());
            self.names.words.sanitize();
            self.give_pending_word(first);
        }
    }

    /// Names `value` after its location, if that is asked for and the location has a name.
    #[inline]
    fn name_by_location(&mut self, value: Value) -> bool {
        let location = self.options.name_locations_as_prefix.then(|| value.location(self.ir).attr(self.ir));
        let Some(AttrKind::Location(LocationKind::Named { name, .. })) =
            location.map(|location| location.kind())
        else {
            return false;
        };
        self.names.words.text.extend_from_slice(name.bytes());
        self.names.words.sanitize();
        self.give_pending_word(value);
        true
    }

    fn give_pending_word(&mut self, value: Value) {
        let words = &mut self.names.words;
        if words.pending().is_empty() {
            return self.give_number(value);
        }
        let stem_end = words.text.len();
        let hash = loop {
            let hash = hash_of(words.pending());
            if self.taken.find(hash, |&word| words.get(word) == words.pending()).is_none() {
                break hash;
            }
            words.text.truncate(stem_end);
            words.push_number(b"_", self.counters.clash);
            self.counters.clash += 1;
        };
        let (word, name) = (words.ends.len() as u32, words.finish());
        self.taken.insert_unique(hash, word, |&word| hash_of(words.get(word)));
        self.taken_in_order.push((hash, word));
        *self.slot(value) = name;
    }

    #[inline]
    fn give_number(&mut self, value: Value) {
        *self.slot(value) = ValueName::number(self.counters.value);
        self.counters.value += 1;
    }

    #[inline]
    fn slot(&mut self, value: Value) -> &mut ValueName {
        &mut self.names.values[self.share.values.start + value.number()]
    }

    #[inline]
    fn is_named(&mut self, value: Value) -> bool {
        *self.slot(value) != ValueName::NONE
    }

    fn enter_body(&mut self, body: BodyId) {
        fn grow<T: Clone>(list: &mut Vec<T>, count: usize, blank: T) -> Range<usize> {
            let start = list.len();
            list.resize(start + count, blank);
            start..list.len()
        }
        if self.body.replace(body) != Some(body) {
            let Names { shares, values, blocks, .. } = &mut self.names;
            let add = || Share {
                values: grow(values, self.ir.value_capacity(body), ValueName::NONE),
                blocks: grow(blocks, self.ir.block_capacity(body), None),
            };
            self.share = shares.entry(body).or_insert_with(add).clone();
        }
    }

    /// Names the waiting regions above `mark`, and those in them.
    fn name_waiting_regions(&mut self, mark: usize) {
        let (counters, taken) = (self.counters, self.taken_in_order.len());
        while self.waiting.len() > mark
            && let Some(region) = self.waiting.pop()
        {
            let inner_mark = self.waiting.len();
            self.name_region(region);
            self.name_waiting_regions(inner_mark);
            for (hash, word) in self.taken_in_order.drain(taken..) {
                self.taken.find_entry(hash, |&other| other == word).map(|entry| entry.remove()).ok();
            }
            if !self.options.generic && !self.options.unique_ids {
                self.counters = counters;
            }
        }
    }

    fn name_region(&mut self, region: Region) {
        let ir = self.ir;
        self.enter_body(region.arena());
        if let Some(op) = region.parent_op(ir).filter(|_| !self.options.generic && !region.is_empty(ir))
            && let Some(hook) = OpSyntax::of(op.def(ir)).argument_names
        {
            self.region = Some(region);
            hook(op, ir, self);
            self.region = None;
        }
        for (number, block) in (0..).zip(region.blocks(ir)) {
            self.names.blocks[self.share.blocks.start + block.number()] = Some(number);
            for argument in block.iter_arguments(ir) {
                self.name_argument(argument, number == 0);
            }
            for op in block.ops(ir) {
                self.name_results(op);
                if op.region_count(ir) > 0 {
                    self.waiting.extend(op.regions(ir));
                }
            }
        }
    }

    fn name_argument(&mut self, argument: Value, is_entry: bool) {
        if self.is_named(argument) {
            return;
        }
        let number = self.counters.argument;
        self.counters.argument += u32::from(is_entry);
        if !self.name_by_location(argument) {
            if is_entry {
                self.names.words.push_number(b"arg", number);
            }
            self.give_pending_word(argument);
        }
    }

    #[inline]
    fn name_results(&mut self, op: Op) {
        let ir = self.ir;
        let Some(first) = op.iter_results(ir).next() else {
            if self.options.value_users {
                self.names.op_numbers.insert(op, self.counters.value);
                self.counters.value += 1;
            }
            return;
        };
        if !self.options.generic
            && let Some(hook) = OpSyntax::of(op.def(ir)).result_names
        {
            hook(op, ir, self);
        }
        if !self.is_named(first) && !self.name_by_location(first) {
            self.give_number(first);
        }
        if op.result_count(ir) > 1 {
            self.name_groups(op);
        }
    }

    /// Gives each result that shares its name with others its `#position`.
    fn name_groups(&mut self, op: Op) {
        let first = self.share.values.start + op.result(self.ir, 0).number();
        let results = &mut self.names.values[first..first + op.result_count(self.ir)];
        for group in results.chunk_by_mut(|_, &next| next == ValueName::NONE).filter(|group| group.len() > 1)
        {
            let mut stem = Vec::new();
            self.names.words.write(group[0], &mut stem);
            for (position, name) in (0..).zip(group) {
                self.names.words.text.extend_from_slice(&stem["%".len()..]);
                self.names.words.push_number(b"#", position);
                *name = self.names.words.finish();
            }
        }
    }
}
