//! Where a trapped party can end up. Soft-locks that end in the same place, for the same lack, are
//! one fault.

use super::regions::Region;
use crate::travel::adjacency::{Adjacency, Node};

/// Regions that all lead to each other, in order.
pub(crate) type Component = Vec<Region>;

pub(crate) struct Drift {
    /// The component that the party lands in.
    pub landing: Component,
    /// Those that it can go on to and never leave, in order.
    pub dead_ends: Vec<Component>,
}

impl Drift {
    /// `moves` are all that a party in `landing` could go on to make.
    pub(crate) fn from(landing: Region, moves: &[(Region, Region)]) -> Self {
        // They are numbered afresh, so that the work does not grow with the rest of the sheet.
        let mut regions: Vec<_> =
            moves.iter().flat_map(|(from, to)| [*from, *to]).chain([landing]).collect();
        regions.sort_unstable();
        regions.dedup();
        let node = |region: Region| Node(regions.partition_point(|other| *other < region) as u32);
        let graph = Adjacency::new(
            regions.len(),
            moves.iter().map(|(from, to)| (node(*from), node(*to))).collect(),
        );
        let (component, count) = graph.components();

        let mut components = vec![Component::new(); count];
        for (region, number) in regions.iter().zip(&component) {
            components[number.index()].push(*region);
        }
        let landing = components[component[node(landing).index()].index()].clone();
        for (from, to) in graph.pairs() {
            if component[from.index()] != component[to.index()] {
                components[component[from.index()].index()].clear();
            }
        }
        components.retain(|component| !component.is_empty());
        components.sort_unstable();
        Self { landing, dead_ends: components }
    }
}
