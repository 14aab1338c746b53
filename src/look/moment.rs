//! The moment at which a map is drawn: before any play, or part of the way through one.

use super::PackVerdicts;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Kind, Square, Thing, ThingKey};
use crate::travel::play::{Machine, Party, Reading};

#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub play: Option<(&'a Machine, &'a Party)>,
    /// Whether the monsters have left their packs' squares, as they do in a chase.
    pub are_packs_loose: bool,
    pub verdicts: Option<PackVerdicts<'a>>,
}

impl Moment<'_> {
    pub const BEFORE_PLAY: Self = Self { play: None, are_packs_loose: false, verdicts: None };

    pub fn is_open(self, plan: &Plan, gate: ThingKey) -> bool {
        self.play.map_or_else(
            || plan.starts_open(gate),
            |(machine, party)| party.finds_open(machine, gate),
        )
    }

    /// Whether a trigger is on. Before a play, only a switch or a socket counts as on.
    pub(crate) fn is_on(self, plan: &Plan, key: ThingKey) -> bool {
        if self.play.is_some() {
            return self.reading(key).is_some_and(|reading| reading.is_on);
        }
        let thing = plan.thing(key);
        thing.on && (thing.kind == Kind::Socket || plan.has_two_positions(key))
    }

    /// `None` before a play.
    pub(crate) fn reading(self, key: ThingKey) -> Option<Reading> {
        self.play.and_then(|(machine, party)| party.reading(machine, key))
    }

    /// Whether a lever leans the other way: it is on, or it is a button that has been pulled.
    pub(crate) fn is_pulled(self, plan: &Plan, switch: ThingKey) -> bool {
        if plan.has_two_positions(switch) {
            return self.is_on(plan, switch);
        }
        self.play.is_some_and(|(machine, party)| party.has_fired(machine, switch))
    }

    /// The things of a square, less those that the party has carried off, the packs that have left
    /// it, and the start, which looks like the party.
    pub fn things_at<'a>(
        self,
        floor: FloorPlan<'a>,
        square: Square,
    ) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        floor.things_at(square).filter(move |(key, thing)| match (self.play, thing.kind) {
            (Some((machine, party)), Kind::Key) => !party.has_fired(machine, *key),
            (Some((machine, party)), Kind::Weight) => party.weights_on(machine, thing.place()) > 0,
            (Some(_), Kind::Start) => false,
            (_, Kind::Pack) if self.are_packs_loose => {
                let monsters = &floor.plan.rules().monsters;
                !thing.members.iter().any(|name| monsters.contains_key(name))
            }
            _ => true,
        })
    }

    pub(crate) fn has_weight_on_plate(self, floor: FloorPlan, square: Square) -> bool {
        let has = |kind| floor.things_at(square).any(|(_, thing)| thing.kind == kind);
        let lies_there = |(machine, party): (&Machine, &Party)| {
            party.weights_on(machine, square.on(floor.handle)) > 0
        };
        has(Kind::Plate) && self.play.map_or_else(|| has(Kind::Weight), lies_there)
    }
}
