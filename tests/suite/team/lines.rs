//! Rows and columns that one side has inserted or deleted, in merges and diffs.

use serde_json::json;

use super::conflicts::messages;
use super::diffs::diff;
use super::walls::{MAZE, assert_in_turn};
use super::{HALL, edited, meaning, merged, merged_edits};
use crate::support::{Folder, editor_on, sample, thing};

/// Two rooms, with a plain corridor between them on rows 4 to 7.
const WINGS: &str = "\
format = 2

[kind.guard]
fields.patrol = [\"square\"]

[[floor]]
map = '''
############
#.~.....~..#
#...~......#
#.~....~..~#
####.#######
####.#######
####.#######
####.#######
#~......~..#
#..~.......#
#.....~...~#
############
'''

[[floor.thing]]
id = \"in\"
kind = \"start\"
at = [1, 1]

[[floor.thing]]
id = \"out\"
kind = \"exit\"
at = [9, 10]
";

const WORK: &str = "goto 8,9 | place chest id=c | wall east | goto 2,10 | height 0.5 | goto 5,1 \
                    | place guard id=g patrol=[[5,2],[9,9]] | goto 5,9 | place door id=d side=south \
                    | select 1,2 10,10 | place room id=all | goto out | set name=Out";

#[test]
fn work_lands_on_the_right_side_of_the_lines() {
    for lines in [
        "goto 4,6 | insert-rows 4",
        "goto 4,5 | delete-rows 2",
        "goto 4,2 | insert-rows 1",
        "goto 7,1 | insert-columns 3",
        "goto 3,1 | delete-columns 1",
        "goto 4,10 | insert-rows 2 | goto 4,5 | insert-rows 3",
        "goto 4,10 | insert-rows 3 | goto 4,5 | delete-rows 1",
        "goto 7,6 | insert-rows 4 | insert-columns 2",
        "goto 4,5 | delete-rows 1 | goto 4,2 | insert-rows 1",
        "goto 4,6 | insert-rows 4 | grow north 2 | grow west 3 | grow south 1",
        "goto 4,6 | insert-rows 4 | select 5,7 9,8 | paint water | goto 9,7 | place key id=k",
    ] {
        assert_in_turn(WINGS, WORK, lines);
    }
}

#[test]
fn work_follows_lines_in_a_maze_of_thin_walls() {
    let work = "goto 7,6 | wall north | place chest id=c | goto 1,1 | wall east | goto 6,4 \
                | wall west";
    for lines in [
        "goto 0,3 | insert-rows 2",
        "goto 0,5 | insert-rows 1",
        "goto 4,0 | insert-columns 3",
        "goto 9,0 | insert-columns 1 | goto 3,0 | delete-columns 1",
        "goto 3,0 | delete-columns 2",
        "goto 4,3 | insert-rows 2 | insert-columns 1",
    ] {
        assert_in_turn(MAZE, work, lines);
    }
}

#[test]
fn what_the_other_side_drew_across_the_cut_stretches_or_shrinks() {
    for lines in ["goto 4,6 | insert-rows 3", "goto 4,5 | delete-rows 2"] {
        assert_in_turn(WINGS, "select 8,3 8,8 | paint floor", lines);
        assert_in_turn(WINGS, "select all | height 1", lines);
    }
}

#[test]
fn both_sides_may_insert() {
    let result = merged_edits(
        WINGS,
        "goto 9,9 | place chest id=a | goto 4,6 | insert-rows 4",
        "goto 2,9 | place chest id=b | goto 7,2 | insert-rows 1 | insert-columns 2 | grow north 1",
    );
    let editor = editor_on(&result);
    assert_eq!(editor.floor().size().to_string(), "14x18");
    assert_eq!(
        ["a", "b", "out"].map(|id| thing(&editor, id).at.to_string()),
        ["11,15", "2,15", "11,16"]
    );
    assert_eq!(messages(&result), [""; 0]);
}

#[test]
fn lines_that_both_sides_inserted_count_once() {
    let lines = "goto 4,6 | insert-rows 4";
    let work = "goto 9,13 | place chest id=c";
    let result =
        merged_edits(WINGS, &format!("{lines} | name Wings"), &format!("{lines} | {work}"));
    assert_eq!(
        meaning(&result),
        meaning(&edited(WINGS, &format!("{lines} | {work} | name Wings")))
    );
}

/// The merge is a conflict, and taking either side of it gives just that side.
#[track_caller]
fn assert_kept_whole(base: &str, ours: &str, theirs: &str) {
    let result = merged_edits(base, ours, theirs);
    assert!(messages(&result)[0].contains("cannot be lined up"), "{result}");
    assert_eq!(meaning(&edited(&result, "resolve ours all")), meaning(&edited(base, ours)));
    assert_eq!(meaning(&edited(&result, "resolve theirs all")), meaning(&edited(base, theirs)));
}

#[test]
fn two_different_cuts_in_one_corridor_are_a_conflict() {
    assert_kept_whole(WINGS, "goto 4,5 | insert-rows 2", "goto 4,6 | insert-rows 3");
    assert_kept_whole(WINGS, "goto 4,5 | insert-rows 2", "goto 4,6 | delete-rows 1");
}

#[test]
fn lines_that_the_other_side_drew_on_stay_until_someone_chooses() {
    let storeys = edited(
        WINGS,
        "set-floor storey=0 | select 1,8 4,9 | place room id=r | goto 6,8 | place door id=d side=south \
         | goto 7,8 | wall south | add-floor Loft | select 2,8 5,10 | paint floor | goto 3,9 | height 1",
    );
    for (base, lines, drawing) in [
        (WINGS, "goto 4,9 | delete-rows 1", "goto 8,9 | paint water"),
        (&storeys, "goto 4,9 | delete-rows 1", "goto 8,9 | wall west"),
        (&storeys, "goto 4,9 | delete-rows 1", "floor 2 | goto 4,9 | paint water | floor 1"),
        (MAZE, "goto 3,0 | delete-columns 2", "goto 4,1 | wall south"),
        (MAZE, "goto 0,6 | delete-rows 2", "goto 4,7 | paint water"),
    ] {
        // All else that the two sides did is merged, whichever is chosen.
        let deleter = format!("goto 2,1 | place chest id=a | {lines}");
        let drawer = format!("{drawing} | goto 8,2 | place chest id=b");
        let kept = edited(base, &format!("{drawer} | goto 2,1 | place chest id=a"));
        let deleted = edited(base, &format!("{drawer} | {deleter}"));
        for (result, deleting, drawing) in [
            (merged_edits(base, &deleter, &drawer), "ours", "theirs"),
            (merged_edits(base, &drawer, &deleter), "theirs", "ours"),
        ] {
            let said = messages(&result);
            assert!(
                said.len() == 1 && said[0].contains(&format!("{deleting} is to delete")),
                "{result}"
            );
            let resolved = |side: &str| meaning(&edited(&result, &format!("resolve {side} all")));
            assert_eq!(resolved(drawing), meaning(&kept), "{drawer}");
            assert_eq!(resolved(deleting), meaning(&deleted), "{drawer}");
        }
    }
}

#[test]
fn other_conflicts_keep_their_squares_when_disputed_lines_are_deleted() {
    let ours = "select 5,8 5,10 | height 1 | goto 4,9 | delete-rows 1";
    let result = merged_edits(WINGS, ours, "select 5,8 5,10 | height 2 | goto 8,9 | paint water");
    assert!(
        messages(&result).iter().any(|it| it.contains("1 row from row 9: ours is to delete it"))
    );
    let chosen = edited(&result, "goto 8,9 | resolve ours | resolve theirs all");
    assert_eq!(meaning(&chosen), meaning(&edited(WINGS, &ours.replace("height 1", "height 2"))));
}

#[test]
fn a_thing_on_a_deleted_line_is_kept_beside_it_as_a_conflict() {
    let lines = "goto 4,2 | delete-rows 1";
    let result = merged_edits(WINGS, lines, "goto 8,2 | place chest id=c");
    assert!(
        matches!(&messages(&result)[..], [only] if only.contains("ours: deleted a row or a column")),
        "{result}"
    );
    assert_eq!(
        meaning(&edited(&result, "resolve ours all")),
        meaning(&edited(WINGS, &format!("{lines} | goto 8,2 | place chest id=c")))
    );
}

#[test]
fn a_thing_in_a_plain_stretch_is_a_conflict_which_offers_both_places() {
    let result = merged_edits(WINGS, "goto 4,5 | insert-rows 4", "goto 4,6 | place chest id=c");
    assert_eq!(messages(&result).len(), 1);
    let place = |side: &str| {
        thing(&editor_on(&edited(&result, &format!("resolve {side} all"))), "c").at.to_string()
    };
    assert_eq!([place("theirs"), place("ours")], ["4,6", "4,10"]);
}

#[test]
fn drawing_in_a_plain_stretch_is_a_conflict_which_loses_nothing() {
    for work in ["goto 4,5 | paint water", "goto 4,5 | wall south"] {
        for lines in ["goto 4,7 | insert-rows 4", "goto 4,7 | delete-rows 1"] {
            let result = merged_edits(WINGS, lines, work);
            assert_eq!(messages(&result).len(), 1, "{result}");
            let resolved = |side: &str| meaning(&edited(&result, &format!("resolve {side} all")));
            assert_eq!(resolved("ours"), meaning(&edited(WINGS, lines)));
            assert_ne!(resolved("theirs"), resolved("ours"));
        }
    }
}

#[test]
fn a_thing_that_moved_or_stayed_shows_where_the_cut_is() {
    let base = edited(WINGS, "goto 4,5 | place key id=k");
    assert_in_turn(&base, "goto 4,4 | place chest id=c", "goto 4,7 | insert-rows 2");
    assert_in_turn(&base, "goto 4,6 | place chest id=c", "goto 4,5 | insert-rows 2");
}

#[test]
fn a_row_of_bars_is_stretched_only_once() {
    let base =
        edited(WINGS, "goto 5,1 | place bars | goto 5,2 | place bars | goto 5,3 | place bars");
    assert_in_turn(&base, "goto 8,9 | place chest id=c", "goto 1,3 | insert-rows 2");
}

#[test]
fn work_follows_lines_on_every_storey() {
    let house = sample("house");
    let work = "goto bed | set name=Bed | floor 2 | goto 14,10 | place chest id=c";
    for lines in ["floor 1 | goto 6,6 | insert-rows 2", "floor 1 | goto 8,6 | insert-columns 3"] {
        assert_in_turn(house, work, lines);
    }
}

#[test]
fn a_storey_that_the_other_side_added_is_cut_too() {
    let base = edited(WINGS, "set-floor storey=0");
    let loft = |area: &str| format!("add-floor Loft | select {area} | paint floor");
    let lines = "floor 1 | goto 4,6 | insert-rows 4";
    assert_in_turn(&base, &loft("2,8 5,10"), lines);
    let result = merged_edits(&base, lines, &loft("2,5 5,6"));
    assert!(messages(&result)[0].starts_with("floor 2 may be out of place"), "{result}");
}

#[test]
fn a_room_that_may_have_been_dug_further_or_stretched_is_not_guessed_at() {
    let longer = edited(HALL, "goto 3,3 | insert-rows 2");
    let result = merged(HALL, &longer, &edited(HALL, "goto 5,5 | place chest id=c"));
    assert!(messages(&result)[0].contains("ours is to move it to 5,7"), "{result}");
}

#[test]
fn an_old_error_that_has_moved_with_its_lines_is_not_news() {
    let base = edited(WINGS, "goto 10,8 | paint ramp-east");
    let folder = Folder::new();
    folder.write("base.sheet.toml", &base);
    folder.write("ours.sheet.toml", edited(&base, "goto 8,1 | insert-columns 2"));
    folder.write("theirs.sheet.toml", edited(&base, "goto 1,2 | insert-rows 2"));
    assert_eq!(folder.run(&["check", "base"]).status, 1);
    let ran = folder.run(&["merge", "base.sheet.toml", "ours.sheet.toml", "theirs.sheet.toml"]);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
}

/// The lines of a diff, down to its first map.
fn said(old: &str, commands: &str) -> Vec<String> {
    let out = diff(old, &edited(old, commands), &[]).out;
    out.lines().skip(1).take_while(|line| !line.is_empty()).map(|it| it.trim().to_owned()).collect()
}

#[test]
fn a_diff_says_each_cut_in_one_line() {
    let base = edited(WINGS, WORK);
    assert_eq!(said(&base, "goto 1,9 | insert-rows 4"), ["4 rows inserted before row 9"]);
    assert_eq!(said(MAZE, "goto 3,0 | delete-columns 2"), ["2 columns deleted from column 3"]);
    assert_eq!(
        said(&base, "goto 4,6 | insert-rows 4"),
        ["4 rows inserted before row 4 or any up to 8 (the file does not show which)"]
    );
    assert_eq!(
        said(&base, "goto 8,2 | insert-rows 1 | insert-columns 2 | grow west 1 | goto c | delete"),
        [
            "2 columns inserted before column 8",
            "1 row inserted before row 2",
            "floor 1 grew 1 west",
            "the chest `c` at 11,10 deleted"
        ]
    );
    let storeys =
        edited(&base, "set-floor storey=0 | add-floor Loft | select 2,8 5,10 | paint floor");
    assert_eq!(
        said(&storeys, "goto 1,9 | insert-rows 4"),
        ["floor 1: 4 rows inserted before row 9, and on floor 2 too"]
    );
}

#[test]
fn a_diff_marks_the_new_lines_and_finds_nothing_that_follows_from_them() {
    let base = edited(WINGS, "goto 8,10 | paint crawl | goto 9,6 | paint floor");
    let new = edited(&base, "goto 1,2 | insert-rows 3 | grow north 1");
    let sheet = &diff(&base, &new, &["--format", "json"]).json()["sheets"][0];
    assert_eq!(sheet["changes"][0]["about"], "lines");
    assert_eq!(sheet["changes"][0]["areas"], json!([[[0, 3], [11, 5]]]));
    for list in ["new_faults", "gone_faults", "openings", "packs"] {
        assert_eq!(sheet[list], json!([]), "{list}");
    }
}
