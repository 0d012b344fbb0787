use terrace_interfaces::{has_only_effects, is_trivially_dead, might_have_effect};
use terrace_ir::{Block, DominatorTree, EffectKind, Ir, Location, Op, Region, Traits};
use terrace_rewrite::{Pass, PassContext, Statistic, are_equivalent, equivalence_hash, for_each_body};
use terrace_source::Result;

const REPLACED: Statistic = Statistic::new("num-cse'd", "ops replaced by an earlier one");
const DEAD: Statistic = Statistic::new("num-dce'd", "unused ops erased");

/// Replaces each op by an equal one that is sure to have run before it.
///
/// An op that reads memory is replaced only from its own block, with no write in between.
#[derive(Clone, Copy, Default, Debug)]
pub struct Cse;

impl Pass for Cse {
    const NAME: &str = "cse";
    const DOC: &str = "Replaces ops that repeat an earlier one";
    const STATISTICS: &[Statistic] = &[REPLACED, DEAD];

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        let counts = for_each_body(ir, op, |ir, root| {
            let known = KnownOps::new(root.size_estimate(ir));
            let mut eliminator = Eliminator { ir, known, redundant: Vec::new(), dead_count: 0 };
            eliminator.visit_regions(root);
            let Eliminator { ir, redundant, dead_count, .. } = eliminator;
            // Inner ops come before the ops around them.
            redundant.iter().for_each(|&op| ir.builder().erase_op(op));
            (redundant.len() - dead_count, dead_count)
        });
        context.count(REPLACED, counts.iter().map(|count| count.0).sum());
        context.count(DEAD, counts.iter().map(|count| count.1).sum());
        Ok(())
    }
}

struct Eliminator<'a> {
    ir: &'a mut Ir,
    known: KnownOps,
    /// Erased at the end, so that an op whose only user is dead can still stand in for a later one.
    redundant: Vec<Op>,
    dead_count: usize,
}

impl Eliminator<'_> {
    fn visit_regions(&mut self, op: Op) {
        let outer_floor = self.known.floor;
        if op.might_have(self.ir, Traits::IsolatedFromAbove) || op.has(self.ir, Traits::WrapsOps) {
            self.known.floor = self.known.len();
        }
        for index in 0..op.region_count(self.ir) {
            let length = self.known.len();
            self.visit_region(op.region(self.ir, index));
            self.known.truncate(length);
        }
        self.known.floor = outer_floor;
    }

    fn visit_region(&mut self, region: Region) {
        let Some(entry) = region.entry(self.ir) else { return };
        if entry.next(self.ir).is_none() {
            return self.visit_block(entry, region.has_dominance(self.ir));
        }
        let tree = DominatorTree::new(self.ir, region);
        let mut pending = vec![(entry, self.known.len())];
        while let Some((block, length)) = pending.pop() {
            self.known.truncate(length);
            self.visit_block(block, true);
            pending.extend(tree.children(block).rev().map(|child| (child, self.known.len())));
        }
    }

    fn visit_block(&mut self, block: Block, has_dominance: bool) {
        let mut writes = Writes::default();
        let mut next = block.first_op(self.ir);
        while let Some(op) = next {
            next = op.next(self.ir);
            if op.get_region(self.ir, 0).is_some_and(|region| region.arena() == op.arena()) {
                self.visit_regions(op);
            }
            if is_trivially_dead(self.ir, op) {
                self.redundant.push(op);
                self.dead_count += 1;
            } else if let Some(earlier) = self.find_or_remember(op, &mut writes) {
                self.replace(op, earlier, has_dominance);
            }
        }
    }

    #[inline]
    fn find_or_remember(&mut self, op: Op, writes: &mut Writes) -> Option<Op> {
        let ir = &*self.ir;
        let mut reads = false;
        let only_reads = |effect: terrace_interfaces::Effect| {
            reads = true;
            effect.kind == EffectKind::Read
        };
        let is_candidate = op.result_count(ir) > 0
            && !op.has(ir, Traits::Terminator)
            && op.regions(ir).all(|region| region.entry(ir) == region.last_block(ir))
            && has_only_effects(ir, op, only_reads);
        if !is_candidate {
            return None;
        }
        let hash = equivalence_hash(ir, op) as u32;
        let earlier = self.known.find(ir, op, hash).filter(|&earlier| {
            !reads || earlier.parent_block(ir) == op.parent_block(ir) && !writes.any_between(ir, earlier, op)
        });
        if earlier.is_none() {
            self.known.push(op, hash);
        }
        earlier
    }

    fn replace(&mut self, op: Op, earlier: Op, has_dominance: bool) {
        let b = &mut self.ir.builder();
        for (old, new) in op.iter_results(b).zip(earlier.iter_results(b)) {
            if has_dominance {
                b.replace_uses(old, new);
            } else {
                // An op that is already known keeps its operands, since its hash depends on them.
                b.replace_uses_if(old, new, |ir, one| {
                    self.known.find(ir, one.op, equivalence_hash(ir, one.op) as u32).is_none()
                });
            }
        }
        if earlier.location(b) == Location::default() {
            b.set_location(earlier, op.location(b));
        }
        if op.is_unused(b) {
            self.redundant.push(op);
        }
    }
}

/// Finds the writes in one block, looking at each op at most once however often it is asked.
#[derive(Default)]
struct Writes {
    /// The op that the last question was about. All before it have been looked at, as far as matters.
    examined_up_to: Option<Op>,
    last: Option<Op>,
}

impl Writes {
    /// Whether an op between `first` and `second` may write. `second` never moves back between calls.
    fn any_between(&mut self, ir: &Ir, first: Op, second: Op) -> bool {
        let stop = self.examined_up_to.replace(second).and_then(|op| op.previous(ir));
        let before = std::iter::successors(second.previous(ir), |op| op.previous(ir));
        let mut unexamined = before.take_while(|&op| Some(op) != stop);
        self.last = unexamined.find(|&op| might_have_effect(ir, op, EffectKind::Write)).or(self.last);
        self.last.is_some_and(|write| first.is_before(ir, write))
    }
}

/// The ops that dominate the current one: a hash table whose entries leave in reverse order of coming.
struct KnownOps {
    /// For each bucket, one more than the position of its newest entry.
    heads: Vec<u32>,
    entries: Vec<Known>,
    /// Entries below this position are outside an op that may be isolated.
    floor: usize,
}

struct Known {
    op: Op,
    hash: u32,
    /// The head of the bucket before this entry came.
    older: u32,
}

impl KnownOps {
    fn new(capacity: usize) -> Self {
        Self { heads: vec![0; capacity.next_power_of_two()], entries: Vec::new(), floor: 0 }
    }

    fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.heads.len() - 1)
    }

    /// The newest op that is equivalent to `op`.
    #[inline]
    fn find(&self, ir: &Ir, op: Op, hash: u32) -> Option<Op> {
        let entry = |link: u32| (link as usize > self.floor).then(|| &self.entries[link as usize - 1]);
        let mut bucket =
            std::iter::successors(entry(self.heads[self.bucket(hash)]), |known| entry(known.older));
        bucket.find(|known| known.hash == hash && are_equivalent(ir, known.op, op)).map(|known| known.op)
    }

    #[inline]
    fn push(&mut self, op: Op, hash: u32) {
        let bucket = self.bucket(hash);
        self.entries.push(Known { op, hash, older: self.heads[bucket] });
        self.heads[bucket] = self.entries.len() as u32;
    }

    fn truncate(&mut self, length: usize) {
        while self.entries.len() > length
            && let Some(known) = self.entries.pop()
        {
            let bucket = self.bucket(known.hash);
            self.heads[bucket] = known.older;
        }
    }
}
