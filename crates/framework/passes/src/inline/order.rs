//! The order of a call graph, and its cycles.

/// The nodes of a graph, and which of them can reach themselves.
pub(super) struct Order {
    /// Outside cycles, each node comes before those that it has an edge to.
    pub(super) callers_first: Vec<usize>,
    /// For each node that can reach itself, the first node of its strongly connected component.
    pub(super) cycle: Vec<Option<usize>>,
}

impl Order {
    /// Finds strongly connected components as Kosaraju does. `edges` lists each node's targets.
    pub(super) fn of(edges: &[Vec<usize>]) -> Self {
        let mut seen = vec![false; edges.len()];
        let mut callers_first = Vec::new();
        for node in 0..edges.len() {
            postorder(edges, node, &mut seen, &mut callers_first);
        }
        callers_first.reverse();

        let mut callers = vec![Vec::new(); edges.len()];
        for (caller, callees) in edges.iter().enumerate() {
            for &callee in callees {
                callers[callee].push(caller);
            }
        }
        // In reverse post-order, a search along reversed edges finds exactly one component.
        let mut cycle = vec![None; edges.len()];
        let mut component = Vec::new();
        seen.fill(false);
        for &node in &callers_first {
            postorder(&callers, node, &mut seen, &mut component);
            let is_cycle = component.len() > 1 || edges[node].contains(&node);
            for member in component.drain(..) {
                cycle[member] = is_cycle.then_some(node);
            }
        }
        Self { callers_first, cycle }
    }
}

/// Appends the unseen nodes that `start` reaches, each after those that it leads to.
fn postorder(edges: &[Vec<usize>], start: usize, seen: &mut [bool], out: &mut Vec<usize>) {
    let mut is_new = |node: usize| !std::mem::replace(&mut seen[node], true);
    let mut path = Vec::from_iter(is_new(start).then(|| (start, edges[start].iter())));
    while let Some((node, rest)) = path.last_mut() {
        match rest.find(|&&next| is_new(next)) {
            Some(&next) => path.push((next, edges[next].iter())),
            None => {
                out.push(*node);
                path.pop();
            }
        }
    }
}
