//! Ops that combine elements. They do so with ops of the arith dialect, which are lowered in turn.

use terrace_api::prelude::*;
use terrace_arith::FastMathFlags;
use terrace_conversion::Converter;
use terrace_llvm as llvm;
use terrace_vector::{self as vector, CombiningKind as Kind, dims_of, sizes_of};

use super::rows::{Position, Rows, extract_lane, outer, positions, repeat, row_type};
use crate::build::{apply, emit, emit_with, select, splat};
use crate::elementwise::{MOST_PIECES, fast_math};

/// What the elements of `value` become, if LLVM can compute with them.
fn number_type(c: &mut Converter<'_>, value: Value) -> Option<Type> {
    let element = value.ty(c).element_or_self();
    Some(c.ty(element)).filter(|lowered| lowered.is_float() == element.is_float())
}

/// A loop nest that combines products of elements into an accumulator.
struct Nest {
    kind: Kind,
    /// The number of steps of each loop.
    sizes: Position,
    /// One or two factors, each with the loop that runs along each of its dimensions.
    factors: Vec<(Value, Position)>,
    /// The loop that runs along each dimension of the result. The other loops reduce.
    kept: Position,
    /// Whether a product of floats is added without being rounded first.
    is_fused: bool,
}

impl Nest {
    /// Unrolls the nest, so that each step handles whole rows of `result`. The `mask` has a lane for each iteration.
    fn lower(
        &self,
        c: &mut Converter<'_>,
        result: Value,
        start: Option<Value>,
        mask: Option<Value>,
    ) -> Option<Values> {
        let (ty, element) = (result.ty(c), number_type(c, result)?);
        let (combine, multiply) = (self.kind.arith_op(element)?, Kind::Mul.arith_op(element)?);
        let reduced: Position = (0..self.sizes.len() as i64).filter(|dim| !self.kept.contains(dim)).collect();
        let steps: Position = reduced.iter().map(|&dim| self.sizes[dim as usize]).collect();
        element_count(&[&steps, outer(sizes_of(ty))].concat()).filter(|&count| count <= MOST_PIECES)?;
        // The steps along a scalable dimension cannot be counted, so it must run along the rows of the result.
        let scalable_loop = self.kept.last().filter(|_| ty.is_scalable());
        let is_countable =
            |(factor, dims): &(Value, Position)| !factor.ty(c).is_scalable() || dims.last() == scalable_loop;
        self.factors.iter().all(is_countable).then_some(())?;
        let mut factors = Vec::new();
        for (factor, dims) in &self.factors {
            let narrow = number_type(c, *factor)?;
            let can_widen =
                narrow.is_float() == element.is_float() && narrow.bit_width() < element.bit_width();
            (narrow == element || can_widen).then_some(())?;
            factors.push((widened(c, *factor, element), dims));
        }
        let every_loop: Position = (0..self.sizes.len() as i64).collect();
        let mask = mask.map(|mask| Rows::of(c, mask));
        let mut total = start.map(|start| Rows::of(c, start));
        let sums_first =
            !self.is_fused && factors.len() == 2 && reduced.len() == 1 && ty.is_vector() && mask.is_none();
        let addend = total.take_if(|_| sums_first);
        for step in positions(&steps) {
            let slice = |c: &mut Converter<'_>, source: &Rows, dims: &[i64]| {
                let pick = |position: &[i64]| {
                    let mut iteration = self.sizes.clone();
                    let indices = self.kept.iter().zip(position).chain(reduced.iter().zip(&step));
                    indices.for_each(|(&dim, &index)| iteration[dim as usize] = index);
                    source.lane(&dims.iter().map(|&dim| iteration[dim as usize]).collect::<Position>())
                };
                if scalable_loop.is_none_or(|along| dims.contains(along)) {
                    return Rows::gather(c, sizes_of(ty), pick);
                }
                let row = row_type(c, ty).with_element(source.rows[0].ty(c).element_or_self());
                Rows::build(c, sizes_of(ty), |c, position| {
                    let scalar = extract_lane(c, pick(position));
                    repeat(c, scalar, row)
                })
            };
            let slices: Vec<_> = factors.iter().map(|(rows, dims)| slice(c, rows, dims)).collect();
            let mut next = Rows::build(c, sizes_of(ty), |c, position| {
                let mut terms: Values = slices.iter().map(|slice| slice.row(position)).collect();
                let sum = total.as_ref().map(|total| total.row(position));
                if let (Some(sum), 2, Kind::Add, true) =
                    (sum, terms.len(), self.kind, self.is_fused && element.is_float())
                {
                    terms.push(sum);
                    return apply(c, llvm::FMulAddOp::def(), &terms);
                }
                let product = if terms.len() == 2 { apply(c, multiply, &terms) } else { terms[0] };
                sum.map_or(product, |sum| apply(c, combine, &[sum, product]))
            });
            if let (Some(mask), Some(total)) = (&mask, &total) {
                let mask = slice(c, mask, &every_loop);
                next.keep_where(c, &mask, total);
            }
            total = Some(next);
        }
        let mut total = total?;
        for (row, addend) in total.rows.iter_mut().zip(addend.into_iter().flat_map(|addend| addend.rows)) {
            *row = apply(c, combine, &[*row, addend]);
        }
        Some(smallvec![total.pack(c, ty)])
    }
}

/// The rows of `factor`, with elements as wide as `element`.
fn widened(c: &mut Converter<'_>, factor: Value, element: Type) -> Rows {
    let extend = match factor.ty(c).element_or_self() {
        narrow if narrow.is_float() => llvm::FPExtOp::def(),
        narrow if narrow.is_unsigned_integer() => llvm::ZExtOp::def(),
        _ => llvm::SExtOp::def(),
    };
    let mut wide = Rows::of(c, factor);
    for row in &mut wide.rows {
        let ty = row.ty(c).with_element(element);
        if ty != row.ty(c) {
            *row = emit(c, extend, &[*row], ty);
        }
    }
    wide
}

pub fn contract(
    op: vector::ContractionOp,
    c: &mut Converter<'_>,
    mask: Option<Value>,
    is_fused: bool,
) -> Option<Values> {
    let dims =
        |map: &Attr| map.as_affine_map()?.results().iter().map(|dim| dim.as_dim().map(i64::from)).collect();
    let maps = op.attr_of(c, vector::ContractionOp::INDEXING_MAPS)?.as_array()?;
    let [lhs, rhs, kept] = maps.iter().map(dims).collect::<Option<Vec<Position>>>()?.try_into().ok()?;
    let sizes = op.iteration_dims(c).into_iter().map(|dim| Some(dim?.size)).collect::<Option<_>>()?;
    let nest =
        Nest { kind: op.kind(c), sizes, factors: vec![(op.lhs(c), lhs), (op.rhs(c), rhs)], kept, is_fused };
    nest.lower(c, op.result(c), Some(op.acc(c)), mask)
}

pub fn outer_product(
    op: vector::OuterProductOp,
    c: &mut Converter<'_>,
    mask: Option<Value>,
) -> Option<Values> {
    let sizes = Position::from(sizes_of(op.result(c).ty(c)));
    let kept: Position = (0..sizes.len() as i64).collect();
    let factors = vec![(op.lhs(c), kept[..1].into()), (op.rhs(c), kept[1..].into())];
    Nest { kind: op.kind(c), sizes, factors, kept, is_fused: true }.lower(c, op.result(c), op.acc(c), mask)
}

pub fn reduce_dims(
    op: vector::MultiDimReductionOp,
    c: &mut Converter<'_>,
    mask: Option<Value>,
) -> Option<Values> {
    let sizes = Position::from(sizes_of(op.source(c).ty(c)));
    let dims = 0..sizes.len() as i64;
    let kept = dims.clone().filter(|dim| !op.reduction_dims(c).contains(dim)).collect();
    let nest = Nest {
        kind: op.kind(c),
        sizes,
        factors: vec![(op.source(c), dims.collect())],
        kept,
        is_fused: false,
    };
    nest.lower(c, op.dest(c), Some(op.acc(c)), mask)
}

pub fn scan(op: vector::ScanOp, c: &mut Converter<'_>) -> Option<Values> {
    (!dims_of(op.source(c).ty(c))[op.reduction_dim(c) as usize].is_scalable).then_some(())?;
    let combine = op.kind(c).arith_op(number_type(c, op.source(c))?)?;
    let (source, dim, is_inclusive) =
        (Rows::of(c, op.source(c)), op.reduction_dim(c) as usize, op.inclusive(c));
    let initial = Rows::of(c, op.initial_value(c));
    let slice = |c: &mut Converter<'_>, index| {
        Rows::gather(c, &initial.sizes, |position| {
            source.lane(&[&position[..dim], &[index], &position[dim..]].concat())
        })
    };
    let mut totals = vec![if is_inclusive { slice(c, 0) } else { initial.clone() }];
    for index in 1..source.sizes[dim] {
        let (term, previous) = (slice(c, index - i64::from(!is_inclusive)), totals.last()?);
        let next =
            Rows::build(c, &initial.sizes, |c, row| apply(c, combine, &[previous.row(row), term.row(row)]));
        totals.push(next);
    }
    let all = Rows::gather(c, &source.sizes, |position| {
        totals[position[dim] as usize].lane(&[&position[..dim], &position[dim + 1..]].concat())
    });
    Some(smallvec![all.pack(c, op.source(c).ty(c)), totals.last()?.pack(c, op.initial_value(c).ty(c))])
}

/// The scalar or row of type `ty` that changes nothing when it is combined with another.
fn neutral(c: &mut Converter<'_>, kind: Kind, ty: Type) -> Option<Value> {
    let element = ty.element_or_self();
    let scalar = match kind {
        Kind::Add if element.is_float() => Attr::float(Float::zero(element.float_format()?, true)),
        Kind::Add | Kind::Or | Kind::Xor | Kind::Maxui => return Some(splat(c, ty, 0)),
        Kind::Mul => return Some(splat(c, ty, 1)),
        Kind::And | Kind::Minui => return Some(splat(c, ty, -1)),
        Kind::Minsi => Attr::from_apint(element, &ApInt::signed_max(element.bit_width()?)),
        Kind::Maxsi => Attr::from_apint(element, &ApInt::signed_min(element.bit_width()?)),
        Kind::Minnumf | Kind::Maxnumf => Attr::float(Float::nan(element.float_format()?)?),
        Kind::Minimumf | Kind::Maximumf => {
            Attr::float(Float::infinity(element.float_format()?, kind == Kind::Maximumf)?)
        }
    };
    Some(
        llvm::ConstantOp::build(c, ty, if ty.is_vector() { Attr::splat(ty, scalar) } else { scalar })
            .result(c),
    )
}

pub fn reduce(op: vector::ReductionOp, c: &mut Converter<'_>, mask: Option<Value>) -> Option<Values> {
    let (kind, element) = (op.kind(c), number_type(c, op.dest(c))?);
    let combine = kind.arith_op(element)?;
    let (mut row, mut start) = (c.value(op.vector(c)), op.acc(c).map(|start| c.value(start)));
    if let Some(mask) = mask {
        let idle = neutral(c, kind, row.ty(c))?;
        row = select(c, mask, row, idle);
    }
    let def = match kind {
        Kind::Add if element.is_float() => llvm::VectorReduceFAddOp::def(),
        Kind::Mul if element.is_float() => llvm::VectorReduceFMulOp::def(),
        Kind::Add => llvm::VectorReduceAddOp::def(),
        Kind::Mul => llvm::VectorReduceMulOp::def(),
        Kind::Minui => llvm::VectorReduceUMinOp::def(),
        Kind::Minsi => llvm::VectorReduceSMinOp::def(),
        Kind::Minnumf => llvm::VectorReduceFMinOp::def(),
        Kind::Maxui => llvm::VectorReduceUMaxOp::def(),
        Kind::Maxsi => llvm::VectorReduceSMaxOp::def(),
        Kind::Maxnumf => llvm::VectorReduceFMaxOp::def(),
        Kind::And => llvm::VectorReduceAndOp::def(),
        Kind::Or => llvm::VectorReduceOrOp::def(),
        Kind::Xor => llvm::VectorReduceXorOp::def(),
        Kind::Minimumf => llvm::VectorReduceFMinimumOp::def(),
        Kind::Maximumf => llvm::VectorReduceFMaximumOp::def(),
    };
    let mut operands: Values = smallvec![row];
    if llvm::OrderedReductionIntrinsic::matches(def) {
        operands.insert(0, start.take().unwrap_or_else(|| splat(c, element, (kind == Kind::Mul).into())));
    }
    // The lanes that are masked off may now hold a NaN or an infinity, which `nnan` or `ninf` would make poison.
    let allowed = match mask {
        Some(_) => FastMathFlags::REASSOC | FastMathFlags::NSZ | FastMathFlags::CONTRACT,
        None => FastMathFlags::FAST,
    };
    let promises = op.fastmath(c) & allowed;
    let flags =
        def.signature.attribute_named(b"fastmathFlags").map(|field| (field, fast_math(promises.attr())));
    let total = emit_with(c, def, &operands, element, flags.as_slice());
    Some(smallvec![start.map_or(total, |start| apply(c, combine, &[start, total]))])
}
