//! How a monster that finds its way comes after the party.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::sheet::{Direction, Place, Rect};
use crate::travel::{Mover, Stop};

/// A scent spreads over no more squares than this, so that a turn never makes a key wait.
pub(crate) const SCENT_SQUARES: usize = 5_000;

/// How many straight moves it is to the party, from the squares round it that a body has a route
/// from.
pub(crate) struct Scent {
    party: Place,
    distances: FxHashMap<Place, u32>,
    /// For the squares from which a flyer's only way is under the sky, where it comes down.
    landings: FxHashMap<Place, Place>,
}

impl Scent {
    /// Spreads back from the party until it has come to all of `wanted`.
    pub(crate) fn spread(mover: Mover, party: Place, mut wanted: FxHashSet<Place>) -> Self {
        let mut distances = FxHashMap::from_iter([(party, 0)]);
        let mut waiting = VecDeque::from([(party, 0)]);
        let mut landings = FxHashMap::default();
        // Each sky that the scent has come under, with the first square there.
        let mut skies = Vec::new();
        let mut skies_crossed = 0;
        let mut furthest = 0;
        while !wanted.is_empty() && distances.len() < SCENT_SQUARES {
            let Some((here, distance)) = waiting.pop_front() else {
                // A flight takes one turn however far it goes, so it is kept for those with no
                // other way.
                let Some(&(sky, landing)) = skies.get(skies_crossed) else { break };
                skies_crossed += 1;
                let flyers = wanted.iter().copied().filter(|at| mover.sky_over(*at) == Some(sky));
                for from in flyers.chain(sky.squares(mover.plan)) {
                    if distances.len() >= SCENT_SQUARES {
                        break;
                    }
                    if !distances.contains_key(&from) && mover.stand_at(from).is_ok() {
                        distances.insert(from, furthest + 1);
                        landings.insert(from, landing);
                        waiting.push_back((from, furthest + 1));
                    }
                }
                continue;
            };
            furthest = distance;
            wanted.remove(&here);
            if let Some(sky) = mover.sky_over(here)
                && here != party
                && skies.iter().all(|(other, _)| *other != sky)
            {
                skies.push((sky, here));
            }
            let plan = mover.plan;
            let floor = plan.floor(here.floor);
            // It halts beside the party, so it need not fit where the party is.
            let steps = Direction::ALL.into_iter().filter(|side| {
                let from = here.square.toward(*side);
                let is_beside = here == party && floor.has_gap(from, side.opposite());
                is_beside || mover.step(floor, from, side.opposite()).is_ok()
            });
            let flights = floor.things_at(here.square).flat_map(|(key, _)| plan.links_to(key));
            let flights = flights.map(|key| plan.thing(key).place()).filter(|from| {
                mover
                    .jumps(plan.floor(from.floor), from.square)
                    .any(|way| way.to == here && way.outcome.is_ok())
            });
            let pits = mover
                .pit_flights(here)
                .into_iter()
                .filter(|way| way.outcome.is_ok())
                .map(|way| way.to);
            for from in steps.map(|side| here.toward(side)).chain(flights).chain(pits) {
                if !distances.contains_key(&from) && mover.stand_at(from).is_ok() {
                    distances.insert(from, distance + 1);
                    waiting.push_back((from, distance + 1));
                }
            }
        }
        Self { party, distances, landings }
    }

    /// The next place on the way from `at`, or what refuses it. `None` if the scent does not come
    /// that far.
    pub(crate) fn follow(&self, mover: Mover, at: Place) -> Option<Result<Place, Stop>> {
        let distance = *self.distances.get(&at)?;
        let floor = mover.plan.floor(at.floor);
        if distance <= 1 && self.party.floor == at.floor {
            return Some(Ok(at));
        }
        if let Some(landing) = self.landings.get(&at) {
            return Some(Ok(*landing));
        }
        let round = Rect::of(at.square).widened(1).squares();
        let steps = round.map(|next| (next.on(at.floor), mover.go(floor, at.square, next)));
        let flights = mover.jumps(floor, at.square).map(|way| (way.to, way.outcome));
        let nearer = steps.chain(flights).filter_map(|(next, outcome)| {
            let left = self.distances.get(&next).copied().filter(|left| *left < distance)?;
            let is_diagonal =
                next.floor == at.floor && at.square.direction_to(next.square).is_none();
            (outcome.is_ok() || !is_diagonal)
                .then_some(((outcome.is_err(), left == 0, left), outcome.map(|()| next)))
        });
        nearer.min_by_key(|(rank, _)| *rank).map(|(_, next)| next)
    }
}
