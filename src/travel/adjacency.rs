//! The edges of a directed graph, packed for quick walking.

use std::ops::Range;

use fixedbitset::FixedBitSet;

/// A node of a graph, by its number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Node(pub u32);

impl Node {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// For each node, the nodes that its edges lead to.
#[derive(Debug)]
pub(crate) struct Adjacency {
    starts: Vec<u32>,
    heads: Vec<Node>,
}

impl Adjacency {
    pub(crate) fn new(nodes: usize, mut pairs: Vec<(Node, Node)>) -> Self {
        pairs.sort_unstable();
        pairs.dedup();
        let mut starts = vec![0; nodes + 1];
        for (tail, _) in &pairs {
            starts[tail.index() + 1] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        Self { starts, heads: pairs.into_iter().map(|(_, head)| head).collect() }
    }

    #[inline]
    pub(crate) fn from(&self, node: Node) -> &[Node] {
        &self.heads[self.edges_from(node)]
    }

    /// The numbers of the edges that [`Adjacency::from`] gives the ends of.
    #[inline]
    pub(crate) fn edges_from(&self, node: Node) -> Range<usize> {
        self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize
    }

    /// The number of the edge from one node to another, if there is one.
    pub(crate) fn edge(&self, tail: Node, head: Node) -> Option<usize> {
        Some(self.edges_from(tail).start + self.from(tail).binary_search(&head).ok()?)
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.heads.len()
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (Node, Node)> {
        let tails = (0..self.starts.len() as u32 - 1).map(Node);
        tails.flat_map(|tail| self.from(tail).iter().map(move |head| (tail, *head)))
    }

    pub(crate) fn reversed(&self) -> Self {
        Self::new(self.starts.len() - 1, self.pairs().map(|(tail, head)| (head, tail)).collect())
    }

    /// Numbers the strongly connected components, and counts them. This is Kosaraju's algorithm
    /// without recursion, since a hillside can be a million nodes deep.
    pub(crate) fn components(&self) -> (Vec<Node>, usize) {
        let count = self.starts.len() - 1;
        let mut finished = Vec::with_capacity(count);
        let mut seen = FixedBitSet::with_capacity(count);
        let mut path = Vec::new();
        for root in (0..count as u32).map(Node) {
            if !seen.put(root.index()) {
                path.push((root, self.from(root).iter()));
            }
            while let Some((node, heads)) = path.last_mut() {
                if let Some(head) = heads.find(|head| !seen[head.index()]) {
                    seen.insert(head.index());
                    path.push((*head, self.from(*head).iter()));
                } else {
                    finished.push(*node);
                    path.pop();
                }
            }
        }
        let reversed = self.reversed();
        let mut component = vec![Node(0); count];
        let mut found = 0;
        seen.clear();
        let mut waiting = Vec::new();
        for root in finished.into_iter().rev() {
            if !seen.put(root.index()) {
                waiting.push(root);
                while let Some(node) = waiting.pop() {
                    component[node.index()] = Node(found);
                    for tail in reversed.from(node) {
                        if !seen.put(tail.index()) {
                            waiting.push(*tail);
                        }
                    }
                }
                found += 1;
            }
        }
        (component, found as usize)
    }
}
