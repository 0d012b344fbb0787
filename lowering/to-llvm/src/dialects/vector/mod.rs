//! Vectors of any rank, row by row. A scalable row is only ever moved or computed on as a whole.

mod compute;
mod lanes;
mod masks;
mod memory;
mod print;
mod rows;
mod transfer;

use terrace_api::prelude::*;
use terrace_conversion::{Conversion, Converter};
use terrace_llvm as llvm;
use terrace_vector::{self as vector, MaskOp, dims_of, sizes_of};

use self::rows::Rows;
use crate::elementwise::{MOST_PIECES, renames};
use crate::types::require_lowered_types;
use crate::{ContractLowering, Options};

/// What stands for the results of an op that runs under the mask, if any, of a `vector.mask`.
type Maskable = fn(Op, &mut Converter<'_>, Option<Value>) -> Option<Values>;

type MaskableOps = [(&'static OpDef, Maskable); 7];

fn maskable_ops(options: Options) -> MaskableOps {
    let contract: Maskable = match options.contract_lowering {
        ContractLowering::OuterProduct => |op, c, mask| compute::contract(OpKind::assume(op), c, mask, true),
        _ => |op, c, mask| compute::contract(OpKind::assume(op), c, mask, false),
    };
    [
        (vector::ContractionOp::def(), contract),
        (vector::OuterProductOp::def(), |op, c, mask| compute::outer_product(OpKind::assume(op), c, mask)),
        (vector::ReductionOp::def(), |op, c, mask| compute::reduce(OpKind::assume(op), c, mask)),
        (vector::MultiDimReductionOp::def(), |op, c, mask| compute::reduce_dims(OpKind::assume(op), c, mask)),
        (vector::TransferReadOp::def(), |op, c, mask| transfer::read(OpKind::assume(op), c, mask)),
        (vector::TransferWriteOp::def(), |op, c, mask| transfer::write(OpKind::assume(op), c, mask)),
        (vector::GatherOp::def(), |op, c, mask| memory::gather(OpKind::assume(op), c, mask)),
    ]
}

pub fn add_rules(conversion: &mut Conversion, options: Options) {
    let maskable = maskable_ops(options);
    for (def, lower) in maskable {
        add(
            conversion,
            def,
            move |op: Op, c| if MaskOp::around(c, op).is_some() { None } else { lower(op, c, None) },
        );
    }
    add(conversion, MaskOp::def(), move |op, c| masked(op, c, &maskable));
    add(conversion, vector::ConstantMaskOp::def(), masks::constant);
    add(conversion, vector::CreateMaskOp::def(), masks::create);
    add(conversion, vector::StepOp::def(), masks::step);
    add(conversion, vector::ScanOp::def(), compute::scan);
    add(conversion, vector::PrintOp::def(), print::print);

    add(conversion, vector::BroadcastOp::def(), lanes::broadcast);
    add(conversion, vector::ShapeCastOp::def(), lanes::shape_cast);
    add(conversion, vector::TransposeOp::def(), lanes::transpose);
    add(conversion, vector::ShuffleOp::def(), lanes::shuffle);
    add(conversion, vector::InterleaveOp::def(), lanes::interleave);
    add(conversion, vector::DeinterleaveOp::def(), lanes::deinterleave);
    add(conversion, vector::ExtractOp::def(), lanes::extract);
    add(conversion, vector::InsertOp::def(), lanes::insert);
    add(conversion, vector::ExtractStridedSliceOp::def(), lanes::extract_slice);
    add(conversion, vector::InsertStridedSliceOp::def(), lanes::insert_slice);
    add(conversion, vector::ToElementsOp::def(), lanes::to_elements);
    add(conversion, vector::FromElementsOp::def(), lanes::from_elements);
    add(conversion, vector::ScalableInsertOp::def(), lanes::insert_into_scalable);

    add(conversion, vector::LoadOp::def(), memory::load);
    add(conversion, vector::StoreOp::def(), memory::store);
    add(conversion, vector::MaskedLoadOp::def(), memory::masked_load);
    add(conversion, vector::MaskedStoreOp::def(), memory::masked_store);
    add(conversion, vector::ExpandLoadOp::def(), memory::expand_load);
    add(conversion, vector::CompressStoreOp::def(), memory::compress_store);
    add(conversion, vector::ScatterOp::def(), memory::scatter);
    add(conversion, vector::TypeCastOp::def(), memory::type_cast);

    conversion
        .pattern(vector::BitCastOp::def(), super::arith::bitcast)
        .rename(vector::VectorScaleOp::def(), llvm::VScaleOp::def())
        .pattern(vector::ScalableExtractOp::def(), |op, c| {
            require_lowered_types(c, op)?;
            c.recreate_as(op, llvm::VectorExtractOp::def()).map(drop)
        });
    renames! { conversion, vector: FmaOp => FMulAddOp }
}

/// Adds a pattern that gives the results of an op which passes [`require_lowerable`].
fn add<T: OpKind>(
    conversion: &mut Conversion,
    def: &'static OpDef,
    lower: impl Fn(T, &mut Converter<'_>) -> Option<Values> + Send + Sync + 'static,
) {
    conversion.pattern(def, move |op: Op, c| {
        require_lowerable(c, op)?;
        let results = lower(T::assume(op), c)?;
        c.replace(op, &results);
        Some(())
    });
}

/// Passes if LLVM has all the types of `op`, and its vectors are small enough to take apart.
fn require_lowerable(c: &mut Converter<'_>, op: Op) -> Option<()> {
    require_lowered_types(c, op)?;
    let mut counts =
        op.iter_operands(c).chain(op.iter_results(c)).map(|value| element_count(sizes_of(value.ty(c))));
    counts.all(|count| count.is_some_and(|count| count <= MOST_PIECES)).then_some(())
}

fn masked(op: MaskOp, c: &mut Converter<'_>, maskable: &MaskableOps) -> Option<Values> {
    let (mask, passthru, inner) = (op.mask(c), op.passthru(c), op.masked_op(c));
    let read = inner.and_then(|inner| inner.cast::<vector::TransferReadOp>(c));
    // The mask as it lies over the result.
    let chooser = match (passthru, read) {
        (None, _) => None,
        (Some(_), Some(read)) => Some(transfer::mask_rows(read, c, mask)?),
        (Some(passthru), None) => {
            Some((dims_of(passthru.ty(c)) == dims_of(mask.ty(c))).then(|| Rows::of(c, mask))?)
        }
    };
    let results = match inner {
        Some(inner) => {
            let (_, lower) = maskable.iter().find(|(def, _)| *def == inner.def(c))?;
            require_lowerable(c, inner)?;
            lower(inner, c, Some(mask))?
        }
        None => {
            let exit = op.mask_region(c).entry(c)?.last_op(c)?;
            c.operands(exit)
        }
    };
    let Some((passthru, chooser)) = passthru.zip(chooser) else { return Some(results) };
    let (ty, passed) = (passthru.ty(c), Rows::of(c, passthru));
    let mut chosen = Rows::unpack(c, ty, *results.first()?);
    chosen.keep_where(c, &chooser, &passed);
    Some(smallvec![chosen.pack(c, ty)])
}
