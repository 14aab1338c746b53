//! The tree of the ways by which the bound first came to each region.

use std::cmp::Reverse;

use crate::travel::play::model::{Prepared, Transition};
use crate::travel::play::regions::Region;

pub(super) struct Tree {
    /// How many regions each one leads to, counting itself.
    sizes: Vec<usize>,
    /// Each region's place in a walk of the tree that finishes the smaller branches first.
    positions: Vec<usize>,
    /// How many gates lie between each region and the main way, which follows the largest branch.
    seclusion: Vec<usize>,
}

impl Tree {
    pub(super) fn new(sheet: &Prepared) -> Self {
        let count = sheet.model.regions();
        let mut tree =
            Self { sizes: vec![1; count], positions: vec![0; count], seclusion: vec![0; count] };
        let mut branches = vec![Vec::<&Transition>::new(); count];
        for &id in sheet.bound.ways_in.iter().rev() {
            let way = &sheet.model.transitions[id];
            tree.sizes[way.from.index()] += tree.size(way.to);
            branches[way.from.index()].push(way);
        }
        let mut waiting = vec![(sheet.model.start.region, true)];
        let mut position = 0;
        while let Some((region, is_main)) = waiting.pop() {
            tree.positions[region.index()] = position;
            position += 1;
            let branches = &mut branches[region.index()];
            branches.sort_by_key(|way| Reverse(tree.size(way.to)));
            for (rank, way) in branches.iter().enumerate() {
                let stays_main = is_main && rank == 0;
                let is_gated = way.ops.iter().any(|op| op.changes().is_empty());
                let gates = usize::from(is_gated && !stays_main);
                tree.seclusion[way.to.index()] = tree.seclusion(region) + gates;
                waiting.push((way.to, stays_main));
            }
        }
        tree
    }

    pub(super) fn size(&self, region: Region) -> usize {
        self.sizes[region.index()]
    }

    pub(super) fn position(&self, region: Region) -> usize {
        self.positions[region.index()]
    }

    pub(super) fn seclusion(&self, region: Region) -> usize {
        self.seclusion[region.index()]
    }
}
