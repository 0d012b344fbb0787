//! The enums. Those of the grammar have all its cases, and each value is the word that a binary holds.

use terrace_api::prelude::*;

include!(concat!(env!("OUT_DIR"), "/enums.rs"));

enums! { dialect "spirv";
    /// A version of SPIR-V. Its value is the minor number.
    Version = "version" {
        summary("a version")
        cases(
            "v1.0" as V1_0, "v1.1" as V1_1, "v1.2" as V1_2, "v1.3" as V1_3, "v1.4" as V1_4, "v1.5" as V1_5,
            "v1.6" as V1_6
        )
    }
    /// Whether an image holds depths.
    ImageDepth = "image_depth_info" { summary("a depth of an image") cases(NoDepth, IsDepth, DepthUnknown) }
    /// Whether an image has layers.
    ImageArrayed = "image_arrayed_info" { summary("a layering of an image") cases(NonArrayed, Arrayed) }
    /// How many samples a texel has.
    ImageSampling = "image_sampling_info" { summary("a sampling of an image") cases(SingleSampled, MultiSampled) }
    /// Whether an image is read through a sampler.
    ImageSamplerUse = "image_sampler_use_info" {
        summary("a use of samplers") cases(SamplerUnknown, NeedSampler, NoSampler)
    }
    /// How a matrix lies in memory.
    MatrixLayout = "matrixLayout" { summary("a matrix layout") cases(ColumnMajor, RowMajor, PackedA, PackedB) }
    /// The interface through which a program reaches a device.
    ClientApi = "client_api" { summary("a client API") cases(Metal, OpenCL, Vulkan, WebGPU, Unknown) }
    /// A kind of device.
    DeviceType = "device_type" {
        summary("a device type") cases(CPU, DiscreteGPU, IntegratedGPU, Other, Unknown)
    }
    /// The maker of a device.
    Vendor = "vendor" {
        summary("a vendor")
        cases(AMD, Apple, ARM, Broadcom, Imagination, Intel, NVIDIA, Qualcomm, SwiftShader, Unknown)
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.value().cmp(&other.value())
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Decoration {
    /// The key under which an op carries this decoration: `descriptor_set`, `fp_rounding_mode`.
    pub fn attribute_name(self) -> String {
        let name = self.to_string().into_bytes();
        let mut key = String::new();
        for (index, letter) in name.iter().enumerate() {
            let starts_word = index > 0
                && letter.is_ascii_uppercase()
                && (!name[index - 1].is_ascii_uppercase()
                    || name.get(index + 1).is_some_and(u8::is_ascii_lowercase));
            key.extend(starts_word.then_some('_').into_iter().chain([letter.to_ascii_lowercase().into()]));
        }
        key
    }

    /// The inverse of [`attribute_name`](Self::attribute_name).
    pub fn from_attribute_name(key: &str) -> Option<Self> {
        let letters = || key.bytes().filter(|&letter| letter != b'_');
        let is_alike = |case: &&EnumCase| case.name.bytes().map(|it| it.to_ascii_lowercase()).eq(letters());
        let decoration = Self::from_value(Self::DEF.cases.iter().find(is_alike)?.value)?;
        (decoration.attribute_name() == key).then_some(decoration)
    }
}
