//! The help page, made from the command table and the keymap in force.

use super::commands::{self, Command};
use super::{Context, Keymap, Row};

/// The first screen of the help: what a newcomer needs, as command lines and what they are for.
const FIRST_STEPS: [(&[&str], &str); 14] = [
    (&["go west", "go south", "go north", "go east"], "move; the arrows do too"),
    (
        &["paint floor", "paint rock", "paint water", "paint crawl", "paint narrow"],
        "paint floor, rock, water, crawl, narrow passage",
    ),
    (&["stroke west", "stroke south", "stroke north", "stroke east"], "move and paint; so do Shift and the arrows"),
    (&["room", "dig", "fill", "select"], "room, dig a corridor, flood fill, select"),
    (&["raise", "lower", "raise-ceiling", "lower-ceiling", "levels"], "floor up, down; ceiling up, down; type them"),
    (&["door", "place", "edit", "delete"], "door and its rule, any thing, edit it, delete it"),
    (&["grab", "connect"], "move a thing; link a door to its trigger, or stairs"),
    (&["next", "fix", "allow"], "go to the next fault, fix it, allow it"),
    (&["monster", "chase"], "step a monster across the map; be chased"),
    (&["floor previous", "floor next", "floors"], "other floors; add, name and order them"),
    (&["zoom in", "zoom out", "find"], "zoom in, zoom out, find a thing"),
    (&["undo", "redo"], "undo, redo"),
    (&["write", "quit"], "save, quit"),
    (&["prompt"], "type any command below; a number before a key repeats it"),
];

/// The keys that run a command in any mode, with the four arrows as one.
pub fn keys_of(keymap: &Keymap, command: &Command) -> Vec<String> {
    let runs = |line: &str| line.split(' ').next() == Some(command.name());
    let mut keys: Vec<String> = Vec::new();
    for binding in keymap.bindings.iter().filter(|binding| runs(&binding.line)) {
        let spelled = binding.spelled();
        let arrow = ["Left", "Down", "Up", "Right"]
            .iter()
            .find_map(|arrow| spelled.strip_suffix(arrow))
            .filter(|held| *held != "Page");
        let key = match binding.keys.as_slice() {
            [first, _, ..] if arrow.is_some() || binding.line.contains("ramp-") => format!("{first}+direction"),
            _ => arrow.map_or(spelled.clone(), |held| format!("{held}arrows")),
        };
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys
}

pub fn page(keymap: &Keymap) -> Vec<Row> {
    let keys =
        |lines: &[&str]| lines.iter().map(|line| keymap.key_for(Context::Draw, line)).collect::<Vec<_>>().join(" ");
    let mut rows = vec![Row::Heading("First steps".to_owned())];
    rows.extend(FIRST_STEPS.map(|(lines, purpose)| Row::Entry(keys(lines), purpose.to_owned())));
    rows.extend([Row::Heading("The map".to_owned()), Row::Legend]);
    for (heading, commands) in commands::GROUPS {
        rows.push(Row::Heading((*heading).to_owned()));
        let (bound, typed): (Vec<_>, Vec<_>) =
            commands.iter().partition(|command| !keys_of(keymap, command).is_empty());
        rows.extend(bound.into_iter().chain(typed).map(|command| {
            Row::Entry(keys_of(keymap, command).join(" "), format!("{}  :{}", command.doc, command.usage))
        }));
    }
    rows
}
