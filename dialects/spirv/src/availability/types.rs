//! The capabilities that types need by themselves.

use terrace_api::prelude::*;

use crate::constraints::{image_in, pointee};
use crate::enums::*;
use crate::*;

/// Where the parts of `ty` lie, if it lies in `outer`. `BufferBlock` is the older way to declare a storage buffer.
pub fn storage_inside(ty: Type, outer: Option<StorageClass>) -> Option<StorageClass> {
    if StructType::cast(ty).is_some_and(|ty| ty.has_decoration(Decoration::BufferBlock)) {
        return Some(StorageClass::StorageBuffer);
    }
    PointerType::cast(ty).map(PointerType::storage_class).or(outer)
}

pub fn parts(ty: Type) -> Types {
    match Members::of(ty) {
        Some(members) => members.types(),
        None => pointee(ty)
            .or_else(|| SampledImageType::cast(ty).map(|sampled| *sampled.image()))
            .or_else(|| ImageType::cast(ty).map(ImageType::element))
            .into_iter()
            .collect(),
    }
}

/// What an image needs beyond what its dimensionality and format do.
pub fn image_capabilities(image: ImageType) -> &'static [Capability] {
    use Capability::*;
    use ImageArrayed::{Arrayed, NonArrayed};
    let is_storage = image.sampler_use() == ImageSamplerUse::NoSampler;
    let is_multisampled = image.sampling() == ImageSampling::MultiSampled;
    match (image.dim(), image.arrayed(), is_storage) {
        (Dim::Cube, Arrayed, false) => &[SampledCubeArray],
        (Dim::Cube, Arrayed, true) => &[ImageCubeArray],
        (Dim::Dim1D, _, true) => &[Image1D],
        (Dim::Buffer, _, true) => &[ImageBuffer],
        (Dim::Rect, _, true) => &[ImageRect],
        (Dim::Dim2D, NonArrayed, true) if is_multisampled => &[StorageImageMultisample],
        (Dim::Dim2D, Arrayed, true) if is_multisampled => &[StorageImageMultisample, ImageMSArray],
        _ => &[],
    }
}

/// If `pointer` leads to an array of descriptors, what it takes to index that with a value that invocations differ in.
pub fn non_uniform_indexing(pointer: PointerType) -> Option<Capability> {
    use Capability::*;
    let Members::Alike(element, _) = Members::of(pointer.pointee())? else { return None };
    if StructType::cast(element).is_some() {
        return match storage_inside(element, Some(pointer.storage_class()))? {
            StorageClass::Uniform => Some(UniformBufferArrayNonUniformIndexing),
            StorageClass::StorageBuffer => Some(StorageBufferArrayNonUniformIndexing),
            _ => None,
        };
    }
    let Some(image) = image_in(element) else {
        return SamplerType::cast(element).map(|_| SampledImageArrayNonUniformIndexing);
    };
    Some(match (image.dim(), image.sampler_use() == ImageSamplerUse::NoSampler) {
        (Dim::SubpassData, _) => InputAttachmentArrayNonUniformIndexing,
        (Dim::Buffer, true) => StorageTexelBufferArrayNonUniformIndexing,
        (Dim::Buffer, false) => UniformTexelBufferArrayNonUniformIndexing,
        (_, true) => StorageImageArrayNonUniformIndexing,
        (_, false) => SampledImageArrayNonUniformIndexing,
    })
}

/// What a global variable needs for being of the type `pointer`, and a pointer into one does not.
pub fn variable_capability(pointer: PointerType) -> Option<Capability> {
    let target = pointer.pointee();
    if pointer.storage_class() == StorageClass::Workgroup {
        let is_block = StructType::cast(target)?.has_decoration(Decoration::Block);
        return is_block.then_some(Capability::WorkgroupMemoryExplicitLayoutKHR);
    }
    RuntimeArrayType::cast(target)
        .and(non_uniform_indexing(pointer))
        .map(|_| Capability::RuntimeDescriptorArray)
}

/// Narrow numbers that only lie in an interface need less than those that are computed with.
pub fn data_capability(ty: Type, storage: Option<StorageClass>) -> Option<Capability> {
    use Capability::*;
    use StorageClass::{Input, Output, PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
    Some(match (ty.bit_width(), storage) {
        _ if ty == Type::BF16 => BFloat16TypeKHR,
        (Some(8), Some(PushConstant)) => StoragePushConstant8,
        (Some(16), Some(PushConstant)) => StoragePushConstant16,
        (Some(8), Some(StorageBuffer | PhysicalStorageBuffer)) => StorageBuffer8BitAccess,
        (Some(16), Some(StorageBuffer | PhysicalStorageBuffer)) => StorageBuffer16BitAccess,
        (Some(8), Some(Uniform)) => UniformAndStorageBuffer8BitAccess,
        (Some(16), Some(Uniform)) => StorageUniform16,
        (Some(16), Some(Input | Output)) => StorageInputOutput16,
        (Some(16), _) if ty.is_float() => Float16,
        (Some(64), _) if ty.is_float() => Float64,
        (Some(8), _) => Int8,
        (Some(16), _) => Int16,
        (Some(64), _) => Int64,
        _ if component_count(ty) > 4 => Vector16,
        _ if RuntimeArrayType::cast(ty).is_some() => Shader,
        _ if MatrixType::cast(ty).is_some() => Matrix,
        _ if TensorArmType::cast(ty).is_some() => TensorsARM,
        _ => return None,
    })
}
