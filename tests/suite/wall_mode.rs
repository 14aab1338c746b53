//! Drawing thin walls, and the things that go in them and on them.

use crawlspace::unstable::editor::{Button, Editor, Mouse};
use crawlspace::unstable::look::{BUILT_IN, Depth, Glyph, Theme};
use crawlspace::unstable::screen::{Area, Buffer};
use crawlspace::unstable::sheet::{Direction, Square};

use crate::support::{
    Folder, Lines, draw, editor, editor_on, faults, frame, frame_in, press, run, saved,
};

fn hall() -> Editor {
    editor(&".....\n".repeat(4))
}

/// The rows of the `walls` layer as it is saved, with spaces between.
fn walls(editor: &Editor) -> String {
    let text = saved(editor);
    let layer =
        text.split_once("walls = '''").map_or("", |(_, rest)| rest.split("'''").next().unwrap());
    layer.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each thing as its kind, its square, and its side or facing.
fn things(editor: &Editor) -> Vec<String> {
    let things = editor.sheet().things.values();
    things
        .map(|it| {
            format!(
                "{} {} {}",
                it.kind.name(),
                it.at,
                it.side.or(it.facing).map_or("", Direction::name)
            )
        })
        .collect()
}

#[test]
fn the_pen_draws_along_its_side_as_it_moves_and_a_stroke_is_one_undo_step() {
    let mut editor = hall();
    press(&mut editor, ", lll");
    assert_eq!(walls(&editor), "____. ..... ..... .....");
    press(&mut editor, " jL jj");
    assert_eq!(walls(&editor), "____. ....| ....| ....|");
    press(&mut editor, "xk");
    assert_eq!(walls(&editor), "____. ....| ..... .....");
    press(&mut editor, "u");
    assert_eq!(walls(&editor), "____. ....| ..... .....");
    press(&mut editor, "uu");
    assert_eq!(saved(&editor), saved(&hall()));
}

#[test]
fn a_maze_is_made_by_walling_every_edge_and_tunnelling() {
    let mut editor = editor("...\n...");
    press(&mut editor, ",vllj#<Esc>Thhkl");
    assert_eq!(walls(&editor), "._L ...");
}

#[test]
fn a_selection_is_walled_round_and_a_fill_stays_inside() {
    let mut editor = hall();
    press(&mut editor, "jlvlj,<Esc>");
    assert_eq!(walls(&editor), ".__.. .|.|. .L_|. .....");
    run(&mut editor, "fill water");
    assert_eq!(crate::support::map(&editor), "..... .~~.. .~~.. .....");
}

#[test]
fn a_click_toggles_the_edge_under_it_and_a_drag_goes_straight_on() {
    let mut editor = hall();
    press(&mut editor, ",");
    let theme = Theme::built_in("dark", Depth::Full);
    let targets = draw(&mut editor, &theme, &mut Buffer::empty(Area::new(0, 0, 80, 24)));
    let cell = |editor: &Editor, x: i32, y: i32| {
        let from = Square::new(x, y) - editor.open.view.corner;
        (targets.map.x + 2 * from.x as u16, targets.map.y + from.y as u16)
    };
    let (column, row) = cell(&editor, 2, 0);
    editor.mouse(targets.press(column, row, Button::Paint, &editor.open.view).unwrap());
    editor.mouse(Mouse::Drag(Square::new(3, 2)));
    editor.mouse(Mouse::Release);
    assert_eq!(walls(&editor), "..|.. ..|.. ..|.. .....");
    for column in [column, column + 1] {
        editor.mouse(targets.press(column, row, Button::Paint, &editor.open.view).unwrap());
        editor.mouse(Mouse::Release);
    }
    assert_eq!(walls(&editor), ".._.. ..|.. ..|.. .....");
}

#[test]
fn a_drag_draws_the_way_that_it_goes_whichever_edge_was_pressed() {
    let mut editor = hall();
    press(&mut editor, ",");
    editor.mouse(Mouse::PressEdge(Square::new(1, 1).side(Direction::West)));
    for x in 2..=3 {
        editor.mouse(Mouse::Drag(Square::new(x, 1)));
    }
    editor.mouse(Mouse::Release);
    assert_eq!(walls(&editor), "..... .___. ..... .....");
    press(&mut editor, "u");
    assert_eq!(walls(&editor), "");
}

#[test]
fn a_block_takes_a_door_in_its_outline_whichever_square_that_is_written_on() {
    let mut editor = editor(&".......\n".repeat(3));
    run(
        &mut editor,
        "select 1,1 2,1 | walls round | goto 3,1 | door-in west | select 1,1 2,1 | flip x",
    );
    assert_eq!(things(&editor), ["door 1,1 west"]);
    run(&mut editor, "undo | select 1,1 2,1 | copy | back | goto 4,1 | paste");
    assert_eq!(things(&editor), ["door 3,1 west", "door 5,1 east"]);
}

#[test]
fn a_stamp_keeps_the_walls_on_its_outline_and_lays_no_rock_round_them() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", &".....\n".repeat(4));
    folder.sketch("b.sheet.toml", &".....\n".repeat(4));
    let drawing = ["select 1,1 3,2", "walls round", "goto 2,1", "door-in north", "select 1,1 3,2"];
    folder.run_ok(&[&["apply", "a"], &drawing[..], &["keep-stamp box"]].concat());
    folder.run_ok(&["apply", "b", "goto 1,1", "stamp box"]);
    let [drawn, stamped] =
        ["a.sheet.toml", "b.sheet.toml"].map(|name| editor_on(&folder.read(name)));
    assert_eq!(things(&stamped), ["door 2,1 north"]);
    assert!(walls(&drawn).ends_with(".|..| .L__| ....."), "{}", walls(&drawn));
    assert_eq!(walls(&stamped), walls(&drawn));
    assert!(!folder.read("b.sheet.toml").contains('#'));
}

#[test]
fn in_first_person_what_hangs_on_the_wall_ahead_can_be_deleted() {
    let mut editor = editor("#..#");
    run(&mut editor, "goto 2,0");
    press(&mut editor, "Pll");
    run(&mut editor, "place switch");
    assert_eq!(things(&editor), ["switch 2,0 east"]);
    press(&mut editor, "x");
    assert_eq!(things(&editor), [""; 0]);
}

#[test]
fn doors_glass_and_switches_go_to_the_pens_edge() {
    let mut editor = hall();
    press(&mut editor, "jl,Hdrktglass<Enter>Jtswitch<Enter>rl\"");
    assert_eq!(
        things(&editor),
        ["door 1,1 west", "glass 1,1 north", "switch 1,1 south", "door 1,1 east"]
    );
    assert!(editor.sheet().things.values().next_back().unwrap().secret);
    run(&mut editor, "goto 3,2");
    assert_eq!(
        editor.apply_line("place switch").unwrap_err(),
        "there is no wall to hang it on at the east side of 3,2"
    );
}

#[test]
fn a_switch_that_is_placed_on_rock_hangs_on_its_one_face_or_asks_which() {
    let mut editor = editor("#####\n#.#.#\n#####");
    run(&mut editor, "goto 1,0 | place switch | goto 2,1");
    assert_eq!(
        editor.apply_line("place switch").unwrap_err(),
        "this wall has several faces; add one of facing=east and facing=west"
    );
    press(&mut editor, "lhtswitch<Enter><Enter>");
    assert_eq!(things(&editor), ["switch 1,1 north", "switch 3,1 west"]);
    run(&mut editor, "select all | set allow=unwired | goto 3,1");
    let screen = frame(&mut editor, 80, 24).join("\n");
    assert!(screen.contains("██/↑██/←██"), "{screen}");
    run(&mut editor, "move 4,1");
    assert_eq!(things(&editor)[1], "switch 3,1 east");
}

#[test]
fn a_block_takes_its_walls_and_doors_along_when_it_is_turned_or_pasted() {
    let mut editor = editor(&"......\n".repeat(5));
    run(
        &mut editor,
        "select 1,1 2,1 | walls round | goto 2,1 | wall east | door-in north | select 1,1 2,1 | rotate",
    );
    assert_eq!(
        (walls(&editor), things(&editor)),
        ("._.... .||... .||... ...... ......".to_owned(), vec!["door 1,2 east".to_owned()])
    );
    run(&mut editor, "copy | back | flip y | goto 4,1 | paste");
    assert_eq!(walls(&editor), "._.... .||.|| .||.L| ...... ......");
    assert_eq!(things(&editor)[1], "door 4,1 east");
}

#[test]
fn in_every_theme_a_thin_wall_is_unlike_any_lip_and_no_mark_hides_it() {
    for (name, _) in BUILT_IN {
        let theme = Theme::built_in(name, Depth::None);
        let wall = [Glyph::ThinWallWest, Glyph::ThinWallSouth, Glyph::ThinWallCorner]
            .map(|it| theme.glyph(it));
        let lips = [
            Glyph::LedgeNorth,
            Glyph::LedgeEast,
            Glyph::LedgeSouth,
            Glyph::LedgeWest,
            Glyph::Narrow,
        ];
        let mut others = lips.into_iter().chain(Direction::ALL.map(Glyph::step));
        assert!(others.all(|other| !wall.contains(&theme.glyph(other))), "{name}");
        let mut editor = editor("format 3\n#....# . . .._L|\n#....#\nchest 4,0\nstart 1,1");
        run(&mut editor, "goto 3,0 | monster rat | reach");
        let [west, south, corner] = wall;
        let screen = frame_in(&mut editor, &theme, 80, 24).join("\n");
        assert!(screen.contains(&format!("{south}{corner}R{west}$")), "{name}\n{screen}");
    }
}

#[test]
fn a_form_shows_the_usual_keys_first_and_the_rest_when_asked() {
    let mut editor = editor("...\ndoor 0,0");
    press(&mut editor, "<Enter>");
    let screen = frame(&mut editor, 80, 24).join("\n");
    assert!(
        screen.contains("secret") && screen.contains("more       id, at, opened_by"),
        "{screen}"
    );
    press(&mut editor, "<Up>hp = 3<Enter>");
    assert_eq!(editor.sheet().things.values().next().unwrap().props["hp"].as_integer(), Some(3));
    assert_eq!(
        editor.apply_line("place exit lock=iron").unwrap_err().split(';').next(),
        Some("an exit has no key `lock`")
    );
}

#[test]
fn the_view_keeps_a_growing_floor_in_the_middle() {
    let mut editor = editor("###\n#.#\n###");
    for _ in 0..24 {
        frame(&mut editor, 80, 24);
        press(&mut editor, "L");
    }
    frame(&mut editor, 80, 24);
    let (visible, floor) = (editor.open.view.visible(), editor.floor().bounds());
    assert!((-visible.first.x - (visible.last.x - floor.last.x)).abs() <= 1, "{visible:?}");
}

#[test]
fn a_list_of_squares_is_numbered_on_the_map_and_may_ask_for_open_ones() {
    let mut editor = editor(
        "format 2\n#.....#\npatrol 1,0 route = [[5, 0], [3, 0]]\n[kind.patrol] fields.route = { type = 'square', list = true, open = true }",
    );
    assert!(frame(&mut editor, 80, 24).join("\n").contains("p · 2 · 1 "));
    assert_eq!(faults(&editor.open.checked), [""; 0]);
    run(&mut editor, "goto 5,0 | paint rock");
    assert_eq!(faults(&editor.open.checked), ["bad-field 1,0"]);
}

#[test]
fn a_new_project_has_a_torch_a_sign_and_a_ladder() {
    let folder = Folder::new();
    folder.run_ok(&["init"]);
    folder.sketch("a.sheet.toml", "#####\n#...#\n#####\nstart 1,1 id = 'in'");
    folder.run_ok(&[
        "apply",
        "a.sheet.toml",
        "goto 1,0",
        "place torch",
        "goto 2,2",
        "place sign note=Hello",
        "goto 3,1",
        "place ladder to=in",
    ]);
    let text = folder.read("a.sheet.toml");
    assert!(
        text.contains("\"torch\"\nat = [1, 1]\nfacing = \"north\"")
            && text.contains("\"sign\"\nat = [2, 1]\nfacing = \"south\""),
        "{text}"
    );
    assert!(!folder.run(&["check", "a.sheet.toml"]).out.contains("error"));
}
