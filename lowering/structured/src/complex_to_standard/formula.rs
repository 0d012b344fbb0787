//! Real arithmetic written with operators, and turned into ops afterwards.
//!
//! Only the steps that a result depends on become ops, so one formula may use a part of another.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use terrace_api::prelude::*;
use terrace_arith::{self as arith, CmpFPredicate, FastMathFlags};
use terrace_math as math;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Given(Value),
    /// The bits of an `f64`.
    Constant(u64),
    Compare(CmpFPredicate),
    /// An op whose result has the type of its last operand.
    Apply(&'static OpDef),
}

#[derive(PartialEq)]
struct Step {
    action: Action,
    operands: SmallVec<[usize; 3]>,
}

/// The steps of a computation in one float format, each after its operands.
pub struct Formula {
    steps: RefCell<Vec<Step>>,
    format: FloatFormat,
    is_finite: bool,
}

/// A float or a truth value in a [`Formula`].
#[derive(Clone, Copy)]
pub struct Term<'f> {
    formula: &'f Formula,
    step: usize,
}

impl Formula {
    /// `is_finite` promises that no input or result is infinite or NaN.
    pub fn new(format: FloatFormat, is_finite: bool) -> Self {
        Self { steps: RefCell::default(), format, is_finite }
    }

    pub fn given(&self, value: Value) -> Term<'_> {
        self.record(Action::Given(value), &[])
    }

    fn record(&self, action: Action, operands: &[Term<'_>]) -> Term<'_> {
        let new = Step { action, operands: operands.iter().map(|term| term.step).collect() };
        let mut steps = self.steps.borrow_mut();
        let step = steps.iter().position(|old| *old == new).unwrap_or_else(|| {
            steps.push(new);
            steps.len() - 1
        });
        Term { formula: self, step }
    }

    /// Creates the ops that compute `results`, with `flags` on those that take any.
    pub fn emit(&self, b: &mut Builder<'_>, results: &[Term<'_>], flags: FastMathFlags) -> Values {
        let steps = self.steps.borrow();
        let mut is_needed = vec![false; steps.len()];
        results.iter().for_each(|term| is_needed[term.step] = true);
        for (position, step) in steps.iter().enumerate().rev() {
            if is_needed[position] {
                step.operands.iter().for_each(|&operand| is_needed[operand] = true);
            }
        }
        let mut values: Vec<Option<Value>> = Vec::with_capacity(steps.len());
        for (step, is_needed) in steps.iter().zip(is_needed) {
            let operands: Values = step.operands.iter().filter_map(|&operand| values[operand]).collect();
            values.push(is_needed.then(|| self.emit_step(b, step.action, &operands, flags)));
        }
        results.iter().filter_map(|term| values[term.step]).collect()
    }

    fn emit_step(
        &self,
        b: &mut Builder<'_>,
        action: Action,
        operands: &[Value],
        flags: FastMathFlags,
    ) -> Value {
        match action {
            Action::Given(value) => value,
            Action::Constant(bits) => {
                arith::ConstantOp::float(b, Float::from_f64(self.format, f64::from_bits(bits)))
            }
            Action::Compare(predicate) => {
                arith::CmpFOp::build(b, operands[0], operands[1], predicate).result(b)
            }
            Action::Apply(def) => {
                let mut spec = OpSpec::new(def);
                spec.operands.extend(operands.iter().copied());
                spec.result_types.extend(operands.last().map(|last| last.ty(b)));
                let op = b.create(&spec);
                if let Some(op) = op.cast::<arith::FloatBinaryOp>(b) {
                    op.set_fastmath(b, flags);
                } else if let Some(op) = op.cast::<arith::NegFOp>(b) {
                    op.set_fastmath(b, flags);
                } else if let Some(op) = op.cast::<math::FloatUnaryOp>(b) {
                    op.set_fastmath(b, flags);
                } else if let Some(op) = op.cast::<math::FloatBinaryOp>(b) {
                    op.set_fastmath(b, flags);
                }
                op.result(b, 0)
            }
        }
    }
}

/// A term, or a number that stands for one.
pub trait Operand<'f>: Copy {
    /// This as a term of the formula that `other` belongs to.
    fn beside(self, other: Term<'f>) -> Term<'f>;
}

impl<'f> Operand<'f> for Term<'f> {
    fn beside(self, _: Self) -> Self {
        self
    }
}

impl<'f> Operand<'f> for f64 {
    fn beside(self, other: Term<'f>) -> Term<'f> {
        other.formula.record(Action::Constant(self.to_bits()), &[])
    }
}

macro_rules! unary {
    ($($name:ident: $op:ident),*) => {$(
        pub fn $name(self) -> Self {
            self.formula.record(Action::Apply(math::$op::def()), &[self])
        }
    )*};
}

macro_rules! binary {
    ($($visibility:vis $name:ident: $action:expr),*) => {$(
        $visibility fn $name(self, other: impl Operand<'f>) -> Self {
            self.formula.record($action, &[self, other.beside(self)])
        }
    )*};
}

impl<'f> Term<'f> {
    unary!(
        abs: AbsFOp, sqrt: SqrtOp, exp: ExpOp, exp_m1: ExpM1Op, ln: LogOp, ln_1p: Log1pOp,
        sin: SinOp, cos: CosOp, tan: TanOp, sinh: SinhOp, cosh: CoshOp
    );
    binary!(
        pub atan2: Action::Apply(math::Atan2Op::def()),
        pub powf: Action::Apply(math::PowFOp::def()),
        pub copysign: Action::Apply(math::CopySignOp::def()),
        pub equals: Action::Compare(CmpFPredicate::Oeq),
        pub differs: Action::Compare(CmpFPredicate::Une),
        pub below: Action::Compare(CmpFPredicate::Olt),
        pub above: Action::Compare(CmpFPredicate::Ogt),
        unordered: Action::Compare(CmpFPredicate::Uno)
    );

    /// The number of bits in a significand.
    pub fn precision(self) -> u32 {
        self.formula.format.precision()
    }

    pub fn infinite(self) -> Self {
        self.abs().equals(f64::INFINITY)
    }

    pub fn finite(self) -> Self {
        self.abs().below(f64::INFINITY)
    }

    pub fn nan(self) -> Self {
        self.unordered(self)
    }

    /// `magnitude` with the sign of this.
    pub fn signed(self, magnitude: f64) -> Self {
        magnitude.beside(self).copysign(self)
    }

    /// The greater of two, or this if either is NaN.
    pub fn max(self, other: Self) -> Self {
        self.below(other).select(other, self)
    }

    pub fn select(self, if_true: impl Operand<'f>, if_false: impl Operand<'f>) -> Self {
        let operands = [self, if_true.beside(self), if_false.beside(self)];
        self.formula.record(Action::Apply(arith::SelectOp::def()), &operands)
    }

    /// This, but `special` where `condition` holds, which matters only if an input or result is not finite.
    pub fn except(self, condition: Self, special: impl Operand<'f>) -> Self {
        if self.formula.is_finite { self } else { condition.select(special, self) }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident: $op:ident),*) => {$(
        impl<'f, T: Operand<'f>> $operator<T> for Term<'f> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.formula.record(Action::Apply(arith::$op::def()), &[self, other.beside(self)])
            }
        }
    )*};
}

operators!(Add add: AddFOp, Sub sub: SubFOp, Mul mul: MulFOp, Div div: DivFOp, BitAnd bitand: AndIOp, BitOr bitor: OrIOp);

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.formula.record(Action::Apply(arith::NegFOp::def()), &[self])
    }
}
