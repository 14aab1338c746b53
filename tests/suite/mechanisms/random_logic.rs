//! Small random sheets with sockets, counters, sequences and timers.
//!
//! Wires drawn by chance alone seldom make a timer matter. So most sheets begin as a puzzle that
//! nearly works, in a room that is crossed from west to east, and then get a few stray wires.

use std::ops::Range;

use crawlspace::unstable::edit::SeededRng;

use super::random::{self, Action, Dungeon, GATES, Item, METALS, Spot, TRIGGERS};

const LOGIC: [&str; 3] = ["counter", "sequence", "timer"];
/// The kinds that can have a `release`.
const RELEASERS: [&str; 5] = ["plate", "switch", "socket", "counter", "sequence"];
/// The start is the first item of a room.
const START: usize = 0;

pub fn logic_dungeon(seed: u64) -> Dungeon {
    let rng = SeededRng::new(seed ^ 0x0010_61c0_0000_0000);
    let mut builder = Builder { rng, dungeon: Dungeon::default() };
    match seed % 16 {
        0..3 => builder.timed_run(),
        3 => builder.hall(),
        4 | 5 => builder.blinkers(),
        6 | 7 => builder.counting(),
        8 => builder.ordering(),
        9 | 10 => builder.sockets(),
        11 => builder.tangle(),
        12 | 13 => builder.add_logic_to(random::dungeon(seed / 16 * 2 + seed % 2)),
        _ => builder.add_logic_to(random::walled_dungeon(seed / 16 * 2 + seed % 2)),
    }
    builder.finish()
}

struct Builder {
    rng: SeededRng,
    dungeon: Dungeon,
}

/// The puzzles.
impl Builder {
    /// A gate that lets the party by for about as long as the way to it takes.
    fn timed_run(&mut self) {
        let width = self.rng.within(6..=11);
        let depth = self.rng.one_of([1, 1, 2, 3]);
        self.room(width, depth);
        let column = width - self.rng.within(2..=3);
        let gate = self.barrier(column);
        match self.rng.below(8) {
            0 | 1 => {
                let column = self.rng.within(2..=column - 1);
                let blinking = self.barrier(column);
                self.blink(blinking);
            }
            2 => {
                let column = self.rng.within(2..=column - 1);
                let nearer = self.barrier(column);
                self.time(nearer, 0..column);
            }
            _ => {}
        }
        let timer = self.time(gate, 0..column);
        if self.one_in(5) {
            let stopper = self.trigger(0..width);
            self.wire(stopper, Action::Stops, timer);
        }
        self.end_beyond(column);
        self.roughen();
    }

    /// A timed gate in a room that is larger than the timer's reach.
    fn hall(&mut self) {
        let width = self.rng.within(9..=13);
        let depth = self.rng.within(4..=6);
        self.room(width, depth);
        let column = width - self.rng.within(2..=4);
        let gate = self.barrier(column);
        self.time(gate, column - 3..column);
        if self.one_in(3) {
            let chest = self.place("chest", 0..column);
            self.stray_wire_from(chest);
        }
        self.end_beyond(column);
        self.roughen();
    }

    /// Gates that open and shut by themselves, side by side or with safe squares between them.
    fn blinkers(&mut self) {
        let gaps = self.rng.one_of([&[][..], &[1], &[1], &[2], &[5], &[1, 1], &[1, 3]]);
        let mut column = self.rng.within(2..=3);
        let depth = self.rng.one_of([1, 1, 2]);
        self.room(column + gaps.iter().sum::<i32>() + 3, depth);
        let first = self.barrier(column);
        let mut timer = self.blink(first);
        for gap in gaps {
            column += gap;
            let gate = self.barrier(column);
            if self.one_in(3) {
                self.item(gate).open = Some(self.one_in(2));
                self.wire(timer, Action::Toggles, gate);
            } else {
                timer = self.blink(gate);
            }
        }
        if self.one_in(4) {
            let stopper = self.trigger(0..column + 2);
            self.wire(stopper, Action::Stops, timer);
        }
        self.end_beyond(column);
        self.roughen();
    }

    /// A gate that a counter works, which triggers, a timer or another counter feed.
    fn counting(&mut self) {
        let (gate, column) = self.small_room();
        let counter = self.place("counter", 0..column);
        self.control(counter, gate);
        for _ in 0..self.rng.within(1..=3) {
            let trigger = self.trigger(0..column);
            self.wire(trigger, Action::Adds, counter);
            if RELEASERS.contains(&self.item(trigger).kind) && self.one_in(3) {
                self.item(trigger).release.push((Action::Subtracts, counter));
            }
        }
        match self.rng.below(6) {
            0 => self.wire(counter, Action::Resets, counter),
            1 | 2 => {
                let timer = self.place("timer", 0..column);
                let action = self.rng.one_of([Action::Adds, Action::Adds, Action::Subtracts]);
                self.wire(timer, action, counter);
                self.wire(timer, Action::Starts, timer);
                self.set_going(timer, 0..column);
            }
            3 => {
                let other = self.place("counter", 0..column);
                let trigger = self.trigger(0..column);
                self.wire(trigger, Action::Adds, other);
                self.wire(other, Action::Resets, counter);
                self.wire(counter, Action::Resets, other);
            }
            _ => {}
        }
        self.end_beyond(column);
        self.roughen();
    }

    /// A gate that a sequence works.
    fn ordering(&mut self) {
        let (gate, column) = self.small_room();
        for _ in 0..self.rng.within(2..=3) {
            self.trigger(0..column);
        }
        let sequence = self.place("sequence", 0..column);
        self.control(sequence, gate);
        if self.one_in(3) {
            self.item(sequence).release.push((Action::Toggles, gate));
        }
        if self.one_in(2) {
            let resetter = if self.one_in(2) { sequence } else { self.trigger(0..column + 2) };
            self.wire(resetter, Action::Resets, sequence);
        } else if self.one_in(2) {
            let timer = self.place("timer", 0..column);
            self.wire(sequence, Action::Starts, timer);
            self.wire(timer, Action::Resets, sequence);
        }
        self.end_beyond(column);
        self.roughen();
    }

    /// Sockets and locks that want the same few items.
    fn sockets(&mut self) {
        let width = self.rng.within(6..=8);
        let depth = self.rng.one_of([1, 1, 2]);
        self.room(width, depth);
        let metal = self.rng.below(METALS.len());
        for column in [width - 4, width - 2] {
            let gate = self.barrier(column);
            if self.item(gate).kind == "door" && self.one_in(2) {
                self.item(gate).metal = Some(metal);
            } else {
                let socket = self.place("socket", 0..column);
                self.item(socket).metal = Some(metal);
                self.control(socket, gate);
            }
            if !self.one_in(4) {
                self.supply(metal, 0..column);
            }
        }
        if self.one_in(3) {
            let decoy = self.place("socket", 0..width);
            self.item(decoy).metal = Some(metal);
        }
        self.end_beyond(width - 2);
        self.roughen();
    }

    /// A few things with many wires, so that the order of their deeds matters.
    fn tangle(&mut self) {
        let (gate, column) = self.small_room();
        for _ in 0..2 {
            self.trigger(0..column);
        }
        for _ in 0..self.rng.within(2..=3) {
            let kind = self.rng.one_of(["counter", "counter", "sequence", "timer"]);
            self.add_wired(kind);
        }
        let last = self.dungeon.items.len() - 1;
        self.control(last, gate);
        for _ in 0..self.rng.within(2..=6) {
            self.stray_wire();
        }
        self.end_beyond(column);
    }

    /// Mixes logic into a dungeon that has none.
    fn add_logic_to(&mut self, dungeon: Dungeon) {
        self.dungeon = dungeon;
        for index in 0..self.dungeon.items.len() {
            let kind = self.item(index).kind;
            if ["plate", "switch", "chest", "pack"].contains(&kind) && self.one_in(2) {
                self.choose_settings(index);
            }
        }
        for _ in 0..self.rng.within(1..=2) {
            let kind = self.rng.one_of(["socket", "counter", "sequence", "timer", "timer"]);
            self.add_wired(kind);
        }
        for _ in 0..self.rng.within(0..=3) {
            self.stray_wire();
        }
    }
}

/// The parts of puzzles.
impl Builder {
    /// An open floor with the start at its west end. A deep one has some pillars.
    fn room(&mut self, width: i32, depth: i32) {
        let mut rows = vec![vec![Some(0); width as usize]; depth as usize];
        for square in rows.iter_mut().flat_map(|row| &mut row[1..]) {
            if depth > 2 && self.one_in(12) {
                *square = None;
            }
        }
        self.dungeon.floors.push(rows);
        self.place("start", 0..1);
    }

    /// Returns the gate that bars the room, and its column.
    fn small_room(&mut self) -> (usize, i32) {
        let column = self.rng.within(2..=4);
        let depth = self.rng.one_of([1, 1, 2]);
        self.room(column + 3, depth);
        (self.barrier(column), column)
    }

    /// Walls a column off, except for one gate that starts by barring the way.
    fn barrier(&mut self, column: i32) -> usize {
        let kind = self.rng.one_of(["door", "door", "door", "pit", "pit", "teleporter"]);
        let is_in_edge = kind == "door" && self.one_in(3);
        let doorway = self.rng.below(self.dungeon.floors[0].len()) as i32;
        for (y, row) in (0..).zip(&mut self.dungeon.floors[0]) {
            if y == doorway {
                row[column as usize] = Some(0);
            } else if is_in_edge {
                self.dungeon.walls.insert(((0, y, column), 3));
            } else {
                row[column as usize] = None;
            }
        }
        let gate = self.add(kind, (0, doorway, column));
        self.item(gate).open = Some(kind != "door");
        if is_in_edge {
            self.item(gate).side = Some(3);
        }
        match (kind, self.rng.below(12)) {
            ("door", 0) => self.item(gate).secret = true,
            ("door", 1) => self.item(gate).one_way = Some(1),
            ("door", _) | ("pit", 0..3) => {}
            ("pit", 3..7) => {
                self.item(gate).drops = true;
                self.cellar();
            }
            _ => self.item(gate).to = Some(START),
        }
        gate
    }

    /// An open floor under the first, which mostly has stairs back up.
    fn cellar(&mut self) {
        if self.dungeon.floors.len() > 1 {
            return;
        }
        let depth = self.dungeon.floors[0].len();
        self.dungeon.floors.push(vec![vec![Some(0); self.width() as usize]; depth]);
        if !self.one_in(5) {
            let column = self.rng.within(0..=self.width() - 1);
            let stairs = self.add("stairs", (1, 0, column));
            self.item(stairs).to = Some(START);
        }
    }

    /// Puts the exit beyond the last barrier. Or else a closet is there, and the exit is before it.
    fn end_beyond(&mut self, column: i32) {
        let beyond = column + 1..self.width();
        if self.one_in(4) {
            self.place("chest", beyond);
            if !self.one_in(4) {
                self.place("exit", 0..column);
            }
        } else {
            self.place("exit", beyond);
        }
    }

    /// Gives a gate a timer, and something in these columns that starts it. Returns the timer.
    fn time(&mut self, gate: usize, columns: Range<i32>) -> usize {
        let timer = self.place("timer", 0..self.width());
        let trigger = self.trigger(columns);
        let (_, from_y, from_x) = self.item(trigger).at;
        let (_, to_y, to_x) = self.item(gate).at;
        let steps = (to_y - from_y).abs() + (to_x - from_x).abs();
        let moves = (steps + self.rng.one_of([-1, -1, 0, 0, 0, 1, 1, 2, 5])).max(1) as u8;
        self.item(timer).moves = moves;
        self.item(timer).on = self.one_in(10);
        let (clear, bar) = self.clear_and_bar(gate);
        match self.rng.below(7) {
            0 | 1 => {
                self.wire(trigger, clear, gate);
                self.wire(timer, bar, gate);
            }
            2 => {
                // Two timers in a chain share the time.
                let second = self.place("timer", 0..self.width());
                self.item(timer).moves = moves.div_ceil(2);
                self.item(second).moves = (moves / 2).max(1);
                self.wire(timer, Action::Starts, second);
                let opener = self.rng.one_of([trigger, timer]);
                self.wire(opener, clear, gate);
                self.wire(second, bar, gate);
            }
            _ => self.item(gate).held_by.push(timer),
        }
        if RELEASERS.contains(&self.item(trigger).kind) && self.one_in(6) {
            self.item(trigger).release.push((Action::Starts, timer));
        } else {
            self.wire(trigger, Action::Starts, timer);
        }
        timer
    }

    /// Makes a gate blink, by a timer that starts itself or by two that start each other.
    fn blink(&mut self, gate: usize) -> usize {
        let timer = self.place("timer", 0..self.width());
        self.item(timer).moves = self.rng.within(1..=4) as u8;
        if self.one_in(3) {
            let other = self.place("timer", 0..self.width());
            self.item(other).moves = self.rng.within(1..=3) as u8;
            self.item(other).on = false;
            self.wire(timer, Action::Starts, other);
            self.wire(other, Action::Starts, timer);
            let holder = self.rng.one_of([timer, other]);
            self.item(gate).held_by.push(holder);
        } else {
            self.wire(timer, Action::Starts, timer);
            self.wire(timer, Action::Toggles, gate);
        }
        let column = self.item(gate).at.2;
        self.set_going(timer, 0..column);
        timer
    }

    /// Has a timer run from the start, or else adds something that starts it.
    fn set_going(&mut self, timer: usize, columns: Range<i32>) {
        self.item(timer).on = !self.one_in(3);
        if !self.item(timer).on {
            let trigger = self.trigger(columns);
            self.wire(trigger, Action::Starts, timer);
        }
    }

    /// The action that lets the party past a gate, and the one that stops it.
    fn clear_and_bar(&mut self, gate: usize) -> (Action, Action) {
        match self.item(gate).kind {
            "door" => (Action::Opens, Action::Shuts),
            _ => (Action::Shuts, Action::Opens),
        }
    }

    /// Lets a thing that goes on and off work a gate, in one of the ways that it can.
    fn control(&mut self, source: usize, gate: usize) {
        let (clear, bar) = self.clear_and_bar(gate);
        match self.rng.below(7) {
            0 => self.wire(source, clear, gate),
            1 => self.wire(source, Action::Toggles, gate),
            2 if self.item(gate).kind == "door" => self.item(gate).opened_by.push(source),
            3 | 4 if self.item(source).kind != "timer" => {
                self.wire(source, clear, gate);
                self.item(source).release.push((bar, gate));
            }
            _ => self.item(gate).held_by.push(source),
        }
    }

    /// Adds something that the party can set off, with whatever it needs for that.
    fn trigger(&mut self, columns: Range<i32>) -> usize {
        let kinds = ["switch", "switch", "switch", "switch", "plate", "plate", "socket", "chest"];
        let kind = self.rng.one_of(kinds);
        let trigger = self.place(kind, columns.clone());
        let Item { metal, on, pressed_by, .. } = *self.item(trigger);
        if let Some(metal) = metal
            && !on
        {
            self.supply(metal, columns);
        } else if pressed_by == Some("weight") || (kind == "plate" && self.one_in(5)) {
            self.place("weight", columns);
        }
        trigger
    }

    /// Adds a key, or something that gives one.
    fn supply(&mut self, metal: usize, columns: Range<i32>) {
        let kind = self.rng.one_of(["key", "key", "key", "chest", "chest", "pack"]);
        let source = self.place(kind, columns);
        if kind == "key" {
            self.item(source).metal = Some(metal);
            self.item(source).keep = self.one_in(8);
        } else {
            self.item(source).gives.push(metal);
        }
    }

    /// Adds a thing of logic or a socket, with a wire to it and a wire from it.
    fn add_wired(&mut self, kind: &'static str) {
        let feeder = self.any_trigger();
        let index = self.place(kind, 0..self.width());
        match (kind, feeder) {
            ("counter", Some(feeder)) => self.wire(feeder, Action::Adds, index),
            ("timer", Some(feeder)) => self.wire(feeder, Action::Starts, index),
            ("socket", _) if self.one_in(2) => {
                let metal = self.item(index).metal.unwrap();
                self.supply(metal, 0..self.width());
            }
            _ => {}
        }
        match self.any_of(&GATES) {
            Some(gate) if !self.one_in(3) => self.control(index, gate),
            _ => self.stray_wire_from(index),
        }
    }

    /// Perhaps adds a thin wall, a ledge, air, a shortcut or a trigger, and some stray wires.
    fn roughen(&mut self) {
        let spot = self.spot(1..self.width());
        match self.rng.below(16) {
            0 | 1 => _ = self.dungeon.walls.insert((spot, 2 + self.rng.below(2))),
            2 => {
                for row in &mut self.dungeon.floors[0] {
                    for height in row[..spot.2 as usize].iter_mut().flatten() {
                        *height = 1;
                    }
                }
            }
            3 => {
                self.dungeon.air.insert(spot);
                self.cellar();
            }
            4 | 5 => {
                let kind = self.rng.one_of(["teleporter", "pit", "stairs"]);
                let shortcut = self.add(kind, spot);
                self.item(shortcut).to = Some(self.place("rest", 0..self.width()));
            }
            6 | 7 => {
                let trigger = self.trigger(0..self.width());
                self.stray_wire_from(trigger);
            }
            _ => {}
        }
        for _ in 0..self.rng.one_of([0, 0, 0, 1, 1, 2]) {
            self.stray_wire();
        }
    }

    fn stray_wire(&mut self) {
        if let Some(source) = self.any_trigger() {
            self.stray_wire_from(source);
        }
    }

    /// Adds any wire that makes sense from this trigger.
    fn stray_wire_from(&mut self, source: usize) {
        let Some(target) = self.any_of(&[GATES, LOGIC].concat()) else { return };
        let can_release = RELEASERS.contains(&self.item(source).kind);
        let can_hold = can_release || self.item(source).kind == "timer";
        let action = match (self.item(target).kind, self.rng.below(6)) {
            ("sequence", 0) => return self.item(target).order.push(source),
            ("sequence", _) | ("counter", 0) => Action::Resets,
            ("counter", 1 | 2) => Action::Subtracts,
            ("counter", _) => Action::Adds,
            ("timer", 0 | 1) => Action::Stops,
            ("timer", _) => Action::Starts,
            ("door", 0) => return self.item(target).opened_by.push(source),
            (_, 1 | 2) if can_hold => return self.item(target).held_by.push(source),
            _ => self.rng.one_of([Action::Opens, Action::Shuts, Action::Toggles]),
        };
        let is_release = can_release && self.one_in(3);
        for _ in 0..self.rng.one_of([1, 1, 1, 1, 1, 2]) {
            if is_release {
                self.item(source).release.push((action, target));
            } else {
                self.wire(source, action, target);
            }
        }
    }
}

/// Single items, and chance.
impl Builder {
    fn one_in(&mut self, count: usize) -> bool {
        self.rng.below(count) == 0
    }

    fn width(&self) -> i32 {
        self.dungeon.floors[0][0].len() as i32
    }

    fn item(&mut self, index: usize) -> &mut Item {
        &mut self.dungeon.items[index]
    }

    fn any_of(&mut self, kinds: &[&str]) -> Option<usize> {
        let items = &self.dungeon.items;
        let pool: Vec<_> = (0..items.len()).filter(|it| kinds.contains(&items[*it].kind)).collect();
        self.rng.pick(&pool).copied()
    }

    fn any_trigger(&mut self) -> Option<usize> {
        self.any_of(&[&TRIGGERS[..], &LOGIC, &["socket"]].concat())
    }

    fn wire(&mut self, source: usize, action: Action, target: usize) {
        self.item(source).actions.push((action, target));
    }

    /// A square of the first floor in these columns, which may be rock.
    fn any_spot(&mut self, columns: Range<i32>) -> Spot {
        let y = self.rng.below(self.dungeon.floors[0].len()) as i32;
        (0, y, self.rng.within(columns.start..=columns.end - 1))
    }

    /// An open square of the first floor in these columns. It is dug out if none turns up.
    fn spot(&mut self, columns: Range<i32>) -> Spot {
        let mut tries = 0;
        loop {
            let (floor, y, x) = self.any_spot(columns.clone());
            let square = &mut self.dungeon.floors[floor][y as usize][x as usize];
            if square.is_some() || tries == 10 {
                square.get_or_insert(0);
                return (floor, y, x);
            }
            tries += 1;
        }
    }

    fn add(&mut self, kind: &'static str, at: Spot) -> usize {
        self.dungeon.items.push(Item { kind, at, ..Item::default() });
        self.dungeon.items.len() - 1
    }

    /// Adds an item with random settings, somewhere in these columns.
    fn place(&mut self, kind: &'static str, columns: Range<i32>) -> usize {
        let at = if LOGIC.contains(&kind) { self.any_spot(columns) } else { self.spot(columns) };
        let index = self.add(kind, at);
        self.choose_settings(index);
        index
    }

    fn choose_settings(&mut self, index: usize) {
        let mut item = self.item(index).clone();
        match item.kind {
            "plate" => {
                item.pressed_by = self.rng.one_of([None, None, Some("party"), Some("weight")]);
                item.once = self.one_in(6);
            }
            "switch" | "socket" => {
                item.on = self.one_in(4);
                item.once = self.one_in(6);
                if item.kind == "socket" {
                    item.metal = Some(self.rng.one_of([0, 0, 1, 2]));
                }
            }
            "chest" | "pack" => {
                for _ in 0..self.rng.one_of([0, 0, 0, 1, 1, 2]) {
                    item.gives.push(self.rng.one_of([0, 0, 1, 2]));
                }
            }
            "counter" => {
                item.needs = self.rng.one_of([1, 2, 2, 2, 3, 3, 5]);
                if self.one_in(3) {
                    item.most = Some(item.needs + self.rng.one_of([0, 1, 1, 2]));
                }
                if self.one_in(4) {
                    item.count = self.rng.within(0..=item.most.unwrap_or(item.needs).into()) as u8;
                }
            }
            "sequence" => {
                for _ in 0..self.rng.one_of([1, 2, 2, 3, 3, 4]) {
                    let step = match self.any_of(&["switch", "plate", "socket"]) {
                        Some(step) if !self.one_in(6) => step,
                        _ => self.any_trigger().unwrap(),
                    };
                    item.order.push(step);
                }
            }
            "timer" => {
                item.moves = self.rng.one_of([1, 2, 2, 3, 3, 4, 5, 7]);
                item.on = self.one_in(5);
            }
            _ => {}
        }
        *self.item(index) = item;
    }

    /// Shuffles each floor's items, since many rules go by the order of the file.
    fn finish(mut self) -> Dungeon {
        let mut order: Vec<_> = (0..self.dungeon.items.len()).collect();
        for last in 1..order.len() {
            order.swap(last, self.rng.below(last + 1));
        }
        order.sort_by_key(|index| self.dungeon.items[*index].at.0);
        let items = random::reordered(&self.dungeon.items, &order);
        Dungeon { items, has_logic: true, ..self.dungeon }
    }
}
