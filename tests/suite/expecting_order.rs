//! Making expectations of order by keys and by command, and replaying a false one.

use crate::pace_panel::RING;
use crate::support::{Lines, editor, faults, frame, press, run, said, saved};

#[test]
fn keys_expect_that_a_boss_cannot_be_skipped_by_any_exit() {
    let mut editor = editor(&format!("{RING}\nexit 5,3"));
    let before = saved(&editor);
    run(&mut editor, "goto boss");
    press(&mut editor, "<Ctrl-X><Enter>");
    assert_eq!(
        said(&editor),
        "now expecting that the pack `boss` comes before each of the 2 exits"
    );
    assert_eq!(saved(&editor).matches("first = \"boss\"").count(), 2);
    assert_eq!(faults(&editor.open.checked), ["expectation 5,3"]);
    assert!(frame(&mut editor, 160, 45).concat().contains("before   out and the exit at 5,3"));
    run(&mut editor, "expect-forced boss");
    assert_eq!(editor.sheet().expects.len(), 2);
    run(&mut editor, "undo");
    assert_eq!(saved(&editor), before);
}

#[test]
fn keys_expect_a_sword_before_a_fight_and_replay_the_play_that_skips_it() {
    let mut editor = editor(RING);
    run(&mut editor, "goto sword");
    press(&mut editor, "<Ctrl-X><Down><Enter><Enter>");
    assert_eq!(said(&editor), "a thing cannot come before itself");
    press(&mut editor, "kkll<Enter>");
    assert_eq!(said(&editor), "now expecting that sword comes before boss");
    press(&mut editor, "9hnw<End>");
    assert_eq!(editor.open.cursor.square.to_string(), "9,1");
    assert!(
        said(&editor).ends_with("has met the pack `boss` before the chest `sword` at 8,3"),
        "{}",
        said(&editor)
    );
    press(&mut editor, "<Esc>l<Ctrl-X>stop<Enter>");
    assert!(editor.sheet().expects.is_empty());
}

#[test]
fn a_script_makes_and_removes_them_and_one_that_holds_is_listed() {
    let mut editor = editor(&RING.replace("format 3", "format 1"));
    run(&mut editor, "expect-order 10,1 out");
    assert!(saved(&editor).starts_with("format = 3"));
    assert!(frame(&mut editor, 80, 24).concat().contains("✔ boss comes before out"));
    run(&mut editor, "unexpect 1");
    assert!(!saved(&editor).contains("[[expect]]"));
    for (line, refusal) in [
        ("expect-order boss", "this needs its arguments"),
        ("expect-order boss 6,1", "there is no thing at 6,1"),
        ("expect-order bos out", "did you mean `boss`?"),
        ("expect-forced out", "this is an exit"),
    ] {
        let said = editor.apply_line(line).unwrap_err();
        assert!(said.contains(refusal), "{line}: {said}");
    }
    run(&mut editor, "goto out | delete");
    assert!(editor.apply_line("expect-forced boss").unwrap_err().contains("has no exit"));
}
