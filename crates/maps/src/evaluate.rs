//! Values and bounds of expressions, from what is known about their operands.

use smallvec::SmallVec;

use crate::{AffineExpr, AffineExprKind, AffineMap, AffineOp, Flattener, IntegerSet, Variable};

/// Why an expression has no value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum NoValue {
    /// An operand that it needs is not known.
    Unknown,
    /// It divides by zero, or takes a remainder by a number below 1. The result is poison.
    Undefined,
    /// Some step does not fit in 64 bits.
    Overflow,
}

/// Inclusive limits on a value, where they are known.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Bounds {
    /// The value is at least this.
    pub lower: Option<i64>,
    /// The value is at most this.
    pub upper: Option<i64>,
}

impl Bounds {
    /// The values from `lower` to `upper`, both included.
    pub const fn between(lower: i64, upper: i64) -> Self {
        Self { lower: Some(lower), upper: Some(upper) }
    }

    /// The bounds after an operation that keeps order.
    fn apply(self, op: AffineOp, rhs: i64) -> Self {
        let apply = |bound: Option<i64>| op.apply(bound?, rhs);
        Self { lower: apply(self.lower), upper: apply(self.upper) }
    }

    fn scaled(self, factor: i64) -> Self {
        let Self { lower, upper } = self.apply(AffineOp::Mul, factor);
        if factor < 0 { Self { lower: upper, upper: lower } } else { Self { lower, upper } }
    }

    fn plus(self, other: Self) -> Self {
        let add = |a: Option<i64>, b: Option<i64>| a?.checked_add(b?);
        Self { lower: add(self.lower, other.lower), upper: add(self.upper, other.upper) }
    }

    fn remainder(self, modulus: i64) -> Self {
        let periods = self.apply(AffineOp::FloorDiv, modulus);
        if periods.lower.is_some() && periods.lower == periods.upper {
            return self.apply(AffineOp::Mod, modulus);
        }
        Self::between(0, modulus - 1)
    }
}

impl AffineExpr {
    /// The value for these `inputs`: `dims` dimensions and then symbols, each an `i64` or an `Option<i64>`.
    pub fn evaluate<T: Copy + Into<Option<i64>>>(self, dims: u32, inputs: &[T]) -> Result<i64, NoValue> {
        match self.kind() {
            AffineExprKind::Constant(value) => Ok(value),
            AffineExprKind::Binary(op, lhs, rhs) => {
                let (lhs, rhs) = (lhs.evaluate(dims, inputs)?, rhs.evaluate(dims, inputs)?);
                let is_undefined = rhs == 0 || op == AffineOp::Mod;
                op.apply(lhs, rhs).ok_or(if is_undefined { NoValue::Undefined } else { NoValue::Overflow })
            }
            _ => self
                .input_position(dims)
                .and_then(|input| (*inputs.get(input)?).into())
                .ok_or(NoValue::Unknown),
        }
    }

    /// Bounds on the value, given those of `inputs`: `dims` dimensions and then symbols.
    ///
    /// Like MLIR, this sees through a linear sum under any number of divisions and remainders by
    /// positive constants, but not through a sum of such divisions.
    pub fn bounds(self, dims: u32, inputs: &[Bounds]) -> Bounds {
        match self.kind() {
            AffineExprKind::Binary(
                op @ (AffineOp::Mod | AffineOp::FloorDiv | AffineOp::CeilDiv),
                lhs,
                rhs,
            ) => match rhs.as_constant() {
                Some(modulus @ 1..) if op == AffineOp::Mod => lhs.bounds(dims, inputs).remainder(modulus),
                Some(divisor @ 1..) => lhs.bounds(dims, inputs).apply(op, divisor),
                _ => Bounds::default(),
            },
            _ => self.linear_bounds(dims, inputs).unwrap_or_default(),
        }
    }

    fn linear_bounds(self, dims: u32, inputs: &[Bounds]) -> Option<Bounds> {
        let sum = Flattener::default().flatten(self)?;
        sum.terms().iter().try_fold(
            Bounds::between(sum.constant(), sum.constant()),
            |total, &(variable, factor)| {
                let input = match variable {
                    Variable::Dim(position) => position as usize,
                    Variable::Symbol(position) => dims as usize + position as usize,
                    Variable::Local(_) => return None,
                };
                Some(total.plus(inputs.get(input)?.scaled(factor)))
            },
        )
    }
}

impl AffineMap {
    /// The value of every result for these `inputs` (dimensions, then symbols).
    pub fn evaluate<T: Copy + Into<Option<i64>>>(self, inputs: &[T]) -> Result<SmallVec<[i64; 4]>, NoValue> {
        self.results().iter().map(|result| result.evaluate(self.dims(), inputs)).collect()
    }

    /// The map with each result that has a value for these `inputs` replaced by it. Other results stay
    /// whole; see [`substitute_constants`](Self::substitute_constants) to change those too.
    pub fn fold_results(self, inputs: &[Option<i64>]) -> Self {
        let fold =
            |&result: &AffineExpr| result.evaluate(self.dims(), inputs).map_or(result, AffineExpr::constant);
        self.with_results(self.results().iter().map(fold))
    }

    /// The values of the results, if all are constants.
    pub fn as_constants(self) -> Option<SmallVec<[i64; 4]>> {
        self.results().iter().map(|result| result.as_constant()).collect()
    }
}

impl IntegerSet {
    /// Whether the point with these `inputs` (dimensions, then symbols) is in the set.
    pub fn contains<T: Copy + Into<Option<i64>>>(self, inputs: &[T]) -> Result<bool, NoValue> {
        let values = self.as_map().evaluate(inputs)?;
        Ok(self.constraints().iter().zip(values).all(|(constraint, value)| constraint.holds_for(value)))
    }
}
