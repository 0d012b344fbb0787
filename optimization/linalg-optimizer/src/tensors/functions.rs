//! Library functions of `f32` as plain arithmetic, which works on vectors.
//!
//! `exp` and `log` are within 2 units in the last place, and `erf` and `tanh` within 6. Infinities, NaNs, signed
//! zeros and subnormal numbers come out as the library gives them. The coefficients are minimax fits of the
//! relative error, lowest power first.

use std::f32::consts::{LN_2, LOG2_E};

use terrace_api::prelude::*;
use terrace_arith::{self as arith, CmpFPredicate, ConstantOp};
use terrace_linalg::GenericOp;
use terrace_math as math;

/// `(exp(x) - 1 - x) / x²` for `|x| <= ln(2) / 2`.
const EXP: [f32; 5] = [0.49999994, 0.16666521, 0.04166839, 0.008368736, 0.0013814559];
/// `(log(1 + x) - x) / x²` for `|x| <= 1/3`.
const LOG: [f32; 9] =
    [-0.5, 0.3333321, -0.24999717, 0.20010749, -0.16682304, 0.14001155, -0.12167172, 0.14004788, -0.12948887];
const ERF: Sigmoid = Sigmoid {
    limit: 3.95,
    numerator: &[
        std::f32::consts::FRAC_2_SQRT_PI.next_down(),
        0.19155104,
        0.05287555,
        0.0038081945,
        0.00028468875,
        2.025906e-6,
    ],
    denominator: &[1.0, 0.5030904, 0.114559926, 0.015055154, 0.0011707343, 3.7831836e-5],
};
const TANH: Sigmoid = Sigmoid {
    limit: 9.0,
    numerator: &[1.0, 0.13381022, 0.0034955845, 2.0609026e-5, 1.3354592e-8],
    denominator: &[1.0, 0.4671434, 0.025876967, 0.0003285629, 7.776528e-7],
};

const FRACTION_BITS: i64 = 23;

/// An odd function that is `x * numerator(x²) / denominator(x²)` up to `limit`, where it reaches 1.
struct Sigmoid {
    limit: f32,
    numerator: &'static [f32],
    denominator: &'static [f32],
}

pub fn approximate(b: &mut Builder<'_>, op: GenericOp) {
    let ops =
        op.body(b).ops(b).filter(|op| op.def(b).dialect == "math" && op.result_types(b)[..] == [Type::F32]);
    for op in ops.collect::<Vec<_>>() {
        (b.point, b.location) = (InsertPoint::before(op), op.location(b));
        let (x, mut formula) = (op.operand(b, 0), Formula(b));
        let result = match op.name(formula.0) {
            "math.exp" => formula.exp(x),
            "math.log" => formula.log(x),
            "math.erf" => formula.sigmoid(x, &ERF),
            "math.tanh" => formula.sigmoid(x, &TANH),
            "math.rsqrt" => formula.rsqrt(x),
            "math.powf" | "math.fpowi"
                if let Some(power) = small_power(formula.0, op.operand(formula.0, 1)) =>
            {
                (1..power).fold(x, |product, _| formula.apply(arith::MulFOp::def(), &[product, x]))
            }
            _ => continue,
        };
        b.replace_op(op, &[result]);
    }
}

fn small_power(ir: &Ir, exponent: Value) -> Option<i64> {
    let exponent = exponent.constant(ir)?;
    (2..=3).find(|&power| {
        exponent.as_i64() == Some(power) || exponent.as_float().is_some_and(|it| it.to_f64() == power as f64)
    })
}

struct Formula<'a, 'ir>(&'a mut Builder<'ir>);

impl Formula<'_, '_> {
    /// An op whose result has the type of its last operand.
    fn apply(&mut self, def: &'static OpDef, operands: &[Value]) -> Value {
        self.convert(def, operands, operands[operands.len() - 1].ty(self.0))
    }

    fn convert(&mut self, def: &'static OpDef, operands: &[Value], result: Type) -> Value {
        let mut spec = OpSpec::new(def);
        spec.operands.extend_from_slice(operands);
        spec.result_types.push(result);
        self.0.create(&spec).result(self.0, 0)
    }

    fn float(&mut self, number: f32) -> Value {
        ConstantOp::float(self.0, number)
    }

    fn with_float(&mut self, def: &'static OpDef, x: Value, number: f32) -> Value {
        let number = self.float(number);
        self.apply(def, &[x, number])
    }

    fn with_integer(&mut self, def: &'static OpDef, x: Value, number: i64) -> Value {
        let number = ConstantOp::integer(self.0, Type::I32, number);
        self.apply(def, &[x, number])
    }

    fn fma(&mut self, x: Value, y: Value, addend: Value) -> Value {
        self.apply(math::FmaOp::def(), &[x, y, addend])
    }

    fn add_multiple(&mut self, addend: Value, x: Value, factor: f32) -> Value {
        let factor = self.float(factor);
        self.fma(x, factor, addend)
    }

    /// Keeps a NaN. Each step is one instruction, which a maximum is not, since it must order zeros.
    fn clamp(&mut self, x: Value, least: f32, greatest: f32) -> Value {
        let [least, greatest] = [least, greatest].map(|bound| self.float(bound));
        let is_low = arith::CmpFOp::build(self.0, x, least, CmpFPredicate::Olt).result(self.0);
        let raised = self.apply(arith::SelectOp::def(), &[is_low, least, x]);
        let is_high = arith::CmpFOp::build(self.0, greatest, raised, CmpFPredicate::Olt).result(self.0);
        self.apply(arith::SelectOp::def(), &[is_high, greatest, raised])
    }

    fn choose(
        &mut self,
        (x, predicate, bound): (Value, CmpFPredicate, f32),
        chosen: Value,
        other: Value,
    ) -> Value {
        let bound = self.float(bound);
        let holds = arith::CmpFOp::build(self.0, x, bound, predicate).result(self.0);
        self.apply(arith::SelectOp::def(), &[holds, chosen, other])
    }

    fn polynomial(&mut self, x: Value, coefficients: &[f32]) -> Value {
        let constants: Values = coefficients.iter().map(|&coefficient| self.float(coefficient)).collect();
        constants
            .into_iter()
            .rev()
            .reduce(|total, constant| self.fma(total, x, constant))
            .expect("it has terms")
    }

    /// `x + x² * rest(x)`
    fn series(&mut self, x: Value, rest: &[f32]) -> Value {
        let (square, rest) = (self.apply(arith::MulFOp::def(), &[x, x]), self.polynomial(x, rest));
        self.fma(square, rest, x)
    }

    fn rsqrt(&mut self, x: Value) -> Value {
        let (one, root) = (self.float(1.0), self.apply(math::SqrtOp::def(), &[x]));
        self.apply(arith::DivFOp::def(), &[one, root])
    }

    fn sigmoid(&mut self, x: Value, function: &Sigmoid) -> Value {
        let x = self.clamp(x, -function.limit, function.limit);
        let square = self.apply(arith::MulFOp::def(), &[x, x]);
        let [numerator, denominator] =
            [function.numerator, function.denominator].map(|it| self.polynomial(square, it));
        let numerator = self.apply(arith::MulFOp::def(), &[x, numerator]);
        let quotient = self.apply(arith::DivFOp::def(), &[numerator, denominator]);
        self.clamp(quotient, -1.0, 1.0)
    }

    /// `2^n * exp(x - n * ln(2))`
    fn exp(&mut self, x: Value) -> Value {
        // Adding this rounds to a whole number, and leaves in the low bits the sum of two biased exponents.
        const ROUNDER: f32 = (3 << (FRACTION_BITS - 1)) as f32 + 2.0 * 127.0;
        const LN_2_REST: f32 = (std::f64::consts::LN_2 - LN_2 as f64) as f32;
        // Beyond these, the result is 0 or infinite.
        let (x, rounder) = (self.clamp(x, -104.0, 89.0), self.float(ROUNDER));
        let rounded = self.add_multiple(rounder, x, LOG2_E);
        let n = self.apply(arith::SubFOp::def(), &[rounded, rounder]);
        let reduced = [LN_2, LN_2_REST].into_iter().fold(x, |rest, part| self.add_multiple(rest, n, -part));
        let above_one = self.series(reduced, &EXP);
        let near_one = self.with_float(arith::AddFOp::def(), above_one, 1.0);
        // `2^n` may be out of range when the result is not, so it is applied in two halves.
        let exponents = self.convert(arith::BitcastOp::def(), &[rounded], Type::I32);
        let first = self.with_integer(arith::ShRUIOp::def(), exponents, 1);
        let second = self.apply(arith::SubIOp::def(), &[exponents, first]);
        [first, second].into_iter().fold(near_one, |product, exponent| {
            let bits = self.with_integer(arith::ShLIOp::def(), exponent, FRACTION_BITS);
            let power = self.convert(arith::BitcastOp::def(), &[bits], Type::F32);
            self.apply(arith::MulFOp::def(), &[product, power])
        })
    }

    /// `n * ln(2) + log(x / 2^n)`, with the quotient between 2/3 and 4/3.
    fn log(&mut self, x: Value) -> Value {
        let is_subnormal = (x, CmpFPredicate::Olt, f32::MIN_POSITIVE);
        let scaled = self.with_float(arith::MulFOp::def(), x, (1 << FRACTION_BITS) as f32);
        let normal = self.choose(is_subnormal, scaled, x);
        let bits = self.convert(arith::BitcastOp::def(), &[normal], Type::I32);
        let distance = self.with_integer(arith::SubIOp::def(), bits, (2.0_f32 / 3.0).to_bits().into());
        let exponent = self.with_integer(arith::ShRSIOp::def(), distance, FRACTION_BITS);
        let placed = self.with_integer(arith::ShLIOp::def(), exponent, FRACTION_BITS);
        let quotient = self.apply(arith::SubIOp::def(), &[bits, placed]);
        let quotient = self.convert(arith::BitcastOp::def(), &[quotient], Type::F32);
        let excess = self.with_float(arith::SubFOp::def(), quotient, 1.0);
        let n = self.convert(arith::SIToFPOp::def(), &[exponent], Type::F32);
        let unscaled = self.with_float(arith::SubFOp::def(), n, FRACTION_BITS as f32);
        let (n, small) = (self.choose(is_subnormal, unscaled, n), self.series(excess, &LOG));
        let finite = self.add_multiple(small, n, LN_2);
        let [nan, lowest] = [f32::NAN, f32::NEG_INFINITY].map(|number| self.float(number));
        let cases = [
            (CmpFPredicate::Oeq, 0.0, lowest),
            (CmpFPredicate::Olt, 0.0, nan),
            (CmpFPredicate::Ueq, f32::INFINITY, x),
        ];
        cases
            .into_iter()
            .fold(finite, |other, (predicate, bound, value)| self.choose((x, predicate, bound), value, other))
    }
}
