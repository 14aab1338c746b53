//! Nothing says "no faults", or shows a tick, while a question is open.

use crawlspace::unstable::checks::OpenQuestion;
use crawlspace::unstable::editor::Editor;

use crate::support::{Folder, Lines as _, editor, frame};

const HALL: &str = "#######\n#.....#\n#######\n";

/// A sheet with no fault, on which the search gives up at once: its pits fork a fall without end.
fn unprovable() -> String {
    let mut sketch =
        format!("format 2\n{}\nstart 0,0\nexit 1,0\nchest 1,0 id = 'far'\n", ".".repeat(44));
    for pit in 0..80 {
        let x = 2 + pit / 2;
        let to = (2 * (x - 1)) % 80;
        sketch += &format!(
            "pit {x},0 id = 'p{pit}'; name = '{pit}'; to = 'p{to}'\nswitch 0,0 toggles = 'p{pit}'\n"
        );
    }
    sketch
}

fn screen(editor: &mut Editor) -> String {
    frame(editor, 100, 40).join("\n")
}

fn shows_all_clear(editor: &mut Editor) -> bool {
    let screen = screen(editor);
    screen.contains('✔') || screen.contains("no faults")
}

#[test]
fn a_search_that_gives_up_fails_a_strict_check() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", &unprovable());
    let ran = folder.run(&["check", "a", "--strict"]);
    assert!(ran.status == 1 && ran.out.contains("warning[not-proven]"), "{}", ran.out);
}

#[test]
fn silencing_the_diagnostic_leaves_the_question_open() {
    let on_play = "no-way-out unreachable unreachable-area never-opens door-bypass soft-lock needs-secret not-proven";
    let all_off: Vec<_> = on_play.split(' ').map(|code| format!("{code} = 'off'")).collect();
    let cases = [
        (format!("{}[checks] not-proven = 'off'", unprovable()), "ran out of budget"),
        (format!("{HALL}[checks] no-start = 'off'"), "no start"),
        (format!("{HALL}start 1,1\n[checks] {}", all_off.join("; ")), "turns off"),
    ];
    for (sketch, why) in cases {
        let folder = Folder::new();
        folder.sketch("a.sheet.toml", &sketch);
        let text = folder.run(&["check", "a", "--strict", "--fix"]);
        assert!(text.status == 0 && text.out.contains(why), "{}", text.out);
        assert!(
            text.out.ends_with("nothing found in 1 sheet; 1 sheet not proven\n"),
            "{}",
            text.out
        );
        assert!(folder.run(&["check", "a", "--format", "github"]).err.contains(why));
        let json = folder.run(&["check", "a", "--format", "json"]).json();
        assert!(json["unproven"][0]["message"].as_str().unwrap().contains(why));
        let mut editor = editor(&sketch);
        assert!(editor.apply_line("next").unwrap()[0].contains(why));
        assert!(!shows_all_clear(&mut editor) && screen(&mut editor).contains("not proven"));
    }
}

#[test]
fn a_sheet_that_cannot_be_read_is_not_passed_over_in_the_summary() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", &format!("{HALL}start 1,1"));
    folder.write("b.sheet.toml", "[[floor");
    assert_eq!(
        folder.run(&["check", "."]).out,
        "nothing found in 1 sheet; 1 more could not be checked\n"
    );
}

#[test]
fn a_lock_that_waits_on_an_unproven_sheet_is_not_proven() {
    let folder = Folder::new();
    let waiting = format!(
        "{HALL}start 1,1\nswitch 4,1 id = 'lever'; allow = 'unwired'\ndoor 3,1 opened_by = 'b/far'"
    );
    folder.sketch("a.sheet.toml", &waiting);
    folder.sketch("b.sheet.toml", &unprovable());
    let ran = folder.run(&["check", "a", "--strict"]);
    assert!(
        ran.status == 1 && ran.out.contains("waits on `b/far`, which is not proven"),
        "{}",
        ran.out
    );
    folder.sketch("a.sheet.toml", &format!("{waiting}; allow = 'not-proven'"));
    assert!(
        folder.run(&["check", "a"]).out.ends_with("nothing found in 1 sheet; 1 sheet not proven\n")
    );
    assert!(folder.run(&["apply", "a", "next"]).out.contains("in b ran out of budget"));
}

#[test]
fn a_ring_is_not_proven_if_any_sheet_of_it_is_not_played_out() {
    let waiting_on = |link: &str| {
        format!("{HALL}start 1,1\ndoor 3,1 opened_by = '{link}'\nchest 4,1 id = 'far'")
    };
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", &waiting_on("b/far"));
    folder.sketch("b.sheet.toml", &waiting_on("c/far"));
    folder.sketch("c.sheet.toml", &format!("{}door 43,0 opened_by = 'a/far'", unprovable()));
    assert!(
        folder.run(&["check", "a"]).out.contains("not proven: the search for plays in c ran out")
    );
    folder.sketch("c.sheet.toml", &waiting_on("a/far").replace("start 1,1", ""));
    let out = folder.run(&["check", "a"]).out;
    assert!(out.contains("c has no start") && !out.contains("no faults"), "{out}");
    folder.write("c.sheet.toml", folder.read("c.sheet.toml") + "[[floor");
    assert!(folder.run(&["check", "a"]).out.contains("not proven: c cannot be read"));
}

#[test]
fn the_editor_shows_no_tick_until_the_verdict_on_the_sheet_as_it_is() {
    let expect = "expect monster = 'rat'; from = 'a'; to = 'b'";
    let mut editor = editor(&format!("{HALL}start 1,1 id = 'a'\nexit 5,1 id = 'b'\n{expect}"));
    assert!(screen(&mut editor).contains("✔ 1 expectation"));
    for line in ["goto 3,1", "paint narrow"] {
        editor.type_line(line).unwrap();
    }
    for is_wait_brief in [true, false] {
        editor.input.is_wait_brief = is_wait_brief;
        assert!(
            !shows_all_clear(&mut editor) && frame(&mut editor, 80, 24)[0].contains("checking")
        );
    }
    editor.run_job_now();
    assert!(shows_all_clear(&mut editor));
}

#[test]
fn the_editor_shows_no_tick_until_the_other_sheets_have_been_looked_at() {
    let mut editor = editor(&format!("{HALL}start 1,1\ndoor 3,1 opened_by = 'b/far'"));
    assert_eq!(editor.open.checked.open_question(), Some(OpenQuestion::SiblingsPending));
    assert!(!shows_all_clear(&mut editor));
    #[cfg(unix)]
    {
        let folder = Folder::new();
        folder.write("a.sheet.toml", crate::support::saved(&editor));
        folder.sketch("b.sheet.toml", &format!("{HALL}start 1,1\nchest 2,1 id = 'far'"));
        let mut terminal = crate::pty::Terminal::open(&folder, &["a.sheet.toml"]);
        terminal.wait_for("no faults").send("l|").wait_for("[+]").wait_for("no faults");
    }
}

#[test]
fn an_expectation_whose_fault_is_silenced_gets_no_tick() {
    let sketch = format!(
        "{HALL}start 1,1 id = 'a'\nexpect monster = 'rat'; from = 'a'; to = 'b'; reaches = false\n"
    );
    let silenced = [
        "exit 5,1 id = 'b'; allow = 'expectation'",
        "exit 5,1 id = 'b'\n[checks] expectation = 'off'",
        "[checks] broken-link = 'off'",
    ];
    for rest in silenced {
        let shown = screen(&mut editor(&format!("{sketch}{rest}")));
        assert!(!shown.contains("1 expectation") && !shown.contains("✔ rat"), "{shown}");
    }
}

#[test]
fn a_fight_and_an_order_that_are_not_proven_say_so() {
    let sketch = unprovable().replace("format 2", "format 3")
        + "pack 43,0 id = 'boss'; members = 'ogre'\nexpect first = 'boss'; then = 'far'\n";
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", &sketch);
    let pace = folder.run(&["pace", "a", "--format", "json"]).json();
    assert!(pace["solved"].is_null() && pace["packs"][0]["forced"].is_null(), "{pace}");
    let report = folder.run(&["check", "a"]).out;
    assert!(report.contains("could not settle whether boss comes before far"), "{report}");

    let mut editor = editor(&sketch);
    editor.run_pace_job_now();
    let screen = frame(&mut editor, 200, 40).join("\n");
    assert!(screen.contains("O?") && !screen.contains('✔'), "{screen}");
}
