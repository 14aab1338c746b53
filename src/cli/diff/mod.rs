//! `crawlspace diff`, and the `git-diff` that git runs.

mod json;
mod renames;
mod sheets;
mod text;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::ExitStatus;
use super::output::{self, OutputFormat};
use crate::checks::FaultRef;
use crate::compare::{Consequences, Difference};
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
pub struct DiffArgs {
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

/// The arguments that git gives an external diff program.
#[derive(clap::Args)]
pub struct GitDiffArgs {
    #[arg(required = true)]
    words: Vec<OsString>,
}

pub fn run(args: &DiffArgs) -> Result<ExitStatus> {
    let checkout;
    let (old, new) = match (&args.since, &args.paths[..]) {
        (Some(revision), [path]) => {
            let repository = Repository::around(path)?;
            checkout = repository.check_out(revision).map_err(|cause| anyhow!("--since {revision}: {cause}"))?;
            (checkout.path_of(path), path)
        }
        (None, [old, new]) => {
            if let Some(missing) = [old, new].into_iter().find(|path| !path.exists()) {
                bail!("{}: there is no such file", missing.display());
            }
            (old.clone(), new)
        }
        (Some(_), _) => bail!("--since takes the old side from git, so give only one path"),
        (None, _) => bail!("give the old path and the new one, or `--since HEAD` to compare with the last commit"),
    };
    let comparison = Comparison::of(&VersionPaths { old, new: new.clone(), revision: args.since.clone() })?;
    let mut printer: Box<dyn Printer> = match args.format {
        OutputFormat::Text => Box::new(text::TextPrinter::new(args.all)),
        OutputFormat::Json => Box::new(json::JsonPrinter::default()),
    };
    let status = comparison.run(&mut *printer);
    let text = printer.finish();
    let is_empty = text.is_empty() && status == ExitStatus::Done;
    output::with_stdout(|out| out.write_all(if is_empty { "no changes\n" } else { &text }.as_bytes()))?;
    Ok(status)
}

/// Git stops at a program that fails, so a version that cannot be read is only said to be so.
pub fn run_for_git(GitDiffArgs { words }: &GitDiffArgs) -> Result<ExitStatus> {
    let mut printer = text::TextPrinter::new(true);
    let path = Path::new(words.get(7).unwrap_or(&words[0]));
    let open = |index: usize| -> Result<Option<Opened>> {
        let file =
            words.get(index).ok_or_else(|| anyhow!("it is not merged yet; `crawlspace check` lists its conflicts"))?;
        // A sheet that was added or deleted has `.` for its mode on the side that lacks it.
        if words.get(index + 2).is_some_and(|mode| mode == ".") {
            return Ok(None);
        }
        Ok(Some(Opened::from_bytes_with_play_checks(path, store::read(Path::new(file))?)?))
    };
    match open(1).and_then(|old| Ok((old, open(4)?))) {
        Ok((old, new)) => {
            if words.len() > 7 {
                printer.rename(Path::new(&words[0]), path);
            }
            let [before, after] = [&old, &new].map(|it| it.as_ref().map(|it| it.checked.document().baseline()));
            let is_edited = before.zip(after).is_none_or(|(before, after)| !before.is_same_file(after));
            Reporter::new(&mut printer).compare(path, old.as_ref(), new.as_ref(), is_edited);
        }
        Err(error) => {
            return output::print_line(format_args!("{}: {error}", path.display())).map(|()| ExitStatus::Done);
        }
    }
    output::with_stdout(|out| out.write_all(printer.finish().as_bytes()))?;
    Ok(ExitStatus::Done)
}

/// What has happened to one sheet.
enum SheetReport<'a> {
    Added(&'a Opened, &'a [FaultRef<'a>]),
    Deleted,
    Compared { new: &'a Opened, is_edited: bool, differences: &'a [Difference], consequences: &'a Consequences<'a> },
}

/// One of the output formats.
trait Printer {
    fn rules(&mut self, file: &Path, differences: &[Difference]);
    fn rename(&mut self, old: &Path, new: &Path);
    fn sheet(&mut self, file: &Path, report: &SheetReport);
    fn finish(&self) -> String;
}
