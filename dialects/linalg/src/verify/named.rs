//! The ops whose body is implied.

use terrace_api::prelude::*;

use crate::body::{Body, binary_op, body_of};
use crate::kernel::Kernel;
use crate::loops::named_maps;
use crate::structured::looped_element;
use crate::{
    ContractOp, ElementwiseKind, FillOp, INITS, INPUTS, MatmulLikeOp, MatmulOp, Structured, WindowOp,
};

pub fn operand_counts(op: Op, ir: &Ir) -> Result {
    let [inputs, outputs] = [INPUTS, INITS].map(|field| op.range_of(ir, field).len());
    let wanted = body_of(ir, op).map_or(inputs, Body::input_count);
    ensure!(
        (inputs, outputs) == (wanted, 1),
        "takes {wanted} inputs and 1 output, not {inputs} and {outputs}"
    );
    Ok(())
}

pub fn fill(op: FillOp, ir: &Ir) -> Result {
    let [value, output] = op.operand_types(ir)[..] else { return Ok(()) };
    ensure!(!value.is_tensor() && !value.is_memref(), "fills with a scalar, not with {value}");
    ensure!(value == looped_element(output), "cannot fill {output} with {value}");
    Ok(())
}

pub fn window(op: WindowOp, ir: &Ir) -> Result {
    let rank = Kernel::of(op.def(ir)).map_or(0, |kernel| kernel.window().count());
    for (name, steps) in [("strides", op.strides(ir)), ("dilations", op.dilations(ir))] {
        let Some(steps) = steps.and_then(Attr::as_elements) else { continue };
        let ty = steps.ty();
        ensure!(ty.shape() == Some(&[rank as i64]), "'{name}' must be a list of {rank} numbers, but is {ty}");
        ensure!((0..rank).all(|axis| steps.get_i64(axis) != Some(0)), "none of its '{name}' can be 0");
    }
    Ok(())
}

/// Checks that the maps only transpose or broadcast the usual ones.
pub fn matmul(op: MatmulLikeOp, ir: &Ir) -> Result {
    let (maps, usual) = (op.operand_maps(ir), named_maps(ir, *op, None, None));
    if maps == usual {
        return Ok(());
    }
    ensure!(maps.len() == usual.len(), "needs {} indexing maps, not {}", usual.len(), maps.len());
    let (is_batched, summed) = (!op.is::<MatmulOp>(ir), AffineExpr::dim(usual[0].dims() - 1));
    for (index, (map, usual)) in maps.iter().zip(&usual).enumerate().take(2) {
        let (found, all) = (map.results(), usual.results());
        let is_allowed = if found.len() < all.len() {
            let mut rest = all.iter();
            found.contains(&summed) && found.iter().all(|subscript| rest.any(|other| other == subscript))
        } else {
            found.len() == all.len()
                && found.iter().all(|subscript| all.contains(subscript))
                && (!is_batched || found[0] == all[0])
        };
        ensure!(
            is_allowed,
            "indexing map {index} is {map}, but may only transpose the matrix in {usual}, or drop subscripts other than {summed}"
        );
    }
    ensure!(!is_batched || maps[2] == usual[2], "the output's map must be {}, not {}", usual[2], maps[2]);
    projections(&maps)
}

fn projections(maps: &[AffineMap]) -> Result {
    match maps.iter().find(|map| !map.is_projected_permutation()) {
        Some(map) => bail!("each subscript must be a different loop, but one map is {map}"),
        None => Ok(()),
    }
}

pub fn contract(op: ContractOp, ir: &Ir) -> Result {
    let maps = op.operand_maps(ir);
    let [lhs, rhs, output] = maps[..] else { bail!("needs 3 indexing maps, not {}", maps.len()) };
    projections(&maps)?;
    ensure!(maps.iter().all(|map| map.dims() == lhs.dims()), "its maps must all take the same loops");
    let mut has_sum = false;
    for position in 0..lhs.dims() {
        match [lhs, rhs, output].map(|map| map.uses_dim(position)) {
            [_, _, true] => {}
            [true, true, false] => has_sum = true,
            _ => bail!("loop d{position} must be a subscript of the output, or of both inputs"),
        }
    }
    ensure!(has_sum, "sums over nothing: some loop must be a subscript of both inputs and not of the output");
    Ok(())
}

/// Checks that the body of a product, which the generic form spells out, is `out + a * b` but for conversions.
pub fn multiply_add(op: Op, ir: &Ir) -> Result {
    let block = op.region(ir, 0).only_block(ir).filter(|_| body_of(ir, op) == Some(Body::MultiplyAdd));
    let is_wrong = block.is_some_and(|block| match_multiply_add(ir, block).is_none());
    ensure!(!is_wrong, "its body must add the product of its inputs to its output");
    Ok(())
}

fn match_multiply_add(ir: &Ir, block: Block) -> Option<()> {
    let unconverted = |value: Value| {
        let source = |value: &Value| {
            let op = value.defining_op(ir).filter(|op| op.parent_block(ir) == block)?;
            let source = op.iter_operands(ir).next().filter(|_| is_memory_effect_free(ir, op))?;
            // Dominance is checked later, so following only earlier ops is what rules out a cycle.
            let is_earlier = source
                .defining_op(ir)
                .is_none_or(|def| def.parent_block(ir) == block && def.is_before(ir, op));
            (is_earlier && (op.operand_count(ir) == 1 || op.is::<terrace_complex::CreateOp>(ir)))
                .then_some(source)
        };
        std::iter::successors(Some(value), source).last().unwrap_or(value)
    };
    let operands_of = |value: Value, kind| {
        let op = value
            .defining_op(ir)
            .filter(|op| Some(op.def(ir)) == binary_op(kind, value.ty(ir).element_or_self()))?;
        Some([0, 1].map(|index| unconverted(op.operand(ir, index))))
    };
    let [lhs, rhs, output] = block.arguments(ir)[..] else { return None };
    let [first, second] =
        operands_of(unconverted(block.last_op(ir)?.iter_operands(ir).next()?), ElementwiseKind::Add)?;
    let product = if first == output { second } else { (second == output).then_some(first)? };
    [[lhs, rhs], [rhs, lhs]].contains(&operands_of(product, ElementwiseKind::Mul)?).then_some(())
}
