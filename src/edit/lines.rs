//! Inserting and deleting rows and columns, on a floor and on all that are tied to it.
//!
//! A new square is a copy of the one before the cut, wherever the squares on both sides of the cut
//! are open, and rock elsewhere. So what crosses the cut stretches, and no new way is opened.

use super::ties::tied_floors;
use super::{Draft, Refusal};
use crate::plan::{Door, edge_height};
use crate::sheet::{
    Axis, Cell, Clash, Conflict, Floor, FloorKey, Ground, Kind, Offset, Rect, Side, Square,
    Terrain, Thing, ThingKey, WallClash, Walls, limits, words,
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
    /// The deletion that a conflict on a note is about, if it is about one.
    pub(crate) fn disputed_by(conflict: &Conflict, note: Square) -> Option<Self> {
        let Conflict::Lines { of, count, .. } = *conflict else { return None };
        let lines = Self { axis: of.axis(), first: 0, count: -i32::from(count) };
        Some(Self { first: lines.line_of(note), ..lines })
    }

    /// `row` or `column`.
    pub(crate) fn noun(self) -> &'static str {
        if self.axis == Axis::Y { "row" } else { "column" }
    }

    /// `4 rows`.
    pub(crate) fn counted(self) -> String {
        words::count(self.count.unsigned_abs() as usize, self.noun())
    }

    /// The lines that take this change back.
    pub(crate) fn reversed(self) -> Self {
        Self { count: -self.count, ..self }
    }

    /// The first line that is after the cut, and is not deleted.
    pub(crate) fn first_after(self) -> i32 {
        self.first - self.count.min(0)
    }

    /// The number of a square's row or column.
    pub(crate) fn line_of(self, square: Square) -> i32 {
        if self.axis == Axis::Y { square.y } else { square.x }
    }

    /// The square that is level with `square`, on another line.
    pub(crate) fn on_line(self, square: Square, line: i32) -> Square {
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
    fn carry_thing(self, floor: &Floor, thing: &Thing) -> Option<Thing> {
        let mut carried = thing.clone();
        if let Some(side) = edge_followed(floor, thing) {
            let new_side = self.carry_side(side)?;
            let is_left = |square: Square| self.carry(square).is_some();
            let new_bounds = self.carry_rect(floor.bounds())?;
            let falls_off = floor.contains(thing.at) && !new_bounds.contains(new_side.square);
            if !side.squares().into_iter().any(is_left) || falls_off {
                return None;
            }
            carried.at = new_side.square;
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

    /// A thing that cannot be carried, as near as it can be to where it was.
    fn displace(self, thing: &Thing) -> Thing {
        let mut displaced = Thing { at: self.carry_or_nearest(thing.at), ..thing.clone() };
        displaced.move_own_squares(|square| self.carry_or_nearest(square));
        displaced
    }

    /// A conflict as it is afterwards, when the thing that holds it has gone `from` one square `to`
    /// another. `None` if all that it was about is deleted.
    fn carry_conflict(self, conflict: &Conflict, from: Square, to: Square) -> Option<Conflict> {
        let mut carried = conflict.clone();
        match &mut carried {
            Conflict::Squares { .. } => {
                let carry =
                    |clash: Clash| Some(Clash { square: self.carry(clash.square)?, ..clash });
                let mut clashes = conflict.clashes(from).filter_map(carry).peekable();
                clashes.peek()?;
                carried = Conflict::squares_from(to, clashes);
            }
            Conflict::Walls { .. } => {
                let carry =
                    |it: WallClash| Some(WallClash { edge: self.carry_side(it.edge)?, ..it });
                let mut clashes = conflict.wall_clashes(from).filter_map(carry).peekable();
                clashes.peek()?;
                carried = Conflict::walls_from(to, clashes);
            }
            Conflict::LeftBehind { shift, .. } => {
                let other = Conflict::carried_square(from, *shift);
                if limits::check_square(other).is_ok() {
                    let Offset { x, y } = self.carry_or_nearest(other) - to;
                    *shift = [x, y];
                }
            }
            _ => {}
        }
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

/// The edge that a thing stands in, or the thin wall that it hangs on. It goes where that goes.
pub(crate) fn edge_followed(floor: &Floor, thing: &Thing) -> Option<Side> {
    if thing.side.is_some() {
        return thing.edge();
    }
    let side = thing.at.side(thing.facing?);
    let is_on_wall = floor.has_wall(side) && floor.is_open_on_both_sides(side);
    if thing.hangs_on_walls() && is_on_wall { Some(side) } else { None }
}

/// Whether a row of such things stretches with the squares.
pub(crate) fn is_obstacle(thing: &Thing) -> bool {
    matches!(thing.kind, Kind::Glass | Kind::Bars | Kind::Pit)
}

impl Draft<'_> {
    /// Inserts or deletes lines on a floor, and on every floor that is tied to it.
    pub fn change_lines(&mut self, floor: FloorKey, lines: Lines) -> Result<(), Refusal> {
        let length = lines.line_of(self.floor(floor).bounds().last) + 1;
        if !(0..length).contains(&lines.first) || lines.first_after() > length {
            return Err(format!(
                "this floor has only {}",
                Lines { count: length, ..lines }.counted()
            ));
        }
        let before = self.sheet().clone();
        let named = |thing: &Thing| {
            format!("the {} on floor {}", thing.kind_and_square(), before.floor_number(thing.floor))
        };
        for tied in tied_floors(&before, floor) {
            if let Some((_, thing)) = before.things_on(tied).find(|it| !it.1.conflicts.is_empty()) {
                return Err(format!("resolve the merge conflict on {} first", named(thing)));
            }
            for key in self.force_lines(tied, lines)? {
                let thing = &before.things[&key];
                // It makes no difference where a counter, a sequence or a timer lies.
                if !thing.kind.is_logic() || thing.own_squares().next().is_some() {
                    return Err(format!(
                        "{} needs a {} that would go; move or delete it first",
                        named(thing),
                        lines.noun()
                    ));
                }
                self.tuck_away(key)?;
            }
        }
        Ok(())
    }

    /// Inserts or deletes lines on one floor, whatever it is tied to. A thing that needs a deleted
    /// line is **displaced** to the nearest line. Returns those things.
    pub(crate) fn force_lines(
        &mut self,
        key: FloorKey,
        lines: Lines,
    ) -> Result<Vec<ThingKey>, Refusal> {
        let old = self.floor(key).clone();
        let copies = self.stretched_obstacles(&old, lines);
        let mut spare = self.spare_obstacles(key, lines);
        let mut things = Vec::new();
        let mut displaced = Vec::new();
        for (key, thing) in self.sheet().things_on(key) {
            let mut carried = lines.carry_thing(&old, thing).unwrap_or_else(|| {
                displaced.push(key);
                lines.displace(thing)
            });
            if let Some(size) = carried.size {
                limits::check_floor(size, 0)?;
            }
            let carry = |conflict| lines.carry_conflict(conflict, thing.at, carried.at);
            carried.conflicts = thing.conflicts.iter().filter_map(carry).collect();
            // A note that was there only to hold a conflict goes with it.
            if !thing.conflicts.is_empty() && carried == Thing::new(Kind::Note, carried.place()) {
                spare.push(key);
            }
            things.push((key, carried));
        }

        // A tied floor may end before the cut.
        if lines.first <= lines.line_of(old.bounds().last) {
            self.move_squares(&old, lines)?;
            self.mend_walls(&old, lines)?;
        }
        for (key, thing) in things {
            self.put_thing(key, thing)?;
        }
        for copy in copies {
            self.add_thing(copy)?;
        }
        displaced.retain(|key| !spare.contains(key));
        for key in spare {
            self.remove_thing(key);
        }
        Ok(displaced)
    }

    /// Resizes the floor, and lays its squares where they now belong.
    fn move_squares(&mut self, old: &Floor, lines: Lines) -> Result<(), Refusal> {
        let key = old.handle;
        let frame = lines.carry_rect(old.bounds()).ok_or_else(|| {
            format!("that would leave nothing of floor {}", self.sheet().floor_number(key))
        })?;
        let frame = Rect { first: Square::default(), ..frame };
        self.reframe_alone(key, frame)?;

        // Cells are copied, so that each layer keeps its character.
        let cell_at = |square| match lines.reversed().carry(square) {
            Some(source) => old.grid.get(source),
            None => {
                let before = lines.on_line(square, lines.first - 1);
                Cell { walls: Walls::NONE, ..old.grid.get(before) }
            }
        };
        let moved = Rect { first: lines.on_line(frame.first, lines.first), ..frame };
        for y in moved.first.y..=moved.last.y {
            let row: Vec<Cell> = moved.row(y).squares().map(cell_at).collect();
            let mut start = moved.first.x;
            for run in row.chunk_by(|one, other| one == other) {
                let end = start + run.len() as i32;
                self.change_cells(key, y, start..end, |_, _| Ok(run[0]))?;
                start = end;
            }
        }
        for before in lines.before_the_cut(old) {
            let ground = lines.new_ground(old, before);
            for line in lines.first..lines.first + lines.count {
                self.set_ground(lines.on_line(before, line).on(key), ground)?;
            }
        }
        Ok(())
    }

    /// Puts right the thin walls at the cut. The others have moved with their squares.
    fn mend_walls(&mut self, old: &Floor, lines: Lines) -> Result<(), Refusal> {
        let forward = lines.axis.forward();
        let mut walls = self.stretched_walls(old, lines);
        for before in lines.before_the_cut(old) {
            self.set_wall(old.handle, before.side(forward), false)?;
            for line in lines.first..=lines.first_after() {
                let side = lines.on_line(before, line).side(forward.opposite());
                if old.has_wall(side) {
                    walls.extend(lines.carry_side(side));
                }
            }
        }
        for side in walls {
            self.set_wall(old.handle, side, true)?;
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

    /// More of each row of glass, bars or pits that crosses the cut. Where such a row goes on as a
    /// door or as another obstacle, it is lengthened too, or there would be a way round it.
    fn stretched_obstacles(&self, old: &Floor, lines: Lines) -> Vec<Thing> {
        if lines.count <= 0 {
            return Vec::new();
        }
        let before = self.barriers_on_line(old.handle, lines, lines.first - 1);
        let after = self.barriers_on_line(old.handle, lines, lines.first);
        let is_in_the_open = |square: Square| {
            let last_before = lines.on_line(square, lines.first - 1);
            let beside = lines.axis.other().either_side(last_before);
            beside.iter().all(|square| lines.new_ground(old, *square).terrain.is_open())
        };

        let mut stretched: Vec<&Thing> = Vec::new();
        for thing in before.iter().filter(|thing| is_obstacle(thing)) {
            if after.contains(thing) {
                stretched.push(thing);
            }
        }
        for (own, others) in [(&before, &after), (&after, &before)] {
            for thing in own.iter().filter(|thing| is_obstacle(thing) && thing.side.is_none()) {
                let is_on_its_square = |other: &Thing| other.at == thing.at && other.side.is_none();
                if others.iter().any(is_on_its_square)
                    && !stretched.iter().copied().any(is_on_its_square)
                    && is_in_the_open(thing.at)
                {
                    stretched.push(thing);
                }
            }
        }

        let mut copies = Vec::new();
        for thing in stretched {
            for line in lines.first..lines.first + lines.count {
                copies.push(Thing { at: lines.on_line(thing.at, line), ..thing.clone() });
            }
        }
        copies
    }

    /// The obstacles on deleted lines that have no id, and whose row goes on beyond those lines.
    /// Such a row just gets shorter.
    fn spare_obstacles(&self, floor: FloorKey, lines: Lines) -> Vec<ThingKey> {
        let mut neighbours = self.barriers_on_line(floor, lines, lines.first - 1);
        neighbours.extend(self.barriers_on_line(floor, lines, lines.first_after()));
        let mut spare = Vec::new();
        for (key, thing) in self.sheet().things_on(floor) {
            if is_obstacle(thing)
                && lines.carry(thing.at).is_none()
                && neighbours.contains(&Thing { at: lines.on_line(thing.at, 0), ..thing.clone() })
            {
                spare.push(key);
            }
        }
        spare
    }

    /// The doors and obstacles on one line, but for those in the edges that lie along it. They are
    /// put on line 0 and have no ids, so that those of two lines can be compared.
    fn barriers_on_line(&self, floor: FloorKey, lines: Lines, line: i32) -> Vec<Thing> {
        let mut barriers = Vec::new();
        for (_, thing) in self.sheet().things_on(floor) {
            if lines.line_of(thing.at) == line
                && (is_obstacle(thing) || thing.kind == Kind::Door)
                && thing.side.is_none_or(|side| side.axis() != lines.axis)
            {
                barriers.push(Thing { id: None, at: lines.on_line(thing.at, 0), ..thing.clone() });
            }
        }
        barriers
    }
}
