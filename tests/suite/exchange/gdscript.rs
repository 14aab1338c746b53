//! The layout of the GDScript export. `tests/judges/godot.py` has Godot and gdtoolkit read it.

use crawlspace::unstable::exchange::ExportFormat;
use serde_json::Value;

use super::mechanisms::text_of;
use super::{EDGES, HOSTILE, LOGIC};
use crate::support;

const MANY_LINES: &str = "\n# gdlint: disable=max-file-lines\n";

/// A script's list of things, read as JSON.
pub fn things_in(script: &str, name: &str) -> Value {
    let (_, rest) = script.split_once(&format!("\nconst {name}: Array[Dictionary] = ")).unwrap();
    let (list, _) = rest.split_once("\n\n").unwrap();
    let mut json = String::new();
    let mut characters = list.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' | '\'' => json += &rest_of_string(&mut characters, character),
            ']' | '}' => {
                json.truncate(json.trim_end_matches([',', '\n', '\t']).len());
                json.push(character);
            }
            _ => json.push(character),
        }
    }
    serde_json::from_str(&json).unwrap()
}

/// The string that `quote` has opened, in JSON's quotes.
fn rest_of_string(characters: &mut std::str::Chars, quote: char) -> String {
    let mut json = String::new();
    loop {
        match characters.next().unwrap() {
            end if end == quote => return format!("\"{json}\""),
            '"' => json += "\\\"",
            '\\' => match characters.next().unwrap() {
                '\'' => json.push('\''),
                escaped => json.extend(['\\', escaped]),
            },
            other => json.push(other),
        }
    }
}

fn script_of(sheet: &str) -> String {
    text_of(&mut support::read(sheet), ExportFormat::GdScript)
}

fn long_lines(script: &str) -> Vec<&str> {
    script.lines().filter(|line| line.replace('\t', "    ").chars().count() > 100).collect()
}

#[test]
fn no_line_is_wider_than_100_columns() {
    let samples = ["bell-keep", "coil-works", "house", "raven-keep", "tallow-locker", "tour"];
    for sheet in samples.map(support::sample).into_iter().chain([HOSTILE, LOGIC, EDGES]) {
        assert_eq!(long_lines(&script_of(sheet)), [""; 0]);
    }
}

#[test]
fn a_string_that_is_too_long_has_a_line_to_itself() {
    let name = "long ".repeat(30);
    let mut checked = support::sketched(&format!("#...#\nswitch 1,0 name = \"{name}\""));
    let script = text_of(&mut checked, ExportFormat::GdScript);
    assert_eq!(long_lines(&script), [format!("\t\t\"{name}\",")]);
    assert_eq!(things_in(&script, "MECHANISMS")[0]["name"], name);
}

#[test]
fn only_a_long_script_turns_off_the_limit_on_lines() {
    for (switches, is_long) in [(1, false), (60, true)] {
        let sketch = format!("#...#{}", "\nswitch 1,0".repeat(switches));
        let script = text_of(&mut support::sketched(&sketch), ExportFormat::GdScript);
        assert_eq!(script.lines().count() > 1000, is_long);
        assert_eq!(script.contains(MANY_LINES), is_long);
    }
}
