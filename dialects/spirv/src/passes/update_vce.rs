//! `--spirv-update-vce`.

use std::fmt::Display;

use terrace_api::prelude::*;
use terrace_rewrite::{Anchor, Pass, PassContext};

use crate::availability::{Requirement, Requirements, TargetEnv, grammar};
use crate::enums::{Capability, Extension, Version};
use crate::{ModuleOp, VerCapExtAttr};

/// Gives a module the least version, capabilities and extensions that it needs, chosen from its target's.
#[derive(Default)]
pub struct UpdateVce;

impl Pass for UpdateVce {
    const NAME: &str = "spirv-update-vce";
    const DOC: &str = "Works out the version, capabilities and extensions that a spirv.module requires";
    const ANCHOR: Anchor = Anchor::Op("spirv.module");

    fn run(&self, ir: &mut Ir, module: Op, _: &mut PassContext) -> Result {
        let mut chosen = Chosen::new(TargetEnv::around(ir, module)?);
        let mut requirements = Requirements::default();
        for op in module.post_order(ir) {
            let mut needed = requirements.of(ir, op).into_iter();
            needed
                .try_for_each(|requirement| chosen.meet(requirement))
                .map_err(|error| op.blame(ir, error))?;
        }
        let triple = chosen.finish().map_err(|error| module.blame(ir, error))?;
        ir.builder().set_attr_of(module, ModuleOp::VCE_TRIPLE, *triple);
        Ok(())
    }
}

struct Chosen {
    target: TargetEnv,
    version: Version,
    /// The last version that has all that was asked for.
    last_version: Version,
    capabilities: Vec<Capability>,
    extensions: Vec<Extension>,
}

fn first_offered<T: Copy + Display>(noun: &str, choices: &[T], is_offered: impl Fn(T) -> bool) -> Result<T> {
    choices.iter().copied().find(|&choice| is_offered(choice)).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(T::to_string).collect();
        error!("needs the {noun} {}, which the target does not have", names.join(" or "))
    })
}

impl Chosen {
    fn new(target: TargetEnv) -> Self {
        let last_version = target.version();
        Self {
            target,
            version: Version::V1_0,
            last_version,
            capabilities: Vec::new(),
            extensions: Vec::new(),
        }
    }

    fn meet(&mut self, requirement: Requirement) -> Result {
        match requirement {
            Requirement::AtLeast(version) => self.version = self.version.max(version),
            Requirement::AtMost(version) => self.last_version = self.last_version.min(version),
            Requirement::Extension(choices) => {
                let extension = first_offered("extension", &choices, |it| self.target.has_extension(it))?;
                if !self.extensions.contains(&extension) {
                    self.extensions.push(extension);
                }
            }
            Requirement::Capability(choices) => {
                self.declare(first_offered("capability", &choices, |it| self.target.has_capability(it))?)?;
            }
        }
        let (needed, last) = (self.version, self.last_version);
        ensure!(
            needed <= self.target.version(),
            "needs SPIR-V {needed}, but the target has {}",
            self.target.version()
        );
        ensure!(needed <= last, "one op needs SPIR-V {needed}, but another ended with {last}");
        Ok(())
    }

    fn declare(&mut self, capability: Capability) -> Result {
        if self.capabilities.contains(&capability) {
            return Ok(());
        }
        self.capabilities.push(capability);
        let extensions = grammar::case_needs(Capability::DEF, capability.value()).extensions;
        // An extension that a version took in also brings the capability to earlier ones.
        let stands_in = extensions.iter().any(|extension| extension.core_since().is_some());
        if !stands_in || capability.version() <= self.target.version() {
            self.meet(Requirement::AtLeast(capability.version()))?;
        } else if capability == Capability::VulkanMemoryModel {
            self.meet(Requirement::AtLeast(Version::V1_3))?;
        }
        let is_met = extensions.is_empty() || extensions.iter().any(|it| self.extensions.contains(it));
        if is_met { Ok(()) } else { self.meet(Requirement::Extension(extensions)) }
    }

    fn finish(mut self) -> Result<VerCapExtAttr> {
        let implied: Vec<_> = self.capabilities.iter().copied().flat_map(Capability::implied).collect();
        implied.into_iter().try_for_each(|capability| self.declare(capability))?;
        Ok(VerCapExtAttr::new(self.version, &self.capabilities, &self.extensions))
    }
}
