//! The interface of the ops that are loop nests.

use terrace_api::prelude::*;
use terrace_memref::MemRefs;
use terrace_tensor::{Container, Tensors};

use crate::{IteratorType, verify};

/// One map for each operand, from the loops to its subscripts.
pub type IndexingMaps = SmallVec<[AffineMap; 6]>;

/// The kind of each loop, outermost first.
pub type LoopKinds = SmallVec<[IteratorType; 12]>;

/// The sizes of some loops or dimensions, with [`DYNAMIC`] for those that are not known.
pub type Sizes = SmallVec<[i64; 8]>;

/// An op that runs a scalar body at each point of a box of loops, which count up from 0.
///
/// Its operands are its [inputs](DestinationStyle::dps_inputs), then its [inits](DestinationStyle::dps_inits).
/// The body takes one element of each operand and yields one for each init.
pub trait Structured: DestinationStyle {
    /// Which element of each operand an iteration works on.
    fn operand_maps(&self, ir: &Ir) -> IndexingMaps;

    /// Which loops are parallel and which reduce.
    fn loop_kinds(&self, ir: &Ir) -> LoopKinds;

    /// How many loops there are.
    fn loop_count(&self, ir: &Ir) -> usize {
        self.loop_kinds(ir).len()
    }

    /// The body, which every valid op has.
    fn scalar_body(&self, ir: &Ir) -> Option<Block> {
        self.as_op().get_region(ir, 0)?.only_block(ir)
    }

    /// Whether the body looks at the elements of the operand at `index`.
    fn uses_elements_of(&self, ir: &Ir, index: usize) -> bool {
        let argument = self.scalar_body(ir).and_then(|body| body.iter_arguments(ir).nth(index));
        argument.is_some_and(|argument| !argument.is_unused(ir))
    }

    /// The first operand, and its dimension, that the loop at `position` runs over from end to end.
    fn loop_source(&self, ir: &Ir, position: usize) -> Option<(Value, usize)> {
        let mut operands = self.as_op().iter_operands(ir).zip(self.operand_maps(ir));
        operands.find_map(|(operand, map)| {
            Some((operand, map.result_position(AffineExpr::dim(position as u32))?))
        })
    }

    /// How often each loop runs, by the type of its [source](Structured::loop_source).
    fn static_loop_sizes(&self, ir: &Ir) -> Sizes {
        let size = |position| {
            let (operand, dimension) = self.loop_source(ir, position)?;
            operand.ty(ir).dim_size(dimension)
        };
        (0..self.loop_count(ir)).map(|position| size(position).unwrap_or(DYNAMIC)).collect()
    }

    /// How often each loop runs, computed at the insertion point where that is not a constant.
    fn loop_sizes(&self, b: &mut Builder<'_>) -> Option<MixedValues> {
        let sources = (0..self.loop_count(b)).map(|position| self.loop_source(b, position));
        let sources: SmallVec<[_; 8]> = sources.collect::<Option<_>>()?;
        Some(sources.into_iter().map(|(operand, dimension)| size_of(b, operand, dimension)).collect())
    }
}

impl OpInterface for dyn Structured {
    fn verify_regions(op: Op, ir: &Ir) -> Result {
        op.interface::<Self>(ir).map_or(Ok(()), |view| verify::structured(&*view, ir))
    }
}

/// The dimensions of an operand of this type that loops run over. A vector is one element, like a scalar.
#[inline]
pub fn looped_shape(ty: Type) -> &'static [i64] {
    match *ty.kind() {
        TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => shape,
        _ => &[],
    }
}

/// What the body gets for an operand of this type.
#[inline]
pub(crate) fn looped_element(ty: Type) -> Type {
    match *ty.kind() {
        TypeKind::Tensor { element, .. } | TypeKind::MemRef { element, .. } => element,
        _ => ty,
    }
}

/// The size of one dimension of a tensor or memref.
pub(crate) fn size_of(b: &mut Builder<'_>, array: Value, dimension: usize) -> ValueOrAttr {
    match array.ty(b).is_memref() {
        true => MemRefs::mixed_size(b, array, dimension),
        false => Tensors::mixed_size(b, array, dimension),
    }
}
