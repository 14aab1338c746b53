//! `crawlspace explain`.

use std::io::{self, Write};

use anyhow::{Error, Result};

use super::styler::Styler;
use super::{ExitStatus, output, report, snippet};
use crate::checks::{self, Check, CheckedDocument, sketch};
use crate::look::Role;
use crate::sheet::{Rules, words};

/// Say what a check means, with a small bad and good map
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  crawlspace explain crawl-step\n  crawlspace explain")]
pub(crate) struct ExplainArgs {
    /// The check's code; without it, all are listed
    code: Option<String>,
}

pub(crate) fn run(args: &ExplainArgs) -> Result<ExitStatus> {
    let check = args.code.as_deref().map(checks::named).transpose().map_err(Error::msg)?;
    output::with_stdout(|out| match check {
        Some(check) => page(out, check),
        None => list(out),
    })?;
    Ok(ExitStatus::Done)
}

fn list(out: &mut dyn Write) -> io::Result<()> {
    for check in checks::all() {
        writeln!(out, "{:<18} {:<8} {}", check.code, check.severity.name(), check.summary())?;
    }
    Ok(())
}

fn page(out: &mut dyn Write, check: &Check) -> io::Result<()> {
    let styler = Styler::for_stdout();
    writeln!(
        out,
        "{} ({})",
        styler.role(Role::of(check.severity), check.code),
        check.severity.name()
    )?;
    for paragraph in check.paragraphs() {
        writeln!(out, "\n{}", words::wrap(&paragraph, 80).join("\n"))?;
    }
    if let Some(note) = check.note_on_fix() {
        writeln!(out, "\n{}", words::wrap(note, 80).join("\n"))?;
    }
    for (heading, example) in [("Bad:", check.bad), ("Good:", check.good)] {
        let Ok(mut checked) =
            CheckedDocument::read(sketch::sheet_text(example).into_bytes(), Rules::built_in())
        else {
            continue;
        };
        checked.finish();
        let fault = checked.faults().find(|found| found.fault.check.code == check.code);
        let mark = fault.and_then(|found| Some((found.square()?.square, found.fault.severity)));
        writeln!(out, "\n{}", styler.role(Role::Accent, heading))?;
        for floor in checked.plan().floors() {
            write!(out, "{}", snippet::draw(&styler, floor, floor.bounds(), mark))?;
        }
        for line in
            example.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            writeln!(out, "       {line}")?;
        }
        if let Some(found) = fault {
            writeln!(
                out,
                "       {}",
                styler.role(Role::of(check.severity), &found.message().text)
            )?;
            if let Some(fix) = found.fix() {
                writeln!(out, "       {}", report::fix_line(&styler, &fix))?;
            }
        }
    }
    Ok(())
}
