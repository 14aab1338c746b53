//! `crawlspace diff`, and the `git-diff` that `git difftool` runs.

mod json;
mod renames;
mod sheets;
mod text;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::ExitStatus;
use super::output::{self, OutputFormat};
use crate::checks::FaultRef;
use crate::compare::{Consequences, Difference};
use crate::sheet::words;
use crate::store::git::Repository;
use crate::store::{self, Opened};
use sheets::{Comparison, Reporter, VersionPaths};

/// Say what has changed between two sheets or two folders, and what follows from that
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace diff old.sheet.toml new.sheet.toml
  crawlspace diff --since HEAD levels
  crawlspace diff --since origin/main levels --format json")]
pub(crate) struct DiffArgs {
    /// OLD and NEW; with --since, only the new one
    #[arg(required = true, num_args = 1..=2, value_name = "PATH", value_parser = super::sheet_path::parser())]
    paths: Vec<PathBuf>,
    /// Take the old side from this git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Leave nothing out of long lists. JSON never does
    #[arg(long)]
    all: bool,
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

#[derive(clap::Args)]
pub(crate) struct GitDiffArgs {
    /// Where the file belongs, its old version and its new one
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

pub(crate) fn run(args: &DiffArgs) -> Result<ExitStatus> {
    let checkout;
    let (old, new) = match (&args.since, &args.paths[..]) {
        (Some(revision), [path]) => {
            let repository = Repository::around(path)?;
            checkout = repository
                .check_out(revision)
                .map_err(|cause| anyhow!("--since {revision}: {cause}"))?;
            (checkout.path_of(path), path)
        }
        (None, [old, new]) => {
            if let Some(missing) = [old, new].into_iter().find(|path| !path.exists()) {
                bail!("{}: there is no such file", missing.display());
            }
            (old.clone(), new)
        }
        (Some(_), _) => bail!("--since takes the old side from git, so give only one path"),
        (None, _) => bail!(
            "give the old path and the new one, or `--since HEAD` to compare with the last commit"
        ),
    };
    let comparison =
        Comparison::of(&VersionPaths { old, new: new.clone(), revision: args.since.clone() })?;
    let mut printer: Box<dyn Printer> = match args.format {
        OutputFormat::Text => Box::new(text::TextPrinter::new(args.all)),
        OutputFormat::Json => Box::new(json::JsonPrinter::default()),
    };
    let status = comparison.run(&mut *printer);
    let text = printer.finish();
    let is_empty = text.is_empty() && status == ExitStatus::Done;
    output::with_stdout(|out| {
        out.write_all(if is_empty { "no changes\n" } else { &text }.as_bytes())
    })?;
    Ok(status)
}

/// Git stops at a program that fails, so a version that cannot be read is only said to be so.
pub(crate) fn run_for_git(GitDiffArgs { paths }: &GitDiffArgs) -> Result<ExitStatus> {
    let [path, old, new] = &paths[..] else {
        bail!(
            "`git diff` is git's own again; run `crawlspace init --git` to set this clone up afresh"
        );
    };
    let say = |what: &dyn Display| {
        output::print_line(format_args!("{}: {what}", words::printable(&path.to_string_lossy())))
            .map(|()| ExitStatus::Done)
    };
    if !path.to_string_lossy().ends_with(store::EXTENSION) {
        return say(&"changed, but is not a sheet; `git diff` shows it");
    }
    // Git gives an empty file for the side that lacks the sheet.
    let open = |file: &Path| -> Result<Option<Opened>> {
        let bytes = store::read(file)?;
        if bytes.is_empty() {
            Ok(None)
        } else {
            Ok(Some(Opened::from_bytes_with_play_checks(path, bytes)?))
        }
    };
    let mut printer = text::TextPrinter::new(true);
    match open(old).and_then(|old| Ok((old, open(new)?))) {
        Ok((old, new)) => {
            let [before, after] =
                [&old, &new].map(|it| it.as_ref().map(|it| it.checked.document().baseline()));
            let is_edited =
                before.zip(after).is_none_or(|(before, after)| !before.is_same_file(after));
            Reporter::new(&mut printer).compare(path, old.as_ref(), new.as_ref(), is_edited);
        }
        Err(error) => return say(&error),
    }
    output::with_stdout(|out| out.write_all(printer.finish().as_bytes()))?;
    Ok(ExitStatus::Done)
}

/// What has happened to one sheet.
enum SheetReport<'a> {
    Added(&'a Opened, &'a [FaultRef<'a>]),
    Deleted,
    Compared {
        new: &'a Opened,
        is_edited: bool,
        differences: &'a [Difference],
        consequences: &'a Consequences<'a>,
    },
}

/// One of the output formats.
trait Printer {
    fn rules(&mut self, file: &Path, differences: &[Difference]);
    fn rename(&mut self, old: &Path, new: &Path);
    fn sheet(&mut self, file: &Path, report: &SheetReport);
    fn finish(&self) -> String;
}
