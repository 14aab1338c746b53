//! The regions of a sheet as a graph, with the barriers on them and the triggers that they fire.
//!
//! A switch is a region of its own, a dead end off the one that it stands in. Going into it is
//! pulling it, so the search has only one sort of trigger, and a play can walk past any switch.
//!
//! So is a waiting door that stands in an edge: a *doorway*, which the party can enter while the
//! door is open. It can always go back from there, even if it could not once it is through.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::barriers::Barriers;
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::adjacency::Adjacency;
use crate::travel::play::PartyMove;
pub(crate) use crate::travel::play::regions::Region;
use crate::travel::play::regions::Regions;
use crate::travel::play::scan::{self, BARE, Scanned};
use crate::travel::play::witness::Leg;
use crate::travel::{Cancel, Cancelled, Gates};

/// A set of triggers, by their numbers.
pub(crate) type Fired = FixedBitSet;

#[derive(Debug)]
pub(crate) struct Graph {
    pub next: Adjacency,
    pub prior: Adjacency,
    /// Each region's entry in `feature_table`.
    pub features: Vec<u32>,
    pub feature_table: Vec<Features>,
    pub barriers: Vec<Barrier>,
    /// How many triggers there are. Only those count that some barrier waits on.
    pub triggers: usize,
    pub start: Region,
    /// The exits, or if the sheet has none, the start.
    pub goals: FixedBitSet,
}

/// The graph of a sheet without mechanisms, with what its numbers stand for.
#[derive(Debug)]
pub(crate) struct PlainGraph {
    pub graph: Graph,
    pub triggers: Vec<ThingKey>,
    /// For the region of each switch, how to pull it.
    pub pulls: FxHashMap<Region, Leg>,
    /// The region of each doorway, with the two squares of a step through it.
    pub doorways: Vec<(Region, Place, Place)>,
}

/// What sets a square apart from its neighbours for the search.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Features {
    pub barriers: Vec<usize>,
    /// The triggers that those barriers wait on.
    pub needs: Vec<usize>,
    pub fires: Vec<usize>,
}

/// A waiting door or cover.
#[derive(Debug)]
pub(crate) struct Barrier {
    pub thing: ThingKey,
    pub needs: Vec<usize>,
}

impl PlainGraph {
    pub(crate) fn scan(
        plan: &Plan,
        start: Place,
        cancel: &Cancel,
    ) -> Result<(Regions, Self), Cancelled> {
        let mut barriers = Barriers::of(plan);
        let Scanned { regions, mut features, mut moves, door_steps } =
            scan::regions(plan, Gates::OPEN, &mut barriers, cancel)?;
        let mut pulls = FxHashMap::default();
        for trigger in std::mem::take(&mut barriers.switches) {
            let switch = barriers.triggers[trigger];
            let place = plan.thing(switch).place();
            let Some(around) = regions.of(place) else { continue };
            let own = Region(features.len() as u32);
            features
                .push(barriers.number(Features { fires: vec![trigger], ..Features::default() }));
            moves.extend([(around, own), (own, around)]);
            pulls.insert(own, Leg::moving_from(place, PartyMove::pulling(plan, switch)));
        }
        let mut doorways = Vec::new();
        let mut doorway_of = FxHashMap::default();
        for &(from, direction) in &door_steps {
            let to = from.toward(direction);
            let Some((near, far)) = regions.of(from).zip(regions.of(to)) else { continue };
            let side = from.square.side(direction);
            let own = *doorway_of.entry((from.floor, side.as_stored())).or_insert_with(|| {
                let doors = barriers.features_of(plan.floor(from.floor).doors_in_edge(side));
                features.push(barriers.number(doors));
                Region(features.len() as u32 - 1)
            });
            moves.extend([(near, own), (own, near), (own, far)]);
            doorways.push((own, from, to));
        }
        let mut goals = regions.goals(plan, start);
        goals.grow(features.len());
        let next = Adjacency::new(features.len(), moves);
        let graph = Graph {
            prior: next.reversed(),
            next,
            features,
            start: regions.of(start).expect("the party can stand on its start"),
            feature_table: barriers.take_feature_table(),
            barriers: barriers.barriers,
            triggers: barriers.triggers.len(),
            goals,
        };
        Ok((regions, Self { graph, triggers: barriers.triggers, pulls, doorways }))
    }
}

impl Graph {
    pub(crate) fn len(&self) -> usize {
        self.features.len()
    }

    pub(crate) fn no_triggers(&self) -> Fired {
        Fired::with_capacity(self.triggers)
    }

    pub(crate) fn no_regions(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.len())
    }

    #[inline]
    pub(crate) fn features(&self, region: Region) -> &Features {
        &self.feature_table[self.features[region.index()] as usize]
    }

    #[inline]
    pub(crate) fn is_bare(&self, region: Region) -> bool {
        self.features[region.index()] == BARE
    }

    /// The triggers that must have fired for the party to stand in a region.
    #[inline]
    pub(crate) fn needs(&self, region: Region) -> impl Iterator<Item = usize> {
        self.features(region).needs.iter().copied()
    }

    pub(crate) fn opens(&self, barrier: usize, fired: &Fired) -> bool {
        self.barriers[barrier].needs.iter().all(|trigger| fired[*trigger])
    }

    /// The triggers that any barrier waits on which can be come to from these regions.
    pub(crate) fn needed_beyond(&self, mut waiting: Vec<Region>) -> Fired {
        let mut needed = self.no_triggers();
        let mut seen = self.no_regions();
        while let Some(region) = waiting.pop() {
            needed.extend(self.needs(region));
            for next in self.next.from(region) {
                if !seen.put(next.index()) {
                    waiting.push(*next);
                }
            }
        }
        needed
    }

    /// The regions from which a goal can be reached through only those that `passable` admits.
    pub(crate) fn leading_to_goal(&self, passable: impl Fn(Region) -> bool) -> FixedBitSet {
        let mut leading = self.goals.clone();
        let mut waiting: Vec<_> = leading.ones().map(|goal| Region(goal as u32)).collect();
        while let Some(region) = waiting.pop() {
            if !passable(region) {
                continue;
            }
            for prior in self.prior.from(region) {
                if !leading.put(prior.index()) {
                    waiting.push(*prior);
                }
            }
        }
        leading
    }
}
