//! How a sheet plays, in the editor: forced and optional packs, the pace panel, and refuges.

use crawlspace::unstable::editor::{Button, Editor, Mode};
use crawlspace::unstable::look::{BUILT_IN, Depth, Role, Theme};
use crawlspace::unstable::screen::{Area, Buffer};
use crawlspace::unstable::travel::Cancel;
use ratatui::style::Modifier;

use crate::support::{Lines, draw, editor, frame, frame_in, press, run, said};

/// The goblins can be walked round by the south, and the ogre cannot. It does not fit the crawl.
pub const RING: &str = "format 3
    ##############
    #............#
    #.###.##=#####
    #.....##.#####
    ##############
    start 1,1
    pack 3,1 id = 'watch'; members = ['goblin', 'goblin']
    rest 3,3 id = 'bed'
    chest 8,3 id = 'sword'
    pack 10,1 id = 'boss'; members = ['ogre']
    exit 12,1 id = 'out'";

/// The screen once every thread has answered.
fn settled(editor: &mut Editor, columns: u16, rows: u16) -> String {
    editor.run_pace_job_now();
    frame(editor, columns, rows).join("\n")
}

/// How the first cell of a text is drawn.
fn look_of(editor: &mut Editor, theme: &Theme, text: &str) -> Modifier {
    let lines = frame_in(editor, theme, 160, 45);
    let y = lines.iter().position(|line| line.contains(text)).expect(text);
    let x = lines[y].split(text).next().unwrap().chars().count();
    let mut buffer = Buffer::empty(Area::new(0, 0, 160, 45));
    draw(editor, theme, &mut buffer);
    buffer[(x as u16, y as u16)].modifier
}

#[test]
fn the_map_tells_forced_packs_from_optional_ones_with_no_colour() {
    let mut editor = editor(RING);
    editor.run_pace_job_now();
    for (name, _) in BUILT_IN {
        let theme = Theme::built_in(name, Depth::None);
        assert!(theme.style(Role::Forced).reverse, "{name}");
        let shown = frame_in(&mut editor, &theme, 80, 24).join("\n");
        assert!(shown.contains("OG") && shown.contains(" go"), "{shown}");
    }
    run(&mut editor, "goto boss");
    assert!(settled(&mut editor, 80, 24).contains("fight forced, threat"));
    run(&mut editor, "goto watch");
    assert!(settled(&mut editor, 80, 24).contains("fight optional, threat"));
    run(&mut editor, "goto 5,2 | paint rock");
    assert!(settled(&mut editor, 80, 24).contains("GO"));
    run(&mut editor, "goto out | delete");
    assert!(settled(&mut editor, 80, 24).contains("Go"));
}

#[test]
fn the_solution_and_the_order_say_which_fights_are_forced() {
    let mut editor = editor(RING);
    press(&mut editor, "o ");
    assert_eq!(said(&editor), "the party fights the pack `watch` at 3,1 (optional)");
    press(&mut editor, "7 ");
    assert_eq!(said(&editor), "the party fights the pack `boss` at 10,1 (forced)");
    press(&mut editor, "<Esc>O");
    assert!(settled(&mut editor, 80, 24).contains("1 forced  1 optional"));
    press(&mut editor, "O");
    let lines = editor.apply_line("order").unwrap();
    assert!(lines[0].ends_with("; fights: 1 forced and 1 optional"), "{lines:?}");
}

#[test]
fn one_key_replays_the_way_round_an_optional_pack() {
    let mut editor = editor(RING);
    run(&mut editor, "goto watch");
    press(&mut editor, "w");
    assert_eq!(said(&editor), "a way round the pack `watch` in 15 moves");
    let Mode::Replay(replay, _) = &editor.input.mode else { panic!("nothing is replayed") };
    assert!(replay.path.iter().all(|at| at.square.y != 1 || !(2..=4).contains(&at.square.x)));
    press(&mut editor, "<End>");
    assert_eq!(said(&editor), "the party reaches the exit without having met the pack `watch`");

    press(&mut editor, "<Esc>hhw");
    assert!(said(&editor).starts_with("there is no way round the pack `boss`"));
    editor.run_pace_job_now();
    press(&mut editor, "w");
    assert!(said(&editor).starts_with("the pack `boss` is forced"));
}

#[test]
fn the_panel_has_a_table_and_a_chart_on_a_small_screen_and_a_large() {
    let mut editor = editor(RING);
    press(&mut editor, "<Ctrl-P>");
    assert!(frame(&mut editor, 80, 24).concat().contains("looking for a winning play"));
    for (columns, rows) in [(80, 24), (160, 45)] {
        let shown = settled(&mut editor, columns, rows);
        let summary = "11 steps, with 1 forced fight and 1 optional";
        for part in [summary, "pack `boss`: an ogre", "rest `bed`", "█ forced", "no rest"] {
            assert!(shown.contains(part), "{part}:\n{shown}");
        }
    }
    let ascii = Theme::built_in("ascii", Depth::None);
    assert!(frame_in(&mut editor, &ascii, 160, 45).concat().is_ascii());
    press(&mut editor, "<Ctrl-P>");
    assert!(!settled(&mut editor, 80, 24).contains("11 steps"));
}

#[test]
fn choosing_a_row_goes_there() {
    let mut editor = editor(RING);
    press(&mut editor, "<Ctrl-P>");
    editor.run_pace_job_now();
    let mut visited = Vec::new();
    for _ in 0..6 {
        press(&mut editor, "<Ctrl-D>");
        visited.push(editor.open.cursor.square.to_string());
    }
    assert_eq!(visited[3..], ["10,1", "12,1", "1,1"]);
    press(&mut editor, "<Ctrl-U>");
    assert_eq!(editor.open.cursor.square.to_string(), "12,1");

    let row = frame(&mut editor, 160, 45).iter().position(|line| line.contains("chest `sword`"));
    let theme = Theme::built_in("dark", Depth::Full);
    let targets = draw(&mut editor, &theme, &mut Buffer::empty(Area::new(0, 0, 160, 45)));
    let click = targets.press(5, row.unwrap() as u16, Button::Paint, &editor.open.view);
    editor.mouse(click.unwrap());
    assert_eq!(editor.open.cursor.square.to_string(), "8,3");
    assert_eq!(editor.apply_line("pace-row 7").unwrap_err(), "the pace has only 6 rows");
}

#[test]
fn the_pace_waits_for_the_checks_and_the_old_one_is_dimmed_meanwhile() {
    let theme = Theme::built_in("dark", Depth::Full);
    let mut editor = editor(RING);
    editor.type_line("pace").unwrap();
    let stale = editor.pace_job().unwrap();
    editor.run_pace_job_now();
    assert!(editor.pace_job().is_none());
    assert!(!look_of(&mut editor, &theme, "11 steps").contains(Modifier::DIM));

    for line in ["goto boss", "delete", "goto 1,1"] {
        editor.type_line(line).unwrap();
    }
    assert!(editor.pace_job().is_none(), "the checks come first");
    editor.run_job_now();
    assert!(!editor.is_waiting(), "the verdict does not wait for the pace");
    Cancel::never(|cancel| stale.run(cancel, |answer| editor.accept_pace(answer)));
    assert!(look_of(&mut editor, &theme, "1 forced fight").contains(Modifier::DIM));
    assert_eq!(editor.type_line("pace-row 5").unwrap_err(), "that thing is gone");
    assert!(settled(&mut editor, 80, 24).contains("no forced fights"));
}

#[test]
fn with_no_winning_play_the_panel_says_why() {
    let mut editor = editor(RING);
    run(&mut editor, "goto 11,1 | paint rock");
    press(&mut editor, "<Ctrl-P>");
    assert!(settled(&mut editor, 80, 24).contains("pace  no play reaches an exit"));
    assert_eq!(editor.apply_line("pace-row next").unwrap_err(), "no play reaches an exit");
}

#[test]
fn a_refuge_is_shaded_and_says_what_stops_each_monster() {
    let mut editor = editor(RING);
    run(&mut editor, "goto 8,3 | delete | goto boss | set members=ogre,troll");
    press(&mut editor, "<Ctrl-F>");
    let shown = settled(&mut editor, 80, 24);
    for part in ["at 8,2: 3 steps from the pack `boss`", "ogre   stopped at 8,2", "troll  stopped"]
    {
        assert!(shown.contains(part), "{part}:\n{shown}");
    }
    let map_row = |shown: &str| shown.lines().find(|it| it.starts_with("  3 ")).unwrap().to_owned();
    assert_eq!(map_row(&shown).matches(':').count(), 1, "{shown}");

    run(&mut editor, "set members=ogre,rat");
    let shown = settled(&mut editor, 80, 24);
    assert!(shown.contains("none: the pack `boss` at 10,1 can follow"), "{shown}");
    assert!(!map_row(&shown).contains(':'));
    run(&mut editor, "delete");
    assert!(!settled(&mut editor, 80, 24).contains("refuge"));
    assert!(editor.apply_line("refuge").unwrap_err().starts_with("a refuge is from a pack"));
}

#[test]
fn a_script_gets_the_pace_and_a_refuge_as_text() {
    let mut editor = editor(RING);
    let pace = editor.apply_line("pace").unwrap().join("\n");
    assert!(pace.contains("step 8: the pack `boss`: an ogre; forced; refuge in 3 steps"), "{pace}");
    let refuge = editor.apply_line("refuge boss").unwrap();
    assert_eq!(refuge[0], "refuge at 8,2: 3 steps from the pack `boss` at 10,1");
    assert!(refuge[1].starts_with("ogre stopped at 8,2: "), "{refuge:?}");
}

#[cfg(unix)]
#[test]
fn in_a_terminal_the_panel_follows_the_drawing() {
    let folder = crate::support::Folder::new();
    folder.sketch("a.sheet.toml", RING);
    let mut terminal = crate::pty::Terminal::open(&folder, &["a.sheet.toml"]);
    terminal.wait_for("OG").send("\x10").wait_for("1 forced fight and 1 optional");
    terminal.send("j#").wait_for("2 forced fights");
}
