use terrace_api::prelude::*;

use crate::{ModuleOp, UnrealizedConversionCastOp};

pub fn module(op: ModuleOp, ir: &Ir) -> Result {
    for (name, _) in op.discardable_attrs(ir) {
        ensure!(
            name.bytes().contains(&b'.'),
            "attribute '{name}' needs a dialect's prefix, as in 'dialect.{name}'"
        );
    }
    Ok(())
}

pub fn cast(op: UnrealizedConversionCastOp, ir: &Ir) -> Result {
    ensure!(op.result_count(ir) > 0, "needs at least one result");
    Ok(())
}
