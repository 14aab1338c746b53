//! Inserting and deleting rows and columns.

use crawlspace::unstable::edit::{Draft, Lines};
use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::sheet::{Axis, Kind, Square};

use crate::support::Lines as _;
use crate::support::{editor_on, map, run, sample, saved, thing};

/// An editor on one floor. `rows` are separated by spaces, and `things` are inline tables.
fn floor(rows: &str, things: &[&str]) -> Editor {
    let rows = rows.replace(' ', "\n");
    let mut text = "format = 3\n[kind.guard]\nfields.patrol = [\"square\"]\n".to_owned();
    text += &format!("\n[[floor]]\nmap = '''\n{rows}\n'''\n");
    for keys in things {
        text += &format!("\n[[floor.thing]]\n{}\n", keys.replace("; ", "\n"));
    }
    editor_on(&text)
}

const HALL: &str = "##### #...# #...# #...# #####";

fn at(editor: &Editor, id: &str) -> String {
    thing(editor, id).at.to_string()
}

fn walls(editor: &Editor) -> Vec<String> {
    let walls = editor.floor().walls_in(editor.floor().bounds());
    walls.iter().map(|side| format!("{} {}", side.square, side.direction.name())).collect()
}

fn squares_of(editor: &Editor, kind: Kind) -> Vec<String> {
    let things = editor.sheet().things.values().filter(|thing| thing.kind == kind);
    let mut squares: Vec<Square> = things.map(|thing| thing.at).collect();
    squares.sort();
    squares.iter().map(Square::to_string).collect()
}

#[test]
fn a_corridor_stretches_and_a_room_that_ends_at_the_cut_does_not() {
    let mut editor =
        floor("###### #~#..# #~#### #....# ######", &["id = 'c'; kind = 'chest'; at = [4, 3]"]);
    run(&mut editor, "goto 1,1 | height 0.25 | goto 1,2 | insert-rows 2");
    assert_eq!(map(&editor), "###### #~#..# #~#### #~#### #~#### #....# ######");
    let heights = (1..=4).map(|y| editor.floor().height(Square::new(1, y)).in_metres());
    assert_eq!(heights.collect::<Vec<_>>(), [0.25, 0.25, 0.25, 0.0]);
    assert_eq!(at(&editor, "c"), "4,5");

    run(&mut editor, "goto 2,1 | insert-columns 1 | goto 1,1 | delete-rows 3");
    assert_eq!(map(&editor), "####### #~##### #.....# #######");
    assert_eq!(at(&editor, "c"), "5,2");
}

#[test]
fn a_room_label_stretches_shrinks_or_moves() {
    let mut editor = floor(HALL, &["id = 'r'; kind = 'room'; at = [1, 2]; size = [3, 2]"]);
    let mut after = |commands: &str| {
        run(&mut editor, commands);
        let room = thing(&editor, "r").rect();
        format!("{} to {}", room.first, room.last)
    };
    assert_eq!(after("goto 1,3 | insert-rows 2"), "1,2 to 3,5");
    assert_eq!(after("goto 1,2 | insert-rows 1"), "1,3 to 3,6");
    assert_eq!(after("goto 1,2 | delete-rows 2"), "1,2 to 3,4");
    assert_eq!(after("goto 3,2 | delete-columns 1"), "1,2 to 2,4");
}

#[test]
fn a_span_goes_on_sealing_its_hall() {
    let door = "id = 'd'; kind = 'door'; at = [1, 2]; across = 'x'; span = 3";
    let mut editor = floor(HALL, &[door]);
    run(&mut editor, "goto 2,1 | insert-columns 2");
    assert_eq!((at(&editor, "d").as_str(), thing(&editor, "d").span), ("1,2", Some(5)));
    run(&mut editor, "goto 1,1 | delete-columns 3");
    assert_eq!((at(&editor, "d").as_str(), thing(&editor, "d").span), ("1,2", Some(2)));
}

#[test]
fn what_lies_along_the_cut_stays_with_the_squares_after_it() {
    let mut editor = floor(
        HALL,
        &[
            "id = 'north'; kind = 'door'; at = [1, 1]; side = 'south'",
            "id = 'south'; kind = 'door'; at = [2, 2]; side = 'north'",
            "id = 'hung'; kind = 'switch'; at = [3, 1]; facing = 'south'",
            "id = 'on-rock'; kind = 'switch'; at = [3, 1]; facing = 'east'",
        ],
    );
    run(&mut editor, "goto 3,1 | wall south | goto 1,2 | insert-rows 2");
    let places = ["north", "south", "hung", "on-rock"].map(|id| at(&editor, id));
    assert_eq!(places, ["1,3", "2,4", "3,3", "3,1"]);
    assert_eq!(walls(&editor), ["3,3 south"]);
}

#[test]
fn a_wall_or_a_door_that_meets_the_cut_goes_on_as_a_wall() {
    let mut editor = floor(HALL, &["id = 'd'; kind = 'door'; at = [2, 1]; side = 'east'"]);
    run(&mut editor, "goto 2,1 | wall west | goto 1,2 | insert-rows 1");
    assert_eq!(walls(&editor), ["2,1 west", "2,2 west", "3,2 west"]);
    assert_eq!(at(&editor, "d"), "2,1");
}

#[test]
fn deleting_keeps_the_walls_that_lay_along_the_deleted_lines() {
    let mut editor = floor(HALL, &[]);
    run(&mut editor, "goto 1,2 | wall north | goto 2,2 | wall south | wall east | delete-rows 1");
    assert_eq!(walls(&editor), ["1,1 south", "2,1 south"]);
}

#[test]
fn a_ramp_is_followed_by_level_floor_and_widens_as_a_ramp() {
    let mut editor = floor("##### #.>.# #.>.# #####", &[]);
    run(&mut editor, "select 3,1 3,2 | height 1 | goto 3,2 | insert-columns 2 | insert-rows 1");
    assert_eq!(map(&editor), "####### #.>...# #.>...# #.>...# #######");
    let heights = (3..=5).map(|x| editor.floor().height(Square::new(x, 2)).in_metres());
    assert_eq!(heights.collect::<Vec<_>>(), [1.0; 3]);
}

#[test]
fn a_row_of_bars_gains_and_loses_bars() {
    let bars = [1, 2, 3].map(|y| format!("id = 'b{y}'; kind = 'bars'; at = [2, {y}]"));
    let mut editor = floor(HALL, &bars.each_ref().map(String::as_str));
    run(&mut editor, "goto 1,2 | insert-rows 2");
    assert_eq!(squares_of(&editor, Kind::Bars), ["2,1", "2,2", "2,3", "2,4", "2,5"]);
    assert_eq!(at(&editor, "b2"), "2,4");
    run(&mut editor, "goto 1,2 | delete-rows 1 | goto 2,1 | insert-columns 1");
    assert_eq!(squares_of(&editor, Kind::Bars), ["3,1", "3,2", "3,3", "3,4"]);
}

#[test]
fn no_gap_opens_between_bars_and_their_gate() {
    let gate = "kind = 'door'; at = [2, 2]; across = 'y'; span = 1";
    let mut editor =
        floor(HALL, &["kind = 'bars'; at = [2, 1]", gate, "kind = 'bars'; at = [2, 3]"]);
    run(&mut editor, "goto 1,3 | insert-rows 1 | goto 1,2 | insert-rows 1");
    assert_eq!(squares_of(&editor, Kind::Bars), ["2,1", "2,2", "2,4", "2,5"]);
    assert_eq!(squares_of(&editor, Kind::Door), ["2,3"]);
}

#[test]
fn the_squares_that_a_field_names_follow() {
    let mut editor =
        floor(HALL, &["id = 'g'; kind = 'guard'; at = [1, 1]; patrol = [[3, 1], [3, 3]]"]);
    run(&mut editor, "goto 2,2 | insert-rows 2 | delete-columns 1");
    let patrol: Vec<_> = thing(&editor, "g").own_squares().map(|it| it.to_string()).collect();
    assert_eq!(patrol, ["2,1", "2,5"]);
}

#[test]
fn tied_floors_are_cut_together_and_others_are_not() {
    let mut editor = floor(HALL, &[]);
    run(&mut editor, "goto 2,3 | paint air | add-floor Crypt | select 1,1 3,3 | paint floor");
    run(&mut editor, "goto 2,3 | place chest id=under | add-floor Apart | goto 2,3 | paint floor");
    run(&mut editor, "place chest id=apart | floor 1 | goto 1,2 | insert-rows 2");
    assert_eq!(map(&editor), "##### #...# #...# #...# #...# #.:.# #####");
    assert_eq!([at(&editor, "under"), at(&editor, "apart")], ["2,5", "2,3"]);
}

#[test]
fn a_tied_floor_that_ends_before_the_cut_keeps_its_size() {
    let mut editor = floor("### #.# #.# #.# #.# #.# ###", &[]);
    run(&mut editor, "set-floor storey=0 | add-floor Loft | goto 1,1 | paint floor | crop");
    let loft = map(&editor);
    run(&mut editor, "floor 1 | goto 1,4 | insert-rows 2 | floor 2");
    assert_eq!(map(&editor), loft);
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    for (keys, commands, cause) in [
        ("kind = 'chest'; at = [3, 2]", "delete-rows 1", "the chest at 3,2 on floor 1 needs a row"),
        ("kind = 'bars'; at = [3, 2]", "delete-rows 1", "the bars at 3,2"),
        ("kind = 'guard'; at = [3, 3]; patrol = [[1, 1]]", "delete-columns 1", "the guard at 3,3"),
        ("kind = 'room'; at = [1, 2]; size = [3, 2]", "delete-rows 2", "the room at 1,2"),
        ("kind = 'door'; at = [2, 2]; side = 'east'", "delete-rows 1", "the door at 2,2"),
        ("kind = 'door'; at = [2, 2]; side = 'south'", "delete-rows 2", "the door at 2,2"),
        ("kind = 'chest'; at = [1, 1]", "delete-rows 4", "this floor has only 5 rows"),
        (
            "kind = 'chest'; at = [1, 1]; merge_conflict = [{ about = 'left-behind', side = 'ours' }]",
            "insert-rows 1",
            "resolve the merge conflict on the chest at 1,1",
        ),
    ] {
        let mut editor = floor(HALL, &[keys]);
        let before = saved(&editor);
        run(&mut editor, "goto 1,2");
        let refusal = editor.apply_line(commands).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(saved(&editor), before);
    }
}

#[test]
fn lines_must_start_on_the_floor_and_leave_some_of_it() {
    let mut sheet = floor(HALL, &[]).sheet().clone();
    let key = sheet.floors[0].handle;
    let mut refusal = |first, count| {
        let lines = Lines { axis: Axis::X, first, count };
        Draft::build(&mut sheet, |draft| draft.change_lines(key, lines)).unwrap_err()
    };
    assert_eq!(refusal(-1, 1), "this floor has only 5 columns");
    assert_eq!(refusal(5, 1), "this floor has only 5 columns");
    assert_eq!(refusal(0, -5), "that would leave nothing of floor 1");
}

#[test]
fn undoing_or_deleting_the_new_lines_gives_back_the_same_file() {
    let mut walled = editor_on(sample("house"));
    run(&mut walled, "select 3,3 12,9 | walls round | select 6,5 8,7 | walls all");
    for text in [sample("house"), sample("tour"), &saved(&walled)] {
        let size = editor_on(text).floor().size();
        for (noun, length) in [("rows", size.height), ("columns", size.width)] {
            let mut editor = editor_on(text);
            for line in 0..length {
                let square =
                    if noun == "rows" { Square::new(0, line) } else { Square::new(line, 0) };
                let insert = format!("floor 1 | goto {square} | insert-{noun} 2");
                run(&mut editor, &format!("{insert} | undo"));
                assert!(saved(&editor) == text, "undo of {noun} at {line}");
                run(&mut editor, &format!("{insert} | goto {square} | delete-{noun} 2"));
                assert_eq!(saved(&editor), text, "{noun} at {line}");
            }
        }
    }
}
