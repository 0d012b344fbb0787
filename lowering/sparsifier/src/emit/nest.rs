//! The loop nest: one loop after another, each of which takes the operands further down their levels.

use terrace_affine::ApplyOp;
use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Ult;
use terrace_sparse_storage::{Emit, Levels};
use terrace_sparse_tensor::Level;

use super::element::Sink;
use super::flag::Flag;
use super::lookahead::Lookahead;
use super::merge::Merge;
use super::strips::{Place, take_steps};
use super::walker::{Cursor, Walker};
use crate::analysis::kernel::{Kernel, Loops, loops_of, stride_along};
use crate::analysis::lanes::Strip;
use crate::analysis::lattice::MOST_COPIES;
use crate::analysis::plan::Plan;

/// Where the elements of an operand come from.
pub enum Source {
    Scalar(Value),
    Buffer(Value),
    Sparse(Box<Levels>),
    /// The output, unless its levels are walked.
    Sink,
}

/// The part of one loop that a task runs.
#[derive(Clone, Copy)]
pub struct Share {
    pub position: usize,
    pub range: [Value; 2],
    pub lookahead: Lookahead,
}

/// What is known inside of some loops.
#[derive(Clone)]
pub struct Point {
    /// How many loops have been entered.
    pub depth: usize,
    /// The counter of each loop, which is zero until that is entered.
    pub counters: Values,
    /// One for each operand. That of a dense operand stays at the root.
    pub cursors: SmallVec<[Cursor; 4]>,
    /// The elements that have been read, and are the same in all lanes.
    pub elements: SmallVec<[Option<Value>; 4]>,
    /// The iterations of the vectorised loop that run at once.
    pub strip: Strip,
    /// How many copies of this code there are.
    pub copies: usize,
    /// The position in the last level so far of a result that is being assembled.
    pub parent: Value,
    /// What marks the coordinates of this row, while the entries that go through a workspace are counted.
    pub stamp: Option<Value>,
    /// Whether the carried values are the sums of one element. Otherwise they are the sink's.
    pub is_summing: bool,
}

/// One run over a kernel's points.
pub struct Nest<'n> {
    pub kernel: &'n Kernel,
    pub plan: &'n Plan,
    pub sources: &'n [Source],
    pub sink: Sink<'n>,
    pub share: Option<Share>,
    /// Whether the innermost loop takes several entries at a time.
    pub takes_groups: bool,
}

impl Nest<'_> {
    /// Emits all loops, which carry the sink's values.
    pub fn emit(&self, b: &mut Builder<'_>, carried: &[Value]) -> Values {
        let (zero, count) = (b.index(0), self.sources.len());
        let root = Point {
            depth: 0,
            counters: smallvec![zero; self.kernel.sizes.len()],
            cursors: smallvec![Cursor::root(b); count],
            elements: smallvec![None; count],
            strip: Strip::SCALAR,
            copies: 1,
            parent: zero,
            stamp: None,
            is_summing: false,
        };
        self.enter(b, root, carried)
    }

    /// Whether anything inside `point` can write, if the operands that fail `keep` have no entry there.
    pub fn may_write(&self, ir: &Ir, point: &Point, keep: impl Fn(usize) -> bool) -> bool {
        self.plan.may_write(ir, self.kernel, |index| point.cursors[index].stored != Flag::No && keep(index))
    }

    /// The point in the next loop, whose body is written `copies` times.
    pub fn bind(&self, outer: &Point, counter: Value, copies: usize) -> Point {
        let mut point = Point { depth: outer.depth + 1, copies: outer.copies * copies, ..outer.clone() };
        point.counters[self.plan.order[outer.depth]] = counter;
        point
    }

    fn entered(&self, depth: usize) -> Loops {
        self.plan.order[..depth].iter().fold(0, |all, position| all | 1 << position)
    }

    /// The value of `subscript`, in which a loop that has not been entered counts as zero.
    pub fn subscript(&self, b: &mut Builder<'_>, point: &Point, subscript: AffineExpr) -> Value {
        if let Some(position) = subscript.as_dim() {
            return point.counters[position as usize];
        }
        let map = AffineMap::new(point.counters.len() as u32, 0, &[subscript]);
        let op = ApplyOp::build(b, &point.counters, map);
        b.folded(op)
    }

    /// The element at `point` of a dense operand that lives in `buffer`.
    pub fn place(&self, b: &mut Builder<'_>, point: &Point, index: usize, buffer: Value) -> Place {
        let subscripts = self.kernel.operands[index].subscripts.iter();
        Place {
            buffer,
            subscripts: subscripts.map(|&subscript| self.subscript(b, point, subscript)).collect(),
        }
    }

    /// Emits the body of the loop that `point` has just entered.
    pub fn enter(&self, b: &mut Builder<'_>, mut point: Point, carried: &[Value]) -> Values {
        if !self.may_write(b, &point, |_| true) {
            return carried.into();
        }
        self.is_within_edge(b, &point).update(b, carried, |b| {
            self.follow_levels(b, &mut point);
            let mut has_all_needed = Flag::Yes;
            for &index in &self.plan.walked {
                let stored = point.cursors[index].stored;
                if matches!(stored, Flag::When(_)) && !self.may_write(b, &point, |other| other != index) {
                    has_all_needed = has_all_needed.and(b, stored);
                    point.cursors[index].stored = Flag::Yes;
                }
            }
            has_all_needed.update(b, carried, |b| {
                self.read_elements(b, &mut point);
                self.visit(b, point, carried)
            })
        })
    }

    /// Whether the loop that was just entered is still inside the tensor, if it runs over a block.
    fn is_within_edge(&self, b: &mut Builder<'_>, point: &Point) -> Flag {
        let last = self.plan.order[..point.depth].last();
        let split = self.kernel.splits.iter().find(|split| Some(&split.inner) == last);
        let Some((split, edge)) = split.and_then(|split| Some((split, split.edge?))) else {
            return Flag::Yes;
        };
        let index = b.mul_add(point.counters[split.outer], split.block, point.counters[split.inner]);
        let is_within = b.compare(Ult, index, edge);
        Flag::of(b, is_within)
    }

    /// Passes each level whose coordinate is known by now, though no loop walked it.
    fn follow_levels(&self, b: &mut Builder<'_>, point: &mut Point) {
        let entered = self.entered(point.depth);
        for &index in &self.plan.walked {
            let (operand, Source::Sparse(levels)) = (&self.kernel.operands[index], &self.sources[index])
            else {
                continue;
            };
            while let cursor = point.cursors[index]
                && cursor.stored != Flag::No
                && let Some(&subscript) = operand.subscripts.get(cursor.level)
                && loops_of(&[subscript]) & !entered == 0
            {
                let coordinate = self.subscript(b, point, subscript);
                point.cursors[index] = cursor.locate(b, levels, operand.levels()[cursor.level], coordinate);
            }
        }
    }

    /// Reads each element that the loops inside do not move away from.
    fn read_elements(&self, b: &mut Builder<'_>, point: &mut Point) {
        let (entered, is_innermost) = (self.entered(point.depth), point.depth == self.plan.order.len());
        for (index, operand) in self.kernel.operands.iter().enumerate() {
            let cursor = point.cursors[index];
            point.elements[index] = point.elements[index].or_else(|| match &self.sources[index] {
                &Source::Scalar(value) => Some(value),
                &Source::Buffer(buffer) => {
                    let is_safe = is_innermost || operand.is_always_in_bounds(b);
                    let is_known =
                        loops_of(&operand.subscripts) & !entered == 0 && !self.has_lanes(point, index);
                    (is_safe && is_known)
                        .then(|| self.place(b, point, index, buffer).load(b, Strip::SCALAR)[0])
                }
                Source::Sparse(levels) if cursor.level == operand.subscripts.len() => {
                    let is_unique = operand.levels()[cursor.level - 1].is_unique;
                    Some(cursor.element(b, levels, is_unique))
                }
                Source::Sparse(_) | Source::Sink => None,
            });
        }
    }

    /// Whether an operand is read in vectors at `point`.
    pub fn has_lanes(&self, point: &Point, index: usize) -> bool {
        let loops = loops_of(&self.kernel.operands[index].subscripts);
        point.strip != Strip::SCALAR && self.plan.lanes.is_some_and(|lanes| loops >> lanes.position & 1 == 1)
    }

    /// Emits the loop that comes next inside `point`.
    pub fn next_loop(&self, b: &mut Builder<'_>, point: &Point, carried: &[Value]) -> Values {
        let position = self.plan.order[point.depth];
        if let Some(share) = self.share.filter(|share| point.depth > 0 && share.position != position) {
            self.look_ahead(b, point, share.lookahead);
        }
        let share = self.share.filter(|share| share.position == position).map(|share| share.range);
        let mut range = share.unwrap_or_else(|| [b.index(0), self.kernel.sizes[position]]);
        if let Some(lanes) =
            self.plan.lanes.filter(|lanes| lanes.position == position && !self.sink.only_counts())
        {
            return self.vector_loop(b, point, lanes, range, carried);
        }
        let (mut walkers, mut starts) = (Vec::new(), Values::new());
        for &index in &self.plan.walked {
            if let Some((walker, start)) = self.walker(b, point, index, (range, share.is_some())) {
                walkers.push((index, walker));
                starts.push(start);
            }
        }
        if walkers.is_empty() {
            return self.strip_loop(b, point, Strip::SCALAR, &mut range, carried);
        }
        Merge { nest: self, point, walkers }.emit(b, range, &starts, carried)
    }

    /// Emits the next loop, which is dense, for as many strips as fit in `range`.
    pub fn strip_loop(
        &self,
        b: &mut Builder<'_>,
        point: &Point,
        strip: Strip,
        range: &mut [Value; 2],
        carried: &[Value],
    ) -> Values {
        take_steps(
            b,
            range,
            strip.length(),
            MOST_COPIES / point.copies,
            carried,
            |b, counter, copies, carried| {
                let mut inner = self.bind(point, counter, copies);
                if strip != Strip::SCALAR {
                    inner.strip = strip;
                }
                self.enter(b, inner, carried)
            },
        )
    }

    /// The walker of an operand's open level, if the next loop is the last that its coordinate depends on.
    fn walker(
        &self,
        b: &mut Builder<'_>,
        point: &Point,
        index: usize,
        (range, is_partial): ([Value; 2], bool),
    ) -> Option<(Walker<'_>, Value)> {
        let (operand, cursor) = (&self.kernel.operands[index], point.cursors[index]);
        let Source::Sparse(levels) = &self.sources[index] else { return None };
        let level = *operand.levels().get(cursor.level).filter(|level| level.format.has_coordinates())?;
        let subscript = operand.subscripts[cursor.level];
        if cursor.stored == Flag::No || loops_of(&[subscript]) & !self.entered(point.depth + 1) != 0 {
            return None;
        }
        let stride = stride_along(subscript, self.plan.order[point.depth])?;
        let shift = subscript.as_dim().is_none().then(|| self.subscript(b, point, subscript));
        let window = (is_partial || shift.is_some()).then_some(range);
        let level = Level {
            is_unique: level.is_unique || !self.plan.groups_runs,
            is_ordered: operand.levels().iter().all(|level| level.is_ordered),
            ..level
        };
        Some(Walker::start(b, (levels, level), cursor, (stride, shift), window))
    }
}
