//! The uses that must go before a slot can.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use terrace_ir::{Op, Use};

/// Blocking uses by user. Each user comes after the one that first made it block.
#[derive(Default)]
pub(super) struct Blockers {
    pub users: Vec<(Op, SmallVec<[Use; 1]>)>,
    positions: FxHashMap<Op, usize>,
}

impl Blockers {
    /// Starts from `uses`, and asks `can_remove` about each user, which may name more uses that must go.
    ///
    /// Returns `None` if some user cannot do without its uses.
    pub fn close(
        mut uses: Vec<Use>,
        mut can_remove: impl FnMut(Op, &[Use], &mut Vec<Use>) -> bool,
    ) -> Option<Self> {
        let mut blockers = Self::default();
        while !uses.is_empty() {
            let mut grown: Vec<usize> = uses.drain(..).filter_map(|one| blockers.add(one)).collect();
            grown.sort_unstable();
            grown.dedup();
            for (user, blocking) in grown.into_iter().map(|position| &blockers.users[position]) {
                can_remove(*user, blocking, &mut uses).then_some(())?;
            }
        }
        Some(blockers)
    }

    /// Returns the position of the user, if the use is new.
    fn add(&mut self, one: Use) -> Option<usize> {
        let position = *self.positions.entry(one.op).or_insert_with(|| {
            self.users.push((one.op, SmallVec::new()));
            self.users.len() - 1
        });
        let uses = &mut self.users[position].1;
        (!uses.contains(&one)).then(|| {
            uses.push(one);
            position
        })
    }
}
