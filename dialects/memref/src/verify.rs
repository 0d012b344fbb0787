use terrace_api::prelude::*;
use terrace_arith::AtomicRMWKind;
use terrace_shaped::{
    Slice, has_custom_layout, reshapes, shape_of, slice_numbers, verify_dynamic_sizes, verify_in_bounds,
    verify_same_element, verify_slice_type, verify_subscripts,
};

use crate::layouts::slice_layout;
use crate::*;

pub fn allocation(op: AllocLikeOp, ir: &Ir) -> Result {
    verify_dynamic_sizes(ir, *op, AllocLikeOp::DYNAMIC_SIZES)?;
    let ty = op.memref(ir).ty(ir);
    let wanted = ty.layout().and_then(Attr::layout_map).map_or(0, AffineMap::symbols) as usize;
    let found = op.range_of(ir, AllocLikeOp::SYMBOL_OPERANDS).len();
    ensure!(found == wanted, "the layout of {ty} needs {wanted} symbols, not {found}");
    Ok(())
}

pub fn has_allocation_scope(op: Op, ir: &Ir) -> Result {
    let mut parents = std::iter::successors(op.parent_op(ir), |parent| parent.parent_op(ir));
    let has_scope = parents.any(|parent| parent.has(ir, Traits::AutomaticAllocationScope));
    ensure!(has_scope, "must be inside a function or another op that ends stack allocations");
    Ok(())
}

fn identity_layout(ty: Type) -> Result {
    ensure!(!has_custom_layout(ty), "{ty} must have the identity layout");
    Ok(())
}

fn same_memory_space(first: Type, second: Type) -> Result {
    ensure!(
        first.memory_space() == second.memory_space(),
        "{first} and {second} must be in the same memory space"
    );
    Ok(())
}

/// The types of the first operand and of the result.
fn source_and_result(ir: &Ir, op: Op) -> (Type, Type) {
    (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir))
}

pub fn realloc(op: ReallocOp, ir: &Ir) -> Result {
    let (source, result) = source_and_result(ir, *op);
    [source, result].into_iter().try_for_each(identity_layout)?;
    same_memory_space(source, result)?;
    verify_same_element(source, result)?;
    verify_dynamic_sizes(ir, *op, ReallocOp::DYNAMIC_RESULT_SIZE)
}

pub fn global(op: GlobalOp, ir: &Ir) -> Result {
    let ty = op.r#type(ir);
    ensure!(ty.has_static_shape(), "a global must have a static shape, but is {ty}");
    let Some(value) = op.initial_value(ir).filter(|&value| value != Attr::UNIT) else { return Ok(()) };
    let Some(given) = value.ty().filter(|_| value.is_elements()) else {
        bail!("the initial value must be elements or unit, but is {value}");
    };
    ensure!(
        given.shape() == ty.shape(),
        "the initial value is a {given}, which does not have the shape of {ty}"
    );
    verify_same_element(given, ty)
}

pub fn get_global(op: GetGlobalOp, ir: &Ir) -> Result {
    let (name, ty) = (op.name(ir), op.result(ir).ty(ir));
    let Some(global) = op.lookup_symbol(ir, name).and_then(|symbol| symbol.cast::<GlobalOp>(ir)) else {
        let siblings = op.nearest_symbol_table(ir).into_iter().flat_map(|table| table.children(ir));
        let names =
            siblings.filter_map(|sibling| Some(sibling.cast::<GlobalOp>(ir)?.sym_name(ir).to_string()));
        bail!("there is no memref.global '{name}'{}", did_you_mean(&name.as_str(), names));
    };
    ensure!(global.r#type(ir) == ty, "@{name} has type {}, not {ty}", global.r#type(ir));
    Ok(())
}

pub fn load(op: LoadOp, ir: &Ir) -> Result {
    verify_subscripts(ir, *op, op.memref(ir), LoadOp::INDICES)
}

pub fn store(op: StoreOp, ir: &Ir) -> Result {
    verify_subscripts(ir, *op, op.memref(ir), StoreOp::INDICES)
}

pub fn prefetch(op: PrefetchOp, ir: &Ir) -> Result {
    verify_subscripts(ir, *op, op.memref(ir), PrefetchOp::INDICES)
}

pub fn atomic_update(op: AtomicRMWOp, ir: &Ir) -> Result {
    use AtomicRMWKind::{Addf, Assign, Maximumf, Maxnumf, Minimumf, Minnumf, Mulf};
    verify_subscripts(ir, *op, op.memref(ir), AtomicRMWOp::INDICES)?;
    let (kind, ty) = (op.kind(ir), op.value(ir).ty(ir));
    let is_for_floats = matches!(kind, Addf | Mulf | Maximumf | Minimumf | Maxnumf | Minnumf);
    ensure!(kind == Assign || is_for_floats == ty.is_float(), "'{kind}' does not apply to {ty}");
    Ok(())
}

pub fn generic_atomic_update(op: GenericAtomicRMWOp, ir: &Ir) -> Result {
    let (body, ty) = (op.body(ir), op.result(ir).ty(ir));
    ensure!(types_of(ir, &body.arguments(ir))[..] == [ty], "its body must take one argument, of type {ty}");
    match body.post_order(ir).find(|&nested| !is_memory_effect_free(ir, nested)) {
        Some(nested) => {
            Err(nested.error(ir, "may touch memory, which the body of an atomic update must not"))
        }
        None => Ok(()),
    }
}

pub fn atomic_yield(op: AtomicYieldOp, ir: &Ir) -> Result {
    let Some(update) = op.enclosing::<GenericAtomicRMWOp>(ir) else { return Ok(()) };
    let (wanted, found) = (update.result(ir).ty(ir), op.value(ir).ty(ir));
    ensure!(found == wanted, "the new element must be {wanted}, but is {found}");
    Ok(())
}

pub fn dma_start(op: DmaStartOp, ir: &Ir) -> Result {
    let mut types = op.iter_operands(ir).map(|operand| operand.ty(ir));
    for (role, extra_indices) in [("source", 0), ("destination", 1), ("tag", 0)] {
        let Some(memref) = types.next() else { bail!("its {role} is missing") };
        ensure!(memref.is_ranked_memref(), "its {role} must be a ranked memref, but is {memref}");
        let wanted = memref.rank().unwrap_or(0) + extra_indices;
        let found = types.by_ref().take(wanted).filter(|ty| ty.is_index()).count();
        ensure!(found == wanted, "{wanted} operands of type index must follow its {role}, a {memref}");
    }
    ensure!(
        matches!(types.len(), 0 | 2) && types.all(Type::is_index),
        "only a stride and the number of elements for each stride, both of type index, may follow its tag"
    );
    Ok(())
}

pub fn dma_wait(op: DmaWaitOp, ir: &Ir) -> Result {
    verify_subscripts(ir, *op, op.tag_mem_ref(ir), DmaWaitOp::TAG_INDICES)
}

pub fn assumed_alignment(op: AssumeAlignmentOp, ir: &Ir) -> Result {
    let alignment = op.alignment(ir);
    ensure!(alignment.count_ones() == 1, "the alignment must be a power of two, but is {alignment}");
    Ok(())
}

pub fn distinct_objects(op: Op, ir: &Ir) -> Result {
    ensure!(op.operand_count(ir) > 0, "needs at least one operand");
    Ok(())
}

/// Checks that each static entry of `in_type`, a part of the type `result`, is `given`.
fn agrees_with_type(what: &str, given: &[i64], in_type: &[i64], result: Type) -> Result {
    match given.iter().zip(in_type).position(|(given, &in_type)| in_type != DYNAMIC && *given != in_type) {
        Some(position) => {
            bail!("{what} {position} must be the constant {}, as {result} says", in_type[position])
        }
        None => Ok(()),
    }
}

pub fn reinterpret_cast(op: ReinterpretCastOp, ir: &Ir) -> Result {
    let (source, result) = source_and_result(ir, *op);
    same_memory_space(source, result)?;
    verify_same_element(source, result)?;
    let [offsets, sizes, strides] = slice_numbers(ir, &op);
    let (strides_in_type, offset_in_type) = result.strides_and_offset().unwrap_or_default();
    agrees_with_type("size", sizes, shape_of(ir, op.result(ir)), result)?;
    agrees_with_type("offset", offsets, &[offset_in_type], result)?;
    agrees_with_type("stride", strides, &strides_in_type, result)
}

pub fn subview(op: SubViewOp, ir: &Ir) -> Result {
    let (source, result) = source_and_result(ir, *op);
    same_memory_space(source, result)?;
    let numbers @ [offsets, sizes, strides] = slice_numbers(ir, &op);
    let Some((_, offset)) = slice_layout(source, offsets, strides) else { bail!("{source} must be strided") };
    verify_slice_type(source, sizes, result)?;
    ensure!(
        result.strides_and_offset().is_some_and(|layout| layout.1 == offset) && op.kept_dims(ir).is_some(),
        "{result} must have the offset and strides of the slice, which is a {}",
        subview_type(source, &Slice::of(ir, &op), None).unwrap_or(source)
    );
    verify_in_bounds(source, numbers)
}

pub fn reshape(op: ReshapeOp, ir: &Ir) -> Result {
    let (source, result) = source_and_result(ir, *op);
    verify_same_element(source, result)?;
    [source, result].into_iter().try_for_each(identity_layout)?;
    reshapes::verify_shape_operand(op.shape(ir).ty(ir), result)
}

fn groups(reassociation: Attr, expanded: Type, collapsed: Type) -> Result {
    reshapes::verify_groups(reassociation, expanded, collapsed)?;
    let is_one_element = || expanded.element_count() == Some(1);
    ensure!(
        collapsed.rank() != Some(0) || is_one_element(),
        "{expanded} must have one element, as {collapsed} has"
    );
    Ok(())
}

fn has_result_type(result: Type, wanted: Option<Type>) -> Result {
    let Some(wanted) = wanted else { bail!("the dimensions of each group must be contiguous in memory") };
    ensure!(result == wanted, "its result must be {wanted}, but is {result}");
    Ok(())
}

pub fn expand_shape(op: ExpandShapeOp, ir: &Ir) -> Result {
    let (source, result) = source_and_result(ir, *op);
    groups(op.required_attr_of(ir, ExpandShapeOp::REASSOCIATION), result, source)?;
    let shape = shape_of(ir, op.result(ir));
    has_result_type(result, expanded_type(source, shape, &op.reassociation(ir)))?;
    reshapes::verify_output_shape::<MemRefs>(*op, ir)?;
    agrees_with_type("size", op.static_output_shape(ir), shape, result)
}

pub fn collapse_shape(op: CollapseShapeOp, ir: &Ir) -> Result {
    let (source, result) = source_and_result(ir, *op);
    groups(op.required_attr_of(ir, CollapseShapeOp::REASSOCIATION), source, result)?;
    has_result_type(result, collapsed_type(source, &op.reassociation(ir)))
}

pub fn transpose(op: TransposeOp, ir: &Ir) -> Result {
    let ((source, result), permutation) = (source_and_result(ir, *op), op.permutation(ir));
    let Some(wanted) = transposed_type(source, permutation) else {
        bail!("{permutation} is no permutation of the dimensions of {source}");
    };
    let is_equivalent = result.with_layout(wanted.layout()) == wanted
        && result.strides_and_offset() == wanted.strides_and_offset();
    ensure!(
        is_equivalent,
        "its result must be {wanted} or the same with another spelling of the layout, but is {result}"
    );
    Ok(())
}

pub fn view(op: ViewOp, ir: &Ir) -> Result {
    let (source, result) = source_and_result(ir, *op);
    [source, result].into_iter().try_for_each(identity_layout)?;
    same_memory_space(source, result)?;
    verify_dynamic_sizes(ir, *op, ViewOp::SIZES)
}
