//! Draws what stands on the edges between squares: thin walls, glass and bars. It also says where
//! on its square each thing is drawn.

use super::ground::{centre, check_size, half_width};
use super::writer::{SQUARE, SvgWriter};
use crate::look::Role;
use crate::plan::{Edge, FloorPlan};
use crate::sheet::{Axis, Direction, Kind, Side, Thing};

/// A thin wall has no rock behind it to set it off, so it is bolder than the face of the rock.
const THICKNESS: f64 = 3.5;
/// Half the length of a thing in an edge. The rest of the edge is a post at each end.
pub(crate) const HALF_LENGTH: i32 = 10;
/// The radius of the badge of a thing that hangs on a wall.
pub(crate) const HUNG_RADIUS: i32 = 6;

/// The thin walls that have an effect, each once.
pub(crate) fn thin_walls(floor: FloorPlan) -> impl Iterator<Item = Side> {
    let rows = if floor.grid.may_have_walls() { floor.size().height } else { 0 };
    let squares = (0..rows).flat_map(move |y| floor.bounds().row(y).squares());
    let sides = squares.flat_map(|at| [at.side(Direction::West), at.side(Direction::South)]);
    sides.filter(move |side| floor.edge(side.square, side.direction) == Edge::Wall)
}

/// Draws the thin walls, and the posts of each thing in an edge.
pub(crate) fn draw_walls(svg: &mut SvgWriter, floor: FloorPlan) -> Result<(), String> {
    let mut path = String::new();
    for side in thin_walls(floor) {
        check_size(svg, [&path])?;
        path += &line_along(side);
    }
    for (_, thing) in floor.things() {
        if let Some(side) = thing.edge()
            && floor.is_open_on_both_sides(side)
        {
            let along = side.direction.axis().other();
            path += &line(middle(side), along, [-SQUARE / 2, -HALF_LENGTH]);
            path += &line(middle(side), along, [HALF_LENGTH, SQUARE / 2]);
        }
    }
    svg.strokes(&path, &svg.foreground(Role::Text), THICKNESS);
    Ok(())
}

pub(crate) fn draw_example_wall(svg: &mut SvgWriter, middle: [i32; 2]) {
    let path = line(middle, Axis::X, [-HALF_LENGTH, HALF_LENGTH]);
    svg.strokes(&path, &svg.foreground(Role::Text), THICKNESS);
}

/// Glass is a pane, and bars are a row of dots.
pub(crate) fn draw_screen(svg: &mut SvgWriter, kind: Kind, [x, y]: [i32; 2], along: Axis) {
    let colour = svg.colour_of(kind);
    if kind == Kind::Glass {
        let path = line([x, y], along, [2 - HALF_LENGTH, HALF_LENGTH - 2]);
        svg.strokes(&path, &colour, 5.5);
        svg.strokes(&path, &svg.background(Role::Water), 3.0);
        return;
    }
    for distance in [-5, 0, 5] {
        let by = along.forward().offset().times(distance);
        let [x, y] = [x + by.x, y + by.y];
        svg.element(format_args!(r#"<circle cx="{x}" cy="{y}" r="1.75" fill="{colour}"/>"#));
    }
}

/// The plate that joins a badge to the wall that it hangs on.
pub(crate) fn draw_bracket(svg: &mut SvgWriter, [x, y]: [i32; 2], wall: Direction) {
    let by = wall.offset().times(HUNG_RADIUS - 1);
    let path = line([x + by.x, y + by.y], wall.axis().other(), [-5, 5]);
    svg.strokes(&path, &svg.foreground(Role::Muted), 4.0);
}

/// The side of its square on which a thing hangs, if there is a wall there.
pub(crate) fn wall_behind(floor: FloorPlan, thing: &Thing) -> Option<Direction> {
    let wall = floor.wall_under(thing)?;
    let has_badge = thing.side.is_none() && !matches!(thing.kind, Kind::Door | Kind::Room);
    if has_badge { Some(wall.direction) } else { None }
}

/// Where a thing is drawn: on its edge, against its wall, or in the middle of its square.
pub(crate) fn position(floor: FloorPlan, thing: &Thing) -> [i32; 2] {
    if let Some(side) = thing.edge() {
        return middle(side);
    }
    let [x, y] = centre(thing.at);
    let Some(wall) = wall_behind(floor, thing) else { return [x, y] };
    let by = wall.offset().times(half_width(floor, thing.at) - HUNG_RADIUS - 2);
    [x + by.x, y + by.y]
}

/// A path from one end of an edge to the other.
pub(crate) fn line_along(side: Side) -> String {
    line(middle(side), side.direction.axis().other(), [-SQUARE / 2, SQUARE / 2])
}

fn middle(side: Side) -> [i32; 2] {
    let [x, y] = centre(side.square);
    let by = side.direction.offset().times(SQUARE / 2);
    [x + by.x, y + by.y]
}

/// A path between two distances from a point.
fn line([x, y]: [i32; 2], along: Axis, [from, to]: [i32; 2]) -> String {
    match along {
        Axis::X => format!("M{} {y}h{}", x + from, to - from),
        Axis::Y => format!("M{x} {}v{}", y + from, to - from),
    }
}
