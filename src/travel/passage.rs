//! The one passage function: may this body go from a square to its neighbour, and if not, why?

use std::collections::BTreeMap;

use super::{Body, Reason, Stop};
use crate::plan::{Crossing, Edge, FloorPlan, Plan};
use crate::sheet::{Direction, Kind, Length, Name, Place, Side, Square, Thing, ThingKey};

/// A body on a plan, with its gates in some state.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    pub plan: &'a Plan,
    pub body: &'a Body,
    pub gates: &'a Gates,
}

/// Which gates and covers are not as the sheet starts them. By default no trigger has fired.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Gates {
    /// Whether every door and cover is open.
    pub all_open: bool,
    /// `true` for open to everyone, `false` for shut to everyone.
    pub forced: BTreeMap<ThingKey, bool>,
    pub pits: PitRule,
}

/// How the passage function takes air, pits and teleporters. A chasm stops walkers under all three.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PitRule {
    /// Air and open pits stop walkers, and an open teleporter stops a plain step of the party's.
    /// [`Mover::jumps`] has the moves by which the party goes through them.
    #[default]
    AsTheyAre,
    /// Air, teleporters, and pits that say where they land, count as floor.
    ThoseWithLandingsAreFloor,
    /// All count as floor, for a caller that works out their effect itself.
    AllAreFloor,
}

impl Gates {
    pub(crate) const OPEN: &Self = &Self::open_with(PitRule::AsTheyAre);

    pub(crate) const fn open_with(pits: PitRule) -> Self {
        Self { all_open: true, forced: BTreeMap::new(), pits }
    }

    pub(crate) fn with_pits_as_floor(&self) -> Self {
        Self { pits: PitRule::AllAreFloor, ..self.clone() }
    }

    /// Whether a gate or a cover is open, as this body finds it.
    pub fn is_open(&self, plan: &Plan, key: ThingKey, body: &Body) -> bool {
        let gate = plan.thing(key);
        match self.forced.get(&key) {
            Some(is_open) => *is_open,
            None if self.all_open && gate.kind.is_barrier() => true,
            None if gate.kind == Kind::Cover && body.class.is_some() => gate.open == Some(true),
            None => plan.starts_open(key),
        }
    }
}

/// Where a pit or a teleporter puts the party, if the party can stand there.
pub(crate) fn good_landing(plan: &Plan, gate: &Thing) -> Option<Place> {
    let landing = plan.landing(gate)?;
    try_landing(plan, landing).ok().map(|()| landing)
}

/// Where a square of air puts the party. `None` if it is not air, or is a chasm: air under which,
/// perhaps through more air, there is nowhere to stand.
pub(crate) fn landing_of_air(plan: &Plan, air: Place) -> Option<Place> {
    let landing = plan.under_air(air)?;
    let gates = &Gates::open_with(PitRule::ThoseWithLandingsAreFloor);
    let party = Mover { plan, body: &Body::party(plan.rules()), gates };
    let mut place = landing;
    // Floors can lie under each other in a ring, and such a fall would never end.
    for _ in 0..plan.sheet().floors.len() {
        let floor = plan.floor(place.floor);
        party.fit_on(floor, place.square).ok()?;
        if !floor.is_air(place.square) {
            return Some(landing);
        }
        place = plan.under_air(place)?;
    }
    None
}

/// Whether the party could be put on a square by a pit or a teleporter.
pub(crate) fn try_landing(plan: &Plan, landing: Place) -> Result<(), Stop> {
    let gates = &Gates::open_with(PitRule::ThoseWithLandingsAreFloor);
    Mover { plan, body: &Body::party(plan.rules()), gates }.stand_at(landing)
}

impl Mover<'_> {
    /// One straight move.
    #[inline]
    pub fn step(&self, floor: FloorPlan, from: Square, direction: Direction) -> Result<(), Reason> {
        let to = from.toward(direction);
        let crossing = self.pass_edge(floor, from.side(direction))?;
        self.stand(floor, to)?;
        if !floor.is_clear(to) {
            self.step_onto_gates(floor, from, direction)?;
        }
        self.cross_heights(crossing)
    }

    /// Whether a body that can stand on a square can take a step from it. It is quick in the open.
    #[inline]
    pub(crate) fn can_step_on(&self, floor: FloorPlan, from: Square, direction: Direction) -> bool {
        floor.is_open(from.toward(direction))
            && (floor.joins_freely(from, direction) || self.step(floor, from, direction).is_ok())
    }

    /// The part of a move that matters only to a step: one-way doors and teleporters.
    fn step_onto_gates(
        &self,
        floor: FloorPlan,
        from: Square,
        direction: Direction,
    ) -> Result<(), Reason> {
        let to = from.toward(direction);
        for (key, door) in floor.doors_over(to) {
            let is_within = floor.door(key).is_some_and(|door| door.span.contains(from));
            if let Some(way) = door.one_way.filter(|way| *way != direction && !is_within) {
                return Err(Reason::OneWay(way));
            }
        }
        if self.gates.pits == PitRule::AsTheyAre && self.is_teleported_from(floor, to) {
            return Err(Reason::Teleporter);
        }
        Ok(())
    }

    /// Whether an open teleporter on a square would send this body away. Only the party is sent.
    fn is_teleported_from(&self, floor: FloorPlan, square: Square) -> bool {
        let sends = |(key, thing): (ThingKey, &Thing)| {
            thing.kind == Kind::Teleporter
                && self.is_open(key)
                && good_landing(self.plan, thing).is_some()
        };
        self.body.class.is_none() && floor.things_at(square).any(sends)
    }

    pub fn is_open(&self, gate: ThingKey) -> bool {
        self.gates.is_open(self.plan, gate, self.body)
    }

    /// The part of a move that asks only about the square it ends on.
    #[inline]
    pub fn stand(&self, floor: FloorPlan, square: Square) -> Result<(), Reason> {
        if floor.is_air(square) && !self.body.flies {
            if landing_of_air(self.plan, square.on(floor.handle)).is_none() {
                return Err(Reason::Air { is_chasm: true });
            }
            if self.gates.pits == PitRule::AsTheyAre {
                return Err(Reason::Air { is_chasm: false });
            }
        }
        self.fit_on(floor, square)
    }

    /// The same, with air taken for floor.
    #[inline]
    fn fit_on(&self, floor: FloorPlan, square: Square) -> Result<(), Reason> {
        if !floor.is_open(square) {
            return Err(Reason::Rock);
        }
        let upright = !floor.is_clear(square) && self.pass_things(floor, square)?;
        self.fit(self.body.width, floor.width(square), Reason::Width)?;
        let ceiling = floor.ceiling(square);
        let height = if upright { self.body.height } else { self.body.lowest };
        self.fit(height, ceiling, |opening| Reason::Height { opening, upright })
    }

    /// The part of a move that asks only about the edge it goes over.
    #[inline]
    pub(crate) fn cross(&self, floor: FloorPlan, side: Side) -> Result<(), Reason> {
        self.cross_heights(self.pass_edge(floor, side)?)
    }

    /// Asks whatever stands in an edge. Returns the heights there.
    #[inline]
    fn pass_edge(&self, floor: FloorPlan, side: Side) -> Result<Crossing, Reason> {
        match floor.edge(side.square, side.direction) {
            Edge::Rock => Err(Reason::Rock),
            Edge::Wall => Err(Reason::Wall),
            Edge::Filled(crossing) => self.pass_things_in_edge(floor, side).map(|()| crossing),
            Edge::Open(crossing) => Ok(crossing),
        }
    }

    /// Asks in the same order as for the things on a square.
    pub(crate) fn pass_things_in_edge(&self, floor: FloorPlan, side: Side) -> Result<(), Reason> {
        for (key, door) in floor.doors_in_edge(side) {
            if let Some(rule) = self.plan.rule_of(door) {
                self.pass_rule(key, rule)?;
            }
        }
        if let Some((key, _)) = floor.doors_in_edge(side).find(|(key, _)| !self.is_open(*key)) {
            return Err(Reason::Shut(key));
        }
        self.pass_screens(floor.things_in_edge(side))?;
        let mut ways = floor.doors_in_edge(side).filter_map(|(_, door)| door.one_way);
        match ways.find(|way| *way != side.direction) {
            Some(way) => Err(Reason::OneWay(way)),
            None => Ok(()),
        }
    }

    /// Asks any glass among some things, and then any bars.
    fn pass_screens<'t>(
        &self,
        things: impl Iterator<Item = (ThingKey, &'t Thing)>,
    ) -> Result<(), Reason> {
        let mut has_bars = false;
        for (_, thing) in things {
            if thing.kind == Kind::Glass {
                return Err(Reason::Glass);
            }
            has_bars |= thing.kind == Kind::Bars;
        }
        if has_bars {
            self.fit(self.body.width, self.plan.rules().measures.bar_gap, Reason::Bars)?;
        }
        Ok(())
    }

    #[inline]
    fn cross_heights(&self, crossing: Crossing) -> Result<(), Reason> {
        let rules = self.plan.rules();
        if !self.body.flies && crossing.is_crawl_step(rules) {
            return Err(Reason::CrawlStep(crossing));
        }
        if !self.body.flies && crossing.step > rules.measures.step {
            return Err(Reason::Step(crossing.step));
        }
        self.fit(self.body.lowest, crossing.gap, Reason::Gap)
    }

    /// A move to any of the eight squares round. A diagonal needs both ways round the corner, and x
    /// is asked first.
    pub fn go(&self, floor: FloorPlan, from: Square, to: Square) -> Result<(), Stop> {
        for corner in [Square::new(to.x, from.y), Square::new(from.x, to.y)] {
            for (here, next) in [(from, corner), (corner, to)] {
                if let Some(direction) = here.direction_to(next) {
                    self.step(floor, here, direction)
                        .map_err(|reason| Stop { at: next.on(floor.handle), reason })?;
                }
            }
        }
        Ok(())
    }

    pub fn stand_at(&self, place: Place) -> Result<(), Stop> {
        self.stand(self.plan.floor(place.floor), place.square)
            .map_err(|reason| Stop { at: place, reason })
    }

    /// Asks the door rule called `name`, on behalf of the door or stairs `thing`.
    pub(crate) fn pass_rule(&self, thing: ThingKey, name: &Name) -> Result<(), Reason> {
        let rule = self.plan.rules().door_rules.get(name).ok_or(Reason::UnknownRule(thing))?;
        if self.body.class.is_some_and(|class| class > rule.largest) {
            return Err(Reason::Class(thing, rule.largest));
        }
        self.fit(self.body.width, rule.width, |opening| Reason::DoorWidth(thing, opening))?;
        self.fit(self.body.height, rule.height, |opening| Reason::DoorHeight(thing, opening))
    }

    /// Asks the door rules, then the fixtures. Returns whether a rule holds here, under which
    /// nothing crouches.
    fn pass_things(&self, floor: FloorPlan, square: Square) -> Result<bool, Reason> {
        let mut has_rule = false;
        for (door, rule) in floor.rules_at(square) {
            self.pass_rule(door, rule)?;
            has_rule = true;
        }
        if let Some((key, _)) = floor.barriers_at(square).find(|(key, _)| !self.is_open(*key)) {
            return Err(Reason::Shut(key));
        }
        self.pass_screens(floor.things_at(square).filter(|(_, thing)| thing.side.is_none()))?;
        let mut pit = false;
        for (key, thing) in floor.things_at(square) {
            pit |= thing.kind == Kind::Pit
                && match self.gates.pits {
                    PitRule::AsTheyAre => self.is_open(key),
                    PitRule::ThoseWithLandingsAreFloor => {
                        !thing.wants_landing() && self.is_open(key)
                    }
                    PitRule::AllAreFloor => false,
                };
        }

        if pit && !self.body.flies { Err(Reason::Pit) } else { Ok(has_rule) }
    }

    #[inline]
    fn fit(
        &self,
        size: Length,
        opening: Length,
        reason: impl FnOnce(Length) -> Reason,
    ) -> Result<(), Reason> {
        if size + self.plan.rules().measures.margin <= opening {
            Ok(())
        } else {
            Err(reason(opening))
        }
    }
}
