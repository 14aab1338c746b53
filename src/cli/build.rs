//! Keeps a game's files in step with its sheets: `export` of a folder, or with `--check` or
//! `--watch`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{ExitStatus, output, warnings};
use crate::exchange::{self, ExportError, ExportFormat, ExportOptions, IndexEntry};
use crate::sheet::words;
use crate::store::{self, ExportFiles, Opened, Project, SiblingCache, StoreError, TargetState};

pub(crate) enum BuildSource {
    Sheet(PathBuf),
    Folder(PathBuf),
    /// The rules that hold at this `crawlspace.toml`, which need not be there.
    Rules(PathBuf),
}

pub(crate) struct Build<'a> {
    pub source: &'a BuildSource,
    pub output: &'a Path,
    pub format: ExportFormat,
    pub options: ExportOptions,
    pub only_checks: bool,
    /// Whether it may write over a file that does not hold what an export wrote.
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
    /// An export wrote it, and no sheet gives it now.
    LeftOver,
}

impl BuildSource {
    pub(crate) fn path(&self) -> &Path {
        let (Self::Sheet(path) | Self::Folder(path) | Self::Rules(path)) = self;
        path
    }
}

pub(crate) fn refusal(sheet: &Path, error: &ExportError) -> String {
    format!("error: {}: {error}; `check` lists them, and --force exports anyway", sheet.display())
}

impl Build<'_> {
    /// Adds each file that the result depends on to `read`.
    pub(crate) fn run(&self, read: &mut Vec<PathBuf>) -> Result<ExitStatus> {
        let found = store::sheets_in(&[self.source.path().to_owned()]);
        let bar = output::progress_bar(found.levels.len() as u64)?;
        let mut siblings = SiblingCache::default();
        let mut outcomes = Vec::new();
        let mut targets = BTreeSet::new();
        let mut said = BTreeSet::new();
        let mut index = Vec::new();
        let mut report = |outcome: Result<(Built, String), StoreError>| {
            let (built, line) =
                outcome.unwrap_or_else(|error| (Built::Failed, format!("error: {error}")));
            outcomes.push(built);
            // A broken rules file or record stops every sheet under it alike.
            if said.insert(line.clone()) { bar.suspend(|| say(built, &line)) } else { Ok(()) }
        };
        for sheet in bar.wrap_iter(found.levels.into_iter()) {
            report(sheet.and_then(|sheet| {
                let target = self.target_of(&sheet);
                read.extend(Project::candidates(&sheet));
                targets.insert(target.clone());
                if let BuildSource::Rules(file) = self.source {
                    let script = exchange::rules_as_gdscript(&Project::of(file)?.rules);
                    return self.deliver(&target, script.as_bytes());
                }
                let page = target.strip_prefix(self.output).unwrap_or(&target);
                let mut entry = IndexEntry::missing(page);
                let outcome = self.open(&sheet, &mut siblings, read).and_then(|mut opened| {
                    bar.suspend(|| warnings::warn_of_unknown_keys(&opened));
                    let outcome = self.export(&sheet, &mut opened, &target)?;
                    if self.has_index() {
                        entry = IndexEntry::new(page, &opened.checked);
                    }
                    Ok(outcome)
                });
                index.push(entry);
                outcome
            }))?;
        }
        if self.has_index() && !index.is_empty() {
            let target = self.index_among(&targets);
            report(self.deliver(&target, exchange::index(&index).as_bytes()))?;
            targets.insert(target);
        }
        bar.finish_and_clear();
        match self.left_over(&targets) {
            Ok(files) => {
                for file in files {
                    say(
                        Built::LeftOver,
                        &format!("stale: {} has no sheet any more; delete it", file.display()),
                    )?;
                    outcomes.push(Built::LeftOver);
                }
            }
            Err(error) => {
                let line = format!("error: {error}");
                if !said.contains(&line) {
                    say(Built::Failed, &line)?;
                    outcomes.push(Built::Failed);
                }
            }
        }
        for stamps in &found.stamps {
            output::print_line(words::printable(&stamps.to_string()))?;
        }
        self.sum_up(&outcomes)
    }

    /// The script of the rules has a record of its own, so that it is not taken for the export of a
    /// sheet that is gone.
    fn files(&self) -> ExportFiles {
        match self.source {
            BuildSource::Rules(_) => ExportFiles { format: "rules" },
            BuildSource::Sheet(_) | BuildSource::Folder(_) => self.format.files(),
        }
    }

    fn has_index(&self) -> bool {
        self.format == ExportFormat::Html && matches!(self.source, BuildSource::Folder(_))
    }

    /// `index.html`, with a `_` before it for as long as a sheet's page has that name. Some disks
    /// take capitals for small letters.
    fn index_among(&self, pages: &BTreeSet<PathBuf>) -> PathBuf {
        let is_taken =
            |file: &Path| pages.iter().any(|page| page.as_os_str().eq_ignore_ascii_case(file));
        let mut name = "index.html".to_owned();
        while is_taken(&self.output.join(&name)) {
            name.insert(0, '_');
        }
        self.output.join(name)
    }

    fn target_of(&self, sheet: &Path) -> PathBuf {
        let BuildSource::Folder(folder) = self.source else { return self.output.to_owned() };
        self.output
            .join(store::sheet_within(folder, sheet).unwrap_or_default())
            .with_added_extension(self.format.extension())
    }

    fn open(
        &self,
        sheet: &Path,
        siblings: &mut SiblingCache,
        read: &mut Vec<PathBuf>,
    ) -> Result<Opened, StoreError> {
        if !self.format.needs_checks() {
            return store::open(sheet);
        }
        let mut opened = Opened::from_bytes_with_play_checks(sheet, store::read(sheet)?)?;
        siblings.remember(&opened);
        siblings.finish_checks(sheet, &mut opened.checked);
        let others = opened.checked.siblings().depended_on();
        read.extend(others.map(|name| store::sibling_path(sheet, name)));
        Ok(opened)
    }

    fn export(
        &self,
        sheet: &Path,
        opened: &mut Opened,
        target: &Path,
    ) -> Result<(Built, String), StoreError> {
        match exchange::export(&mut opened.checked, self.format, &self.options) {
            Ok(bytes) => self.deliver(target, &bytes),
            Err(error @ ExportError::Faulty(_)) => Ok((Built::Faulty, refusal(sheet, &error))),
            Err(error) => Err(StoreError::new(sheet, error.to_string())),
        }
    }

    fn deliver(&self, target: &Path, bytes: &[u8]) -> Result<(Built, String), StoreError> {
        if self.only_checks { self.check(target, bytes) } else { self.update(target, bytes) }
    }

    fn check(&self, target: &Path, bytes: &[u8]) -> Result<(Built, String), StoreError> {
        let name = target.display();
        Ok(match self.files().state(target, bytes)? {
            TargetState::Fresh => (Built::Fresh, String::new()),
            TargetState::Missing | TargetState::Outdated => {
                (Built::Stale, format!("stale: {name}"))
            }
            TargetState::Foreign(why) => (Built::Stale, format!("stale: {name} {why}")),
        })
    }

    fn update(&self, target: &Path, bytes: &[u8]) -> Result<(Built, String), StoreError> {
        let folder = target.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder)
            .map_err(|error| StoreError::io(folder, "cannot make the folder", &error))?;
        match self.files().write(target, bytes, self.overwrites)? {
            TargetState::Fresh => Ok((Built::Fresh, String::new())),
            TargetState::Foreign(why) if !self.overwrites => {
                Err(StoreError::new(target, format!("{why}; add --overwrite to replace it")))
            }
            _ => Ok((Built::Written, format!("wrote {}", target.display()))),
        }
    }

    /// The exports whose sheets have been deleted or renamed.
    fn left_over(&self, targets: &BTreeSet<PathBuf>) -> Result<Vec<PathBuf>, StoreError> {
        if !matches!(self.source, BuildSource::Folder(_)) {
            return Ok(Vec::new());
        }
        if !self.only_checks {
            self.files().forget_deleted(self.output)?;
        }
        self.files().left_over(self.output, targets)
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
        output::print_line(words::list(
            parts.map(|(built, what)| format!("{} {what}", count(built))),
        ))?;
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
        Built::Written | Built::Stale | Built::LeftOver => {
            output::print_line(words::printable(line))?
        }
    }
    Ok(())
}
