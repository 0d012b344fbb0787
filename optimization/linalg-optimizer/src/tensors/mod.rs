//! The work that is done while linalg ops are still on tensors.

mod functions;
mod softmax;

pub use softmax::DecomposeSoftmax;
use terrace_api::prelude::*;
use terrace_arith::{FastMathFlags, FloatBinaryOp};
use terrace_linalg::{FillOp, GenericOp, IteratorType, Structured};
use terrace_rewrite::{Greedy, Pass, PassContext};
use terrace_structured::{fusion_patterns, generalize};
use terrace_tensor::{DimOp, EmptyOp};

use crate::contraction::Contraction;
use crate::{is_copy, is_large};

/// Fuses linalg ops on tensors, and lets large ones reorder their reductions and approximate library functions.
#[derive(Clone, Debug, Default)]
pub struct OptimizeLinalg;

impl Pass for OptimizeLinalg {
    const NAME: &str = "optimize-linalg";
    const DOC: &str = "Fuses linalg ops on tensors, and prepares the large ones for vectors";

    fn run(&self, ir: &mut Ir, root: Op, _: &mut PassContext) -> Result {
        let is_on_tensors = |ir: &Ir, op: Op| {
            op.interface::<dyn Structured>(ir).is_some_and(|op| op.has_pure_tensor_semantics(ir))
        };
        let ops: Vec<_> =
            root.pre_order(ir).filter(|&op| is_on_tensors(ir, op) && !op.is::<FillOp>(ir)).collect();
        if ops.is_empty() {
            return Ok(());
        }
        for op in ops {
            if !op.is::<GenericOp>(ir) {
                generalize(op, &mut Builder::before(ir, op));
            }
        }
        let patterns = fusion_patterns(is_worth_fusing).with_canonicalizations_of(DimOp::def());
        Greedy { top_down: true, ..Greedy::default() }.apply(ir, root, &patterns);
        for op in root.find_all::<GenericOp>(ir) {
            if is_on_tensors(ir, *op) {
                let b = &mut Builder::before(ir, op);
                choose_destinations(b, op);
                if is_large(&op.static_loop_sizes(b)) {
                    free_reductions(b, op);
                    functions::approximate(b, op);
                }
            }
        }
        Ok(())
    }
}

/// Moving elements is free wherever it is done. Arithmetic must not be repeated, nor hide a sum of products.
fn is_worth_fusing(ir: &Ir, producer: GenericOp, consumer: GenericOp, position: usize) -> bool {
    let (map, sizes) = (consumer.operand_maps(ir)[position], consumer.static_loop_sizes(ir));
    let is_read_once =
        (0..).zip(sizes).all(|(at, size)| size == 1 || map.result_position(AffineExpr::dim(at)).is_some());
    is_copy(ir, producer) || is_read_once && Contraction::of(ir, consumer).is_none()
}

/// Exporters share one empty or filled tensor between many ops, which would make bufferization copy it. Each op
/// gets its own, unless it can overwrite an input that is in cache already.
fn choose_destinations(b: &mut Builder<'_>, op: GenericOp) {
    let (maps, inits) = (op.operand_maps(b), op.dps_init_range(b));
    for index in inits.clone() {
        let init = op.operand(b, index);
        let is_spent = |(input, map): &(Value, &AffineMap)| {
            let is_local =
                input.defined_by::<GenericOp>(b).is_some() && input.parent_block(b) == op.parent_block(b);
            is_local
                && input.has_one_use(b)
                && input.ty(b) == init.ty(b)
                && **map == maps[index]
                && map.is_permutation()
        };
        let is_free =
            inits.len() == 1 && init.defined_by::<EmptyOp>(b).is_some() && !op.uses_elements_of(b, index);
        let spent = op.inputs(b).into_iter().zip(&maps).find(is_spent).filter(|_| is_free);
        if let Some(new) = spent.map(|(input, _)| input).or_else(|| make_anew(b, init)) {
            b.set_operand(op, index, new);
            erase_unused_source(b, init);
        }
    }
}

fn make_anew(b: &mut Builder<'_>, tensor: Value) -> Option<Value> {
    let (source, mapping) = (tensor.defining_op(b)?, &mut Mapping::new());
    if source.is::<FillOp>(b) {
        let empty = source.operand(b, 1).defined_by::<EmptyOp>(b)?;
        b.clone_op(empty, mapping);
    } else {
        source.cast::<EmptyOp>(b)?;
    }
    Some(b.clone_op(source, mapping).result(b, 0))
}

fn erase_unused_source(b: &mut Builder<'_>, tensor: Value) {
    if let Some(source) = tensor.defining_op(b).filter(|&source| is_trivially_dead(b, source)) {
        let init = source.is::<FillOp>(b).then(|| source.operand(b, 1));
        b.erase_op(source);
        init.into_iter().for_each(|init| erase_unused_source(b, init));
    }
}

fn free_reductions(b: &mut Builder<'_>, op: GenericOp) {
    let allow = |b: &mut Builder<'_>, op: Op, flags| {
        if let Some(op) = op.cast::<FloatBinaryOp>(b) {
            op.set_fastmath(b, op.fastmath(b) | flags);
        }
    };
    let Some(body) =
        op.scalar_body(b).filter(|_| op.iterator_types(b).any(|kind| kind != IteratorType::Parallel))
    else {
        return;
    };
    if let Some(Contraction { product, sum }) = Contraction::of(b, op) {
        [product.into(), sum.into()].into_iter().for_each(|op| allow(b, op, FastMathFlags::CONTRACT));
    }
    let yielded = body.last_op(b).map(|end| end.operands(b)).unwrap_or_default();
    for (index, value) in op.dps_init_range(b).zip(yielded) {
        let total = body.argument(b, index);
        if let Some(update) =
            value.defining_op(b).filter(|&update| total.users(b).eq([update]) && value.has_one_use(b))
        {
            allow(b, update, FastMathFlags::REASSOC);
        }
    }
}
