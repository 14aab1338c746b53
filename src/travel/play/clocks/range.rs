//! How far the party can get in so many moves, with every gate as it would wish.

use std::collections::{BTreeSet, BinaryHeap};

use super::Untimed;
use crate::sheet::{Direction, Place};
use crate::travel::falls::{self, Arrival};
use crate::travel::play::budget::Stopped;
use crate::travel::play::rules::PartyMove;

/// What a square costs to visit and to keep, against a step of any search.
pub(super) const SQUARE_COST: usize = 128;

/// The squares where the party may stand with moves still left. Each origin is a square, and the
/// moves that are left there.
pub(super) fn within(
    sheet: &Untimed,
    origins: Vec<(Place, usize)>,
) -> Result<BTreeSet<Place>, Stopped> {
    let plan = sheet.plan;
    let mut found = BTreeSet::new();
    let mut waiting: BinaryHeap<_> = origins.into_iter().map(|(at, left)| (left, at)).collect();
    while let Some((left, here)) = waiting.pop() {
        if left == 0 || !found.insert(here) {
            continue;
        }
        sheet.budget.spend(SQUARE_COST)?;
        // Being carried on takes no move.
        for carrier in falls::carriers(plan, here, Arrival::ByStep) {
            waiting.push((left, carrier.landing));
        }
        if sheet.regions.of(here).is_none() {
            continue;
        }
        let steps = Direction::ALL.map(PartyMove::Step);
        for party_move in steps.into_iter().chain(PartyMove::flights(plan, here)) {
            waiting.extend(party_move.target(plan, here).map(|next| (left - 1, next)));
        }
    }
    found.retain(|place| sheet.regions.of(*place).is_some());
    Ok(found)
}
