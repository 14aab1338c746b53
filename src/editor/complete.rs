//! What Tab suggests, on the `:` line and in forms.

use std::collections::{BTreeMap, BTreeSet};

use tui_input::Input;

use super::command::{CommandInfo, Suggest, WireChoice, quote};
use super::kinds::{kinds, new_thing};
use super::overlay::Suggestion;
use super::overlay::ThingField;
use super::thing_text::fields_of;
use super::{Editor, Form, Overlay, Picker, Prompt};
use crate::checks::{self, ArrivalSquare, Destination};
use crate::edit::{NameSort, NameUse};
use crate::sheet::{
    Direction, Field, FieldType, Kind, Link, Name, Presser, Rules, Terrain, Thing, words,
};
use crate::travel::Body;

/// The `:` line with this text and its suggestions.
pub(crate) fn prompt(editor: &Editor, text: String) -> Prompt {
    Prompt { picker: for_line(editor, &text), input: Input::new(text), back: 0 }
}

/// The form with suggestions for its selected row.
pub(crate) fn form(editor: &Editor, mut form: Form) -> Overlay {
    let row = &form.rows[form.selected];
    form.picker = row
        .field
        .as_ref()
        .map(|field| for_field(editor, field, row.input.value()))
        .unwrap_or_default();
    Overlay::Form(form)
}

fn plain<T: ToString>(words: impl IntoIterator<Item = T>) -> Vec<Suggestion> {
    words.into_iter().map(|word| (word.to_string(), String::new())).collect()
}

fn after_last(text: &str, separators: &[char]) -> usize {
    text.rfind(separators).map_or(0, |at| at + 1)
}

pub(crate) fn for_line(editor: &Editor, line: &str) -> Picker {
    let start = after_last(line, &[' ']);
    let before: Vec<_> = line[..start].split_whitespace().collect();
    let Some(name) = before.first() else {
        let names = CommandInfo::all().map(|info| (info.name.to_owned(), info.doc().to_owned()));
        return Picker::new(line, start, names.collect(), false);
    };
    let slots = CommandInfo::named(name).map(CommandInfo::slots).unwrap_or_default();
    let Some(slot) = slots.get(before.len() - 1).or(slots.last().filter(|last| last.repeats))
    else {
        return Picker::default();
    };
    if slot.forms.iter().all(|(_, suggest)| *suggest != Suggest::ThingKeys) {
        let previous = before[before.len() - 1];
        let all = slot.forms.iter().flat_map(|(spelling, suggest)| {
            of_form(editor, spelling, *suggest, previous, &line[start..])
        });
        return Picker::new(line, start, all.collect(), false);
    }
    let named = before.get(1).and_then(|kind| new_thing(editor, kind).ok());
    let thing = named.as_ref().or_else(|| Some(editor.open.thing_here().ok()?.1));
    match (line[start..].split_once('='), thing) {
        // A single key needs no `=`.
        (None, Some(thing))
            if let [_, key] = before[..]
                && let Some((_, field)) = fields_of(thing).find(|(name, _)| *name == key) =>
        {
            Picker::new(line, after_last(line, &[' ', ',']), values_for(editor, &field), false)
        }
        (None, Some(thing)) => Picker::new(
            line,
            start,
            plain(fields_of(thing).map(|(name, _)| format!("{name}="))),
            false,
        ),
        (Some((key, _)), Some(thing))
            if let Some((_, field)) = fields_of(thing).find(|(name, _)| *name == key) =>
        {
            let separators: &[char] = if field.is_list() { &['=', ','] } else { &['='] };
            Picker::new(line, after_last(line, separators), values_for(editor, &field), false)
        }
        _ => Picker::default(),
    }
}

/// The picker for a row of a thing's form.
fn for_field(editor: &Editor, field: &ThingField, text: &str) -> Picker {
    match (field, text.rfind('{')) {
        (ThingField::Own(own), _) if own.is_list && own.holds == FieldType::Square => {
            Picker::new(text, after_last(text, &[' ']), values_for(editor, field), false)
        }
        (ThingField::BuiltIn(Field::Note), Some(brace)) if !text[brace..].contains(['}', ' ']) => {
            Picker::new(
                text,
                brace + 1,
                ids(editor, |thing| thing.place() != editor.open.cursor),
                false,
            )
            .closed_by("}")
        }
        _ => Picker::new(
            text,
            if field.is_list() { after_last(text, &[',', ' ']) } else { 0 },
            values_for(editor, field),
            true,
        ),
    }
}

/// `previous` is the word before the one that is being typed.
fn of_form(
    editor: &Editor,
    spelling: &str,
    suggest: Suggest,
    previous: &str,
    typed: &str,
) -> Vec<Suggestion> {
    match suggest {
        Suggest::Nothing | Suggest::ThingKeys => Vec::new(),
        Suggest::Itself => plain([spelling]),
        Suggest::Terrains => plain(Terrain::ALL.map(Terrain::name)),
        Suggest::Directions => plain(Direction::ALL.map(Direction::name)),
        Suggest::Kinds => {
            kinds(editor.plan().rules()).map(|(name, meaning, _)| (name, meaning)).collect()
        }
        Suggest::Monsters => [of_field(editor, Field::Members), plain([Rules::PARTY])].concat(),
        Suggest::NamesInUse => names_in_use(&editor.open.names_in_use().0),
        Suggest::Replacements => replacements(editor, &Name::new(previous)),
        Suggest::Ids => ids(editor, |_| true),
        Suggest::Gates => ids(editor, |thing| thing.kind.is_gate()),
        Suggest::Triggers => ids(editor, Thing::is_trigger),
        Suggest::Wires => {
            WireChoice::all().into_iter().map(|it| (it.word().to_owned(), it.needs())).collect()
        }
        Suggest::CheckCodes => of_field(editor, Field::Allow),
        Suggest::Files => {
            let paths = (editor.user.find_paths)(typed);
            plain(
                paths.into_iter().map(|path| if path.contains(' ') { quote(&path) } else { path }),
            )
        }
        Suggest::Themes => plain(&editor.user.themes),
    }
}

/// Each name once, with its sorts and how often it stands as each.
fn names_in_use(uses: &[NameUse]) -> Vec<Suggestion> {
    let mut counts = BTreeMap::<&str, BTreeMap<NameSort, usize>>::new();
    for it in uses {
        *counts.entry(it.name.as_str()).or_default().entry(it.sort).or_default() += 1;
    }
    let mut suggestions = Vec::new();
    for (name, sorts) in counts {
        let sorts = sorts.into_iter();
        let about: Vec<_> = sorts
            .map(|(sort, count)| format!("{}, {}", sort.noun(), words::count(count, "use")))
            .collect();
        let word = if name.contains(' ') { quote(name) } else { name.to_owned() };
        suggestions.push((word, about.join("; ")));
    }
    suggestions
}

fn replacements(editor: &Editor, old: &Name) -> Vec<Suggestion> {
    let (inside, outside) = editor.open.names_in_use();
    let sorts = BTreeSet::from_iter(inside.iter().filter(|it| it.name == *old).map(|it| it.sort));
    let mut key_types = [inside, outside].concat();
    key_types.retain(|it| it.sort == NameSort::Key);
    let mut suggestions = Vec::new();
    for sort in sorts {
        suggestions.extend(match sort {
            NameSort::Monster => of_field(editor, Field::Members),
            NameSort::Rule => of_field(editor, Field::Rule),
            NameSort::Key => names_in_use(&key_types),
        });
    }
    suggestions.retain(|(word, _)| word != old.as_str());
    suggestions
}

fn values_for(editor: &Editor, field: &ThingField) -> Vec<Suggestion> {
    /// Squares are offered by the things on them, and only the nearest are of any use.
    const MOST_SQUARES: usize = 30;
    let (field, cursor) = match field {
        ThingField::BuiltIn(field) => return of_field(editor, *field),
        ThingField::Own(field) => (field, editor.open.cursor),
    };
    match field.holds {
        FieldType::Text | FieldType::Number => Vec::new(),
        FieldType::Bool => plain(["true", "false"]),
        FieldType::Choice => plain(&field.choices),
        FieldType::Link => ids(editor, |thing| thing.place() != cursor),
        FieldType::Square => {
            let mut things: Vec<_> = editor.floor().things().map(|(_, thing)| thing).collect();
            things.sort_by_key(|thing| thing.at.distance(cursor.square));
            things
                .into_iter()
                .take(MOST_SQUARES)
                .map(|thing| (thing.at.to_string(), thing.called()))
                .collect()
        }
    }
}

fn of_field(editor: &Editor, field: Field) -> Vec<Suggestion> {
    let rules = editor.plan().rules();
    match field {
        Field::Rule => {
            let known =
                rules.door_rules.iter().map(|(name, rule)| (name.to_string(), rule.figures()));
            known.chain([(Rules::NO_RULE.to_owned(), "not even the storey's".to_owned())]).collect()
        }
        Field::Members => Body::monsters(rules)
            .iter()
            .map(|body| (body.name.to_string(), body.measurements()))
            .collect(),
        Field::Wire(kind) => ids(editor, |thing| kind.can_name(thing)),
        Field::To if editor.open.thing_here().is_ok_and(|(_, it)| it.kind == Kind::Exit) => {
            arrivals(editor)
        }
        Field::To => {
            let lands = editor.open.thing_here().is_ok_and(|(_, thing)| thing.kind.is_gate());
            ids(editor, |thing| {
                (lands || thing.kind.leads_elsewhere()) && thing.place() != editor.open.cursor
            })
        }

        Field::Lock | Field::Type | Field::Takes | Field::Gives => {
            let is_room = editor.open.thing_here().is_ok_and(|(_, thing)| thing.kind == Kind::Room);
            let things = editor.sheet().things.values().filter(|_| !is_room);
            plain(BTreeSet::from_iter(
                things.flat_map(|thing| thing.items().chain(thing.wanted_item().cloned())),
            ))
        }
        Field::OneWay | Field::Facing => plain(Direction::ALL.map(Direction::name)),
        Field::PressedBy => plain(Presser::ALL.map(Presser::name)),
        Field::Across => plain(["x", "y"]),
        _ if field.is_flag() => plain(["true", "false"]),
        Field::Formation => plain(["line", "wedge", "column", "ring", "scattered"]),
        Field::Allow => {
            checks::all().map(|check| (check.code.to_owned(), check.summary())).collect()
        }
        _ => Vec::new(),
    }
}

/// Each `sheet/id` that the party can stand on, in the sheets that the exits already lead to.
fn arrivals(editor: &Editor) -> Vec<Suggestion> {
    let mut links = Vec::new();
    for (sheet, destination) in &editor.open.checked.siblings().destinations {
        let Destination::Read(squares) = destination else { continue };
        for (id, square) in squares.iter() {
            if !matches!(square, ArrivalSquare::Blocked(_)) {
                links.push(Link::in_sheet(sheet, id));
            }
        }
    }
    plain(links)
}

/// The ids of the things that `wanted` picks, nearest to the cursor first.
fn ids(editor: &Editor, wanted: impl Fn(&Thing) -> bool) -> Vec<Suggestion> {
    let sheet = editor.sheet();
    let cursor = editor.open.cursor;
    let mut things: Vec<_> = sheet.things.values().filter(|thing| wanted(thing)).collect();
    things.sort_by_key(|thing| (thing.floor != cursor.floor, thing.at.distance(cursor.square)));
    let about = |thing: &Thing| {
        format!("{} at {}", thing.kind_name(), sheet.describe(thing.place(), cursor.floor))
    };
    things
        .into_iter()
        .filter_map(|thing| Some((thing.id.as_ref()?.to_string(), about(thing))))
        .collect()
}
