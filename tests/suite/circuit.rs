//! The circuit that a plan compiles from a sheet's wires.

use std::sync::Arc;

use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::plan::{Condition, Plan};
use crawlspace::unstable::sheet::{Name, WireAction};

use crate::support::{attempt, editor, sketched};

const WIRED: &str = r#"
    format 2
    ############
    #..........#
    #..........#
    ############
    switch 1,1 id = "a"; toggles = ["gate"]; opens = ["gate", "hole"]
    plate 2,1 id = "b"
    pack 3,1 id = "c"; members = ["rat"]; shuts = ["gate"]
    door 5,1 id = "gate"; opened_by = ["c", "far/lever", "a"]; held_by = ["b", "a"]; lock = "iron"
    pit 7,1 id = "hole"
    door 9,1 id = "plain"
"#;

#[test]
fn a_gate_has_a_condition_for_each_thing_that_moves_it() {
    let checked = sketched(WIRED);
    let plan = checked.plan();
    let key = |id| plan.named(id).unwrap().0;
    let gate = plan.circuit().gate(key("gate"));
    assert!(!gate.starts_open);
    assert_eq!(
        gate.conditions,
        [
            // The trigger in another sheet is left out, and so is the switch that is no plate.
            Condition::AllFired(vec![key("c"), key("a")]),
            Condition::AllOn(vec![key("b")]),
            Condition::Acts(key("a"), WireAction::Opens),
            Condition::Acts(key("a"), WireAction::Toggles),
            Condition::Acts(key("c"), WireAction::Shuts),
            Condition::KeySpent(Name::new("iron")),
        ]
    );
    assert_eq!(
        plan.circuit().actions_of(key("a")),
        [
            (WireAction::Opens, key("gate")),
            (WireAction::Opens, key("hole")),
            (WireAction::Toggles, key("gate"))
        ]
    );
    assert!(!plan.starts_open(key("hole")) && plan.starts_open(key("plain")));
}

#[test]
fn only_a_sheet_whose_triggers_open_doors_for_good_has_no_mechanisms() {
    for (things, has_mechanisms) in [
        ("door 3,0 opened_by = ['a']", false),
        ("cover 3,0 opened_by = ['a']; open = true", false),
        ("pit 3,0", false),
        ("weight 1,0", false),
        ("weight 1,0\ndoor 3,0 opened_by = ['a']", true),
        ("door 3,0 held_by = ['a']", true),
        ("door 3,0 id = 'd'\nswitch 2,0 opens = ['d']", true),
        ("door 3,0 lock = 'iron'", true),
        ("door 3,0 open = false", true),
        ("door 3,0 one_way = 'east'", true),
        ("door 3,0 secret = true", true),
        ("pit 3,0 to = 'a'", true),
        ("pit 3,0 drops = true", true),
        ("teleporter 3,0", true),
    ] {
        let checked = sketched(&format!("format 2\n#.....#\nplate 1,0 id = 'a'\n{things}"));
        assert_eq!(checked.plan().has_mechanisms(), has_mechanisms, "{things}");
    }
}

/// Ids are few, so that they often clash, and a wire then moves to another thing without being
/// touched.
#[test]
fn the_circuit_after_any_edit_equals_one_compiled_afresh() {
    let ids = ["a", "b", "c", "gate", "hole"];
    let edits = "place switch id=?, place plate id=?, place door id=?, place pit id=?, \
        place cover opened_by=?, place chest opens=?, set id=?, set id=, set members=, \
        set members=rat, set kind=chest, set open=false, set lock=iron, set toggles=?, \
        set held_by=?, set opened_by=?, rename a ?, delete, cut, paste, undo, undo, redo";
    let edits: Vec<_> = edits.split(", ").collect();
    let mut applied = 0;
    for seed in 0..100 {
        let mut rng = SeededRng::new(seed);
        let mut editor = editor(WIRED);
        for _ in 0..30 {
            attempt(&mut editor, &format!("goto {},1", 1 + rng.below(9)));
            let line = edits[rng.below(edits.len())].replace('?', ids[rng.below(ids.len())]);
            if attempt(&mut editor, &line) {
                applied += 1;
            }
            let live = editor.plan();
            let fresh = Plan::new(live.sheet().clone(), Arc::clone(live.rules()));
            assert_eq!(live.circuit(), fresh.circuit(), "seed {seed}, after {line}");
        }
    }
    assert!(applied > 1_000, "only {applied} edits were applied");
}

#[test]
fn a_thing_that_cannot_hold_a_gate_is_not_blamed_for_it() {
    let things = "start 1,0\nchest 6,0 id = 'hoard'\nplate 2,0 id = 'a'\nplate 3,0 id = 'b'";
    for (held_by, cause) in [
        ("['hoard']", "its `held_by` names nothing that can hold it"),
        ("['a', 'hoard', 'b']", "no play weighs down a and b at once"),
    ] {
        let checked =
            sketched(&format!("format 2\n#......#\n{things}\ndoor 4,0 held_by = {held_by}"));
        let never_opens = checked.faults().find(|found| found.fault.check.code == "never-opens");
        assert_eq!(
            never_opens.unwrap().message().text,
            format!("door at 4,0 never opens: {cause}")
        );
    }
}
