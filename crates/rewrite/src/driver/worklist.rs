//! The ops that the greedy driver has yet to look at.

use terrace_ir::{BodyId, Ir, Listener, Op};

use crate::marks::Marks;

/// A stack of ops without repeats, fed by the changes that rewrites make.
///
/// What it takes, and in which order, decides which rewrite wins where two could apply. Both are as in
/// MLIR, so that the same IR comes out.
pub(super) struct Worklist {
    /// Only ops nested in this one are taken.
    root: Op,
    body: BodyId,
    /// May hold ops that were erased since.
    stack: Vec<Op>,
    queued: Marks,
    /// If set, the only ops that are taken. New ops join them.
    allowed: Option<Marks>,
    /// Whether a rewrite changed something in a nested body, which has a driver of its own.
    pub reached_other_body: bool,
}

impl Worklist {
    pub fn new(ir: &Ir, root: Op, body: BodyId) -> Self {
        let queued = Marks::with_capacity(ir.op_capacity(body));
        Self { root, body, stack: Vec::new(), queued, allowed: None, reached_other_body: false }
    }

    pub fn restrict_to(&mut self, ops: &[Op]) {
        let allowed = self.allowed.insert(Marks::default());
        ops.iter().for_each(|op| _ = allowed.insert(op.number()));
    }

    /// Adds `op` alone, and returns whether it is new.
    #[inline]
    pub fn push(&mut self, op: Op) -> bool {
        let is_allowed = self.allowed.as_ref().is_none_or(|allowed| allowed.contains(op.number()));
        let is_new = is_allowed && self.queued.insert(op.number());
        if is_new {
            self.stack.push(op);
        }
        is_new
    }

    /// Adds `op` and the ops around it, which a change inside them may have made simpler.
    pub fn push_with_ancestors(&mut self, ir: &Ir, op: Op) {
        if op.arena() != self.body {
            self.reached_other_body |= op != self.root;
            return;
        }
        let length = self.stack.len();
        let mut next = Some(op);
        while let Some(op) = next.filter(|op| op.arena() == self.body && *op != self.root) {
            self.push(op);
            next = op.parent_op(ir);
        }
        if next != Some(self.root) {
            // The op is outside the root, or in a region that is still being built.
            self.truncate(length);
        }
    }

    #[inline]
    pub fn pop(&mut self, ir: &Ir) -> Option<Op> {
        let op = std::iter::from_fn(|| self.stack.pop()).find(|op| !op.is_erased(ir))?;
        self.queued.remove(op.number());
        Some(op)
    }

    pub fn is_empty(&self) -> bool {
        self.stack.is_empty()
    }

    pub fn reverse(&mut self) {
        self.stack.reverse();
    }

    pub fn truncate(&mut self, length: usize) {
        for op in self.stack.drain(length..) {
            self.queued.remove(op.number());
        }
    }
}

impl Listener for Worklist {
    fn op_inserted(&mut self, ir: &Ir, op: Op) {
        if let Some(allowed) = self.allowed.as_mut().filter(|_| op.arena() == self.body) {
            allowed.insert(op.number());
        }
        self.push_with_ancestors(ir, op);
    }

    fn op_modified(&mut self, ir: &Ir, op: Op) {
        self.push_with_ancestors(ir, op);
    }

    /// A definition that is left with one user or none may now be dead, or may merge into that user.
    fn op_erased(&mut self, ir: &Ir, op: Op) {
        if op.arena() != self.body {
            return;
        }
        for operand in op.iter_operands(ir) {
            let Some(definition) = operand.defining_op(ir) else { continue };
            let mut others = operand.users(ir).filter(|&user| user != op);
            if others.next().is_none_or(|first| others.all(|user| user == first)) {
                self.push_with_ancestors(ir, definition);
            }
        }
    }
}
