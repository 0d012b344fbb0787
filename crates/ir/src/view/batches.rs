//! Cuts a long block into runs of ops, for threads to share.

use crate::{Block, Ir, Op};

/// Adjacent ops of one block.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    first: Option<Op>,
    end: Option<Op>,
}

impl Run {
    /// The ops, first to last.
    #[inline]
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> {
        std::iter::successors(self.first, |op| op.next(ir)).take_while(move |&op| Some(op) != self.end)
    }

    /// Shorter runs that make up this one, unless it weighs less than `least` or one op is most of it.
    ///
    /// `room` gives the weight of the next run, from that of all before it.
    pub fn split(
        self,
        ir: &Ir,
        least: usize,
        weight: impl Fn(Op) -> usize,
        room: impl Fn(usize) -> usize,
    ) -> Option<Vec<Run>> {
        let (mut runs, mut total, mut heaviest, mut left) = (Vec::<Run>::new(), 0, 0, 0usize);
        for op in self.ops(ir) {
            if left == 0 {
                runs.last_mut().into_iter().for_each(|last| last.end = Some(op));
                runs.push(Run { first: Some(op), end: self.end });
                left = room(total);
            }
            let weight = weight(op);
            (total, heaviest, left) = (total + weight, heaviest.max(weight), left.saturating_sub(weight));
        }
        (total >= least && heaviest <= total / 2).then_some(runs)
    }
}

impl Block {
    /// The ops that come before `end`, or all of them.
    pub fn run_until(self, ir: &Ir, end: Option<Op>) -> Run {
        Run { first: self.first_op(ir), end }
    }
}
