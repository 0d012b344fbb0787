//! When things came to SPIR-V, which the grammar in `rspirv` does not record.

use terrace_api::prelude::*;

use super::Requirement;
use crate::enums::Version::*;
use crate::enums::*;

impl Capability {
    /// The version that brought it, if a module that declares it should have at least that one.
    pub fn version(self) -> Version {
        use Capability::*;
        match self {
            NamedBarrier | PipeStorage | SubgroupDispatch => V1_1,
            MeshShadingEXT | RayTracingKHR => V1_4,
            ShaderLayer | ShaderViewportIndex | VulkanMemoryModel | VulkanMemoryModelDeviceScope => V1_5,
            CooperativeMatrixKHR | DemoteToHelperInvocation | UniformDecoration => V1_6,
            _ if self.is_between(GroupNonUniform, GroupNonUniformQuad) => V1_3,
            _ if self.is_between(ShaderNonUniform, StorageTexelBufferArrayNonUniformIndexing) => V1_5,
            _ if self.is_between(DotProductInputAll, DotProduct) => V1_6,
            _ => V1_0,
        }
    }

    fn is_between(self, first: Self, last: Self) -> bool {
        (first.value()..=last.value()).contains(&self.value())
    }
}

impl Extension {
    /// The version that took it in, if one has.
    pub fn core_since(self) -> Option<Version> {
        use Extension::*;
        Some(match self {
            Khr16bitStorage
            | KhrDeviceGroup
            | KhrMultiview
            | KhrShaderDrawParameters
            | KhrStorageBufferStorageClass
            | KhrVariablePointers => V1_3,
            GoogleDecorateString
            | GoogleHlslFunctionality1
            | KhrFloatControls
            | KhrNoIntegerWrapDecoration => V1_4,
            ExtDescriptorIndexing
            | ExtPhysicalStorageBuffer
            | ExtShaderViewportIndexLayer
            | Khr8bitStorage
            | KhrPhysicalStorageBuffer
            | KhrVulkanMemoryModel => V1_5,
            ExtDemoteToHelperInvocation
            | KhrIntegerDotProduct
            | KhrNonSemanticInfo
            | KhrTerminateInvocation => V1_6,
            _ => return None,
        })
    }
}

/// The version that brought a case or flag, where no capability tells.
pub fn of_case(def: &EnumDef, value: u64) -> Version {
    fn case<E: EnumSpec>(case: E, version: Version) -> (&'static EnumDef, u64, Version) {
        (E::DEF, case.value(), version)
    }
    let late = [
        case(ExecutionMode::Initializer, V1_1),
        case(ExecutionMode::Finalizer, V1_1),
        case(ExecutionMode::SubgroupsPerWorkgroupId, V1_2),
        case(ExecutionMode::LocalSizeId, V1_2),
        case(ExecutionMode::LocalSizeHintId, V1_2),
        case(ImageOperands::SIGN_EXTEND, V1_4),
        case(ImageOperands::ZERO_EXTEND, V1_4),
        case(ImageOperands::NONTEMPORAL, V1_6),
        case(LoopControl::DEPENDENCY_INFINITE, V1_1),
        case(LoopControl::DEPENDENCY_LENGTH, V1_1),
        case(LoopControl::MIN_ITERATIONS, V1_4),
        case(LoopControl::MAX_ITERATIONS, V1_4),
        case(LoopControl::ITERATION_MULTIPLE, V1_4),
        case(LoopControl::PEEL_COUNT, V1_4),
        case(LoopControl::PARTIAL_COUNT, V1_4),
        case(Decoration::MaxByteOffset, V1_1),
        case(Decoration::AlignmentId, V1_2),
        case(Decoration::MaxByteOffsetId, V1_2),
        case(Decoration::UniformId, V1_4),
    ];
    late.into_iter()
        .find(|&(of, late, _)| std::ptr::eq(of, def) && late == value)
        .map_or(V1_0, |(.., version)| version)
}

/// The versions that have a core instruction, where no capability tells.
pub fn of_instruction(name: &str) -> Option<Requirement> {
    match name {
        "ExecutionModeId" => Some(Requirement::AtLeast(V1_2)),
        "CopyLogical" | "PtrDiff" | "PtrEqual" | "PtrNotEqual" => Some(Requirement::AtLeast(V1_4)),
        "AtomicCompareExchangeWeak" => Some(Requirement::AtMost(V1_3)),
        _ => None,
    }
}
