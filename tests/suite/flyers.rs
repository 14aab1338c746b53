//! Flyers use open sky and open pits: in routes, in expectations, in the chase and in generated
//! dungeons.

use crawlspace::unstable::editor::{Editor, Mode};
use crawlspace::unstable::sheet::Place;
use serde_json::{Value, json};

use crate::support::{Folder, editor, faults, run, sketched};

const YARDS: &str = "....#.... ......... ...*.*...\nstart 0,0 id = 'here'\nrest 8,0 id = 'there'; allow = ['cut-off']";
const CELLAR: &str =
    "format 2\n...\nstart 0,0 id = 'here'\npit 2,0 drops = true\nfloor\n...\nexit 0,0 id = 'there'";

fn ask(sketch: &str, verb: &str, monster: &str, [from, to]: [&str; 2]) -> Value {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", sketch);
    folder
        .run(&[verb, "a", "--monster", monster, "--from", from, "--to", to, "--format", "json"])
        .json()
}

fn length(sketch: &str, monster: &str) -> Value {
    ask(sketch, "route", monster, ["here", "there"])["length"].clone()
}

#[test]
fn a_route_goes_over_a_wall_and_a_straight_walk_does_not() {
    assert_eq!(length(YARDS, "wyvern"), json!(9.0));
    assert_eq!(length(YARDS, "goblin"), Value::Null);
    assert_eq!(length(&format!("{YARDS}\nglass 5,0"), "wyvern"), Value::Null);
    assert_eq!(ask(YARDS, "walk", "wyvern", ["here", "there"])["stop"]["reason"], "rock");
}

#[test]
fn the_storeys_of_a_building_share_a_sky_and_the_floors_of_a_dungeon_do_not() {
    let floors = "floor storey = 0\n.. .. **\nstart 0,0 id = 'here'\nfloor storey = 2\n.. .. **\nrest 0,0 id = 'there'";
    assert_eq!(length(floors, "wyvern"), json!(1.0));
    assert_eq!(length(&floors.replace(" storey = 2", ""), "wyvern"), Value::Null);
}

#[test]
fn a_flyer_goes_down_an_open_pit_that_drops_and_back_up() {
    assert_eq!(length(CELLAR, "bat"), json!(5.0));
    assert_eq!(ask(CELLAR, "route", "bat", ["there", "here"])["length"], json!(5.0));
    assert_eq!(length(CELLAR, "rat"), Value::Null);
    assert_eq!(length(&CELLAR.replace("drops = true", "to = 'there'"), "bat"), Value::Null);
    let shut = ask(
        &CELLAR.replace("drops = true", "drops = true; open = false"),
        "route",
        "bat",
        ["here", "there"],
    );
    assert_eq!(shut["stop"]["message"], "the pit is shut");
}

#[test]
fn a_false_expectation_says_where_the_flyer_flies() {
    for (sketch, flight) in
        [(YARDS, "flying from 3,0 to 5,0"), (CELLAR, "flying from 2,0 on floor 1 to 2,0")]
    {
        let expecting = |monster: &str| {
            sketched(&format!(
                "{sketch}\nexpect monster = '{monster}'; from = 'here'; to = 'there'; reaches = false"
            ))
        };
        let checked = expecting("bat");
        let message = checked
            .faults()
            .find(|found| found.fault.check.code == "expectation")
            .unwrap()
            .message()
            .text;
        assert!(message.contains(flight) && !message.contains("stairs"), "{message}");
        assert!(!faults(&expecting("rat")).iter().any(|fault| fault.starts_with("expectation")));
    }
}

#[test]
fn in_a_chase_a_flyer_that_finds_its_way_comes_over_the_wall_and_up_the_pit() {
    let members = |editor: &Editor| {
        let Mode::Chase(chase) = &editor.input.mode else { panic!("the chase has ended") };
        let is_beside = |at: Place| {
            at.floor == chase.party.at.floor && at.square.distance(chase.party.at.square) == 1
        };
        chase.members.iter().map(|member| is_beside(member.at)).collect::<Vec<_>>()
    };
    for (sketch, at) in [(YARDS, "8,0"), (CELLAR, "0,0")] {
        let mut editor = editor(&format!("{sketch}\npack {at} members = ['bat', 'rat']"));
        run(&mut editor, "goto here | chase | route");
        run(&mut editor, &["step"; 8].join(" | "));
        assert_eq!(members(&editor), [true, false], "{sketch}");
    }
}

#[test]
fn the_generator_does_not_claim_that_a_flyer_is_shut_in_a_lair_with_no_roof() {
    let folder = Folder::new();
    let claims = |ceiling: u32| {
        let rules = format!(
            "room_kind.lair = {{ ceiling = {ceiling}, dwellers = 'wyvern' }}\nroom_kind.gatehouse.ceiling = 1000"
        );
        folder.write("crawlspace.toml", rules);
        let mut claims = 0;
        for seed in 1..=12 {
            let ran = folder.run(&["generate", "--seed", &seed.to_string()]);
            assert_eq!(ran.status, 0, "{}", ran.err);
            claims += ran.out.matches("[[expect]]").count();
        }
        claims
    };
    assert!(claims(6) > 0);
    assert_eq!(claims(1000), 0);
}
