//! Control flow between an op and its regions.

use std::ops::Range;

use terrace_ir::{Attr, Field, Ir, Op, OpInterface, Traits, Type, Values};
use terrace_source::{Result, ensure};

use crate::AnyOp;
use crate::any_op::check;

/// A place that control comes from or goes to.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum RegionPoint {
    /// The op itself: its start as an origin, and its results as a target.
    Parent,
    /// The op's region at this position.
    Region(usize),
}

/// How often a region runs each time that its op does.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct InvocationBounds {
    /// At least this often.
    pub lower: u32,
    /// At most this often, if there is a known bound.
    pub upper: Option<u32>,
}

impl InvocationBounds {
    /// Any number of times.
    pub const UNKNOWN: Self = Self { lower: 0, upper: None };
    /// Not at all.
    pub const NEVER: Self = Self { lower: 0, upper: Some(0) };
    /// Once or not at all.
    pub const AT_MOST_ONCE: Self = Self { lower: 0, upper: Some(1) };
}

/// An op that passes control and values to its regions, between them, and from them to its results.
pub trait RegionBranch: AnyOp {
    /// Where control may go from `from`.
    fn region_successors(&self, ir: &Ir, from: RegionPoint) -> Vec<RegionPoint>;

    /// Where control may go first, when the operands have these constant values.
    fn entry_successors(&self, ir: &Ir, _constants: &[Option<Attr>]) -> Vec<RegionPoint> {
        self.region_successors(ir, RegionPoint::Parent)
    }

    /// The group of operands that the op passes on when control first goes to `to`. By default, none.
    fn entry_operands_field(&self, _to: RegionPoint) -> Option<Field> {
        None
    }

    /// The values that receive what is passed to `to`. By default, all its arguments or results.
    fn successor_inputs(&self, ir: &Ir, to: RegionPoint) -> Values {
        match to {
            RegionPoint::Parent => self.as_op().results(ir),
            RegionPoint::Region(index) => self.as_op().region(ir, index).arguments(ir),
        }
    }

    /// How often the region at `index` runs, when the operands have these constant values.
    fn invocation_bounds(&self, _ir: &Ir, _index: usize, _constants: &[Option<Attr>]) -> InvocationBounds {
        InvocationBounds::UNKNOWN
    }

    /// Whether a value of one type may be passed to an input of another.
    fn can_pass(&self, value: Type, input: Type) -> bool {
        value == input
    }

    /// Where the operands that the op passes to `to` lie among all of them.
    fn entry_operand_range(&self, ir: &Ir, to: RegionPoint) -> Range<usize> {
        self.entry_operands_field(to).map_or(0..0, |field| self.as_op().range_of(ir, field))
    }

    /// Whether control can get from one region to another without leaving the op.
    fn region_reaches(&self, ir: &Ir, from: usize, to: usize) -> bool {
        let mut seen = vec![false; self.as_op().region_count(ir)];
        let mut pending = self.region_successors(ir, RegionPoint::Region(from));
        while let Some(point) = pending.pop() {
            if let RegionPoint::Region(index) = point
                && !std::mem::replace(&mut seen[index], true)
            {
                pending.extend(self.region_successors(ir, point));
            }
        }
        seen[to]
    }

    /// Whether the region at `index` may run more than once each time that the op does.
    fn is_repetitive(&self, ir: &Ir, index: usize) -> bool {
        self.region_reaches(ir, index, index)
    }
}

/// A terminator that leaves a region of a [`RegionBranch`] op.
///
/// One that is [`Traits::ReturnLike`] need not implement this: it passes on all its operands.
pub trait RegionBranchTerminator: AnyOp {
    /// The group of operands that is passed on, if any is.
    fn passed_operands_field(&self) -> Option<Field>;

    /// Where control goes when the operands have these constant values. `None` leaves it to the parent.
    fn successors_for(&self, _ir: &Ir, _constants: &[Option<Attr>]) -> Option<Vec<RegionPoint>> {
        None
    }
}

impl OpInterface for dyn RegionBranchTerminator {}

/// The operands that `terminator` passes out of its region, or `None` if it is not known to leave it.
pub fn forwarded_operands(ir: &Ir, terminator: Op) -> Option<Range<usize>> {
    match terminator.interface::<dyn RegionBranchTerminator>(ir) {
        Some(exit) => Some(exit.passed_operands_field().map_or(0..0, |field| terminator.range_of(ir, field))),
        None => terminator.has(ir, Traits::ReturnLike).then(|| 0..terminator.operand_count(ir)),
    }
}

/// Where control may go from a terminator that leaves a region of `parent`, given its constant operands.
pub fn terminator_successors(
    ir: &Ir,
    parent: &dyn RegionBranch,
    terminator: Op,
    constants: &[Option<Attr>],
) -> Vec<RegionPoint> {
    let exit = terminator.interface::<dyn RegionBranchTerminator>(ir);
    exit.and_then(|exit| exit.successors_for(ir, constants)).unwrap_or_else(|| {
        let from = terminator.parent_region(ir).map(|region| RegionPoint::Region(region.position(ir)));
        from.map(|from| parent.region_successors(ir, from)).unwrap_or_default()
    })
}

impl OpInterface for dyn RegionBranch {
    fn verify_regions(op: Op, ir: &Ir) -> Result {
        check::<Self>(op, ir, |branch| {
            for to in branch.region_successors(ir, RegionPoint::Parent) {
                check_edge(ir, branch, (op, branch.entry_operand_range(ir, to)), to)?;
            }
            for (index, region) in op.regions(ir).enumerate() {
                for terminator in region.blocks(ir).filter_map(|block| block.last_op(ir)) {
                    let Some(passed) = forwarded_operands(ir, terminator) else { continue };
                    for to in branch.region_successors(ir, RegionPoint::Region(index)) {
                        check_edge(ir, branch, (terminator, passed.clone()), to)?;
                    }
                }
            }
            Ok(())
        })
    }
}

fn check_edge(
    ir: &Ir,
    branch: &dyn RegionBranch,
    (from, passed): (Op, Range<usize>),
    to: RegionPoint,
) -> Result {
    let inputs = branch.successor_inputs(ir, to);
    let edge = || {
        let origin = if from == branch.as_op() { "its operands" } else { from.name(ir) };
        match to {
            RegionPoint::Parent => format!("from {origin} to its results"),
            RegionPoint::Region(index) => format!("from {origin} to region {index}"),
        }
    };
    let (given, taken) = (passed.len(), inputs.len());
    ensure!(given == taken, "{given} values go {}, but {taken} are needed", edge());
    for (position, (value, input)) in from.operands_in(ir, passed).zip(inputs).enumerate() {
        let (given, taken) = (value.ty(ir), input.ty(ir));
        ensure!(
            branch.can_pass(given, taken),
            "value {position} that goes {} is {given}, but must be {taken}",
            edge()
        );
    }
    Ok(())
}
