//! Where air, pits and teleporters lead.

use super::Plan;
use crate::sheet::{Kind, Place, Thing, ThingKey};

impl Plan {
    /// False only if no air, pit or teleporter is meant to put the party anywhere.
    pub(crate) fn may_have_landings(&self) -> bool {
        !self.links.with_landings.is_empty()
            || self.sheet.floors.iter().any(|floor| floor.grid.may_have_air())
    }

    /// The open square that lies under a square of air.
    pub fn under_air(&self, place: Place) -> Option<Place> {
        if !self.floor(place.floor).is_air(place.square) {
            return None;
        }
        let below = self.sheet.floor_below(place.floor)?;
        if self.floor(below).is_open(place.square) { Some(place.square.on(below)) } else { None }
    }

    /// The squares of air that have this open square under them.
    pub(crate) fn air_over(&self, place: Place) -> impl Iterator<Item = Place> {
        let in_line = self.sheet.floors.iter().filter(move |floor| floor.is_air(place.square));
        in_line
            .map(move |floor| place.square.on(floor.handle))
            .filter(move |air| self.under_air(*air) == Some(place))
    }

    /// Each square of air that has an open square under it, with that square.
    pub(crate) fn open_air(&self) -> impl Iterator<Item = (Place, Place)> {
        let air =
            self.sheet.floors.iter().flat_map(|floor| floor.air().map(|it| it.on(floor.handle)));
        air.filter_map(|air| Some((air, self.under_air(air)?)))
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

    /// Every pit, on whatever floor.
    pub(crate) fn pits(&self) -> impl Iterator<Item = &Thing> {
        self.links.pits.iter().map(|key| self.thing(*key))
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
