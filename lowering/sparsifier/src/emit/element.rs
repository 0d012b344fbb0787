//! One element of the result: its sum over the loops inside, and its way into the sink.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Ne;
use terrace_arith::{AddFOp, FastMathFlags, NegFOp, OrIOp, XOrIOp};
use terrace_sparse_storage::{Emit, Scalars};
use terrace_vector::{CombiningKind, ReductionOp};

use super::assembly::Assembler;
use super::evaluate::{Term, evaluate, spread};
use super::flag::Flag;
use super::nest::{Nest, Point, Source};
use super::strips::{Place, part_type};
use super::workspace::Workspace;
use crate::analysis::lanes::{Lanes, Strip};
use crate::analysis::plan::Writes;

/// What takes the elements of the result.
#[derive(Clone, Copy)]
pub enum Sink<'s> {
    /// A buffer of the result's shape.
    Dense(Value),
    /// An array with a value for each entry of the operand `like`. Without a `start`, it holds the old values.
    Pattern { values: Value, like: usize, start: Option<Value> },
    /// New arrays, which take the elements in order, or else through a workspace.
    Assembled { assembler: &'s Assembler<'s>, workspace: Option<&'s Workspace>, start: Value },
}

impl Sink<'_> {
    /// Whether it needs to know only which elements are written.
    pub fn only_counts(&self) -> bool {
        matches!(self, Self::Assembled { assembler, .. } if assembler.only_counts())
    }
}

impl Nest<'_> {
    /// Emits what is inside of `point`, whose elements have been read.
    pub fn visit(&self, b: &mut Builder<'_>, point: Point, carried: &[Value]) -> Values {
        let is_innermost = point.depth == self.plan.order.len();
        match self.sink {
            _ if point.is_summing && is_innermost => self.add_term(b, &point, carried),
            _ if point.is_summing => self.next_loop(b, &point, carried),
            _ if point.depth == self.plan.element_depth => self.element(b, &point, carried),
            Sink::Assembled { assembler, workspace, .. } if point.depth <= assembler.last_level() => {
                let coordinates = self.coordinates(b, &point);
                let above = &coordinates[..point.depth];
                assembler.entry(b, point.parent, above, carried, |b, parent| {
                    let point = Point { parent, ..point.clone() };
                    match workspace.filter(|_| point.depth == assembler.last_level()) {
                        Some(workspace) => {
                            let stamp = workspace.stamp(b, assembler, carried);
                            let counts = self.next_loop(b, &Point { stamp, ..point }, carried);
                            workspace.drain(b, assembler, parent, above, &counts)
                        }
                        None => self.next_loop(b, &point, carried),
                    }
                })
            }
            _ => self.next_loop(b, &point, carried),
        }
    }

    fn coordinates(&self, b: &mut Builder<'_>, point: &Point) -> Values {
        self.kernel.output().subscripts.iter().map(|&subscript| self.subscript(b, point, subscript)).collect()
    }

    fn element(&self, b: &mut Builder<'_>, point: &Point, carried: &[Value]) -> Values {
        let (place, start) = match self.sink {
            Sink::Dense(buffer) => (self.place(b, point, self.kernel.output_index(), buffer), None),
            Sink::Pattern { values, like, start } => (Place::new(values, point.cursors[like].run[0]), start),
            Sink::Assembled { assembler, workspace, start } => {
                let coordinates = self.coordinates(b, point);
                let last = coordinates[coordinates.len() - 1];
                let old = workspace.and_then(|workspace| workspace.load(b, last)).unwrap_or(start);
                let (value, is_written) = self.new_entry(b, point, old);
                return is_written.update(b, carried, |b| match workspace {
                    Some(workspace) => workspace.store(b, assembler, point.stamp, last, value, carried),
                    None => assembler.append(b, point.parent, &coordinates, value, carried),
                });
            }
        };
        let old = start.map_or_else(|| place.load(b, point.strip), |start| smallvec![start]);
        let (sums, is_written) = match point.depth == self.plan.order.len() {
            true => self.compute(b, point, &old),
            false => (self.next_loop(b, &Point { is_summing: true, ..point.clone() }, &old), Flag::Yes),
        };
        is_written.update(b, carried, |b| {
            place.store(b, point.strip, &sums);
            carried.into()
        })
    }

    /// The value of an element of a sparse result, and whether it is to be stored.
    fn new_entry(&self, b: &mut Builder<'_>, point: &Point, old: Value) -> (Value, Flag) {
        if point.depth == self.plan.order.len() {
            let (values, mut is_written) = self.compute(b, point, &[old]);
            // With no pattern to follow, the values decide, as they do in a conversion.
            if self.plan.walked.is_empty() && self.plan.writes == Writes::Present {
                let is_nonzero = Flag::When(b.is_nonzero(values[0]));
                is_written = is_written.and(b, is_nonzero);
            }
            return (values[0], is_written);
        }
        let is_certain = self.writes_at_every_point(b, point);
        let mut state: Values = smallvec![old, Flag::No.value(b)];
        if !(is_certain && self.sink.only_counts()) {
            state = self.next_loop(b, &Point { is_summing: true, ..point.clone() }, &state);
        }
        if !is_certain {
            return (state[0], Flag::When(state[1]));
        }
        let has_points = self.plan.order[point.depth..].iter().fold(Flag::Yes, |all, &position| {
            let runs = b.compare(Ne, self.kernel.sizes[position], 0);
            Flag::of(b, runs).and(b, all)
        });
        (state[0], has_points)
    }

    fn writes_at_every_point(&self, ir: &Ir, point: &Point) -> bool {
        let is_settled = |&index: &usize| match point.cursors[index].stored {
            Flag::No => true,
            Flag::Yes => point.elements[index].is_some(),
            Flag::When(_) => false,
        };
        self.plan.walked.iter().all(is_settled) && self.kernel.body.is_exact(ir)
    }

    /// Updates the carried sums, which are followed by whether any point wrote if the result is assembled.
    fn add_term(&self, b: &mut Builder<'_>, point: &Point, carried: &[Value]) -> Values {
        let (old, has_written) = carried.split_at(point.strip.count as usize);
        let (mut sums, is_written) = self.compute(b, point, old);
        let keeps_by_itself =
            self.kernel.body.steps.last().is_some_and(|step| step.accumulates_into.is_some());
        for (sum, &old) in sums.iter_mut().zip(old) {
            *sum = spread(b, *sum, old.ty(b));
            if self.sink.only_counts() {
                *sum = old;
            } else if !keeps_by_itself {
                *sum = is_written.select(b, *sum, old);
            }
        }
        sums.extend(has_written.iter().map(|&before| is_written.or(b, Flag::When(before)).value(b)));
        sums
    }

    /// What the body yields for each part of the strip, given the `old` results, and whether that is written.
    fn compute(&self, b: &mut Builder<'_>, point: &Point, old: &[Value]) -> (Values, Flag) {
        let parts: Vec<Vec<Term>> =
            (0..self.sources.len()).map(|index| self.terms(b, point, index, old)).collect();
        let (mut values, mut is_written) = (Values::new(), Flag::No);
        for part in 0..old.len() {
            let elements: Vec<Term> = parts.iter().map(|terms| terms[part % terms.len()]).collect();
            let index = |b: &mut Builder<'_>, own: usize| self.subscript(b, point, self.kernel.indices[own]);
            let term = evaluate(b, &self.kernel.body, &elements, index);
            values.push(term.value);
            is_written = if self.plan.writes == Writes::Present { term.present } else { term.changes_output };
        }
        (values, is_written)
    }

    /// The element of an operand for each part of the strip, or the one that they share.
    fn terms(&self, b: &mut Builder<'_>, point: &Point, index: usize, old: &[Value]) -> Vec<Term> {
        let present = |values: &[Value]| values.iter().map(|&value| Term::new(value, Flag::Yes)).collect();
        let stored = point.cursors[index].stored;
        match (&self.sources[index], point.elements[index]) {
            _ if index == self.kernel.output_index() && self.plan.writes == Writes::Changed => present(old),
            (_, Some(value)) => {
                let format = self.kernel.operands[index].format.as_ref();
                let known = format.and_then(|format| format.explicit_value).filter(|_| stored == Flag::Yes);
                let constant =
                    known.and_then(|known| terrace_arith::materialize_constant(b, known, value.ty(b)));
                vec![Term::new(constant.map_or(value, |constant| constant.result(b, 0)), stored)]
            }
            (&Source::Buffer(buffer), None) => {
                present(&self.place(b, point, index, buffer).load(b, point.strip))
            }
            _ => vec![Term::absent(b, self.kernel.body.arguments[index].ty(b))],
        }
    }

    /// Emits the vectorised loop: in the longest strips, then in shorter ones, and then in scalars.
    pub fn vector_loop(
        &self,
        b: &mut Builder<'_>,
        point: &Point,
        lanes: Lanes,
        mut range: [Value; 2],
        carried: &[Value],
    ) -> Values {
        let (longest, single) = (lanes.strip, Strip { count: 1, ..lanes.strip });
        let mut carried = Values::from_slice(carried);
        if let Some(combiner) = lanes.combiner {
            let (sum, ty) = (carried[0], carried[0].ty(b));
            let neutral = neutral(b, combiner, ty);
            carried[0] = spread(b, neutral, part_type(ty, single));
            carried.insert_many(0, std::iter::repeat_n(carried[0], longest.count as usize - 1));
            carried = self.strip_loop(b, point, longest, &mut range, &carried);
            let partial_sums: Values = carried.drain(..longest.count as usize).collect();
            carried.insert(0, join_pairwise(b, combiner, &partial_sums));
            if longest != single {
                carried = self.strip_loop(b, point, single, &mut range, &carried);
            }
            let total = join_lanes(b, combiner, carried[0]);
            carried[0] = b.binary(combiner, sum, total);
        } else {
            carried = self.strip_loop(b, point, longest, &mut range, &carried);
            let left = b.sub(range[1], range[0]);
            let count = b.constant_i64(left).map_or(1, |left| left / single.width);
            if longest != single && count > 0 {
                carried = self.strip_loop(b, point, Strip { count, ..single }, &mut range, &carried);
            }
        }
        self.strip_loop(b, point, Strip::SCALAR, &mut range, &carried)
    }
}

/// The number that changes no other when `combiner` joins them.
pub fn neutral(b: &mut Builder<'_>, combiner: &'static OpDef, ty: Type) -> Value {
    let zero = b.zero(ty);
    if combiner == AddFOp::def() { b.scalar(NegFOp::def(), &[zero], ty) } else { zero }
}

fn join_pairwise(b: &mut Builder<'_>, combiner: &'static OpDef, values: &[Value]) -> Value {
    if let [only] = values {
        return *only;
    }
    let (left, right) = values.split_at(values.len() / 2);
    let (left, right) = (join_pairwise(b, combiner, left), join_pairwise(b, combiner, right));
    b.binary(combiner, left, right)
}

fn join_lanes(b: &mut Builder<'_>, combiner: &'static OpDef, vector: Value) -> Value {
    let kind = match () {
        () if combiner == OrIOp::def() => CombiningKind::Or,
        () if combiner == XOrIOp::def() => CombiningKind::Xor,
        () => CombiningKind::Add,
    };
    let op = ReductionOp::build(b, vector, None, kind);
    if combiner == AddFOp::def() {
        op.set_fastmath(b, FastMathFlags::REASSOC);
    }
    op.dest(b)
}
