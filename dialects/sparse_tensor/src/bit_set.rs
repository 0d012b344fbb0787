//! The sets of levels and of spaces that the loops keep as the bits of an integer.

/// The most members that a set can have.
pub const CAPACITY: usize = i64::BITS as usize;

pub fn contains(set: i64, member: usize) -> bool {
    member < CAPACITY && set >> member & 1 == 1
}

/// The members, in rising order.
pub fn members(set: i64) -> impl Iterator<Item = usize> {
    (0..CAPACITY - set.leading_zeros() as usize).filter(move |&member| contains(set, member))
}

/// The items at the positions in `set`.
pub fn select<T>(set: i64, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    items.into_iter().enumerate().filter(move |&(position, _)| contains(set, position)).map(|(_, item)| item)
}
