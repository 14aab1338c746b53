//! Chooses among the fits: which count as blocks, and which of those have no rival.

use std::cmp::Reverse;

use super::fit::BlockFit;
use super::tally::EditTally;
use super::versions::FloorVersions;
use crate::sheet::Rect;

/// A fit that counts as a block.
pub struct Chosen<'a> {
    pub fit: BlockFit<'a>,
    pub tally: EditTally,
    pub is_sure: bool,
}

/// Takes the fits from the best down. A later one counts if it explains something more, or the same
/// just as well.
pub fn choose(mut fits: Vec<(BlockFit, EditTally)>) -> Vec<Chosen> {
    fits.sort_by_key(|(fit, tally)| (tally.is_sloppy(), Reverse(fit.merit())));
    let mut chosen: Vec<Chosen> = Vec::new();
    for (fit, whole) in fits {
        let others: Vec<BlockFit> =
            chosen.iter().map(|other| other.fit).filter(|other| overlap(other, &fit)).collect();
        let more = if others.is_empty() { whole } else { EditTally::of(&fit, &others) };
        let is_new = more.lead() > 0;
        let mut is_rival = false;
        for other in chosen.iter_mut().filter(|other| overlap(&other.fit, &fit)) {
            let is_in_the_way = if is_new {
                collide(&other.fit, &fit)
            } else {
                is_as_good(&fit, whole, more, other)
            };
            if is_in_the_way {
                other.is_sure = false;
                is_rival = true;
            }
        }
        if is_new || is_rival {
            chosen.push(Chosen { fit, tally: whole, is_sure: !is_rival && more.is_convincing() });
        }
    }
    chosen
}

/// Whether a fit is as good an explanation as one that was taken before it. `more` is what it alone
/// explains.
fn is_as_good(fit: &BlockFit, whole: EditTally, more: EditTally, other: &Chosen) -> bool {
    let has_an_edge =
        more.paints + more.moves > 0 || (fit.is_one_command() && !other.fit.is_one_command());
    fit.trial.motion != other.fit.trial.motion
        && whole.saving() >= other.tally.saving()
        && (has_an_edge || fit.credit() >= other.fit.credit())
}

/// Whether a block was or is on any of these squares.
pub fn covers(fit: &BlockFit, floor: &FloorVersions, area: Rect) -> bool {
    (std::ptr::eq(fit.trial.from, floor) && fit.area.intersection(area).is_some())
        || (std::ptr::eq(fit.trial.to, floor) && fit.landing().intersection(area).is_some())
}

pub fn overlap(one: &BlockFit, other: &BlockFit) -> bool {
    covers(one, other.trial.from, other.area) || covers(one, other.trial.to, other.landing())
}

/// Whether they take the same square, or land on the same square. One may land where the other was.
fn collide(one: &BlockFit, other: &BlockFit) -> bool {
    (std::ptr::eq(one.trial.from, other.trial.from) && one.area.intersection(other.area).is_some())
        || (std::ptr::eq(one.trial.to, other.trial.to)
            && one.landing().intersection(other.landing()).is_some())
}

/// `fit` is that of a block on another floor, which may be sure.
pub fn add_on_other_floor<'a>(
    mut fit: BlockFit<'a>,
    is_sure: bool,
    is_tied: bool,
    chosen: &mut Vec<Chosen<'a>>,
) {
    let motion = fit.trial.motion;
    if let Some(own) =
        chosen.iter().find(|it| it.fit.trial.motion == motion && overlap(&it.fit, &fit))
    {
        fit = BlockFit::of(fit.trial, fit.area.union(own.fit.area));
    }
    let tally = EditTally::of(&fit, &[]);
    let is_shown = tally.paints + tally.moves > 0;
    let is_possible =
        is_tied && fit.area.squares().any(|square| fit.trial.from.was(square).is_some());
    if tally.undone > 0 || !(is_shown || is_possible) {
        return;
    }
    let is_better =
        |other: &Chosen| other.fit.credit() > fit.credit() || (other.is_sure && !is_sure);
    if chosen.iter().any(|other| overlap(&other.fit, &fit) && is_better(other)) {
        return;
    }
    // The same selection explains this floor at no further cost, which settles any doubt between it
    // and its equals.
    if is_sure && is_shown {
        chosen.retain(|other| !overlap(&other.fit, &fit));
    }
    chosen.push(Chosen { fit, tally, is_sure: is_sure && is_shown });
}
