//! Keeps the other sheets of the folder in step with the ids of this one's things.

use super::file::{SheetFile, title};
use crate::editor::{Choice, Effect, OpenSheet, Outcome, Question, Reply};
use crate::sheet::{Id, words};
use crate::store::{IdChanges, Relink};

impl SheetFile {
    /// Records that the thing which is now `new` was `old`.
    pub(crate) fn note_rename(&mut self, open: &OpenSheet, old: &Id, new: &Id) -> Outcome {
        self.renames.add(open.checked.plan().named(new.as_str())?.0, old, new);
        Ok(())
    }

    /// Records that the other sheets are to follow the thing which is now `new`, at each save
    /// from now on.
    pub(crate) fn note_relink(&mut self, open: &OpenSheet, old: &Id, new: &Id) -> Outcome {
        self.renames.relink(open.checked.plan().named(new.as_str())?.0, old);
        Ok(())
    }

    pub(super) fn offer_relink(&mut self, open: &OpenSheet, old: &Id, new: &Id) -> Outcome {
        self.note_rename(open, old, new)?;
        let (thing, _) = open.checked.plan().named(new.as_str())?;
        let Some(old) = self.renames.known_as(thing).filter(|old| *old != new).cloned() else {
            return Ok(());
        };
        let changes = IdChanges::from([(old.clone(), new.clone())]);
        let relink = Relink::prepare(&self.path, &changes);
        if let Some(unreadable) = self.name_unreadable(&relink, &changes) {
            return Err(format!("{unreadable}; mend that, then run :relink {old} {new}"));
        }
        if let Some(others) = name_sheets(&relink) {
            let text = format!("`{old}` is named in {others} too.\nChange it to `{new}` there?");
            let relink = Choice::Confirm(Effect::Relink(old, new.clone()));
            let answers = vec![
                ('y', "change it, and save this sheet too", relink),
                ('n', "leave it", Choice::Nothing),
            ];
            self.replies.push(Reply::Ask(Question { text, answers }));
        }
        Ok(())
    }

    pub(super) fn relink(&mut self, open: &mut OpenSheet, old: &Id, new: &Id) -> Outcome {
        let before = self.renames.clone();
        self.note_relink(open, old, new)?;
        match self.save_with_other_sheets(open) {
            Ok(Some(others)) => self.replies.push(Reply::SayAlso(format!("mended {others}"))),
            Ok(None) => self.replies.push(Reply::SayAlso(format!("no other sheet names `{old}`"))),
            Err(cause) => {
                self.renames = before;
                return Err(cause);
            }
        }
        Ok(())
    }

    /// Saves any unsaved work, and mends the other sheets. Returns the names of those that it
    /// changed.
    ///
    /// If one of them cannot be read, nothing is written. This sheet is saved first, so that the
    /// others never name an id that is not on the disk.
    pub(super) fn save_with_other_sheets(
        &mut self,
        open: &mut OpenSheet,
    ) -> Outcome<Option<String>> {
        let changes = self.renames.due(open.checked.sheet());
        let relink =
            self.prepare(&changes).map_err(|cause| format!("{cause}; nothing was changed"))?;
        if open.has_unsaved_work() {
            self.save(open).map_err(|error| error.to_string())?;
        }
        self.write_other_sheets(&relink, &changes)
    }

    /// Call it after a save. An undo or a redo may have changed an id that the other sheets were
    /// relinked to.
    pub(super) fn update_other_sheets(&mut self, open: &OpenSheet) -> Outcome {
        let changes = self.renames.due(open.checked.sheet());
        let relink = self
            .prepare(&changes)
            .map_err(|cause| format!("saved, but {cause}; mend that and save again"))?;
        if let Some(others) = self.write_other_sheets(&relink, &changes)? {
            self.replies.push(Reply::SayAlso(format!("mended {others}")));
        }
        Ok(())
    }

    /// What to tell a caller with no screen about the old ids that other sheets still name.
    pub(crate) fn advice_on_renames(&self, open: &OpenSheet) -> Vec<String> {
        let mut advice = Vec::new();
        let mut needed = IdChanges::new();
        for (old, new) in self.renames.all(open.checked.sheet()) {
            let change = IdChanges::from([(old.clone(), new.clone())]);
            let relink = Relink::prepare(&self.path, &change);
            let mut facts = Vec::new();
            if let Some(others) = name_sheets(&relink) {
                facts.push(format!("`{old}` is still named in {others}"));
            }
            if let Some(unreadable) = self.name_unreadable(&relink, &change) {
                facts.push(format!("{unreadable}, so mend that first"));
            }
            if !facts.is_empty() {
                advice.push(facts.join("; "));
                needed.insert(old, new);
            }
        }
        let commands: Vec<_> =
            needed.iter().map(|(old, new)| format!("`relink {old} {new}`")).collect();
        match (advice.as_mut_slice(), commands.as_slice()) {
            ([], _) => {}
            ([line], [command]) => *line += &format!("; the command {command} changes it there"),
            // One at a time, a thing could be taken for the one whose old id it has.
            _ => advice.push(format!(
                "these commands change them there, if one `apply` has them all: {}",
                commands.join(" ")
            )),
        }
        advice
    }

    fn prepare(&self, changes: &IdChanges) -> Outcome<Relink> {
        let relink = Relink::prepare(&self.path, changes);
        match self.name_unreadable(&relink, changes) {
            Some(unreadable) => Err(unreadable),
            None => Ok(relink),
        }
    }

    fn write_other_sheets(
        &mut self,
        relink: &Relink,
        changes: &IdChanges,
    ) -> Outcome<Option<String>> {
        if let Err(error) = relink.write() {
            return Err(format!(
                "this sheet is saved, but the others still name {}: {}",
                name_old_ids(changes),
                self.shortened(error)
            ));
        }
        self.renames.mark_written(changes);
        Ok(name_sheets(relink))
    }

    fn name_unreadable(&self, relink: &Relink, changes: &IdChanges) -> Option<String> {
        let first = self.shortened(relink.unreadable.first()?.clone());
        let sheets = words::list(relink.unreadable.iter().map(|error| title(&error.path)));
        Some(format!("{sheets} may name {}, and cannot be read ({first})", name_old_ids(changes)))
    }
}

fn name_sheets(relink: &Relink) -> Option<String> {
    let names = words::list(relink.sheets().map(title));
    if names.is_empty() { None } else { Some(names) }
}

fn name_old_ids(changes: &IdChanges) -> String {
    words::list(changes.keys().map(|old| format!("`{old}`")))
}
