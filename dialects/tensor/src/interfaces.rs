use terrace_affine::make_composed_folded_expr;
use terrace_api::prelude::*;
use terrace_shaped::{known_dimension, shape_of, slice_lists};

use crate::*;

impl ShapedDim for DimOp {}

impl ConditionallySpeculatable for DimOp {
    fn speculatability(&self, ir: &Ir) -> Speculatability {
        known_dimension(ir, self.source(ir).ty(ir), self.index(ir)).is_some().into()
    }
}

impl DestinationStyle for InsertOp {
    fn dps_inits_field(&self) -> Field {
        Self::DEST
    }
}

impl DestinationStyle for InsertSliceOp {
    fn dps_inits_field(&self) -> Field {
        Self::DEST
    }

    // The sizes of the slice must follow the type of the source.
    fn absorbs_operand_casts(&self) -> bool {
        false
    }
}

impl ParallelCombining for ParallelInsertSliceOp {
    fn updated_destinations_field(&self) -> Field {
        Self::DEST
    }
}

macro_rules! slices {
    ($($op:ident of $container:ident),*) => {$(
        impl OffsetSizeStride for $op {
            slice_lists!();

            fn slice_lengths(&self, ir: &Ir) -> [usize; 3] {
                [shape_of(ir, self.$container(ir)).len(); 3]
            }
        }
    )*};
}

slices!(ExtractSliceOp of source, InsertSliceOp of dest, ParallelInsertSliceOp of dest);

/// The sum of some indices, as a constant or an `affine.apply`.
pub fn sum(b: &mut Builder<'_>, terms: &[ValueOrAttr]) -> ValueOrAttr {
    let total =
        (0..terms.len() as u32).map(AffineExpr::dim).fold(AffineExpr::ZERO, |total, term| total + term);
    make_composed_folded_expr(b, total, terms)
}

/// The shape of the result of `op`, where `dynamic_size` builds each size that its type does not give.
fn result_shape(
    b: &mut Builder<'_>,
    op: Op,
    mut dynamic_size: impl FnMut(&mut Builder<'_>, usize) -> Option<ValueOrAttr>,
) -> Option<Vec<MixedValues>> {
    let shape = shape_of(b, op.result(b, 0)).iter().enumerate();
    let sizes =
        shape.map(
            |(dim, &size)| {
                if size == DYNAMIC { dynamic_size(b, dim) } else { Some(Attr::index(size).into()) }
            },
        );
    Some(vec![sizes.collect::<Option<_>>()?])
}

macro_rules! sized_by_operands {
    ($($op:ident by $sizes:ident),*) => {$(
        impl ReifyShapes for $op {
            fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
                let shape = shape_of(b, self.as_op().result(b, 0));
                Some(vec![join_mixed(shape, &self.values_of(b, Self::$sizes))])
            }
        }
    )*};
}

// A slice drops only static sizes, so it too has an operand for each dynamic one of its result.
sized_by_operands!(EmptyOp by DYNAMIC_SIZES, SplatOp by DYNAMIC_SIZES, GenerateOp by DYNAMIC_EXTENTS, ExtractSliceOp by SIZES);

impl ReifyShapes for InsertSliceOp {
    fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
        Some(vec![Tensors::mixed_sizes(b, self.dest(b))])
    }
}

impl ReifyShapes for ExpandShapeOp {
    fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
        let sizes = Tensors::OUTPUT_SHAPE.get(b, *self);
        result_shape(b, **self, |_, dim| Some(sizes[dim]))
    }
}

impl ReifyShapes for CollapseShapeOp {
    fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
        let (source, groups) = (self.src(b), self.reassociation(b));
        result_shape(b, **self, |b, dim| {
            let sizes: MixedValues =
                groups[dim].clone().map(|part| Tensors::mixed_size(b, source, part)).collect();
            let product =
                (0..sizes.len() as u32).map(AffineExpr::symbol).reduce(|product, size| product * size)?;
            Some(make_composed_folded_expr(b, product, &sizes))
        })
    }
}

impl ReifyShapes for PadOp {
    fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
        let (source, [low, high]) = (self.source(b), self.amounts(b));
        result_shape(b, **self, |b, dim| {
            let size = Tensors::mixed_size(b, source, dim);
            Some(sum(b, &[size, low[dim], high[dim]]))
        })
    }
}

impl ReifyShapes for ConcatOp {
    fn reify_shapes(&self, b: &mut Builder<'_>) -> Option<Vec<MixedValues>> {
        let (inputs, joined) = (self.inputs(b), self.dim(b) as usize);
        let inferred = concatenated_shape(inputs.iter().map(|input| input.ty(b)), joined).ok()?;
        result_shape(b, **self, |b, dim| {
            Some(if inferred[dim] != DYNAMIC {
                Attr::index(inferred[dim]).into()
            } else if dim == joined {
                let sizes: MixedValues =
                    inputs.iter().map(|&input| Tensors::mixed_size(b, input, dim)).collect();
                sum(b, &sizes)
            } else {
                Tensors::mixed_size(b, inputs[0], dim)
            })
        })
    }
}
