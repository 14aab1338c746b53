//! Air: a floor with no floor, which drops the party or is a chasm.

use crate::support::{editor, faults, frame, run, sketched};

#[test]
fn a_chasm_bars_the_way_and_is_no_fault_however_many_floors_it_goes_through() {
    let checked = sketched("format 3\n.:.\n...\nstart 0,0\nexit 2,0\nfloor\n#:#");
    assert_eq!(faults(&checked), [""; 0]);
}

#[test]
fn a_fall_from_any_square_of_a_bridge_is_one_soft_lock() {
    let checked =
        sketched("format 3\n.:::.\n.....\n.:::.\nstart 0,1\nexit 4,1\nfloor\n.....\n.....\n.....");
    let messages: Vec<_> = checked.faults().map(|found| found.message().text).collect();
    assert_eq!(
        messages,
        [
            "a party that falls through the air at 1,0 on floor 1 to 1,0 on floor 2 can never reach an exit: there is no way up"
        ]
    );
}

#[test]
fn air_and_pits_on_the_ground_storey_do_not_drop_to_the_storey_above() {
    let checked = sketched(
        "format 3\nfloor storey = 0\n.:..\n....\nstart 0,0\npit 3,0 drops = true\nexit 2,0\nfloor storey = 1\n....\nnote 0,0 allow = 'unreachable-area'",
    );
    assert_eq!(faults(&checked), ["bad-landing 3,0"]);
}

#[test]
fn a_square_missing_from_a_bridge_is_blamed_and_can_be_mended() {
    let checked = sketched("format 3\n.:::::.\n...:...\n.:::::.\nstart 0,1\nchest 6,0\nexit 6,1");
    let cause = checked.faults().find(|found| found.fault.check.code == "cut-off").unwrap();
    assert_eq!(cause.message().text, "the chasm at 3,1 cuts off the exit, 1 trigger and 5 squares");
    assert_eq!(cause.fix().unwrap().title, "bridge 3,1 with floor");
}

#[test]
fn air_ties_its_floors_when_one_grows() {
    let mut editor = editor("format 3\n.:.\nfloor\n...\nchest 1,0 id = 'under'");
    run(&mut editor, "grow west 2");
    assert_eq!(editor.plan().find("under").unwrap().1.at.to_string(), "3,0");
}

#[test]
fn the_map_shows_the_floor_below_and_the_inspector_says_who_falls() {
    let mut editor = editor("format 3\n#.::.#\npit 4,0 drops = true\nfloor\n#..~.#\nchest 2,0");
    for (square, wanted) in [("2,0", "drops to 2,0 on floor 2"), ("4,0", "lets in party")] {
        run(&mut editor, &format!("goto {square}"));
        let screen = frame(&mut editor, 110, 24).join("\n");
        assert!(
            screen.contains("· :$:~●↓")
                && screen.split_whitespace().collect::<Vec<_>>().join(" ").contains(wanted),
            "{screen}"
        );
    }
}
