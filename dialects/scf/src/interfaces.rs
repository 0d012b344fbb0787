use RegionPoint::Parent;
use terrace_api::prelude::*;

use crate::trip_count::Counter;
use crate::{
    ConditionOp, ExecuteRegionOp, ForOp, ForallOp, IfOp, InParallelOp, IndexSwitchOp, ParallelOp, ReduceOp,
    WhileOp,
};

const FIRST: RegionPoint = RegionPoint::Region(0);
const SECOND: RegionPoint = RegionPoint::Region(1);

impl RegionBranch for ExecuteRegionOp {
    fn region_successors(&self, _: &Ir, from: RegionPoint) -> Vec<RegionPoint> {
        vec![if from == Parent { FIRST } else { Parent }]
    }
}

impl IfOp {
    fn successor_when(self, ir: &Ir, condition: bool) -> RegionPoint {
        if condition { FIRST } else { self.else_block(ir).map_or(Parent, |_| SECOND) }
    }
}

impl RegionBranch for IfOp {
    fn region_successors(&self, ir: &Ir, from: RegionPoint) -> Vec<RegionPoint> {
        if from == Parent { vec![FIRST, self.successor_when(ir, false)] } else { vec![Parent] }
    }

    fn entry_successors(&self, ir: &Ir, constants: &[Option<Attr>]) -> Vec<RegionPoint> {
        match constants[0].and_then(Attr::as_bool) {
            Some(condition) => vec![self.successor_when(ir, condition)],
            None => self.region_successors(ir, Parent),
        }
    }

    fn invocation_bounds(&self, _: &Ir, index: usize, constants: &[Option<Attr>]) -> InvocationBounds {
        bounds_of_choice(index, constants[0].and_then(Attr::as_bool).map(|condition| usize::from(!condition)))
    }

    fn region_reaches(&self, _: &Ir, _: usize, _: usize) -> bool {
        false
    }
}

impl IndexSwitchOp {
    fn chosen_region(self, ir: &Ir, constants: &[Option<Attr>]) -> Option<usize> {
        Some(self.region_for(ir, constants[0]?.as_i64()?))
    }
}

impl RegionBranch for IndexSwitchOp {
    fn region_successors(&self, ir: &Ir, from: RegionPoint) -> Vec<RegionPoint> {
        if from == Parent {
            (0..self.region_count(ir)).map(RegionPoint::Region).collect()
        } else {
            vec![Parent]
        }
    }

    fn entry_successors(&self, ir: &Ir, constants: &[Option<Attr>]) -> Vec<RegionPoint> {
        match self.chosen_region(ir, constants) {
            Some(index) => vec![RegionPoint::Region(index)],
            None => self.region_successors(ir, Parent),
        }
    }

    fn invocation_bounds(&self, ir: &Ir, index: usize, constants: &[Option<Attr>]) -> InvocationBounds {
        bounds_of_choice(index, self.chosen_region(ir, constants))
    }

    fn region_reaches(&self, _: &Ir, _: usize, _: usize) -> bool {
        false
    }
}

/// How often the region at `index` runs, in an op that runs only the `chosen` one.
fn bounds_of_choice(index: usize, chosen: Option<usize>) -> InvocationBounds {
    if chosen.is_none_or(|chosen| chosen == index) {
        InvocationBounds::AT_MOST_ONCE
    } else {
        InvocationBounds::NEVER
    }
}

impl RegionBranch for ForOp {
    fn region_successors(&self, _: &Ir, _: RegionPoint) -> Vec<RegionPoint> {
        vec![FIRST, Parent]
    }

    fn entry_operands_field(&self, _: RegionPoint) -> Option<Field> {
        Some(Self::INITS)
    }

    fn successor_inputs(&self, ir: &Ir, to: RegionPoint) -> Values {
        if to == Parent { self.results(ir) } else { self.carried_arguments(ir) }
    }
}

impl LoopLike for ForOp {
    fn induction_variables(&self, ir: &Ir) -> Values {
        smallvec![self.induction_variable(ir)]
    }

    fn loop_lower_bounds(&self, ir: &Ir) -> Option<MixedValues> {
        as_mixed(ir, **self, Self::LOWER_BOUND)
    }

    fn loop_upper_bounds(&self, ir: &Ir) -> Option<MixedValues> {
        as_mixed(ir, **self, Self::UPPER_BOUND)
    }

    fn loop_steps(&self, ir: &Ir) -> Option<MixedValues> {
        as_mixed(ir, **self, Self::STEP)
    }

    fn static_trip_count(&self, ir: &Ir) -> Option<u64> {
        let [lower, upper, step] =
            [self.lower_bound(ir), self.upper_bound(ir), self.step(ir)].map(Into::into);
        Counter { lower, upper, step, is_unsigned: self.unsigned_cmp(ir) }.trip_count(ir)
    }

    fn loop_inits_field(&self) -> Option<Field> {
        Some(Self::INITS)
    }
}

impl ConditionallySpeculatable for ForOp {
    /// A larger step might wrap around past the bound, and never end.
    fn speculatability(&self, ir: &Ir) -> Speculatability {
        if ir.is_one(self.step(ir)) { Speculatability::Recursively } else { Speculatability::No }
    }
}

impl RegionBranch for WhileOp {
    fn region_successors(&self, _: &Ir, from: RegionPoint) -> Vec<RegionPoint> {
        if from == FIRST { vec![Parent, SECOND] } else { vec![FIRST] }
    }

    fn entry_operands_field(&self, _: RegionPoint) -> Option<Field> {
        Some(Self::INITS)
    }
}

impl LoopLike for WhileOp {
    fn loop_inits_field(&self) -> Option<Field> {
        Some(Self::INITS)
    }

    fn loop_results(&self, _: &Ir) -> Option<Values> {
        None
    }
}

impl RegionBranchTerminator for ConditionOp {
    fn passed_operands_field(&self) -> Option<Field> {
        Some(Self::VALUES)
    }

    fn successors_for(&self, _: &Ir, constants: &[Option<Attr>]) -> Option<Vec<RegionPoint>> {
        Some(vec![if constants[0]?.as_bool()? { SECOND } else { Parent }])
    }
}

/// The results of a grid are combined from all its iterations, so no value simply flows into them.
macro_rules! grid_control_flow {
    ($($grid:ty: $terminator:ty),*) => {$(
        impl RegionBranch for $grid {
            fn region_successors(&self, _: &Ir, _: RegionPoint) -> Vec<RegionPoint> {
                vec![FIRST, Parent]
            }

            fn successor_inputs(&self, _: &Ir, _: RegionPoint) -> Values {
                Values::new()
            }
        }

        impl RegionBranchTerminator for $terminator {
            fn passed_operands_field(&self) -> Option<Field> {
                None
            }
        }
    )*};
}

grid_control_flow!(ParallelOp: ReduceOp, ForallOp: InParallelOp);

impl LoopLike for ParallelOp {
    fn induction_variables(&self, ir: &Ir) -> Values {
        self.block(ir).arguments(ir)
    }

    fn loop_lower_bounds(&self, ir: &Ir) -> Option<MixedValues> {
        as_mixed(ir, **self, Self::LOWER_BOUNDS)
    }

    fn loop_upper_bounds(&self, ir: &Ir) -> Option<MixedValues> {
        as_mixed(ir, **self, Self::UPPER_BOUNDS)
    }

    fn loop_steps(&self, ir: &Ir) -> Option<MixedValues> {
        as_mixed(ir, **self, Self::STEPS)
    }
}

impl LoopLike for ForallOp {
    fn induction_variables(&self, ir: &Ir) -> Values {
        self.block(ir).iter_arguments(ir).take(self.rank(ir)).collect()
    }

    fn loop_lower_bounds(&self, ir: &Ir) -> Option<MixedValues> {
        Some(Self::RANGES[0].get(ir, *self))
    }

    fn loop_upper_bounds(&self, ir: &Ir) -> Option<MixedValues> {
        Some(Self::RANGES[1].get(ir, *self))
    }

    fn loop_steps(&self, ir: &Ir) -> Option<MixedValues> {
        Some(Self::RANGES[2].get(ir, *self))
    }

    fn loop_inits_field(&self) -> Option<Field> {
        Some(Self::INITS)
    }

    fn yielded_values(&self, _: &Ir) -> Option<Values> {
        None
    }
}

impl DestinationStyle for ForallOp {
    fn dps_inits_field(&self) -> Field {
        Self::INITS
    }
}

impl InParallel for InParallelOp {}

fn as_mixed(ir: &Ir, op: Op, field: Field) -> Option<MixedValues> {
    Some(op.iter_values_of(ir, field).map(Into::into).collect())
}
