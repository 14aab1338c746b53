//! Generated dungeons of many floors, and changes that make them more like real games. They are for
//! the tests and the benchmarks.

use std::collections::BTreeMap;
use std::fmt::Write;

use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::generate::{Dungeon, Options};
use crawlspace::unstable::sheet::Rules;

/// The text of a sheet, cut before each of its tables.
#[derive(Clone)]
pub struct Game {
    tables: Vec<String>,
}

/// The value of a key in a table, without its quotes.
fn value<'a>(table: &'a str, key: &str) -> Option<&'a str> {
    let line = table.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "))?;
    Some(line.trim_matches('"'))
}

fn set(table: &mut String, key: &str, new: &str) {
    let old = format!("\n{key} = ");
    match table.find(&old) {
        Some(start) => {
            let end = start + 1 + table[start + 1..].find('\n').unwrap();
            table.replace_range(start..end, &format!("{old}{new}"));
        }
        None => table.insert_str(table.find('\n').unwrap(), &format!("{old}{new}")),
    }
}

/// A thing on the square of another, which must come right after that in the file.
fn beside(table: &str, kind: &str, keys: &str) -> String {
    format!("[[floor.thing]]\nkind = \"{kind}\"\nat = {}\n{keys}\n\n", value(table, "at").unwrap())
}

impl Game {
    pub fn new(seed: u64, floors: usize, shared_keys: bool) -> Self {
        let options = Options { floors, puzzles: true, shared_keys, ..Options::new(seed) };
        let text = Dungeon::new(&options, &Rules::built_in()).unwrap().text;
        Self { tables: text.replace("\n[[", "\n\0[[").split('\0').map(str::to_owned).collect() }
    }

    pub fn text(&self) -> String {
        self.tables.concat()
    }

    fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.tables.len()).filter(|index| is_wanted(&self.tables[*index])).collect()
    }

    fn of_kind(&self, kind: &str) -> Vec<usize> {
        self.find(|table| value(table, "kind") == Some(kind))
    }

    fn add_beside(&mut self, host: usize, kind: &str, keys: &str) {
        let thing = beside(&self.tables[host], kind, keys);
        self.tables[host] += &thing;
    }

    /// Gives each type of key one of a few types instead, at random.
    pub fn with_key_types(mut self, count: usize) -> Self {
        let mut rng = SeededRng::new(1);
        let mut types = BTreeMap::new();
        for table in &mut self.tables {
            let key = if value(table, "kind") == Some("key") { "type" } else { "lock" };
            if let Some(old) = value(table, key).map(str::to_lowercase) {
                let new = *types.entry(old).or_insert_with(|| rng.below(count));
                set(table, key, &format!("\"t{new}\""));
            }
        }
        self
    }

    /// Puts two keys of each of those types where the party comes onto each floor.
    pub fn with_spare_keys(mut self, types: usize) -> Self {
        // Each floor but the last has its stairs down after its stairs up.
        let stairs_up = self.of_kind("stairs").into_iter().skip(1).step_by(2);
        for host in self.of_kind("start").into_iter().chain(stairs_up) {
            for spare in 0..2 * types {
                let keys = format!("type = \"t{}\"\nallow = [\"stacked\"]", spare % types);
                self.add_beside(host, "key", &keys);
            }
        }
        self
    }

    /// Locks the last secret door with the type of the last lair, which has only one key.
    pub fn with_a_stray_lock(mut self) -> Self {
        let door = *self.find(|table| value(table, "secret").is_some()).last().unwrap();
        // The strongroom's key is the last in the file, and the lair's comes before it.
        let key = self.of_kind("key").into_iter().nth_back(1).unwrap();
        let lock = format!("\"{}\"", value(&self.tables[key], "type").unwrap());
        set(&mut self.tables[door], "lock", &lock);
        self
    }

    /// Has levers, anywhere in the dungeon, toggle doors that were plain.
    pub fn with_far_levers(mut self, count: usize) -> Self {
        let mut rng = SeededRng::new(1);
        let text = self.text();
        let mut doors = self.of_kind("door");
        doors.retain(|door| {
            let door = &self.tables[*door];
            let mentions = text.matches(value(door, "id").unwrap()).count();
            mentions == 1 && ["lock", "held_by"].iter().all(|key| value(door, key).is_none())
        });

        let chests = self.of_kind("chest");
        for _ in 0..count {
            let door = doors.swap_remove(rng.below(doors.len()));
            set(&mut self.tables[door], "open", "true");
            let keys = format!("toggles = [\"{}\"]", value(&self.tables[door], "id").unwrap());
            self.add_beside(*rng.pick(&chests).unwrap(), "switch", &keys);
        }
        self
    }

    /// Has levers on other floors open the first secret doors. A lever stands in each doorway, and
    /// the exit waits for all of those.
    pub fn with_quests(mut self, count: usize) -> Self {
        let mut rng = SeededRng::new(1);
        let rests = self.of_kind("rest");
        let doors = self.find(|table| value(table, "secret").is_some());
        let mut ids = String::new();
        for (quest, &door) in doors[..count].iter().enumerate() {
            set(&mut self.tables[door], "secret", "false");
            let keys = format!("opens = [\"{}\"]", value(&self.tables[door], "id").unwrap());
            self.add_beside(rests[rng.below(rests.len() - 1)], "switch", &keys);
            self.add_beside(door, "switch", &format!("id = \"quest-{quest}\""));
            write!(ids, "\"quest-{quest}\", ").unwrap();
        }
        let exit = self.of_kind("exit")[0];
        self.add_beside(exit, "cover", &format!("opened_by = [{ids}]"));
        self
    }
}
