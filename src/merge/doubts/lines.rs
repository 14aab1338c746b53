//! Finds the work that the mover's cuts put in doubt.
//!
//! That is whatever two rival explanations would leave in different places, and any thing that the
//! worker has put on a deleted line. Squares and things are as they are after the relining.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use toml::Value;

use super::things::{
    CarriedAlternative, ThingInDoubt, cover_same_squares, differing_keys, written_keys,
};
use super::{Doubts, FloorInDoubt};
use crate::merge::lines::{RelinedFloor, WorkingSide};
use crate::merge::things::moved_squares;
use crate::sheet::{Field, FloorKey, MergeSide, Thing, ThingKey, Upheaval};

impl Doubts {
    pub(crate) fn add_torn(&mut self, floors: &BTreeSet<FloorKey>) {
        self.torn.extend(floors);
    }

    /// Whether a floor of the base has cuts that make it impossible to line up.
    pub(crate) fn is_torn(&self, floor: FloorKey) -> bool {
        self.torn.contains(&floor)
    }

    /// Doubts whether a worker's floor still lies in line with the floors that it is tied to.
    pub(crate) fn add_cut_floor(&mut self, worker: MergeSide, key: FloorKey) {
        if !self.floors.iter().any(|floor| floor.key == key) {
            self.floors.push(FloorInDoubt { worker, key, by: Upheaval::Lines });
        }
    }

    /// `outcome` is one of the worker's floors as the merge will have it.
    pub(crate) fn add_relined(
        &mut self,
        worker: &WorkingSide,
        outcome: &RelinedFloor,
        rivals: &[RelinedFloor],
    ) {
        let floor = outcome.worked;
        for rival in rivals {
            let squares = outcome.squares_in_doubt(rival);
            let walls = outcome.walls_in_doubt(rival);
            if floor.is_added {
                if !squares.is_empty() || !walls.is_empty() {
                    self.add_cut_floor(worker.side, floor.key);
                }
                continue;
            }
            for square in squares {
                self.add_square(floor.guide, square + -floor.shift);
            }
            for side in walls {
                self.add_wall(floor.guide, side.shifted(-floor.shift));
            }
        }

        let mut base_things = FxHashMap::default();
        for (&base_key, base) in worker.work.old.things.iter() {
            if let Some(twin) = worker.work.twin(base_key) {
                base_things.insert(twin.key, base);
            }
        }
        for (key, thing) in worker.work.new.things_on(floor.key) {
            let base = base_things.get(&key).map(|base| worker.work.thing_in_new_terms(base));
            if base.as_ref() != Some(thing)
                && let Some(alternative) = alternative(key, base.as_ref(), thing, outcome, rivals)
            {
                let by = Upheaval::Lines;
                self.things.push(ThingInDoubt { worker: worker.side, key, alternative, by });
            }
        }
    }
}

/// `None` if a thing of the worker is not in doubt. `base` is `None` if the worker added it.
fn alternative(
    key: ThingKey,
    base: Option<&Thing>,
    thing: &Thing,
    outcome: &RelinedFloor,
    rivals: &[RelinedFloor],
) -> Option<CarriedAlternative> {
    let expected = outcome.sheet.thing(key)?;
    let is_placed = base.is_none_or(|base| !cover_same_squares(base, thing));
    let mut written = written_keys(base, thing, is_placed);
    if is_placed {
        written.push(Field::Span.name().to_owned());
    }
    let offer = |thing: Thing, turned_keys: Vec<String>| {
        Some(CarriedAlternative {
            thing,
            offers_square: is_placed,
            turned_keys,
            was_in_block: false,
        })
    };

    for rival in rivals {
        let Some(mut other) = rival.sheet.thing(key).cloned() else { continue };
        other.shift(outcome.offset_from(rival));
        let turned_keys = differing_keys(expected, &other, &written);
        if (is_placed && other.at != expected.at) || !turned_keys.is_empty() {
            return offer(other, turned_keys);
        }
    }
    let names_other_squares = base.is_some_and(|base| !base.own_squares().eq(thing.own_squares()));
    if outcome.displaced.contains(&key) && (is_placed || names_other_squares) {
        return offer(expected.clone(), Vec::new());
    }

    let mut other = expected.clone();
    let mut turned_keys = Vec::new();
    for (name, moved) in unknown_squares_moved(base, thing, outcome) {
        other.unknown.insert(name.clone(), moved);
        turned_keys.push(name);
    }
    if turned_keys.is_empty() { None } else { offer(other, turned_keys) }
}

/// A key that the rules do not know may still hold squares. This gives each such key that the
/// worker wrote, with the other value that it would then have.
fn unknown_squares_moved(
    base: Option<&Thing>,
    thing: &Thing,
    outcome: &RelinedFloor,
) -> Vec<(String, Value)> {
    let mut found = Vec::new();
    for (name, written) in &thing.unknown {
        let is_from_base = base.is_some_and(|base| base.unknown.get(name) == Some(written));
        if thing.own.is_some()
            && thing.own_field(name).is_none()
            && !is_from_base
            && let Some(moved) = moved_squares(written, &|it| outcome.cuts.carry_or_nearest(it))
            && moved != *written
        {
            found.push((name.clone(), moved));
        }
    }
    found
}
