//! Hints for LLVM's loop optimisations. A `followup` annotates a loop that the optimisation makes.

use terrace_api::prelude::*;

use super::AccessGroupAttr;

attr_spec! {
    pub FusedLocation: AnyAttr = "a fused location",
        |attr| matches!(attr.as_location(), Some(LocationKind::Fused { .. }));
}

attributes! { dialect "llvm" as LOOP_ATTRIBUTES;
    /// How to vectorise a loop.
    LoopVectorizeAttr = "loop_vectorize" {
        parameters(
            disable: optional BoolAttr, predicateEnable: optional BoolAttr, scalableEnable: optional BoolAttr,
            width: optional IntegerAttr, followupVectorized: optional LoopAnnotationAttr,
            followupEpilogue: optional LoopAnnotationAttr, followupAll: optional LoopAnnotationAttr
        )
        format("<" struct(params) ">") alias("loop_vectorize")
    }
    /// How many iterations of a loop to interleave.
    LoopInterleaveAttr = "loop_interleave" {
        parameters(count: IntegerAttr) format("<" struct(params) ">") alias("loop_interleave")
    }
    /// How to unroll a loop.
    LoopUnrollAttr = "loop_unroll" {
        parameters(
            disable: optional BoolAttr, count: optional IntegerAttr, runtimeDisable: optional BoolAttr,
            full: optional BoolAttr, followupUnrolled: optional LoopAnnotationAttr,
            followupRemainder: optional LoopAnnotationAttr, followupAll: optional LoopAnnotationAttr
        )
        format("<" struct(params) ">") alias("loop_unroll")
    }
    /// How to unroll a loop and fuse the copies of its inner loop.
    LoopUnrollAndJamAttr = "loop_unroll_and_jam" {
        parameters(
            disable: optional BoolAttr, count: optional IntegerAttr, followupOuter: optional LoopAnnotationAttr,
            followupInner: optional LoopAnnotationAttr, followupRemainderOuter: optional LoopAnnotationAttr,
            followupRemainderInner: optional LoopAnnotationAttr, followupAll: optional LoopAnnotationAttr
        )
        format("<" struct(params) ">") alias("loop_unroll_and_jam")
    }
    /// Whether to move invariant code out of a loop.
    LoopLICMAttr = "loop_licm" {
        parameters(disable: optional BoolAttr, versioningDisable: optional BoolAttr)
        format("<" struct(params) ">") alias("loop_licm")
    }
    /// How to split a loop into several.
    LoopDistributeAttr = "loop_distribute" {
        parameters(
            disable: optional BoolAttr, followupCoincident: optional LoopAnnotationAttr,
            followupSequential: optional LoopAnnotationAttr, followupFallback: optional LoopAnnotationAttr,
            followupAll: optional LoopAnnotationAttr
        )
        format("<" struct(params) ">") alias("loop_distribute")
    }
    /// How to overlap the iterations of a loop.
    LoopPipelineAttr = "loop_pipeline" {
        parameters(disable: optional BoolAttr, initiationinterval: optional IntegerAttr)
        format("<" struct(params) ">") alias("loop_pipeline")
    }
    /// How many iterations have been peeled off a loop.
    LoopPeeledAttr = "loop_peeled" {
        parameters(count: optional IntegerAttr) format("<" struct(params) ">") alias("loop_peeled")
    }
    /// Whether to move conditions out of a loop.
    LoopUnswitchAttr = "loop_unswitch" {
        parameters(partialDisable: optional BoolAttr) format("<" struct(params) ">") alias("loop_unswitch")
    }
    /// All the hints for one loop, which its back edges carry.
    LoopAnnotationAttr = "loop_annotation" {
        parameters(
            disableNonforced: optional BoolAttr, vectorize: optional LoopVectorizeAttr,
            interleave: optional LoopInterleaveAttr, unroll: optional LoopUnrollAttr,
            unrollAndJam: optional LoopUnrollAndJamAttr, licm: optional LoopLICMAttr,
            distribute: optional LoopDistributeAttr, pipeline: optional LoopPipelineAttr,
            peeled: optional LoopPeeledAttr, unswitch: optional LoopUnswitchAttr, mustProgress: optional BoolAttr,
            isVectorized: optional BoolAttr, startLoc: optional FusedLocation, endLoc: optional FusedLocation,
            parallelAccesses: List<AccessGroupAttr> = &[]
        )
        format("<" struct(params) ">") alias("loop_annotation")
    }
}
