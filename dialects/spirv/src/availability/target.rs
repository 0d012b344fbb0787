//! What a device offers.

use terrace_api::prelude::*;

use crate::TargetEnvAttr;

/// A version with capabilities and extensions, including all that those imply.
pub struct TargetEnv {}

impl TargetEnv {
    /// The `spirv.target_env` of the nearest module, from `op` outwards, that has one.
    pub fn attribute_around(ir: &Ir, op: Op) -> Option<TargetEnvAttr> {
        let mut modules = op.ancestors(ir).filter(|outer| outer.has(ir, Traits::SymbolTable));
        modules.find_map(|module| TargetEnvAttr::cast(module.attr(ir, TargetEnvAttr::KEY)?))
    }
}
