//! Tells which sheets of a folder were renamed or moved, as git does: by the lines that they share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::store;

/// Each pair is compared, so past this many the sheets are left as deleted and added.
const MOST_PAIRS: usize = 250_000;

/// The length of each different line of a file, by its hash.
struct LineLengths(FxHashMap<u64, usize>);

/// The old name of each added sheet that has over half of its text in common with a deleted one.
/// Each side is a folder, with the names that only it has.
pub(crate) fn find(
    deleted: (&Path, Vec<&PathBuf>),
    added: (&Path, Vec<&PathBuf>),
) -> BTreeMap<PathBuf, PathBuf> {
    let mut renames = BTreeMap::new();
    if !(1..=MOST_PAIRS).contains(&(deleted.1.len() * added.1.len())) {
        return renames;
    }
    let [deleted, added] = [deleted, added].map(|(folder, names)| {
        // One that cannot be read is reported when it is compared.
        let read = |name| Some((name, LineLengths::of(&store::read(&folder.join(name)).ok()?)));
        names.into_iter().filter_map(read).collect::<Vec<(&PathBuf, _)>>()
    });
    let mut best_first = BTreeSet::new();
    for (old, old_lines) in &deleted {
        let scores =
            added.iter().map(|(new, new_lines)| (old_lines.percent_shared_with(new_lines), new));
        for (percent, new) in scores.filter(|(percent, _)| *percent > 50) {
            best_first.insert((Reverse(percent), old.file_name() != new.file_name(), old, new));
        }
    }
    let mut taken = BTreeSet::new();
    for (.., old, new) in best_first {
        if !renames.contains_key(*new) && taken.insert(old) {
            renames.insert(new.to_path_buf(), old.to_path_buf());
        }
    }
    renames
}

impl LineLengths {
    fn of(bytes: &[u8]) -> Self {
        // Growing a floor adds rock or plain heights to the ends of every row.
        let text = String::from_utf8_lossy(bytes);
        let lines = text.lines().map(|line| line.trim().trim_matches(['#', '.']));
        Self(lines.map(|line| (FxBuildHasher.hash_one(line), line.len())).collect())
    }

    fn percent_shared_with(&self, other: &Self) -> usize {
        let shared: usize = self
            .0
            .iter()
            .filter(|(line, _)| other.0.contains_key(line))
            .map(|(_, size)| size)
            .sum();
        let [ours, theirs] = [self, other].map(|lines| lines.0.values().sum::<usize>());
        shared * 100 / ours.max(theirs).max(1)
    }
}
