//! Keeping one op for each constant, at the start of its function.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use terrace_interfaces::constant_region;
use terrace_ir::{Attr, Block, Builder, InsertPoint, Ir, Location, Op, OpDef, Traits, Type, Value};

/// The constants that have been gathered where they belong. None may be erased while the pool is in use.
///
/// A constant that moves or stands for several loses its location, which would mislead a debugger.
#[derive(Default)]
pub struct ConstantPool {
    ops: FxHashMap<(Block, &'static str, Attr, Type), Op>,
    /// The last answer of [`ConstantPool::home`], since constants come in runs.
    last_home: Option<(Block, Block)>,
}

impl ConstantPool {
    /// A pool without constants.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves the constant `op` to where it belongs, or replaces it by an equal one. Returns whether it stays.
    ///
    /// Constants must be added in the order in which they stand.
    pub fn add(&mut self, b: &mut Builder<'_>, op: Op) -> bool {
        let Some(value) = op.constant_value(b) else { return true };
        let block = op.parent_block(b);
        let home = self.home(b, block);
        match self.ops.entry((home, op.def(b).dialect, value, op.result(b, 0).ty(b))) {
            Entry::Occupied(entry) if *entry.get() == op => true,
            Entry::Occupied(entry) => {
                b.replace_op_with(op, *entry.get());
                b.set_location(*entry.get(), Location::default());
                false
            }
            Entry::Vacant(entry) => {
                entry.insert(op);
                if block != home || op.previous(b).is_some_and(|before| !before.has(b, Traits::ConstantLike))
                {
                    b.unheard(|b| b.move_op(op, InsertPoint::start(b, home)));
                }
                if block != home {
                    b.set_location(op, Location::default());
                }
                true
            }
        }
    }

    /// A constant for use in `block`, created by the dialect of `like` unless the pool has it.
    pub fn get_or_create(
        &mut self,
        b: &mut Builder<'_>,
        block: Block,
        like: &OpDef,
        value: Attr,
        ty: Type,
    ) -> Option<Value> {
        let home = self.home(b, block);
        if let Some(op) = self.ops.get(&(home, like.dialect, value, ty)) {
            return Some(op.result(b, 0));
        }
        let created = b.at(InsertPoint::start(b, home), |b| {
            b.location = Location::default();
            b.materialize_constant(like, value, ty)
        })?;
        // One dialect may answer with the constant of another, which the pool may have.
        let op = *self.ops.entry((home, created.def(b).dialect, value, ty)).or_insert(created);
        if op != created {
            b.erase_op(created);
        }
        self.ops.insert((home, like.dialect, value, ty), op);
        Some(op.result(b, 0))
    }

    /// The block at whose start the constants of `block` belong.
    fn home(&mut self, ir: &Ir, block: Block) -> Block {
        if let Some((_, home)) = self.last_home.filter(|&(last, _)| last == block) {
            return home;
        }
        let entry = block.parent_region(ir).and_then(|region| constant_region(ir, region).entry(ir));
        self.last_home.insert((block, entry.unwrap_or(block))).1
    }
}
