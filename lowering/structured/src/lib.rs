//! The passes that take structure apart: linalg to loops, loops to branches, and views to index arithmetic.
//!
//! Each has the name of MLIR's pass and prints what that prints, except where `docs/lowering.md` says otherwise.

mod affine_to_scf;
mod arith_expand;
mod arithmetic;
mod complex_to_standard;
mod control_flow;
mod elementwise_to_linalg;
mod expand_realloc;
mod fold_aliases;
mod fuse;
mod generalize;
mod linalg_to_loops;
mod multi_reduction;
mod normalize_memrefs;
mod scf_to_cf;
mod strided_metadata;
mod tensor_to_linalg;
mod vector_mask;
mod vector_to_scf;

pub use affine_to_scf::{ExpandIndexOps, LowerAffine};
pub use arith_expand::{ArithExpand, EmulateSmallFloats};
pub use complex_to_standard::ComplexToStandard;
pub use elementwise_to_linalg::ElementwiseToLinalg;
pub use expand_realloc::ExpandRealloc;
pub use fold_aliases::FoldMemRefAliases;
pub use fuse::{FuseElementwiseOps, FusionFilter, fusion_patterns};
pub use generalize::{GeneralizeNamedOps, generalize};
pub use linalg_to_loops::{LinalgToAffineLoops, LinalgToLoops, LinalgToParallelLoops};
pub use multi_reduction::LowerMultiReduction;
pub use normalize_memrefs::NormalizeMemRefs;
pub use scf_to_cf::ScfToCf;
pub use strided_metadata::ExpandStridedMetadata;
pub use tensor_to_linalg::TensorToLinalg;
use terrace_api::prelude::*;
use terrace_rewrite::{PassRegistry, PatternSet};
pub use vector_mask::LowerVectorMask;
pub use vector_to_scf::VectorToScf;

/// Adds every pass of this crate to `registry`.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<ArithExpand>();
    registry.register::<ComplexToStandard>();
    registry.register::<ElementwiseToLinalg>();
    registry.register::<ExpandIndexOps>();
    registry.register::<EmulateSmallFloats>();
    registry.register::<ExpandRealloc>();
    registry.register::<ExpandStridedMetadata>();
    registry.register::<FoldMemRefAliases>();
    registry.register::<FuseElementwiseOps>();
    registry.register::<GeneralizeNamedOps>();
    registry.register::<LinalgToAffineLoops>();
    registry.register::<LinalgToLoops>();
    registry.register::<LinalgToParallelLoops>();
    registry.register::<LowerAffine>();
    registry.register::<LowerMultiReduction>();
    registry.register::<LowerVectorMask>();
    registry.register::<NormalizeMemRefs>();
    registry.register::<ScfToCf>();
    registry.register::<TensorToLinalg>();
    registry.register::<VectorToScf>();
}

/// What every greedy pass starts from: the simplifications that are folds in MLIR and patterns here.
fn folds<'a>() -> PatternSet<'a> {
    PatternSet::new().with_canonicalizations_of(terrace_memref::ExtractStridedMetadataOp::def())
}

fn is_structured(def: &OpDef) -> bool {
    def.interfaces.get::<InterfaceSlot<dyn terrace_linalg::Structured>>().is_some()
}
