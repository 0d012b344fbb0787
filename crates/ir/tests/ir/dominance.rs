//! The dominator tree, beside the definition of dominance.

use fastrand::Rng;
use terrace_ir::{DominatorTree, OpDef, OpSpec};

use crate::{at_end, module};

/// Whether a path leads from block 0 to `target` without passing `avoided`.
fn reaches(edges: &[Vec<usize>], target: usize, avoided: Option<usize>) -> bool {
    let (mut seen, mut pending) = (vec![false; edges.len()], vec![0]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !std::mem::replace(&mut seen[block], true) {
            pending.extend(&edges[block]);
        }
    }
    seen[target]
}

#[test]
fn a_dominator_lies_on_every_path() {
    for seed in 0..400 {
        let ((mut ir, entry), mut rng) = (module(), Rng::with_seed(seed));
        let (region, count) = (entry.parent_region(&ir).unwrap(), rng.usize(2..14));
        let mut blocks = vec![entry];
        blocks.extend((1..count).map(|_| ir.builder().append_block(region, &[])));
        let edges: Vec<Vec<_>> =
            (0..count).map(|_| (0..rng.usize(1..4)).map(|_| rng.usize(1..count)).collect()).collect();
        for (&block, targets) in blocks.iter().zip(&edges) {
            let successors = targets.iter().map(|&target| blocks[target]).collect();
            at_end(&mut ir, block)
                .create(&OpSpec { successors, ..OpSpec::new(OpDef::unregistered("test.branch")) });
        }
        let tree = DominatorTree::new(&ir, region);
        for (first, second) in (0..count).flat_map(|first| (0..count).map(move |second| (first, second))) {
            assert_eq!(tree.is_reachable(blocks[second]), reaches(&edges, second, None));
            let wanted = !reaches(&edges, second, Some(first));
            assert_eq!(
                tree.dominates(blocks[first], blocks[second]),
                wanted,
                "{first} over {second} in {edges:?}"
            );
        }
    }
}
