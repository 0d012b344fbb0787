//! `--affine-loop-fusion`.

mod merge;
mod shrink;

pub use merge::Fusion;
use terrace_affine::{Access, ForOp};
use terrace_api::prelude::*;
use terrace_dependence::{Aliasing, Legality, Obstacle, Space, Verdict};
use terrace_integer_sets::Linear;
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, Survey, choices};

use crate::bounds::{is_rectangular, perfect_band, plain_band};
use crate::function::{CALL_SITES, FUNCTIONS, aliasing, explained, remarks_option};
use crate::reorder::permute;

/// How many ops before a loop are searched for one to fuse it with.
const MAX_DISTANCE: usize = 64;

/// How many related loops are tried for each loop.
const MAX_CANDIDATES: usize = 8;

/// The most ops in a nest that takes part, or that another moves past.
const MAX_NEST_OPS: usize = 256;

/// The most loops of a band that are fused.
const MAX_DEPTH: usize = 8;

/// Which loops are fused.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FusionMode {
    /// Both kinds.
    Greedy,
    /// A loop with a later one that reads what it writes.
    Producer,
    /// Loops that read the same buffer.
    Sibling,
}

choices!(FusionMode { Greedy = "greedy", Producer = "producer", Sibling = "sibling" });

/// Fuses nests of one block that use the same buffer, as deeply as is legal, and shrinks the buffers between them.
#[derive(Clone, Debug)]
pub struct LoopFusion {
    /// Which loops are fused.
    pub mode: FusionMode,
    /// The greatest [overhead](Fusion::overhead) that is accepted.
    pub tolerance: f64,
    /// Whether any overhead is accepted.
    pub maximal: bool,
    /// The memory space for small buffers that have been shrunk.
    pub fast_memory_space: Option<u32>,
    /// The most KiB in such a buffer.
    pub local_buffer_threshold: u64,
    /// Whether to say why related loops stay apart.
    pub remarks: bool,
}

impl Default for LoopFusion {
    fn default() -> Self {
        Self {
            mode: FusionMode::Greedy,
            tolerance: 0.3,
            maximal: false,
            fast_memory_space: None,
            local_buffer_threshold: 0,
            remarks: false,
        }
    }
}

impl Pass for LoopFusion {
    const NAME: &str = "affine-loop-fusion";
    const DOC: &str = "Fuses affine loop nests that use the same buffer";
    const ANCHOR: Anchor = FUNCTIONS;
    const SURVEY: Option<Survey> = CALL_SITES;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new(
                "compute-tolerance",
                "How many iterations may run only one of the bodies, for each that runs both",
                &mut self.tolerance,
            ),
            PassOption::new(
                "fast-mem-space",
                "The memory space for small shrunk buffers",
                &mut self.fast_memory_space,
            ),
            PassOption::new(
                "local-buf-threshold",
                "The most KiB in such a buffer",
                &mut self.local_buffer_threshold,
            ),
            PassOption::new("maximal", "Fuse whatever it costs", &mut self.maximal),
            PassOption::new("mode", "Which loops to fuse", &mut self.mode),
            remarks_option(&mut self.remarks),
        ]
    }

    fn run(&self, ir: &mut Ir, function: Op, context: &mut PassContext) -> Result {
        let (aliasing, mut pending) = (aliasing(ir, function, context), vec![function]);
        while let Some(op) = pending.pop() {
            for block in op.regions(ir).flat_map(|region| region.blocks(ir)).collect::<Vec<_>>() {
                self.fuse_in_block(ir, &aliasing, block);
                pending.extend(
                    block.ops(ir).filter(|op| op.region_count(ir) > 0 && op.inner_arena(ir).is_none()),
                );
            }
        }
        Ok(())
    }
}

/// The affine accesses of a nest that is small enough to take part.
fn accesses_of(ir: &Ir, op: ForOp) -> Vec<Access> {
    if is_small(ir, *op) {
        op.pre_order(ir).filter_map(|op| Access::of(ir, op)).collect()
    } else {
        Vec::new()
    }
}

fn is_small(ir: &Ir, op: Op) -> bool {
    op.pre_order(ir).nth(MAX_NEST_OPS).is_none()
}

/// Two nests, with an access in each to the buffer that they have in common.
struct Candidate<'a> {
    nests: [ForOp; 2],
    accesses: [&'a Access; 2],
}

/// How to fuse two nests.
struct Choice {
    /// The fused loops of each, of which those of the first are to be put in `order`.
    bands: [Vec<ForOp>; 2],
    order: Vec<usize>,
    delays: Vec<i64>,
    /// Whether the second nest moves up to the first, rather than the first down.
    moves_up: bool,
}

impl LoopFusion {
    fn fuse_in_block(&self, ir: &mut Ir, aliasing: &Aliasing, block: Block) {
        let mut accesses = FxHashMap::<Op, Vec<Access>>::default();
        let mut produced = Vec::new();
        for mut second in block.ops(ir).filter_map(|op| op.cast::<ForOp>(ir)).collect::<Vec<_>>() {
            loop {
                accesses.insert(*second, accesses_of(ir, second));
                let Some((choice, buffer)) = self.choose_partner(ir, aliasing, second, &accesses) else {
                    break;
                };
                let Ok(fused) = carry_out(ir, choice) else { break };
                produced.push(buffer);
                second = fused;
            }
        }
        // A shrunk buffer ties the iterations of its nest to their order, so this waits until all is fused.
        let fast_memory =
            self.fast_memory_space.map(|space| (space, self.local_buffer_threshold.saturating_mul(1024)));
        let mut seen = FxHashSet::default();
        for buffer in produced.into_iter().filter(|&buffer| seen.insert(buffer)) {
            let nest = buffer.users(ir).find_map(|user| block.ancestor_of(ir, user)?.cast::<ForOp>(ir));
            nest.and_then(|nest| shrink::shrink(ir, &perfect_band(ir, nest), buffer, fast_memory));
        }
    }

    /// The nearest earlier nest that `second` can be fused with, and the buffer that relates them.
    fn choose_partner(
        &self,
        ir: &mut Ir,
        aliasing: &Aliasing,
        second: ForOp,
        accesses: &FxHashMap<Op, Vec<Access>>,
    ) -> Option<(Choice, Value)> {
        let mut reads = FxHashMap::default();
        for read in accesses[&*second].iter().filter(|access| !access.is_write) {
            reads.entry(read.memref).or_insert(read);
        }
        let earlier = std::iter::successors(second.previous(ir), |op| op.previous(ir)).take(MAX_DISTANCE);
        let related = |is_producer: bool| {
            let reads = &reads;
            earlier.clone().filter_map(move |first| {
                let mut own = accesses.get(&first)?.iter().filter(|access| access.is_write == is_producer);
                let accesses = own.find_map(|access| Some([access, *reads.get(&access.memref)?]))?;
                Some(Candidate { nests: [ForOp::assume(first), second], accesses })
            })
        };
        let producers = related(true).filter(|_| self.mode != FusionMode::Sibling);
        let siblings = related(false).filter(|_| self.mode != FusionMode::Producer);
        let mut seen = FxHashSet::default();
        let candidates = producers.chain(siblings).filter(|candidate| seen.insert(*candidate.nests[0]));
        candidates.take(MAX_CANDIDATES).collect::<Vec<_>>().into_iter().find_map(|candidate| {
            let verdict = self.choose(ir, Legality::new(ir, aliasing), &candidate);
            let choice = explained(ir, self.remarks, *second, "fused with an earlier loop", verdict)?;
            Some((choice, candidate.accesses[0].memref))
        })
    }

    /// The deepest way to fuse the nests, or what stops the shallowest.
    fn choose(&self, ir: &Ir, legality: Legality<'_>, candidate: &Candidate<'_>) -> Verdict<Choice> {
        let moves_up = meeting_place(ir, legality, candidate.nests)?;
        let [first, second] = candidate.nests.map(|nest| perfect_band(ir, nest));
        let mut refusal = Obstacle::TooLarge;
        for depth in (1..=first.len().min(second.len()).min(MAX_DEPTH)).rev() {
            let bands = [&first[..depth], &second[..depth]];
            for (order, delays) in alignments(ir, bands, candidate.accesses) {
                match self.check(ir, legality, bands, &order, &delays) {
                    Ok(()) => return Ok(Choice { bands: bands.map(Vec::from), order, delays, moves_up }),
                    Err(obstacle) => refusal = obstacle,
                }
            }
        }
        Err(refusal)
    }

    fn check(
        &self,
        ir: &Ir,
        legality: Legality<'_>,
        bands: [&[ForOp]; 2],
        order: &[usize],
        delays: &[i64],
    ) -> Verdict {
        let [first, second] = bands;
        let permuted: Vec<_> = order.iter().map(|&level| first[level]).collect();
        plain_band(ir, first).and(plain_band(ir, second))?;
        let overhead = Fusion::align(ir, &permuted, second, delays)?.overhead(ir);
        legality.can_fuse(first, order, second, delays)?;
        if overhead > self.tolerance && !self.maximal {
            return Err(Obstacle::Shape("too many iterations would run only one of the bodies"));
        }
        Ok(())
    }
}

/// Whether the second nest must move up to the first, because the first cannot move down to it.
fn meeting_place(ir: &Ir, legality: Legality<'_>, [first, second]: [ForOp; 2]) -> Verdict<bool> {
    let between: Vec<_> =
        std::iter::successors(first.next(ir), |op| op.next(ir)).take_while(|&op| op != *second).collect();
    if !between.iter().all(|&op| is_small(ir, op)) {
        return Err(Obstacle::TooLarge);
    }
    let Err(obstacle) = legality.can_swap(&[*first], &between) else { return Ok(false) };
    let is_from_between = |value: Value| value.defining_op(ir).is_some_and(|op| between.contains(&op));
    let needs_between = second.pre_order(ir).flat_map(|op| op.iter_operands(ir)).any(is_from_between);
    if needs_between || legality.can_swap(&between, &[*second]).is_err() { Err(obstacle) } else { Ok(true) }
}

/// The orders for the first band and the delays for the second that are worth a try, best first.
fn alignments(
    ir: &Ir,
    [first, second]: [&[ForOp]; 2],
    accesses: [&Access; 2],
) -> Vec<(Vec<usize>, Vec<i64>)> {
    let mut space = Space::new(ir);
    let counters = [first, second]
        .map(|band| band.iter().map(|op| space.form(op.induction_variable(ir))).collect::<Vec<_>>());
    let written = space.forms(&accesses[0].subscripts);
    let all_reads =
        accesses_of(ir, second[0]).into_iter().filter(|it| !it.is_write && it.memref == accesses[1].memref);
    let reads: Vec<_> = all_reads.map(|read| space.forms(&read.subscripts)).collect();
    // The loop of the first band that runs along the same dimension, and how far ahead of it the reads are.
    let partner = |counter: &Linear| {
        (0..written.len()).find_map(|dim| {
            let offset =
                |(level, own): (usize, &Linear)| Some((level, (written[dim].clone() - own).as_constant()?));
            let (level, behind) = counters[0].iter().enumerate().find_map(offset)?;
            let ahead = reads.iter().filter_map(|read| (read[dim].clone() - counter).as_constant()).max()?;
            Some((level, ahead.checked_sub(behind)?))
        })
    };
    let identity: Vec<_> = (0..first.len()).collect();
    let matched =
        counters[1].iter().zip(&identity).map(|(counter, &level)| partner(counter).unwrap_or((level, 0)));
    let (order, delays): (Vec<_>, Vec<_>) = matched.unzip();
    let is_usable = identity.iter().all(|level| order.contains(level))
        && (order == identity || is_rectangular(ir, first));
    let mut all: Vec<_> =
        is_usable.then_some((order, delays)).into_iter().chain([(identity, vec![0; first.len()])]).collect();
    all.dedup();
    all
}

/// Returns the outermost fused loop.
fn carry_out(ir: &mut Ir, choice: Choice) -> Verdict<ForOp> {
    let Choice { bands: [mut first, second], order, delays, moves_up } = choice;
    if !order.is_sorted() {
        first = permute(ir, &first, &order)?;
    }
    let fusion = Fusion::plan(ir, &first, &second, &delays)?;
    if moves_up {
        let after_first = InsertPoint::after(ir, first[0]);
        ir.builder().move_op(second[0], after_first);
    }
    Ok(fusion.apply(ir)[0])
}
