//! What the screen shows, at every size and in every theme.

use crawlspace::unstable::edit::Dice;
use crawlspace::unstable::editor::{Button, Code, Key, Mouse};
use crawlspace::unstable::look::{BUILT_IN, Colour, Depth, Role, Theme, ThemeFile};
use crawlspace::unstable::screen::{self, Area, Buffer};
use crawlspace::unstable::sheet::{Offset, Square};
use crawlspace::unstable::text::Settings;

use crate::support::{EVERY_KEY, editor, editor_on, frame, frame_in, press, run, sample};

/// The squares that messages and their leaders cover.
fn covered_squares(editor: &mut crawlspace::unstable::editor::Editor, columns: u16, rows: u16) -> Vec<Square> {
    let theme = Theme::built_in("dark", Depth::Full);
    let mut draw = |messages| {
        run(editor, messages);
        editor.status = None;
        let mut buffer = Buffer::empty(Area::new(0, 0, columns, rows));
        (screen::draw(editor, &theme, &mut buffer), buffer)
    };
    let ((_, bare), (targets, full)) = (draw("messages marks"), draw("messages all"));
    let mut covered: Vec<_> = targets
        .map
        .positions()
        .filter(|cell| bare[*cell] != full[*cell])
        .map(|cell| targets.square(cell.x, cell.y, &editor.view))
        .collect();
    covered.dedup();
    covered
}

#[test]
fn messages_never_hide_a_mark_or_the_cursor_and_leave_most_of_a_small_screen_to_the_map() {
    let mut editor = editor_on(sample("tour"));
    for (columns, rows) in [(80, 24), (160, 45), (60, 18)] {
        for _ in 0..9 {
            press(&mut editor, "n");
            let covered = covered_squares(&mut editor, columns, rows);
            assert!(!covered.is_empty() && !covered.contains(&editor.cursor.square));
            assert!(
                editor.bench.diagnostics().iter().filter_map(|fault| fault.at).all(|at| !covered.contains(&at.square))
            );
            let open = editor.floor().bounds().squares().filter(|square| editor.floor().is_open(*square)).count();
            assert!(
                covered.iter().filter(|square| editor.floor().is_open(**square)).count() * 5 < open * 2,
                "{columns}x{rows}"
            );
        }
    }
}

#[test]
fn a_screen_full_of_faults_still_shows_the_work() {
    let rows =
        (0..20).map(|y| format!("#{} .{}\n", "=".repeat(40), ["1.", ".1"][y % 2].repeat(20))).collect::<String>();
    let mut editor = editor(&rows);
    run(&mut editor, "goto 20,10");
    assert!(covered_squares(&mut editor, 80, 24).is_empty(), "where there is no room, marks remain");
    assert!(frame(&mut editor, 80, 24).concat().matches('✖').count() > 200);
}

#[test]
fn the_message_under_the_cursor_is_whole_and_names_its_fix() {
    let mut editor = editor("########\n#.===..# .....1\n########");
    run(&mut editor, "goto 4,1");
    let text = frame(&mut editor, 80, 24).join("\n");
    for wanted in [
        "✖ a crouched party has under 1 m at its mouth",
        "rise 1.0 m to the east, gap 0.2 m",
        "f to fix: lower 5,1 to 0.0 m",
        "crawl-step",
    ] {
        assert!(text.contains(wanted), "{wanted}\n{text}");
    }
}

#[test]
fn the_inspector_tells_the_edges_the_rule_who_fits_and_the_links() {
    let mut editor = editor_on(sample("coil-works"));
    let mut at = |place: &str| {
        run(&mut editor, &format!("goto {place}"));
        frame(&mut editor, 160, 45).join("\n")
    };
    assert!(
        ["drop 2.0 m, mouth 1.2 m", "party, tiny, small", "section"].iter().all(|wanted| at("5,12").contains(wanted))
    );
    assert!(
        ["ground: 2.5 by 3.3 m", "1 square across y", "sluice (15,13)"]
            .iter()
            .all(|wanted| at("gallery-door").contains(wanted))
    );
}

#[test]
fn zooming_prints_metres_or_shows_a_large_floor_whole() {
    let mut editor = editor_on(EVERY_KEY);
    press(&mut editor, "z");
    assert!(frame(&mut editor, 80, 24).concat().contains("-0.5"));
    run(&mut editor, "grow east 900 | grow south 900 | zoom fit");
    frame(&mut editor, 80, 24);
    assert_eq!(editor.view.visible().intersection(editor.floor().bounds()), Some(editor.floor().bounds()));
}

#[test]
fn control_characters_never_reach_the_screen() {
    let evil = "\\u001b]0;x\\u0007\\t日本\\n\\u009b\\u202e";
    let mut editor = editor(&format!(
        "floor name = \"{evil}\"\n#...#\ndoor 1,0 name = \"{evil}\"; note = \"{evil}\"; rule = \"{evil}\"; opened_by = \"{evil}\"; \"{evil}\" = 1"
    ));
    for keys in ["", "<Enter>", "<Esc>/", "<Esc>Q", "<Esc>A", "<Esc>W", "<Esc>m2lg ", "<Esc>f"] {
        press(&mut editor, keys);
        for columns in [80, 160] {
            let text = frame(&mut editor, columns, 30).concat();
            assert!(!text.contains(|c: char| c.is_control() || c == '\u{202e}'), "{keys}");
        }
    }
}

#[test]
fn the_ascii_theme_draws_nothing_else() {
    let theme = Theme::built_in("ascii", Depth::None);
    let mut editor = editor_on(sample("tour"));
    for keys in ["", "n", "?<PageDown>", "<Esc>z", "ZZ", "zm9lgTO", "<Esc>t", "<Esc>:", "<Esc>C"] {
        press(&mut editor, keys);
        assert!(frame_in(&mut editor, &theme, 160, 45).concat().is_ascii(), "{keys}");
    }
}

#[test]
fn every_theme_keeps_its_text_readable_at_every_depth() {
    for ((name, _), depth) in BUILT_IN
        .into_iter()
        .flat_map(|theme| [Depth::None, Depth::Sixteen, Depth::Indexed, Depth::Full].map(|depth| (theme, depth)))
    {
        let theme = Theme::built_in(name, depth);
        let mut editor = editor_on(sample("tour"));
        press(&mut editor, "n");
        let mut buffer = Buffer::empty(Area::new(0, 0, 160, 45));
        screen::draw(&mut editor, &theme, &mut buffer);
        let letters = buffer.content.iter().filter(|cell| cell.symbol().contains(char::is_alphanumeric));
        assert!(
            letters.into_iter().all(|cell| cell.fg != cell.bg || cell.fg == Default::default()),
            "{name} {depth:?}"
        );
        let cursor = theme.style(Role::Cursor);
        assert!(cursor.reverse || cursor.bg.is_some_and(|bg| bg != Colour::Default), "{name} {depth:?}");
        assert!(
            depth != Depth::None
                || buffer.content.iter().all(|cell| cell.fg == Default::default() && cell.bg == Default::default())
        );
    }
}

#[test]
fn a_users_theme_inherits_and_its_mistakes_are_named() {
    let load = |text: &'static str| {
        let file =
            || ThemeFile { label: "mine.toml".to_owned(), settings: Settings::read(text.as_bytes().to_vec()).unwrap() };
        Theme::load("mine", Depth::Full, &mut |name| Ok((name == "mine").then(file))).map_err(|error| error.to_string())
    };
    let theme = load("inherits = 'Light'\n[palette]\nred = '#010203'\n[style]\nwarning = { fg = 'red' }").unwrap();
    assert_eq!([Role::Error, Role::Warning].map(|role| theme.style(role).fg), [Some(Colour::Rgb(1, 2, 3)); 2]);
    assert_eq!(theme.style(Role::Text), Theme::built_in("light", Depth::Full).style(Role::Text));
    assert_eq!(load("[style]\neror = {}").unwrap_err(), "mine.toml:2:1: unknown style `eror`; did you mean `error`?");
    assert!(load("inherits = 'mine'").unwrap_err().contains("inherits from itself"));
    assert!(load("[glyph]\nfloor = '日'").unwrap_err().contains("one column wide"));
}

#[test]
fn random_keys_mouse_events_and_sizes_never_panic() {
    let theme = Theme::built_in("dark", Depth::Full);
    let runs = std::env::var("MONKEY_RUNS").map_or(24, |more| more.parse().unwrap());
    for seed in 0..runs {
        let mut dice = Dice::new(seed);
        let mut editor = editor_on([sample("tour"), sample("house"), EVERY_KEY][seed as usize % 3]);
        let mut keys: Vec<Key> = editor.keymap.bindings.iter().flat_map(|binding| binding.keys.clone()).collect();
        keys.extend("23é日,".chars().map(Code::Char).chain([Code::Esc; 8]).chain([Code::Enter; 8]).map(Key::plain));
        let mut size = Area::new(0, 0, 80, 24);
        for _ in 0..400 {
            let targets = screen::draw(&mut editor, &theme, &mut Buffer::empty(size));
            let (column, row) = (dice.below(size.width.into()) as u16, dice.below(size.height.into()) as u16);
            match dice.below(24) {
                0 => size = Area::new(0, 0, side(&mut dice, [4, 30, 130]), side(&mut dice, [4, 12, 40])),
                1 | 2 => targets
                    .press(column, row, [Button::Paint, Button::Select][dice.below(2)], &editor.view)
                    .into_iter()
                    .for_each(|mouse| editor.mouse(mouse)),
                3 | 4 => editor.mouse(Mouse::Drag(targets.square(column, row, &editor.view))),
                5 => editor.mouse([Mouse::Release, Mouse::Scroll(Offset { x: 2, y: -2 })][dice.below(2)].clone()),
                6 => editor.tick(),
                7 => editor.settle(),
                _ => editor.key(keys[dice.below(keys.len())]),
            }
            editor.take_effects();
        }
        while editor.run("undo").is_ok() {}
        assert!(!editor.has_unsaved_work(), "seed {seed}");
    }
}

/// From 1 up to one of three bounds, so that tiny screens come up often.
fn side(dice: &mut Dice, bounds: [usize; 3]) -> u16 {
    let bound = bounds[dice.below(3)];
    1 + dice.below(bound) as u16
}
