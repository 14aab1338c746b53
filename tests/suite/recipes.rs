//! The sheets in `docs/recipes.md`, and what the page says about them.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, faults, read, root};

struct Recipe {
    title: String,
    sheet: String,
    /// Each piece of code in the paragraph under the sheet, with the words that follow it.
    spans: Vec<(String, String)>,
}

fn recipes() -> Vec<Recipe> {
    let page = fs::read_to_string(root().join("docs/recipes.md")).unwrap().replace("\r\n", "\n");
    let mut recipes = Vec::new();
    for section in page.split("\n## ").skip(1) {
        let (above, rest) = section.split_once("```toml\n").unwrap();
        let (sheet, below) = rest.split_once("```\n").unwrap();
        let below = below.replace('\n', " ");
        let pieces: Vec<_> = below.split('`').skip(1).map(str::to_owned).collect();
        recipes.push(Recipe {
            title: above.lines().next().unwrap().to_owned(),
            sheet: sheet.to_owned(),
            spans: pieces.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect(),
        });
    }
    assert!(recipes.len() >= 11);
    recipes
}

/// The square of a sheet's thing of this kind, as a trace gives it.
fn square_of(sheet: &str, kind: &str) -> Value {
    let checked = read(sheet);
    let things = checked.sheet().things_in_order();
    let (_, thing) = things.iter().find(|(_, thing)| thing.kind.name() == kind).unwrap();
    json!([thing.at.x, thing.at.y, 1])
}

#[test]
fn every_recipe_is_free_of_faults() {
    for Recipe { title, sheet, .. } in recipes() {
        assert_eq!(faults(&read(&sheet)), [""; 0], "{title}");
    }
}

#[test]
fn every_play_ends_as_its_recipe_says() {
    let folder = Folder::new();
    for Recipe { title, sheet, spans } in recipes() {
        folder.write("a.sheet.toml", &sheet);
        assert!(spans.iter().any(|(_, words)| words.starts_with(" gets out")), "{title}");
        for (moves, words) in spans {
            if !moves.chars().all(|letter| "NESWptd.".contains(letter)) {
                continue;
            }
            let answer = folder.run(&["replay", "a.sheet.toml", &moves, "--format", "json"]).json();
            if words.starts_with(" is stopped") {
                assert_eq!(answer["refused"]["index"], moves.len() - 1, "{title}: {moves}");
                continue;
            }
            let kind = if words.starts_with(" falls back to the start") { "start" } else { "exit" };
            let end = &answer["trace"][moves.len()]["at"];
            assert_eq!(*end, square_of(&sheet, kind), "{title}: {moves}");
        }
    }
}

/// The page says "Change `this` to `that`" or "Remove `this`", and then names the fault.
#[test]
fn every_mistake_gets_the_fault_that_its_recipe_names() {
    let mut mistakes = 0;
    for Recipe { title, sheet, spans } in recipes() {
        let Some(last) = spans.iter().position(|(_, words)| words.ends_with(" reports ")) else {
            continue;
        };
        let (edit, _) = &spans[last];
        let (code, _) = &spans[last + 1];
        let spoiled = match &spans[last - 1] {
            (old, words) if words == " to " => sheet.replace(old, edit),
            _ => sheet.replace(&format!(", {edit}"), ""),
        };
        let found = faults(&read(&spoiled));
        assert!(found.iter().any(|fault| fault.starts_with(code)), "{title}: {found:?}");
        mistakes += 1;
    }
    assert!(mistakes >= 4);
}
