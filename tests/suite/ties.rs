//! Floors that stand one over the other shift together.

use crate::support::Lines as _;
use crate::support::{Folder, editor, editor_on, faults, run, sample, saved, thing};

const ROOM: &str = "#####\n#...#\n#####";

/// Floors 1 to 3 are tied by two flights of stairs. The stairs to floor 4 come out somewhere else.
fn tower() -> String {
    format!(
        "{ROOM}\nstairs 1,1 id = \"a\"; to = \"b\"\nfloor\n{ROOM}\nrest 1,1 id = \"b\"\nrest 2,1 id = \"c\"
         floor\n{ROOM}\nstairs 2,1 id = \"d\"; to = \"c\"\nstairs 3,1 to = \"e\"\nfloor\n{ROOM}\nrest 1,1 id = \"e\""
    )
}

#[test]
fn a_house_keeps_its_storeys_together_in_one_undo_step() {
    let folder = Folder::new();
    folder.write("house.sheet.toml", sample("house"));
    assert_eq!(folder.run(&["apply", "house", "goto -2,-1", "paint floor"]).status, 0);
    let (before, after) = (editor_on(sample("house")), editor_on(&folder.read("house.sheet.toml")));
    for (old, new) in
        before.open.checked.sheet().things.values().zip(after.open.checked.sheet().things.values())
    {
        assert_eq!((new.at.x - old.at.x, new.at.y - old.at.y), (3, 2), "{}", old.title());
    }
    assert_eq!(folder.run(&["apply", "house", "grow north 2", "undo", "write"]).status, 0);
    assert_eq!(folder.read("house.sheet.toml"), saved(&after));
}

#[test]
fn every_way_of_growing_follows_stairs_that_stand_one_over_the_other() {
    for commands in [
        "grow west 3",
        "goto -2,1 | paint water",
        "goto 1,1 | dig -2,1",
        "goto 3,1 | copy | goto -2,1 | paste",
        "floor 3 | grow west 3",
    ] {
        let mut editor = editor(&tower());
        run(&mut editor, commands);
        assert_eq!(
            ["a", "b", "c", "d", "e"].map(|id| thing(&editor, id).at.x),
            [4, 4, 5, 5, 1],
            "{commands}"
        );
    }
}

#[test]
fn a_block_that_carries_the_stairs_past_the_edge_shifts_the_floors_that_they_tied() {
    let mut editor = editor(&tower());
    run(&mut editor, "goto 1,1");
    crate::support::press(&mut editor, "vg3h<Enter>");
    assert_eq!(["a", "b", "d", "e"].map(|id| thing(&editor, id).at.x), [1, 4, 5, 1]);
    assert!(editor.input.status.unwrap().text.starts_with("floors 1, 2 and 3 shifted together"));
}

#[test]
fn cropping_takes_from_the_west_only_what_every_storey_can_spare() {
    let mut editor = editor(
        "floor storey = 0\n########\n#####.##\n########\nrest 5,1 id = \"low\"
         floor storey = 1\n########\n###...##\n########\nrest 5,1 id = \"high\"",
    );
    run(&mut editor, "crop");
    let widths: Vec<_> = editor.sheet().floors.iter().map(|floor| floor.size().width).collect();
    assert_eq!((["low", "high"].map(|id| thing(&editor, id).at.x), widths), ([3, 3], vec![5, 6]));
    assert!(faults(&editor.open.checked).is_empty());
}

#[test]
fn growth_that_a_tied_floor_has_no_room_for_is_refused_whole() {
    let mut editor =
        editor(&format!("floor storey = 0\n#.#\nfloor storey = 1\n{}", ".".repeat(2048)));
    let before = saved(&editor);
    assert!(
        editor
            .type_line("grow west 1")
            .unwrap_err()
            .starts_with("floor 2 must shift with this one")
    );
    assert_eq!(saved(&editor), before);
}
