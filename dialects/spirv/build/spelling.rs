//! Where MLIR's text differs from the grammar.

use crate::enums::Case;

/// The enum, the grammar's name for a case, and MLIR's.
const RENAMED: &[(&str, &str, &str)] = &[
    ("Capability", "BFloat16ConversionINTEL", "Bfloat16ConversionINTEL"),
    ("Capability", "BlockingPipesALTERA", "BlockingPipesALTERA"),
    ("Capability", "ComputeDerivativeGroupLinearKHR", "ComputeDerivativeGroupLinearNV"),
    ("Capability", "ComputeDerivativeGroupQuadsKHR", "ComputeDerivativeGroupQuadsNV"),
    ("Capability", "GroupNonUniformPartitionedEXT", "GroupNonUniformPartitionedNV"),
    ("Capability", "LongCompositesINTEL", "LongConstantCompositeINTEL"),
    ("Capability", "OptNoneEXT", "OptNoneINTEL"),
    ("Capability", "StorageTensorArrayDynamicIndexingARM", "StorageTensorArrayDynamicIndexingEXT"),
    ("Capability", "StorageTensorArrayNonUniformIndexingARM", "StorageTensorArrayNonUniformIndexingEXT"),
    ("Capability", "UniformAndStorageBuffer16BitAccess", "StorageUniform16"),
    ("CooperativeMatrixOperands", "MatrixASignedComponentsKHR", "ASigned"),
    ("CooperativeMatrixOperands", "MatrixBSignedComponentsKHR", "BSigned"),
    ("CooperativeMatrixOperands", "MatrixCSignedComponentsKHR", "CSigned"),
    ("CooperativeMatrixOperands", "MatrixResultSignedComponentsKHR", "ResultSigned"),
    ("CooperativeMatrixOperands", "SaturatingAccumulationKHR", "AccSat"),
    ("CooperativeMatrixUse", "MatrixAccumulatorKHR", "MatrixAcc"),
    ("ExecutionMode", "DerivativeGroupLinearKHR", "DerivativeGroupLinearNV"),
    ("ExecutionMode", "DerivativeGroupQuadsKHR", "DerivativeGroupQuadsNV"),
    ("FPFastMathMode", "AllowContract", "AllowContractFastINTEL"),
    ("FPFastMathMode", "AllowReassoc", "AllowReassocINTEL"),
    ("FunctionControl", "OptNoneEXT", "OptNoneINTEL"),
    ("LoadCacheControl", "InvalidateAfterReadINTEL", "InvalidateAfterR"),
];

/// The enum, a flag, and the lower flag that it is printed just before.
const PRINTED_EARLY: &[(&str, &str, &str)] = &[
    ("ImageOperands", "Offsets", "ZeroExtend"),
    ("LoopControl", "LoopCoalesceINTEL", "MaxConcurrencyINTEL"),
    ("LoopControl", "MaxInterleavingINTEL", "DependencyArrayINTEL"),
    ("LoopControl", "SpeculatedIterationsINTEL", "PipelineEnableINTEL"),
];

/// How a case of the enum `kind` is written, given its name in the grammar.
pub fn case_name(kind: &str, name: &str) -> String {
    if let Some(&(.., renamed)) = RENAMED.iter().find(|&&(of, old, _)| (of, old) == (kind, name)) {
        return renamed.into();
    }
    match kind {
        "CooperativeMatrixLayout" | "CooperativeMatrixUse" => name.replace("KHR", ""),
        "LoadCacheControl" | "StoreCacheControl" => name.replace("INTEL", ""),
        "GroupOperation" => name.replace("EXT", "NV"),
        "Dim" if !name.ends_with('D') => name.replace("Dim", ""),
        _ => name.replace("ALTERA", "INTEL"),
    }
}

/// Puts the cases of the enum `kind` in the order in which they are printed.
pub fn order_flags(kind: &str, cases: &mut Vec<Case>) {
    for &(_, early, later) in PRINTED_EARLY.iter().filter(|(of, ..)| *of == kind) {
        let position =
            |name| cases.iter().position(|case| case.name == name).expect("the grammar has this flag");
        let (from, to) = (position(early), position(later));
        let flag = cases.remove(from);
        cases.insert(to, flag);
    }
}

/// `SPV_KHR_ray_query` gives `KhrRayQuery`.
pub fn extension_identifier(name: &str) -> String {
    name.split('_').skip(1).map(|word| word[..1].to_uppercase() + &word[1..].to_lowercase()).collect()
}
