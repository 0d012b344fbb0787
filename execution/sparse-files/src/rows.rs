//! Putting the entries of a large matrix in order on all threads, as they are moved out of their pieces.
//!
//! They are first dealt into bands of rows, and then each band is sorted while it is in the cache.

use terrace_support::threads;

use crate::Number;
use crate::piece::Piece;

/// About how many entries a band has, unless that would make too many to deal into.
const BAND_ENTRIES: usize = 1 << 12;
const MOST_BANDS: usize = 1 << 10;
/// How many threads can deal at once. Each has a part of every band.
const DEALERS: usize = 16;

/// Room for some entries.
struct Room<'a, T> {
    places: &'a mut [[u64; 2]],
    values: &'a mut [T],
}

impl<T> Room<'_, T> {
    fn split_off(&mut self, count: usize) -> Self {
        let places = self.places.split_off_mut(..count).unwrap_or_default();
        Self { places, values: self.values.split_off_mut(..count).unwrap_or_default() }
    }
}

fn bits_in(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

/// Fills the lists, with the dimension `major` of `sizes` first, and tells whether they are in order.
///
/// The coordinates must have no high halves. Entries with the same coordinates keep the order of the file.
pub fn move_sorted<T: Number>(
    pieces: Vec<Piece<T>>,
    sizes: [u64; 2],
    major: usize,
    places: &mut [[u64; 2]],
    values: &mut [T],
) -> bool {
    let (major, minor) = (major % 2, 1 - major % 2);
    let wanted_bands = (values.len() / BAND_ENTRIES).clamp(1, MOST_BANDS);
    let shift = bits_in(sizes[major] / wanted_bands as u64);
    let band_count = (sizes[major] >> shift) as usize + 1;
    let band_of = |place: &[u32; 2]| (u64::from(place[major]) >> shift) as usize;

    let (per_dealer, mut pieces) = (pieces.len().div_ceil(DEALERS), pieces.into_iter());
    let hands = std::iter::repeat_with(|| Vec::from_iter(pieces.by_ref().take(per_dealer)));
    let hands: Vec<_> = hands.take_while(|hand| !hand.is_empty()).collect();
    let counts = threads::map(true, hands.iter().collect(), |hand| {
        let mut counts = vec![0; band_count];
        for piece in hand {
            piece.low.as_chunks::<2>().0.iter().for_each(|place| counts[band_of(place)] += 1);
        }
        counts
    });

    let mut rest = Room { places: &mut *places, values: &mut *values };
    let mut rooms: Vec<_> = hands.iter().map(|_| Vec::with_capacity(band_count)).collect();
    for band in 0..band_count {
        rooms
            .iter_mut()
            .zip(&counts)
            .for_each(|(rooms, counts)| rooms.push((0, rest.split_off(counts[band]))));
    }
    threads::map(true, hands.into_iter().zip(rooms).collect(), |(hand, mut rooms)| {
        for piece in hand {
            for (place, &value) in piece.low.as_chunks::<2>().0.iter().zip(&piece.values) {
                let (filled, room) = &mut rooms[band_of(place)];
                (room.places[*filled], room.values[*filled]) =
                    ([place[major].into(), place[minor].into()], value);
                *filled += 1;
            }
        }
    });

    let mut rest = Room { places, values };
    let bands = (0..band_count).map(|band| rest.split_off(counts.iter().map(|counts| counts[band]).sum()));
    let bits = [shift, bits_in(sizes[minor])];
    !threads::map_with(true, bands.collect(), Scratch::default, |scratch, band| sort(band, bits, scratch))
        .contains(&false)
}

/// What a thread reuses from band to band.
#[derive(Default)]
struct Scratch<T> {
    /// The row, the column and the number of each entry, in one word.
    keys: Vec<u64>,
    cursors: Vec<usize>,
    values: Vec<T>,
}

/// Sorts a band, in which coordinates differ only in their low bits, if those and an entry's number fit one word.
fn sort<T: Number>(band: Room<'_, T>, [row_bits, column_bits]: [u32; 2], scratch: &mut Scratch<T>) -> bool {
    if band.places.is_sorted_by_key(|[row, column]| row << u32::BITS | column) {
        return true;
    }
    let number_bits = bits_in(band.values.len() as u64);
    if row_bits + column_bits + number_bits >= u64::BITS {
        return false;
    }
    let (Scratch { keys, cursors, values }, first_row) = (scratch, band.places[0][0] >> row_bits << row_bits);

    // Counting by rows leaves only short runs to sort, and none if the file lists column after column.
    let ignored_bits = row_bits.saturating_sub(number_bits);
    let run_of = |row: u64| ((row - first_row) >> ignored_bits) as usize;
    cursors.clear();
    cursors.resize(1 << (row_bits - ignored_bits), 0);
    band.places.iter().for_each(|&[row, _]| cursors[run_of(row)] += 1);
    cursors.iter_mut().fold(0, |start, cursor| start + std::mem::replace(cursor, start));
    keys.resize(band.values.len(), 0);
    for (number, &[row, column]) in (0..).zip(&*band.places) {
        let cursor = &mut cursors[run_of(row)];
        keys[*cursor] = ((row - first_row) << column_bits | column) << number_bits | number;
        *cursor += 1;
    }
    cursors.iter().fold(0, |start, &end| {
        keys[start..end].sort_unstable();
        end
    });

    let low = |word: u64, bits: u32| word & ((1 << bits) - 1);
    band.values.clone_into(values);
    for ((place, value), &key) in band.places.iter_mut().zip(band.values).zip(&*keys) {
        *place = [first_row + (key >> number_bits >> column_bits), low(key >> number_bits, column_bits)];
        *value = values[low(key, number_bits) as usize];
    }
    true
}
