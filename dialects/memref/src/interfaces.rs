use terrace_api::prelude::*;
use terrace_shaped::{known_dimension, shape_of, slice_lists};

use crate::*;

impl ViewLike for AssumeAlignmentOp {}
impl ViewLike for CastOp {}
impl ViewLike for CollapseShapeOp {}
impl ViewLike for ExpandShapeOp {}
impl ViewLike for ExtractStridedMetadataOp {}
impl ViewLike for MemorySpaceCastOp {}
impl ViewLike for ReinterpretCastOp {}
impl ViewLike for ReshapeOp {}
impl ViewLike for SubViewOp {}
impl ViewLike for TransposeOp {}
impl ViewLike for ViewOp {}

impl ShapedDim for DimOp {}

impl ConditionallySpeculatable for DimOp {
    fn speculatability(&self, ir: &Ir) -> Speculatability {
        known_dimension(ir, self.source(ir).ty(ir), self.index(ir)).is_some().into()
    }
}

impl OffsetSizeStride for SubViewOp {
    slice_lists!();

    fn slice_lengths(&self, ir: &Ir) -> [usize; 3] {
        [shape_of(ir, self.source(ir)).len(); 3]
    }
}

impl OffsetSizeStride for ReinterpretCastOp {
    slice_lists!();

    fn slice_lengths(&self, ir: &Ir) -> [usize; 3] {
        let rank = shape_of(ir, self.result(ir)).len();
        [1, rank, rank]
    }
}

impl ReifyShapes for ExpandShapeOp {
    fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
        Some(vec![MemRefs::OUTPUT_SHAPE.get(b, *self)])
    }
}

impl ReifyShapes for AssumeAlignmentOp {
    fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
        Some(vec![MemRefs::mixed_sizes(b, self.memref(b))])
    }

    fn reify_dimension(&self, b: &mut Builder<'_>, _: usize, dimension: usize) -> Option<ValueOrAttr> {
        Some(MemRefs::mixed_size(b, self.memref(b), dimension))
    }
}

impl RegionBranch for AllocaScopeOp {
    fn region_successors(&self, _: &Ir, from: RegionPoint) -> Vec<RegionPoint> {
        vec![if from == RegionPoint::Parent { RegionPoint::Region(0) } else { RegionPoint::Parent }]
    }
}
