//! What Tab offers, on the `:` line and in forms. A command's usage says what each of its words can be.

use tui_input::Input;

use super::{Editor, commands};
use crate::checks;
use crate::sheet::{Direction, Field, Kind, Rules, Terrain, Thing};
use crate::travel::Body;

/// A word, and a few more to tell it by.
pub type Offer = (String, String);

/// The names that only the disk knows.
#[derive(Debug, Default)]
pub struct Catalogue {
    /// Finds the paths that start with some text.
    pub paths: Option<fn(&str) -> Vec<String>>,
    pub themes: Vec<String>,
}

/// The ways to finish the word being typed.
#[derive(Debug, Default)]
pub struct Picker {
    /// The text before that word.
    stem: String,
    /// What closes the word, such as a link's brace.
    closing: &'static str,
    pub offers: Vec<Offer>,
    pub picked: Option<usize>,
}

impl Picker {
    /// Offers for the part of `text` from `start` on. A word that is already whole gets all of them, to change it by.
    pub(super) fn new(text: &str, start: usize, mut offers: Vec<Offer>, keeps_all: bool) -> Self {
        let (stem, typed) = (text[..start].to_owned(), text[start..].to_lowercase());
        let picked = offers.iter().position(|(word, _)| word.to_lowercase() == typed).filter(|_| keeps_all);
        if picked.is_none() {
            offers.retain(|(word, _)| word.to_lowercase().contains(&typed));
            offers.sort_by_key(|(word, _)| !word.to_lowercase().starts_with(&typed));
        }
        Self { stem, closing: "", offers, picked }
    }

    pub(super) fn cycle(&mut self, input: &mut Input, backward: bool) {
        let count = self.offers.len();
        if count > 0 {
            let next = self.picked.map_or(if backward { count - 1 } else { 0 }, |picked| {
                (picked + if backward { count - 1 } else { 1 }) % count
            });
            self.picked = Some(next);
            *input = Input::new(format!("{}{}{}", self.stem, self.offers[next].0, self.closing));
        }
    }
}

fn plain<T: ToString>(words: impl IntoIterator<Item = T>) -> Vec<Offer> {
    words.into_iter().map(|word| (word.to_string(), String::new())).collect()
}

fn after_last(text: &str, separators: &[char]) -> usize {
    text.rfind(separators).map_or(0, |at| at + 1)
}

pub fn for_line(editor: &Editor, line: &str) -> Picker {
    let start = after_last(line, &[' ']);
    let before: Vec<_> = line[..start].split_whitespace().collect();
    let Some(name) = before.first() else {
        let offers = commands::all().map(|command| (command.name().to_owned(), command.doc.to_owned()));
        return Picker::new(line, start, offers.collect(), false);
    };
    let usage = commands::named(name).map_or("", |command| command.usage);
    let slot =
        usage.split(' ').nth(before.len()).or_else(|| usage.rsplit(' ').next().filter(|last| last.contains("...")));
    let slot = slot.unwrap_or_default().trim_matches(['[', ']', '.']);
    if slot != "key=value" {
        return Picker::new(
            line,
            start,
            slot.split('|').flat_map(|kind| of_kind(editor, kind, &line[start..])).collect(),
            false,
        );
    }
    let kind =
        before.get(1).and_then(|word| word.parse::<Kind>().ok()).or_else(|| Some(editor.thing_here().ok()?.1.kind));
    match (line[start..].split_once('='), kind) {
        (None, Some(kind)) => {
            Picker::new(line, start, plain(kind.fields().map(|field| format!("{}=", field.name()))), false)
        }
        (Some((key, _)), Some(kind)) if let Some(field) = kind.field(key) => {
            Picker::new(line, after_last(line, &['=', ',']), of_field(editor, field), false)
        }
        _ => Picker::default(),
    }
}

/// The picker for a row of a thing's form.
pub fn for_field(editor: &Editor, field: Field, text: &str) -> Picker {
    match (field, text.rfind('{')) {
        (Field::Note, Some(brace)) if !text[brace..].contains(['}', ' ']) => Picker {
            closing: "}",
            ..Picker::new(text, brace + 1, ids(editor, |thing| thing.place() != editor.cursor), false)
        },
        _ => Picker::new(
            text,
            if field.is_list() { after_last(text, &[',', ' ']) } else { 0 },
            of_field(editor, field),
            true,
        ),
    }
}

fn of_kind(editor: &Editor, kind: &str, typed: &str) -> Vec<Offer> {
    match kind {
        "TERRAIN" => plain(Terrain::ALL.map(Terrain::name)),
        "DIRECTION" => plain(Direction::ALL.map(Direction::name)),
        "KIND" => Kind::ALL.iter().map(|kind| (kind.name().to_owned(), kind.entry().meaning.to_owned())).collect(),
        "MONSTER" => [of_field(editor, Field::Members), plain([Rules::PARTY])].concat(),
        "PLACE" | "OLD" | "ID" => ids(editor, |_| true),
        "CODE" => of_field(editor, Field::Allow),
        "FILE" => plain(
            editor
                .catalogue
                .paths
                .into_iter()
                .flat_map(|paths| paths(typed))
                .map(|path| if path.contains(' ') { super::args::quote(&path) } else { path }),
        ),
        "THEME" => plain(&editor.catalogue.themes),
        word if word.starts_with(char::is_lowercase) => plain([word]),
        _ => Vec::new(),
    }
}

fn of_field(editor: &Editor, field: Field) -> Vec<Offer> {
    let rules = editor.plan().rules();
    match field {
        Field::Rule => {
            let known = rules.door_rules.iter().map(|(name, rule)| (name.to_string(), rule.figures()));
            known.chain([(Rules::NO_RULE.to_owned(), "not even the storey's".to_owned())]).collect()
        }
        Field::Members => {
            Body::monsters(rules).iter().map(|body| (body.name.to_string(), body.measurements())).collect()
        }
        Field::OpenedBy => ids(editor, Thing::is_trigger),
        Field::To => ids(editor, |thing| thing.kind.leads_elsewhere() && thing.place() != editor.cursor),
        Field::Across => plain(["x", "y"]),
        Field::Open => plain(["true", "false"]),
        Field::Formation => plain(["line", "wedge", "column", "ring", "scattered"]),
        Field::Allow => checks::all().map(|check| (check.code.to_owned(), check.summary())).collect(),
        _ => Vec::new(),
    }
}

/// The ids of the things that `wanted` picks, nearest to the cursor first.
fn ids(editor: &Editor, wanted: impl Fn(&Thing) -> bool) -> Vec<Offer> {
    let (sheet, cursor) = (editor.checked.sheet(), editor.cursor);
    let mut things: Vec<_> = sheet.things.values().filter(|thing| wanted(thing)).collect();
    things.sort_by_key(|thing| (thing.floor != cursor.floor, thing.at.distance(cursor.square)));
    let about = |thing: &Thing| format!("{} at {}", thing.kind.name(), sheet.describe(thing.place(), cursor.floor));
    things.into_iter().filter_map(|thing| Some((thing.id.as_ref()?.to_string(), about(thing)))).collect()
}
