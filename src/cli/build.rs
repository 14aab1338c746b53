//! Keeps a game's files in step with its sheets: `export` of a folder, or with `--check` or `--watch`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::{ExitStatus, output, warnings};
use crate::checks::Siblings;
use crate::exchange::{self, ExportError, ExportFormat, ExportOptions};
use crate::sheet::words;
use crate::store::{self, Expected, Opened, Project, SiblingCache, StoreError};

pub enum BuildSource {
    Sheet(PathBuf),
    Folder(PathBuf),
    /// The rules that hold at this `crawlspace.toml`, which need not be there.
    Rules(PathBuf),
}

pub struct Build<'a> {
    pub source: &'a BuildSource,
    pub output: &'a Path,
    pub format: ExportFormat,
    pub options: ExportOptions,
    pub only_checks: bool,
    /// Whether it may write over a file that is no export of ours.
    pub overwrites: bool,
}

/// What came of one output.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Built {
    Written,
    Stale,
    Fresh,
    /// Its sheet has errors.
    Faulty,
    Failed,
    /// It looks like an export, and no sheet gives it.
    LeftOver,
}

impl BuildSource {
    pub fn path(&self) -> &Path {
        let (Self::Sheet(path) | Self::Folder(path) | Self::Rules(path)) = self;
        path
    }
}

pub fn refusal(sheet: &Path, error: &ExportError) -> String {
    format!("error: {}: {error}; `check` lists them, and --force exports anyway", sheet.display())
}

impl Build<'_> {
    /// Adds each file that the result depends on to `read`.
    pub fn run(&self, read: &mut Vec<PathBuf>) -> Result<ExitStatus> {
        let sheets = store::sheets_in(&[self.source.path().to_owned()]);
        let (bar, mut siblings) = (output::progress_bar(sheets.len() as u64)?, SiblingCache::default());
        let (mut outcomes, mut targets, mut said) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for sheet in bar.wrap_iter(sheets.into_iter()) {
            let outcome = sheet.and_then(|sheet| {
                let target = self.target_of(&sheet);
                read.extend(Project::candidates(&sheet));
                targets.insert(target.clone());
                let bytes = match self.source {
                    BuildSource::Rules(file) => exchange::rules_as_gdscript(&Project::of(file)?.rules).into_bytes(),
                    _ => {
                        let mut opened = self.open(&sheet, &mut siblings, read)?;
                        bar.suspend(|| warnings::warn_of_unknown_keys(&opened));
                        match exchange::export(&mut opened.checked, self.format, &self.options) {
                            Ok(bytes) => bytes,
                            Err(error @ ExportError::Faulty(_)) => return Ok((Built::Faulty, refusal(&sheet, &error))),
                            Err(error) => return Err(StoreError::new(&sheet, error.to_string())),
                        }
                    }
                };
                let built = self.update(&target, &bytes)?;
                Ok((
                    built,
                    format!("{} {}", if built == Built::Written { "wrote" } else { "stale:" }, target.display()),
                ))
            });
            let (built, line) = outcome.unwrap_or_else(|error| (Built::Failed, format!("error: {error}")));
            // A broken rules file stops every sheet under it alike.
            if said.insert(line.clone()) {
                bar.suspend(|| say(built, &line))?;
            }
            outcomes.push(built);
        }
        bar.finish_and_clear();
        for file in self.left_over(&targets) {
            say(Built::LeftOver, &format!("stale: {} has no sheet any more; delete it", file.display()))?;
            outcomes.push(Built::LeftOver);
        }
        self.sum_up(&outcomes)
    }

    fn target_of(&self, sheet: &Path) -> PathBuf {
        let BuildSource::Folder(folder) = self.source else { return self.output.to_owned() };
        self.output
            .join(store::sheet_within(folder, sheet).unwrap_or_default())
            .with_added_extension(self.format.extension())
    }

    fn open(&self, sheet: &Path, siblings: &mut SiblingCache, read: &mut Vec<PathBuf>) -> Result<Opened, StoreError> {
        if !self.format.needs_checks() {
            return store::open(sheet);
        }
        let mut opened = Opened::from_bytes_with_play_checks(sheet, store::read(sheet)?)?;
        siblings.remember(&opened);
        siblings.finish_checks(sheet, &mut opened.checked);
        read.extend(Siblings::named_by(opened.checked.sheet()).iter().map(|name| store::sibling_path(sheet, name)));
        Ok(opened)
    }

    /// A file that is right already is not touched, so that a game engine does not import it again.
    fn update(&self, target: &Path, bytes: &[u8]) -> Result<Built, StoreError> {
        let old = std::fs::read(target).ok();
        if old.as_deref() == Some(bytes) {
            return Ok(Built::Fresh);
        } else if self.only_checks {
            return Ok(Built::Stale);
        }
        let is_ours = |old: &[u8]| self.format.is_export(old) || old.starts_with(b"# Written by `crawlspace");
        if !self.overwrites && old.is_some_and(|old| !is_ours(&old)) {
            return Err(StoreError::new(target, "was made or saved by something else; add --overwrite to replace it"));
        }
        let folder = target.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder).map_err(|error| StoreError::io(folder, "cannot make the folder", &error))?;
        store::save(target, bytes, Expected::Anything)?;
        Ok(Built::Written)
    }

    /// The exports whose sheets have been deleted or renamed.
    fn left_over(&self, targets: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let is_wanted = matches!(self.source, BuildSource::Folder(_));
        let walk = WalkDir::new(self.output).sort_by_file_name().into_iter();
        let entries = walk
            .filter_entry(|it| is_wanted && (it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")));
        let files = entries.flatten().map(walkdir::DirEntry::into_path);
        let strays = files
            .filter(|file| file.extension().is_some_and(|it| it == self.format.extension()) && !targets.contains(file));
        strays.filter(|file| std::fs::read(file).is_ok_and(|bytes| self.format.is_export(&bytes))).collect()
    }

    fn sum_up(&self, outcomes: &[Built]) -> Result<ExitStatus> {
        let count = |wanted: Built| outcomes.iter().filter(|built| **built == wanted).count();
        let parts = [
            (Built::Written, "written"),
            (Built::Stale, "stale"),
            (Built::Fresh, "up to date"),
            (Built::Faulty, "left out for errors"),
            (Built::Failed, "failed"),
            (Built::LeftOver, "left over"),
        ];
        let parts = parts.into_iter().filter(|(built, _)| count(*built) > 0);
        output::print_line(words::list(parts.map(|(built, what)| format!("{} {what}", count(built)))))?;
        Ok(match () {
            () if count(Built::Failed) > 0 => ExitStatus::Refused,
            () if count(Built::Faulty) + count(Built::Stale) > 0 => ExitStatus::Faulty,
            () if self.only_checks && count(Built::LeftOver) > 0 => ExitStatus::Faulty,
            () => ExitStatus::Done,
        })
    }
}

fn say(built: Built, line: &str) -> Result<()> {
    match built {
        Built::Fresh => {}
        Built::Faulty | Built::Failed => output::print_error(line),
        Built::Written | Built::Stale | Built::LeftOver => output::print_line(words::printable(line))?,
    }
    Ok(())
}
