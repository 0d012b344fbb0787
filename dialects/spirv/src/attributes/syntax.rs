//! The text of the attributes that no format describes.

use terrace_api::prelude::*;

use super::*;
use crate::grammar::{Instruction, InstructionSet};
use crate::syntax::parse_param;

/// `<triple, api=Vulkan, AMD:DiscreteGPU:100, limits>`, where the middle parts may be left out.
pub fn parse_target_env(p: &mut Parser<'_>) -> Result<TargetEnvAttr> {
    p.expect("<")?;
    let triple = parse_param::<VerCapExtAttr>(p)?;
    p.expect(",")?;
    let (mut api, mut vendor, mut device_type, mut id) =
        (ClientApi::Unknown, Vendor::Unknown, DeviceType::Unknown, None);
    if p.eat("api") {
        p.expect("=")?;
        api = ClientApi::parse(p)?;
        p.expect(",")?;
    }
    if p.at_keyword() {
        vendor = Vendor::parse(p)?;
        if p.eat(":") {
            device_type = DeviceType::parse(p)?;
            id = p.eat(":").then(|| p.integer()).transpose()?;
        }
        p.expect(",")?;
    }
    let limits = parse_param::<ResourceLimitsAttr>(p)?;
    p.expect(">")?;
    Ok(TargetEnvAttr::new(triple, limits, api, vendor, device_type, id))
}

pub fn print_target_env(target: TargetEnvAttr, p: &mut AttrPrinter<'_>) {
    p.text("<").attr(*target.triple());
    if target.client_api() != ClientApi::Unknown {
        target.client_api().print(p.text(", api="));
    }
    if target.vendor() != Vendor::Unknown {
        target.vendor().print(p.text(", "));
        if target.device_type() != DeviceType::Unknown {
            target.device_type().print(p.text(":"));
            target.device_id().into_iter().for_each(|id| _ = p.text(":").int(id));
        }
    }
    p.text(", ").attr(*target.limits()).text(">");
}

pub fn parse_opcode(p: &mut Parser<'_>) -> Result<OpcodeAttr> {
    p.expect("<")?;
    let (start, word) = (p.offset(), p.keyword()?);
    let Some(found) = word.strip_prefix("Op").and_then(|name| Instruction::named(InstructionSet::Core, name))
    else {
        let core = Instruction::all().iter().filter(|instruction| instruction.set == InstructionSet::Core);
        let hint = did_you_mean(word, core.map(Instruction::to_string));
        return Err(p.error_at(start, format!("'{word}' is not an instruction{hint}")));
    };
    p.expect(">")?;
    Ok(OpcodeAttr::new(found.opcode.into()))
}

pub fn print_opcode(attr: OpcodeAttr, p: &mut AttrPrinter<'_>) {
    let name = Instruction::with_opcode(InstructionSet::Core, attr.opcode()).map(Instruction::name);
    p.text("<Op").text(name.unwrap_or_default()).text(">");
}
