//! What each value of an LDtk layer stands for.

use rustc_hash::FxHashMap;

use super::model::LdtkLayer;
use super::used::{LayerValue, UsedValue};
use crate::exchange::importing::{Counts, Legend, Meaning, Report, names};
use crate::sheet::words;

#[derive(Default)]
pub(crate) struct ValueMeanings<'a> {
    /// The meanings of each layer's values, by the layer's name.
    by_layer: FxHashMap<&'a str, FxHashMap<LayerValue<'a>, Meaning>>,
    /// Whether a collision layer marks only what is solid, so that every other square is open.
    pub leaves_the_rest_open: bool,
}

impl<'a> ValueMeanings<'a> {
    /// `walls` is what `--walls` names.
    pub(crate) fn read(
        used: &[UsedValue<'a>],
        walls: &[&str],
        legend: &Legend,
        report: &mut Report,
    ) -> Self {
        let numbers = || used.iter().filter(|value| value.is_number());
        let grid_has_walls = numbers().any(|value| value.guess() == Some(Meaning::ROCK));
        let grid_may_have_walls = grid_has_walls || numbers().any(|value| value.guess().is_none());
        let in_collision = || used.iter().filter(|value| names::is_collision(value.layer));
        let collision_has = |meaning| in_collision().any(|value| value.guess() == Some(meaning));
        // The game goes by its collision layer alone, so a wall on any other layer is only a
        // picture.
        let collision_decides = collision_has(Meaning::ROCK);
        // Where an IntGrid says what is solid, tiles are only pictures of it, unless someone has
        // placed a tagged one.
        let is_evidence = |value: &UsedValue, guess: Meaning| match (value.value, guess) {
            (_, Meaning::ROCK) if collision_decides => names::is_collision(value.layer),
            (LayerValue::AnyTile, _) if value.is_automatic => !grid_may_have_walls,
            (LayerValue::AnyTile, Meaning::ROCK | Meaning::FLOOR) => !grid_may_have_walls,
            (LayerValue::Tag(_), Meaning::ROCK | Meaning::FLOOR) if value.is_automatic => {
                !grid_has_walls
            }
            _ => true,
        };

        let mut values = Self::default();
        let mut guessed_walls = Vec::new();
        let mut unknown = Vec::new();
        values.leaves_the_rest_open =
            walls.is_empty() && collision_decides && !collision_has(Meaning::FLOOR);
        for value in used {
            let given = value.names().iter().find_map(|name| legend.lookup(name));
            let given =
                given.or(walls.iter().any(|wall| value.is_called(wall)).then_some(Meaning::ROCK));
            let guess = value.guess().filter(|guess| is_evidence(value, *guess));
            let guess = guess.filter(|guess| walls.is_empty() || *guess != Meaning::ROCK);
            match (given, guess) {
                (None, Some(Meaning::ROCK)) => guessed_walls.push(value),
                (None, Some(guess)) => report.note_guess(&value.title(), guess),
                (None, None) if value.value != LayerValue::AnyTile => unknown.push(value),
                _ => {}
            }
            if let Some(meaning) = given.or(guess) {
                values.insert(value, meaning);
            }
        }
        // If no name suggests walls, assume that the first IntGrid layer holds them, as it usually
        // does.
        if walls.is_empty()
            && !values
                .by_layer
                .values()
                .flat_map(FxHashMap::values)
                .any(|meaning| *meaning == Meaning::ROCK)
        {
            let layer = unknown.iter().find(|value| value.is_number()).map(|value| value.layer);
            guessed_walls.extend(
                unknown.extract_if(.., |value| value.is_number() && Some(value.layer) == layer),
            );
            for value in &guessed_walls {
                values.insert(value, Meaning::ROCK);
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
            report.note(format!(
                "Passed over the values {list}; --legend NAME=KIND gives them a meaning."
            ));
        }
        values
    }

    fn insert(&mut self, value: &UsedValue<'a>, meaning: Meaning) {
        self.by_layer.entry(value.layer).or_default().insert(value.value, meaning);
    }

    pub(crate) fn of_layer(
        &self,
        layer: &LdtkLayer,
    ) -> Option<&FxHashMap<LayerValue<'a>, Meaning>> {
        self.by_layer.get(layer.name.as_str())
    }

    pub(crate) fn has_walls(&self, layer: &LdtkLayer) -> bool {
        self.of_layer(layer)
            .is_some_and(|meanings| meanings.values().any(|meaning| *meaning == Meaning::ROCK))
    }
}

impl UsedValue<'_> {
    /// By its own name, then its group's, then its layer's.
    fn guess(&self) -> Option<Meaning> {
        let suits = |meaning: &Meaning| {
            self.name.is_none_or(|name| meaning.kind().is_none() && !names::is_nothing(name))
        };
        let by_layer = || names::guess(self.layer).filter(suits);
        match self.value {
            LayerValue::AnyTile => names::guess_drawn(self.layer),
            LayerValue::Tag(tag) => names::guess(tag),
            LayerValue::Number(_) => {
                self.name.into_iter().chain(self.group).find_map(names::guess).or_else(by_layer)
            }
        }
    }
}
