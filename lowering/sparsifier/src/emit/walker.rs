//! Stepping through the stored coordinates of one level, as a loop's counter sees them.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Eq, Ne, Ult};
use terrace_sparse_storage::{Emit, Levels, Scalars};
use terrace_sparse_tensor::{Level, LevelFormat};

use super::flag::Flag;

/// How far down its levels the loops so far have come in a sparse operand.
#[derive(Clone, Copy)]
pub struct Cursor {
    /// Whether there is an entry. If not, the positions mean nothing.
    pub stored: Flag,
    /// The first level whose coordinate is still open.
    pub level: usize,
    /// The entries of the level above that have the coordinate. Only a level that is not unique has several.
    pub run: [Value; 2],
}

impl Cursor {
    pub fn root(b: &mut Builder<'_>) -> Self {
        Self { stored: Flag::Yes, level: 0, run: [b.index(0), b.index(1)] }
    }

    /// The positions in the open level, whose format is `level`, that lie under the cursor.
    pub fn children(&self, b: &mut Builder<'_>, levels: &Levels, level: Level) -> [Value; 2] {
        let none = [b.index(0); 2];
        let range = self.stored.update(b, &none, |b| match level.format {
            LevelFormat::Singleton => self.run.into_iter().collect(),
            _ => levels.range(b, self.level, self.run[0]).into_iter().collect(),
        });
        [range[0], range[1]]
    }

    /// Goes down to `coordinate` in the open level, by arithmetic if that is dense and else by searching.
    pub fn locate(self, b: &mut Builder<'_>, levels: &Levels, level: Level, coordinate: Value) -> Self {
        if !level.format.has_coordinates() {
            let position = b.mul_add(self.run[0], levels.sizes[self.level], coordinate);
            return Self { level: self.level + 1, run: [position, b.add(position, 1)], ..self };
        }
        let [start, end] = self.children(b, levels, level);
        let first = search(b, levels, self.level, [start, end], coordinate);
        let walker = Walker { levels, level: self.level, format: level, stride: 1, shift: None, end };
        let found = walker.peek(b, first);
        let stored = Flag::When(b.compare(Eq, found, coordinate));
        walker.step(b, first, coordinate, stored).0
    }

    /// The element, once all levels are passed. Repeated entries add up.
    pub fn element(&self, b: &mut Builder<'_>, levels: &Levels, is_unique: bool) -> Value {
        let ([start, end], zero) = (self.run, b.zero(levels.values.ty(b).element_or_self()));
        self.stored.then_or(b, zero, |b| {
            let first = b.load(levels.values, start);
            if is_unique {
                return first;
            }
            let second = b.add(start, 1);
            b.for_range(second, end, &[first], |b, position, sum| {
                let next = b.load(levels.values, position);
                smallvec![b.sum(sum[0], next)]
            })[0]
        })
    }
}

/// The entries of a level that a loop meets. The stored coordinate is `stride * counter + shift`.
pub struct Walker<'l> {
    levels: &'l Levels,
    level: usize,
    format: Level,
    stride: i64,
    shift: Option<Value>,
    /// The position past the last entry.
    pub end: Value,
}

impl<'l> Walker<'l> {
    /// The walker of the level that is open at `cursor`, and its first position.
    ///
    /// With a `window`, it meets only the entries whose counters are in that range.
    pub fn start(
        b: &mut Builder<'_>,
        (levels, format): (&'l Levels, Level),
        cursor: Cursor,
        (stride, shift): (i64, Option<Value>),
        window: Option<[Value; 2]>,
    ) -> (Self, Value) {
        let (level, [mut start, end]) = (cursor.level, cursor.children(b, levels, format));
        let mut walker = Self { levels, level, format, stride, shift, end };
        if let Some(window) = window {
            let [first, last] = window.map(|counter| walker.coordinate_for(b, counter));
            start = search(b, levels, level, [start, end], first);
            walker.end = search(b, levels, level, [start, end], last);
        }
        start = walker.skip_between_strides(b, start);
        (walker, start)
    }

    /// Whether each position is one iteration.
    pub fn is_plain(&self) -> bool {
        self.format.is_unique && self.stride == 1
    }

    fn coordinate_for(&self, b: &mut Builder<'_>, counter: Value) -> Value {
        let scaled = b.mul(counter, self.stride);
        self.shift.map_or(scaled, |shift| b.add(scaled, shift))
    }

    fn unshifted(&self, b: &mut Builder<'_>, coordinate: Value) -> Value {
        self.shift.map_or(coordinate, |shift| b.sub(coordinate, shift))
    }

    /// The counter that meets the entry at `position`.
    pub fn counter(&self, b: &mut Builder<'_>, position: Value) -> Value {
        let coordinate = self.levels.coordinate(b, self.level, position);
        let scaled = self.unshifted(b, coordinate);
        b.div(scaled, self.stride)
    }

    /// [`Self::counter`], or the largest number if no entry is left.
    pub fn peek(&self, b: &mut Builder<'_>, position: Value) -> Value {
        let (remains, largest) = (b.compare(Ult, position, self.end), b.index(-1));
        Flag::When(remains).then_or(b, largest, |b| self.counter(b, position))
    }

    /// The cursor at `position`, which `counter` meets if `is_met`, and the position to go on from.
    pub fn step(
        &self,
        b: &mut Builder<'_>,
        position: Value,
        counter: Value,
        is_met: Flag,
    ) -> (Cursor, Value) {
        let following = b.add(position, 1);
        let run_end = match self.format.is_unique {
            true => is_met.select(b, following, position),
            false => is_met.then_or(b, position, |b| self.end_of_run(b, following, counter)),
        };
        let cursor = Cursor { stored: is_met, level: self.level + 1, run: [position, run_end] };
        (cursor, self.skip_between_strides(b, run_end))
    }

    /// The first position from `start` on that `counter` does not meet. It meets the one before `start`.
    fn end_of_run(&self, b: &mut Builder<'_>, start: Value, counter: Value) -> Value {
        let (wanted, last) = (self.coordinate_for(b, counter), b.sub(self.end, 1));
        let is_met = |b: &mut Builder<'_>, position: Value| {
            let coordinate = self.levels.coordinate(b, self.level, position);
            b.compare(Eq, coordinate, wanted)
        };
        // The last entry stops the search for any other run. Entries in no order need not be grouped at all.
        let end_of_last_run = if self.format.is_ordered { self.end } else { start };
        Flag::When(is_met(b, last)).not(b).then_or(b, end_of_last_run, |b| {
            b.repeat_while(&[start], |b, at| is_met(b, at[0]), |b, at| smallvec![b.add(at[0], 1)])[0]
        })
    }

    /// The first position from `start` on that some counter meets.
    fn skip_between_strides(&self, b: &mut Builder<'_>, start: Value) -> Value {
        if self.stride == 1 {
            return start;
        }
        let is_between = |b: &mut Builder<'_>, at: &[Value]| {
            let no = Flag::No.value(b);
            Flag::When(b.compare(Ult, at[0], self.end)).then_or(b, no, |b| {
                let coordinate = self.levels.coordinate(b, self.level, at[0]);
                let scaled = self.unshifted(b, coordinate);
                let rest = b.rem(scaled, self.stride);
                b.compare(Ne, rest, 0)
            })
        };
        b.repeat_while(&[start], is_between, |b, at| smallvec![b.add(at[0], 1)])[0]
    }
}

/// The first position in `range` whose coordinate is at least `wanted`.
fn search(b: &mut Builder<'_>, levels: &Levels, level: usize, range: [Value; 2], wanted: Value) -> Value {
    let ([start, end], key) = (range, |b: &mut Builder<'_>, position| levels.coordinate(b, level, position));
    if level == 0 {
        return b.bisect(range, wanted, key);
    }
    // In a banded matrix, most rows lie wholly on one side.
    let is_before = |b: &mut Builder<'_>, position| {
        let coordinate = key(b, position);
        Flag::When(b.compare(Ult, coordinate, wanted))
    };
    Flag::When(b.compare(Ult, start, end)).then_or(b, start, |b| {
        is_before(b, start).then_or(b, start, |b| {
            let last = b.sub(end, 1);
            is_before(b, last).not(b).then_or(b, end, |b| b.bisect([start, last], wanted, key))
        })
    })
}
