//! Drawing mechanisms, and playing them, with the keys.

use std::collections::BTreeSet;

use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::look::{BUILT_IN, Depth, Theme};
use crawlspace::unstable::sheet::{Direction, Square, WireAction, WireKind};

use crate::pty::Terminal;
use crate::support::{
    Folder, editor, faults, frame, press, run, said, sample, saved, sketched, thing,
};

const HALL: &str = "#########\n#.......#\n#########\nstart 1,1\nexit 7,1";

fn shows(editor: &mut Editor, text: &str) -> bool {
    frame(editor, 140, 30).iter().any(|row| row.contains(text))
}

#[test]
fn each_wire_is_chosen_from_a_menu_and_raises_the_format_in_the_same_step() {
    for (choice, line, format) in [
        ("opens", "opens = [\"gate\"]", 2),
        ("shuts", "shuts = [\"gate\"]", 2),
        ("toggles", "toggles = [\"gate\"]", 2),
        ("holds", "held_by = [\"pad\"]", 2),
        ("waits", "opened_by = [\"pad\"]", 1),
    ] {
        let mut editor = editor(&format!("{HALL}\nplate 2,1 id = \"pad\"\ndoor 5,1 id = \"gate\""));
        let (before, keys) = (saved(&editor), format!(":goto pad<Enter>c3l<Enter>{choice}<Enter>"));
        press(&mut editor, &keys);
        assert!(
            saved(&editor).contains(line)
                && saved(&editor).starts_with(&format!("format = {format}")),
            "{choice}"
        );
        press(&mut editor, "u");
        assert_eq!(saved(&editor), before);
        press(&mut editor, &keys.repeat(2));
        assert!(!saved(&editor).contains(line) && said(&editor).contains("no longer"), "{choice}");
    }
}

#[test]
fn a_key_makes_a_lock_and_a_pit_or_a_teleporter_gets_its_landing() {
    let mut editor = editor(&format!(
        "{HALL}\nkey 2,1 id = \"k\"\ndoor 5,1 id = \"gate\"\npit 4,1 id = \"hole\"\nfloor\n{}",
        &HALL[..29]
    ));
    press(&mut editor, ":goto k<Enter>c3l<Enter><Enter>:goto hole<Enter>c}<Enter>");
    assert_eq!(thing(&editor, "gate").lock, thing(&editor, "k").key_type());
    assert!(saved(&editor).contains("lock = \"iron\"") && thing(&editor, "hole").drops);
    press(&mut editor, "ltteleporter<Enter>{l<Enter>");
    let teleporter =
        editor.sheet().things.values().find(|thing| thing.kind.name() == "teleporter").unwrap();
    assert_eq!(
        editor.plan().landing(teleporter),
        Some(Square::new(6, 1).on(editor.sheet().floors[0].handle))
    );
    run(&mut editor, "floor 1 | grow west 2");
    assert_eq!(editor.sheet().floors[1].size().width, 11, "a dropping pit ties the floors");
    assert!(
        !faults(&editor.open.checked)
            .iter()
            .any(|fault| fault.starts_with("bad-") || fault.starts_with("no-way"))
    );
}

#[test]
fn a_script_wires_by_name_and_connect_still_makes_a_door_wait() {
    let mut editor = editor(&format!(
        "{HALL}\nswitch 2,1 id = \"a\"\nkey 3,1 id = \"k\"\ndoor 5,1 id = \"gate\""
    ));
    run(&mut editor, "goto k | connect gate");
    assert!(
        saved(&editor).starts_with("format = 1") && saved(&editor).contains("opened_by = [\"k\"]")
    );
    run(&mut editor, "goto gate | wire toggles a");
    assert_eq!(thing(&editor, "a").wires.of(WireKind::Acts(WireAction::Toggles)).count(), 1);
    assert!(
        crate::support::Lines::apply_line(&mut editor, "wire holds k")
            .unwrap_err()
            .contains("a trigger that can be on and")
    );
}

#[test]
fn raising_the_format_moves_unknown_keys_into_props_and_the_fix_adopts_them() {
    let sketch = format!("{HALL}\ndoor 5,1 id = \"gate\"; secret = true");
    let mut raised = editor(&sketch);
    run(&mut raised, "goto 2,1 | place weight");
    assert!(!thing(&raised, "gate").secret && thing(&raised, "gate").props.contains_key("secret"));
    let mut adopted = editor(&sketch);
    run(&mut adopted, "goto gate | fix");
    assert_eq!(faults(&adopted.open.checked), ["needs-secret 7,1"]);
}

#[test]
fn copy_rotate_rename_and_delete_keep_wiring_and_facing_true() {
    let things = "switch 2,1 id = \"a\"; toggles = [\"gate\"]; facing = \"north\"\ndoor 4,1 id = \"gate\"; one_way = \"east\"";
    let mut editor = editor(&format!("format 2\n{HALL}\n{things}"));
    run(&mut editor, "select 2,1 4,1 | copy | back | rotate | goto 3,3 | paste");
    let copy =
        |kind| editor.sheet().things.values().rfind(|thing| thing.kind.name() == kind).unwrap();
    assert_eq!(
        Vec::from_iter(copy("switch").wires.of(WireKind::Acts(WireAction::Toggles)).cloned()),
        [copy("door").id.as_ref().unwrap().link()]
    );
    assert_eq!(
        [copy("switch").facing, copy("door").one_way],
        [Direction::East, Direction::South].map(Some)
    );
    run(&mut editor, "back | rename gate hatch");
    assert!(saved(&editor).contains("toggles = [\"hatch\"]"));
    press(&mut editor, ":goto hatch<Enter>x");
    assert!(said(&editor).ends_with("and 1 wire to it") && !saved(&editor).contains("hatch"));
}

#[test]
fn deleting_what_kept_a_gate_shut_says_so() {
    let mut editor =
        editor(&format!("format 2\n{HALL}\nplate 2,1 id = \"pad\"\npit 4,1 held_by = \"pad\""));
    press(&mut editor, ":goto pad<Enter>x");
    assert!(
        said(&editor).ends_with("that leaves the pit at 4,1 open from the start"),
        "{}",
        said(&editor)
    );
}

#[test]
fn a_chase_speaks_of_carrying_only_where_there_is_something_to_carry() {
    for (sketch, has_weight) in [
        ("....\nstart 0,0", false),
        ("format 2\n....\nstart 0,0", false),
        ("format 2\n....\nstart 0,0\nweight 1,0", true),
    ] {
        let mut editor = editor(sketch);
        press(&mut editor, "C");
        assert!(shows(&mut editor, "pull"), "{sketch}");
        assert_eq!(shows(&mut editor, "put down"), has_weight, "{sketch}");
        assert_eq!(shows(&mut editor, "carries"), has_weight, "{sketch}");
    }
}

#[test]
fn in_a_chase_the_party_pulls_carries_and_falls() {
    let mut editor = editor(
        "format 2\n..........\nstart 0,0\nweight 0,0\nkey 1,0 type = 'iron'\nswitch 2,0 opens = 'hole'\nplate 3,0 id = 'pad'
         door 5,0 held_by = 'pad'\ndoor 6,0 lock = 'iron'\npit 7,0 id = 'hole'; drops = true\nfloor\n..........\nexit 0,0",
    );
    press(&mut editor, "Ctle");
    assert_eq!(said(&editor), "there is no switch or socket here");
    assert!(shows(&mut editor, "1 iron key and 1 weight"));
    press(&mut editor, "lelll");
    assert!(
        said(&editor).contains("opens while pad is weighed down") && shows(&mut editor, "+◆◆i")
    );
    press(&mut editor, "hdl");
    assert!(shows(&mut editor, "○■") && !shows(&mut editor, "+◆"));
    press(&mut editor, "lll");
    assert_eq!(
        said(&editor),
        "the party falls through the pit `hole` at 7,0 on floor 1 to 7,0 on floor 2"
    );
    assert!(shows(&mut editor, "nothing"));
    press(&mut editor, "<Backspace><Backspace>");
    assert!(shows(&mut editor, "1 iron key") && shows(&mut editor, "◆i"));
}

#[test]
fn a_soft_lock_is_replayed_with_its_gates_moving() {
    let mut editor = editor(
        "format 2\n.......\nexit 0,0\nstart 1,0\ndoor 2,0 id = 'gate'\nplate 4,0 shuts = 'gate'",
    );
    press(&mut editor, "nw  ");
    assert!(!shows(&mut editor, "+◆"));
    press(&mut editor, " ");
    assert_eq!(
        said(&editor),
        "the party steps on the plate at 4,0, which shuts the door `gate` at 2,0, then is trapped"
    );
    assert!(shows(&mut editor, "+◆"));
}

#[test]
fn the_solution_is_replayed_to_the_exit_through_the_real_binary() {
    let folder = Folder::new();
    folder.write("a.sheet.toml", sample("bell-keep"));
    let mut terminal = Terminal::open(&folder, &["a.sheet.toml"]);
    terminal.send("o").wait_for("a way out in").send("30 ").wait_for("1 iron key");
    terminal.send("999 ").wait_for_words("reaches the exit");
}

#[test]
fn every_mechanism_looks_like_itself_in_every_theme_and_without_colour() {
    let checked = sketched(
        "format 2\n.\nrest 0,0 id = 'up'\nfloor\n#.#.#.#.#.#.#.#.#.#.#.#.#.#.#.#\npit 1,0\npit 3,0 to = 'up'\npit 5,0 open = false
         teleporter 7,0 to = 'up'\nteleporter 9,0 to = 'up'; open = false\nstairs 11,0 to = 'up'\nstairs 13,0 to = 'down'
         door 15,0\ndoor 17,0 one_way = 'east'\ndoor 19,0 one_way = 'west'\ndoor 21,0 secret = true\ndoor 23,0 lock = 'iron'
         door 25,0 open = false\nweight 27,0\nfloor\n.\nrest 0,0 id = 'down'",
    );
    let floor = checked.plan().floors().nth(1).unwrap();
    for (name, depth) in
        BUILT_IN.iter().flat_map(|(name, _)| [Depth::Full, Depth::None].map(|depth| (*name, depth)))
    {
        let theme = Theme::built_in(name, depth);
        let looks: BTreeSet<_> = (1..30)
            .step_by(2)
            .chain([0])
            .map(|x| theme.tile(floor, Square::new(x, 0)).glyphs)
            .collect();
        assert_eq!(looks.len(), 16, "{name}: {looks:?}");
        assert!(name != "ascii" || looks.iter().flatten().all(char::is_ascii));
    }
}
