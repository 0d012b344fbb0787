use crate::storage::OWNER;
use crate::{Block, BlockCount, Ir, Op, Region, Traits, Values};

impl Region {
    /// The first block.
    #[inline]
    pub fn entry(self, ir: &Ir) -> Option<Block> {
        Block::at(self.body, ir.region(self).1.first_block)
    }

    /// The last block.
    #[inline]
    pub fn last_block(self, ir: &Ir) -> Option<Block> {
        Block::at(self.body, ir.region(self).1.last_block)
    }

    /// The block, if there is exactly one.
    #[inline]
    pub fn only_block(self, ir: &Ir) -> Option<Block> {
        self.entry(ir).filter(|&entry| Some(entry) == self.last_block(ir))
    }

    /// Whether there are no blocks.
    #[inline]
    pub fn is_empty(self, ir: &Ir) -> bool {
        self.entry(ir).is_none()
    }

    /// The blocks, first to last.
    #[inline]
    pub fn blocks(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone {
        std::iter::successors(self.entry(ir), |block| block.next(ir))
    }

    /// The ops directly in the blocks.
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        self.blocks(ir).flat_map(|block| block.ops(ir))
    }

    /// The arguments of the entry block.
    pub fn arguments(self, ir: &Ir) -> Values {
        self.entry(ir).map(|entry| entry.arguments(ir)).unwrap_or_default()
    }

    /// The op that holds the region.
    #[inline]
    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        let (body, data) = ir.region(self);
        if data.op == OWNER { body.owner } else { Op::at(self.body, data.op) }
    }

    /// The region that holds this region's op.
    #[inline]
    pub fn parent_region(self, ir: &Ir) -> Option<Region> {
        self.parent_op(ir)?.parent_region(ir)
    }

    /// The position among the regions of its op.
    #[inline]
    pub fn position(self, ir: &Ir) -> usize {
        ir.region(self).1.position as usize
    }

    /// Whether `other` is this region or is nested in it.
    pub fn contains(self, ir: &Ir, other: Region) -> bool {
        std::iter::successors(Some(other), |region| region.parent_region(ir)).any(|region| region == self)
    }

    /// The op directly in this region that is `op` or encloses it.
    pub fn ancestor_of(self, ir: &Ir, op: impl Into<Op>) -> Option<Op> {
        op.into().ancestors(ir).find(|op| op.parent_region(ir) == Some(self))
    }

    /// Whether its op lets it have several blocks, with branches between them.
    pub fn may_have_several_blocks(self, ir: &Ir) -> bool {
        self.parent_op(ir).is_some_and(|op| {
            let def = op.def(ir);
            let declared = def.signature.regions.get(self.position(ir)).or(def.signature.regions.last());
            !def.traits.has_any(Traits::SingleBlock.and(Traits::GraphRegions).and(Traits::NoTerminator))
                && declared
                    .is_some_and(|region| matches!(region.blocks, BlockCount::Any | BlockCount::AtLeastOne))
        })
    }

    /// Whether values must be defined before their uses. In a graph region they need not be.
    #[inline]
    pub fn has_dominance(self, ir: &Ir) -> bool {
        self.only_block(ir).is_none()
            || !self.parent_op(ir).is_some_and(|op| op.might_have(ir, Traits::GraphRegions))
    }

    /// The values that ops in this region use and that are defined outside it, in order of first use.
    pub fn captured_values(self, ir: &Ir) -> Values {
        let mut seen = rustc_hash::FxHashSet::default();
        let operands = self.pre_order(ir).flat_map(|op| op.iter_operands(ir));
        let is_inside = |region: Region| self.contains(ir, region);
        operands
            .filter(|&value| seen.insert(value) && !value.parent_region(ir).is_some_and(is_inside))
            .collect()
    }
}
