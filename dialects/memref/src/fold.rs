use terrace_api::prelude::*;
use terrace_shaped::{dynamic_size, fold_dim, reroute, shape_of};

use crate::casts::{can_cast, ranked_cast_source};
use crate::*;

pub fn store(op: StoreOp, b: &mut Builder<'_>) -> Option<Folded> {
    fold_casts_except(*op, b, op.value(b))
}

pub fn copy(op: CopyOp, b: &mut Builder<'_>) -> Option<Folded> {
    [(0, 1), (1, 0)].into_iter().find_map(|(index, other)| {
        let source = MemRefs::foldable_cast_source(b, op.operand(b, index))?;
        source
            .ty(b)
            .has_compatible_shape(op.operand(b, other).ty(b))
            .then(|| reroute(b, *op, index, source))?
    })
}

pub fn dim(op: DimOp, b: &mut Builder<'_>) -> Option<Folded> {
    fold_dim(*op, b, |b, dim| {
        size_operand(b, op.source(b), dim).map(Folded::from).or_else(|| fold_casts(*op, b))
    })
}

/// The operand that gave `memref` its dynamic size in the dimension `dim`.
fn size_operand(ir: &Ir, memref: Value, dim: usize) -> Option<Value> {
    let producer = memref.defining_op(ir)?;
    let sizes = if producer.is::<AllocLikeOp>(ir) {
        AllocLikeOp::DYNAMIC_SIZES
    } else if producer.is::<ViewOp>(ir) {
        ViewOp::SIZES
    } else {
        // A subview drops only static sizes, so it has an operand for each dynamic one of its result.
        producer.is::<SubViewOp>(ir).then_some(SubViewOp::SIZES)?
    };
    dynamic_size(shape_of(ir, memref), dim, producer.iter_values_of(ir, sizes))
}

pub fn assume_alignment(op: AssumeAlignmentOp, b: &mut Builder<'_>) -> Option<Folded> {
    let earlier = op.memref(b).defined_by::<AssumeAlignmentOp>(b)?;
    (earlier.alignment(b) == op.alignment(b)).then(|| op.memref(b).into())
}

pub fn cast(op: CastOp, b: &mut Builder<'_>) -> Option<Folded> {
    let source =
        ranked_cast_source(b, op.source(b)).filter(|source| can_cast(source.ty(b), op.dest(b).ty(b)));
    skip_to(b, op.into(), source)
}

pub fn memory_space_cast(op: MemorySpaceCastOp, b: &mut Builder<'_>) -> Option<Folded> {
    let source = op.source(b).defined_by::<MemorySpaceCastOp>(b).map(|earlier| earlier.source(b));
    skip_to(b, op.into(), source)
}

/// Makes `cast` convert `source`, if there is one, and folds it if it then changes nothing.
fn skip_to(b: &mut Builder<'_>, cast: Op, source: Option<Value>) -> Option<Folded> {
    let rerouted = source.and_then(|source| reroute(b, cast, 0, source));
    fold_identity_cast(cast, b).or(rerouted)
}

/// Whether `source` and `result` have one type, which fixes their sizes, strides and offset.
fn have_one_static_type(ir: &Ir, source: Value, result: Value) -> bool {
    let ty = source.ty(ir);
    let is_static = |(strides, offset): (Strides, i64)| offset != DYNAMIC && !strides.contains(&DYNAMIC);
    ty == result.ty(ir)
        && ty.has_static_shape()
        && (ty.has_identity_layout() || ty.strides_and_offset().is_some_and(is_static))
}

pub fn reinterpret_cast(op: ReinterpretCastOp, b: &mut Builder<'_>) -> Option<Folded> {
    let source = op.source(b);
    let keeps_base = |view: &Op| {
        view.is::<ReinterpretCastOp>(b)
            || view.is::<CastOp>(b)
            || view
                .cast::<SubViewOp>(b)
                .is_some_and(|view| view.static_offsets(b).iter().all(|&offset| offset == 0))
    };
    match source.defining_op(b).filter(keeps_base) {
        Some(view) => reroute(b, *op, 0, view.operand(b, 0)),
        None => (have_one_static_type(b, source, op.result(b)) && op.static_offsets(b) == [0])
            .then(|| source.into()),
    }
}

pub fn subview(op: SubViewOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, result) = (op.source(b), op.result(b));
    (source.ty(b) == result.ty(b)).then_some(())?;
    let repeats = |earlier: SubViewOp| {
        op.has_zero_offsets(b) && op.has_unit_strides(b) && op.mixed_sizes(b) == earlier.mixed_sizes(b)
    };
    let is_whole = have_one_static_type(b, source, result) || source.defined_by(b).is_some_and(repeats);
    is_whole.then(|| source.into())
}

pub fn transpose(op: TransposeOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, permutation) = (op.source(b), op.permutation(b));
    if permutation.is_identity() && source.ty(b) == op.result(b).ty(b) {
        return Some(source.into());
    }
    let earlier = source.defined_by::<TransposeOp>(b).filter(|&earlier| earlier != op)?;
    op.set_permutation(b, permutation.compose(earlier.permutation(b)));
    reroute(b, *op, 0, earlier.source(b))
}

pub fn view(op: ViewOp, b: &mut Builder<'_>) -> Option<Folded> {
    let source = op.source(b);
    (have_one_static_type(b, source, op.result(b)) && b.is_zero(op.byte_shift(b))).then(|| source.into())
}
