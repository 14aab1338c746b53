//! Large seeded sheets, for the tests and the benchmarks.

use std::collections::BTreeSet;

use std::fmt::Write;

use crawlspace::unstable::edit::SeededRng;

/// Rooms stand this many squares apart. Each is 10 by 10, with 6 squares of corridor to the next.
const PITCH: usize = 16;

/// A room by its column and its row.
type Room = (usize, usize);

struct Layers {
    map: Vec<Vec<u8>>,
    heights: Vec<Vec<u8>>,
    things: Vec<String>,
}

impl Layers {
    fn new(width: usize, height: usize) -> Self {
        Self {
            map: vec![vec![b'#'; width]; height],
            heights: vec![vec![b'.'; width]; height],
            things: Vec::new(),
        }
    }

    fn set(&mut self, (x, y): (usize, usize), square: u8, metres: usize) {
        self.map[y][x] = square;
        self.heights[y][x] = if metres == 0 { b'.' } else { b'0' + metres as u8 };
    }

    /// Makes floor of a patch of rock. `height` is its character in the layer.
    fn flood_rock(&mut self, first: (usize, usize), height: u8) {
        let mut waiting = vec![first];
        while let Some((x, y)) = waiting.pop() {
            if self.map.get(y).and_then(|row| row.get(x)) == Some(&b'#') {
                self.map[y][x] = b'.';
                self.heights[y][x] = height;
                waiting.extend([
                    (x + 1, y),
                    (x.wrapping_sub(1), y),
                    (x, y + 1),
                    (x, y.wrapping_sub(1)),
                ]);
            }
        }
    }

    fn room(&mut self, room: Room, metres: usize) {
        for index in 0..100 {
            self.set(inside(room, index % 10, index / 10), b'.', metres);
        }
    }

    /// Digs between two rooms side by side, and answers with the square for a door. A one-way
    /// corridor climbs a ramp and drops off its end.
    fn corridor(
        &mut self,
        (from, low): (Room, usize),
        (to, high): (Room, usize),
        one_way: bool,
    ) -> (usize, usize) {
        let (first, is_across, is_forward) = (from.min(to), from.1 == to.1, from < to);
        let square = |step: usize| {
            let along = 10 + if is_forward { step } else { 5 - step };
            if is_across { inside(first, along, 4) } else { inside(first, 4, along) }
        };
        let arrow = |is_onward: bool| {
            [[b'^', b'v'], [b'<', b'>']][usize::from(is_across)]
                [usize::from(is_onward == is_forward)]
        };
        for step in 0..6 {
            self.set(square(step), b'.', if step < 2 { low } else { high });
        }
        if one_way {
            self.set(square(3), arrow(true), high);
            self.set(square(4), b'.', high + 2);
        }
        if low != high {
            self.set(square(1), arrow(low < high), low.min(high));
        }
        square(0)
    }

    fn thing(&mut self, kind: &str, (x, y): (usize, usize), more: &str) {
        self.things.push(format!("\n[[floor.thing]]\nkind = \"{kind}\"\nat = [{x}, {y}]\n{more}"));
    }

    fn text(&self) -> String {
        let rows = |rows: &[Vec<u8>]| String::from_utf8(rows.join(&b'\n')).unwrap();
        format!(
            "\n[[floor]]\nmap = '''\n{}\n'''\nheights = '''\n{}\n'''\n{}",
            rows(&self.map),
            rows(&self.heights),
            self.things.concat()
        )
    }
}

fn inside((column, row): Room, x: usize, y: usize) -> (usize, usize) {
    (column * PITCH + 2 + x, row * PITCH + 2 + y)
}

/// One floor of rooms at three heights, with ramps, pools, loops, drops, doors, locks and a start.
/// Each room depends only on where it is, so a smaller one is the corner of a larger. `things` pads
/// it to an exact count, and `is_rough` puts thirteen crawl steps beside each room.
pub fn lattice(width: usize, height: usize, things: Option<usize>, is_rough: bool) -> String {
    lattice_layers(width, height, things, is_rough).text()
}

/// The same rooms, corridors and things, with a thin wall in place of every face of rock, and each
/// door in the edge between its room and its corridor. Each patch that was rock is a yard, which
/// opens off one room, so the sheet has the same faults. With `is_sealed` the yards have no way in.
pub fn thin_lattice(width: usize, height: usize, things: Option<usize>, is_sealed: bool) -> String {
    let mut floor = lattice_layers(width, height, things, false);
    let map = floor.map.clone();
    let is_rock = |x: usize, y: usize| map[y][x] == b'#';
    let mut gaps = BTreeSet::new();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        if is_sealed || floor.map[y][x] != b'#' {
            continue;
        }
        let is_room = |from: usize| map[y].get(from..from + 2) == Some(b"..");
        let room = if x >= 2 && is_room(x - 2) {
            x - 1
        } else if is_room(x + 1) {
            x + 1
        } else {
            continue;
        };
        gaps.insert((x.max(room), y));
        floor.flood_rock((x, y), floor.heights[y][room]);
    }
    let mut walls = String::new();
    for y in 0..height {
        for x in 0..width {
            let west = x > 0 && is_rock(x, y) != is_rock(x - 1, y) && !gaps.contains(&(x, y));
            let south = y + 1 < height && is_rock(x, y) != is_rock(x, y + 1);
            walls.push(['.', '_', '|', 'L'][usize::from(south) + 2 * usize::from(west)]);
        }
        walls.push('\n');
    }
    for square in floor.map.iter_mut().flatten().filter(|square| **square == b'#') {
        *square = b'.';
    }
    for door in floor.things.iter_mut().filter(|thing| thing.contains("kind = \"door\"")) {
        let x: usize = door.split(['[', ',']).nth(3).unwrap().parse().unwrap();
        *door += if x % PITCH == inside((0, 0), 10, 0).0 {
            "side = \"west\"\n"
        } else {
            "side = \"north\"\n"
        };
    }
    let layers = format!("walls = '''\n{walls}'''\nheights =");
    format!("format = 3\n{}", floor.text().replacen("heights =", &layers, 1))
}

fn lattice_layers(width: usize, height: usize, things: Option<usize>, is_rough: bool) -> Layers {
    let mut floor = Layers::new(width, height);
    let rng = |(column, row): Room| SeededRng::new((row * 1000 + column) as u64);
    let at = |room: Room| (room, rng(room).below(3));
    let rooms: Vec<Room> = (0..height / PITCH)
        .flat_map(|row| (0..width / PITCH).map(move |column| (column, row)))
        .collect();
    floor.thing("start", inside((0, 0), 0, 0), "");
    for &room in &rooms {
        let (mut rng, (column, row)) = (rng(room), room);
        let metres = rng.below(3);
        floor.room(room, metres);
        for index in 0..6 {
            floor.set(inside(room, 6 + index % 3, 1 + index / 3), b'~', metres);
        }
        if is_rough {
            for step in 0..7 {
                floor.set(inside(room, 6 + step, 11), b'=', step % 2);
            }
            for step in 0..8 {
                floor.set(inside(room, 6 + step, 13), b'=', step % 2);
            }
        }
        let mut before = [
            column.checked_sub(1).map(|column| (column, row)),
            row.checked_sub(1).map(|row| (column, row)),
        ];
        before.rotate_left(rng.below(2));
        let mut before = before.into_iter().flatten();
        let Some(parent) = before.next() else { continue };
        let door = floor.corridor(at(parent), at(room), false);
        if rng.below(8) == 0 {
            floor.thing(
                "switch",
                inside(parent, 1 + column - parent.0, 8),
                &format!("id = \"lever-{column}-{row}\"\n"),
            );
            floor.thing("door", door, &format!("opened_by = [\"lever-{column}-{row}\"]\n"));
        } else {
            floor.thing(
                "door",
                door,
                ["", "rule = \"upper\"\n", "rule = \"ground\"\n"][rng.below(3)],
            );
        }
        for other in before.filter(|_| rng.below(4) == 0) {
            _ = floor.corridor(at(other), at(room), row % 2 == 0);
        }
        floor.thing(
            "pack",
            inside(room, 6, 6),
            &format!("id = \"pack-{column}-{row}\"\nmembers = [\"goblin\", \"rat\"]\n"),
        );
        if rng.below(4) == 0 {
            floor.thing(
                "chest",
                inside(room, 8, 8),
                &format!("note = \"Guarded from {{pack-{column}-{row}}}.\"\n"),
            );
        }
    }
    floor.thing("exit", inside(rooms[rooms.len() - 1], 9, 9), "");
    let missing = things.map_or(0, |wanted| wanted - floor.things.len());
    for room in rooms.iter().rev().take(missing) {
        floor.thing("rest", inside(*room, 0, 9), "");
    }
    floor
}

/// Five floors of 128 by 128 with 60 triggers, 40 locks and 30 one-way drops. Ten of the drops lead
/// to an optional switch that opens the way back. With `has_traps`, ten more lie on the only way
/// on, so that a key can be left behind.
pub fn warren(seed: u64, has_traps: bool, has_start: bool) -> String {
    let mut rng = SeededRng::new(seed);
    let mut floors: Vec<_> = (0..5).map(|_| Layers::new(128, 128)).collect();
    let sides = |(x, y): Room| {
        [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))]
            .into_iter()
            .filter(|(x, y)| *x < 8 && *y < 7)
    };
    // Every room but each floor's first, with the room that leads to it, in the order that they
    // were dug.
    let (mut tree, mut spare): (Vec<(usize, Room, Room)>, Vec<_>) = (Vec::new(), Vec::new());
    for (number, floor) in floors.iter_mut().enumerate() {
        let mut dug = vec![(0, 0)];
        while dug.len() < 56 {
            let from = dug[dug.len() - 1 - rng.below(dug.len()).min(rng.below(dug.len()))];
            if let Some(to) = sides(from).nth(rng.below(4)).filter(|to| !dug.contains(to)) {
                dug.push(to);
                tree.push((number, from, to));
            }
        }
        for &from in &dug {
            floor.room(from, 0);
            spare.extend(
                sides(from)
                    .filter(|to| {
                        from < *to
                            && !tree.contains(&(number, from, *to))
                            && !tree.contains(&(number, *to, from))
                    })
                    .map(|to| (number, from, to)),
            );
        }
        if number > 0 {
            floor.thing(
                "stairs",
                inside((0, 0), 9, 0),
                &format!("id = \"up-{number}\"\nto = \"down-{}\"\n", number - 1),
            );
        }
        let onward = format!("id = \"down-{number}\"\nto = \"up-{}\"\n", number + 1);
        floor.thing(
            if number == 4 { "exit" } else { "stairs" },
            inside(dug[55], 9, 9),
            if number == 4 { "" } else { &onward },
        );
        // The bottom row of rooms is kept for pockets: a drop in, and a door out that the switch
        // inside opens.
        for column in [1 + rng.below(2), 5 + rng.below(2)] {
            let (pocket, id) = ((column, 7), format!("pocket-{number}-{column}"));
            for room in [pocket, (column + 1, 7)] {
                floor.room(room, 0);
            }
            floor.corridor(((column, 6), 0), (pocket, 0), true);
            floor.corridor(((column + 1, 6), 0), ((column + 1, 7), 0), false);
            let door = floor.corridor((pocket, 0), ((column + 1, 7), 0), false);
            floor.thing("switch", inside(pocket, 1, 1), &format!("id = \"{id}\"\n"));
            floor.thing("door", door, &format!("opened_by = [\"{id}\"]\n"));
        }
    }
    let mut order: Vec<usize> = (10..tree.len()).collect();
    let mut draw = |count: usize, rng: &mut SeededRng| {
        (0..count).map(|_| order.swap_remove(rng.below(order.len()))).collect::<Vec<_>>()
    };
    let (locks, drops) = (draw(30, &mut rng), draw(if has_traps { 10 } else { 0 }, &mut rng));
    // The drops on the way to each room. A key is never put beyond a drop that its door is not
    // beyond too.
    let (mut keys, mut beyond) = (0, vec![Vec::new(); tree.len()]);
    for (index, &(number, from, to)) in tree.iter().enumerate() {
        let door = floors[number].corridor((from, 0), (to, 0), drops.contains(&index));
        let parent = tree[..index]
            .iter()
            .position(|(floor, _, dug)| (*floor, *dug) == (number, from))
            .or((number * 55).checked_sub(1));
        beyond[index] = parent.map_or(Vec::new(), |parent| beyond[parent].clone());
        let near: Vec<_> = (0..index)
            .rev()
            .filter(|other| beyond[index].starts_with(&beyond[*other]))
            .take(60)
            .collect();
        beyond[index].extend(drops.contains(&index).then_some(index));
        let Some(lock) = locks.iter().position(|lock| *lock == index) else { continue };
        let mut names = String::new();
        for _ in 0..if lock < 20 { 2 } else { 1 } {
            let (floor, _, room) = tree[near[rng.below(near.len())]];
            keys += 1;
            floors[floor].thing(
                "key",
                inside(room, keys % 8, 6 + keys % 3),
                &format!("id = \"key-{keys}\"\n"),
            );
            write!(names, "\"key-{keys}\", ").unwrap();
        }
        floors[number].thing("door", door, &format!("opened_by = [{names}]\n"));
    }
    for _ in drops.len()..20 {
        let (number, from, to) = spare.swap_remove(rng.below(spare.len()));
        // Back toward the rooms that were dug first, unless traps are wanted.
        let rank = |room| tree.iter().position(|(floor, _, dug)| (*floor, *dug) == (number, room));
        let (from, to) = if has_traps || rank(from) > rank(to) { (from, to) } else { (to, from) };
        floors[number].corridor((from, 0), (to, 0), true);
    }
    if has_start {
        floors[0].thing("start", inside((0, 0), 0, 0), "");
    }
    floors.iter().map(Layers::text).collect()
}

/// A chain of one-way choices with a lever down each side, and at its foot a door that no set of
/// choices opens. Proving that takes every combination.
pub fn explosion(choices: usize) -> String {
    let mut text = String::new();
    for floor in 0..choices {
        // The start of each floor is on a ridge. Either side drops to a lever and to stairs that
        // only go on.
        text += "\n[[floor]]\nmap = '''\n.....\n'''\nheights = '''\n..2\n'''\n";
        let kind = if floor == 0 { "start" } else { "note" };
        write!(text, "\n[[floor.thing]]\nid = \"ridge-{floor}\"\nkind = \"{kind}\"\nat = [2, 0]\n")
            .unwrap();
        for (side, lever, stairs) in [("west", 1, 0), ("east", 3, 4)] {
            write!(
                text,
                "\n[[floor.thing]]\nid = \"{side}-{floor}\"\nkind = \"switch\"\nat = [{lever}, 0]\n"
            )
            .unwrap();
            write!(
                text,
                "\n[[floor.thing]]\nkind = \"stairs\"\nat = [{stairs}, 0]\nto = \"{}\"\n",
                if floor + 1 == choices {
                    "gauntlet".to_owned()
                } else {
                    format!("ridge-{}", floor + 1)
                }
            )
            .unwrap();
        }
    }
    // Two lanes with a door in each for every choice, so that every lever still matters here; then
    // one door that needs both levers of the last choice.
    let lane = ".".repeat(2 * choices + 3);
    write!(text, "\n[[floor]]\nmap = '''\n{lane}\n{}...\n{lane}\n'''\n\n[[floor.thing]]\nid = \"gauntlet\"\nkind = \"note\"\nat = [0, 1]\n", ".#".repeat(choices)).unwrap();
    // They come in another order than the choices did, so that the wires cross.
    let rng = &mut SeededRng::new(1);
    let mut left: Vec<_> = (0..choices).collect();
    for x in (1..2 * choices).step_by(2) {
        let choice = left.swap_remove(rng.below(left.len()));
        for (side, y) in [("west", 0), ("east", 2)] {
            let door =
                format!("kind = \"door\"\nat = [{x}, {y}]\nopened_by = [\"{side}-{choice}\"]");
            write!(text, "\n[[floor.thing]]\n{door}\n").unwrap();
        }
    }
    let (x, choice) = (2 * choices + 1, choices - 1);
    write!(text, "\n[[floor.thing]]\nkind = \"door\"\nat = [{x}, 1]\nacross = \"y\"\nopened_by = [\"west-{choice}\", \"east-{choice}\"]\n").unwrap();
    text + &format!("\n[[floor.thing]]\nkind = \"exit\"\nat = [{}, 1]\n", x + 1)
}
