//! `crawlspace fit`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use serde_json::{Map, Value, json};

use super::output::{self, OutputFormat, json_square};
use super::{ExitStatus, warnings};
use crate::plan::Plan;
use crate::sheet::{Class, Direction, Id, Length, Monster, Name, words};
use crate::travel::Body;
use crate::travel::fit::{self, Opening};
use crate::travel::fit_table::FitTable;

/// Try every monster against every door, crawl and narrow run
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace fit house.sheet.toml
  crawlspace fit levels --monster ogre --monster troll
  crawlspace fit levels --class large --width 1.4 --height 2.9 --format json")]
pub(crate) struct FitArgs {
    /// Sheets, or folders to search for *.sheet.toml
    #[arg(required = true, value_name = "PATH", value_parser = super::sheet_path::parser())]
    paths: Vec<PathBuf>,
    /// Try only this monster, or `party`. It may be given several times
    #[arg(long, value_delimiter = ',')]
    monster: Vec<String>,
    /// Try a body that is not in the rules: its class
    #[arg(long, requires_all = ["width", "height"])]
    class: Option<Class>,
    /// That body's width, in metres
    #[arg(long, value_name = "M", requires = "class", value_parser = size)]
    width: Option<Length>,
    /// That body's height, in metres
    #[arg(long, value_name = "M", requires = "class", value_parser = size)]
    height: Option<Length>,
    /// That body flies
    #[arg(long, requires = "class")]
    flies: bool,
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

fn size(text: &str) -> Result<Length, String> {
    let length = text.parse::<Length>().map_err(|error| error.to_string())?;
    if length > Length::ZERO {
        Ok(length)
    } else {
        Err(format!("a size must be more than 0, not {length}"))
    }
}

pub(crate) fn run(args: &FitArgs) -> Result<ExitStatus> {
    let is_one_sheet = matches!(&args.paths[..], [only] if !only.is_dir());
    let mut entries = Vec::new();
    let mut status = ExitStatus::Done;
    for path in super::levels::find(&args.paths) {
        let outcome = path
            .map_err(Error::from)
            .and_then(|path| report(args, &path, !is_one_sheet, &mut entries));
        match outcome {
            Err(error) if !is_one_sheet => {
                output::print_error(format_args!("error: {error:#}"));
                status = ExitStatus::Refused;
            }
            outcome => outcome?,
        }
    }
    if args.format == OutputFormat::Json {
        output::print_line(json!({"openings": entries}))?;
    }
    Ok(status)
}

/// Prints one sheet's table, or adds its openings to `entries`.
fn report(args: &FitArgs, path: &Path, is_titled: bool, entries: &mut Vec<Value>) -> Result<()> {
    let checked = warnings::open(path)?.checked;
    let plan = checked.plan();
    let openings = fit::openings(plan);
    let chosen = chosen_bodies(args, plan)
        .map_err(|cause| Error::msg(format!("{}: {cause}", path.display())))?;
    if args.format == OutputFormat::Json {
        let bodies = if chosen.is_empty() { Body::monsters(plan.rules()) } else { chosen };
        entries.extend(openings.iter().map(|opening| json(path, plan, opening, &bodies)));
        return Ok(());
    }
    output::with_stdout(|out| {
        if is_titled {
            writeln!(out, "{}", words::printable(&path.to_string_lossy()))?;
        }
        match openings.is_empty() {
            true => writeln!(out, "this sheet has no doors, crawls or narrow runs")?,
            false => write_table(out, &FitTable::new(plan, &openings, &chosen))?,
        }
        if is_titled { writeln!(out) } else { Ok(()) }
    })
}

fn chosen_bodies(args: &FitArgs, plan: &Plan) -> Result<Vec<Body>, String> {
    let given = args.class.zip(args.width.zip(args.height)).map(|(class, (width, height))| {
        let monster = Monster { class, width, height, flies: args.flies, ..Monster::default() };
        Ok(Body::sized(plan.rules(), &Name::new("body"), &monster))
    });
    args.monster.iter().map(|name| Body::named(plan.rules(), name)).chain(given).collect()
}

fn write_table(out: &mut dyn Write, table: &FitTable) -> io::Result<()> {
    for row in &table.rows {
        writeln!(out, "{row}")?;
    }
    for (number, lines) in (1..).zip(&table.notes) {
        writeln!(out)?;
        let mut label = Some(format!("[{number}]"));
        for line in lines {
            writeln!(out, "{:<4} {}", label.take().unwrap_or_default(), words::printable(line))?;
        }
    }
    Ok(())
}

fn json(path: &Path, plan: &Plan, opening: &Opening, bodies: &[Body]) -> Value {
    let fit = opening.fit(plan, bodies);
    let classes = Class::ALL
        .into_iter()
        .filter_map(|class| Some((class.name().to_owned(), fit.share(class)?.name().into())));
    let monsters = fit.verdicts.iter().map(|(body, verdict)| {
        json!({
            "name": body.name.as_str(),
            "class": body.class.map(Class::name),
            "passes": verdict.is_ok(),
            "reason": verdict.err().map(|reason| reason.code()),
            "message": verdict.err().map(|reason| reason.message(plan, body)),
        })
    });
    json!({
        "kind": opening.kind(),
        "id": opening.thing().and_then(|key| plan.thing(key).id.as_ref()).map(Id::as_str),
        "floor": plan.sheet().floor_number(opening.at.floor),
        "at": json_square(opening.at.square),
        "side": opening.side(plan).map(Direction::name),
        "squares": opening.squares.iter().copied().map(json_square).collect::<Value>(),
        "rule": opening.rule(plan).map(Name::as_str),
        "classes": classes.collect::<Map<_, _>>(),
        "monsters": monsters.collect::<Value>(),
        "advice": fit.advice,
        "file": path.to_string_lossy(),
    })
}
