//! Tells how a party comes to make a trapping move, with only what has a part in its loss.

use std::sync::{Arc, LazyLock};

use super::Blunder;
use super::plight::{Lack, Plight};
use crate::sheet::{Kind, ThingKey};
use crate::travel::Cancelled;
use crate::travel::play::budget::{Budget, within_budget};
use crate::travel::play::model::greedy::{self, QUICK, Strategy};
use crate::travel::play::model::legs::{self, Deed, ToldPlay};
use crate::travel::play::model::shorten::{self, Ending};
use crate::travel::play::model::{Bound, PlayState, Prepared, Transition};
use crate::travel::play::rules::{BitSettings, Party};
use crate::travel::play::{RunningTimer, Trap};

/// How many of the things that happen before the fatal move a story tells.
const STORY_LENGTH: usize = 2;
const MOST_LACKING: usize = 3;
/// For asking whether states can win that the search knows nothing of.
const BUDGET: usize = QUICK / 4;

/// Asks what would have become of the party had it played otherwise.
struct Storyteller<'a> {
    sheet: &'a Prepared<'a>,
    blunder: &'a Blunder<'a>,
    fatal: &'a Transition,
    told: &'a ToldPlay,
    budget: Budget<'a>,
}

/// A short play that makes the same fatal move, after doing no more than the blunder's play does.
pub(super) fn shortest_telling(sheet: &Prepared, blunder: &Blunder) -> Result<ToldPlay, Cancelled> {
    let model = sheet.model;
    let doomed = model.state_after(blunder.play);
    let is_doomed = |settings: &BitSettings| {
        let before = PlayState { region: doomed.region, settings: settings.clone() };
        let Some(after) = before.after(model, blunder.fatal) else { return false };
        before == doomed
            || ((blunder.can_win)(&after) == Some(false)
                && (blunder.can_win)(&before) == Some(true))
    };
    let ending = Ending { region: doomed.region, holds: &is_doomed };
    let play = shorten::shortened(model, blunder.play, &ending, sheet.cancel)?;
    Ok(legs::told(sheet, &play, Some(blunder.fatal)))
}

/// The trap that a play ends in. `plight` is `None` if it was too much work to find.
pub(super) fn trap(
    sheet: &Prepared,
    mut told: ToldPlay,
    blunder: &Blunder,
    plight: Option<&Plight>,
) -> Result<Trap, Cancelled> {
    let fatal = &sheet.model.transitions[blunder.fatal];
    let last_deeds = told.deeds.pop().map(|deed| deed.phrases).unwrap_or_default();
    let budget = Budget::new(BUDGET, sheet.cancel);
    let teller = Storyteller { sheet, blunder, fatal, told: &told, budget };
    let is_dead_end = plight.and_then(|plight| plight.lack.as_ref()).is_some_and(Lack::is_dead_end);
    let is_shut = |door: &ThingKey| !told.before.finds_open(sheet.machine, *door);
    let spends_a_key = fatal.barriers.iter().any(is_shut);
    let lacking = if spends_a_key || is_dead_end { Vec::new() } else { teller.left_behind()? };
    let deeds = teller.deeds_that_matter(plight)?;
    let mut earlier_deeds: Vec<_> = deeds.iter().flat_map(|deed| deed.phrases.clone()).collect();
    earlier_deeds.drain(..earlier_deeds.len().saturating_sub(STORY_LENGTH));
    // A shorter play may have come to another state than the one that the search followed on.
    let before = sheet.state_of(&told.before);
    let short_at = blunder.short_at.filter(|_| before == sheet.model.state_after(blunder.play));
    let settings = &told.after.settings;
    let racing = sheet.clocks.running(sheet.machine, settings).next();
    let running = racing
        .filter(|_| !is_dead_end)
        .map(|timer| RunningTimer { timer, left: sheet.machine.register(timer).value(settings) });
    Ok(Trap {
        short_at,
        running,
        from_squares: vec![fatal.square],
        fatal: (fatal.party_move, told.after.at),
        lacking,
        is_dead_end,
        last_deeds,
        earlier_deeds,
        last_deed_that_matters: deeds.last().map(|deed| deed.leg),
        witness: Arc::new(LazyLock::new(Box::new(move || told.witness))),
    })
}

impl<'a> Storyteller<'a> {
    /// False too where a short search cannot tell.
    fn can_win(&self, state: &PlayState) -> Result<bool, Cancelled> {
        if let Some(answer) = (self.blunder.can_win)(state) {
            return Ok(answer);
        }
        let win = greedy::find_win(self.sheet.model, state, Strategy::MostPromising, &self.budget);
        Ok(within_budget(win)?.flatten().is_some())
    }

    /// The last deeds that bear on the fatal move or on the ways that are then barred. Where it is
    /// not known which those are, a deed matters if the party would have been saved without it.
    fn deeds_that_matter(&self, plight: Option<&Plight>) -> Result<Vec<&'a Deed>, Cancelled> {
        let mut deciding_bits = plight.map(|it| it.deciding_bits.clone()).unwrap_or_default();
        for op in &self.fatal.ops {
            op.mark_bits(&mut deciding_bits);
        }
        let is_lack_known = plight.is_some_and(|plight| plight.lack.is_some());
        let mut deeds = Vec::new();
        for deed in self.told.deeds.iter().rev() {
            if deeds.len() == STORY_LENGTH {
                break;
            }
            let is_deciding = deed.changed.iter().any(|bit| deciding_bits.contains(bit.index()));
            if is_deciding || (!is_lack_known && self.wins_without(deed)?) {
                deeds.push(deed);
            }
        }
        deeds.reverse();
        Ok(deeds)
    }

    fn wins_without(&self, deed: &Deed) -> Result<bool, Cancelled> {
        let mut party = self.told.after.clone();
        for bit in &deed.changed {
            party.settings.0.toggle(bit.index());
        }
        Ok(self.is_on_course(&party) && self.can_win(&self.sheet.state_of(&party))?)
    }

    /// Whether the search knows a party that was made up: it does not race where no play does.
    fn is_on_course(&self, party: &Party) -> bool {
        let Prepared { machine, clocks, .. } = *self.sheet;
        let counting = clocks.counting_at(party.at, true);
        clocks.running(machine, &party.settings).all(|timer| counting.contains(&timer))
    }

    /// The triggers and weights that the party could have come to before the fatal move, any one of
    /// which would have saved it.
    fn left_behind(&self) -> Result<Vec<ThingKey>, Cancelled> {
        let Prepared { plan, machine, regions, model, cancel, .. } = *self.sheet;
        let ToldPlay { before, after, .. } = self.told;
        let beyond = self.fatal.to;
        let before_the_move = model.without(|other| other.to == beyond && other.from != beyond);
        let before = self.sheet.state_of(before);
        let near = Bound::from(&before_the_move, &before, &Budget::new(QUICK, cancel));
        let Some(near) = within_budget(near)? else { return Ok(Vec::new()) };
        let lost = self.sheet.state_of(after);
        let mut lacking = Vec::new();
        for (&key, thing) in plan.sheet().things.iter() {
            let could_help = machine.is_live(key) || thing.kind == Kind::Weight;
            if could_help
                && lacking.len() < MOST_LACKING
                && regions.of(thing.place()).is_some_and(|region| near.regions[region.index()])
                && let Some(helped) = after.helped_by(machine, plan, key)
                && self.is_on_course(&helped)
            {
                let helped = self.sheet.state_of(&helped);
                if helped != lost && self.can_win(&helped)? {
                    lacking.push(key);
                }
            }
        }
        Ok(lacking)
    }
}
