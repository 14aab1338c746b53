//! The corridor digger, which the editor and the generator share.
//!
//! A [`Corridor`] is planned without touching the sheet, so that it can be shown first.
//! [`Draft::dig`] makes it.

mod course;
mod line;
mod slope;

use std::collections::BTreeMap;

pub(crate) use line::Polyline;

use super::{Draft, Refusal};
use crate::plan::door_site_among;
use crate::sheet::{
    Floor, FloorKey, Ground, Id, Kind, Length, Offset, Rules, Square, Terrain, Thing, ThingKey,
    words,
};

/// A corridor that is planned and not yet dug. Its squares may lie past the edge of the floor.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Corridor {
    pub floor: FloorKey,
    /// The rock that it opens, in order, each square with what it becomes.
    pub squares: Vec<(Square, Ground)>,
    /// Its first door site.
    pub door: Option<Square>,
    /// How much higher it ends than it starts.
    pub rise: Length,
    /// Whether the floor must grow to hold it.
    pub grows: bool,
}

/// What digging a corridor did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dug {
    /// How far growth moved everything on the floor.
    pub shift: Offset,
    pub door: Option<ThingKey>,
}

impl Corridor {
    /// The corridor that follows `line`, opening its rock and leaving its open squares as they are.
    ///
    /// `lining` is asked what each square that is no ramp is made of, given its index and the
    /// length of its stretch.
    pub(crate) fn along(
        floor: &Floor,
        rules: &Rules,
        line: &Polyline,
        lining: impl Fn(usize, usize) -> Terrain,
    ) -> Result<Self, Refusal> {
        let mut squares = Vec::new();
        let mut rise = Length::ZERO;
        for stretch in slope::stretches(floor, rules, line) {
            let grounds = stretch.grounds(floor, rules)?;
            let count = grounds.len();
            rise = rise + stretch.rise();
            squares.extend(grounds.into_iter().enumerate().map(|(index, (square, ground))| {
                let terrain = if ground.terrain == Terrain::Floor {
                    lining(index, count)
                } else {
                    ground.terrain
                };
                (square, Ground { terrain, ..ground })
            }));
        }
        let opened: BTreeMap<_, _> =
            squares.iter().map(|(square, ground)| (*square, ground.terrain)).collect();
        let terrain =
            |square| opened.get(&square).copied().unwrap_or_else(|| floor.terrain(square));
        let door = squares
            .iter()
            .map(|(square, _)| *square)
            .find(|at| door_site_among(terrain, *at).is_some());
        let grows = squares.iter().any(|(square, _)| !floor.contains(*square));
        Ok(Self { floor: floor.handle, squares, door, rise, grows })
    }

    /// `9 squares, 2 ramps, 2.0 m up, a door at 6,2`.
    pub fn summary(&self) -> String {
        let ramps =
            self.squares.iter().filter(|(_, ground)| ground.terrain.uphill().is_some()).count();
        let way = if self.rise > Length::ZERO { "up" } else { "down" };
        let parts = [
            Some(words::count(self.squares.len(), "square")),
            (ramps > 0).then(|| words::count(ramps, "ramp")),
            (self.rise != Length::ZERO).then(|| format!("{} {way}", self.rise.abs())),
            Some(self.door.map_or("no door".to_owned(), |site| format!("a door at {site}"))),
            self.grows.then(|| "growing the floor".to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Draft<'_> {
    /// Digs a corridor that was planned on the floor as it is now. Its door, if it has one, takes
    /// `door_id`.
    pub fn dig(&mut self, corridor: &Corridor, door_id: Id) -> Result<Dug, Refusal> {
        let floor = corridor.floor;
        let shift = self.grow_to_hold(floor, corridor.squares.iter().map(|(square, _)| *square))?;
        for (square, ground) in &corridor.squares {
            self.set_ground((*square + shift).on(floor), *ground)?;
        }
        let door = corridor.door.map(|site| Thing {
            id: Some(door_id),
            ..Thing::new(Kind::Door, (site + shift).on(floor))
        });
        Ok(Dug { shift, door: door.map(|door| self.add_thing(door)).transpose()? })
    }
}
