//! Reassociations: which dimensions of an expanded shape make up each dimension of a collapsed one.

use std::ops::Range;

use terrace_api::prelude::*;

use crate::Shape;

/// For each dimension of the collapsed shape, the run of expanded dimensions that it stands for.
///
/// There are no groups when the collapsed shape has rank 0.
pub type Groups = SmallVec<[Range<usize>; 4]>;

attr_spec! {
    /// It reads as [`Groups`] of the lengths of its arrays; a reshape's verifier checks their contents.
    pub ReassociationAttr<'a>(&'a [Range<usize>] => Groups) = "an array of arrays of i64", AttrForm::Any,
        read_groups, groups_attr;
}

fn read_groups(attr: Attr) -> Option<Groups> {
    let groups = attr.as_array()?;
    let is_typed = groups.iter().copied().all(I64ArrayAttr::CONSTRAINT.accepts);
    is_typed.then(|| groups_of_lengths(groups.iter().map(|group| group.as_array().map_or(0, <[Attr]>::len))))
}

fn groups_attr(groups: &[Range<usize>]) -> Attr {
    let dims = |group: &Range<usize>| Attr::array_of(group.clone().map(|dim| Attr::i64(dim as i64)));
    Attr::array_of(groups.iter().map(dims))
}

/// Consecutive groups of these lengths.
pub fn groups_of_lengths(lengths: impl IntoIterator<Item = usize>) -> Groups {
    let mut end = 0;
    let group = |length: usize| {
        end += length;
        end - length..end
    };
    lengths.into_iter().map(group).collect()
}

/// The product of `sizes`, which is [`DYNAMIC`] if any is, or if it overflows.
pub fn merged_size(sizes: &[i64]) -> i64 {
    element_count(sizes).unwrap_or(DYNAMIC)
}

/// The shape that `groups` collapse `expanded` to.
pub fn collapsed_shape(expanded: &[i64], groups: &[Range<usize>]) -> Shape {
    groups.iter().map(|group| merged_size(&expanded[group.clone()])).collect()
}

/// The one collapse that equals collapsing by `first` and then by `second`.
pub fn compose_groups(first: &[Range<usize>], second: &[Range<usize>]) -> Groups {
    groups_of_lengths(second.iter().map(|outer| first[outer.clone()].iter().map(Range::len).sum()))
}

/// How to collapse the groups `fine` further to get `coarse`, if each of those is a run of them.
pub fn merge_groups(fine: &[Range<usize>], coarse: &[Range<usize>]) -> Option<Groups> {
    let mut ends = fine.iter().map(|group| group.end);
    let lengths = coarse.iter().map(|group| Some(ends.position(|end| end == group.end)? + 1));
    Some(groups_of_lengths(lengths.collect::<Option<SmallVec<[usize; 6]>>>()?))
}

/// The groups that collapse the shape `source` to `target`, which has a lower rank.
///
/// There are none if dynamic sizes leave it open where a dimension that is not of size 1 belongs.
pub fn find_groups(source: &[i64], target: &[i64]) -> Option<Groups> {
    if source.len() <= target.len() {
        return None;
    }
    if target.is_empty() {
        return source.iter().all(|&size| size == 1 || size == DYNAMIC).then(Groups::new);
    }
    let reversed = |shape: &[i64]| shape.iter().rev().copied().collect::<Shape>();
    let (forward, backward) =
        (match_from_front(source, target)?, match_from_front(&reversed(source), &reversed(target))?);
    let agrees = |(forward, backward): (&Range<usize>, &Range<usize>)| {
        let (one, other) = (forward.end, source.len() - backward.start);
        source[one.min(other)..one.max(other)].iter().all(|&size| size == 1)
    };
    forward.iter().zip(backward.iter().rev()).all(agrees).then_some(forward)
}

/// Gives each size of `target` the earliest run of `source` that can make it up.
fn match_from_front(source: &[i64], target: &[i64]) -> Option<Groups> {
    let mut groups = Groups::new();
    let mut next = 0;
    for (dim, &size) in target.iter().enumerate() {
        let run = match size {
            DYNAMIC => next..next + source[next..].iter().position(|&size| size == DYNAMIC)? + 1,
            _ => run_with_product(source, next, size)?,
        };
        if run.start > next {
            // Only a dynamic size can take up what was skipped.
            groups.last_mut().filter(|_| target[dim - 1] == DYNAMIC)?.end = run.start;
        }
        next = run.end;
        groups.push(run);
    }
    groups.last_mut()?.end = source.len();
    (target.last() == Some(&DYNAMIC) || source[next..].iter().all(|&size| size == 1)).then_some(groups)
}

/// The first run of static sizes, from `start` on, whose product is `wanted`.
fn run_with_product(sizes: &[i64], mut start: usize, wanted: i64) -> Option<Range<usize>> {
    let mut product = 1i64;
    for (last, &size) in sizes.iter().enumerate().skip(start) {
        if size == DYNAMIC {
            (start, product) = (last + 1, 1);
            continue;
        }
        product = product.checked_mul(size)?;
        while product > wanted && start < last {
            product = product.checked_div(sizes[start])?;
            start += 1;
        }
        if product == wanted {
            return Some(start..last + 1);
        }
    }
    None
}
