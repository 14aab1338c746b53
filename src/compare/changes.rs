//! What has changed between two versions of a sheet, in a designer's words. Squares are given as
//! they are now.

use rustc_hash::FxHashSet;
use toml::{Table, Value};

use super::{FloorPair, Pairing, squares};
use crate::plan::Plan;
use crate::sheet::{Conflict, Direction, Floor, FloorKey, Rect, Rules, Thing, value, words};
use crate::text::emit;

#[derive(Debug, Clone)]
pub struct Difference {
    pub topic: Topic,
    /// The floor of the new sheet that it is on.
    pub floor: Option<FloorKey>,
    /// The squares of that floor to mark.
    pub areas: Vec<Rect>,
    /// It names no floor, unless it is about a whole floor.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Sheet,
    Rules,
    Floor,
    Squares,
    Thing,
    Expect,
}

impl Topic {
    pub fn name(self) -> &'static str {
        ["sheet", "rules", "floor", "squares", "thing", "expect"][self as usize]
    }
}

impl Difference {
    fn of(topic: Topic, text: String) -> Self {
        Self { topic, floor: None, areas: Vec::new(), text }
    }

    fn at(thing: &Thing, text: String) -> Self {
        Self {
            floor: Some(thing.floor),
            areas: vec![Rect::of(thing.at)],
            ..Self::of(Topic::Thing, text)
        }
    }

    /// Its text, with its floor if the sheet has several, and safe to print.
    pub fn line(&self, plan: &Plan) -> String {
        let floor =
            self.floor.filter(|_| self.topic != Topic::Floor && plan.sheet().floors.len() > 1);
        let floor = floor.map(|floor| format!("floor {}: ", plan.sheet().floor_number(floor)));
        floor.unwrap_or_default() + &words::printable(&self.text)
    }
}

/// The sheet's own changes come first, then each floor's, and then those of its expectations.
pub fn differences(old: &Plan, new: &Plan, pairing: &Pairing) -> Vec<Difference> {
    let (before, after) = (old.sheet(), new.sheet());
    let mut found = Vec::new();
    if before.format != after.format {
        found.push(Difference::of(
            Topic::Sheet,
            format!("the sheet is now format {}", after.format),
        ));
    }
    for (path, text) in key_changes(&before.to_table(), &after.to_table()) {
        let is_rule = Rules::TABLES.contains(&path[0].as_str());
        found.push(if is_rule {
            Difference::of(Topic::Rules, text)
        } else {
            Difference::of(Topic::Sheet, format!("the sheet's {text}"))
        });
    }
    for floor in before.floors.iter().filter(|floor| pairing.floor(floor.handle).is_none()) {
        found.push(Difference::of(Topic::Floor, format!("{} deleted", before.floor_title(floor))));
    }
    let is_reordered = !pairing.floors.is_sorted_by_key(|pair| after.floor_index(pair.new));
    for floor in &after.floors {
        let pair = pairing.floors.iter().find(|pair| pair.new == floor.handle);
        let Some((pair, was)) = pair.and_then(|pair| Some((*pair, before.floor(pair.old)?))) else {
            let things = words::count(after.things_on(floor.handle).count(), "thing");
            let text =
                format!("{} added: {}, with {things}", after.floor_title(floor), floor.size());
            found.push(Difference {
                floor: Some(floor.handle),
                ..Difference::of(Topic::Floor, text)
            });
            continue;
        };
        let (number, old_number) = (after.floor_number(pair.new), before.floor_number(pair.old));
        let mut texts = reframing(was, floor, pair);
        texts.extend(
            (is_reordered && number != old_number).then(|| format!(" was floor {old_number}")),
        );
        texts.extend(
            key_changes(&was.to_table(), &floor.to_table())
                .into_iter()
                .map(|(_, text)| format!("'s {text}")),
        );
        let of_floor = |text| Difference {
            floor: Some(pair.new),
            ..Difference::of(Topic::Floor, format!("floor {number}{text}"))
        };
        found.extend(texts.into_iter().map(of_floor));
        found.extend(squares::differences(was, floor, pair));
    }
    found.extend(thing_differences(pairing));
    found.sort_by_key(|difference| difference.floor.and_then(|floor| after.floor_index(floor)));
    found.extend(expect_differences(old, new, pairing));
    found
}

/// What has changed in a rules file. A key that it does not have is as it is built in.
pub fn rule_differences(old: &Table, new: &Table) -> Vec<Difference> {
    let [old, new] = [old, new].map(|file| {
        let mut table: Table = Rules::BUILT_IN.parse().expect("the built-in rules are TOML");
        value::lay_over(&mut table, file);
        table
    });
    key_changes(&old, &new)
        .into_iter()
        .map(|(_, text)| Difference::of(Topic::Rules, text))
        .collect()
}

/// ` grew 5 west`, ` was cropped 2 north and 1 east`.
fn reframing(old: &Floor, new: &Floor, pair: FloorPair) -> Vec<String> {
    let far = new.bounds().last - (old.bounds().last + pair.shift);
    let sides = Direction::ALL.into_iter().zip([pair.shift.y, far.x, far.y, pair.shift.x]);
    let doubt =
        if pair.is_sure { "" } else { " (the file does not show for certain on which side)" };
    let phrase = |(verb, sign): (&str, i32)| {
        let moved = sides.clone().filter(|(_, by)| by.signum() == sign);
        let list = words::list(moved.map(|(side, by)| format!("{} {}", by.abs(), side.name())));
        (!list.is_empty()).then(|| format!(" {verb} {list}{doubt}"))
    };
    [("grew", 1), ("was cropped", -1)].into_iter().filter_map(phrase).collect()
}

/// Each key that differs, with its path and a phrase: `height changed from 2.75 to 2.95`.
fn key_changes(old: &Table, new: &Table) -> Vec<(Vec<String>, String)> {
    fn compare(
        old: &Table,
        new: &Table,
        parent: &[String],
        found: &mut Vec<(Vec<String>, String)>,
    ) {
        let empty = &Table::new();
        for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
            let path: Vec<_> = parent.iter().chain([key]).cloned().collect();
            let text = match (old.get(key), new.get(key)) {
                (Some(Value::Table(was)), Some(Value::Table(now))) => Err((was, now)),
                (None, Some(Value::Table(now))) if parent.is_empty() => Err((empty, now)),
                (Some(Value::Table(was)), None) if parent.is_empty() => Err((was, empty)),
                (Some(was), Some(now)) if emit::value(was) == emit::value(now) => continue,
                (Some(was), Some(now)) => {
                    Ok(format!("changed from {} to {}", emit::value(was), emit::value(now)))
                }
                (None, Some(now)) => Ok(format!("set to {}", emit::value(now))),
                (was, None) => {
                    Ok(format!("removed (it was {})", was.map(emit::value).unwrap_or_default()))
                }
            };
            match text {
                Ok(text) => found.push((path.clone(), format!("{} {text}", path.join(".")))),
                Err((was, now)) => compare(was, now, &path, found),
            }
        }
    }
    let mut found = Vec::new();
    compare(old, new, &[], &mut found);
    found
}

fn thing_differences(pairing: &Pairing) -> Vec<Difference> {
    let (mut found, mut kept) = (Vec::new(), FxHashSet::default());
    for (key, old) in pairing.old.things_in_order() {
        let was = pairing.carry_thing(old);
        let twin = pairing.sure_twin(key).and_then(|twin| Some((twin, pairing.new.thing(twin)?)));
        kept.extend(twin.map(|(twin, _)| twin));
        match twin {
            Some((_, now)) if *now == was => {}
            Some((_, now)) => found.extend(thing_changes(pairing, &was, now)),
            None if pairing.floor(old.floor).is_none() => {}
            None => {
                found.push(Difference::at(&was, format!("{} at {} deleted", was.called(), was.at)))
            }
        }
    }
    let is_on_old_floor = |thing: &Thing| pairing.floors.iter().any(|pair| pair.new == thing.floor);
    for (_, now) in pairing
        .new
        .things_in_order()
        .into_iter()
        .filter(|(key, it)| !kept.contains(key) && is_on_old_floor(it))
    {
        let members = if now.members.is_empty() {
            String::new()
        } else {
            format!(": {}", words::list(&now.members))
        };
        found.push(Difference::at(now, format!("{} added at {}{members}", now.called(), now.at)));
    }
    found
}

fn thing_changes(pairing: &Pairing, was: &Thing, now: &Thing) -> Option<Difference> {
    let mut phrases = Vec::new();
    let is_moved = was.place() != now.place();
    if is_moved {
        let is_floor_gone = pairing.new.floor(was.floor).is_none();
        let from = if is_floor_gone {
            "a deleted floor".to_owned()
        } else {
            pairing.new.describe(was.place(), now.floor)
        };
        phrases.push(format!("moved here from {from}"));
    }
    for (path, text) in key_changes(&was.to_table(), &now.to_table()) {
        match (path[0].as_str(), &was.id, &now.id) {
            ("at", ..) => {}
            (Conflict::KEY, ..) => phrases.push(
                if now.conflicts.is_empty() {
                    "its merge conflict is resolved"
                } else {
                    "has a merge conflict"
                }
                .to_owned(),
            ),
            ("id", Some(old), Some(new)) => {
                phrases.push(format!("renamed from `{old}` to `{new}`"))
            }
            _ => phrases.push(text),
        }
    }
    let mut difference =
        Difference::at(now, format!("{} at {}: {}", now.called(), now.at, phrases.join("; ")));
    difference.areas.extend((is_moved && was.floor == now.floor).then(|| Rect::of(was.at)));
    (!phrases.is_empty()).then_some(difference)
}

fn expect_differences(old: &Plan, new: &Plan, pairing: &Pairing) -> Vec<Difference> {
    let mut texts = Vec::new();
    for (key, was) in old.sheet().expects.iter() {
        match pairing.expects.get(key).map(|twin| &new.sheet().expects[twin]) {
            Some(now) if *now == pairing.carry_expect(was) => {}
            Some(now) => texts.push(format!(
                "now expects that {}, not that {}",
                new.claim(now),
                old.claim(was)
            )),
            None => texts.push(format!("no longer expects that {}", old.claim(was))),
        }
    }
    let kept: FxHashSet<_> = pairing.expects.values().collect();
    let added = new.sheet().expects.iter().filter(|(key, _)| !kept.contains(key));
    texts.extend(added.map(|(_, now)| format!("now expects that {}", new.claim(now))));
    texts.into_iter().map(|text| Difference::of(Topic::Expect, text)).collect()
}
