//! `crawlspace pace`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::output::{self, OutputFormat, json_square};
use super::{ExitStatus, pace_chart, warnings};
use crate::plan::Plan;
use crate::sheet::{ThingKey, Threat, words};
use crate::store;
use crate::travel::Cancel;
use crate::travel::pace::{self, Beat, Pace, PaceRow};

/// Show the fights, rests and loot along a short winning play
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crawlspace pace crypt.sheet.toml

A fight is forced if every play that reaches an exit has it. Each is judged by itself, so of two
optional fights the party may still need one. What lies aside from the play stands where
the party could first turn off for it. Loot is what the play has taken, out of all that it could have.
The exit status is 1 if no play to an exit was found.")]
pub(crate) struct PaceArgs {
    #[arg(value_parser = super::sheet_path::parser())]
    file: PathBuf,
    /// How to print the answer
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,
}

pub(crate) fn run(args: &PaceArgs) -> Result<ExitStatus> {
    let checked = warnings::open(&args.file)?.checked;
    let plan = checked.plan();
    let pace = Cancel::never(|cancel| Pace::find_in_halves(plan, cancel, store::run_in_parallel));
    match (args.format, &pace.play) {
        (OutputFormat::Json, _) => output::print_line(to_json(plan, &pace))?,
        (OutputFormat::Text, Ok(_)) => output::with_stdout(|out| print(plan, &pace, out))?,
        (OutputFormat::Text, Err(why)) => output::print_line(format_args!("No pace: {why}."))?,
    }
    Ok(if pace.play.is_ok() { ExitStatus::Done } else { ExitStatus::Faulty })
}

fn print(plan: &Plan, pace: &Pace, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "A short winning play takes {}.\n", pace.summary(plan))?;
    print_table(plan, pace, out)?;
    writeln!(out, "\n{}\n", pace_chart::lines(pace).join("\n"))?;
    if let Some(stretch) = pace.stretch_in_words(plan) {
        writeln!(out, "The longest stretch with no rest is {}.", words::printable(&stretch))?;
    }
    let cornered: Vec<_> = pace.cornered().collect();
    if !cornered.is_empty() {
        writeln!(out, "There is no refuge from {}:", words::count(cornered.len(), "forced fight"))?;
    }
    for pack in cornered {
        writeln!(out, "  {}", words::printable(&plan.located(plan.thing(pack))))?;
    }
    Ok(())
}

fn print_table(plan: &Plan, pace: &Pace, out: &mut dyn Write) -> io::Result<()> {
    const HEADINGS: [&str; 8] = ["step", "stage", "loot", "threat", "what", "at", "", ""];
    const NUMBERS: usize = 4;
    let mut table = vec![HEADINGS.map(str::to_owned)];
    table.extend(pace.rows.iter().map(|row| cells(plan, pace, row)));
    let widths: [_; 8] =
        std::array::from_fn(|column| table.iter().map(|row| row[column].len()).max().unwrap_or(0));
    for row in &table {
        let mut line = String::new();
        for (column, (cell, width)) in row.iter().zip(widths).enumerate() {
            line += &match column {
                ..NUMBERS => format!("{cell:>width$}  "),
                _ => format!("{cell:<width$}  "),
            };
        }
        writeln!(out, "{}", words::printable(line.trim_end()))?;
    }
    Ok(())
}

/// Only the last has any of the user's text, so the others are as wide as they are long.
fn cells(plan: &Plan, pace: &Pace, row: &PaceRow) -> [String; 8] {
    let mut threat = String::new();
    let mut title = row.title(plan);
    if let Beat::Fight { threat: total, .. } = row.beat {
        threat = total.to_string();
        title += &format!("; {}", pace.refuge_in_words(plan, row.thing));
    }
    let at = match plan.sheet().floors.len() {
        1 => row.place.square.to_string(),
        _ => format!("{}:{}", plan.sheet().floor_number(row.place.floor), row.place.square),
    };
    [
        row.steps.to_string(),
        row.stage.map(|stage| (stage + 1).to_string()).unwrap_or_default(),
        format!("{}/{}", row.loot.taken, row.loot.offered),
        threat,
        row.beat.name().to_owned(),
        at,
        row.remark(),
        title,
    ]
}

fn to_json(plan: &Plan, pace: &Pace) -> Value {
    let play = pace.play.as_ref().ok();
    let stretch = pace.longest_stretch.map(|stretch| {
        json!({
            "from": stretch.from,
            "to": stretch.to,
            "steps": stretch.steps,
            "fights": stretch.fights,
            "threat": json_threat(stretch.threat),
        })
    });
    json!({
        "solved": pace.fights.solution.is_found(),
        "reason": pace.play.as_ref().err(),
        "steps": play.map(|play| play.moves.len()),
        "moves": play.map(|play| play.spelled()),
        "packs": Value::from_iter(plan.packs().into_iter().map(|pack| json_pack(plan, pace, pack))),
        "rows": Value::from_iter(pace.rows.iter().map(|row| json_row(plan, row))),
        "longest_stretch": stretch,
    })
}

fn json_pack(plan: &Plan, pace: &Pace, key: ThingKey) -> Value {
    let pack = plan.thing(key);
    let refuge = pace.refuge(key).map(|refuge| {
        json!({
            "at": json_square(refuge.at().square),
            "floor": plan.sheet().floor_number(refuge.at().floor),
            "steps": refuge.steps(),
        })
    });
    json!({
        "id": pack.id.as_ref().map(|id| id.as_str()),
        "address": plan.address(key),
        "floor": plan.sheet().floor_number(pack.floor),
        "at": json_square(pack.at),
        "threat": json_threat(pace::threat(plan, pack)),
        "forced": pace.fights.necessity(key).and_then(|necessity| necessity.is_forced()),
        "refuge": refuge,
    })
}

fn json_row(plan: &Plan, row: &PaceRow) -> Value {
    let mut entry = json!({
        "step": row.steps,
        "event": row.beat.name(),
        "address": plan.address(row.thing),
        "floor": plan.sheet().floor_number(row.place.floor),
        "at": json_square(row.place.square),
        "stage": row.stage.map(|stage| stage + 1),
        "aside": row.aside.map(|aside| json!({ "steps": aside.steps(), "drawback": aside.drawback() })),
        "loot": { "taken": row.loot.taken, "offered": row.loot.offered },
    });
    match row.beat {
        Beat::Fight { threat, necessity } => {
            entry["threat"] = json_threat(threat);
            entry["forced"] = necessity.is_forced().into();
        }
        Beat::TimedGate { spare } => entry["spare"] = spare.into(),
        Beat::Start | Beat::Rest | Beat::Loot | Beat::Exit => {}
    }
    entry
}

/// A whole number is written without a point.
fn json_threat(threat: Threat) -> Value {
    threat.to_string().parse().expect("it is a number")
}
