//! Changing several isolated ops at once, in safe Rust.
//!
//! Each op's body is moved out to a worker. What remains of the module is frozen behind an `Arc`
//! for all workers to read, and the bodies are moved back in source order.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use terrace_attributes::Attr;
use terrace_support::threads;

use crate::storage::Body;
use crate::{BodyId, Ir, Op};

/// Below this many ops in all, waking another thread costs more than it saves.
const OPS_WORTH_THREADS: usize = 1000;

/// What a worker reaches beyond its op's own body.
pub(crate) struct Scope {
    pub header: Header,
    /// The bodies of isolated ops nested in the worker's op.
    pub inner_bodies: FxHashMap<BodyId, Body>,
    pub outer: Arc<Ir>,
}

/// A private copy of the attributes of the worker's op, whose record lies in the frozen outer body.
pub(crate) struct Header {
    pub op: Op,
    pub slots: SmallVec<[u32; 6]>,
    pub attributes: Attr,
}

impl Scope {
    #[cold]
    pub fn inner_body(scope: &mut Option<Box<Self>>, id: BodyId) -> &mut Body {
        let scope = scope.as_mut().expect("a handle was used with a module that it does not belong to");
        scope.inner_bodies.get_mut(&id).expect("a worker tried to change IR outside the op that it was given")
    }
}

impl Ir {
    /// Whether threads are allowed, and `ops` hold enough to gain from them.
    ///
    /// One op that is nearly all of the work does not, and leaves the threads free to share what is inside it.
    pub fn is_worth_threads(&self, ops: impl IntoIterator<Item = Op>) -> bool {
        let sizes = ops.into_iter().map(|op| op.size_estimate(self));
        let (total, largest) = sizes.fold((0, 0), |(total, largest), size| (total + size, size.max(largest)));
        total >= OPS_WORTH_THREADS && total - largest >= total / 8 && self.context().uses_threads()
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
        let loans: Vec<_> = jobs.into_iter().map(|(op, input)| (self.lend(op), input)).collect();
        let parallel = worth_threads && self.context().uses_threads();
        let frozen = Arc::new(std::mem::replace(self, self.with_table(0, Vec::new(), None)));
        let finished = threads::map_with(parallel, loans, state, |state, (loan, input)| {
            let Loan { id, body, header, inner_bodies } = loan;
            let scope = Scope { header, inner_bodies, outer: Arc::clone(&frozen) };
            let mut worker = frozen.with_table(id.0.get(), vec![body], Some(Box::new(scope)));
            let result = work(state, &mut worker, input);
            let scope = worker.scope.expect("a worker keeps its scope");
            let body = worker.bodies.pop().expect("a worker keeps its body");
            (
                Loan { id, body, header: scope.header, inner_bodies: scope.inner_bodies },
                worker.notices,
                worker.revision,
                result,
            )
        });
        *self = Arc::into_inner(frozen).expect("every worker has finished");
        let take_back = |(loan, notices, changes, result)| {
            self.take_back(loan);
            revision += changes;
            self.notices.extend::<Vec<_>>(notices);
            result
        };
        let results = finished.into_iter().map(take_back).collect();
        // Lending a body is no change.
        self.revision = revision;
        results
    }

    fn with_table(&self, first_body: u32, bodies: Vec<Body>, scope: Option<Box<Scope>>) -> Self {
        let (shared, resources) = (Arc::clone(&self.shared), Arc::clone(&self.resources));
        Self { first_body, bodies, scope, top: self.top, shared, resources, notices: Vec::new(), revision: 0 }
    }

    fn lend(&mut self, op: Op) -> Loan {
        let id = op.inner_arena(self).expect("only an isolated op with regions can be given to a worker");
        let (slots, attributes) = self.attributes(op);
        let header = Header { op, slots: slots.into(), attributes };
        let body = self.lend_body(id);
        let mut inner_bodies = FxHashMap::default();
        let mut pending: Vec<_> = body.inner_bodies.iter().map(|&inner| (id, inner)).collect();
        while let Some((parent, inner)) = pending.pop() {
            let candidate = self.body(inner);
            if !candidate.is_lent && candidate.owner.is_some_and(|owner| owner.body == parent) {
                let body = self.lend_body(inner);
                pending.extend(body.inner_bodies.iter().map(|&next| (inner, next)));
                inner_bodies.insert(inner, body);
            }
        }
        Loan { id, body, header, inner_bodies }
    }

    /// Moves a body out. Its regions stay readable, so others can tell a definition from a declaration.
    fn lend_body(&mut self, id: BodyId) -> Body {
        let body = self.body_mut(id);
        assert!(!body.is_lent, "an op was given to two workers");
        let stub =
            Body { regions: body.regions.clone(), owner: body.owner, is_lent: true, ..Body::default() };
        std::mem::replace(body, stub)
    }

    fn take_back(&mut self, loan: Loan) {
        for (id, body) in loan.inner_bodies.into_iter().chain([(loan.id, loan.body)]) {
            self.put_body(id, body);
        }
        let Header { op, slots, attributes } = loan.header;
        if self.attributes(op) != (&slots, attributes) {
            self.edit_attributes(op, |old_slots, old_attributes| {
                old_slots.copy_from_slice(&slots);
                *old_attributes = attributes;
            });
        }
    }

    /// Changes an op's attribute slots or dictionary, wherever they are held.
    pub(crate) fn edit_attributes(&mut self, op: Op, edit: impl FnOnce(&mut [u32], &mut Attr)) {
        if let Some(scope) = self.scope.as_mut().filter(|scope| scope.header.op == op) {
            self.revision += 1;
            return edit(&mut scope.header.slots, &mut scope.header.attributes);
        }
        let slots = self.op(op).1.attribute_slots();
        let body = self.body_mut(op.body);
        body.unindex_symbol(op.index);
        edit(&mut body.slots[slots], &mut body.ops[op.number()].attributes);
        body.index_symbol(op.index);
    }
}

/// What is moved out to one worker.
struct Loan {
    id: BodyId,
    body: Body,
    header: Header,
    inner_bodies: FxHashMap<BodyId, Body>,
}
