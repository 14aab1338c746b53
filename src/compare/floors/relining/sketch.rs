//! A floor, reduced to the points that show where its lines went.
//!
//! A **sketch** is some **lines** of **spots**. The lines are the floor's rows, or its columns once
//! the sketch is transposed. The **boundary** of a line is where it meets the line before it.
//!
//! There are two sorts of **point**. A **corner** is a place on a boundary where the drawing or the
//! thin walls do anything but run straight on. A **mark** is a square that a thing stands on or
//! names. Stretching a floor moves its points and makes no new ones, which is what makes them
//! useful.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::compare::floors::view::FloorView;
use crate::edit::{edge_followed, is_obstacle};
use crate::plan::Door;
use crate::sheet::{Axis, Direction, Floor, Offset, Side, Square, Thing};

#[derive(Clone)]
pub(crate) struct Sketch {
    /// How many spots a line has.
    width: usize,
    spots: Vec<SketchSpot>,
    pub marks: Vec<ThingMark>,
}

/// One square. The default is rock.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct SketchSpot {
    /// A hash of its layers, which is 0 only for rock.
    ground: u32,
    /// `Y` for a ramp that climbs from line to line, and `X` for one that climbs along its line.
    slope: Option<Axis>,
    has_obstacle: bool,
    /// Whether a thin wall, or a thing in its place, parts it from the line before.
    wall_behind: bool,
    /// The same for the spot before it on its line.
    wall_beside: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct ThingMark {
    pub line: i32,
    pub point: SketchPoint,
    /// Where the mark goes if its line is deleted, counted from the first line that is left after
    /// it. It is `None` for a mark whose line cannot be deleted.
    pub refuge: Option<i32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SketchPoint {
    /// How far along its line it is.
    pub place: i32,
    /// The shape of a corner, or a hash of what a mark belongs to.
    pub feature: u32,
}

impl Sketch {
    /// The lines are rows. `other` is the other version of the floor.
    pub(crate) fn of(view: &FloorView, other: &FloorView) -> Self {
        let size = view.floor.size();
        let width = size.width as usize;
        let mut sketch =
            Self { width, spots: vec![SketchSpot::default(); size.area()], marks: vec![] };
        for (y, line) in (0..).zip(sketch.spots.chunks_mut(width)) {
            for run in view.picture.row(y) {
                let slope = run.layers.terrain.uphill().map(Direction::axis);
                let spot =
                    SketchSpot { ground: hash(run.layers) | 1, slope, ..SketchSpot::default() };
                line[run.columns.start as usize..run.columns.end as usize].fill(spot);
            }
        }
        for wall in view.picture.walls() {
            sketch.add_wall(*wall);
        }
        for thing in &view.things {
            sketch.add_thing(view.floor, thing, other);
        }
        sketch
    }

    fn spot_mut(&mut self, square: Square) -> Option<&mut SketchSpot> {
        let x = usize::try_from(square.x).ok().filter(|x| *x < self.width)?;
        self.spots.get_mut(usize::try_from(square.y).ok()? * self.width + x)
    }

    fn add_wall(&mut self, side: Side) {
        let Some(spot) = self.spot_mut(square_after(side)) else { return };
        match side.direction.axis() {
            Axis::X => spot.wall_beside = true,
            Axis::Y => spot.wall_behind = true,
        }
    }

    fn add_thing(&mut self, floor: &Floor, thing: &Thing, other: &FloorView) {
        if let Some(edge) = thing.edge() {
            self.add_wall(edge);
        } else if is_obstacle(thing)
            && let Some(spot) = self.spot_mut(thing.at)
        {
            spot.has_obstacle = true;
        }
        // A row of these gains and loses some as it stretches, so they count only as drawing.
        if is_obstacle(thing) && thing.id.is_none() {
            return;
        }

        let shared_id = thing.id.as_ref().filter(|id| other.has_id(id));
        let identity = hash((thing.kind_name(), shared_id));
        let mut add = |square: Square, part: usize, refuge: Option<i32>| {
            let point = SketchPoint { place: square.x, feature: hash((identity, part)) };
            self.marks.push(ThingMark { line: square.y, point, refuge });
        };
        let area = Door::given_span(floor, thing).unwrap_or(thing.rect());
        if let Some(edge) = edge_followed(floor, thing) {
            add(square_after(edge), 0, Some(0));
        } else if thing.size.is_some() || thing.span.is_some() {
            add(area.first, 0, Some(0));
            add(area.last, 1, Some(-1));
        } else {
            add(thing.at, 0, None);
        }
        for (part, square) in (2..).zip(thing.own_squares()) {
            add(square, part, None);
        }
    }

    pub(crate) fn length(&self) -> i32 {
        (self.spots.len() / self.width) as i32
    }

    /// A line beyond the floor has no spots. Any spot that a line lacks is rock.
    pub(crate) fn line(&self, line: i32) -> &[SketchSpot] {
        let Ok(line) = usize::try_from(line) else { return &[] };
        self.spots.get(line * self.width..(line + 1) * self.width).unwrap_or_default()
    }

    /// Whether a line that was inserted before `line` would have no more than one stretch of plain
    /// ground.
    pub(crate) fn is_bare_before(&self, line: i32) -> bool {
        let inserted = stretched(self.line(line - 1), self.line(line));
        inserted.chunk_by(|one, next| one == next).filter(|run| run[0].is_open()).count() <= 1
    }

    pub(crate) fn transposed(&self) -> Self {
        let mut spots = Vec::with_capacity(self.spots.len());
        for place in 0..self.width {
            spots.extend(self.spots[place..].iter().step_by(self.width).map(|it| it.transposed()));
        }
        let mut marks = self.marks.clone();
        for mark in &mut marks {
            std::mem::swap(&mut mark.line, &mut mark.point.place);
        }
        Self { width: self.length() as usize, spots, marks }
    }

    /// The sketch with each line moved by its shift, and cut or padded to `length`. A line whose
    /// shift is `None` is deleted.
    pub(crate) fn relined(&self, shift_of: impl Fn(i32) -> Option<i32>, length: i32) -> Self {
        let spots = vec![SketchSpot::default(); self.width * length as usize];
        let mut relined = Self { width: self.width, spots, marks: Vec::new() };
        let mut previous = -1;
        for line in 0..=self.length() {
            let Some(shift) = shift_of(line) else { continue };
            let mut spots = self.line(line).to_vec();
            for deleted in previous + 1..line {
                close_up(&mut spots, self.line(deleted));
            }
            relined.put_line(line + shift, &spots);
            for inserted in previous + shift_of(previous).unwrap_or(shift) + 1..line + shift {
                relined.put_line(inserted, &stretched(self.line(previous), self.line(line)));
            }
            previous = line;
        }
        for mark in &self.marks {
            if let Some(shift) = shift_of(mark.line) {
                relined.marks.push(ThingMark { line: mark.line + shift, ..*mark });
            }
        }
        relined
    }

    fn put_line(&mut self, line: i32, spots: &[SketchSpot]) {
        if (0..self.length()).contains(&line) {
            self.spots[line as usize * self.width..][..spots.len()].copy_from_slice(spots);
        }
    }

    /// Every point with its square, where that of a corner is the square to its south-east.
    pub(crate) fn points(&self) -> impl Iterator<Item = (Square, u32)> {
        let corners = (0..=self.length()).flat_map(|line| {
            corners(self.line(line - 1), self.line(line)).into_iter().map(move |it| (line, it))
        });
        let marks = self.marks.iter().map(|mark| (mark.line, mark.point));
        corners.chain(marks).map(|(y, point)| (Square::new(point.place, y), point.feature))
    }
}

impl SketchSpot {
    fn is_open(self) -> bool {
        self.ground != 0
    }

    fn looks_like(self, other: Self) -> bool {
        self.ground == other.ground && self.has_obstacle == other.has_obstacle
    }

    fn transposed(self) -> Self {
        Self {
            slope: self.slope.map(Axis::other),
            wall_behind: self.wall_beside,
            wall_beside: self.wall_behind,
            ..self
        }
    }
}

fn hash(value: impl Hash) -> u32 {
    (FxBuildHasher.hash_one(value) >> 16) as u32
}

/// The square to the east or the south of an edge. A cut along the edge leaves it with this square.
fn square_after(side: Side) -> Square {
    let Offset { x, y } = side.direction.offset();
    side.square + Offset { x: x.max(0), y: y.max(0) }
}

/// What the editor would insert between two lines.
pub(crate) fn stretched(before: &[SketchSpot], after: &[SketchSpot]) -> Vec<SketchSpot> {
    let stretch = |(&before, &after): (&SketchSpot, &SketchSpot)| {
        if !before.is_open() || !after.is_open() {
            return SketchSpot::default();
        }
        // A ramp is followed by level floor, which is most often like the floor that it leads to.
        let like = if before.slope == Some(Axis::Y) { after } else { before };
        SketchSpot {
            has_obstacle: before.has_obstacle && after.has_obstacle,
            wall_behind: false,
            wall_beside: before.wall_beside,
            ..like
        }
    };
    before.iter().zip(after).map(stretch).collect()
}

/// Gives a line the walls that lay along a deleted line before it.
pub(crate) fn close_up(line: &mut [SketchSpot], deleted: &[SketchSpot]) {
    for (spot, deleted) in line.iter_mut().zip(deleted) {
        spot.wall_behind |= deleted.wall_behind;
    }
}

/// The corners on the boundary between two lines, in order. Their shapes do not say what the ground
/// is, so that a room is still known after it was raised or flooded.
pub(crate) fn corners(before: &[SketchSpot], after: &[SketchSpot]) -> Vec<SketchPoint> {
    let mut found = Vec::new();
    let mut previous = [SketchSpot::default(); 2];
    for place in 0..=before.len().max(after.len()) {
        let here = [before, after].map(|line| line.get(place).copied().unwrap_or_default());
        if here != previous || here[0].wall_beside || here[1].wall_beside {
            let window = [previous[0], here[0], previous[1], here[1]];
            for feature in [ground_shape(window), wall_shape(window)].into_iter().flatten() {
                found.push(SketchPoint { place: place as i32, feature });
            }
        }
        previous = here;
    }
    found
}

/// A window is two by two spots in reading order. `None` if it is plain or is divided straight.
fn ground_shape(window: [SketchSpot; 4]) -> Option<u32> {
    let [north_west, north_east, south_west, south_east] = window;
    let north = !north_west.looks_like(north_east);
    let south = !south_west.looks_like(south_east);
    let west = !north_west.looks_like(south_west);
    let east = !north_east.looks_like(south_east);
    if !(north || south) || !(west || east) {
        return None;
    }
    Some(bits([north, south, west, east]) << 4 | bits(window.map(SketchSpot::is_open)))
}

/// The shape of the walls that meet in the middle of a window. It is greater than any shape of the
/// ground, and `None` if there are no walls or they run straight through.
fn wall_shape([north_west, north_east, south_west, south_east]: [SketchSpot; 4]) -> Option<u32> {
    let north = north_east.wall_beside && north_east.is_open() && north_west.is_open();
    let south = south_east.wall_beside && south_east.is_open() && south_west.is_open();
    let west = south_west.wall_behind && south_west.is_open() && north_west.is_open();
    let east = south_east.wall_behind && south_east.is_open() && north_east.is_open();
    if north == south && west == east && !(north && west) {
        return None;
    }
    Some(bits([north, south, west, east]) << 8)
}

fn bits(flags: [bool; 4]) -> u32 {
    flags.into_iter().fold(0, |bits, flag| bits << 1 | u32::from(flag))
}
