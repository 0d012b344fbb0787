//! The ops that demand exact shapes.

use terrace_api::prelude::*;

use super::spelled;
use crate::{BroadcastOp, MapOp, ReduceOp, Sizes, SoftmaxOp, TransposeOp, looped_shape};

fn same_shapes(ir: &Ir, mut values: impl Iterator<Item = Value>) -> Result {
    let Some(first) = values.next().map(|value| value.ty(ir)) else { return Ok(()) };
    match values.map(|value| value.ty(ir)).find(|ty| ty.shape() != first.shape()) {
        Some(other) => bail!("{first} and {other} must have the same shape"),
        None => Ok(()),
    }
}

fn same_elements(input: Type, init: Type) -> Result {
    ensure!(
        input.element_type() == init.element_type(),
        "{input} and {init} must have the same element type"
    );
    Ok(())
}

fn dimensions_of(dimensions: &[i64], ty: Type) -> Result {
    match dimensions.iter().find(|&&dimension| ty.dim_size(dimension as usize).is_none()) {
        Some(dimension) => bail!("{ty} has no dimension {dimension}"),
        None => Ok(()),
    }
}

/// Checks that `part` has the sizes that `map` picks from those of `whole`.
fn picks(map: AffineMap, whole: Type, part: Type) -> Result {
    let size = |result: &AffineExpr| whole.dim_size(result.as_dim()? as usize);
    let wanted: Sizes = map.results().iter().filter_map(size).collect();
    ensure!(
        wanted[..] == *looped_shape(part),
        "{whole} calls for the shape {}, not for {part}",
        spelled(&wanted)
    );
    Ok(())
}

/// Checks the arguments ahead of the ops that use them, which would otherwise take the blame.
fn arguments(ir: &Ir, op: Op, checked: usize) -> Result {
    let arguments = op.region(ir, 0).arguments(ir);
    let (found, wanted) = (arguments.len(), op.operand_count(ir));
    ensure!(found == wanted, "its body needs {wanted} arguments, one for each operand, but has {found}");
    for (argument, operand) in arguments.into_iter().zip(op.iter_operands(ir)).take(checked) {
        let (found, array) = (argument.ty(ir), operand.ty(ir));
        ensure!(found == array.element_or_self(), "its body takes {found} for an element of {array}");
    }
    Ok(())
}

pub fn map(op: MapOp, ir: &Ir) -> Result {
    arguments(ir, *op, op.range_of(ir, MapOp::INPUTS).len())?;
    same_shapes(ir, op.iter_operands(ir))
}

pub fn reduce(op: ReduceOp, ir: &Ir) -> Result {
    let (Some(input), Some(init)) = (op.type_of(ir, ReduceOp::INPUTS), op.type_of(ir, ReduceOp::INITS))
    else {
        bail!("needs an input and an init");
    };
    same_shapes(ir, op.iter_values_of(ir, ReduceOp::INPUTS))?;
    same_shapes(ir, op.iter_values_of(ir, ReduceOp::INITS))?;
    ensure!(op.dimensions(ir).is_sorted_by(i64::lt), "its dimensions must be in increasing order");
    dimensions_of(op.dimensions(ir), input)?;
    picks(op.init_map(ir), input, init)?;
    arguments(ir, *op, op.operand_count(ir))
}

pub fn transpose(op: TransposeOp, ir: &Ir) -> Result {
    let (input, init, permutation) = (op.input(ir).ty(ir), op.init(ir).ty(ir), op.permutation(ir));
    let Some(map) = AffineMap::permutation(permutation).filter(|_| input.rank() == Some(permutation.len()))
    else {
        bail!("{permutation:?} is not a permutation of the dimensions of {input}");
    };
    picks(map, input, init)?;
    same_elements(input, init)
}

pub fn broadcast(op: BroadcastOp, ir: &Ir) -> Result {
    let (input, init, added) = (op.input(ir).ty(ir), op.init(ir).ty(ir), op.dimensions(ir));
    let has_rank = looped_shape(input).len() + added.len() == looped_shape(init).len();
    ensure!(has_rank, "adding {} dimensions to {input} does not give the rank of {init}", added.len());
    dimensions_of(added, init)?;
    picks(op.input_map(ir), init, input)?;
    same_elements(input, init)
}

pub fn softmax(op: SoftmaxOp, ir: &Ir) -> Result {
    dimensions_of(&[op.dimension(ir)], op.input(ir).ty(ir))
}
