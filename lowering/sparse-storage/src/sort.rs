//! A stable radix sort of entries by their coordinates, in time linear in their number.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Eq, Ne, Ugt, Ult};
use terrace_arith::{ConstantOp, ShLIOp, ShRUIOp};

use crate::Emit;
use crate::entries::Entries;
use crate::helpers::Helpers;

/// The fewest bits in a digit. A longer list gets more, so that one pass a level is the usual case.
const LEAST_DIGIT_BITS: i64 = 4;

impl Entries {
    /// The same entries in lexicographic order. Those with equal coordinates keep theirs.
    pub fn sorted(&self, b: &mut Builder<'_>, helpers: &mut Helpers) -> Self {
        let none = |b: &mut Builder<'_>| smallvec![b.index(0)];
        let unsorted =
            b.if_else(self.is_sorted, &[Type::INDEX], none, |b| smallvec![self.unsorted_levels(b)])[0];
        let must_sort = b.compare(Ne, unsorted, 0);
        let buffers = b.update_if(must_sort, &[self.coordinates, self.values], |b| {
            let kind = (self.rank, self.element(b));
            let keys =
                if self.permutation.is_some() { self.relocated(b, kind, |_, own| own.into()) } else { *self };
            let order = order(b, helpers, keys.coordinates, self.count, self.rank as i64, unsorted);
            let new = Self { permutation: self.permutation, ..Self::allocate(b, kind.0, kind.1, self.count) };
            b.for_each(0, self.count, |b, entry| {
                let source = b.load(order, entry);
                let (coordinates, value) = (self.coordinates_of(b, source), b.load(self.values, source));
                new.set(b, entry, &coordinates, value);
            });
            smallvec![new.coordinates, new.values]
        });
        Self { coordinates: buffers[0], values: buffers[1], ..*self }
    }

    /// How many levels must be sorted by, since the entries are in order by those that follow.
    fn unsorted_levels(&self, b: &mut Builder<'_>) -> Value {
        let no = ConstantOp::bool(b, false);
        let has_descent = b.for_range(1, self.count, &vec![no; self.rank], |b, entry, seen| {
            let previous = b.sub(entry, 1);
            let (before, after) = (self.coordinates_of(b, previous), self.coordinates_of(b, entry));
            let (mut seen, mut descends) = (Values::from_slice(seen), no);
            for level in (0..self.rank).rev() {
                let [is_greater, is_equal] =
                    [Ugt, Eq].map(|test| b.compare(test, before[level], after[level]));
                let descends_later = b.and(is_equal, descends);
                descends = b.or(is_greater, descends_later);
                seen[level] = b.or(seen[level], descends);
            }
            seen
        });
        let all = b.index(self.rank as i64);
        (0..self.rank).rev().fold(all, |later, level| b.select(has_descent[level], later, level as i64))
    }
}

/// The numbers of the first `count` records of `width` indices in `records`, sorted by their first `keys` indices.
pub fn order(
    b: &mut Builder<'_>,
    helpers: &mut Helpers,
    records: Value,
    count: Value,
    width: i64,
    keys: Value,
) -> Value {
    let arguments = [records, count, b.index(width), keys];
    helpers.call(b, "sparse_sort", "", &arguments, |b, _, arguments| {
        let [records, count, width, keys] = std::array::from_fn(|index| arguments[index]);
        let order = b.allocate(Type::INDEX, count);
        b.for_each(0, count, |b, at| b.store(at, order, at));
        let (least, limit) = (b.index(LEAST_DIGIT_BITS), b.mul(count, 2));
        let has_few_buckets = |b: &mut Builder<'_>, bits: &[Value]| {
            let buckets = b.binary(ShLIOp::def(), 1, bits[0]);
            b.compare(Ult, buckets, limit)
        };
        let bits = b.repeat_while(&[least], has_few_buckets, |b, bits| smallvec![b.add(bits[0], 1)])[0];
        b.for_each(0, keys, |b, done| {
            let past = b.sub(keys, done);
            let key = b.sub(past, 1);
            sort_by_key(b, order, bits, |b, record| {
                let at = b.mul_add(record, width, key);
                b.load(records, at)
            });
        });
        smallvec![order]
    })[0]
}

/// Sorts `order` by one key of each record, with a counting sort for each digit of `bits` bits.
fn sort_by_key(
    b: &mut Builder<'_>,
    order: Value,
    bits: Value,
    key_of: impl Fn(&mut Builder<'_>, Value) -> Value,
) {
    let (count, zero) = (b.length(order), b.index(0));
    let largest = b.for_range(0, count, &[zero], |b, record, largest| {
        let key = key_of(b, record);
        smallvec![b.max(largest[0], key)]
    })[0];
    let radix = b.binary(ShLIOp::def(), 1, bits);
    let mask = b.sub(radix, 1);
    let has_digits = |b: &mut Builder<'_>, state: &[Value]| b.compare(Ne, state[0], 0);
    b.repeat_while(&[largest, zero], has_digits, |b, state| {
        let (rest, shift) = (state[0], state[1]);
        let bucket_of = |b: &mut Builder<'_>, record| {
            let key = key_of(b, record);
            let shifted = b.binary(ShRUIOp::def(), key, shift);
            b.and(shifted, mask)
        };
        let last_bucket = b.min(rest, mask);
        let buckets = b.add(last_bucket, 1);
        counting_sort(b, order, buckets, bucket_of);
        smallvec![b.binary(ShRUIOp::def(), rest, bits), b.add(shift, bits)]
    });
}

fn counting_sort(
    b: &mut Builder<'_>,
    order: Value,
    buckets: Value,
    bucket_of: impl Fn(&mut Builder<'_>, Value) -> Value,
) {
    let count = b.length(order);
    let (cursors, sorted) = (b.allocate_zeros(Type::INDEX, buckets), b.allocate(Type::INDEX, count));
    let advance = |b: &mut Builder<'_>, record| {
        let bucket = bucket_of(b, record);
        let cursor = b.load(cursors, bucket);
        let next = b.add(cursor, 1);
        b.store(next, cursors, bucket);
        cursor
    };
    b.for_each(0, count, |b, record| _ = advance(b, record));
    b.replace_by_sums_before(cursors);
    b.for_each(0, count, |b, at| {
        let record = b.load(order, at);
        let place = advance(b, record);
        b.store(record, sorted, place);
    });
    terrace_memref::CopyOp::build(b, sorted, order);
}
