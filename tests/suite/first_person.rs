//! The level from inside: to scale, played by the checks' own moves, and edited as one goes.

use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::look::{BUILT_IN, Depth, Theme};
use crawlspace::unstable::sheet::{Direction, Square};
use crawlspace::unstable::sight::{Camera, Eye, Frame, Scene};
use crawlspace::unstable::travel::Body;

use crate::support::{Folder, editor, faults, frame, frame_in, press, run, sketched};

const SIDE: usize = 1_000;

/// The view east from 1,1.
fn view(sketch: &str) -> Frame {
    let (checked, theme) = (sketched(sketch), Theme::built_in("dark", Depth::Full));
    let (plan, floor) = (checked.plan(), checked.plan().floors().next().unwrap());
    let eye = Eye::of(
        plan,
        &Body::party(plan.rules()),
        Square::new(1, 1).on(floor.handle),
        Direction::East,
        0,
    );
    Scene::new(floor, &theme).render(Camera::new(eye, SIDE, SIDE))
}

/// The width and the height, in metres at a plane `x` metres east, of the pixels that `is_part`
/// picks by their depth past it.
fn measure(frame: &Frame, x: f64, is_part: impl Fn(f64, f64) -> bool) -> [f64; 2] {
    let (camera, depth) = (frame.camera, x * 1000.0 - frame.camera.origin[0]);
    let pixels = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y)));
    let level = |x, y, depth: f64| camera.origin[1] + camera.ray(x, y)[1] * depth;
    let part: Vec<_> = pixels
        .filter(|&(x, y)| frame.depth(x, y).is_some_and(|it| is_part(it - depth, level(x, y, it))))
        .collect();
    let extent = |of: fn(&(usize, usize)) -> usize| {
        part.iter().map(of).max().unwrap() - part.iter().map(of).min().unwrap() + 1
    };
    [extent(|it| it.0), extent(|it| it.1)]
        .map(|pixels| pixels as f64 * depth / camera.focal / 1000.0)
}

#[track_caller]
fn assert_near(found: [f64; 2], wanted: [f64; 2]) {
    assert!((0..2).all(|axis| (found[axis] - wanted[axis]).abs() < 0.03), "{found:?}");
}

#[test]
fn a_duct_a_door_and_an_ogre_are_the_size_that_perspective_gives() {
    assert_near(measure(&view("######\n#..==#\n######"), 9.0, |past, _| past > 1.0), [1.2, 1.2]);
    // The door's posts stand 18 cm out from its middle.
    let door = view("######\n#....#\n######\ndoor 3,1 rule = \"upper\"");
    assert_near(measure(&door, 10.32, |past, _| past > 40.0), [1.48, 2.6]);
    let ogre = view("######\n#....#\n######\npack 3,1 members = \"ogre\"");
    assert_near(measure(&ogre, 10.5, |past, level| past.abs() < 0.01 && level > 0.5), [1.3, 2.75]);
}

fn status(editor: &mut Editor) -> String {
    frame(editor, 160, 45).pop().unwrap()
}

#[test]
fn the_party_turns_steps_crouches_and_is_told_why_not() {
    let mut editor = editor("#######\n#..==.#\n#.#####\n#######\nstart 1,1\nglass 5,1");
    press(&mut editor, "P<Up>");
    assert!(status(&mut editor).contains("2,1 facing east"));
    let standing = editor.open.vantage.unwrap().eye().position[1];
    press(&mut editor, "<Up><Up>");
    assert!(status(&mut editor).contains("4,1 facing east, crouched"));
    assert!(standing > 1500.0 && editor.open.vantage.unwrap().eye().position[1] < 900.0);
    press(&mut editor, "<Up>");
    assert!(status(&mut editor).contains("refused at 5,1: glass"));
    press(&mut editor, "<Backspace><Down><Down>.<Right><Right>");
    assert!(status(&mut editor).contains("1,2 facing west"));
    press(&mut editor, "<Esc>");
    assert_eq!((editor.input.mode.name(), editor.open.cursor.square), ("draw", Square::new(1, 2)));
}

#[test]
fn a_step_glides_unless_another_follows_at_once_and_then_the_view_is_still() {
    let mut editor = editor("#########\n#.......#\n#########\nstart 1,1");
    let east = |editor: &Editor| editor.open.vantage.unwrap().eye().position[0];
    press(&mut editor, "P");
    let first = east(&editor);
    press(&mut editor, "k");
    assert!(first < east(&editor) && east(&editor) < first + 3000.0);
    press(&mut editor, "k");
    assert_eq!(east(&editor), first + 6000.0);
    for _ in 0..2 {
        editor.open.vantage.as_mut().unwrap().glide_on();
    }
    assert!(!editor.open.vantage.unwrap().is_gliding());
}

#[test]
fn the_square_ahead_is_edited_with_the_checks_live_and_the_play_goes_on() {
    let mut editor = editor(
        "format 2\n########\n#......#\n########\nstart 1,1\nkey 2,1 type = \"iron\"\ndoor 4,1 lock = \"iron\"\nexit 6,1",
    );
    press(&mut editor, "Pk++");
    assert!(faults(&editor.open.checked).contains(&"cut-off 2,1".to_owned()));
    let shown = frame(&mut editor, 160, 45).concat();
    assert!(shown.contains("f to fix: lower 3,1") && shown.contains("1 iron key"), "{shown}");
    press(&mut editor, "fkd");
    assert!(faults(&editor.open.checked).is_empty() && status(&mut editor).contains("rule ground"));
    press(&mut editor, "kkk");
    assert!(status(&mut editor).contains("reaches the exit"));
    press(&mut editor, ":goto 1,1<Enter>:grow west 2<Enter>");
    assert_eq!(editor.open.vantage.unwrap().at.square, Square::new(3, 1));
}

#[test]
fn a_lever_just_ahead_is_stepped_up_to_and_pulled() {
    let mut editor = editor(
        "format 2\n#######\n#.....#\n#######\nstart 1,1\nswitch 2,1 opens = \"d\"\ndoor 4,1 id = \"d\"\nexit 5,1",
    );
    press(&mut editor, "P");
    assert!(status(&mut editor).contains("e pull"));
    press(&mut editor, "ekkk");
    assert!(status(&mut editor).contains("reaches the exit"));
    press(&mut editor, "o<End>");
    assert!(status(&mut editor).contains("reaches the exit"));
    press(&mut editor, "?");
    assert!(frame(&mut editor, 80, 24).concat().contains("sidestep"));
}

#[test]
fn a_monster_a_chase_and_the_solution_are_watched_from_inside() {
    let mut editor = editor(
        "#######\n#.....#\n#####.#\n#######\nstart 1,1\npack 4,1 members = \"ogre\"\nexit 5,2\ndoor 3,1 rule = \"upper\"",
    );
    press(&mut editor, "Po");
    press(&mut editor, "kkkk");
    assert!(status(&mut editor).contains("5,1 facing south"), "{}", status(&mut editor));
    press(&mut editor, "<Esc>");
    assert_eq!(editor.input.mode.name(), "replay");
    run(&mut editor, "back | goto 5,1 | monster ogre | goal 1,1 | first-person");
    assert!(status(&mut editor).contains("ogre at 5,1 facing west"));
    assert!(editor.open.vantage.unwrap().eye().position[1] > 2400.0);
    press(&mut editor, "k");
    assert!(status(&mut editor).contains("ogre stops short of 3,1"));
    run(&mut editor, "back | back | goto 1,1 | chase | first-person | messages all");
    assert!(
        frame(&mut editor, 160, 45)[1..30].iter().any(|row| row
            .chars()
            .take(115)
            .collect::<String>()
            .contains(" ogre "))
    );
}

#[test]
fn it_is_drawn_in_every_theme_at_every_depth_and_size() {
    let mut editor = editor("#######\n#..~>.# .....1\n#######\nstart 1,1\nchest 3,1\npack 5,1");
    assert!(
        frame(&mut editor, 160, 45).concat().contains("facing east; P walks"),
        "the inspector has the view from the cursor"
    );
    press(&mut editor, "P");
    for (name, depth) in BUILT_IN.iter().flat_map(|(name, _)| {
        [Depth::None, Depth::Sixteen, Depth::Indexed, Depth::Full].map(|it| (*name, it))
    }) {
        let theme = Theme::built_in(name, depth);
        let shown = frame_in(&mut editor, &theme, 80, 24).concat();
        assert!(shown.contains(" chest ") && shown.contains("no members"), "{name} {depth:?}");
        assert_eq!(shown.contains('▀'), name != "ascii" && depth >= Depth::Indexed);
        assert!(name != "ascii" || shown.is_ascii());
        for (columns, rows) in [(1, 1), (2, 9), (30, 3), (57, 17), (112, 19)] {
            frame_in(&mut editor, &theme, columns, rows);
        }
    }
}

#[test]
fn view_writes_a_png_of_any_size_and_names_the_faults_in_it() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", "######\n#....#\n######\nstart 1,1 id = \"in\"\npack 4,1");
    let arguments = [
        "view",
        "a.sheet.toml",
        "--from",
        "in",
        "--facing",
        "east",
        "--size",
        "333x211",
        "-o",
        "a.png",
    ];
    let ran = folder.run(&arguments);
    assert!(ran.status == 0 && ran.out.contains("warning[empty-pack]"), "{}", ran.err);
    let file = std::io::BufReader::new(std::fs::File::open(folder.path("a.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; 333 * 211 * 3];
    assert_eq!(reader.next_frame(&mut pixels).map(|it| (it.width, it.height)).unwrap(), (333, 211));
    assert!(std::collections::BTreeSet::from_iter(pixels.chunks(3)).len() > 100);
    assert_eq!(folder.run(&arguments).status, 2, "it does not overwrite unasked");
    assert!(
        folder
            .run(&["view", "a", "--from", "0,0", "-o", "b.png"])
            .err
            .contains("0,0 on floor 1 is solid rock")
    );
}

#[cfg(unix)]
#[test]
fn the_real_binary_plays_the_keep_from_start_to_exit() {
    let (folder, text) = (Folder::new(), crate::support::sample("bell-keep"));
    folder.write("keep.sheet.toml", text);
    let moves = folder.run(&["solve", "keep", "--format", "json"]).json()["moves"]
        .as_str()
        .unwrap()
        .to_owned();
    // Stairs and teleporters turn the party, so an editor here follows along to know which way it
    // faces.
    let (mut mirror, mut keys) = (crate::support::editor_on(text), String::new());
    let mut type_in = |mirror: &mut Editor, name: &str, bytes: &str| {
        press(mirror, name);
        keys += bytes;
    };
    type_in(&mut mirror, "P", "P");
    for letter in moves.chars() {
        match "NESW".find(letter).map(|index| Direction::ALL[index]) {
            Some(way) => {
                while mirror.open.vantage.unwrap().facing != way {
                    type_in(&mut mirror, "<Right>", "\x1b[C");
                }
                type_in(&mut mirror, "<Up>", "\x1b[A");
            }
            None if letter == '>' => type_in(&mut mirror, "<Enter>", "\r"),
            None => {
                let key = ["e", "t", "D"]["ptd".find(letter).unwrap()];
                type_in(&mut mirror, key, key);
            }
        }
    }
    let mut terminal = crate::pty::Terminal::open(&folder, &["keep.sheet.toml"]);
    terminal.send(&keys).wait_for_words("reaches the exit").wait_for("FIRST PERSON");
}
