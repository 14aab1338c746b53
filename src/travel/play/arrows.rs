//! The moves between regions, packed for quick walking.

use fixedbitset::FixedBitSet;

use super::graph::Region;

/// For each region, the regions that its arrows point at.
#[derive(Debug)]
pub struct Arrows {
    starts: Vec<u32>,
    heads: Vec<Region>,
}

impl Arrows {
    pub fn new(regions: usize, mut pairs: Vec<(Region, Region)>) -> Self {
        pairs.sort_unstable();
        pairs.dedup();
        let mut starts = vec![0; regions + 1];
        pairs.iter().for_each(|(tail, _)| starts[tail.index() + 1] += 1);
        (0..regions).for_each(|region| starts[region + 1] += starts[region]);
        Self { starts, heads: pairs.into_iter().map(|(_, head)| head).collect() }
    }

    #[inline]
    pub fn from(&self, region: Region) -> &[Region] {
        &self.heads[self.starts[region.index()] as usize..self.starts[region.index() + 1] as usize]
    }

    pub fn pairs(&self) -> impl Iterator<Item = (Region, Region)> {
        let tails = (0..self.starts.len() as u32 - 1).map(Region);
        tails.flat_map(|tail| self.from(tail).iter().map(move |head| (tail, *head)))
    }

    pub fn reversed(&self) -> Self {
        Self::new(self.starts.len() - 1, self.pairs().map(|(tail, head)| (head, tail)).collect())
    }

    /// Numbers the strongly connected components, and counts them. This is Kosaraju's algorithm without recursion,
    /// since a hillside can be a million regions deep.
    pub fn components(&self) -> (Vec<Region>, usize) {
        let count = self.starts.len() - 1;
        let (mut finished, mut seen) = (Vec::with_capacity(count), FixedBitSet::with_capacity(count));
        let mut path = Vec::new();
        for root in (0..count as u32).map(Region) {
            path.extend((!seen.put(root.index())).then(|| (root, self.from(root).iter())));
            while let Some((region, heads)) = path.last_mut() {
                if let Some(head) = heads.find(|head| !seen.put(head.index())) {
                    path.push((*head, self.from(*head).iter()));
                } else {
                    finished.push(*region);
                    path.pop();
                }
            }
        }
        let (reversed, mut component, mut found) = (self.reversed(), vec![Region(0); count], 0);
        seen.clear();
        let mut waiting = Vec::new();
        for root in finished.into_iter().rev() {
            if !seen.put(root.index()) {
                waiting.push(root);
                while let Some(region) = waiting.pop() {
                    component[region.index()] = Region(found);
                    waiting.extend(reversed.from(region).iter().filter(|tail| !seen.put(tail.index())));
                }
                found += 1;
            }
        }
        (component, found as usize)
    }
}
