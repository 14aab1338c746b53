//! What the screen shows, at every size.

use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::look::{Depth, Theme};
use crawlspace::unstable::screen::{Area, Buffer};
use crawlspace::unstable::sheet::{Square, words};

use crate::models;
use crate::support::Lines as _;
use crate::support::{EVERY_KEY, editor, editor_on, faults, frame, press, run, sample};

/// The squares that messages and their leaders cover.
fn covered_squares(editor: &mut Editor, columns: u16, rows: u16) -> Vec<Square> {
    let theme = Theme::built_in("dark", Depth::Full);
    let mut draw = |messages| {
        run(editor, messages);
        editor.input.status = None;
        let mut buffer = Buffer::empty(Area::new(0, 0, columns, rows));
        (crate::support::draw(editor, &theme, &mut buffer), buffer)
    };
    let ((_, bare), (targets, full)) = (draw("messages marks"), draw("messages all"));
    let mut covered: Vec<_> = targets
        .map
        .positions()
        .filter(|cell| bare[*cell] != full[*cell])
        .map(|cell| targets.square(cell.x, cell.y, &editor.open.view))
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
            assert!(!covered.is_empty() && !covered.contains(&editor.open.cursor.square));
            assert!(
                editor
                    .open
                    .checked
                    .diagnostics()
                    .iter()
                    .filter_map(|fault| fault.at)
                    .all(|at| !covered.contains(&at.square))
            );
            let open = editor
                .floor()
                .bounds()
                .squares()
                .filter(|square| editor.floor().is_open(*square))
                .count();
            assert!(
                covered.iter().filter(|square| editor.floor().is_open(**square)).count() * 5
                    < open * 2,
                "{columns}x{rows}"
            );
        }
    }
}

#[test]
fn with_room_to_spare_no_message_covers_the_tours_rooms() {
    let mut editor = editor_on(sample("tour"));
    for _ in 0..10 {
        let shown = frame(&mut editor, 160, 45);
        let covered = covered_squares(&mut editor, 160, 45);
        let open: Vec<_> =
            covered.iter().filter(|square| editor.floor().is_open(**square)).collect();
        // A leader is one square wide.
        let is_under_text = |square: &&Square| {
            (1..4).all(|x| open.contains(&&Square::new(square.x + x, square.y)))
                && shown[(square.y - editor.open.view.corner.y + 2) as usize]
                    .chars()
                    .nth((4 + 2 * (square.x + 1 - editor.open.view.corner.x)) as usize)
                    != Some('─')
        };
        assert!(!open.iter().any(is_under_text), "{}", shown.join("\n"));
        press(&mut editor, "n");
    }
}

#[test]
fn a_message_goes_into_empty_space_and_not_over_the_duct_that_it_is_about() {
    let room = "#..............#####.....# ....................aaaaa\n".repeat(4);
    let mut editor = editor(&format!(
        "floor key = {{ a = -0.5 }}\n##########################\n#..............=====.....# ....................aaaaa\n{room}start 1,1"
    ));
    press(&mut editor, "n");
    let covered = covered_squares(&mut editor, 160, 45);
    let is_west_of_the_drop = |square: &Square| square.x < 20 && editor.floor().is_open(*square);
    assert!(!covered.is_empty() && !covered.iter().any(is_west_of_the_drop), "{covered:?}");
}

#[test]
fn far_off_an_even_floor_has_no_holes() {
    let mut editor = editor_on(&models::lattice(512, 512, None, false));
    run(&mut editor, "messages marks | goto 256,256");
    frame(&mut editor, 80, 24);
    run(&mut editor, "zoom fit");
    let rows = frame(&mut editor, 80, 24);
    let inside = |row: &String| {
        row.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').trim_end().to_owned()
    };
    assert!(
        rows[4..14].iter().map(inside).all(|row| row.chars().count() > 10 && !row.contains(' ')),
        "{rows:#?}"
    );
}

#[test]
fn a_screen_full_of_faults_still_shows_the_work() {
    let rows = (0..20)
        .map(|y| format!("#{} .{}\n", "=".repeat(40), ["1.", ".1"][y % 2].repeat(20)))
        .collect::<String>();
    let mut editor = editor(&rows);
    run(&mut editor, "goto 20,10");
    assert!(
        covered_squares(&mut editor, 80, 24).is_empty(),
        "where there is no room, marks remain"
    );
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
fn the_inspector_shows_the_edges_the_rule_who_fits_and_the_links() {
    let mut editor = editor_on(sample("coil-works"));
    let mut at = |place: &str| {
        run(&mut editor, &format!("goto {place}"));
        frame(&mut editor, 160, 45).join("\n")
    };
    assert!(
        ["drop 2.0 m, mouth 1.2 m", "party, tiny, small", "section"]
            .iter()
            .all(|wanted| at("5,12").contains(wanted))
    );
    assert!(
        ["ground: 2.5 by 3.3 m", "1 square across y", "(15,13)"]
            .iter()
            .all(|wanted| at("gallery-door").contains(wanted))
    );
}

#[test]
fn a_wrapped_length_keeps_its_unit() {
    assert_eq!(
        words::wrap("0.6 m wide, 1.4 m tall; rise 12 m, so", 15),
        ["0.6 m wide,", "1.4 m tall;", "rise 12 m, so"]
    );
}

#[test]
fn zooming_prints_metres_or_shows_a_large_floor_whole() {
    let mut editor = editor_on(EVERY_KEY);
    press(&mut editor, "z");
    assert!(frame(&mut editor, 80, 24).concat().contains("-0.5"));
    run(&mut editor, "grow east 900 | grow south 900 | zoom fit");
    frame(&mut editor, 80, 24);
    assert_eq!(
        editor.open.view.visible().intersection(editor.floor().bounds()),
        Some(editor.floor().bounds())
    );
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
fn the_last_verdict_stays_dimmed_until_the_next_comes() {
    let mut editor = editor("#######\n#..#..#\n#######\nstart 1,1\nexit 5,1 id = \"out\"");
    let is_dim = |editor: &mut Editor, text: &str| {
        let mut buffer = Buffer::empty(Area::new(0, 0, 80, 24));
        crate::support::draw(editor, &Theme::built_in("dark", Depth::Full), &mut buffer);
        let shows = |cells: &&[ratatui::buffer::Cell]| {
            cells.iter().map(|cell| cell.symbol()).collect::<String>() == text
        };
        let found = buffer.content.windows(text.len()).find(shows);
        found.map(|cells| cells[0].modifier.contains(ratatui::style::Modifier::DIM))
    };
    run(&mut editor, "raise");
    assert_eq!(is_dim(&mut editor, "cut-off"), Some(false));
    for line in ["paint water", "set note=here", "goto 2,1", "place note"] {
        editor.type_line(line).unwrap();
        assert!(editor.job().is_none(), "{line} changes nobody's way");
    }
    for line in ["goto out", "delete", "grow west 2"] {
        editor.type_line(line).unwrap();
    }
    assert_eq!(is_dim(&mut editor, "cut-off"), Some(true));
    assert!(
        faults(&editor.open.checked).contains(&"no-way-out 7,1".to_owned()),
        "it shifts with its floor"
    );
    run(&mut editor, "goto 5,1 | paint floor");
    assert_eq!(
        (is_dim(&mut editor, "cut-off"), is_dim(&mut editor, "no faults")),
        (None, Some(false))
    );
    editor.type_line("paint rock").unwrap();
    assert_eq!(is_dim(&mut editor, "no faults"), None);
}
