//! `--convert-complex-to-standard`.

mod formula;
mod functions;

use formula::{Formula, Operand, Term};
use functions::Complex;
use terrace_api::prelude::*;
use terrace_arith::{self as arith, FastMathFlags};
use terrace_complex::{
    self as complex, BinaryOp, BitcastOp, CreateOp, ImOp, PowiOp, ReOp, RealValuedOp, UnaryOp,
};
use terrace_rewrite::{Pass, PassContext, PassOption, choices, for_each_body, ops_in_body};

use crate::arithmetic::Arithmetic;

/// Which operands a division must get right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum DivisionRange {
    #[default]
    Improved,
    Basic,
    None,
}

choices!(DivisionRange { Improved = "improved", Basic = "basic", None = "none" });

/// Turns complex arithmetic into arith and math ops on the parts.
#[derive(Clone, Debug, Default)]
pub struct ComplexToStandard {
    range: DivisionRange,
}

impl Pass for ComplexToStandard {
    const NAME: &str = "convert-complex-to-standard";
    const DOC: &str = "Turns complex arithmetic into arith and math ops on the parts";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        let doc = "Whether division guards against overflow and infinities (improved) or not";
        vec![PassOption::new("complex-range", doc, &mut self.range)]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        for_each_body(ir, op, |ir, root| {
            for op in ops_in_body(ir, root) {
                if let Some(op) = op.cast::<BitcastOp>(ir) {
                    lower_bitcast(&mut Builder::before(ir, op), op);
                } else if is_arithmetic(ir, op) && !defines_named_op(ir, op) {
                    self.lower(&mut Builder::before(ir, op), op);
                }
            }
        });
        Ok(())
    }
}

/// The body of a named linalg op is part of its definition, so it waits until that op is lowered.
fn defines_named_op(ir: &Ir, op: Op) -> bool {
    op.parent_op(ir).is_some_and(|parent| terrace_linalg::has_implied_body(ir, parent))
}

/// Whether `op` computes, rather than making a number or taking it apart.
fn is_arithmetic(ir: &Ir, op: Op) -> bool {
    op.def(ir).dialect == "complex"
        && op.has(ir, Traits::Elementwise)
        && !op.is::<ReOp>(ir)
        && !op.is::<ImOp>(ir)
}

/// Whether each step of the formula for `op` is one that the op itself stands for, so that it can neither
/// overflow needlessly nor break a promise of the op's fast-math flags.
fn is_direct(ir: &Ir, op: Op) -> bool {
    use complex::{AddOp, AngleOp, ConjOp, MulOp, NegOp, SubOp};
    [AddOp::def(), SubOp::def(), MulOp::def(), NegOp::def(), ConjOp::def(), AngleOp::def()]
        .contains(&op.def(ir))
}

fn flags_of(ir: &Ir, op: Op) -> FastMathFlags {
    (op.cast::<UnaryOp>(ir).map(|op| op.fastmath(ir)))
        .or_else(|| op.cast::<BinaryOp>(ir).map(|op| op.fastmath(ir)))
        .or_else(|| op.cast::<RealValuedOp>(ir).map(|op| op.fastmath(ir)))
        .or_else(|| op.cast::<PowiOp>(ir)?.fastmath(ir))
        .unwrap_or(FastMathFlags::NONE)
}

fn parts_of(b: &mut Builder<'_>, number: Value) -> [Value; 2] {
    [ReOp::build(b, number).result(b), ImOp::build(b, number).result(b)]
}

impl ComplexToStandard {
    fn lower(&self, b: &mut Builder<'_>, op: Op) -> Option<()> {
        let part_type = op.operand(b, 0).ty(b).as_complex()?;
        let (is_direct, flags) = (is_direct(b, op), flags_of(b, op));
        // The narrow formats lack the range, and some the infinities, that the longer formulas need.
        let is_widened = !is_direct && part_type.float_format()?.width() < 32;
        let working_type = if is_widened { Type::F32 } else { part_type };
        let is_finite = flags.contains(FastMathFlags::NNAN | FastMathFlags::NINF);
        let formula = Formula::new(working_type.float_format()?, is_finite);

        let mut operands: SmallVec<[Complex<'_>; 2]> = SmallVec::new();
        for operand in op.operands(b) {
            operands.push(if operand.ty(b).as_complex().is_some() {
                parts_of(b, operand).map(|part| match is_widened {
                    true => formula.given(arith::ExtFOp::build(b, working_type, part).result(b)),
                    false => formula.given(part),
                })
            } else {
                let exponent = formula.given(arith::SIToFPOp::build(b, working_type, operand).result(b));
                [exponent, 0.0.beside(exponent)]
            });
        }
        let terms = self.terms(op.name(b), &operands)?;
        let kept = if is_direct { flags } else { flags & (FastMathFlags::CONTRACT | FastMathFlags::AFN) };
        let mut results = formula.emit(b, &terms, kept);
        for result in &mut results {
            if is_widened && result.ty(b).is_float() {
                *result = arith::TruncFOp::build(b, part_type, *result).result(b);
            }
        }
        match results[..] {
            [re, im] => replace_with_parts(b, op, [re, im]),
            _ => b.replace_op(op, &results),
        }
        Some(())
    }

    /// The result of the op of this `name`, or its two parts.
    fn terms<'f>(&self, name: &str, operands: &[Complex<'f>]) -> Option<SmallVec<[Term<'f>; 2]>> {
        let (z @ [a, b], w @ [c, d]) = (*operands.first()?, *operands.last()?);
        let parts = match name.strip_prefix("complex.")? {
            "abs" => return Some(smallvec![functions::abs(z)]),
            "angle" => return Some(smallvec![functions::angle(z)]),
            "eq" => return Some(smallvec![a.equals(c) & b.equals(d)]),
            "neq" => return Some(smallvec![a.differs(c) | b.differs(d)]),
            "neg" => [-a, -b],
            "conj" => [a, -b],
            "add" => [a + c, b + d],
            "sub" => [a - c, b - d],
            "mul" => functions::multiply(z, w),
            "div" if self.range == DivisionRange::Improved => functions::divide(z, w),
            "div" => functions::divide_directly(z, w),
            "pow" | "powi" => functions::pow(z, w),
            "atan2" => functions::atan2(z, w),
            "sign" => functions::sign(z),
            "sqrt" => functions::sqrt(z),
            "rsqrt" => functions::rsqrt(z),
            "exp" => functions::exp(z),
            "expm1" => functions::expm1(z),
            "log" => functions::log(z),
            "log1p" => functions::log1p(z),
            "sin" => functions::sin(z),
            "cos" => functions::cos(z),
            "tan" => functions::tan(z),
            "tanh" => functions::tanh(z),
            _ => return None,
        };
        Some(SmallVec::from_slice(&parts))
    }
}

fn replace_with_parts(b: &mut Builder<'_>, op: Op, [re, im]: [Value; 2]) {
    let number = CreateOp::build(b, re, im);
    b.replace_op_with(op, number);
}

/// Goes by way of an integer whose low half is the real part, as it is in little-endian memory.
fn lower_bitcast(b: &mut Builder<'_>, op: BitcastOp) -> Option<()> {
    let (input, to) = (op.input(b), op.result(b).ty(b));
    let from = input.ty(b);
    if from == to {
        b.replace_op(op, &[input]);
        return Some(());
    }
    let has_bits = |ty: Type| ty.as_complex().unwrap_or(ty).is_float() || ty.is_signless_integer();
    let width = from.as_complex().or(to.as_complex())?.float_format()?.width();
    (has_bits(from) && has_bits(to)).then_some(())?;
    let (half, whole) = (Type::integer(width), Type::integer(2 * width));
    let cast = |b: &mut Builder<'_>, ty: Type, value: Value| match value.ty(b) == ty {
        true => value,
        false => arith::BitcastOp::build(b, ty, value).result(b),
    };
    let shift = arith::ConstantOp::integer(b, whole, width.into());
    let bits = if from.as_complex().is_some() {
        let [low, high] = parts_of(b, input).map(|part| {
            let bits = cast(b, half, part);
            arith::ExtUIOp::build(b, whole, bits).result(b)
        });
        let high = b.binary(arith::ShLIOp::def(), high, shift);
        b.binary(arith::OrIOp::def(), low, high)
    } else {
        cast(b, whole, input)
    };
    if let Some(part_type) = to.as_complex() {
        let parts = [bits, b.binary(arith::ShRUIOp::def(), bits, shift)].map(|bits| {
            let bits = arith::TruncIOp::build(b, half, bits).result(b);
            cast(b, part_type, bits)
        });
        replace_with_parts(b, *op, parts);
    } else {
        let result = cast(b, to, bits);
        b.replace_op(op, &[result]);
    }
    Some(())
}
