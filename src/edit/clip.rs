//! A rectangle of squares and things, lifted off a floor to be turned or pasted.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Draft, Refusal, SeededRng};
use crate::plan::FloorPlan;
use crate::sheet::{
    Axis, Cell, Direction, Floor, FloorPositions, Grid, Id, Kind, Mechanism, Offset, Place, Rect, Size, Square,
    Terrain, Thing, ThingKey, limits,
};

#[derive(Debug, Clone)]
pub struct Clip {
    /// A floor of its own, with the key that its marks need, so that a clip reads the same on any floor of any sheet.
    squares: Floor,
    /// In file order, with squares counted from the clip's top left.
    things: Vec<Clipped>,
    /// Cut things keep their ids when pasted, so that links to them from outside hold again.
    pub was_cut: bool,
}

#[derive(Debug, Clone)]
struct Clipped {
    key: ThingKey,
    thing: Thing,
    /// How a door with a `span` lay, since a span counts east or south whichever way the clip is turned.
    span: Option<Rect>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transform {
    /// Mirrors along an axis: `X` swaps east and west.
    Flip(Axis),
    Clockwise,
}

impl Clip {
    pub fn copy(floor: FloorPlan, area: Rect) -> Result<Self, Refusal> {
        limits::check_floor(area.size(), 0)?;
        let to_corner = Square::default() - area.first;
        let clip = |(key, thing): (ThingKey, &Thing)| {
            let span = floor.door(key).filter(|_| thing.span.is_some()).map(|door| door.span.shifted(to_corner));
            Clipped { key, thing: Thing { at: thing.at + to_corner, ..thing.clone() }, span }
        };
        let mut things: Vec<_> = floor.things_in(area).map(clip).collect();
        things.sort_by_key(|clipped| clipped.key);
        if let Some(Clipped { thing, .. }) = things.iter().find(|clipped| !clipped.thing.conflicts.is_empty()) {
            return Err(format!("resolve the merge conflict at {} first", thing.at + -to_corner));
        }
        let grid = Grid::from_fn(area.size(), |square| floor.grid.get(square + -to_corner));
        Ok(Self { squares: Floor { grid, ..floor.floor.clone() }, things, was_cut: false })
    }

    pub fn size(&self) -> Size {
        self.squares.size()
    }

    pub fn thing_count(&self) -> usize {
        self.things.len()
    }

    /// The clip turned, with its ramps, doors, rooms and facings turned too.
    pub fn turned(&self, turn: Transform) -> Self {
        let Size { width, height } = self.size();
        let rotates = turn == Transform::Clockwise;
        let size = if rotates { Size::new(height, width) } else { self.size() };
        let carry = |square: Square| match turn {
            Transform::Flip(Axis::X) => Square::new(width - 1 - square.x, square.y),
            Transform::Flip(Axis::Y) => Square::new(square.x, height - 1 - square.y),
            Transform::Clockwise => Square::new(height - 1 - square.y, square.x),
        };
        let point = |way: Direction| match turn {
            Transform::Flip(axis) if way.axis() == axis => way.opposite(),
            Transform::Flip(_) => way,
            Transform::Clockwise => way.clockwise(),
        };
        let carry_rect = |rect: Rect| Rect::between(carry(rect.first), carry(rect.last));

        let grid = Grid::from_fn(size, |square| {
            // A flip is its own inverse.
            let source = if rotates { Square::new(square.y, height - 1 - square.x) } else { carry(square) };
            let cell = self.squares.grid.get(source);
            Cell { terrain: cell.terrain.uphill().map_or(cell.terrain, |uphill| Terrain::Ramp(point(uphill))), ..cell }
        });
        let mut things = self.things.clone();
        for Clipped { thing, span, .. } in &mut things {
            *span = span.map(carry_rect);
            let rect = carry_rect(thing.rect());
            thing.at = span.map_or(rect.first, |span| span.first);
            thing.size = thing.size.map(|_| rect.size());
            if !thing.mechanism.is_empty() {
                let Mechanism { one_way, facing, .. } = &mut *thing.mechanism;
                (*one_way, *facing) = (one_way.map(point), facing.map(point));
            }
            thing.across = thing.across.map(|across| if rotates { across.other() } else { across });
        }
        Self { squares: Floor { grid, ..self.squares.clone() }, things, was_cut: self.was_cut }
    }
}

impl Draft<'_> {
    /// Turns the rectangle that `clip` was copied from, with its top left at `corner`, into plain rock with no things.
    pub fn clear(&mut self, clip: &Clip, corner: Place) -> Result<(), Refusal> {
        for clipped in &clip.things {
            self.remove_thing(clipped.key);
        }
        let rock = self.floor(corner.floor).plain(Terrain::Rock);
        let Rect { first, last } = Rect::sized(corner.square, clip.size());
        for y in first.y..=last.y {
            self.change_row(corner.floor, y, first.x..last.x + 1, |_| Ok(rock))?;
        }
        Ok(())
    }

    /// Pastes with the top left at `corner`. Copies get new ids, and links among them follow. Returns the shift.
    pub fn paste(&mut self, clip: &Clip, corner: Place, rng: &mut SeededRng) -> Result<Offset, Refusal> {
        let mut taken: FxHashSet<Id> = self.sheet().things.values().filter_map(|thing| thing.id.clone()).collect();
        let mut renamed: FxHashMap<&str, Id> = FxHashMap::default();
        let mut things = Vec::new();
        for Clipped { thing, .. } in &clip.things {
            let mut copy = thing.clone();
            if let Some(old) = &thing.id {
                let keeps = clip.was_cut && !taken.contains(old);
                let new = if keeps { old.clone() } else { rng.id(thing.kind, |id| taken.contains(id)) };
                taken.insert(new.clone());
                copy.id = Some(new.clone());
                renamed.entry(old.as_str()).or_insert(new);
            }
            things.push(copy);
        }
        let shift = self.make_room(clip, corner)?;
        let by = self.lay_squares(clip, (corner.square + shift).on(corner.floor))?;
        for mut thing in things {
            thing.relink(&|id| renamed.get(id).cloned());
            self.add_thing(Thing { floor: corner.floor, at: thing.at + by, ..thing })?;
        }
        Ok(shift)
    }

    /// Clears `lifted` at `from` and lays `laid` at `to`, as the very things that it was copied from: they keep their
    /// ids and their place in the file. Returns the shift.
    pub fn move_block(&mut self, lifted: &Clip, from: Place, laid: &Clip, to: Place) -> Result<Offset, Refusal> {
        // Growing comes first, while any stairs in the block still tie their floors together.
        let before = FloorPositions::of(self.sheet());
        let shift = self.make_room(laid, to)?;
        self.clear(lifted, before.carry(from, self.sheet()))?;
        let by = self.lay_squares(laid, (to.square + shift).on(to.floor))?;
        for Clipped { key, thing, .. } in &laid.things {
            self.put_thing(*key, Thing { floor: to.floor, at: thing.at + by, ..thing.clone() })?;
        }
        Ok(shift)
    }

    /// Grows the floor to hold the clip's open squares and things, and returns the shift.
    fn make_room(&mut self, clip: &Clip, corner: Place) -> Result<Offset, Refusal> {
        let things = clip.things.iter().filter(|clipped| clipped.thing.kind != Kind::Room);
        let squares = clip.squares.ends_of_open_runs().chain(things.map(|clipped| clipped.thing.at));
        self.grow_to_hold(corner.floor, squares.map(|square| square + (corner.square - Square::default())))
    }

    /// Returns what to add to a square of the clip.
    fn lay_squares(&mut self, clip: &Clip, corner: Place) -> Result<Offset, Refusal> {
        let by = corner.square - Square::default();
        // Rock brings no values along: they mean nothing, and would only clutter the layers.
        let rock = self.floor(corner.floor).plain(Terrain::Rock);
        for y in 0..clip.size().height {
            for (columns, cell) in clip.squares.grid.runs(y) {
                let ground = if cell.terrain.is_open() { clip.squares.ground_of(cell) } else { rock };
                self.change_row(corner.floor, y + by.y, columns.start + by.x..columns.end + by.x, |_| Ok(ground))?;
            }
        }
        Ok(by)
    }
}
