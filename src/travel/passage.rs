//! The one passage function: may this body go from a square to its neighbour, and if not, why?

use std::collections::{BTreeMap, BTreeSet};

use super::{Body, Reason, Stop};
use crate::plan::{Crossing, FloorPlan, Plan};
use crate::sheet::{Direction, Kind, Length, Name, Place, Square, Thing, ThingKey};

/// A body on a plan, with some doors and covers open.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    pub plan: &'a Plan,
    pub body: &'a Body,
    pub gates: &'a Gates,
}

/// Which doors and covers are not as the sheet leaves them. By default no trigger has fired.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Gates {
    pub all_open: bool,
    /// `true` for open to everyone, `false` for shut to everyone.
    pub held: BTreeMap<ThingKey, bool>,
}

impl Gates {
    pub const OPEN: &Self = &Self { all_open: true, held: BTreeMap::new() };

    /// The gates as `body` finds them once these triggers have fired. A name that is no trigger here counts as fired.
    pub fn after(plan: &Plan, fired: &BTreeSet<ThingKey>, body: &Body) -> Self {
        let opens = |gate: &Thing| {
            let has_fired = |link| plan.trigger(link).is_none_or(|trigger| fired.contains(&trigger));
            gate.is_locked()
                && (gate.kind == Kind::Door || body.class.is_none())
                && gate.opened_by.iter().all(has_fired)
        };
        let opened = plan.sheet().things.iter().filter(|(_, gate)| opens(gate));
        Self { all_open: false, held: opened.map(|(key, _)| (*key, true)).collect() }
    }

    /// Whether a door or cover stops this body.
    pub fn is_shut(&self, key: ThingKey, gate: &Thing, body: &Body) -> bool {
        let lid_down = gate.kind == Kind::Cover && !gate.open && body.class.is_some();
        self.held.get(&key).map_or(!self.all_open && (gate.is_locked() || lid_down), |open| !open)
    }
}

impl Mover<'_> {
    /// One straight move.
    #[inline]
    pub fn step(&self, floor: FloorPlan, from: Square, direction: Direction) -> Result<(), Reason> {
        self.stand(floor, from.toward(direction))?;
        self.cross(floor.crossing(from, direction).ok_or(Reason::Rock)?)
    }

    /// The part of a move that asks only about the square it ends on.
    #[inline]
    pub fn stand(&self, floor: FloorPlan, square: Square) -> Result<(), Reason> {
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
    pub fn cross(&self, crossing: Crossing) -> Result<(), Reason> {
        let rules = self.plan.rules();
        if !self.body.flies && crossing.is_crawl_step(rules) {
            return Err(Reason::CrawlStep(crossing));
        }
        if !self.body.flies && crossing.step > rules.measures.step {
            return Err(Reason::Step(crossing.step));
        }
        self.fit(self.body.lowest, crossing.gap, Reason::Gap)
    }

    /// A move to any of the eight squares round. A diagonal needs both ways round the corner, and x is asked first.
    pub fn go(&self, floor: FloorPlan, from: Square, to: Square) -> Result<(), Stop> {
        for corner in [Square::new(to.x, from.y), Square::new(from.x, to.y)] {
            for (here, next) in [(from, corner), (corner, to)] {
                if let Some(direction) = here.direction_to(next) {
                    self.step(floor, here, direction).map_err(|reason| Stop { at: next.on(floor.handle), reason })?;
                }
            }
        }
        Ok(())
    }

    pub fn stand_at(&self, place: Place) -> Result<(), Stop> {
        self.stand(self.plan.floor(place.floor), place.square).map_err(|reason| Stop { at: place, reason })
    }

    /// Asks the door rule called `name`, on behalf of the door or stairs `thing`.
    pub fn pass_rule(&self, thing: ThingKey, name: &Name) -> Result<(), Reason> {
        let rule = self.plan.rules().door_rules.get(name).ok_or(Reason::UnknownRule(thing))?;
        if self.body.class.is_some_and(|class| class > rule.largest) {
            return Err(Reason::Class(thing, rule.largest));
        }
        self.fit(self.body.width, rule.width, |opening| Reason::DoorWidth(thing, opening))?;
        self.fit(self.body.height, rule.height, |opening| Reason::DoorHeight(thing, opening))
    }

    /// Asks the door rules, then the fixtures. Returns whether a rule holds here, under which nothing crouches.
    fn pass_things(&self, floor: FloorPlan, square: Square) -> Result<bool, Reason> {
        let mut has_rule = false;
        for (door, rule) in floor.rules_at(square) {
            self.pass_rule(door, rule)?;
            has_rule = true;
        }
        if let Some((key, _)) = floor.gates_at(square).find(|(key, gate)| self.gates.is_shut(*key, gate, self.body)) {
            return Err(Reason::Shut(key));
        }
        let (mut glass, mut bars, mut pit) = (false, false, false);
        for (_, thing) in floor.things_at(square) {
            glass |= thing.kind == Kind::Glass;
            bars |= thing.kind == Kind::Bars;
            pit |= thing.kind == Kind::Pit;
        }
        if glass {
            return Err(Reason::Glass);
        }
        if bars {
            self.fit(self.body.width, self.plan.rules().measures.bar_gap, Reason::Bars)?;
        }
        if pit && !self.body.flies { Err(Reason::Pit) } else { Ok(has_rule) }
    }

    #[inline]
    fn fit(&self, size: Length, opening: Length, reason: impl FnOnce(Length) -> Reason) -> Result<(), Reason> {
        if size + self.plan.rules().measures.margin <= opening { Ok(()) } else { Err(reason(opening)) }
    }
}
