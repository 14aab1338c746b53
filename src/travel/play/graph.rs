//! The regions of a sheet as a graph, with the locks on them and the triggers that they fire.

use fixedbitset::FixedBitSet;

use crate::sheet::ThingKey;

/// A set of squares within which the party can get from any one to any other, opening and firing nothing new.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region(pub u32);

/// A set of triggers, by their place in [`Graph::triggers`].
pub type Fired = FixedBitSet;

#[derive(Debug)]
pub struct Graph {
    pub next: Arrows,
    pub prior: Arrows,
    /// Each region's entry in `furnishings`; 0 is the bare one.
    pub furnishing: Vec<u32>,
    pub furnishings: Vec<Furnishing>,
    pub locks: Vec<Lock>,
    /// Only the triggers that some lock waits on. The others change nothing by firing.
    pub triggers: Vec<ThingKey>,
    pub start: Region,
    pub goals: FixedBitSet,
}

/// What sets a square apart from its neighbours for the search.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Furnishing {
    pub locks: Vec<usize>,
    /// The triggers that those locks wait on.
    pub needs: Vec<usize>,
    pub fires: Vec<usize>,
}

/// A locked door or cover.
#[derive(Debug)]
pub struct Lock {
    pub thing: ThingKey,
    pub needs: Vec<usize>,
}

/// For each region, the regions that its arrows point at.
#[derive(Debug)]
pub struct Arrows {
    starts: Vec<u32>,
    heads: Vec<Region>,
}

impl Region {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.furnishing.len()
    }

    pub fn no_triggers(&self) -> Fired {
        Fired::with_capacity(self.triggers.len())
    }

    pub fn no_regions(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.len())
    }

    #[inline]
    pub fn furnishing(&self, region: Region) -> &Furnishing {
        &self.furnishings[self.furnishing[region.index()] as usize]
    }

    /// The triggers that must have fired for the party to stand in a region.
    #[inline]
    pub fn needs(&self, region: Region) -> impl Iterator<Item = usize> {
        self.furnishing(region).needs.iter().copied()
    }

    pub fn opens(&self, lock: usize, fired: &Fired) -> bool {
        self.locks[lock].needs.iter().all(|trigger| fired[*trigger])
    }

    /// The triggers that any lock waits on which can be come to from these regions.
    pub fn needed_beyond(&self, mut waiting: Vec<Region>) -> Fired {
        let (mut needed, mut seen) = (self.no_triggers(), self.no_regions());
        while let Some(region) = waiting.pop() {
            needed.extend(self.needs(region));
            waiting.extend(self.next.from(region).iter().filter(|next| !seen.put(next.index())));
        }
        needed
    }

    /// The regions from which a goal can be reached through only those that `passable` admits.
    pub fn leading_to_goal(&self, passable: impl Fn(Region) -> bool) -> FixedBitSet {
        let mut leading = self.goals.clone();
        let mut waiting: Vec<_> = leading.ones().map(|goal| Region(goal as u32)).collect();
        while let Some(region) = waiting.pop() {
            if passable(region) {
                waiting.extend(self.prior.from(region).iter().filter(|prior| !leading.put(prior.index())));
            }
        }
        leading
    }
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
