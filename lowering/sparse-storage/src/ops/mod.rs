//! What each op on sparse tensors becomes.

mod arrays;
mod buffers;
mod extract;
mod files;
mod loops;
mod print;
mod rearrange;
pub mod specifiers;

pub use arrays::may_write_array;
use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Eq;
use terrace_arith::ConstantOp;
use terrace_bufferization::{AllocTensorOp, DeallocTensorOp};
use terrace_sparse_tensor::{self as sparse, Direction, SparseFormat};
use terrace_tensor as tensor;

use crate::helpers::Helpers;
use crate::scalars::is_number;
use crate::storage::{level_parts, to_dims, to_levels};
use crate::walk::stored_count;
use crate::{Emit, Storage, flatten, insertion};

/// Matches `$op` by its kind, and rebinds it as that.
macro_rules! by_kind {
    ($op:ident in $ir:ident { $($($kind:ty)|+ => $body:expr,)* } else $otherwise:expr) => {
        $($(if let Some($op) = $op.cast::<$kind>($ir) { let _ = $op; $body } else)+)* { $otherwise }
    };
}

/// Replaces `op` if it is a loop over entries.
pub fn lower_loop(b: &mut Builder<'_>, helpers: &mut Helpers, op: Op) -> Result {
    if op.iter_operands(b).chain(op.iter_results(b)).any(|value| !holds_numbers(value.ty(b))) {
        bail!("cannot store a sparse tensor whose elements are not integers, floats or complex floats");
    }
    let results = by_kind!(op in b {
        sparse::ForeachOp => loops::foreach(b, helpers, op)?,
        sparse::IterateOp => loops::iterate(b, op)?,
        sparse::CoIterateOp => loops::coiterate(b, op)?,
        sparse::ExtractValueOp => smallvec![loops::extract_value(b, op)?],
    } else return Ok(()));
    b.replace_op(op, &results);
    Ok(())
}

fn holds_numbers(ty: Type) -> bool {
    !SparseFormat::describes(ty) || is_number(ty.element_or_self())
}

/// Replaces `op`, unless it only passes values on.
pub fn lower(b: &mut Builder<'_>, helpers: &mut Helpers, op: Op) -> Result {
    // Reading a file may fail, which is worth knowing even if the tensor is not.
    if op.result_count(b) > 0 && op.is_unused(b) && is_memory_effect_free(b, op) && !op.is::<sparse::NewOp>(b)
    {
        b.erase_op(op);
        return Ok(());
    }
    let results = match one_result(b, helpers, op)? {
        Some(result) if helpers.may_write_arrays && makes_own_tensor(b, op) => smallvec![unshared(b, result)],
        Some(result) => smallvec![result],
        None => by_kind!(op in b {
            sparse::TranslateOp => translate(b, op)?,
            sparse::DisassembleOp => arrays::disassemble(b, op),
            sparse::PushBackOp => buffers::push_back(b, op),
            sparse::ExpandOp => buffers::expand(b, op),
            sparse::SortOp => buffers::sort(b, helpers, op),
            sparse::PrintOp => print::print(b, helpers, op),
            sparse::OutOp => files::write(b, helpers, op)?,
            DeallocTensorOp => Values::new(),
        } else return leave_or_densify(b, helpers, op)),
    };
    b.replace_op(op, &results);
    Ok(())
}

/// Whether `op` gives a sparse tensor that is no view, although it may have been given the arrays of an operand.
fn makes_own_tensor(ir: &Ir, op: Op) -> bool {
    (op.is::<AllocTensorOp>(ir) || op.is::<sparse::AssembleOp>(ir) || op.is::<sparse::ConvertOp>(ir))
        && SparseFormat::describes(op.result(ir, 0).ty(ir))
}

fn unshared(b: &mut Builder<'_>, tensor: Value) -> Value {
    let mut storage = Storage::of(b, tensor);
    for array in &mut storage.arrays {
        *array = AllocTensorOp::build(b, array.ty(b), &[], Some(*array), None).result(b);
    }
    storage.tensor(b)
}

fn one_result(b: &mut Builder<'_>, helpers: &mut Helpers, op: Op) -> Result<Option<Value>> {
    let &[result] = &op.results(b)[..] else { return Ok(None) };
    let ty = result.ty(b);
    if let Some(sizes) = insertion::empty_sizes(b, result) {
        return Ok(Some(Storage::unfilled(b, ty, &sizes).empty(b)));
    }
    Ok(by_kind!(op in b {
        sparse::NewOp => Some(files::read(b, helpers, op)?),
        sparse::HasRuntimeLibraryOp => Some(ConstantOp::bool(b, false)),
        sparse::LoadOp => Some(op.tensor(b)),
        AllocTensorOp => op.copy(b),
        ConstantOp => constant(b, helpers, op),
        sparse::AssembleOp => Some(arrays::assemble(b, helpers, op)),
        sparse::ValuesOp | sparse::CoordinatesBufferOp | sparse::PositionsOp | sparse::CoordinatesOp =>
            Some(arrays::view(b, op.as_op())),
        sparse::NumberOfEntriesOp => stored_count(b, op.tensor(b)),
        sparse::LevelSizeOp => {
            let sizes = insertion::shape_of(b, op.operand(b, 0)).level_sizes(b);
            Some(choose(b, &sizes, op.level(b)))
        },
        tensor::DimOp => {
            let sizes = insertion::shape_of(b, op.operand(b, 0)).sizes;
            Some(choose(b, &sizes, op.index(b)))
        },
        tensor::RankOp => op.tensor(b).ty(b).rank().map(|rank| b.index(rank as i64)),
        sparse::SliceOffsetOp => Some(Storage::of(b, op.slice(b)).windows[op.dim(b) as usize].offset),
        sparse::SliceStrideOp => Some(Storage::of(b, op.slice(b)).windows[op.dim(b) as usize].stride),
        sparse::ReinterpretMapOp => Some(reinterpret_map(b, op.source(b), ty)),
        tensor::ExtractOp => Some(extract::extract(b, op)),
        tensor::InsertOp => insertion::insert(b, op),
        sparse::CompressOp => insertion::compress(b, op),
        sparse::InitSpecifierOp => Some(specifiers::init(b, op)),
        sparse::GetSpecifierOp => Some(specifiers::get(b, op)),
        sparse::SetSpecifierOp => Some(specifiers::set(b, op)),
        sparse::ConvertOp | sparse::ReorderCooOp | tensor::CastOp => {
            let source = op.operand(b, 0);
            let is_ranked = ty.is_ranked_tensor() && source.ty(b).is_ranked_tensor();
            is_ranked.then(|| rearrange::convert(b, helpers, source, ty))
        },
        sparse::ConcatenateOp => Some(rearrange::concatenate(b, helpers, *op, op.dimension(b) as usize)),
        tensor::ConcatOp => Some(rearrange::concatenate(b, helpers, *op, op.dim(b) as usize)),
        tensor::PadOp => rearrange::pad(b, helpers, op),
        tensor::ExtractSliceOp => rearrange::extract_slice(b, helpers, op),
        tensor::ReshapeOp => rearrange::reshape(b, helpers, op),
        tensor::ExpandShapeOp => Some(rearrange::expand_shape(b, helpers, op)),
        tensor::CollapseShapeOp => Some(rearrange::collapse_shape(b, helpers, op)),
    } else None))
}

/// Has an op that knows nothing of sparse tensors work on dense copies of them.
fn leave_or_densify(b: &mut Builder<'_>, helpers: &mut Helpers, op: Op) -> Result {
    if flatten::passes_values_on(b, op) {
        return Ok(());
    }
    ensure!(
        op.def(b).dialect != "sparse_tensor",
        "has no meaning here, outside a kernel or loop over sparse tensors"
    );
    let is_sparse = |ir: &Ir, value: &Value| SparseFormat::describes(value.ty(ir));
    let holds_sparse = op.regions(b).flat_map(|region| region.arguments(b)).any(|value| is_sparse(b, &value));
    ensure!(!holds_sparse, "cannot pass a sparse tensor to its region");
    for (index, operand) in op.operands(b).into_iter().enumerate() {
        if is_sparse(b, &operand) {
            let dense = rearrange::convert(b, helpers, operand, operand.ty(b).with_encoding(None));
            b.set_operand(op, index, dense);
        }
    }
    b.point = InsertPoint::after(b, op);
    for result in op.results(b) {
        if is_sparse(b, &result) {
            let (ty, uses) = (result.ty(b), result.uses(b).collect::<Vec<_>>());
            b.set_type(result, ty.with_encoding(None));
            let sparse = rearrange::convert(b, helpers, result, ty);
            uses.into_iter().for_each(|used| b.set_operand(used.op, used.index, sparse));
        }
    }
    Ok(())
}

fn constant(b: &mut Builder<'_>, helpers: &mut Helpers, op: ConstantOp) -> Option<Value> {
    let (value, ty) = (op.constant_value(b)?, op.result(b).ty(b));
    let plain = match *value.kind() {
        AttrKind::Sparse { indices, values, .. } => Attr::sparse(ty.with_encoding(None), indices, values),
        _ => value.as_elements()?.reshape(ty.with_encoding(None))?,
    };
    let plain = ConstantOp::of(b, plain);
    Some(rearrange::convert(b, helpers, plain, ty))
}

/// The one of `sizes` that has the number `index`.
fn choose(b: &mut Builder<'_>, sizes: &[Value], index: Value) -> Value {
    (1..).zip(&sizes[1..]).fold(sizes[0], |other, (number, &size)| {
        let is_chosen = b.compare(Eq, index, number);
        b.select(is_chosen, size, other)
    })
}

fn translate(b: &mut Builder<'_>, op: sparse::TranslateOp) -> Result<Values> {
    let (format, inputs) = (op.encoder(b).format(), op.inputs(b));
    ensure!(
        format.dim_to_level.symbols() == 0,
        "cannot apply a map with symbols, since nothing gives their values"
    );
    Ok(if op.direction(b) == Direction::DimToLevel {
        to_levels(b, &format, &inputs)
    } else {
        to_dims(b, &format, &inputs)
    })
}

fn reinterpret_map(b: &mut Builder<'_>, source: Value, ty: Type) -> Value {
    let old = Storage::of(b, source);
    let format = SparseFormat::of(ty).unwrap_or_else(|| old.format.clone());
    let sizes =
        if old.windows.is_empty() { old.level_sizes(b) } else { to_levels(b, &old.format, &old.sizes) };
    let last: Values = sizes.into_iter().map(|size| b.sub(size, 1)).collect();
    let sizes: Values = to_dims(b, &format, &last).into_iter().map(|last| b.add(last, 1)).collect();
    let mut new = Storage::unfilled(b, ty, &sizes);
    if old.windows.len() == new.windows.len() {
        for ((from, _), (to, _)) in level_parts(&old.format).zip(level_parts(&format)) {
            if let Some(&window) = old.windows.get(from) {
                new.windows[to] = window;
            }
        }
    }
    Storage { arrays: old.arrays, ..new }.tensor(b)
}
