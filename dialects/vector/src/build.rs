//! Shorter ways to create and to read ops.

use terrace_api::prelude::*;
use terrace_arith as arith;

use crate::*;

impl ExtractOp {
    /// The position.
    pub const POSITION: MixedList = MixedList::new(Self::STATIC_POSITION, Self::DYNAMIC_POSITION);

    /// Whether the result is just what is at the position. It may also swap `T` and `vector<1xT>`.
    pub fn has_plain_type(self, ir: &Ir) -> bool {
        let rank = |value: Value| sizes_of(value.ty(ir)).len();
        rank(self.result(ir)) + self.static_position(ir).len() == rank(self.source(ir))
    }

    /// Extracts at a constant position.
    pub fn at(b: &mut Builder<'_>, source: Value, position: &[i64]) -> Self {
        Self::build(b, part_type(source.ty(b), position.len()), source, &[], position)
    }

    /// Extracts at a position of values and constants.
    pub fn at_mixed(b: &mut Builder<'_>, source: Value, position: &[ValueOrAttr]) -> Self {
        let (statics, dynamics) = split_mixed(position);
        Self::build(b, part_type(source.ty(b), position.len()), source, &dynamics, &statics)
    }
}

impl InsertOp {
    /// The position.
    pub const POSITION: MixedList = MixedList::new(Self::STATIC_POSITION, Self::DYNAMIC_POSITION);

    /// Inserts at a constant position.
    pub fn at(b: &mut Builder<'_>, value: Value, dest: Value, position: &[i64]) -> Self {
        Self::build(b, value, dest, &[], position)
    }

    /// Inserts at a position of values and constants.
    pub fn at_mixed(b: &mut Builder<'_>, value: Value, dest: Value, position: &[ValueOrAttr]) -> Self {
        let (statics, dynamics) = split_mixed(position);
        Self::build(b, value, dest, &dynamics, &statics)
    }
}

impl ExtractStridedSliceOp {
    /// Extracts the slice of these sizes at these offsets.
    pub fn at(b: &mut Builder<'_>, source: Value, offsets: &[i64], sizes: &[i64]) -> Self {
        let mut dims = dims_of(source.ty(b));
        dims.iter_mut().zip(sizes).for_each(|(dim, &size)| dim.size = size);
        let strides: SmallVec<[i64; 6]> = smallvec![1; sizes.len()];
        Self::build(b, vector_of(&dims, lane_of(source.ty(b))), source, offsets, sizes, &strides)
    }
}

impl ContractionOp {
    /// The extent of each iterator, where `lhs` or `rhs` gives one.
    pub fn iteration_dims(self, ir: &Ir) -> SmallVec<[Option<Dim>; 6]> {
        let mut extents: SmallVec<[_; 6]> = smallvec![None; self.iterator_types(ir).len()];
        for (map, operand) in self.indexing_maps(ir).zip([self.lhs(ir), self.rhs(ir)]) {
            for (result, dim) in map.results().iter().zip(dims_of(operand.ty(ir))) {
                if let Some(extent) = result.as_dim().and_then(|iterator| extents.get_mut(iterator as usize))
                {
                    *extent = Some(dim);
                }
            }
        }
        extents
    }
}

impl MaskOp {
    /// The `vector.mask` that `op` stands in.
    pub fn around(ir: &Ir, op: impl Into<Op>) -> Option<Self> {
        op.into().parent_op(ir)?.cast(ir)
    }

    /// The op that is masked, unless the region only yields.
    pub fn masked_op(self, ir: &Ir) -> Option<Op> {
        self.mask_region(ir).entry(ir)?.ops_without_terminator(ir).next()
    }
}

impl CombiningKind {
    /// The `arith` op that combines scalars or vectors of `element`, if this kind applies to those.
    pub fn arith_op(self, element: Type) -> Option<&'static OpDef> {
        self.applies_to(element).then(|| match self {
            Self::Add if element.is_float() => arith::AddFOp::def(),
            Self::Mul if element.is_float() => arith::MulFOp::def(),
            Self::Add => arith::AddIOp::def(),
            Self::Mul => arith::MulIOp::def(),
            Self::Minui => arith::MinUIOp::def(),
            Self::Minsi => arith::MinSIOp::def(),
            Self::Minnumf => arith::MinNumFOp::def(),
            Self::Maxui => arith::MaxUIOp::def(),
            Self::Maxsi => arith::MaxSIOp::def(),
            Self::Maxnumf => arith::MaxNumFOp::def(),
            Self::And => arith::AndIOp::def(),
            Self::Or => arith::OrIOp::def(),
            Self::Xor => arith::XOrIOp::def(),
            Self::Minimumf => arith::MinimumFOp::def(),
            Self::Maximumf => arith::MaximumFOp::def(),
        })
    }
}

impl TransposeOp {
    /// Whether only dimensions of size 1 move, so that the elements stay in their order.
    pub fn keeps_order(self, ir: &Ir) -> bool {
        let dims = dims_of(self.vector(ir).ty(ir));
        self.permutation(ir).iter().filter(|&&from| dims[from as usize] != Dim::UNIT).is_sorted()
    }
}

impl ConstantMaskOp {
    /// The mask with these bounds, each brought within its dimension.
    pub fn clamped(b: &mut Builder<'_>, ty: Type, bounds: &[i64]) -> Self {
        let is_empty = bounds.iter().any(|&bound| bound <= 0);
        let clamp = |(&bound, &size): (&i64, &i64)| if is_empty { 0 } else { bound.min(size) };
        let bounds: SmallVec<[i64; 6]> =
            bounds.iter().zip(sizes_of(ty).iter().chain(&[1])).map(clamp).collect();
        Self::build(b, ty, &bounds)
    }

    /// The value of every element, if they are all the same.
    pub fn uniform_value(self, ir: &Ir) -> Option<bool> {
        let (bounds, sizes) = (self.mask_dim_sizes(ir), sizes_of(self.result(ir).ty(ir)));
        if bounds.contains(&0) { Some(false) } else { bounds.starts_with(sizes).then_some(true) }
    }
}
