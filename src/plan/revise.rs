//! Keeps a plan up to date through an edit, and works out what the edit may have changed the
//! meaning of.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::floor_plan::FloorIndex;
use super::links::Links;
use super::{Circuit, Plan};
use crate::sheet::{FloorKey, Kind, Place, Rect, Rules, Sheet, Square, Thing, ThingKey};

/// Past this many squares, finding what each one affects costs more than starting again.
const MANY_SQUARES: usize = 20_000;

/// What an edit wrote to.
#[derive(Debug, Default)]
pub(crate) struct Touched {
    pub everything: bool,
    squares: Vec<Place>,
    /// Each thing as it was before the edit.
    pub things: BTreeMap<ThingKey, Option<Arc<Thing>>>,
    pub expects: bool,
    /// Whether a square changed in a way that some body could notice.
    pub ways: bool,
}

/// What has to be checked again.
#[derive(Debug, Default)]
pub struct Dirty {
    pub everything: bool,
    pub squares: BTreeSet<Place>,
    /// Deleted things are here too.
    pub things: BTreeSet<ThingKey>,
    pub expects: bool,
    /// Whether the checks on play could now find something else.
    pub play: bool,
}

impl Touched {
    pub(crate) fn row(&mut self, floor: FloorKey, y: i32, columns: Range<i32>) {
        self.everything |= self.squares.len() + columns.len() > MANY_SQUARES;
        if !self.everything {
            self.squares.extend(columns.map(|x| Square::new(x, y).on(floor)));
        }
    }
}

impl Dirty {
    pub fn all() -> Self {
        Self { everything: true, play: true, ..Self::default() }
    }
}

impl Plan {
    /// Lets `change` edit the sheet, then brings the plan up to date with what it says that it
    /// touched.
    pub(crate) fn revise<T>(
        &mut self,
        change: impl FnOnce(&mut Sheet) -> (Touched, T),
    ) -> (Dirty, T) {
        let (touched, outcome) = change(&mut self.sheet);
        if touched.everything {
            self.rebuild();
            return (Dirty::all(), outcome);
        }
        let mut dirty =
            Dirty { expects: touched.expects || !touched.things.is_empty(), ..Dirty::default() };
        // Lines of squares where what stands, or what covers them, has changed.
        let mut changed_lines = Vec::new();
        for (key, before) in &touched.things {
            // Undo may bring a thing back from before the rules changed.
            self.sheet.bind_kind(*key, &self.rules);
            self.reindex(*key, before.as_deref(), &mut dirty, &mut changed_lines);
        }
        self.compile(&Vec::from_iter(dirty.things.iter().copied()));
        dirty.play = touched.ways
            || touched.expects
            || touched
                .things
                .iter()
                .any(|(key, before)| self.changes_play(before.as_deref(), self.sheet.thing(*key)));
        let mut squares = touched.squares;
        // A thing in an edge changes what lies between two squares, as a thin wall does.
        for (key, before) in &touched.things {
            for thing in before.as_deref().into_iter().chain(self.sheet.thing(*key)) {
                if thing.side.is_some() {
                    squares.push(thing.place());
                }
            }
        }
        let mut doors = BTreeSet::new();
        for place in squares {
            let floor = self.floor(place.floor);
            let naming =
                self.links.named_squares.range((place, ThingKey::FIRST)..=(place, ThingKey::LAST));
            dirty.things.extend(naming.map(|(_, key)| *key));
            // A ramp's side edges depend on the square that it points at, which is a corner away
            // from its neighbours.
            for near in Rect::of(place.square).widened(1).squares() {
                dirty.squares.insert(near.on(place.floor));
                dirty.things.extend(floor.things_at(near).map(|(key, _)| key));
                doors.extend(floor.index.runs.through(near));
            }
        }
        for key in doors {
            dirty.things.insert(key);
            self.update_door(key, &mut changed_lines);
        }
        for (floor, line) in changed_lines {
            let floor = self.floor(floor);
            for square in line.squares() {
                dirty.things.extend(
                    floor
                        .things_at(square)
                        .map(|(key, _)| key)
                        .chain(floor.index.runs.through(square)),
                );
            }
        }
        (dirty, outcome)
    }

    /// Words and the game's own data change no play, and nor does a label that nothing leads to.
    fn changes_play(&self, before: Option<&Thing>, after: Option<&Thing>) -> bool {
        let is_named = |id: &str| {
            self.links.mentioning(id).next().is_some()
                || self.sheet.expects.values().any(|expect| expect.names(id))
        };
        let part_in_play = |thing: Option<&Thing>| {
            let thing = thing?;
            let is_named = thing.id.as_ref().is_some_and(|id| is_named(id.as_str()));
            let matters = !thing.kind.is_label() || !thing.allow.is_empty() || is_named;
            matters.then(|| Thing {
                // The story of a soft-lock calls mechanisms by their names.
                name: thing.name.clone().filter(|_| thing.is_trigger() || thing.kind.is_gate()),
                note: None,
                formation: None,
                props: toml::Table::new(),
                ..thing.clone()
            })
        };
        part_in_play(before) != part_in_play(after)
    }

    /// Swaps the rules. Of what the plan stores, only the game's own kinds depend on them.
    pub(crate) fn set_rules(&mut self, rules: Arc<Rules>) -> Dirty {
        let has_kinds = !(self.rules.kinds.is_empty() && rules.kinds.is_empty());
        self.rules = rules;
        if has_kinds {
            self.rebuild();
        }
        Dirty::all()
    }

    pub(super) fn rebuild(&mut self) {
        self.sheet.bind_kinds(&self.rules);
        self.floors =
            self.sheet.floors.iter().map(|floor| (floor.handle, FloorIndex::new(floor))).collect();
        self.links = Links::default();
        self.circuit = Circuit::default();
        let mut to_compile = Vec::new();
        let things = Arc::clone(&self.sheet.things);
        // The things in edges come first, since other doors reach as far as they do.
        for (key, thing) in things.iter().filter(|(_, thing)| thing.side.is_some()) {
            self.add_to_index(*key, thing);
        }
        for (key, thing) in things.iter() {
            if thing.side.is_none() {
                self.add_to_index(*key, thing);
            }
            if thing.kind.is_gate() || thing.kind.is_barrier() || !thing.wires.is_empty() {
                to_compile.push(*key);
            }
        }
        self.compile(&to_compile);
    }

    fn add_to_index(&mut self, key: ThingKey, thing: &Thing) {
        if let Some((number, index)) =
            self.sheet.floor_index(thing.floor).zip(self.floors.get_mut(&thing.floor))
        {
            index.insert(&self.sheet.floors[number], key, thing);
            self.links.insert(number, key, thing);
        }
    }

    fn remove_from_index(&mut self, key: ThingKey, thing: &Thing) {
        if let Some((number, index)) =
            self.sheet.floor_index(thing.floor).zip(self.floors.get_mut(&thing.floor))
        {
            index.remove(key, thing);
            self.links.remove(number, key, thing);
        }
    }

    fn reindex(
        &mut self,
        key: ThingKey,
        before: Option<&Thing>,
        dirty: &mut Dirty,
        changed_lines: &mut Vec<(FloorKey, Rect)>,
    ) {
        dirty.things.insert(key);
        let after = self.sheet.things.get(&key).cloned();
        if let Some(thing) = before {
            changed_lines.push(self.covered_by(key, thing));
            self.remove_from_index(key, thing);
        }
        if let Some(thing) = &after {
            self.add_to_index(key, thing);
            changed_lines.push(self.covered_by(key, thing));
        }
        for thing in before.into_iter().chain(after.as_deref()) {
            // Its `allow` speaks for the square as well.
            dirty.squares.insert(thing.place());
            if let Some(id) = &thing.id {
                dirty.things.extend(
                    self.links.holders(id.as_str()).chain(self.links.mentioning(id.as_str())),
                );
            }
            // A wire changes how its gate starts, and whether its trigger works anything.
            for (_, link) in thing.wires.iter() {
                dirty.things.extend(self.links.holders(link.as_str()));
            }
            dirty
                .things
                .extend(thing.wanted_item().into_iter().flat_map(|item| self.links.keys(item)));
            if thing.kind == Kind::Start {
                dirty.things.extend(self.links.starts());
            }
        }
    }

    fn covered_by(&self, key: ThingKey, thing: &Thing) -> (FloorKey, Rect) {
        (
            thing.floor,
            self.floor(thing.floor).door(key).map_or(Rect::of(thing.at), |door| door.span),
        )
    }

    fn update_door(&mut self, key: ThingKey, changed_lines: &mut Vec<(FloorKey, Rect)>) {
        let thing = Arc::clone(&self.sheet.things[&key]);
        let floor = self.floor(thing.floor);
        if floor.door(key) != Some(&floor.index.lay(&floor, &thing)) {
            changed_lines.push(self.covered_by(key, &thing));
            self.remove_from_index(key, &thing);
            self.add_to_index(key, &thing);
            changed_lines.push(self.covered_by(key, &thing));
        }
    }
}
