//! `--lower-vector-multi-reduction`.

use terrace_api::prelude::*;
use terrace_rewrite::{Pass, PassContext, PassOption, choices, for_each_body, ops_in_body};
use terrace_vector::{
    Dim, Dims, ExtractOp, FromElementsOp, MaskOp, MultiDimReductionOp, ReductionOp, ShapeCastOp, TransposeOp,
    YieldOp, dims_of, lane_of, transposed_type, vector_of,
};

use crate::arithmetic::Arithmetic;

/// The most rows that one reduction is unrolled into.
const MAX_ROWS: i64 = 1 << 16;

/// Unrolls each `vector.multi_reduction` into ops on rows. Elements are combined in their row-major order.
#[derive(Clone, Debug, Default)]
pub struct LowerMultiReduction {
    strategy: Strategy,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
enum Strategy {
    /// A row has an element for each of the result.
    #[default]
    InnerParallel,
    /// A row has all that goes into one element of the result.
    InnerReduction,
}

choices!(Strategy { InnerParallel = "inner-parallel", InnerReduction = "inner-reduction" });

impl Pass for LowerMultiReduction {
    const NAME: &str = "lower-vector-multi-reduction";
    const DOC: &str = "Unrolls vector.multi_reduction into arith ops or vector.reduction";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        let doc = "With 'inner-reduction', each element of the result is a vector.reduction";
        vec![PassOption::new("lowering-strategy", doc, &mut self.strategy)]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        for_each_body(ir, op, |ir, root| {
            let ops: Vec<_> = ops_in_body(ir, root).into_iter().filter_map(|op| op.cast(ir)).collect();
            for op in ops {
                self.lower(ir, op);
            }
        });
        Ok(())
    }
}

impl LowerMultiReduction {
    fn lower(&self, ir: &mut Ir, op: MultiDimReductionOp) -> Option<()> {
        let (source, acc, kind, holder) = (op.source(ir), op.acc(ir), op.kind(ir), MaskOp::around(ir, op));
        let (ty, dims, element) = (acc.ty(ir), dims_of(source.ty(ir)), lane_of(source.ty(ir)));
        let combine = kind
            .arith_op(element)
            .filter(|_| element.is_float() || element.is_signless_integer_or_index())?;
        let (reduced, kept): (Vec<i64>, Vec<i64>) =
            (0..dims.len() as i64).partition(|dim| op.reduction_dims(ir).contains(dim));
        let reduces_rows = self.strategy == Strategy::InnerReduction || !ty.is_vector();
        let groups = if reduces_rows { [kept, reduced] } else { [reduced, kept] };
        let [rows, lanes] =
            groups.each_ref().map(|group| merged(group.iter().map(|&dim| dims[dim as usize]).collect()));
        let (rows, lanes) = (rows.filter(|rows| !rows.is_scalable && rows.size <= MAX_ROWS)?, lanes?);

        let mask = holder.map(|holder| holder.mask(ir));
        let root = holder.map_or(*op, Op::from);
        let b = &mut Builder::before(ir, root);
        let order = groups.concat();
        let mut as_matrix = |mut vector: Value| {
            if let Some(ty) = transposed_type(vector.ty(b), &order).filter(|_| !order.is_sorted()) {
                vector = TransposeOp::build(b, ty, vector, &order).result(b);
            }
            reshaped(b, vector, &[rows, lanes])
        };
        let (source, mask) = (as_matrix(source), mask.map(as_matrix));
        let row_at = |b: &mut Builder<'_>, row| {
            let mut extract = |matrix| ExtractOp::at(b, matrix, &[row]).result(b);
            (extract(source), mask.map(extract))
        };
        let start =
            if ty.is_vector() { reshaped(b, acc, &[if reduces_rows { rows } else { lanes }]) } else { acc };
        let result = if reduces_rows {
            let reduce = |row| {
                let (terms, mask) = row_at(b, row);
                let start = if ty.is_vector() { ExtractOp::at(b, start, &[row]).result(b) } else { start };
                under_mask(b, mask, element, |b| ReductionOp::build(b, terms, Some(start), kind).dest(b))
            };
            let totals: Values = (0..rows.size).map(reduce).collect();
            if ty.is_vector() { FromElementsOp::build(b, ty, &totals).dest(b) } else { totals[0] }
        } else {
            let total = (0..rows.size).fold(start, |total, row| {
                let (terms, mask) = row_at(b, row);
                let next = b.binary(combine, terms, total);
                mask.map_or(next, |mask| b.select(mask, next, total))
            });
            reshaped(b, total, &dims_of(ty))
        };
        b.replace_op(root, &[result]);
        Some(())
    }
}

/// The one dimension that has the elements of `dims`, in which only the last may be scalable.
fn merged(dims: Dims) -> Option<Dim> {
    let size = dims.iter().try_fold(1, |size, dim| dim.size.checked_mul(size))?;
    let is_scalable = dims.last().is_some_and(|dim| dim.is_scalable);
    (!dims.iter().rev().skip(1).any(|dim| dim.is_scalable)).then_some(Dim { size, is_scalable })
}

fn reshaped(b: &mut Builder<'_>, vector: Value, dims: &[Dim]) -> Value {
    let ty = vector_of(dims, lane_of(vector.ty(b)));
    if ty == vector.ty(b) { vector } else { ShapeCastOp::build(b, ty, vector).result(b) }
}

/// The value of type `ty` that `build` makes, in a `vector.mask` if there is a `mask`.
fn under_mask(
    b: &mut Builder<'_>,
    mask: Option<Value>,
    ty: Type,
    build: impl FnOnce(&mut Builder<'_>) -> Value,
) -> Value {
    let Some(mask) = mask else { return build(b) };
    let holder = MaskOp::build(b, &[ty], mask, None);
    b.fill_block(holder.mask_region(b), &[], |b, _| {
        let result = build(b);
        YieldOp::build(b, &[result]);
    });
    holder.as_op().result(b, 0)
}
