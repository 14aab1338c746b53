//! Runs a comparison on the random dungeon of each seed, and counts what the seeds cover.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{RefUnwindSafe, catch_unwind};

use crawlspace::unstable::checks::{CheckedDocument, sketch};
use crawlspace::unstable::sheet::Rules;

use super::random::Dungeon;

/// A run goes on after a failure, since another seed may show the same fault on a smaller sheet.
const MOST_FAILURES: usize = 8;

/// How often each thing happened.
pub struct Coverage {
    counts: BTreeMap<String, u64>,
    seeds: u64,
    /// Whether `MECHANISM_SEEDS` asked for fewer seeds than the test needs to cover everything.
    is_partial: bool,
}

impl Coverage {
    fn count(&self, what: &str) -> u64 {
        self.counts.get(what).copied().unwrap_or(0)
    }

    pub fn assert_at_least(&self, least: u64, wanted: &[&str]) {
        let rare: Vec<_> = wanted.iter().filter(|what| self.count(what) < least).collect();
        assert!(self.is_partial || rare.is_empty(), "too few seeds cover {rare:?}");
    }

    /// Asserts that something happened for less than one seed in `one_in`.
    pub fn assert_rare(&self, one_in: u64, what: &str) {
        assert!(self.is_partial || self.count(what) * one_in < self.seeds, "too often: {what}");
    }
}

fn chosen_seeds(count: u64) -> Range<u64> {
    let Ok(range) = std::env::var("MECHANISM_SEEDS") else { return 0..count };
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

/// Reads a dungeon's sheet, without the checks on play, and tells the dungeon how far each door
/// reaches. That is geometry, and no rule of play.
fn read_and_measure(dungeon: &mut Dungeon) -> CheckedDocument {
    let text = sketch::sheet_text(&dungeon.sketch());
    let checked = CheckedDocument::read(text.into_bytes(), Rules::built_in()).unwrap();
    for (item, (key, thing)) in dungeon.items.iter_mut().zip(checked.sheet().things_in_order()) {
        if let Some(door) = checked.plan().floor(thing.floor).door(key) {
            item.reach = [thing.at.x - door.span.first.x, door.span.last.x - thing.at.x];
        }
    }
    checked
}

/// Takes the seeds below `count`, or else those of `MECHANISM_SEEDS`. `compare` panics if it finds
/// a difference, and otherwise returns what happened in the dungeon.
pub fn for_each_seed(
    count: u64,
    dungeon_of: fn(u64) -> Dungeon,
    compare: impl Fn(u64, &Dungeon, CheckedDocument) -> Vec<String> + RefUnwindSafe,
) -> Coverage {
    let seeds = chosen_seeds(count);
    let mut counts = BTreeMap::new();
    let mut failed = Vec::new();
    for seed in seeds.clone() {
        let outcome = catch_unwind(|| {
            let mut dungeon = dungeon_of(seed);
            let checked = read_and_measure(&mut dungeon);
            compare(seed, &dungeon, checked)
        });
        let Ok(happened) = outcome else {
            report(seed, &dungeon_of(seed));
            failed.push(seed);
            if failed.len() == MOST_FAILURES {
                break;
            }
            continue;
        };
        for what in happened {
            *counts.entry(what).or_default() += 1;
        }
    }
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    println!("{counts:#?}");
    let seeds = seeds.end - seeds.start;
    Coverage { counts, seeds, is_partial: seeds < count }
}

/// Prints a dungeon, and leaves it in a file that the program can open.
fn report(seed: u64, dungeon: &Dungeon) {
    let path = format!("{}/seed-{seed}.sheet.toml", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, sketch::sheet_text(&dungeon.sketch())).unwrap();
    eprintln!("That was seed {seed}, which is in {path}:\n{}", dungeon.sketch());
}
