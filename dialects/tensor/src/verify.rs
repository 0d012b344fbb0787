use terrace_api::prelude::*;
use terrace_shaped::{
    is_at_least_as_static, is_valid_shape, reshapes, shape_of, slice_numbers, verify_dynamic_sizes,
    verify_in_bounds, verify_same_element, verify_slice_type, verify_subscripts,
};

use crate::shapes::gathered_shapes;
use crate::*;

pub fn empty(op: EmptyOp, ir: &Ir) -> Result {
    verify_dynamic_sizes(ir, *op, EmptyOp::DYNAMIC_SIZES)
}

pub fn from_elements(op: FromElementsOp, ir: &Ir) -> Result {
    let (ty, found) = (op.result(ir).ty(ir), op.operand_count(ir));
    ensure!(ty.element_count() == Some(found as i64), "{ty} does not have {found} elements");
    Ok(())
}

pub fn splat(op: SplatOp, ir: &Ir) -> Result {
    verify_dynamic_sizes(ir, *op, SplatOp::DYNAMIC_SIZES)
}

pub fn generate(op: GenerateOp, ir: &Ir) -> Result {
    verify_dynamic_sizes(ir, *op, GenerateOp::DYNAMIC_EXTENTS)
}

/// Checks that the body of `op` maps subscripts of its result to an element.
pub fn element_body(op: Op, ir: &Ir) -> Result {
    let (ty, Some(body)) = (op.result(ir, 0).ty(ir), op.region(ir, 0).entry(ir)) else { return Ok(()) };
    let rank = ty.rank().unwrap_or(0);
    let takes_subscripts =
        body.argument_count(ir) == rank && body.iter_arguments(ir).all(|index| index.ty(ir).is_index());
    ensure!(takes_subscripts, "its body must take {rank} arguments of type index");
    if let Some(end) = body.last_op(ir).and_then(|last| last.cast::<YieldOp>(ir)) {
        let found = end.value(ir).ty(ir);
        ensure!(found == ty.element_or_self(), "its body yields {found}, which is no element of {ty}");
    }
    Ok(())
}

pub fn extract(op: ExtractOp, ir: &Ir) -> Result {
    verify_subscripts(ir, *op, op.tensor(ir), ExtractOp::INDICES)
}

pub fn insert(op: InsertOp, ir: &Ir) -> Result {
    verify_subscripts(ir, *op, op.dest(ir), InsertOp::INDICES)
}

pub fn gather(op: GatherOp, ir: &Ir) -> Result {
    picked_elements(op.source(ir).ty(ir), op.indices(ir).ty(ir), op.gather_dims(ir), op.result(ir).ty(ir))
}

pub fn scatter(op: ScatterOp, ir: &Ir) -> Result {
    ensure!(op.unique(ir), "must promise with 'unique' that no coordinates repeat");
    picked_elements(op.dest(ir).ty(ir), op.indices(ir).ty(ir), op.scatter_dims(ir), op.source(ir).ty(ir))
}

/// Checks that `picked` is the type of the parts of `whole` at `coordinates` in the dimensions `dims`.
fn picked_elements(whole: Type, coordinates: Type, dims: &[i64], picked: Type) -> Result {
    let shape = whole.shape().unwrap_or_default();
    ensure!(!dims.is_empty(), "needs at least one dimension to index");
    let is_dim = |&dim: &i64| (0..shape.len() as i64).contains(&dim);
    ensure!(dims.iter().all(is_dim), "{whole} lacks one of the dimensions {dims:?}");
    ensure!(dims.is_sorted_by(|a, b| a < b), "the dimensions {dims:?} must increase");
    let batch = coordinates.shape().and_then(|sizes| sizes.strip_suffix(&[dims.len() as i64]));
    let Some(batch) = batch else {
        bail!("the last size of {coordinates} must be {}, one for each dimension", dims.len())
    };
    let [full, reduced] = gathered_shapes(shape, batch, dims).map(|sizes| whole.with_shape(&sizes));
    ensure!(
        picked == full || picked == reduced,
        "the coordinates pick a {full} or a {reduced}, not a {picked}"
    );
    Ok(())
}

fn slice(numbers: [&[i64]; 3], container: Type, part: Type) -> Result {
    verify_slice_type(container, numbers[1], part)?;
    verify_in_bounds(container, numbers)
}

pub fn extract_slice(op: ExtractSliceOp, ir: &Ir) -> Result {
    slice(slice_numbers(ir, &op), op.source(ir).ty(ir), op.result(ir).ty(ir))
}

pub fn insert_slice<Insertion: OpKind + OffsetSizeStride>(op: Op, ir: &Ir) -> Result {
    slice(slice_numbers(ir, &Insertion::assume(op)), op.operand(ir, 1).ty(ir), op.operand(ir, 0).ty(ir))
}

pub fn pad(op: PadOp, ir: &Ir) -> Result {
    let (source, result, sizes) = (op.source(ir).ty(ir), op.result(ir).ty(ir), shape_of(ir, op.source(ir)));
    [PadOp::LOW_PADDING, PadOp::HIGH_PADDING]
        .into_iter()
        .try_for_each(|list| list.verify(ir, op, sizes.len()))?;
    verify_same_element(source, result)?;
    let (wanted, found) =
        (padded_shape(sizes, op.static_low(ir), op.static_high(ir)), shape_of(ir, op.result(ir)));
    ensure!(is_valid_shape(&wanted), "the padding takes away more than {source} has");
    ensure!(
        are_compatible_shapes(found, &wanted) && is_at_least_as_static(found, &wanted),
        "this padding of {source} gives {}, not {result}",
        source.with_shape(&wanted)
    );
    Ok(())
}

pub fn concat(op: ConcatOp, ir: &Ir) -> Result {
    let (inputs, result) = (op.iter_operands(ir).map(|input| input.ty(ir)), op.result(ir).ty(ir));
    let wanted = concatenated_shape(inputs.clone(), op.dim(ir) as usize)?;
    inputs.into_iter().try_for_each(|input| verify_same_element(input, result))?;
    let fits = are_compatible_shapes(&wanted, shape_of(ir, op.result(ir)));
    ensure!(fits, "its inputs make a {}, not a {result}", result.with_shape(&wanted));
    Ok(())
}

/// Whether two types may have equally many elements.
pub fn may_have_same_count(first: Type, second: Type) -> bool {
    first.element_count().zip(second.element_count()).is_none_or(|(first, second)| first == second)
}

pub fn reshape(op: ReshapeOp, ir: &Ir) -> Result {
    let (source, result) = (op.source(ir).ty(ir), op.result(ir).ty(ir));
    verify_same_element(source, result)?;
    ensure!(may_have_same_count(source, result), "{source} and {result} must have equally many elements");
    reshapes::verify_shape_operand(op.shape(ir).ty(ir), result)
}

pub fn expand_shape(op: ExpandShapeOp, ir: &Ir) -> Result {
    reshapes::verify_output_shape::<Tensors>(*op, ir)?;
    let groups = op.required_attr_of(ir, ExpandShapeOp::REASSOCIATION);
    reshapes::verify_groups(groups, op.result(ir).ty(ir), op.src(ir).ty(ir))
}

pub fn collapse_shape(op: CollapseShapeOp, ir: &Ir) -> Result {
    let groups = op.required_attr_of(ir, CollapseShapeOp::REASSOCIATION);
    reshapes::verify_groups(groups, op.src(ir).ty(ir), op.result(ir).ty(ir))
}
