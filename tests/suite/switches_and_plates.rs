//! Every switch is pulled, each by itself, and a plate acts only when it goes down.

use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play;

use crate::support::{Folder, Lines, editor, faults, frame, press, run, said, sketched};

const TWO_SWITCHES: &str =
    "format 2\n.....\nstart 0,0\nswitch 1,0 shuts = 'gate'\nswitch 1,0 opens = 'gate'
    door 3,0 id = 'gate'\nexit 4,0";

fn solution(sketch: &str) -> String {
    let checked = sketched(sketch);
    play::solve(checked.plan(), &Cancel::default()).unwrap().play(checked.plan()).unwrap().spelled()
}

fn trap(sketch: &str) -> String {
    let checked = sketched(sketch);
    checked.faults().find(|found| found.fault.check.code == "soft-lock").unwrap().moves().unwrap()
}

#[test]
fn a_switch_with_no_actions_can_be_walked_past_in_every_format() {
    let hall = "....... 222....\nstart 0,0\nswitch 1,0 id = 'lever'\ndoor 5,0 opened_by = 'lever'\nexit 6,0";
    for sketch in [
        hall.to_owned(),
        format!("format 2\n{hall}"),
        format!("format 2\n{hall}\ndoor 4,0 open = true"),
    ] {
        assert_eq!(trap(&sketch), "EEE", "{sketch}");
        assert_eq!(solution(&sketch), "EpEEEEE", "{sketch}");
    }
    assert_eq!(faults(&sketched(&hall.replace("switch", "plate"))), [""; 0]);
}

#[test]
fn the_switches_of_one_square_are_pulled_one_at_a_time() {
    assert_eq!(solution(TWO_SWITCHES), "Ep2EEE");
    let both = ".....\nstart 0,0\nswitch 1,0 id = 'a'\nswitch 1,0 id = 'b'\ndoor 3,0 opened_by = ['a', 'b']\nexit 4,0";
    assert_eq!(solution(both), "Epp2EEE");
}

#[test]
fn a_chase_and_first_person_ask_which_switch_to_pull() {
    for (to_the_switches, step) in [("Cl", "l"), ("P", "k")] {
        let mut editor = editor(TWO_SWITCHES);
        press(&mut editor, &format!("{to_the_switches}e"));
        assert!(frame(&mut editor, 80, 24).concat().contains("Which switch or socket"));
        press(&mut editor, "<Down><Enter>");
        assert!(said(&editor).contains("which opens the door `gate`"), "{}", said(&editor));
        press(&mut editor, &step.repeat(3));
        assert_eq!(said(&editor), "the party reaches the exit");
    }
    let mut editor = editor(TWO_SWITCHES);
    run(&mut editor, "chase | flee east | pull 2 | pull | flee east");
    assert!(editor.apply_line("flee east").unwrap_err().contains("the door is shut"));
    run(&mut editor, "flee west");
    assert_eq!(
        editor.apply_line("pull 3").unwrap_err(),
        "there are not so many switches and sockets here"
    );
}

#[test]
fn a_plate_under_a_weight_acts_only_once_it_has_come_up() {
    let hall = "format 2\n......\nstart 0,0\nweight 2,0\nexit 5,0";
    let shutting = format!("{hall}\nplate 2,0 shuts = 'gate'\ndoor 4,0 id = 'gate'; open = true");
    assert_eq!(solution(&shutting), "EEEEE");
    assert!(["EEtW", "EEtEW"].contains(&trap(&shutting).as_str()), "{}", trap(&shutting));

    // Nothing but the weight makes this one a sheet with mechanisms.
    let awaited = format!("{hall}\nplate 2,0 id = 'pad'\ndoor 4,0 opened_by = 'pad'");
    assert!(solution(&awaited).contains('t'));
    assert_eq!(trap(&awaited.replace("......", "...... 222...")), "EEE");
}

#[test]
fn a_weight_disarms_a_plate_that_acts_every_time() {
    // The way to the lever and the way back both cross the plate.
    let hall = "format 2\n.......\nexit 0,0\ndoor 1,0 id = 'gate'\nstart 2,0\nweight 2,0\nplate 4,0 shuts = 'gate'
        switch 6,0 opens = 'gate'";
    assert_eq!(solution(hall), "tEEdEEpWWWWWW");
    let mut editor = editor(&hall.replace("shuts = 'gate'", "shuts = 'gate'; once = true"));
    run(&mut editor, "goto 2,0 | chase | take | flee east | flee east");
    assert!(editor.apply_line("put").unwrap_err().starts_with("a weight can be left only"));
}

#[test]
fn the_plan_says_that_a_switch_with_no_actions_is_pulled() {
    let folder = Folder::new();
    folder.sketch(
        "a.sheet.toml",
        "format 2\n....\nstart 0,0\nswitch 1,0 id = 's'\ndoor 2,0 opened_by = 's'\nexit 3,0",
    );
    assert_eq!(
        folder.run(&["export", "a", "--to", "json"]).json()["floors"][0]["things"][1]["pulled"],
        true
    );
    assert!(folder.run(&["export", "a", "--to", "gdscript"]).out.contains("\"pulled\": true"));
}

#[test]
fn a_door_that_the_party_has_a_key_to_refuses_for_its_true_reason() {
    for (heights, door, reason) in [
        ("....", "one_way = 'west'", "a one-way door"),
        ("..11", "", "a rise of 1.0 m"),
        ("....", "\ndoor 2,0 lock = 'iron'", "needs a key of type iron"),
        (
            "....",
            "open = true; held_by = 'pad'\nplate 1,0 id = 'pad'",
            "no key opens it while pad is weighed down",
        ),
    ] {
        let things = format!("start 0,0\nkey 1,0 type = 'iron'\ndoor 2,0 lock = 'iron'; {door}");
        let mut editor = editor(&format!(
            "format 2\n.... {heights}\n{}",
            things.replace("; \n", "\n").trim_end_matches("; ")
        ));
        run(&mut editor, "chase | flee east");
        let refusal = editor.apply_line("flee east").unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}
