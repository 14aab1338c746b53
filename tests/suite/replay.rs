//! `crawlspace replay`.

use serde_json::json;

use crate::support::Folder;

const SKETCH: &str = "format 3\n....:\nstart 0,0\nkey 1,0 type = 'iron'\ndoor 2,0 side = 'west'; lock = 'iron'\n\
    switch 2,0\nswitch 2,0 opens = 'gate'\ndoor 3,0 id = 'gate'\nfloor\n.....\nexit 0,0";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", SKETCH);
    folder
}

#[test]
fn the_trace_has_the_start_and_each_move() {
    let ran = folder().run(&["replay", "a.sheet.toml", "EE p2 .EE", "--format", "json"]);
    let answer = ran.json();
    let column = |key: &str| {
        json!(answer["trace"].as_array().unwrap().iter().map(|it| &it[key]).collect::<Vec<_>>())
    };
    assert_eq!((ran.status, &answer["refused"]), (0, &json!(null)));
    assert_eq!(
        column("at"),
        json!([[0, 0, 1], [1, 0, 1], [2, 0, 1], [2, 0, 1], [2, 0, 1], [3, 0, 1], [4, 0, 2]])
    );
    assert_eq!(
        [1, 2, 3].map(|it| column("open")[it].clone()),
        [json!([]), json!(["door@1:2,0"]), json!(["door@1:2,0", "gate"])]
    );
    assert_eq!([0, 1, 2].map(|it| column("carries")[it]["iron"].clone()), [0, 1, 0]);
}

#[test]
fn it_stops_at_the_first_move_that_is_refused() {
    let folder = folder();
    for (moves, index, reason) in [("EEpEE", 3, "shut"), ("N", 0, "rock"), ("E>", 1, "impossible")]
    {
        let ran = folder.run(&["replay", "a.sheet.toml", moves, "--format", "json"]);
        let answer = ran.json();
        assert_eq!(
            (ran.status, &answer["refused"]["index"], &answer["refused"]["reason"]),
            (1, &json!(index), &json!(reason))
        );
        assert_eq!(answer["trace"].as_array().unwrap().len(), index + 1);
    }
    assert_eq!(
        folder.run(&["replay", "a.sheet.toml", "ES"]).out,
        "The party starts at 0,0.\n   1. E: picks up the iron key at 1,0 on floor 1\nMove 2, S, is refused: solid rock.\nAfter 1 move the party is at 1,0, and carries 1 iron key.\n"
    );
}

#[test]
fn a_word_that_is_no_move_is_an_error() {
    for (moves, wanted) in [("EX", "`X` is not a move"), ("p0", "they count from 1")] {
        let ran = folder().run(&["replay", "a.sheet.toml", moves]);
        assert!(ran.status == 2 && ran.err.contains(wanted), "{}", ran.err);
    }
}

#[test]
fn holding_a_door_that_waits_for_another_sheet_does_not_shut_it() {
    let folder = Folder::new();
    folder.sketch(
        "a.sheet.toml",
        "format 2\n#....#\nstart 1,0\nplate 2,0 id = 'p'
         door 3,0 opened_by = ['other/lever']; held_by = ['p']\nexit 4,0",
    );
    assert_eq!(folder.run(&["solve", "a.sheet.toml", "--format", "json"]).json()["moves"], "EEE");
}
