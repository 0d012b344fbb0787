use terrace_api::prelude::*;
use terrace_shaped::verify_subscripts;

use super::{expect_type, row_bits, same_element};
use crate::*;

/// Checks that `map` gives each dimension of `vector` its own dimension of `base`, or a broadcast.
pub fn transfer_map(base: Type, vector: Type, map: AffineMap) -> Result {
    let (element, rank) = (base.element_or_self(), base.rank().unwrap_or_default());
    let Some(results) = sizes_of(vector).len().checked_sub(sizes_of(element).len()) else {
        bail!("{vector} has fewer dimensions than the elements of {base}")
    };
    ensure!(
        map.dims() as usize == rank && map.symbols() == 0 && map.results().len() == results,
        "'permutation_map' must have {rank} dimensions, no symbols and {results} results, but is {map}"
    );
    let mut is_used: SmallVec<[bool; 8]> = smallvec![false; rank];
    for &result in map.results().iter().filter(|&&result| result != AffineExpr::ZERO) {
        let is_new = result.as_dim().is_some_and(|dim| !std::mem::replace(&mut is_used[dim as usize], true));
        ensure!(
            is_new,
            "each result of 'permutation_map' must be 0 or a dimension of its own, but it is {map}"
        );
    }
    Ok(())
}

pub fn transfer<T: Transfer>(op: T, ir: &Ir) -> Result {
    let (base, vector, map) = (op.transfer_base(ir), op.vector_type(ir), op.transfer_map(ir));
    verify_subscripts(ir, op.into(), base, T::INDICES_FIELD)?;
    transfer_map(base.ty(ir), vector, map)?;
    let element = base.ty(ir).element_or_self();
    if let Some((row, unit)) = row_bits(vector).zip(row_bits(element)) {
        ensure!(
            row.checked_rem(unit).unwrap_or(row) == 0,
            "a row of {vector} must hold a whole number of {element}"
        );
    } else {
        same_element(vector, element)?;
    }
    if let Some(mask) = op.transfer_mask(ir) {
        ensure!(!element.is_vector(), "cannot mask a transfer of elements that are vectors");
        expect_type(ir, "the mask", mask, transfer_mask_type(vector, map))?;
    }
    let (found, wanted) = (op.in_bounds_flags(ir).len(), map.results().len());
    ensure!(found == wanted, "'in_bounds' needs {wanted} entries, but has {found}");
    ensure!(op.into().discardable_dictionary(ir).get("masked").is_none(), "takes 'in_bounds', not 'masked'");
    Ok(())
}

pub fn transfer_write(op: TransferWriteOp, ir: &Ir) -> Result {
    transfer(op, ir)?;
    ensure!(
        !op.permutation_map(ir).results().contains(&AffineExpr::ZERO),
        "cannot write a broadcast dimension"
    );
    Ok(())
}

fn contiguous_access(ir: &Ir, op: Op, base: Value, indices: Field, vector: Type) -> Result {
    let (memref, element) = (base.ty(ir), base.ty(ir).element_or_self());
    let is_one_element = !vector.is_scalable() && vector.element_count() == Some(1);
    ensure!(is_one_element || memref.has_unit_last_stride(), "the last stride of {memref} must be 1");
    ensure!(vector.rank() <= memref.rank(), "{vector} has more dimensions than {memref}");
    ensure!(element == vector || element == lane_of(vector), "{memref} must hold {vector} or its elements");
    verify_subscripts(ir, op, base, indices)
}

pub fn load(op: LoadOp, ir: &Ir) -> Result {
    contiguous_access(ir, *op, op.base(ir), LoadOp::INDICES, op.result(ir).ty(ir))
}

pub fn store(op: StoreOp, ir: &Ir) -> Result {
    contiguous_access(ir, *op, op.base(ir), StoreOp::INDICES, op.value_to_store(ir).ty(ir))
}

/// Checks an op whose operands are a base, its subscripts, and then vectors of which the last holds the data.
pub fn masked_access(op: Op, ir: &Ir) -> Result {
    const SUBSCRIPTS: Field = MaskedLoadOp::INDICES;
    let (base, data) = (op.operand(ir, 0), op.operand(ir, op.operand_count(ir) - 1).ty(ir));
    ensure!(
        base.ty(ir).element_or_self() == lane_of(data),
        "{} must hold the elements of {data}",
        base.ty(ir)
    );
    verify_subscripts(ir, op, base, SUBSCRIPTS)?;
    for vector in op.iter_operands(ir).skip(op.range_of(ir, SUBSCRIPTS).end).map(|vector| vector.ty(ir)) {
        ensure!(sizes_of(vector) == sizes_of(data), "{vector} must have the shape of {data}");
    }
    Ok(())
}

pub fn scatter(op: ScatterOp, ir: &Ir) -> Result {
    op.result(ir).map_or(Ok(()), |result| expect_type(ir, "the result", result, op.base(ir).ty(ir)))
}

pub fn type_cast(op: TypeCastOp, ir: &Ir) -> Result {
    let (source, result) = (op.memref(ir).ty(ir), op.result(ir).ty(ir));
    ensure!(
        source.with_canonical_strided_layout().has_identity_layout() && result.has_identity_layout(),
        "{source} and {result} must both have the identity layout"
    );
    ensure!(
        source.memory_space() == result.memory_space(),
        "{source} and {result} must be in one memory space"
    );
    same_element(source.element_or_self(), result.element_or_self())?;
    let sizes = |ty: Type| ty.shape().unwrap_or_default().iter().chain(sizes_of(ty.element_or_self()));
    ensure!(sizes(source).eq(sizes(result)), "{source} and {result} must have the same dimensions in all");
    Ok(())
}
