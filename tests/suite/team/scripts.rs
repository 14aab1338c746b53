//! Random sheets, and random edit scripts for them.
//!
//! A script is written in the base's terms, so that it can be run on the base or after the other
//! script.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Write;

use crawlspace::unstable::edit::{Lines, SeededRng};
use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::sheet::{
    Axis, Floor, FloorKey, Offset, Rect, Sheet, Size, Square, ThingKey,
};

use crate::support::Lines as _;
use crate::support::{editor_on, press, saved};

/// Each floor is this many cells each way, and each cell is 6 squares each way and may hold a room.
const CELLS: (i32, i32) = (3, 2);
pub const SIDES: [&str; 4] = ["north", "east", "south", "west"];

#[derive(Debug, Clone)]
pub enum Step {
    /// A command on a rectangle of a floor of the base.
    Squares(usize, [Square; 2], String),
    Floor(usize, String),
    /// A command on a thing of the base.
    Thing(usize, String),
    Move(usize, usize, Square),
    /// Adds a door that waits on a thing of the base, whatever that is called by then.
    DoorOn(usize, usize, Square, String),
    AddFloor(String),
    SwapFloors,
    /// Wires one thing of the base to another, or takes that wire out.
    Wire(usize, &'static str, usize),
    /// Puts down a guard whose patrol is two squares.
    Guard(usize, [Square; 3], String),
    Block(usize, Rect, Vec<BlockEdit>),
    Lines(usize, Lines),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BlockEdit {
    Command(&'static str),
    Carry(Offset),
    CutAndPaste(Offset),
}

pub struct Base {
    pub text: String,
    /// The floor and the squares of each room.
    pub rooms: Vec<(usize, Rect)>,
    /// The room that each thing is in, and whether it is a trigger with an id.
    pub things: Vec<(usize, bool)>,
    pub floors: usize,
}

pub fn pick<'a>(rng: &mut SeededRng, words: &[&'a str]) -> &'a str {
    words[rng.below(words.len())]
}

pub fn layer(rows: Vec<Vec<u8>>) -> String {
    rows.into_iter().map(|row| String::from_utf8(row).unwrap() + "\n").collect()
}

pub fn base(rng: &mut SeededRng) -> Base {
    let (floors, has_storeys) = (1 + rng.below(3), rng.below(3) == 0);
    let has_walls = rng.below(3) == 0;
    let mut base = Base {
        text: format!("# The base.\nformat = {}\n", if has_walls { 3 } else { 1 }),
        rooms: Vec::new(),
        things: Vec::new(),
        floors,
    };
    for floor in 0..floors {
        let mut rows = vec![vec![b'#'; 6 * CELLS.0 as usize + 4]; 6 * CELLS.1 as usize + 4];
        let mut walls = vec![vec![b'.'; rows[0].len()]; rows.len()];
        let first_room = base.rooms.len();
        for cell in 0..CELLS.0 * CELLS.1 {
            let corner = Square::new(3 + 6 * (cell % CELLS.0), 3 + 6 * (cell / CELLS.0));
            if cell % 2 == floor as i32 % 2 || rng.below(2) == 0 {
                base.rooms.push((floor, Rect::sized(corner, Size::new(4, 4))));
                for index in 0..16 {
                    rows[(corner.y + index / 4) as usize][(corner.x + index % 4) as usize] =
                        b".....~"[rng.below(6)];
                }
                for _ in 0..3 {
                    let square = corner + Offset { x: rng.within(1..=3), y: rng.within(0..=2) };
                    walls[square.y as usize][square.x as usize] = b"|_L"[rng.below(3)];
                }
            }
        }
        let map = layer(rows);
        let heading = if has_storeys { format!("storey = {floor}\n") } else { String::new() };
        write!(base.text, "\n[[floor]]\n{heading}map = '''\n{map}'''\n").unwrap();
        if has_walls {
            write!(base.text, "walls = '''\n{}'''\n", layer(walls)).unwrap();
        }
        for (room, (_, Rect { first: corner, .. })) in
            base.rooms.iter().enumerate().skip(first_room)
        {
            let (number, kind) =
                (base.things.len(), pick(rng, &["chest", "switch", "rest", "key"]));
            let id = [format!("id = \"t{number}\"\n"), format!("name = \"Thing {number}\"\n")];
            let has_id = rng.below(3) > 0;
            let (keys, at) = (&id[usize::from(!has_id)], format!("[{}, {}]", corner.x, corner.y));
            write!(
                base.text,
                "\n# About {number}.\n[[floor.thing]]\nkind = \"{kind}\"\nat = {at}\n{keys}"
            )
            .unwrap();
            base.things.push((room, has_id && kind != "rest"));
        }
    }
    base
}

/// One random step for a side, with what it touches. Each value that it writes has `token` in it.
fn step(rng: &mut SeededRng, base: &Base, token: usize) -> (Step, Vec<String>) {
    let (room, thing) = (rng.below(base.rooms.len()), rng.below(base.things.len()));
    let (floor, Rect { first, last }) = base.rooms[room];
    let mut inside = || Square::new(rng.within(first.x..=last.x), rng.within(first.y + 1..=last.y));
    let (area, spot) = ([inside(), inside()], inside());
    let [terrain, heights, ceilings] =
        ["terrain", "heights", "ceilings"].map(|layer| format!("{layer} of room {room}"));
    let walls = |way: usize| format!("{} walls of room {room}", ["level", "upright"][way % 2]);
    let whole_room = vec![terrain.clone(), heights.clone(), ceilings.clone(), walls(0), walls(1)];
    let across = |axis: &str, line: i32| format!("band {axis}{}", (line - 1) / 6);
    let key = |key: &str| vec![format!("{key} of thing {thing}")];
    match rng.below(25) {
        0 | 1 => (
            Step::Squares(
                floor,
                area,
                format!("paint {}", pick(rng, &["water", "floor", "narrow"])),
            ),
            vec![terrain],
        ),
        2 | 3 => (Step::Squares(floor, area, format!("height 1.{token}")), vec![heights]),
        4 => (Step::Squares(floor, area, format!("ceiling 5.{token}")), vec![ceilings]),
        5 => (Step::Squares(floor, area, "paint rock".to_owned()), whole_room),
        6 => {
            let side = SIDES[rng.below(4)];
            (
                Step::Floor(floor, format!("grow {side} {}", rng.within(1..=6))),
                vec![side.to_owned()],
            )
        }
        7 => {
            // A passage out past the west or the north edge, which grows the floor.
            let (length, is_west) = (rng.within(1..=4), rng.below(2) == 0);
            let ends = [1, -length].map(|along| {
                if is_west { Square::new(along, spot.y) } else { Square::new(spot.x, along) }
            });
            (
                Step::Squares(floor, ends, "paint floor".to_owned()),
                if is_west {
                    vec!["west".to_owned(), across("y", spot.y)]
                } else {
                    vec!["north".to_owned(), across("x", spot.x)]
                },
            )
        }
        8 => (
            Step::Floor(floor, "crop".to_owned()),
            SIDES.map(str::to_owned).into_iter().chain(["crop".to_owned()]).collect(),
        ),
        9 => (
            Step::Squares(
                floor,
                [spot; 2],
                format!("place chest id=chest-bb{}{}", 2 + token / 10 % 8, 2 + token % 10 % 8),
            ),
            vec![format!("things of room {room}")],
        ),
        10 => (Step::Thing(thing, format!("set note=n{token}")), key("note")),
        11 => (
            Step::Thing(thing, format!("set props.p{token}={token}")),
            key(&format!("prop {token}")),
        ),
        12 if base.things[thing].1 => {
            (Step::Thing(thing, format!("set id=r{token}")), [key("id"), key("at")].concat())
        }
        13 if base.things[thing].1 => (
            Step::DoorOn(thing, floor, spot, format!("d{token}")),
            [key("links"), vec![format!("things of room {room}")]].concat(),
        ),
        14 => (
            Step::Move(thing, floor, spot),
            [key("at"), key("id"), vec![format!("things of room {room}")]].concat(),
        ),
        15 => (Step::Thing(thing, "delete".to_owned()), key("*")),
        16 => (
            Step::AddFloor(format!("F{token}")),
            vec!["floors".to_owned(), "crop".to_owned(), "east".to_owned(), "south".to_owned()],
        ),
        17 if base.floors > 1 => (Step::SwapFloors, vec!["floors".to_owned()]),
        18 | 19 => {
            let way = rng.below(4);
            let command = format!("wall {} {}", SIDES[way], pick(rng, &["on", "on", "off"]));
            (Step::Squares(floor, area, command), vec![walls(way)])
        }
        20 => {
            let command = format!("place door id=e{token} side={}", pick(rng, &SIDES));
            (Step::Squares(floor, [spot; 2], command), vec![format!("things of room {room}")])
        }
        // Air ties its floor to the next, so that they grow and are cut together from then on.
        21 => (
            Step::Squares(floor, area, "paint air".to_owned()),
            [terrain, "floors".to_owned(), "crop".to_owned(), "ties".to_owned()].into(),
        ),
        22 | 23 => lines_step(rng, base, floor, spot),
        _ => (
            Step::Floor(floor, format!("rename-floor N{token}")),
            vec![format!("name of floor {floor}")],
        ),
    }
}

/// Inserts or deletes lines in a room. It touches all that lies in line with that room.
fn lines_step(rng: &mut SeededRng, base: &Base, floor: usize, spot: Square) -> (Step, Vec<String>) {
    let axis = Axis::ALL[rng.below(2)];
    let line_of = |square: Square| if axis == Axis::X { square.x } else { square.y };
    let lines = Lines { axis, first: line_of(spot), count: [-1, 1, 2, 3][rng.below(4)] };
    let band = (lines.first - 1) / 6;
    let mut touches = vec![format!("band {}{band}", axis.name())];
    touches.extend(["ties", "floors", "crop"].map(str::to_owned));
    // At either end of the rooms, it gives the same file as growing or cropping the floor.
    let (ends, last_line) = match axis {
        Axis::X => (["west", "east"], 6 * CELLS.0),
        Axis::Y => (["north", "south"], 6 * CELLS.1),
    };
    if lines.first == 3 || lines.first == last_line {
        touches.extend(ends.map(str::to_owned));
    }
    for (room, (_, area)) in base.rooms.iter().enumerate() {
        if (line_of(area.first) - 1) / 6 == band {
            let parts =
                ["terrain", "heights", "ceilings", "level walls", "upright walls", "things"];
            touches.extend(parts.map(|part| format!("{part} of room {room}")));
        }
    }
    (Step::Lines(floor, lines), touches)
}

/// Two scripts. With `are_apart`, they touch different things.
pub fn scripts(rng: &mut SeededRng, base: &Base, are_apart: bool) -> [Vec<Step>; 2] {
    let (mut scripts, mut touched): ([Vec<Step>; 2], [BTreeSet<String>; 2]) = Default::default();
    for number in 0..rng.within(4..=if are_apart { 12 } else { 24 }) as usize {
        let (side, token) = (number % 2, 101 + 10 * (number / 8) + number % 8);
        let (step, touches) = step(rng, base, token);
        let clashes = |own: &String, other: &String| {
            let thing =
                |text: &str| text.split_once(" of thing ").map(|(_, thing)| thing.to_owned());
            own == other
                || ((own.starts_with('*') || other.starts_with('*')) && thing(own) == thing(other))
        };
        // A thing with no id that is both moved and changed cannot be told from a new one.
        let is_lost = |own: &String| {
            let Some((key, thing)) = own.split_once(" of thing ") else { return false };
            let others =
                || touched[side].iter().filter(|it| it.ends_with(&format!(" of thing {thing}")));
            others().any(|it| it.starts_with("at ") || key == "at" || it.starts_with('*'))
        };
        if !are_apart
            || !touches.iter().any(|own| {
                is_lost(own) || touched[1 - side].iter().any(|other| clashes(own, other))
            })
        {
            scripts[side].push(step);
            touched[side].extend(touches);
        }
    }
    scripts
}

/// What has happened to the coordinates of a floor of the base.
struct Frame {
    shift: Offset,
    /// With the numbers that the lines have in the base.
    cuts: Vec<Lines>,
}

impl Frame {
    /// Where a square of the base is now, or the square that has taken its place.
    fn find(&self, square: Square) -> Square {
        let mut found = square + self.shift;
        for &Lines { axis, first, count } in &self.cuts {
            let moved_by = |line: i32| if line < first { 0 } else { count.max(first - line) };
            match axis {
                Axis::X => found.x += moved_by(square.x),
                Axis::Y => found.y += moved_by(square.y),
            }
        }
        found
    }
}

/// Runs scripts one after the other on the base. A step that has lost its floor or its thing is
/// passed over.
pub fn run(base: &Base, scripts: &[&[Step]]) -> String {
    let mut editor = editor_on(&base.text);
    let floors: Vec<FloorKey> = editor.sheet().floors.iter().map(|floor| floor.handle).collect();
    let things: Vec<ThingKey> = editor.sheet().things.keys().copied().collect();
    let cuts = vec![RefCell::new(Vec::new()); floors.len()];
    let on_floor = |editor: &mut Editor, floor: usize| {
        editor.open.jump(Square::default().on(floors[floor]));
        Frame { shift: editor.floor().shift_since_read, cuts: cuts[floor].borrow().clone() }
    };
    for step in scripts.iter().copied().flatten() {
        let lines = match step {
            Step::Squares(floor, [first, last], command) => {
                let frame = on_floor(&mut editor, *floor);
                let select = format!("select {} {}", frame.find(*first), frame.find(*last));
                vec![select, command.clone()]
            }
            Step::Floor(floor, command) => {
                on_floor(&mut editor, *floor);
                vec![command.clone()]
            }
            Step::Thing(thing, command) => editor
                .open
                .jump_to_thing(things[*thing])
                .map(|()| command.clone())
                .into_iter()
                .collect(),
            Step::Move(thing, floor, to) => {
                let to = on_floor(&mut editor, *floor).find(*to).on(floors[*floor]);
                _ = editor.open.checked.edit(|draft| {
                    draft.change_thing(things[*thing], |it| {
                        (it.floor, it.at) = (to.floor, to.square)
                    })
                });
                Vec::new()
            }
            Step::DoorOn(thing, floor, at, id) => {
                let at = on_floor(&mut editor, *floor).find(*at);
                let trigger = editor.sheet().thing(things[*thing]).and_then(|it| it.id.clone());
                trigger
                    .map(|it| {
                        vec![format!("goto {at}"), format!("place door id={id} opened_by={it}")]
                    })
                    .unwrap_or_default()
            }
            Step::AddFloor(name) => {
                on_floor(&mut editor, 0);
                let last = format!("floor {}", editor.sheet().floors.len());
                let is_tied = editor.floor().heading.storey.is_some();
                let corner = Square::new(4, 4) + editor.floor().shift_since_read;
                // A new storey lies over the others. Any other floor is a place of its own.
                let first = if is_tied { corner } else { Square::new(4, 4) };
                let room = format!("select {first} {},{}", first.x + 2, first.y + 1);
                let crop = if is_tied { "back" } else { "crop" };
                vec![
                    last,
                    format!("add-floor {name}"),
                    room,
                    "paint water".to_owned(),
                    "back".to_owned(),
                    crop.to_owned(),
                ]
            }
            Step::SwapFloors => {
                on_floor(&mut editor, 0);
                vec!["move-floor 2".to_owned()]
            }
            Step::Wire(trigger, wire, gate) => {
                let gate = editor.sheet().thing(things[*gate]).and_then(|it| it.id.clone());
                let both = editor.open.jump_to_thing(things[*trigger]).ok().zip(gate);
                both.map(|((), gate)| format!("wire {wire} {gate}")).into_iter().collect()
            }
            Step::Guard(floor, squares, id) => {
                let frame = on_floor(&mut editor, *floor);
                let [at, from, to] = squares.map(|square| frame.find(square));
                vec![format!("goto {at}"), format!("place guard id={id} patrol=[[{from}],[{to}]]")]
            }
            Step::Block(floor, area, edits) => {
                let frame = on_floor(&mut editor, *floor);
                let [first, last] = [area.first, area.last].map(|square| frame.find(square));
                editor.type_line(&format!("select {first} {last}")).unwrap();
                for edit in edits {
                    edit_block(&mut editor, *edit);
                }
                Vec::new()
            }
            Step::Lines(floor, lines) => {
                let at = on_floor(&mut editor, *floor).find(Square::new(lines.first, lines.first));
                let first = if lines.axis == Axis::X { at.x } else { at.y };
                let before = editor.sheet().clone();
                let local = Lines { first, ..*lines };
                _ = editor.open.checked.edit(|draft| draft.change_lines(floors[*floor], local));
                for (key, cuts) in floors.iter().zip(&cuts) {
                    let size = |sheet: &Sheet| sheet.floor(*key).map(Floor::size);
                    if size(&before) != size(editor.sheet()) {
                        cuts.borrow_mut().push(*lines);
                    }
                }
                Vec::new()
            }
        };
        editor.open.follow_changes();
        for line in lines {
            crate::support::attempt(&mut editor, &line);
        }
        editor.open.selection = None;
        editor.take_effects();
    }
    saved(&editor)
}

fn edit_block(editor: &mut Editor, edit: BlockEdit) {
    let corner = editor.open.area().first;
    match edit {
        BlockEdit::Command(line) => editor.type_line(line).unwrap(),
        BlockEdit::Carry(by) => {
            editor.type_line("grab").unwrap();
            editor.open.cursor.square = editor.open.cursor.square + by;
            press(editor, "<Enter>");
        }
        BlockEdit::CutAndPaste(by) => {
            editor.type_line("cut").unwrap();
            editor.open.selection = None;
            editor.open.cursor.square = corner + by;
            editor.type_line("paste").unwrap();
        }
    }
}
