//! Seeded runs of random commands, over sheets written in every style.

use crawlspace::unstable::checks::{CheckedDocument, Fault};
use crawlspace::unstable::edit::HistoryStep;
use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::text;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::stored_formats::EVERY_EDGE;
use crate::support::Lines as _;
use crate::support::{EVERY_KEY, attempt, editor_on, read, sample, saved};

const INLINE_THINGS: &str = "\
name = 'inline' # trailing

[[floor]]
key.a = 0.5
map = \"\"\"
  ......
#.==..~~.#

#..>>...
 |  ....  \"\"\"
heights = \"\\n..a\\n\"
thing = [
  { kind = 'start', at = '2,0' }, # first
  { id = 'a', kind = 'door', at = [4, 3], props.hp = 3, odd = 1 },
  # the last
  { id = 'b', kind = 'key', at = [5, 0] }
]
[[expect]]
monster = 'rat'
from = 'a'
to = 'b'
[floor.extra]
kept = true";

const INLINE_FLOORS: &str = "\
expect = [{ class = 'tiny', from = 'a', to = 'b' }]
floor = [{ map = \"......\\n.=..~.\\n......\", thing = [{ id = 'a', kind = 'switch', at = [0, 0] }] }, { map = '....', storey = 1 }]
";

/// Its `walls` and `side` are unknown keys, until an edit raises the format.
const OLD_WALLS: &str = "\
format = 2
[kind.patrol]
like = 'door'
fields.side = 'text'
fields.route = { type = 'square', list = true, open = true }
[[floor]]
map = \"......\\n......\\n......\"
walls = \"..|\\n__\"
thing = [{ kind = 'door', at = [1, 1], side = 'west' }, { kind = 'patrol', at = [4, 1], side = 'ours', route = [[2, 2], [5, 0]] }]
";

fn sheets() -> impl Strategy<Value = String> {
    let texts = [EVERY_KEY, INLINE_THINGS, INLINE_FLOORS, sample("tour"), EVERY_EDGE, OLD_WALLS]
        .map(str::to_owned);
    select(
        texts.into_iter().chain([EVERY_KEY.trim_end().replace('\n', "\r\n")]).collect::<Vec<_>>(),
    )
}

fn command() -> impl Strategy<Value = String> {
    let words = |list: &'static str| select(list.split(", ").collect::<Vec<_>>());
    let square = || (-1..11, -1..7).prop_map(|(x, y)| format!("{x},{y}"));
    let id = || words("a, b, c, gate, lever, up");
    let paints = "paint rock, paint floor, paint floor, paint water, paint crawl, paint narrow, paint ramp-east, paint ramp-north, paint ramp-west, \
        raise, lower, raise 2, height 1.25, ceiling 2, ceiling sky, stroke east, stroke north, fill, pick, rect, door, door, turn";
    let things = "place pack members=ogre, place pack members=orge, place pack, place pit, place cover, place bars, place start, place exit, \
        place note note='at 2,1 or {a}', place room, set span=1, set span=2, set across=x, set rule=uper, set rule=, set props.hp=4, \
        set allow=crawl-step, set name=日本, set members=rat,bat, delete, delete, allow, cycle";
    let mechanisms = "place weight, place key type=iron, place plate, place teleporter, set lock=iron, set type=iron, set lock=, \
        set drops=true, set secret=true, set one_way=east, set open=false, set once=true, set facing=west";
    let wires = "wire opens , wire shuts , wire toggles , wire holds , wire waits , wire unlocks , place plate id=, \
        place pit id=, place teleporter to=, place pit to=, place switch toggles=, place door held_by=";
    let whole = "copy, cut, paste, paste, flip x, flip y, rotate, crop, grow west 2, grow north 1, grow east 1, grow south 1, add-floor, \
        delete-floor, move-floor 1, move-floor 2, floor 1, floor 2, set-floor storey=0, set-floor ceiling=2.5, name x, undo, undo, redo, \
        fix, fix-all, next, repeat, unexpect 1, monster ogre, goal, expect";
    let edges = "wall north, wall east, wall south, wall west, walls round, walls all, walls none, paint air, paint air, \
         door-in north, door-in east, door-in south, door-in west, place glass side=east, place bars side=south, set side=north, \
         set side=, secret-door, pen draw, pen tunnel, turn-pen, trace east, trace south, wall-mode, place switch facing=north, \
         insert-rows, insert-columns 2, delete-rows, delete-columns";
    prop_oneof![
        7 => words(edges).prop_map(str::to_owned),
        8 => square().prop_map(|square| format!("goto {square}")),
        2 => (square(), square()).prop_map(|(a, b)| format!("select {a} {b}")),
        8 => words(paints).prop_map(str::to_owned),
        5 => words(things).prop_map(str::to_owned),
        2 => words(mechanisms).prop_map(str::to_owned),
        2 => (words(wires), id()).prop_map(|(start, id)| format!("{start}{id}")),
        5 => words(whole).prop_map(str::to_owned),
        2 => (words("move, line, connect, dig, stroke"), square()).prop_map(|(verb, square)| format!("{verb} {square}")),
        2 => (words("place switch id=, place door opened_by=, place stairs to=, place door id=, goto "), id()).prop_map(|(start, id)| format!("{start}{id}")),
        1 => (id(), id()).prop_map(|(old, new)| format!("rename {old} {new}")),
    ]
}

/// Every diagnostic, whole and in order.
fn messages(checked: &CheckedDocument) -> Vec<String> {
    let number = |floor| checked.sheet().floor_number(floor);
    let mut lines: Vec<_> = (checked.faults())
        .map(|found| {
            let (message, at) =
                (found.message(), found.fault.at.map(|at| (number(at.floor), at.square)));
            let related: Vec<_> =
                message.related.iter().map(|place| (number(place.floor), place.square)).collect();
            format!(
                "{:?} {} {at:?} {related:?} {}",
                found.fault.severity, found.fault.check.code, message.text
            )
        })
        .collect();
    lines.sort();
    lines
}

fn edited(text: &str, commands: &[String]) -> Editor {
    let mut editor = editor_on(text);
    for line in commands {
        attempt(&mut editor, line);
    }
    editor.run_job_now();
    editor
}

/// `PROPTEST_CASES` asks for a longer run.
fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn live_diagnostics_equal_a_fresh_check_after_every_edit(text in sheets(), commands in prop::collection::vec(command(), 1..40)) {
        let mut editor = editor_on(&text);
        for line in &commands {
            let revision = editor.open.checked.revision();
            attempt(&mut editor, line);
            if editor.open.checked.revision() != revision {
                editor.run_job_now();
                prop_assert_eq!(messages(&editor.open.checked), messages(&read(&saved(&editor))), "after {}", line);
            }
        }
    }

    #[test]
    fn saving_and_reopening_gives_the_same_sheet(text in sheets(), commands in prop::collection::vec(command(), 1..60)) {
        let editor = edited(&text, &commands);
        let reopened = read(&saved(&editor));
        prop_assert_eq!(canonical(&reopened), canonical(&editor.open.checked), "{}", saved(&editor));
    }

    #[test]
    fn undoing_all_gives_the_first_bytes_and_redoing_all_the_last(text in sheets(), commands in prop::collection::vec(command(), 1..60)) {
        let mut editor = edited(&text, &commands);
        while editor.type_line("redo").is_ok() {}
        let last = saved(&editor);
        while editor.type_line("undo").is_ok() {}
        prop_assert_eq!(saved(&editor), text);
        prop_assert!(!editor.open.has_unsaved_work());
        while editor.type_line("redo").is_ok() {}
        prop_assert_eq!(saved(&editor), last);
    }

    #[test]
    fn a_refused_command_changes_nothing(text in sheets(), commands in prop::collection::vec(command(), 1..40)) {
        let mut editor = editor_on(&text);
        for line in &commands {
            let before = editor.open.checked.document().snapshot();
            if !attempt(&mut editor, line) {
                prop_assert_eq!(saved(&editor).into_bytes(), before.bytes(), "{}", line);
            }
        }
    }

    #[test]
    fn every_fix_removes_its_fault_and_fix_all_ends(text in sheets(), commands in prop::collection::vec(command(), 1..60)) {
        let mut checked = edited(&text, &commands).open.checked;
        let fixable: Vec<Fault> = checked.faults().filter(|found| found.fix().is_some()).map(|found| found.fault.clone()).collect();
        for fault in fixable {
            let message = checked.look_up(&fault).unwrap().message().text;
            checked.end_step(None);
            checked.fix(&fault).unwrap();
            checked.finish();
            prop_assert!(checked.look_up(&fault).is_none_or(|found| ["crawl-step", "cut-off"].contains(&fault.check.code) && found.message().text != message), "{}", message);
            checked.step_history(HistoryStep::Undo).unwrap();
            checked.finish();
        }
        let off_play = |checked: &CheckedDocument| checked.faults().filter(|found| !found.fault.check.is_on_play()).count();
        let has_safe_fix = checked.faults().any(|found| found.fix().is_some_and(|fix| fix.is_safe()));
        let before = off_play(&checked);
        let fixes = checked.fix_all().len();
        prop_assert_eq!(fixes > 0, has_safe_fix);
        prop_assert!(off_play(&checked) + fixes <= before);
        prop_assert!(checked.fix_all().is_empty());
    }
}

/// A sheet as it would be written from nothing, with its key's letters in one order.
fn canonical(checked: &CheckedDocument) -> Vec<String> {
    let sorted = |line: &str| {
        let mut parts: Vec<_> = line.split([',', '{', '}']).map(str::trim).collect();
        parts.sort_unstable();
        if line.starts_with("key =") || line.starts_with("props =") {
            parts.join(",")
        } else {
            line.to_owned()
        }
    };
    text::print(checked.sheet(), "").lines().map(sorted).collect()
}
