//! Storing a matrix by its other dimension, with one counting sort and no list of entries.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Ne, Ule, Ult};
use terrace_sparse_tensor::{LevelFormat, SparseFormat};

use crate::pack::{OUTSIDE, check_allocation, check_coordinate, check_positions, checked_product};
use crate::walk::{for_entries, stored_count, walking_order};
use crate::{Emit, Scalars, Storage};

/// With more rows than this for each entry, sorting a list is cheaper than counting the entries of every row.
const MOST_ROWS_PER_ENTRY: i64 = 8;

/// Whether walking `source` gives the entries of each row of `target` in order, though not row by row.
pub fn is_transposition(source: Type, target: &Storage) -> bool {
    let ([top, last], map) = match &target.format.levels[..] {
        &[top, last] => ([top, last], target.format.dim_to_level),
        _ => return false,
    };
    SparseFormat::describes(source)
        && walking_order(source).is_some_and(|own| own != map && own.is_permutation())
        && map.is_permutation()
        && target.windows.is_empty()
        && (top.format == LevelFormat::Dense || top.format == LevelFormat::Compressed && top.is_unique)
        && last.format == LevelFormat::Compressed
}

/// The unfilled `target` with the entries of `source`. `by_list` gives the same where most rows are empty.
pub fn transpose(
    b: &mut Builder<'_>,
    source: Value,
    target: &Storage,
    by_list: impl FnOnce(&mut Builder<'_>) -> Value,
) -> Value {
    let rows = target.level_sizes(b)[0];
    let by_counting = |b: &mut Builder<'_>| {
        let mut buffers = deal(b, source, target);
        if target.format.levels[0].format == LevelFormat::Compressed {
            let upper = drop_empty_rows(b, &target.format, buffers.remove(0));
            buffers.insert_many(0, upper);
        }
        Storage::from_buffers(b, target.ty, &target.sizes, &buffers).arrays
    };
    let arrays = match stored_count(b, source).filter(|_| target.format.levels[0].format.has_coordinates()) {
        Some(entries) => {
            let most_rows = b.mul(entries, MOST_ROWS_PER_ENTRY);
            let (has_few_rows, types) = (b.compare(Ule, rows, most_rows), target.array_types());
            b.if_else(has_few_rows, &types, by_counting, |b| {
                let packed = by_list(b);
                Storage::of(b, packed).arrays
            })
        }
        None => by_counting(b),
    };
    Storage { arrays, ..target.clone() }.tensor(b)
}

/// The positions, coordinates and values of the last level, as they are under a dense level.
fn deal(b: &mut Builder<'_>, source: Value, target: &Storage) -> Values {
    let (format, sizes, [zero, one]) =
        (&target.format, target.level_sizes(b), [0, 1].map(|number| b.index(number)));
    let rows = checked_product(b, sizes[0], one);
    let length = b.add(rows, 1);
    let positions = b.allocate(format.position_type(), length);
    check_allocation(b, positions, length);
    b.clear(positions);
    // The place of a row's end first holds its length, and then where its next entry goes.
    let advance = |b: &mut Builder<'_>, row: Value| {
        let at = b.add(row, 1);
        let old = b.load_index(positions, at);
        let new = b.add(old, 1);
        b.store_index(new, positions, at);
        old
    };
    let totals = for_entries(b, source, &[zero, zero], &mut |b, dims, _, totals| {
        let place = target.locate(b, dims);
        let is_inside = b.compare(Ult, place[0], rows);
        b.assert(is_inside, OUTSIDE);
        advance(b, place[0]);
        smallvec![b.add(totals[0], 1), b.max(totals[1], place[1])]
    });
    check_positions(b, format, totals[0]);
    check_coordinate(b, format, totals[1]);
    b.replace_by_sums_before(positions);

    let element = target.ty.element_or_self();
    let [coordinates, values] = [format.coordinate_type(), element].map(|ty| b.allocate(ty, totals[0]));
    for_entries(b, source, &[], &mut |b, dims, value, _| {
        let place = target.locate(b, dims);
        let (position, value) = (advance(b, place[0]), b.convert(value, element));
        b.store_index(place[1], coordinates, position);
        b.store(value, values, position);
        Values::new()
    });
    smallvec![positions, coordinates, values]
}

/// The arrays of a compressed top level, and the positions below it, from the positions of `all` rows.
fn drop_empty_rows(b: &mut Builder<'_>, format: &SparseFormat, all: Value) -> [Value; 3] {
    type Visit<'v> = &'v dyn Fn(&mut Builder<'_>, [Value; 2], Value);
    let (length, zero) = (b.length(all), b.index(0));
    // Visits each row that has entries with its number among those and its end, and gives their count and the last.
    let for_rows = |b: &mut Builder<'_>, visit: Visit<'_>| {
        b.for_range(1, length, &[zero, zero], |b, next, state| {
            let row = b.sub(next, 1);
            let [start, end] = [row, next].map(|at| b.load_index(all, at));
            let has_entries = b.compare(Ne, start, end);
            b.update_if(has_entries, state, |b| {
                visit(b, [row, state[0]], end);
                smallvec![b.add(state[0], 1), row]
            })
        })
    };
    let found = for_rows(b, &|_, _, _| {});
    check_coordinate(b, format, found[1]);
    let (bounds, rows) = (b.add(found[0], 1), b.allocate(format.coordinate_type(), found[0]));
    let [top, positions] = [b.index(2), bounds].map(|length| b.allocate(format.position_type(), length));
    b.store_index(zero, top, 0);
    b.store_index(found[0], top, 1);
    b.store_index(zero, positions, 0);
    for_rows(b, &|b, [row, number], end| {
        let next = b.add(number, 1);
        b.store_index(row, rows, number);
        b.store_index(end, positions, next);
    });
    [top, rows, positions]
}
