//! `crawlspace check`.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::styler::Styler;
use super::summary::CheckSummary;
use super::{ExitStatus, output, report};
use crate::sheet::words;
use crate::store::{self, Expected, Opened, Project, SiblingCache, StoreError};
use crate::text::Position;
use crate::travel::play::Speller;

/// Check sheets, and the sheets in folders
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace check crypt.sheet.toml
  crawlspace check levels --strict --format github
  crawlspace check levels --fix")]
pub(crate) struct CheckArgs {
    /// Sheets, or folders to search for *.sheet.toml
    #[arg(required = true, value_name = "PATH", value_parser = super::sheet_path::parser())]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// Show the faults that follow from others too. The short and JSON formats always do
    #[arg(long, visible_alias = "all")]
    unfold: bool,
    /// Apply the safe fixes, which cannot change what you meant, and save
    #[arg(long)]
    fix: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Check again whenever a sheet or its rules change
    #[arg(long)]
    watch: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum ReportFormat {
    /// Each fault with the map round it
    #[default]
    Text,
    /// file:line:column: severity[code]: message
    Short,
    /// One object, with a list of diagnostics
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub(crate) fn run(args: &CheckArgs) -> Result<ExitStatus> {
    let run = |read: &mut Vec<PathBuf>| CheckRun::new(args).run(read);
    if args.watch { super::watch::for_ever(&args.paths, run) } else { run(&mut Vec::new()) }
}

/// One run over all the sheets.
struct CheckRun<'a> {
    args: &'a CheckArgs,
    summary: CheckSummary,
    /// The faults of rules files that have been reported. Without this, each would be repeated for
    /// every sheet.
    reported: HashSet<(PathBuf, Position, String)>,
    fixed: Vec<Value>,
    unreadable: Vec<Value>,
    unproven: Vec<Value>,
    siblings: SiblingCache,
    styler: LazyCell<Styler>,
}

impl<'a> CheckRun<'a> {
    fn new(args: &'a CheckArgs) -> Self {
        Self {
            args,
            summary: CheckSummary::default(),
            reported: HashSet::new(),
            fixed: Vec::new(),
            unreadable: Vec::new(),
            unproven: Vec::new(),
            siblings: SiblingCache::default(),
            styler: LazyCell::new(Styler::for_stdout),
        }
    }

    /// Adds each file that the result depends on to `read`.
    fn run(mut self, read: &mut Vec<PathBuf>) -> Result<ExitStatus> {
        let format = self.args.format;
        if format == ReportFormat::Json {
            output::with_stdout(|out| write!(out, "{{\"diagnostics\": ["))?;
        }
        let mut sheets = super::levels::find(&self.args.paths).into_iter().peekable();
        while let Some(sheet) = sheets.next() {
            read.extend(sheet.iter().flat_map(|path| Project::candidates(path)));
            match sheet.and_then(|path| self.open(&path)) {
                Ok(mut opened) => {
                    if sheets.peek().is_some() {
                        self.siblings.remember(&opened);
                    }
                    self.siblings.finish_checks(&opened.path, &mut opened.checked);
                    let others = opened.checked.siblings().depended_on();
                    read.extend(others.map(|name| store::sibling_path(&opened.path, name)));
                    self.report(&opened)?;
                    self.report_open_question(&opened)?;
                    if sheets.peek().is_none() && !self.args.watch {
                        // The process is about to exit, which is faster than dropping a large
                        // sheet.
                        std::mem::forget(opened);
                    }
                }
                Err(error) => self.report_unreadable(&error)?,
            }
        }
        match format {
            ReportFormat::Json => output::print_line(format_args!(
                "\n], \"fixed\": {}, \"unreadable\": {}, \"unproven\": {}}}",
                json!(self.fixed),
                json!(self.unreadable),
                json!(self.unproven)
            ))?,
            ReportFormat::Text if self.summary.sheets > 0 => output::print_line(&self.summary)?,
            _ => {}
        }
        let [errors, warnings, _] = self.summary.counts;
        let is_faulty = errors > 0 || (self.args.strict && warnings > 0);
        Ok(if !self.unreadable.is_empty() {
            ExitStatus::Refused
        } else if is_faulty {
            ExitStatus::Faulty
        } else {
            ExitStatus::Done
        })
    }

    /// Opens a sheet with the checks on play done, after fixing and saving it if that is asked for.
    fn open(&mut self, path: &Path) -> Result<Opened, StoreError> {
        let read = store::read(path)?;
        if !self.args.fix {
            return Opened::from_bytes_with_play_checks(path, read);
        }
        let mut opened = Opened::from_bytes(path, read.clone())?;
        let titles = opened.checked.fix_all();
        if !titles.is_empty() {
            // Reading the new bytes first proves that they load, and gives the lines that the
            // report points at.
            let fixed = opened.checked.document().snapshot().bytes();
            opened = Opened::from_bytes(path, fixed.clone())?;
            store::save(path, &fixed, Expected::Bytes(&read))?;
        }
        for title in titles {
            let line = format!("{}: fixed: {title}", words::printable(&path.to_string_lossy()));
            match self.args.format {
                ReportFormat::Text => _ = output::print_line(line),
                ReportFormat::Short | ReportFormat::Github => output::print_error(line),
                ReportFormat::Json => {
                    self.fixed.push(json!({"file": path.to_string_lossy(), "fix": title}))
                }
            }
        }
        opened.checked.finish();
        Ok(opened)
    }

    fn report(&mut self, opened: &Opened) -> Result<()> {
        let mut faults = report::locate(opened, |_| true);
        faults.retain(|fault| {
            fault.file == opened.path
                || self.reported.insert((
                    fault.file.to_owned(),
                    fault.position,
                    fault.found.message().text,
                ))
        });
        let found = faults.len();
        let earlier = self.summary.counts.iter().sum::<usize>();
        if !self.args.unfold
            && matches!(self.args.format, ReportFormat::Text | ReportFormat::Github)
        {
            // A cause is at least as severe as what follows from it, so this changes no exit
            // status.
            faults.retain(|fault| !fault.found.fault.is_folded());
        }
        self.summary.folded += found - faults.len();
        let has_folded = faults.iter().any(|fault| fault.found.fault.is_folded());
        let numbered = faults.iter().zip(earlier..).filter(|_| has_folded);
        let numbers: BTreeMap<_, _> =
            numbered.map(|(fault, number)| (fault.found.fault, number)).collect();
        self.summary.sheets += 1;
        for fault in &faults {
            self.summary.counts[fault.found.fault.severity as usize] += 1;
        }
        let styler =
            (self.args.format == ReportFormat::Text && !faults.is_empty()).then(|| &*self.styler);
        if styler.is_some() {
            for fix in faults.iter().filter_map(|fault| fault.found.fix()) {
                self.summary.count_fix(&fix);
            }
        }
        self.summary.has_overflowed |=
            !faults.is_empty() && !opened.checked.diagnostics().overflowed().is_empty();
        let mut speller = Speller::new(opened.checked.plan());
        output::with_stdout(|out| {
            for (number, fault) in (earlier..).zip(&faults) {
                match (self.args.format, &styler) {
                    (_, Some(styler)) => fault.write_text(out, styler),
                    (ReportFormat::Json, _) => {
                        let cause =
                            fault.found.fault.cause.as_deref().and_then(|cause| numbers.get(cause));
                        write!(
                            out,
                            "{}\n  {}",
                            if number == 0 { "" } else { "," },
                            fault.json(cause.copied(), &mut speller)
                        )
                    }
                    (ReportFormat::Github, _) => fault.write_github(out),
                    _ => writeln!(out, "{}", fault.short()),
                }?;
            }
            Ok(())
        })
    }

    /// Says what was left open, unless a diagnostic has said so. JSON lists it either way.
    fn report_open_question(&mut self, opened: &Opened) -> Result<()> {
        let Some(question) = opened.checked.open_question() else { return Ok(()) };
        let file = opened.path.to_string_lossy();
        self.unproven.push(json!({"file": file, "message": question.to_string()}));
        if opened
            .checked
            .diagnostics()
            .iter()
            .any(|fault| Some(fault.check.code) == question.code())
        {
            return Ok(());
        }
        self.summary.unproven += 1;
        let line = format!("{file}: not proven: {question}");
        match self.args.format {
            ReportFormat::Text => output::print_line(words::printable(&line))?,
            ReportFormat::Short | ReportFormat::Github => output::print_error(line),
            ReportFormat::Json => {}
        }
        Ok(())
    }

    fn report_unreadable(&mut self, error: &StoreError) -> Result<()> {
        self.summary.unreadable += 1;
        output::print_error(format_args!("error: {error}"));
        let (line, column) = error.position.map(|at| (at.line, at.column)).unzip();
        self.unreadable.push(
            json!({"file": error.path.to_string_lossy(), "line": line, "column": column, "message": error.cause}),
        );
        output::with_stdout(|out: &mut dyn Write| match self.args.format {
            ReportFormat::Github => report::write_annotation(
                out,
                "error",
                &error.path,
                error.position,
                "unreadable",
                &error.cause,
            ),
            _ => Ok(()),
        })
    }
}
