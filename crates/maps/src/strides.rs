//! Memory layouts as maps from subscripts to a position in a buffer.
//!
//! `None` stands for a size, stride or offset that is only known at run time.

use smallvec::{SmallVec, smallvec};

use crate::{AffineExpr, AffineExprKind, AffineExprs, AffineMap, AffineOp};

/// How far apart neighbouring elements are along each dimension.
pub type KnownStrides = SmallVec<[Option<i64>; 6]>;

impl AffineMap {
    /// `(d0, d1) -> (offset + d0 * strides[0] + d1 * strides[1])`, with a new symbol for each unknown,
    /// the offset's first.
    pub fn strided(offset: Option<i64>, strides: impl IntoIterator<Item = Option<i64>>) -> Self {
        let mut symbols = 0;
        let mut position = constant_or_symbol(offset, &mut symbols);
        let mut dims = 0;
        for stride in strides {
            position = position + AffineExpr::dim(dims) * constant_or_symbol(stride, &mut symbols);
            dims += 1;
        }
        Self::new(dims, symbols, &[position])
    }

    /// The one-result map that places this map's results in a dense row-major buffer with these `sizes`.
    ///
    /// Each stride outside a size that is unknown or 0 is a new symbol, innermost first.
    pub fn linearize(self, sizes: &[Option<i64>]) -> Self {
        let (mut symbols, mut position, mut stride) = (self.symbols(), AffineExpr::ZERO, Some(1));
        for (&subscript, &size) in self.results().iter().rev().zip(sizes.iter().rev()) {
            position = position + subscript * constant_or_symbol(stride, &mut symbols);
            stride =
                stride.zip(size.filter(|&size| size > 0)).and_then(|(stride, size)| stride.checked_mul(size));
        }
        Self::new(self.dims(), symbols, &[position.simplify()])
    }

    /// The stride of each dimension and the offset, if the only result is such a sum.
    pub fn strides_and_offset(self) -> Option<(KnownStrides, Option<i64>)> {
        let [position] = self.results() else { return None };
        let mut layout =
            Layout { strides: smallvec![AffineExpr::ZERO; self.dims() as usize], offset: AffineExpr::ZERO };
        layout.add(position.simplify(), AffineExpr::ONE)?;
        let value = |expr: AffineExpr| expr.simplify().as_constant();
        Some((layout.strides.into_iter().map(value).collect(), value(layout.offset)))
    }
}

fn constant_or_symbol(value: Option<i64>, symbols: &mut u32) -> AffineExpr {
    value.map(AffineExpr::constant).unwrap_or_else(|| {
        *symbols += 1;
        AffineExpr::symbol(*symbols - 1)
    })
}

struct Layout {
    strides: AffineExprs,
    offset: AffineExpr,
}

impl Layout {
    /// Adds `expr * factor`, or fails if that is not strided.
    fn add(&mut self, expr: AffineExpr, factor: AffineExpr) -> Option<()> {
        match expr.kind() {
            AffineExprKind::Dim(position) => {
                let stride = self.strides.get_mut(position as usize)?;
                *stride = *stride + factor;
            }
            AffineExprKind::Constant(_) | AffineExprKind::Symbol(_) => {
                self.offset = self.offset + expr * factor
            }
            AffineExprKind::Binary(AffineOp::Add, lhs, rhs) => {
                self.add(lhs, factor)?;
                self.add(rhs, factor)?;
            }
            AffineExprKind::Binary(AffineOp::Mul, lhs, rhs) if rhs.is_symbolic_or_constant() => {
                self.add(lhs, factor * rhs)?;
            }
            AffineExprKind::Binary(..) => return None,
        }
        Some(())
    }
}
