//! The capabilities and extensions that the grammar asks for, as tables without pointers.

use std::collections::BTreeSet;

use rspirv::grammar::INSTRUCTION_TABLE;
use rspirv::spirv::Capability;

use crate::enums::Enum;
use crate::spelling::{case_name, extension_identifier};

/// Extensions that add no instruction or case, so that the grammar does not mention them.
const UNMENTIONED_EXTENSIONS: &[&str] = &[
    "SPV_AMD_gcn_shader",
    "SPV_AMD_gpu_shader_half_float",
    "SPV_AMD_gpu_shader_int16",
    "SPV_AMD_shader_trinary_minmax",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_INTEL_long_constant_composite",
    "SPV_KHR_non_semantic_info",
    "SPV_VALIDATOR_ignore_type_decl_unique",
];

/// The names of all extensions.
pub fn extensions(enums: &[Enum]) -> BTreeSet<&'static str> {
    let of_cases =
        enums.iter().flat_map(|kind| &kind.cases).flat_map(|case| case.operand.required_extensions());
    let of_instructions = INSTRUCTION_TABLE.iter().flat_map(|instruction| instruction.extensions);
    of_cases.chain(of_instructions.chain(UNMENTIONED_EXTENSIONS).copied()).collect()
}

/// A `Table` with a row for each capability and extension of each value.
fn table(values: impl Iterator<Item = (u32, Vec<Capability>, Vec<&'static str>)>) -> String {
    let (mut capability_rows, mut extension_rows) = (String::new(), String::new());
    for (value, capabilities, extensions) in values {
        for capability in capabilities {
            let name = case_name("Capability", &format!("{capability:?}"));
            capability_rows += &format!("({value}, Capability::{name}),\n");
        }
        for extension in extensions {
            extension_rows += &format!("({value}, Extension::{}),\n", extension_identifier(extension));
        }
    }
    format!("Table {{ capabilities: &[{capability_rows}], extensions: &[{extension_rows}] }}")
}

pub fn tables(enums: &[Enum]) -> String {
    let mut text = String::from("static OF_CASES: &[(&EnumDef, Table)] = &[\n");
    for Enum { name, cases, .. } in enums {
        let rows = cases.iter().map(|case| {
            (case.value, case.operand.required_capabilities(), case.operand.required_extensions())
        });
        text += &format!("({name}::DEF, {}),\n", table(rows));
    }
    let rows = INSTRUCTION_TABLE
        .iter()
        .map(|it| (it.opcode as u32, it.capabilities.to_vec(), it.extensions.to_vec()));
    text + &format!("];\nstatic OF_INSTRUCTIONS: Table = {};\n", table(rows))
}
