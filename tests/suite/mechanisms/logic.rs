//! What the checks say of sockets, counters, sequences and timers, and how old files fare.

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play::{self, Plays};

use crate::models;
use crate::support::{Folder, editor, editor_on, faults, read, run, saved, sketched};

const HALL: &str = "format 3\n##########\n#........#\n##########\nstart 1,1\nexit 8,1\n";

fn hall(things: &str) -> CheckedDocument {
    sketched(&format!("{HALL}{things}"))
}

fn said(checked: &CheckedDocument, code: &str) -> String {
    let found = checked.faults().find(|found| found.fault.check.code == code);
    found.unwrap_or_else(|| panic!("no {code} in {:?}", faults(checked))).message().text
}

fn plays(checked: &CheckedDocument) -> Plays {
    Plays::search(checked.plan(), &Cancel::default()).unwrap().unwrap()
}

fn timed_door(moves: u8) -> String {
    format!(
        "switch 2,1 starts = 'sand'\ntimer 2,0 id = 'sand'; moves = {moves}\ndoor 6,1 held_by = 'sand'"
    )
}

#[test]
fn a_door_that_shuts_too_soon_says_how_long_the_way_is() {
    assert_eq!(faults(&hall(&timed_door(4))), [""; 0]);
    for (moves, words) in [(3, "3 moves"), (1, "1 move")] {
        let checked = hall(&timed_door(moves));
        let ending = format!(": the door shuts after {words}, and the way to it takes 4");
        for code in ["no-way-out", "cut-off"] {
            assert!(said(&checked, code).ends_with(&ending), "{}", said(&checked, code));
        }
    }
}

#[test]
fn the_fix_for_a_short_timer_counts_what_must_be_done_on_the_way() {
    let things = "switch 2,1 opens = 'gate'; shuts = 'near'; starts = 'sand'\ntimer 2,0 id = 'sand'; moves = 2; shuts = 'gate'
        switch 3,1 opens = 'near'\ndoor 4,1 id = 'near'\ndoor 7,1 id = 'gate'";
    let mut editor = editor(&format!("{HALL}{things}"));
    run(&mut editor, "goto 7,1 | fix");
    assert!(saved(&editor).contains("moves = 6"), "{}", saved(&editor));
}

#[test]
fn a_timer_is_not_blamed_for_what_more_time_would_not_mend() {
    let checked = hall(&format!("{}\nglass 7,1", timed_door(9)));
    assert!(said(&checked, "no-way-out").ends_with("or to any other"));
}

#[test]
fn a_party_that_dawdles_is_told_what_time_it_had_left() {
    let checked = hall(
        "plate 1,1 once = true; starts = 'sand'\ntimer 2,0 id = 'sand'; moves = 5\ndoor 6,1 held_by = 'sand'",
    );
    let text = said(&checked, "soft-lock");
    assert!(
        text.contains("a party that waits at")
            && text.contains("the timer `sand` at 2,0, which works the door at 6,1, then has only"),
        "{text}"
    );
}

#[test]
fn a_closet_that_shuts_blames_its_timer_and_a_plate_its_release() {
    let closet = "format 3\n......\nexit 0,0\nstart 1,0\nswitch 2,0 starts = 't'
        timer 0,0 id = 't'; moves = 9\ndoor 3,0 held_by = 't'";
    let text = said(&sketched(closet), "soft-lock");
    assert!(text.contains("timer `t` at 0,0") && !text.contains("no way back"), "{text}");
    let plate =
        "format 3\n.....\nplate 0,0 release.shuts = 'd'\nstart 1,0\ndoor 3,0 id = 'd'\nexit 4,0";
    let text = said(&sketched(plate), "soft-lock");
    assert!(text.contains("stepping off it shuts the door `d` at 3,0"), "{text}");
}

#[test]
fn a_replay_credits_each_timer_with_what_it_does() {
    let folder = Folder::new();
    let things = "switch 1,1 starts = 'a'\ntimer 1,0 id = 'a'; moves = 1; starts = 'b'
        timer 2,0 id = 'b'; moves = 1; opens = 'hole'\npit 3,1 id = 'hole'; to = 'foot'\nnote 5,1 id = 'foot'";
    folder.sketch("a.sheet.toml", &format!("{HALL}{things}"));
    let out = folder.run_ok(&["replay", "a", "pEE"]);
    assert!(out.contains("`a` at 1,0 run out, which starts the timer `b`"), "{out}");
    assert!(out.contains("`b` at 2,0 run out, which opens the pit"), "{out}");
}

#[test]
fn a_solution_does_not_wait_for_nothing() {
    let checked = hall(&timed_door(12));
    let solution = play::solve(checked.plan(), &Cancel::default()).unwrap();
    assert_eq!(solution.play(checked.plan()).unwrap().spelled(), "EpEEEEEE");
}

#[test]
fn one_slip_in_a_timer_is_one_fault() {
    let unfolded = |checked: &CheckedDocument| -> Vec<_> {
        let faults = checked.faults().map(|found| found.fault);
        faults.filter(|fault| fault.cause.is_none()).map(|fault| fault.check.code).collect()
    };
    assert_eq!(unfolded(&hall(&timed_door(0))), ["bad-field"]);
    let old = sketched(&format!("{}{}", HALL.replace("format 3", "format 2"), timed_door(4)));
    let codes = unfolded(&old);
    assert!(!codes.contains(&"bad-wire") && !codes.contains(&"thing-in-rock"), "{codes:?}");
}

#[test]
fn a_story_tells_of_sockets_sequences_and_counters() {
    let gem = "key 2,1 type = 'gem'\nsocket 3,1 name = 'Font'; takes = 'gem'; once = true
        socket 4,1 id = 'niche'; takes = 'gem'\ndoor 6,1 held_by = 'niche'";
    let order = "switch 2,1 id = 'a'; once = true\nswitch 3,1 id = 'b'; once = true
        sequence 3,0 id = 'rite'; order = ['a', 'b']\ndoor 6,1 held_by = 'rite'";
    let count =
        "switch 2,1 adds = 'n'\ncounter 3,0 id = 'n'; needs = 1; most = 2\ndoor 6,1 held_by = 'n'";
    for (things, words) in [
        (gem, "leaves the only gem in the socket \"Font\" at 3,1, which keeps it, can never"),
        (order, "pulls the switch `b` at 3,1, which is out of turn for the sequence `rite` at 3,0"),
        (count, "brings the counter `n` at 3,0 to 2 and shuts the door at 6,1"),
    ] {
        let text = said(&hall(things), "soft-lock");
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn a_door_that_never_opens_names_the_cause_behind_its_logic() {
    let socket = "socket 3,1 id = 'niche'; takes = 'gem'\ndoor 6,1 held_by = 'niche'";
    let counter = "chest 2,1 adds = 'n'\nchest 7,1 adds = 'n'\ncounter 3,0 id = 'n'; needs = 2; opens = 'gate'\ndoor 6,1 id = 'gate'";
    for (things, cause) in [
        (socket.to_owned(), "the sheet has no gem for the socket `niche` at 3,1"),
        (format!("{socket}\nchest 7,1 gives = 'gem'"), "no play reaches the chest at 7,1"),
        (counter.to_owned(), "no play reaches the chest at 7,1"),
    ] {
        assert_eq!(
            said(&hall(&things), "never-opens"),
            format!("door at 6,1 never opens: {cause}")
        );
    }
}

#[test]
fn the_unlock_order_follows_a_gem_to_its_socket() {
    let things = "switch 2,1 starts = 't'\ntimer 2,0 id = 't'; moves = 1; opens = 'near'\ndoor 3,1 id = 'near'
        socket 1,1 id = 'niche'; takes = 'gem'\nchest 4,1 gives = 'gem'\ndoor 6,1 held_by = 'niche'";
    let checked = hall(things);
    let order = play::UnlockOrder::find(checked.plan(), None, &Cancel::default()).unwrap().unwrap();
    let lines = order.lines(checked.plan());
    assert!(lines[1].ends_with("the switch at 2,1 opens the door `near` at 3,1"), "{lines:?}");
    assert!(lines[2].ends_with("the chest at 4,1 opens the door at 6,1"), "{lines:?}");
}

#[test]
fn logic_that_does_nothing_is_unwired_and_loot_is_not() {
    for (things, wanted) in [
        ("chest 2,1 gives = ['ruby', 'ruby']", &[][..]),
        ("socket 2,1 takes = 'gem'", &["unwired 2,1"]),
        ("switch 2,1 adds = 'n'\ncounter 2,0 id = 'n'; needs = 1", &["unwired 2,0"]),
        ("timer 2,0 id = 't'; moves = 2; starts = 't'", &["unwired 2,0"]),
        ("sequence 2,0 opens = 'd'\ndoor 6,1 id = 'd'; open = true", &["unwired 2,0"]),
        ("socket 2,1 takes = 'iron'; on = true\ndoor 6,1 lock = 'iron'", &[]),
    ] {
        assert_eq!(faults(&hall(things)), wanted, "{things}");
    }
}

#[test]
fn a_counter_that_cannot_get_to_its_count_says_why() {
    let lever = "switch 2,1 adds = 'n'; release.subtracts = 'n'";
    for (things, keys, cause) in [
        ("switch 2,1 adds = 'n'", "; most = 2", "its `most` is 2"),
        (&format!("{lever}\nchest 3,1 adds = 'n'"), "", "its triggers bring it only to 2"),
        (
            "switch 2,1 resets = 'n'",
            "; most = 5; count = 4",
            "it starts at 4, and nothing subtracts from it",
        ),
        ("", "", "nothing adds to it"),
    ] {
        let checked = hall(&format!("{things}\ncounter 2,0 id = 'n'; needs = 3{keys}"));
        assert_eq!(said(&checked, "short-count"), format!("counter at 2,0 needs 3, but {cause}"));
    }
    let enough =
        hall("switch 2,1 adds = 'n'\ncounter 2,0 id = 'n'; needs = 3\ndoor 6,1 held_by = 'n'");
    assert_eq!(faults(&enough), [""; 0]);
}

#[test]
fn a_wrong_value_or_wire_names_its_cause() {
    for (things, code, words) in [
        ("timer 2,0 moves = 256", "bad-field", "from 1 to 255"),
        ("timer 2,0", "bad-field", "`moves` is required"),
        ("counter 2,0 needs = 'two'", "bad-field", "from 1 to 99"),
        ("counter 2,0 needs = 2; count = 3", "bad-field", "raise `most`"),
        ("socket 2,1 takes = 'gem'; release.shut = 'd'", "bad-field", "`shuts`"),
        ("switch 2,1 starts = 'd'\ndoor 6,1 id = 'd'", "bad-wire", "door at 6,1 and no timer"),
        (
            "switch 2,1 release.resets = 'd'\ndoor 6,1 id = 'd'",
            "bad-wire",
            "no counter or sequence",
        ),
        ("chest 2,1 id = 'c'\ndoor 6,1 held_by = 'c'", "bad-wire", "never on or off"),
        ("timer 2,0 moves = 2; release.opens = 'd'", "unknown-key", "`release`"),
    ] {
        let text = said(&hall(things), code);
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn an_earlier_format_knows_none_of_it() {
    let old = |things: &str| sketched(&format!("{}{things}", HALL.replace("format 3", "format 2")));
    for (things, code) in [
        ("timer 2,1 moves = 3", "unknown-kind"),
        ("chest 2,1 gives = 'gem'", "unknown-key"),
        ("switch 2,1 id = 's'\ndoor 6,1 held_by = 's'; open = true", "bad-wire"),
    ] {
        assert!(said(&old(things), code).contains("needs `format = 3`"), "{things}");
    }
}

#[test]
fn the_games_own_kinds_and_fields_hide_the_new_ones() {
    let kinds =
        "[kind.timer.fields]\nmoves = { type = 'text' }\non = { type = 'bool', default = true }
        \n[kind.hoard]\nlike = 'chest'\nfields = { gives = { type = 'number' } }";
    for format in [2, 3] {
        let text = format!(
            "format = {format}\n{kinds}\n[[floor]]\nmap = '...'\nthing = [
            {{ kind = 'start', at = [0, 0] }},
            {{ kind = 'timer', at = [1, 0], moves = 'slow', on = false }},
            {{ kind = 'hoard', at = [2, 0], gives = 30 }},\n]\n"
        );
        assert_eq!(faults(&read(&text)), [""; 0]);
        let mut editor = editor_on(&text);
        run(&mut editor, "goto 1,0 | set name Clock");
        assert!(saved(&editor).contains("moves = 'slow', on = false"), "{}", saved(&editor));
    }
}

#[test]
fn a_lock_in_another_sheet_waits_for_ever_on_a_counter_that_never_fills() {
    let folder = Folder::new();
    folder.sketch("b.sheet.toml", &format!("{HALL}key 2,1 id = 'k'\ndoor 6,1 opened_by = 'a/n'"));
    for (needs, is_stuck) in [(1, false), (2, true)] {
        let things = format!(
            "plate 3,1 adds = 'n'; resets = 'n'\ncounter 2,0 id = 'n'; needs = {needs}\ndoor 6,1 opened_by = 'b/k'"
        );
        folder.sketch("a.sheet.toml", &format!("{HALL}{things}"));
        let out = folder.run(&["check", "b", "--format", "short"]).out;
        assert_eq!(out.contains("deadlock"), is_stuck, "{out}");
    }
}

#[test]
fn the_longest_timer_is_exact_across_an_open_field() {
    let field = format!("{}###\n", ".".repeat(129)).repeat(127) + &".".repeat(132);
    for (moves, can_win) in [(255, true), (254, false)] {
        let checked = sketched(&format!(
            "format 3\n{field}\nstart 0,0\nswitch 1,0 starts = 't'\ntimer 130,0 id = 't'; moves = {moves}
            door 129,127 held_by = 't'\nexit 131,127"
        ));
        assert_eq!(faults(&checked).is_empty(), can_win, "{:?}", faults(&checked));
        assert_eq!(plays(&checked).unproven, []);
    }
}

#[test]
fn a_timer_costs_nothing_where_it_does_not_matter() {
    let steps = |width: usize| {
        let rows = format!("{}\n", ".".repeat(width)).repeat(width);
        let checked = sketched(&format!(
            "format 3\n.#{}\n{rows}start 3,1\nexit 0,0\nswitch 2,1 starts = 't'
            timer 1,0 id = 't'; moves = 6\ndoor 0,0 held_by = 't'
            timer 1,0 id = 'beat'; moves = 3; on = true; starts = 'beat'; toggles = 'hole'\npit 9,9 id = 'hole'",
            "#".repeat(width - 2)
        ));
        assert_eq!(faults(&checked), [""; 0]);
        plays(&checked).steps
    };
    assert_eq!(steps(20), steps(200));
}

#[test]
fn gates_that_blink_far_apart_are_judged_apart() {
    let mut sketch = format!("format 3\n{}#..\nstart 0,0\nexit 161,0\n", ".".repeat(162));
    for number in 0..40 {
        let kind = ["pit", "door"][number % 2];
        let wires = format!("starts = 't{number}'; toggles = 'g{number}'");
        sketch +=
            &format!("timer 0,0 id = 't{number}'; moves = {}; on = true; {wires}\n", 2 + number);
        sketch += &format!("{kind} {},0 id = 'g{number}'\n", 4 * number + 2);
    }
    // No play comes to this one, and it opens all the same.
    sketch += "timer 0,0 id = 't'; moves = 3; on = true; starts = 't'; toggles = 'far'\ndoor 164,0 id = 'far'";
    let checked = sketched(&sketch);
    let plays = plays(&checked);
    assert!(plays.unproven.is_empty() && plays.traps.is_empty() && plays.never_opening.is_empty());
    let solution = play::solve(checked.plan(), &Cancel::default()).unwrap();
    assert_eq!(solution.play(checked.plan()).unwrap().path.last().unwrap().square.x, 161);
}

#[test]
fn a_timed_door_among_a_thousand_things_gets_a_full_answer() {
    let lattice = models::lattice(324, 324, Some(1_000), false);
    let timed = lattice.replacen("kind = \"door\"\n", "kind = \"door\"\nheld_by = 't'\n", 1);
    let things = "[[floor.thing]]\nkind = 'switch'\nat = [3, 3]\nstarts = 't'
        \n[[floor.thing]]\nid = 't'\nkind = 'timer'\nat = [0, 0]\nmoves = 20";
    assert_eq!(plays(&read(&format!("format = 3\n{timed}\n{things}"))).unproven, []);
}

#[test]
fn counters_that_fork_without_end_are_not_proven_and_do_not_hang() {
    let mut things = "switch 2,1 adds = 'n0'\n".to_owned();
    for number in 0..300 {
        let next = format!("'n{}'", number + 1);
        things += &format!(
            "counter 2,0 id = 'n{number}'; needs = 1; resets = 'n{number}'; adds = [{next}, {next}]\n"
        );
    }
    let checked =
        hall(&format!("{things}counter 2,0 id = 'n300'; needs = 1\ndoor 6,1 held_by = 'n300'"));
    assert!(said(&checked, "not-proven").contains("whether an exit can be reached"));
}
