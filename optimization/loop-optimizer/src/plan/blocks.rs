//! Blocks a loop for registers: unrolls and jams it, or turns it into vectors.

use super::cost::Shape;
use super::kernel::spine;
use super::{Change, Place, Planner};
use crate::order::Facts;
use crate::tables::Var;
use crate::transform::lockstep::{self, Blocked, Blocking};
use crate::transform::reduce::{self, Partials};
use crate::tree::{self, Loop, Node};

impl Planner<'_> {
    pub(super) fn cut_into_blocks(
        &mut self,
        facts: &Facts,
        root: &Loop,
        blocking: Blocking,
    ) -> Option<(Blocked, Option<Partials>)> {
        let reduced =
            (blocking.width > 1).then(|| reduce::block(self.tables, facts, root, blocking)).flatten();
        let reduced = reduced.map(|(blocked, partials)| (blocked, Some(partials)));
        reduced.or_else(|| Some((lockstep::block(self.tables, facts, root, blocking)?, None)))
    }

    /// Blocks `root` if `shape` says so, and plans all that this leaves.
    pub(super) fn block(&mut self, root: &Loop, shape: &Shape, place: &Place) -> Option<Vec<Node>> {
        let level = place.outer.len();
        let (_, blocking) = shape.vector.into_iter().chain(shape.jam).find(|blocked| blocked.0 == level)?;
        let inner_jam =
            shape.jam.filter(|jam| jam.0 > level).map(|(at, jam)| (spine(root)[at - level].var, jam));
        let place = &Place { may_restructure: false, may_tile: false, ..place.clone() };
        let (Blocked { blocks, parts, rest }, partials) =
            self.cut_into_blocks(&place.facts, root, blocking)?;

        let inside = place.inside(&blocks);
        let mut body = Vec::new();
        for (lanes, goes_together) in parts {
            let merged = match goes_together {
                true if blocking.width > 1 => {
                    self.vectorize_lanes(&inside.facts, &lanes, blocking, inner_jam)
                }
                true => self
                    .merge(&lanes, blocking)
                    .map(|jammed| self.nodes(jammed, &Place { may_jam: false, ..inside.clone() })),
                false => None,
            };
            body.extend(merged.unwrap_or_else(|| self.leftover(lanes, &inside)));
        }
        let after = place.knowing(blocks.lower_facts());
        let rest = rest.map_or_else(Vec::new, |rest| {
            if !self.machine.vectorizes_rests {
                return vec![rest.into()];
            }
            let may_overlap = blocking.width > 1 && rest.greatest_extent() > Some(1);
            let vectors = may_overlap
                .then(|| lockstep::overlap_rest(self.tables, &place.facts, root, &rest, blocking.width));
            vectors
                .flatten()
                .inspect(|nodes| self.growth += tree::size(nodes))
                .unwrap_or_else(|| self.leftover(rest, &after))
        });
        self.note_blocking(blocking, partials.is_some());
        Some(self.finish(Blocked::assemble(blocks, body, rest), partials))
    }

    pub(super) fn note_blocking(&mut self, blocking: Blocking, is_reduction: bool) {
        self.changes.push(if blocking.width > 1 { Change::Vectorized } else { Change::Jammed });
        self.changes.extend((blocking.skew > 0).then_some(Change::Skewed));
        self.changes.extend(is_reduction.then_some(Change::Reduced));
    }

    pub(super) fn finish(&mut self, nodes: Vec<Node>, partials: Option<Partials>) -> Vec<Node> {
        match partials {
            Some(partials) => partials.around(self.tables, nodes),
            None => nodes,
        }
    }

    pub(super) fn merge(&mut self, lanes: &Loop, blocking: Blocking) -> Option<Vec<Node>> {
        lockstep::merge(self.tables, lanes, blocking).inspect(|merged| self.growth += tree::size(merged))
    }

    /// Plans the iterations that did not fill a block, or could not go together.
    fn leftover(&mut self, root: Loop, place: &Place) -> Vec<Node> {
        self.growth += tree::size(&root.body);
        let Some(rests_left) = place.rests_left.checked_sub(1) else { return vec![root.into()] };
        self.nodes(vec![root.into()], &Place { rests_left, ..place.clone() })
    }

    /// Nothing can be transformed inside vectors, so a loop in `lanes` that is to be jammed comes first.
    fn vectorize_lanes(
        &mut self,
        facts: &Facts,
        lanes: &Loop,
        blocking: Blocking,
        inner_jam: Option<(Var, Blocking)>,
    ) -> Option<Vec<Node>> {
        let jammed = inner_jam
            .map(|(var, jam)| lanes.around(self.jam_all(&facts.with(lanes.facts()), &lanes.body, var, jam)));
        self.merge(
            jammed.as_ref().filter(|jammed| lockstep::can_merge(facts, jammed, blocking)).unwrap_or(lanes),
            blocking,
        )
    }

    /// Unrolls and jams the loops of `var` in `nodes`, where that is legal.
    fn jam_all(&mut self, facts: &Facts, nodes: &[Node], var: Var, jam: Blocking) -> Vec<Node> {
        let of_node = |node: &Node| match node {
            Node::Loop(root) if root.var == var => {
                self.block_alone(facts, root, jam).unwrap_or_else(|| vec![node.clone()])
            }
            Node::Loop(root) => {
                vec![root.around(self.jam_all(&facts.with(root.facts()), &root.body, var, jam)).into()]
            }
            _ => vec![node.clone()],
        };
        nodes.iter().flat_map(of_node).collect()
    }

    /// Blocks `root`, and leaves the loops in it as they are.
    pub(super) fn block_alone(
        &mut self,
        facts: &Facts,
        root: &Loop,
        blocking: Blocking,
    ) -> Option<Vec<Node>> {
        let (Blocked { blocks, parts, rest }, partials) = self.cut_into_blocks(facts, root, blocking)?;
        let of_part = |(lanes, goes_together): (Loop, bool)| {
            goes_together
                .then(|| self.merge(&lanes, blocking))
                .flatten()
                .unwrap_or_else(|| vec![lanes.into()])
        };
        let body = parts.into_iter().flat_map(of_part).collect();
        self.note_blocking(blocking, partials.is_some());
        Some(self.finish(Blocked::assemble(blocks, body, Vec::from_iter(rest.map(Node::Loop))), partials))
    }
}
