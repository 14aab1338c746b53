//! A list to choose from, which typing narrows.

use std::cmp::Reverse;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};
use tui_input::Input;

use super::Choice;
use crate::editor::Command;
use crate::plan::Plan;
use crate::sheet::{FloorKey, Id, ThingKey, words};

pub struct Menu {
    pub title: String,
    pub filter: Input,
    items: Vec<MenuItem>,
    /// The items that the filter lets through, best first.
    shown: Vec<usize>,
    /// An index into `shown`.
    pub selected: usize,
}

pub struct MenuItem {
    pub label: String,
    pub detail: String,
    /// More words that it is found by, which do not show.
    pub also_called: &'static str,
    pub choice: Choice,
}

impl MenuItem {
    pub(crate) fn running(
        label: impl Into<String>,
        detail: impl Into<String>,
        command: Command,
    ) -> Self {
        Self {
            label: label.into(),
            detail: detail.into(),
            also_called: "",
            choice: Choice::Run(command),
        }
    }

    /// An item that jumps to a thing. Its floor is named unless that is `from`.
    pub fn thing(plan: &Plan, key: ThingKey, from: FloorKey) -> Self {
        let thing = plan.thing(key);
        let id = thing.id.as_ref().map(ToString::to_string);
        let chosen_id = id.clone().filter(|id| !Id::is_made_up(id));
        let label =
            thing.name.clone().or(chosen_id).unwrap_or_else(|| thing.kind_name().to_owned());
        let place =
            format!("{} at {}", thing.kind_name(), plan.sheet().describe(thing.place(), from));
        let members = Some(words::list(&thing.members)).filter(|list| !list.is_empty());
        let fields = thing
            .own_fields()
            .iter()
            .filter_map(|it| Some(format!("{} {}", it.name, it.text(thing.own_value(it)?))));
        let fields = Some(fields.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty());
        let more =
            [Some(place), members, fields, plan.note_text(thing), id.filter(|id| *id != label)];
        Self {
            label,
            also_called: thing.kind.entry().also_called,
            detail: more.into_iter().flatten().collect::<Vec<_>>().join("; "),
            choice: Choice::Thing(key),
        }
    }
}

impl Menu {
    pub fn new(title: impl Into<String>, items: Vec<MenuItem>) -> Self {
        Self {
            title: title.into(),
            filter: Input::default(),
            shown: (0..items.len()).collect(),
            items,
            selected: 0,
        }
    }

    /// All the items, before any narrowing.
    pub fn items(&self) -> &[MenuItem] {
        &self.items
    }

    pub(crate) fn shown(&self) -> impl ExactSizeIterator<Item = &MenuItem> {
        self.shown.iter().map(|index| &self.items[*index])
    }

    /// Shows first the items that start with what was typed, then those that hold all its words,
    /// then those whose label matches it loosely. Details are not matched loosely, since a long
    /// note would match nearly anything.
    pub(crate) fn narrow(&mut self) {
        let typed = self.filter.value().to_lowercase();
        let pattern =
            Pattern::new(&typed, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let mut matcher = Matcher::default();
        let mut buffer = Vec::new();
        let mut ranked = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            let text =
                format!("{} {} {}", item.label, item.detail, item.also_called).to_lowercase();
            if typed.split_whitespace().all(|word| text.contains(word)) {
                ranked.push((u8::from(!text.starts_with(&typed)), Reverse(0), index));
            } else if let Some(score) =
                pattern.score(Utf32Str::new(&item.label, &mut buffer), &mut matcher)
            {
                ranked.push((2, Reverse(score), index));
            }
        }
        ranked.sort_unstable();
        (self.shown, self.selected) = (ranked.into_iter().map(|(.., index)| index).collect(), 0);
    }
}
