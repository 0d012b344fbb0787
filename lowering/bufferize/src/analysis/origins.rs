//! Tracing each tensor back through the ops that keep its buffer.

use std::collections::BTreeSet;

use super::{Node, Operand, Survey};
use crate::Relation;

/// For each tensor, the first one from which every path to it keeps the [same](Relation::Same) buffer.
///
/// Whichever of those paths get a copy, two tensors of one origin coincide exactly or do not overlap.
pub struct Origins(Vec<Option<Node>>);

impl Origins {
    /// Follows only the operands that `is_followed` accepts.
    pub fn new(survey: &Survey, is_followed: impl Fn(&Operand) -> bool) -> Self {
        let mut origins = vec![None; survey.tensors.len()];
        let mut revisits = BTreeSet::new();
        for &next in &survey.order {
            // A loop is first assumed to keep its buffers, and is revisited as soon as a yield shows otherwise.
            let mut pending = Some(next);
            while let Some(node) = pending.take().or_else(|| revisits.pop_first().map(|(_, node)| node)) {
                let tensor = &survey.tensors[node];
                let mut candidates =
                    tensor.sources.iter().map(|&source| &survey.operands[source]).filter_map(|source| {
                        let is_kept = source.access.relation == Relation::Same && is_followed(source);
                        if is_kept { origins[source.node] } else { Some(node) }
                    });
                let origin =
                    candidates.next().filter(|&first| candidates.all(|other| other == first)).unwrap_or(node);
                if origins[node] != Some(origin) && origins[node] != Some(node) {
                    origins[node] = Some(origin);
                    let aliases = tensor.uses.iter().flat_map(|&operand| &survey.operands[operand].aliases);
                    let outdated = aliases.filter(|&&alias| origins[alias].is_some_and(|old| old != origin));
                    revisits.extend(outdated.map(|&alias| (survey.tensors[alias].time, alias)));
                }
            }
        }
        Self(origins)
    }

    pub fn of(&self, node: Node) -> Node {
        self.0[node].unwrap_or(node)
    }
}
