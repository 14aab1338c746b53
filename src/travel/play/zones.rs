//! Divides some of a sheet's squares into zones, and lists the passages between them with what
//! stands in each.
//!
//! Unlike the search's regions, zones include the squares that the party cannot stand on, and
//! passages include the moves that it is refused. That is what it takes to say *why* it does not
//! get somewhere.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::PartyMove;
use crate::plan::{Edge, FloorPlan, Plan};
use crate::sheet::{Direction, FloorKey, Kind, Place, Size, Square, Thing, ThingKey};
use crate::travel::{
    Body, Cancel, Cancelled, Gates, Move, MoveKind, Mover, PitRule, Reason, landing_of_air,
    try_landing,
};

/// More passages than this would take over 100 MiB.
const MOST_PASSAGES: usize = 1_000_000;

/// Squares among which the party walks freely, or a patch that it cannot stand on for one reason,
/// or a gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Zone(pub u32);

#[derive(Debug, Clone, Copy)]
pub(crate) struct ZoneFacts {
    pub first: Place,
    pub squares: usize,
    pub can_stand: bool,
}

/// A way into a zone, which may be blocked.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ZonePassage {
    pub from: Place,
    pub to: Place,
    /// `None` if it comes from outside the squares that were divided.
    pub source: Option<Zone>,
    pub target: Zone,
    pub obstacle: Option<Obstacle>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// A gate or a cover that would have to be otherwise than it is.
    Gate(ThingKey),
    /// The passage function refuses the move, whatever the gates do.
    Refusal(Reason),
    /// A few squares of rock where a corridor ends, by the first of them.
    Plug(Square),
    /// Stairs in the zone, that nothing leads back to.
    LoneStairs(ThingKey),
    /// Stairs, a pit or a teleporter whose far end is gone.
    Dangling(ThingKey),
    /// Nothing leads into the zone at all.
    Sealed,
}

#[derive(Debug)]
pub(crate) struct Zones {
    /// For each square its zone plus one, or 0.
    labels: FxHashMap<FloorKey, (Size, Vec<u32>)>,
    pub facts: Vec<ZoneFacts>,
    /// In order of source, then of target.
    pub passages: Vec<ZonePassage>,
}

impl Zone {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Zones {
    /// `squares_of` gives the open squares to divide on each floor. `None` if they are too broken
    /// up.
    pub(crate) fn divide(
        plan: &Plan,
        squares_of: impl Fn(FloorPlan) -> FixedBitSet,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Cancelled> {
        let body = Body::party(plan.rules());
        let gates = Gates::open_with(PitRule::ThoseWithLandingsAreFloor);
        let mover = Mover { plan, body: &body, gates: &gates };
        let mut zones =
            Self { labels: FxHashMap::default(), facts: Vec::new(), passages: Vec::new() };
        for floor in plan.floors() {
            zones.label(mover, floor, &squares_of(floor), cancel)?;
            if zones.facts.len() > MOST_PASSAGES {
                return Ok(None);
            }
        }
        let things = || plan.sheet().things.values();
        let landings: FxHashSet<_> = things().filter_map(|gate| plan.landing(gate)).collect();
        for floor in plan.floors() {
            for square in zones.borders(floor) {
                cancel.check()?;
                zones.add_passages(mover, square.on(floor.handle), &landings);
                if zones.passages.len() > MOST_PASSAGES {
                    return Ok(None);
                }
            }
        }
        zones.passages.sort_by_key(|passage| (passage.source, passage.target));
        Ok(Some(zones))
    }

    pub(crate) fn of(&self, place: Place) -> Option<Zone> {
        let (size, labels) = self.labels.get(&place.floor)?;
        labels[size.index(place.square)?].checked_sub(1).map(Zone)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Zone> + use<> {
        (0..self.facts.len() as u32).map(Zone)
    }

    /// The passages out of a zone, or with `None` those in from outside.
    pub(crate) fn leaving(&self, source: Option<Zone>) -> &[ZonePassage] {
        let first = self.passages.partition_point(|passage| passage.source < source);
        &self.passages[first..self.passages.partition_point(|passage| passage.source <= source)]
    }

    /// The zones from which a trigger is fired, or that any other thing stands in.
    pub(crate) fn holding<'a>(
        &'a self,
        plan: &'a Plan,
        thing: &Thing,
    ) -> impl Iterator<Item = Zone> + use<'a> {
        let floor = thing.floor;
        plan.floor(floor).firing_squares(thing).filter_map(move |square| self.of(square.on(floor)))
    }

    /// Adds a passage that is no move, if it leads from one zone, or from outside, into another.
    pub(crate) fn add(&mut self, from: Place, to: Place, obstacle: Option<Obstacle>) {
        let source = self.of(from);
        if let Some(target) = self.of(to).filter(|target| source != Some(*target)) {
            self.passages.push(ZonePassage { from, to, source, target, obstacle });
        }
    }

    fn label(
        &mut self,
        mover: Mover,
        floor: FloorPlan,
        squares: &FixedBitSet,
        cancel: &Cancel,
    ) -> Result<(), Cancelled> {
        if squares.is_clear() {
            return Ok(());
        }
        let size = floor.size();
        let mut waiting = Vec::new();
        let mut labels = vec![0; size.area()];
        for index in squares.ones() {
            if labels[index] != 0 {
                continue;
            }
            let first = size.square(index);
            let refusal = refusal_at(mover, floor, first);
            let label = self.facts.len() as u32 + 1;
            let mut count = 0;
            labels[index] = label;
            waiting.push(first);
            while let Some(here) = waiting.pop() {
                cancel.check()?;
                count += 1;
                for side in Direction::ALL {
                    let next = size
                        .index(here.toward(side))
                        .filter(|next| squares[*next] && labels[*next] == 0);
                    if let Some(next) =
                        next.filter(|_| are_joined(mover, floor, here, side, refusal))
                    {
                        labels[next] = label;
                        waiting.push(here.toward(side));
                    }
                }
            }
            self.facts.push(ZoneFacts {
                first: first.on(floor.handle),
                squares: count,
                can_stand: refusal.is_none(),
            });
        }
        self.labels.insert(floor.handle, (size, labels));
        Ok(())
    }

    /// The open squares of a floor from which a move may lead into another zone, in reading order.
    fn borders(&self, floor: FloorPlan) -> Vec<Square> {
        let size = floor.size();
        let mut borders = FixedBitSet::with_capacity(size.area());
        let jumps = floor
            .things()
            .filter(|(_, thing)| thing.kind.leads_elsewhere() || thing.wants_landing());
        borders.extend(
            jumps
                .filter(|(_, thing)| floor.is_open(thing.at))
                .filter_map(|(_, thing)| size.index(thing.at)),
        );
        for air in floor.air() {
            let rim = air.sides().into_iter().filter(|it| floor.is_open(*it) && !floor.is_air(*it));
            borders.extend(rim.filter_map(|it| size.index(it)));
        }
        let labels = self.labels.get(&floor.handle).map_or(&[][..], |(_, labels)| labels);
        for (index, label) in labels.iter().enumerate().filter(|(_, label)| **label != 0) {
            for side in size.square(index).sides() {
                borders.extend(
                    size.index(side)
                        .filter(|beside| labels[*beside] != *label && floor.is_open(side)),
                );
            }
        }
        borders.ones().map(|index| size.square(index)).collect()
    }

    fn add_passages(&mut self, mover: Mover, from: Place, landings: &FxHashSet<Place>) {
        let plan = mover.plan;
        let floor = plan.floor(from.floor);
        let mut carried_off_by = None;
        for (key, gate) in floor.things_at(from.square).filter(|(_, gate)| gate.wants_landing()) {
            let Some(landing) = plan.landing(gate) else { continue };
            let refusal =
                try_landing(plan, landing).err().map(|stop| Obstacle::Refusal(stop.reason));
            let is_open = plan.starts_open(key);
            self.add(
                from,
                foot_of_air(plan, landing),
                refusal.or((!is_open).then_some(Obstacle::Gate(key))),
            );
            // A party that is put down on a teleporter stays there, and can step off.
            let holds_party =
                gate.kind == Kind::Teleporter && (refusal.is_some() || landings.contains(&from));
            carried_off_by = carried_off_by.or((is_open && !holds_party).then_some(key));
        }
        let source = self.of(from);
        for Move { kind, to, outcome } in mover.moves(from) {
            let there = plan.floor(to.floor);
            if !there.is_air(to.square) && self.of(to).is_none_or(|zone| Some(zone) == source) {
                continue;
            }
            let how = match kind {
                MoveKind::Step(direction) => PartyMove::Step(direction),
                _ => PartyMove::Stairs(0),
            };
            let shut = how.barriers(plan, to).into_iter().find(|key| !plan.starts_open(*key));
            let pit = there
                .things_at(to.square)
                .find(|(_, pit)| pit.kind == Kind::Pit)
                .map(|(key, _)| key);
            let obstacle = match outcome.map_err(|stop| stop.reason) {
                Err(Reason::Pit) => pit.map(Obstacle::Gate),
                Err(reason) => Some(Obstacle::Refusal(reason)),
                Ok(()) => {
                    shut.or(carried_off_by.filter(|_| kind != MoveKind::Stairs)).map(Obstacle::Gate)
                }
            };
            if outcome.is_ok() && there.is_air(to.square) {
                // The party falls through it, and would get across if it were floor.
                self.add(from, to, Some(Obstacle::Refusal(Reason::Air { is_chasm: false })));
                if !floor.is_air(from.square) {
                    self.add(from, foot_of_air(plan, to), obstacle);
                }
            } else if !floor.is_air(from.square) || source.is_some() {
                self.add(from, to, obstacle);
            }
        }
    }
}

/// Where a party that is put on a square comes to rest, if only air moves it.
pub(super) fn foot_of_air(plan: &Plan, mut place: Place) -> Place {
    while let Some(landing) = landing_of_air(plan, place) {
        place = landing;
    }
    place
}

/// The gate or cover on a square.
pub(crate) fn gate_at(floor: FloorPlan, square: Square) -> Option<ThingKey> {
    let standing =
        floor.things_at(square).filter(|(_, thing)| thing.kind.is_gate() && thing.side.is_none());
    floor.barriers_at(square).chain(standing).next().map(|(key, _)| key)
}

/// Why the party cannot stay on a square, if it cannot.
fn refusal_at(mover: Mover, floor: FloorPlan, square: Square) -> Option<&'static str> {
    if floor.is_air(square) {
        Some("air")
    } else {
        mover.stand(floor, square).err().map(Reason::code)
    }
}

/// Whether the square on one side of `here` is in its zone. `refusal` is why the party cannot stand
/// in that zone.
fn are_joined(
    mover: Mover,
    floor: FloorPlan,
    here: Square,
    side: Direction,
    refusal: Option<&str>,
) -> bool {
    if floor.joins_freely(here, side) {
        return true;
    }
    let there = here.toward(side);
    if floor.edge(here, side) == Edge::Wall || floor.doors_in_edge(here.side(side)).next().is_some()
    {
        return false;
    }
    let are_both_clear = floor.is_clear(here) && floor.is_clear(there);
    if !are_both_clear && gate_at(floor, here) != gate_at(floor, there) {
        return false;
    }
    match refusal {
        Some(_) => refusal_at(mover, floor, there) == refusal,
        None => {
            !floor.is_air(there)
                && mover.step(floor, here, side).is_ok()
                && mover.step(floor, there, side.opposite()).is_ok()
        }
    }
}
