//! Ops of the math dialect as calls, one for each lane.

use terrace_api::prelude::*;
use terrace_conversion::{Conversion, Converter};
use terrace_llvm::{self as llvm, ICmpPredicate, LLVMFuncOp};
use terrace_math as math;

use crate::build::{emit, poison, splat};
use crate::elementwise::MOST_PIECES;
use crate::library::{call_declaring, mark_as_pure};
use crate::{Options, lower_elementwise};

/// The ops that have the name of their function in C.
const SAME_NAMES: [&str; 30] = [
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "cbrt",
    "ceil",
    "copysign",
    "cos",
    "cosh",
    "erf",
    "erfc",
    "exp",
    "exp2",
    "expm1",
    "floor",
    "fma",
    "log",
    "log10",
    "log1p",
    "log2",
    "round",
    "roundeven",
    "sin",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
];

pub fn add_rules(conversion: &mut Conversion, _: Options) {
    let named_alike = math::DIALECT.op_defs().filter_map(|def| {
        def.name.strip_prefix("math.").filter(|name| SAME_NAMES.contains(name)).map(|name| (def, name))
    });
    let others =
        [(math::AbsFOp::def(), "fabs"), (math::PowFOp::def(), "pow"), (math::TruncOp::def(), "trunc")];
    for (def, name) in named_alike.chain(others) {
        conversion.pattern(def, move |op, c| float_function(op, c, name));
    }
    conversion.pattern(math::IPowIOp::def(), integer_power);
}

fn float_function(op: Op, c: &mut Converter<'_>, name: &str) -> Option<()> {
    let element = op.result(c, 0).ty(c).element_or_self();
    let (ty, suffix) = match element.float_format()? {
        FloatFormat::F16 | FloatFormat::BF16 | FloatFormat::F32 => (Type::F32, "f"),
        FloatFormat::F64 => (Type::F64, ""),
        _ => return None,
    };
    let name = format!("{name}{suffix}");
    let convert = |c: &mut Converter<'_>, def, value, to| {
        if element == ty { value } else { emit(c, def, &[value], to) }
    };
    lower_lanes(op, c, |c, operands| {
        let arguments: Values =
            operands.iter().map(|&value| convert(c, llvm::FPExtOp::def(), value, ty)).collect();
        let result = call_declaring(c, &name, &arguments, Some(ty), mark_as_pure).result(c, 0);
        convert(c, llvm::FPTruncOp::def(), result, element)
    })
}

fn integer_power(op: Op, c: &mut Converter<'_>) -> Option<()> {
    lower_lanes(op, c, |c, operands| {
        let ty = operands[0].ty(c);
        call_declaring(c, &format!("math.ipowi.{ty}"), operands, Some(ty), define_integer_power).result(c, 0)
    })
}

/// C has no power of integers, so the module gets one that squares and multiplies.
fn define_integer_power(b: &mut Builder<'_>, function: LLVMFuncOp) {
    mark_as_pure(b, function);
    function.set_linkage(b, llvm::Linkage::Private);
    let ty = function.function_type(b).return_type();
    let [entry, step, exit] = [2, 3, 1].map(|count| b.append_block(function.body(b), &[ty; 3][..count]));
    let binary = |b: &mut Builder<'_>, def, lhs: Value, rhs| {
        let mut spec = OpSpec::new(def);
        (spec.operands, spec.result_types) = (smallvec![lhs, rhs], smallvec![ty]);
        b.create(&spec).result(b, 0)
    };
    let compare =
        |b: &mut Builder<'_>, predicate, lhs, rhs| llvm::ICmpOp::build(b, lhs, rhs, predicate).result(b);

    // Under a negative exponent only 1 and -1 do not vanish, and their powers depend on its lowest bit alone.
    b.point = InsertPoint::End(entry);
    let [zero, one] = [0, 1].map(|number| llvm::ConstantOp::integer(b, ty, number));
    let (base, exponent) = (entry.argument(b, 0), entry.argument(b, 1));
    let magnitude = llvm::AbsOp::build(b, ty, base, false).result(b);
    let is_large = compare(b, ICmpPredicate::Ugt, magnitude, one);
    let is_negative = compare(b, ICmpPredicate::Slt, exponent, zero);
    let vanishes = llvm::AndOp::build(b, is_large, is_negative).result(b);
    llvm::CondBrOp::build(b, vanishes, &[zero], &[one, base, exponent], exit, step);

    b.point = InsertPoint::End(step);
    let [product, factor, bits] = [0, 1, 2].map(|position| step.argument(b, position));
    let lowest = binary(b, llvm::AndOp::def(), bits, one);
    let is_odd = compare(b, ICmpPredicate::Ne, lowest, zero);
    let multiplied = binary(b, llvm::MulOp::def(), product, factor);
    let product = llvm::SelectOp::build(b, is_odd, multiplied, product).result(b);
    let (square, rest) =
        (binary(b, llvm::MulOp::def(), factor, factor), binary(b, llvm::LShrOp::def(), bits, one));
    let is_last = compare(b, ICmpPredicate::Ule, bits, one);
    llvm::CondBrOp::build(b, is_last, &[product], &[product, square, rest], exit, step);

    b.point = InsertPoint::End(exit);
    let result = exit.argument(b, 0);
    llvm::ReturnOp::build(b, Some(result));
}

/// Replaces `op` by what `build` makes of each lane of its operands.
fn lower_lanes(
    op: Op,
    c: &mut Converter<'_>,
    build: impl Fn(&mut Converter<'_>, &[Value]) -> Value,
) -> Option<()> {
    let ty = op.result(c, 0).ty(c);
    if ty.is_vector() && (ty.is_scalable() || ty.element_count()? > MOST_PIECES) {
        return None;
    }
    lower_elementwise(op, c, |c, operands, types| {
        let Some(lanes) = types[0].dim_size(0) else { return [build(c, operands)] };
        let empty = poison(c, types[0]);
        [(0..lanes).fold(empty, |row, lane| {
            let lane = splat(c, Type::I64, lane);
            let scalars: Values = operands
                .iter()
                .map(|&vector| llvm::ExtractElementOp::build(c, vector, lane).result(c))
                .collect();
            let result = build(c, &scalars);
            llvm::InsertElementOp::build(c, row, result, lane).result(c)
        })]
    })
}
