//! Reads and writes the project's stamps for the editor.

use super::file::SheetFile;
use crate::editor::{Choice, Effect, OpenSheet, Outcome, Question, Reply};
use crate::store::{self, Expected, SaveError, stamps};

impl SheetFile {
    /// A stamp that cannot be read is named, and the rest are still offered.
    pub(super) fn read_stamps(&mut self, open: &OpenSheet, wanted: Option<&str>) -> Outcome {
        let mut read = Vec::new();
        let mut unreadable = None;
        for stamp in stamps::all(&self.path, open.checked.document().project_rules()) {
            match stamp {
                Ok(stamp) => read.push(stamp),
                Err(error) if wanted.is_none_or(|name| store::sheet_name(&error.path) == name) => {
                    unreadable = Some(error)
                }
                Err(_) => {}
            }
        }
        if wanted.is_none() || unreadable.is_none() {
            self.replies.push(Reply::Stamps(read, wanted.map(str::to_owned)));
        }
        unreadable.map_or(Ok(()), |error| Err(self.shortened(error).to_string()))
    }

    pub(super) fn keep_stamp(
        &mut self,
        name: &str,
        text: &str,
        about: &str,
        force: bool,
    ) -> Outcome {
        let path = stamps::path(&self.path, name);
        // If this fails, the save says why.
        _ = path.parent().map(std::fs::create_dir_all);
        match store::save(
            &path,
            text.as_bytes(),
            if force { Expected::Anything } else { Expected::NoFile },
        ) {
            Ok(()) => self.replies.push(Reply::Say(format!(
                "kept {}: {about}",
                self.folder.shorten(&path).display()
            ))),
            Err(SaveError::Failed(error)) => return Err(self.shortened(error).to_string()),
            Err(SaveError::Conflict(_)) => {
                let again = Effect::KeepStamp {
                    name: name.to_owned(),
                    text: text.to_owned(),
                    about: about.to_owned(),
                    force: true,
                };
                let answers = vec![
                    ('y', "replace it", Choice::Confirm(again)),
                    ('n', "leave it", Choice::Nothing),
                ];
                self.replies.push(Reply::Ask(Question {
                    text: format!("There is a stamp `{name}` already.\nReplace it?"),
                    answers,
                }));
            }
        }
        Ok(())
    }
}
