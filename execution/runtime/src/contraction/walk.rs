//! The elements of an array that a group of loops visits, and copies of them.

use std::ops::Range;

/// How many rows are copied together, so that both ends of a transposition stay in the first-level cache.
const ROWS_AT_ONCE: usize = 64;

/// Numbers the points of some loops in order, and gives the offset of each.
pub struct Walk {
    /// The size and the stride of each loop, innermost first. Loops that continue each other are merged.
    loops: Vec<(usize, isize)>,
}

/// Points that lie one [step](Walk::step) apart.
pub struct Run {
    /// The number of its first point, within the range that was asked for.
    pub position: usize,
    pub offset: isize,
    pub length: usize,
}

impl Walk {
    /// Takes the size and the stride of each loop, outermost first.
    pub fn new(loops: impl IntoIterator<Item = (usize, isize), IntoIter: DoubleEndedIterator>) -> Self {
        let mut merged: Vec<(usize, isize)> = Vec::new();
        for (size, stride) in loops.into_iter().rev().filter(|&(size, _)| size > 1) {
            match merged.last_mut() {
                Some(inner) if inner.0 as isize * inner.1 == stride => inner.0 *= size,
                _ => merged.push((size, stride)),
            }
        }
        Self { loops: if merged.is_empty() { vec![(1, 1)] } else { merged } }
    }

    pub fn len(&self) -> usize {
        self.loops.iter().map(|&(size, _)| size).product()
    }

    pub fn run_length(&self) -> usize {
        self.loops[0].0
    }

    pub fn step(&self) -> isize {
        self.loops[0].1
    }

    pub fn is_one_run(&self) -> bool {
        self.loops.len() == 1
    }

    pub fn is_contiguous(&self, points: Range<usize>) -> bool {
        self.step() == 1 && self.runs(points, usize::MAX).nth(1).is_none()
    }

    pub fn offset(&self, mut point: usize) -> isize {
        let term = |&(size, stride): &(usize, isize)| {
            let step = point % size;
            point /= size;
            step as isize * stride
        };
        self.loops.iter().map(term).sum()
    }

    pub fn offsets(&self, points: Range<usize>) -> Vec<isize> {
        let mut offsets = Vec::with_capacity(points.len());
        for run in self.runs(points, usize::MAX) {
            offsets.extend((0..run.length as isize).map(|step| run.offset + step * self.step()));
        }
        offsets
    }

    /// Cuts `points` into runs of at most `longest`.
    pub fn runs(&self, points: Range<usize>, longest: usize) -> impl Iterator<Item = Run> {
        let mut next = points.start;
        std::iter::from_fn(move || {
            let length = (self.run_length() - next % self.run_length()).min(points.end - next).min(longest);
            let run = Run { position: next - points.start, offset: self.offset(next), length };
            next += length;
            (length > 0).then_some(run)
        })
    }

    /// Copies to `buffer` if `IS_PACKING`, and otherwise from it. It has a row of `width` for each of `rows`,
    /// which starts with the elements at `points` from that offset in `array`.
    ///
    /// # Safety
    ///
    /// All those elements must exist.
    pub unsafe fn copy<T: Copy, const IS_PACKING: bool>(
        &self,
        points: Range<usize>,
        array: *mut T,
        rows: &[isize],
        buffer: *mut T,
        width: usize,
    ) {
        for (block, rows) in rows.chunks(ROWS_AT_ONCE).enumerate() {
            for run in self.runs(points.clone(), usize::MAX) {
                let (array, buffer) = (
                    array.wrapping_offset(run.offset),
                    buffer.wrapping_add(block * ROWS_AT_ONCE * width + run.position),
                );
                let grid = Grid::<T, IS_PACKING> { array, rows, step: self.step(), buffer, width };
                // SAFETY: as the caller promises.
                unsafe {
                    match (self.step(), run.length) {
                        (1, 16..) => grid.copy_rows::<16>(run.length),
                        (1, 8..) => grid.copy_rows::<8>(run.length),
                        (1, 4..) => grid.copy_rows::<4>(run.length),
                        (_, 4..)
                            if rows.len() >= 4
                                && rows.array_windows().all(|[row, next]| row + 1 == *next) =>
                        {
                            grid.transpose(run.length)
                        }
                        _ => grid.copy_rows::<1>(run.length),
                    }
                }
            }
        }
    }
}

/// One run in each of some rows, in an array and in a buffer.
struct Grid<'a, T, const IS_PACKING: bool> {
    array: *mut T,
    rows: &'a [isize],
    step: isize,
    buffer: *mut T,
    width: usize,
}

/// The starts of pieces of `size` that cover `length`. The last may overlap the one before it.
fn pieces(length: usize, size: usize) -> impl Iterator<Item = usize> {
    (0..length.div_ceil(size)).map(move |piece| (piece * size).min(length - size))
}

impl<T: Copy, const IS_PACKING: bool> Grid<'_, T, IS_PACKING> {
    /// Where `N` elements are in the array and in the buffer, with the source first.
    fn ends<const N: usize>(&self, row: usize, lane: usize) -> [*mut [T; N]; 2] {
        let array = self.array.wrapping_offset(self.rows[row] + lane as isize * self.step).cast();
        let buffer = self.buffer.wrapping_add(row * self.width + lane).cast();
        if IS_PACKING { [array, buffer] } else { [buffer, array] }
    }

    /// Pieces of a fixed size are a few instructions each, where `memcpy` would be a call.
    unsafe fn copy_rows<const N: usize>(&self, length: usize) {
        for row in 0..self.rows.len() {
            for [from, to] in pieces(length, N).map(|lane| self.ends::<N>(row, lane)) {
                // SAFETY: the piece lies within the run, and within it the step is 1.
                unsafe { *to = *from };
            }
        }
    }

    /// For rows that are neighbours in the array.
    unsafe fn transpose(&self, length: usize) {
        for lane in pieces(length, 4) {
            for row in pieces(self.rows.len(), 4) {
                let [from, to] = self.ends::<4>(row, lane);
                let [from_step, to_step] = if IS_PACKING {
                    [self.step, self.width as isize]
                } else {
                    [self.width as isize, self.step]
                };
                let line =
                    |start: *mut [T; 4], offset| start.cast::<T>().wrapping_offset(offset).cast::<[T; 4]>();
                // SAFETY: the square lies within the grid.
                unsafe {
                    let square = [0, 1, 2, 3].map(|at| *line(from, at * from_step));
                    (0..4)
                        .for_each(|at| *line(to, at as isize * to_step) = square.map(|numbers| numbers[at]));
                }
            }
        }
    }
}
