//! Groups the loops, and decides which factor is the wide one.

use std::cmp::Reverse;

use super::kernels::Number;
use super::walk::Walk;
use super::{Loop, RESULT};

/// The shortest stretch of the depth that is worth a call of a kernel.
const LEAST_DEPTH_RUN: usize = 32;
/// The shortest stretch of columns that keeps a kernel busy.
const LEAST_COLUMN_RUN: usize = 4;

/// How the loops move through one factor.
pub struct Side {
    /// Which factor it is.
    pub array: usize,
    pub batch: Walk,
    pub depth: Walk,
    /// The loops that move this factor and not the other.
    pub own: Walk,
    /// The same loops, in the result.
    pub result: Walk,
}

impl Side {
    pub fn is_read_in_place(&self) -> bool {
        let is_long = |walk: &Walk, least| walk.is_one_run() || walk.run_length() >= least;
        is_long(&self.depth, LEAST_DEPTH_RUN) && is_long(&self.own, LEAST_COLUMN_RUN)
    }
}

pub struct Plan {
    pub wide: Side,
    pub narrow: Side,
    pub result_batch: Walk,
}

impl Plan {
    pub fn choose<T: Number>(loops: &[Loop]) -> Self {
        let [first, second] = [0, 1].map(|wide| Self::new(loops, wide));
        if first.cycles::<T>() < second.cycles::<T>() { first } else { second }
    }

    fn new(loops: &[Loop], wide: usize) -> Self {
        let narrow = 1 - wide;
        let [mut batch, mut depth, mut lanes, mut columns] = [const { Vec::new() }; 4];
        for &it in loops {
            match [RESULT, wide, narrow].map(|array| it.strides[array] != 0) {
                [false, ..] => depth.push(it),
                [_, true, true] => batch.push(it),
                [_, true, false] => lanes.push(it),
                [_, false, _] => columns.push(it),
            }
        }
        for (group, array) in [(&mut depth, narrow), (&mut lanes, RESULT), (&mut columns, RESULT)] {
            group.sort_by_key(|it| Reverse(it.strides[array].abs()));
        }
        let walk = |group: &[Loop], array: usize| {
            Walk::new(group.iter().map(|it| (it.size as usize, it.strides[array])))
        };
        let side = |array, own: &[Loop]| Side {
            array,
            batch: walk(&batch, array),
            depth: walk(&depth, array),
            own: walk(own, array),
            result: walk(own, RESULT),
        };
        Self { wide: side(wide, &lanes), narrow: side(narrow, &columns), result_batch: walk(&batch, RESULT) }
    }

    /// Roughly the time for one step of the batch.
    fn cycles<T: Number>(&self) -> f64 {
        let (Self { wide, narrow, .. }, kernels) = (self, T::kernels());
        let vectors = wide.own.len().div_ceil(kernels.lanes);
        let [panels, vectors, lanes, columns, depth] = [
            vectors.div_ceil(kernels.most_vectors()),
            vectors,
            wide.own.len(),
            narrow.own.len(),
            wide.depth.len(),
        ]
        .map(|count| count as f64);
        let copying = |walk: &Walk| if walk.step() == 1 && walk.run_length() >= 4 { 0.2 } else { 1.0 };
        let reading = match narrow.is_read_in_place() {
            true if narrow.depth.step() == 1 => 0.0,
            true => 0.3,
            false => copying(&narrow.own),
        };
        // Two products of vectors start in a cycle, unless there are too few sums for that.
        (vectors / 2.0).max(0.7) * columns * depth
            + copying(&wide.own) * lanes * depth
            + copying(&wide.result) * lanes * columns
            + reading * panels * columns * depth
    }
}
