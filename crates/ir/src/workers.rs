//! Changing several isolated ops at once, in safe Rust.
//!
//! Each op's body leaves the table, and a stub takes its place. Each thread has a table of its own that
//! shares what remains, and so cannot change it. A worker puts one body into its table, and takes it out again.

use std::sync::Arc;

use smallvec::SmallVec;
use terrace_attributes::Attr;
use terrace_source::Diagnostic;
use terrace_support::threads;

use crate::storage::{Body, BodyRef};
use crate::{BodyId, Ir, Op};

/// Below this many ops in all, waking another thread costs more than it saves.
const OPS_WORTH_THREADS: usize = 1000;

/// The op that a worker was given.
pub(crate) struct Task {
    op: Op,
    /// A second reference to the body that holds the op, which keeps that from being changed.
    guard: Option<BodyRef>,
    pub created: Vec<BodyId>,
}

/// The body of an op, and those of the isolated ops nested in it.
type Loan = SmallVec<[(BodyId, BodyRef); 1]>;

/// The attributes of a worker's op, which the other workers must see as they were.
#[derive(PartialEq)]
struct Header(SmallVec<[u32; 6]>, Attr);

/// All that a worker has changed.
struct Changes {
    op: Op,
    loan: Loan,
    created: Vec<(BodyId, BodyRef)>,
    header: Option<Box<Header>>,
    notices: Vec<Diagnostic>,
    count: u64,
}

impl Ir {
    /// Whether threads are allowed, and `ops` hold enough to gain from them.
    ///
    /// One op that is nearly all of the work does not, and leaves the threads free to share what is inside it.
    pub fn is_worth_threads(&self, ops: impl IntoIterator<Item = Op>) -> bool {
        let sizes = ops.into_iter().map(|op| op.size_estimate(self));
        let (total, largest) = sizes.fold((0, 0), |(total, largest), size| (total + size, size.max(largest)));
        // Each thread starts by copying the table of bodies, and an entry costs much less than an op.
        let least = OPS_WORTH_THREADS.max(self.bodies.len() / 2);
        total >= least && total - largest >= total / 8 && self.context().uses_threads()
    }

    /// Runs `work`, which only reads, on each of `ops`, in parallel, and returns the results in order.
    pub fn map_ops<R: Send>(&self, ops: Vec<Op>, work: impl Fn(Op) -> R + Sync) -> Vec<R> {
        threads::map(self.is_worth_threads(ops.iter().copied()), ops, work)
    }

    /// Runs `work` on each of `ops`, in parallel, and returns the results in order.
    ///
    /// `work` may change the attributes of its op and anything nested in it. It may read the rest of
    /// the module as it was, except for the blocks of the other `ops`.
    ///
    /// # Panics
    /// If an op is not isolated from above, has no regions, is listed twice or is nested in another.
    pub fn for_each_isolated<R: Send>(
        &mut self,
        ops: &[Op],
        work: impl Fn(&mut Ir, Op) -> R + Sync,
    ) -> Vec<R> {
        let jobs = ops.iter().map(|&op| (op, op)).collect();
        self.for_each_isolated_with(
            self.is_worth_threads(ops.iter().copied()),
            jobs,
            || (),
            |(), ir, op| work(ir, op),
        )
    }

    /// [`Ir::for_each_isolated`] with an input for each op and scratch space for each thread.
    pub fn for_each_isolated_with<T: Send, S, R: Send>(
        &mut self,
        worth_threads: bool,
        jobs: Vec<(Op, T)>,
        state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &mut Ir, T) -> R + Sync,
    ) -> Vec<R> {
        let mut revision = self.revision;
        // A lone op has no others to be kept from, so it stays where it is.
        let is_alone = jobs.len() == 1;
        let mut lend = |op: Op| {
            let id = op.inner_arena(self).expect("only an isolated op with regions can be given to a worker");
            if is_alone { Loan::new() } else { self.lend(id) }
        };
        let loans: Vec<_> = jobs.into_iter().map(|(op, input)| (op, lend(op), input)).collect();
        let run =
            |state: &mut S, ir: &mut Ir, (op, loan, input)| ir.work_on(op, loan, |ir| work(state, ir, input));
        let finished: Vec<_> = if worth_threads && !is_alone && self.context().uses_threads() {
            threads::map_with(true, loans, || (state(), self.view()), |(state, ir), job| run(state, ir, job))
        } else {
            let mut state = state();
            loans.into_iter().map(|job| run(&mut state, self, job)).collect()
        };
        let take_back = |(changes, result): (Changes, R)| {
            revision += changes.count;
            self.take_back(changes);
            result
        };
        let results = finished.into_iter().map(take_back).collect();
        // Lending a body is no change.
        self.revision = revision;
        results
    }

    /// A table for another thread, which shares every body with this one.
    fn view(&self) -> Self {
        Self {
            bodies: self.bodies.clone(),
            task: None,
            shared: Arc::clone(&self.shared),
            resources: Arc::clone(&self.resources),
            notices: Vec::new(),
            ..*self
        }
    }

    /// Moves a body out, with those in it. Its regions stay readable, so others can tell a definition from a declaration.
    fn lend(&mut self, id: BodyId) -> Loan {
        let body = self.body_mut(id);
        assert!(!body.is_lent, "an op was given to two workers");
        let stub =
            Body { regions: body.regions.clone(), owner: body.owner, is_lent: true, ..Body::default() };
        let mut loan = Loan::from_buf([(id, std::mem::replace(self.entry(id), BodyRef::new(stub)))]);
        let mut done = 0;
        while let Some(&(parent, ref body)) = loan.get(done) {
            for position in 0..body.inner_bodies.len() {
                let inner = loan[done].1.inner_bodies[position];
                let candidate = self.body(inner);
                if !candidate.is_lent && candidate.owner.is_some_and(|owner| owner.body == parent) {
                    loan.push((inner, std::mem::replace(self.entry(inner), Body::elsewhere())));
                }
            }
            done += 1;
        }
        loan
    }

    /// Runs `work` with `loan` in the table, and then leaves this IR as it was.
    fn work_on<R>(&mut self, op: Op, mut loan: Loan, work: impl FnOnce(&mut Ir) -> R) -> (Changes, R) {
        self.exchange(&mut loan);
        // A body that threads share needs no guard, and they would fight over its count.
        let guard = Some(&*self.entry(op.body)).filter(|body| body.is_unique()).cloned();
        let task = Task { op, guard, created: Vec::new() };
        let (outer_task, outer_notices) = (self.task.replace(task), std::mem::take(&mut self.notices));
        let (old_header, revision) = (self.header(op), self.revision);

        let result = work(self);

        let count = self.revision - revision;
        let header = Some(self.header(op)).filter(|header| *header != old_header).map(Box::new);
        if header.is_some() {
            self.set_header(op, &old_header);
        }
        let task = std::mem::replace(&mut self.task, outer_task).expect("a worker keeps its task");
        let mut created: Vec<_> = task.created.into_iter().map(|id| (id, Body::elsewhere())).collect();
        self.exchange(&mut created);
        self.exchange(&mut loan);
        let notices = std::mem::replace(&mut self.notices, outer_notices);
        (Changes { op, loan, created, header, notices, count }, result)
    }

    fn take_back(&mut self, mut changes: Changes) {
        self.exchange(&mut changes.loan);
        changes.created.into_iter().for_each(|(id, body)| self.add_body_at(id, body));
        changes.header.into_iter().for_each(|header| self.set_header(changes.op, &header));
        self.notices.extend(changes.notices);
    }

    fn entry(&mut self, id: BodyId) -> &mut BodyRef {
        let position = self.position(id);
        &mut self.bodies[position]
    }

    fn exchange(&mut self, bodies: &mut [(BodyId, BodyRef)]) {
        bodies.iter_mut().for_each(|(id, body)| std::mem::swap(self.entry(*id), body));
    }

    fn header(&self, op: Op) -> Header {
        let (slots, attributes) = self.attributes(op);
        Header(slots.into(), attributes)
    }

    fn set_header(&mut self, op: Op, header: &Header) {
        self.edit_attributes(op, |slots, attributes| {
            slots.copy_from_slice(&header.0);
            *attributes = header.1;
        });
    }

    /// Changes an op's attribute slots or dictionary.
    ///
    /// The record of a worker's own op lies in a shared body, so a thread copies that body at its first such change.
    pub(crate) fn edit_attributes(&mut self, op: Op, edit: impl FnOnce(&mut [u32], &mut Attr)) {
        let slots = self.op(op).1.attribute_slots();
        let mut own_task = self.task.take_if(|task| task.op == op);
        if let Some(task) = &mut own_task {
            task.guard = None;
            BodyRef::make_mut(self.entry(op.body));
        }
        let body = self.body_mut(op.body);
        body.unindex_symbol(op.index);
        edit(&mut body.slots[slots], &mut body.ops[op.number()].attributes);
        body.index_symbol(op.index);
        if let Some(task) = own_task {
            self.task = Some(Task { guard: Some(self.entry(op.body).clone()), ..task });
        }
    }
}
