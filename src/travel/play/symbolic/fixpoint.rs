//! The two fixpoints: forward from the start to all that can happen, and back from the goals to all
//! that can still win.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::model::{Model, PlayState, TransitionId};
use super::reduce::{Passage, PassageId, Reduced};
use super::sets::{Set, Sets};
use crate::travel::play::budget::Stopped;
use crate::travel::play::regions::Region;
use crate::travel::play::rules::{BitChange, Op};

/// For each region, the settings with which a play can be there.
pub(crate) struct Reachable<'a> {
    reduced: &'a Reduced,
    sets: &'a Sets<'a>,
    /// Each region's set at every size that it has had, so that a play to any member can be traced
    /// back.
    history: Vec<Vec<Growth>>,
    empty: Set,
}

struct Growth {
    set: Set,
    /// The passage that brought the new members, and how long the history of its first region then
    /// was.
    by: Option<(PassageId, usize)>,
}

impl<'a> Reachable<'a> {
    /// Stops as soon as a region of `enough` is reached, and is then no more than a part of the
    /// answer.
    pub(crate) fn new(
        model: &Model,
        reduced: &'a Reduced,
        sets: &'a Sets,
        enough: &FixedBitSet,
    ) -> Result<Self, Stopped> {
        let history = (0..model.regions()).map(|_| Vec::new()).collect();
        let mut reachable = Self { reduced, sets, history, empty: sets.empty() };
        let start = model.start.region;
        reachable.history[start.index()]
            .push(Growth { set: sets.only(&model.start.settings)?, by: None });
        let mut is_enough = enough.contains(start.index());
        sweep(
            reduced,
            sets,
            &[start],
            |passage| (passage.from, passage.to),
            |id| {
                let has_grown = !is_enough && reachable.follow(id)?;
                is_enough |= has_grown && enough.contains(reduced.passages[id].to.index());
                Ok(has_grown)
            },
        )?;
        for id in
            reduced.removed.iter().rev().flat_map(|[ways_in, _]| ways_in).filter(|_| !is_enough)
        {
            reachable.follow(*id)?;
        }
        Ok(reachable)
    }

    pub(crate) fn at(&self, region: Region) -> &Set {
        self.history[region.index()].last().map_or(&self.empty, |growth| &growth.set)
    }

    pub(crate) fn regions(&self) -> FixedBitSet {
        let mut regions = FixedBitSet::with_capacity(self.history.len());
        regions.extend((0..self.history.len()).filter(|region| !self.history[*region].is_empty()));
        regions
    }

    /// Returns whether the passage brought anything new.
    fn follow(&mut self, id: PassageId) -> Result<bool, Stopped> {
        let Passage { from, to, ops, .. } = &self.reduced.passages[id];
        let set = self.sets.union(self.at(*to), &self.sets.image(self.at(*from), ops)?)?;
        let has_grown = set != *self.at(*to);
        if has_grown {
            let by = Some((id, self.history[from.index()].len()));
            self.history[to.index()].push(Growth { set, by });
        }
        Ok(has_grown)
    }

    /// The transitions of a play that ends in a region with a member of `wanted`, if there is one.
    pub(crate) fn play_to(
        &self,
        region: Region,
        wanted: &Set,
    ) -> Result<Option<Vec<TransitionId>>, Stopped> {
        let (sets, mut first) = (self.sets, None);
        for growth in &self.history[region.index()] {
            first = sets.plainest(&sets.intersection(&growth.set, wanted)?);
            if first.is_some() {
                break;
            }
        }
        let Some(settings) = first else { return Ok(None) };
        let (mut state, mut backwards) = (PlayState { region, settings }, Vec::new());
        loop {
            let history = &self.history[state.region.index()];
            let earliest =
                history.partition_point(|growth| !sets.contains(&growth.set, &state.settings));
            let Some((id, length)) = history[earliest].by else { break };
            let passage = &self.reduced.passages[id];
            let before = sets.preimage(&sets.only(&state.settings)?, &passage.ops)?;
            let before =
                sets.intersection(&before, &self.history[passage.from.index()][length - 1].set)?;
            state = PlayState {
                region: passage.from,
                settings: sets.plainest(&before).expect("it came by this passage"),
            };
            backwards.extend(passage.transitions.iter().rev());
        }
        backwards.reverse();
        Ok(Some(backwards))
    }

    /// For each region, those of its settings from which a goal can be reached.
    pub(crate) fn winning(&self, model: &Model) -> Result<Vec<Set>, Stopped> {
        let (reduced, sets) = (self.reduced, self.sets);
        let goals: Vec<_> = model.goals.ones().map(|goal| Region(goal as u32)).collect();
        let mut winning = vec![sets.empty(); model.regions()];
        for goal in &goals {
            winning[goal.index()] = Rc::clone(self.at(*goal));
        }
        let follow_back = |winning: &mut [Set], id: PassageId| {
            let Passage { from, to, ops, .. } = &reduced.passages[id];
            if winning[from.index()] == *self.at(*from) || winning[to.index()].is_false() {
                return Ok(false);
            }
            let wins =
                sets.intersection(self.at(*from), &sets.preimage(&winning[to.index()], ops)?)?;
            let set = sets.union(&winning[from.index()], &wins)?;
            Ok(set != std::mem::replace(&mut winning[from.index()], Rc::clone(&set)))
        };
        sweep(
            reduced,
            sets,
            &goals,
            |passage| (passage.to, passage.from),
            |id| follow_back(&mut winning, id),
        )?;
        for id in reduced.removed.iter().rev().flat_map(|[_, ways_out]| ways_out) {
            follow_back(&mut winning, *id)?;
        }
        Ok(winning)
    }
}

/// Follows passages until none brings anything new, going out through the stations and back again.
///
/// `ends` gives the region that a passage reads and the one that it adds to. Each station is
/// finished before what it has gained is passed on, and is passed on only the way that the sweep is
/// going.
fn sweep(
    reduced: &Reduced,
    sets: &Sets,
    seeds: &[Region],
    ends: impl Fn(&Passage) -> (Region, Region),
    mut follow: impl FnMut(PassageId) -> Result<bool, Stopped>,
) -> Result<(), Stopped> {
    let station = |region: Region| reduced.stations[region.index()];
    let mut reading = vec![Vec::new(); reduced.stations.len()];
    // For each station: the passages that lead back, those within it, and those that lead on.
    let mut stations = vec![
        [Vec::new(), Vec::new(), Vec::new()];
        reduced.stations.iter().max().map_or(0, |it| it + 1)
    ];
    for &id in &reduced.live {
        let (source, target) = ends(&reduced.passages[id]);
        reading[source.index()].push(id);
        stations[station(source)][(station(target).cmp(&station(source)) as i8 + 1) as usize]
            .push(id);
    }
    let mut pending = FixedBitSet::with_capacity(reduced.passages.len());
    pending.extend(seeds.iter().flat_map(|seed| &reading[seed.index()]).copied());
    let mut follow_pending =
        |pending: &mut FixedBitSet, passages: &[PassageId]| -> Result<bool, Stopped> {
            sets.budget.spend(1 + passages.len() / 4)?;
            let mut has_followed = false;
            for &id in passages {
                if pending.contains(id) {
                    let (source, target) = ends(&reduced.passages[id]);
                    if follow(id)? {
                        pending.extend(reading[target.index()].iter().copied());
                        if source == target && !is_done_in_one_go(&reduced.passages[id]) {
                            has_followed = true;
                            continue;
                        }
                    }
                    pending.remove(id);
                    has_followed = true;
                }
            }
            Ok(has_followed)
        };
    while !pending.is_clear() {
        let out = stations.iter().map(|[_, within, onward]| (within, onward));
        for (within, onward) in
            out.chain(stations.iter().rev().map(|[back, within, _]| (within, back)))
        {
            while follow_pending(&mut pending, within)? {}
            follow_pending(&mut pending, onward)?;
        }
    }
    Ok(())
}

/// Whether going round a loop twice can do nothing that once or not at all does not.
fn is_done_in_one_go(passage: &Passage) -> bool {
    let mut changing = passage.ops.iter().map(Op::changes).filter(|changes| !changes.is_empty());
    let is_flip = |change: &BitChange| matches!(change, BitChange::Flip(_));
    changing
        .next()
        .is_some_and(|changes| changes.iter().all(is_flip) || !changes.iter().any(is_flip))
        && changing.next().is_none()
}
