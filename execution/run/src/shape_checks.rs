//! Assertions that dynamic shapes agree, where the verifier could not tell.

use terrace_api::prelude::*;
use terrace_arith::{CmpIOp, CmpIPredicate, ConstantOp, MulIOp};
use terrace_cf::AssertOp;
use terrace_linalg::{Structured, looped_shape};
use terrace_memref as memref;
use terrace_tensor as tensor;

/// Guards each structured op and each reshape in `module`.
pub fn insert(ir: &mut Ir, module: Op) {
    for op in module.pre_order(ir).collect::<Vec<_>>() {
        if let Some(structured) = op.interface::<dyn Structured>(ir) {
            check_loops(&mut Builder::before(ir, op), op, &*structured);
        } else if matches!(
            op.name(ir),
            "tensor.expand_shape" | "tensor.reshape" | "memref.expand_shape" | "memref.reshape"
        ) {
            check_element_count(&mut Builder::before(ir, op), op);
        }
    }
}

fn check_loops(b: &mut Builder<'_>, op: Op, structured: &dyn Structured) {
    let (operands, maps) = (op.operands(b), structured.operand_maps(b));
    for position in 0..structured.loop_count(b) as u32 {
        let mut spans = operands.iter().zip(&maps).enumerate().filter_map(|(index, (&operand, map))| {
            Some((index, operand, map.result_position(AffineExpr::dim(position))?))
        });
        let Some((first_index, first, first_dimension)) = spans.next() else { continue };
        for (index, operand, dimension) in spans {
            let sides = [(first, first_dimension), (operand, dimension)];
            if sides.iter().any(|&(array, at)| looped_shape(array.ty(b)).get(at) == Some(&DYNAMIC)) {
                let sizes = sides.map(|(array, at)| size(b, array, at));
                let complaint = format!(
                    "dimension {dimension} of operand {index} differs in size from \
                     dimension {first_dimension} of operand {first_index}"
                );
                assert_equal(b, op, sizes, &complaint);
            }
        }
    }
}

fn check_element_count(b: &mut Builder<'_>, op: Op) {
    let (source, result) = (op.operand(b, 0), op.result(b, 0));
    let types = [source.ty(b), result.ty(b)];
    if types.iter().any(|ty| ty.is_unranked()) || types.iter().all(|ty| ty.has_static_shape()) {
        return;
    }
    b.point = InsertPoint::after(b, op);
    // The result of an expansion may be sized from its source, which would hide a wrong `output_shape`.
    let new_sizes = stated_sizes(b, op).unwrap_or_else(|| sizes(b, result));
    let counts = [sizes(b, source), new_sizes].map(|sizes| {
        sizes.into_iter().fold(index(b, 1), |count, size| MulIOp::build(b, count, size).result(b))
    });
    assert_equal(b, op, counts, "the source and the result have different numbers of elements");
}

/// The `output_shape` of an expansion.
fn stated_sizes(b: &mut Builder<'_>, op: Op) -> Option<Values> {
    let mut dynamic = op.operands(b).into_iter().skip(1);
    let stated = op.attr(b, "static_output_shape")?.as_dense_array()?;
    stated.iter().map(|&size| if size == DYNAMIC { dynamic.next() } else { Some(index(b, size)) }).collect()
}

fn sizes(b: &mut Builder<'_>, array: Value) -> Values {
    (0..looped_shape(array.ty(b)).len()).map(|dimension| size(b, array, dimension)).collect()
}

fn assert_equal(b: &mut Builder<'_>, op: Op, [left, right]: [Value; 2], complaint: &str) {
    let holds = CmpIOp::build(b, left, right, CmpIPredicate::Eq).result(b);
    let message = format!("{}: {complaint}", op.name(b));
    AssertOp::build(b, holds, &message);
}

fn size(b: &mut Builder<'_>, array: Value, dimension: usize) -> Value {
    let dimension = index(b, dimension as i64);
    match array.ty(b).is_memref() {
        true => memref::DimOp::build(b, array, dimension).result(b),
        false => tensor::DimOp::build(b, array, dimension).result(b),
    }
}

fn index(b: &mut Builder<'_>, value: i64) -> Value {
    ConstantOp::build(b, Attr::index(value)).result(b)
}
