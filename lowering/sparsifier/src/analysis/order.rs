//! The iteration graph: an order of the loops in which every sparse operand is read from its top level down.

use terrace_api::prelude::*;

use super::kernel::{Kernel, Loops, loops_of, members, plain};

/// For each loop, the loops that must be around it.
#[derive(Clone)]
struct Graph(Vec<Loops>);

impl Graph {
    fn require(&mut self, outer: Loops, inner: usize) {
        self.0[inner] |= outer & !(1 << inner);
    }

    fn chain(&mut self, loops: impl IntoIterator<Item = usize>) {
        let mut outer = 0;
        for position in loops {
            self.require(outer, position);
            outer |= 1 << position;
        }
    }

    /// The order that always takes the ready loop of the lowest rank, unless there is a cycle.
    fn sort(&self, rank: impl Fn(usize) -> Rank) -> Option<Vec<usize>> {
        let (mut order, mut placed): (_, Loops) = (Vec::new(), 0);
        while order.len() < self.0.len() {
            let is_ready = |&position: &usize| placed >> position & 1 == 0 && self.0[position] & !placed == 0;
            let next = (0..self.0.len()).filter(is_ready).min_by_key(|&position| rank(position))?;
            order.push(next);
            placed |= 1 << next;
        }
        Some(order)
    }

    /// Makes a change, unless it closes a cycle.
    fn attempt(&mut self, change: impl FnOnce(&mut Self)) -> bool {
        let mut changed = self.clone();
        change(&mut changed);
        changed.sort(|_| Rank::SparseParallel).map(|_| *self = changed).is_some()
    }
}

/// How far out a loop would best be, where the graph leaves a choice. A dense loop runs over no sparse level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    DenseParallel,
    SparseParallel,
    SparseReduction,
    DenseReduction,
    /// The last subscript of a dense output, which suits vectors.
    Contiguous,
}

/// Orders the loops, and converts each of the operands `walked` that cannot be read in that order.
///
/// The order starts with `leading`. It is `None` if that puts a block inside of itself.
pub fn choose(
    b: &mut Builder<'_>,
    kernel: &mut Kernel,
    walked: &[usize],
    leading: &[usize],
) -> Option<Vec<usize>> {
    let mut graph = Graph(vec![0; kernel.sizes.len()]);
    let leaders = leading.iter().fold(0, |all, position| all | 1 << position);
    graph.chain(leading.iter().copied());
    for position in (0..kernel.sizes.len()).filter(|position| leaders >> position & 1 == 0) {
        graph.require(leaders, position);
    }
    for split in &kernel.splits {
        graph.require(1 << split.outer, split.inner);
    }
    if kernel.body.steps.last().is_none_or(|step| step.accumulates_into.is_none()) {
        // Only a sum gives the same result in another order.
        let reductions = kernel.reduction_loops();
        graph.chain(kernel.indices.iter().flat_map(|&index| members(loops_of(&[index]) & reductions)));
    }
    if let Some((shared, last)) = inner_product(kernel, walked) {
        graph.attempt(|graph| graph.require(shared, last));
    }
    let mut misfits = walked.to_vec();
    misfits.retain(|&index| !graph.attempt(|graph| require_levels(graph, kernel, index, leading)));

    let sparse = kernel.loops_along(walked);
    let order = graph.sort(|position| rank(kernel, sparse, position))?;
    for index in misfits {
        transpose(b, kernel, index, &order);
    }
    Some(order)
}

fn rank(kernel: &Kernel, sparse: Loops, position: usize) -> Rank {
    let output = kernel.output();
    let is_last = output.subscripts.last() == Some(&AffineExpr::dim(position as u32));
    match (sparse >> position & 1 == 1, kernel.parallel_loops() >> position & 1 == 1) {
        (true, true) => Rank::SparseParallel,
        (true, false) => Rank::SparseReduction,
        (false, false) => Rank::DenseReduction,
        (false, true) if is_last && output.format.is_none() => Rank::Contiguous,
        (false, true) => Rank::DenseParallel,
    }
}

/// The reductions that sparse inputs share, and the last loop of a sparse output that no input samples.
///
/// With those reductions innermost, a product of matrices would try every pair of a row and a column.
fn inner_product(kernel: &Kernel, walked: &[usize]) -> Option<(Loops, usize)> {
    let output = kernel.output();
    let last = output.format.as_ref().and(output.subscripts.last())?.as_dim()? as usize;
    let (mut seen, mut shared) = (0, 0);
    for &index in walked {
        let loops = loops_of(&kernel.operands[index].subscripts);
        if kernel.parallel_loops() & !loops == 0 {
            return None;
        }
        shared |= seen & loops;
        seen |= loops;
    }
    Some((shared & kernel.reduction_loops(), last))
}

/// A level with coordinates is walked by one of its loops, which needs the levels above and its other loops.
fn require_levels(graph: &mut Graph, kernel: &Kernel, index: usize, leading: &[usize]) {
    let operand = &kernel.operands[index];
    for (level, _) in operand.levels().iter().enumerate().filter(|(_, level)| level.format.has_coordinates())
    {
        let above = loops_of(&operand.subscripts[..level]);
        let own = loops_of(&operand.subscripts[level..=level]) & !above;
        // A window slides best along its long, parallel side.
        let preference = |&position: &usize| {
            let depth = leading.iter().position(|&leader| leader == position).unwrap_or(usize::MAX);
            (depth, kernel.parallel_loops() >> position & 1)
        };
        if let Some(walker) = members(own).max_by_key(preference) {
            graph.require(above | own, walker);
        }
    }
}

/// Converts an operand so that its levels come in the order of their loops.
fn transpose(b: &mut Builder<'_>, kernel: &mut Kernel, index: usize, order: &[usize]) {
    let operand = &kernel.operands[index];
    let Some(format) = &operand.format else { return };
    let mut levels: Vec<usize> = (0..format.levels.len()).collect();
    levels.sort_by_key(|&level| depth_of(order, loops_of(&operand.subscripts[level..=level])));
    // Whatever is still out of order is found by searching.
    if !levels.is_sorted() {
        let transposed = plain(format, format.dim_to_level.sub_map(levels));
        kernel.convert(b, index, Some(transposed));
    }
}

/// How many of the loops in `order` must have been entered for all of `loops` to have been.
pub fn depth_of(order: &[usize], loops: Loops) -> usize {
    order.iter().rposition(|position| loops >> position & 1 == 1).map_or(0, |depth| depth + 1)
}
