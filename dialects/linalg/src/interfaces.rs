//! What passes that do not know this dialect may ask of its ops.

use terrace_api::prelude::*;

use crate::structured::size_of;
use crate::{
    INITS, PackOp, SoftmaxOp, Structured, Tiling, UnPackOp, WinogradFilterTransformOp,
    WinogradInputTransformOp, WinogradOutputTransformOp, looped_shape,
};

/// Implements the interfaces that follow from [`Structured`].
macro_rules! implement_for_structured {
    ($view:ident) => {
        crate::interfaces::implement_destination_style!($view);

        impl MemoryEffects for $view {
            fn add_effects(&self, ir: &Ir, effects: &mut Effects) {
                crate::interfaces::buffer_effects(
                    ir,
                    **self,
                    |init| self.uses_elements_of(ir, init),
                    effects,
                );
            }
        }

        impl ConditionallySpeculatable for $view {
            fn speculatability(&self, ir: &Ir) -> Speculatability {
                if self.has_pure_tensor_semantics(ir) {
                    Speculatability::Recursively
                } else {
                    Speculatability::No
                }
            }
        }

        impl ReifyShapes for $view {
            fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
                crate::interfaces::structured_shapes(self, b)
            }
        }
    };
}

macro_rules! implement_destination_style {
    ($($view:ident),*) => {$(
        impl DestinationStyle for $view {
            fn dps_inits_field(&self) -> Field {
                crate::INITS
            }
        }
    )*};
}

pub(crate) use {implement_destination_style, implement_for_structured};

implement_destination_style!(
    SoftmaxOp,
    WinogradFilterTransformOp,
    WinogradInputTransformOp,
    WinogradOutputTransformOp
);

/// Input buffers are read. Init buffers are written, and read first if `reads_init` says so of their position.
pub fn buffer_effects(ir: &Ir, op: Op, reads_init: impl Fn(usize) -> bool, effects: &mut Effects) {
    for (index, buffer) in op.iter_operands(ir).enumerate().filter(|(_, operand)| operand.ty(ir).is_memref())
    {
        let is_init = op.range_of(ir, INITS).contains(&index);
        if !is_init || reads_init(index) {
            effects.push(Effect::on(EffectKind::Read, buffer));
        }
        if is_init {
            effects.push(Effect::on(EffectKind::Write, buffer));
        }
    }
}

/// Takes each size from the first operand that has it, so that an init is needed only for what no input tells.
pub fn structured_shapes(view: &dyn Structured, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
    let (maps, inits) = (view.operand_maps(b), view.dps_inits(b));
    let maps = maps.get(view.dps_init_range(b))?.get(..view.as_op().result_count(b))?;
    let shape_of = |(init, map): (Value, &AffineMap)| {
        let size = |(dimension, subscript): (usize, &AffineExpr)| {
            let position = subscript.as_dim().filter(|_| init.ty(b).dim_size(dimension) == Some(DYNAMIC));
            let source = position.and_then(|position| view.loop_source(b, position as usize));
            let (array, dimension) = source.unwrap_or((init, dimension));
            size_of(b, array, dimension)
        };
        map.results().iter().enumerate().map(size).collect()
    };
    Some(inits.into_iter().zip(maps).map(shape_of).collect())
}

/// The shape of the one result, if any, which is that of `array`.
fn shape_like(b: &mut Builder<'_>, op: Op, array: Value) -> Option<Vec<MixedValues>> {
    let rank = array.ty(b).rank().filter(|_| op.result_count(b) == 1 && array.ty(b).is_tensor())?;
    Some(vec![(0..rank).map(|dimension| size_of(b, array, dimension)).collect()])
}

impl MemoryEffects for SoftmaxOp {
    fn add_effects(&self, ir: &Ir, effects: &mut Effects) {
        buffer_effects(ir, **self, |_| true, effects);
    }
}

impl ReifyShapes for SoftmaxOp {
    fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
        shape_like(b, **self, self.output(b))
    }
}

macro_rules! implement_for_relayout {
    ($($view:ident),*) => {$(
        impl DestinationStyle for $view {
            fn dps_inits_field(&self) -> Field {
                Self::DEST
            }

            /// The sizes of the tiles would have to follow too.
            fn absorbs_operand_casts(&self) -> bool {
                false
            }
        }

        impl ReifyShapes for $view {
            fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
                shape_like(b, **self, self.dest(b))
            }
        }
    )*};
}

implement_for_relayout!(PackOp, UnPackOp);

/// Whether the verifier has seen the numbers by which the tiles could fail to fit.
fn has_checked_tiles(ir: &Ir, tiling: &Tiling, packed: Type) -> bool {
    let shape = looped_shape(packed);
    let inner = &shape[shape.len().saturating_sub(tiling.tiles.len())..];
    !inner.contains(&DYNAMIC) && tiling.tiles.iter().all(|&tile| ir.constant_i64(tile).is_some())
}

impl ConditionallySpeculatable for PackOp {
    fn speculatability(&self, ir: &Ir) -> Speculatability {
        (self.padding_value(ir).is_some() || has_checked_tiles(ir, &self.tiling(ir), self.dest(ir).ty(ir)))
            .into()
    }
}

impl ConditionallySpeculatable for UnPackOp {
    fn speculatability(&self, ir: &Ir) -> Speculatability {
        has_checked_tiles(ir, &self.tiling(ir), self.source(ir).ty(ir)).into()
    }
}
