//! Finds the `crawlspace.toml` that applies to a sheet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{StoreError, WorkingFolder, absolute, read_if_there};
use crate::sheet::{RuleSource, Rules};
use crate::text::Settings;

/// The rules of a sheet's folder. The sheet can override them.
#[derive(Debug, Clone)]
pub struct Project {
    pub rules: Arc<Rules>,
    /// The rules file, if there is one.
    pub file: Option<(PathBuf, Arc<Settings>)>,
}

impl Project {
    pub(crate) const FILE_NAME: &str = "crawlspace.toml";

    /// The project of the sheet at `path`, which need not exist yet: the nearest rules file in its
    /// folder or above.
    pub fn of(sheet: &Path) -> Result<Self, StoreError> {
        for candidate in Self::candidates(sheet) {
            let Some(bytes) = read_if_there(&candidate)? else { continue };
            let path = WorkingFolder::current().shorten(&candidate);
            let settings =
                Settings::read(bytes).map_err(|error| StoreError::in_text(path, error))?;
            let rules = Rules::built_in().overridden(&settings.table, RuleSource::Project);
            let rules = rules.map_err(|error| {
                StoreError::in_text(path, settings.error_at(&error.origin.path, error.to_string()))
            })?;
            return Ok(Self {
                rules: Arc::new(rules),
                file: Some((path.to_owned(), Arc::new(settings))),
            });
        }
        Ok(Self { rules: Rules::built_in(), file: None })
    }

    /// Its rules, or the built-in ones if its rules file cannot be read. This is for where
    /// something else reports that.
    pub(crate) fn rules_or_built_in(sheet: &Path) -> Arc<Rules> {
        Self::of(sheet).map_or_else(|_| Rules::built_in(), |project| project.rules)
    }

    /// Everywhere that its rules file could be, nearest first.
    pub(crate) fn candidates(sheet: &Path) -> Vec<PathBuf> {
        absolute(sheet).ancestors().skip(1).map(|folder| folder.join(Self::FILE_NAME)).collect()
    }

    /// What `init` writes: the built-in rules, commented out, so that the file overrides only what
    /// the user uncomments. Then come a few kinds of thing that most games want.
    pub fn template() -> String {
        let intro = "\
# The rules for every sheet in this folder and below. A sheet can override them with the same tables.
# What follows is built in: uncomment a line to change it, or add monsters and door rules of your own.
";
        let is_kept = |line: &str| line.is_empty() || line.starts_with(['#', '[']);
        let lines = Rules::BUILT_IN
            .lines()
            .map(|line| format!("{}{line}\n", if is_kept(line) { "" } else { "# " }));
        std::iter::once(intro.to_owned()).chain(lines).collect::<String>()
            + include_str!("starter-kinds.toml")
    }
}
