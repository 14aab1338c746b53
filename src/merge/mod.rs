//! Merges two versions of a sheet that were both made from a third.
//!
//! Each side is [paired](Pairing) with the base. Every version is then put into the merged sheet's
//! terms, which are its floors, its squares and its ids, so that growing, moving a block and
//! renaming are no longer differences. What is left is merged three ways: what only one side
//! changed is taken, and what both changed differently is a [`Conflict`]. The result is written as
//! an edit of our text, with their comments carried into it.

mod blocks;
mod doubts;
mod expects;
mod floors;
mod frames;
mod keys;
mod reopened;
mod rewiring;
mod rules;
mod squares;
mod things;
mod wires;

use rustc_hash::FxHashMap;

use self::blocks::Carried;
use self::doubts::Doubts;
use self::reopened::Reopened;
pub use self::rules::ProjectRules;
use crate::compare::Pairing;
use crate::edit::{Draft, Refusal};
use crate::sheet::{
    Conflict, ConflictScope, FloorKey, MergeSide, Offset, Place, Rules, Sheet, SheetFormat, Square,
    Thing,
};
use crate::text::{Baseline, CommentEdits, Owner};

pub struct MergedSheet {
    /// With its conflicts written in it.
    pub bytes: Vec<u8>,
    /// What became of our floors, and of theirs. `None` if one side was taken whole.
    pub floor_moves: Option<[Vec<FloorMove>; 2]>,
}

/// Where a side's floor is in the merged sheet. The floors are given by index, which holds when a
/// file is read again.
pub struct FloorMove {
    pub from: usize,
    pub to: usize,
    pub shift: Offset,
}

/// One of something for each side.
#[derive(Debug, Clone, Copy, Default)]
struct Sides<T> {
    ours: T,
    theirs: T,
}

/// A merge that is under way.
struct Merger<'a> {
    base: &'a Sheet,
    /// From the base to each side.
    pairings: Sides<Pairing<'a>>,
    merged: Sheet,
    /// For each floor of any version, the merged floor that it is, and what to add to its squares.
    placements: FxHashMap<FloorKey, (FloorKey, Offset)>,
    /// For each table of the base and of theirs, the merged table that it is.
    owners: FxHashMap<Owner, Owner>,
    /// The rules that each side was edited under.
    rules: Sides<Rules>,
    doubts: Doubts,
    reopened: Reopened<'a>,
    /// The notes that hold conflicts. They go after all the things.
    notes: Vec<Thing>,
    /// The greatest `pair` that a conflict has.
    last_pair: u32,
}

/// With no `base`, the two were made apart. `project` says which fields of the game's own kinds are
/// links and squares. `both` may run its two functions at once.
pub fn merge(
    base: Option<&Baseline>,
    ours: &Baseline,
    theirs: &Baseline,
    project: &ProjectRules,
    mut both: impl FnMut(&mut dyn FnMut(), &mut (dyn FnMut() + Send)),
) -> Result<MergedSheet, Refusal> {
    let nothing = Baseline::default();
    let base = base.unwrap_or(&nothing);
    for (idle, busy) in [(theirs, ours), (ours, theirs)] {
        if idle.is_same_file(base) || idle.is_same_file(busy) {
            return Ok(MergedSheet { bytes: busy.write(busy.sheet()), floor_moves: None });
        }
    }
    let format = ours.sheet().format.max(theirs.sheet().format);
    // All three are read by one set of kinds, which has those that only one side has defined.
    let rules =
        rules::with_sheet(&rules::with_sheet(&project.merged, theirs.sheet()), ours.sheet());
    let [before, our_sheet, their_sheet] =
        [base, ours, theirs].map(|version| comparable(version.sheet(), format, &rules));
    let (before, our_sheet, their_sheet) = (before?, our_sheet?, their_sheet?);
    let conflicts = [&our_sheet, &their_sheet]
        .into_iter()
        .flat_map(|it| it.things.values())
        .flat_map(|it| &it.conflicts);
    let pairs = conflicts
        .filter_map(|it| if let Conflict::Version { pair, .. } = it { Some(*pair) } else { None });
    let (mut to_ours, mut to_theirs) = (None, None);
    let mut blocks = Sides::default();
    let compare = |side| {
        let (pairing, blocks) = Pairing::with_blocks(&before, side);
        (Some(pairing), blocks)
    };
    both(&mut || (to_ours, blocks.ours) = compare(&our_sheet), &mut || {
        (to_theirs, blocks.theirs) = compare(&their_sheet)
    });
    let mut pairings = Sides { ours: to_ours, theirs: to_theirs }
        .map(|pairing| pairing.expect("`both` runs both"));
    let shared = blocks::settle(&pairings, &mut blocks);
    let doubts = Doubts::of(&pairings, &blocks);
    let carried = Carried::of(&pairings, &blocks, &shared)?;
    if let Some(carried) = &carried {
        let Sides { ours, theirs } = &mut pairings;
        both(&mut || *ours = carried.pairing(MergeSide::Ours), &mut || {
            *theirs = carried.pairing(MergeSide::Theirs)
        });
    }
    let mut merger = Merger {
        base: pairings.ours.old,
        reopened: Reopened::of(&pairings),
        pairings,
        merged: Sheet { format, ..Sheet::default() },
        placements: FxHashMap::default(),
        owners: FxHashMap::default(),
        rules: Sides {
            ours: rules::with_sheet(&project.ours, ours.sheet()),
            theirs: rules::with_sheet(&project.theirs, theirs.sheet()),
        },
        doubts,
        notes: Vec::new(),
        last_pair: pairs.max().unwrap_or(0),
    };
    merger.merge_floors()?;
    let names = merger.merge_things();
    merger.mark_floors_in_doubt();
    let mut conflicts = merger.merge_expects(&names)?;
    let mut base_keys = before.to_table();
    merger.reopened.forget_sheet_keys(&mut base_keys);
    let (table, clashes) =
        keys::merge(&base_keys, merger.sheets().map(Sheet::to_table), ConflictScope::Sheet);
    merger.merged.set_table(table)?;
    conflicts.extend(clashes);
    for conflict in conflicts {
        merger.note_on_floor(merger.merged.floors[0].handle, conflict);
    }
    let floor_moves = Some(MergeSide::BOTH.map(|side| merger.floor_moves(side)));
    let Merger { mut merged, notes, owners, .. } = merger;
    for note in notes {
        merged.push_thing(note);
    }
    let comments = CommentEdits::between(base, ours, theirs, |owner| {
        owners.get(&owner).copied().unwrap_or(owner)
    });
    Ok(MergedSheet { bytes: ours.write_with_comments(&merged, &comments, both), floor_moves })
}

fn comparable(sheet: &Sheet, format: SheetFormat, rules: &Rules) -> Result<Sheet, Refusal> {
    let mut sheet = sheet.clone();
    sheet.bind_kinds(rules);
    if sheet.format < format {
        Draft::build(&mut sheet, |draft| draft.raise_format(format))?;
        sheet.bind_kinds(rules);
    }
    Ok(sheet)
}

impl<'a> Merger<'a> {
    fn sheets(&self) -> Sides<&'a Sheet> {
        Sides { ours: self.pairings.ours.new, theirs: self.pairings.theirs.new }
    }

    fn floor_moves(&self, side: MergeSide) -> Vec<FloorMove> {
        let moves = self.sheets()[side].floors.iter().enumerate().filter_map(|(from, floor)| {
            let (key, shift) = *self.placements.get(&floor.handle)?;
            let shift = shift + floor.shift_since_read;
            Some(FloorMove {
                from,
                to: self.merged.floors.iter().position(|it| it.handle == key)?,
                shift,
            })
        });
        moves.collect()
    }

    /// The conflicts that tie each side's version of one thing or floor together.
    fn versions(&mut self, of: ConflictScope) -> Sides<Conflict> {
        self.last_pair = self.last_pair.saturating_add(1);
        Sides::from_fn(|side| Conflict::Version { of, side, pair: self.last_pair })
    }

    /// Puts a conflict that has no square of its own on one of the floor's first open squares.
    fn note_on_floor(&mut self, key: FloorKey, conflict: Conflict) {
        let first = self
            .merged
            .floor(key)
            .and_then(|floor| floor.grid.nearest_open(Square::default()))
            .unwrap_or_default();
        let row = (0..8).map(|x| (first + Offset { x, y: 0 }).on(key));
        let is_free =
            |place: &Place| self.notes.iter().rev().take(8).all(|note| note.place() != *place);
        let place = row.into_iter().find(is_free).unwrap_or(first.on(key));
        self.notes.push(conflict.on_note(place));
    }
}

impl<T> Sides<T> {
    fn from_fn(mut make: impl FnMut(MergeSide) -> T) -> Self {
        Self { ours: make(MergeSide::Ours), theirs: make(MergeSide::Theirs) }
    }

    fn map<U>(self, mut change: impl FnMut(T) -> U) -> Sides<U> {
        Sides { ours: change(self.ours), theirs: change(self.theirs) }
    }

    fn as_ref(&self) -> Sides<&T> {
        Sides { ours: &self.ours, theirs: &self.theirs }
    }
}

impl<T: PartialEq> Sides<T> {
    /// The version that is not `base`, unless both differ from it and from each other.
    fn merged(self, base: &T) -> Option<T> {
        match self {
            Self { ours, theirs } if theirs == *base || theirs == ours => Some(ours),
            Self { ours, theirs } if ours == *base => Some(theirs),
            _ => None,
        }
    }
}

impl<T> std::ops::Index<MergeSide> for Sides<T> {
    type Output = T;

    fn index(&self, side: MergeSide) -> &T {
        side.pick(&self.ours, &self.theirs)
    }
}

impl<T> std::ops::IndexMut<MergeSide> for Sides<T> {
    fn index_mut(&mut self, side: MergeSide) -> &mut T {
        side.pick(&mut self.ours, &mut self.theirs)
    }
}
