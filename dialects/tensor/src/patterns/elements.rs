//! Taking an element from what a tensor is made of.

use terrace_api::prelude::*;
use terrace_arith::IndexCastOp;
use terrace_shaped::cast_source;

use crate::{ExtractOp, GenerateOp, Tensors};

/// Extracts from the ranked source of a cast.
pub fn extract_of_cast(op: ExtractOp, b: &mut Builder<'_>) -> Option<()> {
    let source = cast_source::<Tensors>(b, op.tensor(b)).filter(|source| source.ty(b).is_ranked_tensor())?;
    let element = ExtractOp::build(b, source, &op.indices(b));
    b.replace_op_with(op, element);
    Some(())
}

/// Converts the one element that is extracted, rather than the whole tensor.
pub fn extract_of_index_cast(op: ExtractOp, b: &mut Builder<'_>) -> Option<()> {
    let source = op.tensor(b).defined_by::<IndexCastOp>(b)?.operand(b, 0);
    source.ty(b).is_ranked_tensor().then_some(())?;
    let element = ExtractOp::build(b, source, &op.indices(b)).result(b);
    let converted = IndexCastOp::build(b, op.result(b).ty(b), element);
    b.replace_op_with(op, converted);
    Some(())
}

/// Computes the one element that is extracted. A body that reads memory might by now read something else.
pub fn extract_of_generate(op: ExtractOp, b: &mut Builder<'_>) -> Option<()> {
    let generate = op.tensor(b).defined_by::<GenerateOp>(b)?;
    (is_memory_effect_free(b, generate) && !generate.contains(b, op)).then_some(())?;
    let body = generate.body(b).entry(b)?;
    let yielded = body.last_op(b)?.operand(b, 0);
    let mut mapping = Mapping::new();
    mapping.map_all(&body.arguments(b), &op.indices(b));
    for step in body.ops_without_terminator(b).collect::<Vec<_>>() {
        b.clone_op(step, &mut mapping);
    }
    b.replace_op(op, &[mapping.value(yielded)]);
    Some(())
}
