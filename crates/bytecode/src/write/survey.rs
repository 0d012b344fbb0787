//! The first pass over a part of the module, which finds what its ops refer to.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use terrace_ir::{Attr, Ir, Location, Name, Op, OpDef, Traits, Type};

/// Things in the order in which they were first met. A position in it is a number in the file.
pub(super) type Numbered<T> = IndexSet<T, FxBuildHasher>;

/// A kind of op with values for its inherent attributes.
pub(super) type Properties = (&'static OpDef, SmallVec<[Option<Attr>; 6]>);

#[derive(Default)]
pub(super) struct Survey {
    pub op_defs: Numbered<&'static OpDef>,
    pub types: Numbered<Type>,
    pub attrs: Numbered<Attr>,
    pub properties: Numbered<Properties>,
}

/// Counts the locations of one part that are offsets. They become entries without ever being attributes.
///
/// Both passes meet the ops in pre-order, so they agree on which share the entry of the op before.
#[derive(Default)]
pub(super) struct Positions {
    pub count: usize,
    last_of_op: Option<Location>,
    last_file: Option<Name>,
}

impl Positions {
    /// Moves on to an op at `location`, and tells whether the op before was there too.
    #[inline]
    pub fn repeats(&mut self, location: Location) -> bool {
        self.last_of_op.replace(location) == Some(location)
    }
}

/// The properties of `op`, unless it is stored without any.
#[inline]
pub(super) fn properties_of(ir: &Ir, op: Op) -> Option<Properties> {
    let (def, slots) = (op.def(ir), op.inherent_slots(ir));
    let has_some = slots.clone().any(|slot| slot.is_some()) && !def.has(Traits::AttributesInDictionary);
    has_some.then(|| (def, slots.collect()))
}

/// The attributes of `op` that are not stored as properties.
#[inline]
pub(super) fn dictionary_of(ir: &Ir, op: Op) -> Option<Attr> {
    let dictionary = match op.has(ir, Traits::AttributesInDictionary) {
        true => Attr::dictionary(op.attrs(ir)),
        false => op.discardable_dictionary(ir),
    };
    (dictionary != Attr::EMPTY_DICTIONARY).then_some(dictionary)
}

impl Survey {
    /// Takes in `op` itself, without its regions.
    #[inline]
    pub fn op(&mut self, ir: &Ir, op: Op, positions: &mut Positions) {
        self.op_defs.insert(op.def(ir));
        if !positions.repeats(op.location(ir)) {
            self.location(ir, op.location(ir), positions);
        }
        op.iter_results(ir).for_each(|result| _ = self.types.insert(result.ty(ir)));
        dictionary_of(ir, op).into_iter().for_each(|dictionary| _ = self.attrs.insert(dictionary));
        properties_of(ir, op).into_iter().for_each(|properties| _ = self.properties.insert(properties));
    }

    /// Takes in the arguments of the blocks of `op`.
    #[inline]
    pub fn arguments(&mut self, ir: &Ir, op: Op, positions: &mut Positions) {
        for block in op.regions(ir).flat_map(|region| region.blocks(ir)) {
            for argument in block.iter_arguments(ir) {
                self.types.insert(argument.ty(ir));
                self.location(ir, argument.location(ir), positions);
            }
        }
    }

    #[inline]
    fn location(&mut self, ir: &Ir, location: Location, positions: &mut Positions) {
        let file = location.file(ir);
        positions.count += usize::from(file.is_some());
        if file.is_none() || file != positions.last_file {
            self.attrs.insert(file.map_or_else(|| location.attr(ir), Name::attr));
            positions.last_file = file;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.op_defs.extend(other.op_defs);
        self.types.extend(other.types);
        self.attrs.extend(other.attrs);
        self.properties.extend(other.properties);
    }
}

/// The number of something that the survey has met.
#[inline]
pub(super) fn number_of<T: std::hash::Hash + Eq>(table: &Numbered<T>, member: &T) -> usize {
    table.get_index_of(member).expect("the survey has met all that ops refer to")
}
