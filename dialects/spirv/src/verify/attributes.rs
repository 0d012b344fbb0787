//! The attributes whose names start with `spirv.`, on ops of any dialect.

use terrace_api::prelude::*;

use crate::enums::Decoration;
use crate::{ARGUMENT_DECORATIONS, EntryPointAbiAttr, GraphARMOp, InterfaceVarAbiAttr, TargetEnvAttr};

/// Checks that `name` is one of the `known` keys, and that `value` is what that key stands for.
fn check(name: Name, value: Attr, known: &[(&str, &AttrConstraint)]) -> Result {
    let Some((_, constraint)) = known.iter().find(|(key, _)| name == *key) else {
        let hint = did_you_mean(&name.as_str(), known.iter().map(|(key, _)| key));
        bail!("the attribute '{name}' has no meaning here{hint}");
    };
    ensure!((constraint.accepts)(value), "'{name}' must be {}, but is {value}", constraint.summary);
    Ok(())
}

pub fn on_op(_: Op, _: &Ir, name: Name, value: Attr) -> Result {
    let entry_point = (EntryPointAbiAttr::KEY, <EntryPointAbiAttr as AttrSpec>::CONSTRAINT);
    check(name, value, &[entry_point, (TargetEnvAttr::KEY, <TargetEnvAttr as AttrSpec>::CONSTRAINT)])
}

pub struct ParameterRules;

impl SignatureAttributes for ParameterRules {
    fn verify(&self, op: Op, ir: &Ir, part: SignaturePart, index: usize, name: Name, value: Attr) -> Result {
        let is_allowed = part == SignaturePart::Argument || op.is::<GraphARMOp>(ir);
        ensure!(
            is_allowed,
            "result {index} has the attribute '{name}', which only the result of a graph can"
        );
        let binding = (InterfaceVarAbiAttr::KEY, <InterfaceVarAbiAttr as AttrSpec>::CONSTRAINT);
        let others = (ARGUMENT_DECORATIONS, DictionaryAttr::CONSTRAINT);
        check(name, value, &[binding, (Decoration::KEY, Decoration::CONSTRAINT), others])?;
        if InterfaceVarAbiAttr::cast(value).is_some_and(|abi| abi.storage_class().is_some())
            && let Some(function) = op.interface::<dyn FunctionLike>(ir)
        {
            let ty = function.part_types(ir, part)[index];
            ensure!(ty.is_scalar(), "'{name}' can name a storage class only for a scalar, not for {ty}");
        }
        Ok(())
    }
}
