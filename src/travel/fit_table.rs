//! Who fits, as a table: a row for each opening, and a column for each class or for each body that
//! was asked about.

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::Body;
use super::fit::{Fit, Opening};
use crate::plan::Plan;
use crate::sheet::{Class, Name, words};

/// A longer title is cut, so that the table fits a terminal.
const WIDEST_TITLE: usize = 28;

pub(crate) struct FitTable {
    /// The heading, then the rows, with their columns lined up.
    pub rows: Vec<String>,
    /// Who is stopped and why. A row gives the number of its note, and openings that stop the same
    /// bodies share one.
    pub notes: Vec<Vec<String>>,
}

impl FitTable {
    /// With no `chosen` bodies it tries every monster, and has a column for each class.
    pub(crate) fn new(plan: &Plan, openings: &[Opening], chosen: &[Body]) -> Self {
        let bodies = if chosen.is_empty() { Body::monsters(plan.rules()) } else { chosen.to_vec() };
        let is_shown = |class: &Class| {
            chosen.is_empty() && bodies.iter().any(|body| body.class == Some(*class))
        };
        let classes: Vec<_> = Class::ALL.into_iter().filter(is_shown).collect();
        let has_floors = plan.sheet().floors.len() > 1;
        let heading =
            ["opening"].into_iter().chain(has_floors.then_some("floor")).chain(["at", "rule"]);
        let heading = heading.chain(classes.iter().map(|class| class.name()));
        let heading = heading.chain(chosen.iter().map(|body| body.name.as_str())).chain(["why"]);
        let mut cells = vec![heading.map(str::to_owned).collect::<Vec<_>>()];
        let mut notes = Vec::new();
        let mut numbers = FxHashMap::default();
        for opening in openings {
            let fit = opening.fit(plan, &bodies);
            let mut row = vec![shortened(opening.title(plan))];
            if has_floors {
                row.push(plan.sheet().floor_number(opening.at.floor).to_string());
            }
            row.extend([
                opening.side(plan).map_or(opening.at.square.to_string(), |side| {
                    format!("{} {}", opening.at.square, side.name())
                }),
                opening.rule(plan).map_or("-", Name::as_str).to_owned(),
            ]);
            row.extend(verdicts(&fit, &classes).into_iter().map(str::to_owned));
            let details = fit.details(plan);
            if !details.is_empty() {
                let number = *numbers.entry(details.clone()).or_insert(notes.len() + 1);
                if number > notes.len() {
                    notes.push(details);
                }
                row.push(format!("[{number}]"));
            }
            cells.push(row);
        }
        Self { rows: lined_up(&cells), notes }
    }
}

fn verdicts(fit: &Fit, classes: &[Class]) -> Vec<&'static str> {
    if classes.is_empty() {
        return fit
            .verdicts
            .iter()
            .map(|(_, verdict)| if verdict.is_ok() { "passes" } else { "stopped" })
            .collect();
    }
    classes.iter().filter_map(|class| Some(fit.share(*class)?.name())).collect()
}

fn shortened(title: String) -> String {
    match title.char_indices().nth(WIDEST_TITLE) {
        Some(_) => title.chars().take(WIDEST_TITLE - 3).chain("...".chars()).collect(),
        None => title,
    }
}

fn lined_up(cells: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| {
        cells
            .iter()
            .filter_map(|row| row.get(column))
            .map(|cell| words::printable(cell).width())
            .max()
    };
    let widths: Vec<_> = (0..cells[0].len()).filter_map(width).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().map(|cell| words::printable(cell)).zip(&widths);
        let padded =
            padded.map(|(cell, width)| format!("{cell}{:1$}", "", width + 2 - cell.width()));
        padded.collect::<String>().trim_end().to_owned()
    };
    cells.iter().map(line).collect()
}
