//! Correctly rounded arithmetic on floats, to nearest with ties to even.
//!
//! Formats up to `f64` compute in `f64`. For the narrower ones that rounds twice, which is harmless
//! because `f64` has more than twice their precision. `f80` and `f128` compute in software.

use rustc_apfloat::ieee::{Double, Quad, X87DoubleExtended};
use rustc_apfloat::{Float as SoftFloat, Round, Status};

use super::{Float, FloatFormat, Rounding};

#[derive(Clone, Copy)]
enum Operation {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

impl Operation {
    fn in_hardware(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => a % b,
        }
    }

    fn in_software<F: SoftFloat>(self, a: Float, b: Float) -> u128 {
        let (a, b) = (F::from_bits(a.bits()), F::from_bits(b.bits()));
        let result = match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => a.c_fmod(b),
        };
        result.value.to_bits()
    }
}

fn fuse_in_software<F: SoftFloat>(operands: [Float; 3]) -> u128 {
    let [a, b, c] = operands.map(|operand| F::from_bits(operand.bits()));
    a.mul_add(b, c).value.to_bits()
}

/// `a * b + c` with an inexact result made odd, so that rounding it again to a narrow format is right.
fn fuse_to_odd(operands: [Float; 3]) -> f64 {
    let [a, b, c] = operands.map(|operand| Double::from_bits(operand.to_f64().to_bits().into()));
    let result = a.mul_add_r(b, c, Round::TowardZero);
    f64::from_bits(result.value.to_bits() as u64 | u64::from(result.status.contains(Status::INEXACT)))
}

/// These pass on the first NaN among their operands, made quiet, and otherwise give the default NaN for
/// an invalid operation. They return `None` where [`Float::convert`] would for the exact result, which
/// happens only in formats with no NaN or no sign.
impl Float {
    /// The sum.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.apply(Operation::Add, other)
    }

    /// The difference.
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.apply(Operation::Sub, other)
    }

    /// The product.
    pub fn checked_mul(self, other: Self) -> Option<Self> {
        self.apply(Operation::Mul, other)
    }

    /// The quotient.
    pub fn checked_div(self, other: Self) -> Option<Self> {
        self.apply(Operation::Div, other)
    }

    /// The remainder of the quotient rounded toward zero, as C's `fmod` and `arith.remf`.
    pub fn checked_rem(self, other: Self) -> Option<Self> {
        self.apply(Operation::Rem, other)
    }

    /// `self * factor + addend`, rounded once.
    pub fn checked_mul_add(self, factor: Self, addend: Self) -> Option<Self> {
        let operands = [self, factor, addend];
        let result = match self.format {
            FloatFormat::F64 => Self::from_bits(self.format, fuse_in_software::<Double>(operands)),
            FloatFormat::F80 => Self::from_bits(self.format, fuse_in_software::<X87DoubleExtended>(operands)),
            FloatFormat::F128 => Self::from_bits(self.format, fuse_in_software::<Quad>(operands)),
            _ => fuse_to_odd(operands).into(),
        };
        self.finish(result, &operands)
    }

    fn apply(self, operation: Operation, other: Self) -> Option<Self> {
        let result = match self.format {
            FloatFormat::F80 => {
                Self::from_bits(self.format, operation.in_software::<X87DoubleExtended>(self, other))
            }
            FloatFormat::F128 => Self::from_bits(self.format, operation.in_software::<Quad>(self, other)),
            _ => operation.in_hardware(self.to_f64(), other.to_f64()).into(),
        };
        self.finish(result, &[self, other])
    }

    /// Brings a result back to this format. NaNs are chosen here, because processors disagree on them.
    fn finish(self, result: Self, operands: &[Self]) -> Option<Self> {
        debug_assert!(operands.iter().all(|operand| operand.format == self.format));
        if result.is_nan() {
            return Self::first_nan(operands).or_else(|| Self::nan(self.format));
        }
        Some(result.convert(self.format, Rounding::NearestEven)?.value)
    }
}
