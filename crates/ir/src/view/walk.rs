//! Walks over nested ops. They follow the links, so they need neither recursion nor a stack.
//!
//! A walk borrows the IR. To change what it finds, collect it first, and skip [erased](Op::is_erased) ops.

use std::iter::successors;

use crate::{Block, Ir, Op, OpKind, Region};

impl Op {
    /// This op and all nested in it, each before those in its regions.
    pub fn pre_order(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.pre_order_where(ir, |_| true)
    }

    /// [`Op::pre_order`], entering only the regions of ops that `enter` accepts.
    pub fn pre_order_where(self, ir: &Ir, mut enter: impl FnMut(Op) -> bool) -> impl Iterator<Item = Op> {
        successors(Some(self), move |&op| {
            let inside =
                (op.region_count(ir) > 0 && enter(op)).then(|| first_in_regions(ir, op, 0)).flatten();
            inside.or_else(|| {
                op.ancestors(ir).take_while(|&op| op != self).find_map(|op| next_in_parent(ir, op))
            })
        })
    }

    /// This op and all nested in it, each after those in its regions.
    pub fn post_order(self, ir: &Ir) -> impl Iterator<Item = Op> {
        let innermost = |op: Op| successors(Some(op), |&op| first_in_regions(ir, op, 0)).last();
        successors(innermost(self), move |&op| match op == self {
            true => None,
            false => next_in_parent(ir, op).map_or_else(|| op.parent_op(ir), innermost),
        })
    }

    /// Every `T` among this op and those nested in it, in post-order.
    pub fn find_all<T: OpKind>(self, ir: &Ir) -> Vec<T> {
        self.post_order(ir).filter_map(|op| op.cast(ir)).collect()
    }

    /// This op and those nested in it, in pre-order, without entering the regions of other isolated ops.
    pub fn pre_order_in_body(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.pre_order_where(ir, move |op| op == self || op.inner_arena(ir).is_none())
    }

    /// The outermost isolated ops that are nested in this one.
    pub fn isolated_ops_inside(self, ir: &Ir) -> impl Iterator<Item = Op> {
        let inside = self.may_hold_isolated_ops(ir).then(|| self.pre_order_in_body(ir).skip(1));
        inside.into_iter().flatten().filter(|op| op.inner_arena(ir).is_some())
    }

    /// The ops directly in this op's regions.
    pub fn children(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.regions(ir).flat_map(|region| region.ops(ir))
    }
}

impl Block {
    /// All ops in the block, each before those in its regions.
    pub fn pre_order(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.ops(ir).flat_map(|op| op.pre_order(ir))
    }

    /// All ops in the block, each after those in its regions.
    pub fn post_order(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.ops(ir).flat_map(|op| op.post_order(ir))
    }
}

impl Region {
    /// All ops in the region, each before those in its regions.
    pub fn pre_order(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.ops(ir).flat_map(|op| op.pre_order(ir))
    }

    /// All ops in the region, each after those in its regions.
    pub fn post_order(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.ops(ir).flat_map(|op| op.post_order(ir))
    }
}

/// The first op in the regions of `op`, from the region at `start` on.
#[inline]
fn first_in_regions(ir: &Ir, op: Op, start: usize) -> Option<Op> {
    (start..).map_while(|index| op.get_region(ir, index)).find_map(|region| first_from(ir, region.entry(ir)))
}

fn first_from(ir: &Ir, block: Option<Block>) -> Option<Op> {
    successors(block, |block| block.next(ir)).find_map(|block| block.first_op(ir))
}

/// The op after `op` among those that share its parent op.
#[inline]
fn next_in_parent(ir: &Ir, op: Op) -> Option<Op> {
    op.next(ir).or_else(|| first_from(ir, op.parent_block(ir).next(ir))).or_else(|| {
        let region = op.parent_region(ir)?;
        first_in_regions(ir, region.parent_op(ir)?, region.position(ir) + 1)
    })
}
