//! Where the party is safe from a pack, with every door and cover open.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::walks::{BarredGates, Next, Walks};
use crate::plan::Plan;
use crate::sheet::{Name, Place, ThingKey};
use crate::travel::adjacency::Node;
use crate::travel::{BlockRouter, Blocks, Body, Cancel, Cancelled, Gates, Mover, Stop};

/// The nearest square to which no member of a pack has a route.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refuge {
    /// The party's way there, from the pack's own square.
    pub path: Vec<Place>,
}

/// All that there is to say about running from one pack.
pub struct Shelter {
    pub refuge: Option<Refuge>,
    /// Each sort of monster in the pack, with what keeps it from the refuge. It is empty if there is
    /// no refuge.
    pub stops: Vec<(Body, Option<Stop>)>,
    blocks: Blocks,
    /// The blocks that some member has a route to.
    hunted: FixedBitSet,
}

/// Finds the refuges of one sheet. What it learns of a body serves every pack.
struct RefugeFinder<'a> {
    plan: &'a Plan,
    blocks: &'a Blocks,
    routers: BTreeMap<&'a Name, BlockRouter<'a>>,
    /// The block of each spot of the walks that it has come to.
    block_of: Vec<Option<Node>>,
    /// For each search that found no refuge, the blocks that it went through. No move leaves them.
    exhausted: Vec<FixedBitSet>,
}

impl Refuge {
    pub fn at(&self) -> Place {
        self.path[self.steps()]
    }

    pub fn steps(&self) -> usize {
        self.path.len() - 1
    }

    /// The refuge of each pack that has one.
    pub(super) fn of_every_pack(
        plan: &Plan,
        walks: &mut Walks,
        cancel: &Cancel,
    ) -> Result<BTreeMap<ThingKey, Self>, Cancelled> {
        let blocks = Blocks::however_many(plan, cancel)?;
        let bodies = Body::monsters(plan.rules());
        let mut finder = RefugeFinder::new(plan, &blocks, &bodies);
        let mut refuges = BTreeMap::new();
        for pack in plan.packs() {
            let hunted = finder.hunted_by(pack);
            if let Some(refuge) = finder.nearest(pack, &hunted, walks, cancel)? {
                refuges.insert(pack, refuge);
            }
        }
        Ok(refuges)
    }
}

impl Shelter {
    pub fn from(plan: &Plan, pack: ThingKey, cancel: &Cancel) -> Result<Self, Cancelled> {
        let blocks = Blocks::however_many(plan, cancel)?;
        let mut bodies = Body::monsters(plan.rules());
        bodies.retain(|body| plan.thing(pack).members.contains(&body.name));
        let mut finder = RefugeFinder::new(plan, &blocks, &bodies);
        let hunted = finder.hunted_by(pack);
        let party = Body::party(plan.rules());
        let refuge = finder.nearest(pack, &hunted, &mut Walks::new(plan, &party), cancel)?;

        let mut stops = Vec::new();
        if let Some(refuge) = &refuge {
            for body in &bodies {
                stops.push((body.clone(), refuge.what_stops(plan, body, cancel)?));
            }
        }
        Ok(Self { refuge, stops, blocks, hunted })
    }

    /// Whether the party can stand on a square to which no member has a route. It must be given the
    /// plan that it was found in.
    pub fn is_safe(&self, plan: &Plan, place: Place) -> bool {
        self.blocks.at(plan, place).is_some_and(|block| !self.hunted.contains(block.index()))
            && can_stand(plan, place)
    }
}

impl Refuge {
    /// What stops a body that runs after the party. Where the party is carried off by a pit or a
    /// teleporter, it is the first obstacle on the body's own best way, if it has any way at all.
    fn what_stops(
        &self,
        plan: &Plan,
        body: &Body,
        cancel: &Cancel,
    ) -> Result<Option<Stop>, Cancelled> {
        let mover = Mover { plan, body, gates: Gates::OPEN };
        if let Err(stop) = mover.stand_at(self.path[0]) {
            return Ok(Some(stop));
        }
        for &[from, to] in self.path.array_windows() {
            match mover
                .moves(from)
                .filter(|way| way.to == to)
                .min_by_key(|way| way.outcome.is_err())
            {
                Some(way) if way.outcome.is_err() => return Ok(way.outcome.err()),
                Some(_) => {}
                None => break,
            }
        }
        Ok(mover.obstacle(self.path[0], self.at().into(), cancel)?.stop)
    }
}

impl<'a> RefugeFinder<'a> {
    fn new(plan: &'a Plan, blocks: &'a Blocks, bodies: &'a [Body]) -> Self {
        let mut routers = BTreeMap::new();
        for body in bodies {
            let mover = Mover { plan, body, gates: Gates::OPEN };
            routers.insert(&body.name, BlockRouter::new(mover, blocks));
        }
        Self { plan, blocks, routers, block_of: Vec::new(), exhausted: Vec::new() }
    }

    /// The blocks that some member of a pack has a route to. Nowhere is known to be safe from a
    /// monster that the rules do not have.
    fn hunted_by(&mut self, pack: ThingKey) -> FixedBitSet {
        let pack = self.plan.thing(pack);
        let mut hunted = FixedBitSet::with_capacity(self.blocks.areas.len());
        for member in &pack.members {
            match self.routers.get_mut(member) {
                Some(router) => hunted.union_with(&router.reach(pack.place())),
                None => hunted.insert_range(..),
            }
        }
        hunted
    }

    fn nearest(
        &mut self,
        pack: ThingKey,
        hunted: &FixedBitSet,
        walks: &mut Walks,
        cancel: &Cancel,
    ) -> Result<Option<Refuge>, Cancelled> {
        let plan = self.plan;
        let origin = plan.thing(pack).place();
        let Some(home) = self.blocks.at(plan, origin) else { return Ok(None) };
        if self.exhausted.iter().any(|seen| seen[home.index()] && seen.is_subset(hunted)) {
            return Ok(None);
        }
        let mut found = None;
        let mut seen = FixedBitSet::with_capacity(self.blocks.areas.len());
        walks.spread(&[origin], &BarredGates::default(), cancel, |spot, place| {
            if self.block_of.len() <= spot.index() {
                self.block_of.resize(spot.index() + 1, None);
            }
            let known = &mut self.block_of[spot.index()];
            *known = known.or_else(|| self.blocks.at(plan, place));
            seen.extend(known.map(Node::index));
            if known.is_none_or(|block| hunted[block.index()]) || !can_stand(plan, place) {
                return Next::GoOn;
            }
            found = Some(spot);
            Next::Stop
        })?;
        if found.is_none() && can_stand(plan, origin) {
            self.exhausted.push(seen);
        }
        Ok(found.map(|spot| Refuge { path: walks.way_to(spot) }))
    }
}

fn can_stand(plan: &Plan, place: Place) -> bool {
    Mover { plan, body: &Body::party(plan.rules()), gates: Gates::OPEN }.stand_at(place).is_ok()
}
