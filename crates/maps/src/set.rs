//! Integer sets: conjunctions of affine constraints.

use terrace_support::{Interner, hash_of, leak_slice};

use crate::{AffineExpr, AffineMap};

/// `expr == 0` or `expr >= 0`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Constraint {
    /// What is compared with zero.
    pub expr: AffineExpr,
    /// Whether the comparison is `==` rather than `>=`.
    pub is_equality: bool,
}

impl Constraint {
    /// `expr == 0`.
    pub const fn zero(expr: AffineExpr) -> Self {
        Self { expr, is_equality: true }
    }

    /// `expr >= 0`.
    pub const fn non_negative(expr: AffineExpr) -> Self {
        Self { expr, is_equality: false }
    }

    /// Whether the constraint holds when its expression has this value.
    pub const fn holds_for(self, value: i64) -> bool {
        if self.is_equality { value == 0 } else { value >= 0 }
    }
}

/// The points that meet every one of some constraints: `(d0)[s0] : (d0 >= 0, s0 - d0 == 0)`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct IntegerSet(u32);

/// The constraints, and the map whose results are their expressions.
static SETS: Interner<(&[Constraint], AffineMap)> = Interner::new();

impl IntegerSet {
    /// The set with these constraints. Having none is spelled `0 == 0`.
    pub fn new(dims: u32, symbols: u32, constraints: &[Constraint]) -> Self {
        const ALWAYS: &[Constraint] = &[Constraint::zero(AffineExpr::ZERO)];
        let constraints = if constraints.is_empty() { ALWAYS } else { constraints };
        let map =
            AffineMap::from_results(dims, symbols, constraints.iter().map(|constraint| constraint.expr));
        let key = (constraints, map);
        Self(SETS.intern(hash_of(&key), |entry| *entry == key, || (leak_slice(constraints), map)))
    }

    /// The set without points, spelled `1 == 0`.
    pub fn empty(dims: u32, symbols: u32) -> Self {
        Self::new(dims, symbols, &[Constraint::zero(AffineExpr::ONE)])
    }

    /// Whether this is spelled as [`empty`](Self::empty) spells it. Other sets may have no points too.
    pub fn is_canonical_empty(self) -> bool {
        self.constraints() == [Constraint::zero(AffineExpr::ONE)]
    }

    /// The constraints; there is at least one.
    #[inline]
    pub fn constraints(self) -> &'static [Constraint] {
        SETS.get(self.0).0
    }

    /// The map whose results are the constraints' expressions.
    ///
    /// With [`with_map`](Self::with_map), this lets all the algebra of maps serve sets.
    #[inline]
    pub fn as_map(self) -> AffineMap {
        SETS.get(self.0).1
    }

    /// The same comparisons, made on the results of `map`, which has one for each constraint.
    pub fn with_map(self, map: AffineMap) -> Self {
        let pairs = self.constraints().iter().zip(map.results());
        let constraints: Vec<_> =
            pairs.map(|(&constraint, &expr)| Constraint { expr, ..constraint }).collect();
        Self::new(map.dims(), map.symbols(), &constraints)
    }

    /// The number of dimensions.
    #[inline]
    pub fn dims(self) -> u32 {
        self.as_map().dims()
    }

    /// The number of symbols.
    #[inline]
    pub fn symbols(self) -> u32 {
        self.as_map().symbols()
    }

    /// The number of dimensions and symbols together.
    #[inline]
    pub fn inputs(self) -> usize {
        self.as_map().inputs()
    }

    /// One more than the depth of the deepest constraint.
    #[inline]
    pub fn depth(self) -> u32 {
        self.as_map().depth()
    }

    /// The number of nodes when written out, saturating.
    #[inline]
    pub fn expanded_nodes(self) -> u32 {
        self.as_map().expanded_nodes()
    }
}
