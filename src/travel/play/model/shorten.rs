//! Takes the needless deeds out of a play.

use super::roam::Roam;
use super::{Model, PlayState, TransitionId};
use crate::travel::play::budget::{Budget, Stopped, within_budget};
use crate::travel::play::regions::Region;
use crate::travel::play::rules::BitSettings;
use crate::travel::{Cancel, Cancelled};

/// How long to go on trying. A play that is still long after that is no less true.
const BUDGET: usize = 5_000_000;

/// Where a play must end, and what must hold there.
pub(crate) struct Ending<'a> {
    pub region: Region,
    pub holds: &'a dyn Fn(&BitSettings) -> bool,
}

/// The same as [`shortened`], where it only matters in which region the play ends.
pub(crate) fn to_region(
    model: &Model,
    play: &[TransitionId],
    region: Region,
    cancel: &Cancel,
) -> Result<Vec<TransitionId>, Cancelled> {
    shortened(model, play, &Ending { region, holds: &|_| true }, cancel)
}

/// Every transition of a short play to the ending. `play` must have all the deeds of one that gets
/// there.
pub(crate) fn shortened(
    model: &Model,
    play: &[TransitionId],
    ending: &Ending,
    cancel: &Cancel,
) -> Result<Vec<TransitionId>, Cancelled> {
    let mut deeds = deeds_of(model, play);
    within_budget(drop_deeds(model, &mut deeds, ending, &Budget::new(BUDGET, cancel)))?;
    let whole =
        within_budget(join(model, &model.start, &deeds, ending, &Budget::new(usize::MAX, cancel)))?;
    Ok(whole.flatten().expect("only deeds that it can do without were dropped"))
}

/// Those transitions of a play that change something.
pub(crate) fn deeds_of(model: &Model, play: &[TransitionId]) -> Vec<TransitionId> {
    let mut deeds = Vec::new();
    let mut state = model.start.clone();
    for &id in play {
        let next = state.after(model, id).expect("the play was found in this model");
        if next.settings != state.settings {
            deeds.push(id);
        }
        state = next;
    }
    deeds
}

/// Tries the play without each deed, each two in a row, and each deed with its repeat, until none
/// can go.
fn drop_deeds(
    model: &Model,
    deeds: &mut Vec<TransitionId>,
    ending: &Ending,
    budget: &Budget,
) -> Result<(), Stopped> {
    let mut has_shrunk = true;
    while std::mem::take(&mut has_shrunk) {
        let mut states = vec![model.start.clone()];
        for deed in deeds.iter() {
            states.extend(states[states.len() - 1].after(model, *deed));
        }
        for first in (0..deeds.len()).rev() {
            let rest = &deeds[first + 1..];
            let repeat = rest.iter().position(|deed| *deed == deeds[first]).filter(|at| *at > 0);
            let tries = [None]
                .into_iter()
                .chain((!rest.is_empty()).then_some(Some(0)))
                .chain(repeat.map(Some));
            for second in tries {
                let kept = (0..).zip(rest).filter(|(at, _)| Some(*at) != second);
                let shorter: Vec<_> = kept.map(|(_, deed)| *deed).collect();
                if join(model, &states[first], &shorter, ending, budget)?.is_some() {
                    deeds.splice(first.., shorter);
                    has_shrunk = true;
                    break;
                }
            }
        }
    }
    Ok(())
}

/// The deeds with the ways between them, if they can still be done and lead to the ending.
pub(crate) fn join(
    model: &Model,
    from: &PlayState,
    deeds: &[TransitionId],
    ending: &Ending,
    budget: &Budget,
) -> Result<Option<Vec<TransitionId>>, Stopped> {
    let (mut state, mut play) = (from.clone(), Vec::new());
    let way = |state: &PlayState, to| {
        Roam::from(model, state, Some(to), budget).map(|roam| roam.way_to(to))
    };
    for &deed in deeds {
        let Some(next) = state.after(model, deed) else { return Ok(None) };
        let Some(way) = way(&state, model.transitions[deed].from)? else { return Ok(None) };
        play.extend(way.into_iter().chain([deed]));
        state = next;
    }
    let last = way(&state, ending.region)?.filter(|_| (ending.holds)(&state.settings));
    Ok(last.map(|way| [play, way].concat()))
}
