//! Looks for a trap in a sheet that is too large to settle, by playing carelessly. Finding none
//! proves nothing.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustc_hash::FxHashSet;

use super::greedy::{self, Strategy};
use super::model::{Model, PlayState, TransitionId};
use super::plight::Plight;
use super::roam::Roam;
use super::{Prepared, trap_story, win};
use crate::travel::play::Trap;
use crate::travel::play::budget::{Budget, Stopped, within_budget};

const BUDGET: usize = 20_000_000;

pub(crate) fn find_trap(sheet: &Prepared) -> Result<Option<Trap>, Stopped> {
    let (model, budget) = (sheet.model, &Budget::new(BUDGET, sheet.cancel));
    // `None` where a short search cannot tell.
    let can_win = |state: &PlayState| {
        let own = Budget::new(win::QUICK / 2, sheet.cancel);
        let win = within_budget(greedy::find_win(model, state, Strategy::MostPromising, &own));
        budget.spend(own.spent()).map(|()| win.ok().flatten().map(|win| win.is_some()))
    };
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for length in (2..).map(|round| 1 << (2 + round % 9)) {
        let (play, states) = careless_play(model, length, &mut rng, budget)?;
        if can_win(&states[play.len()])? != Some(false) {
            continue;
        }
        // A play that is lost stays lost, so halving finds the move that lost it.
        let (mut unlost, mut lost) = (0, play.len());
        while lost - unlost > 1 {
            let middle = unlost.midpoint(lost);
            *(if can_win(&states[middle])? == Some(false) { &mut lost } else { &mut unlost }) =
                middle;
        }
        if can_win(&states[unlost])? == Some(true) {
            let is_doomed = |settings: &_| *settings == states[unlost].settings;
            let told =
                trap_story::shortest_telling(sheet, &play[..unlost], play[unlost], &is_doomed)?;
            let plight = within_budget(Plight::of(
                sheet,
                &states[lost],
                &Budget::new(BUDGET, sheet.cancel),
            ))?;
            return Ok(Some(trap_story::trap(
                sheet,
                told,
                &model.transitions[play[unlost]],
                plight.as_ref(),
            )?));
        }
    }
    Ok(None)
}

/// Up to `length` deeds picked at random, and then a walk to a place with no plain way back, if
/// there is one. Returns each transition, and each state.
fn careless_play(
    model: &Model,
    length: usize,
    rng: &mut ChaCha8Rng,
    budget: &Budget,
) -> Result<(Vec<TransitionId>, Vec<PlayState>), Stopped> {
    let (mut play, mut states, mut seen) =
        (Vec::new(), vec![model.start.clone()], FxHashSet::default());
    for left in (0..=length).rev() {
        let state = states[play.len()].clone();
        let mut roam = Roam::from(model, &state, None, budget)?;
        budget.spend(roam.deeds.len() * (8 + model.bits() / 64))?;
        seen.insert(state.settings.clone());
        roam.deeds.retain(|deed| {
            state.after(model, *deed).is_some_and(|next| !seen.contains(&next.settings))
        });
        let pick = rng.next_u32() as usize;
        let deed =
            (left > 0 && !roam.deeds.is_empty()).then(|| roam.deeds[pick % roam.deeds.len()]);
        let goal = match deed {
            Some(deed) => model.transitions[deed].from,
            None => {
                let ways = roam
                    .order
                    .iter()
                    .filter_map(|(_, came)| Some(&model.transitions[came.as_ref()?.0]));
                let drops: Vec<_> = ways
                    .filter(|way| model.leaving(way.to).all(|(_, back)| back.to != way.from))
                    .collect();
                drops.get(pick % drops.len().max(1)).map_or(state.region, |way| way.to)
            }
        };
        for id in roam.way_to(goal).into_iter().flatten().chain(deed) {
            budget.spend(16 + model.bits() / 8)?;
            states.extend(states[play.len()].after(model, id));
            play.push(id);
        }
        if deed.is_none() {
            break;
        }
    }
    Ok((play, states))
}
