//! Sockets, counters, sequences and timers in merges and diffs.

use crawlspace::unstable::checks::sketch::sheet_text;
use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::sheet::{Link, Sheet, Thing, WireAction, WireKind};

use super::conflicts::{assert_conflict, messages};
use super::diffs::diff;
use super::properties::seeds;
use super::scripts::pick;
use super::{edited, meaning, merged};
use crate::support::{editor_on, read, run, saved};

fn works() -> String {
    sheet_text(
        r#"format 3
        ############
        #..........#
        #..........#
        ############
        switch 1,1 id = "a"; adds = ["tally"]; release.subtracts = ["tally"]
        switch 2,1 id = "b"
        plate 3,1 id = "c"; adds = ["score", "tally", "tally"]
        socket 4,1 id = "niche"; takes = "gem"; opens = ["gate"]; release.shuts = ["gate"]
        chest 5,1 id = "box"; gives = ["gem"]
        door 6,1 id = "gate"
        door 8,1 id = "hatch"
        counter 1,0 id = "tally"; needs = 2
        counter 2,0 id = "score"; needs = 3
        sequence 3,0 id = "riddle"; order = ["a", "b", "c", "b"]
        timer 4,0 id = "sand"; moves = 4
        timer 5,0 id = "drip"; moves = 2"#,
    )
}

/// The works, with some texts replaced.
fn with(replacements: &[[&str; 2]]) -> String {
    let mut text = works();
    for [old, new] in replacements {
        assert!(text.contains(old), "{old}");
        text = text.replacen(old, new, 1);
    }
    text
}

fn timer(id: &str) -> String {
    format!("\n[[floor.thing]]\nid = '{id}'\nkind = 'timer'\nat = [9, 0]\nmoves = 6\n")
}

const ORDER: &str = r#"["a", "b", "c", "b"]"#;
const ADDS: &str = r#"adds = ["tally"]"#;
const SHUTS: &str = r#"release.shuts = ["gate"]"#;

#[track_caller]
fn assert_merges(ours: [&str; 2], theirs: [&str; 2], wanted: &[[&str; 2]]) {
    let result = merged(&works(), &with(&[ours]), &with(&[theirs]));
    assert_eq!(meaning(&result), meaning(&with(wanted)));
}

#[track_caller]
fn assert_clashes(old: &str, ours: &str, theirs: &str, message: &str) {
    assert_conflict(&works(), &with(&[[old, ours]]), &with(&[[old, theirs]]), message);
}

#[test]
fn two_changes_to_an_order_are_a_conflict() {
    for [ours, theirs] in [
        [r#"["a", "b", "c", "b", "box"]"#, r#"["niche", "a", "b", "c", "b"]"#],
        [r#"["b", "a", "c", "b"]"#, r#"["a", "b", "b"]"#],
    ] {
        assert_clashes(ORDER, ours, theirs, "`order` of the sequence `riddle`");
    }
}

#[test]
fn one_change_to_an_order_follows_the_other_sides_renames() {
    let reordered = with(&[[ORDER, r#"["b", "b", "a", "c"]"#]]);
    let result = merged(&works(), &edited(&works(), "rename b moon"), &reordered);
    assert_eq!(meaning(&result), meaning(&edited(&reordered, "rename b moon")));
}

#[test]
fn a_name_that_stands_twice_counts_twice() {
    let twice = [ADDS, r#"adds = ["tally", "tally"]"#];
    let another = [ADDS, r#"adds = ["tally", "score"]"#];
    assert_merges(another, twice, &[[ADDS, r#"adds = ["tally", "score", "tally"]"#]]);
    assert_merges(twice, another, &[[ADDS, r#"adds = ["tally", "tally", "score"]"#]]);

    let old = r#"["score", "tally", "tally"]"#;
    let once = [old, r#"["score", "tally"]"#];
    assert_merges([old, r#"["tally", "tally"]"#], once, &[[old, r#"["tally"]"#]]);
    assert_clashes(ADDS, twice[1], r#"adds = ["tally", "tally", "tally"]"#, "`adds`");
    assert_clashes(ADDS, twice[1], "", "`adds`");

    let old = r#"gives = ["gem"]"#;
    let gems = [old, r#"gives = ["gem", "gem"]"#];
    let coin = [old, r#"gives = ["coin", "gem"]"#];
    assert_merges(coin, gems, &[[old, r#"gives = ["coin", "gem", "gem"]"#]]);
}

#[test]
fn a_release_merges_list_by_list() {
    let longer = [SHUTS, r#"release.shuts = ["gate", "hatch"]"#];
    let timed = [SHUTS, r#"release = { shuts = ["gate"], starts = ["sand"] }"#];
    let both = r#"release = { shuts = ["gate", "hatch"], starts = ["sand"] }"#;
    assert_merges(longer, timed, &[[SHUTS, both]]);
    assert_merges([SHUTS, ""], longer, &[[SHUTS, r#"release.shuts = ["hatch"]"#]]);

    let toggles = r#"release = { shuts = ["gate"], toggles = ["hatch"] }"#;
    assert_clashes(SHUTS, longer[1], toggles, "`release.");
}

#[test]
fn a_release_follows_a_rename_and_a_deletion() {
    let theirs = with(&[[SHUTS, r#"release = { shuts = ["gate", "hatch"], stops = ["sand"] }"#]]);
    for commands in ["rename hatch lid | rename sand glass", "goto gate | delete"] {
        let result = merged(&works(), &edited(&works(), commands), &theirs);
        assert_eq!(meaning(&result), meaning(&edited(&theirs, commands)), "{commands}");
    }
}

#[test]
fn a_thing_that_one_side_deleted_and_the_other_changed_keeps_its_turns_and_its_counts() {
    for id in ["b", "tally"] {
        let deleted = edited(&works(), &format!("goto {id} | delete"));
        let changed = edited(&works(), &format!("goto {id} | set name=Kept"));
        assert_conflict(&works(), &deleted, &changed, "deleted");
        assert_conflict(&works(), &changed, &deleted, "deleted");
    }
}

#[test]
fn timers_that_the_sides_put_on_one_square_are_both_kept() {
    let result = merged(&works(), &(works() + &timer("one")), &(works() + &timer("other")));
    assert_eq!(meaning(&result), meaning(&(works() + &timer("one") + &timer("other"))));
}

#[test]
fn a_merge_leaves_the_spelling_of_logic_that_it_does_not_change() {
    let odd = ["moves = 4", "moves   = 4.0 # Sand.\non = false"];
    let [ours, theirs] = [["needs = 2", "needs = 1"], ["moves = 2", "moves = 9"]];
    let result = merged(&with(&[odd]), &with(&[odd, ours]), &with(&[odd, theirs]));
    assert_eq!(result, with(&[odd, ours, theirs]));
}

#[test]
fn a_games_own_kinds_and_fields_that_have_the_new_names_merge_as_they_did() {
    let base = sheet_text(
        r#"format 3
        #...#
        timer 1,0 id = "clock"; moves = [[2, 0]]; adds = ["x"]
        [kind.timer] fields = { moves = ["square"], adds = ["text"] }"#,
    );
    let moved = base.replace("[[2, 0]]", "[[3, 0]]");
    let result = merged(&base, &edited(&base, "grow west 2"), &moved);
    assert!(result.contains("moves = [[5, 0]]"), "{result}");

    let adding = |item: &str| base.replace(r#"["x"]"#, &format!(r#"["x", "{item}"]"#));
    assert_conflict(&base, &adding("y"), &adding("z"), "`adds`");
}

#[test]
fn a_diff_says_how_the_logic_changed() {
    let new = with(&[
        [ADDS, "adds = [\"tally\", \"tally\", \"score\"]\non = true"],
        [SHUTS, r#"release = { toggles = ["gate"], starts = ["sand", "drip"] }"#],
        ["id = \"c\"", "id = \"c\"\npressed_by = \"weight\""],
        ["id = \"hatch\"", "id = \"hatch\"\nheld_by = \"sand\""],
        [r#"gives = ["gem"]"#, r#"gives = ["coin", "coin"]"#],
        ["needs = 2", "needs = 3\nmost = 5"],
        [ORDER, r#"["b", "a"]"#],
        ["moves = 4", "moves = 1"],
    ]);
    let new = edited(&new, "rename drip tap") + &timer("fuse");
    let out = diff(&works(), &new, &["--all"]).out;
    for line in [
        "`a` at 1,1: now starts on; now adds to `score` and `tally` twice instead of once",
        "`c` at 3,1: now goes down under a weight alone instead of the party or a weight",
        "`niche` at 4,1: no longer shuts `gate` when it goes off; now toggles `gate` when it goes \
         off; now starts `sand` and `tap` when it goes off",
        "`box` at 5,1: now gives `coin` twice; no longer gives `gem`",
        "`hatch` at 8,1: is now held by `sand`",
        "`tally` at 1,0: now needs a count of 3 instead of 2; now counts up to 5 instead of 2",
        "`riddle` at 3,0: now wants the order `b`, `a` instead of `a`, `b`, `c`, `b`",
        "`sand` at 4,0: now runs for 1 move instead of 4 moves",
        "the timer `fuse` added at 9,0: runs for 6 moves",
    ] {
        assert!(out.contains(&format!("{line}\n")), "{line}\n{out}");
    }
}

/// An edit of the works. It names things by the ids that they have in the base.
#[derive(Debug, Clone)]
enum LogicEdit {
    /// Has one list of a trigger name a target so many times.
    Wire(&'static str, WireKind, &'static str, usize),
    Order(Vec<&'static str>),
    Set(&'static str, &'static str, usize),
    Rename(&'static str),
    Delete(&'static str),
}

const TRIGGERS: [&str; 5] = ["a", "b", "c", "niche", "tally"];
const TARGETS: [&str; 6] = ["gate", "hatch", "tally", "score", "sand", "drip"];

fn random_edit(rng: &mut SeededRng) -> LogicEdit {
    use WireAction::{Adds, Opens, Resets, Shuts, Starts, Stops, Subtracts, Toggles};
    let trigger = pick(rng, &TRIGGERS);
    let target = pick(rng, &TARGETS);
    match rng.below(10) {
        0 => LogicEdit::Order((0..rng.within(2..=4)).map(|_| pick(rng, &TRIGGERS)).collect()),
        1 => LogicEdit::Set("sand", "moves", 5 + rng.below(3)),
        2 => LogicEdit::Set("tally", "most", 5 + rng.below(3)),
        3 => LogicEdit::Rename(pick(rng, &[trigger, target])),
        4 => LogicEdit::Delete(pick(rng, &[trigger, target])),
        _ => {
            let actions: &[_] = match target {
                "gate" | "hatch" => &[Opens, Shuts, Toggles],
                "tally" | "score" => &[Adds, Adds, Subtracts, Resets],
                _ => &[Starts, Stops],
            };
            let action = actions[rng.below(actions.len())];
            let kind = [WireKind::Acts(action), WireKind::Releases(action)][rng.below(2)];
            LogicEdit::Wire(trigger, kind, target, rng.below(3))
        }
    }
}

/// Makes the edits in an order that does not depend on whose they are.
fn made(edits: &[LogicEdit]) -> String {
    let mut editor = editor_on(&works());
    let mut change = |id: &str, change: &dyn Fn(&mut Thing)| {
        let (key, _) = editor.open.checked.plan().find(id).unwrap();
        editor.open.checked.edit(|draft| draft.change_thing(key, change)).unwrap();
    };
    let mut deleted = Vec::new();
    let mut renamed = Vec::new();
    for edit in edits {
        match *edit {
            LogicEdit::Wire(trigger, kind, target, times) => change(trigger, &|trigger| {
                trigger.wires.remove(kind, &Link::new(target));
                for _ in 0..times {
                    trigger.wires.push(kind, Link::new(target));
                }
            }),
            LogicEdit::Order(ref ids) => change("riddle", &|sequence| {
                sequence.wires.set(WireKind::Order, ids.iter().map(|id| Link::new(id)));
            }),
            LogicEdit::Set(id, key, number) => change(id, &|thing| {
                thing.kind.field(key).unwrap().set(thing, Some(&(number as i64).into())).unwrap();
            }),
            LogicEdit::Delete(id) if !deleted.contains(&id) => deleted.push(id),
            LogicEdit::Rename(id) if !renamed.contains(&id) => renamed.push(id),
            LogicEdit::Delete(_) | LogicEdit::Rename(_) => {}
        }
    }
    editor.open.follow_changes();
    for id in &deleted {
        run(&mut editor, &format!("goto {id} | delete"));
    }
    for id in renamed.iter().filter(|id| !deleted.contains(id)) {
        run(&mut editor, &format!("rename {id} new-{id}"));
    }
    saved(&editor)
}

/// Every key of every thing. Only `order` has its list in the order of the file. A wire to a thing
/// that is gone is left out: one side may add it while the other deletes that thing, and `check`
/// then reports it.
fn wiring(text: &str) -> Vec<String> {
    let checked = read(text);
    let sheet: &Sheet = checked.sheet();
    let mut lines = Vec::new();
    for thing in sheet.things.values() {
        let id = thing.id.as_ref().unwrap();
        let wires = thing.wires.iter().filter(|(_, it)| checked.plan().find(it.as_str()).is_some());
        for (index, (kind, link)) in wires.enumerate() {
            let turn = if kind == WireKind::Order { index } else { 0 };
            lines.push(format!("{id} {} {turn} {}", kind.name(), link.as_str()));
        }
        lines.push(format!("{id} {:?} {:?}", thing.moves, thing.most));
    }
    lines.sort();
    lines
}

/// Without the edits that leave the base as it is, which no file shows.
fn random_edits(rng: &mut SeededRng) -> Vec<LogicEdit> {
    let mut edits = Vec::<LogicEdit>::new();
    for _ in 0..rng.within(1..=4) {
        let edit = random_edit(rng);
        let is_same_key = |other: &LogicEdit| match (&edit, other) {
            (LogicEdit::Wire(a, b, c, _), LogicEdit::Wire(x, y, z, _)) => (a, b, c) == (x, y, z),
            (LogicEdit::Order(_), LogicEdit::Order(_)) => true,
            (LogicEdit::Set(one, ..), LogicEdit::Set(other, ..)) => one == other,
            _ => false,
        };
        let shows = wiring(&made(std::slice::from_ref(&edit))) != wiring(&works());
        if shows && !edits.iter().any(is_same_key) {
            edits.push(edit);
        }
    }
    edits
}

#[test]
fn edits_to_logic_merge_as_if_made_in_either_order_or_else_are_a_conflict() {
    let mut clean = 0;
    for seed in seeds(400) {
        let rng = &mut SeededRng::new(seed);
        let [one, other] = [(); 2].map(|()| random_edits(rng));
        let [ours, theirs] = [&one, &other].map(|edits| made(edits));
        let result = merged(&works(), &ours, &theirs);
        let is_clean = messages(&result).is_empty();
        let context = format!("seed {seed}\n{one:?}\n{other:?}\n{result}");
        assert_eq!(messages(&merged(&works(), &theirs, &ours)).is_empty(), is_clean, "{context}");
        if is_clean {
            clean += 1;
            for edits in [[&one[..], &other].concat(), [&other[..], &one].concat()] {
                assert_eq!(wiring(&result), wiring(&made(&edits)), "{context}");
            }
        } else {
            for side in ["ours", "theirs"] {
                let resolved = edited(&result, &format!("resolve {side} all"));
                assert!(!resolved.contains("merge_conflict"), "{context}");
            }
        }
    }
    println!("{clean} clean");
    assert!(2 * clean > seeds(400).count(), "{clean} clean");
}
