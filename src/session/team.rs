//! What the open sheet has to do with other files of its project: those that name it, and its last commit.

use std::sync::Arc;

use super::file::{SheetFile, title};
use crate::edit::Snapshot;
use crate::editor::{Choice, Effect, OpenSheet, Outcome, Question, Reply};
use crate::sheet::{Id, words};
use crate::store::{self, git};

impl SheetFile {
    pub(super) fn offer_relink(&mut self, old: &Id, new: &Id) {
        let others = words::list(store::sheets_waiting_on(&self.path, old.as_str()).iter().map(|other| title(other)));
        if !others.is_empty() {
            let text = format!("`{old}` is named in {others} too.\nChange it to `{new}` there?");
            let relink = Choice::Confirm(Effect::Relink(old.clone(), new.clone()));
            let answers = vec![('y', "change it, and save this sheet too", relink), ('n', "leave it", Choice::Nothing)];
            self.replies.push(Reply::Ask(Question { text, answers }));
        }
    }

    /// This sheet is saved first, so that the others never name an id that is not on the disk.
    pub(super) fn relink(&mut self, open: &mut OpenSheet, old: &Id, new: &Id) -> Outcome {
        self.save(open).map_err(|error| format!("NOT SAVED, and no other sheet was changed. {error}"))?;
        let mended =
            store::relink_siblings(&self.path, old.as_str(), new).map_err(|error| self.shortened(error).to_string())?;
        self.replies.push(Reply::SayAlso(match mended.is_empty() {
            true => format!("no other sheet names `{old}`"),
            false => format!("mended {}", words::list(mended.iter().map(|other| title(other)))),
        }));
        Ok(())
    }

    pub(super) fn read_last_commit(&self, open: &mut OpenSheet) -> Outcome {
        let bytes = git::last_committed(&self.path).map_err(|error| self.shortened(error).to_string())?;
        let committed = Snapshot::read(bytes, open.checked.document().project_rules());
        open.committed = Some(Arc::new(committed.map_err(|error| format!("the last commit cannot be read: {error}"))?));
        Ok(())
    }
}
