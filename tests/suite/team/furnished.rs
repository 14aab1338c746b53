//! Random dungeons and villages, and for each a block that one side moves while the other works in
//! it.

use std::fmt::Write;

use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::sheet::{Direction, Rect, Size, Square};

use super::scripts::{Base, BlockEdit, SIDES, Step, layer, pick};

/// Each floor is this many cells each way, and a cell may hold a room.
const CELLS: Size = Size::new(3, 2);
const CELL: i32 = 12;

pub const GUARD: &str = "[kind.guard]\nfields.patrol = [\"square\"]\n";

/// Each room's first thing is its door, and its second a lever. It may have more.
pub fn furnished(rng: &mut SeededRng) -> Base {
    let (floors, has_storeys) = (1 + rng.below(2), rng.below(3) == 0);
    let mut base = Base {
        text: format!("format = 2\n{GUARD}"),
        rooms: Vec::new(),
        things: Vec::new(),
        floors,
    };
    for floor in 0..floors {
        let is_street = rng.below(3) == 0;
        let size = Size::new(CELLS.width * CELL + 2, CELLS.height * CELL + 2);
        let mut rows = vec![vec![b'#'; size.width as usize]; size.height as usize];
        let mut fill = |area: Rect, character: u8| {
            for square in area.squares() {
                rows[square.y as usize][square.x as usize] = character;
            }
        };
        if is_street {
            fill(Rect::sized(Square::default(), size).widened(-1), b'.');
        }
        let mut things = String::new();
        // The last cell is left empty, for a room to be moved to.
        for cell in 0..CELLS.area() as i32 - 1 {
            let corner =
                Square::new(4 + CELL * (cell % CELLS.width), 4 + CELL * (cell / CELLS.width));
            let room = Rect::sized(corner, Size::new(rng.within(3..=6), rng.within(3..=6)));
            fill(room.widened(1), b'#');
            fill(room, b'.');
            for _ in 0..rng.below(3) {
                fill(Rect::of(inside(rng, room)), b"~~#>v"[rng.below(5)]);
            }
            let side = Direction::ALL[rng.below(4)];
            let doorway = inside(rng, room.side(side)).toward(side);
            fill(Rect::between(doorway, doorway.toward(side)), b'.');
            furnish(rng, &mut base, &mut things, room, doorway);
            base.rooms.push((floor, room));
        }
        let map = layer(rows);
        let heading = if has_storeys { format!("storey = {floor}\n") } else { String::new() };
        write!(base.text, "\n[[floor]]\n{heading}map = '''\n{map}'''\n{things}").unwrap();
    }
    base
}

pub fn inside(rng: &mut SeededRng, Rect { first, last }: Rect) -> Square {
    Square::new(rng.within(first.x..=last.x), rng.within(first.y..=last.y))
}

pub fn furnish(
    rng: &mut SeededRng,
    base: &mut Base,
    text: &mut String,
    room: Rect,
    doorway: Square,
) {
    let door = base.things.len();
    let mut things = vec![(doorway, format!("kind = \"door\"\nid = \"t{door}\"\n"))];
    let id = if rng.below(2) == 0 { format!("id = \"t{}\"\n", door + 1) } else { String::new() };
    things.push((inside(rng, room), format!("kind = \"switch\"\n{id}opens = [\"t{door}\"]\n")));
    for _ in 0..rng.below(3) {
        let number = door + things.len();
        let keys = match rng.below(5) {
            0 => "kind = \"rest\"\n".to_owned(),
            1 => format!("kind = \"chest\"\nprops = {{ loot = {number} }}\n"),
            2 => format!(
                "kind = \"chest\"\nid = \"t{number}\"\nfacing = \"{}\"\n",
                pick(rng, &SIDES)
            ),
            3 => format!(
                "kind = \"guard\"\nid = \"t{number}\"\npatrol = [[{}]]\n",
                inside(rng, room)
            ),
            _ => format!("kind = \"key\"\nname = \"Key {number}\"\n"),
        };
        things.push((inside(rng, room), keys));
    }
    for (at, keys) in things {
        write!(text, "\n[[floor.thing]]\n{keys}at = [{at}]\n").unwrap();
        base.things.push((base.rooms.len(), keys.contains("switch") && keys.contains("id =")));
    }
}

/// One side makes some plain edits and then moves a room. The other works in that room, and
/// elsewhere.
pub struct Scenario {
    pub mover: Vec<Step>,
    pub block: Step,
    pub worker: Vec<Step>,
}

impl Scenario {
    pub fn random(rng: &mut SeededRng, base: &Base) -> Self {
        let room = rng.below(base.rooms.len());
        let (floor, area) = base.rooms[room];
        // The selection is the room, the room with its walls, or any rectangle round some of it.
        let selection = match rng.below(5) {
            0 => area,
            1 => Rect::around([
                inside(rng, area),
                inside(rng, area.widened(2)),
                inside(rng, area.widened(2)),
            ])
            .unwrap(),
            _ => area.widened(1),
        };
        let block = Step::Block(floor, selection, block_edits(rng, area));
        let mut worker = vec![work(rng, base, room, 101)];
        let mut mover = Vec::new();
        for token in 102..rng.within(102..=106) as usize {
            let other_room = (room + 1 + rng.below(base.rooms.len() - 1)) % base.rooms.len();
            let steps = if token % 2 == 0 { &mut mover } else { &mut worker };
            steps.push(match rng.below(8) {
                0 => Step::Floor(floor, format!("grow {} {}", SIDES[token % 4], rng.within(1..=3))),
                1 if token <= 103 => Step::AddFloor(format!("F{token}")),
                2 | 3 => work(rng, base, room, token),
                _ => work(rng, base, other_room, token),
            });
        }
        // A paste does not take along the squares that things outside it name, though the merge
        // does.
        if matches!(&block, Step::Block(_, _, edits) if matches!(edits[0], BlockEdit::CutAndPaste(_)))
        {
            worker.retain(
                |step| !matches!(step, Step::Guard(_, [at, ..], _) if !selection.contains(*at)),
            );
        }
        Self { mover, block, worker }
    }
}

fn block_edits(rng: &mut SeededRng, room: Rect) -> Vec<BlockEdit> {
    let near = Direction::ALL[rng.below(4)].offset().times(rng.within(1..=2));
    let far = Square::new(4 + CELL * (CELLS.width - 1), 4 + CELL * (CELLS.height - 1)) - room.first;
    let turn = BlockEdit::Command(pick(rng, &["flip x", "flip y", "rotate"]));
    match rng.below(10) {
        0 | 1 => vec![BlockEdit::Carry(near)],
        2 => vec![BlockEdit::Carry(far)],
        3 => vec![BlockEdit::CutAndPaste(if rng.below(2) == 0 { near } else { far })],
        4 => vec![turn, BlockEdit::Command("rotate")],
        5 => vec![turn, BlockEdit::Carry(if rng.below(2) == 0 { near } else { far })],
        _ => vec![turn],
    }
}

/// A step in one room. Each value that it writes has `token` in it.
pub fn work(rng: &mut SeededRng, base: &Base, room: usize, token: usize) -> Step {
    let (floor, area) = base.rooms[room];
    let things: Vec<usize> =
        (0..base.things.len()).filter(|thing| base.things[*thing].0 == room).collect();
    let (door, lever, thing) = (things[0], things[1], things[rng.below(things.len())]);
    let [spot, from, to] = [(); 3].map(|()| inside(rng, area));
    match rng.below(11) {
        0 | 1 => Step::Squares(floor, [spot; 2], format!("place chest id=c{token}")),
        2 => Step::Squares(
            floor,
            [spot; 2],
            format!("place rest id=r{token} facing={}", pick(rng, &SIDES)),
        ),
        3 => Step::Squares(
            floor,
            [spot; 2],
            format!("paint {}", pick(rng, &["water", "ramp-east", "rock"])),
        ),
        4 => Step::Squares(floor, [from, to], format!("height 1.{token}")),
        5 => Step::Thing(door, format!("set one_way={}", pick(rng, &SIDES))),
        6 => Step::Thing(thing, format!("set note=n{token}")),
        7 => Step::Move(things[things.len() - 1], floor, spot),
        // Made in turn, the same wire twice would be none, so the two sides choose from different
        // ones.
        8 => Step::Wire(
            lever,
            pick(rng, if token.is_multiple_of(2) { &["toggles"] } else { &["opens", "shuts"] }),
            door,
        ),
        9 => Step::Guard(floor, [spot, from, to], format!("g{token}")),
        _ => Step::Thing(things[things.len() - 1], "delete".to_owned()),
    }
}
