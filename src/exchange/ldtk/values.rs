//! What each value of an LDtk layer stands for.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::model::{LdtkDefinitions, LdtkLayer};
use crate::exchange::importing::{Counts, Legend, Meaning, Report};
use crate::sheet::words;

/// Stands for every tile of a layer of tiles. In an IntGrid, 0 is an empty cell and has no meaning.
pub const ANY_TILE: u32 = 0;
/// LDtk's own editor would be unusable long before this.
const MOST_VALUES: usize = 10_000;

/// The meanings of each layer's values, by the layer's name.
#[derive(Default)]
pub struct ValueMeanings<'a>(FxHashMap<&'a str, FxHashMap<u32, Meaning>>);

/// A value that some level uses.
struct UsedValue<'a> {
    layer: &'a str,
    number: u32,
    name: Option<&'a str>,
}

impl<'a> ValueMeanings<'a> {
    pub fn read(
        definitions: &'a LdtkDefinitions,
        layers: impl Iterator<Item = &'a LdtkLayer>,
        walls: &[String],
        legend: &Legend,
        report: &mut Report,
    ) -> Result<Self, String> {
        let used = used_values(definitions, layers)?;
        let walls: Vec<_> = walls.iter().flat_map(|list| list.split(',')).map(str::trim).collect();
        if let Some(wall) =
            walls.iter().find(|wall| **wall != "none" && !used.iter().any(|value| value.is_called(wall)))
        {
            let names: BTreeSet<_> = used.iter().flat_map(|value| [value.layer.to_owned(), value.title()]).collect();
            let names = words::list(names.iter().map(|name| words::quoted(name)));
            return Err(format!(
                "--walls {} names no layer or value that is used; there are {names}",
                words::quoted(wall)
            ));
        }

        let has_int_grid = used.iter().any(|value| value.number != ANY_TILE);
        let (mut values, mut guessed_walls, mut unknown) = (Self::default(), Vec::new(), Vec::new());
        for value in &used {
            let given = value.names().iter().find_map(|name| legend.lookup(name));
            let given = given.or(walls.iter().any(|wall| value.is_called(wall)).then_some(Meaning::ROCK));
            let guess = value.guess(has_int_grid).filter(|guess| walls.is_empty() || *guess != Meaning::ROCK);
            match (given, guess) {
                (None, Some(Meaning::ROCK)) => guessed_walls.push(value),
                (None, Some(guess)) => report.note_guess(&value.title(), guess),
                (None, None) if value.number != ANY_TILE => unknown.push(value),
                _ => {}
            }
            if let Some(meaning) = given.or(guess) {
                values.insert(value, meaning);
            }
        }
        // If no name suggests walls, assume that the first IntGrid layer holds them, as it usually does.
        if walls.is_empty() && !values.0.values().flat_map(FxHashMap::values).any(|meaning| *meaning == Meaning::ROCK) {
            let layer = unknown.first().map(|value| value.layer);
            guessed_walls.extend(unknown.extract_if(.., |value| Some(value.layer) == layer));
            for value in &guessed_walls {
                values.insert(value, Meaning::ROCK);
            }
            if guessed_walls.is_empty() {
                report.note("Found no layer or value that marks walls; --walls names them.".to_owned());
            }
        }
        let titles = |values: Vec<&UsedValue>| {
            let mut titles = Counts::default();
            for value in &values {
                titles.add(value.title(), 1);
            }
            Some(titles.list(|title, _| words::quoted(title))).filter(|list| !list.is_empty())
        };
        if let Some(list) = titles(guessed_walls) {
            report.note(format!("Guessed that the walls are {list}; --walls overrides."));
        }
        if let Some(list) = titles(unknown) {
            report.note(format!("Passed over the values {list}; --legend NAME=KIND gives them a meaning."));
        }
        Ok(values)
    }

    fn insert(&mut self, value: &UsedValue<'a>, meaning: Meaning) {
        self.0.entry(value.layer).or_default().insert(value.number, meaning);
    }

    pub fn of_layer(&self, layer: &LdtkLayer) -> Option<&FxHashMap<u32, Meaning>> {
        self.0.get(layer.name.as_str())
    }

    pub fn meaning(&self, layer: &LdtkLayer, value: u32) -> Option<Meaning> {
        self.of_layer(layer)?.get(&value).copied()
    }

    pub fn has_walls(&self, layer: &LdtkLayer) -> bool {
        self.of_layer(layer).is_some_and(|meanings| meanings.values().any(|meaning| *meaning == Meaning::ROCK))
    }
}

fn used_values<'a>(
    definitions: &'a LdtkDefinitions,
    layers: impl Iterator<Item = &'a LdtkLayer>,
) -> Result<Vec<UsedValue<'a>>, String> {
    let mut used = BTreeMap::new();
    for layer in layers {
        let runs = layer.int_grid_csv.chunk_by(|left, right| left == right);
        let numbers = runs.map(|run| run[0]).filter(|number| *number != 0);
        for number in numbers.chain((!layer.is_int_grid() && !layer.grid_tiles.is_empty()).then_some(ANY_TILE)) {
            used.insert((layer.name.as_str(), number), None);
            if used.len() > MOST_VALUES {
                return Err("over the limit of 10,000 different IntGrid values".to_owned());
            }
        }
    }
    for layer in &definitions.layers {
        // Early versions numbered the values by their order.
        for (order, value) in (1..).zip(&layer.int_grid_values) {
            let key = (layer.identifier.as_str(), value.value.unwrap_or(order));
            used.entry(key).and_modify(|name| *name = value.identifier.as_deref());
        }
    }
    Ok(used.into_iter().map(|((layer, number), name)| UsedValue { layer, number, name }).collect())
}

impl UsedValue<'_> {
    /// `Collisions:walls`, or `Collisions:1` for a value with no name.
    fn title(&self) -> String {
        match (self.number, self.name) {
            (ANY_TILE, _) => self.layer.to_owned(),
            (_, Some(name)) => format!("{}:{name}", self.layer),
            (number, None) => format!("{}:{number}", self.layer),
        }
    }

    /// Every name by which a user may refer to it, the most exact first.
    fn names(&self) -> Vec<String> {
        let number =
            (self.number != ANY_TILE).then(|| [format!("{}:{}", self.layer, self.number), self.number.to_string()]);
        let own = std::iter::once(self.title()).chain(self.name.map(str::to_owned)).chain(number.into_iter().flatten());
        own.chain([self.layer.to_owned()]).collect()
    }

    fn is_called(&self, name: &str) -> bool {
        self.names().iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// Tiles are only pictures where an IntGrid says what is solid.
    fn guess(&self, has_int_grid: bool) -> Option<Meaning> {
        let by_layer = Meaning::guess(self.layer).filter(|meaning| meaning.kind().is_none() || self.name.is_none());
        if self.number == ANY_TILE {
            return by_layer.filter(|meaning| !has_int_grid && meaning.kind().is_none());
        }
        self.name.and_then(Meaning::guess).or(by_layer)
    }
}
