//! How far the party can get in so many moves, with every gate as it would wish.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use super::Untimed;
use crate::sheet::{Direction, Place};
use crate::travel::falls::{self, Arrival};
use crate::travel::play::budget::Stopped;
use crate::travel::play::rules::PartyMove;

/// What a square costs to visit and to keep, against a step of any search.
const SQUARE_COST: usize = 128;

/// The squares where the party may stand with moves still left, each with the most that may be.
/// Each origin is a square, and the moves that are left there.
pub(super) fn within(
    sheet: &Untimed,
    origins: Vec<(Place, usize)>,
) -> Result<BTreeMap<Place, usize>, Stopped> {
    let mut found = BTreeMap::new();
    let mut waiting: BinaryHeap<_> = origins.into_iter().map(|(at, left)| (left, at)).collect();
    while let Some((left, here)) = waiting.pop() {
        if left == 0 || found.contains_key(&here) {
            continue;
        }
        found.insert(here, left);
        sheet.budget.spend(SQUARE_COST)?;
        waiting.extend(onward(sheet, here).into_iter().map(|(next, moves)| (left - moves, next)));
    }
    Ok(found)
}

/// The fewest moves from each of some squares to any of the `goals`, by way of those squares.
pub(super) fn distances(
    sheet: &Untimed,
    squares: &BTreeSet<Place>,
    goals: impl Iterator<Item = Place>,
) -> Result<FxHashMap<Place, usize>, Stopped> {
    sheet.budget.spend(SQUARE_COST * squares.len())?;
    let mut prior = FxHashMap::<_, Vec<_>>::default();
    for &here in squares {
        for (next, moves) in onward(sheet, here) {
            prior.entry(next).or_default().push((here, moves));
        }
    }
    let mut distances = FxHashMap::default();
    let mut waiting: VecDeque<_> = goals.map(|goal| (goal, 0)).collect();
    while let Some((here, distance)) = waiting.pop_front() {
        if distances.contains_key(&here) {
            continue;
        }
        distances.insert(here, distance);
        for &(before, moves) in prior.get(&here).into_iter().flatten() {
            if moves == 0 {
                waiting.push_front((before, distance));
            } else {
                waiting.push_back((before, distance + 1));
            }
        }
    }
    Ok(distances)
}

/// The squares that the party may come to next, each with the moves that it takes. Being carried on
/// takes none.
fn onward(sheet: &Untimed, here: Place) -> Vec<(Place, usize)> {
    let plan = sheet.plan;
    let carriers = falls::carriers(plan, here, Arrival::ByStep);
    let mut next: Vec<_> = carriers.into_iter().map(|carrier| (carrier.landing, 0)).collect();
    if sheet.regions.of(here).is_some() {
        let steps = Direction::ALL.map(PartyMove::Step);
        for party_move in steps.into_iter().chain(PartyMove::flights(plan, here)) {
            next.extend(party_move.target(plan, here).map(|square| (square, 1)));
        }
    }
    next
}
