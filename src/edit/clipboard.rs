//! A clip that waits to be pasted. What it names outside itself is kept true while its sheet is
//! edited.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::clip::Clipped;
use super::history::State;

use super::{Clip, Document, Turn};
use crate::plan::Plan;
use crate::sheet::{FloorPositions, Id, Place, Square, Thing, ThingKey};

pub(crate) struct Clipboard {
    /// With its outside squares and links as they were when it was copied.
    clip: Clip,
    outside: Arc<Surroundings>,
    /// The surroundings in each state of the sheet, for undo and redo to return to. `None` if there
    /// is nothing to follow: the clip names nothing outside itself, or its sheet has been closed.
    by_state: Option<FxHashMap<State, Arc<Surroundings>>>,
}

/// What has become of the squares and things outside a clip that it names.
#[derive(Clone, PartialEq)]
struct Surroundings {
    floors: FloorPositions,
    /// Where each square is now, by the number of the clip's floor and the square as it was copied.
    squares: BTreeMap<(usize, Square), Place>,
    /// Each thing as it is now, by the id that it had.
    things: BTreeMap<Id, OutsideThing>,
}

#[derive(Clone, PartialEq)]
struct OutsideThing {
    key: ThingKey,
    id: Id,
    is_deleted: bool,
}

impl Clipboard {
    /// `document` is the one that the clip has just been copied or cut from.
    pub(crate) fn new(clip: Clip, document: &Document) -> Self {
        let outside = Arc::new(Surroundings::of(&clip, document.plan()));
        let mut by_state = None;
        if !outside.squares.is_empty() || !outside.things.is_empty() {
            by_state = Some(FxHashMap::from_iter([(document.state(), Arc::clone(&outside))]));
        }
        Self { clip, outside, by_state }
    }

    /// Call it after each change to the sheet.
    pub(crate) fn follow(&mut self, document: &Document) {
        let Some(by_state) = &mut self.by_state else { return };
        let outside = by_state.entry(document.state()).or_insert_with(|| {
            let now = self.outside.carried_to(document.plan());
            if now == *self.outside { Arc::clone(&self.outside) } else { Arc::new(now) }
        });
        self.outside = Arc::clone(outside);
    }

    /// Call it, after [`Clipboard::follow`], when that change moved some squares and not others.
    pub(crate) fn follow_squares(&mut self, carry: impl Fn(Place) -> Square, document: &Document) {
        let Some(by_state) = &mut self.by_state else { return };
        for place in Arc::make_mut(&mut self.outside).squares.values_mut() {
            place.square = carry(*place);
        }
        by_state.insert(document.state(), Arc::clone(&self.outside));
    }

    /// Call it when another sheet is opened.
    pub(crate) fn stop_following(&mut self) {
        self.by_state = None;
    }

    pub(crate) fn turn(&mut self, turn: Turn) -> &Clip {
        self.clip = self.clip.turned(turn);
        &self.clip
    }

    /// The clip as it would be if it had been copied just now, and how many wires to deleted things
    /// that leaves out.
    pub(crate) fn to_paste(&self) -> (Clip, usize) {
        let mut clip = self.clip.clone();
        let deleted = self.outside.things.iter().filter(|(_, thing)| thing.is_deleted);
        let deleted: BTreeSet<_> = deleted.map(|(id, _)| id.as_str()).collect();
        let mut wires = 0;
        for (number, floor) in clip.floors.iter_mut().enumerate() {
            let carry = |square| {
                self.outside.squares.get(&(number, square)).map_or(square, |place| place.square)
            };
            for clipped in &mut floor.things {
                clipped.move_own_squares(|square| square, carry);
                if let Some(unwired) = clipped.thing.unwired(|link| deleted.contains(link.as_str()))
                {
                    wires += clipped.thing.wires.len() - unwired.wires.len();
                    clipped.thing = unwired;
                }
            }
        }
        for (old, thing) in &self.outside.things {
            clip.redirect(old, thing.id.clone());
        }
        (clip, wires)
    }
}

impl Surroundings {
    fn of(clip: &Clip, plan: &Plan) -> Self {
        let mut squares = BTreeMap::new();
        for (number, floor) in clip.floors.iter().enumerate() {
            for square in floor.things.iter().flat_map(Clipped::squares_outside) {
                squares.insert((number, square), square.on(floor.squares.handle));
            }
        }
        let inside: BTreeSet<_> =
            clip.things().filter_map(|thing| thing.id.as_ref()).map(Id::as_str).collect();
        let mut things = BTreeMap::new();
        for mention in clip.things().flat_map(Thing::mentions).filter(|id| !inside.contains(id)) {
            if let Some((key, Thing { id: Some(id), .. })) = plan.find(mention) {
                things.insert(id.clone(), OutsideThing { key, id: id.clone(), is_deleted: false });
            }
        }
        Self { floors: FloorPositions::of(plan.sheet()), squares, things }
    }

    fn carried_to(&self, plan: &Plan) -> Self {
        let mut now = Self { floors: FloorPositions::of(plan.sheet()), ..self.clone() };
        for place in now.squares.values_mut() {
            *place = self.floors.carry(*place, plan.sheet());
        }
        for thing in now.things.values_mut() {
            thing.follow(plan);
        }
        now
    }
}

impl OutsideThing {
    fn follow(&mut self, plan: &Plan) {
        if let Some(thing) = plan.sheet().thing(self.key) {
            self.is_deleted = false;
            if let Some(id) = &thing.id {
                self.id.clone_from(id);
            }
        } else if !self.is_deleted {
            // A reload gives every thing a new key.
            match plan.find(self.id.as_str()) {
                Some((key, _)) => self.key = key,
                None => self.is_deleted = true,
            }
        }
    }
}
