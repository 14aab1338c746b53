//! Finds the regions that need no level of their own.
//!
//! A party in a doorway can always step back into the room, and can step in again since the door is
//! open. So it does no harm to say that it is in the room, and to ask for the door to be open
//! whenever it matters that it could be in the doorway. The doorway is then an *annex* of the room.
//! So is the square of a key that has been picked up, and a closet behind an open door.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::tree::Tree;
use crate::sheet::ThingKey;
use crate::travel::play::model::{Known, Prepared, Transition, simplified_given};
use crate::travel::play::regions::Region;

/// The most regions that may lie beyond the annex of an annex. A move in a larger branch would
/// have too many bits to ask for.
const LARGEST_BRANCH: usize = 4;
/// Taking back one annex may spoil another. After so many rounds of that, there are none.
const MOST_ROUNDS: usize = 32;

#[derive(Clone)]
pub(super) struct Annex {
    /// The region that has the level.
    pub home: Region,
    /// What holds whenever the party is in the annex. While it holds, the party can go between the
    /// annex and its home without changing anything.
    pub known: Known,
}

/// For each region, its annex if it is one. The party must be seen to pass the `watched` doors.
pub(super) fn find(
    sheet: &Prepared,
    tree: &Tree,
    watched: &BTreeSet<ThingKey>,
) -> Vec<Option<Annex>> {
    let mut apart = sheet.model.goals.clone();
    for _ in 0..MOST_ROUNDS {
        let annexes = propose(sheet, tree, watched, &apart);
        let mut is_sound = true;
        for (_, transition) in sheet.bound.made(sheet.model) {
            if let Some(annex) = &annexes[transition.to.index()]
                && let Some(known) = known_after(transition, &annexes)
                && !implies(&known, &annex.known)
            {
                apart.insert(transition.to.index());
                is_sound = false;
            }
        }
        if is_sound {
            return annexes;
        }
    }
    vec![None; sheet.model.regions()]
}

/// Judges each region by the first way into it. Other ways may not leave the same things known.
fn propose(
    sheet: &Prepared,
    tree: &Tree,
    watched: &BTreeSet<ThingKey>,
    apart: &FixedBitSet,
) -> Vec<Option<Annex>> {
    let model = sheet.model;

    let mut annexes: Vec<Option<Annex>> = vec![None; model.regions()];
    for way in sheet.bound.ways_in.iter().map(|id| &model.transitions[*id]) {
        let Some(known) = known_after(way, &annexes) else { continue };
        let is_idle = |transition: &Transition| {
            let ops = simplified_given(&transition.ops, &mut known.clone());
            ops.is_some_and(|ops| ops.is_empty())
                && !transition.barriers.iter().any(|door| watched.contains(door))
        };
        let has_way_back = model.leaving(way.to).any(|(_, it)| it.to == way.from && is_idle(it));
        if apart[way.to.index()] || !is_idle(way) || !has_way_back {
            continue;
        }
        let home = match &annexes[way.from.index()] {
            None => way.from,
            Some(near) if near.known.is_empty() => near.home,
            Some(near) if tree.size(way.to) <= LARGEST_BRANCH && implies(&known, &near.known) => {
                near.home
            }
            Some(_) => continue,
        };
        annexes[way.to.index()] = Some(Annex { home, known });
    }
    annexes
}

/// `None` if the transition is never made.
fn known_after(transition: &Transition, annexes: &[Option<Annex>]) -> Option<Known> {
    let annex = annexes[transition.from.index()].as_ref();
    let mut known = annex.map(|annex| annex.known.clone()).unwrap_or_default();
    simplified_given(&transition.ops, &mut known)?;
    Some(known)
}

fn implies(known: &Known, other: &Known) -> bool {
    other.iter().all(|(bit, value)| known.get(bit) == Some(value))
}
