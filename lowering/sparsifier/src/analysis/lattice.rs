//! The merge lattice of one loop: which combinations of its sparse operands need code of their own.

/// The most copies of the scalar body that merging and unrolling may make in one loop nest.
pub const MOST_COPIES: usize = 32;

/// The most operands whose combinations are tried one by one.
const MOST_MERGED: usize = 6;

/// Some of the operands that a loop walks, as bits.
pub type Members = u32;

/// The combinations of stored operands that can write to the output. Any superset of a point is a point.
pub struct Lattice {
    /// The largest come first.
    pub points: Vec<Members>,
}

impl Lattice {
    /// The lattice over `count` operands, unless it would copy the loop's body more often than `budget` allows.
    pub fn new(count: usize, budget: usize, may_write: impl Fn(Members) -> bool) -> Option<Self> {
        let all = (count <= MOST_MERGED).then(|| (1 << count) - 1)?;
        let mut points: Vec<Members> = (1..=all).filter(|&members| may_write(members)).collect();
        points.sort_by_key(|members| std::cmp::Reverse(members.count_ones()));
        Some(Self { points }).filter(|lattice| lattice.copies() <= budget.max(1))
    }

    /// Each point has a loop, with a case for every point below it.
    pub fn copies(&self) -> usize {
        let cases = |&above: &Members| self.points.iter().filter(|&&point| point & !above == 0).count();
        self.points.iter().map(cases).sum()
    }
}
