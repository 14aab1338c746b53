//! Finds a square that is out of the way, for a counter, a sequence or a timer.

use rustc_hash::FxHashSet;

use super::{Draft, Refusal};
use crate::sheet::{Direction, Floor, FloorKey, Kind, Place, Rect, Square, ThingKey};

/// A wall is chosen only if the rock behind the walls is this many squares further off.
const WALL_TOLL: i32 = 3;

impl Draft<'_> {
    /// Moves a thing that lies in the open, or past the edge, into rock nearby if there is any.
    pub(super) fn tuck_away(&mut self, key: ThingKey) -> Result<(), Refusal> {
        let place = self.sheet().things[&key].place();
        let floor = self.floor(place.floor);
        if floor.contains(place.square) && !floor.is_open(place.square) {
            return Ok(());
        }
        let rock = nearest_rock(floor, place.square, &self.taken_squares(place.floor));
        let at = rock.unwrap_or(floor.bounds().clamp(place.square));
        self.change_thing(key, |thing| thing.at = at)
    }

    fn taken_squares(&self, floor: FloorKey) -> FxHashSet<Square> {
        let things = self.sheet().things_on(floor).map(|(_, thing)| thing);
        things.filter(|thing| thing.kind != Kind::Room).map(|thing| thing.at).collect()
    }

    /// The rock nearest to a place that has no thing in it. A floor with no such rock gets a row on
    /// the south, which shifts nothing.
    pub(crate) fn spare_rock(&mut self, near: Place) -> Result<Place, Refusal> {
        let taken = self.taken_squares(near.floor);
        let floor = self.floor(near.floor);
        if let Some(square) = nearest_rock(floor, near.square, &taken) {
            return Ok(square.on(near.floor));
        }
        self.grow(near.floor, Direction::South, 1)?;
        let square = nearest_rock(self.floor(near.floor), near.square, &taken);
        Ok(square.ok_or("this floor has no rock to spare")?.on(near.floor))
    }
}

pub(super) fn nearest_rock(
    floor: &Floor,
    near: Square,
    taken: &FxHashSet<Square>,
) -> Option<Square> {
    let near = floor.bounds().clamp(near);
    let size = floor.size();
    let mut best: Option<(i32, Square)> = None;
    for rings in 0..size.width.max(size.height) {
        if best.is_some_and(|(cost, _)| cost <= rings) {
            break;
        }
        let ring = Direction::ALL.map(|side| Rect::of(near).widened(rings).side(side));
        for square in ring.into_iter().flat_map(Rect::squares) {
            if !floor.contains(square) || floor.is_open(square) || taken.contains(&square) {
                continue;
            }
            let by = square - near;
            let toll = if floor.is_open_or_wall(square) { WALL_TOLL } else { 0 };
            let cost = by.x.abs() + by.y.abs() + toll;
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, square));
            }
        }
    }
    best.map(|(_, square)| square)
}
