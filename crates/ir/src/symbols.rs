//! Symbols: ops that are referred to by name.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use terrace_attributes::{Attr, AttrKind, Name, TypeOrAttr};

use crate::storage::Body;
use crate::{Builder, Ir, Op, Traits};

const NAME: &str = "sym_name";
const VISIBILITY: &str = "sym_visibility";

/// The ops of a body by block and symbol name. There is more than one only while IR is invalid.
pub(crate) type SymbolIndex = FxHashMap<(u32, Name), SmallVec<[u32; 1]>>;

impl Body {
    fn symbol_key(&self, op: u32) -> Option<(u32, Name)> {
        let data = &self.ops[op as usize];
        let name = match data.def.signature.attribute_named(NAME.as_bytes()) {
            Some(field) => Attr::from_bits(self.slots[data.attribute_slots()][field.index()]),
            None => data.attributes.get(NAME),
        };
        Some((data.block, name?.as_name()?)).filter(|_| (data.block as usize) < self.blocks.len())
    }

    fn symbol_index(&self) -> &SymbolIndex {
        self.symbols.get_or_init(|| {
            let mut index = Box::<SymbolIndex>::default();
            for (op, key) in (0..self.ops.len() as u32).filter_map(|op| Some((op, self.symbol_key(op)?))) {
                index.entry(key).or_default().push(op);
            }
            index
        })
    }

    #[inline]
    pub(crate) fn index_symbol(&mut self, op: u32) {
        if let Some(ops) = self.indexed_under_name_of(op) {
            ops.push(op);
        }
    }

    #[inline]
    pub(crate) fn unindex_symbol(&mut self, op: u32) {
        if let Some(ops) = self.indexed_under_name_of(op) {
            ops.retain(|other| *other != op);
        }
    }

    #[inline]
    fn indexed_under_name_of(&mut self, op: u32) -> Option<&mut SmallVec<[u32; 1]>> {
        self.symbols.get()?;
        let key = self.symbol_key(op)?;
        Some(self.symbols.get_mut()?.entry(key).or_default())
    }
}

/// Who may refer to a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    /// Anybody, outside the module too.
    Public,
    /// Only ops in the same symbol table.
    Private,
    /// Only ops in the module.
    Nested,
}

impl Visibility {
    /// Every visibility.
    pub const ALL: [Self; 3] = [Self::Public, Self::Private, Self::Nested];

    /// How it is spelled.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Public => "public",
            Self::Private => "private",
            Self::Nested => "nested",
        }
    }

    /// The visibility that a `sym_visibility` attribute spells.
    pub fn from_attr(attr: Attr) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|visibility| attr.as_name().is_some_and(|name| name == visibility.keyword()))
    }
}

impl Op {
    /// The name of the symbol that this op defines.
    pub fn symbol_name(self, ir: &Ir) -> Option<Name> {
        self.attr(ir, NAME)?.as_name()
    }

    /// Who may refer to the symbol that this op defines.
    pub fn visibility(self, ir: &Ir) -> Visibility {
        self.attr(ir, VISIBILITY).and_then(Visibility::from_attr).unwrap_or(Visibility::Public)
    }

    /// Whether this op has [`Traits::Symbol`] and a name.
    pub fn is_symbol(self, ir: &Ir) -> bool {
        self.has(ir, Traits::Symbol) && self.symbol_name(ir).is_some()
    }

    /// Whether nothing outside `scope`, which encloses this symbol, may refer to it.
    pub fn is_hidden_within(self, ir: &Ir, scope: Op) -> bool {
        let hides = |op: Op| {
            !op.is_symbol(ir) || op.visibility(ir) == Visibility::Private || op.parent_op(ir).is_none()
        };
        let outside = scope.parent_op(ir);
        self.visibility(ir) != Visibility::Public
            && self.ancestors(ir).take_while(|&op| Some(op) != outside).any(hides)
    }

    /// The symbol table that this op is or is nested in.
    ///
    /// `None` if an unregistered op on the way might be one, since then nothing can be resolved for sure.
    pub fn nearest_symbol_table(self, ir: &Ir) -> Option<Op> {
        let might_be_table = |op: &Op| op.has(ir, Traits::Unregistered) && op.region_count(ir) == 1;
        self.ancestors(ir).take_while(|op| !might_be_table(op)).find(|op| op.has(ir, Traits::SymbolTable))
    }

    /// The symbol called `name` directly in this symbol table. Takes constant time.
    pub fn symbol_named(self, ir: &Ir, name: Name) -> Option<Op> {
        let block = self.get_region(ir, 0)?.entry(ir)?;
        let index = *ir.block(block).0.symbol_index().get(&(block.index, name))?.first()?;
        Some(Op { body: block.body, index })
    }

    /// The op that a reference such as `@a::@b` names, starting in this symbol table.
    pub fn resolve_in_table(self, ir: &Ir, reference: Attr) -> Option<Op> {
        let AttrKind::SymbolRef { root, nested } = *reference.kind() else { return None };
        nested.iter().try_fold(self.symbol_named(ir, root)?, |table, &name| {
            table.has(ir, Traits::SymbolTable).then(|| table.symbol_named(ir, name))?
        })
    }

    /// The op that a reference names, starting in the [nearest symbol table](Op::nearest_symbol_table).
    pub fn resolve_symbol(self, ir: &Ir, reference: Attr) -> Option<Op> {
        self.nearest_symbol_table(ir)?.resolve_in_table(ir, reference)
    }

    /// The symbol called `name` in the [nearest symbol table](Op::nearest_symbol_table).
    pub fn lookup_symbol(self, ir: &Ir, name: Name) -> Option<Op> {
        self.nearest_symbol_table(ir)?.symbol_named(ir, name)
    }

    /// `base`, or else the first of `base_0`, `base_1`, ... that this symbol table does not hold.
    pub fn unused_symbol_name(self, ir: &Ir, base: &str) -> Name {
        let candidates =
            std::iter::once(Name::new(base)).chain((0u64..).map(|n| Name::new(format!("{base}_{n}"))));
        candidates.into_iter().find(|&name| self.symbol_named(ir, name).is_none()).expect("names are endless")
    }

    /// Calls `visit` with each symbol reference in this op's own attributes, and in the types that those hold.
    #[inline]
    pub fn for_each_symbol_reference(self, ir: &Ir, mut visit: impl FnMut(Attr)) {
        let (slots, discardable) = ir.attributes(self);
        for attr in slots.iter().filter_map(|&bits| Attr::from_bits(bits)) {
            TypeOrAttr::from(attr).for_each_symbol_reference(&mut visit);
        }
        if discardable != Attr::EMPTY_DICTIONARY {
            TypeOrAttr::from(discardable).for_each_symbol_reference(&mut visit);
        }
    }

    /// Calls `visit` with each op that a reference in this op's own attributes or result types may name.
    ///
    /// An unregistered op on the way out is taken not to be a symbol table, so no symbol is overlooked.
    pub fn for_each_referenced_symbol(self, ir: &Ir, mut visit: impl FnMut(Op)) {
        let mut resolve = |reference| {
            let tables = self.ancestors(ir).filter(|op| op.has(ir, Traits::SymbolTable));
            // A symbol table's own attributes may name its members or its siblings.
            let tables = tables.take(1 + usize::from(self.has(ir, Traits::SymbolTable)));
            tables.filter_map(|table| table.resolve_in_table(ir, reference)).for_each(&mut visit);
        };
        self.for_each_symbol_reference(ir, &mut resolve);
        let (body, data) = ir.op(self);
        for result in data.results() {
            TypeOrAttr::from(body.values[result as usize].ty).for_each_symbol_reference(&mut resolve);
        }
    }
}

impl Builder<'_> {
    /// Sets who may refer to the symbol that `op` defines.
    pub fn set_visibility(&mut self, op: impl Into<Op>, visibility: Visibility) {
        let spelled = (visibility != Visibility::Public).then(|| Attr::string(visibility.keyword()));
        self.set_attr(op, VISIBILITY, spelled);
    }
}
