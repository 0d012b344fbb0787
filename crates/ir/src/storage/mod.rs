//! The records behind the handles. Links are `u32` indices into the same [`Body`].
//!
//! Indices are never reused: an erased record stays, marked, so that a stale handle is detected.

mod links;
mod order;

use std::sync::{LazyLock, OnceLock};

use smallvec::SmallVec;
use terrace_attributes::{Attr, Type};

pub(crate) use self::links::{Link, Links};
use crate::symbols::SymbolIndex;
use crate::{BodyId, Location, Op, OpDef};

/// An absent link.
pub(crate) const NONE: u32 = u32::MAX;
/// In a record's link to its parent: the record was erased.
pub(crate) const ERASED: u32 = u32::MAX - 1;
/// In [`RegionData::op`]: the region belongs to the body's owner.
pub(crate) const OWNER: u32 = u32::MAX - 2;
/// In [`ValueData::owner`]: the rest indexes [`Body::arguments`].
pub(crate) const ARGUMENT: u32 = 1 << 31;
/// In [`OpData::slots`]: a [`Nested`] table follows the attribute slots.
pub(crate) const HAS_NESTED: u32 = 1 << 31;

/// Unlike the standard `Arc`, this one tells by a plain load whether it is the only reference.
pub(crate) type BodyRef = triomphe::Arc<Body>;

/// The arena of one isolated-from-above op.
#[derive(Clone, Default)]
pub(crate) struct Body {
    pub ops: Vec<OpData>,
    pub values: Vec<ValueData>,
    /// Operands. Those of one op are adjacent.
    pub uses: Links,
    /// Successors, whose targets are blocks.
    pub edges: Links,
    /// For each op, its inherent attributes and then its [`Nested`] table, if any.
    pub slots: Vec<u32>,
    pub arguments: Vec<ArgumentData>,
    pub blocks: Vec<BlockData>,
    pub regions: Vec<RegionData>,
    pub owner: Option<Op>,
    /// Bodies that were given an owner in this one. Some may since have been erased or moved.
    pub inner_bodies: Vec<BodyId>,
    /// Built by the first lookup and kept current from then on.
    pub symbols: OnceLock<Box<SymbolIndex>>,
    /// Only the regions remain, while a worker holds the rest.
    pub is_lent: bool,
}

#[derive(Clone)]
pub(crate) struct OpData {
    pub def: &'static OpDef,
    /// Increases along a block.
    pub order: u64,
    pub previous: u32,
    pub next: u32,
    pub block: u32,
    pub location: Location,
    /// The dictionary of discardable attributes.
    pub attributes: Attr,
    pub first_operand: u32,
    pub operand_count: u32,
    pub first_result: u32,
    pub result_count: u32,
    pub slots: u32,
}

#[derive(Clone)]
pub(crate) struct ValueData {
    pub ty: Type,
    pub first_use: u32,
    pub owner: u32,
}

#[derive(Clone)]
pub(crate) struct ArgumentData {
    pub block: u32,
    pub position: u32,
    pub location: Location,
}

#[derive(Clone)]
pub(crate) struct BlockData {
    pub first_op: u32,
    pub last_op: u32,
    pub previous: u32,
    pub next: u32,
    pub region: u32,
    pub first_use: u32,
    pub arguments: SmallVec<[u32; 4]>,
}

#[derive(Clone)]
pub(crate) struct RegionData {
    pub first_block: u32,
    pub last_block: u32,
    pub op: u32,
    pub position: u32,
}

/// An op's regions and successors. Stored as `[body, region count, edge count, regions.., edges..]`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nested<'a> {
    /// The body that holds the regions, or 0 for the op's own.
    pub body: u32,
    pub regions: &'a [u32],
    pub edges: &'a [u32],
}

/// Appends a record and gives its index. Most bodies have one region with one block, so the first gets no spare room.
pub(crate) fn push_record<T>(records: &mut Vec<T>, record: T) -> u32 {
    if records.is_empty() {
        records.reserve_exact(1);
    }
    records.push(record);
    records.len() as u32 - 1
}

impl OpData {
    #[inline]
    pub fn attribute_slots(&self) -> std::ops::Range<usize> {
        let start = (self.slots & !HAS_NESTED) as usize;
        start..start + self.def.signature.attributes.len()
    }

    #[inline]
    pub fn operands(&self) -> std::ops::Range<u32> {
        self.first_operand..self.first_operand + self.operand_count
    }

    #[inline]
    pub fn results(&self) -> std::ops::Range<u32> {
        self.first_result..self.first_result + self.result_count
    }
}

impl Body {
    /// What stands in a table for a body that another worker holds.
    pub fn elsewhere() -> BodyRef {
        static STUB: LazyLock<BodyRef> =
            LazyLock::new(|| BodyRef::new(Body { is_lent: true, ..Body::default() }));
        STUB.clone()
    }

    #[inline(always)]
    pub fn nested(&self, op: &OpData) -> Nested<'_> {
        if op.slots & HAS_NESTED == 0 {
            return Nested::default();
        }
        let (header, rest) = self.slots[op.attribute_slots().end..].split_at(3);
        let (regions, rest) = rest.split_at(header[1] as usize);
        Nested { body: header[0], regions, edges: &rest[..header[2] as usize] }
    }

    /// Appends a [`Nested`] table to the slots, which must end with the op's attributes.
    pub fn push_nested(&mut self, nested: Nested<'_>) {
        self.slots.extend([nested.body, nested.regions.len() as u32, nested.edges.len() as u32]);
        self.slots.extend(nested.regions.iter().chain(nested.edges));
    }

    /// Gives `op` another [`Nested`] table, leaving its old slots behind.
    pub fn replace_nested(&mut self, op: u32, nested: Nested<'_>) {
        let data = &mut self.ops[op as usize];
        let attributes = data.attribute_slots();
        data.slots = self.slots.len() as u32 | HAS_NESTED;
        self.slots.extend_from_within(attributes);
        self.push_nested(nested);
    }

    #[inline]
    pub fn push_operand(&mut self, op: u32, value: u32) {
        self.uses.push(op, value, &mut self.values[value as usize].first_use);
    }

    /// Points an operand at `value`, or at nothing.
    #[inline]
    pub fn set_use(&mut self, link: u32, value: u32) {
        let values = &mut self.values;
        self.uses
            .retarget(link, value, |value, first| std::mem::replace(&mut values[value].first_use, first));
    }

    /// Points a successor at `block`, or at nothing.
    pub fn set_edge(&mut self, link: u32, block: u32) {
        let blocks = &mut self.blocks;
        self.edges
            .retarget(link, block, |block, first| std::mem::replace(&mut blocks[block].first_use, first));
    }

    /// Puts a detached block into `region`, before the block `next` or at the end.
    pub fn link_block(&mut self, block: u32, region: u32, next: u32) {
        let list = &mut self.regions[region as usize];
        let previous = match next {
            NONE => std::mem::replace(&mut list.last_block, block),
            _ => std::mem::replace(&mut self.blocks[next as usize].previous, block),
        };
        match previous {
            NONE => list.first_block = block,
            _ => self.blocks[previous as usize].next = block,
        }
        let data = &mut self.blocks[block as usize];
        (data.previous, data.next, data.region) = (previous, next, region);
    }

    pub fn unlink_block(&mut self, block: u32) {
        let data = &mut self.blocks[block as usize];
        let (previous, next, region) = (data.previous, data.next, data.region);
        (data.previous, data.next, data.region) = (NONE, NONE, NONE);
        let Some(list) = self.regions.get_mut(region as usize) else { return };
        match previous {
            NONE => list.first_block = next,
            _ => self.blocks[previous as usize].next = next,
        }
        match next {
            NONE => list.last_block = previous,
            _ => self.blocks[next as usize].previous = previous,
        }
    }

    /// Puts a detached op into `block`, before the op `next` or at the end.
    #[inline]
    pub fn link_op(&mut self, op: u32, block: u32, next: u32) {
        let list = &mut self.blocks[block as usize];
        let previous = match next {
            NONE => std::mem::replace(&mut list.last_op, op),
            _ => std::mem::replace(&mut self.ops[next as usize].previous, op),
        };
        match previous {
            NONE => list.first_op = op,
            _ => self.ops[previous as usize].next = op,
        }
        let data = &mut self.ops[op as usize];
        (data.previous, data.next, data.block) = (previous, next, block);
        order::assign(&mut self.ops, op);
        self.index_symbol(op);
    }

    #[inline]
    pub fn unlink_op(&mut self, op: u32) {
        self.unindex_symbol(op);
        let data = &mut self.ops[op as usize];
        let (previous, next, block) = (data.previous, data.next, data.block);
        (data.previous, data.next, data.block) = (NONE, NONE, NONE);
        let Some(list) = self.blocks.get_mut(block as usize) else { return };
        match previous {
            NONE => list.first_op = next,
            _ => self.ops[previous as usize].next = next,
        }
        match next {
            NONE => list.last_op = previous,
            _ => self.ops[next as usize].previous = previous,
        }
    }

    /// Makes room for so many more ops, of the usual kinds.
    pub fn reserve(&mut self, ops: usize) {
        self.ops.reserve(ops);
        self.values.reserve(ops);
        self.uses.0.reserve(2 * ops);
        self.slots.reserve(2 * ops);
        self.arguments.reserve(ops / 2);
        self.blocks.reserve(ops / 4);
        self.regions.reserve(ops / 4);
    }

    /// Makes the records equal to those of `source`, reusing this body's allocations.
    pub fn copy_records_from(&mut self, source: &Self) {
        self.ops.clone_from(&source.ops);
        self.values.clone_from(&source.values);
        self.uses.0.clone_from(&source.uses.0);
        self.edges.0.clone_from(&source.edges.0);
        self.slots.clone_from(&source.slots);
        self.arguments.clone_from(&source.arguments);
        self.blocks.clone_from(&source.blocks);
        self.regions.clone_from(&source.regions);
        self.inner_bodies.clone_from(&source.inner_bodies);
        self.symbols.take();
        self.owner = source.owner;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_stay_small() {
        assert_eq!(size_of::<OpData>(), 56);
        assert_eq!(size_of::<ValueData>(), 12);
        assert_eq!(size_of::<Link>(), 16);
        assert_eq!(size_of::<BlockData>(), 48);
        assert_eq!(size_of::<Option<Op>>(), 8);
    }
}
