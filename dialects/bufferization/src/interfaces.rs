use terrace_api::prelude::*;
use terrace_tensor::{Container, Tensors};

use crate::{AllocTensorOp, MaterializeInDestinationOp, ToBufferOp};

impl ReifyShapes for AllocTensorOp {
    fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
        let shape = self.result(b).ty(b).shape()?;
        Some(vec![match self.copy(b) {
            Some(original) => Tensors::mixed_sizes(b, original),
            None => join_mixed(shape, &self.dynamic_sizes(b)),
        }])
    }
}

impl DestinationStyle for MaterializeInDestinationOp {
    fn dps_inits_field(&self) -> Field {
        Self::DEST
    }
}

impl MemoryEffects for MaterializeInDestinationOp {
    fn add_effects(&self, ir: &Ir, effects: &mut Effects) {
        let dest = self.dest(ir);
        effects.extend(dest.ty(ir).is_memref().then_some(Effect::on(EffectKind::Write, dest)));
    }
}

impl ReifyShapes for MaterializeInDestinationOp {
    fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
        let dest = self.dest(b);
        dest.ty(b).is_ranked_tensor().then(|| vec![Tensors::mixed_sizes(b, dest)])
    }
}

/// A buffer that has been written to no longer holds the tensor, so it cannot stand in for a later one.
/// Counting as a read keeps the op from being merged or moved across a write.
impl MemoryEffects for ToBufferOp {
    fn add_effects(&self, ir: &Ir, effects: &mut Effects) {
        effects.extend((!self.read_only(ir)).then_some(Effect::anywhere(EffectKind::Read)));
    }
}
