//! What belongs to the open sheet: the document, and everything that points into it.

use std::sync::Arc;

use super::{FloorSet, Pacing, Selection, SimulatedMonster, Vantage, View, facing_on};
use crate::checks::{CheckedDocument, Fault, Revision};
use crate::compare::Difference;
use crate::edit::Snapshot;
use crate::edit::paint::Brush;
use crate::editor::Command;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Direction, FloorPositions, Link, Place, Square, Terrain, ThingKey};
use crate::text::ReadError;
use crate::travel::play::{Fights, Necessity, UnlockOrder};

pub struct OpenSheet {
    pub checked: CheckedDocument,
    /// The name of the sheet's file, which the top bar shows.
    pub title: String,
    /// How many sheets were open before this one. Revisions start again with each.
    pub serial: u64,
    pub cursor: Place,
    /// The way that the cursor last moved, which is the way that the view from it looks.
    pub facing: Direction,
    /// Set in first person.
    pub vantage: Option<Vantage>,
    pub selection: Option<Selection>,
    pub brush: Brush,
    pub view: View,
    /// It is kept while the user draws.
    pub monster: Option<SimulatedMonster>,
    /// The last that the worker found. It stays, while the next is pending.
    pub order: Option<OrderReport>,
    pub pacing: Pacing,
    /// The sheet as the last commit has it, while what differs from that is marked.
    pub committed: Option<Arc<Snapshot>>,
    /// The last that the worker found. It stays, while the next is pending.
    pub changes: Option<ChangeReport>,
    /// The fault that was last jumped to. It may be gone, so use it through
    /// `CheckedDocument::look_up`.
    pub focus: Option<Fault>,
    /// What is wrong with the sheet's file or its rules file, for as long as it is.
    pub file_error: Option<String>,
    pub disk_change: Option<DiskChange>,
    /// Set while the file is gone or broken, so that the editor has the only copy.
    pub is_only_copy: bool,
    /// Which of the things on one square the commands act on.
    pub(in crate::editor) chosen: Option<ThingKey>,
    /// For `repeat`, with its count.
    pub(in crate::editor) last_edit: Option<(Command, usize)>,
    pub(super) dropped_steps_seen: usize,
    /// The revision that the cursor and the rest are true of, and where each floor lay then.
    pub(super) followed: (Revision, FloorPositions),
}

/// The order in which the sheet unlocked at one revision.
pub struct OrderReport {
    pub revision: Revision,
    pub order: Option<UnlockOrder>,
    /// Each stage in words, or else why there is no order.
    pub lines: Vec<String>,
}

/// What differed from the last commit at one revision.
pub struct ChangeReport {
    pub revision: Revision,
    /// Each with its line of text.
    pub differences: Vec<(Difference, String)>,
}

impl ChangeReport {
    /// The number of the first difference that marks a place.
    pub fn at(&self, place: Place) -> Option<usize> {
        let marks = |it: &Difference| {
            it.floor == Some(place.floor) && it.areas.iter().any(|area| area.contains(place.square))
        };
        self.differences.iter().position(|(difference, _)| marks(difference))
    }
}

impl OrderReport {
    pub fn new(plan: &Plan, revision: Revision, found: Result<UnlockOrder, &str>) -> Self {
        let lines =
            found.as_ref().map_or_else(|why| vec![(*why).to_owned()], |order| order.lines(plan));
        Self { revision, order: found.ok(), lines }
    }
}

/// A newer version on disk that has not been loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiskChange {
    /// New rules apply once the user has finished what they are doing.
    RulesDeferred,
    /// The file is loaded once the user has finished what they are doing.
    SheetDeferred,
    /// Loading the file would replace unsaved work.
    Conflict,
}

impl OpenSheet {
    pub(super) fn new(checked: CheckedDocument, title: String) -> Self {
        let first = &checked.sheet().floors[0];
        let open = first.grid.nearest_open(Square::default()).unwrap_or_default().on(first.handle);
        let cursor = checked.plan().start().map_or(open, |(_, start)| start.place());
        Self {
            cursor,
            facing: facing_on(checked.plan(), cursor, Direction::East),
            vantage: None,
            followed: (checked.revision(), FloorPositions::of(checked.sheet())),
            checked,
            title,
            serial: 0,
            selection: None,
            brush: Terrain::Floor.into(),
            view: View::default(),
            monster: None,
            order: None,
            pacing: Pacing::default(),
            committed: None,
            changes: None,
            focus: None,
            file_error: None,
            disk_change: None,
            is_only_copy: false,
            chosen: None,
            last_edit: None,
            dropped_steps_seen: 0,
        }
    }

    /// The floor that the cursor is on.
    pub fn floor(&self) -> FloorPlan<'_> {
        self.checked.plan().floor(self.cursor.floor)
    }

    /// What a `sheet/id` calls this sheet, if its file has such a name.
    pub(crate) fn sheet_name(&self) -> Option<&str> {
        self.title.strip_suffix(Link::SHEET_EXTENSION)
    }

    /// The order in which the sheet unlocks, while that is shown.
    pub(crate) fn shown_order(&self) -> Option<&OrderReport> {
        self.order.as_ref().filter(|_| self.view.shows_order)
    }

    /// Which packs are forced, unless the sheet has been edited since that was found.
    pub(in crate::editor) fn current_fights(&self) -> Option<&Arc<Fights>> {
        let report = self.pacing.fights.as_ref()?;
        if report.revision == self.checked.play_revision() { Some(&report.fights) } else { None }
    }

    /// For each line of the order of unlocking, how many fights of each sort it has.
    pub(crate) fn fights_by_stage(&self) -> Vec<Vec<(Necessity, usize)>> {
        let Some(report) = &self.order else { return Vec::new() };
        match (&report.order, &self.pacing.fights) {
            (Some(order), Some(fights)) => fights.by_stage(order, report.lines.len()),
            _ => vec![Vec::new(); report.lines.len()],
        }
    }

    /// Shuts whatever lists something other than the faults under the map.
    pub(in crate::editor) fn shut_lists(&mut self) {
        self.view.shows_order = false;
        self.committed = None;
        self.changes = None;
        self.pacing.shut_panel();
        self.pacing.hide_refuge();
    }

    /// Whether quitting now would lose something.
    pub fn has_unsaved_work(&self) -> bool {
        self.checked.document().is_modified() || self.is_only_copy
    }

    /// Closes the undo step that is under way.
    pub fn end_step(&mut self) {
        self.checked.end_step(Some(self.cursor));
    }

    /// Reads other bytes as the sheet, in one undo step.
    pub fn replace_text(&mut self, bytes: Vec<u8>) -> Result<(), ReadError> {
        self.end_step();
        self.checked.reload(bytes)?;
        // The same squares may now be another part of the map.
        self.selection = None;
        self.follow_changes();
        self.end_step();
        Ok(())
    }

    /// Keeps the cursor, the view, the selection and the monster on their squares after growth, a
    /// deleted floor, an undo or a reload. Returns whether the sheet has changed since the last
    /// call.
    pub fn follow_changes(&mut self) -> bool {
        let sheet = self.checked.sheet();
        if self.followed.0 == self.checked.revision() {
            return false;
        }
        let (_, before) = std::mem::replace(
            &mut self.followed,
            (self.checked.revision(), FloorPositions::of(sheet)),
        );
        let cursor = before.carry(self.cursor, sheet);
        let shift = cursor.square - self.cursor.square;
        self.cursor = cursor;
        self.view.corner = self.view.corner + shift;
        if let Some(selection) = &mut self.selection {
            (selection.anchor, selection.head) = (selection.anchor + shift, selection.head + shift);
            if !before.has_floors_of(sheet) {
                selection.floors = FloorSet::default();
            }
        }
        if let Some(vantage) = &mut self.vantage {
            vantage.at = before.carry(vantage.at, sheet);
        }
        let is_a_pack = |key| sheet.thing(key).is_some_and(|thing| !thing.members.is_empty());
        if self.pacing.fled_pack.is_some_and(|key| !is_a_pack(key)) {
            self.pacing.hide_refuge();
        }
        if let Some(monster) = &mut self.monster {
            monster.from = before.carry(monster.from, sheet);
            monster.goal = monster.goal.map(|goal| before.carry(goal, sheet));
            monster.update(self.checked.plan());
        }
        true
    }

    /// Whether any floor has shifted or gone since [`OpenSheet::follow_changes`] was last called.
    pub(super) fn have_floors_moved(&self) -> bool {
        self.followed.0 != self.checked.revision()
            && self.followed.1 != FloorPositions::of(self.checked.sheet())
    }

    /// The numbers of the floors that have shifted since [`OpenSheet::follow_changes`] was last
    /// called.
    pub(super) fn shifted_floors(&self) -> Vec<usize> {
        self.followed.1.shifted_floors(self.checked.sheet()).collect()
    }
}
