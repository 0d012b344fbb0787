//! The scalar bodies that ops imply, and creating such ops whole.

use std::cmp::Ordering;

use terrace_api::prelude::*;
use terrace_arith::{self as arith, ConstantOp};
use {terrace_complex as complex, terrace_math as math};

use crate::ElementwiseKind::{self, *};
use crate::kernel::Kernel;
use crate::structured::looped_element;
use crate::{
    BroadcastOp, ContractOp, ElementwiseOp, FillOp, IndexOp, IndexingMaps, MatmulLikeOp, TransposeOp, TypeFn,
    WindowOp, YieldOp,
};

/// MLIR keeps the maps of most named ops in this attribute, which its generic form shows. Nothing here reads it.
pub const MEMOIZED_MAPS: &str = "linalg.memoized_indexing_maps";

/// What an op computes from one element of each operand. All but the first two convert inputs to the output's type.
#[derive(Clone, Copy, PartialEq)]
pub enum Body {
    /// The input.
    Forward,
    /// A function of the inputs.
    Apply(ElementwiseKind),
    /// The input.
    Convert,
    /// `out + a * b`.
    MultiplyAdd,
    /// `out + (a - a_zero) * (b - b_zero)`.
    QuantizedMultiplyAdd,
    /// A function of the output and the first input.
    Pool(ElementwiseKind),
    /// A hash of the seed and the position, scaled to lie between two bounds.
    Random,
}

impl Body {
    /// The body that ops of the kind `def` imply. `attribute` reads the op's attributes.
    pub fn of(def: &OpDef, attribute: impl FnOnce(Field) -> Option<Attr>) -> Option<Self> {
        if def == ElementwiseOp::def() {
            attribute(ElementwiseOp::KIND).and_then(ElementwiseKind::from_attr).map(Self::Apply)
        } else if def == ContractOp::def() {
            Some(Self::MultiplyAdd)
        } else if def == TransposeOp::def() || def == BroadcastOp::def() {
            Some(Self::Forward)
        } else {
            Kernel::of(def).map(|kernel| kernel.body)
        }
    }

    pub fn input_count(self) -> usize {
        match self {
            Self::Apply(kind) => kind.arity(),
            Self::Forward | Self::Convert => 1,
            Self::MultiplyAdd | Self::Pool(_) => 2,
            Self::Random => 3,
            Self::QuantizedMultiplyAdd => 4,
        }
    }

    /// Adds the body to the empty `region` of an op whose operands have these types. It has no locations.
    pub fn fill(self, b: &mut Builder<'_>, region: Region, operand_types: &[Type], cast: TypeFn) -> Result {
        let elements: Types = operand_types.iter().copied().map(looped_element).collect();
        let outer_location = std::mem::take(&mut b.location);
        let outcome = b.fill_block(region, &elements, |b, arguments| {
            let value = self.compute(b, arguments, cast)?;
            YieldOp::build(b, &[value]);
            Ok(())
        });
        b.location = outer_location;
        outcome
    }

    fn compute(self, b: &mut Builder<'_>, arguments: &[Value], cast: TypeFn) -> Result<Value> {
        let count = self.input_count();
        let Some((&output, inputs)) = arguments.split_last().filter(|(_, inputs)| inputs.len() == count)
        else {
            bail!("takes {} operands, not {}", count + 1, arguments.len());
        };
        let ty = output.ty(b);
        let accumulate = |b: &mut Builder<'_>, lhs, rhs| {
            let product = binary(b, Mul, lhs, rhs)?;
            binary(b, Add, output, product)
        };
        match self {
            Self::Forward => Ok(inputs[0]),
            Self::Apply(kind) => {
                let value = apply(b, kind, inputs)?;
                ensure!(value.ty(b) == ty, "computes {}, but its output holds {ty}", value.ty(b));
                Ok(value)
            }
            Self::Convert => convert(b, inputs[0], ty, cast),
            Self::MultiplyAdd => {
                let (lhs, rhs) = (convert(b, inputs[0], ty, cast)?, convert(b, inputs[1], ty, cast)?);
                accumulate(b, lhs, rhs)
            }
            Self::QuantizedMultiplyAdd => {
                let mut centered = |value, zero| {
                    let (value, zero) = (convert(b, value, ty, cast)?, convert(b, zero, ty, cast)?);
                    binary(b, Sub, value, zero)
                };
                let (lhs, rhs) = (centered(inputs[0], inputs[2])?, centered(inputs[1], inputs[3])?);
                accumulate(b, lhs, rhs)
            }
            Self::Pool(kind) => {
                let cast =
                    if matches!(kind, MaxUnsigned | MinUnsigned) { TypeFn::CastUnsigned } else { cast };
                let value = convert(b, inputs[0], ty, cast)?;
                binary(b, kind, output, value)
            }
            Self::Random => {
                let value = random(b, inputs[0], inputs[1], inputs[2])?;
                convert(b, value, ty, cast)
            }
        }
    }
}

/// Creates an op with one result.
fn scalar(b: &mut Builder<'_>, def: &'static OpDef, operands: &[Value], ty: Type) -> Value {
    let spec = OpSpec { operands: operands.into(), result_types: smallvec![ty], ..OpSpec::new(def) };
    b.create(&spec).result(b, 0)
}

fn apply(b: &mut Builder<'_>, kind: ElementwiseKind, inputs: &[Value]) -> Result<Value> {
    match *inputs {
        [value] => unary(b, kind, value),
        [lhs, rhs] => binary(b, kind, lhs, rhs),
        _ => {
            let types = types_of(b, inputs);
            ensure!(types[0].element_or_self() == Type::I1, "its condition must be i1, not {}", types[0]);
            ensure!(types[1] == types[2], "cannot choose between {} and {}", types[1], types[2]);
            Ok(scalar(b, arith::SelectOp::def(), inputs, types[1]))
        }
    }
}

fn unary(b: &mut Builder<'_>, kind: ElementwiseKind, value: Value) -> Result<Value> {
    let ty = value.ty(b);
    let Some(format) = ty.float_format() else { bail!("'{kind}' takes a float, not {ty}") };
    let def = match kind {
        Square => return binary(b, Mul, value, value),
        Reciprocal => {
            let one = ConstantOp::float(b, Float::one(format));
            return binary(b, Div, one, value);
        }
        Exp => math::ExpOp::def(),
        Log => math::LogOp::def(),
        Abs => math::AbsFOp::def(),
        Ceil => math::CeilOp::def(),
        Floor => math::FloorOp::def(),
        Round => math::RoundOp::def(),
        Sqrt => math::SqrtOp::def(),
        Rsqrt => math::RsqrtOp::def(),
        Tanh => math::TanhOp::def(),
        Erf => math::ErfOp::def(),
        Negf => arith::NegFOp::def(),
        _ => bail!("'{kind}' takes several elements"),
    };
    Ok(scalar(b, def, &[value], ty))
}

fn binary(b: &mut Builder<'_>, kind: ElementwiseKind, lhs: Value, rhs: Value) -> Result<Value> {
    let ty = lhs.ty(b);
    ensure!(ty == rhs.ty(b), "'{kind}' takes elements of one type, not {ty} and {}", rhs.ty(b));
    let def = binary_op(kind, ty).ok_or_else(|| error!("'{kind}' is not defined on {ty}"))?;
    Ok(scalar(b, def, &[lhs, rhs], ty))
}

/// The op that computes a function of two elements of type `ty`.
pub fn binary_op(kind: ElementwiseKind, ty: Type) -> Option<&'static OpDef> {
    let (is_float, is_complex, is_bool) =
        (ty.is_float(), ty.as_complex().is_some_and(Type::is_float), ty == Type::I1);
    let is_integer = ty.is_signless_integer() && !is_bool;
    Some(match kind {
        Add if is_float => arith::AddFOp::def(),
        Add if is_integer => arith::AddIOp::def(),
        Add if is_bool => arith::OrIOp::def(),
        Add if is_complex => complex::AddOp::def(),
        Sub if is_float => arith::SubFOp::def(),
        Sub if is_integer => arith::SubIOp::def(),
        Sub if is_complex => complex::SubOp::def(),
        Mul if is_float => arith::MulFOp::def(),
        Mul if is_integer => arith::MulIOp::def(),
        Mul if is_bool => arith::AndIOp::def(),
        Mul if is_complex => complex::MulOp::def(),
        Div if is_float => arith::DivFOp::def(),
        Div if is_integer => arith::DivSIOp::def(),
        Div if is_complex => complex::DivOp::def(),
        DivUnsigned if is_integer => arith::DivUIOp::def(),
        MaxSigned if is_float => arith::MaximumFOp::def(),
        MaxSigned if is_integer || is_bool => arith::MaxSIOp::def(),
        MinSigned if is_float => arith::MinimumFOp::def(),
        MinSigned if is_integer || is_bool => arith::MinSIOp::def(),
        MaxUnsigned if is_integer => arith::MaxUIOp::def(),
        MinUnsigned if is_integer => arith::MinUIOp::def(),
        Powf if is_float => math::PowFOp::def(),
        _ => return None,
    })
}

/// `value` as a number of type `to`, as the bodies of named ops convert their inputs.
pub fn convert(b: &mut Builder<'_>, value: Value, to: Type, cast: TypeFn) -> Result<Value> {
    let from = value.ty(b);
    if from == to {
        return Ok(value);
    }
    let Some(part) = to.as_complex() else {
        let def = conversion_op(from, to, cast).ok_or_else(|| error!("cannot convert {from} to {to}"))?;
        return Ok(scalar(b, def, &[value], to));
    };
    let (real, imaginary) = match (from.as_complex(), part.float_format()) {
        (None, Some(format)) if !from.is_index() => {
            (convert(b, value, part, cast)?, ConstantOp::float(b, Float::zero(format, false)))
        }
        (Some(old), Some(_)) if old.is_float() => {
            let [real, imaginary] =
                [complex::ReOp::def(), complex::ImOp::def()].map(|def| scalar(b, def, &[value], old));
            (convert(b, real, part, cast)?, convert(b, imaginary, part, cast)?)
        }
        _ => bail!("cannot convert {from} to {to}"),
    };
    Ok(scalar(b, complex::CreateOp::def(), &[real, imaginary], to))
}

fn conversion_op(from: Type, to: Type, cast: TypeFn) -> Option<&'static OpDef> {
    let by_sign = |signed, unsigned| if cast == TypeFn::CastSigned { signed } else { unsigned };
    let by_width = |extend, truncate| match from.bit_width()?.cmp(&to.bit_width()?) {
        Ordering::Less => Some(extend),
        Ordering::Greater => Some(truncate),
        Ordering::Equal => None,
    };
    match (from.is_signless_integer(), from.is_float(), to.is_signless_integer(), to.is_float()) {
        (true, _, true, _) => {
            by_width(by_sign(arith::ExtSIOp::def(), arith::ExtUIOp::def()), arith::TruncIOp::def())
        }
        (true, _, _, true) => Some(by_sign(arith::SIToFPOp::def(), arith::UIToFPOp::def())),
        (_, true, true, _) => Some(by_sign(arith::FPToSIOp::def(), arith::FPToUIOp::def())),
        (_, true, _, true) => by_width(arith::ExtFOp::def(), arith::TruncFOp::def()),
        (_, _, true, _) if from.is_index() => Some(arith::IndexCastOp::def()),
        _ => None,
    }
}

/// Two steps of a linear congruential generator, one for each subscript. Its 32 bits are then scaled.
fn random(b: &mut Builder<'_>, lower: Value, upper: Value, seed: Value) -> Result<Value> {
    const MULTIPLIER: i64 = 1_103_515_245;
    const INCREMENT: i64 = 12_345;
    const INVERSE_RANGE: f64 = 2.328_306_4e-10;
    let number = |b: &mut Builder<'_>, value, ty| {
        let wide = ConstantOp::integer(b, Type::I64, value);
        convert(b, wide, ty, TypeFn::CastSigned)
    };
    let offset = number(b, i32::MAX.into(), Type::F64)?;
    let [column, row] = [1, 0].map(|dim| {
        let index = IndexOp::build(b, dim).result(b);
        scalar(b, arith::IndexCastOp::def(), &[index], Type::I32)
    });
    let mut state = seed;
    for subscript in [row, column] {
        state = binary(b, Add, subscript, state)?;
        for (kind, constant) in [(Mul, MULTIPLIER), (Add, INCREMENT)] {
            let constant = number(b, constant, Type::I32)?;
            state = binary(b, kind, state, constant)?;
        }
    }
    let signed = convert(b, state, Type::F64, TypeFn::CastSigned)?;
    let (unsigned, range) = (binary(b, Add, offset, signed)?, binary(b, Sub, upper, lower)?);
    let inverse = ConstantOp::of(b, Attr::f64(INVERSE_RANGE));
    let scale = binary(b, Mul, range, inverse)?;
    let scaled = binary(b, Mul, unsigned, scale)?;
    binary(b, Add, scaled, lower)
}

/// How the op that `spec` describes converts its inputs.
pub fn cast_of(spec: &OpSpec) -> TypeFn {
    let attr = spec.def.signature.attribute_named(b"cast").and_then(|field| spec.attr_of(field));
    attr.and_then(TypeFn::from_attr).unwrap_or(TypeFn::CastSigned)
}

pub fn maps_attr(maps: &IndexingMaps) -> Attr {
    Attr::array(&maps.iter().copied().map(Attr::affine_map).collect::<SmallVec<[_; 6]>>())
}

/// Records the maps that the name of an op implies, in the attribute where MLIR has them.
pub fn record_maps(spec: &mut OpSpec) {
    let Some(kernel) = Kernel::of(spec.def).filter(|kernel| !kernel.is_elementwise()) else { return };
    if MatmulLikeOp::matches(spec.def) {
        spec.inherent[MatmulLikeOp::INDEXING_MAPS.index()]
            .get_or_insert_with(|| maps_attr(&kernel.maps(None, None)));
    } else {
        let steps = |field| WindowOp::matches(spec.def).then(|| spec.attr_of(field)).flatten();
        let maps = kernel.maps(steps(WindowOp::STRIDES), steps(WindowOp::DILATIONS));
        spec.discardable = spec.discardable.with_entry(Name::new(MEMOIZED_MAPS), maps_attr(&maps));
    }
}

/// Gives an op that was just built, and whose syntax shows no region, the body and maps that it implies.
///
/// It fails, leaving the region empty, if the op does not apply to its operands' element types.
pub fn add_implied_parts(b: &mut Builder<'_>, op: impl Into<Op>) -> Result {
    let op = op.into();
    let mut spec = OpSpec::of(b, op);
    let Some(body) = Body::of(spec.def, |field| spec.attr_of(field)) else {
        bail!("{} implies no body", spec.def.name)
    };
    let (region, types) = (op.region(b, 0), op.operand_types(b));
    body.fill(b, region, &types, cast_of(&spec)).inspect_err(|_| b.clear_region(region))?;
    record_maps(&mut spec);
    b.set_discardable_dictionary(op, spec.discardable);
    if let Some(matmul) = op.cast::<MatmulLikeOp>(b) {
        b.set_attr_of(matmul, MatmulLikeOp::INDEXING_MAPS, spec.attr_of(MatmulLikeOp::INDEXING_MAPS));
    }
    Ok(())
}

/// The result types of an op that writes to `inits`.
pub fn result_types(inits: impl IntoIterator<Item = Type>) -> Types {
    inits.into_iter().filter(|ty| ty.is_ranked_tensor()).collect()
}

fn forwarding<T: OpKind>(
    b: &mut Builder<'_>,
    init: Value,
    build: impl FnOnce(&mut Builder<'_>, &[Type]) -> T,
) -> T {
    let op = build(b, &result_types([init.ty(b)]));
    add_implied_parts(b, op).expect("forwarding the one input cannot fail");
    op
}

impl crate::GenericOp {
    /// A new op with one result for each init that is a tensor. Its body is the caller's to add.
    pub fn with_empty_region(
        b: &mut Builder<'_>,
        inputs: &[Value],
        inits: &[Value],
        maps: &[AffineMap],
        kinds: &[crate::IteratorType],
    ) -> Self {
        let types = result_types(types_of(b, inits));
        Self::build(b, &types, inputs, inits, maps, kinds)
    }
}

impl FillOp {
    /// A new op, with its body, that fills `init` with `value`.
    pub fn of(b: &mut Builder<'_>, value: Value, init: Value) -> Self {
        forwarding(b, init, |b, results| Self::build(b, results, &[value], &[init]))
    }
}

impl TransposeOp {
    /// A new op, with its body, that transposes `input` into `init`.
    pub fn of(b: &mut Builder<'_>, input: Value, init: Value, permutation: &[i64]) -> Self {
        forwarding(b, init, |b, results| Self::build(b, results, input, init, permutation))
    }
}

impl BroadcastOp {
    /// A new op, with its body, that repeats `input` along these `dimensions` of `init`.
    pub fn of(b: &mut Builder<'_>, input: Value, init: Value, dimensions: &[i64]) -> Self {
        forwarding(b, init, |b, results| Self::build(b, results, input, init, dimensions))
    }
}

/// The body that the kind and the attributes of `op` imply.
pub fn body_of(ir: &Ir, op: Op) -> Option<Body> {
    Body::of(op.def(ir), |field| op.attr_of(ir, field))
}

/// Whether `op` is a named op, whose body is part of its definition and must not be rewritten.
pub fn has_implied_body(ir: &Ir, op: Op) -> bool {
    body_of(ir, op).is_some()
}
