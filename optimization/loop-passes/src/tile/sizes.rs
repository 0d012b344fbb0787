//! Tile sizes from the amount of memory that a nest touches.

use num_integer::Roots;
use terrace_affine::{Access, ForOp};
use terrace_api::prelude::*;
use terrace_dependence::Space;
use terrace_integer_sets::Linear;

use super::DEFAULT_SIZE;
use crate::bounds::constant_trip_count;

/// How many smaller sizes are tried in search of one that divides a trip count.
const MAX_TRIES: usize = 1 << 12;

/// Sizes whose product is about the number of caches, of `cache_size` KiB, that the nest would fill.
pub fn for_cache(ir: &Ir, band: &[ForOp], cache_size: u64) -> Vec<u64> {
    let depth = band.len() as u32;
    let mut sizes = vec![1; band.len()];
    if cache_size == 0 {
        return sizes;
    }
    match footprint(ir, band[0]).map(|bytes| bytes.div_ceil(cache_size.saturating_mul(1024))) {
        None => sizes.fill(DEFAULT_SIZE),
        Some(0 | 1) => return sizes,
        Some(caches) => {
            let side = caches.nth_root(depth);
            sizes.fill(side);
            sizes[band.len() - 1] = caches / side.pow(depth - 1);
        }
    }
    // A size that divides the trip count needs no `min` in the bounds.
    let dividing = |(&op, size): (&ForOp, u64)| match constant_trip_count(ir, op) {
        Some(count) => {
            let largest = if count > 1 { size.min(count / 2) } else { size };
            (1..=largest).rev().take(MAX_TRIES).find(|&size| count.is_multiple_of(size)).unwrap_or(largest)
        }
        None => size,
    };
    band.iter().zip(sizes).map(dividing).collect()
}

/// The positions from `base + least` to `base + greatest`, where the base does not change in the nest.
#[derive(Clone)]
struct Span {
    base: Linear,
    least: i64,
    greatest: i64,
}

/// The bytes in the boxes around the affine accesses of each buffer, if those have constant sizes.
fn footprint(ir: &Ir, root: ForOp) -> Option<u64> {
    let mut space = Space::around(ir, &[*root]);
    let mut boxes = FxHashMap::<Value, Vec<Option<Span>>>::default();
    for access in root.pre_order(ir).filter_map(|op| Access::of(ir, op)) {
        let (subscripts, shape) = (space.forms(&access.subscripts), access.memref.ty(ir).shape()?);
        let spans: Vec<_> =
            subscripts.iter().zip(shape).map(|(form, &size)| span(&space, form, size)).collect();
        for (all, one) in boxes.entry(access.memref).or_insert_with(|| spans.clone()).iter_mut().zip(spans) {
            *all = all.take().zip(one).filter(|(all, one)| all.base == one.base).map(|(all, one)| Span {
                least: all.least.min(one.least),
                greatest: all.greatest.max(one.greatest),
                ..all
            });
        }
    }
    boxes.into_iter().try_fold(0_u64, |total, (buffer, spans)| {
        let ty = buffer.ty(ir);
        let length = |(span, &size): (Option<Span>, &i64)| match span {
            Some(span) => span.greatest.abs_diff(span.least).checked_add(1),
            None => u64::try_from(size).ok(),
        };
        let bytes = element_bytes(ty.element_type()?)?;
        total.checked_add(
            spans.into_iter().zip(ty.shape()?).try_fold(bytes, |all, dim| all.checked_mul(length(dim)?))?,
        )
    })
}

/// The values of `subscript` within a dimension of `size`.
fn span(space: &Space<'_>, subscript: &Linear, size: i64) -> Option<Span> {
    let mut system = space.system([subscript]);
    system.require_non_negative(subscript.clone());
    if size != DYNAMIC {
        system.require_non_negative(-subscript.clone() + size - 1);
    }
    let fixed = Linear::new(subscript.terms().iter().copied().filter(|term| !space.varies(term.0)), 0);
    let relative_to = |base: Linear| {
        let Bounds { lower, upper } = system.range(&(subscript.clone() - &base))?;
        Some(Span { base, least: lower?, greatest: upper? })
    };
    relative_to(fixed).or_else(|| relative_to(Linear::default()))
}

/// The size of an integer, a float or a vector of those.
pub(crate) fn element_bytes(element: Type) -> Option<u64> {
    let count = if element.is_vector() { u64::try_from(element.element_count()?).ok()? } else { 1 };
    let scalar = Some(element.element_or_self()).filter(|scalar| scalar.is_integer_or_float())?;
    Some(count.checked_mul(scalar.bit_width()?.into())?.div_ceil(8))
}
