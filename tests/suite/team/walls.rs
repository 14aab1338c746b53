//! Thin walls, things in edges and air, in merges and diffs.

use serde_json::json;

use super::conflicts::messages;
use super::diffs::diff;
use super::{HALL, edited, meaning, merged, merged_edits};
use crate::support::{editor_on, press, saved};

/// All floor, with no things, so that only its walls show where anything is.
pub const MAZE: &str = "\
format = 3

[[floor]]
map = '''
..........
..........
..........
..........
..........
..........
..........
..........
'''
walls = '''
._|_.L_.|.
.L.|_.|_L.
_.L_|L..|_
.|._L.L|..
._L|.._L_|
.|_.L|.|._
_.|L._L.L.
..|.|..|..
'''
";

/// Both ways round, the merge is what making the edits in turn gives.
#[track_caller]
pub fn assert_in_turn(base: &str, first: &str, second: &str) {
    let wanted = meaning(&edited(base, &format!("{first} | {second}")));
    assert_eq!(meaning(&merged_edits(base, first, second)), wanted, "{second}");
    assert_eq!(meaning(&merged_edits(base, second, first)), wanted, "{second}");
}

#[test]
fn each_edge_merges_apart_from_its_square() {
    let west = "goto 3,3 | wall west";
    for other in ["goto 3,3 | wall south", "goto 3,3 | paint water", "goto 3,3 | paint air"] {
        assert_in_turn(HALL, west, other);
    }
    assert_in_turn(HALL, west, "grow west 3 | grow north 2");
    assert_in_turn(MAZE, "goto 1,1 | wall west off", "goto 1,1 | wall south off | wall north off");
    assert_eq!(
        meaning(&merged_edits(HALL, west, "goto 2,3 | wall east | name Hall")),
        meaning(&edited(HALL, "goto 3,3 | wall west | name Hall"))
    );
}

#[test]
fn the_merged_sheet_has_the_format_that_it_needs() {
    for work in ["goto 3,3 | wall west", "goto 3,3 | paint air", "goto 3,3 | door-in east"] {
        assert!(merged_edits(HALL, "name Hall", work).contains("format = 3"), "{work}");
    }
    assert!(!merged_edits(HALL, "name Hall", "goto 3,3 | paint water").contains("format"));
}

#[test]
fn unknown_keys_gain_no_meaning_when_the_other_side_raises_the_format() {
    let door = "\n[[floor.thing]]\nkind = \"door\"\nat = [2, 2]\nside = \"east\"\n";
    let ours = HALL.replace("[[floor]]\n", "[[floor]]\nwalls = \"...\\n..|\"\n") + door;
    let work = "goto 5,5 | wall west";
    let theirs = edited(HALL, work);
    for result in [merged(HALL, &ours, &theirs), merged(HALL, &theirs, &ours)] {
        let editor = editor_on(&result);
        let floor = editor.floor();
        assert_eq!(floor.walls_in(floor.bounds()).len(), 1, "{result}");
        assert!(editor.sheet().things.values().all(|thing| thing.side.is_none()), "{result}");
        assert_eq!(meaning(&result), meaning(&edited(&ours, work)));
    }
}

#[test]
fn walls_alone_show_on_which_side_a_floor_grew() {
    for dig in ["select -3,0 -1,7", "select 10,0 12,7", "select 0,-2 9,-1"] {
        let work = "goto 4,4 | wall north off | wall west on | place chest id=c";
        assert_in_turn(MAZE, work, &format!("{dig} | paint floor"));
    }
}

#[test]
fn work_goes_with_a_block_that_only_its_walls_give_away() {
    let work = "goto 3,3 | wall north | wall west | place chest id=c | goto 4,2 \
                | place door id=d side=south";
    for turn in ["flip x", "flip y", "rotate"] {
        assert_in_turn(MAZE, work, &format!("select 2,1 6,5 | {turn}"));
        assert_in_turn(MAZE, work, &format!("select all | {turn}"));
    }
    let shifted = |text: &str| {
        let mut editor = editor_on(text);
        press(&mut editor, ":select 2,1 6,5<Enter>g2lj<Enter>");
        saved(&editor)
    };
    let worked = edited(MAZE, work);
    assert_eq!(meaning(&merged(MAZE, &shifted(MAZE), &worked)), meaning(&shifted(&worked)));
}

/// A hut of thin walls in a street, with a door, a bed and a screen in it.
fn hut() -> String {
    edited(
        HALL,
        "select 1,1 16,10 | paint floor | select 5,4 9,8 | walls round | goto 7,8 \
         | place door id=d side=south | goto 5,4 | place rest id=bed | select 8,4 8,5 | wall west \
         | goto 9,8 | place key id=k",
    )
}

#[test]
fn the_wall_round_a_hut_does_not_take_the_street_along() {
    let turn = "select 5,4 9,8 | rotate";
    assert_in_turn(&hut(), "goto 9,6 | wall east off | goto 6,6 | wall north", turn);
    let result = merged_edits(&hut(), turn, "goto 10,6 | place chest id=c");
    assert!(messages(&result)[0].contains("the chest `c` at 10,6 goes with a block"), "{result}");
}

#[test]
fn a_wall_that_a_block_may_have_held_is_a_conflict() {
    let turned = edited(&hut(), "select 5,4 9,8 | rotate");
    let work = "select 4,5 4,6 | wall west";
    let result = merged(&hut(), &turned, &edited(&hut(), work));
    assert_eq!(
        messages(&result),
        [
            "the sides disagree about 2 edges from 3,5 to 4,6: ours is no wall; theirs is 2 thin walls"
        ]
    );
    assert_eq!(meaning(&edited(&result, "resolve ours all")), meaning(&turned));
    assert_eq!(meaning(&edited(&result, "resolve theirs all")), meaning(&edited(&turned, work)));
    assert_eq!(
        meaning(&edited(&result, "goto 4,5 | resolve theirs square | resolve ours all")),
        meaning(&edited(&turned, "goto 4,5 | wall west"))
    );
}

#[test]
fn a_square_that_is_saved_from_being_filled_keeps_its_walls() {
    let flooded = edited(MAZE, "goto 2,2 | paint water");
    let filled = edited(MAZE, "goto 2,2 | paint rock");
    let result = merged(MAZE, &filled, &flooded);
    assert_eq!(messages(&result).len(), 1);
    assert_eq!(meaning(&edited(&result, "resolve theirs all")), meaning(&flooded));
    assert_eq!(meaning(&edited(&result, "resolve ours all")), meaning(&filled));
}

fn with_door(keys: &str) -> String {
    format!("format = 3\n{HALL}\n[[floor.thing]]\nkind = \"door\"\n{keys}\n")
}

const FROM_NORTH: &str = "at = [2, 1]\nside = \"south\"";
const FROM_SOUTH: &str = "at = [2, 2]\nside = \"north\"";

#[test]
fn the_two_spellings_of_an_edge_are_one_door() {
    let [north, south] = [FROM_NORTH, FROM_SOUTH].map(with_door);
    assert_eq!(meaning(&merged(HALL, &north, &south)), meaning(&north));

    let named = with_door(&format!("{FROM_NORTH}\nname = \"Gate\""));
    assert_eq!(messages(&merged(HALL, &named, &south)).len(), 2);
    assert_eq!(meaning(&merged(&north, &south, &named)), meaning(&named));
    let deleted = format!("format = 3\n{HALL}");
    assert_eq!(meaning(&merged(&north, &south, &deleted)), meaning(&deleted));
    assert!(diff(&north, &south, &[]).out.contains("only its comments or its layout changed"));
}

#[test]
fn doors_in_two_edges_of_one_square_are_no_rivals() {
    let door = |id: &str, side: &str| format!("goto 3,3 | place door id={id} side={side}");
    assert_in_turn(HALL, &door("a", "south"), &door("b", "west"));
}

#[test]
fn a_door_that_the_sides_put_in_different_edges_is_kept_in_both() {
    let base = with_door(&format!("id = \"d\"\n{FROM_NORTH}"));
    let sides = ["goto d | set side=east", "goto d | move 4,4"].map(|edit| edited(&base, edit));
    let result = merged(&base, &sides[0], &sides[1]);
    assert_eq!(meaning(&edited(&result, "resolve ours all")), meaning(&sides[0]));
    assert_eq!(meaning(&edited(&result, "resolve theirs all")), meaning(&sides[1]));
}

#[test]
fn air_that_one_side_painted_stays_over_the_floor_that_the_other_grew() {
    let base = edited(HALL, "add-floor Crypt | select 2,2 5,5 | paint floor | floor 1");
    assert_in_turn(&base, "floor 1 | goto 3,3 | paint air", "floor 2 | grow west 2");
}

#[test]
fn a_diff_tells_of_walls_doors_in_edges_and_air() {
    let old = edited(HALL, "goto 5,1 | wall west");
    let new = edited(
        &old,
        "goto 5,1 | wall west off | select 2,4 3,5 | walls round | goto 6,6 | paint air \
         | goto 5,3 | place door id=d side=east | grow north 1",
    );
    let wanted = "\
new.sheet.toml
  floor 1 grew 1 north
  6,7 became air
  8 thin walls added within 1,4 to 4,7
  a thin wall removed between 4,2 and 5,2
  the door `d` added on the east side of 5,4
";
    let out = diff(&old, &new, &[]).out;
    assert!(out.starts_with(wanted), "{out}");
    assert_eq!(
        diff(&old, &new, &["--format", "json"]).json()["sheets"][0]["changes"][3],
        json!({
            "about": "walls",
            "floor": 1,
            "at": [4, 2],
            "areas": [[[4, 2], [5, 2]]],
            "edges": [{"at": [5, 2], "side": "west"}],
            "message": "a thin wall removed between 4,2 and 5,2",
        })
    );
}
