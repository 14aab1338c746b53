//! Finds the motions that are worth trying.
//!
//! A **match** is a feature that has gone, together with a turn that makes it into a feature that
//! has appeared. Each old sighting of a match casts one **vote** for each new sighting, for the
//! motion that would take it there.

use std::cmp::Reverse;

use super::clues::{Clue, Sighting, Sightings};
use super::versions::FloorVersions;
use crate::edit::{Motion, Turn};
use crate::sheet::Rect;

/// To keep the votes to about this many, only a sample of the commonest features is used.
const MOST_VOTES: usize = 300_000;
/// If there are no more votes than this in all, a motion is tried on a single vote, provided that
/// the vote is a thing's or is for a turn.
const FEW_VOTES: usize = 3_000;

/// A motion from one floor to another, or to the same floor. The floors are given by index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct FloorMotion {
    pub from: usize,
    pub to: usize,
    pub motion: Motion,
}

/// A motion, and the clues that vote for it.
pub(crate) struct VotedMotion {
    pub motion: FloorMotion,
    pub clues: Vec<Clue>,
}

pub(crate) struct VotedMotions {
    /// The motions with most clues come first.
    pub list: Vec<VotedMotion>,
    /// Whether some clues were left out, because there were too many.
    pub is_cut_short: bool,
}

struct FeatureMatch<'a> {
    turn: Turn,
    gone: &'a [Sighting],
    appeared: &'a [Sighting],
}

struct MotionVote {
    motion: FloorMotion,
    clue: Clue,
}

pub(crate) fn motions(floors: &[FloorVersions]) -> VotedMotions {
    let sightings = Sightings::on(floors);
    let matches = matches(&sightings);
    let mut is_cut_short = sightings.is_cut_short;
    let mut votes = Vec::new();
    for (index, found) in matches.iter().enumerate() {
        // The votes that are left are shared evenly among the matches that are left.
        let share = MOST_VOTES.saturating_sub(votes.len()) / (matches.len() - index);
        let stride = found.possible_votes().div_ceil(share.max(1));
        if stride > 1 && found.gone.len() > 1 {
            is_cut_short = true;
        }
        for old in found.gone.iter().step_by(stride) {
            for new in found.appeared {
                votes.push(MotionVote::of(floors, old, found.turn, new));
            }
        }
    }
    VotedMotions { list: group_by_motion(votes), is_cut_short }
}

/// The rarest matches come first, since they are the best evidence.
fn matches(sightings: &Sightings) -> Vec<FeatureMatch<'_>> {
    let mut matches = Vec::new();
    for (feature, gone) in &sightings.gone {
        for turn in Turn::all() {
            if let Some(appeared) = sightings.appeared.get(&feature.turned(turn)) {
                matches.push(FeatureMatch { turn, gone, appeared });
            }
        }
    }
    matches.sort_by_key(|found| {
        let first = found.gone[0];
        (found.possible_votes(), first.floor, first.area.first, found.turn)
    });
    matches
}

/// The motions that have enough votes to be tried.
fn group_by_motion(mut votes: Vec<MotionVote>) -> Vec<VotedMotion> {
    votes.sort_by_key(|vote| (vote.motion.sort_key(), vote.clue.area.first));
    let has_few_votes = votes.len() <= FEW_VOTES;
    let mut motions = Vec::new();
    for group in votes.chunk_by(|one, other| one.motion == other.motion) {
        let first = &group[0];
        let has_several_votes = group.len() > 1 || first.clue.votes > 1;
        if has_several_votes || (has_few_votes && first.is_worth_trying_alone()) {
            let clues = group.iter().map(|vote| vote.clue).collect();
            motions.push(VotedMotion { motion: first.motion, clues });
        }
    }
    motions.sort_by_key(|voted| Reverse(voted.clues.len()));
    motions
}

impl FeatureMatch<'_> {
    fn possible_votes(&self) -> usize {
        self.gone.len() * self.appeared.len()
    }
}

impl FloorMotion {
    fn sort_key(self) -> impl Ord {
        (self.from, self.to, self.motion.turn, self.motion.shift.x, self.motion.shift.y)
    }
}

impl MotionVote {
    fn of(floors: &[FloorVersions], old: &Sighting, turn: Turn, new: &Sighting) -> Self {
        let motion = Motion::laying(old.area, turn, new.area.first);
        let clue = match old.thing {
            None => Clue { area: old.area, is_of_a_thing: false, votes: 1 },
            Some(index) => {
                let thing = &floors[old.floor].old_things[index];
                let turned = thing.bearing.turned(turn);
                let has_turned = turned != thing.bearing
                    && floors[new.floor].bearing_after(thing, motion) == Some(turned);
                let votes = if has_turned { 2 } else { 1 };
                Clue { area: Rect::of(thing.at), is_of_a_thing: true, votes }
            }
        };
        Self { motion: FloorMotion { from: old.floor, to: new.floor, motion }, clue }
    }

    fn is_worth_trying_alone(&self) -> bool {
        let FloorMotion { from, to, motion } = self.motion;
        self.clue.is_of_a_thing || (from == to && motion.turn != Turn::NONE)
    }
}
