//! Finds the sheets and rules files to compare, and opens each pair.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Printer, SheetReport, renames};
use crate::checks::Siblings;
use crate::cli::{ExitStatus, output};
use crate::compare::{Consequences, Pairing, differences, rule_differences};
use crate::store::{self, Opened, Project, SiblingCache, StoreError};

/// The two files or folders. Under a `revision`, the old one is a temporary copy that the user
/// knows nothing of.
pub(crate) struct VersionPaths {
    pub old: PathBuf,
    pub new: PathBuf,
    pub revision: Option<String>,
}

pub(crate) struct Comparison {
    /// The old and the new name of each sheet that was renamed or moved.
    renames: Vec<[PathBuf; 2]>,
    sheets: Vec<VersionPaths>,
}

impl Comparison {
    pub(crate) fn of(VersionPaths { old, new, revision }: &VersionPaths) -> Result<Self> {
        let pair =
            |old: PathBuf, new: PathBuf| VersionPaths { old, new, revision: revision.clone() };
        if (old.is_dir() && new.is_file()) || (old.is_file() && new.is_dir()) {
            bail!("one is a folder and the other a file; give two of the same sort");
        }
        if !old.is_dir() && !new.is_dir() {
            if !old.exists() && !new.exists() {
                bail!("{}: there is no such file", new.display());
            }
            if new.file_name().is_some_and(|name| name == Project::FILE_NAME) {
                // A rules file matters for what it does to the sheets under it.
                let [old, new] =
                    [old, new].map(|file| Path::new(".").join(file).with_file_name(""));
                return Self::of(&pair(old, new));
            }
            return Ok(Self { renames: Vec::new(), sheets: vec![pair(old.clone(), new.clone())] });
        }
        let before = names_under(old)?;
        let after = names_under(new)?;
        let old_names = renames::find(
            (old, before.difference(&after).collect()),
            (new, after.difference(&before).collect()),
        );
        let renamed: BTreeSet<_> = old_names.values().collect();
        let shown = new.strip_prefix(".").unwrap_or(new);
        let names = before.union(&after).filter(|name| !renamed.contains(name));
        Ok(Self {
            renames: old_names
                .iter()
                .map(|(new, old)| [shown.join(old), shown.join(new)])
                .collect(),
            sheets: names
                .map(|name| pair(old.join(old_names.get(name).unwrap_or(name)), shown.join(name)))
                .collect(),
        })
    }

    /// A sheet that cannot be read is named, and does not stop the rest.
    pub(crate) fn run(&self, printer: &mut dyn Printer) -> ExitStatus {
        for [old, new] in &self.renames {
            printer.rename(old, new);
        }
        let mut status = ExitStatus::Done;
        let mut reporter = Reporter::new(printer);
        for paths in &self.sheets {
            if let Err(error) = reporter.compare_files(paths) {
                output::print_error(format_args!("error: {error}"));
                status = ExitStatus::Refused;
            }
        }
        status
    }
}

/// The paths of a folder's sheets within it. A folder that is not there has none.
fn names_under(folder: &Path) -> Result<BTreeSet<PathBuf>, StoreError> {
    let sheets =
        if folder.is_dir() { store::sheets_under(folder, usize::MAX)? } else { Vec::new() };
    let prefix = folder.strip_prefix(".").unwrap_or(folder);
    Ok(sheets.iter().map(|sheet| sheet.strip_prefix(prefix).unwrap_or(sheet).to_owned()).collect())
}

/// Hands each pair of sheets to a printer. What is about a rules file is said once, however many
/// sheets share it.
pub(crate) struct Reporter<'a> {
    printer: &'a mut dyn Printer,
    siblings: SiblingCache,
    rules_seen: BTreeSet<[Option<PathBuf>; 2]>,
    rule_faults_seen: BTreeSet<String>,
}

impl<'a> Reporter<'a> {
    pub(crate) fn new(printer: &'a mut dyn Printer) -> Self {
        Self {
            printer,
            siblings: SiblingCache::default(),
            rules_seen: BTreeSet::new(),
            rule_faults_seen: BTreeSet::new(),
        }
    }

    fn compare_files(&mut self, paths: &VersionPaths) -> Result<(), StoreError> {
        let as_known = |error: StoreError| match &paths.revision {
            Some(revision) => {
                let file = paths.new.with_file_name(error.path.file_name().unwrap_or_default());
                StoreError { path: format!("{revision}:{}", file.display()).into(), ..error }
            }
            None => error,
        };
        let old_bytes = store::read_if_there(&paths.old).map_err(as_known)?;
        let new_bytes = store::read_if_there(&paths.new)?;
        let is_edited = old_bytes != new_bytes;
        let mut old = old_bytes
            .map(|bytes| Opened::from_bytes(&paths.old, bytes))
            .transpose()
            .map_err(as_known)?;
        let mut new = new_bytes.map(|bytes| Opened::from_bytes(&paths.new, bytes)).transpose()?;
        if let Some((old, new)) = old.as_ref().zip(new.as_ref()) {
            let files = [old, new].map(|version| version.project.file.as_ref());
            let [before, after] = files
                .map(|file| file.map(|(_, settings)| settings.table.clone()).unwrap_or_default());
            if before != after
                && self.rules_seen.insert(files.map(|file| file.map(|(path, _)| path.clone())))
            {
                let file = files[1].map_or(Path::new(Project::FILE_NAME), |(path, _)| path);
                self.printer.rules(file, &rule_differences(&before, &after));
            }
            if !is_edited && before == after && !Siblings::matter_to(new.checked.sheet()) {
                return Ok(());
            }
        }
        for opened in [&mut old, &mut new].into_iter().flatten() {
            self.siblings.finish_checks(&opened.path, &mut opened.checked);
        }
        self.compare(&paths.new, old.as_ref(), new.as_ref(), is_edited);
        Ok(())
    }

    /// Both versions have had their checks run.
    pub(crate) fn compare(
        &mut self,
        file: &Path,
        old: Option<&Opened>,
        new: Option<&Opened>,
        is_edited: bool,
    ) {
        let Some(new) = new else { return self.printer.sheet(file, &SheetReport::Deleted) };
        let Some(old) = old else {
            let faults: Vec<_> =
                new.checked.faults().filter(|found| !found.is_in_project()).collect();
            return self.printer.sheet(file, &SheetReport::Added(new, &faults));
        };
        let pairing = Pairing::between(old.checked.sheet(), new.checked.sheet());
        let differences = &differences(old.checked.plan(), new.checked.plan(), &pairing);
        let mut consequences = Consequences::of(&old.checked, &new.checked, &pairing);
        for faults in [&mut consequences.new_faults, &mut consequences.gone_faults] {
            faults.retain(|found| {
                !found.is_in_project() || self.rule_faults_seen.insert(found.message().text)
            });
        }
        if is_edited || !consequences.is_empty() {
            self.printer.sheet(
                file,
                &SheetReport::Compared { new, is_edited, differences, consequences: &consequences },
            );
        }
    }
}
