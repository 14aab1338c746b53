//! A list to choose from, which typing narrows.

use tui_input::Input;

use super::{Code, Editor, Key, Outcome, Overlay};
use crate::checks::Fault;
use crate::sheet::ThingKey;

pub struct Menu {
    pub title: String,
    pub filter: Input,
    items: Vec<Item>,
    /// The items that the filter lets through, best first.
    shown: Vec<usize>,
    /// An index into `shown`.
    pub selected: usize,
}

pub struct Item {
    pub label: String,
    pub detail: String,
    pub choice: Choice,
}

/// What choosing an item does.
#[derive(Clone)]
pub enum Choice {
    Run(String),
    /// Jumps to a thing, which may have no id to name it by.
    Thing(ThingKey),
    Fault(Fault),
}

impl Item {
    pub fn running(label: impl Into<String>, detail: impl Into<String>, line: String) -> Self {
        Self { label: label.into(), detail: detail.into(), choice: Choice::Run(line) }
    }
}

impl Menu {
    /// How many items there are before any narrowing.
    pub fn total(&self) -> usize {
        self.items.len()
    }

    pub fn shown(&self) -> impl ExactSizeIterator<Item = &Item> {
        self.shown.iter().map(|index| &self.items[*index])
    }

    pub(super) fn key(mut self, editor: &mut Editor, key: Key) -> Outcome {
        let (count, page) = (self.shown.len().max(1), 10);
        match key.code {
            Code::Enter if let Some(item) = self.shown().nth(self.selected) => {
                return editor.choose(item.choice.clone());
            }
            Code::Tab if key.shift => self.selected = (self.selected + count - 1) % count,
            Code::Up => self.selected = (self.selected + count - 1) % count,
            Code::Down | Code::Tab => self.selected = (self.selected + 1) % count,
            Code::PageUp => self.selected = self.selected.saturating_sub(page),
            Code::PageDown => self.selected = (self.selected + page).min(count - 1),
            _ if key.edit(&mut self.filter) => self.narrow(),
            _ => {}
        }
        editor.open(Overlay::Menu(self))
    }

    /// Labels that start with what was typed come first; then any item that holds all its words.
    fn narrow(&mut self) {
        let typed = self.filter.value().to_lowercase();
        let rank = |item: &Item| {
            let text = format!("{} {}", item.label, item.detail).to_lowercase();
            typed.split_whitespace().all(|word| text.contains(word)).then(|| !text.starts_with(&typed))
        };
        let mut ranked: Vec<_> =
            self.items.iter().enumerate().filter_map(|(index, item)| Some((rank(item)?, index))).collect();
        ranked.sort_unstable();
        (self.shown, self.selected) = (ranked.into_iter().map(|(_, index)| index).collect(), 0);
    }
}

impl Editor {
    pub(super) fn offer(&mut self, title: impl Into<String>, items: Vec<Item>) -> Outcome {
        let shown = (0..items.len()).collect();
        self.open(Overlay::Menu(Menu { title: title.into(), filter: Input::default(), items, shown, selected: 0 }))
    }

    pub(super) fn choose(&mut self, choice: Choice) -> Outcome {
        match choice {
            Choice::Run(line) => return self.run(&line),
            Choice::Thing(key) => {
                self.jump(self.checked.sheet().thing(key).ok_or("that thing is gone")?.place());
                self.chosen = Some(key);
            }
            Choice::Fault(fault) => self.show_fault(fault),
        }
        Ok(())
    }

    /// Jumps to a fault, and to the thing that it is about.
    pub(super) fn show_fault(&mut self, fault: Fault) {
        let Some(case) = self.checked.case(&fault) else { return self.say("that fault is gone") };
        match case.fault.at {
            Some(place) => self.jump(place),
            None => self.say(case.message().text),
        }
        if let crate::checks::Subject::Thing(key) = fault.subject {
            self.chosen = Some(key);
        }
        self.focus = Some(fault);
    }
}
