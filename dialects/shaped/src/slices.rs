//! Slices: an offset, a size and a stride in each dimension.

use terrace_api::prelude::*;
use terrace_arith::materialize_index;

use crate::{Shape, static_sizes};

/// Implements `OffsetSizeStride::slice_lists` for an op with the operands `offsets`, `sizes` and
/// `strides` and the attributes `static_offsets`, `static_sizes` and `static_strides`.
#[macro_export]
macro_rules! slice_lists {
    () => {
        fn slice_lists(&self) -> [MixedList; 3] {
            [
                MixedList::new(Self::STATIC_OFFSETS, Self::OFFSETS),
                MixedList::new(Self::STATIC_SIZES, Self::SIZES),
                MixedList::new(Self::STATIC_STRIDES, Self::STRIDES),
            ]
        }
    };
}

/// The offsets, sizes and strides of a slice, apart from any op.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Slice {
    /// Where it starts in each dimension.
    pub offsets: MixedValues,
    /// How many elements it takes from each dimension.
    pub sizes: MixedValues,
    /// How far apart those elements are.
    pub strides: MixedValues,
}

impl Slice {
    /// The slice that `op` picks.
    pub fn of(ir: &Ir, op: &(impl OffsetSizeStride + ?Sized)) -> Self {
        Self { offsets: op.mixed_offsets(ir), sizes: op.mixed_sizes(ir), strides: op.mixed_strides(ir) }
    }

    /// The slice that `op` picks with its first list that has constant operands made static, if one has.
    ///
    /// A negative offset or size stays dynamic, and so does a stride that `accept_stride` refuses.
    pub fn with_constants(
        ir: &Ir,
        op: &impl OffsetSizeStride,
        accept_stride: fn(i64) -> bool,
    ) -> Option<Self> {
        if !has_constant_entries(ir, op) {
            return None;
        }
        let mut slice = Self::of(ir, op);
        let changed = fold_mixed(ir, &mut slice.offsets, |offset| offset >= 0)
            || fold_mixed(ir, &mut slice.sizes, |size| size >= 0)
            || fold_mixed(ir, &mut slice.strides, accept_stride);
        changed.then_some(slice)
    }

    /// The offsets, sizes and strides, with [`DYNAMIC`] for each value.
    pub fn numbers(&self) -> [Shape; 3] {
        [&self.offsets, &self.sizes, &self.strides].map(|list| static_sizes(list))
    }

    /// This slice in a form that the verifier takes for a part of `container`.
    ///
    /// Static offsets must lie inside, which those of an empty slice, or of code that never runs, need not.
    /// If they do not, they become values.
    pub fn fitted(mut self, b: &mut Builder<'_>, container: Type) -> Self {
        let numbers = self.numbers();
        let is_negative = |&offset: &i64| offset < 0 && offset != DYNAMIC;
        if numbers[0].iter().any(is_negative)
            || verify_in_bounds(container, numbers.each_ref().map(|list| &list[..])).is_err()
        {
            self.offsets.iter_mut().for_each(|offset| *offset = materialize_index(b, *offset).into());
        }
        self
    }

    /// The parts of an op of the kind `def`, which is declared as [`slice_lists!`] expects, on this slice.
    ///
    /// `containers` are the operands before the offsets.
    pub fn spec(&self, def: &'static OpDef, containers: &[Value], result: Option<Type>) -> OpSpec {
        let mut spec = OpSpec::new(def);
        let mut lengths: SmallVec<[usize; 5]> = smallvec![1; containers.len()];
        spec.operands.extend_from_slice(containers);
        let names = ["static_offsets", "static_sizes", "static_strides"];
        for (name, list) in names.into_iter().zip([&self.offsets, &self.sizes, &self.strides]) {
            let (numbers, values) = split_mixed(list);
            let field = def.signature.attribute_named(name.as_bytes()).expect("the op picks no slice");
            spec.set_attr_of(field, Attr::i64_array(&numbers));
            lengths.push(values.len());
            spec.operands.extend(values);
        }
        spec.set_operand_sizes(lengths);
        spec.result_types.extend(result);
        spec
    }
}

/// The offsets, sizes and strides of `op`, with [`DYNAMIC`] for each operand.
#[inline]
pub fn slice_numbers(ir: &Ir, op: &impl OffsetSizeStride) -> [&'static [i64]; 3] {
    op.slice_lists().map(|list| list.numbers(ir, op.as_op()))
}

/// Whether an operand among the offsets, sizes and strides of `op` is a constant.
#[inline]
pub fn has_constant_entries(ir: &Ir, op: &impl OffsetSizeStride) -> bool {
    op.as_op()
        .iter_operands(ir)
        .any(|operand| operand.ty(ir).is_index() && ir.constant_i64(operand).is_some())
}

/// Whether two ops have the very same constants and operands as their offsets, sizes and strides.
pub fn has_same_entries(ir: &Ir, first: &impl OffsetSizeStride, second: &impl OffsetSizeStride) -> bool {
    let (one, other) = (first.as_op(), second.as_op());
    first.slice_lists().into_iter().zip(second.slice_lists()).all(|(mine, theirs)| {
        one.attr_of(ir, mine.statics) == other.attr_of(ir, theirs.statics)
            && one.iter_values_of(ir, mine.dynamics).eq(other.iter_values_of(ir, theirs.dynamics))
    })
}

/// What is known of each entry of a mixed list of `op`.
pub fn known_entries(ir: &Ir, op: Op, list: MixedList) -> impl Iterator<Item = Option<i64>> {
    let mut values = op.iter_values_of(ir, list.dynamics);
    let known =
        move |&number: &i64| if number == DYNAMIC { ir.constant_i64(values.next()?) } else { Some(number) };
    list.numbers(ir, op).iter().map(known)
}

/// Whether the slice of `op` is known to be all of a value of this shape.
pub fn is_whole_slice(ir: &Ir, op: &impl OffsetSizeStride, shape: &[i64]) -> bool {
    let [mut offsets, sizes, mut strides] = op.slice_lists().map(|list| known_entries(ir, op.as_op(), list));
    !shape.contains(&DYNAMIC)
        && sizes.eq(shape.iter().copied().map(Some))
        && offsets.all(|offset| offset == Some(0))
        && strides.all(|stride| stride == Some(1))
}

/// Checks that a slice, as far as it is static, starts and ends before the end of each dimension.
pub fn verify_in_bounds(container: Type, [offsets, sizes, strides]: [&[i64]; 3]) -> Result {
    let entries = offsets.iter().zip(sizes).zip(strides);
    for (dim, (&bound, ((&offset, &size), &stride))) in
        container.shape().unwrap_or_default().iter().zip(entries).enumerate()
    {
        if bound == DYNAMIC || offset == DYNAMIC {
            continue;
        }
        ensure!(offset < bound, "the slice starts at {offset} in dimension {dim}, outside {container}");
        if size != DYNAMIC && stride != DYNAMIC {
            let last = i128::from(offset) + (i128::from(size) - 1) * i128::from(stride);
            ensure!(last < bound.into(), "the slice reaches {last} in dimension {dim}, outside {container}");
        }
    }
    Ok(())
}

/// The dimensions of a slice that remain once some of size 1 are dropped.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct KeptDims(SmallVec<[usize; 6]>);

impl KeptDims {
    /// How `reduced` results from dropping ones from `sizes`, if it does. Earlier ones are dropped first.
    #[inline]
    pub fn of(sizes: &[i64], reduced: &[i64]) -> Option<Self> {
        Self::matching(sizes, reduced.len(), |dim, kept| sizes[dim] == reduced[kept])
    }

    /// Like [`KeptDims::of`], where `matches(dim, kept)` says if `dim` can be the dimension `kept` of `rank`.
    #[inline]
    pub fn matching(sizes: &[i64], rank: usize, matches: impl Fn(usize, usize) -> bool) -> Option<Self> {
        let (mut dims, mut missing): (SmallVec<_>, _) = (smallvec![0; rank], rank);
        for (dim, &size) in sizes.iter().enumerate().rev() {
            if missing > 0 && matches(dim, missing - 1) {
                missing -= 1;
                dims[missing] = dim;
            } else if size != 1 {
                return None;
            }
        }
        (missing == 0).then_some(Self(dims))
    }

    /// The position in the slice of each dimension that remains.
    pub fn positions(&self) -> &[usize] {
        &self.0
    }

    /// The `entries`, one for each dimension of the slice, of the dimensions that remain.
    pub fn select<T: Copy, Kept: FromIterator<T>>(&self, entries: &[T]) -> Kept {
        self.0.iter().map(|&dim| entries[dim]).collect()
    }
}

/// Checks that `slice`, a part of `container`, has its elements and `sizes`, less some of size 1.
#[inline]
pub fn verify_slice_type(container: Type, sizes: &[i64], slice: Type) -> Result {
    ensure!(
        KeptDims::of(sizes, slice.shape().unwrap_or_default()).is_some(),
        "a slice of these sizes has the shape of {}, or that less some dimensions of size 1, but not that of {slice}",
        Type::tensor(sizes, container.element_or_self())
    );
    crate::verify_same_element(container, slice)
}
