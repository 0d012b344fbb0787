//! Dynamic sizes that must agree.

use terrace_affine::make_composed_folded_expr;
use terrace_api::prelude::*;
use terrace_arith::{ConstantOp, materialize_index, materialize_indices};
use terrace_linalg::{Structured, looped_shape};
use terrace_memref as memref;
use terrace_tensor as tensor;

use super::Guard;

pub fn check(g: &mut Guard<'_>) {
    let op = g.op;
    let types = op.iter_operands(g).chain(op.iter_results(g)).map(|value| value.ty(g));
    if !types.into_iter().any(|ty| ty.is_shaped() && !ty.has_static_shape()) {
        return;
    }
    if let Some(structured) = op.interface::<dyn Structured>(g) {
        check_loops(g, &*structured);
    } else if op.is::<tensor::ExpandShapeOp>(g)
        || op.is::<tensor::ReshapeOp>(g)
        || op.is::<memref::ExpandShapeOp>(g)
        || op.is::<memref::ReshapeOp>(g)
    {
        check_element_count(g);
    }
}

/// A loop takes its size from the first dimension that it alone indexes. All other dimensions must fit that.
fn check_loops(g: &mut Guard<'_>, structured: &dyn Structured) -> Option<()> {
    let (operands, maps) = (g.op.operands(g), structured.operand_maps(g));
    let (mut sources, mut windows) = (vec![None; structured.loop_count(g)], Vec::new());
    for (index, (&operand, map)) in operands.iter().zip(&maps).enumerate() {
        for (dimension, &subscript) in map.results().iter().enumerate() {
            let Some(position) = subscript.as_dim() else {
                windows.push((index, dimension, subscript));
                continue;
            };
            let (first, at) = *sources.get_mut(position as usize)?.get_or_insert((index, dimension));
            let sides = [(operands[first], at), (operand, dimension)];
            let is_dynamic =
                |&(array, at): &(Value, usize)| looped_shape(array.ty(g)).get(at) == Some(&DYNAMIC);
            if sides[0] != sides[1] && sides.iter().any(is_dynamic) {
                let [wanted, found] = sides.map(|(array, at)| g.size(array, at));
                let complaint = format_args!(
                    "dimension {dimension} of operand {index} differs in size from dimension {at} of operand {first}"
                );
                g.require_equal(wanted, found, complaint);
            }
        }
    }
    windows.retain(|(_, _, subscript)| subscript.symbols_needed() == 0);
    windows.first()?;
    let (mut is_empty, mut lasts) = (ConstantOp::bool(g, false), Values::new());
    for source in sources {
        let size = g.size(operands[source?.0], source?.1);
        let is_zero = g.is_zero(size);
        is_empty = g.or(is_empty, is_zero);
        lasts.push(g.decrement(size));
    }
    for (index, dimension, subscript) in windows {
        let ends = extremes(g, subscript, &lasts);
        let holds = g.is_range_within(ends, is_empty, operands[index], dimension);
        g.require(holds, format_args!("dimension {dimension} of operand {index} is too small for the loops"));
    }
    Some(())
}

/// `subscript` at the two corners of the loops where it is least and greatest, if it is monotonic in each.
fn extremes(g: &mut Guard<'_>, subscript: AffineExpr, lasts: &[Value]) -> [Value; 2] {
    const FAR: i64 = 1 << 20;
    let origin: MixedValues = smallvec![Attr::index(0).into(); lasts.len()];
    let evaluate = |g: &mut Guard<'_>, point: &[ValueOrAttr]| make_composed_folded_expr(g, subscript, point);
    let (start, mut corners) = (static_or_dynamic(evaluate(g, &origin)), [origin.clone(), origin.clone()]);
    for (position, &last) in lasts.iter().enumerate() {
        let mut far = origin.clone();
        far[position] = Attr::index(FAR).into();
        corners[usize::from(static_or_dynamic(evaluate(g, &far)) >= start)][position] = last.into();
    }
    corners.map(|corner| {
        let end = evaluate(g, &corner);
        materialize_index(g, end)
    })
}

fn check_element_count(g: &mut Guard<'_>) {
    let (op, source, result) = (g.op, g.op.operand(g, 0), g.op.result(g, 0));
    if source.ty(g).is_unranked() || result.ty(g).is_unranked() {
        return;
    }
    g.point = InsertPoint::after(g, op);
    // The result of an expansion may be sized from its source, which would hide a wrong `output_shape`.
    let new_sizes = match op.attr(g, "static_output_shape").and_then(Attr::as_dense_array) {
        Some(stated) => {
            let stated = join_mixed(stated, &op.operands(g)[1..]);
            materialize_indices(g, &stated)
        }
        None => g.sizes(result),
    };
    let [before, after] = [g.sizes(source), new_sizes].map(|sizes| g.product(&sizes));
    g.require_equal(before, after, "the source and the result have different numbers of elements");
}
