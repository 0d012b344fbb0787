//! Naming aliases, and numbering distinct attributes and resources.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::attrs::TypeSuffix;
use super::mentions::Mention;
use super::{AttrPrintOptions, AttrPrinter, Mentions, Usage};
use crate::{Attr, AttrKind, Name, TypeKind, TypeOrAttr};

/// The names and numbers that the types and attributes of one file are printed with.
pub struct AliasTable {
    options: AttrPrintOptions,
    /// For each value that was reached, its position in `nodes`.
    positions: FxHashMap<TypeOrAttr, u32>,
    /// The values in the order of their first mention.
    nodes: Vec<Node>,
    /// The positions of the values with an alias, in the order of their definitions.
    definitions: Vec<u32>,
    /// All alias names, with their sigils, end to end.
    names: Vec<u8>,
    needs_numbering: bool,
    distinct_numbers: FxHashMap<Attr, usize>,
    resources: Vec<Name>,
}

struct Node {
    value: TypeOrAttr,
    /// 0 if no alias is involved, 1 for an innermost alias, and one more for each level around one.
    depth: u32,
    /// Whether only the locations of ops lead here.
    deferred: bool,
    /// Empty if the value has no alias.
    name: Range<u32>,
}

/// Finds what the text of a value mentions directly.
struct Children {
    printer: AttrPrinter<'static>,
    /// The children of all values being visited, innermost last.
    stack: Vec<Mention>,
}

impl Children {
    fn new(options: AttrPrintOptions) -> Self {
        Self { printer: AttrPrinter::collecting(options), stack: Vec::new() }
    }

    fn for_each(&mut self, parent: Mention, mut visit: impl FnMut(&mut Self, Mention)) {
        let start = self.stack.len();
        self.push_children(parent);
        for position in start..self.stack.len() {
            visit(self, self.stack[position]);
        }
        self.stack.truncate(start);
    }

    /// A dialect may print its parameters in any order or not at all, so its printer is asked.
    fn push_children(&mut self, Mention { value, usage }: Mention) {
        let suffix = if usage == Usage::Untyped { TypeSuffix::Never } else { TypeSuffix::Always };
        match value {
            TypeOrAttr::Type(ty) if ty.def().is_some() => self.printer.spell_type(ty),
            TypeOrAttr::Attr(attr) if attr.def().is_some() => self.printer.spell_attr(attr, suffix),
            TypeOrAttr::Attr(attr) if usage == Usage::Untyped && attr.ty().is_some() => return,
            _ => {
                return value.for_each_child(|value| {
                    if value.may_have_alias() {
                        self.stack.push(Mention { value, usage: Usage::Plain });
                    }
                });
            }
        };
        self.printer.out.clear();
        self.stack.append(&mut self.printer.take_mentions().0);
    }
}

/// The distinct names that values ask for, before numbers tell equal ones apart.
#[derive(Default)]
struct Stems {
    positions: FxHashMap<Cow<'static, str>, u32>,
    texts: Vec<Cow<'static, str>>,
    /// Each node that wants an alias, and its stem.
    wishes: Vec<(u32, u32)>,
}

impl Stems {
    fn add(&mut self, node: u32, text: Cow<'static, str>) {
        let stem = match self.wishes.last() {
            Some(&(_, last)) if self.texts[last as usize] == text => last,
            _ => *self.positions.entry(text).or_insert_with_key(|text| {
                self.texts.push(text.clone());
                self.texts.len() as u32 - 1
            }),
        };
        self.wishes.push((node, stem));
    }
}

fn wanted_alias(value: TypeOrAttr) -> Option<Cow<'static, str>> {
    let (def, params) = match value {
        TypeOrAttr::Type(ty) => match *ty.kind() {
            TypeKind::Dialect { def, params } => (def, params),
            kind => return kind.builtin_alias().map(Cow::Borrowed),
        },
        TypeOrAttr::Attr(attr) => match *attr.kind() {
            AttrKind::Dialect { def, params } => (def, params),
            kind => return kind.builtin_alias().map(Cow::Borrowed),
        },
    };
    def.alias_name(params).filter(|name| !name.is_empty()).map(sanitize)
}

/// Makes a dialect's suggestion a valid alias name.
fn sanitize(name: Cow<'static, str>) -> Cow<'static, str> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'_' | b'-');
    let starts_with_digit = name.starts_with(|first: char| first.is_ascii_digit());
    if !starts_with_digit && name.bytes().all(is_allowed) {
        return name;
    }
    let mut valid = String::from(if starts_with_digit { "_" } else { "" });
    for byte in name.bytes() {
        match byte {
            b' ' => valid.push('_'),
            _ if is_allowed(byte) => valid.push(byte.into()),
            _ => valid.push_str(&format!("{byte:X}")),
        }
    }
    valid.into()
}

fn ends_in_digit(stem: &str) -> bool {
    stem.ends_with(|last: char| last.is_ascii_digit())
}

impl AliasTable {
    /// The table for a file whose parts, in order, have these mentions.
    ///
    /// Without `use_aliases` it only numbers distinct attributes and lists resources.
    pub fn new(
        options: AttrPrintOptions,
        mentions: impl IntoIterator<Item = Mentions>,
        use_aliases: bool,
    ) -> Self {
        let mentions: Vec<Mentions> = mentions.into_iter().collect();
        let expected = mentions.iter().map(|part| part.0.len()).sum();
        let mut table = Self {
            options,
            positions: FxHashMap::with_capacity_and_hasher(expected, FxBuildHasher),
            nodes: Vec::with_capacity(expected),
            definitions: Vec::new(),
            names: Vec::new(),
            needs_numbering: false,
            distinct_numbers: FxHashMap::default(),
            resources: Vec::new(),
        };
        let (mut children, mut stems) = (Children::new(options), Stems::default());
        for &mention in mentions.iter().flat_map(|part| &part.0) {
            table.visit(mention, mention.usage == Usage::Deferrable, &mut children, &mut stems);
        }
        if use_aliases {
            table.name_aliases(stems);
        }
        if table.needs_numbering {
            table.renumber(mentions);
        }
        table
    }

    /// Records a value and those inside it, and gives its depth.
    fn visit(&mut self, mention: Mention, deferred: bool, children: &mut Children, stems: &mut Stems) -> u32 {
        let Mention { value, .. } = mention;
        let position = match self.positions.entry(value) {
            Entry::Occupied(entry) => {
                let node = &mut self.nodes[*entry.get() as usize];
                let depth = node.depth;
                if node.deferred && !deferred {
                    node.deferred = false;
                    children
                        .for_each(mention, |children, child| _ = self.visit(child, false, children, stems));
                }
                return depth;
            }
            Entry::Vacant(entry) => *entry.insert(self.nodes.len() as u32),
        };
        self.needs_numbering |= matches!(value, TypeOrAttr::Attr(attr)
            if matches!(attr.kind(), AttrKind::Distinct { .. } | AttrKind::DenseResource { .. }));
        let has_alias = wanted_alias(value).map(|stem| stems.add(position, stem)).is_some();
        self.nodes.push(Node { value, depth: has_alias.into(), deferred, name: 0..0 });

        let mut inner_depth = 0;
        children.for_each(mention, |children, child| {
            inner_depth = inner_depth.max(self.visit(child, deferred, children, stems));
        });
        let node = &mut self.nodes[position as usize];
        if inner_depth > 0 {
            node.depth = inner_depth + 1;
        }
        node.depth
    }

    /// Orders the aliases by depth, then types before attributes, then stem, and names them in that order.
    fn name_aliases(&mut self, Stems { positions, texts, mut wishes }: Stems) {
        let mut alphabetical: Vec<usize> = (0..texts.len()).collect();
        alphabetical.sort_by_key(|&stem| &texts[stem]);
        let mut ranks = vec![0; texts.len()];
        (0u32..).zip(alphabetical).for_each(|(rank, stem)| ranks[stem] = rank);
        wishes.sort_by_key(|&(node, stem)| {
            let node = &self.nodes[node as usize];
            (node.depth, matches!(node.value, TypeOrAttr::Attr(_)), ranks[stem as usize])
        });

        // `a1` is numbered as `a1_1`, so it shares a counter with `a1_`.
        let counter_of =
            |text: &str| ends_in_digit(text).then(|| positions.get(&*format!("{text}_"))).flatten();
        let counter_positions: Vec<u32> =
            (0..).zip(&texts).map(|(stem, text)| counter_of(text).copied().unwrap_or(stem)).collect();
        let mut counters = vec![0u32; texts.len()];
        // A numbered name can clash only with a bare stem that ends in a digit.
        let may_clash = texts.iter().any(|text| ends_in_digit(text));
        let mut is_taken = vec![false; texts.len()];
        let mut name = String::new();
        for &(node, stem) in &wishes {
            let text = &texts[stem as usize];
            name.clear();
            name.push_str(text);
            let mut same_as_stem = Some(stem);
            while same_as_stem.is_some_and(|stem| std::mem::replace(&mut is_taken[stem as usize], true)) {
                let counter = &mut counters[counter_positions[stem as usize] as usize];
                *counter += 1;
                name.truncate(text.len());
                name.extend(ends_in_digit(text).then_some('_'));
                name.push_str(itoa::Buffer::new().format(*counter));
                same_as_stem = may_clash.then(|| positions.get(name.as_str()).copied()).flatten();
            }
            self.define(node, &name);
        }
    }

    fn define(&mut self, position: u32, name: &str) {
        let node = &mut self.nodes[position as usize];
        let start = self.names.len() as u32;
        self.names.push(if matches!(node.value, TypeOrAttr::Type(_)) { b'!' } else { b'#' });
        self.names.extend_from_slice(name.as_bytes());
        node.name = start..self.names.len() as u32;
        self.definitions.push(position);
    }

    /// Whether the file has any distinct attributes or resources, which [`renumber`](Self::renumber) orders.
    pub fn needs_numbering(&self) -> bool {
        self.needs_numbering
    }

    /// Orders distinct attributes and resources as the text has them, given the mentions of its ops.
    ///
    /// [`new`](Self::new) does this with its own mentions. Call it again if those were collected in
    /// an order other than that of the text.
    pub fn renumber(&mut self, mentions: impl IntoIterator<Item = Mentions>) {
        let definitions = |deferred| {
            self.definitions(deferred).map(|node| Mention { value: node.value, usage: Usage::Plain })
        };
        let is_spelled_in_place = |mention: &Mention| {
            self.name_of(mention.value).is_none()
                || (self.options.pretty_locations && mention.usage == Usage::Deferrable)
        };
        let in_ops = mentions.into_iter().flat_map(|part| part.0).filter(is_spelled_in_place);
        let (mut children, mut numbering) = (Children::new(self.options), Numbering::default());
        for mention in definitions(false).chain(in_ops).chain(definitions(true)) {
            numbering.spell(mention, self, &mut children);
        }
        (self.distinct_numbers, self.resources) = (numbering.distinct_numbers, numbering.resources);
    }

    /// The keys of the resources that the file mentions, in the order of first use.
    pub fn resources(&self) -> &[Name] {
        &self.resources
    }

    /// Writes one line for each alias that goes before the ops or, if `deferred`, after them.
    ///
    /// `printer` must have been made with this table.
    pub fn write_definitions(&self, printer: &mut AttrPrinter<'_>, deferred: bool) {
        for node in self.definitions(deferred) {
            printer.bytes(self.name(node)).text(" = ");
            match node.value {
                TypeOrAttr::Type(ty) => printer.spell_type(ty),
                TypeOrAttr::Attr(attr) => printer.spell_attr(attr, TypeSuffix::Always),
            };
            printer.text("\n");
        }
    }

    fn definitions(&self, deferred: bool) -> impl Iterator<Item = &Node> {
        let nodes = self.definitions.iter().map(|&position| &self.nodes[position as usize]);
        nodes.filter(move |node| node.deferred == deferred)
    }

    fn name(&self, node: &Node) -> &[u8] {
        &self.names[node.name.start as usize..node.name.end as usize]
    }

    /// The alias of `value`, with its sigil.
    #[inline]
    pub(super) fn name_of(&self, value: TypeOrAttr) -> Option<&[u8]> {
        let node = &self.nodes[*self.positions.get(&value)? as usize];
        (!node.name.is_empty()).then(|| self.name(node))
    }

    pub(super) fn distinct_number(&self, attr: Attr) -> Option<usize> {
        self.distinct_numbers.get(&attr).copied()
    }

    pub(super) fn distinct_count(&self) -> usize {
        self.distinct_numbers.len()
    }
}

/// Follows the text in the order that it will be written.
#[derive(Default)]
struct Numbering {
    spelled: FxHashSet<TypeOrAttr>,
    distinct_numbers: FxHashMap<Attr, usize>,
    resources: Vec<Name>,
    known_resources: FxHashSet<Name>,
}

impl Numbering {
    fn spell(&mut self, mention: Mention, table: &AliasTable, children: &mut Children) {
        if !self.spelled.insert(mention.value) {
            return;
        }
        if let TypeOrAttr::Attr(attr) = mention.value {
            match *attr.kind() {
                AttrKind::Distinct { .. } => {
                    _ = self.distinct_numbers.insert(attr, self.distinct_numbers.len())
                }
                AttrKind::DenseResource { key, .. } if self.known_resources.insert(key) => {
                    self.resources.push(key)
                }
                _ => {}
            }
        }
        children.for_each(mention, |children, child| {
            if table.name_of(child.value).is_none() {
                self.spell(child, table, children);
            }
        });
    }
}
