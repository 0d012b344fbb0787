//! The attributes: targets, interfaces of entry points, and the values of decorations.

pub mod enums;
mod syntax;

use enums::*;
use terrace_api::prelude::*;

attr_spec! {
    pub PowerOfTwoAttr: I32Attr = "an i32 that is a power of two", |value| value > 0 && value.count_ones() == 1;
}

/// Accepts an array of `i32` attributes, `[1 : i32, 2 : i32]`.
pub type I32ArrayAttr = ArrayOf<I32Attr>;

attributes! { dialect "spirv";
    /// A version of SPIR-V, with capabilities and extensions.
    VerCapExtAttr = "vce" {
        parameters(
            version: Keyword<Version>, capabilities: List<Keyword<Capability>>, extensions: List<Keyword<Extension>>
        )
        format("<" version "," "[" capabilities "]" "," "[" extensions "]" ">")
    }
    /// What a device supports, and which device that is.
    TargetEnvAttr = "target_env" {
        parameters(
            triple: VerCapExtAttr, limits: ResourceLimitsAttr, client_api: Keyword<ClientApi>, vendor: Keyword<Vendor>,
            device_type: Keyword<DeviceType>, device_id: optional UI32Attr
        )
        syntax(syntax::parse_target_env, syntax::print_target_env)
    }
    /// The limits of a device. The defaults are the least that Vulkan allows.
    ResourceLimitsAttr = "resource_limits" {
        parameters(
            max_compute_shared_memory_size: I32Attr = 16384, max_compute_workgroup_invocations: I32Attr = 128,
            max_compute_workgroup_size: ArrayAttr = &[128, 128, 64].map(Attr::i32), subgroup_size: I32Attr = 32,
            min_subgroup_size: optional I32Attr, max_subgroup_size: optional I32Attr,
            cooperative_matrix_properties_khr: optional ArrayAttr, cooperative_matrix_properties_nv: optional ArrayAttr
        )
        format("<" struct(params) ">")
    }
    /// A product of cooperative matrices that a device supports.
    CooperativeMatrixPropertiesKHRAttr = "coop_matrix_props_khr" {
        parameters(
            m_size: UI32Attr, n_size: UI32Attr, k_size: UI32Attr, a_type: TypeAttr, b_type: TypeAttr, c_type: TypeAttr,
            result_type: TypeAttr, acc_sat: BoolAttr, scope: Scope
        )
        format("<" struct(params) ">")
    }
    /// A product of NVIDIA's cooperative matrices that a device supports.
    CooperativeMatrixPropertiesNVAttr = "coop_matrix_props_nv" {
        parameters(
            m_size: I32Attr, n_size: I32Attr, k_size: I32Attr, a_type: TypeAttr, b_type: TypeAttr, c_type: TypeAttr,
            result_type: TypeAttr, scope: Scope
        )
        format("<" struct(params) ">")
    }
    /// Marks a function as an entry point, and says how it is launched.
    EntryPointAbiAttr = "entry_point_abi" {
        parameters(workgroup_size: optional I32Array, subgroup_size: optional I32Attr, target_width: optional I32Attr)
        format("<" struct(params) ">")
    }
    /// Where an argument of an entry point is bound. Only a scalar names a storage class.
    InterfaceVarAbiAttr = "interface_var_abi" {
        parameters(descriptor_set: UI32Attr, binding: UI32Attr, storage_class: optional Keyword<StorageClass>)
        format("<" "(" descriptor_set "," binding ")" ("," storage_class^)? ">")
    }
    /// The name under which a function or variable is linked, and in which direction.
    LinkageAttributesAttr = "linkage_attributes" {
        parameters(linkage_name: StrAttr, linkage_type: LinkageType) format("<" struct(params) ">")
    }
    /// How loads use one level of cache.
    CacheControlLoadAttr = "cache_control_load_intel" {
        parameters(cache_level: UI32Attr, load_cache_control: Keyword<LoadCacheControl>) format("<" struct(params) ">")
    }
    /// How stores use one level of cache.
    CacheControlStoreAttr = "cache_control_store_intel" {
        parameters(cache_level: UI32Attr, store_cache_control: Keyword<StoreCacheControl>)
        format("<" struct(params) ">")
    }
    /// A core instruction.
    OpcodeAttr = "opcode" { parameters(opcode: UI32Attr) syntax(syntax::parse_opcode, syntax::print_opcode) }
}

impl TargetEnvAttr {
    /// The key under which an op carries it.
    pub const KEY: &str = "spirv.target_env";
}

impl EntryPointAbiAttr {
    /// The key under which a function carries it.
    pub const KEY: &str = "spirv.entry_point_abi";
}

impl InterfaceVarAbiAttr {
    /// The key under which an argument carries it.
    pub const KEY: &str = "spirv.interface_var_abi";
}

impl Decoration {
    /// The key under which an argument carries one.
    pub const KEY: &str = "spirv.decoration";
}
