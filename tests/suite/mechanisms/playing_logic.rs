//! What a chase, a replay and first person show of timers, sockets, counters and sequences.

use std::collections::BTreeSet;

use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::look::{BUILT_IN, Depth, Theme};
use crawlspace::unstable::sheet::{Direction, Square};

use crate::support::{Folder, editor, frame, frame_in, press, said, sketched};

const TIMED: &str = "format 3\n########\n#......#\n########\nstart 1,1\nexit 6,1
    switch 1,1 starts = ['sand']\ntimer 2,0 id = 'sand'; moves = 11\ndoor 5,1 held_by = ['sand']";
const SOCKET: &str = "format 3\n#######\n#.....#\n#######\nstart 1,1\nexit 5,1
    socket 2,1 id = 'font'; takes = 'gem'\nchest 3,1 gives = ['gem']\ndoor 4,1 held_by = ['font']";

/// Whether a narrow screen and a wide one both show a text.
fn shows(editor: &mut Editor, text: &str) -> bool {
    [(80, 24), (160, 45)]
        .into_iter()
        .all(|(columns, rows)| frame(editor, columns, rows).iter().any(|row| row.contains(text)))
}

fn replayed(sketch: &str, moves: &str) -> String {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", sketch);
    folder.run(&["replay", "a.sheet.toml", moves]).out
}

#[test]
fn a_timer_runs_down_on_the_map_while_the_party_waits() {
    let mut editor = editor(TIMED);
    press(&mut editor, "Ce");
    assert!(shows(&mut editor, "11 moves left (2,0)") && shows(&mut editor, "██11██"));
    press(&mut editor, " .");
    assert!(shows(&mut editor, "9 moves left") && shows(&mut editor, "◷9"));
    press(&mut editor, "<Backspace>");
    assert!(shows(&mut editor, "10 moves left"));
    press(&mut editor, "10 ");
    assert!(said(&editor).contains("shuts the door at 5,1") && !shows(&mut editor, "left"));
}

#[test]
fn a_replay_shows_the_timer_at_each_move() {
    let mut editor = editor(TIMED);
    press(&mut editor, "o   ");
    assert!(shows(&mut editor, "9 moves left") && shows(&mut editor, "◷9"));
    press(&mut editor, "<Backspace>");
    assert!(shows(&mut editor, "10 moves left"));
}

#[test]
fn counts_turns_and_levers_are_shown() {
    let mut editor = editor(
        "format 3\n######\n#....#\n######\nstart 1,1\nsequence 3,0 order = ['a', 'b']; allow = 'unwired'
         switch 1,1 id = 'a'; adds = ['n']; release.subtracts = ['n']\nswitch 3,1 id = 'b'
         counter 1,0 id = 'n'; needs = 2; allow = ['short-count', 'unwired']",
    );
    press(&mut editor, "Cel");
    for text in ["Σ1", "»1", "@ / ", "\\ @", "1 of 2 (1,0)", "1 of 2 in order", "pulled over (1,1)"]
    {
        assert!(shows(&mut editor, text), "{text}");
    }
}

#[test]
fn a_socket_is_worked_with_the_key_for_switches() {
    let mut editor = editor(SOCKET);
    press(&mut editor, "Cle");
    assert_eq!(said(&editor), "the socket `font` takes a gem, and the party has none");
    press(&mut editor, "lhel");
    assert!(shows(&mut editor, "holds a gem (2,1)") && shows(&mut editor, "⊍g"));
    press(&mut editor, "hel");
    assert!(shows(&mut editor, "empty (2,1)") && shows(&mut editor, "∪g"));
}

#[test]
fn the_text_of_a_replay_has_the_moves_left_and_how_things_stand() {
    let text = replayed(TIMED, "p.E");
    assert!(text.contains("   2. .: (the timer `sand` at 2,0: 10 moves left)\n"), "{text}");
    assert!(text.ends_with("  the timer `sand` at 2,0: 9 moves left\n"), "{text}");
    assert!(replayed(SOCKET, "EEWp").ends_with("  the socket `font` at 2,1: holds a gem\n"));
}

#[test]
fn a_refused_socket_or_weight_says_why() {
    let sketch = "format 3\n.....\nstart 0,0\nweight 0,0\nkey 0,0 type = 'gem'; keep = true
        socket 1,0 takes = 'gem'\nplate 2,0 pressed_by = 'party'; opens = ['gate']
        plate 3,0 pressed_by = 'weight'\ndoor 4,0 id = 'gate'";
    for (moves, reason) in [
        ("p", "there is no switch or socket here"),
        ("Ep", "the socket takes a gem, but the party's has `keep`"),
        ("Ep2", "there are not so many switches and sockets here"),
        ("td", "there is no plate here"),
        ("tEEd", "only the party presses this plate"),
        ("EEEd", "the party has no weight"),
        ("tEEEdd", "this plate has a weight on it already"),
    ] {
        let text = replayed(sketch, moves);
        assert!(text.contains(&format!("is refused: {reason}")), "{moves}: {text}");
    }
}

#[test]
fn a_teleporter_that_leads_to_itself_spins_the_party() {
    let mut editor =
        editor("format 3\n#####\n#...#\n#####\nstart 1,1\nteleporter 2,1 facing = 'north'");
    press(&mut editor, "lc<Enter>:1,1<Enter>Pk");
    let vantage = editor.open.vantage.unwrap();
    assert_eq!((vantage.at.square, vantage.facing), (Square::new(2, 1), Direction::North));
    press(&mut editor, "lk");
    assert!(shows(&mut editor, "3,1, move 2"), "turning takes no move");
}

#[test]
fn a_teleported_party_faces_as_its_landing_does_and_not_as_its_neighbours() {
    let mut editor = editor(
        "format 3\n########\n#..#...#\n########\nstart 1,1\nteleporter 2,1 to = 'pad'\nexit 6,1
         switch 5,1 facing = 'north'\nnote 5,1 id = 'pad'; facing = 'west'",
    );
    for keys in ["Pk", "<Esc>:1,1<Enter>oP "] {
        press(&mut editor, keys);
        assert_eq!(editor.open.vantage.unwrap().facing, Direction::West, "{keys}");
    }
}

/// The first-person view east along a corridor, without its captions.
fn view(things: &str, keys: &str) -> Vec<String> {
    let mut editor = editor(&format!("format 3\n#####\n#...#\n#####\n#...#\nstart 1,1\n{things}"));
    press(&mut editor, &format!("MM:inspector off<Enter>P{keys}"));
    let lines = frame_in(&mut editor, &Theme::built_in("ascii", Depth::None), 120, 40);
    lines[1..30].iter().map(|line| line.chars().take(90).collect()).collect()
}

#[test]
fn first_person_draws_what_is_full_and_what_is_on() {
    for facing in ["", "; facing = 'east'"] {
        let socket = |on| view(&format!("socket 3,1 takes = 'gem'; on = {on}{facing}"), "");
        assert_ne!(socket(true), socket(false), "{facing}");
        assert_ne!(socket(false), view("", ""), "{facing}");
        let lever = |on, keys| {
            view(&format!("switch 3,1 id = 'a'; on = {on}{facing}\ndoor 2,3 held_by = ['a']"), keys)
        };
        assert_ne!(lever(true, ""), lever(false, ""), "{facing}");
        assert_eq!(lever(false, "kkeejj"), lever(false, "kkjj"), "it is pulled back");
    }
}

#[test]
fn first_person_draws_no_counter_sequence_or_timer() {
    let logic = "counter 2,1 id = 'n'; needs = 1; opens = ['far']\ndoor 2,3 id = 'far'
        sequence 3,1 order = ['sand']; resets = ['n']
        timer 3,1 id = 'sand'; moves = 1; on = true; adds = ['n']";
    assert_eq!(view(logic, ""), view("", ""));
}

#[test]
fn each_new_thing_looks_like_itself_in_every_theme_and_without_colour() {
    let checked = sketched(
        "format 3\n.........\nswitch 0,0\nswitch 1,0 id = 'a'; on = true\nsocket 2,0 takes = 'gem'
         socket 3,0 takes = 'gem'; on = true\ncounter 4,0 needs = 1\nsequence 5,0
         timer 6,0 moves = 1\ndoor 7,0 held_by = ['a']",
    );
    let floor = checked.plan().floors().next().unwrap();
    for (name, _) in BUILT_IN {
        for depth in [Depth::Full, Depth::None] {
            let theme = Theme::built_in(name, depth);
            let tiles = (0..9).map(|x| theme.tile(floor, Square::new(x, 0)));
            let looks: BTreeSet<_> = tiles.map(|tile| tile.glyphs).collect();
            assert_eq!(looks.len(), 9, "{name}: {looks:?}");
            assert!(name != "ascii" || looks.iter().flatten().all(char::is_ascii));
        }
    }
}

#[test]
fn the_inspector_names_what_starts_a_timer() {
    let mut editor = editor(
        "format 3\n#####\n#...#\n#####\nstart 1,1\nswitch 2,1 starts = 't'
         timer 2,0 id = 't'; moves = 3\ndoor 3,1 held_by = 't'",
    );
    press(&mut editor, ":goto t<Enter>");
    assert!(shows(&mut editor, "set by"));
}
