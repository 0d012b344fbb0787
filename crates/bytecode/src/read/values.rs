//! The numbers of values, and the order of their uses.
//!
//! A region's values are numbered in order, after all those of the regions around it. A file may give the order of a
//! value's uses as a permutation of the usual one, in which later ops and operands come first.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use terrace_ir::{Block, BodyId, Builder, Type, Use, Value};
use terrace_source::Result;

use super::bytes::Bytes;

/// The values that the open regions declare.
#[derive(Default)]
pub(super) struct Values {
    /// `None` for one whose definition is still to come.
    slots: Vec<Option<Value>>,
    /// Where the numbers start: past the slots of the regions around the innermost isolated op.
    pub base: usize,
    /// The slot of the next value of the current region.
    next: usize,
    /// What stands for each value that is used before its definition, and the blocks that hold those.
    stand_ins: FxHashMap<usize, Value>,
    stand_in_blocks: FxHashMap<BodyId, Block>,
}

/// What [`Values::close_region`] restores.
pub(super) struct OpenRegion {
    start: usize,
    next: usize,
}

impl Values {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn open_region(&mut self, count: usize) -> OpenRegion {
        let start = self.slots.len();
        self.slots.resize(start + count, None);
        OpenRegion { start, next: std::mem::replace(&mut self.next, start) }
    }

    pub fn close_region(&mut self, bytes: &Bytes<'_>, region: OpenRegion) -> Result {
        bytes.require(self.next == self.slots.len(), "a region has fewer values than stated")?;
        self.slots.truncate(region.start);
        self.next = region.next;
        Ok(())
    }

    /// Makes room for values that no region has declared, as the results of a top-level op are.
    pub fn declare(&mut self, count: usize) {
        self.slots.resize(self.slots.len() + count, None);
    }

    #[inline]
    pub fn define(&mut self, b: &mut Builder<'_>, bytes: &Bytes<'_>, value: Value) -> Result {
        bytes.require(self.next < self.slots.len(), "a region has more values than stated")?;
        self.slots[self.next] = Some(value);
        if !self.stand_ins.is_empty()
            && let Some(stand_in) = self.stand_ins.remove(&self.next)
        {
            require_same_body(bytes, stand_in, value.arena())?;
            for one in stand_in.uses(b).collect::<Vec<_>>().into_iter().rev() {
                b.set_operand(one.op, one.index, value);
            }
        }
        self.next += 1;
        Ok(())
    }

    /// Reads an operand of an op in `body`.
    #[inline]
    pub fn operand(&mut self, b: &mut Builder<'_>, bytes: &mut Bytes<'_>, body: BodyId) -> Result<Value> {
        let number = bytes.number()?;
        let slot = self.base + bytes.below(number, self.slots.len() - self.base, "value")?;
        let value = self.slots[slot].unwrap_or_else(|| self.stand_in(b, slot, body));
        require_same_body(bytes, value, body).map(|()| value)
    }

    #[cold]
    fn stand_in(&mut self, b: &mut Builder<'_>, slot: usize, body: BodyId) -> Value {
        let block = *self.stand_in_blocks.entry(body).or_insert_with(|| b.create_detached_block(body));
        *self.stand_ins.entry(slot).or_insert_with(|| b.add_argument(block, Type::NONE))
    }

    /// Drops the stand-ins, once every region is closed.
    pub fn finish(&mut self, b: &mut Builder<'_>) {
        if !self.stand_in_blocks.is_empty() {
            b.erase_blocks(&self.stand_in_blocks.drain().map(|(_, block)| block).collect::<Vec<_>>());
        }
    }
}

#[inline]
fn require_same_body(bytes: &Bytes<'_>, value: Value, body: BodyId) -> Result {
    bytes.require(value.arena() == body, "a value is used across an op that is isolated from above")
}

/// The order of one value's uses, to apply once all of them exist.
pub(super) struct UseOrder {
    /// Which of an op's results, or a block's arguments, it is for.
    pub member: usize,
    /// For each use in the usual order, its position. If `is_sparse`, pairs of a position and a use that moves.
    numbers: SmallVec<[u64; 8]>,
    is_sparse: bool,
}

impl UseOrder {
    /// Reads the orders for some of `count` values.
    pub fn read_all(bytes: &mut Bytes<'_>, count: usize) -> Result<SmallVec<[Self; 1]>> {
        let given = if count > 1 { bytes.count()? } else { 1 };
        let read = |_| {
            let member = if count > 1 { bytes.number()? } else { 0 };
            let (member, (length, is_sparse)) = (bytes.below(member, count, "value")?, bytes.flagged()?);
            let numbers = (0..bytes.plausible(length)?).map(|_| bytes.number()).collect::<Result<_>>()?;
            Ok(Self { member, numbers, is_sparse })
        };
        let mut orders: SmallVec<[Self; 1]> = (0..given).map(read).collect::<Result<_>>()?;
        orders.sort_by_key(|order| order.member);
        orders.dedup_by_key(|order| order.member);
        Ok(orders)
    }

    /// Gives `None`, and changes nothing, unless this is a permutation of the uses.
    pub fn apply(&self, b: &mut Builder<'_>, value: Value) -> Option<()> {
        let uses: SmallVec<[Use; 8]> = value.uses(b).collect();
        let mut positions = self.numbers.clone();
        if self.is_sparse {
            positions = (0..uses.len() as u64).collect();
            let (pairs, []) = self.numbers.as_chunks() else { return None };
            for &[position, moved] in pairs {
                *positions.get_mut(usize::try_from(moved).ok()?)? = position;
            }
        }
        (positions.len() == uses.len()).then_some(())?;
        let mut ordered = SmallVec::<[Option<Use>; 8]>::from_elem(None, uses.len());
        for (one, position) in uses.into_iter().zip(positions) {
            *ordered.get_mut(usize::try_from(position).ok()?)? = Some(one);
        }
        b.reorder_uses(value, &ordered.into_iter().collect::<Option<SmallVec<[Use; 8]>>>()?);
        Some(())
    }
}
