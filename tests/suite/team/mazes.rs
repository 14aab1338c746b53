//! Random mazes that are all floor and thin walls, and random edits to their blocks and lines.

use std::fmt::Write;

use crawlspace::unstable::edit::{Lines, SeededRng};
use crawlspace::unstable::sheet::{Axis, Direction, Rect, Size, Square};

use super::furnished::{GUARD, furnish, inside, work};
use super::scripts::{Base, BlockEdit, SIDES, Step, layer, pick};

const SIZE: Size = Size::new(20, 20);

/// One floor. Its "rooms" are four parts of the maze. Half of the mazes have no things at all.
pub fn maze(rng: &mut SeededRng) -> Base {
    let mut base = Base { text: String::new(), rooms: Vec::new(), things: Vec::new(), floors: 1 };
    let map = vec![vec![b'.'; SIZE.width as usize]; SIZE.height as usize];
    let mut walls = map.clone();
    for row in &mut walls[..SIZE.height as usize - 1] {
        for character in &mut row[1..] {
            *character = b"...||__L"[rng.below(8)];
        }
    }
    let has_things = rng.below(2) == 0;
    let mut things = String::new();
    for (x, y) in [(2, 2), (11, 2), (2, 11), (11, 11)] {
        let room = Rect::sized(Square::new(x, y), Size::new(rng.within(4..=6), rng.within(4..=6)));
        if has_things {
            let doorway = inside(rng, room);
            furnish(rng, &mut base, &mut things, room, doorway);
        }
        base.rooms.push((0, room));
    }
    let things = things.replace("kind = \"door\"\n", "kind = \"door\"\nside = \"east\"\n");
    let [map, walls] = [map, walls].map(layer);
    write!(base.text, "format = 3\n{GUARD}\n[[floor]]\nmap = '''\n{map}'''\n").unwrap();
    write!(base.text, "walls = '''\n{walls}'''\n{things}").unwrap();
    base
}

/// A step in one room, which is often about its edges.
pub fn work_with_walls(rng: &mut SeededRng, base: &Base, room: usize, token: usize) -> Step {
    let (floor, area) = base.rooms[room];
    let spot = inside(rng, area);
    let side = pick(rng, &SIDES);
    let command = match rng.below(if base.things.is_empty() { 5 } else { 10 }) {
        0 | 1 => format!("wall {side}"),
        2 => format!("place door id=e{token} side={side}"),
        3 => format!("place room id=r{token} size=[2,2]"),
        4 => "paint water".to_owned(),
        _ => return work(rng, base, room, token),
    };
    Step::Squares(floor, [spot; 2], command)
}

/// Flips, turns or shifts a part of a maze.
pub fn moved_block(rng: &mut SeededRng, base: &Base, room: usize) -> Step {
    let (floor, area) = base.rooms[room];
    let edit = match rng.below(4) {
        0 => BlockEdit::Carry(Direction::ALL[rng.below(4)].offset().times(rng.within(1..=2))),
        _ => BlockEdit::Command(pick(rng, &["flip x", "flip y", "rotate"])),
    };
    Step::Block(floor, area, vec![edit])
}

/// Inserts or deletes lines in or near a room. Two in three are insertions.
pub fn changed_lines(rng: &mut SeededRng, base: &Base) -> Step {
    let (floor, area) = base.rooms[rng.below(base.rooms.len())];
    // Lines in the rock round the rooms would be only growth.
    let all_rooms = base.rooms.iter().filter(|room| room.0 == floor).map(|room| room.1);
    let spot = all_rooms.fold(area, Rect::union).widened(-2).intersection(area.widened(1));
    let spot = inside(rng, spot.unwrap());
    let axis = Axis::ALL[rng.below(2)];
    let first = if axis == Axis::X { spot.x } else { spot.y };
    Step::Lines(floor, Lines { axis, first, count: [-2, -1, 1, 2, 3, 4][rng.below(6)] })
}
