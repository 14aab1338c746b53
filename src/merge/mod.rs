//! Merges two versions of a sheet that were both made from a third.
//!
//! The third version is the **base**, and the other two are the **sides**: ours and theirs. A merge
//! has five steps:
//!
//! 1. Each side is [paired](Pairing) with the base, which says which floor and thing is which.
//! 2. The [`lines`] that one side has inserted or deleted are so in the other two versions as well.
//! 3. The [`blocks`] that one side has moved are moved in the other two versions as well.
//! 4. Every version is put **in merged terms**, which are the floors, coordinates and ids of the
//!    merged sheet. Growing a floor, moving a block and renaming a thing are then no differences.
//! 5. What still differs is merged three ways. What only one side changed is taken. What both
//!    changed differently keeps our value, and gets a [`Conflict`] that holds theirs.
//!
//! A thing or a floor that cannot be merged at all is **kept whole** as each side has it, for
//! someone to choose between. The result is written as an edit of our text, with their comments
//! carried into it.

mod blocks;
mod doubts;
mod expects;
mod floors;
mod keys;
mod lines;
mod reopened;
mod rewiring;
mod rules;
mod sides;
mod things;
mod wires;

use rustc_hash::FxHashMap;

use self::blocks::{Carried, SettledBlocks};
use self::doubts::Doubts;
use self::lines::{Relined, with_lines_restored};
use self::reopened::Reopened;
pub use self::rules::ProjectRules;
pub(crate) use self::sides::Sides;
use crate::compare::{Cuts, MovedBlock, Pairing, PairingWithBlocks};
use crate::edit::{Draft, Refusal};
use crate::sheet::limits::Limit;
use crate::sheet::{
    Conflict, ConflictScope, FloorKey, MergeSide, Offset, Place, Rules, Sheet, SheetFormat, Square,
    Thing,
};
use crate::text::{Baseline, CommentEdits, Owner};

/// The notes for a floor's conflicts are spread along a row of this many squares.
const NOTES_IN_A_ROW: usize = 8;

pub struct MergedSheet {
    /// The text of the sheet, with its conflicts written in it.
    pub bytes: Vec<u8>,
    /// What became of each side's floors. It is `None` if one side was taken whole, or if lines
    /// that a side deleted have been put back.
    pub floor_moves: Option<Sides<Vec<FloorMove>>>,
}

/// Where a side's floor is in the merged sheet. The floors are given by index, because an index
/// stays the same when a file is read again, and a key does not.
pub struct FloorMove {
    pub from: usize,
    pub to: usize,
    pub cuts: Cuts,
    /// What to add to a square after the cuts.
    pub shift: Offset,
}

/// Why there is no merged sheet. A conflict is not an error, since it is written in the sheet.
#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    /// The two sides together have more than a sheet may hold.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// An edit that the merge needs, such as growing a floor, was refused.
    #[error("{0}")]
    Refused(Refusal),
    /// The merged keys of the sheet, a floor or an expectation are not valid.
    #[error("{0}")]
    InvalidKeys(String),
}

/// A merge that is under way.
struct Merger<'a> {
    base: &'a Sheet,
    /// The pairing of the base with each side.
    pairings: Sides<Pairing<'a>>,
    /// The rules that each side was edited under.
    rules: Sides<Rules>,
    doubts: Doubts,
    reopened: Reopened<'a>,
    merged: Sheet,
    /// Where each floor of any version is in the merged sheet.
    placements: FxHashMap<FloorKey, FloorPlacement>,
    /// The merged table that each table of the base and of theirs has become. Comments follow this.
    owners: FxHashMap<Owner, Owner>,
    /// The notes that hold conflicts. They are written after all the other things.
    notes: Vec<Thing>,
    /// The greatest `pair` that any conflict has so far.
    last_pair: u32,
}

/// The merged floor that a floor has become, and what to add to its squares.
#[derive(Clone, Copy)]
struct FloorPlacement {
    floor: FloorKey,
    offset: Offset,
}

/// Merges `ours` and `theirs`. If there is no `base`, the two were made separately.
///
/// `project` says which fields of the game's own kinds are links and squares. `run_both` must run
/// the two functions that it is given, and may run them at once.
pub fn merge(
    base: Option<&Baseline>,
    ours: &Baseline,
    theirs: &Baseline,
    project: &ProjectRules,
    mut run_both: impl FnMut(&mut dyn FnMut(), &mut (dyn FnMut() + Send)),
) -> Result<MergedSheet, MergeError> {
    let empty = Baseline::default();
    let base = base.unwrap_or(&empty);
    let files = Sides { ours, theirs };
    if let Some(file) = only_changed_file(base, files) {
        return Ok(MergedSheet { bytes: file.write(file.sheet()), floor_moves: None });
    }

    let sheets = files.map(Baseline::sheet);
    let format = sheets.ours.format.max(sheets.theirs.format);
    let merged_rules = project.for_merged_sheet(sheets);
    let base_sheet = comparable(base.sheet(), format, &merged_rules)?;
    let side_sheets = Sides::try_from_fn(|side| comparable(sheets[side], format, &merged_rules))?;

    let (mut pairings, mut blocks) = split(Sides::from_fn_at_once(&mut run_both, |side| {
        PairingWithBlocks::between(&base_sheet, &side_sheets[side])
    }));
    let restored = with_lines_restored(&pairings).map_err(MergeError::Refused)?;
    if let Some(sheets) = &restored {
        (pairings, blocks) = split(Sides::from_fn_at_once(&mut run_both, |side| {
            PairingWithBlocks::between(&base_sheet, &sheets[side])
        }));
    }
    let mut doubts = Doubts::default();
    let relined = Relined::of(&pairings, &mut doubts).map_err(MergeError::Refused)?;
    if let Some(relined) = &relined {
        (pairings, blocks) =
            split(Sides::from_fn_at_once(&mut run_both, |side| relined.pairing(side)));
    }

    let blocks = SettledBlocks::of(&pairings, blocks);
    doubts.add_blocks(&pairings, &blocks.own);
    let carried = Carried::of(&pairings, &blocks).map_err(MergeError::Refused)?;
    if let Some(carried) = &carried {
        pairings = Sides::from_fn_at_once(&mut run_both, |side| carried.pairing(side));
    }

    let mut merger = Merger::new(pairings, project.for_sides(sheets), doubts, format);
    merger.merge_all()?;
    let mut floor_moves = None;
    if restored.is_none() {
        floor_moves = Some(Sides::from_fn(|side| merger.floor_moves(side, relined.as_ref())));
    }
    let comments = CommentEdits::between(base, ours, theirs, |owner| merger.merged_owner(owner));
    let bytes = ours.write_with_comments(&merger.merged, &comments, run_both);
    Ok(MergedSheet { bytes, floor_moves })
}

fn split(found: Sides<PairingWithBlocks>) -> (Sides<Pairing>, Sides<Vec<MovedBlock>>) {
    let Sides { ours, theirs } = found;
    let pairings = Sides { ours: ours.pairing, theirs: theirs.pairing };
    (pairings, Sides { ours: ours.blocks, theirs: theirs.blocks })
}

/// The file to take whole, if one side has changed nothing or the two sides are the same.
fn only_changed_file<'a>(base: &Baseline, files: Sides<&'a Baseline>) -> Option<&'a Baseline> {
    if files.theirs.is_same_file(base) || files.theirs.is_same_file(files.ours) {
        Some(files.ours)
    } else if files.ours.is_same_file(base) {
        Some(files.theirs)
    } else {
        None
    }
}

/// A copy of a version that is in the merged sheet's format, and is read by its rules.
fn comparable(sheet: &Sheet, format: SheetFormat, rules: &Rules) -> Result<Sheet, MergeError> {
    let mut sheet = sheet.clone();
    sheet.bind_kinds(rules);
    if sheet.format < format {
        Draft::build(&mut sheet, |draft| draft.raise_format(format))
            .map_err(MergeError::Refused)?;
        sheet.bind_kinds(rules);
    }
    Ok(sheet)
}

/// The greatest `pair` among the conflicts that an earlier merge left in a sheet, or 0.
fn greatest_pair(sheet: &Sheet) -> u32 {
    let mut greatest = 0;
    for conflict in sheet.things.values().flat_map(|thing| &thing.conflicts) {
        if let Conflict::Version { pair, .. } = conflict {
            greatest = greatest.max(*pair);
        }
    }
    greatest
}

impl<'a> Merger<'a> {
    fn new(
        pairings: Sides<Pairing<'a>>,
        rules: Sides<Rules>,
        doubts: Doubts,
        format: SheetFormat,
    ) -> Self {
        Self {
            base: pairings.ours.old,
            reopened: Reopened::of(&pairings),
            last_pair: greatest_pair(pairings.ours.new).max(greatest_pair(pairings.theirs.new)),
            pairings,
            rules,
            doubts,
            merged: Sheet { format, ..Sheet::default() },
            placements: FxHashMap::default(),
            owners: FxHashMap::default(),
            notes: Vec::new(),
        }
    }

    fn merge_all(&mut self) -> Result<(), MergeError> {
        self.merge_floors()?;
        let ids = self.merge_ids();
        self.merge_things(&ids);
        self.mark_floors_in_doubt();
        self.merge_expects(&ids)?;
        self.merge_sheet_keys()?;
        for note in self.notes.drain(..) {
            self.merged.push_thing(note);
        }
        Ok(())
    }

    fn merge_sheet_keys(&mut self) -> Result<(), MergeError> {
        let mut base = self.base.to_table();
        self.reopened.forget_sheet_keys(&mut base);
        let sides = self.sheets().map(Sheet::to_table);
        let merged = keys::merge(&base, &sides, ConflictScope::Sheet);
        self.merged.set_table(merged.table).map_err(MergeError::InvalidKeys)?;
        for conflict in merged.conflicts {
            self.note_on_sheet(conflict);
        }
        Ok(())
    }

    fn sheets(&self) -> Sides<&'a Sheet> {
        Sides { ours: self.pairings.ours.new, theirs: self.pairings.theirs.new }
    }

    fn merged_owner(&self, owner: Owner) -> Owner {
        self.owners.get(&owner).copied().unwrap_or(owner)
    }

    fn floor_moves(&self, side: MergeSide, relined: Option<&Relined>) -> Vec<FloorMove> {
        let mut moves = Vec::new();
        for (from, floor) in self.sheets()[side].floors.iter().enumerate() {
            if let Some(placement) = self.placements.get(&floor.handle)
                && let Some(to) = self.merged.floor_index(placement.floor)
            {
                // The floor may have been grown since it was read, to make room for a block.
                let shift = floor.shift_since_read + placement.offset;
                let cuts = relined.and_then(|relined| relined.made.get(&floor.handle));
                moves.push(FloorMove { from, to, cuts: cuts.cloned().unwrap_or_default(), shift });
            }
        }
        moves
    }

    /// A conflict for each side's version of a thing or a floor that is kept whole. The two have a
    /// new `pair` number in common.
    fn new_version_conflicts(&mut self, of: ConflictScope) -> Sides<Conflict> {
        self.last_pair = self.last_pair.saturating_add(1);
        Sides::from_fn(|side| Conflict::Version { of, side, pair: self.last_pair })
    }

    /// Adds a note for a conflict that belongs to no floor. It goes on the first floor.
    fn note_on_sheet(&mut self, conflict: Conflict) {
        self.note_on_floor(self.merged.floors[0].handle, conflict);
    }

    /// Adds a note for a conflict that has no square of its own.
    fn note_on_floor(&mut self, floor: FloorKey, conflict: Conflict) {
        let place = self.place_for_note(floor);
        self.notes.push(conflict.on_note(place));
    }

    /// The floor's first open square, or a square just east of it if a recent note is there.
    fn place_for_note(&self, key: FloorKey) -> Place {
        let floor = self.merged.floor(key);
        let first_open = floor.and_then(|floor| floor.grid.nearest_open(Square::default()));
        let first = first_open.unwrap_or_default();
        let recent = &self.notes[self.notes.len().saturating_sub(NOTES_IN_A_ROW)..];
        for x in (first.x..).take(NOTES_IN_A_ROW) {
            let place = Square::new(x, first.y).on(key);
            if recent.iter().all(|note| note.place() != place) {
                return place;
            }
        }
        first.on(key)
    }
}
