//! The rows for the fights, rests and loot that lie off the play.
//!
//! Each stands in the first part of the play from which it can be reached, at the square of that
//! part that is nearest to it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::walks::{Next, Walks};
use super::{Aside, Beat, PaceRow};
use crate::plan::Plan;
use crate::sheet::ThingKey;
use crate::travel::play::{Fights, Playthrough, UnlockOrder};
use crate::travel::{Cancel, Cancelled};

/// A part of the play in which it gets into no later stage.
struct Part {
    stage: usize,
    /// Its part of the play's path.
    steps: Range<usize>,
    /// What can first be reached from it.
    asides: BTreeMap<ThingKey, Beat>,
}

/// Adds them to the rows of the play, and gives every row its stage.
pub(super) fn add(
    plan: &Plan,
    fights: &Fights,
    play: &Playthrough,
    order: &UnlockOrder,
    walks: &mut Walks,
    rows: &mut Vec<PaceRow>,
    cancel: &Cancel,
) -> Result<(), Cancelled> {
    let mut parts = parts_of(play, order);
    let met: BTreeSet<_> = rows.iter().map(|row| row.thing).collect();
    for &key in plan.sheet().things.keys().filter(|key| !met.contains(key)) {
        if let Some(beat) = Beat::of_meeting(plan, fights, key)
            && let Some(stage) = order.first_stage(plan.meeting_places(key))
        {
            let index = parts.partition_point(|part| part.stage < stage).min(parts.len() - 1);
            parts[index].asides.insert(key, beat);
        }
    }
    if let Some(last) = parts.last_mut() {
        // What opens only after the way out is reached from the last part too.
        last.stage = usize::MAX;
    }
    for part in parts {
        rows.extend(part.rows(plan, play, order, walks, cancel)?);
    }
    for row in rows.iter_mut() {
        row.stage = order.first_stage(plan.meeting_places(row.thing));
    }
    rows.sort_by_key(|row| {
        let detour = row.aside.map(|aside| aside.steps.unwrap_or(usize::MAX));
        (row.steps, row.beat == Beat::Exit, detour)
    });
    Ok(())
}

fn parts_of(play: &Playthrough, order: &UnlockOrder) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    for (steps, place) in play.path.iter().enumerate() {
        let stage = order.stage(*place).unwrap_or(0);
        match parts.last_mut() {
            Some(part) if stage <= part.stage => part.steps.end += 1,
            _ => parts.push(Part { stage, steps: steps..steps + 1, asides: BTreeMap::new() }),
        }
    }
    parts
}

impl Part {
    fn rows(
        mut self,
        plan: &Plan,
        play: &Playthrough,
        order: &UnlockOrder,
        walks: &mut Walks,
        cancel: &Cancel,
    ) -> Result<Vec<PaceRow>, Cancelled> {
        let origins = &play.path[self.steps.clone()];
        let wanted = plan.by_meeting_place(&Vec::from_iter(self.asides.keys().copied()));
        let mut found = Vec::new();
        walks.spread(origins, cancel, |spot, place| {
            if order.stage(place).is_none_or(|stage| stage > self.stage) {
                return Next::TurnBack;
            }
            for key in wanted.get(&place).into_iter().flatten() {
                found.extend(self.asides.remove(key).map(|beat| (*key, beat, spot)));
            }
            if self.asides.is_empty() { Next::Stop } else { Next::GoOn }
        })?;

        let mut rows = Vec::new();
        for (key, beat, spot) in found {
            let way = walks.way_to(spot);
            let turning = origins.iter().position(|place| *place == way[0]).unwrap_or(0);
            let aside =
                Aside { steps: Some(way.len() - 1), can_return: walks.can_return_from(spot) };
            let row = PaceRow::new(plan, self.steps.start + turning, key, beat);
            rows.push(PaceRow { aside: Some(aside), ..row });
        }
        for (key, beat) in self.asides {
            let aside = Aside { steps: None, can_return: false };
            rows.push(PaceRow {
                aside: Some(aside),
                ..PaceRow::new(plan, self.steps.start, key, beat)
            });
        }
        Ok(rows)
    }
}
