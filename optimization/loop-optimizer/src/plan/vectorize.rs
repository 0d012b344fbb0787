//! Vectorises to a shape that the user gives, and not by costs.

use super::{FUEL, Planner};
use crate::order::Facts;
use crate::transform::lockstep::Blocking;
use crate::tree::{self, Access, Loop, Node};

/// What `--affine-super-vectorize` is asked for.
pub struct Request {
    /// From the outermost loop: how many of its iterations go together, and along which dimension of the
    /// buffers it must move, counted from the last. The last entry gives the lanes, and the others copies.
    pub loops: Vec<(i64, Option<usize>)>,
    pub takes_reductions: bool,
}

impl Planner<'_> {
    /// `nodes` with each nest that fits `request` vectorised.
    pub fn vectorize(&mut self, nodes: &[Node], request: &Request) -> Vec<Node> {
        self.match_loops(&Facts::new(FUEL), nodes, request, 0).unwrap_or_else(|| nodes.to_vec())
    }

    /// Blocks the innermost loops in `nodes` that fit the entries of `request` from `entry` on, if there are any.
    fn match_loops(
        &mut self,
        facts: &Facts,
        nodes: &[Node],
        request: &Request,
        entry: usize,
    ) -> Option<Vec<Node>> {
        let matched: Vec<_> = nodes.iter().map(|node| self.match_node(facts, node, request, entry)).collect();
        matched.iter().flatten().next()?;
        Some(
            matched
                .into_iter()
                .zip(nodes)
                .flat_map(|(new, old)| new.unwrap_or_else(|| vec![old.clone()]))
                .collect(),
        )
    }

    fn match_node(
        &mut self,
        facts: &Facts,
        node: &Node,
        request: &Request,
        entry: usize,
    ) -> Option<Vec<Node>> {
        if let Some(changed) = self.match_inside(facts, node, request, entry) {
            return Some(vec![changed]);
        }
        let (root, (size, dimension)) = (node.as_loop()?, request.loops[entry]);
        if !moves_along(root, dimension, request.takes_reductions) || self.growth > super::MAX_GROWTH {
            return None;
        }
        if entry + 1 == request.loops.len() {
            return self.block_alone(facts, root, Blocking::new(1, size));
        }
        let before = self.changes.len();
        let jammed = self.block_alone(facts, root, Blocking::new(size, 1))?;
        let inner: Vec<_> =
            jammed.iter().map(|node| self.match_inside(facts, node, request, entry + 1)).collect();
        if inner.iter().all(Option::is_none) {
            self.changes.truncate(before);
            return None;
        }
        Some(inner.into_iter().zip(jammed).map(|(new, old)| new.unwrap_or(old)).collect())
    }

    fn match_inside(&mut self, facts: &Facts, node: &Node, request: &Request, entry: usize) -> Option<Node> {
        let (mut changed, mut is_changed) = (node.clone(), false);
        let inside = facts.with(node.as_loop().into_iter().flat_map(Loop::lower_facts));
        for children in changed.children_mut() {
            if let Some(new) = self.match_loops(&inside, children, request, entry) {
                (*children, is_changed) = (new, true);
            }
        }
        is_changed.then_some(changed)
    }
}

/// Whether each access in `root` stays in place or moves along one dimension, which must be `dimension` if given.
fn moves_along(root: &Loop, dimension: Option<usize>, takes_reductions: bool) -> bool {
    let fits = |(access, is_write): (&Access, bool)| {
        let mut moving =
            access.subscripts.iter().rev().enumerate().filter(|(_, form)| form.coefficient(root.var) != 0);
        match (moving.next(), moving.next()) {
            (None, _) => !is_write || takes_reductions || is_private(root, access),
            (Some((position, _)), None) => dimension.is_none_or(|wanted| wanted == position),
            _ => false,
        }
    };
    tree::accesses(&root.body).all(fits)
}

fn is_private(root: &Loop, access: &Access) -> bool {
    let mut loops = std::iter::once(root).chain(tree::walk(&root.body).filter_map(Node::as_loop));
    loops.any(|each| each.locals.contains(&access.buffer))
}
