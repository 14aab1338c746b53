//! What the checks and `solve` say, through the real binary.

use crawlspace::unstable::travel::{Cancel, play};
use serde_json::json;

use crate::support::{Folder, faults, read, sample, sketched};

const CLOSET: &str =
    "format 2\n#########\n#.......#\n##.######\n##.######\nstart 1,1\nkey 3,1 type = 'iron'
    door 5,1 lock = 'iron'\ndoor 2,2 id = 'closet'; lock = 'Iron'\nexit 7,1";

#[test]
fn a_soft_lock_describes_its_play_and_gives_its_moves() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", CLOSET);
    let ran = folder.run(&["check", "a", "--format", "json"]);
    let fault = &ran.json()["diagnostics"][0];
    assert_eq!(
        (ran.status, &fault["moves"], &fault["at"], &fault["related"]),
        (1, &json!("EEWS"), &json!([2, 1]), &json!([[2, 2]]))
    );
    let story = "a party that spends the only iron key on the door `closet` at 2,2 can never reach an exit; \
                 before that it picks up the iron key at 3,1";
    assert_eq!(fault["message"], story);
}

#[test]
fn a_door_with_a_button_on_each_side_is_opened_on_the_way_and_costs_the_search_nothing() {
    let mut sketch = format!("format 3\n{}\nstart 0,0\nexit 41,0\n", ".".repeat(42));
    for x in (1..41).step_by(2) {
        sketch += &format!("door {x},0 id = 'd{x}'; side = 'east'\n");
        sketch += &format!("switch {x},0 toggles = 'd{x}'\nswitch {},0 toggles = 'd{x}'\n", x + 1);
    }
    let checked = sketched(&sketch);
    let cancel = &Cancel::default();
    let solution = play::solve(checked.plan(), cancel).unwrap();
    assert_eq!(solution.play(checked.plan()).unwrap().spelled(), "EpE".repeat(20) + "E");
    let plays = play::Plays::search(checked.plan(), cancel);
    assert!(plays.unwrap().unwrap().steps < 100);
}

#[test]
fn solve_gives_a_play_or_says_why_not() {
    let folder = Folder::new();
    let solve = |sketch: &str| {
        folder.sketch("a.sheet.toml", sketch);
        let ran = folder.run(&["solve", "a", "--format", "json"]);
        (ran.status, ran.json())
    };
    let steps = ["picks up the iron key at 3,1", "spends the only iron key on the door at 5,1"];
    assert_eq!(
        solve(CLOSET),
        (0, json!({"solved": true, "moves": "EEEEEE", "steps": steps, "reason": null}))
    );
    for (sketch, reason) in [
        (CLOSET.replace("type = 'iron'", "type = 'gold'"), "no play reaches an exit"),
        (CLOSET.replace("exit", "rest"), "the sheet has no exit"),
        (CLOSET.replace("start", "rest"), "the sheet has no start"),
    ] {
        assert_eq!(
            solve(&sketch),
            (1, json!({"solved": false, "moves": null, "steps": [], "reason": reason}))
        );
    }
}

#[test]
fn a_door_that_never_opens_says_why() {
    for (things, cause) in [
        (
            "plate 0,0 opens = 'gate'\nweight 0,0\ndoor 1,0 id = 'gate'",
            "its plate starts under a weight, and acts only when it goes down",
        ),
        ("door 3,0 lock = 'gold'", "the sheet has no key of type gold"),
        ("door 3,0 lock = 'gold'\nkey 4,0 type = 'gold'", "no play reaches the gold key at 4,0"),
        (
            "key 1,0 type = 'gold'\ndoor 2,0 lock = 'gold'\ndoor 3,0 lock = 'gold'",
            "with a key of type gold to spend",
        ),
        (
            "plate 1,0 id = 'a'\nplate 2,0 id = 'b'\ndoor 3,0 held_by = ['a', 'b']",
            "no play weighs down a and b at once",
        ),
    ] {
        let checked = sketched(&format!("format 2\n.....\nstart 0,0\n{things}"));
        let message = checked
            .faults()
            .find(|found| found.fault.check.code == "never-opens")
            .unwrap()
            .message()
            .text;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_sample_needs_each_of_its_mechanisms_and_its_spare_key() {
    let folder = Folder::new();
    folder.write("a.sheet.toml", sample("bell-keep"));
    let printed = folder.run(&["solve", "a"]).out;
    assert!(
        ["spends", "falls", "pulls", "puts a weight", "fights", "is sent"]
            .iter()
            .all(|it| printed.contains(it)),
        "{printed}"
    );
    assert_eq!(folder.run(&["apply", "a", "goto spare-key", "delete"]).status, 0);
    assert_eq!(faults(&read(&folder.read("a.sheet.toml"))), ["soft-lock 3,3,2"]);
}

#[test]
fn the_party_routes_through_teleporters_and_monsters_do_not() {
    let folder = Folder::new();
    folder.sketch(
        "a.sheet.toml",
        "format 2\n...#...\nteleporter 1,0 to = 'far'\nrest 5,0 id = 'far'\ndoor 6,0 one_way = 'west'",
    );
    let route = |who, to| {
        folder
            .run(&["route", "a", "--monster", who, "--from", "0,0", "--to", to, "--format", "json"])
            .json()
    };
    assert_eq!(route("party", "4,0")["path"], json!([[0, 0, 1], [5, 0, 1], [4, 0, 1]]));
    assert_eq!(
        (&route("rat", "4,0")["reached"], &route("rat", "2,0")["reached"]),
        (&json!(false), &json!(true))
    );
    assert_eq!(route("party", "6,0")["stop"]["reason"], "one-way");
}

#[test]
fn a_soft_lock_names_only_what_would_have_saved_the_party() {
    let checked = sketched(
        "format 2\n............\nweight 0,0 id = 'idol'\nkey 1,0 type = 'gold'\nstart 2,0\ndoor 3,0 one_way = 'east'
         plate 4,0 id = 'pad'\ndoor 6,0 held_by = 'pad'\nswitch 7,0 opens = 'last'\ndoor 8,0 id = 'last'\nexit 9,0
         door 10,0 lock = 'gold'",
    );
    let messages: Vec<_> = checked.faults().map(|found| found.message().text).collect();
    let is_expected = |it: &str| {
        it.contains("on through the one-way door at 3,0")
            && it.contains("leaving the weight `idol` at 0,0 behind")
    };
    assert!(matches!(&messages[..], [only] if is_expected(only)), "{messages:?}");
}

#[test]
fn a_solution_does_not_circle_a_pack_or_a_plate() {
    let (folder, room) = (Folder::new(), ".......\n".repeat(5));
    for (puzzle, moves) in [
        ("pack 3,2 members = 'rat'; opens = 'gate'\ndoor 5,2 id = 'gate'; across = 'y'", "EEEEEE"),
        ("weight 1,2\nplate 3,2 id = 'pad'\ndoor 5,2 held_by = 'pad'; across = 'y'", "EtEEdEEE"),
    ] {
        folder.sketch("a.sheet.toml", &format!("format 2\n{room}start 0,2\nexit 6,2\n{puzzle}"));
        assert_eq!(folder.run(&["solve", "a", "--format", "json"]).json()["moves"], moves);
    }
}

#[test]
fn a_solution_leaves_a_plate_before_it_crosses_the_pit_that_the_plate_holds_open() {
    let folder = Folder::new();
    let things = "start 0,0\nplate 1,0 id = 'pad'; opens = 'gate'\npit 2,0 held_by = 'pad'\nweight 2,0\ndoor 3,0 id = 'gate'";
    folder.sketch("a.sheet.toml", &format!("format 2\n.....\n...##\n{things}\nexit 4,0"));
    assert_eq!(folder.run(&["solve", "a", "--format", "json"]).json()["moves"], "ESENEE");
}
