//! Monster mode, replays and the chase.

use crawlspace::unstable::editor::{Editor, Mode};

use crate::support::Lines as _;
use crate::support::{editor, editor_on, faults, frame, press, run, sample, saved};

const HALL: &str =
    "########\n#......#\n########\nkey 1,1 id = \"k\"\ndoor 4,1 id = \"gate\"; rule = \"upper\"";

fn at(editor: &Editor) -> String {
    editor.open.monster.as_ref().unwrap().at().square.to_string()
}

#[test]
fn a_monster_steps_up_to_what_it_does_not_fit_and_back() {
    let mut editor = editor(HALL);
    press(&mut editor, ":monster ogre<Enter>5lg9 ");
    assert_eq!(at(&editor), "3,1");
    assert!(
        frame(&mut editor, 80, 24).join("\n").contains("large; the upper door admits up to medium")
    );
    press(&mut editor, "<Backspace>");
    assert_eq!(at(&editor), "2,1");
    press(&mut editor, "hhd9 ");
    assert_eq!(at(&editor), "6,1", "editing the map updates the walk");
}

#[test]
fn playing_pauses_by_itself_and_doors_open_and_shut() {
    let mut editor = editor(&format!("{HALL}; opened_by = \"k\""));
    press(&mut editor, "m5lgp");
    while editor.input.is_playing {
        editor.tick();
    }
    assert_eq!(at(&editor), "3,1");
    press(&mut editor, "o9 ");
    assert_eq!(at(&editor), "6,1");
    press(&mut editor, "hho");
    assert_eq!(at(&editor), "3,1");
    assert!(!editor.open.has_unsaved_work());
}

#[test]
fn the_route_and_the_reach_come_from_the_worker_and_stale_answers_are_dropped() {
    let mut editor = editor("#######\n#.....#\n#..#..#\n#.....#\n#######");
    run(&mut editor, "goto 1,2 | monster ogre | goal 5,2");
    for line in ["route", "reach"] {
        editor.type_line(line).unwrap();
    }
    let stale = editor.job().unwrap();
    for line in ["goto 3,2", "paint floor"] {
        editor.type_line(line).unwrap();
    }
    stale.run(&Default::default(), |answer| editor.accept(answer)).unwrap();
    assert!(editor.is_waiting() && editor.open.monster.as_ref().unwrap().route.is_none());
    assert!(frame(&mut editor, 80, 24)[0].contains("checking play"));
    editor.run_job_now();
    let probe = editor.open.monster.as_ref().unwrap();
    assert_eq!(
        (probe.route.as_ref().unwrap().length, probe.reach.as_ref().unwrap().count()),
        (Some(4.0), 15)
    );
}

#[test]
fn one_key_makes_an_expectation_that_then_guards_the_level() {
    let mut editor = editor(HALL);
    press(&mut editor, ":monster ogre<Enter>5lgE");
    assert!(
        saved(&editor).contains("[[expect]]\nmonster = \"ogre\"\nfrom = \"k\"\nto = \"note-")
            && saved(&editor).ends_with("reaches = false\n")
    );
    assert_eq!(faults(&editor.open.checked), ["unwired 1,1"]);
    press(&mut editor, "<Esc>hhd");
    assert_eq!(faults(&editor.open.checked), ["expectation 6,1", "unwired 1,1"]);
    press(&mut editor, "nw3 ");
    assert_eq!(editor.open.cursor.square.to_string(), "4,1");
}

#[test]
fn a_soft_lock_replays_step_by_step() {
    let mut editor = editor("#######\n#.....# .111\n#######\nstart 1,1\nexit 2,1");
    press(&mut editor, "nw");
    let mut path = vec![editor.open.cursor.square.x];
    for _ in 0..4 {
        press(&mut editor, " ");
        path.push(editor.open.cursor.square.x);
    }
    assert_eq!(path, [1, 2, 3, 4, 4]);
    press(&mut editor, "9<Backspace><End><Backspace>");
    assert_eq!(editor.open.cursor.square.x, 3);
}

#[test]
fn in_the_house_the_ogre_stops_at_the_stairs_the_seer_follows_and_the_giant_stays_out() {
    let mut editor = editor_on(sample("house"));
    press(&mut editor, "C16l<Enter>6h30 ");
    let Mode::Chase(chase) = &editor.input.mode else { panic!("the chase is on") };
    let members = chase.members.iter().map(|member| {
        let floor = editor.sheet().floor_number(member.at.floor);
        format!(
            "{} {},{floor} {}",
            member.body.name,
            member.at.square,
            member.stop.map_or("free", |stop| stop.reason.code())
        )
    });
    assert_eq!(
        members.collect::<Vec<_>>(),
        ["ogre 24,6,1 class", "bile-seer 19,6,2 free", "giant 10,6,1 door-height"]
    );
}

#[test]
fn in_a_chase_the_party_pulls_triggers_and_turns_can_be_taken_back() {
    let mut editor = editor(
        "#######\n#.....#\n#######\nstart 2,1\nswitch 1,1 id = \"s\"\ndoor 3,1 opened_by = \"s\"",
    );
    press(&mut editor, "Cl");
    assert!(editor.input.status.take().unwrap().text.contains("the door is locked"));
    press(&mut editor, "he4l");
    assert_eq!(editor.open.cursor.square.x, 5);
    press(&mut editor, "6<Backspace>l");
    assert_eq!(editor.open.cursor.square.x, 2);
}
