//! Drawing timers, sockets, counters and sequences, with keys and with commands.

use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::sheet::{Kind, Square, Thing};

use crate::support::{
    Folder, Lines, editor, editor_on, faults, frame, map, press, run, said, saved, thing,
};

/// A corridor with rock behind its walls, and a door before the exit.
const HALL: &str = "###########\n###########\n#.........#\n###########\n###########
    start 1,2\nexit 9,2\ndoor 7,2 id = 'gate'";
const SWITCHES: &str = "switch 2,2 id = 'sun'\nswitch 3,2 id = 'moon'\nswitch 4,2 id = 'star'";

fn hall(things: &str) -> Editor {
    editor(&format!("format 3\n{HALL}\n{things}"))
}

/// The words on the screen, whatever lines they are on.
fn screen(editor: &mut Editor, columns: u16, rows: u16) -> String {
    frame(editor, columns, rows).join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The labels of the open menu, or the names of the open form's rows, at 80x24.
fn rows(editor: &mut Editor) -> Vec<String> {
    let lines = frame(editor, 80, 24);
    let inside = lines.iter().filter_map(|line| Some(line.split_once("│ ")?.1.trim_start()));
    let labels = inside.filter_map(|row| row.split("  ").next());
    labels.filter(|label| label.starts_with(char::is_alphabetic)).map(str::to_owned).collect()
}

fn all_of(editor: &Editor, kind: Kind) -> Vec<&Thing> {
    editor.sheet().things.values().filter(|it| it.kind == kind).map(AsRef::as_ref).collect()
}

fn sentence(editor: &mut Editor, place: &str) -> String {
    run(editor, &format!("goto {place}"));
    editor.apply_line("puzzle").unwrap().concat()
}

/// Whether the party can make all these moves.
fn allows(editor: &Editor, moves: &str) -> bool {
    let folder = Folder::new();
    folder.write("a.sheet.toml", saved(editor));
    let ran = folder.run(&["replay", "a.sheet.toml", moves]);
    assert!(ran.status < 2, "{}", ran.err);
    ran.status == 0
}

#[test]
fn the_menu_offers_the_wires_that_could_do_something() {
    let things = "switch 2,2 id = 'lever'\nplate 3,2 id = 'trap'; once = true\nchest 4,2 id = 'box'
        key 5,2 id = 'k'
        counter 2,0 id = 'tally'; needs = 2\nsequence 3,0 id = 'code'\ntimer 4,0 id = 'sand'; moves = 3";
    for (from, to, labels) in [
        (
            "lever",
            "gate",
            "opens|shuts|toggles|opens for a time|holds open|is one of those it waits for|\
             on release, opens|on release, shuts|on release, toggles",
        ),
        ("trap", "sand", "stops|starts"),
        (
            "k",
            "gate",
            "unlocks|opens from a socket|opens|shuts|toggles|is one of those it waits for",
        ),
        ("sand", "gate", "opens|shuts|toggles|holds open|is one of those it waits for"),
        ("box", "gate", "opens|shuts|toggles|is one of those it waits for|gives its key"),
        ("code", "lever", "resets|is next in its order|on release, resets"),
        ("sand", "tally", "resets|adds to|subtracts from"),
        ("tally", "sand", "stops|starts|on release, stops|on release, starts"),
    ] {
        let mut editor = hall(things);
        press(&mut editor, &format!(":goto {from}<Enter>c:goto {to}<Enter><Enter>"));
        assert_eq!(rows(&mut editor).join("|"), labels, "{from} to {to}");
        assert!(!screen(&mut editor, 80, 24).contains("… │"), "{from} to {to}");
    }
}

#[test]
fn a_wire_from_the_menu_runs_from_the_thing_that_was_begun_with() {
    let mut editor = hall("counter 2,0 id = 'a'; needs = 1\ncounter 4,0 id = 'b'; needs = 1");
    press(&mut editor, ":goto b<Enter>chh<Enter>release add<Enter>");
    assert_eq!(said(&editor), "the counter at 4,0 now adds to the counter at 2,0 when it leaves 1");
    press(&mut editor, "c<Enter>");
    assert_eq!(said(&editor), "the counter at 2,0 now resets itself");
}

#[test]
fn a_script_makes_and_removes_every_wire() {
    let things = "switch 2,2 id = 'lever'\ncounter 2,0 id = 'tally'; needs = 2
        sequence 3,0 id = 'code'\ntimer 4,0 id = 'sand'; moves = 3";
    for (wire, target, written) in [
        ("adds", "tally", "adds = [\"tally\"]"),
        ("subtracts", "2,0", "subtracts = [\"tally\"]"),
        ("resets", "code", "resets = [\"code\"]"),
        ("starts", "sand", "starts = [\"sand\"]"),
        ("release.stops", "sand", "stops = [\"sand\"]"),
        ("release.shuts", "gate", "shuts = [\"gate\"]"),
        ("holds", "gate", "held_by = [\"lever\"]"),
        ("order", "code", "order = [\"lever\"]"),
    ] {
        let mut editor = hall(things);
        let before = saved(&editor);
        run(&mut editor, &format!("goto lever | wire {wire} {target}"));
        assert!(saved(&editor).contains(written), "{}", saved(&editor));
        assert_eq!(saved(&editor).contains("release"), wire.starts_with("release"));
        run(&mut editor, &format!("wire {wire} {target}"));
        assert_eq!(saved(&editor), before);
    }
    let mut editor = hall(things);
    run(&mut editor, "goto lever");
    let refusal = editor.apply_line("wire resets gate").unwrap_err();
    assert_eq!(refusal, "that wire joins a trigger and a counter or a sequence");
}

#[test]
fn a_key_or_a_chest_is_joined_to_a_socket_by_its_type() {
    let mut editor =
        hall("key 2,2 id = 'k'\nchest 3,2 id = 'box'\nsocket 5,2 id = 'niche'; allow = 'unwired'");
    press(&mut editor, ":goto k<Enter>c3l<Enter>:goto box<Enter>cll<Enter>");
    assert_eq!(
        sentence(&mut editor, "niche"),
        "A gem comes from each of the gem key `k` and the chest `box`."
    );
    run(&mut editor, "goto 1,2");
    assert!(screen(&mut editor, 80, 24).contains("kg$g· ∪g"), "they share a tag");
}

#[test]
fn set_takes_the_new_keys_and_completes_them() {
    let mut editor = hall("plate 2,2 id = 'pad'\ncounter 2,0 id = 'tally'; needs = 1");
    run(&mut editor, "goto pad | set release.shuts gate | set pressed_by=weight adds=tally");
    run(&mut editor, "goto tally | set needs=2 most=5 count=1");
    assert_eq!(
        sentence(&mut editor, "pad"),
        "The plate `pad` adds to the counter `tally`, and shuts the door `gate` when it rises; \
         the counter `tally` is at 1 at first."
    );
    assert!(editor.apply_line("set release=gate").unwrap_err().contains("release.shuts=gate"));
    assert!(editor.apply_line("set release.shut=gate").unwrap_err().contains("`release.shuts`?"));
    press(&mut editor, ":set release.sub<Tab><Tab><Enter>:set release.opens <Tab><Enter>");
    assert!(
        sentence(&mut editor, "pad").contains("opens the door `gate`, shuts it and subtracts from")
    );
    run(&mut editor, "set release=");
    assert!(!saved(&editor).contains("release"));
    run(&mut editor, "goto tally");
    assert!(editor.apply_line("set needs=100").unwrap_err().starts_with("`needs`"));
}

#[test]
fn a_form_has_rows_only_for_the_wires_that_are_of_use() {
    let mut editor = hall("switch 2,2 id = 'lever'; opens = ['gate']");
    press(&mut editor, ":goto lever<Enter><Enter><Up>");
    let rows = rows(&mut editor).join(" ");
    assert!(rows.contains("toggles release.shuts facing") && !rows.contains("adds"), "{rows}");
}

#[test]
fn the_new_kinds_are_placed_from_the_menu_and_logic_stays_in_rock() {
    let mut editor = hall("");
    press(&mut editor, ":3,1<Enter>ttimer<Enter>");
    assert!(screen(&mut editor, 80, 24).contains("required: how long it runs"));
    press(&mut editor, "6<Enter>ltsocket<Enter>gem<Enter>");
    let timer = all_of(&editor, Kind::Timer)[0];
    assert_eq!((timer.at, timer.moves), (Square::new(3, 1), Some(6)));
    assert_eq!(all_of(&editor, Kind::Socket)[0].at, Square::new(4, 2), "it hangs on that wall");
}

#[test]
fn a_timed_door_is_one_step_and_its_hint_is_exact() {
    let mut editor = editor(&format!("{HALL}\nswitch 2,2 id = 'button'"));
    let before = saved(&editor);
    press(&mut editor, ":goto button<Enter>c5l<Enter>timed<Enter>");
    assert!(screen(&mut editor, 80, 24).contains("moves 5 the way to the door takes 5"));
    press(&mut editor, "<Enter>");
    assert!(allows(&editor, "EpEEEEEEE") && !allows(&editor, "Ep.EEEEE"));
    assert_eq!(all_of(&editor, Kind::Timer)[0].at, Square::new(2, 0));
    press(&mut editor, "u");
    assert_eq!(saved(&editor), before);
}

#[test]
fn the_hint_counts_the_step_across_a_door_in_an_edge() {
    let mut editor =
        editor("format 3\n######\n......\nstart 0,1\nplate 1,1\ndoor 4,1 side = 'west'");
    run(&mut editor, "goto 1,1");
    assert!(editor.apply_line("timed-door 3,1 3").unwrap()[0].ends_with("the door takes 3"));
    assert!(allows(&editor, "EEEE") && !allows(&editor, "EE.EE"));
}

#[test]
fn a_second_switch_shares_the_timer_and_a_pit_is_timed_shut() {
    let mut editor = hall("switch 2,2\nswitch 8,2\nplate 3,2\npit 5,2 id = 'hole'");
    run(&mut editor, "goto 2,2 | timed-door gate 6 | goto 8,2 | timed-door gate 7");
    assert_eq!(
        sentence(&mut editor, "gate"),
        "Each of the switches at 2,2 and at 8,2 starts the timer; the door `gate` is open while \
         the timer runs its 7 moves."
    );
    run(&mut editor, "goto 3,2 | timed-door hole 2");
    assert!(sentence(&mut editor, "hole").contains("the pit `hole` is shut while the timer runs"));
    assert!(editor.apply_line("timed-door 3,2 256").unwrap_err().contains("1 to 255"));
    assert!(editor.apply_line("timed-door 3,2").unwrap_err().contains("needs its arguments"));
}

#[test]
fn a_floor_grows_only_if_it_has_no_rock_to_spare() {
    let mut editor = editor("....#\nstart 0,0\nswitch 0,0\nplate 1,0\ndoor 2,0\ndoor 3,0");
    run(&mut editor, "goto 1,0 | timed-door 2,0 3");
    assert_eq!(map(&editor), "....#");
    run(&mut editor, "goto 0,0 | timed-door 3,0 3");
    assert_eq!(map(&editor), "....# #####");
    let squares: Vec<_> = all_of(&editor, Kind::Timer).iter().map(|timer| timer.at).collect();
    assert_eq!(squares, [Square::new(4, 0), Square::new(0, 1)]);
}

#[test]
fn a_socket_is_one_step_and_goes_on_the_keys_side_of_the_door() {
    let mut editor = hall("key 2,2 id = 'k'");
    let before = saved(&editor);
    press(&mut editor, ":goto k<Enter>c5l<Enter>socket<Enter>");
    assert_eq!(
        sentence(&mut editor, "k"),
        "A gem lies at 2,2; the door `gate` is open while the socket at 6,2 holds a gem."
    );
    assert!(allows(&editor, "EEEEEpEEE") && !allows(&editor, "EEEEEE"));
    assert_eq!(faults(&editor.open.checked), [""; 0]);
    press(&mut editor, "u");
    assert_eq!(saved(&editor), before);

    run(&mut editor, "goto k | wire unlocks gate | socket-door gate 4,2");
    assert_eq!(thing(&editor, "gate").lock, None, "the lock would be a way round the socket");
    assert_eq!(all_of(&editor, Kind::Socket)[0].at, Square::new(4, 2));
    run(&mut editor, "undo | goto k | set keep=true");
    assert!(editor.apply_line("socket-door gate").unwrap_err().contains("`keep`"));
}

#[test]
fn any_two_of_a_selection_is_one_step_and_no_switch_counts_twice() {
    let mut editor = hall(&format!("{SWITCHES}\nchest 5,2"));
    let before = saved(&editor);
    press(&mut editor, ":2,2<Enter>v3lc<Enter><Enter>");
    assert_eq!(said(&editor), "point at a door, a pit or a teleporter");
    press(&mut editor, "ll<Enter>");
    assert_eq!(
        sentence(&mut editor, "moon"),
        "Each of the switches `sun`, `moon` and `star` adds to the counter, and subtracts from it \
         when it is pulled back; when the counter reaches 2, it opens the door `gate`."
    );
    assert!(allows(&editor, "EpEEpEEE") && allows(&editor, "EpEpEpEEE"));
    assert!(!allows(&editor, "EpppEEEEE") && !allows(&editor, "EppEpEEEE"));
    press(&mut editor, "u");
    assert_eq!(saved(&editor), before);

    assert_eq!(
        editor.apply_line("any-of 3 gate sun moon").unwrap_err(),
        "there are only 2 switches"
    );
    run(&mut editor, "goto sun | set on=true | select 2,2 4,2 | any-of 2 gate");
    assert!(allows(&editor, "EEpEEEE") && !allows(&editor, "EpEpEEEE"));
}

#[test]
fn an_order_is_pointed_out_and_is_never_guessed() {
    let mut editor = hall(SWITCHES);
    let before = saved(&editor);
    press(&mut editor, ":2,2<Enter>vllcorder<Enter>h<Enter>l<Enter><Backspace>hh<Enter>");
    assert!(screen(&mut editor, 80, 24).contains("/2/1/i"));
    press(&mut editor, "l<Enter>l<Enter>3l<Enter>");
    assert_eq!(
        sentence(&mut editor, "sun"),
        "After the switches `moon`, `sun`, `moon` and `star`, in that order, the sequence opens \
         the door `gate`."
    );
    assert!(allows(&editor, "EEpWpEpEpEEE") && !allows(&editor, "EpEpEpEEE"));
    press(&mut editor, "u");
    assert_eq!(saved(&editor), before);

    run(&mut editor, "select 2,2 4,2");
    assert!(editor.apply_line("in-order gate").unwrap_err().contains("in their order"));
    assert!(editor.apply_line("any-of 2").unwrap_err().contains("needs its arguments"));
    run(&mut editor, "in-order gate star 2,2");
    assert!(allows(&editor, "EEEpWWpEEEEE"));
}

#[test]
fn a_games_own_timer_is_used_only_if_it_is_like_the_built_in_one() {
    let mut alike = hall("switch 2,2\n[kind.timer] like = 'timer'; glyph = 'h'");
    run(&mut alike, "goto 2,2 | timed-door gate 5");
    assert!(all_of(&alike, Kind::Timer)[0].own.is_some() && allows(&alike, "EpEEEEE"));

    let mut other = hall("switch 2,2\n[kind.timer] help = 'an egg timer'");
    let before = saved(&other);
    run(&mut other, "goto 2,2");
    let refusal = other.apply_line("timed-door gate 5").unwrap_err();
    assert!(refusal.contains("the game's own kind `timer` hides the built-in one"), "{refusal}");
    assert_eq!(saved(&other), before);
    press(&mut other, "ttimer");
    assert_eq!(rows(&mut other).iter().filter(|row| *row == "timer").count(), 1);
}

#[test]
fn a_field_of_the_games_own_is_not_taken_for_a_wire() {
    let mut editor =
        hall("bell 2,2\n[kind.bell] like = 'switch'; fields.starts = { type = 'text' }");
    let before = saved(&editor);
    run(&mut editor, "goto 2,2");
    assert!(editor.apply_line("timed-door gate 5").unwrap_err().contains("a field `starts`"));
    assert_eq!(saved(&editor), before);
}

#[test]
fn every_part_shows_the_whole_puzzle_and_all_its_wires() {
    let mut editor = hall(
        "plate 2,2 starts = ['beat']; once = true\npit 5,2 id = 'hole'; open = true
         timer 4,0 id = 'beat'; moves = 3; toggles = ['hole']; starts = ['beat']",
    );
    let whole = "The plate at 2,2 starts the timer `beat` once; when the timer `beat` has run 3 \
                 moves, it toggles the pit `hole` and starts itself.";
    for part in ["2,2", "beat", "hole"] {
        run(&mut editor, &format!("goto {part}"));
        let narrow = screen(&mut editor, 80, 24);
        assert!(narrow.contains(whole), "{narrow}");
        assert!(narrow.contains("──╯") && narrow.contains("◷ ╮"), "{narrow}");
        let lines = frame(&mut editor, 160, 45);
        let panel = lines.iter().filter_map(|line| Some(line.rsplit_once("│ ")?.1.trim()));
        assert!(panel.collect::<Vec<_>>().join(" ").contains(whole));
    }
}

#[test]
fn a_copy_takes_along_the_logic_that_only_it_uses() {
    let mut editor = hall("switch 5,2 id = 'button'");
    run(&mut editor, "goto button | timed-door gate 4 | grow south 4");
    run(&mut editor, "select 5,2 7,2 | copy | back | rotate | goto 2,5 | paste | back");
    assert_eq!(
        sentence(&mut editor, "2,5"),
        "The switch at 2,5 starts the timer; the door at 2,7 is open while the timer runs its 4 moves."
    );
    let timers = all_of(&editor, Kind::Timer);
    assert!(timers.len() == 2 && timers.iter().all(|timer| !editor.floor().is_open(timer.at)));

    // Without the door, the copy is another switch for the same timer.
    run(&mut editor, "goto button | copy | goto 3,2 | paste");
    assert_eq!(all_of(&editor, Kind::Timer).len(), 2);
    assert!(sentence(&mut editor, "gate").starts_with("Each of the switches `button` and at 3,2"));
}

#[test]
fn a_cut_puzzle_works_in_a_sheet_of_an_earlier_format() {
    for things in
        ["counter 0,0 id = 'c'; needs = 1\nswitch 5,2 adds = ['c']", "switch 5,2 id = 'c'"]
    {
        let mut editor = hall(things);
        run(&mut editor, "goto gate | wire holds c");
        run(&mut editor, "select 5,2 7,2 | cut");
        assert!(all_of(&editor, Kind::Counter).is_empty());
        let mut other = crate::support::editor("#####\n.....\nstart 0,1");
        other.user = editor.user;
        run(&mut other, "goto 1,1 | paste");
        assert!(allows(&other, "EpEEE") && !allows(&other, "EEE"), "{}", saved(&other));
    }
}

#[test]
fn a_built_in_timer_is_not_pasted_where_a_games_own_hides_it() {
    let mut editor = hall("timer 2,0 moves = 3");
    run(&mut editor, "goto 2,0 | copy");
    let mut other = hall("[kind.timer] help = 'an egg timer'");
    other.user = editor.user;
    assert!(other.apply_line("paste").unwrap_err().contains("hides the built-in one"));
}

#[test]
fn a_stamp_keeps_its_counter_even_of_a_games_own_kind() {
    let folder = Folder::new();
    let things = "switch 5,2 adds = ['n']\nabacus 0,0 id = 'n'; needs = 2; opens = ['gate']";
    folder.sketch(
        "a.sheet.toml",
        &format!("format 3\n{HALL}\n{things}\n[kind.abacus] like = 'counter'"),
    );
    folder.sketch("b.sheet.toml", "#####\n#...#\n#####\nstart 0,1");
    folder.run_ok(&["apply", "a.sheet.toml", "select 5,2 7,2", "keep-stamp twice"]);
    folder.run_ok(&["apply", "b.sheet.toml", "goto 0,1", "paint floor", "goto 1,1", "stamp twice"]);
    let stamped = editor_on(&folder.read("b.sheet.toml"));
    assert!(allows(&stamped, "EppEE") && !allows(&stamped, "EpEE"));
    assert!(!stamped.floor().is_open(all_of(&stamped, Kind::Counter)[0].at));
}

#[test]
fn renaming_deleting_and_lines_keep_a_puzzle_whole() {
    let mut editor = hall(SWITCHES);
    run(&mut editor, "in-order gate moon sun star | goto star | wire release.shuts gate");
    run(&mut editor, "rename gate hatch | rename sun dawn | goto 0,0 | delete-rows 2");
    run(&mut editor, "goto 5,0 | insert-columns 2 | goto moon | delete");
    assert_eq!(
        sentence(&mut editor, "hatch"),
        "The switch `star` shuts the door `hatch` when it is pulled back; after the switches \
         `dawn` and `star`, in that order, the sequence opens the door `hatch`."
    );
    let sequence = all_of(&editor, Kind::Sequence)[0].at;
    assert!(editor.floor().contains(sequence) && !editor.floor().is_open(sequence));
}

#[test]
fn a_count_before_the_key_for_lines_is_one_edit() {
    let mut editor = editor("...");
    press(&mut editor, "l4`l");
    assert_eq!(said(&editor), "inserted 4 columns before column 1");
    assert_eq!(map(&editor), ".......");
    press(&mut editor, "2`h");
    assert_eq!(said(&editor), "deleted 2 columns from column 1");
}

#[test]
fn the_sentence_says_what_works_only_once() {
    let mut editor = hall(
        "socket 2,2 id = 'font'; takes = 'gem'; once = true; opens = ['gate']
         plate 3,2 id = 'pad'; once = true\nsequence 3,0 order = ['pad', 'font']",
    );
    assert_eq!(
        sentence(&mut editor, "gate"),
        "The plate `pad` acts only once; when the socket `font` gets a gem, it opens the door \
         `gate`, and it never gives its item back; the sequence wants the plate `pad` and the \
         socket `font`, in that order."
    );
}

#[test]
fn a_sentence_that_is_too_long_says_where_the_rest_is() {
    let timer =
        |number| format!("timer 0,0 id = 't{number}'; moves = 2; starts = ['t{}']", number + 1);
    let mut editor = hall(&Vec::from_iter((0..60).map(timer)).join("\n"));
    let whole = sentence(&mut editor, "t0");
    assert!(whole.contains("starts the timer `t47`") && whole.ends_with("more is wired to these."));
    assert!(screen(&mut editor, 80, 24).contains(":puzzle has the rest"));
    assert!(screen(&mut editor, 160, 45).contains(":puzzle has the rest"));
}
