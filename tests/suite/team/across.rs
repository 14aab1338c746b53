//! Sheets that name each other.

use crawlspace::unstable::session::Session;

use crate::support::{Folder, frame, press};

/// A sheet whose `far` lever lies behind a door that waits on `trigger`, and whose `near` lever does not.
fn sheet(folder: &Folder, name: &str, trigger: &str) {
    let sketch = format!(
        "#######\n#.....#\n#######\nstart 1,1\nswitch 2,1 id = \"near\"\ndoor 3,1 opened_by = \"{trigger}\"\nswitch 4,1 id = \"far\"\nexit 5,1"
    );
    folder.sketch(&format!("{name}.sheet.toml"), &sketch);
}

fn deadlocked(waits: &[(&str, &str)]) -> Vec<String> {
    let folder = Folder::new();
    for (name, trigger) in waits {
        sheet(&folder, name, trigger);
    }
    let ran = folder.run(&["check", ".", "--format", "short"]);
    let names: Vec<_> =
        ran.out.lines().filter(|line| line.contains("error[deadlock]")).map(|line| line[..1].to_owned()).collect();
    assert_eq!(ran.status, i32::from(!names.is_empty()), "{}", ran.out);
    for (name, _) in waits {
        assert_eq!(
            folder.run(&["check", name]).out.contains("[deadlock]"),
            names.contains(&name.to_string()),
            "{name} alone"
        );
    }
    names
}

#[test]
fn locks_that_wait_on_each_other_for_ever_are_an_error_in_each_sheet_of_the_ring() {
    assert_eq!(deadlocked(&[("a", "b/far"), ("b", "a/far")]), ["a", "b"]);
    assert_eq!(deadlocked(&[("a", "b/far"), ("b", "c/far"), ("c", "a/far"), ("d", "a/far")]), ["a", "b", "c"]);
}

#[test]
fn sheets_that_can_be_played_in_turn_are_sound() {
    assert!(deadlocked(&[("a", "b/far"), ("b", "a/near")]).is_empty());
    assert!(deadlocked(&[("a", "b/far"), ("b", "c/far"), ("c", "a/near")]).is_empty());
    assert!(deadlocked(&[("a", "b/far"), ("b", "a/missing")]).is_empty());
}

#[test]
fn renaming_offers_to_mend_the_sheets_that_name_the_id() {
    let folder = Folder::new();
    sheet(&folder, "a", "near");
    sheet(&folder, "b", "a/far");
    let before = folder.read("b.sheet.toml");
    let mut session = Session::open_sheet(&folder.path("a.sheet.toml")).unwrap();
    press(&mut session.editor, ":rename far winch<Enter>");
    session.perform_effects();
    session.editor.input.show_waiting_question();
    assert!(frame(&mut session.editor, 80, 24).join("\n").contains("`far` is named in b.sheet.toml"));
    press(&mut session.editor, "y");
    session.perform_effects();
    assert_eq!(folder.read("b.sheet.toml"), before.replace("\"a/far\"", "[\"a/winch\"]"));
    assert!(folder.read("a.sheet.toml").contains("winch"));

    let said = folder.run(&["apply", "a", "rename winch crank"]).out;
    assert!(said.contains("`relink winch crank`") && folder.read("b.sheet.toml").contains("a/winch"), "{said}");
    assert!(folder.run(&["apply", "a", "relink winch crank"]).out.contains("mended b.sheet.toml"));
    assert!(folder.read("b.sheet.toml").contains("a/crank"));
}
