//! The loops and maps of each structured op. They are asked for before the op is verified, too.

use terrace_api::prelude::*;

use crate::kernel::Kernel;
use crate::{
    BroadcastOp, ContractOp, ConvertingOp, ElementwiseOp, GenericOp, INITS, IndexingMaps, IteratorType,
    LoopKinds, MapOp, MatmulLikeOp, NamedOp, ReduceOp, Structured, TransposeOp, WindowOp, looped_shape,
};

fn rank_of(ir: &Ir, op: Op, field: Field) -> usize {
    op.type_of(ir, field).map_or(0, |ty| looped_shape(ty).len())
}

/// One parallel loop for each dimension of the init.
fn parallel_loops(ir: &Ir, op: Op) -> LoopKinds {
    smallvec![IteratorType::Parallel; rank_of(ir, op, INITS)]
}

pub fn identity_maps(rank: usize, count: usize) -> IndexingMaps {
    smallvec![AffineMap::identity(rank as u32); count]
}

/// The map that keeps all of `rank` loops but the `dropped` ones.
fn map_without(rank: usize, dropped: &[i64]) -> AffineMap {
    let mut is_kept: SmallVec<[bool; 16]> = smallvec![true; rank];
    for &position in dropped {
        is_kept.get_mut(position as usize).into_iter().for_each(|is_kept| *is_kept = false);
    }
    AffineMap::projection(rank as u32, (0..rank as u32).filter(|&position| is_kept[position as usize]))
}

/// Parallel for the loops that `output` has as subscripts, and reducing for the rest.
fn loops_of_output(output: AffineMap) -> LoopKinds {
    let mut kinds: LoopKinds = smallvec![IteratorType::Reduction; output.dims() as usize];
    for position in output.results().iter().filter_map(|result| result.as_dim()) {
        kinds.get_mut(position as usize).into_iter().for_each(|kind| *kind = IteratorType::Parallel);
    }
    kinds
}

impl Structured for GenericOp {
    fn operand_maps(&self, ir: &Ir) -> IndexingMaps {
        self.indexing_maps(ir).collect()
    }

    fn loop_kinds(&self, ir: &Ir) -> LoopKinds {
        self.iterator_types(ir).collect()
    }

    fn loop_count(&self, ir: &Ir) -> usize {
        self.iterator_types(ir).len()
    }
}

impl Structured for MapOp {
    fn operand_maps(&self, ir: &Ir) -> IndexingMaps {
        identity_maps(rank_of(ir, **self, INITS), self.operand_count(ir))
    }

    fn loop_kinds(&self, ir: &Ir) -> LoopKinds {
        parallel_loops(ir, **self)
    }
}

impl ReduceOp {
    pub(crate) fn init_map(self, ir: &Ir) -> AffineMap {
        map_without(rank_of(ir, *self, Self::INPUTS), self.dimensions(ir))
    }
}

impl Structured for ReduceOp {
    fn operand_maps(&self, ir: &Ir) -> IndexingMaps {
        let (init_map, count) = (self.init_map(ir), self.operand_count(ir));
        let mut maps = identity_maps(init_map.dims() as usize, count / 2);
        maps.resize(count, init_map);
        maps
    }

    fn loop_kinds(&self, ir: &Ir) -> LoopKinds {
        loops_of_output(self.init_map(ir))
    }
}

impl Structured for TransposeOp {
    fn operand_maps(&self, ir: &Ir) -> IndexingMaps {
        let input = AffineMap::permutation(self.permutation(ir)).and_then(AffineMap::inverse_permutation);
        input.into_iter().chain(identity_maps(rank_of(ir, **self, INITS), 1)).collect()
    }

    fn loop_kinds(&self, ir: &Ir) -> LoopKinds {
        parallel_loops(ir, **self)
    }
}

impl BroadcastOp {
    pub(crate) fn input_map(self, ir: &Ir) -> AffineMap {
        map_without(rank_of(ir, *self, INITS), self.dimensions(ir))
    }
}

impl Structured for BroadcastOp {
    fn operand_maps(&self, ir: &Ir) -> IndexingMaps {
        let input = self.input_map(ir);
        smallvec![input, AffineMap::identity(input.dims())]
    }

    fn loop_kinds(&self, ir: &Ir) -> LoopKinds {
        parallel_loops(ir, **self)
    }
}

impl ElementwiseOp {
    /// The maps that the op has unless it lists others.
    pub(crate) fn usual_maps(self, ir: &Ir) -> IndexingMaps {
        identity_maps(rank_of(ir, *self, INITS), self.operand_count(ir))
    }
}

impl Structured for ElementwiseOp {
    fn operand_maps(&self, ir: &Ir) -> IndexingMaps {
        self.indexing_maps(ir).map_or_else(|| self.usual_maps(ir), Iterator::collect)
    }

    fn loop_kinds(&self, ir: &Ir) -> LoopKinds {
        parallel_loops(ir, **self)
    }
}

impl Structured for ContractOp {
    fn operand_maps(&self, ir: &Ir) -> IndexingMaps {
        self.indexing_maps(ir).collect()
    }

    fn loop_kinds(&self, ir: &Ir) -> LoopKinds {
        self.indexing_maps(ir).next_back().map(loops_of_output).unwrap_or_default()
    }
}

/// The maps that the name of `op` implies, for windows that move in these steps.
pub fn named_maps(ir: &Ir, op: Op, strides: Option<Attr>, dilations: Option<Attr>) -> IndexingMaps {
    if let Some(kernel) = Kernel::of(op.def(ir)).filter(|kernel| !kernel.is_elementwise()) {
        return kernel.maps(strides, dilations);
    }
    let rank = rank_of(ir, op, INITS) as u32;
    let map = |operand: Value| match looped_shape(operand.ty(ir)) {
        [] => AffineMap::new(rank, 0, &[]),
        _ => AffineMap::identity(rank),
    };
    op.iter_operands(ir).map(map).collect()
}

fn named_loops(ir: &Ir, op: Op) -> LoopKinds {
    let kernel = Kernel::of(op.def(ir)).filter(|kernel| !kernel.is_elementwise());
    kernel.map_or_else(|| parallel_loops(ir, op), Kernel::loop_kinds)
}

macro_rules! named_families {
    ($($family:ident: |$op:ident, $ir:ident| $maps:expr;)*) => {$(
        impl Structured for $family {
            fn operand_maps(&self, $ir: &Ir) -> IndexingMaps {
                let $op = *self;
                $maps
            }

            fn loop_kinds(&self, ir: &Ir) -> LoopKinds {
                named_loops(ir, **self)
            }
        }
    )*};
}

named_families! {
    NamedOp: |op, ir| named_maps(ir, *op, None, None);
    ConvertingOp: |op, ir| named_maps(ir, *op, None, None);
    WindowOp: |op, ir| named_maps(ir, *op, op.strides(ir), op.dilations(ir));
    MatmulLikeOp: |op, ir| op.indexing_maps(ir).map_or_else(|| named_maps(ir, *op, None, None), Iterator::collect);
}
