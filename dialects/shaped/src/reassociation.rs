//! Reassociations: which dimensions of an expanded shape make up each dimension of a collapsed one.

use std::ops::Range;

use terrace_api::prelude::*;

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
