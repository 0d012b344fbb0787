//! What a device offers.

use terrace_api::prelude::*;

use super::grammar::case_needs;
use crate::enums::{Capability, ExecutionModel, Extension, Version};
use crate::{TargetEnvAttr, VerCapExtAttr};

impl Capability {
    /// The capabilities that come with this one, directly or not, the nearest first.
    pub fn implied(self) -> Vec<Self> {
        let mut all = vec![self];
        let mut next = 0;
        while let Some(capability) = all.get(next) {
            for implied in case_needs(Self::DEF, capability.value()).capabilities {
                if !all.contains(&implied) {
                    all.push(implied);
                }
            }
            next += 1;
        }
        all.split_off(1)
    }
}

/// A version with capabilities and extensions, including all that those imply.
pub struct TargetEnv {
    triple: VerCapExtAttr,
    capabilities: FxHashSet<Capability>,
}

impl TargetEnv {
    /// What `triple` offers.
    pub fn new(triple: VerCapExtAttr) -> Self {
        let implied = triple.capabilities().flat_map(Capability::implied);
        Self { triple, capabilities: triple.capabilities().chain(implied).collect() }
    }

    /// The `spirv.target_env` of the nearest module, from `op` outwards, that has one.
    pub fn attribute_around(ir: &Ir, op: Op) -> Option<TargetEnvAttr> {
        let mut modules = op.ancestors(ir).filter(|outer| outer.has(ir, Traits::SymbolTable));
        modules.find_map(|module| TargetEnvAttr::cast(module.attr(ir, TargetEnvAttr::KEY)?))
    }

    /// What the nearest `spirv.target_env` around `op` offers.
    pub fn around(ir: &Ir, op: Op) -> Result<Self> {
        let missing = || error!("neither the module nor one around it has a '{}'", TargetEnvAttr::KEY);
        Ok(Self::new(Self::attribute_around(ir, op).ok_or_else(missing)?.triple()))
    }

    /// The latest version that it takes.
    pub fn version(&self) -> Version {
        self.triple.version()
    }

    /// Whether it has a capability.
    pub fn has_capability(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    /// Whether it has an extension, or a version that took that in.
    pub fn has_extension(&self, extension: Extension) -> bool {
        extension.core_since().is_some_and(|since| since <= self.version())
            || self.triple.extensions().any(|own| own == extension)
    }

    /// How it runs compute entry points: by the first of `Kernel` and `Shader` that it lists, or else implies.
    pub fn compute_model(&self) -> Option<ExecutionModel> {
        let implied =
            [Capability::Shader, Capability::Kernel].into_iter().filter(|&it| self.has_capability(it));
        self.triple.capabilities().chain(implied).find_map(|capability| match capability {
            Capability::Kernel => Some(ExecutionModel::Kernel),
            Capability::Shader => Some(ExecutionModel::GLCompute),
            _ => None,
        })
    }
}
