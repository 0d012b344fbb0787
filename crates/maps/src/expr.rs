//! How expressions are stored, and the facts that are known about each without walking it.

use std::num::NonZeroU32;

use terrace_support::{Interner, hash_of};

/// An integer expression over dimensions and symbols.
///
/// Build one with `+`, `-`, `*`, `%`, [`floor_div`](Self::floor_div) and [`ceil_div`](Self::ceil_div).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AffineExpr(NonZeroU32);

/// The outermost node of an [`AffineExpr`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineExprKind {
    /// An integer.
    Constant(i64),
    /// The dimension at this position.
    Dim(u32),
    /// The symbol at this position.
    Symbol(u32),
    /// An operator with its left and right operands.
    Binary(AffineOp, AffineExpr, AffineExpr),
}

/// A binary operator. Subtraction is addition of a product with -1.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineOp {
    /// The sum.
    Add,
    /// The product.
    Mul,
    /// The remainder of a division by a positive number; never negative.
    Mod,
    /// The quotient, rounded down.
    FloorDiv,
    /// The quotient, rounded up.
    CeilDiv,
}

impl AffineOp {
    /// The operator as it is written.
    pub const fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Mul => "*",
            Self::Mod => "mod",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
        }
    }

    /// The result for two integers, or `None` if it is undefined or overflows.
    pub fn apply(self, lhs: i64, rhs: i64) -> Option<i64> {
        match self {
            Self::Add => lhs.checked_add(rhs),
            Self::Mul => lhs.checked_mul(rhs),
            Self::Mod => (rhs > 0).then(|| lhs.rem_euclid(rhs)),
            Self::FloorDiv => Some(lhs.checked_div(rhs)? - i64::from(lhs % rhs != 0 && (lhs ^ rhs) < 0)),
            Self::CeilDiv => Some(lhs.checked_div(rhs)? + i64::from(lhs % rhs != 0 && (lhs ^ rhs) >= 0)),
        }
    }
}

// The low bits of a handle say what the rest holds. Only nodes that do not fit are interned.
const TAG_BITS: u32 = 2;
const TAG_MASK: u32 = (1 << TAG_BITS) - 1;
const TAG_INTERNED: u32 = 0;
const TAG_DIM: u32 = 1;
const TAG_SYMBOL: u32 = 2;
const TAG_CONSTANT: u32 = 3;
const INLINE_POSITIONS: u32 = 1 << (32 - TAG_BITS);
const INLINE_CONSTANTS: std::ops::Range<i64> = -(1 << (31 - TAG_BITS))..1 << (31 - TAG_BITS);

static EXPRS: Interner<(AffineExprKind, Facts)> = Interner::new();

/// What is known about an expression; computed once, from its operands' facts.
#[derive(Clone, Copy)]
struct Facts {
    divisor: u64,
    depth: u32,
    nodes: u32,
    dims: u32,
    symbols: u32,
    is_pure: bool,
}

impl Facts {
    const LEAF: Self = Self { divisor: 1, depth: 1, nodes: 1, dims: 0, symbols: 0, is_pure: true };

    #[inline]
    fn of(kind: AffineExprKind) -> Self {
        match kind {
            AffineExprKind::Constant(value) => Self { divisor: value.unsigned_abs(), ..Self::LEAF },
            AffineExprKind::Dim(position) => Self { dims: position.saturating_add(1), ..Self::LEAF },
            AffineExprKind::Symbol(position) => Self { symbols: position.saturating_add(1), ..Self::LEAF },
            AffineExprKind::Binary(op, lhs, rhs) => Self::of_binary(op, lhs, rhs),
        }
    }

    fn of_binary(op: AffineOp, lhs: AffineExpr, rhs: AffineExpr) -> Self {
        let (left, right) = (lhs.facts(), rhs.facts());
        let divisor = match op {
            AffineOp::Add | AffineOp::Mod => gcd(left.divisor, right.divisor),
            AffineOp::Mul => {
                left.divisor.checked_mul(right.divisor).unwrap_or(left.divisor.max(right.divisor))
            }
            AffineOp::FloorDiv | AffineOp::CeilDiv => match rhs.as_constant() {
                Some(value) if value != 0 && lhs.is_multiple_of(value) => left.divisor / right.divisor,
                _ => 1,
            },
        };
        let is_linear = match op {
            AffineOp::Add => true,
            AffineOp::Mul => lhs.is_constant() || rhs.is_constant(),
            _ => rhs.is_constant(),
        };
        // `a + (b + c)` prints as `a + b + c`, which has to be within the limit when it is read again.
        let joins_sums = op == AffineOp::Add && rhs.as_binary(AffineOp::Add).is_some();
        let (below, above) =
            if joins_sums { (left.depth, right.depth) } else { (left.depth.max(right.depth), 1) };
        Self {
            divisor,
            depth: below.saturating_add(above),
            nodes: left.nodes.saturating_add(right.nodes).saturating_add(1),
            dims: left.dims.max(right.dims),
            symbols: left.symbols.max(right.symbols),
            is_pure: is_linear && left.is_pure && right.is_pure,
        }
    }
}

/// The greatest common divisor, where that of 0 and `n` is `n`.
pub(crate) fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

impl AffineExpr {
    /// The constant 0.
    pub const ZERO: Self = Self::tagged(TAG_CONSTANT, 0);
    /// The constant 1.
    pub const ONE: Self = Self::tagged(TAG_CONSTANT, 1);

    #[inline]
    const fn tagged(tag: u32, payload: u32) -> Self {
        Self(NonZeroU32::new(payload << TAG_BITS | tag).expect("interned payloads start at 1"))
    }

    /// The expression with exactly this node; nothing is simplified.
    pub(crate) fn intern(kind: AffineExprKind) -> Self {
        let number = EXPRS.intern(hash_of(&kind), |entry| entry.0 == kind, || (kind, Facts::of(kind)));
        Self::tagged(TAG_INTERNED, number + 1)
    }

    /// A constant.
    #[inline]
    pub fn constant(value: i64) -> Self {
        if INLINE_CONSTANTS.contains(&value) {
            return Self::tagged(TAG_CONSTANT, value as u32);
        }
        Self::intern(AffineExprKind::Constant(value))
    }

    /// The dimension at `position`.
    #[inline]
    pub fn dim(position: u32) -> Self {
        if position < INLINE_POSITIONS {
            return Self::tagged(TAG_DIM, position);
        }
        Self::intern(AffineExprKind::Dim(position))
    }

    /// The symbol at `position`.
    #[inline]
    pub fn symbol(position: u32) -> Self {
        if position < INLINE_POSITIONS {
            return Self::tagged(TAG_SYMBOL, position);
        }
        Self::intern(AffineExprKind::Symbol(position))
    }

    /// The outermost node.
    #[inline]
    pub fn kind(self) -> AffineExprKind {
        let bits = self.0.get();
        match bits & TAG_MASK {
            TAG_DIM => AffineExprKind::Dim(bits >> TAG_BITS),
            TAG_SYMBOL => AffineExprKind::Symbol(bits >> TAG_BITS),
            TAG_CONSTANT => AffineExprKind::Constant(i64::from(bits as i32 >> TAG_BITS)),
            _ => self.entry().0,
        }
    }

    #[inline]
    fn entry(self) -> &'static (AffineExprKind, Facts) {
        EXPRS.get((self.0.get() >> TAG_BITS) - 1)
    }

    #[inline]
    fn facts(self) -> Facts {
        if self.0.get() & TAG_MASK == TAG_INTERNED { self.entry().1 } else { Facts::of(self.kind()) }
    }

    /// The value, if this is a constant.
    #[inline]
    pub fn as_constant(self) -> Option<i64> {
        if let AffineExprKind::Constant(value) = self.kind() { Some(value) } else { None }
    }

    /// The position, if this is a lone dimension.
    #[inline]
    pub fn as_dim(self) -> Option<u32> {
        if let AffineExprKind::Dim(position) = self.kind() { Some(position) } else { None }
    }

    /// The position, if this is a lone symbol.
    #[inline]
    pub fn as_symbol(self) -> Option<u32> {
        if let AffineExprKind::Symbol(position) = self.kind() { Some(position) } else { None }
    }

    /// The operands, if the outermost operator is `op`.
    #[inline]
    pub fn as_binary(self, op: AffineOp) -> Option<(Self, Self)> {
        match self.kind() {
            AffineExprKind::Binary(found, lhs, rhs) if found == op => Some((lhs, rhs)),
            _ => None,
        }
    }

    /// The operands, if the outermost operator is `op` and its right operand is a constant.
    #[inline]
    pub fn as_binary_with_constant(self, op: AffineOp) -> Option<(Self, i64)> {
        let (lhs, rhs) = self.as_binary(op)?;
        Some((lhs, rhs.as_constant()?))
    }

    /// Whether this is a constant.
    #[inline]
    pub fn is_constant(self) -> bool {
        self.as_constant().is_some()
    }

    /// Whether no dimension occurs in this.
    #[inline]
    pub fn is_symbolic_or_constant(self) -> bool {
        self.dims_needed() == 0
    }

    /// Whether every product has a constant factor and every division a constant divisor.
    /// Other expressions are called semi-affine.
    #[inline]
    pub fn is_pure_affine(self) -> bool {
        self.facts().is_pure
    }

    /// One more than the highest position of a dimension in this, or 0.
    #[inline]
    pub fn dims_needed(self) -> u32 {
        self.facts().dims
    }

    /// One more than the highest position of a symbol in this, or 0.
    #[inline]
    pub fn symbols_needed(self) -> u32 {
        self.facts().symbols
    }

    /// The largest number that the structure shows to divide every value of this; 0 for the constant 0.
    #[inline]
    pub fn largest_known_divisor(self) -> u64 {
        self.facts().divisor
    }

    /// Whether every value of this is known to be a multiple of `factor`.
    #[inline]
    pub fn is_multiple_of(self, factor: i64) -> bool {
        self.largest_known_divisor().is_multiple_of(factor.unsigned_abs())
    }

    /// A bound on the number of nodes on a path to a leaf, both now and once printed and parsed again.
    #[inline]
    pub fn depth(self) -> u32 {
        self.facts().depth
    }

    /// The number of nodes when written out, saturating. Walking, printing or substituting costs this much.
    #[inline]
    pub fn expanded_nodes(self) -> u32 {
        self.facts().nodes
    }
}

impl From<i64> for AffineExpr {
    #[inline]
    fn from(value: i64) -> Self {
        Self::constant(value)
    }
}

/// The greatest depth and the total expanded size of `exprs`, under one more node.
pub(crate) fn measure(exprs: impl IntoIterator<Item = AffineExpr>) -> (u32, u32) {
    exprs.into_iter().map(AffineExpr::facts).fold((1, 1), |(depth, nodes), facts| {
        (depth.max(facts.depth.saturating_add(1)), facts.nodes.saturating_add(nodes))
    })
}
