//! Lists of indices, of which some are constants and some are values.
//!
//! An op stores one as an array with [`DYNAMIC`] in place of each value, beside a group of operands.

use smallvec::SmallVec;
use terrace_ir::{Attr, Builder, DYNAMIC, Field, Ir, Op, Value, ValueOrAttr, Values};
use terrace_source::{Result, ensure};

use crate::Constants;

/// A list of values and constants.
pub type MixedValues = SmallVec<[ValueOrAttr; 4]>;

/// `statics` as `index` constants, with the next of `dynamics` for each [`DYNAMIC`].
pub fn join_mixed(statics: &[i64], dynamics: &[Value]) -> MixedValues {
    let mut dynamics = dynamics.iter().copied();
    let entry = |&number: &i64| {
        let value = if number == DYNAMIC { dynamics.next() } else { None };
        value.map_or_else(|| Attr::index(number).into(), ValueOrAttr::Value)
    };
    statics.iter().map(entry).collect()
}

/// The integer of a constant, or [`DYNAMIC`] for a value.
pub fn static_or_dynamic(entry: ValueOrAttr) -> i64 {
    entry.as_attr().and_then(Attr::as_i64).unwrap_or(DYNAMIC)
}

/// The inverse of [`join_mixed`].
pub fn split_mixed(mixed: &[ValueOrAttr]) -> (SmallVec<[i64; 4]>, Values) {
    let statics = mixed.iter().copied().map(static_or_dynamic).collect();
    (statics, mixed.iter().filter_map(|entry| entry.as_value()).collect())
}

/// Replaces each value that is a constant which `accept` takes by that constant. Says whether any was.
pub fn fold_mixed(known: &impl Constants, mixed: &mut [ValueOrAttr], accept: impl Fn(i64) -> bool) -> bool {
    let mut changed = false;
    for entry in mixed {
        let number = entry.as_value().and_then(|value| known.constant_i64(value));
        if let Some(number) = number.filter(|&number| number != DYNAMIC && accept(number)) {
            *entry = Attr::index(number).into();
            changed = true;
        }
    }
    changed
}

/// Where an op stores one mixed list.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct MixedList {
    /// The `array<i64>` attribute.
    pub statics: Field,
    /// The group of operands.
    pub dynamics: Field,
}

impl MixedList {
    /// The list that this attribute and this group of operands make up.
    pub const fn new(statics: Field, dynamics: Field) -> Self {
        Self { statics, dynamics }
    }

    /// The array, with [`DYNAMIC`] in place of each value.
    pub fn numbers(self, ir: &Ir, op: impl Into<Op>) -> &'static [i64] {
        op.into().attr_of(ir, self.statics).and_then(Attr::as_dense_array).unwrap_or_default()
    }

    /// The entries.
    pub fn get(self, ir: &Ir, op: impl Into<Op>) -> MixedValues {
        let op = op.into();
        join_mixed(self.numbers(ir, op), &op.values_of(ir, self.dynamics))
    }

    /// Replaces the entries.
    pub fn set(self, b: &mut Builder<'_>, op: impl Into<Op>, mixed: &[ValueOrAttr]) {
        let (op, (statics, dynamics)) = (op.into(), split_mixed(mixed));
        b.set_values_of(op, self.dynamics, &dynamics);
        b.set_attr_of(op, self.statics, Attr::i64_array(&statics));
    }

    /// Checks that there are `length` entries, and one operand for each that is dynamic.
    pub fn verify(self, ir: &Ir, op: impl Into<Op>, length: usize) -> Result {
        let op = op.into();
        let (numbers, name) = (self.numbers(ir, op), op.def(ir).signature.name_of(self.dynamics));
        ensure!(numbers.len() == length, "needs {length} {name}, but has {}", numbers.len());
        let wanted = numbers.iter().filter(|&&number| number == DYNAMIC).count();
        let found = op.range_of(ir, self.dynamics).len();
        ensure!(found == wanted, "{wanted} of its {name} are dynamic, but it has {found} operands for them");
        Ok(())
    }
}
