//! `--lower-affine`.

mod control;
mod digits;
pub(crate) mod expand;
mod index_ops;

use expand::{expand_all, expand_extreme};
pub use index_ops::ExpandIndexOps;
use terrace_affine as affine;
use terrace_api::prelude::*;
use terrace_arith::{MaxSIOp, MinSIOp};
use terrace_conversion::{Conversion, Converter};
use terrace_memref as memref;
use terrace_rewrite::{Pass, PassContext};
use terrace_vector as vector;

/// Turns affine ops into arith, memref, scf and vector ops.
#[derive(Clone, Debug, Default)]
pub struct LowerAffine;

impl Pass for LowerAffine {
    const NAME: &str = "lower-affine";
    const DOC: &str = "Turns affine ops into arith, memref, scf and vector ops";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        Conversion::new()
            .forbid_dialect("affine")
            .fold_where(|def| !matches!(def.dialect, "arith" | "memref" | "scf" | "vector"))
            .pattern(affine::ApplyOp::def(), |op, c| lower_map(op, c, MinSIOp::def()))
            .pattern(affine::MinOp::def(), |op, c| lower_map(op, c, MinSIOp::def()))
            .pattern(affine::MaxOp::def(), |op, c| lower_map(op, c, MaxSIOp::def()))
            .pattern(affine::DelinearizeIndexOp::def(), |op, c| {
                let digits = digits::delinearize(op, c);
                c.replace(op, &digits);
                Some(())
            })
            .pattern(affine::LinearizeIndexOp::def(), |op, c| {
                let index = digits::linearize(op, c);
                c.replace(op, &[index]);
                Some(())
            })
            .pattern(affine::ForOp::def(), control::lower_for)
            .pattern(affine::ParallelOp::def(), control::lower_parallel)
            .pattern(affine::IfOp::def(), control::lower_if)
            .untyped_pattern(affine::LoadOp::def(), |op, c| lower_access(op, c, memref::LoadOp::def()))
            .untyped_pattern(affine::VectorLoadOp::def(), |op, c| lower_access(op, c, vector::LoadOp::def()))
            .untyped_pattern(affine::VectorStoreOp::def(), |op, c| {
                lower_access(op, c, vector::StoreOp::def())
            })
            .untyped_pattern(affine::StoreOp::def(), |op, c| lower_access(op, c, memref::StoreOp::def()))
            .pattern(affine::PrefetchOp::def(), lower_prefetch)
            .untyped_pattern(affine::DmaStartOp::def(), lower_dma)
            .untyped_pattern(affine::DmaWaitOp::def(), lower_dma)
            .apply(ir, op)
    }
}

fn lower_map(op: affine::MapOp, c: &mut Converter<'_>, choose: &'static OpDef) -> Option<()> {
    let applied = op.applied_map(c);
    let value = expand_extreme(c, applied.map, &applied.operands, choose)?;
    c.replace(op, &[value]);
    Some(())
}

/// Replaces a load or store by an op of `def`, which takes any stored value, the memref and its subscripts.
fn lower_access(op: Op, c: &mut Converter<'_>, def: &'static OpDef) -> Option<()> {
    let access = affine::Access::of(c, op)?;
    let mut spec = OpSpec::new(def);
    match access.is_write {
        true => spec.operands.push(access.value),
        false => spec.result_types.push(access.value.ty(c)),
    }
    spec.operands.push(access.memref);
    spec.operands.extend(expand_all(c, access.subscripts.map, &access.subscripts.operands)?);
    let new = c.create(&spec);
    c.replace_with(op, new);
    Some(())
}

fn lower_prefetch(op: affine::PrefetchOp, c: &mut Converter<'_>) -> Option<()> {
    let (buffer, map, operands) = (op.memref(c), op.map(c), op.indices(c));
    let (is_write, locality, is_data) = (op.is_write(c), op.locality_hint(c), op.is_data_cache(c));
    let subscripts = expand_all(c, map, &operands)?;
    memref::PrefetchOp::build(c, buffer, &subscripts, is_write, locality, is_data);
    c.replace(op, &[]);
    Some(())
}

fn lower_dma(op: Op, c: &mut Converter<'_>) -> Option<()> {
    let (old, buffers) = (op.operands(c), affine::dma_buffers(c, op).collect::<Vec<_>>());
    let is_start = op.is::<affine::DmaStartOp>(c);
    let mut spec = OpSpec::new(if is_start { memref::DmaStartOp::def() } else { memref::DmaWaitOp::def() });
    let mut tag_position = 0;
    for buffer in &buffers {
        tag_position = spec.operands.len();
        spec.operands.push(old[buffer.position]);
        spec.operands.extend(expand_all(c, buffer.map, &old[buffer.position + 1..buffer.end()])?);
    }
    let (&count, strides) = old[buffers.last()?.end()..].split_first()?;
    // `memref.dma_start` has the count before the tag.
    spec.operands.insert(if is_start { tag_position } else { spec.operands.len() }, count);
    spec.operands.extend_from_slice(strides);
    c.create(&spec);
    c.replace(op, &[]);
    Some(())
}
