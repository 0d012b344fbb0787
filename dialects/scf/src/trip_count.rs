//! How often a counting loop runs.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, IntegerOverflowFlags};

/// The values that one induction variable takes.
#[derive(Clone, Copy)]
pub struct Counter {
    pub lower: ValueOrAttr,
    pub upper: ValueOrAttr,
    pub step: ValueOrAttr,
    pub is_unsigned: bool,
}

impl Counter {
    /// The number of iterations, if it is known and fits.
    ///
    /// A step that is not positive is undefined behaviour, and counts as none.
    pub fn trip_count(self, ir: &Ir) -> Option<u64> {
        if self.lower == self.upper {
            return Some(0);
        }
        let step = self.number(ir, self.step);
        if step.is_some_and(|step| step <= 0) {
            return Some(0);
        }
        let span = self.span(ir)?;
        if span <= 0 {
            return Some(0);
        }
        span.unsigned_abs().div_ceil(step?.unsigned_abs()).try_into().ok()
    }

    /// The upper bound less the lower.
    fn span(self, ir: &Ir) -> Option<i128> {
        if let Some(upper) = self.number(ir, self.upper) {
            return upper.checked_sub(self.number(ir, self.lower)?);
        }
        let sum = self.upper.as_value()?.defined_by::<AddIOp>(ir)?;
        let exact = if self.is_unsigned { IntegerOverflowFlags::NUW } else { IntegerOverflowFlags::NSW };
        if self.lower != sum.lhs(ir).into() || !sum.overflow_flags(ir).contains(exact) {
            return None;
        }
        self.number(ir, sum.rhs(ir).into())
    }

    /// A constant, read with the loop's signedness.
    fn number(self, ir: &Ir, item: ValueOrAttr) -> Option<i128> {
        let bits = ir.constant_int(item)?;
        if self.is_unsigned { bits.to_u128()?.try_into().ok() } else { bits.to_i128() }
    }
}
