//! Selections of several floors, and stamps.

use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::session::Session;
use crawlspace::unstable::sheet::Kind;
use crawlspace::unstable::store::stamps::BUILT_IN;

use super::project;
use crate::support::{Folder, editor, faults, frame, map, press, read, run, saved};

/// A street with a two-storey house in it, whose lever upstairs opens its door.
const STREET: &str = "\
floor storey = 0
..............
.####.........
.#...#........
.#.###........
..............
..............
start 0,0
stairs 2,2 id = \"up\"; to = \"down\"
door 2,3 id = \"front\"; across = \"x\"
floor storey = 1
##############
##############
##...#########
##############
stairs 2,2 id = \"down\"; to = \"up\"
chest 4,2 id = \"box\"; note = \"Under {up}.\"";

/// For each flight of stairs, its floor and square, if its far end is on the same square and leads
/// back.
fn flights(editor: &Editor) -> Vec<String> {
    let stairs = editor
        .sheet()
        .things_in_order()
        .into_iter()
        .filter(|(_, thing)| thing.kind == Kind::Stairs);
    let described = stairs.map(|(_, near)| {
        let far = editor.plan().find(near.to.as_ref().unwrap().as_str()).unwrap().1;
        assert!(
            far.at == near.at
                && far.floor != near.floor
                && editor.plan().far_end(far) == Some(near.place())
        );
        format!("{}:{}", editor.sheet().floor_number(near.floor), near.at)
    });
    described.collect()
}

#[test]
fn a_house_is_copied_and_turned_as_one_with_its_stairs() {
    let mut editor = editor(STREET);
    press(&mut editor, "ljvlllljj}");
    assert!(frame(&mut editor, 100, 24).concat().contains("5x3 on 2 floors selected"));
    press(&mut editor, "y:8,1<Enter>p%");
    assert_eq!(flights(&editor), ["1:2,2", "1:9,2", "2:2,2", "2:9,2"]);
    let copy = editor.sheet().things.values().rfind(|thing| thing.kind == Kind::Chest).unwrap();
    assert_eq!(editor.plan().note_text(copy).unwrap(), "Under 9,2 on floor 1.");
    assert_eq!(copy.at.to_string(), "9,4");
    press(&mut editor, "uu");
    assert_eq!(saved(&editor), saved(&crate::support::editor(STREET)));
}

#[test]
fn moving_a_house_leaves_the_street_behind_it() {
    let mut editor = editor(STREET);
    press(&mut editor, ":select 1,1 5,3<Enter>$g7l<Enter>");
    assert_eq!(
        map(&editor),
        ".............. ........####.. ........#...#. ........#.###. .............. .............."
    );
    assert_eq!(flights(&editor), ["1:9,2", "2:9,2"]);
    run(&mut editor, "floor 2");
    assert_eq!(map(&editor), "############## ############## #########...## ##############");
}

#[test]
fn floors_that_are_not_tied_shift_together_under_a_paste() {
    let mut editor = editor("...\nchest 0,0 id = \"a\"\nfloor\n#..\nchest 1,0 id = \"b\"");
    run(&mut editor, "select 0,0 2,0 | select-floors | copy | goto -1,2 | paste");
    let chests: Vec<_> = editor
        .sheet()
        .things_in_order()
        .into_iter()
        .map(|(_, thing)| thing.at.to_string())
        .collect();
    assert_eq!(chests, ["2,0", "1,2", "3,0", "2,2"]);
}

#[test]
fn pasting_one_end_of_a_flight_says_where_it_leads() {
    let mut editor = editor(STREET);
    press(&mut editor, ":select 1,1 5,3<Enter>y:8,1<Enter>p");
    assert!(editor.input.status.as_ref().unwrap().text.contains("same place as the original"));
    editor.input.status = None;
    assert!(frame(&mut editor, 160, 24).last().unwrap().contains("all floors"));
}

#[test]
fn each_built_in_stamp_is_sound_by_itself_and_wherever_it_is_turned_in_a_street() {
    for (name, text) in BUILT_IN {
        assert_eq!(faults(&read(text)), [""; 0], "{name}");
        let folder = Folder::new();
        folder.sketch("street.sheet.toml", &format!("{}start 0,0", "...............\n".repeat(15)));
        for commands in [
            &["goto 2,2", &format!("stamp {name}")][..],
            &["select 2,2 12,12", "select-floors", "rotate"],
        ] {
            let ran = folder.run(&[&["apply", "street"], commands].concat());
            assert_eq!(ran.status, 0, "{}", ran.err);
            let left = faults(&read(&folder.read("street.sheet.toml")));
            // The guards' room has two ways in, and stands in the open here.
            assert!(
                left.iter().all(|fault| name == "guard-room" && fault.starts_with("door-bypass")),
                "{name}: {left:?}"
            );
        }
    }
}

#[test]
fn a_stamp_brings_its_own_kinds_along_and_leaves_outside_links_behind() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", "format 2\n.....\nswitch 0,0 id = \"s\"\nlamp 2,0 by = \"s\"; lights = [[0, 0], [4, 0]]\ndoor 3,0 opened_by = \"s\"\n[kind.lamp] fields = { by = \"link\", lights = [\"square\"] }");
    folder.sketch("b.sheet.toml", ".....");
    let kept = folder.run(&["apply", "a", "select 2,0 4,0", "keep-stamp Lit Door"]).out;
    assert!(kept.contains("without 3 links to what is outside it"), "{kept}");
    assert!(
        folder
            .run(&["apply", "a", "select 2,0 4,0", "keep-stamp lit-door"])
            .err
            .contains("already")
    );
    assert_eq!(folder.run(&["apply", "b", "goto 1,0", "stamp lit-door"]).status, 0);
    assert!(
        folder.read("b.sheet.toml").contains("[kind.lamp]")
            && folder.read("b.sheet.toml").contains("lights = [[3, 0]]")
    );
    assert_eq!(folder.run(&["check", ".", "--strict"]).status, 0);
    assert!(folder.run(&["apply", "b", "stamp hut"]).err.contains("there is no stamp `hut`"));
}

#[test]
fn a_village_of_three_lit_houses_is_made_by_keys_and_exported_with_one_command() {
    let folder = project(&format!("{}start 0,0", "..........................\n".repeat(9)));
    let mut session = Session::open_sheet(&folder.path("hall.sheet.toml")).unwrap();
    let mut keys = |keys: &str| {
        press(&mut session.editor, keys);
        session.perform_effects();
        frame(&mut session.editor, 100, 30).join("\n")
    };
    assert!(keys("lj@").contains("pillared-hall"));
    assert!(keys("house").contains("storey 1"));
    keys("<Enter><Enter><Esc>:6,2<Enter>ttorch<Enter>");
    keys(":1,1<Enter>v6l5j}&cottage<Enter>");
    keys("<Esc>{:9,1<Enter>@");
    keys("cottage<Enter><Enter>8l%<Enter><Esc><Ctrl-S>");
    assert_eq!(
        flights(&session.editor),
        ["1:2,2", "1:10,2", "1:21,2", "2:2,2", "2:10,2", "2:21,2"]
    );
    let ran = folder.run(&["export", ".", "--to", "json", "-o", "game"]);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
    assert_eq!(folder.read("game/hall.json").matches("\"kind\":\"torch\"").count(), 3);
    assert_eq!(folder.run(&["check", ".", "--strict"]).status, 0);
}

#[test]
fn moving_a_terraced_house_leaves_the_street_and_moving_a_room_leaves_rock() {
    let mut terrace =
        editor("#########\n#.##.##.#\n#.##.##.#\n.........\n#########\n#########\n#########");
    press(&mut terrace, ":select 3,0 5,2<Enter>g4j<Enter>");
    assert!(map(&terrace).starts_with("###...### #.#...#.# #.#...#.# ......... "));
    let mut cave = editor("#########\n#...#####\n#.#######\n#.#######");
    press(&mut cave, ":select 0,0 4,2<Enter>g4l<Enter>");
    assert!(map(&cave).starts_with("######### #####...# "));
}

#[test]
fn a_stamp_brings_the_door_rules_and_monsters_that_the_sheet_lacks_and_no_second_start() {
    let folder = Folder::new();
    let rules = "[door_rule.hatch] width = 1.1; height = 2.1; largest = \"medium\"\n\
                 [monster.imp] class = \"small\"; width = 0.4; height = 0.9; flies = true";
    let things = "start 0,0\ndoor 1,0 rule = \"hatch\"\npack 2,0 members = [\"imp\"]";
    folder.sketch("stamps/lairs/den.sheet.toml", &format!("...\n{things}\n{rules}"));
    folder.sketch("a.sheet.toml", ".....\nstart 0,0");
    let placed = folder.run(&["apply", "a", "goto 1,0", "stamp den"]).out;
    assert!(placed.contains("added `hatch` and `imp` to this sheet's rules"), "{placed}");
    assert_eq!(folder.run(&["check", "a.sheet.toml"]).status, 0);

    folder.write("a.sheet.toml", folder.read("a.sheet.toml").replace("2.1", "2.4"));
    let placed = folder.run(&["apply", "a", "goto 4,0", "stamp den"]).out;
    assert!(
        placed.contains("kept this sheet's own rules for `hatch`") && !placed.contains("imp"),
        "{placed}"
    );
}

#[test]
fn a_cut_says_who_still_names_its_squares() {
    let folder = project("format 2\n.....\nguard 0,0 greeting = \"Halt\"; patrol = [[4, 0]]");
    assert!(
        folder
            .run(&["apply", "hall", "select 3,0 4,0", "cut"])
            .out
            .contains("guard at 0,0 names squares there")
    );
}
