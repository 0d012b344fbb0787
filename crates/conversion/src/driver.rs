//! Applies a conversion to each function in parallel.

use std::cell::RefCell;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use terrace_ir::{Builder, InsertPoint, Ir, Listener, Op, OpDef};
use terrace_source::Result;
use terrace_support::threads::with_deep_stack;

use crate::converter::Request;
use crate::{Conversion, Converter};

/// How many times in a row a pattern may build an op that needs converting in turn.
const MOST_STAGES: usize = 64;

/// Remembers [`Conversion::concerns`] for the kinds of op last seen, since it is asked of every op in every pass.
struct Concerns<'a> {
    conversion: &'a Conversion,
    recent: [Option<(&'static OpDef, bool)>; 64],
}

impl Concerns<'_> {
    #[inline]
    fn includes(&mut self, def: &'static OpDef) -> bool {
        let slot = &mut self.recent[FxBuildHasher.hash_one(def) as usize % 64];
        match *slot {
            Some((known, answer)) if std::ptr::eq(known, def) => answer,
            _ => slot.insert((def, self.conversion.concerns(def))).1,
        }
    }
}

/// Notes the new ops that the conversion has to look at.
struct NewOps<'a> {
    concerns: Concerns<'a>,
    /// The last op to be created in the body. One that is only moved is older, and is queued already.
    newest: Op,
    found: &'a RefCell<Vec<Op>>,
}

impl Listener for NewOps<'_> {
    fn op_inserted(&mut self, ir: &Ir, op: Op) {
        // Isolated ops that a pattern fills are converted later, by workers of their own.
        if op.arena() == self.newest.arena() && op.number() > self.newest.number() {
            self.newest = op;
            if self.concerns.includes(op.def(ir)) {
                self.found.borrow_mut().push(op);
            }
        }
    }
}

impl Conversion {
    /// Converts the ops inside `root`, outermost first, and the ops that their patterns build.
    ///
    /// The error names the first forbidden op that remains. The rest is converted all the same.
    pub fn apply(&self, ir: &mut Ir, root: Op) -> Result {
        with_deep_stack(|| {
            let (outcome, requests) = self.convert_inside(ir, root);
            serve(ir, requests);
            outcome
        })
    }

    /// Returns the requests for symbols of tables outside `root`.
    fn convert_inside(&self, ir: &mut Ir, root: Op) -> (Result, Vec<Request>) {
        let (mut outcome, mut requests) = self.convert_own_body(ir, root);
        if root.may_hold_isolated_ops(ir) {
            let isolated: Vec<_> = own_ops(ir, root).filter(|op| op.inner_arena(ir).is_some()).collect();
            for (inner_outcome, inner_requests) in
                ir.for_each_isolated(&isolated, |ir, op| self.convert_inside(ir, op))
            {
                outcome = outcome.and(inner_outcome);
                requests.extend(inner_requests);
            }
        }
        let (own, outer) = requests.into_iter().partition(|request| root.contains(ir, request.table));
        serve(ir, own);
        (outcome, outer)
    }

    fn convert_own_body(&self, ir: &mut Ir, root: Op) -> (Result, Vec<Request>) {
        let (mut pending, mut concerns) = (Vec::new(), Concerns { conversion: self, recent: [None; _] });
        let ops =
            own_ops(ir, root).inspect(|&op| pending.extend(concerns.includes(op.def(ir)).then_some((op, 0))));
        let (Some(newest), false) = (ops.max_by_key(|op| op.number()), pending.is_empty()) else {
            return (Ok(()), Vec::new());
        };
        pending.reverse();
        let new_ops = RefCell::default();
        let mut listener = NewOps { concerns, newest, found: &new_ops };
        let mut converter = Converter::new(ir.builder().with_listener(&mut listener), self);
        let mut outcome = Ok(());
        while let Some((op, stage)) = pending.pop() {
            if !converter.is_gone(op) {
                outcome = outcome.and(self.convert_op(&mut converter, op, stage));
                pending.extend(new_ops.borrow_mut().drain(..).rev().map(|new| (new, stage + 1)));
            }
        }
        let (finished, requests) = converter.finish();
        (outcome.and(finished), requests)
    }

    fn convert_op(&self, converter: &mut Converter<'_>, op: Op, stage: usize) -> Result {
        let (def, condition) = (op.def(converter), self.condition_of(converter, op));
        if condition == Some(true) {
            return Ok(());
        }
        if stage > MOST_STAGES {
            return Err(op.error(converter, "its patterns keep building ops that need converting again"));
        }
        (converter.point, converter.location) = (InsertPoint::Before(op), op.location(converter));
        let is_converted = (self.folds(def) && converter.fold_away(op))
            || self.patterns_for(def).iter().any(|pattern| pattern(op, converter).is_some());
        if is_converted || (condition.is_none() && !self.forbids(def)) {
            return Ok(());
        }
        Err(op.error(converter, "cannot be lowered"))
    }
}

/// The ops inside `root`, without those inside the isolated ops among them.
fn own_ops(ir: &Ir, root: Op) -> impl Iterator<Item = Op> {
    root.pre_order_where(ir, move |op| op == root || op.inner_arena(ir).is_none()).skip(1)
}

fn serve(ir: &mut Ir, requests: Vec<Request>) {
    let mut served = FxHashSet::default();
    let distinct = requests.into_iter().filter(|request| served.insert((request.table, request.name)));
    for Request { table, name, declare } in distinct {
        if let (None, Some(block)) = (table.symbol_named(ir, name), table.region(ir, 0).entry(ir)) {
            let (point, location) = (InsertPoint::start(ir, block), table.location(ir));
            let mut builder = Builder::new(ir, point);
            builder.location = location;
            declare(&mut builder);
        }
    }
}
