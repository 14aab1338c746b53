//! Objects that lie along the lines of the grid: thin walls, and the doors, glass and bars in them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layers::LeafLayer;
use super::objects::ResolvedObject;
use super::shapes::ObjectShape;
use crate::exchange::importing::{ImportError, Legend, SheetBuilder, names, squares_under};
use crate::sheet::{Axis, Direction, Floor, Side, Size, Square};

/// A point is on a grid line if it is within an eighth of a square of it, since people draw without
/// snapping. The rest allows for rounding.
const NEAR: f64 = 0.125 + 1e-6;
/// Following a line along one edge is as much work as reading this many squares.
const WORK_FOR_AN_EDGE: usize = 8;

/// The line before a row or a column of squares.
#[derive(Clone, Copy)]
struct GridLine {
    along: Axis,
    number: i32,
}

impl GridLine {
    /// The line along an axis that a point is on.
    fn through(point: [f64; 2], along: Axis) -> Option<Self> {
        let across = point[along.other() as usize];
        let nearest = across.round();
        if (across - nearest).abs() <= NEAR {
            Some(Self { along, number: nearest as i32 })
        } else {
            None
        }
    }

    /// The line that both ends of a segment are on.
    fn between(from: [f64; 2], to: [f64; 2]) -> Option<Self> {
        let is_on =
            |line: &Self| (to[line.along.other() as usize] - f64::from(line.number)).abs() <= NEAR;
        Axis::ALL.into_iter().filter_map(|along| Self::through(from, along)).find(is_on)
    }

    /// Its edges beside some columns or rows, as far as they touch a floor of this size.
    fn edges(self, beside: Range<i32>, size: Size) -> Vec<Side> {
        let sides = [size.width, size.height];
        if !(0..=sides[self.along.other() as usize]).contains(&self.number) {
            return Vec::new();
        }
        let edge = |at| match self.along {
            Axis::X => Square::new(at, self.number - 1).side(Direction::South),
            Axis::Y => Square::new(self.number, at).side(Direction::West),
        };
        (beside.start.max(0)..beside.end.min(sides[self.along as usize])).map(edge).collect()
    }
}

/// The edges on which an object that means a wall is a thin one. There are none if it is rock: if
/// it is called so, if any part of it leaves the grid lines, or if it is a solid shape.
pub(crate) fn edges_of_wall(
    object: &ResolvedObject,
    leaf: &LeafLayer,
    legend: &Legend,
    size: Size,
    builder: &mut SheetBuilder,
) -> Result<Vec<Side>, ImportError> {
    let labels = || [object.class, object.name].into_iter().chain(leaf.names());
    let is_rock = match legend.first(labels()) {
        Some((label, _)) => legend.says_rock(label),
        None => labels().any(|label| names::has_word(label, "rock")),
    };
    if is_rock || object.picture.is_some() || object.text.is_some() {
        return Ok(Vec::new());
    }

    let mut times_traced = FxHashMap::<Side, usize>::default();
    for (from, to) in object.shape.sides() {
        let Some(line) = GridLine::between(from, to) else { return Ok(Vec::new()) };
        let [from, to] = [from, to].map(|end| end[line.along as usize].round() as i32);
        let edges = line.edges(from.min(to)..from.max(to), size);
        builder.count_squares_read(WORK_FOR_AN_EDGE * edges.len())?;
        for edge in edges {
            *times_traced.entry(edge).or_default() += 1;
        }
    }

    // The outline of a shape that is only a strip goes along each edge and comes back along it.
    let has_inside = object.shape.is_closed() && times_traced.values().any(|times| times % 2 == 1);
    if has_inside && !labels().any(|label| names::has_word(label, "thin outline")) {
        return Ok(Vec::new());
    }
    Ok(times_traced.into_keys().collect())
}

/// The edges in which a door, glass or bars of this shape stands. There are none if it stands on
/// squares.
///
/// Its middle must be on a grid line, with open squares on both sides. A line or a strip needs no
/// more. A point or a block must be on a thin wall, or in a gap in one.
pub(crate) fn edges_of_thing(shape: &ObjectShape, floor: &Floor) -> Vec<Side> {
    let [least, most] = shape.extremes();
    let middle = [0, 1].map(|axis| least[axis].midpoint(most[axis]));
    let covers = squares_under(least, most);
    let mut choices = Vec::new();
    for along in Axis::ALL {
        let Some(line) = GridLine::through(middle, along) else { continue };
        let [length, thickness] =
            [along, along.other()].map(|axis| most[axis as usize] - least[axis as usize]);
        let [first, last] = [covers.first, covers.last].map(|at| [at.x, at.y][along as usize]);
        let edges = line.edges(first..last + 1, floor.size());

        let is_strip = thickness <= 2.0 * NEAR && length >= 0.5;
        let is_block = thickness <= 1.0 + NEAR && thickness <= length + NEAR;
        let nearby = line.edges(first - 1..last + 2, floor.size());
        let is_in_wall = is_block && nearby.iter().any(|edge| floor.has_wall(*edge));
        let is_open = edges.iter().all(|edge| floor.is_open_on_both_sides(*edge));
        if (is_strip || is_in_wall) && is_open {
            choices.push(edges);
        }
    }
    // Where two grid lines cross, nothing says which edge is meant.
    let is_on_corner = Axis::ALL.iter().all(|axis| GridLine::through(middle, *axis).is_some());
    let is_long = covers.first != covers.last;
    if choices.len() == 1 && (is_long || !is_on_corner) { choices.remove(0) } else { Vec::new() }
}

/// Puts a thin wall on an edge. It does nothing on the north and east borders of the floor, where
/// the `walls` layer has no place for one.
pub(crate) fn add_wall(floor: &mut Floor, side: Side) {
    let Side { square, direction } = side.as_stored();
    let mut cell = floor.grid.get(square);
    if direction == Direction::West {
        cell.walls.west = true;
    } else {
        cell.walls.south = true;
    }
    floor.grid.set(square, cell);
}
