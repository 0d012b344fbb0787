//! Use lists, for values and for blocks alike.

use super::NONE;

/// One use of `target` by `op`, in the doubly linked list of that target's uses.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub target: u32,
    pub op: u32,
    pub next: u32,
    pub previous: u32,
}

/// A pool of links. A new use goes to the front of its list, as in MLIR: the order decides rewrite order.
#[derive(Clone, Default)]
pub(crate) struct Links(pub Vec<Link>);

impl std::ops::Index<u32> for Links {
    type Output = Link;

    #[inline]
    fn index(&self, link: u32) -> &Link {
        &self.0[link as usize]
    }
}

impl Links {
    #[inline]
    pub fn len(&self) -> u32 {
        self.0.len() as u32
    }

    #[inline]
    pub fn push(&mut self, op: u32, target: u32, first: &mut u32) -> u32 {
        let link = self.len();
        let next = std::mem::replace(first, link);
        if let Some(next) = self.0.get_mut(next as usize) {
            next.previous = link;
        }
        self.0.push(Link { target, op, next, previous: NONE });
        link
    }

    /// Moves `link` to the front of the list of `target`. `swap_first` replaces a target's first link.
    #[inline]
    pub fn retarget(&mut self, link: u32, target: u32, mut swap_first: impl FnMut(usize, u32) -> u32) {
        let old = self[link];
        if old.target != NONE {
            match self.0.get_mut(old.previous as usize) {
                Some(previous) => previous.next = old.next,
                None => _ = swap_first(old.target as usize, old.next),
            }
            if let Some(next) = self.0.get_mut(old.next as usize) {
                next.previous = old.previous;
            }
        }
        let next = if target == NONE { NONE } else { swap_first(target as usize, link) };
        if let Some(next) = self.0.get_mut(next as usize) {
            next.previous = link;
        }
        self.0[link as usize] = Link { target, op: old.op, next, previous: NONE };
    }

    /// Moves a link to the unused position `to`, keeping its place in its list.
    pub fn relocate(&mut self, from: u32, to: u32, first: &mut u32) {
        let link = self[from];
        self.0[from as usize].target = NONE;
        self.0[to as usize] = link;
        match self.0.get_mut(link.previous as usize) {
            Some(previous) => previous.next = to,
            None => *first = to,
        }
        if let Some(next) = self.0.get_mut(link.next as usize) {
            next.previous = to;
        }
    }

    /// The positions of the list that starts at `first`.
    #[inline]
    pub fn list(&self, first: u32) -> impl Iterator<Item = u32> + Clone {
        let present = |link: u32| (link != NONE).then_some(link);
        std::iter::successors(present(first), move |&link| present(self[link].next))
    }
}
