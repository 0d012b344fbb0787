//! What the grammar says about instructions and cases.

use terrace_api::prelude::*;

use crate::enums::*;

/// Rows of a value and something that it requires. Any one of the rows of a value is enough.
struct Table {
    capabilities: &'static [(u32, Capability)],
    extensions: &'static [(u32, Extension)],
}

include!(concat!(env!("OUT_DIR"), "/requirements.rs"));

/// Any one of these capabilities, and any one of these extensions. An empty list asks for nothing.
#[derive(Default)]
pub struct Needs {
    /// The capabilities.
    pub capabilities: Vec<Capability>,
    /// The extensions.
    pub extensions: Vec<Extension>,
}

impl Table {
    fn needs(&self, value: u64) -> Needs {
        fn rows_of<T: Copy>(rows: &[(u32, T)], value: u64) -> Vec<T> {
            rows.iter().filter(|(of, _)| u64::from(*of) == value).map(|&(_, needed)| needed).collect()
        }
        Needs { capabilities: rows_of(self.capabilities, value), extensions: rows_of(self.extensions, value) }
    }
}

/// The enum of the grammar that `attr` is a value of, and that value.
pub fn enum_value(attr: Attr) -> Option<(&'static EnumDef, u64)> {
    OF_CASES.iter().find_map(|&(def, _)| Some((def, def.value(attr)?)))
}

/// What one case or flag needs. For a capability, the capabilities are all those that it implies.
pub fn case_needs(def: &EnumDef, value: u64) -> Needs {
    OF_CASES
        .iter()
        .find(|(of, _)| std::ptr::eq(*of, def))
        .map(|(_, table)| table.needs(value))
        .unwrap_or_default()
}

/// What a core instruction needs.
pub fn instruction_needs(opcode: u32) -> Needs {
    OF_INSTRUCTIONS.needs(opcode.into())
}
