//! Inserting and deleting rows and columns, on a floor and on all that are tied to it.
//!
//! A new square is a copy of the one before the cut, wherever the squares on both sides of the cut
//! are open, and rock elsewhere. So what crosses the cut stretches, and no new way is opened.

use super::ties::tied_floors;
use super::{Draft, Refusal};
use crate::plan::{Door, edge_height};
use crate::sheet::{
    Axis, Cell, Floor, FloorKey, Ground, Kind, Rect, Side, Square, Terrain, Thing, ThingKey, Walls,
    limits, words,
};

/// Rows or columns that are inserted or deleted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Lines {
    /// `Y` for rows, and `X` for columns.
    pub axis: Axis,
    /// The first of them. New lines come before the line that had this number.
    pub first: i32,
    /// Above 0 if they are inserted, and below 0 if they are deleted.
    pub count: i32,
}

impl Lines {
    /// `row` or `column`.
    pub(crate) fn noun(self) -> &'static str {
        if self.axis == Axis::Y { "row" } else { "column" }
    }

    /// `4 rows`.
    pub(crate) fn counted(self) -> String {
        words::count(self.count.unsigned_abs() as usize, self.noun())
    }

    /// The number of a square's row or column.
    fn line_of(self, square: Square) -> i32 {
        if self.axis == Axis::Y { square.y } else { square.x }
    }

    /// The square that is level with `square`, on another line.
    fn on_line(self, square: Square, line: i32) -> Square {
        square + self.axis.forward().offset().times(line - self.line_of(square))
    }

    /// Where a square is afterwards. `None` if it is deleted.
    pub(crate) fn carry(self, square: Square) -> Option<Square> {
        let line = self.line_of(square);
        if line < self.first {
            Some(square)
        } else if line + self.count >= self.first {
            Some(self.on_line(square, line + self.count))
        } else {
            None
        }
    }

    /// Where a square is afterwards, or if it is deleted, the square that takes its place.
    pub(crate) fn carry_or_nearest(self, square: Square) -> Square {
        self.carry(square).unwrap_or(self.on_line(square, self.first))
    }

    /// A rectangle afterwards, stretched or shrunk if it crosses the cut. `None` if it is deleted.
    pub(crate) fn carry_rect(self, area: Rect) -> Option<Rect> {
        let first = self.carry_or_nearest(area.first);
        let last = self.carry(area.last).unwrap_or(self.on_line(area.last, self.first - 1));
        if self.line_of(first) <= self.line_of(last) { Some(Rect { first, last }) } else { None }
    }

    /// Where an edge is afterwards. One that lies along the cut stays with the square after the
    /// cut. `None` if it lies between two deleted squares of one line.
    pub(crate) fn carry_side(self, side: Side) -> Option<Side> {
        let forward = self.axis.forward();
        let square = if side.direction == forward {
            self.carry_or_nearest(side.beyond()).toward(forward.opposite())
        } else if side.direction == forward.opposite() {
            self.carry_or_nearest(side.square)
        } else {
            self.carry(side.square)?
        };
        Some(square.side(side.direction))
    }

    /// A thing of `floor` as it is afterwards. `None` if it, or a square that it names, is deleted.
    pub(crate) fn carry_thing(self, floor: &Floor, thing: &Thing) -> Option<Thing> {
        let mut carried = thing.clone();
        if let Some(side) = thing.edge().or(wall_under(floor, thing)) {
            carried.at = self.carry_side(side)?.square;
        } else if let Some(span) = Door::given_span(floor, thing) {
            let new_span = self.carry_rect(span)?;
            carried.at = new_span.clamp(self.carry_or_nearest(thing.at));
            if new_span.size() != span.size() {
                carried.at = new_span.first;
                carried.span = Some(new_span.size().area() as i32);
            }
        } else {
            let area = self.carry_rect(thing.rect())?;
            carried.at = area.first;
            carried.size = thing.size.map(|_| area.size());
        }
        if thing.own_squares().any(|square| self.carry(square).is_none()) {
            return None;
        }
        carried.move_own_squares(|square| self.carry_or_nearest(square));
        Some(carried)
    }

    /// The squares of `floor` on the line before the cut.
    fn before_the_cut(self, floor: &Floor) -> impl Iterator<Item = Square> + use<> {
        let edge = floor.bounds().side(self.axis.forward());
        edge.squares().map(move |square| self.on_line(square, self.first - 1))
    }

    /// What the new squares after `before` are made of.
    fn new_ground(self, floor: &Floor, before: Square) -> Ground {
        let forward = self.axis.forward();
        let ground = floor.ground(before);
        if !floor.is_open_on_both_sides(before.side(forward)) {
            return floor.plain(Terrain::Rock);
        }
        if ground.terrain.uphill().is_some_and(|uphill| uphill.axis() == self.axis) {
            let height = edge_height(floor, before, forward);
            return Ground { terrain: Terrain::Floor, height, ..ground };
        }
        ground
    }
}

/// The thin wall that a thing hangs on.
fn wall_under(floor: &Floor, thing: &Thing) -> Option<Side> {
    let side = thing.at.side(thing.facing?);
    let is_on_wall = floor.has_wall(side) && floor.is_open_on_both_sides(side);
    if thing.hangs_on_walls() && is_on_wall { Some(side) } else { None }
}

impl Draft<'_> {
    /// Inserts or deletes lines on a floor, and on every floor that is tied to it.
    pub fn change_lines(&mut self, floor: FloorKey, lines: Lines) -> Result<(), Refusal> {
        let length = lines.line_of(self.floor(floor).bounds().last) + 1;
        if lines.first < 0 || lines.first - lines.count.min(0) > length {
            return Err(format!(
                "this floor has only {}",
                Lines { count: length, ..lines }.counted()
            ));
        }
        for tied in tied_floors(self.sheet(), floor) {
            self.change_lines_alone(tied, lines)?;
        }
        Ok(())
    }

    /// Inserts or deletes lines on one floor, whatever it is tied to.
    pub(crate) fn change_lines_alone(
        &mut self,
        key: FloorKey,
        lines: Lines,
    ) -> Result<(), Refusal> {
        let old = self.floor(key).clone();
        let things = self.carried_things(&old, lines)?;
        let copies = self.stretched_obstacles(&old, lines);
        let new_walls = self.stretched_walls(&old, lines);
        let is_cut = lines.first <= lines.line_of(old.bounds().last);
        if is_cut {
            self.move_squares(&old, lines)?;
        }
        let walls = old.walls_in(old.bounds()).into_iter().filter_map(|it| lines.carry_side(it));
        for side in walls.chain(new_walls).filter(|_| is_cut) {
            self.set_wall(key, side, true)?;
        }
        for (key, thing) in things {
            self.put_thing(key, thing)?;
        }
        for copy in copies {
            self.add_thing(copy)?;
        }
        Ok(())
    }

    fn carried_things(&self, old: &Floor, lines: Lines) -> Result<Vec<(ThingKey, Thing)>, Refusal> {
        let mut things = Vec::new();
        for (key, thing) in self.sheet().things_on(old.handle) {
            let number = self.sheet().floor_number(old.handle);
            let named = || format!("the {} on floor {number}", thing.kind_and_square());
            if !thing.conflicts.is_empty() {
                return Err(format!("resolve the merge conflict on {} first", named()));
            }
            let Some(carried) = lines.carry_thing(old, thing) else {
                let noun = lines.noun();
                return Err(format!(
                    "{} needs a {noun} that would go; move or delete it first",
                    named()
                ));
            };
            if let Some(size) = carried.size {
                limits::check_floor(size, 0)?;
            }
            things.push((key, carried));
        }
        Ok(things)
    }

    /// Resizes the floor, and lays its squares where they now belong, without their thin walls.
    fn move_squares(&mut self, old: &Floor, lines: Lines) -> Result<(), Refusal> {
        let key = old.handle;
        let frame = lines.carry_rect(old.bounds()).ok_or_else(|| {
            format!("that would leave nothing of floor {}", self.sheet().floor_number(key))
        })?;
        let frame = Rect { first: Square::default(), ..frame };
        self.reframe_alone(key, frame)?;
        self.remove_walls(key, frame)?;
        let back = Lines { count: -lines.count, ..lines };
        let moved = Rect { first: lines.on_line(frame.first, lines.first), ..frame };
        for square in moved.squares() {
            let source = back.carry(square).unwrap_or(lines.on_line(square, lines.first - 1));
            // The cell is copied, so that each layer keeps its character.
            let cell = Cell { walls: Walls::NONE, ..old.grid.get(source) };
            self.change_cells(key, square.y, square.x..square.x + 1, |_, _| Ok(cell))?;
        }
        for before in lines.before_the_cut(old) {
            for line in lines.first..lines.first + lines.count {
                self.set_ground(
                    lines.on_line(before, line).on(key),
                    lines.new_ground(old, before),
                )?;
            }
        }
        Ok(())
    }

    /// The thin walls between the new squares. Whatever parts two squares before the cut, be it a
    /// wall or a thing in their edge, goes on as a wall.
    fn stretched_walls(&self, old: &Floor, lines: Lines) -> Vec<Side> {
        let sideways = lines.axis.other().forward();
        let things = self.sheet().things_on(old.handle);
        let filled: Vec<_> = things.filter_map(|(_, it)| Some(it.edge()?.as_stored())).collect();
        let is_open = |before: Square| lines.new_ground(old, before).terrain.is_open();
        let mut walls = Vec::new();
        for side in lines.before_the_cut(old).map(|before| before.side(sideways)) {
            let is_parted = old.has_wall(side) || filled.contains(&side.as_stored());
            if is_parted && side.squares().into_iter().all(is_open) {
                for line in lines.first..lines.first + lines.count {
                    walls.push(lines.on_line(side.square, line).side(sideways));
                }
            }
        }
        walls
    }

    /// More of each row of glass, bars or pits that crosses the cut.
    fn stretched_obstacles(&self, old: &Floor, lines: Lines) -> Vec<Thing> {
        let beside_the_cut = |line: i32| -> Vec<Thing> {
            let things = self.sheet().things_on(old.handle).map(|(_, thing)| thing);
            let obstacles = things.filter(|thing| {
                matches!(thing.kind, Kind::Glass | Kind::Bars | Kind::Pit)
                    && thing.side.is_none_or(|side| side.axis() != lines.axis)
                    && lines.line_of(thing.at) == line
            });
            let at = |thing: &Thing| lines.on_line(thing.at, lines.first);
            obstacles.map(|thing| Thing { id: None, at: at(thing), ..thing.clone() }).collect()
        };
        let after = beside_the_cut(lines.first);
        let mut copies = Vec::new();
        for thing in beside_the_cut(lines.first - 1).iter().filter(|thing| after.contains(thing)) {
            for line in lines.first..lines.first + lines.count {
                copies.push(Thing { at: lines.on_line(thing.at, line), ..thing.clone() });
            }
        }
        copies
    }
}
