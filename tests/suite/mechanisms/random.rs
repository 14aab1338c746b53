//! Small, randomly wired sheets, described by plain data that the brute force can read without the
//! product's help.

use std::collections::BTreeSet;
use std::fmt::Write;

use crawlspace::unstable::edit::SeededRng;

/// `(floor, y, x)`, so that spots sort in file order and then reading order.
pub type Spot = (usize, i32, i32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Opens,
    Shuts,
    Toggles,
    Resets,
    Adds,
    Subtracts,
    Stops,
    Starts,
}

/// Each action with its key, in the order in which they are done.
pub const ACTIONS: [(Action, &str); 8] = [
    (Action::Opens, "opens"),
    (Action::Shuts, "shuts"),
    (Action::Toggles, "toggles"),
    (Action::Resets, "resets"),
    (Action::Adds, "adds"),
    (Action::Subtracts, "subtracts"),
    (Action::Stops, "stops"),
    (Action::Starts, "starts"),
];

/// Its links to other items are their indexes.
#[derive(Default, Clone)]
pub struct Item {
    pub kind: &'static str,
    pub at: Spot,
    pub actions: Vec<(Action, usize)>,
    pub release: Vec<(Action, usize)>,
    pub once: bool,
    pub open: Option<bool>,
    pub held_by: Vec<usize>,
    pub opened_by: Vec<usize>,
    /// A door's `lock`, a key's `type` or a socket's `takes`, as an index of [`METALS`].
    pub metal: Option<usize>,
    pub keep: bool,
    pub one_way: Option<usize>,
    pub secret: bool,
    pub to: Option<usize>,
    pub drops: bool,
    /// Whether a door reaches along its row, and how many squares west and east of its own it then
    /// covers.
    pub is_wide: bool,
    pub reach: [i32; 2],
    /// The side of its square that a door or glass stands on.
    pub side: Option<usize>,
    pub on: bool,
    pub pressed_by: Option<&'static str>,
    pub gives: Vec<usize>,
    pub needs: u8,
    pub most: Option<u8>,
    pub count: u8,
    pub order: Vec<usize>,
    pub moves: u8,
    /// A room's width and depth.
    pub size: Option<(i32, i32)>,
}

#[derive(Default, Clone)]
pub struct Dungeon {
    /// For each floor and row, the height of each square in metres, or `None` for rock.
    pub floors: Vec<Vec<Vec<Option<i32>>>>,
    /// In file order.
    pub items: Vec<Item>,
    /// Each thin wall, by a square and its south or west side.
    pub walls: BTreeSet<(Spot, usize)>,
    pub air: BTreeSet<Spot>,
    /// Whether it is written in format 3 even if it has no edges or air.
    pub has_logic: bool,
}

pub const WAYS: [&str; 4] = ["north", "east", "south", "west"];
pub const METALS: [&str; 3] = ["iron", "gold", "gem"];
pub const GATES: [&str; 3] = ["door", "pit", "teleporter"];
pub const TRIGGERS: [&str; 5] = ["switch", "plate", "key", "chest", "pack"];

pub fn dungeon(seed: u64) -> Dungeon {
    let rng = &mut SeededRng::new(seed);
    let (width, depth, floors) = (
        5 + rng.below(5),
        1 + rng.below(if seed.is_multiple_of(2) { 1 } else { 3 }),
        1 + rng.below(3) / 2,
    );
    let (rock, hills) = (if depth == 1 { 0 } else { 5 }, rng.below(3) * 2);
    let mut square = |_| match rng.below(24) {
        roll if roll < rock => None,
        roll if roll < rock + hills => Some(if rng.below(6) == 0 { 9 } else { 1 }),
        _ => Some(0),
    };
    let floors: Vec<Vec<Vec<_>>> = (0..floors)
        .map(|_| (0..depth).map(|_| (0..width).map(&mut square).collect()).collect())
        .collect();
    let themes = [
        "door door door switch switch plate plate chest pack cover exit",
        "door door door key key key switch chest exit",
        "door door pit plate plate weight weight switch",
        "door door plate weight",
        "door door door switch switch switch pit",
        "door door plate plate plate weight weight teleporter",
        "pit pit teleporter teleporter switch plate stairs chest door rest",
        "door door pit teleporter switch plate key weight pack stairs stairs",
    ];
    let theme: Vec<_> = themes[rng.below(themes.len())].split(' ').collect();
    let mut kinds: Vec<_> = (0..3 + rng.below(8)).map(|_| theme[rng.below(theme.len())]).collect();
    kinds.extend(["start"].into_iter().chain((rng.below(8) > 0).then_some("exit")));
    let mut spot = |_| (rng.below(floors.len()), rng.below(depth) as i32, rng.below(width) as i32);
    let mut items: Vec<_> =
        kinds.into_iter().map(|kind| Item { kind, at: spot(()), ..Item::default() }).collect();
    // Half of them are crossed from end to end, with the gates in the far half, so that their
    // puzzles are in the way.
    for item in items.iter_mut().filter(|_| seed.is_multiple_of(2)) {
        let (middle, x) = (width as i32 / 2, item.at.2);
        item.at.2 = match item.kind {
            "start" => 0,
            "exit" => width as i32 - 1,
            "door" | "pit" => middle + x % middle,
            "weight" | "plate" | "key" => x % (middle + 1),
            _ => x,
        };
        item.at.0 = 0;
    }
    // Switches often share a square, and weights often start on a plate.
    for index in 0..items.len() {
        let host = match items[index].kind {
            "switch" => "switch",
            "weight" => "plate",
            _ => continue,
        };
        let hosts: Vec<_> =
            items.iter().filter(|other| other.kind == host).map(|other| other.at).collect();
        if !hosts.is_empty() && rng.below(3) == 0 {
            items[index].at = hosts[rng.below(hosts.len())];
        }
    }
    items.sort_by_key(|item| item.at.0);
    let mut dungeon = Dungeon { floors, items: items.clone(), ..Dungeon::default() };
    for item in &mut dungeon.items {
        let (floor, y, x) = item.at;
        dungeon.floors[floor][y as usize][x as usize].get_or_insert(0);
        wire(rng, item, &items);
    }
    dungeon
}

/// Two or three floors, each a corridor with closets along it. Locks and keys of two types are
/// strewn over all of them, sometimes with keys to spare and sometimes with too few.
pub fn keyed_dungeon(seed: u64) -> Dungeon {
    const WIDTH: i32 = 5;
    let rng = &mut SeededRng::new(seed);
    let floors = 2 + rng.below(2);
    let closets: Vec<_> = (0..WIDTH).map(|x| (x % 2 == 0).then_some(0)).collect();
    let floor = vec![vec![Some(0); WIDTH as usize], closets.clone(), closets];
    let mut items = Vec::new();
    let mut rooms = Vec::new();
    let mut keys = Vec::new();
    for floor in 0..floors {
        // The way down is the last item of a floor, and the way up the first of the next.
        let has_way_up = floor > 0 && rng.below(5) > 0;
        let kind = if floor == 0 {
            "start"
        } else if has_way_up {
            "stairs"
        } else {
            "rest"
        };
        let to = if has_way_up { Some(items.len() - 1) } else { None };
        items.push(Item { kind, at: (floor, 0, 0), to, ..Item::default() });
        for (doorway, room) in
            [((1, 0), (2, 0)), ((0, 1), (0, 2)), ((1, 2), (2, 2)), ((0, 3), (2, 4))]
        {
            let mut door =
                Item { kind: "door", at: (floor, doorway.0, doorway.1), ..Item::default() };
            rooms.push((floor, 0, if doorway.1 > 1 { 2 } else { 0 }));
            match rng.below(12) {
                0..5 if keys.len() < 6 => {
                    door.metal = Some(rng.below(3) / 2);
                    // Most keys lie a little before their lock, and some just behind it.
                    let near = rooms[rooms.len() - 1 - rng.below(rooms.len().min(5))];
                    let at = if rng.below(8) == 0 { (floor, room.0, room.1) } else { near };
                    keys.push((at, door.metal));
                }
                5 => door.secret = true,
                6 if rng.below(3) == 0 => door.one_way = Some(1),
                _ => {}
            }
            rooms.push((floor, room.0, room.1));
            items.push(door);
        }
        let to = if floor + 1 < floors { Some(items.len() + 1) } else { None };
        let kind = if to.is_some() { "stairs" } else { "exit" };
        items.push(Item { kind, at: (floor, 0, WIDTH - 1), to, ..Item::default() });
    }
    match rng.below(4) {
        0 => drop(keys.pop()),
        1 => keys.push((rooms[0], Some(0))),
        2 => keys.push((rooms[rng.below(rooms.len())], Some(rng.below(2)))),
        _ => {}
    }
    for (at, metal) in keys {
        items.push(Item { kind: "key", at, metal, keep: rng.below(30) == 0, ..Item::default() });
    }
    let doors: Vec<_> = (0..items.len()).filter(|it| items[*it].kind == "door").collect();
    for _ in 0..rng.below(3) {
        let mut switch =
            Item { kind: "switch", at: rooms[rng.below(rooms.len())], ..Item::default() };
        let (door, index) = (doors[rng.below(doors.len())], items.len());
        match rng.below(3) {
            0 => items[door].opened_by.push(index),
            1 => switch.actions.push((Action::Opens, door)),
            _ => switch.actions.push((Action::Toggles, door)),
        }
        items.push(switch);
    }
    // A passage between two closets is a way round a door.
    let mut floors = vec![floor; floors];
    for floor in floors.iter_mut().filter(|_| rng.below(3) == 0) {
        floor[2][1] = Some(0);
    }
    let mut order: Vec<_> = (0..items.len()).collect();
    order.sort_by_key(|index| items[*index].at.0);
    Dungeon { floors, items: reordered(&items, &order), ..Dungeon::default() }
}

/// A keyed dungeon in which most locks have become sockets, or plates that want a weight. The party
/// can take back what it puts in some of them.
pub fn lending_dungeon(seed: u64) -> Dungeon {
    let rng = &mut SeededRng::new(seed ^ 0x1e9d);
    let mut dungeon = keyed_dungeon(seed);
    let as_weights = [None, Some(0), Some(1)][rng.below(3)];
    let items = &mut dungeon.items;
    for index in 0..items.len() {
        let Item { kind, at: (floor, y, x), metal: Some(metal), .. } = items[index] else {
            continue;
        };
        let is_weight = as_weights == Some(metal);
        if kind == "key" && is_weight {
            items[index] = Item { kind: "weight", at: (floor, y, x), ..Item::default() };
        }
        if kind != "door" || (!is_weight && rng.below(4) == 0) {
            continue;
        }
        let at = if y == 0 { (floor, 0, x - 1) } else { (floor, 0, x) };
        let mut taker = match is_weight {
            true => Item { kind: "plate", at, pressed_by: Some("weight"), ..Item::default() },
            false => Item { kind: "socket", at, metal: Some(metal), ..Item::default() },
        };
        taker.once = !is_weight && seed % 2 == rng.below(4) as u64;
        items[index].metal = None;
        if rng.below(2) == 0 {
            taker.actions.push((Action::Opens, index));
        } else {
            let holder = items.len();
            items[index].held_by.push(holder);
        }
        items.push(taker);
    }
    let mut order: Vec<_> = (0..items.len()).collect();
    order.sort_by_key(|index| items[*index].at.0);
    Dungeon { items: reordered(items, &order), has_logic: true, ..dungeon }
}

/// A walled dungeon whose doors in edges get a button on each side, or now and then on one.
pub fn buttoned_dungeon(seed: u64) -> Dungeon {
    let rng = &mut SeededRng::new(seed ^ 0xb077);
    let mut dungeon = walled_dungeon(seed);
    let items = &mut dungeon.items;
    for door in 0..items.len() {
        let Item { kind: "door", at: (floor, y, x), side: Some(side), .. } = items[door] else {
            continue;
        };
        let (down, across) = [(-1, 0), (0, 1), (1, 0), (0, -1)][side];
        for (y, x) in [(y, x), (y + down, x + across)] {
            let row = dungeon.floors[floor].get(y as usize);
            if row.is_some_and(|row| row.get(x as usize).is_some_and(Option::is_some))
                && rng.below(8) > 0
            {
                let actions =
                    vec![([Action::Toggles, Action::Toggles, Action::Opens][rng.below(3)], door)];
                items.push(Item { kind: "switch", at: (floor, y, x), actions, ..Item::default() });
            }
        }
    }
    let mut order: Vec<_> = (0..items.len()).collect();
    order.sort_by_key(|index| items[*index].at.0);
    Dungeon { items: reordered(items, &order), ..dungeon }
}

/// A dungeon of one of the other sorts, with thin walls, air and glass, and most of its doors in
/// edges.
pub fn walled_dungeon(seed: u64) -> Dungeon {
    let rng = &mut SeededRng::new(!seed);
    let mut dungeon = match seed % 8 {
        0 => keyed_dungeon(seed / 8),
        1 | 2 => waiting_dungeon(rng),
        _ => dungeon(seed / 8 * 5 + seed % 8),
    };
    let is_keyed = seed.is_multiple_of(8);
    let wall_odds = if is_keyed { 40 } else { [4, 8, 20][rng.below(3)] };
    let air_odds = if is_keyed { 25 } else { [4, 10, 1000][rng.below(3)] };
    for (floor, rows) in dungeon.floors.iter().enumerate() {
        for (y, row) in (0..).zip(rows) {
            for (x, square) in (0..).zip(row) {
                for side in [2, 3] {
                    if rng.below(wall_odds) == 0 {
                        dungeon.walls.insert(((floor, y, x), side));
                    }
                }
                if square.is_some() && rng.below(air_odds) == 0 {
                    dungeon.air.insert((floor, y, x));
                }
            }
        }
    }
    for item in dungeon.items.iter_mut().filter(|item| item.kind == "door") {
        if rng.below(4) == 0 {
            continue;
        }
        let in_the_way = if is_keyed && item.at.1 == 1 { 0 } else { 3 };
        let side = if !is_keyed && rng.below(2) == 0 { rng.below(4) } else { in_the_way };
        item.side = Some(side);
        if rng.below(4) > 0 {
            item.one_way = item.one_way.map(|way| (side + 2 * (way % 2)) % 4);
        }
    }
    if rng.below(6) == 0 {
        let at = dungeon.items[dungeon.items.len() - 1].at;
        let last = dungeon.items.iter().map(|item| item.at.0).max().unwrap();
        if at.0 == last {
            dungeon.items.push(Item {
                kind: "glass",
                at,
                side: Some(rng.below(4)),
                ..Item::default()
            });
        }
    }
    dungeon
}

/// One hilly floor whose doors only wait for triggers, so that it goes to the monotone search.
fn waiting_dungeon(rng: &mut SeededRng) -> Dungeon {
    let (width, depth) = (4 + rng.below(5), 1 + rng.below(3));
    let row = |rng: &mut SeededRng| {
        (0..width).map(|x| Some(i32::from(rng.below(width + 2) > x + 3))).collect()
    };
    let floor = (0..depth).map(|_| row(rng)).collect();
    let triggers = 1 + rng.below(4);
    let mut kinds: Vec<_> = (0..triggers).map(|_| TRIGGERS[rng.below(TRIGGERS.len())]).collect();
    kinds.extend(std::iter::repeat_n("door", 1 + rng.below(5)));
    kinds.extend(["start", "exit"]);
    let mut items = Vec::new();
    for kind in kinds {
        let x = match kind {
            "start" => 0,
            "exit" => width - 1,
            _ => rng.below(width),
        };
        let mut item = Item { kind, at: (0, rng.below(depth) as i32, x as i32), ..Item::default() };
        if kind == "door" {
            item.opened_by = (0..rng.below(3)).map(|_| rng.below(triggers)).collect();
        }
        items.push(item);
    }
    Dungeon { floors: vec![floor], items, ..Dungeon::default() }
}

/// The items with these indexes, each still linked to the same others.
pub fn reordered(items: &[Item], order: &[usize]) -> Vec<Item> {
    let mut items: Vec<_> = order.iter().map(|old| items[*old].clone()).collect();
    for item in &mut items {
        let targets = item.actions.iter_mut().chain(&mut item.release).map(|(_, target)| target);
        let lists = [&mut item.opened_by, &mut item.held_by, &mut item.order];
        for link in targets.chain(lists.into_iter().flatten()).chain(&mut item.to) {
            *link = order.iter().position(|old| old == link).unwrap();
        }
    }
    items
}

fn wire(rng: &mut SeededRng, item: &mut Item, all: &[Item]) {
    let some = |rng: &mut SeededRng, kinds: &[&str], odds: usize| {
        let pool: Vec<_> =
            (0..all.len()).filter(|other| kinds.contains(&all[*other].kind)).collect();
        let count = if pool.is_empty() || rng.below(odds) > 0 { 0 } else { 1 + rng.below(3) / 2 };
        (0..count).map(|_| pool[rng.below(pool.len())]).collect::<Vec<_>>()
    };
    let has_keys = all.iter().any(|other| other.kind == "key");
    if TRIGGERS.contains(&item.kind) {
        let odds = match item.kind {
            "switch" => 2,
            "plate" => 3,
            _ => 5,
        };
        for (action, odds) in
            [(Action::Opens, odds), (Action::Shuts, odds + 1), (Action::Toggles, odds)]
        {
            item.actions.extend(some(rng, &GATES, odds).into_iter().map(|gate| (action, gate)));
        }
        item.once = ["switch", "plate"].contains(&item.kind) && rng.below(4) == 0;
    }
    if GATES.contains(&item.kind) {
        item.open = (rng.below(5) == 0).then(|| rng.below(2) == 0);
        let weights = all.iter().filter(|other| other.kind == "weight").count();
        item.held_by = some(rng, &["plate"], if weights == 1 { 1 } else { 3 });
    }
    match item.kind {
        "door" => {
            item.opened_by = some(rng, &TRIGGERS, 4);
            item.metal = (has_keys && rng.below(3) > 0).then(|| rng.below(5) / 4);
            item.one_way = (rng.below(7) == 0).then(|| rng.below(4));
            (item.secret, item.is_wide) = (rng.below(7) == 0, rng.below(6) == 0);
        }
        "cover" => item.opened_by = some(rng, &TRIGGERS, 1),
        "key" => (item.metal, item.keep) = (Some(rng.below(5) / 4), rng.below(8) == 0),
        "pit" if rng.below(3) == 0 => item.drops = rng.below(3) > 0,
        "pit" | "teleporter" | "stairs" => item.to = Some(rng.below(all.len())),
        _ => {}
    }
}

impl Dungeon {
    pub fn sketch(&self) -> String {
        let has_sides = self.items.iter().any(|item| item.side.is_some());
        let is_old = self.walls.is_empty() && self.air.is_empty() && !has_sides && !self.has_logic;
        let mut sketch = if is_old { "format 2\n" } else { "format 3\n" }.to_owned();
        for (number, floor) in self.floors.iter().enumerate() {
            sketch += "floor\n";
            for (y, row) in (0..).zip(floor) {
                let mut map = String::new();
                let mut walls = String::new();
                for (x, square) in (0..).zip(row) {
                    let spot = (number, y, x);
                    map.push(match square {
                        None => '#',
                        Some(_) if self.air.contains(&spot) => ':',
                        Some(_) => '.',
                    });
                    let [south, west] =
                        [2, 3].map(|side| usize::from(self.walls.contains(&(spot, side))));
                    walls.push(['.', '_', '|', 'L'][south + 2 * west]);
                }
                let walls = if is_old { String::new() } else { format!(" . {walls}") };
                let heights: String =
                    row.iter().map(|square| square.unwrap_or(0).to_string()).collect();
                writeln!(sketch, "{map} {}{walls}", heights.replace('0', ".")).unwrap();
            }
            for (index, item) in
                self.items.iter().enumerate().filter(|(_, item)| item.at.0 == number)
            {
                writeln!(sketch, "{} {},{} {}", item.kind, item.at.2, item.at.1, item.keys(index))
                    .unwrap();
            }
        }
        sketch
    }
}

impl Item {
    fn keys(&self, index: usize) -> String {
        let mut keys = self.links();
        let flags = [
            ("once", self.once),
            ("keep", self.keep),
            ("secret", self.secret),
            ("drops", self.drops),
            ("on", self.on),
        ];
        for (key, is_set) in flags {
            if is_set {
                keys.push(format!("{key} = true"));
            }
        }
        let numbers = [
            ("needs", self.needs),
            ("most", self.most.unwrap_or(0)),
            ("count", self.count),
            ("moves", self.moves),
        ];
        for (key, number) in numbers {
            if number > 0 {
                keys.push(format!("{key} = {number}"));
            }
        }
        if let Some((width, depth)) = self.size {
            keys.push(format!("size = [{width}, {depth}]"));
        }
        let metal_key = match self.kind {
            "key" => "type",
            "socket" => "takes",
            _ => "lock",
        };
        let words = [
            (metal_key, self.metal.map(|metal| METALS[metal])),
            ("one_way", self.one_way.map(|way| WAYS[way])),
            ("side", self.side.map(|side| WAYS[side])),
            ("pressed_by", self.pressed_by),
        ];
        for (key, word) in words {
            if let Some(word) = word {
                keys.push(format!("{key} = {word:?}"));
            }
        }
        if let Some(open) = self.open {
            keys.push(format!("open = {open}"));
        }
        if !self.gives.is_empty() {
            let metals: Vec<_> = self.gives.iter().map(|metal| METALS[*metal]).collect();
            keys.push(format!("gives = {metals:?}"));
        }
        if self.kind == "pack" {
            keys.push("members = [\"bat\"]".to_owned());
        }
        if self.kind == "door" && self.side.is_none() {
            keys.push("across = \"x\"".to_owned());
            if !self.is_wide {
                keys.push("span = 1".to_owned());
            }
        }
        keys.push(format!("id = \"t{index}\""));
        keys.join("; ")
    }

    /// The keys that name other items.
    fn links(&self) -> Vec<String> {
        let mut lists = vec![
            ("held_by".to_owned(), self.held_by.clone()),
            ("opened_by".to_owned(), self.opened_by.clone()),
            ("order".to_owned(), self.order.clone()),
        ];
        for (table, wires) in [("", &self.actions), ("release.", &self.release)] {
            // Backwards, since the order of the keys must not matter.
            for (action, key) in ACTIONS.into_iter().rev() {
                lists.push((format!("{table}{key}"), targets(wires, action).collect()));
            }
        }
        let mut keys = Vec::new();
        for (key, list) in lists {
            let ids: Vec<_> = list.iter().map(|other| format!("t{other}")).collect();
            if !ids.is_empty() {
                keys.push(format!("{key} = {ids:?}"));
            }
        }
        if let Some(to) = self.to {
            keys.push(format!("to = \"t{to}\""));
        }
        keys
    }
}

/// The items that one action names, in the order of its list.
pub fn targets(wires: &[(Action, usize)], action: Action) -> impl Iterator<Item = usize> {
    wires.iter().filter(move |(other, _)| *other == action).map(|(_, target)| *target)
}
