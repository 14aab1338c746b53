//! Chooses which fits count as blocks, and which of those are sure.
//!
//! Two fits are **rivals** if they cannot both be true, or if they are equally good explanations of
//! the same change. Both are kept, and neither is sure.

use std::cmp::Reverse;

use super::fit::BlockFit;
use super::tally::EditTally;

pub(crate) struct TalliedFit<'a> {
    pub fit: BlockFit<'a>,
    pub tally: EditTally,
}

/// A fit that counts as a block.
#[derive(Clone, Copy)]
pub(crate) struct Chosen<'a> {
    pub fit: BlockFit<'a>,
    pub tally: EditTally,
    pub is_sure: bool,
}

/// Goes through the fits from the best down. A fit counts if it explains something that the better
/// ones do not, or if it is the rival of one of them.
pub(crate) fn choose(mut fits: Vec<TalliedFit>) -> Vec<Chosen> {
    fits.sort_by_key(|TalliedFit { fit, tally }| (tally.is_sloppy(), Reverse(fit.merit())));
    let mut chosen: Vec<Chosen> = Vec::new();
    for candidate in fits {
        let TalliedFit { fit, tally } = candidate;
        let overlapping: Vec<BlockFit> =
            chosen.iter().map(|block| block.fit).filter(|other| other.overlaps(&fit)).collect();
        // What this fit explains and the chosen ones do not.
        let extra =
            if overlapping.is_empty() { tally } else { EditTally::beyond(&fit, &overlapping) };
        let explains_more = extra.lead() > 0;

        let mut has_rival = false;
        for block in chosen.iter_mut().filter(|block| block.fit.overlaps(&fit)) {
            let is_rival = if explains_more {
                block.fit.collides_with(&fit)
            } else {
                is_as_good(&candidate, extra, block)
            };
            if is_rival {
                block.is_sure = false;
                has_rival = true;
            }
        }
        if explains_more || has_rival {
            chosen.push(Chosen { fit, tally, is_sure: !has_rival && extra.is_convincing() });
        }
    }
    chosen
}

/// Whether `candidate` has another motion than a block that is already chosen, and is as good an
/// explanation. `extra` is what only the candidate explains.
fn is_as_good(candidate: &TalliedFit, extra: EditTally, block: &Chosen) -> bool {
    let TalliedFit { fit, tally } = candidate;
    if fit.trial.motion == block.fit.trial.motion || tally.saving() < block.tally.saving() {
        return false;
    }
    let is_simpler = fit.is_one_command() && !block.fit.is_one_command();
    extra.explained() > 0 || is_simpler || fit.credit() >= block.fit.credit()
}

/// Considers whether the selection that moved `original` also took in another floor. `fit` has the
/// same motion and area on that floor, and `is_tied` says whether the two floors are tied.
pub(crate) fn add_on_other_floor<'a>(
    mut fit: BlockFit<'a>,
    original: &Chosen,
    is_tied: bool,
    chosen: &mut Vec<Chosen<'a>>,
) {
    // The search may have found a part of the same block on this floor already.
    let is_part =
        |block: &Chosen| block.fit.trial.motion == fit.trial.motion && block.fit.overlaps(&fit);
    if let Some(part) = chosen.iter().find(|block| is_part(block)) {
        fit = BlockFit::of(fit.trial, fit.area.union(part.fit.area));
    }

    let tally = EditTally::of(&fit);
    if tally.undone > 0 {
        return;
    }
    // A floor that shows no sign of the motion may have moved all the same, if it is tied and has
    // open squares there.
    let shows_motion = tally.explained() > 0;
    let may_have_moved =
        is_tied && fit.area.squares().any(|square| fit.trial.from.old_at(square).is_some());
    if !shows_motion && !may_have_moved {
        return;
    }
    let is_better =
        |block: &Chosen| block.fit.credit() > fit.credit() || (block.is_sure && !original.is_sure);
    if chosen.iter().any(|block| block.fit.overlaps(&fit) && is_better(block)) {
        return;
    }

    let is_sure = original.is_sure && shows_motion;
    if is_sure {
        // The same selection explains this floor with no further edit, so it beats its rivals.
        chosen.retain(|block| !block.fit.overlaps(&fit));
    }
    chosen.push(Chosen { fit, tally, is_sure });
}
