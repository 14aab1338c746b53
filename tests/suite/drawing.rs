//! The editor by its keys: a sheet before, the keys, and the sheet after.

use crawlspace::unstable::editor::{Button, Mouse, Overlay, command, preview};
use crawlspace::unstable::sheet::{Axis, Kind, Square};

use crate::support::Lines as _;
use crate::support::{editor, faults, map, press, read, run, saved, thing};

const ROOM: &str = "######\n#....#\n#....#\n######\n";

fn assert_keys(before: &str, keys: &str, after: &str) {
    let mut editor = editor(&before.replace(' ', "\n"));
    press(&mut editor, keys);
    assert_eq!(map(&editor), after, "{keys}");
}

#[test]
fn keys_paint_squares_strokes_and_shapes() {
    assert_keys("#...#", "~l=l|", "#~=|#");
    assert_keys("#....#", ">l^lrjl<", "#>^v<#");
    assert_keys("#....#", "=L<Shift-Right>", "#===.#");
    assert_keys("#....#", "~3L", "#~~~~#");
    assert_keys("#....#", "~l;l;", "#~~~.#");
    assert_keys("#... #... #...", "vlj~", "#~~. #~~. #...");
    assert_keys("#..#. #..#.", "~lF", "#~~#. #~~#.");
    assert_keys("#.### ##### #####", "\\3l2j<Enter>", "#..## ##..# ###..");
    assert_keys("#..... #..... #..... #.....", "ljRlj<Enter>", "#####. ##..#. ##..#. #####.");
    assert_keys("#.#### #.#### #...## ######", "3lRl2j<Enter>", "#.##.. #.##.. #..... ######");
}

#[test]
fn rock_takes_the_levels_of_the_square_that_the_stroke_came_from() {
    let mut editor = editor("#.#.# .2.5 .3");
    press(&mut editor, "L");
    let ground = editor.floor().ground(Square::new(2, 0));
    assert_eq!(
        (ground.height.number(), ground.ceiling.number()),
        ("2.0".to_owned(), "3.0".to_owned())
    );
    press(&mut editor, "liH");
    assert_eq!(
        editor.floor().height(Square::new(2, 0)).number(),
        "5.0",
        "a picked brush brings its own"
    );
}

#[test]
fn heights_go_by_halves_or_are_typed() {
    let mut editor = editor(ROOM);
    let levels = |editor: &crawlspace::unstable::editor::Editor| {
        [
            editor.floor().height(editor.open.cursor.square),
            editor.floor().ceiling(editor.open.cursor.square),
        ]
        .map(|length| length.number())
    };
    press(&mut editor, "3+-]");
    assert_eq!(levels(&editor), ["1.0", "4.5"]);
    press(&mut editor, "e-2,5m<Down>sky<Enter>");
    assert_eq!(levels(&editor), ["-2.5", "1000.0"]);
    assert!(editor.type_line("ceiling 0").unwrap_err().contains("above 0"));
    assert!(editor.type_line("height 1001").unwrap_err().contains("1,000 m"));
}

#[test]
fn d_places_a_door_and_cycles_its_rule_anywhere_on_its_span() {
    let mut editor = editor(ROOM);
    press(&mut editor, "ldj");
    let mut rules = Vec::new();
    for _ in 0..3 {
        press(&mut editor, "d");
        rules.push(editor.open.things_here()[0].1.rule.as_ref().map(ToString::to_string));
    }
    assert_eq!(rules, [Some("ground".to_owned()), Some("upper".to_owned()), None]);
    press(&mut editor, "kD");
    assert_eq!(editor.open.things_here()[0].1.across, Some(Axis::X));
    press(&mut editor, "x");
    assert!(editor.sheet().things.is_empty());
}

#[test]
fn growing_west_shifts_everything_together_and_undo_brings_it_back() {
    let row = format!("#{}#", ".".repeat(20));
    let mut editor = editor(&format!(
        "{0}{row} ...................1\n{1}\ndoor 19,6 id = \"gate\"\nroom 1,6 id = \"hall\"; size = [20, 1]\nswitch 0,0 id = \"edge\"; note = \"opens the door at {{gate}}\"",
        format!("{}\n", "#".repeat(22)).repeat(6),
        "#".repeat(22),
    ));
    let (before, note) = (saved(&editor), |editor: &crawlspace::unstable::editor::Editor| {
        editor.plan().note_text(thing(editor, "edge")).unwrap()
    });
    assert_eq!(note(&editor), "opens the door at 19,6");
    run(&mut editor, "goto 2,6 | monster ogre | goal gate | goto -19,6 | paint floor");
    assert_eq!(note(&editor), "opens the door at 39,6");
    let probe = editor.open.monster.as_ref().unwrap();
    let squares = [
        editor.open.cursor.square,
        probe.from.square,
        probe.goal.unwrap().square,
        thing(&editor, "hall").at,
        thing(&editor, "edge").at,
    ];
    assert_eq!(squares.map(|square| square.to_string()), ["1,6", "22,6", "39,6", "21,6", "20,0"]);
    assert_eq!(read(&saved(&editor)).sheet().floors[0].height(Square::new(39, 6)).number(), "1.0");
    run(&mut editor, "undo");
    assert_eq!(
        (
            saved(&editor),
            editor.open.monster.as_ref().unwrap().from.square.x,
            editor.open.cursor.square.x
        ),
        (before, 2, -19)
    );
}

#[test]
fn a_shift_or_a_crop_breaks_no_link_and_drops_no_thing() {
    let mut editor = editor(
        "#########\n####.####\n#########\n#########\nnote 8,3 id = \"corner\"; note = \"{door}\"\ndoor 4,1 id = \"door\"",
    );
    run(&mut editor, "grow north 3 | grow west 2 | crop");
    assert_eq!(map(&editor), "###### #.#### ###### ######");
    assert_eq!(
        (thing(&editor, "corner").at, faults(&editor.open.checked).len()),
        (Square::new(5, 3), 0)
    );
    assert!(editor.type_line("grow east 2043").unwrap_err().contains("2,048 squares a side"));
}

#[test]
fn a_door_copied_with_its_switch_answers_to_the_copy() {
    let mut editor = editor(
        "#....#\nswitch 1,0 id = \"lever\"; note = \"{gate}\"\nkey 4,0 id = \"outside\"\ndoor 2,0 id = \"gate\"; opened_by = [\"lever\", \"outside\"]; props = { hp = 3 }",
    );
    run(&mut editor, "select 1,0 2,0 | copy | add-floor | goto 1,0 | paste");
    let copies: Vec<_> = editor.floor().things().map(|(_, thing)| thing).collect();
    let (lever, gate) = (copies[0].id.as_ref().unwrap(), copies[1].id.as_ref().unwrap());
    assert!(lever.as_str().starts_with("switch-") && gate.as_str().starts_with("door-"));
    assert_eq!(
        copies[1].wires.awaited().map(|link| link.as_str()).collect::<Vec<_>>(),
        [lever.as_str(), "outside"]
    );
    assert_eq!((copies[0].note.clone(), copies[1].props.len()), (Some(format!("{{{gate}}}")), 1));
    assert_eq!(thing(&editor, "gate").wires.awaited().next().unwrap().as_str(), "lever");
}

#[test]
fn cut_things_keep_their_ids_so_links_from_outside_hold() {
    let mut editor = editor("#.....#\nswitch 1,0 id = \"lever\"\ndoor 5,0 opened_by = \"lever\"");
    run(&mut editor, "goto lever | cut | goto 3,0 | paste");
    assert_eq!((thing(&editor, "lever").at.x, faults(&editor.open.checked).len()), (3, 0));
}

#[test]
fn ramps_doors_and_rooms_turn_with_the_block() {
    let mut editor = editor(
        "#####\n#.>.# ...1\n#..## \n#####\n#####\ndoor 1,1 id = \"d\"; across = \"x\"; span = 2\nroom 1,1 id = \"r\"; size = [2, 1]",
    );
    run(&mut editor, "select 1,1 3,2 | rotate");
    assert_eq!(map(&editor), "##### #..## #.v## ##.## #####");
    assert_eq!(
        (thing(&editor, "d").at, thing(&editor, "d").across),
        (Square::new(2, 1), Some(Axis::Y))
    );
    assert_eq!(thing(&editor, "r").size.unwrap().to_string(), "1x2");
    run(&mut editor, "flip y");
    assert_eq!(map(&editor), "##### ##.## #.^## #..## #####");
    assert_eq!(
        thing(&editor, "d").at,
        Square::new(2, 2),
        "a span still counts south from the door"
    );
}

#[test]
fn one_undo_takes_back_one_edit() {
    let mut editor = editor("#......#");
    press(&mut editor, "~LLlLL+d");
    let mut seen = Vec::new();
    while editor.type_line("undo").is_ok() {
        seen.push(format!(
            "{} {} {}",
            map(&editor),
            editor.sheet().things.len(),
            editor.floor().height(Square::new(6, 0))
        ));
    }
    assert_eq!(
        seen,
        [
            "#~~~.~~# 0 0.5 m",
            "#~~~.~~# 0 0.0 m",
            "#~~~...# 0 0.0 m",
            "#~.....# 0 0.0 m",
            "#......# 0 0.0 m"
        ]
    );
}

#[test]
fn a_stale_fault_cannot_be_fixed_or_jumped_to() {
    let mut editor = editor(&format!("{ROOM}chest 0,0"));
    press(&mut editor, "n");
    let stale = editor.open.focus.clone().unwrap();
    press(&mut editor, "xf");
    assert!(editor.input.status.take().unwrap().is_error);
    assert_eq!(editor.open.checked.fix(&stale).unwrap_err(), "that fault is gone");
    editor.mouse(Mouse::Fault(stale));
    assert_eq!(editor.input.status.take().unwrap().text, "that fault is gone");
}

#[test]
fn n_visits_every_fault_and_comes_round() {
    let mut editor = editor(&format!("{ROOM}start 1,2\npack 1,1\nchest 0,0\npack 4,1\nstairs 4,1"));
    let visit = |editor: &mut crawlspace::unstable::editor::Editor, key| {
        press(editor, key);
        editor.open.focus.as_ref().unwrap().check.code
    };
    assert_eq!(
        ["n"; 5].map(|key| visit(&mut editor, key)),
        ["thing-in-rock", "empty-pack", "empty-pack", "stairs-to-nowhere", "thing-in-rock"]
    );
    assert_eq!(visit(&mut editor, "N"), "stairs-to-nowhere");
    run(&mut editor, "filter pack");
    assert_eq!(["n"; 3].map(|key| visit(&mut editor, key)), ["empty-pack"; 3]);
}

#[test]
fn forms_have_pickers_and_keep_what_was_typed_when_refused() {
    let mut editor = editor(ROOM);
    press(&mut editor, "tpack<Enter>gob<Tab>, og<Tab><Down>wedge<Enter>");
    let pack = editor.open.things_here()[0].1;
    assert_eq!(
        (
            pack.members.iter().map(|name| name.as_str()).collect::<Vec<_>>(),
            pack.formation.as_deref()
        ),
        (vec!["goblin", "ogre"], Some("wedge"))
    );
    press(&mut editor, "<Enter><Down><Down><Down><Down><Down>not an id<Enter>");
    assert!(
        matches!(editor.input.overlays.last(), Some(Overlay::Form(form)) if form.error.is_some() && form.rows[5].name == "id" && form.rows[5].input.value() == "not an id")
    );
}

#[test]
fn every_kind_of_thing_has_a_form_that_changes_nothing_by_itself() {
    let mut editor = crate::support::editor_on(crate::support::EVERY_KEY);
    for key in editor.sheet().things.keys().copied().collect::<Vec<_>>() {
        editor.open.cursor = editor.plan().thing(key).place();
        while editor.open.things_here()[0].0 != key {
            press(&mut editor, "<Tab>");
        }
        press(&mut editor, "<Enter>");
        assert!(matches!(editor.input.overlays.last(), Some(Overlay::Form(_))));
        press(&mut editor, "<Enter>");
    }
    assert!(editor.input.overlays.is_empty() && !editor.open.has_unsaved_work());
}

#[test]
fn pointing_links_doors_and_stairs_and_follow_goes_along_them() {
    let mut editor = editor(&format!("{ROOM}door 1,1 id = \"gate\"\nswitch 4,1"));
    press(&mut editor, "c3l<Enter>waits<Enter>s");
    assert_eq!(
        (editor.open.cursor.square, thing(&editor, "gate").wires.awaited().count()),
        (Square::new(1, 1), 1)
    );
    press(&mut editor, "Aadd<Enter>{ljtstairs<Enter>}<Enter>");
    let stairs: Vec<_> =
        editor.sheet().things.values().filter(|thing| thing.kind == Kind::Stairs).collect();
    assert_eq!(
        [0, 1].map(|index| editor.plan().far_end(stairs[index])),
        [1, 0].map(|index| Some(stairs[index].place()))
    );
    press(&mut editor, "/gate<Enter>gll<Enter>");
    assert_eq!(thing(&editor, "gate").at, Square::new(3, 1));
}

#[test]
fn renaming_rewrites_every_link() {
    let mut editor = crate::support::editor_on(crate::support::EVERY_KEY);
    run(&mut editor, "rename porch lobby | goto lever | set id=handle | rename down top");
    assert_eq!(faults(&editor.open.checked), ["unwired 2,1,2"]);
    assert!(
        ["\"porch\"", "{porch}", "\"lever\"", "\"down\""]
            .iter()
            .all(|old| !saved(&editor).contains(old))
    );
    assert!(editor.type_line("rename gate cot").unwrap_err().contains("already the id"));
}

#[test]
fn the_mouse_clicks_paints_and_selects() {
    let mut editor = editor(ROOM);
    run(&mut editor, "brush water");
    let drag = |button, from, to| [Mouse::Press(from, button), Mouse::Drag(to), Mouse::Release];
    for mouse in drag(Button::Paint, Square::new(1, 1), Square::new(1, 1)) {
        editor.mouse(mouse);
    }
    assert!(!editor.open.has_unsaved_work());
    for mouse in drag(Button::Paint, Square::new(1, 1), Square::new(3, 1)) {
        editor.mouse(mouse);
    }
    for mouse in drag(Button::Select, Square::new(3, 2), Square::new(4, 2)) {
        editor.mouse(mouse);
    }
    press(&mut editor, "=");
    assert_eq!(map(&editor), "###### #~~~.# #..==# ######");
    press(&mut editor, "uu");
    assert!(!editor.open.has_unsaved_work());
}

#[test]
fn the_command_line_completes_and_remembers() {
    let mut editor = editor("#....#");
    press(&mut editor, ":pai<Tab> wa<Tab><Enter>l:<Up><Enter>l:paint lava<Enter>");
    assert_eq!(map(&editor), "#~~..#");
    assert!(editor.input.status.take().unwrap().text.contains("unknown kind of square `lava`"));
    editor.paste_text("####\r");
    assert_eq!(map(&editor), "#~~..#");
}

#[test]
fn keys_can_be_rebound_and_a_bad_binding_names_its_line() {
    let config = crate::config::read;
    let mut editor = editor("#..#");
    editor.user.keymap = config("[keys.draw]\n\"ctrl-p\" = \"paint water\"\n\"=\" = \"\"").0.keymap;
    press(&mut editor, "<Ctrl-P>l=");
    assert_eq!(map(&editor), "#~.#");
    assert_eq!(
        config("[keys.draw]\nw = \"piant water\"").1[0],
        "2:1: unknown command `piant`; did you mean `paint`?"
    );
    assert_eq!(
        config("[keys.draw]\ntheme = 'light'").1[0],
        "2:1: `theme` belongs above the first table"
    );
}

#[test]
fn no_two_commands_share_a_name() {
    let names: Vec<_> = command::CommandInfo::all()
        .map(|info| info.name)
        .chain(command::ALIASES.map(|(alias, _)| alias))
        .collect();
    assert_eq!(names.iter().collect::<std::collections::BTreeSet<_>>().len(), names.len());
}

#[test]
fn a_corridor_is_shown_before_it_is_dug_and_may_grow_the_floor() {
    let mut editor = editor("####\n#..#\n####");
    press(&mut editor, ":dig -2,1<Enter>h");
    assert_eq!(
        (preview(&editor).unwrap().unwrap().squares.len(), editor.open.has_unsaved_work()),
        (4, false)
    );
    press(&mut editor, "<Enter>");
    assert_eq!(
        (map(&editor).as_str(), editor.open.cursor.square),
        ("######## #......# ########", Square::new(1, 1))
    );
    assert_eq!(editor.sheet().things.values().map(|door| door.at.x).collect::<Vec<_>>(), [4]);
}

#[test]
fn a_menu_matches_loosely_after_its_exact_matches() {
    let mut editor = editor("#...#");
    press(&mut editor, "tswch<Enter>");
    assert_eq!(
        editor.sheet().things.values().map(|thing| thing.kind.name()).collect::<Vec<_>>(),
        ["switch"]
    );
}
