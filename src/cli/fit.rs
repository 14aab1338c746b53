//! `crawlspace fit`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::output::{self, OutputFormat, json_square};
use super::{ExitStatus, warnings};
use crate::plan::Plan;
use crate::sheet::{Class, Id, Name, words};
use crate::travel::fit::{self, Opening};

/// Try every monster against every door, crawl and narrow run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crawlspace fit house.sheet.toml --format json")]
pub struct FitArgs {
    #[arg(value_parser = super::sheet_path::parser())]
    file: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

pub fn run(args: &FitArgs) -> Result<ExitStatus> {
    let checked = warnings::open(&args.file)?.checked;
    let (plan, openings) = (checked.plan(), fit::openings(checked.plan()));
    output::with_stdout(|out| match args.format {
        OutputFormat::Json => writeln!(
            out,
            "{}",
            json!({"openings": openings.iter().map(|opening| json(plan, opening)).collect::<Value>()})
        ),
        OutputFormat::Text if openings.is_empty() => writeln!(out, "this sheet has no doors, crawls or narrow runs"),
        OutputFormat::Text => {
            for opening in &openings {
                writeln!(out, "{}", words::printable(&opening.title(plan)))?;
                for (term, text) in &opening.fit(plan).lines(plan) {
                    writeln!(out, "  {term:<13}{}", words::printable(text))?;
                }
                writeln!(out)?;
            }
            Ok(())
        }
    })?;
    Ok(ExitStatus::Done)
}

fn json(plan: &Plan, opening: &Opening) -> Value {
    let fit = opening.fit(plan);
    let classes =
        Class::ALL.into_iter().filter_map(|class| Some((class.name().to_owned(), fit.share(class)?.name().into())));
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
        "squares": opening.squares.iter().copied().map(json_square).collect::<Value>(),
        "rule": opening.rule(plan).map(Name::as_str),
        "classes": classes.collect::<Map<_, _>>(),
        "monsters": monsters.collect::<Value>(),
        "advice": fit.advice,
    })
}
