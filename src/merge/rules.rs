//! The rules under which sheets are merged.
//!
//! The rules say which fields of the game's own kinds hold squares and links, and so which values
//! must follow growth and renaming. They may change in the same merge as a sheet, so each side may
//! have been edited under rules that differ from the merged ones.

use std::sync::Arc;

use toml::Table;

use super::{Sides, keys};
use crate::sheet::{ConflictScope, RuleSource, Rules, Sheet};

/// The rules of the project, as each side had them and as they will be after the merge.
#[derive(Clone)]
pub struct ProjectRules {
    pub merged: Arc<Rules>,
    pub ours: Arc<Rules>,
    pub theirs: Arc<Rules>,
}

impl ProjectRules {
    pub fn unchanged(rules: Arc<Rules>) -> Self {
        Self { merged: Arc::clone(&rules), ours: Arc::clone(&rules), theirs: rules }
    }

    /// Merges the three versions of the rules file. Our value wins where the sides conflict, and
    /// our rules stand in for any that are not valid.
    pub(crate) fn of_files(base: &Table, ours: Table, theirs: Table) -> Self {
        let files = Sides { ours, theirs };
        let merged_file = keys::merge(base, &files, ConflictScope::Sheet).table;
        let ours = rules_of_file(&files.ours).unwrap_or_else(Rules::built_in);
        let theirs = rules_of_file(&files.theirs).unwrap_or_else(|| Arc::clone(&ours));
        let merged = rules_of_file(&merged_file).unwrap_or_else(|| Arc::clone(&ours));
        Self { merged, ours, theirs }
    }

    /// The rules by which all three versions are read. They include the kinds that only one side's
    /// sheet defines.
    pub(super) fn for_merged_sheet(&self, sheets: Sides<&Sheet>) -> Rules {
        let with_theirs = with_overrides(&self.merged, sheets.theirs);
        with_overrides(&with_theirs, sheets.ours)
    }

    /// The rules that each side's sheet was edited under.
    pub(super) fn for_sides(&self, sheets: Sides<&Sheet>) -> Sides<Rules> {
        Sides {
            ours: with_overrides(&self.ours, sheets.ours),
            theirs: with_overrides(&self.theirs, sheets.theirs),
        }
    }
}

/// `None` if the file does not make valid rules.
fn rules_of_file(file: &Table) -> Option<Arc<Rules>> {
    let rules = Rules::built_in().overridden(file, RuleSource::Project).ok()?;
    Some(Arc::new(rules))
}

/// `rules` with a sheet's own rules laid over them, unless the result would not be valid.
fn with_overrides(rules: &Rules, sheet: &Sheet) -> Rules {
    rules.overridden(&sheet.overrides, RuleSource::Sheet).unwrap_or_else(|_| rules.clone())
}
