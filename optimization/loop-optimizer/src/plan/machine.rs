//! The numbers behind the cost model. They describe a large core of today, not one processor.

use terrace_target::Target;

use crate::tables::Operation;
use crate::tree::{self, Node, Step};

pub const LINE_BYTES: f64 = 64.0;

/// How many of each kind of instruction start in one cycle.
pub const LOADS_PER_CYCLE: f64 = 2.0;
pub const STORES_PER_CYCLE: f64 = 1.0;
pub const OPERATIONS_PER_CYCLE: f64 = 3.5;
pub const INSTRUCTIONS_PER_CYCLE: f64 = 6.0;

/// The cycles from a store to a load of the same element.
pub const FORWARDING_CYCLES: f64 = 6.0;

/// The sizes that decide whether a transformation pays.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub target: Target,
    /// The bytes that can be counted on to stay in the first, second and third level of cache.
    pub caches: [f64; 3],
    /// The fewest steps of a nest that is optimised. Any loop with unknown bounds has that many.
    pub least_work: f64,
    /// The fewest cycles of a task.
    pub task_cycles: f64,
    /// The bytes of one row of a panel: the part of an operand that is reused while it is in cache.
    pub panel_bytes: i64,
    /// The fewest bytes of a row that a task gets if its innermost loop runs along that row.
    pub stream_bytes: i64,
    /// How often a panel must be used to be worth making.
    pub least_reuse: f64,
    /// The most copies of a statement.
    pub max_copies: i64,
    /// Whether the iterations after the last whole block may get vectors of their own.
    pub vectorizes_rests: bool,
    /// How many more times than it seems a loop is taken to run, when the shape of a kernel is chosen.
    pub optimism: f64,
    /// How often a loop with unknown bounds is taken to run.
    pub usual_trips: f64,
}

impl Machine {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            caches: [32e3 + 768.0, 640e3, 16e6],
            least_work: 960.0,
            task_cycles: 15e3,
            panel_bytes: 256,
            stream_bytes: 4096,
            least_reuse: 16.0,
            max_copies: 8,
            vectorizes_rests: true,
            optimism: 1.0,
            usual_trips: 1000.0,
        }
    }

    /// A machine on which every transformation pays for the smallest loops.
    pub fn tiny(target: Target, max_copies: i64) -> Self {
        Self {
            target,
            caches: [96.0, 512.0, 1024.0],
            least_work: 0.0,
            task_cycles: 1.0,
            panel_bytes: 16,
            stream_bytes: 16,
            least_reuse: 0.0,
            max_copies,
            vectorizes_rests: true,
            optimism: 100.0,
            usual_trips: 12.0,
        }
    }

    /// The limits for `nest`, which no loop repeats.
    ///
    /// Single loops that compute nothing, such as fills and copies, wait for memory if they are long and are soon
    /// over if they are short. More code for them would only take longer to compile.
    pub fn for_one_run_of(self, nest: &[Node]) -> Self {
        let mut steps = tree::statements(nest).flat_map(|statement| &statement.steps);
        if tree::depth(nest) > 1 || steps.any(|step| matches!(step, Step::Apply(..))) {
            return self;
        }
        Self { max_copies: 2, vectorizes_rests: false, ..self }
    }

    /// The cycles that it takes to fetch a line of data that is `footprint` bytes in all.
    pub fn line_cycles(&self, footprint: f64, is_prefetched: bool) -> f64 {
        let level = self.caches.iter().filter(|&&size| footprint > size).count();
        let cycles = if is_prefetched { [0.0, 1.2, 3.0, 6.0] } else { [0.0, 1.5, 6.0, 20.0] };
        cycles[level]
    }
}

/// What one operation costs, in cycles.
#[derive(Clone, Copy)]
pub struct Timing {
    pub latency: f64,
    /// How long it keeps a unit busy of which there is only one.
    pub occupancy: f64,
}

impl Timing {
    pub fn of(operation: &Operation) -> Self {
        let (dialect, name) = operation.spec.def.name.split_once('.').unwrap_or_default();
        let (latency, occupancy) = match (dialect, name) {
            (_, "sqrt") => (20.0, 8.0),
            ("arith", _) if name.contains("div") || name.contains("rem") => (13.0, 4.5),
            ("math", "absf" | "absi" | "copysign" | "fma") => (3.0, 0.0),
            ("math" | "complex", _) => (40.0, 15.0),
            _ if operation.ty().is_float() || name.contains("mul") => (3.0, 0.0),
            _ => (1.0, 0.0),
        };
        Self { latency, occupancy }
    }
}
