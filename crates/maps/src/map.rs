//! How maps are stored, and their simplest forms.

use std::sync::OnceLock;

use smallvec::SmallVec;
use terrace_support::{Interner, hash_of, leak_slice};

use crate::AffineExpr;
use crate::expr::measure;

/// A list of expressions that is usually short.
pub type AffineExprs = SmallVec<[AffineExpr; 8]>;

/// A function from dimensions and symbols to a list of results: `(d0, d1)[s0] -> (d0 + s0, d1)`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AffineMap(u32);

struct Entry {
    results: &'static [AffineExpr],
    dims: u32,
    symbols: u32,
    depth: u32,
    nodes: u32,
    is_identity: bool,
    findings: OnceLock<Findings>,
}

/// What rewrites ask of the same few maps again and again. It is worked out on the first question.
pub(crate) struct Findings {
    pub simplified: AffineMap,
    pub uses_every_input: bool,
    pub has_division: bool,
}

static MAPS: Interner<Entry> = Interner::new();

impl AffineMap {
    /// The map with these results, which may mention only the first `dims` dimensions and `symbols` symbols.
    pub fn new(dims: u32, symbols: u32, results: &[AffineExpr]) -> Self {
        let matches = |entry: &Entry| (entry.dims, entry.symbols, entry.results) == (dims, symbols, results);
        let make = || {
            let (depth, nodes) = measure(results.iter().copied());
            let is_identity = results.iter().copied().eq((0..dims).map(AffineExpr::dim));
            Entry {
                results: leak_slice(results),
                dims,
                symbols,
                depth,
                nodes,
                is_identity,
                findings: OnceLock::new(),
            }
        };
        Self(MAPS.intern(hash_of(&(dims, symbols, results)), matches, make))
    }

    /// [`new`](Self::new) for results that an iterator yields.
    pub fn from_results(dims: u32, symbols: u32, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self::new(dims, symbols, &results.into_iter().collect::<AffineExprs>())
    }

    /// `(d0, .., dn) -> (d0, .., dn)`.
    pub fn identity(dims: u32) -> Self {
        Self::from_results(dims, 0, (0..dims).map(AffineExpr::dim))
    }

    /// `() -> ()`.
    pub fn empty() -> Self {
        Self::new(0, 0, &[])
    }

    /// `() -> (value)`.
    pub fn constant(value: i64) -> Self {
        Self::new(0, 0, &[AffineExpr::constant(value)])
    }

    /// `()[s0] -> (s0)`.
    pub fn symbol_identity() -> Self {
        Self::new(0, 1, &[AffineExpr::symbol(0)])
    }

    #[inline]
    fn entry(self) -> &'static Entry {
        MAPS.get(self.0)
    }

    #[inline]
    pub(crate) fn findings(self) -> &'static Findings {
        self.entry().findings.get_or_init(|| Findings::of(self))
    }

    /// The number of dimensions.
    #[inline]
    pub fn dims(self) -> u32 {
        self.entry().dims
    }

    /// The number of symbols.
    #[inline]
    pub fn symbols(self) -> u32 {
        self.entry().symbols
    }

    /// The number of operands that the map is applied to: its dimensions, then its symbols.
    #[inline]
    pub fn inputs(self) -> usize {
        self.dims() as usize + self.symbols() as usize
    }

    /// The results.
    #[inline]
    pub fn results(self) -> &'static [AffineExpr] {
        self.entry().results
    }

    /// Whether the results are the dimensions, in order. Unused symbols do not matter.
    #[inline]
    pub fn is_identity(self) -> bool {
        self.entry().is_identity
    }

    /// Whether this is `() -> ()`.
    pub fn is_empty(self) -> bool {
        self.inputs() == 0 && self.results().is_empty()
    }

    /// The value of the only result, if that is a constant.
    #[inline]
    pub fn as_single_constant(self) -> Option<i64> {
        if let [result] = self.results() { result.as_constant() } else { None }
    }

    /// One more than the depth of the deepest result.
    #[inline]
    pub fn depth(self) -> u32 {
        self.entry().depth
    }

    /// The number of nodes when written out, saturating.
    #[inline]
    pub fn expanded_nodes(self) -> u32 {
        self.entry().nodes
    }
}
