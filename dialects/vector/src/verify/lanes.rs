use terrace_api::prelude::*;

use super::{expect_type, row_bits, same_element};
use crate::*;

/// The most results that `vector.to_elements` may have. Its text does not grow with their number.
const MAX_UNPACKED_ELEMENTS: i64 = 1 << 20;

pub fn broadcast(op: BroadcastOp, ir: &Ir) -> Result {
    let (source, result) = (op.source(ir).ty(ir), op.vector(ir).ty(ir));
    same_element(source, result)?;
    ensure!(
        can_broadcast(source, result),
        "cannot broadcast {source} to {result}: each dimension must be 1, or match one of the last of the result"
    );
    Ok(())
}

pub fn shape_cast(op: ShapeCastOp, ir: &Ir) -> Result {
    let (source, result) = (op.source(ir).ty(ir), op.result(ir).ty(ir));
    same_element(source, result)?;
    let [from, to] = [source, result].map(|ty| element_count(sizes_of(ty)));
    ensure!(from == to, "{source} and {result} must have the same number of elements");
    let [from, to] = [source, result].map(|ty| ty.scalable_dims().iter().filter(|&&flag| flag).count());
    ensure!(from == to, "{source} and {result} must have the same number of scalable dimensions");
    Ok(())
}

pub fn bitcast(op: BitCastOp, ir: &Ir) -> Result {
    let (source, result) = (op.source(ir).ty(ir), op.result(ir).ty(ir));
    let [from, to] = [source, result].map(|ty| sizes_of(ty).split_last().map(|(_, leading)| leading));
    ensure!(from == to, "{source} and {result} may differ only in the size of their last dimension");
    ensure!(row_bits(source) == row_bits(result), "the rows of {source} and {result} must have as many bits");
    Ok(())
}

pub fn transpose(op: TransposeOp, ir: &Ir) -> Result {
    let (source, permutation) = (op.vector(ir).ty(ir), op.permutation(ir));
    let Some(wanted) = transposed_type(source, permutation) else {
        bail!("{permutation:?} must name each dimension of {source} once")
    };
    expect_type(ir, "the result", op.result(ir), wanted)
}

pub fn shuffled_type(spec: &OpSpec, ir: &Ir) -> Result<Types> {
    let [first, second] = [0, 1].map(|index| spec.operands[index].ty(ir));
    let mask = spec.attr_of(ShuffleOp::MASK).and_then(Attr::as_dense_array).unwrap_or_default();
    same_element(first, second)?;
    let [inner, other] = [first, second].map(|ty| sizes_of(ty).get(1..));
    ensure!(inner == other, "{first} and {second} may differ only in the size of their first dimension");
    ensure!(!mask.is_empty(), "needs at least one index");
    let rows = |ty| *sizes_of(ty).first().unwrap_or(&1);
    let count = rows(first).saturating_add(rows(second));
    if let Some(index) = mask.iter().find(|index| !(POISON_INDEX..count).contains(index)) {
        bail!("index {index} must be below {count}, or -1 for poison");
    }
    let mut sizes: SmallVec<[i64; 6]> = smallvec![mask.len() as i64];
    sizes.extend_from_slice(inner.unwrap_or_default());
    Ok(smallvec![Type::vector(&sizes, lane_of(first))])
}

/// Checks a position in `vector`, and gives the type of what is there.
fn position(ir: &Ir, op: Op, list: MixedList, vector: Type) -> Result<Type> {
    let (indices, sizes) = (list.numbers(ir, op), sizes_of(vector));
    ensure!(indices.len() <= sizes.len(), "has {} indices, which is too many for {vector}", indices.len());
    list.verify(ir, op, indices.len())?;
    for (&index, &size) in indices.iter().zip(sizes) {
        let is_valid = index == DYNAMIC || (POISON_INDEX..size).contains(&index);
        ensure!(is_valid, "index {index} must be from 0 to {}, or -1 for poison", size - 1);
    }
    Ok(part_type(vector, indices.len()))
}

pub fn extract(op: ExtractOp, ir: &Ir) -> Result {
    let (part, result) =
        (position(ir, *op, ExtractOp::POSITION, op.source(ir).ty(ir))?, op.result(ir).ty(ir));
    let wraps = |vector, scalar| sizes_of(vector) == [1] && lane_of(vector) == scalar;
    ensure!(
        result == part || wraps(result, part) || wraps(part, result),
        "the result must be {part}, but is {result}"
    );
    Ok(())
}

pub fn insert(op: InsertOp, ir: &Ir) -> Result {
    let part = position(ir, *op, InsertOp::POSITION, op.dest(ir).ty(ir))?;
    expect_type(ir, "the inserted value", op.value_to_store(ir), part)
}

/// Checks that the slice of size `part` at `offset` lies in the dimension `whole`.
fn slice_dim(position: usize, whole: Dim, offset: i64, part: Dim) -> Result {
    let (size, end) = (part.size, whole.size);
    ensure!(
        offset >= 0 && size > 0 && size <= end - offset,
        "{size} elements from offset {offset} do not fit in dimension {position}, of size {end}"
    );
    ensure!(
        part == whole || !(part.is_scalable || whole.is_scalable),
        "dimension {position} is scalable, so the slice must cover all of it"
    );
    Ok(())
}

fn unit_strides(mut strides: impl ExactSizeIterator<Item = i64>, count: usize) -> Result {
    ensure!(strides.len() == count, "needs {count} strides, but has {}", strides.len());
    ensure!(strides.all(|stride| stride == 1), "every stride must be 1");
    Ok(())
}

pub fn extract_strided_slice(op: ExtractStridedSliceOp, ir: &Ir) -> Result {
    let (source, offsets, sizes) = (op.source(ir).ty(ir), op.offsets(ir), op.sizes(ir));
    let (mut dims, count) = (dims_of(source), offsets.len());
    ensure!(count <= dims.len(), "has {count} offsets, which is too many for {source}");
    ensure!(sizes.len() == count, "has {count} offsets, but {} sizes", sizes.len());
    unit_strides(op.strides(ir), count)?;
    for (position, (dim, (offset, size))) in dims.iter_mut().zip(offsets.zip(sizes)).enumerate() {
        slice_dim(position, *dim, offset, Dim { size, ..*dim })?;
        dim.size = size;
    }
    expect_type(ir, "the result", op.result(ir), vector_of(&dims, lane_of(source)))
}

pub fn insert_strided_slice(op: InsertStridedSliceOp, ir: &Ir) -> Result {
    let (value, dest, offsets) = (op.value_to_store(ir).ty(ir), op.dest(ir).ty(ir), op.offsets(ir));
    same_element(value, dest)?;
    let (parts, wholes) = (dims_of(value), dims_of(dest));
    ensure!(offsets.len() == wholes.len(), "needs {} offsets, but has {}", wholes.len(), offsets.len());
    unit_strides(op.strides(ir), parts.len())?;
    let Some(leading) = wholes.len().checked_sub(parts.len()) else {
        bail!("{value} has more dimensions than {dest}")
    };
    for (position, (whole, offset)) in wholes.into_iter().zip(offsets).enumerate() {
        match position.checked_sub(leading) {
            Some(own) => slice_dim(position, whole, offset, parts[own])?,
            None => slice_dim(position, Dim::fixed(whole.size), offset, Dim::UNIT)?,
        }
    }
    Ok(())
}

fn scalable_run(run: Type, whole: Type, position: i64) -> Result {
    same_element(run, whole)?;
    let length = sizes_of(run)[0];
    ensure!(position.checked_rem(length) == Some(0), "position {position} must be a multiple of {length}");
    Ok(())
}

pub fn scalable_extract(op: ScalableExtractOp, ir: &Ir) -> Result {
    scalable_run(op.result(ir).ty(ir), op.source(ir).ty(ir), op.pos(ir))
}

pub fn scalable_insert(op: ScalableInsertOp, ir: &Ir) -> Result {
    scalable_run(op.value_to_store(ir).ty(ir), op.dest(ir).ty(ir), op.pos(ir))
}

pub fn element_types(spec: &OpSpec, ir: &Ir) -> Result<Types> {
    let source = spec.operands[0].ty(ir);
    let Some(count) = element_count(sizes_of(source)).filter(|&count| count <= MAX_UNPACKED_ELEMENTS) else {
        bail!("{source} has more than {MAX_UNPACKED_ELEMENTS} elements")
    };
    Ok(smallvec![lane_of(source); count as usize])
}

pub fn from_elements(op: FromElementsOp, ir: &Ir) -> Result {
    let (result, count) = (op.dest(ir).ty(ir), op.operand_count(ir));
    ensure!(
        result.element_count() == Some(count as i64),
        "needs an operand for each element of {result}, but has {count}"
    );
    Ok(())
}
