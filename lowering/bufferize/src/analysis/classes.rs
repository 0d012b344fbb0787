//! Sets of tensors whose buffers may overlap.

use std::collections::BTreeMap;

use super::liveness::Timeline;
use super::survey::Time;
use super::windows::{Window, Windows};
use super::{Node, Operand, Survey};

/// When a write happens, and the window that it stays in.
type Write = (Time, Option<Window>);

#[derive(Default)]
struct Class {
    needs: Timeline,
    writes: BTreeMap<Time, Option<Window>>,
    is_read_only: bool,
    member_count: usize,
}

impl Class {
    fn size(&self) -> usize {
        self.member_count + self.needs.change_count() + self.writes.len()
    }

    fn forbids(&self, (time, window): Write, windows: &Windows) -> bool {
        self.is_read_only || self.writes.contains_key(&time) || self.needs.at(time).forbids(window, windows)
    }

    /// Takes time in proportion to the size of this class, which should be the smaller.
    fn conflicts_with(&self, other: &Self, windows: &Windows) -> bool {
        self.is_read_only && !other.writes.is_empty()
            || self.writes.iter().any(|(&time, &window)| other.forbids((time, window), windows))
            || self.needs.stretches().any(|(times, need)| {
                other.writes.range(times).any(|(_, &window)| need.forbids(window, windows))
            })
    }
}

/// A union-find forest. Its trees stay shallow, since the smaller always goes under the larger.
pub struct Classes {
    parents: Vec<Node>,
    classes: Vec<Class>,
}

impl Classes {
    /// Starts with only those tensors together that overlap whatever is copied.
    pub fn new(survey: &Survey, timelines: Vec<Timeline>, windows: &Windows) -> Self {
        let classes = survey.tensors.iter().zip(timelines).map(|(tensor, needs)| Class {
            needs,
            writes: BTreeMap::new(),
            is_read_only: !tensor.storage.is_writable,
            member_count: 1,
        });
        let mut this = Self { parents: (0..survey.tensors.len()).collect(), classes: classes.collect() };
        for pair in survey.operands.iter().flat_map(|operand| operand.aliases.windows(2)) {
            this.merge(pair[0], pair[1], windows);
        }
        for (node, tensor) in survey.tensors.iter().enumerate() {
            if let Some(&other) = tensor.storage.overlaps.and_then(|other| survey.nodes.get(&other)) {
                this.merge(node, other, windows);
            }
        }
        this
    }

    pub fn leader(&self, mut node: Node) -> Node {
        while self.parents[node] != node {
            node = self.parents[node];
        }
        node
    }

    pub fn is_written(&self, node: Node) -> bool {
        !self.classes[self.leader(node)].writes.is_empty()
    }

    pub fn is_read_only(&self, node: Node) -> bool {
        self.classes[self.leader(node)].is_read_only
    }

    /// Whether using `operand` in place could change elements that are needed, or that are read-only.
    pub fn conflict(&self, operand: &Operand, write: Option<Write>, windows: &Windows) -> bool {
        let [small, large] = self.by_size(operand.node, *operand.aliases.first().unwrap_or(&operand.node));
        let (first, second) = (&self.classes[small], &self.classes[large]);
        write.is_some_and(|write| first.forbids(write, windows) || second.forbids(write, windows))
            || small != large && first.conflicts_with(second, windows)
    }

    /// Records that `operand` is used in place.
    pub fn join(&mut self, operand: &Operand, write: Option<Write>, windows: &Windows) {
        let leader = self.merge(operand.node, *operand.aliases.first().unwrap_or(&operand.node), windows);
        self.classes[leader].writes.extend(write);
    }

    fn by_size(&self, first: Node, second: Node) -> [Node; 2] {
        let mut leaders = [self.leader(first), self.leader(second)];
        leaders.sort_by_key(|&leader| self.classes[leader].size());
        leaders
    }

    fn merge(&mut self, first: Node, second: Node, windows: &Windows) -> Node {
        let [small, large] = self.by_size(first, second);
        if small != large {
            self.parents[small] = large;
            let absorbed = std::mem::take(&mut self.classes[small]);
            let class = &mut self.classes[large];
            absorbed.needs.stretches().for_each(|(times, need)| class.needs.add(times, need, windows));
            class.writes.extend(absorbed.writes);
            class.is_read_only |= absorbed.is_read_only;
            class.member_count += absorbed.member_count;
        }
        large
    }
}
