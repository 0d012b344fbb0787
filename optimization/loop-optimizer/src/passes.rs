//! `--optimize-loops` and `--affine-super-vectorize`.

use std::any::Any;
use std::sync::Arc;

use terrace_api::prelude::*;
use terrace_dependence::{Aliasing, CallSites};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, PassRegistry, Statistic, Survey};
use terrace_target::{THREADED, Target};

use crate::lift::Assumptions;
use crate::nests::rewrite_nests;
use crate::plan::{Change, Machine, Planner, Request};
use crate::tree;

const FUNCTIONS: Anchor =
    Anchor::Where(|def| def.interfaces.get::<InterfaceSlot<dyn FunctionLike>>().is_some());

/// In the order of [`Change`].
const STATISTICS: &[Statistic] = &[
    Statistic::new("distributed", "Loops cut into several"),
    Statistic::new("split", "Loops split around one iteration"),
    Statistic::new("interchanged", "Nests with a new innermost loop"),
    Statistic::new("fused", "Nests joined to the one before"),
    Statistic::new("tiled", "Nests tiled for the caches"),
    Statistic::new("packed", "Tiles that copy an operand"),
    Statistic::new("time-tiled", "Stencils tiled across time steps"),
    Statistic::new("threaded", "Loops cut into tasks"),
    Statistic::new("jammed", "Loops unrolled and jammed"),
    Statistic::new("skewed", "Loops skewed to be jammed"),
    Statistic::new("vectorized", "Loops turned into vectors"),
    Statistic::new("reduced", "Reductions with a partial result in each lane"),
];

fn count(context: &mut PassContext, changes: &[Change]) {
    changes.iter().for_each(|&change| context.count(STATISTICS[change as usize], 1));
}

/// What the calls in a module prove about the arguments of its private functions.
struct Proved(CallSites);

/// The same if distinct arguments are distinct buffers until a call shows otherwise.
struct Trusted(CallSites);

/// Optimises loop nests by a cost model. What they compute stays the same, bit for bit.
#[derive(Clone, Debug, Default)]
pub struct OptimizeLoops {
    /// The machine to optimise for.
    pub target: Target,
    /// If not 0, every transformation is taken to pay for the smallest loops, with at most so many copies of a
    /// statement. This is for testing.
    pub stress: u32,
}

impl OptimizeLoops {
    /// Where `aliasing` cannot tell buffers apart, a nest compares them at run time.
    fn apply(&self, ir: &mut Ir, root: Op, aliasing: &Aliasing, context: &mut PassContext) {
        let machine = if self.stress > 0 {
            Machine::tiny(self.target, self.stress.into())
        } else {
            Machine::new(self.target)
        };
        let assumptions =
            Assumptions { usual_trips: machine.usual_trips, reorders_floats: false, trusts_bounds: false };
        rewrite_nests(ir, root, aliasing, assumptions, |ir, first, nest| {
            if tree::work(&nest.body) <= machine.least_work {
                return false;
            }
            let is_repeated =
                first.ancestors(ir).any(|outer| outer != first && outer.implements::<dyn LoopLike>(ir));
            let mut machine =
                if is_repeated || self.stress > 0 { machine } else { machine.for_one_run_of(&nest.body) };
            machine.target.has_runtime &=
                !first.ancestors(ir).any(|outer| outer.attr(ir, THREADED).is_some());
            let mut planner = Planner::new(&mut nest.tables, &machine);
            nest.body = planner.optimize(std::mem::take(&mut nest.body));
            count(context, &planner.changes);
            true
        });
    }
}

fn prove(ir: &Ir, module: Op) -> Arc<dyn Any + Send + Sync> {
    Arc::new(Proved(CallSites::proving(ir, module, |function| {
        function.visibility(ir) != Visibility::Private
    })))
}

impl Pass for OptimizeLoops {
    const NAME: &str = "optimize-loops";
    const DOC: &str =
        "Reorders, tiles, vectorises and threads loop nests, and keeps their results bit for bit";
    const ANCHOR: Anchor = FUNCTIONS;
    const STATISTICS: &[Statistic] = STATISTICS;
    const SURVEY: Option<Survey> = Some(prove);

    fn options(&mut self) -> Vec<PassOption<'_>> {
        let stress =
            "For testing: transform even the smallest loops, with up to this many copies of a statement";
        let mut options = self.target.options();
        options.push(PassOption::new("stress", stress, &mut self.stress));
        options
    }

    fn run(&self, ir: &mut Ir, function: Op, context: &mut PassContext) -> Result {
        let proved = context.survey::<Proved>();
        let aliasing =
            proved.map_or_else(|| Aliasing::assuming_nothing(function), |calls| calls.0.aliasing(function));
        self.apply(ir, function, &aliasing, context);
        Ok(())
    }
}

/// Vectorises loops to a given shape.
#[derive(Clone, Debug, Default)]
pub struct SuperVectorize {
    /// How many iterations of each of some nested loops go together. The last gives the lanes of a vector, and
    /// the others how many such vectors there are.
    pub sizes: Vec<i64>,
    /// For each size, the dimension of the buffers that its loop must move along, counted from the last.
    pub dimensions: Vec<i64>,
    /// Whether to vectorise reductions, which changes how those of floats round.
    pub takes_reductions: bool,
}

/// The most elements in the shape that [`SuperVectorize`] is given, and the most vectors among them.
const MAX_SHAPE_ELEMENTS: i64 = 1 << 16;
const MAX_SHAPE_VECTORS: i64 = 256;

impl Pass for SuperVectorize {
    const NAME: &str = "affine-super-vectorize";
    const DOC: &str = "Vectorises affine loops to a given shape";
    const ANCHOR: Anchor = FUNCTIONS;
    const STATISTICS: &[Statistic] = STATISTICS;
    const SURVEY: Option<Survey> = Some(|ir, module| Arc::new(Trusted(CallSites::trusting(ir, module))));

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new(
                "virtual-vector-size",
                "The iterations of each loop that go together",
                &mut self.sizes,
            ),
            PassOption::new(
                "test-fastest-varying",
                "The dimension that each loop must move along, counted from the last",
                &mut self.dimensions,
            ),
            PassOption::new(
                "vectorize-reductions",
                "Also vectorise reductions, even of floats",
                &mut self.takes_reductions,
            ),
        ]
    }

    fn prepare(&mut self, _: &PassRegistry) -> Result {
        let product = |sizes: &[i64]| sizes.iter().fold(1_i64, |product, &size| product.saturating_mul(size));
        ensure!(self.sizes.iter().all(|&size| size > 0), "each 'virtual-vector-size' must be above 0");
        ensure!(
            product(&self.sizes) <= MAX_SHAPE_ELEMENTS
                && product(self.sizes.split_last().unwrap_or((&1, &[])).1) <= MAX_SHAPE_VECTORS,
            "'virtual-vector-size' may give at most {MAX_SHAPE_ELEMENTS} elements in {MAX_SHAPE_VECTORS} vectors"
        );
        ensure!(
            self.dimensions.is_empty() || self.dimensions.len() == self.sizes.len(),
            "'test-fastest-varying' needs one entry for each 'virtual-vector-size'"
        );
        ensure!(
            !self.takes_reductions || self.sizes.len() == 1,
            "'vectorize-reductions' needs exactly one size"
        );
        Ok(())
    }

    fn run(&self, ir: &mut Ir, function: Op, context: &mut PassContext) -> Result {
        let dimension = |at: usize| usize::try_from(*self.dimensions.get(at)?).ok();
        let loops: Vec<_> = self.sizes.iter().enumerate().map(|(at, &size)| (size, dimension(at))).collect();
        if loops.is_empty() {
            return Ok(());
        }
        let request = Request { loops, takes_reductions: self.takes_reductions };
        let trusted = context.survey::<Trusted>();
        let aliasing =
            trusted.map_or_else(|| Aliasing::assuming_nothing(function), |calls| calls.0.aliasing(function));
        let machine = Machine::new(Target::default());
        let assumptions = Assumptions {
            usual_trips: machine.usual_trips,
            reorders_floats: self.takes_reductions,
            trusts_bounds: true,
        };
        rewrite_nests(ir, function, &aliasing, assumptions, |_, _, nest| {
            let mut planner = Planner::new(&mut nest.tables, &machine);
            nest.body = planner.vectorize(&nest.body, &request);
            count(context, &planner.changes);
            !planner.changes.is_empty()
        });
        Ok(())
    }
}
