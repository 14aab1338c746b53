//! The passage function, through walks and routes.

use crawlspace::unstable::sheet::Length;
use crawlspace::unstable::travel::{Body, Cancel, Gates, Mover};

use crate::support::{faults, sketched};

/// Each walk is `monster from to`, then `reached` or the reason and the refused square.
fn assert_walks(sketch: &str, walks: &[&str]) {
    let checked = sketched(sketch);
    let (plan, floor) = (checked.plan(), checked.sheet().floors[0].handle);
    for line in walks {
        let [monster, from, to, wanted] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let mover = Mover {
            plan,
            body: &Body::named(plan.rules(), monster).unwrap(),
            gates: &Gates::default(),
        };
        let stop = mover.walk(plan.place(from, floor).unwrap(), to.parse().unwrap()).stop;
        assert_eq!(
            stop.map_or("reached".to_owned(), |stop| format!(
                "{} {}",
                stop.reason.code(),
                stop.at.square
            )),
            wanted,
            "{line}"
        );
    }
}

fn route(sketch: &str, monster: &str, from: &str, to: &str) -> Option<f64> {
    let checked = sketched(sketch);
    let (plan, floor) = (checked.plan(), checked.sheet().floors[0].handle);
    let mover = Mover {
        plan,
        body: &Body::named(plan.rules(), monster).unwrap(),
        gates: &Gates::default(),
    };
    let (from, to) = (plan.place(from, floor).unwrap(), plan.place(to, floor).unwrap());
    mover
        .route(from, to.into(), &Cancel::default())
        .unwrap()
        .map(|route| (route.length * 1000.0).round() / 1000.0)
}

/// A duct from 2,1 to 4,1, with these heights and ceilings for its row.
fn duct(layers: &str) -> String {
    format!("floor key = {{ h = 0.5, c = 2.5 }}\n########\n#.===..# {layers}\n########")
}

fn assert_crawl_step(sketch: &str, at: &str, says: &str) {
    let checked = sketched(sketch);
    assert_eq!(faults(&checked), [format!("crawl-step {at}")]);
    assert!(checked.faults().any(|found| found.message().text.contains(says)), "{says}");
}

const MOUTH: &str = "a crouched party has under 1 m at its mouth";

#[test]
fn a_flat_crawl_admits_those_who_crouch() {
    assert!(faults(&sketched(&duct(""))).is_empty());
    assert_walks(
        &duct(""),
        &["party 1,1 6,1 reached", "goblin 6,1 1,1 reached", "bat 1,1 6,1 reached"],
    );
    assert_walks(
        &duct(""),
        &[
            "gristle-spitter 1,1 6,1 height 2,1",
            "wraith 6,1 1,1 height 4,1",
            "ogre 1,1 6,1 width 2,1",
        ],
    );
}

#[test]
fn a_step_inside_a_crawl_is_refused_both_ways() {
    assert_crawl_step(&duct("...hhhh"), "3,1", MOUTH);
    assert_walks(
        &duct("...hhhh"),
        &["party 1,1 6,1 crawl-step 3,1", "rat 6,1 1,1 crawl-step 2,1", "bat 1,1 6,1 reached"],
    );
}

#[test]
fn a_rise_out_of_a_crawl_is_refused_though_a_ledge_as_high_is_climbed() {
    assert_crawl_step(&duct(".....hh"), "4,1", MOUTH);
    assert_walks(
        &duct(".....hh"),
        &["party 1,1 6,1 crawl-step 5,1", "party 6,1 1,1 crawl-step 4,1"],
    );
    assert_walks("floor key = { h = 0.5 }\n#####\n#...# ..h1\n#####", &["party 1,1 3,1 reached"]);
}

#[test]
fn a_drop_out_of_a_crawl_goes_one_way_if_its_mouth_is_a_metre() {
    for layers in [".1111", ".2222", ".2222 .....33"] {
        assert!(faults(&sketched(&duct(layers))).is_empty(), "{layers}");
        assert_walks(&duct(layers), &["party 1,1 6,1 reached", "party 6,1 1,1 crawl-step 4,1"]);
    }
}

#[test]
fn a_drop_into_a_low_room_leaves_too_little() {
    assert_crawl_step(&duct(".2222 .....cc"), "4,1", "(drop 2.0 m to the east, mouth 0.5 m)");
    assert_walks(&duct(".2222 .....cc"), &["party 1,1 6,1 crawl-step 5,1"]);
}

#[test]
fn a_drop_into_a_narrow_passage_or_a_small_rise_says_that_a_crawl_never_steps() {
    assert_crawl_step("######\n#.=|.# .11\n######", "2,1", "a crawl never steps");
    assert_crawl_step(
        "floor key = { a = 0.1 }\n#####\n#.=.# ...a\n#####",
        "2,1",
        "a crawl never steps",
    );
}

#[test]
fn ramps_meet_both_ends_level_and_their_sides_half_way() {
    let sketch = "#######\n#.>>..# ...244\n#.....# ..3\n#######";
    assert_walks(
        sketch,
        &[
            "ogre 1,1 5,1 reached",
            "ogre 5,1 1,1 reached",
            "party 3,2 3,1 step 3,1",
            "party 2,1 2,2 step 2,2",
        ],
    );
    let checked = sketched("floor key = { a = -0.001 }\n####\n#>.# .a\n####");
    let side = crawlspace::unstable::plan::edge_height(
        &checked.sheet().floors[0],
        "1,1".parse().unwrap(),
        "north".parse().unwrap(),
    );
    assert_eq!(side, Length::millimetres(-1), "a mean is rounded down, below zero too");
}

#[test]
fn a_ledge_under_a_low_ceiling_is_refused_by_its_gap() {
    assert_walks(
        "####\n#..# .2 ..3\n####",
        &["ogre 1,1 2,1 gap 2,1", "party 1,1 2,1 reached", "wyvern 2,1 1,1 gap 1,1"],
    );
}

fn hall(things: &str) -> String {
    format!("#######\n#.....#\n#######\n{things}")
}

#[test]
fn the_ground_door_passes_3_2_m_and_stops_3_3_m() {
    assert_walks(
        &hall("door 3,1 rule = \"ground\""),
        &["troll 1,1 5,1 reached", "giant 1,1 5,1 door-height 3,1"],
    );
}

#[test]
fn the_upper_door_passes_the_tall_medium_body_and_stops_the_short_large_one() {
    let walks = [
        "bile-seer 1,1 5,1 reached",
        "tusker 1,1 5,1 class 3,1",
        "wyvern 5,1 1,1 class 3,1",
        "party 1,1 5,1 reached",
    ];
    assert_walks(&hall("door 3,1 rule = \"Upper\""), &walks);
}

#[test]
fn the_questions_are_asked_in_order() {
    assert_walks(
        &hall("bars 3,1\ndoor 3,1 rule = \"upper\""),
        &["ogre 1,1 5,1 class 3,1", "goblin 1,1 5,1 bars 3,1", "rat 1,1 5,1 reached"],
    );
    assert_walks(
        &hall("pit 3,1\nglass 3,1\ncover 3,1"),
        &["bat 1,1 5,1 shut 3,1", "party 1,1 5,1 glass 3,1"],
    );
    assert_walks(
        &hall("pit 3,1\ncover 2,1 open = true"),
        &["goblin 1,1 5,1 pit 3,1", "bat 1,1 5,1 reached"],
    );
    assert_walks(&hall("door 3,1 rule = \"nope\""), &["rat 1,1 5,1 unknown-rule 3,1"]);
    assert_walks(
        &hall("key 1,1 id = \"k\"\ndoor 3,1 opened_by = \"k\""),
        &["party 1,1 5,1 shut 3,1", "party 3,1 5,1 shut 3,1"],
    );
    assert_walks(
        "#####\n#.=.#\n#####\ndoor 2,1 rule = \"upper\"",
        &["goblin 1,1 3,1 height 2,1", "rat 1,1 3,1 reached"],
    );
}

const WIDE: &str = "########\n#......#\n#......#\n#......#\n########\n";

#[test]
fn a_wide_door_rules_its_whole_span() {
    assert_walks(
        &format!("{WIDE}door 3,1 rule = \"upper\""),
        &["tusker 1,3 6,3 class 3,3", "tusker 1,2 6,2 class 3,2", "bile-seer 1,3 6,3 reached"],
    );
    assert_walks(
        &format!("{WIDE}door 3,3 rule = \"upper\"; span = 2"),
        &["ogre 1,1 6,1 reached", "ogre 1,2 6,2 class 3,2"],
    );
}

#[test]
fn a_door_stops_at_side_openings() {
    let checked = sketched(
        "#######\n##...##\n##...##\n##...##\n.......\n##...##\n##...##\n#######\ndoor 3,4",
    );
    let floor = checked.plan().floors().next().unwrap();
    let span = floor.door(floor.things().next().unwrap().0).unwrap().span;
    assert_eq!(
        (span.first.to_string(), span.last.to_string()),
        ("2,4".to_owned(), "4,4".to_owned())
    );
}

#[test]
fn doors_are_doubled_side_by_side_and_not_one_behind_the_other() {
    let doubled = sketched(&format!("{WIDE}door 3,1\ndoor 3,3"));
    assert_eq!(faults(&doubled), ["doubled-door 3,3"]);
    assert_eq!(
        doubled.faults().next().unwrap().message().text,
        "door at 3,3 beside the door at 3,1 across one passage: one is enough"
    );
    assert!(faults(&sketched(&format!("{WIDE}door 3,1\ndoor 4,1"))).is_empty());
    assert!(faults(&sketched("#####\n#.|.#\n#.|.#\n#####\ndoor 2,1\ndoor 2,2")).is_empty());
    assert!(faults(&sketched(&format!("{WIDE}door 3,1 span = 1\ndoor 3,2 span = 2"))).is_empty());
}

#[test]
fn a_charge_stops_at_a_pillar_that_a_route_goes_round() {
    let sketch = "#######\n#.....#\n#..#..#\n#.....#\n#######";
    assert_walks(
        sketch,
        &[
            "ogre 1,2 5,2 rock 3,2",
            "ogre 2,1 4,3 rock 3,2",
            "ogre 2,2 3,1 rock 3,2",
            "ogre 1,1 5,1 reached",
        ],
    );
    assert_eq!(route(sketch, "ogre", "1,2", "5,2"), Some(4.828));
    assert_eq!(route(sketch, "ogre", "3,2", "5,2"), None);
}

#[test]
fn storeys_lay_their_rules_on_doors_and_stairs() {
    let house = |stairs: &str| {
        format!(
            "floor storey = 0\n#####\n#...#\n#####\ndoor 2,1\nstairs 3,1 id = \"up\"; to = \"down\"{stairs}
             floor storey = 1\n#####\n#...#\n#####\nstairs 3,1 id = \"down\"; to = \"up\"\ndoor 2,1\nrest 1,1 id = \"bed\""
        )
    };
    assert_eq!(route(&house(""), "bile-seer", "1,1", "bed"), Some(5.0));
    assert_eq!(route(&house(""), "ogre", "1,1", "up"), Some(2.0));
    assert_eq!(route(&house(""), "ogre", "1,1", "down"), None);
    assert_eq!(
        route(&house(""), "ogre", "down", "1,1"),
        Some(3.0),
        "stairs down to the ground take no rule"
    );
    assert_eq!(route(&house(""), "giant", "1,1", "up"), None);
    assert_eq!(route(&house("; rule = \"none\""), "ogre", "1,1", "down"), Some(3.0));
    assert_eq!(route(&house("; rule = \"none\""), "ogre", "1,1", "bed"), None);
}
