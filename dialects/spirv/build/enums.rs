//! The grammar's enums, as declarations for `enums!`.

use std::collections::BTreeSet;

use rspirv::binary::Disassemble;
use rspirv::dr::Operand;
use rspirv::spirv;

use crate::spelling::{case_name, extension_identifier, order_flags};

/// No case of a plain enum has a larger value.
const LARGEST_CASE: u32 = 0xffff;

pub struct Enum {
    /// Its name in the grammar and in Rust.
    pub name: &'static str,
    mnemonic: &'static str,
    summary: &'static str,
    is_flags: bool,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    pub value: u32,
    pub operand: Operand,
}

fn cases(
    kind: &str,
    values: impl Iterator<Item = u32>,
    read: fn(u32) -> Option<(String, Operand)>,
) -> Vec<Case> {
    let case =
        |value| read(value).map(|(name, operand)| Case { name: case_name(kind, &name), value, operand });
    let mut cases = values.filter_map(case).collect();
    order_flags(kind, &mut cases);
    cases
}

macro_rules! grammar_enums {
    (cases { $($kind:ident = $mnemonic:literal $summary:literal)* }
     flags { $($set:ident = $set_mnemonic:literal $set_summary:literal)* }) => {
        pub fn all() -> Vec<Enum> {
            vec![
                $(Enum {
                    name: stringify!($kind),
                    mnemonic: $mnemonic,
                    summary: $summary,
                    is_flags: false,
                    cases: cases(stringify!($kind), 0..=LARGEST_CASE, |value| {
                        spirv::$kind::from_u32(value).map(|case| (format!("{case:?}"), case.into()))
                    }),
                },)*
                $(Enum {
                    name: stringify!($set),
                    mnemonic: $set_mnemonic,
                    summary: $set_summary,
                    is_flags: true,
                    cases: cases(stringify!($set), [0].into_iter().chain((0..32).map(|bit| 1 << bit)), |value| {
                        spirv::$set::from_bits(value).map(|flag| (flag.disassemble(), flag.into()))
                    }),
                },)*
            ]
        }
    };
}

grammar_enums! {
    cases {
        AddressingModel = "addressing_model" "an addressing model"
        BuiltIn = "built_in" "a built-in variable"
        Capability = "capability" "a capability"
        CooperativeMatrixLayout = "coop_matrix_layout_khr" "a layout of a cooperative matrix"
        CooperativeMatrixUse = "coop_matrix_use_khr" "a use of a cooperative matrix"
        Decoration = "decoration" "a decoration"
        Dim = "dim" "a dimensionality of an image"
        ExecutionMode = "execution_mode" "an execution mode"
        ExecutionModel = "execution_model" "an execution model"
        FPEncoding = "f_p_encoding" "an encoding of floats"
        FPRoundingMode = "fp_rounding_mode" "a rounding mode"
        GroupOperation = "group_operation" "a group operation"
        ImageFormat = "image_format" "an image format"
        LinkageType = "linkage_type" "a linkage type"
        LoadCacheControl = "load_cache_control" "a cache control for loads"
        MemoryModel = "memory_model" "a memory model"
        PackedVectorFormat = "packed_vector_format" "a packed vector format"
        Scope = "scope" "a scope"
        StorageClass = "storage_class" "a storage class"
        StoreCacheControl = "store_cache_control" "a cache control for stores"
    }
    flags {
        CooperativeMatrixOperands = "cooperative_matrix_operands_khr" "a cooperative matrix operand"
        FPFastMathMode = "fastmath_mode" "a fast-math mode"
        FunctionControl = "function_control" "a function control"
        ImageOperands = "image_operands" "an image operand"
        LoopControl = "loop_control" "a loop control"
        MemoryAccess = "memory_access" "a memory access"
        MemorySemantics = "memory_semantics" "a kind of memory semantics"
        SelectionControl = "selection_control" "a selection control"
        TensorAddressingOperands = "tensor_addressing_operands" "a tensor addressing operand"
        TensorOperands = "tensor_operands" "a tensor operand"
    }
}

pub fn declarations(enums: &[Enum], extensions: &BTreeSet<&str>) -> String {
    let mut text = String::from("enums! { dialect \"spirv\" as GRAMMAR_ENUM_ATTRIBUTES;\n");
    let mut declare = |name: &str, mnemonic: &str, summary: &str, clause: &str, cases: Vec<String>| {
        let (doc, cases) = (summary.replacen('a', "A", 1), cases.join(",\n"));
        text += &format!("/// {doc}.\n{name} = {mnemonic:?} {{ summary({summary:?}) {clause}({cases}) }}\n");
    };
    for Enum { name, mnemonic, summary, is_flags, cases } in enums {
        let cases = cases.iter().map(|case| format!("{:?} = {}", case.name, case.value)).collect();
        declare(name, mnemonic, summary, if *is_flags { "flags" } else { "cases" }, cases);
    }
    let extensions = extensions.iter().map(|name| format!("{name:?} as {}", extension_identifier(name)));
    declare("Extension", "ext", "an extension", "cases", extensions.collect());
    text + "}\n"
}
