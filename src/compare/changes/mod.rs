//! What has changed between two versions of a sheet, in a designer's words. Each change is one
//! [`Difference`], and its squares are given in new terms.

mod expects;
mod floors;
mod keys;
mod lines;
mod logic;
mod squares;
mod things;
mod walls;

use toml::Table;

use super::Pairing;
use crate::plan::Plan;
use crate::sheet::{FloorKey, Rect, Rules, Sheet, Side, value, words};

#[derive(Debug, Clone)]
pub struct Difference {
    pub topic: Topic,
    /// The floor of the new sheet that the difference is on.
    pub floor: Option<FloorKey>,
    /// The squares of that floor to mark.
    pub areas: Vec<Rect>,
    /// The edges, if the difference is about thin walls.
    pub edges: Vec<Side>,
    /// The text names a floor only if the difference is about a whole floor.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Sheet,
    Rules,
    Floor,
    Lines,
    Squares,
    Walls,
    Thing,
    Expect,
}

impl Topic {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sheet => "sheet",
            Self::Rules => "rules",
            Self::Floor => "floor",
            Self::Lines => "lines",
            Self::Squares => "squares",
            Self::Walls => "walls",
            Self::Thing => "thing",
            Self::Expect => "expect",
        }
    }
}

impl Difference {
    /// A difference that is on no floor of the new sheet.
    fn unplaced(topic: Topic, text: String) -> Self {
        Self { topic, floor: None, areas: Vec::new(), edges: Vec::new(), text }
    }

    fn on_floor(topic: Topic, floor: FloorKey, areas: Vec<Rect>, text: String) -> Self {
        Self { topic, floor: Some(floor), areas, edges: Vec::new(), text }
    }

    /// The text, made safe to print. It starts with the floor's number if the sheet has several
    /// floors.
    pub fn line(&self, plan: &Plan) -> String {
        let text = words::printable(&self.text);
        let sheet = plan.sheet();
        if let Some(floor) = self.floor
            && self.topic != Topic::Floor
            && sheet.floors.len() > 1
        {
            format!("floor {}: {text}", sheet.floor_number(floor))
        } else {
            text.into_owned()
        }
    }
}

/// The changes to the sheet as a whole come first, then those on each floor, and then those to the
/// expectations.
pub(crate) fn differences(old: &Plan, new: &Plan, pairing: &Pairing) -> Vec<Difference> {
    let mut found = sheet_differences(old.sheet(), new.sheet());
    found.extend(lines::differences(pairing));
    if !pairing.cuts.is_empty()
        && let Ok(relined) = pairing.relined_old()
    {
        let pairing = Pairing::on_floors(&relined, pairing.new, pairing.floors.clone());
        found.extend(drawing_differences(&pairing));
    } else {
        found.extend(drawing_differences(pairing));
    }
    found.sort_by_key(|difference| new.sheet().floor_index(difference.floor?));
    found.extend(expects::differences(old, new, pairing));
    found
}

/// `pairing` must have no cuts.
fn drawing_differences(pairing: &Pairing) -> Vec<Difference> {
    let mut found = floors::differences(pairing);
    found.extend(things::differences(pairing));
    found
}

fn sheet_differences(old: &Sheet, new: &Sheet) -> Vec<Difference> {
    let mut found = Vec::new();
    if old.format != new.format {
        let text = format!("the sheet is now format {}", new.format);
        found.push(Difference::unplaced(Topic::Sheet, text));
    }
    for change in keys::changes(&old.to_table(), &new.to_table()) {
        if Rules::TABLES.contains(&change.top_key()) {
            found.push(Difference::unplaced(Topic::Rules, change.to_string()));
        } else {
            found.push(Difference::unplaced(Topic::Sheet, format!("the sheet's {change}")));
        }
    }
    found
}

/// What has changed in a rules file. A key that the file leaves out has its built-in value.
pub(crate) fn rule_differences(old: &Table, new: &Table) -> Vec<Difference> {
    let changes = keys::changes(&over_built_in_rules(old), &over_built_in_rules(new));
    changes.iter().map(|change| Difference::unplaced(Topic::Rules, change.to_string())).collect()
}

fn over_built_in_rules(file: &Table) -> Table {
    let mut table: Table = Rules::BUILT_IN.parse().expect("the built-in rules are TOML");
    value::lay_over(&mut table, file);
    table
}
