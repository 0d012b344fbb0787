//! Constructors that take mixed lists of sizes, and the views of ops that give such lists.

use terrace_api::prelude::*;
use terrace_shaped::{KeptDims, Shape, Slice, known_entries, shape_of, static_sizes};

use crate::{EmptyOp, ExtractSliceOp, InsertSliceOp, PadOp};

impl EmptyOp {
    /// Creates a tensor of these sizes.
    pub fn of_sizes(
        b: &mut Builder<'_>,
        sizes: &[ValueOrAttr],
        element: Type,
        encoding: Option<Attr>,
    ) -> Self {
        let (shape, values) = split_mixed(sizes);
        Self::build(b, Type::encoded_tensor(&shape, element, encoding), &values)
    }

    /// The size of each dimension.
    pub fn result_sizes(self, ir: &Ir) -> MixedValues {
        join_mixed(shape_of(ir, self.result(ir)), &self.dynamic_sizes(ir))
    }
}

/// The type of `slice` of a `container`, with only the dimensions `kept` if those are given.
pub fn slice_type(container: Type, slice: &Slice, kept: Option<&KeptDims>) -> Type {
    let sizes = static_sizes(&slice.sizes);
    container.with_shape(&kept.map_or_else(|| sizes.clone(), |kept| kept.select::<_, Shape>(&sizes)))
}

impl ExtractSliceOp {
    /// Creates the extraction of `slice` from `source`, with only the dimensions `kept` if those are given.
    pub fn of_slice(b: &mut Builder<'_>, source: Value, slice: &Slice, kept: Option<&KeptDims>) -> Self {
        let ty = slice_type(source.ty(b), slice, kept);
        Self::assume(b.create(&slice.spec(Self::def(), &[source], Some(ty))))
    }

    /// The dimensions of the slice that the result has. This is `None` only if the op is invalid.
    pub fn kept_dims(self, ir: &Ir) -> Option<KeptDims> {
        KeptDims::of(self.static_sizes(ir), shape_of(ir, self.result(ir)))
    }
}

impl InsertSliceOp {
    /// Creates the insertion of `source` as `slice` of `dest`.
    pub fn of_slice(b: &mut Builder<'_>, source: Value, dest: Value, slice: &Slice) -> Self {
        Self::assume(b.create(&slice.spec(Self::def(), &[source, dest], Some(dest.ty(b)))))
    }
}

impl PadOp {
    /// Where the op stores how much goes before each dimension.
    pub const LOW_PADDING: MixedList = MixedList::new(Self::STATIC_LOW, Self::LOW);
    /// Where the op stores how much goes after each dimension.
    pub const HIGH_PADDING: MixedList = MixedList::new(Self::STATIC_HIGH, Self::HIGH);

    /// Creates a padding of `source` to `ty`, whose body is still to be filled.
    pub fn of_amounts(
        b: &mut Builder<'_>,
        ty: Type,
        source: Value,
        low: &[ValueOrAttr],
        high: &[ValueOrAttr],
    ) -> Self {
        let ((static_low, low), (static_high, high)) = (split_mixed(low), split_mixed(high));
        Self::build(b, ty, source, &low, &high, &static_low, &static_high)
    }

    /// How much goes before each dimension, and how much after.
    pub fn amounts(self, ir: &Ir) -> [MixedValues; 2] {
        [Self::LOW_PADDING, Self::HIGH_PADDING].map(|list| list.get(ir, self))
    }

    /// Whether an amount is known to be negative, so that elements are cut off.
    pub fn is_known_to_cut(self, ir: &Ir) -> bool {
        let amounts = [Self::LOW_PADDING, Self::HIGH_PADDING].map(|list| known_entries(ir, *self, list));
        amounts.into_iter().flatten().flatten().any(|amount| amount < 0)
    }

    /// The value of all the padding, if it is a constant or comes from outside the body.
    pub fn uniform_padding(self, ir: &Ir) -> Option<Value> {
        let value = self.body(ir).entry(ir)?.last_op(ir)?.iter_operands(ir).next()?;
        (value.constant(ir).is_some() || !value.is_defined_inside(ir, self)).then_some(value)
    }
}
