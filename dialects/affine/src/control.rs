//! The bounds and bodies of loops and conditions, and how control flows through them.

use terrace_api::prelude::*;

use crate::{AppliedMap, ForOp, IfOp, ParallelOp};

/// The `affine.for` whose induction variable `value` is.
#[inline]
pub fn loop_counted_by(ir: &Ir, value: Value) -> Option<ForOp> {
    let Definition::Argument(block, 0) = value.definition(ir) else { return None };
    block.parent_op(ir)?.cast(ir)
}

/// Whether `value` is an induction variable of an `affine.for` or `affine.parallel`.
#[inline]
pub fn is_induction_variable(ir: &Ir, value: Value) -> bool {
    let Definition::Argument(block, position) = value.definition(ir) else { return false };
    block.parent_op(ir).is_some_and(|op| (position == 0 && op.is::<ForOp>(ir)) || op.is::<ParallelOp>(ir))
}

impl ForOp {
    /// Creates a loop. `fill` gets the induction variable and the carried values, and returns the next ones.
    pub fn with_body(
        b: &mut Builder<'_>,
        (lower, upper, step): (&AppliedMap, &AppliedMap, i64),
        inits: &[Value],
        fill: impl FnOnce(&mut Builder<'_>, Value, &[Value]) -> Values,
    ) -> Self {
        let mut types = types_of(b, inits);
        let op = Self::build(b, &types, &lower.operands, &upper.operands, inits, lower.map, upper.map, step);
        types.insert(0, Type::INDEX);
        b.fill_block(op.body(b), &types, |b, arguments| {
            let next = fill(b, arguments[0], &arguments[1..]);
            crate::YieldOp::build(b, &next);
        });
        op
    }

    /// The block of the body.
    pub fn block(self, ir: &Ir) -> Block {
        self.body(ir).entry(ir).expect("the signature demands a block")
    }

    /// The value that counts.
    pub fn induction_variable(self, ir: &Ir) -> Value {
        self.block(ir).argument(ir, 0)
    }

    /// The loop starts at the greatest result of this.
    pub fn lower_bound(self, ir: &Ir) -> AppliedMap {
        AppliedMap { map: self.lower_bound_map(ir), operands: self.lower_bound_operands(ir) }
    }

    /// The loop ends before the least result of this.
    pub fn upper_bound(self, ir: &Ir) -> AppliedMap {
        AppliedMap { map: self.upper_bound_map(ir), operands: self.upper_bound_operands(ir) }
    }

    /// Replaces the lower bound.
    pub fn set_lower_bound(self, b: &mut Builder<'_>, bound: &AppliedMap) {
        bound.store(b, *self, Self::LOWER_BOUND_MAP, Self::LOWER_BOUND_OPERANDS);
    }

    /// Replaces the upper bound.
    pub fn set_upper_bound(self, b: &mut Builder<'_>, bound: &AppliedMap) {
        bound.store(b, *self, Self::UPPER_BOUND_MAP, Self::UPPER_BOUND_OPERANDS);
    }

    /// The lower bound, if it is one constant.
    pub fn constant_lower_bound(self, ir: &Ir) -> Option<i64> {
        self.lower_bound_map(ir).as_single_constant()
    }

    /// The upper bound, if it is one constant.
    pub fn constant_upper_bound(self, ir: &Ir) -> Option<i64> {
        self.upper_bound_map(ir).as_single_constant()
    }
}

fn only_constant(value: Option<i64>) -> Option<MixedValues> {
    Some(smallvec![Attr::index(value?).into()])
}

impl LoopLike for ForOp {
    fn induction_variables(&self, ir: &Ir) -> Values {
        self.block(ir).iter_arguments(ir).take(1).collect()
    }

    fn loop_lower_bounds(&self, ir: &Ir) -> Option<MixedValues> {
        only_constant(self.constant_lower_bound(ir))
    }

    fn loop_upper_bounds(&self, ir: &Ir) -> Option<MixedValues> {
        only_constant(self.constant_upper_bound(ir))
    }

    fn loop_steps(&self, ir: &Ir) -> Option<MixedValues> {
        only_constant(Some(self.step(ir)))
    }

    fn static_trip_count(&self, ir: &Ir) -> Option<u64> {
        let (lower, upper) = (self.constant_lower_bound(ir)?, self.constant_upper_bound(ir)?);
        let step = u64::try_from(self.step(ir)).ok().filter(|&step| step > 0)?;
        Some(upper.max(lower).abs_diff(lower).div_ceil(step))
    }

    fn loop_inits_field(&self) -> Option<Field> {
        Some(Self::INITS)
    }
}

impl RegionBranch for ForOp {
    fn region_successors(&self, ir: &Ir, from: RegionPoint) -> Vec<RegionPoint> {
        use RegionPoint::{Parent, Region};
        match (from, self.static_trip_count(ir)) {
            (Parent, Some(0)) | (Region(_), Some(1)) => vec![Parent],
            (Parent, Some(_)) => vec![Region(0)],
            (Region(_), Some(0)) => Vec::new(),
            _ => vec![Region(0), Parent],
        }
    }

    fn entry_operands_field(&self, _: RegionPoint) -> Option<Field> {
        Some(Self::INITS)
    }

    fn successor_inputs(&self, ir: &Ir, to: RegionPoint) -> Values {
        if to == RegionPoint::Parent {
            self.outputs(ir)
        } else {
            self.block(ir).iter_arguments(ir).skip(1).collect()
        }
    }
}

impl ConditionallySpeculatable for ForOp {
    /// A larger step can carry the counter past the greatest index, and so never reach the bound.
    fn speculatability(&self, ir: &Ir) -> Speculatability {
        if self.step(ir) == 1 { Speculatability::Recursively } else { Speculatability::No }
    }
}

/// The lower or upper bounds of an `affine.parallel`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct BoundGroups {
    /// The bounds of all induction variables, in order.
    pub bounds: AppliedMap,
    /// How many of the results belong to each induction variable.
    pub sizes: SmallVec<[i64; 4]>,
}

impl BoundGroups {
    /// The bounds of each induction variable.
    pub fn groups(&self) -> impl Iterator<Item = &'static [AffineExpr]> {
        let mut rest = self.bounds.map.results();
        self.sizes.iter().map_while(move |&size| rest.split_off(..usize::try_from(size).ok()?))
    }
}

impl ParallelOp {
    /// Each induction variable starts at the greatest of its group.
    pub fn lower_bounds(self, ir: &Ir) -> BoundGroups {
        let map = self.lower_bounds_map(ir);
        let operands = self.iter_operands(ir).take(map.inputs()).collect();
        bound_groups(AppliedMap { map, operands }, self.lower_bounds_groups(ir))
    }

    /// Each induction variable stays below the least of its group.
    pub fn upper_bounds(self, ir: &Ir) -> BoundGroups {
        let operands = self.iter_operands(ir).skip(self.lower_bounds_map(ir).inputs()).collect();
        bound_groups(AppliedMap { map: self.upper_bounds_map(ir), operands }, self.upper_bounds_groups(ir))
    }

    /// Replaces the bounds by others with groups of the same sizes.
    pub fn set_bounds(self, b: &mut Builder<'_>, lower: &AppliedMap, upper: &AppliedMap) {
        b.set_operands(self, &[&lower.operands[..], &upper.operands].concat());
        self.set_lower_bounds_map(b, lower.map);
        self.set_upper_bounds_map(b, upper.map);
    }
}

fn bound_groups(bounds: AppliedMap, sizes: Attr) -> BoundGroups {
    BoundGroups {
        bounds,
        sizes: sizes.as_elements().and_then(Elements::i64s).into_iter().flatten().collect(),
    }
}

impl LoopLike for ParallelOp {
    fn induction_variables(&self, ir: &Ir) -> Values {
        self.body(ir).arguments(ir)
    }
}

impl IfOp {
    /// The expressions of the condition's constraints, with their operands.
    pub fn constraints(self, ir: &Ir) -> AppliedMap {
        AppliedMap { map: self.condition(ir).as_map(), operands: self.operands(ir) }
    }
}

impl RegionBranch for IfOp {
    fn region_successors(&self, ir: &Ir, from: RegionPoint) -> Vec<RegionPoint> {
        use RegionPoint::{Parent, Region};
        match from {
            Parent if self.else_region(ir).is_empty(ir) => vec![Region(0), Parent],
            Parent => vec![Region(0), Region(1)],
            Region(_) => vec![Parent],
        }
    }
}
