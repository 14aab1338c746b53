//! Sheets that name each other.

use crawlspace::unstable::session::Session;

use crate::support::{Folder, Ran, frame, press, read};

/// A sheet whose `far` lever lies behind a door that waits on `trigger`, and whose `near` lever
/// does not.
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
    let names: Vec<_> = ran
        .out
        .lines()
        .filter(|line| line.contains("error[deadlock]"))
        .map(|line| line[..1].to_owned())
        .collect();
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
    assert_eq!(
        deadlocked(&[("a", "b/far"), ("b", "c/far"), ("c", "a/far"), ("d", "a/far")]),
        ["a", "b", "c"]
    );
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
    assert!(
        frame(&mut session.editor, 80, 24).join("\n").contains("`far` is named in b.sheet.toml")
    );
    press(&mut session.editor, "y");
    session.perform_effects();
    assert_eq!(folder.read("b.sheet.toml"), before.replace("\"a/far\"", "[\"a/winch\"]"));
    assert!(folder.read("a.sheet.toml").contains("winch"));

    let said = folder.run(&["apply", "a", "rename winch crank"]).out;
    assert!(
        said.contains("`relink winch crank`") && folder.read("b.sheet.toml").contains("a/winch"),
        "{said}"
    );
    assert!(folder.run(&["apply", "a", "relink winch crank"]).out.contains("mended b.sheet.toml"));
    assert!(folder.read("b.sheet.toml").contains("a/crank"));
}

/// `b` waits on `a/far` with one door, and on `a/near` with another.
fn two_sheets() -> Folder {
    let folder = Folder::new();
    sheet(&folder, "a", "near");
    folder.sketch(
        "b.sheet.toml",
        "#.....#\ndoor 2,0 opened_by = [\"a/far\"]\ndoor 4,0 opened_by = [\"a/near\"]",
    );
    folder
}

fn awaited(folder: &Folder) -> String {
    let links = read(&folder.read("b.sheet.toml"))
        .sheet()
        .things
        .values()
        .map(|it| it.wires.awaited().next().unwrap().to_string())
        .collect::<Vec<_>>();
    links.join(" ")
}

fn apply(folder: &Folder, commands: &str) -> Ran {
    folder.run(&["apply", "a"].into_iter().chain(commands.split(" | ")).collect::<Vec<_>>())
}

/// Types a line in the editor, and returns what it says.
fn type_in(session: &mut Session, line: &str) -> String {
    press(&mut session.editor, &format!(":{line}<Enter>"));
    session.perform_effects();
    session.editor.input.status.clone().map(|status| status.text).unwrap_or_default()
}

#[test]
fn the_sheets_agree_after_any_run_of_renames_relinks_undo_and_redo() {
    let cases = [
        ("rename far king | relink far king | undo", "a/far a/near"),
        ("rename far king | relink far king | undo | redo", "a/king a/near"),
        (
            "rename far king | relink far king | rename king queen | relink king queen | undo",
            "a/king a/near",
        ),
        ("rename far king | rename king queen | relink far queen | undo", "a/king a/near"),
        ("rename near old | relink near old | rename far near | relink far near", "a/near a/old"),
        ("rename near old | rename far near | relink far near", "a/near a/old"),
        ("rename near t | rename far near | rename t far | relink near far", "a/near a/far"),
        (
            "rename near old | relink near old | rename far near | relink far near | undo | undo",
            "a/far a/near",
        ),
    ];
    for (commands, links) in cases {
        let folder = two_sheets();
        let ran = apply(&folder, commands);
        assert!(
            ran.status == 0 && !ran.out.contains("relink"),
            "{commands}: {}{}",
            ran.out,
            ran.err
        );
        assert_eq!(awaited(&folder), links, "{commands}");

        let folder = two_sheets();
        let mut session = Session::open_sheet(&folder.path("a.sheet.toml")).unwrap();
        for line in commands.split(" | ").chain(["w"]) {
            type_in(&mut session, line);
        }
        assert_eq!(awaited(&folder), links, "{commands}, in the editor");
    }
}

#[test]
fn a_rename_that_is_not_relinked_changes_no_other_sheet_and_its_advice_is_right() {
    let folder = two_sheets();
    let said = apply(&folder, "rename near t | rename far near | rename t far").out;
    assert_eq!(awaited(&folder), "a/far a/near");
    assert!(
        said.contains("one `apply` has them all: `relink far near` `relink near far`"),
        "{said}"
    );
    assert_eq!(apply(&folder, "relink far near | relink near far").status, 0);
    assert_eq!(awaited(&folder), "a/near a/far");
    assert_eq!(apply(&folder, "rename far king | undo").out, "");
}

#[test]
fn a_sheet_that_cannot_be_read_is_named_and_nothing_is_relinked() {
    let folder = two_sheets();
    folder.write("c.sheet.toml", folder.read("b.sheet.toml") + "[[floor");
    folder.write("unrelated.sheet.toml", "[[floor");
    let ran = apply(&folder, "rename far king | relink far king");
    assert!(ran.status == 2 && ran.err.contains("c.sheet.toml may name `far`"), "{}", ran.err);
    assert!(!folder.read("a.sheet.toml").contains("king") && !ran.err.contains("unrelated"));
    let mut session = Session::open_sheet(&folder.path("a.sheet.toml")).unwrap();
    for line in ["rename far king", "relink far king"] {
        assert!(type_in(&mut session, line).contains("c.sheet.toml may name `far`"), "{line}");
    }
    assert_eq!(awaited(&folder), "a/far a/near");
    assert!(apply(&folder, "rename far king").out.contains("c.sheet.toml may name `far`"));
}
