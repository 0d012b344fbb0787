//! Walking expressions, and replacing or renumbering their dimensions and symbols.

use terrace_support::limits::MAX_NESTING;

use crate::{AffineExpr, AffineExprKind, AffineExprs, AffineMap};

/// How many nodes an expression may grow to when an optimization composes or simplifies it.
///
/// Each composition can double an expression, so a chain of them has to stop somewhere.
pub const MAX_GROWN_NODES: u32 = 4096;

impl AffineExpr {
    /// Calls `visit` on every node, operands first.
    pub fn walk(self, visit: &mut impl FnMut(Self)) {
        if let AffineExprKind::Binary(_, lhs, rhs) = self.kind() {
            lhs.walk(visit);
            rhs.walk(visit);
        }
        visit(self);
    }

    /// Whether `part` is this expression or occurs in it.
    pub fn contains(self, part: Self) -> bool {
        let AffineExprKind::Binary(_, lhs, rhs) = self.kind() else { return self == part };
        self == part || lhs.contains(part) || rhs.contains(part)
    }

    /// Whether the dimension at `position` occurs in this.
    pub fn uses_dim(self, position: u32) -> bool {
        position < self.dims_needed() && self.contains(Self::dim(position))
    }

    /// Whether the symbol at `position` occurs in this.
    pub fn uses_symbol(self, position: u32) -> bool {
        position < self.symbols_needed() && self.contains(Self::symbol(position))
    }

    /// Replaces each outermost node for which `replacement` has an answer. Answers are not searched again.
    pub fn replace_with(self, replacement: &mut impl FnMut(Self) -> Option<Self>) -> Self {
        replacement(self).unwrap_or_else(|| {
            let AffineExprKind::Binary(op, lhs, rhs) = self.kind() else { return self };
            let operands = (lhs.replace_with(replacement), rhs.replace_with(replacement));
            if operands == (lhs, rhs) { self } else { Self::binary(op, operands.0, operands.1) }
        })
    }

    /// Replaces every occurrence of `old`.
    pub fn replace(self, old: Self, new: Self) -> Self {
        self.replace_with(&mut |expr| (expr == old).then_some(new))
    }

    /// Replaces dimension `i` by `dims[i]` and symbol `i` by `symbols[i]`, all at once.
    /// Those past the end of their list stay.
    pub fn substitute(self, dims: &[Self], symbols: &[Self]) -> Self {
        self.replace_with(&mut |expr| match expr.kind() {
            AffineExprKind::Dim(position) => dims.get(position as usize).copied(),
            AffineExprKind::Symbol(position) => symbols.get(position as usize).copied(),
            _ => None,
        })
    }

    /// Adds `shift` to the position of each dimension from `first` on.
    pub fn shift_dims(self, first: u32, shift: u32) -> Self {
        self.replace_with(&mut |expr| expr.as_dim().filter(|&at| at >= first).map(|at| Self::dim(at + shift)))
    }

    /// Adds `shift` to the position of each symbol from `first` on.
    pub fn shift_symbols(self, first: u32, shift: u32) -> Self {
        self.replace_with(&mut |expr| {
            expr.as_symbol().filter(|&at| at >= first).map(|at| Self::symbol(at + shift))
        })
    }

    /// Whether an optimization should accept this in place of `original`: it is within
    /// [`MAX_GROWN_NODES`] or no larger than before, and shallow enough to be parsed again.
    pub fn is_affordable_for(self, original: Self) -> bool {
        self.depth() <= MAX_NESTING && self.expanded_nodes() <= MAX_GROWN_NODES.max(original.expanded_nodes())
    }
}

impl AffineMap {
    /// The map with `change` applied to each result, over this many dimensions and symbols.
    pub fn map_results(self, dims: u32, symbols: u32, change: impl FnMut(AffineExpr) -> AffineExpr) -> Self {
        Self::from_results(dims, symbols, self.results().iter().copied().map(change))
    }

    /// [`AffineExpr::substitute`] in each result, giving a map over `new_dims` and `new_symbols`.
    pub fn substitute(
        self,
        dims: &[AffineExpr],
        symbols: &[AffineExpr],
        new_dims: u32,
        new_symbols: u32,
    ) -> Self {
        self.map_results(new_dims, new_symbols, |result| result.substitute(dims, symbols))
    }

    /// Inserts `shift` unused dimensions before the one at `first`.
    pub fn shift_dims(self, first: u32, shift: u32) -> Self {
        self.map_results(self.dims() + shift, self.symbols(), |result| result.shift_dims(first, shift))
    }

    /// Inserts `shift` unused symbols before the one at `first`.
    pub fn shift_symbols(self, first: u32, shift: u32) -> Self {
        self.map_results(self.dims(), self.symbols() + shift, |result| result.shift_symbols(first, shift))
    }

    /// `self(inner(..))`, where `inner` has a result for each dimension of `self`.
    ///
    /// The new map has the dimensions of `inner`, and the symbols of `self` followed by those of `inner`.
    pub fn compose(self, inner: Self) -> Self {
        let inner = if self.symbols() == 0 { inner } else { inner.shift_symbols(0, self.symbols()) };
        self.substitute(inner.results(), &[], inner.dims(), inner.symbols())
    }

    /// Whether each result [is affordable](AffineExpr::is_affordable_for) for the same result of `original`.
    pub fn is_affordable_for(self, original: Self) -> bool {
        self.results().iter().zip(original.results()).all(|(new, &old)| new.is_affordable_for(old))
    }

    /// Substitutes the inputs (dimensions, then symbols) that have a value, and removes them.
    pub fn substitute_constants(self, inputs: &[Option<i64>]) -> Self {
        self.remove_inputs(|input| inputs.get(input).copied().flatten().map(AffineExpr::constant))
    }

    /// Removes each input (dimensions, then symbols) for which `constant` has a replacement, and
    /// renumbers the others.
    fn remove_inputs(self, constant: impl Fn(usize) -> Option<AffineExpr>) -> Self {
        let renumber = |inputs: std::ops::Range<usize>, name: fn(u32) -> AffineExpr| {
            let mut kept = 0;
            let replace = |input| {
                constant(input).unwrap_or_else(|| {
                    kept += 1;
                    name(kept - 1)
                })
            };
            (inputs.map(replace).collect::<AffineExprs>(), kept)
        };
        let (dims, new_dims) = renumber(0..self.dims() as usize, AffineExpr::dim);
        let (symbols, new_symbols) = renumber(self.dims() as usize..self.inputs(), AffineExpr::symbol);
        self.substitute(&dims, &symbols, new_dims, new_symbols)
    }

    /// For each input (dimensions, then symbols), whether some result mentions it.
    pub fn used_inputs(self) -> Vec<bool> {
        let mut used = vec![false; self.inputs()];
        for result in self.results() {
            result.walk(&mut |expr| {
                if let Some(used) = expr.input_position(self.dims()).and_then(|input| used.get_mut(input)) {
                    *used = true;
                }
            });
        }
        used
    }

    /// Whether some result mentions the dimension at `position`.
    pub fn uses_dim(self, position: u32) -> bool {
        self.results().iter().any(|result| result.uses_dim(position))
    }

    /// Whether some result mentions the symbol at `position`.
    pub fn uses_symbol(self, position: u32) -> bool {
        self.results().iter().any(|result| result.uses_symbol(position))
    }

    /// Removes the chosen dimensions and renumbers the others. Uses of a removed one become 0.
    pub fn drop_dims(self, is_dropped: impl Fn(usize) -> bool) -> Self {
        let dims = self.dims() as usize;
        self.remove_inputs(|input| (input < dims && is_dropped(input)).then_some(AffineExpr::ZERO))
    }

    /// Removes the dimensions that no result mentions.
    pub fn compress_unused_dims(self) -> Self {
        let used = self.used_inputs();
        self.drop_dims(|dim| !used[dim])
    }
}

impl AffineExpr {
    /// Where a lone dimension or symbol is among the operands of a map with `dims` dimensions.
    #[inline]
    pub fn input_position(self, dims: u32) -> Option<usize> {
        match self.kind() {
            AffineExprKind::Dim(position) => Some(position as usize),
            AffineExprKind::Symbol(position) => Some(dims as usize + position as usize),
            _ => None,
        }
    }
}
