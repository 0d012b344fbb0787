use terrace_api::prelude::*;

use super::*;

/// Whether an array or a struct can hold `ty`.
pub fn is_member(ty: Type) -> bool {
    let is_symbolic = LLVMLabelType::cast(ty).is_some()
        || LLVMMetadataType::cast(ty).is_some()
        || LLVMTokenType::cast(ty).is_some();
    !is_valueless(ty) && !is_symbolic
}

pub fn array(ty: LLVMArrayType) -> Result {
    ensure!(is_member(ty.element()), "an array cannot hold {}", ty.element());
    Ok(())
}

pub fn function(ty: LLVMFunctionType) -> Result {
    if let Some(result) = ty.result() {
        let is_symbolic = LLVMLabelType::cast(result).is_some() || LLVMMetadataType::cast(result).is_some();
        ensure!(!is_valueless(result) && !is_symbolic, "a function cannot return {result}");
    }
    match ty.inputs().iter().find(|&&input| is_valueless(input)) {
        Some(input) => bail!("a function cannot take {input}"),
        None => Ok(()),
    }
}
