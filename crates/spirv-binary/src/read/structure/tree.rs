//! Which construct each block belongs to.

use super::Header;
use crate::MAX_DEPTH;
use crate::prelude::*;
use crate::read::words::at_word;

/// A selection or a loop.
pub struct Construct {
    pub header: Header,
    /// The position of the construct around it, or [`FUNCTION`].
    pub parent: usize,
    /// The position after the last construct in it.
    pub end: usize,
    /// Whether a `break` or a `continue` leaves it, so that it cannot be a region.
    pub is_left_early: bool,
    /// The block of a loop that branches back to its header.
    pub back_edge: Option<Block>,
}

/// Stands for no construct at all.
pub const FUNCTION: usize = usize::MAX;

#[derive(Default)]
pub struct Tree {
    /// Each comes before those in it.
    pub constructs: Vec<Construct>,
    /// Their positions, each after those in it.
    pub inner_first: Vec<usize>,
    /// The innermost construct of each block that belongs to the structure. A header is in its own construct.
    pub owners: FxHashMap<Block, usize>,
}

impl Tree {
    /// Fails if the control flow is not structured as `headers` say.
    pub fn new(ir: &Ir, entry: Block, headers: &[Header]) -> Result<Self> {
        let unopened = headers.iter().map(|header| (header.block, *header)).collect();
        let mut search = Search { ir, tree: Self::default(), unopened, merges: FxHashSet::default() };
        search.tree.owners.insert(entry, FUNCTION);
        search.fill(FUNCTION, vec![entry], 0)?;
        let Search { mut tree, .. } = search;
        tree.owners.extend(tree.constructs.iter().enumerate().map(|(index, it)| (it.header.block, index)));
        Ok(tree)
    }

    /// Whether `block` is in the construct at `index`, at any depth.
    pub fn contains(&self, index: usize, block: Block) -> bool {
        self.owners.get(&block).is_some_and(|owner| (index..self.constructs[index].end).contains(owner))
    }
}

struct Search<'a> {
    ir: &'a Ir,
    /// While it grows, a header belongs to the construct that it is entered from.
    tree: Tree,
    unopened: FxHashMap<Block, Header>,
    merges: FxHashSet<Block>,
}

fn unstructured(header: &Header, cause: &str) -> Diagnostic {
    at_word(header.offset, error!("the control flow is not structured: {cause}"))
}

impl Search<'_> {
    /// Gives `block` to `owner`, unless it has one, which is then the result.
    fn claim(&mut self, block: Block, owner: usize, pending: &mut Vec<Block>) -> Option<usize> {
        let known = self.tree.owners.get(&block).copied();
        if known.is_none() {
            self.tree.owners.insert(block, owner);
            pending.push(block);
        }
        known
    }

    /// Finds all blocks of the construct `owner` that `pending` lead to.
    fn fill(&mut self, owner: usize, mut pending: Vec<Block>, depth: u32) -> Result {
        while let Some(block) = pending.pop() {
            match self.unopened.remove(&block) {
                Some(header) => self.open(header, owner, &mut pending, depth + 1)?,
                None => self.follow(owner, block, &mut pending)?,
            }
        }
        Ok(())
    }

    fn open(&mut self, header: Header, parent: usize, outer_pending: &mut Vec<Block>, depth: u32) -> Result {
        if depth > MAX_DEPTH {
            return Err(at_word(
                header.offset,
                error!("more than {MAX_DEPTH} selections and loops are nested"),
            ));
        }
        let is_outside = self.claim(header.merge, parent, outer_pending).is_none_or(|owner| owner == parent);
        if !is_outside || header.merge == header.block || !self.merges.insert(header.merge) {
            return Err(unstructured(&header, "the merge block belongs to another construct"));
        }
        let (index, mut pending) = (self.tree.constructs.len(), Vec::new());
        self.tree.constructs.push(Construct {
            header,
            parent,
            end: index,
            is_left_early: false,
            back_edge: None,
        });
        if let Some(target) = header.continue_target.filter(|&target| target != header.block)
            && self.claim(target, index, &mut pending).is_some()
        {
            return Err(unstructured(&header, "the continue target is outside the loop"));
        }
        self.follow(index, header.block, &mut pending)?;
        self.fill(index, pending, depth)?;
        if header.continue_target.is_some() && self.tree.constructs[index].back_edge.is_none() {
            return Err(unstructured(&header, "nothing branches back to the loop's header"));
        }
        self.tree.constructs[index].end = self.tree.constructs.len();
        self.tree.inner_first.push(index);
        Ok(())
    }

    fn follow(&mut self, owner: usize, block: Block, pending: &mut Vec<Block>) -> Result {
        for target in block.successors(self.ir) {
            if let Some(construct) = self.tree.constructs.get_mut(owner)
                && construct.header.continue_target.is_some()
                && construct.header.block == target
            {
                if construct.back_edge.replace(block).is_some_and(|other| other != block) {
                    return Err(unstructured(
                        &construct.header,
                        "several blocks branch back to the loop's header",
                    ));
                }
            } else if let Some(other) = self.claim(target, owner, pending).filter(|&other| other != owner) {
                self.leave(owner, target).ok_or_else(|| {
                    let culprit = if owner == FUNCTION { other } else { owner };
                    unstructured(
                        &self.tree.constructs[culprit].header,
                        "a branch crosses the edge of this construct",
                    )
                })?;
            }
        }
        Ok(())
    }

    /// Checks a branch out of the construct `owner`. It may pass the edges of selections, but not those of loops.
    fn leave(&mut self, mut owner: usize, target: Block) -> Option<()> {
        loop {
            let construct = self.tree.constructs.get_mut(owner)?;
            if target == construct.header.merge {
                return Some(());
            }
            if let Some(continue_target) = construct.header.continue_target {
                return (target == continue_target && target != construct.header.block).then_some(());
            }
            construct.is_left_early = true;
            owner = construct.parent;
        }
    }
}
