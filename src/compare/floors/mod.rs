//! Says which floor is which in two versions of a sheet, where floors may have been added, deleted,
//! copied and reordered.
//!
//! There are three passes, and each accepts weaker evidence than the last: [`unchanged`], [`alike`]
//! and [`same_name_or_number`]. A pass proposes **candidates** among the floors that are still
//! unpaired, and then takes them from the cheapest up. The paired floors are then searched for rows
//! and columns that were inserted or deleted ([`relining`]).

mod align;
mod relining;
mod view;
mod votes;

use self::align::{Alignment, align};
use self::relining::ViewPair;
use self::view::FloorView;
use super::{CutFloors, OldAndNew, Pictures};
use crate::edit::tied_floors;
use crate::sheet::{FloorKey, Offset, Sheet};

/// If a pass has more possible pairs than this, it compares only the floors that share a name or
/// whose numbers are close.
const MOST_COMPARED: usize = 1_024;
/// Two floors' numbers are close if they differ by no more than this.
const CLOSE_NUMBERS: usize = 2;
/// How many edits a floor's name is worth as evidence. Its storey is worth the same.
const HEADING_EDITS: usize = 2;

/// An old floor, and the new floor that it has become.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FloorPair {
    pub old: FloorKey,
    pub new: FloorKey,
    /// What to add to a square of the old floor.
    pub shift: Offset,
    /// False if another shift explains the new floor as well as this one does, or if the new floor
    /// may be another floor altogether.
    pub is_sure: bool,
}

/// An old floor and a new floor that may be the same floor.
struct FloorCandidate<'a> {
    old: &'a FloorView<'a>,
    new: &'a FloorView<'a>,
    alignment: Alignment,
    /// It is compared only with the prices of the same pass.
    price: usize,
}

/// One pass's test of whether an old floor and a new floor are a candidate.
type FloorTest<'a> = fn(&'a FloorView<'a>, &'a FloorView<'a>) -> Option<FloorCandidate<'a>>;

struct FloorMatcher<'a> {
    old: &'a [FloorView<'a>],
    new: &'a [FloorView<'a>],
    taken: Vec<FloorCandidate<'a>>,
}

/// The floors that both versions have, in the order of the old sheet, and the cuts in them.
pub(crate) fn pair(
    old: &Sheet,
    new: &Sheet,
    pictures: &OldAndNew<Pictures>,
) -> (Vec<FloorPair>, Vec<CutFloors>) {
    let old_views = FloorView::all(old, &pictures.old);
    let new_views = FloorView::all(new, &pictures.new);
    let mut matcher = FloorMatcher { old: &old_views, new: &new_views, taken: Vec::new() };
    matcher.pass(unchanged);
    matcher.pass(alike);
    matcher.pass(same_name_or_number);
    matcher.taken.sort_by_key(|candidate| candidate.old.index);

    let mut pairs: Vec<FloorPair> = matcher.taken.iter().map(FloorCandidate::to_pair).collect();
    follow_ties(&mut pairs, old, new);
    let views = pairs.iter().zip(&matcher.taken);
    let views: Vec<_> = views
        .map(|(&pair, taken)| ViewPair {
            old: taken.old,
            new: taken.new,
            pair,
            alignment: taken.alignment,
        })
        .collect();
    let cuts = relining::find(OldAndNew { old, new }, &views);
    for group in &cuts {
        for pair in pairs.iter_mut().filter(|pair| group.floors.contains(&pair.old)) {
            pair.shift = group.best.shift;
            pair.is_sure = true;
        }
    }
    for (pair, candidate) in pairs.iter_mut().zip(&matcher.taken) {
        if matcher.may_be_copy(candidate) {
            pair.is_sure = false;
        }
    }
    (pairs, cuts)
}

impl<'a> FloorMatcher<'a> {
    fn pass(&mut self, test: FloorTest<'a>) {
        let mut candidates = self.candidates(test);
        candidates.sort_by_key(|candidate| (candidate.price, candidate.numbers_apart()));
        for candidate in candidates {
            if !self.has_taken_old(candidate.old) && !self.has_taken_new(candidate.new) {
                self.taken.push(candidate);
            }
        }
    }

    fn candidates(&self, test: FloorTest<'a>) -> Vec<FloorCandidate<'a>> {
        let old_floors: Vec<_> = self.old.iter().filter(|old| !self.has_taken_old(old)).collect();
        let new_floors: Vec<_> = self.new.iter().filter(|new| !self.has_taken_new(new)).collect();
        let compares_all = old_floors.len() * new_floors.len() <= MOST_COMPARED;
        let mut candidates = Vec::new();
        for &old in &old_floors {
            for &new in &new_floors {
                let are_close = old.index.abs_diff(new.index) <= CLOSE_NUMBERS;
                if (compares_all || are_close || old.shares_name_with(new))
                    && let Some(candidate) = test(old, new)
                    && !self.is_copy(&candidate)
                {
                    candidates.push(candidate);
                }
            }
        }
        candidates
    }

    fn has_taken_old(&self, old: &FloorView) -> bool {
        self.taken.iter().any(|candidate| candidate.old.index == old.index)
    }

    fn has_taken_new(&self, new: &FloorView) -> bool {
        self.taken.iter().any(|candidate| candidate.new.index == new.index)
    }

    /// Whether the old floor's ids or its name show that it has become some other floor, so that
    /// the candidate's new floor is only a copy of it.
    fn is_copy(&self, candidate: &FloorCandidate) -> bool {
        let FloorCandidate { old, new, alignment, .. } = *candidate;
        if old.is_copied_by(new, alignment.shift, self.new) {
            return true;
        }
        let has_an_old_name = self.old.iter().any(|other| other.shares_name_with(new));
        if has_an_old_name || old.shares_an_id_with(new) {
            return false;
        }
        self.new.iter().any(|rival| old.shares_name_with(rival) && may_have_become(old, rival))
    }

    /// Whether the new floor of a pair may be only a copy. That is so if no id and no name connects
    /// the two floors, and an unpaired new floor has the old floor's name, or has its number and
    /// looks like it.
    fn may_be_copy(&self, candidate: &FloorCandidate) -> bool {
        let FloorCandidate { old, new, .. } = *candidate;
        if old.shares_an_id_with(new) || old.shares_name_with(new) {
            return false;
        }
        let mut rivals = self.new.iter().filter(|rival| !self.has_taken_new(rival));
        rivals.any(|rival| {
            old.shares_name_with(rival) || (rival.index == old.index && may_have_become(old, rival))
        })
    }
}

impl FloorCandidate<'_> {
    fn numbers_apart(&self) -> usize {
        self.old.index.abs_diff(self.new.index)
    }

    fn to_pair(&self) -> FloorPair {
        FloorPair {
            old: self.old.key(),
            new: self.new.key(),
            shift: self.alignment.shift,
            is_sure: self.alignment.is_sure,
        }
    }
}

/// Whether `new` is so like `old` that a few edits may have made one into the other.
fn may_have_become(old: &FloorView, new: &FloorView) -> bool {
    if new.is_all_rock() {
        return false;
    }
    let alignment = align(old, new);
    4 * alignment.edits <= old.edits_to_draw() || old.leaves_a_trace_on(new, alignment.shift)
}

/// The first pass: the floors have the same heading and squares, and no thing has strayed.
fn unchanged<'a>(old: &'a FloorView<'a>, new: &'a FloorView<'a>) -> Option<FloorCandidate<'a>> {
    let shift = Offset::default();
    let is_same = old.floor.heading == new.floor.heading
        && old.has_same_squares(new)
        && old.strays(new, shift).next().is_none();
    if !is_same {
        return None;
    }
    // An empty floor is like any floor that has just been added. Unless it has kept its number, it
    // waits for the next pass, where the changed floors can compete with it.
    let is_empty = old.is_all_rock() || old.things.is_empty();
    if is_empty && old.index != new.index {
        return None;
    }
    let alignment = Alignment { is_sure: true, ..Alignment::default() };
    Some(FloorCandidate { old, new, alignment, price: 0 })
}

/// The second pass: changing one floor into the other is less work than drawing it afresh. The
/// price is that work, in thousandths of the work of drawing both floors.
fn alike<'a>(old: &'a FloorView<'a>, new: &'a FloorView<'a>) -> Option<FloorCandidate<'a>> {
    let alignment = align(old, new);
    let old_edits = old.edits_to_draw();
    let new_edits = new.edits_to_draw();
    if alignment.edits >= old_edits.max(new_edits) {
        return None;
    }
    let has_same_title =
        old.shares_name_with(new) || (old.name() == new.name() && old.index == new.index);
    if !has_same_title && !old.leaves_a_trace_on(new, alignment.shift) {
        return None;
    }

    let mut heading_edits = 0;
    if old.name() != new.name() {
        heading_edits += HEADING_EDITS;
    }
    if old.floor.heading.storey != new.floor.heading.storey {
        heading_edits += HEADING_EDITS;
    }
    let edits_to_change = alignment.edits + heading_edits;
    let mut edits_to_draw = old_edits + new_edits + heading_edits;
    if old.shares_name_with(new) {
        edits_to_draw += HEADING_EDITS;
    }
    let price = 1_000 * edits_to_change / edits_to_draw;
    Some(FloorCandidate { old, new, alignment, price })
}

/// The last pass: nothing in the drawing connects the floors, but they have the same name, or most
/// of the same ids, or they have the same number and at least one of them has no name.
fn same_name_or_number<'a>(
    old: &'a FloorView<'a>,
    new: &'a FloorView<'a>,
) -> Option<FloorCandidate<'a>> {
    let lacks_a_name = old.name().is_none() || new.name().is_none();
    let price = if old.shares_name_with(new) {
        0
    } else if old.shares_most_ids_with(new) && old.floor.size() != new.floor.size() {
        1
    } else if old.index == new.index && lacks_a_name {
        2
    } else {
        return None;
    };
    let alignment = align(old, new);
    let has_same_bounds =
        old.floor.size() == new.floor.size() && alignment.shift == Offset::default();
    let is_sure = alignment.is_sure && has_same_bounds && old.name() == new.name();
    Some(FloorCandidate { old, new, alignment: Alignment { is_sure, ..alignment }, price })
}

/// Floors that are tied shift together. So a floor whose shift is not sure takes the shift of a
/// sure floor to which it is tied in both versions.
fn follow_ties(pairs: &mut [FloorPair], old: &Sheet, new: &Sheet) {
    for index in 0..pairs.len() {
        let pair = pairs[index];
        if pair.is_sure {
            continue;
        }
        let old_ties = tied_floors(old, pair.old);
        let new_ties = tied_floors(new, pair.new);
        let is_tied =
            |other: &FloorPair| old_ties.contains(&other.old) && new_ties.contains(&other.new);
        if let Some(guide) = pairs.iter().find(|other| other.is_sure && is_tied(other)) {
            pairs[index] = FloorPair { shift: guide.shift, is_sure: true, ..pair };
        }
    }
}
