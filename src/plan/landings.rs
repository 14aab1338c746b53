//! Where pits and teleporters lead.

use super::Plan;
use crate::sheet::{Kind, Place, Thing, ThingKey};

impl Plan {
    /// Whether any pit or teleporter is meant to put the party somewhere.
    pub(crate) fn has_landings(&self) -> bool {
        !self.links.with_landings.is_empty()
    }

    /// Where a pit or a teleporter says that it puts the party. The party may be unable to stand
    /// there.
    pub fn landing(&self, gate: &Thing) -> Option<Place> {
        match gate.kind {
            Kind::Pit if gate.drops_straight_down() => {
                Some(gate.at.on(self.sheet.floor_below(gate.floor)?))
            }
            Kind::Pit | Kind::Teleporter => self.far_end(gate),
            _ => None,
        }
    }

    /// The pits that drop straight down from a square or onto it, each with its other end.
    pub(crate) fn shafts_at(&self, place: Place) -> impl Iterator<Item = (ThingKey, Place)> {
        let in_line = self
            .links
            .shafts
            .range((place.square, ThingKey::FIRST)..=(place.square, ThingKey::LAST));
        in_line.filter_map(move |&(_, key)| {
            let pit = self.thing(key);
            match (pit.place(), self.landing(pit)?) {
                (top, bottom) if top == place => Some((key, bottom)),
                (top, bottom) if bottom == place => Some((key, top)),
                _ => None,
            }
        })
    }
}
