//! The rows for the fights, rests and loot that lie off the play.
//!
//! Each is looked for from every square of the play, with the gates as the play has left them there.
//! It stands at the nearest square from which the party can walk to it, before the play has gone
//! on to a later stage than its own.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::spells::{self, Spell};
use super::walks::{Next, Walks};
use super::{Aside, Beat, PaceRow};
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::play::{Fights, Playthrough, UnlockOrder};
use crate::travel::{Cancel, Cancelled};

/// How many squares the searches from all the spells look at, and the least for each one. What lies
/// further off is placed by its stage alone.
const MOST_VISITS: usize = 20_000_000;
const FEWEST_VISITS: usize = 20_000;
/// How many a search looks at if it can only find a nearer turning, or an early one: so many, and
/// more for each step of its spell.
const NEAR_VISITS: usize = 1_000;
const NEAR_VISITS_A_STEP: usize = 10;

pub(super) struct AsideFinder<'a> {
    pub plan: &'a Plan,
    pub fights: &'a Fights,
    pub play: &'a Playthrough,
    pub order: &'a UnlockOrder,
    pub cancel: &'a Cancel,
}

struct SoughtAside<'a> {
    beat: Beat,
    /// The first in which the play has got as far as its stage, if it ever does.
    own_spell: Option<&'a Spell>,
}

/// Where the party could turn off for something.
#[derive(Clone, Copy)]
struct TurnOff {
    /// An index into the spells.
    spell: usize,
    from: Place,
    steps_aside: usize,
}

impl AsideFinder<'_> {
    /// Adds them to the rows of the play, and gives every row its stage.
    pub(super) fn add_to(
        &self,
        rows: &mut Vec<PaceRow>,
        walks: &mut Walks,
    ) -> Result<(), Cancelled> {
        let Self { plan, fights, play, order, .. } = *self;
        let stage_of = |key| order.first_stage(plan.meeting_places(key));
        let met: BTreeSet<_> = rows.iter().map(|row| row.thing).collect();
        let spells = spells::of(plan, play, order);
        let mut asides = BTreeMap::new();
        for &key in plan.sheet().things.keys().filter(|key| !met.contains(key)) {
            if let Some(beat) = Beat::of_meeting(plan, fights, key)
                && let Some(stage) = stage_of(key)
            {
                let own_spell = spells.iter().find(|spell| spell.stage >= stage);
                asides.insert(key, SoughtAside { beat, own_spell });
            }
        }
        let turnings = self.turnings(&asides, &spells, walks)?;

        for (key, SoughtAside { beat, own_spell }) in asides {
            let Some(turning) = turnings.get(&key) else {
                let steps = own_spell.map_or(play.moves.len(), |spell| spell.steps.start);
                let row = PaceRow::new(plan, steps, key, beat);
                rows.push(PaceRow { aside: Some(Aside::Beyond), ..row });
                continue;
            };
            let spell = &spells[turning.spell];
            let steps = spell.steps.clone().find(|steps| play.path[*steps] == turning.from);
            let steps = steps.expect("the search began there");
            let aside = match beat {
                Beat::Rest => self.way_to_rest(key, steps, turning.steps_aside, spell, walks)?,
                _ => Aside::Walk(turning.steps_aside),
            };
            rows.push(PaceRow { aside: Some(aside), ..PaceRow::new(plan, steps, key, beat) });
        }
        for row in rows.iter_mut() {
            row.stage = stage_of(row.thing);
        }
        rows.sort_by_key(|row| {
            let detour = row.aside.map(|aside| aside.steps().unwrap_or(usize::MAX));
            (row.steps, row.beat == Beat::Exit, detour)
        });
        Ok(())
    }

    /// The best turning for each of some things that the party can walk to at all.
    fn turnings(
        &self,
        asides: &BTreeMap<ThingKey, SoughtAside>,
        spells: &[Spell],
        walks: &mut Walks,
    ) -> Result<FxHashMap<ThingKey, TurnOff>, Cancelled> {
        let wanted = self.plan.by_meeting_place(&Vec::from_iter(asides.keys().copied()));
        let most_visits = FEWEST_VISITS.max(MOST_VISITS / spells.len());
        let mut best = FxHashMap::<ThingKey, TurnOff>::default();
        for (index, spell) in spells.iter().enumerate() {
            let is_last = index + 1 == spells.len();
            let mut sought = BTreeSet::new();
            // Those that have no turning yet, although their stage has come.
            let mut overdue = BTreeSet::new();
            for (key, aside) in asides {
                let own_stage = aside.own_spell.map(|own| own.stage);
                if own_stage.is_none_or(|own| spell.stage <= own) {
                    sought.insert(key);
                }
                if own_stage.map_or(is_last, |own| spell.stage == own) && !best.contains_key(key) {
                    overdue.insert(key);
                }
            }
            let origins = &self.play.path[spell.steps.clone()];
            let near = NEAR_VISITS + NEAR_VISITS_A_STEP * origins.len();
            let mut found = Vec::new();
            let mut visits = 0;
            walks.spread(origins, &spell.barred, self.cancel, |spot, place| {
                for key in wanted.get(&place).into_iter().flatten() {
                    if sought.remove(key) {
                        overdue.remove(key);
                        found.push((*key, spot));
                    }
                }
                visits += 1;
                let limit = if overdue.is_empty() { near } else { most_visits.max(near) };
                if sought.is_empty() || visits >= limit { Next::Stop } else { Next::GoOn }
            })?;
            for (key, spot) in found {
                let way = walks.way_to(spot);
                let steps_aside = way.len() - 1;
                if best.get(&key).is_none_or(|known| steps_aside < known.steps_aside) {
                    best.insert(key, TurnOff { spell: index, from: way[0], steps_aside });
                }
            }
        }
        Ok(best)
    }

    /// Looks for a way to a rest that meets no pack which is yet to be fought after so many `steps`.
    fn way_to_rest(
        &self,
        rest: ThingKey,
        steps: usize,
        shortest: usize,
        spell: &Spell,
        walks: &mut Walks,
    ) -> Result<Aside, Cancelled> {
        let Self { plan, play, .. } = *self;
        let party = play.party_after(steps);
        let is_guarded = |place: Place| {
            let triggers = plan.floor(place.floor).triggers_fired_from(place.square);
            let mut packs = triggers.into_iter().filter(|(_, thing)| !thing.members.is_empty());
            packs.any(|(key, _)| !party.has_fired(&play.machine, key))
        };
        let goal = plan.thing(rest).place();
        let mut found = None;
        let mut visits = 0;
        walks.spread(&[party.at], &spell.barred, self.cancel, |spot, place| {
            visits += 1;
            if is_guarded(place) {
                return Next::TurnBack;
            }
            if place == goal {
                found = Some(spot);
            }
            if place == goal || visits > FEWEST_VISITS { Next::Stop } else { Next::GoOn }
        })?;
        Ok(match found {
            Some(spot) if walks.can_return_from(spot, &spell.barred) => {
                Aside::Walk(walks.way_to(spot).len() - 1)
            }
            Some(_) => Aside::OneWay(shortest),
            None if visits > FEWEST_VISITS => Aside::Beyond,
            None => Aside::Guarded(shortest),
        })
    }
}
