//! The table of bodies that makes up a module, and the checked way from a handle to its record.

use std::fmt::Debug;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use terrace_attributes::{Attr, Name};
use terrace_source::{Diagnostic, Source};

use crate::location::Origin;
use crate::storage::{BlockData, Body, BodyRef, ERASED, NONE, OpData, RegionData, ValueData};
use crate::workers::Task;
use crate::{Block, BodyId, Builder, Context, InsertPoint, Op, Position, Region, Resources, Value};

/// The top byte of a body's id tells modules apart, and the rest numbers it within its module.
const BODIES_PER_MODULE: u32 = 1 << 24;

/// A module: one root op with everything nested in it.
///
/// Inside [`Ir::for_each_isolated`], each worker gets an `Ir` too. It reads the whole module, but
/// changes only the op that it was given.
pub struct Ir {
    /// The id of `bodies[0]`.
    pub(crate) first_body: u32,
    /// A body can be changed only while nothing else refers to it.
    pub(crate) bodies: Vec<BodyRef>,
    /// What a worker is working on.
    pub(crate) task: Option<Task>,
    pub(crate) top: Block,
    pub(crate) shared: Arc<Shared>,
    pub(crate) resources: Arc<Resources>,
    pub(crate) notices: Vec<Diagnostic>,
    pub(crate) revision: u64,
}

/// What a module and its workers have in common.
pub(crate) struct Shared {
    context: Context,
    pub(crate) origin: Origin,
    next_body: AtomicU32,
}

impl Ir {
    /// An IR without ops. Create its root with [`Ir::builder`].
    pub fn new(context: &Context) -> Self {
        Self::with_origin(context, Origin::Table(Vec::new()))
    }

    /// An IR without ops, whose [`Location::at_offset`](crate::Location::at_offset)s point into `source`.
    pub fn with_source(context: &Context, source: Arc<Source>) -> Self {
        Self::with_origin(context, Origin::Text { name: Name::new(source.name()), source })
    }

    /// An IR without ops, whose [`Location::at_offset`](crate::Location::at_offset)s index `positions`.
    pub fn with_positions(context: &Context, positions: Vec<Position>) -> Self {
        Self::with_origin(context, Origin::Table(positions))
    }

    fn with_origin(context: &Context, origin: Origin) -> Self {
        static MODULES: AtomicU32 = AtomicU32::new(0);
        let first_body = (MODULES.fetch_add(1, Ordering::Relaxed) % 255 + 1) * BODIES_PER_MODULE;
        let body = BodyId(NonZeroU32::new(first_body).expect("the module's tag is not zero"));
        let next_body = AtomicU32::new(first_body + 1);
        let shared = Shared { context: context.clone(), origin, next_body };
        let mut ir = Self {
            first_body,
            bodies: vec![BodyRef::default()],
            task: None,
            top: Block { body, index: 0 },
            shared: Arc::new(shared),
            resources: Arc::default(),
            notices: Vec::new(),
            revision: 0,
        };
        ir.builder().create_detached_block(body);
        ir
    }

    /// The dialects and options that this IR was made with.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.shared.context
    }

    /// The text that this IR was parsed from.
    pub fn source(&self) -> Option<&Arc<Source>> {
        match &self.shared.origin {
            Origin::Text { source, .. } => Some(source),
            Origin::Table(_) => None,
        }
    }

    /// The block that holds the root op. It belongs to no region.
    pub fn top_block(&self) -> Block {
        self.top
    }

    /// Makes a detached block the one that holds the root op.
    pub fn set_top_block(&mut self, block: Block) {
        assert!(block.parent_region(self).is_none() && self.task.is_none(), "this block cannot be the top");
        self.top = block;
    }

    /// The outermost op, usually a `builtin.module`.
    ///
    /// # Panics
    /// If it has not been created yet.
    pub fn root(&self) -> Op {
        self.top_block().first_op(self).expect("this IR has no root op yet")
    }

    /// A builder whose insertion point is the end of [`Ir::top_block`].
    pub fn builder(&mut self) -> Builder<'_> {
        let top = self.top_block();
        Builder::new(self, InsertPoint::End(top))
    }

    /// The blobs and other data that attributes refer to by key.
    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    /// The resources, to change.
    ///
    /// # Panics
    /// In a worker.
    pub fn resources_mut(&mut self) -> &mut Resources {
        assert!(self.task.is_none(), "a worker cannot change the module's resources");
        Arc::make_mut(&mut self.resources)
    }

    /// Keeps a warning or remark for the caller of the current pass to show.
    pub fn report(&mut self, notice: Diagnostic) {
        self.notices.push(notice);
    }

    /// Hands over what was [reported](Ir::report), in source order.
    pub fn take_notices(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.notices)
    }

    /// A number that grows with every change. While it stays the same, so does the IR.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// One more than the largest [`Op::number`] in a body.
    pub fn op_capacity(&self, body: BodyId) -> usize {
        self.body(body).ops.len()
    }

    /// One more than the largest [`Value::number`] in a body.
    pub fn value_capacity(&self, body: BodyId) -> usize {
        self.body(body).values.len()
    }

    /// One more than the largest [`Block::number`] in a body.
    pub fn block_capacity(&self, body: BodyId) -> usize {
        self.body(body).blocks.len()
    }

    pub(crate) fn add_body(&mut self) -> BodyId {
        let id = self.shared.next_body.fetch_add(1, Ordering::Relaxed);
        assert!(!id.is_multiple_of(BODIES_PER_MODULE), "a module holds too many isolated ops");
        let id = BodyId(NonZeroU32::new(id).expect("checked above"));
        self.add_body_at(id, BodyRef::default());
        id
    }

    /// Workers draw ids from one counter, so the table of each has gaps where the others' new bodies will be.
    pub(crate) fn add_body_at(&mut self, id: BodyId, body: BodyRef) {
        let position = self.position(id);
        if position >= self.bodies.len() {
            self.bodies.resize_with(position + 1, Body::elsewhere);
        }
        self.bodies[position] = body;
        self.task.iter_mut().for_each(|task| task.created.push(id));
    }

    #[inline(always)]
    pub(crate) fn position(&self, id: BodyId) -> usize {
        id.0.get().wrapping_sub(self.first_body) as usize
    }

    /// No way from a handle to its record makes a call that returns. That lets the compiler share one
    /// lookup among all the questions about a handle, and keeps accessors free of saved registers.
    #[inline(always)]
    pub(crate) fn body(&self, id: BodyId) -> &Body {
        self.bodies.get(self.position(id)).unwrap_or_else(|| foreign())
    }

    #[inline(always)]
    pub(crate) fn body_mut(&mut self, id: BodyId) -> &mut Body {
        self.revision += 1;
        let position = self.position(id);
        let body = self.bodies.get_mut(position).unwrap_or_else(|| foreign());
        BodyRef::get_mut(body).expect("a worker tried to change IR outside the op that it was given")
    }

    #[inline(always)]
    pub(crate) fn op(&self, op: Op) -> (&Body, &OpData) {
        let body = self.body(op.body);
        match body.ops.get(op.number()) {
            Some(data) if data.block != ERASED => (body, data),
            _ => stale(op, body),
        }
    }

    #[inline(always)]
    pub(crate) fn value(&self, value: Value) -> (&Body, &ValueData) {
        let body = self.body(value.body);
        match body.values.get(value.number()) {
            Some(data) if data.owner != NONE => (body, data),
            _ => stale(value, body),
        }
    }

    #[inline(always)]
    pub(crate) fn block(&self, block: Block) -> (&Body, &BlockData) {
        let body = self.body(block.body);
        match body.blocks.get(block.number()) {
            Some(data) if data.region != ERASED => (body, data),
            _ => stale(block, body),
        }
    }

    #[inline(always)]
    pub(crate) fn region(&self, region: Region) -> (&Body, &RegionData) {
        let body = self.body(region.body);
        match body.regions.get(region.number()) {
            Some(data) if data.op != ERASED => (body, data),
            _ => stale(region, body),
        }
    }

    /// An op's attribute slots and its dictionary.
    #[inline(always)]
    pub(crate) fn attributes(&self, op: Op) -> (&[u32], Attr) {
        let (body, data) = self.op(op);
        (&body.slots[data.attribute_slots()], data.attributes)
    }
}

#[cold]
fn foreign() -> ! {
    panic!("a handle was used with a module that it does not belong to")
}

#[cold]
#[inline(never)]
fn stale(handle: impl Debug, body: &Body) -> ! {
    assert!(!body.is_lent, "{handle:?} is inside an op that another worker is changing");
    panic!("{handle:?} was used after it was erased")
}
