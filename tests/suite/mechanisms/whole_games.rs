//! Dungeons of the size of a real game, which no brute force can judge. Each is built so that its
//! verdict is known, and each play that is reported is made move by move.

use std::collections::BTreeSet;

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::generate::Options;
use crawlspace::unstable::sheet::{Rules, Severity};
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play;

use crate::games::Game;
use crate::generate_seeds::sound;
use crate::models;
use crate::support::{Lines as _, editor, frame, press, read};

/// The codes of its errors and warnings.
fn verdict(checked: &CheckedDocument) -> Vec<&'static str> {
    let faults = checked.diagnostics().iter().filter(|fault| fault.severity != Severity::Info);
    Vec::from_iter(BTreeSet::from_iter(faults.map(|fault| fault.check.code)))
}

#[track_caller]
fn assert_judged(game: &Game, wanted: &[&str]) {
    let checked = read(&game.text());
    assert_eq!(verdict(&checked), wanted);
    assert_eq!(checked.open_question(), None);
    for trap in checked.faults().filter(|found| found.fault.check.code == "soft-lock") {
        let path = trap.replay().unwrap().path;
        assert_eq!(Some(path[path.len() - 2]), trap.fault.at);
    }
    let plan = checked.plan();
    let end = play::solve(plan, &Cancel::default()).unwrap().play(plan).unwrap().path.pop();
    assert_eq!(end, play::exits(plan).next());
}

#[test]
fn thirteen_floors_are_settled_with_each_thing_that_real_games_do() {
    let game = Game::new(1, 13, false);
    assert_judged(&game, &[]);
    assert_judged(&game.clone().with_a_stray_lock(), &["soft-lock"]);
    assert_judged(&game.clone().with_key_types(3), &["soft-lock"]);
    assert_judged(&game.clone().with_key_types(8).with_spare_keys(8), &[]);
    assert_judged(&game.clone().with_far_levers(16), &["soft-lock"]);
    assert_judged(&game.with_quests(8), &[]);
}

/// Here the earliest stuck states are often not real, and a key may lie many puzzles back.
#[test]
fn thirty_floors_with_three_types_of_key_dealt_at_random_are_settled() {
    for seed in 1..=6 {
        let checked = read(&Game::new(seed, 30, false).with_key_types(3).text());
        assert_eq!(checked.open_question(), None, "seed {seed}");
        let solution = play::solve(checked.plan(), &Cancel::default()).unwrap();
        assert!(solution.play(checked.plan()).is_ok(), "seed {seed}");
    }
}

#[test]
fn a_hundred_floors_that_share_their_keys_are_proved_clean() {
    assert_judged(&Game::new(1, 100, true), &[]);
}

#[test]
fn shared_keys_are_three_types_that_span_the_floors() {
    for seed in 1..=30 {
        let options = Options { floors: 6, puzzles: true, shared_keys: true, ..Options::new(seed) };
        let dungeon = sound(options, &Rules::built_in());
        assert_eq!(dungeon.checked.open_question(), None, "seed {seed}");
        let things = dungeon.checked.sheet().things.values();
        let locks: Vec<_> = things.filter_map(|thing| thing.lock.clone()).collect();
        assert!(locks.len() >= 12 && BTreeSet::from_iter(locks).len() <= 3, "seed {seed}");
        assert!(dungeon.text.lines().next().unwrap().ends_with("--puzzles --shared-keys"));
    }
}

#[test]
fn a_shortage_of_shared_keys_on_a_late_floor_is_no_way_out() {
    let text = Game::new(2, 13, true).text();
    let (before, after) = text.rsplit_once("type = \"silver\"").unwrap();
    let checked = read(&format!("{before}type = \"Tin\"{after}"));
    let shown =
        checked.faults().filter(|it| !it.fault.is_folded() && it.fault.severity == Severity::Error);
    let shown: Vec<_> = shown.map(|found| found.message().text).collect();
    assert!(verdict(&checked).contains(&"no-way-out") && checked.open_question().is_none());
    assert!(
        matches!(&shown[..], [only] if only.contains("with a key of type silver")),
        "{shown:?}"
    );
}

#[test]
fn a_shortage_of_shared_keys_names_the_lock_that_is_left_shut() {
    let text = Game::new(2, 13, true).text().replacen("type = \"iron\"", "type = \"tin\"", 1);
    let checked = read(&text);
    let trap = checked.faults().find(|found| found.fault.check.code == "soft-lock").unwrap();
    let text = trap.message().text;
    assert!(
        text.contains("iron key on") && text.contains("no key for the \"Iron door\""),
        "{text}"
    );
}

#[test]
fn needs_secret_names_only_the_door_that_every_play_goes_through() {
    let checked = crate::support::sketched(
        "format 2\n.......\nstart 2,0\ndoor 1,0 secret = true\ndoor 4,0 secret = true\nexit 6,0",
    );
    let text = checked.faults().next().unwrap().message().text;
    assert_eq!(text, "every play that reaches an exit goes through the secret door at 4,0");
}

#[test]
fn no_one_door_throws_a_sheet_of_many_plain_ones_to_not_proven() {
    let plain = models::lattice(324, 324, Some(1_000), false);
    let bypasses = |checked: &CheckedDocument| {
        checked.diagnostics().iter().filter(|fault| fault.check.code == "door-bypass").count()
    };
    let wanted = bypasses(&read(&plain));
    let thing = |kind, keys| format!("\n[[floor.thing]]\nkind = '{kind}'\nat = [3, 3]\n{keys}\n");
    for (keys, others) in [
        ("secret = true", String::new()),
        ("one_way = 'east'", String::new()),
        ("open = true", String::new()),
        ("lock = 'iron'", thing("key", "type = 'iron'").repeat(20)),
        ("id = 'd'", thing("switch", "toggles = 'd'")),
        ("id = 'd'", thing("plate", "opens = 'd'")),
        ("held_by = 'p'", thing("plate", "id = 'p'") + &thing("weight", "")),
    ] {
        let door = plain.replacen("kind = \"door\"\n", &format!("kind = \"door\"\n{keys}\n"), 1);
        let checked = read(&format!("format = 2\n{door}{others}"));
        assert!(checked.plan().has_mechanisms() && checked.open_question().is_none(), "{keys}");
        assert!(verdict(&checked).contains(&"soft-lock"), "{keys}");
        assert_eq!(bypasses(&checked), wanted, "{keys}");
    }
}

#[test]
fn a_replay_starts_at_the_last_deed_that_matters_and_can_go_back() {
    let row = ".".repeat(40);
    let mut editor = editor(&format!(
        "format 2\n{row}\n{}.#####\n{0}.#####\nstart 0,0\nswitch 3,0 opens = 'first'\ndoor 5,0 id = 'first'
         key 30,0 type = 'iron'\ndoor 34,1 lock = 'iron'\ndoor 37,0 lock = 'iron'\nexit 39,0",
        "#".repeat(34)
    ));
    press(&mut editor, "nw");
    assert_eq!(editor.open.cursor.square.to_string(), "29,0");
    let shown = frame(&mut editor, 100, 30).join("\n");
    assert!(
        shown.contains("move 30 of 36")
            && shown.contains("skipped 30 earlier moves (Backspace steps back)"),
        "{shown}"
    );
    for _ in 0..30 {
        editor.type_line("step-back").unwrap();
    }
    assert_eq!(editor.open.cursor.square.to_string(), "0,0");
}
