//! How many cycles one point of a kernel takes in each of its shapes.

use super::kernel::{Family, Kernel, Levels};
use super::machine::*;
use crate::transform::lockstep::Blocking;

/// How many of the innermost loops are tried for vectors and for copies.
const CANDIDATE_LEVELS: usize = 3;

/// The most operations and accesses in one iteration of a blocked kernel.
const MAX_INSTRUCTIONS: f64 = 200.0;

/// How many rows the prefetchers follow at once.
const MAX_STREAMS: f64 = 16.0;

/// The registers that hold values between one operation and the next.
const SPARE_REGISTERS: f64 = 1.0;

/// Which iterations of the loops around a kernel go together.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The level whose iterations are the lanes of vectors.
    pub vector: Option<(usize, Blocking)>,
    /// The level that is unrolled and jammed.
    pub jam: Option<(usize, Blocking)>,
    pub cycles: f64,
}

impl Shape {
    fn blockings(&self) -> impl Iterator<Item = (usize, Blocking)> {
        self.vector.into_iter().chain(self.jam)
    }

    /// How many iterations of `level` go together.
    pub fn size_at(&self, level: usize) -> i64 {
        self.blockings().find(|blocked| blocked.0 == level).map_or(1, |(_, blocking)| blocking.size())
    }

    /// How many copies there are of something that moves in `levels`.
    fn copies(&self, levels: Levels) -> f64 {
        self.blockings()
            .filter(|blocked| levels.has(blocked.0))
            .map(|(_, blocking)| blocking.copies as f64)
            .product()
    }

    /// How many lanes something has that moves in `levels`.
    fn width(&self, levels: Levels) -> f64 {
        self.vector.filter(|blocked| levels.has(blocked.0)).map_or(1.0, |(_, blocking)| blocking.width as f64)
    }
}

/// What one iteration of a blocked kernel does.
#[derive(Default)]
struct Usage {
    loads: f64,
    stores: f64,
    operations: f64,
    addresses: f64,
    occupancy: f64,
    memory_cycles: f64,
    streams: f64,
    accumulators: f64,
    constants: f64,
    /// The loaded values that wait for more uses.
    operands: f64,
}

pub struct Model<'a> {
    pub machine: &'a Machine,
    pub kernel: Kernel<'a>,
    /// How many levels from the root on may be tiled together.
    pub band: usize,
}

impl Model<'_> {
    /// Every shape that fits the loops, from the cheapest. Whether it is legal is not known.
    pub fn shapes(&self, may_jam: bool) -> Vec<Shape> {
        let (kernel, machine) = (&self.kernel, self.machine);
        let levels =
            kernel.root.max(kernel.levels.len().saturating_sub(CANDIDATE_LEVELS))..kernel.levels.len();
        let fits = |&(level, blocking): &(usize, Blocking)| {
            let level = kernel.levels[level];
            blocking.copies <= machine.max_copies
                && blocking.size() <= level.room
                && blocking.size() as f64 <= 1.5 * level.trips * machine.optimism
        };
        let width = 1 << (i64::from(machine.target.vector_bits / kernel.widest).clamp(1, 64)).ilog2();
        let narrow = (1..6).map(|halvings| Blocking::new(1, width >> halvings));
        let vectors = [1, 2, 3, 4, 6, 8].map(|copies| Blocking::new(copies, width)).into_iter().chain(narrow);
        let vectors = vectors.filter(|blocking| blocking.width > 1);
        let vectors = levels.clone().flat_map(|level| vectors.clone().map(move |blocking| (level, blocking)));
        let jams = levels.filter(|&level| may_jam && level != kernel.innermost());
        let jams = jams.flat_map(|level| [2, 3, 4, 5, 6, 8].map(|copies| (level, Blocking::new(copies, 1))));

        let mut shapes = Vec::new();
        for vector in vectors.filter(fits).map(Some).chain([None]) {
            for jam in jams.clone().filter(fits).map(Some).chain([None]) {
                if vector.zip(jam).is_none_or(|(vector, jam)| vector.0 != jam.0) {
                    let shape = Shape { vector, jam, cycles: 0.0 };
                    shapes.extend(self.cycles(&shape).map(|cycles| Shape { cycles, ..shape }));
                }
            }
        }
        shapes.sort_by(|one, other| one.cycles.total_cmp(&other.cycles));
        shapes
    }

    /// Whether a tile of the vector level would keep `family` in cache while another loop uses it many times.
    pub fn is_panel(&self, family: &Family<'_>, shape: &Shape) -> bool {
        let (kernel, band) = (&self.kernel, self.kernel.root..self.kernel.root + self.band);
        let Some((vector, _)) = shape.vector.filter(|it| band.contains(&it.0) && it.0 != kernel.innermost())
        else {
            return false;
        };
        let mut others = band.filter(|&level| level != vector && level != kernel.innermost());
        let reuse: f64 = others.clone().map(|level| kernel.levels[level].trips).product();
        let is_cheap =
            self.footprint(family) <= self.machine.caches[0] && self.row_stride(family, vector) == Some(1);
        family.levels.has(vector)
            && family.levels.has(kernel.innermost())
            && family.owner.is_none()
            && reuse > self.machine.least_reuse.max(1.0)
            && others.all(|level| !family.levels.has(level))
            && !is_cheap
    }

    /// Whether `family` is a panel that would also be copied, so that its vectors are side by side.
    pub fn is_packed(&self, family: &Family<'_>, shape: &Shape) -> bool {
        let is_written =
            |other: &Family<'_>| other.first.buffer == family.first.buffer && !other.writes.is_empty();
        self.kernel.root + self.band == self.kernel.levels.len()
            && self.is_panel(family, shape)
            && !self.kernel.families.iter().any(is_written)
    }

    fn row_stride(&self, family: &Family<'_>, level: usize) -> Option<i64> {
        if family.owner.is_some_and(|owner| level <= owner) {
            return Some(1);
        }
        family.first.stride_along_row(self.kernel.levels[level].var).filter(|_| family.has_dense_rows)
    }

    /// The bytes that `family` goes through before it comes back to an element.
    fn footprint(&self, family: &Family<'_>) -> f64 {
        let levels = self.kernel.levels.iter().enumerate().rev();
        let outermost = family.owner.map_or(0, |owner| owner + 1);
        let moving =
            levels.take_while(|&(at, level)| at >= outermost && (family.levels.has(at) || level.trips < 2.0));
        moving.map(|(_, level)| level.trips.max(1.0)).product::<f64>() * family.element_bytes * family.rows
    }

    fn cycles(&self, shape: &Shape) -> Option<f64> {
        let (kernel, mut usage) = (&self.kernel, Usage::default());
        kernel.families.iter().for_each(|family| self.add_accesses(family, shape, &mut usage));
        for computation in &kernel.computations {
            let (count, width) = (shape.copies(computation.levels), shape.width(computation.levels));
            // An operation without a vector form takes each lane out and puts it back.
            let (calls, moves) =
                if computation.takes_vectors || width == 1.0 { (1.0, 0.0) } else { (width, 3.0 * width) };
            usage.operations += count * (calls + moves);
            usage.occupancy += count * calls * computation.timing.occupancy;
        }
        let held = usage.accumulators + usage.constants + usage.operands + SPARE_REGISTERS;
        let spills = (held - f64::from(self.machine.target.vector_registers)).max(0.0);
        let (loads, stores) =
            (usage.loads + 2.0 * spills, usage.stores + spills.min(2.0 * usage.accumulators));
        let instructions = loads + stores + usage.operations;
        let points: f64 = shape.blockings().map(|(_, blocking)| blocking.size() as f64).product();
        if instructions > MAX_INSTRUCTIONS && shape.blockings().any(|(_, blocking)| blocking.copies > 1) {
            return None;
        }
        let limits = [
            loads / LOADS_PER_CYCLE,
            stores / STORES_PER_CYCLE,
            usage.operations / OPERATIONS_PER_CYCLE,
            (instructions + usage.addresses + 3.0) / INSTRUCTIONS_PER_CYCLE,
            usage.occupancy,
            usage.memory_cycles * (usage.streams / MAX_STREAMS).max(1.0),
            self.latency(shape),
        ];
        // The limits overlap, but not perfectly. Of two shapes that are as fast, the smaller is better.
        let cycles = limits.into_iter().fold(0.0, f64::max) + 0.15 * limits.iter().sum::<f64>();
        Some(
            cycles / points
                * self.slowdown_by_rests(shape)
                * (1.0 + instructions / 1500.0)
                * if shape.jam.is_some() { 1.05 } else { 1.0 },
        )
    }

    fn latency(&self, shape: &Shape) -> f64 {
        let of_recurrence = |recurrence: &super::kernel::Recurrence| {
            let shared_copies =
                shape.jam.filter(|jam| !recurrence.levels.has(jam.0)).map_or(1, |jam| jam.1.copies);
            recurrence.cycles * shared_copies as f64
        };
        self.kernel.recurrences.iter().map(of_recurrence).fold(0.0, f64::max)
    }

    /// What the iterations after the last whole block add.
    fn slowdown_by_rests(&self, shape: &Shape) -> f64 {
        let of_level = |(level, blocking): (usize, Blocking)| {
            let (level, size, width) = (self.kernel.levels[level], blocking.size(), blocking.width);
            let left_by = |size: i64| match level.room as f64 == level.trips {
                true => (level.room % size) as f64,
                false => (size - 1) as f64 / 2.0,
            };
            let slow = 0.7 * left_by(size) + 0.3 * left_by(width) * (width as f64).sqrt();
            1.0 + slow / (level.trips * self.machine.optimism)
        };
        shape.blockings().map(of_level).product()
    }

    fn add_accesses(&self, family: &Family<'_>, shape: &Shape, usage: &mut Usage) {
        let (innermost, levels) = (self.kernel.innermost(), family.levels);
        if family.owner == Some(innermost) {
            return;
        }
        let is_packed = self.is_packed(family, shape);
        let vectors = shape.vector.filter(|it| levels.has(it.0)).map_or(1.0, |it| it.1.copies as f64);
        let more_reads =
            shape.jam.map_or(0.0, |(level, jam)| (jam.copies - 1) as f64 * family.fresh_reads[level]);
        let reads = (family.reads.len() as f64 + more_reads) * vectors;
        let writes = family.writes.len() as f64 * shape.copies(levels);
        let (accesses, shuffles) = match shape.vector.filter(|it| levels.has(it.0)) {
            Some((level, Blocking { width, .. })) if !is_packed => match self.row_stride(family, level) {
                Some(1) => (1.0, 0.0),
                Some(-1) => (1.0, 1.0),
                _ => (width as f64, 1.5 * width as f64),
            },
            _ => (1.0, 0.0),
        };
        // What stays in place is in registers during the loop, and is only loaded before and stored after it.
        let stays = !levels.has(innermost);
        let iterations =
            self.kernel.levels[innermost].trips * self.machine.optimism / shape.size_at(innermost) as f64;
        let share = if stays { 2.0 / iterations.max(2.0) } else { 1.0 };
        usage.loads += share * reads * accesses;
        usage.stores += share * writes * accesses;
        usage.operations += share * (reads + writes) * shuffles;
        if stays {
            let partials = shape.vector.filter(|it| it.0 == innermost).map_or(1.0, |it| it.1.copies as f64);
            usage.accumulators += writes * partials;
            usage.constants += if writes == 0.0 { reads } else { 0.0 };
            return;
        }
        usage.addresses += 1.0;
        if shape.blockings().any(|(level, _)| !levels.has(level)) {
            usage.operands += reads;
        } else if more_reads > 0.0
            && more_reads < (shape.copies(levels) / vectors - 1.0) * family.reads.len() as f64
        {
            usage.operands += 2.0 * vectors;
        }
        if !is_packed {
            self.add_traffic(family, shape, usage);
        }
    }

    fn add_traffic(&self, family: &Family<'_>, shape: &Shape, usage: &mut Usage) {
        let (machine, innermost) = (self.machine, self.kernel.innermost());
        let stride = |level: usize| family.first.stride_along_row(self.kernel.levels[level].var);
        let (mut rows, mut span) = (family.rows, family.element_bytes);
        for (level, blocking) in shape.blockings().filter(|it| family.levels.has(it.0)) {
            match stride(level) {
                Some(stride) => span *= (blocking.size() * stride.abs().clamp(1, 8)) as f64,
                // The rows of a stencil's copies overlap.
                None if family.fresh_reads[level] < family.reads.len() as f64 => {
                    rows += (blocking.size() - 1) as f64
                }
                None => rows *= blocking.size() as f64,
            }
        }
        let mut footprint = self.footprint(family);
        if self.is_panel(family, shape) {
            footprint = footprint.min(machine.caches[1]);
        }
        let lines = rows * span / LINE_BYTES * if family.writes.is_empty() { 1.0 } else { 1.5 };
        if stride(innermost).is_some() {
            usage.memory_cycles += lines * machine.line_cycles(footprint, true);
            usage.streams += rows;
        } else {
            // The rest of each line that a column touches is used by the next column, if it is still in cache.
            let column = self.kernel.levels[innermost].trips * LINE_BYTES * 4.0;
            usage.memory_cycles +=
                lines * machine.line_cycles(footprint, false) + rows * machine.line_cycles(column, false);
        }
    }
}
