//! Writes the names of things, and the numbers and names of rooms, where nothing else is drawn.

use unicode_width::UnicodeWidthStr;

use super::edges::position;
use super::ground::{centre, check_size};
use super::map::MapDrawing;
use super::names;
use super::rooms::MapRoom;
use super::space::PixelBox;
use super::writer::{SQUARE, SvgWriter, hex};
use crate::look::Role;
use crate::plan::FloorPlan;
use crate::sheet::{Direction, Kind, Rect, Square, Thing, words};

const LINE: i32 = 11;
/// In characters. A longer name is wrapped.
const WIDEST_LINE: usize = 18;
/// A name that needs more lines is cut.
const MOST_LINES: usize = 2;
const NUMBER_RADIUS: i32 = 10;
/// How many of a room's squares are tried for its label, from its middle outward.
const MOST_TRIES: usize = 200;

/// Packs are written first, and always. Any other name is left out if there is no room for it.
pub(crate) fn draw(svg: &mut SvgWriter, map: &MapDrawing, floor: FloorPlan) -> Result<(), String> {
    let things = floor.things().map(|(_, thing)| thing);
    let things = things.filter(|thing| thing.kind != Kind::Room && floor.contains(thing.at));
    let (packs, others): (Vec<_>, Vec<_>) = things.partition(|thing| thing.kind == Kind::Pack);
    for pack in packs {
        check_size(svg, [])?;
        label_thing(svg, floor, pack);
    }
    for room in &map.rooms_on(floor.handle).rooms {
        label_room(svg, map, room);
    }
    for thing in others {
        check_size(svg, [])?;
        label_thing(svg, floor, thing);
    }
    Ok(())
}

fn label_thing(svg: &mut SvgWriter, floor: FloorPlan, thing: &Thing) {
    let names = names::on_the_map(floor.plan, thing);
    let lines: Vec<_> = names.iter().flat_map(|name| wrapped(name, WIDEST_LINE)).collect();
    if lines.is_empty() {
        return;
    }
    let [x, y] = position(floor, thing);
    let half = half_size(&lines);
    let across = half[0] + 14;
    let down = half[1] + 13;
    let aside = half[0] - 8;
    let offsets = [
        [0, down],
        [0, -down],
        [across, 0],
        [-across, 0],
        [aside, down],
        [-aside, down],
        [aside, -down],
        [-aside, -down],
        [0, down + 14],
        [0, -down - 14],
    ];
    let places = offsets.map(|[right, below]| PixelBox { middle: [x + right, y + below], half });
    let free = places.into_iter().filter(|place| svg.space.is_free(*place));
    // Best of all is a place on the thing's own side of every wall.
    let flaws = |place: &PixelBox| {
        let way_there = Rect::between(thing.at, square_under(place.middle));
        (crosses_a_wall(floor, *place), has_a_wall(floor, way_there))
    };
    let is_pack = thing.kind == Kind::Pack;
    let place = match free.min_by_key(flaws) {
        Some(free) => free,
        None if is_pack => places[0],
        None => return,
    };
    let colour = if is_pack {
        svg.paint(|theme| hex(theme.sign_of(thing).1.fg))
    } else {
        svg.foreground(Role::Text)
    };
    write_lines(svg, "name", place, &colour, &lines);
}

/// The number stands over the name. A crowded room gets only its number.
fn label_room(svg: &mut SvgWriter, map: &MapDrawing, room: &MapRoom) {
    let floor = map.plan.floor(room.floor);
    let points = points_in(map, room);
    let is_inside = |corner| {
        let square = square_under(corner);
        let owner = map.room_at(square.on(room.floor));
        floor.is_open(square) && owner.is_some_and(|it| it.number == room.number)
    };
    let fits = |place: PixelBox| {
        place.corners().into_iter().all(is_inside)
            && svg.space.is_free(place)
            && !crosses_a_wall(floor, place)
    };
    let number_at = |middle| PixelBox { middle, half: [NUMBER_RADIUS; 2] };
    let name_at = |[x, y]: [i32; 2], lines: &[String]| {
        let half = half_size(lines);
        PixelBox { middle: [x, y + NUMBER_RADIUS + 1 + half[1]], half }
    };
    let place_with = |lines: Vec<String>| {
        let has_room = |point: &&[i32; 2]| {
            fits(number_at(**point)) && (lines.is_empty() || fits(name_at(**point, &lines)))
        };
        Some((*points.iter().find(has_room)?, lines))
    };
    // The name of a space that the sheet does not name would say nothing that the map does not.
    let name = if room.thing.is_some() { room.name.as_str() } else { "" };
    let layouts = [wrapped(name, WIDEST_LINE), wrapped(name, WIDEST_LINE / 2 + 1), Vec::new()];
    let corner = centre(room.bounds.first).map(|at| at - NUMBER_RADIUS);
    let (point, lines) = layouts.into_iter().find_map(place_with).unwrap_or((corner, Vec::new()));

    svg.begin_room_number(map.link_to_room(room), &room.name);
    draw_number(svg, point, &room.number.to_string());
    svg.space.take(number_at(point));
    write_lines(svg, "label", name_at(point, &lines), &svg.foreground(Role::RoomName), &lines);
    svg.end_group();
}

/// The middles, sides and corners of a room's squares, from the middle of the room outward.
fn points_in(map: &MapDrawing, room: &MapRoom) -> Vec<[i32; 2]> {
    let [first, last] = [room.bounds.first, room.bounds.last].map(centre);
    let middle = [first[0].midpoint(last[0]), first[1].midpoint(last[1])];
    let remoteness = |[x, y]: [i32; 2]| (x - middle[0]).abs() * 2 + (y - middle[1]).abs();
    let mut squares = map.rooms_on(room.floor).squares(map.plan.floor(room.floor), room);
    squares.sort_by_key(|square| remoteness(centre(*square)));
    let mut points = Vec::new();
    for [x, y] in squares.into_iter().take(MOST_TRIES).map(centre) {
        let [east, south] = [x + SQUARE / 2, y + SQUARE / 2];
        points.extend([[x, y], [east, y], [x, south], [east, south]]);
    }
    points.sort_by_key(|point| remoteness(*point));
    points
}

fn square_under([x, y]: [i32; 2]) -> Square {
    Square::new(x.div_euclid(SQUARE), y.div_euclid(SQUARE))
}

fn crosses_a_wall(floor: FloorPlan, place: PixelBox) -> bool {
    let [first, .., last] = place.corners().map(square_under);
    has_a_wall(floor, Rect::between(first, last))
}

fn has_a_wall(floor: FloorPlan, area: Rect) -> bool {
    area.squares().filter(|square| floor.is_open(*square)).any(|square| {
        let mut sides =
            Direction::ALL.into_iter().filter(|side| area.contains(square.toward(*side)));
        sides.any(|side| !floor.edge(square, side).is_open())
    })
}

pub(crate) fn draw_number(svg: &mut SvgWriter, [x, y]: [i32; 2], number: &str) {
    let ink = svg.foreground(Role::Text);
    let half = 9.max(4 * number.len() as i32 + 2);
    svg.element(format_args!(
        r#"<rect x="{}" y="{}" width="{}" height="18" rx="4" fill="{ink}"/>"#,
        x - half,
        y - 9,
        2 * half
    ));
    svg.text("glyph", [x, y + 4], &svg.background(Role::Floor), number);
}

fn write_lines(svg: &mut SvgWriter, class: &str, place: PixelBox, colour: &str, lines: &[String]) {
    let [x, y] = place.middle;
    for (row, line) in (1..).zip(lines) {
        svg.outlined_text(class, [x, y - place.half[1] + row * LINE - 3], colour, line);
    }
    svg.space.take(place);
}

fn wrapped(name: &str, columns: usize) -> Vec<String> {
    let start = &name[..name.floor_char_boundary(8 * WIDEST_LINE * MOST_LINES)];
    let mut lines = words::wrap(start, columns);
    lines.retain(|line| !line.is_empty());
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES);
        lines[MOST_LINES - 1].push('…');
    }
    lines
}

fn half_size(lines: &[String]) -> [i32; 2] {
    let widest = lines.iter().map(|line| line.width()).max().unwrap_or(0);
    [widest as i32 * 11 / 4 + 1, lines.len() as i32 * LINE / 2]
}
