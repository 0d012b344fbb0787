//! `--arith-expand`.

mod narrow_floats;
mod small_floats;

pub use small_floats::EmulateSmallFloats;
use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Eq, Ne, Sgt, Slt, Ugt, Ult};
use terrace_arith::*;
use terrace_conversion::Conversion;
use terrace_rewrite::{Pass, PassContext, PassOption};

use crate::arithmetic::Arithmetic;

/// Spells out the arith ops that few targets have with those that all have.
#[derive(Clone, Debug, Default)]
pub struct ArithExpand {
    /// Whether conversions between `bf16` and `f32` are spelled out too.
    pub include_bf16: bool,
    /// Whether conversions to and from `f8E8M0FNU` are.
    pub include_f8e8m0: bool,
    /// Whether conversions to and from `f4E2M1FN` are.
    pub include_f4e2m1: bool,
}

/// Computes the result of an op from its two operands.
type Recipe = fn(&mut Builder<'_>, Op, Value, Value) -> Value;

impl Pass for ArithExpand {
    const NAME: &str = "arith-expand";
    const DOC: &str = "Spells out rounding divisions, minima, maxima and narrow float casts with simpler ops";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new("include-bf16", "Also casts between bf16 and f32", &mut self.include_bf16),
            PassOption::new("include-f8e8m0", "Also casts to and from f8E8M0FNU", &mut self.include_f8e8m0),
            PassOption::new("include-f4e2m1", "Also casts to and from f4E2M1FN", &mut self.include_f4e2m1),
        ]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let recipes: [(_, Recipe); _] = [
            (CeilDivSIOp::def(), |b, _, x, y| ceil_divide_signed(b, x, y)),
            (CeilDivUIOp::def(), |b, _, x, y| ceil_divide_unsigned(b, x, y)),
            (FloorDivSIOp::def(), |b, _, x, y| floor_divide_signed(b, x, y)),
            (MaxSIOp::def(), |b, _, x, y| choose(b, Sgt, x, y)),
            (MaxUIOp::def(), |b, _, x, y| choose(b, Ugt, x, y)),
            (MinSIOp::def(), |b, _, x, y| choose(b, Slt, x, y)),
            (MinUIOp::def(), |b, _, x, y| choose(b, Ult, x, y)),
            (MaximumFOp::def(), |b, op, x, y| choose_or_nan(b, op, CmpFPredicate::Ugt, x, y)),
            (MinimumFOp::def(), |b, op, x, y| choose_or_nan(b, op, CmpFPredicate::Ult, x, y)),
            (MaxNumFOp::def(), |b, _, x, y| choose_float(b, CmpFPredicate::Ugt, [x, y], x)),
            (MinNumFOp::def(), |b, _, x, y| choose_float(b, CmpFPredicate::Ult, [x, y], x)),
            (ScalingExtFOp::def(), narrow_floats::extend_and_scale),
            (ScalingTruncFOp::def(), narrow_floats::scale_and_truncate),
        ];
        let mut conversion = Conversion::new();
        conversion.fold_where(|def| {
            ![ConstantOp::def(), ExtFOp::def(), TruncFOp::def()].contains(&def) && def.dialect != "vector"
        });
        for def in DIALECT.op_defs() {
            match recipes.iter().find(|(expanded, _)| *expanded == def) {
                Some(&(_, recipe)) => conversion.untyped_pattern(def, move |op, c| {
                    let (x, y) = (op.operand(c, 0), op.operand(c, 1));
                    can_hold_constants(x.ty(c)).then_some(())?;
                    let result = recipe(c, op, x, y);
                    c.replace(op, &[result]);
                    Some(())
                }),
                // Whether these are expanded depends on their types and on the options.
                None if def == ExtFOp::def() || def == TruncFOp::def() => continue,
                None => conversion.legal_if(def, |_, _, _| true),
            };
        }
        self.add_narrow_casts(&mut conversion);
        conversion.apply(ir, op)
    }
}

/// No constant has a dynamic shape, so ops on such tensors stay as they are.
fn can_hold_constants(ty: Type) -> bool {
    !ty.is_shaped() || ty.has_static_shape()
}

fn constant_like(b: &mut Builder<'_>, like: Value, value: i64) -> Value {
    let ty = like.ty(b);
    ConstantOp::integer(b, ty, value)
}

/// The quotient rounded towards zero, and whether that dropped anything.
fn divide_signed(b: &mut Builder<'_>, x: Value, y: Value) -> (Value, Value) {
    let quotient = b.binary(DivSIOp::def(), x, y);
    let product = b.binary(MulIOp::def(), quotient, y);
    (quotient, b.compare(Ne, x, product))
}

/// Whether a division is inexact, and the signs of its operands are related as `signs` says.
fn needs_step(
    b: &mut Builder<'_>,
    is_inexact: Value,
    operands: [Value; 2],
    zero: Value,
    signs: CmpIPredicate,
) -> Value {
    let [x, y] = operands.map(|operand| b.compare(Slt, operand, zero));
    let are_related = b.compare(signs, x, y);
    b.binary(AndIOp::def(), is_inexact, are_related)
}

fn ceil_divide_signed(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let [zero, one] = [0, 1].map(|value| constant_like(b, x, value));
    let (quotient, is_inexact) = divide_signed(b, x, y);
    let goes_up = needs_step(b, is_inexact, [x, y], zero, Eq);
    let next = b.binary(AddIOp::def(), quotient, one);
    b.select(goes_up, next, quotient)
}

fn floor_divide_signed(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let (quotient, is_inexact) = divide_signed(b, x, y);
    let zero = constant_like(b, x, 0);
    let goes_down = needs_step(b, is_inexact, [x, y], zero, Ne);
    let minus_one = constant_like(b, x, -1);
    let previous = b.binary(AddIOp::def(), quotient, minus_one);
    b.select(goes_down, previous, quotient)
}

fn ceil_divide_unsigned(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let zero = constant_like(b, x, 0);
    let is_zero = b.compare(Eq, x, zero);
    let one = constant_like(b, x, 1);
    let less = b.binary(SubIOp::def(), x, one);
    let quotient = b.binary(DivUIOp::def(), less, y);
    let next = b.binary(AddIOp::def(), quotient, one);
    b.select(is_zero, zero, next)
}

fn choose(b: &mut Builder<'_>, beats: CmpIPredicate, x: Value, y: Value) -> Value {
    let wins = b.compare(beats, x, y);
    b.select(wins, x, y)
}

/// Gives `x` if it beats `y` or either is NaN, except that it gives `y` whenever `watched` is NaN.
fn choose_float(b: &mut Builder<'_>, beats: CmpFPredicate, [x, y]: [Value; 2], watched: Value) -> Value {
    let wins = CmpFOp::build(b, x, y, beats).result(b);
    let winner = b.select(wins, x, y);
    let is_nan = CmpFOp::build(b, watched, watched, CmpFPredicate::Uno).result(b);
    b.select(is_nan, y, winner)
}

/// No comparison tells -0 from +0, so the sign bits of equal operands are combined, unless the op says `nsz`.
fn choose_or_nan(b: &mut Builder<'_>, op: Op, beats: CmpFPredicate, x: Value, y: Value) -> Value {
    let winner = choose_float(b, beats, [x, y], y);
    if FloatBinaryOp::assume(op).fastmath(b).contains(FastMathFlags::NSZ) {
        return winner;
    }
    let element = x.ty(b).element_or_self();
    let integer = Type::integer(element.bit_width().unwrap_or_default());
    let [x_bits, y_bits] = [x, y].map(|value| cast(b, BitcastOp::def(), value, integer));
    let bits =
        b.binary(if beats == CmpFPredicate::Ugt { AndIOp::def() } else { OrIOp::def() }, x_bits, y_bits);
    let combined = cast(b, BitcastOp::def(), bits, element);
    let are_equal = CmpFOp::build(b, x, y, CmpFPredicate::Oeq).result(b);
    b.select(are_equal, combined, winner)
}

/// Converts each element of `value` to `element`, with an op of `def`.
fn cast(b: &mut Builder<'_>, def: &'static OpDef, value: Value, element: Type) -> Value {
    let (mut spec, ty) = (OpSpec::new(def), value.ty(b));
    spec.operands.push(value);
    spec.result_types.push(cast_type(ty, element));
    b.create(&spec).result(b, 0)
}

fn cast_type(ty: Type, element: Type) -> Type {
    if ty.is_shaped() { ty.with_element(element) } else { element }
}
