//! A name for each node that no other node of the sheet has. Godot would otherwise add digits to a
//! name that it has seen before, and so turn the second `chest-1-1` into `chest-1-12`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::{FloorPlan, Plan};
use crate::sheet::ThingKey;

/// The words that tell Godot's importer to make something else of a node, when they end its name
/// after `-` or `_`.
const GODOT_HINTS: [&str; 12] = [
    "col",
    "convcol",
    "colonly",
    "convcolonly",
    "occ",
    "occonly",
    "navmesh",
    "vehicle",
    "wheel",
    "rigid",
    "rigidonly",
    "noimp",
];

#[derive(Default)]
pub(crate) struct NodeNames {
    taken: FxHashSet<String>,
    /// How many nodes have asked for each name that was taken.
    repeats: FxHashMap<String, usize>,
    of_things: FxHashMap<ThingKey, String>,
}

impl NodeNames {
    /// Ids are given out first, so that a name which is made up never takes one.
    pub(crate) fn of(plan: &Plan) -> Self {
        let mut names = Self::default();
        let mut things = plan.sheet().things_in_order();
        things.sort_by_key(|(_, thing)| thing.id.is_none());
        for (key, thing) in things {
            let name = match &thing.id {
                Some(id) => names.claim(id.as_str()),
                None => {
                    let made_up = format!("{}-{}-{}", thing.kind_name(), thing.at.x, thing.at.y);
                    names.claim_on(plan.floor(thing.floor), &made_up)
                }
            };
            names.of_things.insert(key, name);
        }
        names
    }

    pub(crate) fn of_thing(&self, key: ThingKey) -> String {
        self.of_things[&key].clone()
    }

    /// For a name that each floor may have: `walls`, and `walls-floor-2`.
    pub(crate) fn claim_on(&mut self, floor: FloorPlan, name: &str) -> String {
        match floor.plan.sheet().floor_number(floor.handle) {
            1 => self.claim(name),
            number => self.claim(&format!("{name}-floor-{number}")),
        }
    }

    /// The name itself if it is free, and otherwise `NAME-no-2`, `NAME-no-3` and so on.
    pub(crate) fn claim(&mut self, wanted: &str) -> String {
        let wanted = without_hint(wanted);
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let repeats = self.repeats.entry(wanted.clone()).or_insert(1);
            *repeats += 1;
            name = format!("{wanted}-no-{repeats}");
        }
        name
    }
}

/// A name that Godot keeps as it is, and from which it takes no hint. It looks for one at the end,
/// before any digits, and anywhere after a `$`.
pub(crate) fn without_hint(name: &str) -> String {
    let name = name.replace(['$', '.', ':', '@', '/', '"', '%'], "_");
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || it <= ' ' || it == '_');
    let stem = stem.to_lowercase();
    let is_hint = stem.rsplit_once(['-', '_']).is_some_and(|(_, word)| GODOT_HINTS.contains(&word));
    if is_hint { name + "-" } else { name }
}
