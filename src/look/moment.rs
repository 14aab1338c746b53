//! The moment at which a map is drawn: before any play, or part of the way through one.

use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Kind, Square, Thing, ThingKey};
use crate::travel::play::{Machine, Party};

#[derive(Clone, Copy)]
pub struct Moment<'a>(pub Option<(&'a Machine, &'a Party)>);

impl Moment<'_> {
    pub fn is_open(self, plan: &Plan, gate: ThingKey) -> bool {
        self.0.map_or_else(
            || plan.starts_open(gate),
            |(machine, party)| party.finds_open(machine, gate),
        )
    }

    /// The things of a square, less those that the party has carried off, and the start, which
    /// looks like the party.
    pub fn things_at<'a>(
        self,
        floor: FloorPlan<'a>,
        square: Square,
    ) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        floor.things_at(square).filter(move |(key, thing)| match (self.0, thing.kind) {
            (Some((machine, party)), Kind::Key) => !party.has_fired(machine, *key),
            (Some((machine, party)), Kind::Weight) => party.weights_on(machine, thing.place()) > 0,
            (Some(_), Kind::Start) => false,
            _ => true,
        })
    }

    pub(crate) fn has_weight_on_plate(self, floor: FloorPlan, square: Square) -> bool {
        let has = |kind| floor.things_at(square).any(|(_, thing)| thing.kind == kind);
        let lies_there = |(machine, party): (&Machine, &Party)| {
            party.weights_on(machine, square.on(floor.handle)) > 0
        };
        has(Kind::Plate) && self.0.map_or_else(|| has(Kind::Weight), lies_there)
    }
}
