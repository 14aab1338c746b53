//! Finds the rows and columns that were inserted and deleted.
//!
//! Tied floors are cut together, so they are searched together, as a **group**. The **plain**
//! explanation of a group is the shift that [`align`](super::align) has found, with no cuts.
//!
//! 1. Each version of each floor is reduced to a [`sketch`].
//! 2. The cheapest [`path`] lines up the rows. The columns are lined up with the rows in place, and
//!    then the rows again with the columns in place.
//! 3. The old floors are relined as the paths say. The cuts are believed if they have
//!    [`support`], and leave fewer edits than the plain explanation does.
//!
//! For example, a corridor between two rooms is now two squares longer. The far room has moved by
//! two rows with all its things, which takes many plain edits or one cut. That cut may be anywhere
//! along the corridor, so there are two rival explanations, one for each end of it.

mod costs;
mod path;
mod sketch;
mod support;
mod worth;

use std::collections::BTreeSet;

use self::costs::{Places, SketchCosts};
use self::path::{AllowedCuts, CheapestPaths, Path};
use self::sketch::Sketch;
use self::support::Support;
use super::align::{Alignment, edits_with_shift};
use super::view::FloorView;
use super::{FloorPair, votes};
use crate::compare::{CutFloors, Cuts, OldAndNew, Pictures, Relining};
use crate::edit::{Lines, tied_floors};
use crate::sheet::{Axis, FloorKey, Offset, Sheet};

/// On a small floor, every shift that is this near to the likely ones is tried.
const SHIFT_MARGIN: i32 = 3;
/// How many shifts each sort of feature may suggest.
const MOST_SUGGESTED: usize = 9;
/// How many shifts are tried along one axis, on small floors and on large ones.
const MOST_SHIFTS: [usize; 2] = [32, 8];

/// The two versions of a floor, and how they have been paired.
#[derive(Clone, Copy)]
pub(crate) struct ViewPair<'a> {
    pub old: &'a FloorView<'a>,
    pub new: &'a FloorView<'a>,
    pub pair: FloorPair,
    /// As it was before the floor took the shift of any floor that it is tied to.
    pub alignment: Alignment,
}

struct Group<'a> {
    old_sheet: &'a Sheet,
    floors: Vec<ViewPair<'a>>,
}

/// The search along one axis.
struct AxisSearch {
    /// For each floor. Their lines are those that this axis counts.
    sketches: Vec<OldAndNew<Sketch>>,
    shifts: Vec<i32>,
    allowed: AllowedCuts,
}

/// The groups that were cut, or may have been.
pub(crate) fn find(sheets: OldAndNew<&Sheet>, floors: &[ViewPair]) -> Vec<CutFloors> {
    let mut found = Vec::new();
    let mut searched = BTreeSet::new();
    for floor in floors {
        if searched.contains(&floor.pair.old) || !floor.may_be_cut() {
            continue;
        }
        let old_ties = tied_floors(sheets.old, floor.pair.old);
        let new_ties = tied_floors(sheets.new, floor.pair.new);
        let mut group = Group { old_sheet: sheets.old, floors: floors.to_vec() };
        group
            .floors
            .retain(|it| old_ties.contains(&it.pair.old) && new_ties.contains(&it.pair.new));
        searched.extend(group.old_keys());
        found.extend(group.search());
    }
    found
}

impl Group<'_> {
    fn old_keys(&self) -> Vec<FloorKey> {
        self.floors.iter().map(|floor| floor.pair.old).collect()
    }

    fn search(&self) -> Option<CutFloors> {
        let mut rows = self.along_rows();
        let mut columns = self.along_columns(&rows);
        let mut found = self.cheapest(&rows, &columns);
        // Painting beside a cut can look like lines that were deleted and inserted again.
        if found.best.has_cuts_of_both_signs() && !self.is_supported(&found.best, &rows.sketches) {
            rows.allowed = AllowedCuts::for_gain(found.best.lines_gained(Axis::Y));
            columns.allowed = AllowedCuts::for_gain(found.best.lines_gained(Axis::X));
            found = self.cheapest(&rows, &columns);
        }
        let best = &found.best;
        if best.cuts.is_empty()
            || self.may_be_a_block(best, &rows, &columns)
            || !self.is_supported(best, &rows.sketches)
        {
            return None;
        }
        self.weigh_against_plain(found)
    }

    fn cheapest(&self, rows: &AxisSearch, columns: &AxisSearch) -> CutFloors {
        let guess = rows.cheapest_alone().lowest;
        let mut column_paths = columns.cheapest_after(rows, &guess);
        let row_paths = rows.cheapest_after(columns, &column_paths.lowest);
        if row_paths.lowest != guess {
            column_paths = columns.cheapest_after(rows, &row_paths.lowest);
        }

        let best = relining(&column_paths.lowest, &row_paths.lowest);
        let mut rivals = vec![
            relining(&column_paths.highest, &row_paths.lowest),
            relining(&column_paths.lowest, &row_paths.highest),
        ];
        rivals.retain(|rival| *rival != best);
        CutFloors { floors: self.old_keys(), best, rivals }
    }

    fn along_rows(&self) -> AxisSearch {
        let sketch = |floor: &ViewPair| OldAndNew {
            old: Sketch::of(floor.old, floor.new),
            new: Sketch::of(floor.new, floor.old),
        };
        self.along(Axis::Y, self.floors.iter().map(sketch).collect())
    }

    fn along_columns(&self, rows: &AxisSearch) -> AxisSearch {
        let transposed = |sketches: &OldAndNew<Sketch>| OldAndNew {
            old: sketches.old.transposed(),
            new: sketches.new.transposed(),
        };
        self.along(Axis::X, rows.sketches.iter().map(transposed).collect())
    }

    fn along(&self, axis: Axis, sketches: Vec<OldAndNew<Sketch>>) -> AxisSearch {
        let may_cut = self.floors.iter().any(|floor| floor.may_be_cut_along(axis));
        let allowed = AllowedCuts { insertions: may_cut, deletions: may_cut };
        AxisSearch { sketches, shifts: self.shifts_to_try(axis), allowed }
    }

    /// In ascending order.
    fn shifts_to_try(&self, axis: Axis) -> Vec<i32> {
        let mut likely = vec![Offset::default()];
        let mut voted = Vec::new();
        for &ViewPair { old, new, pair, .. } in &self.floors {
            likely.push(pair.shift);
            likely.push(new.floor.bounds().last - old.floor.bounds().last);
            if let Some((old, new)) = old.picture.extent().zip(new.picture.extent()) {
                likely.extend([new.first - old.first, new.last - old.last]);
            }
            voted.extend(votes::of_things(old, new, MOST_SUGGESTED));
            voted.extend(votes::of_drawing(old, new, MOST_SUGGESTED));
        }
        voted.sort_by_key(|voted| std::cmp::Reverse(voted.votes));
        let likely: Vec<i32> = likely.into_iter().map(|shift| component(shift, axis)).collect();
        let mut wanted = likely.clone();
        wanted.extend(voted.iter().map(|voted| component(voted.shift, axis)));

        let is_small = self.floors.iter().all(ViewPair::is_small);
        if is_small {
            let lowest = likely.iter().fold(0, |lowest, shift| lowest.min(*shift));
            let highest = likely.iter().fold(0, |highest, shift| highest.max(*shift));
            wanted.extend(lowest - SHIFT_MARGIN..=highest + SHIFT_MARGIN);
        }
        let most = MOST_SHIFTS[usize::from(!is_small)];
        let mut shifts = BTreeSet::new();
        for shift in wanted {
            if shifts.len() < most {
                shifts.insert(shift);
            }
        }
        shifts.into_iter().collect()
    }

    /// Whether the floors have gained as many lines as they have lost, be it at other cuts or at
    /// their edges.
    fn has_only_slid(&self, relining: &Relining) -> bool {
        Axis::ALL.into_iter().all(|axis| {
            relining.lines_gained(axis) == 0
                || !self.floors.iter().any(|floor| floor.has_other_length(axis))
        })
    }

    /// A room that was carried through rock, or along a street, gives the same file as lines that
    /// slid. But the new lines then cross nothing except the street.
    fn may_be_a_block(&self, relining: &Relining, rows: &AxisSearch, columns: &AxisSearch) -> bool {
        let is_bare = |lines: Lines| {
            let search = if lines.axis == Axis::Y { rows } else { columns };
            search.sketches.iter().all(|sketches| sketches.old.is_bare_before(lines.first))
        };
        let inserts = relining.cuts.iter().any(|lines| lines.count > 0);
        let mut telling = relining.cuts.iter().filter(|lines| lines.count > 0 || !inserts);
        self.has_only_slid(relining) && telling.all(is_bare)
    }

    fn is_supported(&self, relining: &Relining, sketches: &[OldAndNew<Sketch>]) -> bool {
        let mut support = Support::new(relining);
        for (sketches, floor) in sketches.iter().zip(&self.floors) {
            support.add_floor(sketches, floor.pair.shift);
        }
        support.is_enough()
    }

    /// Keeps the cuts only if they save edits. Digging past the edge of a floor grows it with no
    /// edit of its own, so cuts that save just one edit are only rivals of the plain explanation.
    fn weigh_against_plain(&self, found: CutFloors) -> Option<CutFloors> {
        let plain_edits =
            |floor: &ViewPair| edits_with_shift(floor.old, floor.new, floor.pair.shift);
        let plain: usize = self.floors.iter().map(plain_edits).sum();
        let with_cuts = found.best.cuts.iter().count() + self.edits_left_by(&found.best)?;
        // If lines that slid leave much unexplained, it was only a part of them that moved.
        if self.has_only_slid(&found.best) && 2 * with_cuts > plain {
            return None;
        }
        if with_cuts + 1 < plain {
            return Some(found);
        }
        let shift = self.floors[0].pair.shift;
        let is_plain_sure = self.floors.iter().all(|it| it.pair.is_sure && it.pair.shift == shift);
        if with_cuts >= plain || !is_plain_sure {
            return None;
        }
        let rivals = found.explanations().cloned().collect();
        Some(CutFloors { best: Relining { cuts: Cuts::default(), shift }, rivals, ..found })
    }

    /// `None` if the editor could not have made the cuts.
    fn edits_left_by(&self, relining: &Relining) -> Option<usize> {
        let sheet = relining.cuts.made_in(self.old_sheet, &self.old_keys()).ok()?;
        let pictures = Pictures::new(&sheet);
        let relined = FloorView::all(&sheet, &pictures);
        let edits = |floor: &ViewPair| {
            edits_with_shift(&relined[floor.old.index], floor.new, relining.shift)
        };
        Some(self.floors.iter().map(edits).sum())
    }
}

impl Relining {
    /// How many more lines are inserted along an axis than are deleted.
    fn lines_gained(&self, axis: Axis) -> i32 {
        self.cuts.iter().filter(|lines| lines.axis == axis).map(|lines| lines.count).sum()
    }

    fn has_cuts_of_both_signs(&self) -> bool {
        self.cuts.iter().any(|lines| lines.count > 0)
            && self.cuts.iter().any(|lines| lines.count < 0)
    }
}

impl AxisSearch {
    fn cheapest_alone(&self) -> CheapestPaths {
        let old: Vec<&Sketch> = self.sketches.iter().map(|sketches| &sketches.old).collect();
        self.cheapest(&old, Places::AreIgnored)
    }

    /// The cheapest paths once the other axis has been lined up.
    fn cheapest_after(&self, other: &AxisSearch, its_path: &Path) -> CheapestPaths {
        let mut lined_up = Vec::new();
        for OldAndNew { old, new } in &other.sketches {
            lined_up.push(old.relined(|line| its_path.shift_of(line), new.length()).transposed());
        }
        self.cheapest(&Vec::from_iter(&lined_up), Places::Count)
    }

    fn cheapest(&self, old: &[&Sketch], places: Places) -> CheapestPaths {
        let floors = old.iter().zip(&self.sketches);
        let costs: Vec<_> =
            floors.map(|(old, both)| SketchCosts::new(old, &both.new, places)).collect();
        path::cheapest(&costs, &self.shifts, self.allowed)
    }
}

fn relining(columns: &Path, rows: &Path) -> Relining {
    Relining {
        cuts: columns.cuts(Axis::X).into_iter().chain(rows.cuts(Axis::Y)).collect(),
        shift: Offset { x: columns.first_shift(), y: rows.first_shift() },
    }
}

fn component(offset: Offset, axis: Axis) -> i32 {
    if axis == Axis::X { offset.x } else { offset.y }
}
