//! What can be read off the map.

use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::look::{Depth, Role, Theme};
use crawlspace::unstable::screen::{Area, Buffer};

use crate::support::{Lines as _, draw, editor, frame, frame_in, press, run};

/// The map's rows, without the rulers or the panels.
fn picture(editor: &mut Editor, theme: &Theme) -> String {
    run(editor, "messages marks | inspector off");
    frame_in(editor, theme, 80, 24)[2..21]
        .iter()
        .map(|row| row.chars().skip(4).chain(['\n']).collect::<String>())
        .collect()
}

#[test]
fn a_level_stretch_has_its_height_once_and_a_mark_where_it_changes_even_with_no_colour() {
    let rows = "#..........# .222aaa.....\n".repeat(3);
    let mut editor =
        editor(&format!("floor key = {{ a = 1.5 }}\n############\n{rows}############"));
    for depth in [Depth::None, Depth::Sixteen, Depth::Full] {
        let shown = picture(&mut editor, &Theme::built_in("dark", depth));
        assert_eq!(
            ["2m", "1.5m", "0m", "╎", "▕"].map(|text| shown.matches(text).count()),
            [1, 1, 1, 3, 3],
            "{shown}"
        );
    }
}

#[test]
fn sky_rooms_packs_and_keys_read_without_colour() {
    let rows = "#............# .............. ..........***\n".repeat(3);
    let mut editor = editor(&format!(
        "format 2\n##############\n{rows}##############\nroom 1,1 size = [7, 3]; name = \"大 hall\"
        pack 2,3 members = [\"rat\", \"ogre\", \"goblin\"]\nkey 4,3 type = \"iron\"\nkey 6,3 id = \"ivory\"
        door 8,1 lock = \"iron\"\ndoor 9,1 opened_by = \"ivory\""
    ));
    let shown = picture(&mut editor, &Theme::built_in("dark", Depth::None));
    assert!(
        ["大  hall", "Og", "ki", "◆i◆a", "ka"].iter().all(|text| shown.contains(text))
            && !shown.contains('□'),
        "{shown}"
    );
    assert!(shown.matches('"').count() >= 8, "{shown}");
}

const WIRED: &str = "format 2\n#########\n#.......#\n#######.#\n#.......#\n#########\nstart 1,1
    switch 2,1 opens = \"gate\"\ndoor 5,3 id = \"gate\"\nkey 4,3 type = \"iron\"\ndoor 3,3 lock = \"iron\"\nexit 1,3";

#[test]
fn a_wire_leads_from_a_trigger_to_its_gate_which_lights_up() {
    let (mut editor, theme) = (editor(WIRED), Theme::built_in("dark", Depth::Full));
    press(&mut editor, "l");
    assert!(picture(&mut editor, &theme).contains("/ ────╮"), "{}", picture(&mut editor, &theme));
    let mut buffer = Buffer::empty(Area::new(0, 0, 80, 24));
    draw(&mut editor, &theme, &mut buffer);
    let [red, green, blue] = theme.style(Role::Lit).bg.unwrap().rgb().unwrap();
    let gate = buffer.content.iter().find(|cell| cell.symbol() == "+").unwrap();
    assert_eq!(gate.bg, ratatui::style::Color::Rgb(red, green, blue));
}

#[test]
fn the_order_of_unlocking_is_listed_and_follows_edits() {
    let mut editor = editor(WIRED);
    let wanted = [
        "1. 10 squares: open from the start",
        "2. 2 squares: the switch at 2,1 opens the door `gate` at 5,3",
        "3. 3 squares and the exit: the iron key at 4,3 opens the door at 3,3",
    ];
    assert_eq!(editor.apply_line("order").unwrap(), wanted);
    press(&mut editor, "O");
    assert!(frame(&mut editor, 100, 24).concat().contains("3/3  3 squares and the exit"));
    run(&mut editor, "goto 3,3 | delete");
    assert!(frame(&mut editor, 100, 24).concat().contains("2/2  5 squares and the exit"));
}
