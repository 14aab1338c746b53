//! Finds a floor's shift: how far its squares have moved because it was grown or cropped on the
//! north or the west.
//!
//! Only a few shifts are worth trying: those that line up an edge of the floor, its open squares, a
//! thing, or a rare rectangle. Each gets a **price**, which is about the number of edits that it
//! leaves to explain: one for each edge of the floor that moved, one for each rectangle that was
//! painted, one for each stroke of thin walls, and a few for the strays. The cheapest shift wins.
//!
//! For example, a room with a start in it has become two squares wider, and so has its floor.
//! Digging west and digging east both cost one edge and one rectangle. If the start is now two
//! squares further east, digging east must also pay for moving it, so the shift is 2. With nothing
//! in the room the two cost the same, and the shift is not sure.

use std::mem;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::view::{FloorView, edits_for_things};
use super::votes::{self, VotedShift};
use crate::compare::overlay::changed_runs;
use crate::compare::walls::{changed_walls, starts_stroke};
use crate::compare::{Layers, RowRun};
use crate::sheet::Offset;

/// How many shifts each sort of feature may suggest.
const MOST_SUGGESTED: usize = 3;
/// The extra price of a shift along an axis on which the floor has kept its size. That takes
/// growing one edge and cropping the opposite edge by just as much, which is unlikely.
const SAME_SIZE_PRICE: usize = 4;
/// The extra price instead, if the extent of the open squares has not changed either. It is then
/// far likelier that a block has moved among them.
const SAME_EXTENT_PRICE: usize = 16;
/// If this many things vote for a second part of the floor, that is no coincidence.
const THING_VOTES_FOR_A_SPLIT: usize = 2;
/// Nor is it, however well the best shift is supported, if this many things and rectangles do.
const VOTES_FOR_A_SPLIT: usize = 4;

#[derive(Clone, Copy, Default)]
pub(crate) struct Alignment {
    /// What to add to a square of the old floor.
    pub shift: Offset,
    /// How many edits the shift leaves to explain, not counting those that moved the floor's edges.
    pub edits: usize,
    /// Whether every other shift costs more, and the whole floor seems to have shifted as one.
    pub is_sure: bool,
    /// The most votes for a shift that differs from this one along just one axis.
    pub votes_for_sliding: usize,
}

/// The lower price is the better. The strays only break a tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ShiftPrice {
    total: usize,
    strays: usize,
}

struct PricedShift {
    price: ShiftPrice,
    /// See [`Alignment::edits`].
    edits: usize,
}

/// Two floors whose shift is sought.
struct Aligner<'a> {
    old: &'a FloorView<'a>,
    new: &'a FloorView<'a>,
    /// How much wider and taller the new floor is.
    growth: Offset,
    /// [`SAME_SIZE_PRICE`] or [`SAME_EXTENT_PRICE`], whichever applies to these floors.
    same_size_price: usize,
}

pub(crate) fn align(old: &FloorView, new: &FloorView) -> Alignment {
    if old.has_same_squares(new) {
        let shift = Offset::default();
        let edits = edits_for_things(old.strays(new, shift).count());
        return Alignment { shift, edits, is_sure: true, votes_for_sliding: 0 };
    }
    let aligner = Aligner::new(old, new);
    let thing_votes = votes::of_things(old, new, MOST_SUGGESTED);
    let mut all_votes = thing_votes.clone();
    all_votes.extend(votes::of_drawing(old, new, MOST_SUGGESTED));

    let mut best = aligner.cheapest(aligner.candidates(&all_votes));
    if best.edits > 0 && aligner.is_split(best.shift, &thing_votes, &all_votes) {
        best.is_sure = false;
    }
    for VotedShift { shift, votes } in all_votes {
        if (shift.x == best.shift.x) != (shift.y == best.shift.y) {
            best.votes_for_sliding = best.votes_for_sliding.max(votes);
        }
    }
    best
}

/// How many edits a shift leaves to explain, with those that moved the floor's edges.
pub(crate) fn edits_with_shift(old: &FloorView, new: &FloorView, shift: Offset) -> usize {
    let aligner = Aligner::new(old, new);
    let priced = aligner.price(shift, usize::MAX).expect("no price is above this limit");
    priced.edits + aligner.edges_moved(shift)
}

impl<'a> Aligner<'a> {
    fn new(old: &'a FloorView<'a>, new: &'a FloorView<'a>) -> Self {
        let growth = new.floor.bounds().last - old.floor.bounds().last;
        let has_same_extent = old.picture.extent() == new.picture.extent();
        let same_size_price = if has_same_extent { SAME_EXTENT_PRICE } else { SAME_SIZE_PRICE };
        Self { old, new, growth, same_size_price }
    }

    /// The shifts to try. The likeliest come first, so that pricing the others can stop early.
    fn candidates(&self, voted: &[VotedShift]) -> Vec<Offset> {
        let mut suggested: Vec<Offset> = voted.iter().map(|voted| voted.shift).collect();
        suggested.push(Offset::default());
        suggested.push(self.growth);
        if let Some(old_extent) = self.old.picture.extent()
            && let Some(new_extent) = self.new.picture.extent()
        {
            suggested.push(new_extent.first - old_extent.first);
            suggested.push(new_extent.last - old_extent.last);
        }
        // One suggestion may be right about x, and another about y.
        let mut candidates = suggested.clone();
        for one in &suggested {
            for other in &suggested {
                candidates.push(Offset { x: one.x, y: other.y });
            }
        }
        without_repeats(candidates)
    }

    fn cheapest(&self, candidates: Vec<Offset>) -> Alignment {
        let mut best = Alignment::default();
        let mut lowest = ShiftPrice { total: usize::MAX, strays: usize::MAX };
        for shift in candidates {
            let Some(PricedShift { price, edits }) = self.price(shift, lowest.total) else {
                continue;
            };
            if price < lowest {
                lowest = price;
                best = Alignment { shift, edits, is_sure: true, ..best };
            } else if price == lowest {
                best.is_sure = false;
            }
        }
        best
    }

    /// Prices a shift, or returns `None` as soon as its edits are known to cost more than `limit`.
    fn price(&self, shift: Offset, limit: usize) -> Option<PricedShift> {
        // This many strays cost more than the limit by themselves, so counting can stop there.
        let too_many_strays = 1 << limit.min(31);
        let strays = self.old.strays(self.new, shift).take(too_many_strays).count();
        let thing_edits = edits_for_things(strays);
        let edge_edits = self.edges_moved(shift);
        let paints_allowed = limit.checked_sub(edge_edits + thing_edits)?;
        let paints = self.rectangles_painted(shift, paints_allowed)?;
        let strokes = self.strokes_drawn(shift, paints_allowed - paints)?;
        let edits = thing_edits + paints + strokes;

        let mut total = edge_edits + edits;
        if edits > 0 && self.shifts_without_growing(shift) {
            total += self.same_size_price;
        }
        Some(PricedShift { price: ShiftPrice { total, strays }, edits })
    }

    /// How many of the floor's four edges must have been moved to give this shift.
    fn edges_moved(&self, shift: Offset) -> usize {
        let west = shift.x;
        let north = shift.y;
        let east = self.growth.x - shift.x;
        let south = self.growth.y - shift.y;
        [west, north, east, south].into_iter().filter(|&squares| squares != 0).count()
    }

    fn shifts_without_growing(&self, shift: Offset) -> bool {
        (self.growth.x == 0 && shift.x != 0) || (self.growth.y == 0 && shift.y != 0)
    }

    /// How many rectangles must be painted to make the shifted old floor into the new one, or
    /// `None` if that is more than `limit`.
    fn rectangles_painted(&self, shift: Offset, limit: usize) -> Option<usize> {
        let changed = changed_runs(self.old.picture.shifted(shift), self.new.picture.unshifted());
        let mut runs = changed.peekable();
        let mut rectangles = RectangleCounter::new();
        while let Some(mut run) = runs.next() {
            // Squares that get the same new value are painted together, whatever they were before.
            while let Some(next) =
                runs.next_if(|next| run.is_followed_by(next) && next.value.new == run.value.new)
            {
                run.columns.end = next.columns.end;
            }
            let paint = run.value.new;
            rectangles.add(run.with_value(paint));
            if rectangles.count > limit {
                return None;
            }
        }
        Some(rectangles.count)
    }

    /// How many strokes of thin walls must be drawn or rubbed out, or `None` if that is more than
    /// `limit`.
    fn strokes_drawn(&self, shift: Offset, limit: usize) -> Option<usize> {
        let has_changed =
            |side| self.old.floor.has_wall(side) != self.new.floor.has_wall(side.shifted(shift));
        let mut count = 0;
        for side in changed_walls(self.old.picture, self.new.picture, shift) {
            if starts_stroke(side, has_changed) {
                count += 1;
            }
            if count > limit {
                return None;
            }
        }
        Some(count)
    }

    /// Whether the floor seems to be **split**: rows or columns were put into the middle of its
    /// text or taken out, which shifts one part of the floor and not the other.
    fn is_split(&self, best: Offset, thing_votes: &[VotedShift], all_votes: &[VotedShift]) -> bool {
        let is_other_part = |shift| self.is_shift_of_other_part(shift, best);
        let support = count_votes(all_votes, |shift| shift == best);
        let votes_needed = VOTES_FOR_A_SPLIT.min(2 + support / 4);
        count_votes(thing_votes, is_other_part) >= THING_VOTES_FOR_A_SPLIT
            || count_votes(all_votes, is_other_part) >= votes_needed
    }

    /// Whether one part of a split floor could have `shift` while the other has `best`.
    fn is_shift_of_other_part(&self, shift: Offset, best: Offset) -> bool {
        shift != best
            && fits_split(shift.x, best.x, self.growth.x)
            && fits_split(shift.y, best.y, self.growth.y)
    }
}

/// Whether two parts could have these shifts along one axis. Either they have the same shift, or
/// one has stayed and the other has shifted by all of the growth.
fn fits_split(one: i32, other: i32, growth: i32) -> bool {
    one == other || (one == 0 && other == growth) || (one == growth && other == 0)
}

fn count_votes(voted: &[VotedShift], is_counted: impl Fn(Offset) -> bool) -> usize {
    voted.iter().filter(|voted| is_counted(voted.shift)).map(|voted| voted.votes).sum()
}

fn without_repeats(shifts: Vec<Offset>) -> Vec<Offset> {
    let mut seen = FxHashSet::default();
    let mut unique = Vec::new();
    for shift in shifts {
        if seen.insert(shift) {
            unique.push(shift);
        }
    }
    unique
}

/// Counts the rectangles in a series of runs that come in reading order. A run starts a rectangle
/// unless the row just above has an equal run.
struct RectangleCounter {
    count: usize,
    y: i32,
    this_row: FxHashSet<(Range<i32>, Option<Layers>)>,
    row_above: FxHashSet<(Range<i32>, Option<Layers>)>,
}

impl RectangleCounter {
    fn new() -> Self {
        Self {
            count: 0,
            y: i32::MIN,
            this_row: FxHashSet::default(),
            row_above: FxHashSet::default(),
        }
    }

    fn add(&mut self, run: RowRun<Option<Layers>>) {
        if run.y != self.y {
            self.row_above = mem::take(&mut self.this_row);
            if run.y != self.y + 1 {
                self.row_above.clear();
            }
            self.y = run.y;
        }
        let painted = (run.columns, run.value);
        if !self.row_above.contains(&painted) {
            self.count += 1;
        }
        self.this_row.insert(painted);
    }
}
