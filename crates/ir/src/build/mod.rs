//! Changing the IR. Every change goes through a [`Builder`], so that a [`Listener`] can follow it.

mod blocks;
mod clone;
mod create;
mod edit;
mod erase;
mod fold;
mod spec;

use std::ops::Deref;

pub use clone::Mapping;
pub use create::Scratch;
pub use fold::{Folded, ValueOrAttr};
pub use spec::OpSpec;
use terrace_attributes::Attr;
use terrace_source::Diagnostic;

use crate::storage::{Body, NONE};
use crate::{Block, BodyId, Definition, Ir, Location, Op, Value};

/// Where ops go.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum InsertPoint {
    /// Just before an op.
    Before(Op),
    /// At the end of a block.
    End(Block),
}

impl InsertPoint {
    /// Just before `op`.
    pub fn before(op: impl Into<Op>) -> Self {
        Self::Before(op.into())
    }

    /// Just after `op`.
    pub fn after(ir: &Ir, op: impl Into<Op>) -> Self {
        let op = op.into();
        op.next(ir).map_or_else(|| Self::End(op.parent_block(ir)), Self::Before)
    }

    /// At the start of `block`.
    pub fn start(ir: &Ir, block: Block) -> Self {
        block.first_op(ir).map_or(Self::End(block), Self::Before)
    }

    /// Just after `value` is defined.
    pub fn after_value(ir: &Ir, value: Value) -> Self {
        match value.definition(ir) {
            Definition::Result(op, _) => Self::after(ir, op),
            Definition::Argument(block, _) => Self::start(ir, block),
        }
    }

    /// The block that this point is in.
    #[inline]
    pub fn block(self, ir: &Ir) -> Block {
        self.resolve(ir).0
    }

    /// The block, and the index of the op that follows.
    #[inline]
    fn resolve(self, ir: &Ir) -> (Block, u32) {
        match self {
            Self::Before(op) => (op.parent_block(ir), op.index),
            Self::End(block) => {
                ir.block(block);
                (block, NONE)
            }
        }
    }
}

/// Hears of the changes that a [`Builder`] makes.
pub trait Listener {
    /// `op` was created or moved.
    fn op_inserted(&mut self, _ir: &Ir, _op: Op) {}
    /// An operand, attribute, successor or result type of `op` changed.
    fn op_modified(&mut self, _ir: &Ir, _op: Op) {}
    /// The uses of the results of `op` are about to be given `values`.
    fn op_replaced(&mut self, _ir: &Ir, _op: Op, _values: &[Value]) {}
    /// `op` is about to be erased. The ops that were nested in it were announced first.
    fn op_erased(&mut self, _ir: &Ir, _op: Op) {}
}

/// Creates, changes, moves and erases IR. It dereferences to the [`Ir`], so it serves for reading too.
pub struct Builder<'a> {
    ir: &'a mut Ir,
    /// Where new ops go. If the op that it names is erased or moved, it passes on to the next.
    pub point: InsertPoint,
    /// The location that new ops and arguments get.
    pub location: Location,
    listener: Option<&'a mut dyn Listener>,
    /// What a fold is to take its operands for, in place of what their definitions say.
    assumed: Vec<(Value, Option<Attr>)>,
}

impl Deref for Builder<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl<'a> Builder<'a> {
    /// A builder at `point`, with an unknown location.
    #[inline]
    pub fn new(ir: &'a mut Ir, point: InsertPoint) -> Self {
        Self { ir, point, location: Location::default(), listener: None, assumed: Vec::new() }
    }

    /// A builder just before `op`, with its location.
    #[inline]
    pub fn before(ir: &'a mut Ir, op: impl Into<Op>) -> Self {
        let op = op.into();
        let location = op.location(ir);
        Self { location, ..Self::new(ir, InsertPoint::Before(op)) }
    }

    /// This builder, telling `listener` of each change.
    #[inline]
    #[must_use]
    pub fn with_listener(self, listener: &'a mut dyn Listener) -> Self {
        Self { listener: Some(listener), ..self }
    }

    /// Runs `work` at another point, then returns to this point and location.
    pub fn at<R>(&mut self, point: InsertPoint, work: impl FnOnce(&mut Self) -> R) -> R {
        let saved = (std::mem::replace(&mut self.point, point), self.location);
        let result = work(self);
        if !matches!(saved.0, InsertPoint::Before(op) if op.is_erased(self)) {
            self.point = saved.0;
        }
        self.location = saved.1;
        result
    }

    /// Runs `work` without telling the listener of its changes.
    pub fn unheard<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let listener = self.listener.take();
        let result = work(self);
        self.listener = listener;
        result
    }

    /// Keeps a warning or remark, as [`Ir::report`] does.
    pub fn report(&mut self, notice: Diagnostic) {
        self.ir.report(notice);
    }

    /// Tells the listener that `op` is worth another look, though no method here changed it.
    #[inline]
    pub fn touch(&mut self, op: impl Into<Op>) {
        let op = op.into();
        self.notify(|listener, ir| listener.op_modified(ir, op));
    }

    #[inline]
    fn notify(&mut self, event: impl FnOnce(&mut dyn Listener, &Ir)) {
        if let Some(listener) = &mut self.listener {
            event(&mut **listener, self.ir);
        }
    }

    /// The body of `op`, which must not be stale.
    #[inline]
    fn body_of(&mut self, op: Op) -> &mut Body {
        self.ir.op(op);
        self.ir.body_mut(op.body)
    }

    /// Checks that `value` is live and may be used in `body`.
    #[inline]
    fn check_usable(&self, value: Value, body: BodyId) {
        assert!(value.body == body, "a value cannot be used across an op that is isolated from above");
        self.ir.value(value);
    }

    /// Keeps the insertion point in place when `op` is about to leave it.
    #[inline]
    fn step_past(&mut self, op: Op) {
        if self.point == InsertPoint::Before(op) {
            self.point = InsertPoint::after(self, op);
        }
    }
}
