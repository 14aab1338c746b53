//! Work in a block that the other side has shifted, flipped or turned.

use super::conflicts::messages;
use super::{HALL, edited, meaning, merged};
use crate::support::{editor_on, press, sample, saved};

/// A hut in a street, with its door in the south wall.
fn village() -> String {
    edited(
        HALL,
        "select 1,1 18,10 | paint floor | select 4,3 10,9 | paint rock | select 5,4 9,8 | paint floor \
         | goto 7,9 | paint floor | place door id=d | goto 6,5 | place rest id=bed",
    )
}

fn pressed(text: &str, keys: &str) -> String {
    let mut editor = editor_on(text);
    press(&mut editor, keys);
    saved(&editor)
}

/// Both ways round, the merge is what the keys make of the worker's sheet.
#[track_caller]
fn assert_follows(base: &str, keys: &str, work: &str) {
    let (moved, worked) = (pressed(base, keys), edited(base, work));
    let wanted = meaning(&pressed(&worked, keys));
    assert_ne!(meaning(&moved), meaning(base), "{keys}");
    assert_eq!(meaning(&merged(base, &moved, &worked)), wanted, "{keys}");
    assert_eq!(meaning(&merged(base, &worked, &moved)), wanted, "{keys}");
}

#[test]
fn things_squares_and_directions_go_with_a_hut() {
    let work = "goto 9,4 | place chest id=c facing=north | goto 6,7 | paint ramp-east | goto 8,7 | height 0.25 \
                | goto d | set one_way=south | goto bed | move 5,8";
    // These show how wide the block was, whichever way it turns.
    let base = edited(&village(), "goto 5,7 | place key id=k | goto 9,5 | paint water");
    for keys in ["%", "%%", "%%%", "!", "g6l<Enter>", "%g7lj<Enter>", "_g7l<Enter>", "g5h<Enter>"] {
        assert_follows(&base, &format!(":select 4,3 10,9<Enter>{keys}"), work);
    }
    let turned = merged(
        &village(),
        &edited(&village(), "select 4,3 10,9 | rotate"),
        &edited(&village(), work),
    );
    assert_eq!(crate::support::thing(&editor_on(&turned), "c").at.to_string(), "9,8");
}

#[test]
fn work_follows_a_whole_floor_that_is_turned() {
    for keys in ["%", "_", "!", "%%"] {
        assert_follows(
            &village(),
            &format!(":select all<Enter>{keys}"),
            "goto 9,4 | place chest id=c",
        );
    }
}

#[test]
fn work_follows_a_block_to_another_floor() {
    let base = edited(
        &village(),
        "add-floor Cellar | select 14,1 16,3 | paint floor | goto 15,2 | place key id=k",
    );
    assert_follows(
        &base,
        ":select 4,3 10,9<Enter>%g}h<Enter>",
        "goto 9,4 | place chest id=c | goto d | set one_way=north",
    );
}

#[test]
fn work_on_an_upper_storey_follows_the_building() {
    let storey = "add-floor Loft | select 5,4 9,8 | paint floor | goto 5,4 | place stairs id=down";
    let base = edited(
        &village(),
        &format!("set-floor storey=0 | goto 5,4 | place stairs id=up | {storey}"),
    );
    assert_follows(&base, ":select 4,3 10,9<Enter>$%", "floor 2 | goto 9,4 | place chest id=c");
}

#[test]
fn the_squares_that_a_field_names_go_with_the_block() {
    let base = village()
        .replace("[[floor]]", "format = 2\n[kind.guard]\nfields.patrol = [\"square\"]\n[[floor]]");
    let work = "goto 16,2 | place guard id=g patrol=[[9,4],[17,2]]";
    assert_follows(&base, ":select 4,3 10,9<Enter>%", work);
}

#[test]
fn each_side_follows_the_others_block() {
    let copy = "select 4,3 10,9 | copy | goto 21,3 | paste | goto 24,4 | paint water";
    let base = edited(&village(), &format!("select 19,1 30,10 | paint floor | {copy}"));
    let (west, east) = ("select 4,3 10,9 | rotate", "select 21,3 27,9 | flip y");
    let (in_west, in_east) = ("goto 9,4 | place chest id=a", "goto 23,8 | place chest id=b");
    let (ours, theirs) = (
        edited(&base, &format!("{west} | {in_east}")),
        edited(&base, &format!("{east} | {in_west}")),
    );
    let wanted = edited(&base, &format!("{in_west} | {in_east} | {west} | {east}"));
    assert_eq!(meaning(&merged(&base, &ours, &theirs)), meaning(&wanted));
}

#[test]
fn a_block_that_both_sides_moved_moves_once_or_is_a_conflict() {
    let (base, turn) = (village(), "select 4,3 10,9 | rotate");
    let furnished =
        edited(&base, &format!("{turn} | goto 9,4 | place chest id=c | goto d | move 4,5"));
    assert_eq!(meaning(&merged(&base, &edited(&base, turn), &furnished)), meaning(&furnished));
    assert!(
        !messages(&merged(&base, &edited(&base, "select 4,3 10,9 | flip y"), &furnished))
            .is_empty()
    );
}

#[test]
fn a_direction_turns_with_a_mirrored_block_that_only_its_things_give_away() {
    let base = edited(HALL, "goto 3,1 | place door id=d | goto 6,3 | place exit id=out");
    assert_follows(&base, ":select 1,1 6,3<Enter>_", "goto d | set one_way=east");
}

#[test]
fn work_that_the_block_may_have_held_is_a_conflict_which_offers_both_places() {
    let (base, turn) = (village(), "select 4,3 10,9 | rotate");
    let work = "goto 3,5 | place chest id=c facing=north";
    let (turned, worked) = (edited(&base, turn), edited(&base, work));
    for (result, mover, worker) in [
        (merged(&base, &turned, &worked), "ours", "theirs"),
        (merged(&base, &worked, &turned), "theirs", "ours"),
    ] {
        let said = messages(&result).join("\n");
        assert!(
            said.contains(&format!("{mover} is to move it to 8,2 and set facing = \"east\"")),
            "{said}"
        );
        let resolved = |side: &str| meaning(&edited(&result, &format!("resolve {side} all")));
        assert_eq!(resolved(worker), meaning(&edited(&turned, work)));
        assert_eq!(resolved(mover), meaning(&edited(&worked, "select 3,2 11,10 | rotate")));
    }
    assert_eq!(
        messages(&merged(&base, &turned, &edited(&base, "goto 3,5 | paint water"))).len(),
        1
    );
    assert_follows(
        &base,
        ":select 4,3 10,9<Enter>%",
        "goto 16,2 | place chest id=c | goto 17,9 | paint water",
    );
}

#[test]
fn a_bare_room_that_may_have_been_shifted_or_redrawn_is_not_guessed_at() {
    let base = edited(HALL, "grow east 12 | select 10,2 14,5 | paint floor");
    let shifted = pressed(&base, ":select 10,2 14,5<Enter>gl<Enter>");
    assert_eq!(
        messages(&merged(&base, &shifted, &edited(&base, "goto 12,3 | place chest id=c"))).len(),
        1
    );
}

#[test]
fn what_the_other_side_drew_where_a_block_lands_is_not_buried() {
    let base = village();
    let result = merged(
        &base,
        &pressed(&base, ":select 4,3 10,9<Enter>g7l<Enter>"),
        &edited(&base, "goto 14,6 | paint water"),
    );
    assert!(messages(&result)[0].contains("theirs is water"), "{:?}", messages(&result));
}

/// Three chests with no ids in a row, each with one of `keys`.
fn row_of(keys: [&str; 3]) -> String {
    let chests = (2..)
        .zip(keys)
        .map(|(x, keys)| format!("\n[[floor.thing]]\nkind = \"chest\"\nat = [{x}, 2]\n{keys}\n"));
    HALL.to_owned() + &chests.collect::<String>()
}

#[test]
fn a_thing_with_no_id_is_not_taken_for_the_neighbour_that_moved_onto_its_square() {
    let base = row_of(["props.loot = 'sword'", "props.loot = 'shield'", "props.loot = 'gold'"]);
    for keys in [":move 3,2<Enter>", "X<Esc>:goto 3,2<Enter>p", "_"] {
        assert_follows(
            &base,
            &format!(":select 2,2 4,2<Enter>{keys}"),
            "goto 3,2 | set name=Shield | goto 4,2 | set name=Gold",
        );
    }
    let base = row_of(["note = 'a'", "note = 'b'", "note = 'c'"]);
    assert_follows(&base, ":select 2,2 4,2<Enter>:move 3,2<Enter>", "goto 3,2 | set name=Second");
    let base = row_of([""; 3]);
    let (moved, named) =
        (edited(&base, "select 2,2 4,2 | move 3,2"), edited(&base, "goto 3,2 | set name=Second"));
    assert!(!messages(&merged(&base, &moved, &named)).is_empty());
}

#[test]
fn a_conflict_that_an_earlier_release_wrote_still_opens() {
    let chest = "[[floor.thing]]\nkind = \"chest\"\nat = [2, 2]\nmerge_conflict = [{ about = \"left-behind\", side = \"theirs\" }]\n";
    let text = format!("{HALL}{chest}");
    assert_eq!(messages(&text).len(), 1);
    assert!(edited(&text, "resolve ours all").ends_with("at = [2, 2]\n"));
}

#[test]
fn a_block_whose_edges_cut_through_rooms_is_never_guessed_at() {
    let base = edited(
        HALL,
        "grow east 8 | grow south 8 | select 3,7 3,12 | paint floor | select 7,3 12,3 | paint floor",
    );
    let base = edited(&base, "select 2,10 5,12 | paint floor | goto 4,4 | place key id=k");
    for (keys, chest) in [
        (":select 3,4 6,9<Enter>X<Esc>:goto 4,6<Enter>p", "5,5"),
        (":select 3,2 4,12<Enter>%", "3,9"),
        (":select 5,1 9,4<Enter>_", "6,2"),
        (":select 2,5 4,10<Enter>!", "2,6"),
    ] {
        let worked = edited(&base, &format!("goto {chest} | place chest id=c"));
        let result = merged(&base, &pressed(&base, keys), &worked);
        assert!(
            !messages(&result).is_empty() || meaning(&result) == meaning(&pressed(&worked, keys)),
            "{keys}\n{result}"
        );
    }
}

#[test]
fn a_whole_building_that_is_flipped_or_turned_keeps_its_size_and_takes_the_work_along() {
    let house = sample("house");
    for keys in ["_", "!", "%"].map(|turn| format!(":select all<Enter>${turn}")) {
        assert_follows(
            house,
            &keys,
            "goto bed | set name=Bed | floor 2 | goto 14,10 | place chest id=c",
        );
    }
    let flipped = pressed(house, ":select all<Enter>$_");
    let grown = merged(house, &flipped, &edited(house, "grow west 2"));
    assert_eq!(meaning(&grown), meaning(&edited(&flipped, "grow west 2")));
}

#[test]
fn a_new_floor_over_a_block_that_moved_is_a_conflict() {
    let base = edited(&village(), "set-floor storey=0");
    let turned = edited(&base, "select 4,3 10,9 | rotate");
    let with_loft = |text: &str, area: &str| {
        edited(text, &format!("add-floor Loft | select {area} | paint floor"))
    };
    let result = merged(&base, &turned, &with_loft(&base, "5,4 6,8"));
    assert!(
        messages(&result)[0].starts_with("floor 2 may be out of place; theirs: added it"),
        "{result}"
    );
    assert_eq!(
        meaning(&edited(&result, "resolve ours all")),
        meaning(&with_loft(&turned, "5,4 6,8"))
    );
    assert_eq!(
        meaning(&merged(&base, &turned, &with_loft(&base, "15,2 17,4"))),
        meaning(&with_loft(&turned, "15,2 17,4"))
    );
}

#[test]
fn a_thing_that_a_block_lands_round_is_a_conflict() {
    let moved = pressed(&village(), ":select 4,3 10,9<Enter>g7l<Enter>");
    let result = merged(&village(), &moved, &edited(&village(), "goto 14,6 | place chest id=c"));
    assert!(
        messages(&result)[0].starts_with("the chest `c` at 14,6 may be out of place"),
        "{:?}",
        messages(&result)
    );
}

#[test]
fn things_far_off_the_map_do_not_make_the_search_endless() {
    let with_notes = |x: i32| {
        let note = |id: &str, x: i32| {
            format!("[[floor.thing]]\nid = '{id}'\nkind = 'note'\nat = [{x}, {x}]\n")
        };
        [HALL, &note("a", x), &note("b", x - 1_800_000)].concat()
    };
    let result = merged(
        &with_notes(900_000),
        &with_notes(900_001),
        &edited(&with_notes(900_000), "name Far"),
    );
    assert_eq!(meaning(&result), meaning(&edited(&with_notes(900_001), "name Far")));
}
