//! The sizes of the digits that `affine.linearize_index` joins and `affine.delinearize_index` splits off.

use terrace_api::prelude::*;

use crate::{DelinearizeIndexOp, FlagAttr, LinearizeIndexOp};

/// The size of each digit, most significant first. Only the first may be left unstated.
pub type Basis = SmallVec<[Option<ValueOrAttr>; 4]>;

fn padded(stated: MixedValues, digits: usize) -> Basis {
    (stated.len() < digits).then_some(None).into_iter().chain(stated.into_iter().map(Some)).collect()
}

fn split(basis: &[Option<ValueOrAttr>]) -> (SmallVec<[i64; 4]>, Values) {
    split_mixed(&basis.iter().flatten().copied().collect::<MixedValues>())
}

impl DelinearizeIndexOp {
    /// Where the stated sizes are stored.
    pub const SIZES: MixedList = MixedList::new(Self::STATIC_BASIS, Self::DYNAMIC_BASIS);

    /// The size of each result.
    pub fn basis(self, ir: &Ir) -> Basis {
        padded(Self::SIZES.get(ir, self), self.result_count(ir))
    }

    /// Splits `index` into one result for each entry of `basis`.
    pub fn with_basis(b: &mut Builder<'_>, index: Value, basis: &[Option<ValueOrAttr>]) -> Self {
        let (statics, dynamics) = split(basis);
        Self::build(b, &Types::from_elem(Type::INDEX, basis.len()), index, &dynamics, &statics)
    }
}

impl LinearizeIndexOp {
    /// Where the stated sizes are stored.
    pub const SIZES: MixedList = MixedList::new(Self::STATIC_BASIS, Self::DYNAMIC_BASIS);

    /// The size of each digit.
    pub fn basis(self, ir: &Ir) -> Basis {
        padded(Self::SIZES.get(ir, self), self.range_of(ir, Self::MULTI_INDEX).len())
    }

    /// Joins `digits`, each with its entry of `basis`.
    pub fn with_basis(
        b: &mut Builder<'_>,
        digits: &[Value],
        basis: &[Option<ValueOrAttr>],
        disjoint: bool,
    ) -> Self {
        let (statics, dynamics) = split(basis);
        let mut spec = Self::spec(b, digits, &dynamics, &statics);
        spec.set_attr_of(Self::DISJOINT, FlagAttr::make(disjoint));
        Self::assume(b.create(&spec))
    }
}
