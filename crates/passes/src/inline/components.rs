//! Strongly connected components, by Tarjan's algorithm without recursion.

/// The components of the graph whose node `n` has the edges `edges(n)`, each after those that it reaches.
pub(super) fn components<'a>(count: usize, edges: impl Fn(usize) -> &'a [usize]) -> Vec<Vec<usize>> {
    const UNSEEN: usize = 0;
    const DONE: usize = usize::MAX;
    struct Frame {
        node: usize,
        next_edge: usize,
        /// The least depth in `open` that the node is known to reach.
        lowest: usize,
    }
    let mut depth_of = vec![UNSEEN; count];
    let (mut found, mut open, mut path) = (Vec::new(), Vec::new(), Vec::<Frame>::new());
    for start in 0..count {
        let mut arrival = Some(start).filter(|_| depth_of[start] == UNSEEN);
        loop {
            if let Some(node) = arrival.take() {
                open.push(node);
                depth_of[node] = open.len();
                path.push(Frame { node, next_edge: 0, lowest: open.len() });
            }
            let Some(frame) = path.last_mut() else { break };
            if let Some(&target) = edges(frame.node).get(frame.next_edge) {
                frame.next_edge += 1;
                match depth_of[target] {
                    UNSEEN => arrival = Some(target),
                    depth => frame.lowest = frame.lowest.min(depth),
                }
                continue;
            }
            let (depth, lowest) = (depth_of[frame.node], frame.lowest);
            path.pop();
            if lowest == depth {
                let component: Vec<_> = open.drain(depth - 1..).rev().collect();
                component.iter().for_each(|&node| depth_of[node] = DONE);
                found.push(component);
            } else if let Some(parent) = path.last_mut() {
                parent.lowest = parent.lowest.min(lowest);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::components;

    #[test]
    fn callees_come_first_and_cycles_stay_together() {
        let edges = [vec![1, 4], vec![2], vec![3, 1], vec![], vec![4, 3]];
        assert_eq!(components(5, |node| &edges[node]), [vec![3], vec![2, 1], vec![4], vec![0]]);
    }

    #[test]
    fn a_long_chain_needs_no_stack() {
        let targets: Vec<usize> = (1..500_000).collect();
        let found = components(500_000, |node| targets.get(node..=node).unwrap_or_default());
        assert_eq!((found.len(), &found[0][..]), (500_000, &[499_999][..]));
    }
}
