//! The ids and clusters of operations on groups.

use terrace_api::prelude::*;

use super::constant_integer;
use crate::availability::TargetEnv;
use crate::enums::{GroupOperation, Version};
use crate::*;

pub fn broadcast(op: GroupBroadcastOp, ir: &Ir) -> Result {
    let count = component_count(op.localid(ir).ty(ir));
    ensure!(count <= 3, "an id has at most 3 components, not {count}");
    Ok(())
}

pub fn active_broadcast(op: GroupNonUniformBroadcastOp, ir: &Ir) -> Result {
    let is_constant =
        op.id(ir).defining_op(ir).is_some_and(|id| id.is::<ConstantOp>(ir) || id.is::<ReferenceOfOp>(ir));
    let allows_any_id = || {
        let Some(module) = op.enclosing::<ModuleOp>(ir) else { return false };
        let triple =
            TargetEnv::attribute_around(ir, *module).map(TargetEnvAttr::triple).or(module.vce_triple(ir));
        triple.is_some_and(|triple| triple.version() >= Version::V1_5)
    };
    ensure!(is_constant || allows_any_id(), "before SPIR-V 1.5, the id must be a constant");
    Ok(())
}

/// The three families of reductions have their fields in the same places.
pub fn reduction(op: Op, ir: &Ir) -> Result {
    let op = ActiveFloatReductionOp::assume(op);
    let is_clustered = op.group_operation(ir) == GroupOperation::ClusteredReduce;
    ensure!(!is_clustered || op.cluster_size(ir).is_some(), "ClusteredReduce needs a cluster size");
    cluster_size(op.cluster_size(ir), ir)
}

pub fn rotation(op: GroupNonUniformRotateKHROp, ir: &Ir) -> Result {
    cluster_size(op.cluster_size(ir), ir)
}

fn cluster_size(size: Option<Value>, ir: &Ir) -> Result {
    let Some(size) = size else { return Ok(()) };
    let size =
        constant_integer(size, ir).ok_or_else(|| error!("the cluster size must be a spirv.Constant"))?;
    ensure!((size as u32).is_power_of_two(), "the cluster size must be a power of two, not {size}");
    Ok(())
}
