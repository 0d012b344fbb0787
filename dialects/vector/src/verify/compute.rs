use terrace_api::prelude::*;

use super::{expect_type, same_element};
use crate::*;

fn combines(kind: CombiningKind, ty: Type) -> Result {
    ensure!(kind.applies_to(lane_of(ty)), "'{kind}' cannot combine values of type {}", lane_of(ty));
    Ok(())
}

pub fn contract(op: ContractionOp, ir: &Ir) -> Result {
    let (lhs, acc) = (op.lhs(ir).ty(ir), op.acc(ir).ty(ir));
    same_element(lhs, op.rhs(ir).ty(ir))?;
    let element = lane_of(lhs);
    ensure!(!element.is_integer() || element.is_signless_integer(), "needs signless integers, not {element}");
    let maps: SmallVec<[AffineMap; 3]> = op.indexing_maps(ir).collect();
    ensure!(maps.len() == 3, "needs 3 indexing maps, one for each operand, but has {}", maps.len());
    let extents = op.iteration_dims(ir);
    for (index, (map, operand)) in maps.iter().zip(op.iter_operands(ir)).enumerate() {
        let (sizes, iterators) = (sizes_of(operand.ty(ir)), extents.len());
        ensure!(
            map.dims() as usize == iterators && map.results().len() == sizes.len(),
            "indexing map {index} must go from {iterators} iterators to {} dimensions, but is {map}",
            sizes.len()
        );
        ensure!(
            map.is_projected_permutation(),
            "indexing map {index} must pick distinct iterators, but is {map}"
        );
        for (iterator, &size) in map.results().iter().filter_map(|result| result.as_dim()).zip(sizes) {
            let extent = extents[iterator as usize].map_or(size, |extent| extent.size);
            ensure!(
                size == extent,
                "iterator {iterator} has size {size} in operand {index}, but {extent} in another"
            );
        }
    }
    let mut contracted = 0;
    for (iterator, kind) in (0..).zip(op.iterator_types(ir)) {
        let [in_lhs, in_rhs, in_acc] = [0, 1, 2].map(|operand| maps[operand].uses_dim(iterator));
        ensure!(in_lhs || in_rhs, "iterator {iterator} indexes neither 'lhs' nor 'rhs'");
        let contracts = in_lhs && in_rhs && kind == IteratorType::Reduction;
        ensure!(
            contracts || acc.is_vector(),
            "iterator {iterator} is not contracted, so 'acc' must be a vector"
        );
        ensure!(!(contracts && in_acc), "iterator {iterator} is contracted, so it cannot index 'acc'");
        contracted += usize::from(contracts);
    }
    ensure!(contracted > 0, "needs a reduction iterator that indexes both 'lhs' and 'rhs'");
    ensure!(
        contracted < extents.len() || !acc.is_vector(),
        "contracts every iterator, so 'acc' must be a scalar"
    );
    combines(op.kind(ir), acc)
}

pub fn outer_product_type(lhs: Type, rhs: Type) -> Result<Type> {
    ensure!(sizes_of(lhs).len() == 1, "'lhs' must be a vector of rank 1, but is {lhs}");
    ensure!(!rhs.is_vector() || rhs.rank() == Some(1), "'rhs' must be a scalar or of rank 1, but is {rhs}");
    let mut dims = dims_of(lhs);
    dims.extend(dims_of(rhs));
    Ok(vector_of(&dims, lane_of(lhs)))
}

pub fn outer_product(op: OuterProductOp, ir: &Ir) -> Result {
    let (lhs, rhs) = (op.lhs(ir).ty(ir), op.rhs(ir).ty(ir));
    let result = outer_product_type(lhs, rhs)?;
    same_element(lhs, rhs)?;
    ensure!(
        !lhs.is_scalable() || !rhs.is_vector() || rhs.is_scalable(),
        "'lhs' is scalable, so 'rhs' must be too"
    );
    expect_type(ir, "the result", op.result(ir), result)?;
    op.acc(ir).map_or(Ok(()), |acc| expect_type(ir, "'acc'", acc, result))?;
    combines(op.kind(ir), result)
}

pub fn reduction(op: ReductionOp, ir: &Ir) -> Result {
    let vector = op.vector(ir).ty(ir);
    ensure!(vector.rank() <= Some(1), "needs a vector of rank 0 or 1, not {vector}");
    combines(op.kind(ir), vector)
}

/// The dimensions of `source` that are not among `reduced`, which must all exist.
fn kept_dims(source: Type, reduced: &[i64]) -> Result<Dims> {
    let dims = dims_of(source);
    if let Some(dim) = reduced.iter().find(|dim| !(0..dims.len() as i64).contains(dim)) {
        bail!("{source} has no dimension {dim}");
    }
    Ok((0..).zip(dims).filter(|(position, _)| !reduced.contains(position)).map(|(_, dim)| dim).collect())
}

pub fn multi_reduction(op: MultiDimReductionOp, ir: &Ir) -> Result {
    let source = op.source(ir).ty(ir);
    let kept = kept_dims(source, op.reduction_dims(ir))?;
    expect_type(ir, "the result", op.dest(ir), vector_or_scalar(&kept, lane_of(source)))
}

pub fn scan(op: ScanOp, ir: &Ir) -> Result {
    let source = op.source(ir).ty(ir);
    let kept = kept_dims(source, &[op.reduction_dim(ir)])?;
    expect_type(ir, "the initial value", op.initial_value(ir), vector_of(&kept, lane_of(source)))?;
    combines(op.kind(ir), source)
}

pub fn print(op: PrintOp, ir: &Ir) -> Result {
    let has_more = op.source(ir).is_some() || op.punctuation(ir) != PrintPunctuation::Newline;
    ensure!(
        op.string_literal(ir).is_none() || !has_more,
        "prints a string, so it takes no value or punctuation"
    );
    Ok(())
}
