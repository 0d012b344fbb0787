use terrace_api::prelude::*;

use crate::*;

/// An op that can stand in a `vector.mask`.
pub trait Maskable: AnyOp {
    /// The type of the mask that it takes.
    fn mask_type(&self, ir: &Ir) -> Type;

    /// Whether the `vector.mask` may give values for the elements of the result that are masked off.
    fn takes_passthru(&self) -> bool {
        false
    }
}

impl OpInterface for dyn Maskable {}

macro_rules! masked_like {
    ($($op:ident like $value:ident),*) => {$(
        impl Maskable for $op {
            fn mask_type(&self, ir: &Ir) -> Type {
                self.$value(ir).ty(ir).with_element(Type::I1)
            }
        }
    )*};
}

masked_like!(ReductionOp like vector, MultiDimReductionOp like source, OuterProductOp like result, GatherOp like indices);

impl Maskable for ContractionOp {
    fn mask_type(&self, ir: &Ir) -> Type {
        let dims: Dims = self.iteration_dims(ir).into_iter().map(|dim| dim.unwrap_or(Dim::UNIT)).collect();
        vector_of(&dims, Type::I1)
    }
}

macro_rules! transfers {
    ($($op:ident does $effect:ident),*) => {$(
        impl Maskable for $op {
            fn mask_type(&self, ir: &Ir) -> Type {
                transfer_mask_type(self.vector_type(ir), self.permutation_map(ir))
            }

            fn takes_passthru(&self) -> bool {
                EffectKind::$effect == EffectKind::Read
            }
        }

        impl MemoryEffects for $op {
            fn add_effects(&self, ir: &Ir, effects: &mut Effects) {
                let base = self.base(ir);
                if base.ty(ir).is_memref() {
                    effects.push(Effect::on(EffectKind::$effect, base));
                }
            }
        }

        impl ConditionallySpeculatable for $op {
            fn speculatability(&self, ir: &Ir) -> Speculatability {
                self.base(ir).ty(ir).is_tensor().into()
            }
        }
    )*};
}

transfers!(TransferReadOp does Read, TransferWriteOp does Write);

impl DestinationStyle for TransferWriteOp {
    fn dps_inits_field(&self) -> Field {
        Self::BASE
    }
}

impl ViewLike for TypeCastOp {}
